"""Decide on a sense or its translations, and edit what is said of them."""

import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.records import grammar
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import Choice
from lexbuilder.review.draft import DraftSense
from lexbuilder.text.language import Language

MAX_CHARACTERS = 10_000
# PostgreSQL cannot index much more.
MAX_TRANSLATION_CHARACTERS = 500
_PARAGRAPHS = ("definition", "note")
_TAGGED = re.compile(r"(.*\S)(\s*)\{([^{}]*)\}", re.DOTALL)


class Written(NamedTuple):
    """A translation as people write it: `usine {f}`."""

    text: str
    grammar: str

    @classmethod
    def parse(cls, written: str) -> "Written":
        """
        >>> Written.parse(" centrale  électrique {fem}")
        Written(text='centrale électrique', grammar='f')
        >>> Written.parse("taupe{f}"), Written.parse("%{user}").text
        (Written(text='taupe', grammar='f'), '%{user}')
        """
        match = _TAGGED.fullmatch(written.strip())
        if match and (match[2] or grammar.is_grammar(match[3])):
            return cls(translation_text(match[1]), grammar.grammar(clean("grammar", match[3])))
        return cls(translation_text(written), "")


def clean(name: str, text: str) -> str:
    """Text that either database can hold. Only a definition or note may have several lines."""
    if not text:  # As most fields of an import are.
        return text
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The {name} has over {MAX_CHARACTERS:,} characters. Shorten it.")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError(f"The {name} is not valid text. Check your terminal's encoding.")
    text = unicodedata.normalize("NFC", text.replace("\0", " ").replace("\r\n", "\n"))
    return text.strip() if name in _PARAGRAPHS else " ".join(text.split())


def translation_text(written: str) -> str:
    if not 0 < len(text := clean("translation", written)) <= MAX_TRANSLATION_CHARACTERS:
        raise InputError(f"A translation has 1 to {MAX_TRANSLATION_CHARACTERS} characters.")
    return text


def set_text(sense: DraftSense, texts: Mapping[str, str]) -> None:
    for name, text in texts.items():
        text = clean(name, text)
        if name == "label" and not text:
            raise InputError(f"{sense.sense_id} needs a label.")
        if name == "headword" and text == sense.headword and not sense.now.headword:
            continue
        setattr(sense.now, name, grammar.part_of_speech(text) if name == "part_of_speech" else text)


def decide(
    sense: DraftSense,
    status: ReviewStatus,
    shown: Sequence[tuple[str, str]] | None,
    target: str | None = None,
) -> None:
    """Approval takes in the translations that were `shown`, but for those already rejected."""
    sense.now.status = status
    if status == ReviewStatus.APPROVED:
        for into, text in list(sense.offered) if shown is None else shown:
            key = Language.parse(into).code, translation_text(text)
            choice = sense.now.translations.get(key)
            if target in (None, key[0]) and (not choice or choice.status == ReviewStatus.PROPOSED):
                choose(sense, key, ReviewStatus.APPROVED)


def choose(sense: DraftSense, key: tuple[str, str], status: ReviewStatus) -> None:
    """Give one translation a status. One that people had not chosen goes after those they had."""
    choices, offered = sense.now.translations, sense.offered
    order = sorted((one for one in choices if one[0] == key[0]), key=lambda one: choices[one].rank)
    if key not in choices:
        last = choices[order[-1]].rank if order else 0
        choices[key] = Choice(status, last + 1, offered[key].grammar if key in offered else "")
        return
    old, count = choices[key], offered[key].count if key in offered else 0
    forbidden = old.forbidden and status == ReviewStatus.REJECTED
    choices[key] = old._replace(status=status, forbidden=forbidden)
    if count and old.status == ReviewStatus.REJECTED != status:
        # It had left the list, and comes back where the corpus puts it.
        listed = [k for k in order if choices[k].status != ReviewStatus.REJECTED and k != key]
        rarer = (n for n, k in enumerate(listed) if k in offered and 0 < offered[k].count < count)
        listed.insert(next(rarer, len(listed)), key)
        for rank, one in enumerate(dict.fromkeys([*listed, *order]), 1):
            choices[one] = choices[one]._replace(rank=rank)


def forbid(sense: DraftSense, key: tuple[str, str]) -> None:
    """Reject a translation, whether or not it was proposed, and mark it as never to be used."""
    choose(sense, key, ReviewStatus.REJECTED)
    sense.now.translations[key] = sense.now.translations[key]._replace(forbidden=True)


