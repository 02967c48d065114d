"""Corpora that bring their own structure: tokens, lemmas, tags, records and columns."""

import csv
import io
import json
from collections import Counter
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import stored_words
from test_auto import TOPICS

from lexbuilder import InputError
from lexbuilder.db import corpora, texts
from lexbuilder.db.connection import Database
from lexbuilder.formats import tables, tagsets
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.records.grammar import PARTS_OF_SPEECH, dictionary_tag
from lexbuilder.records.settings import Format, Layout
from lexbuilder.workers import Workers

# Form, lemma, and the tags of Universal Dependencies, Penn, CLAWS 5 and Apertium.
SENTENCES = [
    [row.split() for row in sentence.split(", ")]
    for sentence in [
        "She she PRON PP PNP prn, saw see VERB VVD VVD vblex, data data NOUN NNS NN2 n",
        "Leaves leaf NOUN NNS NN2 n, like like ADP IN PRP pr, a a DET DT AT0 det, "
        "saw saw NOUN NN NN1 n",
        "We we PRON PP PNP prn, like like VERB VVP VVB vblex, leaves leaf NOUN NNS NN2 n, "
        "we we PRON PP PNP prn, saw see VERB VVD VVD vblex",
    ]
]
WORDS = {"see": 2, "data": 1, "leaf": 2, "saw": 1, "like": 1}


