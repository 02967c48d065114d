"""gettext's catalogues, as translators edit them (PO) and as programs install them (MO)."""

import gettext
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import polib

from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.memories.units import Assumed, Flaw, Unit
from lexbuilder.progress import Advance

MAX_MO_BYTES = 200_000_000
_MESSAGES_AT_ONCE = 5000
_CHARSET = re.compile(rb"Content-Type:[^\n]{0,80}?charset=(?!CHARSET|(?i:utf-16))([\w.:-]+)")
_STATEMENT = re.compile(r'(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?|)\s*("(?:[^"\\]|\\.)*+")')
_FUZZY = re.compile(r"#,.*\bfuzzy\b")
# polib would end a line at each of these.
_BREAKS = re.compile("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_ESCAPE = re.compile(r"\\(?:(a|[0-3]?[0-7]|0[0-3][0-7]|x[01][0-9a-fA-F])(?![0-7])|.)")
# Five takes the ordinary plural in the languages that have a dual, or a form for a few.
_ONE_AND_MANY = 1, 5


class _Written(NamedTuple):
    """One message of a PO file, without its comments."""

    line: int
    is_fuzzy: bool
    statements: list[str]


def read_po(file: str, encoding: str, assumed: Assumed, advance: Advance) -> Iterator[Unit]:
    """It names its own encoding, so `encoding` counts only where it is not the default."""
    if encoding == "utf-8":
        encoding = _charset(files.opening_bytes(file))
    name, header = files.display_name(file), dict[str, str]()
    written = _written(files.read_lines(file, encoding, advance), name)
    # polib reads all that it is given at once. A comment of ours carries each message's line.
    while some := list(islice(written, _MESSAGES_AT_ONCE)):
        lines = [
            (one.line, line)
            for one in some
            for line in (f"#. {one.line}", *["#, fuzzy"] * one.is_fuzzy, *one.statements)
        ]
        try:
            catalogue = polib.pofile("\n".join(line for _, line in lines), encoding="utf-8")
        except OSError as error:
            at = re.search(r"line (\d+)", str(error))
            raise _broken(name, lines[int(at[1]) - 1 if at else 0][0]) from None
        header = header or catalogue.metadata
        yield from _units(file, header, ((int(one.comment), one) for one in catalogue), assumed)


def _written(lines: Iterable[str], name: str) -> Iterator[_Written]:
    """Stricter than polib on strings that never close, and as lenient as gettext on comments."""
    message, keyword, is_fuzzy, size = None, "", False, 0
    for number, line in enumerate(lines, 1):
        line = _BREAKS.sub(" ", line).strip()
        if not line or line.startswith("#"):
            # Flags belong to the next message, even if that is an obsolete one.
            is_fuzzy = (is_fuzzy or bool(_FUZZY.match(line))) and not line.startswith("#~")
            continue
        match = _STATEMENT.fullmatch(line)
        if match and match[1] in ("msgctxt", "msgid") and (not keyword or "msgstr" in keyword):
            yield from [message] if message else ()
            message, is_fuzzy, size = _Written(number, is_fuzzy, []), False, 0
        if not (match and message) or (size := size + len(line)) > files.MAX_LINE_CHARACTERS:
            raise _broken(name, number)
        message.statements.append(f"{match[1]} {_ESCAPE.sub(_known_escape, match[2])}")
        keyword = match[1] or keyword
    if message and "msgstr" not in keyword:
        raise _broken(name, message.line)
    yield from [message] if message else ()


def _known_escape(escape: re.Match[str]) -> str:
    """polib would leave a bell, or a control character given by its number, as letters."""
    return " " if escape[1] else escape[0]


def _broken(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line}: the PO file is broken or cut short here. `msgfmt` can check it."
    )


def read_mo(file: str, encoding: str, assumed: Assumed, advance: Advance) -> Iterator[Unit]:
    """A message's line is its number."""
    name = files.display_name(file)
    with files.seekable(file, advance) as opened:
        if len(data := opened.read(MAX_MO_BYTES + 1)) > MAX_MO_BYTES:
            raise InputError(f"{name}: it has over {MAX_MO_BYTES:,} bytes. Give its PO file.")
    encoding = _charset(data) if encoding == "utf-8" else encoding
    try:
        _check_tables(data)
        catalogue = polib.mofile(data, encoding=encoding)
    except (UnicodeError, LookupError):
        raise InputError(f"{name}: not {encoding} text. Name its --encoding.") from None
    except (OSError, struct.error):
        raise InputError(f"{name}: the MO file is damaged or cut short. Fetch it again.") from None
    yield from _units(file, catalogue.metadata, enumerate(catalogue, 1), assumed)


def _check_tables(data: bytes) -> None:
    """polib would cut off strings that run past the end, and copy any number that overlap."""
    order = "<" if data[:1] == b"\xde" else ">"
    count, *tables = struct.unpack_from(f"{order}3I", data, 8)
    for start in tables:
        spans = list(struct.iter_unpack(f"{order}2I", data[start : start + 8 * count]))
        if sum(size for size, _ in spans) > len(data) or any(sum(s) > len(data) for s in spans):
            raise struct.error


def _charset(opening: bytes) -> str:
    return match[1].decode() if (match := _CHARSET.search(opening)) else "utf-8"


def _units(
    file: str, header: dict[str, str], messages: Iterable[tuple[int, Any]], assumed: Assumed
) -> Iterator[Unit]:
    """A message with a plural gives two units. Its context, which is not text, is their id."""
    named = header.get("X-Source-Language", ""), header.get("Language", "")
    ours, theirs = assumed.tags(file, *("" if one == "C" else one for one in named))
    one, many = _plural_forms(header.get("Plural-Forms", ""))
    for line, message in messages:
        pairs, forms = [(message.msgid, message.msgstr)], message.msgstr_plural
        if forms:
            plural = forms.get(min(many, len(forms) - 1), "")
            pairs = [(message.msgid, forms.get(one, "")), (message.msgid_plural, plural)]
        for source, target in pairs if message.msgid else ():
            flaw = Flaw.FUZZY if "fuzzy" in message.flags else None
            flaw = flaw if target.strip() else Flaw.UNTRANSLATED
            yield Unit(line, message.msgctxt, ours, {theirs: target, ours: source}, flaw)


def _plural_forms(rule: str) -> tuple[int, int]:
    """Which of a message's forms translate its singular and its plural."""
    try:
        # The standard library's own parser of these rules, which takes nothing but arithmetic.
        form = gettext.c2py(rule.partition("plural=")[2].partition(";")[0])
        one, many = map(form, _ONE_AND_MANY)
    except (ValueError, ArithmeticError, SyntaxError):
        return 0, 1
    return one, many
