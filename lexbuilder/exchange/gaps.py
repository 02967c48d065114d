"""Compare the approved lexicon with what the corpus shows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from lexbuilder.db import entries, entry_lists, senses, translations
from lexbuilder.db.entries import CurrentEntry
from lexbuilder.lookup import entry_filter, headwords, occurrences
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.translation.renderer import Renderer, Spans
from lexbuilder.records.exchange import Gap, Gaps, Unsupported
from lexbuilder.records.results import Basis, Entry, Kind, Order, ReviewStatus, Sense, Translation
from lexbuilder.records.vocabulary import Vocabulary
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms
from lexbuilder.text.tokens import Tokeniser

# Below this share of a sense, a translation is no gap.
_NOTABLE = 0.15
# With this termhood a name, such as that of a disease, is a term of the field.
_TERM = 0.5
_MOST_SEARCHED = 50_000


def find(workspace: Workspace, language: Language, target: Language | None) -> Gaps:
    code = target.code if target in workspace.targets(language) and target else None
    everything = replace(entry_filter.checked(workspace, {"lang": language.code}), target=code)
    with workspace.database.reading() as connection:
        currents = entries.by_ids(
            connection, entry_lists.entry_ids(connection, everything, Order.USEFUL)
        )
        found = senses.read(connection, currents, examples=False, aligned=False)
        scales = translations.scales(connection, [current.entry_id for current in currents])
        lemma = headwords.stored_terms(connection, target).possible_lemma if target else str
    missing = [
        gap
        for current, entry in zip(currents, found, strict=True)
        for gap in _missing(entry, code, scales[current.entry_id].get(code or "", 1), lemma)
    ]
    doubtful = [
        (current, own)
        for current, entry in zip(currents, found, strict=True)
        if (own := list(_doubtful(entry, code)))
    ]
    unsupported = list(_unsupported(workspace, language, target if code else None, doubtful))
    places = {entry.word: place for place, entry in enumerate(found)}
    missing.sort(key=lambda gap: (places[gap.word], -gap.occurrences, gap.sense_id))
    unsupported.sort(key=lambda one: (-one.occurrences, one.word, one.sense_id))
    return Gaps(missing, unsupported)


def _missing(
    entry: Entry, target: str | None, scale: float, lemma: Callable[[str], str]
) -> Iterator[Gap]:
    approved = [sense for sense in entry.senses if sense.status == ReviewStatus.APPROVED]
    known = {one.translation.lower() for sense in approved for one in _approved(sense, target)}
    as_word = 1 - sum(sense.share for sense in entry.senses if sense.kind != Kind.WORD)
    for sense in entry.senses:
        is_mere_name = sense.kind == Kind.NAME and (
            entry.termhood < _TERM or sense is not entry.senses[0]
        )
        if is_mere_name or sense.status == ReviewStatus.REJECTED:
            continue
        lacks, place = "sense" if approved else "word", (entry.word, sense.sense_id, sense.label)
        if target is None and sense.status == ReviewStatus.PROPOSED and sense.occurrences:
            share = sense.share * (as_word if sense.kind == Kind.WORD else 1)
            yield Gap(lacks, *place, None, round(entry.frequency * share), sense.headword)
        own = [one for one in sense.translations if one.target_language == target and one.count]
        most = max((one.count for one in own), default=0)
        notable = [one for one in own if one.count == most or one.probability >= _NOTABLE]
        new = [
            t
            for t in notable
            if not known or known.isdisjoint({t.translation.lower(), lemma(t.translation).lower()})
        ]
        if sense in approved or len(new) < len(notable):
            lacks = "translation"
        for one in new:
            if one.status == ReviewStatus.PROPOSED:
                yield Gap(lacks, *place, one.translation, round(one.count * scale), sense.headword)


def _approved(sense: Sense, target: str | None) -> list[Translation]:
    return [
        t
        for t in sense.translations
        if t.target_language == target and t.status == ReviewStatus.APPROVED
    ]


def _doubtful(entry: Entry, target: str | None) -> Iterator[tuple[str, str | None]]:
    """Approved senses and translations for which the last build stored no evidence."""
    shown = {t.translation.lower() for sense in entry.senses for t in sense.translations if t.count}
    for sense in (sense for sense in entry.senses if sense.status == ReviewStatus.APPROVED):
        own = _approved(sense, target)
        yield from (
            (sense.sense_id, t.translation) for t in own if t.translation.lower() not in shown
        )
        if not own and not sense.occurrences:
            yield sense.sense_id, None


def _unsupported(
    workspace: Workspace,
    language: Language,
    target: Language | None,
    doubtful: list[tuple[CurrentEntry, list[tuple[str, str | None]]]],
) -> Iterator[Unsupported]:
    """A build keeps only a sense's main translations, so the text is searched for the rest."""
    if not doubtful:
        return
    stream = workspace.stream(language)
    stream.expect_searches(len(doubtful))
    with workspace.database.reading() as connection:
        function_words = headwords.stored_terms(connection, language).function_words
        resolved = [headwords.resolved(connection, language, current) for current, _ in doubtful]
        terms = headwords.stored_terms(connection, target) if target else None
    renderer = workspace.renderer(language, target) if target else None
    texts = sorted({text for _, own in doubtful for _, text in own if text})
    wanted = _words_of(texts, terms, renderer.target.vocabulary) if terms and renderer else {}
    units = occurrences.Units(stream, language, [h for h in resolved if h.basis == Basis.PHRASE])
    for headword, (_, own) in zip(resolved, doubtful, strict=True):
        # Function words are set aside, so the corpus can say nothing of them.
        if function_words.issuperset(language.lower(headword.word).replace("-", " ").split()):
            continue
        found, _ = units.find(headword)
        positions = found.positions(stream)
        seen = None
        if renderer and (rows := np.flatnonzero(renderer.is_translated(positions))).size:
            some = found.only(rows[:: -(-len(rows) // _MOST_SEARCHED)])
            seen = _words_linked(
                renderer, renderer.spans(some.positions(stream), some.length, some.gap)
            )
        for sense_id, text in own:
            if not len(positions) or (text and seen is not None and not wanted[text] <= seen):
                yield Unsupported(headword.word, sense_id, text, len(positions))


def _words_of(texts: list[str], terms: Terms, known: Vocabulary) -> dict[str, set[int]]:
    """Each text's content words in the numbers of the corpus; -1 for one that it lacks."""
    tokeniser = Tokeniser(terms.language)
    tokens, lengths = tokeniser.encode(texts)
    classified = [terms.term(terms.language.form(spelling)) for spelling in tokeniser.spellings()]
    each = map(classified.__getitem__, tokens.tolist())
    return {
        text: {known.find(term) for term, is_word in islice(each, length) if is_word}
        for text, length in zip(texts, lengths.tolist(), strict=True)
    }


def _words_linked(renderer: Renderer, spans: Spans) -> set[int]:
    """The target words that these occurrences became, and those next to them."""
    spans, target = spans.only(spans.length > 0), renderer.target
    starts, ends = spans.start - spans.loose[:, 0], spans.start + spans.length + spans.loose[:, 1]
    places = starts[:, None] + np.arange((ends - starts).max(initial=0))
    tokens = target.tokens[places[places < ends[:, None]]]
    return set(np.unique(target.vocabulary.term[tokens]).tolist())
