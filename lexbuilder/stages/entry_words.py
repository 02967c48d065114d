"""Choose the headwords that get an entry unasked."""

from collections import Counter

import numpy as np

from lexbuilder.db import corpora, texts
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods import thresholds
from lexbuilder.methods.stream import BOUNDARY, Stream
from lexbuilder.methods.terms import multiwords
from lexbuilder.records.arrays import Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language

_SPELLINGS_COMPARED = 30


def frequent_headwords(workspace: Workspace, language: Language) -> list[Headword]:
    """The frequent words of all text, then the words and multiword terms of the parallel text.

    Those have a threshold of their own, so that a large corpus does not hide a memory's terms.
    """
    stream = workspace.stream(language)
    vocabulary = stream.text.vocabulary
    chosen = np.zeros(vocabulary.word_count, bool)
    frequent = vocabulary.words_seen(thresholds.entry_frequency(vocabulary.running_words))
    chosen[: frequent or vocabulary.word_count] = True
    phrases: dict[str, Headword] = {}
    with workspace.database.reading() as connection:
        sizes = corpora.parallel_sizes(connection, language.code)
        addresses = {key: texts.read_addresses(connection, key) for key in sizes}
    # Small memories are judged together, so that a term spread over many of them counts.
    small = [key for key, size in sizes.items() if size < thresholds.SMALL_SIZE]
    for ids in filter(None, [small, list(sizes) if len(small) < len(sizes) else []]):
        anchors = _anchors_in(stream, np.concatenate([addresses[key] for key in ids]))
        fewest = thresholds.entry_frequency(sum(sizes[key] for key in ids))
        chosen |= np.bincount(stream.words[anchors], minlength=len(chosen)) >= fewest
        cues = np.zeros(len(vocabulary.terms) + 1, bool)
        cues[[vocabulary.find(form) for form in language.listed_function_words.before_noun]] = True
        found = multiwords.recurring_terms(stream, anchors, max(fewest, 3), cues[:-1])
        for headword in (_phrase(stream, language, *term) for term in found):
            phrases.setdefault(" ".join(headword.terms), headword)
    words = [vocabulary.terms[word] for word in np.flatnonzero(chosen).tolist()]
    by_word = {phrase.word: phrase for phrase in phrases.values()}
    return [Headword(word, Basis.LEMMA, (word,)) for word in words] + list(by_word.values())


def _anchors_in(stream: Stream, segments: Ints) -> Ints:
    """Those in the segments of these addresses."""
    inside = np.isin(stream.text.addresses, segments)
    boundaries = np.flatnonzero(stream.words == BOUNDARY)
    wanted = np.repeat(inside, np.diff(boundaries)) & (stream.words[:-1] != BOUNDARY)
    return np.flatnonzero(wanted).astype(np.uint32)


def _phrase(stream: Stream, language: Language, positions: Ints, length: int) -> Headword:
    """Written as it usually is, but with its last word uninflected if it is ever seen so."""
    text, vocabulary = stream.text, stream.text.vocabulary
    first = int(positions[0])
    terms = [
        vocabulary.terms[term] for term in vocabulary.term[text.tokens[first : first + length]]
    ]
    some = positions[:: -(-len(positions) // _SPELLINGS_COMPARED)].tolist()
    forms = Counter(" ".join(language.form(text.spell(p, p + length)).split()) for p in some)
    word = max(forms, key=lambda form: (form.endswith(terms[-1]), forms[form], form))
    return Headword(word, Basis.PHRASE, tuple(terms))
