"""Give each line its approved terms, in the sense that they have there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexbuilder.methods.terms.phrase_rules import PARTICIPLE, VERB
from lexbuilder.records.hints import Hint, HintedLine
from lexbuilder.records.results import ReviewStatus, Translation
from lexbuilder.tagging.tagger import Tagger, Use

# A sense with less chance than this is ruled out. The models are surer than they are right, so
# the figure is low: at 0.2, `check` accused twice as many right lines.
_POSSIBLE = 0.05
# What ties a word into a longer one, as in trade-off, max_size, user.name and --force.
_TIE = re.compile(r"(?<=\w[-‐‑_.])(?=\w)|(?<=\w)(?=[-‐‑_.]\w)|(?<=--)")


class Term(NamedTuple):
    """A hint for `lines[row]`. `possible` and `ruled_out` translate the word's other senses.

    A translation may do without a term that is not `required`.
    """

    row: int
    hint: Hint
    required: bool
    possible: list[str]
    ruled_out: list[str]


def terms_in(tagger: Tagger, lines: Sequence[str]) -> Iterator[Term]:
    """The tagger must give approved senses only."""
    return filter(None, (_term(use, lines[use.row]) for use in tagger.uses(lines)))


def hinted_lines(tagger: Tagger, lines: Sequence[str], first: int) -> list[HintedLine]:
    """They are numbered from `first`."""
    hinted = [HintedLine(at, line.rstrip("\r\n"), []) for at, line in enumerate(lines, first)]
    for term in terms_in(tagger, lines):
        hinted[term.row].terms.append(term.hint)
    return hinted


def _term(use: Use, line: str) -> Term | None:
    row, start, end, form, _, options, chosen = use
    place = start, end, form, options.entry.current.word
    if not (chosen and chosen.translation) or _is_verb_for_noun(use, chosen.sense.part_of_speech):
        if not options.bans:
            return None
        hint = Hint(*place, None, "", 0, "", None, "", [], options.bans, "")
        return Term(row, hint, False, [], [])
    sense, own = chosen.sense, options.offers[chosen.sense.number]
    approved = {one.translation: one.grammar for one in own if one.status == ReviewStatus.APPROVED}
    possible, ruled_out = list[Translation](), list[Translation]()
    for other, chance in zip(options.entry.senses, chosen.chances, strict=True):
        if other is not sense and other.status != ReviewStatus.REJECTED:
            new = (
                t for t in _leading(options.offers[other.number]) if t.translation not in approved
            )
            (possible if chance >= _POSSIBLE else ruled_out).extend(new)
    # Nobody has approved the longer word, which may have a translation of its own.
    is_whole = not (_TIE.match(line, start) or _TIE.match(line, end))
    translation = chosen.translation if is_whole and not possible else None
    also = (one.translation for one in possible if one.status == ReviewStatus.APPROVED)
    allowed = dict.fromkeys([chosen.translation, *approved, *also])
    forbidden = dict.fromkeys([*options.bans, *(one.translation for one in own if one.forbidden)])
    hint = Hint(
        *place,
        sense.sense_id,
        sense.label,
        chosen.confidence,
        sense.part_of_speech,
        translation,
        approved.get(translation or "", ""),
        [text for text in allowed if text != translation],
        [text for text in forbidden if text not in allowed],
        sense.definition,
    )
    texts = ([one.translation for one in others] for others in (possible, ruled_out))
    return Term(row, hint, is_whole, *texts)


def _is_verb_for_noun(use: Use, part_of_speech: str) -> bool:
    """A noun's translation says nothing of the verb that is spelled like it.

    But in terse text the tagger takes many nouns for verbs ("file is too large"). If the corpus
    showed no sense as a verb, the bare word is the noun.
    """
    if use.word_class not in (VERB, PARTICIPLE) or "noun" not in part_of_speech:
        return False
    entry = use.options.entry
    is_only_noun = any(sense.weight for sense in entry.senses) and all(
        "noun" in sense.part_of_speech for sense in entry.senses
    )
    is_bare = use.word_class == VERB and use.form.lower() == entry.current.word.lower()
    return not (is_only_noun and is_bare)


def _leading(offers: Sequence[Translation]) -> list[Translation]:
    """A sense's approved translations, or failing those the first that is proposed."""
    approved = [one for one in offers if one.status == ReviewStatus.APPROVED]
    return approved or [one for one in offers if one.status == ReviewStatus.PROPOSED][:1]
