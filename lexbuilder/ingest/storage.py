"""Change the stored corpora in one step: files go, a corpus may come, and the counts follow.

Every corpus holds all of its own text, so that any other can be removed. A paragraph that several
have is counted with the earliest.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lexbuilder.db import bitexts, corpora, counts, retirement, runs, texts
from lexbuilder.db.corpora import StoredCorpus
from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.formats.files import some_of
from lexbuilder.ingest.word_rules import WordRules
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.addresses import Layout, first_holders
from lexbuilder.methods.stream import Stream
from lexbuilder.methods.vectors import pair_counts
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.raw_text import CountedText, RawCorpus, TokenTypes
from lexbuilder.records.results import Corpus
from lexbuilder.records.settings import PAIR_WINDOW
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms


class Remaining(NamedTuple):
    """The segments that a corpus keeps: which they are, and what is stored of them."""

    corpus: StoredCorpus
    kept: Flags
    layout: Layout
    addresses: Ints
    counted: Flags


class Addition(NamedTuple):
    """A new corpus, and the settings to record with its run."""

    name: str
    raw: RawCorpus
    sides: list[CountedText]
    settings: Mapping[str, Any]


class CorpusUpdate:
    """Say what goes, `count` what comes, and then `apply` it under the build lock."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._database = workspace, workspace.database
        self.stored: list[StoredCorpus] = []
        if self._database.exists():
            with self._database.reading() as connection:
                self.stored = corpora.stored(connection)
        self._gone: dict[int, Flags] = {}
        self._rules: dict[str, WordRules] = {}
        self._terms: dict[str, Terms] = {}
        self._remaining: dict[int, Remaining] = {}

    def rules(self, code: str) -> WordRules:
        """The texts of each language that is asked for here are checked against its rules."""
        if code not in self._rules:
            self._rules[code] = WordRules(self._workspace, Language(code))
        return self._rules[code]

    def files(self, corpus: StoredCorpus) -> list[str]:
        with self._database.reading() as connection:
            return list(texts.read_files(connection, corpus.sides[0].id))

    def drop(self, corpus: StoredCorpus, files: Flags) -> None:
        self._gone[corpus.id] = files
        self._remaining.pop(corpus.id, None)
        for code in corpus.languages:
            self.rules(code)

    @property
    def staying(self) -> list[StoredCorpus]:
        return [c for c in self.stored if c.id not in self._gone or not self._gone[c.id].all()]

    def remaining(self, code: str) -> list[Remaining]:
        """Of the corpora whose source is in this language."""
        return [self._remainder(one) for one in self.staying if one.languages[0] == code]

    def load(self, corpus: StoredCorpus) -> RawCorpus:
        with self._database.reading() as connection:
            sides = [texts.load_raw(connection, s, self._workspace.workers) for s in corpus.sides]
            if not (ids := [side.id for side in corpus.sides[1:]]):
                return RawCorpus(sides, np.zeros(len(sides[0].lines), np.int64))
            pairs, links = bitexts.pair_hashes(connection, ids), bitexts.read_links(connection, ids)
        return RawCorpus(sides, pairs, links)

    def count(
        self, raw: RawCorpus, addresses: Ints, counted: Flags, is_new: bool = True
    ) -> list[CountedText]:
        """Give each side its tags and terms. Only the `counted` segments of the source count.

        The tokens of `raw` are renumbered in place: go on with the sides that come back.
        """
        found = []
        for side in raw.sides:
            rules = self.rules(side.language)
            types, given = rules.annotate(side)
            terms = self._terms_of(side.language, [types] * is_new)
            own = counted | (side is not raw.sides[0])
            side = replace(side, types=types._replace(annotations=given))
            spellings, annotations, _ = types
            with self._workspace.progress.step("Lemmatising"):
                vocabulary, forms = terms.vocabulary(spellings, side.counts_in(own), annotations)
            is_chosen = is_new or rules.has_new_lists
            if vocabulary.word_count == 0 and own.all() and is_chosen:
                raise InputError(
                    f"{some_of(list(side.digests))}: there are only function words, numbers and "
                    f"punctuation in its {side.language!r} text. Check the file and its language."
                    if is_new
                    else f"Corpus {side.documents[0].corpus!r} would have only function words "
                    "left. Shorten the list, or remove the corpus."
                )
            text = side.text(vocabulary, addresses)
            found.append(
                CountedText(side, text, own, terms.function_words, forms, rules.tagger_digest)
            )
        return found

    def apply(self, added: Addition | None = None) -> None:
        """All is written out of sight, and then appears at once."""
        with self._database.reading() as connection:
            is_outdated = any(rules.is_outdated(connection) for rules in self._rules.values())
            if is_outdated or corpora.stored(connection) != self.stored:
                raise InputError(
                    f"Another command changed the corpora in {self._database}. Run this again."
                )
        gone = [corpus for corpus in self.stored if corpus not in self.staying]
        rewritten = dict([*self._count_again(), *((corpus.id, []) for corpus in gone)])
        if added:
            language = added.sides[0].raw.language
            inputs = {file: key for side in added.raw.sides for file, key in side.digests.items()}
            with self._database.writing() as connection:
                run_id = runs.start(connection, "ingest", language, added.settings, inputs)
            ids = self._write(added.name, added.raw, added.sides)
        with self._database.writing() as connection:
            for rules in self._rules.values():
                rules.publish(connection)
            for corpus_id, own in rewritten.items():
                corpora.set_texts(connection, corpus_id, own)
            if added:
                corpora.publish(connection, added.name, run_id, ids)
            for corpus in gone:
                retirement.retire(connection, *corpus.languages)

    def _count_again(self) -> Iterator[tuple[int, list[int]]]:
        """Store anew each corpus whose files, copies or rules have changed. Yield its text ids."""
        asked = list(self._rules)
        recounted = {
            code
            for code in asked
            for side in (side for one in self.staying for side in one.sides)
            if side.language == code
            and (
                self._rules[code].has_new_lists
                or side.tagger != self._rules[code].tagger_digest
                or side.function_words != self._terms_of(code, []).function_words
            )
        }
        touched = (one for one in self.staying if not set(asked).isdisjoint(one.languages))
        for code in sorted({one.languages[0] for one in touched}):
            every = self.remaining(code)
            for one, counted in zip(
                every, first_holders([x.addresses for x in every]), strict=True
            ):
                is_same = one.kept.all() and np.array_equal(counted, one.counted)
                if not is_same or not recounted.isdisjoint(one.corpus.languages):
                    raw = self.load(one.corpus).only(one.kept)
                    sides = self.count(raw, one.addresses, counted, is_new=False)
                    yield one.corpus.id, self._write(one.corpus.name, raw, sides)
        for code in sorted(recounted):
            self._workspace.progress.note(
                f"The tagger, function words or lemmas of {code!r} have changed, so its earlier "
                "text was counted again."
            )

    def _terms_of(self, code: str, new: list[TokenTypes]) -> Terms:
        if code not in self._terms:
            rules = self.rules(code)
            sides = (
                self.load(one).only(self._remainder(one).kept).sides[one.languages.index(code)]
                for one in self.staying
                if code in one.languages
            )
            self._terms[code] = rules.terms((rules.annotate(side).types for side in sides), new)
        return self._terms[code]

    def _remainder(self, corpus: StoredCorpus) -> Remaining:
        if corpus.id not in self._remaining:
            text_id = corpus.sides[0].id
            with self._database.reading() as connection:
                own = texts.read_segments(connection, text_id)
                file = texts.read_file_numbers(connection, text_id)[own.document]
                pairs = bitexts.pair_hashes(connection, [side.id for side in corpus.sides[1:]])
            kept = ~self._gone[corpus.id][file] if corpus.id in self._gone else file >= 0
            layout = Layout(
                own.sizes[kept], file[kept], pairs[kept] if len(pairs) else 0 * file[kept]
            )
            self._remaining[corpus.id] = Remaining(
                corpus, kept, layout, own.addresses[kept], own.counted[kept]
            )
        return self._remaining[corpus.id]

    def _write(self, name: str, raw: RawCorpus, sides: list[CountedText]) -> list[int]:
        workspace, workers, source = self._workspace, self._workspace.workers, sides[0]
        with workspace.progress.step("Storing the text"):
            ids = [texts.write(self._database, s, s is not source, workers) for s in sides]
            if raw.links:
                with self._database.writing() as connection:
                    bitexts.write(connection, ids[1], raw.links, raw.pairs)
        if size := source.text.vocabulary.word_count:
            documents = [document._replace(corpus=name) for document in source.text.documents]
            text = replace(source.text.only(source.counted), documents=documents)
            stream = Stream.of(text, workers.memory.array)
            with workspace.progress.step("Counting pairs", int(stream.bounds[-1])) as advance:
                blocks = pair_counts.count_blocks(stream, PAIR_WINDOW, size, size, workers, advance)
                totals = pair_counts.pair_totals(stream, PAIR_WINDOW)
                counts.write(self._database, ids[0], text.vocabulary, totals, blocks)
            workspace.keep_stream(ids[:1], stream)
        return ids


def settle(workspace: Workspace) -> None:
    """Bring every language's counts into line with the text that it has now."""
    update = CorpusUpdate(workspace)
    for code in (code for corpus in update.stored for code in corpus.languages):
        update.rules(code)
    update.apply()


def remove_corpus(workspace: Workspace, name: str) -> Corpus:
    update = CorpusUpdate(workspace)
    with workspace.database.reading() as connection:
        known = {corpus.name: corpus for corpus in corpora.catalogue(connection)}
    if name not in known:
        remedy = f"Known corpora: {', '.join(known)}." if known else "There are none."
        raise NotFoundError(f"No corpus {name!r}. {remedy}")
    [corpus] = (one for one in update.stored if one.name == name)
    update.drop(corpus, np.ones(known[name].files, bool))
    update.apply()
    return known[name]
