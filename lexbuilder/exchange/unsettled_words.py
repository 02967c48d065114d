"""Find the words on which a glossary would force a translation that only some uses have."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from lexbuilder.db import entries, proposals, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.ids import sense_number
from lexbuilder.formats.lexicons.senses import headword, translations_into
from lexbuilder.records.analysis import unaccounted
from lexbuilder.records.results import Entry, ReviewStatus, Sense

# A glossary's row holds for every use of its word, so under this share may be in doubt.
_COMMON = 0.1
_ENTRIES_AT_ONCE = 2000


def find(
    connection: Connection, chosen: Sequence[Entry], target: str, statuses: Sequence[ReviewStatus]
) -> set[str]:
    """Of the headwords of `chosen`, which has only the senses that an export takes.

    `statuses` are those that it takes, best first.
    """
    written = defaultdict(set)
    for entry in chosen:
        for sense in entry.senses:
            if best := _best(sense, target, statuses):
                written[headword(entry, sense)].add(best)
    found = set()
    for entry, weights in _whole(connection, chosen):
        unknown = unaccounted(weights[sense_number(sense.sense_id)] for sense in entry.senses)
        by_headword = defaultdict(list)
        for sense in entry.senses:
            if sense.status != ReviewStatus.REJECTED:
                by_headword[headword(entry, sense)].append(sense)
        for word, own in by_headword.items():
            others = _others(own, written[word], target, statuses)
            if unknown + sum(weights[sense_number(one.sense_id)] for one in others) >= _COMMON:
                found.add(word)
    return found


def _whole(
    connection: Connection, chosen: Sequence[Entry]
) -> Iterator[tuple[Entry, Mapping[int, float]]]:
    """Each entry with all its senses, and their shares of all its uses."""
    for first in range(0, len(chosen), _ENTRIES_AT_ONCE):
        words = [entry.word for entry in chosen[first : first + _ENTRIES_AT_ONCE]]
        currents = entries.of_words(connection, chosen[0].language, words)
        weights = proposals.weights(connection, [current.analysis_id for current in currents])
        yield from ((entry, weights) for entry in senses.read(connection, currents, False, False))


def _others(
    own: list[Sense], written: Container[str], target: str, statuses: Sequence[ReviewStatus]
) -> list[Sense]:
    """The senses that are not known to take the translation that would be written."""
    shown = [sense for sense in own if sense.occurrences]
    # Without parallel text an import is matched to no sense, but if there is just one, that is it.
    is_imported = any(sense.source and not sense.occurrences for sense in own)
    if is_imported and len(shown) == 1 and not translations_into(shown[0], target):
        return []
    if ReviewStatus.PROPOSED in statuses:  # The user takes the word as the text shows it.
        own = [sense for sense in own if translations_into(sense, target)]
    return [sense for sense in own if _best(sense, target, statuses) not in written]


def _best(sense: Sense, target: str, statuses: Sequence[ReviewStatus]) -> str:
    own = translations_into(sense, target) if sense.status in statuses else []
    return next((one.translation for status in statuses for one in own if one.status == status), "")
