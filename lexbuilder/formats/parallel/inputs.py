"""Sort files into those that hold both languages, those that pair up, and the rest."""

import re
from collections.abc import Container, Sequence
from itertools import islice
from typing import NamedTuple

from lexbuilder.errors import InputError
from lexbuilder.formats import jsonl, parquet
from lexbuilder.formats.detection import MEMORIES, format_of, structured_format
from lexbuilder.formats.files import (
    Source,
    UnreadableError,
    can_reread,
    display_name,
    uncompressed_path,
)
from lexbuilder.formats.parallel import line_aligned
from lexbuilder.records.settings import Format, Layout

# What OPUS, Hugging Face and gettext put beside the text.
_COMPANION = re.compile(
    r"(?i)(readme|licen[cs]e|copying|citation|notice|info|linguas|potfiles|makefile)(\.txt|\.in)?"
    r"|.*\.(ids?|scores|md)"
)


class Input(NamedTuple):
    """One file that holds both languages, or one for each. `format` is that of a structured one."""

    source_file: str
    target_file: str
    format: Format | None = None


def group(
    files: Sequence[str],
    named: Container[str],
    languages: tuple[str | None, str | None],
    encoding: str,
    layout: Layout,
) -> tuple[list[Input], dict[str, InputError]]:
    """The inputs in order, and why each other file is none.

    Only files that were found in a folder or archive are passed over, and never `named` ones.
    """
    inputs, single, unread = {}, [], dict[str, InputError]()
    for file in files:
        try:
            if file not in named and _COMPANION.fullmatch(uncompressed_path(file).name):
                raise UnreadableError(f"{display_name(file)}: it is not corpus text. Add some.")
            format = structured_format(file, layout)
            if len(files) == 1 or _holds_both(file, format, encoding, layout):
                inputs[file] = Input(file, file, format)
            else:
                single.append(file)
        except InputError as error:
            if file in named:
                raise
            unread[file] = error
    # Text in a wrong encoding may be one of a pair, and must then be asked about.
    doubtful = [file for file, error in unread.items() if not isinstance(error, UnreadableError)]
    pairs = line_aligned.twins([*single, *doubtful], *languages)
    paired = {file for pair in pairs for file in pair}
    if faults := [file for file in doubtful if file in paired or not (inputs or pairs)]:
        raise unread[faults[0]]
    single = [file for file in single if file not in paired]
    if inputs or pairs:
        unread |= {file: _no_translation(file) for file in single if file not in named}
    pairs += line_aligned.two_by_two([file for file in single if file not in unread], *languages)
    inputs |= {source: Input(source, target) for source, target in pairs}
    return [inputs[file] for file in files if file in inputs], unread


def _no_translation(file: str) -> UnreadableError:
    return UnreadableError(
        f"{display_name(file)}: no file is named as its translation. Check the files."
    )


def _holds_both(file: str, format: Format | None, encoding: str, layout: Layout) -> bool:
    if not can_reread(file):
        return layout.format == Format.TABLE
    if format == Format.PARQUET:
        records = parquet.records(file, lambda amount: None)
    elif format:
        return format in MEMORIES or (format == Format.SPREADSHEET and not layout.text_key)
    else:
        source = Source.open(file, encoding)
        if (format := format_of(source, layout)) != Format.JSONL:
            return format == Format.TABLE and not layout.text_key
        records = jsonl.records(source)
    first = (record for _, record in islice(records, 1))
    return not layout.text_key and any(jsonl.TEXT_KEY not in r or "translation" in r for r in first)
