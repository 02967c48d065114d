"""Rewrite a treebank's prose as the headings, labels and messages that memories hold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from lexbuilder.grammar.readings import LONGEST_ABBREVIATION
from lexbuilder.grammar.training.treebank import Sentence
from lexbuilder.records.grammar import AUXILIARY, PARTICLE
from lexbuilder.records.paragraph import Token
from lexbuilder.text.language import Language

_NOMINAL = ("noun", "proper-noun", "adjective")
_MINOR = ("determiner", "preposition", "conjunction", PARTICLE)
_LONGEST_FRAGMENT = 9
_WORDS_A_FRAGMENT = 5
_COMMAND = "verb inf"
_SWAPPED = 0.5
_AMBIGUOUS_TIMES = 6
# How often a fragment starts at each class of word.
_STARTS = {
    _COMMAND: 12.0,
    "noun": 4.0,
    "adjective": 1.0,
    AUXILIARY: 3.0,
    "verb ger": 4.0,
    "verb pp": 1.0,
    "verb": 0.5,
}


def with_variants(language: Language, sentences: Sequence[Sentence]) -> list[Sentence]:
    random = Random(0)
    words = sorted({token for sentence in sentences for token in sentence if token.tag})
    forms = dict.fromkeys(word.spelling.strip().upper() for word in words)
    short = [form for form in forms if 1 < len(form) <= LONGEST_ABBREVIATION and form.isalpha()]
    parts, alike = defaultdict(set), defaultdict[tuple[str, str, bool], list[Token]](list)
    for word in words:
        if word.spelling.islower():
            parts[word.spelling.strip()].add(word.tag.split()[0])
    for word in words:
        if word.lemma and word.tag.startswith(("noun", "verb", "adjective")):
            is_ambiguous = len(parts[word.spelling.strip().lower()]) > 1
            alike[_key(word)] += [word] * (_AMBIGUOUS_TIMES if is_ambiguous else 1)
    commands = [w for w in words if w.tag == _COMMAND and "adjective" in parts[w.spelling.strip()]]
    found = list(_paragraphs(sentences, random))
    for sentence in sentences:
        sentence = [
            random.choice(alike.get(_key(token)) or [token])
            if random.random() < _SWAPPED
            else token
            for token in sentence
        ]
        found.append(_restyled(language, sentence, short, random, 0.3))
        for _ in range(1 + len(sentence) // _WORDS_A_FRAGMENT):
            if fragment := _fragment(sentence, random):
                found.append(_restyled(language, fragment, short, random, 0.6))
                if (
                    fragment[0].tag == _COMMAND
                    and fragment[1:]
                    and commands
                    and random.random() < 0.3
                ):
                    # "Close window" opens with a verb that could be an adjective.
                    label = [random.choice(commands), *fragment[1:]]
                    found.append(_restyled(language, label, short, random, 1))
    return [sentence for sentence in found if sentence]


def _key(word: Token) -> tuple[str, str, bool]:
    """Words of one key can take each other's place, which teaches the tagger to heed context."""
    written = word.spelling.strip()
    return word.tag, written.lower().removeprefix(word.lemma.lower())[-1:], written.islower()


def _paragraphs(sentences: Sequence[Sentence], random: Random) -> Iterator[Sentence]:
    """A segment may hold several sentences."""
    paragraph: Sentence = []
    for sentence in sentences:
        paragraph += sentence
        if sentence[-1].tag or random.random() < 0.6:
            yield paragraph
            paragraph = []
    yield paragraph


def _part(token: Token) -> str:
    return token.tag if token.tag.startswith("verb") else token.tag.partition(" ")[0]


def _fragment(sentence: Sentence, random: Random) -> Sentence:
    """From a verb or the start of a noun phrase, to the end of a noun phrase or a clause."""
    parts = [*map(_part, sentence), ""]
    chances = [
        _STARTS.get(part, 0) * (part not in _NOMINAL or parts[at - 1] not in _NOMINAL)
        for at, part in enumerate(parts)
    ]
    if not any(chances):
        return []
    [start] = random.choices(range(len(parts)), chances)
    ends = []
    for end in range(start + 1, min(start + _LONGEST_FRAGMENT, len(sentence)) + 1):
        last, following = parts[end - 1], parts[end]
        if not following or (last in _NOMINAL and following not in _NOMINAL):
            ends.append(end)
        if not following and sentence[end:] and sentence[end].spelling != "-":
            break
    return sentence[start : random.choice(ends)] if ends else []


def _restyled(
    language: Language, sentence: Sentence, short: list[str], random: Random, terseness: float
) -> Sentence:
    """Perhaps with no articles, with placeholders and abbreviations for names, in other case."""
    is_terse, found = random.random() < terseness, []
    for token in sentence:
        part, chance = _part(token), random.random()
        if part in ("proper-noun", "numeral", "pronoun") and chance < 0.15:
            found += [Token(mark, "", "") for mark in random.choice([[" %s"], [' "', "%s", '"']])]
        elif part == "proper-noun" and chance < 0.25:
            name = random.choice(short) if short and chance < 0.2 else token.spelling.upper()
            found.append(token._replace(spelling=name))
        elif not (is_terse and part == "determiner"):
            found.append(token)
    if found and not found[-1].tag and len(found[-1].spelling) == 1 and random.random() < 0.5:
        found.pop()
    style = random.random()
    for place, token in enumerate(found):
        written, part = token.spelling.strip(), _part(token)
        keeps_capital = part == "proper-noun" or (part == "noun" and language.capitalises_nouns)
        if not token.tag:
            continue
        if style < 0.05:
            written = written.upper()
        elif (style < 0.2 and part not in _MINOR) or (style < 0.65 and not place):
            written = written[:1].upper() + written[1:]
        elif not place and not keeps_capital and written.istitle():
            written = written.lower()
        found[place] = token._replace(spelling=written)
    return found
