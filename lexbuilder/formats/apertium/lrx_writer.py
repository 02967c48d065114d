"""Write lexical-selection rules."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from lexbuilder.formats.apertium.additions import GAP, Place, Rule

# A gap may hold anything but the end of a sentence, whose only tag is sent. So it takes words
# with several tags, unknown words, which have none, and words with one of these.
# (lrx-comp reads *.* as *, hence ?.* for several.)
_LONE_TAGS = [
    *("adj", "adv", "preadv", "pr", "post", "num", "ij", "gen", "abbr"),
    *("cnjcoo", "cnjsub", "cnjadv", "cm", "guio", "apos", "lpar", "rpar", "lquot", "rquot"),
]
_GAP_WORD = "".join(f'<match tags="{tags}"/>' for tags in ["?.*", "", *_LONE_TAGS])
# lrx-comp takes many times longer if each rule has a repeat of its own.
GAP_SEQUENCE = (
    f'<def-seq n="lexbuilder_gap">\n <repeat from="0" upto="{GAP}"><or>{_GAP_WORD}</or></repeat>\n'
    "</def-seq>\n"
)
_GAP = '<seq n="lexbuilder_gap"/>'


def document(rules: list[Rule]) -> str:
    has_gaps = any(rule.place == Place.NEAR for rule in rules)
    sequences = f"<def-seqs>\n{GAP_SEQUENCE}</def-seqs>\n" * has_gaps
    return f"<lrx>\n{sequences}<rules>\n{elements(rules)}</rules>\n</lrx>\n"


def elements(rules: Iterable[Rule]) -> str:
    """An empty line parts one word's rules from the next's."""
    words = groupby(rules, lambda rule: rule.lemma.lower())
    return "\n".join("".join(map(_elements, own)) for _, own in words)


def _elements(rule: Rule) -> str:
    opening = f'<rule weight="{rule.weight:g}">'
    return "".join("\n ".join([opening, *pattern]) + "\n</rule>\n" for pattern in _patterns(rule))


def _patterns(rule: Rule) -> Iterator[list[str]]:
    action = "select" if rule.selects else "remove"
    choice = f'<{action} lemma="{escape(rule.target.lemma)}" tags="{".".join(rule.target.tags)}"/>'
    lemma = rule.cues[0] if rule.place == Place.ITSELF else rule.lemma
    word = _any_of(
        f'<match lemma="{escape(lemma)}" tags="{".".join(tags)}">{choice}</match>'
        for tags in rule.readings
    )
    cue = _any_of(_cue(cue) for cue in rule.cues)
    if rule.place == Place.NEAR:
        yield [cue, _GAP, word]
        yield [word, _GAP, cue]
    elif rule.place == Place.BEFORE:
        yield [cue, word]
    elif rule.place == Place.AFTER:
        yield [word, cue]
    else:
        yield [word]


def _cue(cue: str) -> str:
    """A word that the pair does not know is marked with a star, and has no tags."""
    if cue.startswith("*"):
        return f'<match lemma="{escape(cue[1:])}" tags=""/>'
    return f'<match lemma="{escape(cue)}"/>'


def _any_of(matches: Iterable[str]) -> str:
    listed = list(matches)
    return listed[0] if len(listed) == 1 else f"<or>{''.join(listed)}</or>"
