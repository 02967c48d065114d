"""Tag new text with senses and translations. Evaluation and retrieval come here too."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, islice, product
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from lexbuilder.db import entries, history, models, runs, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup import headwords, new_text
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.kernel import interpreted
from lexbuilder.methods.stream import Stream
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Instance, Tagged, TaggedWord
from lexbuilder.senses import stored_models
from lexbuilder.tagging import choices, matches
from lexbuilder.tagging.choices import Chosen, Options
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Tokeniser

_INSTANCES_AT_ONCE = 50_000
_ENTRIES_KEPT = 30_000
# Until numba has started, so few characters are tagged sooner without it.
_FEW_CHARACTERS = 500


class _Uses(NamedTuple):
    """Where an entry begins in a text, and the terms that it stands as there."""

    current: CurrentEntry
    positions: list[int]
    terms: tuple[str, ...]


class Tagger:
    """Loads the entries and models of the words that it meets, and never a corpus."""

    def __init__(
        self,
        workspace: Workspace,
        language: Language,
        target: Language | None = None,
        experiment: str | None = None,
        approved_only: bool = False,
    ) -> None:
        self._workspace, self._language, self._target = workspace, language, target
        self._experiment, self._approved_only = experiment, approved_only
        self._state: object = None
        self._is_cold = True
        self._catch_up()

    def _catch_up(self) -> None:
        """Forget what was loaded, if a decision or a run has come since."""
        with self._workspace.database.reading() as connection:
            if (state := (history.last_id(connection), runs.finished(connection))) == self._state:
                return
            headwords.check_experiment(connection, self._language, self._experiment)
            if not entries.exist(connection, self._language.code, self._experiment):
                raise NotFoundError("There are no senses to choose from. Run `lexbuilder build`.")
            self._terms = headwords.stored_terms(connection, self._language)
        self._by_first_term: dict[str, list[CurrentEntry]] = {}
        self._options: dict[int, Options] = {}
        self._state = state

    def tag_instances(self, instances: Iterable[Instance]) -> Iterator[Tagged]:
        remaining = iter(instances)
        while batch := list(islice(remaining, _INSTANCES_AT_ONCE)):
            yield from self._tag_instances(batch)

    def tag_lines(self, lines: Sequence[str], first_number: int = 1) -> list[TaggedWord]:
        """At each place the longest entry that fits, in the order of the text."""
        if not any(line.strip() for line in lines):
            return []
        self._catch_up()
        is_brief, self._is_cold = self._is_cold and sum(map(len, lines)) < _FEW_CHARACTERS, False
        with interpreted() if is_brief else nullcontext():
            stream = new_text.read_lines(lines, self._terms)
            text, currents = stream.text, self._entries_for(stream.text.vocabulary.terms)
            found = matches.longest(text, [one.headword for one in currents], self._language)
            work = [_Uses(currents[n], at, currents[n].headword.terms) for n, at in found.items()]
            chosen = sorted(
                self._choose(stream, work, map if is_brief else None), key=itemgetter(0)
            )
        positions = np.array([position for position, *_ in chosen], np.int64)
        lengths = np.array([len(uses.terms) for _, uses, _ in chosen], np.int64)
        sizes = np.array([len(spelling) for spelling in text.vocabulary.spellings])
        offsets = np.concatenate([[0], np.cumsum(sizes[text.tokens])])
        segments = text.segment_of(positions)
        bounds = offsets[[positions, positions + lengths]] - offsets[text.starts[segments]]
        tagged = []
        for segment, start, end, (_, uses, made) in zip(
            segments.tolist(), *bounds.tolist(), chosen, strict=True
        ):
            form = lines[segment][start:end].replace("\0", " ").lstrip()
            place, sense = (first_number + segment, end - len(form), end), made.sense
            named = form, uses.current.word, sense.sense_id, sense.label
            chances = made.confidence, made.translation, made.translation_confidence
            tagged.append(TaggedWord(*place, *named, *chances, sense.part_of_speech))
        return tagged

    def instance_in(self, sentence: str, headword: Headword) -> Instance:
        """The first use of the headword, in any inflection."""
        tokens = Tokeniser(self._language).split(sentence)
        in_context = [term.lower() for term, _ in self._terms.of_texts([sentence])[0]]
        alone = (self._terms.term(self._language.form(token))[0].lower() for token in tokens)
        wanted = [term.lower() for term in headword.terms]
        for terms, first in product([in_context, list(alone)], range(len(tokens))):
            last = first + len(wanted)
            if terms[first:last] == wanted:
                parts = tokens[:first], tokens[first:last], tokens[last:]
                return Instance("", headword.word, *map("".join, parts))
        raise InputError(f"The sentence does not hold {headword.word!r}. Give one that does.")

    def entry_for(self, connection: Connection, word: str) -> CurrentEntry | None:
        try:
            # Gold files write multiword headwords with underscores.
            typed = word.replace("_", " ")
            return headwords.find_entry(connection, self._language, typed, self._experiment)
        except InputError:  # It is no word at all.
            return None

    def _entries_for(self, terms: list[str]) -> list[CurrentEntry]:
        """Those that begin with one of these terms."""
        with self._workspace.database.reading() as connection:
            unseen = (term for term in terms if term not in self._by_first_term)
            for one in entries.beginning_with(
                connection, self._language.code, self._experiment, unseen
            ):
                self._by_first_term.setdefault(one.headword.terms[0], []).append(one)
        return [one for term in terms for one in self._by_first_term.get(term, ())]

    def _tag_instances(self, instances: list[Instance]) -> list[Tagged]:
        self._catch_up()
        with self._workspace.database.reading() as connection:
            words = dict.fromkeys(instance.word for instance in instances)
            entry_of = {word: self.entry_for(connection, word) for word in words}
        known = {row: c for row, one in enumerate(instances) if (c := entry_of[one.word])}
        tagged = [Tagged(instance.id) for instance in instances]
        if not known:
            return tagged
        named = [
            replace(instances[row], word=" ".join(c.headword.terms)) for row, c in known.items()
        ]
        stream, anchors = new_text.read_instances(named, self._terms)
        row_at = dict(zip(stream.positions(anchors).tolist(), known, strict=True))
        work: dict[int, _Uses] = {}
        for (position, row), instance in zip(row_at.items(), named, strict=True):
            uses = _Uses(known[row], [], (instance.word,))
            work.setdefault(known[row].analysis_id, uses).positions.append(position)
        for position, _, made in self._choose(stream, list(work.values())):
            row = row_at[position]
            tagged[row] = Tagged(instances[row].id, made.sense.sense_id, *made[1:])
        return tagged

    def _choose(
        self, stream: Stream, work: list[_Uses], run: Callable[..., Iterator[Any]] | None = None
    ) -> list[tuple[int, _Uses, Chosen]]:
        """For each position that gets a sense. Entries of one shape are decided together."""
        self._load([uses.current for uses in work])
        vocabulary, groups, embedders = stream.text.vocabulary, defaultdict(list), {}
        for uses in work:
            options = self._options[uses.current.analysis_id]
            words = [
                i for i, t in enumerate(uses.terms) if vocabulary.find(t) < vocabulary.word_count
            ]
            shape = options.shape
            extent = (words[0], len(uses.terms), len(words)) if words and shape[0] else None
            groups[shape, extent].append((uses, options))
            if extent and options.entry.representation and shape[0] not in embedders:
                embedders[shape[0]] = self._workspace.embedder(
                    options.entry.representation, vocabulary
                )

        def decide(key: tuple[Any, Any]) -> list[tuple[int, _Uses, Chosen]]:
            (shape, extent), alike = key, [options for _, options in groups[key]]
            positions = [(at, uses) for uses, _ in groups[key] for at in uses.positions]
            entry = np.repeat(np.arange(len(alike)), [len(u.positions) for u, _ in groups[key]])
            if extent:
                anchors = stream.anchor_at(np.array([at for at, _ in positions]) + extent[0])
                contexts = embedders[shape[0]].contexts(stream, Occurrences(anchors, *extent))
                chances = choices.by_context(alike, entry, embedders[shape[0]], contexts)
            else:
                chances = choices.by_share(alike, entry)
            made = choices.choose(alike, entry, *chances, self._approved_only)
            return [(*place, one) for place, one in zip(positions, made, strict=True) if one]

        return list(chain.from_iterable((run or self._workspace.workers.map)(decide, groups)))

    def _load(self, currents: list[CurrentEntry]) -> None:
        if len(self._options) > _ENTRIES_KEPT:
            self._options.clear()
        missing = [current for current in currents if current.analysis_id not in self._options]
        with self._workspace.database.reading() as connection:
            stored = senses.stored(connection, missing, occurrences=False)
            if not all(entry.senses for entry in stored):
                raise NotFoundError("The lexicon was built again while tagging. Run this again.")
            found = stored_models.load(self._workspace, connection, self._language, stored)
            offers, choosers, target = {}, {}, self._target.code if self._target else ""
            if target:
                offered = senses.offers(connection, stored, target, occurrences=False)
                offers = {number: [one for one, _ in own] for number, own in offered.items()}
                choosers = models.read_choosers(connection, [c.entry_id for c in missing], target)
        for entry in found:
            model = choosers.get((entry.current.entry_id, target))
            options = Options.of(entry, offers, model, self._approved_only)
            self._options[entry.current.analysis_id] = options


def sense_of(workspace: Workspace, language: Language, typed: str, sentence: str) -> str:
    """The id of the sense that the word has in this sentence."""
    with workspace.database.reading() as connection:
        entry = headwords.require_entry(connection, language, typed)
    tagger = Tagger(workspace, language)
    [tagged] = tagger.tag_instances([tagger.instance_in(sentence, entry.headword)])
    if tagged.sense_id is None:
        raise NotFoundError(
            f"{entry.word!r} has no sense left to choose: all are rejected, or their text was "
            "removed. Run `lexbuilder build`."
        )
    return tagged.sense_id
