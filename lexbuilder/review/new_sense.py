"""Add a sense that the corpus lacks."""

import re

from lexbuilder.db import analyses
from lexbuilder.errors import InputError
from lexbuilder.lookup import headwords
from lexbuilder.records.analysis import Evidence, Proposal
from lexbuilder.records.results import Example, Kind, ReviewStatus
from lexbuilder.records.review import Values
from lexbuilder.review.draft import Draft, DraftSense
from lexbuilder.review.edits import clean
from lexbuilder.text.language import Language

# One pattern for all words, since compiling one for each takes far longer than the search.
_WORD_THEN_USE = re.compile(r"([^\0]*+)\0.*?(?<!\w)(\1\w*)", re.IGNORECASE | re.DOTALL)


def add(draft: Draft, language: Language, typed: str, label: str) -> DraftSense:
    """It is approved. A word that has no entry gets one, and is written as it was typed."""
    found = headwords.find_entry(draft.connection, language, typed)
    word = found.word if found else " ".join(language.form(typed).split())
    entry_id = analyses.entry_ids(draft.connection, language.code, [word])[word]
    draft.load([entry_id])
    [number] = analyses.sense_numbers(draft.connection, 1)
    others = draft.senses_of(entry_id)
    sense = create(draft, number, entry_id, language.code, word, label)
    sense.now.headword = others[0].headword if others else clean("headword", typed)
    return sense


def create(
    draft: Draft,
    number: int,
    entry_id: int,
    language: str,
    word: str,
    label: str,
    kind: Kind = Kind.WORD,
) -> DraftSense:
    if not (label := clean("label", label)):
        raise InputError("A sense needs a label. Give one with --label.")
    values = Values(ReviewStatus.APPROVED, label)
    return draft.create(number, entry_id, language, word, values, Evidence(Proposal(kind, label)))


def example_from(draft: Draft, sense: DraftSense, sentence: str, source: str) -> Example:
    """A `clean` sentence from no corpus. If it holds the headword, runs find lines like it."""
    if found := _WORD_THEN_USE.match(f"{sense.word}\0{sentence}"):
        start, end = (place - len(sense.word) - 1 for place in found.span(2))
    else:
        language, own = (
            Language(sense.language),
            draft.inflections(sense.language).get(sense.word, []),
        )
        tokens = re.finditer(r"\w+", sentence) if own else []
        spans = (token.span() for token in tokens if language.form(token[0]) in own)
        start, end = next(spans, (len(sentence), len(sentence)))
    return Example(sentence[:start], sentence[start:end], sentence[end:], "", "", source, 0)
