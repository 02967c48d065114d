"""Word and pair counts, as the views give them."""

import gzip

import naive
import pytest
from naive import stored_pairs, stored_words

from lexbuilder import InputError, NotFoundError


def test_a_case_worked_by_hand(lexicon, write):
    text = "The cats chased a mouse into the garden.\nDogs chase cats, 3 nights!\n"
    corpus = lexicon.ingest(write("a.txt", text), lang="en").corpus
    assert (corpus.name, corpus.segments, corpus.words) == ("a", 2, 13)
    words = {"cat": 2, "chase": 2, "mouse": 1, "garden": 1, "dog": 1, "night": 1}
    assert stored_words(lexicon) == words
    # Garden and dog are next to each other, but in different paragraphs.
    one_way = {
        ("cat", "chase"): 2,
        ("cat", "mouse"): 1,
        ("chase", "mouse"): 1,
        ("chase", "garden"): 1,
        ("mouse", "garden"): 1,
        ("dog", "chase"): 1,
        ("dog", "cat"): 1,
        ("chase", "night"): 1,
        ("cat", "night"): 1,
    }
    assert stored_pairs(lexicon) == one_way | {(b, a): n for (a, b), n in one_way.items()}


def test_counts_equal_a_naive_count(lexicon, write):
    lists = naive.paragraphs(1)
    lexicon.ingest(write("a.txt", naive.prose(lists)), lang="en")
    assert stored_words(lexicon) == naive.word_counts(lists)
    assert stored_pairs(lexicon) == naive.pair_counts(lists)


def test_two_ingests_count_as_one_and_removal_takes_one_back(lexicon, write):
    first, second = naive.paragraphs(1), [*naive.paragraphs(2, 40), ["zebra", "apple"]]
    lexicon.ingest(write("a.txt", naive.prose(first)), lang="en")
    lexicon.ingest(write("b.txt", naive.prose(second)))
    assert stored_words(lexicon) == naive.word_counts(first + second)
    assert stored_pairs(lexicon) == naive.pair_counts(first + second)
    assert lexicon.remove_corpus("a").name == "a"
    assert stored_words(lexicon) == naive.word_counts(second)
    assert stored_pairs(lexicon) == naive.pair_counts(second)
    assert lexicon.sql("SELECT COUNT(DISTINCT text_id) FROM text_block").rows == [(1,)]
    lexicon.ingest("a.txt")
    assert stored_pairs(lexicon) == naive.pair_counts(first + second)


def test_the_same_text_is_counted_once(lexicon, write):
    files = [write("a.txt", "Red apples\n"), write("b.gz", gzip.compress(b"Red apples\r\n"))]
    first = lexicon.ingest(files, lang="en", name="a")
    assert first.skipped == {"b.gz": "the same text as a.txt"}
    for file in files:
        again = lexicon.ingest(file)
        assert (again.corpus, again.skipped) == (None, {file: "already in corpus 'a'"})
    assert stored_words(lexicon) == {"red": 1, "apple": 1}
    assert len(lexicon.status().runs) == 1


def test_a_file_named_twice_is_counted_once_and_not_called_skipped(local, write):
    assert local.ingest([write("a.txt", "Red apples\n")] * 2, lang="en").skipped == {}
    assert stored_words(local) == {"red": 1, "apple": 1}


def test_a_form_counts_as_the_word_that_its_context_shows(local, write):
    text = "She saw the saw.\nThe children left and went to the left."
    local.ingest(write("a.txt", text), lang="en")
    words = ["saw", "see", "left", "leave", "go", "child"]
    assert stored_words(local) == dict.fromkeys(words, 1)


def test_ambiguous_nouns_are_not_function_words(local, write):
    local.ingest(write("a.txt", "It's the interest of the line, isn't it, Bill?"), lang="en")
    assert stored_words(local) == {"interest": 1, "line": 1, "bill": 1}


def test_a_line_of_a_million_words_is_counted_to_its_end(local, write):
    local.ingest(write("a.txt", "apple pear " * 500_000 + "zebra"), lang="en")
    assert stored_words(local) == {"apple": 500_000, "pear": 500_000, "zebra": 1}
    pairs = stored_pairs(local)
    assert (pairs["apple", "pear"], pairs["apple", "apple"]) == (999_999, 999_998)
    assert pairs["zebra", "apple"] == 1


def test_corpus_names(local, write):
    local.ingest(write("news.txt.gz", gzip.compress(b"apple")), lang="en")
    assert local.ingest(write("later/news.txt", "pear")).corpus.name == "news-2"
    with pytest.raises(InputError, match="corpus 'news' already"):
        local.ingest(write("c.txt", "plum"), name="news")
    with pytest.raises(NotFoundError, match="Known corpora: news, news-2"):
        local.remove_corpus("nwes")
    assert stored_words(local) == {"apple": 1, "pear": 1}


@pytest.mark.parametrize(
    ("paths", "name"),
    [
        (["wiki", "c.txt"], "wiki"),
        (["c.txt", "d.txt"], "c"),
        (["wiki/a.txt", "wiki/b.txt"], "wiki"),
    ],
)
def test_a_corpus_is_named_after_its_folder_or_first_file(local, write, paths, name):
    for number, file in enumerate(["wiki/a.txt", "wiki/b.txt", "c.txt", "d.txt"]):
        write(file, f"pear {number}")
    assert local.ingest(paths, lang="en").corpus.name == name
