"""`tag` and `evaluate`, and the tables that they read."""

import csv
import io
import math
from random import Random

import pytest
from pytest import approx

from lexbuilder.formats.gold import read_labelled, read_pairs, read_questions

RIVER = ("fish in the mud of the river ", "bank", " by a boat, in the water")
MONEY = ("cash and credit from the ", "bank", " as a loan of money")
# The senses found are river, river, river, money, against the labels a, a, b, b.
LABELLED = [
    ("id", "word", "sense", "left", "target", "right"),
    ("1", "bank", "a", *RIVER),
    ("2", "bank", "a", *RIVER),
    ("3", "bank", "b", *RIVER),
    ("4", "bank", "b", *MONEY),
    ("5", "zebra", "z", 'the "striped; ', "zebra", ""),
]


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def quoted(rows, separator, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


@pytest.fixture
def banks(local, write):
    draw = Random(0)
    topics = ["river water fish mud boat".split(), "money loan cash debt credit".split()]
    rows = [draw.sample(topic, 5) for _ in range(60) for topic in topics]
    text = "".join(f"{' '.join(row[:2])} bank {' '.join(row[2:])}.\n" for row in rows)
    local.ingest(write("a.txt", text), lang="en")
    local.induce("bank", method="schutze")
    return local


def test_tag_prints_a_row_for_every_instance(run, banks, write):
    senses = banks.entry("bank").senses
    river, money = (s.sense_id for s in sorted(senses, key=lambda s: "cash" in s.descriptors))
    expected = [("1", river), ("2", river), ("3", river), ("4", money), ("5", "")]
    assert run("tag", "--instances", write("a.tsv", tsv(LABELLED))).out == tsv(
        [("id", "sense_id", "translation"), *((*row, "") for row in expected)]
    )
    tagged = run("tag", "--instances", "-", "--json", stdin=tsv(LABELLED)).json
    assert [(row["id"], row["sense_id"] or "") for row in tagged] == expected


def test_sense_scores_worked_by_hand(run, banks, write):
    found = run("evaluate", "senses", write("a.tsv", tsv(LABELLED)), "--json").json
    bank, zebra = found["words"]
    information = math.log(4 / 3) / 2 + math.log(2 / 3) / 4 + math.log(2) / 4
    entropies = math.log(2) + 3 / 4 * math.log(4 / 3) + math.log(4) / 4
    assert bank["scores"] == approx(
        {
            "adjusted_rand": 0,  # One pair agrees, and chance gives 2 × 3 / 6.
            "accuracy": 3 / 4,
            "b_cubed": 12 / 17,  # Precision 2/3 and recall 3/4.
            "paired_f": 2 / 5,  # Precision 1/3 and recall 1/2.
            "v_measure": 2 * information / entropies,
            "senses": 2,
        }
    )
    assert (zebra["has_entry"], found["instances"], found["instances_with_entry"]) == (False, 5, 4)
    means = ["mean", "weighted", "baseline_mean", "baseline_weighted"]
    assert [found[key]["accuracy"] for key in means] == approx([7 / 8, 4 / 5, 3 / 4, 3 / 5])
    text = run("evaluate", "senses", "a.tsv", "--by-word").out
    assert text.splitlines()[1].split()[:5] == ["bank", "4", "0.000", "0.750", "0.706"]


@pytest.fixture
def fruit(local, write):
    """Apple's cosine is 1 with pear, 0.71 with plum, 0.5 with lemon and 0 with stone."""
    pairs = "apple red,apple sweet,pear red,pear sweet,plum red,lemon red,lemon sour,stone grey"
    local.ingest(write("a.txt", pairs.replace(",", "\n")), lang="en")
    local.vectors(weighting="count", dimensions=0)


def test_similarity_worked_by_hand(run, fruit, write):
    rows = "word1,word2,score\napple,Pears,9\napple,plum,5\napple,lemon,6.5\napple,stone,1\n"
    file = write("a.csv", rows + "apple,zebra,3\n")
    # Two ranks are swapped: 1 − 6 × 2 / (4 × 15).
    expected = {"spearman": approx(0.8), "pairs": 5, "scored": 4, "unknown_words": ["zebra"]}
    assert run("evaluate", "similarity", file, "--json").json == expected
    assert run("evaluate", "similarity", file).out == "Spearman 0.800 on 4 of 5 pairs.\n"


def test_synonyms_worked_by_hand(run, fruit, write):
    rows = "word,answer,a,b\napple,pear,plum,stone\napple,lemon,plum,stone\nzebra,pear,plum,fig\n"
    found = run("evaluate", "synonyms", write("a.csv", rows), "--json").json
    assert (found["questions"], found["answered"], found["correct"]) == (3, 2, 1)
    assert run("evaluate", "synonyms", "a.csv").out == (
        "1 of 3 questions right (33.3%); 1 could not be answered.\n"
    )


@pytest.mark.parametrize("method", ["auto", "schutze", "rapp"])
def test_a_pseudoword_of_unrelated_halves_is_told_apart(run, local, write, method):
    draw = Random(0)
    topics = {
        "steep cliff": "river water fish mud boat".split(),
        "bank account": "money loan cash debt credit".split(),
    }
    rows = [(half, draw.sample(words, 5)) for _ in range(60) for half, words in topics.items()]
    text = "".join(f"{', '.join(row[:2])}, {half}, {', '.join(row[2:])}\n" for half, row in rows)
    local.ingest(write("a.txt", text), lang="en")
    arguments = ["evaluate", "pseudowords", "--method", method]
    found = run(*arguments, "--json").json
    assert (len(found["pseudowords"]), found["accuracy"]) == (1, 1)
    assert found["baseline"] < 0.7
    assert "Mean accuracy 100.0% on 1 pseudoword" in run(*arguments).out
    assert local.entries() == []


TABLES = {
    "tabs": tsv(LABELLED),
    "commas": quoted(LABELLED, ","),
    "semicolons": quoted(LABELLED, ";"),
    "quoted tabs": quoted(LABELLED, "\t", quoting=csv.QUOTE_ALL),
    "other order": tsv(row[::-1] for row in LABELLED),
    "other case": tsv([[f" {name.upper()}" for name in LABELLED[0]], *LABELLED[1:]]),
    "title": "Labelled words, May\n\n" + tsv(LABELLED),
    "empty rows": tsv(LABELLED).replace("\n", "\n\t\t\t\t\t\n\n"),
    "from Windows": "\ufeff" + tsv(LABELLED).replace("\n", "\r\n"),
    "trimmed lines": tsv(LABELLED).replace("\t\n", "\n"),
    "two files joined": tsv(LABELLED[:3] + LABELLED[:1] + LABELLED[3:]),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_as_people_save_it(write, name):
    found = read_labelled(write("table", TABLES[name]), "utf-8")
    rows = [(i.id, i.word, sense, i.left, i.target, i.right) for i, _, sense in found]
    assert rows == LABELLED[1:]


def test_a_decimal_comma(write):
    file = write("a.csv", "Word 1;Word 2;Score\ncat;dog;7,5\n")
    assert read_pairs(file, "utf-8") == [("cat", "dog", 7.5)]


def test_choices_may_share_a_heading_and_stand_beside_notes(write):
    file = write("a.csv", "word,answer,choice,choice,choice,note\nbig,large,small,large,red,ok\n")
    assert read_questions(file, "utf-8") == [("big", "large", ["small", "red"])]


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("similarity", "cat,dog,7\n", "no header names the columns word1, word2, score"),
        ("similarity", "word1,word2,score\n", "no rows"),
        ("similarity", "word1,word2,score\ncat,dog,high\n", "line 2: the score 'high'"),
        ("similarity", "word1,word2,score\ncat,dog,7,5\n", "line 2: 4 cells"),
        ("similarity", 'word1,word2,score\n"cat,dog,7\n', "Check its quotes"),
        ("similarity", "word1,word2,score,score\n", "two columns"),
        ("synonyms", "word,answer,a,b\nbig,A,large,red\n", "Write out the word"),
        ("senses", "word,sense,left,target,right\nbank,,a,bank,b\n", "line 2: sense is empty"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(run, write, command, text, cause):
    error = run("evaluate", command, write("bad.csv", text), code=1).err
    assert "bad.csv" in error and cause in error


def test_a_real_gold_file_is_read_cell_for_cell(data):
    file = data / "gold" / "semcor.tsv"
    header, *rows = (line.split("\t") for line in file.read_text("utf-8").split("\n") if line)
    found = read_labelled(str(file), "utf-8")
    for side in ("left", "right"):
        expected = [row[header.index(side)] for row in rows]
        assert [getattr(row.instance, side) for row in found] == expected
