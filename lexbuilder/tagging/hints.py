"""Give each line its approved terms, in the sense that they have there."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexbuilder.records.hints import Hint, HintedLine
from lexbuilder.records.results import ReviewStatus, Translation
from lexbuilder.tagging.tagger import Tagger, Use

# A sense with less chance than this is ruled out. The models are surer than they are right, so
# the figure is low: at 0.2, `check` accused twice as many right lines.
_POSSIBLE = 0.05
_SHARED_BY_KIN = 0.6
# What ties a word into a longer one, as in trade-off, max_size, user.name and --force.
_TIE = re.compile(r"(?<=\w[-‐‑_.])(?=\w)|(?<=\w)(?=[-‐‑_.]\w)|(?<=--)")


class Term(NamedTuple):
    """A hint for `lines[row]`. `tolerated` and `ruled_out` translate the word's other senses.

    A translation may do without a term that is not `required`.
    """

    row: int
    hint: Hint
    required: bool
    tolerated: list[str]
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
    if not (chosen and chosen.translation) or _is_other_part(use, chosen.sense.part_of_speech):
        if not options.bans:
            return None
        hint = Hint(*place, None, "", 0, "", None, "", [], options.bans, "")
        return Term(row, hint, False, [], [])
    sense, own = chosen.sense, options.offers[chosen.sense.number]
    approved = {one.translation: one.grammar for one in own if one.status == ReviewStatus.APPROVED}
    possible, kindred, ruled_out = list[Translation](), list[Translation](), list[Translation]()
    for other, chance in zip(options.entry.senses, chosen.chances, strict=True):
        if other is sense or other.status == ReviewStatus.REJECTED:
            continue
        is_recast = other.part_of_speech != sense.part_of_speech
        for one in _leading(options.offers[other.number]):
            if one.translation in approved:
                continue
            if chance >= _POSSIBLE:
                possible.append(one)
            elif is_recast and any(_are_kin(one.translation, text) for text in approved):
                kindred.append(one)  # A translator may well turn a noun into its verb.
            else:
                ruled_out.append(one)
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
    texts = ([one.translation for one in others] for others in (possible + kindred, ruled_out))
    return Term(row, hint, is_whole, *texts)


def _is_other_part(use: Use, part_of_speech: str) -> bool:
    """A noun's translation says nothing of the verb that is spelled like it, nor the reverse.

    But in terse text the tagger often confuses the two ("file is too large"). If the corpus
    showed the word as only one of them, that is what the bare word is.
    """
    part, *features = use.tag.split() or [""]
    if {part, part_of_speech.removeprefix("proper-")} != {"noun", "verb"}:
        return False
    entry = use.options.entry
    is_settled = any(sense.weight for sense in entry.senses) and not any(
        sense.part_of_speech == part for sense in entry.senses
    )
    is_bare = use.form.lower() == entry.current.word.lower() and not {"pp", "ger"} & set(features)
    return not (is_settled and is_bare)


def _are_kin(one: str, other: str) -> bool:
    """Whether they begin alike, as words of one family do.

    >>> _are_kin("uso", "usar"), _are_kin("livre", "réserver")
    (True, False)
    """
    stem = math.ceil(_SHARED_BY_KIN * min(len(one), len(other)))
    return one[:stem].lower() == other[:stem].lower()


def _leading(offers: Sequence[Translation]) -> list[Translation]:
    """A sense's approved translations, or failing those the first that is proposed."""
    approved = [one for one in offers if one.status == ReviewStatus.APPROVED]
    return approved or [one for one in offers if one.status == ReviewStatus.PROPOSED][:1]
