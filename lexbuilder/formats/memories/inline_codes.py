"""Take the inline codes out of a segment, and leave a space only where a reader would see one."""

import re

# These mark a code's place. XML itself cannot hold such characters.
_GAP, _STYLE = "\0", "\1"
_CODES = re.compile(f"([{_GAP}{_STYLE}]+)")
# Both are sought in a code's type and then its own markup, which is mostly HTML or RTF.
_PARTS_WORDS = re.compile(
    r"(?i)^(x-|xlf:)?(lb|pb|cb|br|fnote|enote|image) |\\(par|line|tab|cell)\b"
    r"|</?(br|hr|p|div|li|d[dt]|t[dhr]|h[1-6]|title|option|img|para|entry)\b"
)
_STYLES_WORDS = re.compile(
    r"(?i)^(x-|xlf:)?(bold|italic|ulined|underlined|scap|font|color|[biu]) |&shy;|\xad|\\-"
    r"|</?(b|i|u|em|strong|span|font|su[bp]|cf|wbr|softhyphen)\b"
)


def placeholder(kind: str, markup: str, is_paired: bool) -> str:
    """What holds a code's place. A paired code opens or closes a stretch of text."""
    described = f"{kind} {markup}"
    is_style = is_paired or _STYLES_WORDS.search(described)
    return _STYLE if is_style and not _PARTS_WORDS.search(described) else _GAP


def without_codes(segment: str) -> str:
    """A style may change within a word. Any other code between two letters leaves a space."""
    if _GAP not in segment and _STYLE not in segment:
        return segment
    parts = _CODES.split(segment)
    for at in range(1, len(parts), 2):
        before, after = parts[at - 1][-1:], parts[at + 1][:1]
        is_gap = _GAP in parts[at] or (before.islower() and after.isupper())
        ends_word = before.isalnum() or (before != "" and before in ".,:;!?")
        parts[at] = " " * (is_gap and ends_word and after.isalnum())
    return "".join(parts)
