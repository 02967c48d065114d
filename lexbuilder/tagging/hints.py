"""Give each line its approved terms, in the sense that they have there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexbuilder.records.hints import Hint
from lexbuilder.records.results import ReviewStatus, Translation
from lexbuilder.tagging.tagger import Tagger, Use

_SURE = 0.8


class Term(NamedTuple):
    """A hint for `lines[row]`. `others` translate the word's other senses."""

    row: int
    hint: Hint
    others: list[str]


def terms_in(tagger: Tagger, lines: Sequence[str]) -> Iterator[Term]:
    """The tagger must give approved senses only."""
    return filter(None, map(_term, tagger.uses(lines)))


def _term(use: Use) -> Term | None:
    row, start, end, form, is_verb, options, chosen = use
    place = start, end, form, options.entry.current.word
    # A noun's translation says nothing of the verb that is spelled like it.
    if not (chosen and chosen.translation) or (is_verb and "noun" in chosen.sense.part_of_speech):
        if not options.bans:
            return None
        return Term(row, Hint(*place, None, "", 0, "", None, "", [], options.bans, ""), [])
    sense, own = chosen.sense, options.offers[chosen.sense.number]
    approved = {one.translation: one.grammar for one in own if one.status == ReviewStatus.APPROVED}
    rivals = [
        options.offers[other.number]
        for other in options.entry.senses
        if other is not sense and other.status != ReviewStatus.REJECTED
    ]
    others = [
        one for offers in rivals for one in _leading(offers) if one.translation not in approved
    ]
    forbidden = [*options.bans, *(one.translation for one in own if one.forbidden)]
    translation: str | None = chosen.translation
    alternatives = [text for text in approved if text != translation]
    if others and chosen.confidence < _SURE:
        also = (one.translation for one in others if one.status == ReviewStatus.APPROVED)
        translation, alternatives = None, [*dict.fromkeys([chosen.translation, *approved, *also])]
    hint = Hint(
        *place,
        sense.sense_id,
        sense.label,
        chosen.confidence,
        sense.part_of_speech,
        translation,
        approved.get(translation or "", ""),
        alternatives,
        [text for text in dict.fromkeys(forbidden) if text not in [translation, *alternatives]],
        sense.definition,
    )
    return Term(row, hint, [one.translation for one in others])


def _leading(offers: Sequence[Translation]) -> list[Translation]:
    """A sense's approved translations, or failing those the first that is proposed."""
    approved = [one for one in offers if one.status == ReviewStatus.APPROVED]
    return approved or [one for one in offers if one.status == ReviewStatus.PROPOSED][:1]
