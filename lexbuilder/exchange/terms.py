"""Bring another lexicon's entries in as people's work, matched to the senses of the corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from lexbuilder.db import analyses, history
from lexbuilder.errors import InputError
from lexbuilder.exchange.term_matches import is_ban, label_of, match
from lexbuilder.exchange.term_values import TEXTS, fill
from lexbuilder.lookup.headwords import MAX_HEADWORD_CHARACTERS, is_text
from lexbuilder.lookup.new_headwords import entry_words
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Problem
from lexbuilder.records.results import ReviewStatus
from lexbuilder.review import edits, new_sense
from lexbuilder.review.draft import Draft, DraftSense
from lexbuilder.review.edits import clean
from lexbuilder.text.language import Language

_CHARACTERS_QUOTED = 60


def apply(draft: Draft, found: Sequence[ImportedSense], source: str) -> tuple[int, list[Problem]]:
    """How many senses the file came to, and its rows that disagree with a decision made here."""
    by_language: dict[str, list[ImportedSense]] = defaultdict(list)
    problems = []
    for term in found:
        try:
            term = _cleaned(term)
        except InputError as error:
            problems.append(
                Problem(term.line, "invalid", term.word[:_CHARACTERS_QUOTED], str(error))
            )
            continue
        # A sense that holds only forbidden pairs, as in our own exports, is those pairs.
        is_banned = {one.forbidden for one in term.translations} == {True}
        if is_banned and term.status == ReviewStatus.REJECTED and not term.definition:
            term = replace(term, is_sense=False, label="", concept_id="")
        by_language[term.language] += [term] if term.is_sense else _pairs(term)
    reached = set()
    for language, own in by_language.items():
        word_of = entry_words(draft.connection, Language(language), list({t.word: 0 for t in own}))
        words = defaultdict(list)
        for term in own:
            words[word_of[term.word]].append(term)
        for term, sense, differing in _apply(draft, language, words, source):
            reached.add(sense.number)
            if differing:
                reason = f"The lexicon keeps what it has: {'; '.join(differing)}."
                problems.append(
                    Problem(term.line, "differs", f"{term.word} ({sense.sense_id})", reason)
                )
    return len(reached), sorted(problems, key=lambda problem: problem.row)


def _apply(
    draft: Draft, language: str, words: dict[str, list[ImportedSense]], source: str
) -> Iterator[tuple[ImportedSense, DraftSense, list[str]]]:
    connection = draft.connection
    ids = analyses.entry_ids(connection, language, list(words))
    draft.load(list(ids.values()))
    peoples = history.set_by_people(connection, list(ids.values()))
    new = []
    for word, own in words.items():
        for term, sense in match(draft.senses_of(ids[word]), own, peoples):
            if sense is None:
                new.append((word, term))
                continue
            is_first = not sense.version and not sense.now.source and not is_ban(term)
            if is_first:
                sense.now.source = source
            # A newer edition of a file may correct what only the older one said.
            is_own = sense.now.source == source and not sense.now.shape
            overwrite = is_first or (is_own and term.is_sense)
            yield (
                term,
                sense,
                fill(draft, sense, term, source, peoples[sense.number], overwrite),
            )
    draft.expect_reshaping([ids[word] for word, _ in new])
    for number, (word, term) in zip(analyses.sense_numbers(connection, len(new)), new, strict=True):
        sense = new_sense.create(
            draft, number, ids[word], language, word, label_of(term), term.kind
        )
        sense.now.status, sense.now.source = term.status, source
        yield term, sense, fill(draft, sense, term, source, (), overwrite=True)


def _pairs(term: ImportedSense) -> Iterator[ImportedSense]:
    """Each translation may be another sense's. Those into different languages go together."""
    by_target = defaultdict(list)
    for one in term.translations:
        by_target[one.target_language].append(one)
    for together in list(zip_longest(*by_target.values())) or [()]:
        own = [one for one in together if one]
        statuses = {one.status for one in own}
        # A pair has no standing beyond its translation's.
        is_doubted = statuses in ({ReviewStatus.REJECTED}, {ReviewStatus.PROPOSED})
        follows = is_doubted and term.status != ReviewStatus.REJECTED
        yield replace(term, translations=own, status=own[0].status if follows else term.status)


def _cleaned(term: ImportedSense) -> ImportedSense:
    word = clean("term", term.word)
    if not (
        0 < len(Language(term.language).form(word)) <= MAX_HEADWORD_CHARACTERS and is_text(word)
    ):
        raise InputError(f"A headword has 1 to {MAX_HEADWORD_CHARACTERS} characters of text.")
    if not (term.translations or term.definition or any(map(str.isalnum, word))):
        raise InputError("It is only punctuation, and has no translation or definition.")
    return replace(
        term,
        word=word,
        translations=list(map(_cleaned_translation, term.translations)),
        examples=[clean("example", text) for text in term.examples],
        **{name: clean(name, getattr(term, name)) for name in TEXTS},  # type: ignore[arg-type]
    )


def _cleaned_translation(one: ImportedTranslation) -> ImportedTranslation:
    text, tags = edits.translation_text(one.translation), clean("grammar", one.grammar)
    return replace(one, translation=text, grammar=tags, note=clean("note", one.note))