def conllu(sentences):
    return "".join(
        "# text = ignored\n"
        + "".join(
            f"{number}\t{form}\t{lemma}\t{tag}\t_\t{''.join(more[3:]) or '_'}\t0\tdep\t_\t_\n"
            for number, (form, lemma, tag, *more) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


def vertical(sentences, row):
    body = ("".join(row.format(*map(escape, one)) + "\n" for one in rows) for rows in sentences)
    return '<doc id="d">\n' + "".join(f"<s>\n{one}</s>\n" for one in body) + "</doc>\n"


def apertium(sentences):
    def quoted(text):
        return "".join(c if c.isalnum() else f"\\{c}" for c in text)

    return "".join(
        " ".join(f"^{quoted(row[0])}/{quoted(row[1])}<{row[5]}><sg>$" for row in rows) + "[\n]"
        for rows in sentences
    )


def stored_tags(location, language="en"):
    """How often each content word has each tag, over all of the language's corpora."""
    database = Database(location)
    with database.reading() as connection:
        text = texts.load(connection, corpora.text_ids(connection, language), Workers(1))
    database.close()
    known = text.vocabulary
    assert known.tags[0] == ""
    words = [token for token in text.tokens if known.term[token] < known.word_count]
    return Counter(f"{known.terms[known.term[t]]}/{known.tags[known.tag[t]]}" for t in words)


TAGGED = {
    "conllu": conllu(SENTENCES),
    "conllu without blank lines": conllu(SENTENCES).replace("\n\n", "\r\n"),
    "treetagger": "\n".join("".join(f"{r[0]}\t{r[3]}\t{r[1]}\n" for r in s) for s in SENTENCES),
    "claws, lemma first": vertical(SENTENCES, "{0}\t{1}\t{4}"),
    "lempos": vertical(SENTENCES, "{0}\t{3}\t{1}-x"),
    "apertium": apertium(SENTENCES),
}


@pytest.mark.parametrize("content", TAGGED.values(), ids=TAGGED)
def test_a_files_own_lemmas_and_tags_are_used_under_any_name(local, write, content):
    assert local.ingest(write("a.txt", content), lang="en").corpus.segments == 3
    tags = {"see/verb": 2, "data/noun": 1, "leaf/noun": 2, "saw/noun": 1, "like/verb": 1}
    # Some tagsets tell a plural, and some do not.
    stored = {key.removesuffix(" pl"): count for key, count in stored_tags("lexicon.db").items()}
    assert (stored_words(local), stored) == (WORDS, tags)


def test_tags_and_genders_survive_beside_other_corpora(lexicon, db, write):
    noun = [["tours", "tour", "NOUN", "", "", "", "Gender=Fem|Number=Plur"]]
    lexicon.ingest(write("a.txt", "tour"), lang="fr")
    lexicon.ingest(write("b.conllu", conllu([noun])))
    lexicon.ingest(write("c.apertium", "^tour<n><m><sg>$ ^bleu<adj><m><sg>$"))
    expected = {"tour/noun f pl": 1, "tour/noun m": 2, "bleu/adjective": 1}
    assert stored_tags(db, "fr") == expected


def test_untagged_words_reach_a_tagged_corpus_lemmas(local, write):
    local.build(write("a.conllu", conllu(SENTENCES)), lang="en")
    assert [word.word for word in local.tag("I saw leaves and data")] == ["see", "leaf", "data"]
    assert local.entry("leaves").word == "leaf"


def test_untagged_words_are_joined_as_the_tagger_joined_them(local, write):
    stream = "^high schools/high school<n><pl>$ ^well-known<adj>$ ^Mr./Mr.<n>$ ^school<n>$"
    local.build(write("a.apertium", stream), lang="en")
    found = [
        (word.word, word.start) for word in local.tag("Mr. X's school, well-known High Schools")
    ]
    assert found == [("mr.", 0), ("school", 8), ("well-known", 16), ("high school", 27)]
    assert local.entry("high schools").word == "high school"


def test_tags_give_the_function_words_of_a_language_with_no_list(local, write):
    local.ingest(write("a.txt", "we like data"), lang="zu")
    local.ingest(write("b.conllu", conllu(SENTENCES)))
    assert stored_words(local) == WORDS | {"like": 2, "data": 2}


def test_options_name_the_format_columns_and_key(run, local, write):
    shifted = vertical(SENTENCES, "7\t{1}\t{0}")
    options = "--lang", "en", "--format", "vertical", "--columns", "-,lemma,form"
    run("ingest", "-", *options, stdin=shifted)
    run("ingest", write("a.json", '{"post": {"body": "pears"}}'), "--text-key", "post.body")
    run("ingest", write("a.csv", "en,fr\napples,pommes\n"), "--text-key", "EN")
    run("ingest", write("a.tsv", "figs\tplums\n"), "--format", "text")
    others = dict.fromkeys(["pear", "apple", "fig", "plum"], 1)
    assert stored_words(local) == WORDS | others | {"like": 2}


def test_json_records_are_documents(local, write):
    records = [
        {"title": "Salt", "text": "Salt\n\nSalt tastes \ud83d\nsharp", "score": float("nan")},
        {"id": 7, "text": None},
        {"id": 8, "text": ["Oceans hold", "salt"]},
    ]
    corpus = local.ingest(write("a.jsonl", "\n".join(map(json.dumps, records))), lang="en").corpus
    assert (corpus.documents, corpus.segments) == (2, 4)
    assert [(line.document, line.line) for line in local.concordance("salt")] == [
        ("Salt", 1),
        ("8", 3),
    ]


def test_contractions_are_counted_by_their_words(write):
    rows = ["1-2 du", "1 de", "2 le", "3-4 l'eau", "3 l'", "4 eau", "4.1 est"]
    file = write("a.conllu", "".join(row.replace(" ", "\t") + "\t_" * 8 + "\n" for row in rows))
    assert [paragraph.text for paragraph in read_paragraphs(file, "utf-8")] == ["de le l'eau"]


def test_apertium_formatting_and_added_stops_are_left_out(write):
    stream = "[<b>]^Zorgs/*Zorgs$[<\\/b> ]^took care/take<vblex><past># care$^./.<sent>$[][\n]"
    [paragraph] = read_paragraphs(write("a.txt", stream), "utf-8")
    assert paragraph.tokens == [("Zorgs", "Zorgs", ""), (" took care", "take care", "verb")]


@pytest.mark.parametrize("name", ["conllu", "claws, lemma first", "apertium"])
def test_tagged_text_is_a_side_of_parallel_text(local, write, name):
    french = "^données/donnée<n><f>$\n^feuilles/feuille<n><f>$ ^scie<n><f>$\n^feuille<n><f>$\n"
    files = write("a.en", TAGGED[name]), write("a.fr", french)
    local.build(files, lang="en", to="fr", alignments=write("links", "2-0\n0-0 3-1\n2-0\n"))
    found = {word: local.entry(word).senses[0].translations[0] for word in ("leaf", "saw")}
    assert [one.translation for one in found.values()] == ["feuille", "scie"]
    with pytest.raises(InputError, match=r"segments and b\.fr has 1"):
        local.ingest([files[0], write("b.fr", "un\n")], to="fr")


@pytest.mark.parametrize(
    ("name", "documents", "sentences", "tokens"),
    [
        ("en_pud.conllu", 25, 60, 1321),
        ("gum_news_nasa.vrt", 1, 50, 1266),
        ("leipzig_eng-sentences.txt", 1, 500, 10_793),
        ("wikiextractor_en.txt", 4, 67, 4223),
    ],
)
def test_real_samples_have_their_published_counts(data, name, documents, sentences, tokens):
    found = list(read_paragraphs(str(data / "formats" / name), "utf-8"))
    assert (len({one.document for one in found}), len(found)) == (documents, sentences)
    assert sum(len(one.tokens or one.text.split()) for one in found) == tokens


def test_three_tagsets_agree_on_a_real_file(data):
    def parts(columns):
        file = str(data / "formats/gum_news_nasa.vrt")
        found = read_paragraphs(file, "utf-8", layout=Layout(columns=columns))
        return [dictionary_tag(token.tag) for paragraph in found for token in paragraph.tokens]

    universal = parts(None)
    for columns in ("form,tag", "form,-,-,tag"):
        pairs = [
            (a, b) for a, b in zip(universal, parts(columns), strict=True) if a in ("noun", "verb")
        ]
        assert sum(a == b for a, b in pairs) > 0.95 * len(pairs)


@pytest.mark.parametrize(
    "tags",
    [
        "NN1 VVZ JJ RR NP1 II AT",
        "NN VVFIN ADJA ADV NE APPR ART",
        "NOM VER:pres ADJ ADV NAM PRP DET:ART",
    ],
)
def test_other_tagsets(tags):
    _, tagset = tagsets.best_column({0: tags.split()})
    named = [tagsets.named(tagset, tag) for tag in tags.split()]
    assert named == [*PARTS_OF_SPEECH[:5], "preposition", "determiner"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("property") / "corpus"

    def read_as(format, content, columns=None):
        file.write_bytes(content.encode())
        return list(read_paragraphs(str(file), "utf-8", layout=Layout(format, columns)))

    return read_as


awkward = st.text("aé中1_#<>&;/^$[]\\*\"'", min_size=1, max_size=6)
token = st.tuples(awkward, awkward).map(lambda two: [*two, "NOUN", "NN", "NN1", "n"])


@given(st.lists(st.lists(token, min_size=1, max_size=5), max_size=5))
def test_tagged_readers_give_back_what_was_written(read, sentences):
    for found in [
        read(Format.CONLLU, conllu(sentences)),
        read(Format.VERTICAL, vertical(sentences, "{0}\t{2}\t{1}"), "form,tag,lemma"),
        read(Format.APERTIUM, apertium(sentences)),
    ]:
        tokens = [[[t.spelling.strip(), t.lemma, t.tag] for t in one.tokens] for one in found]
        assert tokens == [[[*row[:2], "noun"] for row in rows] for rows in sentences]


@given(st.lists(st.text('ab é\t"{}\\1', min_size=1).map(str.strip).filter(bool), max_size=5))
def test_untagged_readers_give_back_what_was_written(read, lines):
    for format, content in [
        (Format.JSONL, "".join(json.dumps({"text": line}) + "\n" for line in lines)),
        (Format.LEIPZIG, "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))),
        (Format.WIKIEXTRACTOR, "\n".join(['<doc id="1" title="T">', "T", *lines, "</doc>"])),
    ]:
        assert [paragraph.text for paragraph in read(format, content)] == lines


PIECES = [*'\t\n\n 12-.#^$[]/\\<>{}":,;a\0', "<s>", "</s>", "NN", '"text"', "\t_" * 9, "<doc "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_content_is_read_or_refused_by_name(read, content):
    for format in [None, *Format]:
        try:
            found = read(format, content)
        except InputError as error:
            assert "corpus" in str(error)
        else:
            assert all(one.text and 1 <= one.line <= content.count("\n") + 1 for one in found)


@given(
    st.lists(st.lists(st.text('a ,"\n', max_size=5), min_size=2, max_size=2), max_size=5),
    st.sampled_from("\t,;"),
)
def test_rows_come_back_as_a_spreadsheet_wrote_them(rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator="\n").writerows(rows)
    found = tables.split_rows(written.getvalue().splitlines(), separator, 0, "a", 2)
    assert [cells for _, cells in found] == rows


def test_tags_part_the_senses_and_reach_them_and_their_translations(local, write):
    def sentence(*words):
        return [(word.split("/")[0], *word.split("/")) for word in words]

    english, french = [], []
    for number, other in enumerate(TOPICS["money"].split() * 2):
        near = f"{other}/NOUN", f"{TOPICS['river'].split()[number // 2]}/NOUN"
        english += [sentence("light/NOUN", *near), sentence("light/ADJ", *near[::-1])]
        french += [
            [("lumière", "lumière", "NOUN", "", "", "", "Gender=Fem")],
            sentence("léger/ADJ"),
        ]
    files = write("a.en.conllu", conllu(english)), write("a.fr.conllu", conllu(french))
    local.build(files, lang="en", to="fr", granularity=0, alignments=write("links", "0-0\n" * 48))
    local.induce("light")
    local.approve(local.entry("light").senses)
    rows = local.sql("SELECT part_of_speech, translation, grammar FROM approved_lexicon").rows
    assert sorted(rows) == [("adjective", "léger", "adjective"), ("noun", "lumière", "noun f")]
