"""Slow and obvious versions of what lexbuilder computes. They share no code with it."""

import math
import random
from collections import Counter

# Each is its own lemma, and none is a function word.
NOUNS = """apple bridge candle desert engine forest garden harbour island jacket kitchen ladder
market needle ocean pencil rabbit saddle table valley window castle doctor farmer""".split()


def paragraphs(seed, count=300):
    """Lists of nouns of uneven frequency, in three overlapping topics."""
    draw = random.Random(seed)
    topics = [NOUNS[:10], NOUNS[7:17], NOUNS[14:] + NOUNS[:1]]
    weights = [1 / (rank + 2) for rank in range(11)]
    return [
        draw.choices(topic, weights[: len(topic)], k=draw.randint(1, 14))
        for topic in draw.choices(topics, k=count)
    ]


def prose(lists):
    """The nouns among function words, numbers and punctuation, a paragraph a line."""
    draw = random.Random(0)
    gaps = [" ", " ", " of the ", ", ", ". The ", " and 12 ", " (or a) "]
    return "".join("".join(draw.choice(gaps) + word for word in row) + ".\n" for row in lists)


def word_counts(lists):
    return Counter(word for row in lists for word in row)


def pair_counts(lists, window=2):
    return Counter(
        (word, other)
        for row in lists
        for i, word in enumerate(row)
        for j, other in enumerate(row)
        if 0 < abs(i - j) <= window
    )


def margins(pairs):
    totals = Counter()
    for (word, _), count in pairs.items():
        totals[word] += count
    return totals


def log_likelihood(pairs, word, other):
    """Dunning's ratio in its entropy form, and 0 for a pair seen less often than chance."""
    totals, n = margins(pairs), pairs.total()
    both, a, b = pairs[word, other], totals[word], totals[other]

    def h(*counts):
        return sum(count * math.log(count) for count in counts if count)

    cells = h(both, a - both, b - both, n - a - b + both)
    return 2 * (cells - h(a, n - a) - h(b, n - b) + h(n)) if both * n > a * b else 0.0


def stored_words(lexicon):
    return dict(lexicon.sql("SELECT word, frequency FROM word_counts").rows)


def stored_pairs(lexicon):
    rows = lexicon.sql("SELECT word, neighbour, count FROM pair_counts").rows
    return {(word, neighbour): count for word, neighbour, count in rows}
