"""Tidy the segments of a translation memory."""

import re

# An accelerator in brackets after a word, as East Asian translations write it: 文件(_F).
_BRACKETED = re.compile(r"\([_&~]\w\)")
_KEY_LETTER = re.compile(r"(?<!\w)\(([^\W\d_])\)(?=[^\W\d_])")  # As in (Q)uit.
# Within a word, & before a capital is the sign for "and", as in R&D.
_MARKED_WORD = re.compile(
    r"(?:(?<!\w)[&~](?=[A-Z])|[^\W_]*(?:_(?=[^\W\d_])|[&~](?=[^\W\d_A-Z])))[^\W_]+(?![\w;])"
)
_MARK = re.compile(r"[_&~]")
_LONGEST_LABEL = 100


def tidy(segment: str, other: str) -> str:
    """The segment on one line, without its keyboard accelerator.

    A label has one accelerator at most. A word that the `other` side repeats is an identifier.

    >>> tidy("Co_nnect", "Se _connecter"), tidy("Set max_size", "Régler max_size")
    ('Connect', 'Set max_size')
    >>> tidy("Save &As", "Enregistrer &sous"), tidy("R&D", "Recherche")
    ('Save As', 'R&D')
    """
    segment = " ".join(segment.replace("\0", " ").splitlines()).strip()
    segment = _KEY_LETTER.sub(r"\1", segment) if ")" in segment else segment
    if len(segment) > _LONGEST_LABEL or len(_MARK.findall(segment)) != 1:
        return segment
    segment = _BRACKETED.sub("", segment)
    match = _MARKED_WORD.search(segment)
    if match and (match[0] not in other or _MARK.match(match[0])):
        return _MARK.sub("", segment)
    return segment
