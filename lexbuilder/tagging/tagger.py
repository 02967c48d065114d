"""Tag new text with senses and translations. Evaluation and retrieval come here too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from lexbuilder.db import entries, history, runs, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup import headwords, new_text
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Instance, Tagged, TaggedWord
from lexbuilder.senses.placing import Methods
from lexbuilder.tagging.choices import Decider, Decision, needs_context
from lexbuilder.text.language import Language
from lexbuilder.text.patterns import LongestMatcher, Pattern
from lexbuilder.text.tokens import Tokeniser

_INSTANCES_AT_ONCE = 50_000
_DECIDERS_KEPT = 15_000


class Tagger:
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
        self._methods = Methods(self._workspace, self._language)
        self._vocabulary = self._methods.stream.text.vocabulary
        self._deciders: dict[int, Decider] = {}
        self._state = state
        vars(self).pop("_matcher", None)

    def tag_instances(self, instances: Iterable[Instance]) -> Iterator[Tagged]:
        remaining = iter(instances)
        while batch := list(islice(remaining, _INSTANCES_AT_ONCE)):
            yield from self._tag_instances(batch)

    def tag_lines(self, lines: Sequence[str], first_number: int = 1) -> list[TaggedWord]:
        """At each place the longest entry that fits, in the order of the text."""
        if not any(line.strip() for line in lines):
            return []
        self._catch_up()
        stream = new_text.read_lines(lines, self._terms, self._vocabulary)
        text = stream.text
        matcher, currents = self._matcher
        work = []
        for number, positions in matcher.find(text).items():
            pattern = matcher.patterns[number]
            anchors = stream.anchor_at(np.array(positions) + pattern.lead)
            found = Occurrences(anchors, pattern.lead, len(pattern.terms), pattern.span)
            work.append((currents[number], found))
        sizes = np.array([len(spelling) for spelling in text.vocabulary.spellings])
        offsets = np.concatenate([[0], np.cumsum(sizes[text.tokens])])
        tagged = []
        for (current, found), decisions in zip(work, self._decide(stream, work), strict=True):
            positions_ = found.positions(stream)
            segments = text.segment_of(positions_)
            bounds = (
                offsets[[positions_, positions_ + found.length]] - offsets[text.starts[segments]]
            )
            for segment, start, end, made in zip(
                segments.tolist(), *bounds.tolist(), decisions, strict=True
            ):
                if made:
                    form = lines[segment][start:end].replace("\0", " ").lstrip()
                    place = first_number + segment, end - len(form), end
                    sense = made.sense.sense_id, made.sense.label, made.confidence
                    translation = made.translation, made.translation_confidence
                    tagged.append(TaggedWord(*place, form, current.word, *sense, *translation))
        return sorted(tagged, key=lambda word: (word.line, word.start))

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

    def entry_for(self, connection: Connection, word: str) -> CurrentEntry | None:
        try:
            # Gold files write multiword headwords with underscores.
            typed = word.replace("_", " ")
            return headwords.find_entry(connection, self._language, typed, self._experiment)
        except InputError:  # It is no word at all.
            return None

    @cached_property
    def _matcher(self) -> tuple[LongestMatcher, list[CurrentEntry]]:
        with self._workspace.database.reading() as connection:
            currents = entries.every(connection, self._language.code, self._experiment)
        found = [current.headword for current in currents]
        return LongestMatcher(found, self._vocabulary, self._language), currents

    def _tag_instances(self, instances: list[Instance]) -> list[Tagged]:
        self._catch_up()
        with self._workspace.database.reading() as connection:
            words = dict.fromkeys(instance.word for instance in instances)
            entry_of = {word: self.entry_for(connection, word) for word in words}
        rows: dict[CurrentEntry, list[int]] = defaultdict(list)
        for row, instance in enumerate(instances):
            if current := entry_of[instance.word]:
                rows[current].append(row)
        terms = np.zeros(len(instances), np.int32)
        for current, own in rows.items():
            terms[own] = max(Pattern(current.headword, self._vocabulary, self._language).word, 0)
        stream, anchors = new_text.read_instances(
            instances, terms.tolist(), self._terms, self._vocabulary
        )
        work = [(current, Occurrences(anchors[own])) for current, own in rows.items()]
        tagged = [Tagged(instance.id) for instance in instances]
        for own, decisions in zip(rows.values(), self._decide(stream, work), strict=True):
            for row, made in zip(own, decisions, strict=True):
                if made:
                    tagged[row] = Tagged(instances[row].id, made.sense.sense_id, *made[1:])
        return tagged

    def _decide(
        self, stream: Stream, work: list[tuple[CurrentEntry, Occurrences]]
    ) -> list[list[Decision | None]]:
        with self._workspace.database.reading() as connection:
            if len(self._deciders) > _DECIDERS_KEPT:
                self._deciders.clear()
            missing = [current for current, _ in work if current.analysis_id not in self._deciders]
            found = senses.stored(connection, missing)
            offers = senses.offers(connection, found, self._target.code) if self._target else {}
        if not all(entry.senses for entry in found):
            raise NotFoundError("The lexicon was built again while tagging. Run this again.")
        stored = {entry.current.analysis_id: entry for entry in found}

        def decide(item: tuple[CurrentEntry, Occurrences]) -> list[Decision | None]:
            key = item[0].analysis_id
            if key not in self._deciders:
                self._deciders[key] = Decider(
                    self._methods, stored[key], offers, self._approved_only
                )
            return self._deciders[key].decide(stream, item[1])

        with single_threaded():
            self._methods.prepare([entry for entry in found if needs_context(entry, offers)])
            return list(self._workspace.workers.map(decide, work))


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
