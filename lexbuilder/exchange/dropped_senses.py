"""Propose again, from its row, a sense that a build dropped while its sheet was out.

A build drops only senses that nobody has reviewed, and never hands their ids out again.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from lexbuilder.db import analyses, decisions, entries, evidence, history, proposals, runs
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.db.ids import public_id
from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import sheet
from lexbuilder.formats.lexicons.sheet_reader import SheetRow
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.analysis import (
    ADDRESS_BYTES,
    Analysis,
    Cluster,
    Evidence,
    Proposal,
    unaccounted,
)
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, Line
from lexbuilder.review import examples
from lexbuilder.review.edits import MAX_CHARACTERS
from lexbuilder.text.language import Language


def restore(
    workspace: Workspace,
    connection: Connection,
    wanted: Mapping[int, SheetRow],
    every: Mapping[int, Sequence[SheetRow]],
) -> set[int]:
    """Those of the `wanted` senses that were brought back. `every` has all the sheet's rows.

    Each gets the lines that its row shows. The next build finds their translations.
    """
    if not (missing := wanted.keys() - entries.holding(connection, list(wanted)).keys()):
        return set()
    languages = runs.languages(connection)
    if _is_foreign(connection, every, languages):
        return set()
    dropped: dict[str, dict[str, dict[int, SheetRow]]] = defaultdict(lambda: defaultdict(dict))
    for number in sorted(missing):
        place = _place(number, row := wanted[number], languages)
        if place and row.stamp and not row.stamp.version and not _was_removed(connection, number):
            dropped[place[0]][place[1]][number] = row
    for code, by_word in dropped.items():
        _restore(workspace, connection, Language(code), by_word)
    return {number for by_word in dropped.values() for rows in by_word.values() for number in rows}


def _restore(
    workspace: Workspace,
    connection: Connection,
    language: Language,
    by_word: Mapping[str, Mapping[int, SheetRow]],
) -> None:
    from lexbuilder.lookup import quotations  # It loads numpy, which most imports can spare.

    currents = {one.word: one for one in entries.of_words(connection, language.code, [*by_word])}
    quoted = {}
    for word, rows in by_word.items():
        headword = currents[word].headword if word in currents else None
        quoted[headword or _headword(connection, language, word)] = [
            line for row in rows.values() for line in _examples(row)
        ]
    new = []
    for headword, found in quotations.find(connection, workspace.workers, language, quoted).items():
        senses = [
            _proposal(number, row, [found.lines.get(line, line) for line in _examples(row)])
            for number, row in by_word[headword.word].items()
        ]
        if headword.word in currents:
            _join(connection, currents[headword.word], senses)
        else:
            new.append(Analysis(headword, False, found.frequency, False, senses, []))
    analyses.outdate(connection, [*currents.values()], datetime.min.replace(tzinfo=UTC))
    if new:
        analyses.add(connection, language.code, "import", new)
        # The word's other senses are missing, so the shares cannot be worked out again.
        proposals.set_shares(connection, {s.number: s.weight for one in new for s in one.proposals})


def _place(number: int, row: SheetRow, languages: Sequence[str]) -> tuple[str, str] | None:
    """The language and word that the row's stamp vouches for."""
    word = sheet.spaced(row.word or "")
    for code in languages:
        if row.stamp and row.stamp.identity == sheet.identity(code, word, public_id(number)):
            return code, word
    return None


def _is_foreign(
    connection: Connection, every: Mapping[int, Sequence[SheetRow]], languages: Sequence[str]
) -> bool:
    """Whether the sheet gives a word an id that is unused here, or is another word's."""
    here, last = entries.places(connection, list(every)), analyses.last_sense(connection)
    return any(
        number > last or here.get(number, place) != place
        for number, rows in every.items()
        if (place := _place(number, rows[0], languages))
    )


def _was_removed(connection: Connection, number: int) -> bool:
    """By people, as in a merge."""
    changes = history.read(connection, history.Wanted(sense=number), limit=1)
    return any(change.senses[0].after is None for change in changes)


def _headword(connection: Connection, language: Language, word: str) -> Headword:
    terms = tuple(word.split(" "))
    plain = Headword(word, Basis.PHRASE if terms[1:] else Basis.LEMMA, terms)
    with suppress(InputError):
        return replace(headwords.in_corpora(connection, language, word) or plain, word=word)
    return plain


def _examples(row: SheetRow) -> Iterator[Line]:
    return filter(None, (sheet.parse_example(cell, row.word or "") for cell in row.examples))


def _proposal(number: int, row: SheetRow, lines: list[Line]) -> Proposal:
    share, kind = sheet.parse_share(row.share)
    descriptors = proposals.split_list(sheet.spaced(row.context)[:MAX_CHARACTERS])
    label = row.texts.get("label", "").strip() or ", ".join(descriptors[:2]) or row.word or ""
    sense = Proposal(
        kind,
        sheet.spaced(label)[:MAX_CHARACTERS],
        share,
        descriptors=[(word, 0.0) for word in descriptors],
        part_of_speech=sheet.spaced(row.texts.get("part_of_speech", "")),
        number=number,
    )
    return _with_lines(sense, lines)


def _with_lines(sense: Proposal, lines: list[Line]) -> Proposal:
    addresses = sorted({line.address for line in lines} - {0})
    blob = b"".join(address.to_bytes(ADDRESS_BYTES, "little") for address in addresses)
    clusters = [Cluster("", [], blob)] if blob else []
    return replace(sense, examples=lines, occurrences=len(addresses), clusters=clusters)


def _join(connection: Connection, current: CurrentEntry, senses: list[Proposal]) -> None:
    """Each takes its lines from the senses that now have them, unless those are reviewed."""
    [own] = evidence.read(connection, [current]).values()
    reviewed = decisions.read(connection, [current.entry_id], examples=False)
    for sense in senses:
        weight = min(sense.weight, unaccounted(one.proposal.weight for one in own.values()))
        lines = []
        for line in sense.examples:
            for number, other in own.items():
                if (rest := examples.without(other.proposal, line)) == other.proposal:
                    continue
                if number in reviewed or not rest.occurrences:
                    line = replace(line, address=0)
                    break
                weight += other.proposal.weight - rest.weight
                own[number] = replace(other, proposal=rest)
            lines.append(line)
        restored = replace(_with_lines(sense, lines), weight=weight, first_run=current.run_id)
        own[sense.number] = Evidence(restored)
    evidence.rewrite(connection, {current: own})
