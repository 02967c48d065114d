"""Carry a treebank's tags over to our own tokens of its sentences."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice

import numpy as np

from lexbuilder.grammar.readings import Look, read_spellings
from lexbuilder.records.paragraph import Token
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

Sentence = list[Token]


def projected(language: Language, sentences: Sequence[Sequence[Token]]) -> list[Sentence]:
    """A token has the tag of the word that holds its first letter.

    So both halves of e-mail are nouns, and don and 't are tagged as do and n't. Only a token that
    is the treebank's whole word keeps its lemma, and a noun's gender and number.

    >>> words = [Token("do", "do", "auxiliary"), Token("n't", "not", "particle")]
    >>> [(token.spelling, token.tag) for token in projected(Language("en"), [words])[0]]
    [('don', 'auxiliary'), ("'t", 'particle')]
    """
    texts = ["".join(word.spelling for word in words) for words in sentences]
    series, tokens, lengths = cut(language, texts)
    spellings = series.to_list()
    is_word = np.asarray(read_spellings(language, spellings).looks < Look.MARK).tolist()
    numbers, found = iter(tokens.tolist()), []
    for words, length in zip(sentences, lengths.tolist(), strict=True):
        ends = list(accumulate(len(word.spelling) for word in words))
        sentence, end = [], 0
        for number in islice(numbers, length):
            spelling = spellings[number]
            end += len(spelling)
            word = words[bisect_right(ends, end - len(spelling.lstrip()))]
            if word.spelling.strip() != spelling.strip():
                word = Token("", "", word.tag.split()[0] if "noun" in word.tag else word.tag)
            sentence.append(Token(spelling, word.lemma, word.tag * is_word[number]))
        found.append(sentence)
    return [sentence for sentence in found if sentence]
