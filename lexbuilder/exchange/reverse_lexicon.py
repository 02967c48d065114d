"""Turn the lexicon round, so that its translations are the headwords."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from lexbuilder.db import decisions, entry_lists
from lexbuilder.db.connection import Connection
from lexbuilder.db.entry_lists import EntryFilter
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.exchange.selection import Selection
from lexbuilder.formats.lexicons.languages import matching
from lexbuilder.formats.lexicons.senses import headword, translations_into
from lexbuilder.lookup import entry_filter
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.collation import sort_key
from lexbuilder.records.exchange import REVERSIBLE, ExportSettings, Languages, Omissions
from lexbuilder.records.filters import Filters
from lexbuilder.records.grammar import gender_in, part_in
from lexbuilder.records.results import (
    AlignedLine,
    Entry,
    Example,
    Order,
    ReviewStatus,
    Sense,
    Translation,
)
from lexbuilder.text.language import Language

# As for a glossary that goes the usual way: under this share of a word's uses may be in doubt.
_COMMON = 0.1


class _Link(NamedTuple):
    """A sense and one of its translations, with an estimate of how often the corpus has them."""

    entry: Entry
    sense: Sense
    translation: Translation
    uses: float


def selection(
    workspace: Workspace, filters: Filters, settings: ExportSettings, omitted: Omissions
) -> Selection | None:
    """None unless the lexicon goes from `to` into `lang`, and has nothing the way asked."""
    lang, to = filters.get("lang"), filters.get("to")
    if not (lang and to and (sources := _going(workspace, to, lang))):
        return None
    for own in _going(workspace, lang, to):
        with workspace.database.reading() as connection:
            approved = decisions.counts(connection, own)[ReviewStatus.APPROVED]
        if approved or settings.include_proposed or settings.format not in REVERSIBLE:
            return None
    if settings.format not in REVERSIBLE or settings.include_forbidden:
        raise InputError(
            f"The lexicon goes from {sources[0]} to {lang}. It can be written the other way round "
            f"as {', '.join(REVERSIBLE)}, without forbidden terms."
        )
    # What is asked of words is asked of the new headwords, once there are any.
    turned = filters | Filters(lang=sources[0], to=lang, words=None, prefix="", translation=None)
    wanted = entry_filter.checked(workspace, turned)
    everything = entry_filter.checked(workspace, Filters(lang=sources[0], to=lang))
    return _Turned(wanted, settings, omitted, asked=filters, everything=everything)


def _going(workspace: Workspace, lang: str, to: str) -> list[str]:
    """The source languages that match `lang`, and have a target that matches `to`."""
    known = matching(workspace.languages(), Language.parse(lang).code)
    return [one for one in known if matching(workspace.target_codes(Language(one)), to)]


@dataclass(kw_only=True)
class _Turned(Selection):
    """`wanted` and `everything` go the lexicon's own way, and `asked` the user's."""

    asked: Filters
    everything: EntryFilter

    @property
    def _language(self) -> str:
        return self.wanted.target or ""

    def languages(self, connection: Connection) -> Languages:
        return Languages(self._language, [self.wanted.language])

    def entries(self, connection: Connection) -> Iterator[Entry]:
        forward = Selection(self.wanted, self.settings, Omissions()).entries(connection)
        if not (found := list(self._counted(self._narrowed(_turned(forward, self._language))))):
            raise NotFoundError(
                f"The file would be empty: no chosen sense has a translation into {self._language} "
                "that is approved and matches. Approve some with `lexbuilder review`."
            )
        for entry in found:
            if any(gender_in(sense.part_of_speech) for sense in entry.senses):
                self.omitted.add("genders of the new headwords", entry.word)
            entry.senses[:] = [
                replace(sense, part_of_speech=part_in(sense.part_of_speech))
                for sense in entry.senses
            ]
        self.counts["translations"] = sum(len(s.translations) for e in found for s in e.senses)
        return iter(found)

    def _narrowed(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        lower, asked = Language(self._language).lower, self.asked
        words, translation = asked.get("words"), (asked.get("translation") or "").lower()
        listed = {lower(word) for word in ([words] if isinstance(words, str) else words or ())}
        for entry in entries:
            word = lower(entry.word)
            if (words is None or word in listed) and word.startswith(
                lower(asked.get("prefix", ""))
            ):
                entry.senses[:] = [
                    sense
                    for sense in entry.senses
                    if translation in ("", *(one.translation.lower() for one in sense.translations))
                ]
                yield entry

    def unsettled(self, connection: Connection, entries: list[Entry], target: str) -> set[str]:
        """Those that often translate a word which the export does not have."""
        ids = entry_lists.entry_ids(connection, self.everything, Order.WORD)
        whole = entry_filter.read(connection, self.everything, ids, examples=False, aligned=False)
        known = {(e.word, t.translation) for e in entries for s in e.senses for t in s.translations}
        totals, others = defaultdict[str, float](float), defaultdict[str, float](float)
        for entry, sense, one, uses in _links(whole, self._language):
            if ReviewStatus.REJECTED not in (sense.status, one.status):
                totals[one.translation] += uses
                is_known = (one.translation, headword(entry, sense)) in known
                others[one.translation] += uses * (not is_known)
        return {word for word, uses in others.items() if uses and uses >= _COMMON * totals[word]}


def _turned(entries: Iterable[Entry], language: str) -> list[Entry]:
    """An entry for each translation into `language`, with a sense for each that it translates.

    Senses of one concept, which are synonyms, become one.
    """
    by_word: dict[str, dict[str, list[_Link]]] = defaultdict(lambda: defaultdict(list))
    for link in _links(entries, language):
        concept = link.sense.concept_id or link.sense.sense_id
        by_word[link.translation.translation][concept].append(link)
    found, ids = [], Counter[str]()
    for word in sorted(by_word, key=lambda word: (sort_key(language, word), word)):
        links = [link for own in by_word[word].values() for link in own]
        total = sum(link.uses for link in links)
        senses = [_sense(word, own, total, ids) for own in by_word[word].values()]
        own = {"language": language, "word": word, "frequency": round(total), "senses": senses}
        found.append(replace(links[0].entry, **own))  # type: ignore[arg-type]
    return found


def _links(entries: Iterable[Entry], language: str) -> Iterator[_Link]:
    for entry in entries:
        for sense in entry.senses:
            for one in translations_into(sense, language):
                yield _Link(entry, sense, one, entry.frequency * sense.share * one.probability)


def _sense(word: str, links: list[_Link], total: float, ids: Counter[str]) -> Sense:
    links = sorted(links, key=lambda link: (_status(link) != ReviewStatus.APPROVED, -link.uses))
    _, sense, best, _ = links[0]
    ids[sense.sense_id] += 1
    uses = sum(link.uses for link in links)
    translations = {headword(link.entry, link.sense): link for link in reversed(links)}
    return replace(
        sense,
        # A sense with several translations stands under each of them.
        sense_id=sense.sense_id + f".{ids[sense.sense_id]}" * (ids[sense.sense_id] > 1),
        headword=word,
        share=uses / total if total else 0,
        status=_status(links[0]),
        part_of_speech=f"{best.grammar} {sense.part_of_speech}",
        note="\n".join(filter(None, (sense.note, best.note))),
        examples=[Example(**vars(pair.target)) for pair in best.examples],
        translations=[_back(link, uses) for link in links if link in translations.values()],
    )


def _back(link: _Link, total: float) -> Translation:
    entry, sense, one, uses = link
    examples = [AlignedLine(pair.target, pair.source) for pair in one.examples]
    facts = one.count, uses / total if total else 0, _status(link), examples, sense.part_of_speech
    return Translation(entry.language, headword(entry, sense), *facts)


def _status(link: _Link) -> ReviewStatus:
    is_approved = link.sense.status == link.translation.status == ReviewStatus.APPROVED
    return ReviewStatus.APPROVED if is_approved else ReviewStatus.PROPOSED
