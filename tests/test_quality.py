"""Floors under the quality of senses and vectors, on eight million words of Wikipedia.

They stand a little below the figures in docs/results.md, to catch a fall and not noise.
"""

import csv
from statistics import fmean

import pytest

from lexbuilder import Kind, Lexicon


@pytest.fixture(scope="module")
def wikipedia(data, tmp_path_factory):
    with Lexicon(tmp_path_factory.mktemp("quality") / "lexicon.db") as lexicon:
        lexicon.ingest(data / "wikipedia-en/part-1.txt.zst", lang="en")
        lexicon.vectors()
        yield lexicon


def test_senses_agree_with_coarsewsd_and_confidence_predicts_their_purity(wikipedia, data):
    file = data / "gold/coarsewsd.tsv"
    with file.open(encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        wikipedia.induce(sorted({row["word"] for row in rows}))
    found = wikipedia.evaluate_senses(file)
    assert found.mean.adjusted_rand > 0.27
    assert found.mean.accuracy > found.baseline_mean.accuracy + 0.13
    assert found.mean.senses <= 3.3
    assert found.confidence_correlation > 0.05


def test_plain_words_stay_whole(wikipedia, data):
    words = (data / "gold/single-sense.txt").read_text().split()
    wikipedia.induce(words)
    senses = [[s for s in wikipedia.entry(word).senses if s.kind == Kind.WORD] for word in words]
    assert fmean(len(found) == 1 for found in senses) >= 0.8


def test_pseudowords_come_apart(wikipedia):
    assert wikipedia.evaluate_pseudowords().accuracy > 0.9


def test_similarity_follows_people(wikipedia, data):
    assert wikipedia.evaluate_similarity(data / "gold/similarity/men.tsv").spearman > 0.7


@pytest.mark.parametrize("word", ["train", "fire", "report", "note"])
def test_a_noun_and_its_verb_come_apart(wikipedia, word):
    wikipedia.induce(word)
    senses = [sense for sense in wikipedia.entry(word).senses if sense.kind == Kind.WORD]
    after_subject = [
        sense.part_of_speech == "verb"
        for sense in senses
        for line in wikipedia.concordance(word, sense=sense.sense_id, limit=None)
        if line.left_context.lower().endswith((" he ", " they ", " would "))
    ]
    assert fmean(after_subject) > 0.9
    assert any(sense.part_of_speech == "noun" for sense in senses)


def test_a_word_of_one_part_of_speech_gets_no_verb_sense(wikipedia):
    wikipedia.induce(words := ["familiar", "museum"])
    assert "verb" not in {s.part_of_speech for word in words for s in wikipedia.entry(word).senses}
