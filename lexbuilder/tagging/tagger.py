"""Tag new text with senses and translations. Evaluation and retrieval come here too."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from lexbuilder.db import entries, history, models, runs, senses
from lexbuilder.db.connection import Connection
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.lookup import headwords, new_text
from lexbuilder.lookup.finder import Finder, token_kinds
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.kernel import interpreted
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.terms.matcher import Matches
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis, Instance, Tagged, TaggedWord
from lexbuilder.records.text import Text
from lexbuilder.senses import stored_models
from lexbuilder.tagging import choices, matches
from lexbuilder.tagging.choices import Chosen, Options
from lexbuilder.text.language import Language

_INSTANCES_AT_ONCE = 50_000
_ENTRIES_KEPT = 30_000
_MOST_WORDS = 10
# Until numba has started, so few characters are tagged sooner without it.
_FEW_CHARACTERS = 500


class Use(NamedTuple):
    """An entry at `form`, which is `lines[row][start:end]`. Only a single word has a `tag`."""

    row: int
    start: int
    end: int
    form: str
    tag: str
    options: Options
    chosen: Chosen | None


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
        """At each place an approved entry or else the longest, in the order of the text."""
        tagged = []
        for row, start, end, form, _, options, chosen in self.uses(lines):
            if not chosen:
                continue
            sense, word = chosen.sense, options.entry.current.word
            named = first_number + row, start, end, form, word, sense.sense_id, sense.label
            chances = chosen.confidence, chosen.translation, chosen.translation_confidence
            tagged.append(TaggedWord(*named, *chances, sense.part_of_speech))
        return tagged

    def uses(self, lines: Sequence[str]) -> list[Use]:
        if not any(line.strip() for line in lines):
            return []
        self._catch_up()
        is_brief, self._is_cold = self._is_cold and sum(map(len, lines)) < _FEW_CHARACTERS, False
        with interpreted() if is_brief else nullcontext():
            stream = new_text.read_lines(lines, self._terms)
            options, found = self._matched(stream.text)
            chosen = self._choose(stream, options, found, map if is_brief else None)
        text, vocabulary = stream.text, stream.text.vocabulary
        sizes = np.array([len(spelling) for spelling in vocabulary.spellings])
        offsets = np.concatenate([[0], np.cumsum(sizes[text.tokens])])
        segments = text.segment_of(found.start)
        bounds = offsets[[found.start, found.start + found.length]] - offsets[text.starts[segments]]
        columns = segments, *bounds, found.phrase, np.array(_tags(text, found))
        uses = []
        for row, start, end, own, tag, made in zip(
            *(c.tolist() for c in columns), chosen, strict=True
        ):
            form = lines[row][start:end].replace("\0", " ").lstrip()
            uses.append(Use(row, end - len(form), end, form, tag, options[own], made))
        return uses

    def _matched(self, text: Text) -> tuple[list[Options], Matches]:
        """The options of the entries in a text, and the matches that win, which number those."""
        terms, forms = text.vocabulary.terms, token_kinds(self._language, text.vocabulary).forms
        currents = self._entries_for(
            {*terms, *map(str.lower, terms), *forms, *map(str.capitalize, forms)}
        )
        wanted = [one.headword for one in currents]
        sure, spelled = (
            find(text, wanted, self._language) for find in (matches.every, matches.as_written)
        )
        found = Matches(*map(np.concatenate, zip(sure, spelled, strict=True)))
        used, which = np.unique(found.phrase, return_inverse=True)
        options = self._load([currents[number] for number in used.tolist()])
        precedence = np.array([one.precedence(self._approved_only) for one in options], np.int64)
        # People's word for it outweighs the tagger's, but hearing aids are not AIDS.
        is_trusted = np.array(
            [one.is_approved and not one.is_abbreviation for one in options], bool
        )
        found = found._replace(phrase=which).only(
            is_trusted[which] | (np.arange(len(which)) < len(sure.start))
        )
        return options, matches.winners(found, precedence, len(text.tokens))

    def instance_in(self, sentence: str, headword: Headword) -> Instance:
        """The first use of the headword, in any inflection."""
        text = new_text.read_lines([sentence], self._terms).text
        [(starts, lengths)] = Finder(self._language, [headword]).spans(text)
        if not len(starts):  # The tagger may have taken it for another word.
            as_written = replace(headword, basis=Basis.PHRASE)
            [(starts, lengths)] = Finder(self._language, [as_written]).spans(text)
        for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True):
            parts = text.spell(0, start), text.spell(start, end), text.spell(end, len(text.tokens))
            return Instance("", headword.word, *parts)
        raise InputError(f"The sentence does not hold {headword.word!r}. Give one that does.")

    def entry_for(self, connection: Connection, word: str) -> CurrentEntry | None:
        try:
            # Gold files write multiword headwords with underscores.
            typed = word.replace("_", " ")
            return headwords.find_entry(connection, self._language, typed, self._experiment)
        except InputError:  # It is no word at all.
            return None

    def _entries_for(self, terms: set[str]) -> list[CurrentEntry]:
        """Those that begin with one of these terms."""
        with self._workspace.database.reading() as connection:
            unseen = (term for term in terms if term not in self._by_first_term)
            for one in entries.beginning_with(
                connection, self._language.code, self._experiment, unseen
            ):
                self._by_first_term.setdefault(one.headword.terms[0], []).append(one)
        return sorted(one for term in terms for one in self._by_first_term.get(term, ()))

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
        currents = {current.entry_id: current for current in known.values()}
        number = dict(zip(currents, count()))
        starts, which = stream.positions(anchors), [number[c.entry_id] for c in known.values()]
        found = Matches(np.array(which), starts, np.ones_like(starts), np.zeros_like(starts))
        chosen = self._choose(stream, self._load(list(currents.values())), found)
        for row, made in zip(known, chosen, strict=True):
            if made:
                tagged[row] = Tagged(instances[row].id, made.sense.sense_id, *made[1:4])
        return tagged

    def _choose(
        self,
        stream: Stream,
        options: list[Options],
        found: Matches,
        run: Callable[..., Iterator[Any]] | None = None,
    ) -> list[Chosen | None]:
        """For each match, of which `phrase` numbers the options. Those of one shape go together."""
        vocabulary, embedders, shapes = stream.text.vocabulary, {}, dict[object, int]()
        for one in options:
            if (key := one.shape[0]) and one.entry.representation and key not in embedders:
                embedders[key] = self._workspace.embedder(one.entry.representation, vocabulary)
        shape = np.array([shapes.setdefault(one.shape, len(shapes)) for one in options], np.int64)
        words = np.append(0, np.cumsum(vocabulary.term[stream.text.tokens] < vocabulary.word_count))
        spans = np.minimum(words[found.start + found.length] - words[found.start], _MOST_WORDS)
        group = shape[found.phrase] * (_MOST_WORDS + 1) + spans
        order = np.lexsort((found.phrase, group))

        def decide(rows: Ints) -> list[Chosen | None]:
            own = found.only(rows)
            used, entry = np.unique(own.phrase, return_inverse=True)
            alike = [options[number] for number in used.tolist()]
            if spans[rows[0]] and (embedder := embedders.get(alike[0].shape[0])):
                contexts = embedder.contexts(stream, Occurrences.of_spans(stream, *own[1:])[0])
                chances = choices.by_context(alike, entry, embedder, contexts)
            else:
                chances = choices.by_share(alike, entry, _tags(stream.text, own))
            return choices.choose(alike, entry, *chances, self._approved_only)

        groups = np.split(order, np.flatnonzero(np.diff(group[order])) + 1) if len(order) else []
        chosen = list(chain.from_iterable((run or self._workspace.workers.map)(decide, groups)))
        return [chosen[place] for place in np.argsort(order).tolist()]

    def _load(self, currents: list[CurrentEntry]) -> list[Options]:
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
        return [self._options[current.analysis_id] for current in currents]


def _tags(text: Text, found: Matches) -> list[str]:
    numbers = text.vocabulary.tag[text.tokens[found.start]] * (found.length == 1)
    return [text.vocabulary.tags[number] for number in numbers.tolist()]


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
