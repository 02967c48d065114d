"""The stream that apertium-tagger writes: `^bats/bat<n><pl>$`. Each line is a segment.

The forms are there only with the tagger's -p. Without them, lemmas stand in the text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from lexbuilder.errors import InputError
from lexbuilder.formats import tagsets
from lexbuilder.formats.files import Source, check_sentence
from lexbuilder.records.paragraph import Paragraph, Token

_UNIT = r"\^(?P<unit>(?:\\.|[^\\^$])*+)\$"
# The deformatter ends each paragraph with a full stop of its own, and marks it with [].
_PIECE = re.compile(rf"\^(?:\./)?\.<sent>\$\[\]|{_UNIT}|\\?(?P<other>.)", re.DOTALL)
_TAGGED_UNIT = re.compile(r"\^[^^$<]{1,500}<[^^$]{1,500}\$|\^(?:[^^$/]{1,100}/)?\*[^^$]{1,100}\$")
_FIELD = re.compile(r"(?:\\.|[^\\/])++")
_ANALYSIS = re.compile(r"((?:\\.|[^\\<])*+)((?:<[^<>]*>)*+)(#[^+<]*)?")
_ENDS_IN_TAG = re.compile(r"(?<!\\)>$")
_ESCAPE = re.compile(r"\\(.)")


def fits(head: Sequence[str]) -> bool:
    filled = [line[:10_000] for line in head if any(map(str.isalpha, line))]
    return sum(bool(_TAGGED_UNIT.search(line)) for line in filled) > len(filled) / 2


def segments(source: Source) -> Iterator[Paragraph]:
    """One for every line, even an empty one. Formatting, between brackets, is left out."""
    depth = 0
    for number, line in enumerate(source.lines, 1):
        tokens: list[Token] = []
        space = ""
        for piece in _PIECE.finditer(line.replace("\0", " ")):
            written, unit, other = piece[0], piece["unit"], piece["other"]
            if written in ("[", "]"):
                depth = max(depth + (1 if written == "[" else -1), 0)
            elif written == "^" and not depth:
                raise InputError(
                    f"{source.name}, line {number}: a unit opens with ^ but has no $. "
                    "Run the tagger again, on text that went through apertium-destxt."
                )
            elif other and other.isspace():
                space = " "
            elif not depth and (token := _token(unit) if unit else other and Token(other, "", "")):
                tokens.append(token._replace(spelling=space + token.spelling))
                check_sentence(len(tokens), source.name, number)
                space = ""
        yield Paragraph.of_tokens(tokens, number, 0, source.title)


@lru_cache(1 << 16)
def _token(unit: str) -> Token | None:
    """Of joined words (can<vaux>+not<adv>) or several analyses, the first stands for all."""
    fields = _FIELD.findall(unit) or [unit]
    form = fields.pop(0) if len(fields) > 1 and not _ENDS_IN_TAG.search(fields[0]) else None
    analysis = _ANALYSIS.match(fields[0])
    assert analysis  # Each part of the pattern may be empty.
    lemma, tags, rest = analysis.groups("")
    lemma = _ESCAPE.sub(r"\1", (lemma.removeprefix("*") + rest).replace("# ", " ")).strip()
    spelling = _ESCAPE.sub(r"\1", form).strip() if form else lemma
    tag = tagsets.from_apertium(re.findall(r"<([^<>]*)>", tags))
    return Token(spelling, lemma, tag) if spelling else None
