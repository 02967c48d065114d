"""Carry a treebank's tags over to our own tokens of its sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice
from statistics import mode
from unicodedata import category

import numpy as np

from lexbuilder.grammar.readings import Look, read_spellings
from lexbuilder.records.paragraph import Token
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

Sentence = list[Token]

# Neighbouring sentences share their words, so they are held out in runs.
_RUN = 50


def split(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Those to fit on, and the tenth that is held out."""
    run = max(min(_RUN, len(sentences) // 10), 1)
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for number, sentence in enumerate(sentences):
        parts[number // run % 10 == 4].append(sentence)
    return parts


def text_of(sentence: Sequence[Token]) -> str:
    return "".join(token.spelling for token in sentence)


def is_letters(form: str) -> bool:
    """Vowel signs count as letters, although Python does not call them so."""
    return form.isalpha() or (form != "" and all(category(one)[0] in "LM" for one in form))


def projected(language: Language, sentences: Sequence[Sequence[Token]]) -> list[Sentence]:
    """A token has the tag of the word that holds most of its letters.

    So both halves of e-mail are nouns, and don and 't are tagged as do and n't. Only a token that
    begins with the treebank's whole word keeps its lemma, and a noun's gender and number.

    >>> words = [Token("do", "do", "auxiliary"), Token("n't", "not", "particle")]
    >>> [(token.spelling, token.tag) for token in projected(Language("en"), [words])[0]]
    [('don', 'auxiliary'), ("'t", 'particle')]
    """
    series, tokens, lengths = cut(language, [*map(text_of, sentences)])
    spellings = series.to_list()
    is_word = np.asarray(read_spellings(language, spellings).looks < Look.MARK).tolist()
    numbers, found = iter(tokens.tolist()), []
    for words, length in zip(sentences, lengths.tolist(), strict=True):
        ends = list(accumulate(len(word.spelling) for word in words))
        sentence, end = [], 0
        for number in islice(numbers, length):
            spelling = spellings[number]
            end += len(spelling)
            holders = [bisect_right(ends, at) for at in range(end - len(spelling.lstrip()), end)]
            word = words[mode(holders)]
            if not spelling.strip().startswith(word.spelling.strip()):
                word = Token("", "", word.tag.split()[0] if "noun" in word.tag else word.tag)
            sentence.append(Token(spelling, word.lemma, word.tag * is_word[number]))
        found.append(sentence)
    return [sentence for sentence in found if sentence]
