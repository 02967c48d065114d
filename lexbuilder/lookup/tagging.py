"""Put new sentences into the stored senses. Tagging, evaluation and retrieval all come here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from lexbuilder.db import corpora, entries
from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup import headwords, inducers, new_text
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.clustering import renumber
from lexbuilder.methods.contexts import Contexts, Encode, Occurrences, gather
from lexbuilder.methods.division import Inducer, KnownSenses
from lexbuilder.methods.stream import Stream
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Instance, Tagged
from lexbuilder.records.settings import Features, InduceSettings
from lexbuilder.text.language import Language
from lexbuilder.text.matching import Pattern
from lexbuilder.text.terms import Terms
from lexbuilder.text.tokens import Tokeniser

_INSTANCES_AT_ONCE = 50_000


class _Stored(NamedTuple):
    headword: Headword
    settings: InduceSettings
    clusters: list[entries.StoredCluster]


class Tagger:
    """Senses are sets of occurrences, so their centroids are made afresh from the stored text."""

    def __init__(self, workspace: Workspace, language: Language, experiment: str | None) -> None:
        self._workspace, self._language, self._experiment = workspace, language, experiment
        self._methods: dict[InduceSettings, tuple[Inducer, Encode | None]] = {}
        with workspace.database.reading() as connection:
            headwords.check_experiment(connection, language, experiment)
            if not entries.exist(connection, language.code, experiment):
                raise NotFoundError("There are no senses to choose from. Run `lexbuilder build`.")
            function_words = corpora.function_words(connection, language.code) or frozenset()
        self._terms = Terms(language, function_words)

    def tag(self, instances: Iterable[Instance]) -> Iterator[Tagged]:
        remaining = iter(instances)
        while batch := list(islice(remaining, _INSTANCES_AT_ONCE)):
            yield from self._tag(batch)

    def instance_in(self, sentence: str, headword: Headword) -> Instance:
        """The first use of the headword, in any inflection."""
        tokens = Tokeniser(self._language).split(sentence)
        terms = [self._terms.term(self._language.form(token))[0].lower() for token in tokens]
        wanted = [term.lower() for term in headword.terms]
        for first in range(len(tokens)):
            last = first + len(wanted)
            if terms[first:last] == wanted:
                parts = tokens[:first], tokens[first:last], tokens[last:]
                return Instance("", headword.word, *map("".join, parts))
        raise InputError(f"The sentence does not hold {headword.word!r}. Give one that does.")

    def _tag(self, instances: list[Instance]) -> list[Tagged]:
        rows: dict[str, list[int]] = defaultdict(list)
        for row, instance in enumerate(instances):
            rows[instance.word].append(row)
        with self._workspace.database.reading() as connection:
            stored = {word: found for word in rows if (found := self._read(connection, word))}
        tagged = [Tagged(instance.id, None, None) for instance in instances]
        ambiguous: dict[InduceSettings, list[str]] = defaultdict(list)
        for word, entry in stored.items():
            if len({cluster.sense_id for cluster in entry.clusters}) > 1:
                ambiguous[entry.settings].append(word)
            else:
                for row in rows[word]:
                    tagged[row] = Tagged(instances[row].id, entry.clusters[0].sense_id, 1.0)
        for settings, words in ambiguous.items():
            groups = [(stored[word], [instances[row] for row in rows[word]]) for word in words]
            with single_threaded():
                for word, results in zip(words, self._place(settings, groups), strict=True):
                    for row, result in zip(rows[word], results, strict=False):
                        tagged[row] = result
        return tagged

    def _read(self, connection: Connection, word: str) -> _Stored | None:
        try:
            # Gold files write multiword headwords with underscores.
            entry = headwords.find_entry(
                connection, self._language, word.replace("_", " "), self._experiment
            )
            if entry is None:
                return None
            headword = headwords.as_typed(connection, self._language, entry.word)
        except (InputError, NotFoundError):  # No word at all, or one whose corpus is gone.
            return None
        return _Stored(headword, entry.settings, entries.clusters(connection, entry))

    def _place(
        self, settings: InduceSettings, groups: Sequence[tuple[_Stored, list[Instance]]]
    ) -> Iterator[list[Tagged]]:
        """For each group, its tagged instances; none if the entry's text has been removed."""
        workspace, stream = self._workspace, self._workspace.stream(self._language)
        vocabulary = stream.text.vocabulary
        patterns = [Pattern(entry.headword, vocabulary, self._language) for entry, _ in groups]
        instances = [instance for _, group in groups for instance in group]
        sizes = [len(group) for _, group in groups]
        words = np.repeat([max(pattern.word, 0) for pattern in patterns], sizes).tolist()
        new, anchors = new_text.read_instances(instances, words, self._terms, vocabulary)
        work = list(zip(groups, patterns, np.split(anchors, np.cumsum(sizes)[:-1]), strict=True))

        # Local features are counted for the words at hand, so that method cannot be kept.
        if settings not in self._methods or settings.features != Features.GLOBAL:
            found = (_known(stream, entry, pattern, None) for (entry, _), pattern, _ in work)
            targets: Iterator[Contexts] = (known[0].contexts for known in found if known)
            self._methods[settings] = (
                inducers.make_inducer(workspace, self._language, settings, targets),
                inducers.make_encoder(workspace, self._language, settings),
            )
        inducer, encode = self._methods[settings]

        def place(number: int) -> list[Tagged]:
            (entry, group), pattern, own_anchors = work[number]
            if not (found := _known(stream, entry, pattern, encode)):
                return []
            known, sense_ids = found
            chances = inducer.place(known, gather(new, Occurrences(own_anchors), encode))
            best, sure = chances.argmax(axis=1).tolist(), chances.max(axis=1).round(3).tolist()
            return [
                Tagged(instance.id, sense_ids[sense], chance)
                for instance, sense, chance in zip(group, best, sure, strict=True)
            ]

        with workspace.progress.step("Tagging", len(work)) as advance:
            for results in workspace.workers.map(place, range(len(work))):
                advance(1)
                yield results


