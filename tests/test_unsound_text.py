"""Misaligned pairs, text in the wrong language, and pairs of whole paragraphs."""

import random

import pytest
from test_counts import stored_words
from test_editions import EN_FR
from xopen import xopen

from lexbuilder import InputError


def pairs(write, english, french):
    return write("a.en", "\n".join(english)), write("a.fr", "\n".join(french))


@pytest.mark.parametrize("line", [101, 401])
def test_a_slip_is_left_out_and_its_line_named(run, local, write, sides, line):
    english, french = sides
    french.append(french.pop(line - 1))
    files = pairs(write, english, french)
    printed = run("build", *files, "--lang", "en", "--to", "fr").out
    named = next(one for one in printed.splitlines() if "a.en, from line" in one)
    assert abs(int(named.split("line ")[1].split(":")[0]) - line) <= 1
    assert local.entry("bank").frequency == 46
    query = "SELECT MAX(line) FROM translation_examples"
    assert local.sql(query).rows[0][0] <= line


def test_files_that_never_line_up_are_refused(local, write, sides):
    english, french = sides
    with pytest.raises(InputError, match=r"a\.en.*from line 1 .*do not translate each other"):
        local.ingest(pairs(write, english, [*french[1:], french[0]]), **EN_FR)


def test_sound_pairs_are_kept_and_shuffled_ones_caught(local, write, data):
    english, french = (
        xopen(data / "europarl-en-fr" / f"part-2.{code}.zst").read(900_000).split("\n")[:4000]
        for code in ("en", "fr")
    )
    rows = random.Random(0).sample(range(4000), 200)
    for row, line in zip(rows, [french[row] for row in rows[1:] + rows[:1]], strict=True):
        french[row] = line
    ingested = local.ingest(pairs(write, english, french), **EN_FR)
    found = {one.line - 1 + n for one in ingested.misaligned for n in range(one.segments)}
    assert len(found & set(rows)) > 180 and len(found - set(rows)) < 38
    assert ingested.pairs.misaligned == len(found)


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (["c.fr"], {}, "c.fr: it looks like French, not English. Give --lang fr"),
        (["c.en", "c.fr"], {"to": "de"}, "translation looks like French, not German. Give --to fr"),
        (["c.fr", "c.en"], {"to": "de"}, "source looks like French, not English"),
        (["zh.txt"], {}, "looks like Chinese"),
    ],
)
def test_text_in_the_wrong_language_is_refused(local, write, sides, files, options, message):
    write("zh.txt", "我们今天在学校里学习了很多新的东西，他们也是这样说的，这是一个问题。\n" * 3)
    with pytest.raises(InputError, match=message):
        local.ingest(files, lang="en", **options)


def test_foreign_stretches_are_left_out_and_counted(local, write, sides):
    english, french = sides
    mixed = [*english[:200], *french[:90], *english[200:300], french[99], *english[300:]]
    ingested = local.ingest(
        [write("a.txt", "\n".join(mixed)), write("b.txt", french[7])], lang="en"
    )
    found = [(one.file, one.line, one.segments, one.language) for one in ingested.foreign]
    assert found == [("a.txt", 201, 90, "fr"), ("a.txt", 391, 1, "fr"), ("b.txt", 1, 1, "fr")]
    assert ingested.skipped == {"b.txt": "it is in another language"}
    assert ingested.corpus.segments == 520 and "le" not in stored_words(local)


def test_pairs_with_a_foreign_side_are_left_out(local, write, sides):
    english, french = sides
    french[50:80] = [f"{line}!" for line in english[50:80]]
    counts = local.ingest(pairs(write, english, french), **EN_FR).pairs
    assert (counts.added, counts.foreign, counts.misaligned) == (490, 30, 0)


@pytest.mark.parametrize(
    "text",
    [
        "de facto",
        "git rebase --onto main\nSELECT id FROM t\npg_dump -Fc db\nmalloc failed: ENOMEM",
        "vena cava superior\nstaphylococcus aureus\nin situ\nper os\nlamina propria mucosae",
        "Château de la Tour\nJean de la Fontaine\nPierre de Ronsard\nLe Corbusier\n" * 20,
        "kalo mitu rana sefi lomu tika nera bosu\nmitu kalo sefi rana tika lomu bosu nera\n" * 20,
    ],
)
def test_short_or_technical_text_is_not_taken_for_another_language(local, write, text):
    assert local.ingest(write("a.txt", text), lang="en").foreign == []


@pytest.mark.parametrize("sentences", [26, 260])
def test_a_memory_of_paragraphs_gives_the_translations_of_its_sentences(
    local, write, sides, sentences
):
    english, french = (
        [" ".join(side[at : at + sentences]) for at in range(0, 520, sentences)] for side in sides
    )
    french[0] = french[0].replace(". ", ", ", 2)
    assert local.build(pairs(write, english, french), **EN_FR).ingested.pairs.misaligned == 0
    found = {t.translation: t.count for s in local.entry("bicycle").senses for t in s.translations}
    assert found["vélo"] >= 15


def test_a_pair_past_the_limit_is_refused(local, write):
    with pytest.raises(InputError, match="line 2: a segment has over 50,000 tokens"):
        local.ingest(pairs(write, ["Hi", "word " * 50_001], ["Salut", "mot"]), **EN_FR)