def decide_translation(sense: DraftSense, key: tuple[str, str], status: ReviewStatus) -> None:
    """A reopened translation of which people have said nothing else is the corpus's again.

    It would otherwise stand before likelier ones that nobody has decided on.
    """
    choose(sense, key, status)
    choices, offered = sense.now.translations, sense.offered.get(key)
    own = choices[key]
    if status == ReviewStatus.PROPOSED and offered and offered.count and not own.note:
        after = (c for k, c in choices.items() if k[0] == key[0] and c.rank > own.rank)
        if own.grammar in ("", offered.grammar) and all(
            one.status == ReviewStatus.REJECTED for one in after
        ):
            del choices[key]


def find_translation(sense: DraftSense, target: str | None, written: str) -> tuple[str, str]:
    text = Written.parse(written).text
    known = [key for key in sense.offered | sense.now.translations if target in (None, key[0])]
    found = [key for key in known if key[1] == text]
    found = found or [key for key in known if key[1].casefold() == text.casefold()]
    if len({key[0] for key in found}) > 1:
        raise InputError(f"Choose the language with --to: {', '.join(key[0] for key in found)}.")
    if not found:
        listed = ", ".join(key[1] for key in known) or "none"
        raise NotFoundError(f"{sense.sense_id} has no translation {text!r}. It has: {listed}.")
    return found[0]


def standing(sense: DraftSense, target: str) -> list[Written]:
    """Its translations that are not rejected, in order, as the draft now has them."""
    offered, choices = sense.offered, sense.now.translations
    keys = [*sorted(choices, key=lambda key: choices[key].rank), *offered]
    return [
        Written(
            key[1],
            (key in choices and choices[key].grammar)
            or (offered[key].grammar if key in offered else ""),
        )
        for key in dict.fromkeys(keys)
        if key[0] == target
        and (choices[key].status != ReviewStatus.REJECTED if key in choices else offered[key].count)
    ]


def set_translations(
    sense: DraftSense, target: str, wanted: Sequence[Written], shown: Container[str] | None = None
) -> None:
    """Make these its translations, in this order.

    One that is left out is rejected, if the reviewer was `shown` it. The rest are approved, but
    for those that they were shown in a sense that is still proposed.
    """
    now, offered, choices = standing(sense, target), sense.offered, sense.now.translations
    # A translation that is typed without its grammar is not meant to lose it.
    known = {text: one.grammar for (to, text), one in offered.items() if to == target} | dict(now)
    listed = {text: Written(text, tags or known.get(text, "")) for text, tags in wanted}
    for text, _ in now:
        if (shown is None or text in shown) and text not in listed:
            key = target, text
            if key in offered and offered[key].count:
                choose(sense, key, ReviewStatus.REJECTED)
            else:
                del choices[key]  # No run would bring it back.
    if shown is not None and [one for one in now if one.text in listed] == list(listed.values()):
        return
    undecided = () if shown is None or sense.now.status == ReviewStatus.APPROVED else shown
    others = sorted(
        (c.rank, key) for key, c in choices.items() if key[0] == target and key[1] not in listed
    )
    for rank, (text, tags) in enumerate(listed.values(), 1):
        old = choices.get((target, text)) or Choice(ReviewStatus.PROPOSED, 0)
        waits = text in undecided and old.status == ReviewStatus.PROPOSED
        status = ReviewStatus.PROPOSED if waits else ReviewStatus.APPROVED
        choices[target, text] = Choice(status, rank, tags, old.note)
    for rank, (_, key) in enumerate(others, len(listed) + 1):
        choices[key] = choices[key]._replace(rank=rank)


def add_translations(sense: DraftSense, target: str, added: Sequence[Written]) -> None:
    """Each is approved. One that the sense has already keeps its place, and any grammar."""
    for text, tags in added:
        choose(sense, key := (target, text), ReviewStatus.APPROVED)
        if tags:
            sense.now.translations[key] = sense.now.translations[key]._replace(grammar=tags)


def change_translation(sense: DraftSense, key: tuple[str, str], new: Written) -> None:
    """Put another translation, or other grammar, in its place. A respelling keeps its grammar."""
    now = standing(sense, key[0])
    if not new.grammar and _bare(new.text) == _bare(key[1]):  # Another word may differ in gender.
        new = new._replace(grammar=dict(now).get(key[1], ""))
    changed = [new if one.text == key[1] else one for one in now]
    shown = [one.text for one in now]
    set_translations(sense, key[0], changed if new in changed else [*changed, new], shown)


def _bare(text: str) -> str:
    """Without case, accents, hyphens and spaces."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFD", text.casefold())))