def _known(
    stream: Stream, entry: _Stored, pattern: Pattern, encode: Encode | None
) -> tuple[KnownSenses, list[str]] | None:
    """The senses that still have occurrences in the text, and their ids."""
    addresses = [np.frombuffer(cluster.occurrences, "<i8") for cluster in entry.clusters]
    positions = stream.text.position_of(np.concatenate(addresses))
    present = positions >= 0
    if not present.any():
        return None
    cluster = np.repeat(np.arange(len(addresses)), [len(part) for part in addresses])[present]
    clusters = [entry.clusters[number] for number in np.unique(cluster)]
    senses = {one.sense_id: one for one in sorted(clusters, key=lambda one: -one.share)}
    ids = list(senses)
    anchors = stream.anchor_at(positions[present] + pattern.lead)
    occurrences = Occurrences(anchors, pattern.lead, len(pattern.terms), pattern.span)
    known = KnownSenses(
        gather(stream, occurrences, encode),
        renumber(cluster),
        np.array([ids.index(one.sense_id) for one in clusters]),
        [one.kind for one in senses.values()],
        np.array([one.share for one in senses.values()]),
    )
    return known, ids


def sense_of(workspace: Workspace, language: Language, typed: str, sentence: str) -> str:
    """The id of the sense that the word has in this sentence."""
    with workspace.database.reading() as connection:
        entry = headwords.require_entry(connection, language, typed)
        headword = headwords.as_typed(connection, language, entry.word)
    tagger = Tagger(workspace, language, None)
    [tagged] = tagger.tag([tagger.instance_in(sentence, headword)])
    if tagged.sense_id is None:
        raise NotFoundError(f"The text behind {entry.word!r} was removed. Run `lexbuilder build`.")
    return tagged.sense_id
