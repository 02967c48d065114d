"""Match imported senses to induced ones, by their translations or their part of speech."""

from collections.abc import Container, Sequence
from dataclasses import replace

from lexbuilder.db import entries, evidence, senses
from lexbuilder.db.connection import Connection, Database
from lexbuilder.db.ids import sense_number
from lexbuilder.records.grammar import agrees
from lexbuilder.records.results import Kind, ReviewStatus, Sense

# A translation marks a sense out if it leads there, or has this share of it.
_TELLING = 0.2
_ENTRIES_A_TRANSACTION = 200


def adopt(database: Database, language: str) -> None:
    """An imported sense with no occurrences takes those of the unreviewed sense that matches it.

    What people wrote is not touched.
    """
    with database.reading() as connection:
        ids = entries.with_unmatched(connection, language)
    for first in range(0, len(ids), _ENTRIES_A_TRANSACTION):
        with database.writing() as connection:
            _adopt(
                connection, entries.by_ids(connection, ids[first : first + _ENTRIES_A_TRANSACTION])
            )


def _adopt(connection: Connection, currents: list[entries.CurrentEntry]) -> None:
    adopted = {}
    for current, entry in zip(
        currents, senses.read(connection, currents, False, False), strict=True
    ):
        waiting = [sense for sense in entry.senses if sense.source and not sense.occurrences]
        free = [sense for sense in entry.senses if not sense.version]
        scored = [
            (support(induced, approved_translations(imported)), imported, induced)
            for imported in waiting
            for induced in free
            if imported.status != ReviewStatus.REJECTED and may_match(induced, imported.headword)
        ]
        pairs: dict[int, int] = {}
        for count, imported, induced in sorted(scored, key=lambda one: -one[0]):
            own, other = sense_number(imported.sense_id), sense_number(induced.sense_id)
            if count and own not in pairs and other not in pairs.values():
                pairs[own] = other
        if len(waiting) == 1 and not pairs and (term := waiting[0]).status == ReviewStatus.APPROVED:
            only = only_sense(entry.senses, term.headword, term.part_of_speech)
            if only and not only.version:
                pairs[sense_number(term.sense_id)] = sense_number(only.sense_id)
        if pairs:
            adopted[current] = pairs
    found = evidence.read(connection, list(adopted))
    for current, pairs in adopted.items():
        for own, other in pairs.items():
            taken = found[current].pop(other)
            first_run = found[current][own].proposal.first_run
            proposal = replace(
                taken.proposal, number=own, first_run=first_run, shifted_run=current.run_id
            )
            found[current][own] = replace(taken, proposal=proposal)
    evidence.rewrite(connection, found)


def only_sense(senses: Sequence[Sense], written: str, part: str) -> Sense | None:
    """The sense that a term must be, if the corpus shows just one of its part of speech."""
    shown = [sense for sense in senses if sense.occurrences and agrees(sense.part_of_speech, part)]
    shown = [sense for sense in shown if may_match(sense, written)] or shown
    return shown[0] if len(shown) == 1 and shown[0].kind != Kind.PHRASE else None


def may_match(sense: Sense, written: str) -> bool:
    """A term is never the fixed phrase that it stands in, and is a name only with a capital."""
    return sense.kind == Kind.WORD or (sense.kind == Kind.NAME and not written.islower())


def support(sense: Sense, translations: Container[tuple[str, str]]) -> int:
    """How many of the sense's occurrences take these translations, if they mark it out; else 0.

    Translations are pairs of a target language and a text in lower case.
    """
    own = [
        t for t in sense.translations if (t.target_language, t.translation.lower()) in translations
    ]
    most = max((one.count for one in sense.translations), default=0)
    is_telling = any(one.count == most or one.probability >= _TELLING for one in own)
    return sum(one.count for one in own) if is_telling else 0


def approved_translations(sense: Sense) -> Sequence[tuple[str, str]]:
    return [
        (one.target_language, one.translation.lower())
        for one in sense.translations
        if one.status == ReviewStatus.APPROVED
    ]
