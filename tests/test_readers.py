"""Corpus files as people have them, and those that must be refused."""

import bz2
import gzip
import lzma
import textwrap
import unicodedata
from pathlib import Path

import naive
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from naive import stored_pairs, stored_words

from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import Tokeniser

LISTS = [[*row, "café", *row, *row] for row in naive.paragraphs(4, 40)]
TEXT = naive.prose(LISTS).replace(" and ", " it's ")
BYTES = TEXT.encode()
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}
SAVED = {
    **{f"a.txt.{suffix}": pack(BYTES) for suffix, pack in PACKERS.items()},
    **{f"joined.{key}": pack(BYTES[:999]) + pack(BYTES[999:]) for key, pack in PACKERS.items()},
    "gzip-without-suffix": gzip.compress(BYTES),
    "bom.txt": "\ufeff" + TEXT,
    "wide.txt": TEXT.encode("utf-16"),
    "crlf.txt": TEXT.replace("\n", "\r\n"),
    "cr.txt": TEXT.replace("\n", "\r"),
    "blank-lines.txt": "\n" + TEXT.replace("\n", "\n \n\n"),
    "no-last-newline.txt": TEXT.rstrip(),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT),
    "curly.txt": TEXT.replace("'", "’"),
    "no-break-spaces.txt": TEXT.replace(" ", "\u00a0"),
    "soft-hyphens.txt": TEXT.replace("dle", "\u00addle"),
    "coloured.txt": TEXT.replace("café", "\x1b[1;32mcafé\x1b[0m"),
    "upper-case.txt": TEXT.upper(),
    "wrapped.txt": "\n\n".join(textwrap.fill(line, 72) for line in TEXT.splitlines()),
}
WIKI = """<doc id="1" url="u" title="Salt &amp; pepper">
Salt &amp; pepper

Salt tastes <b>sharp</b>.
</doc>
<doc id="2" url="u" title="Ocean">
Ocean

Oceans hold salt.
</doc>
"""


@pytest.mark.parametrize("name", SAVED)
def test_a_file_counts_as_the_clean_one_does(local, write, name):
    local.ingest(write(name, SAVED[name]), lang="en")
    assert stored_pairs(local) == naive.pair_counts(LISTS)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_a_named_encoding(local, write, encoding):
    local.ingest(write("a.txt", TEXT.encode(encoding)), lang="en", encoding=encoding)
    assert stored_pairs(local) == naive.pair_counts(LISTS)


def test_compressed_text_through_a_pipe(local, python):
    python("-m", "lexbuilder", "ingest", "-", "--lang", "en", stdin=gzip.compress(BYTES))
    assert [corpus.name for corpus in local.corpora()] == ["stdin"]
    assert stored_pairs(local) == naive.pair_counts(LISTS)


def test_a_folder_is_read_to_any_depth_without_hidden_files(local, write):
    files = {"a.txt": "apple", "x/y/b": "pear", "empty": "", ".git/c": "plum", ".d": "fig"}
    for name, text in files.items():
        write(f"news/{name}", text)
    ingested = local.ingest("news", lang="en")
    assert (ingested.corpus.name, ingested.corpus.files) == ("news", 2)
    assert ingested.skipped == {"news/empty": "no text in it"}
    assert (stored_words(local), stored_pairs(local)) == ({"apple": 1, "pear": 1}, {})


def test_a_folder_may_hold_the_database_itself(local, write):
    local.ingest(write("a.txt", "apple"), lang="en")
    write("b.txt", "pear")
    assert list(local.ingest(".").skipped) == ["a.txt"]
    assert stored_words(local) == {"apple": 1, "pear": 1}


@pytest.mark.parametrize("name", ["wiki_00", "wiki.txt", "wiki.xml"])
def test_wikiextractor_markup_and_titles_are_not_counted(local, write, name):
    assert local.ingest(write(name, WIKI), lang="en").corpus.documents == 2
    assert stored_words(local) == {"salt": 2, "taste": 1, "sharp": 1, "ocean": 1, "hold": 1}
    places = [(line.document, line.line) for line in local.concordance("salt")]
    assert places == [("Salt & pepper", 4), ("Ocean", 9)]


def test_a_real_wikiextractor_file(local, data):
    file = data / "formats" / "wikiextractor_en.txt"
    assert local.ingest(file, lang="en").corpus.documents == file.read_bytes().count(b"</doc>")
    assert not {"doc", "url", "curid"} & set(stored_words(local))


REFUSED = {
    "empty.txt": (b"", "no text"),
    "blank.txt": (" \n\n", "no text"),
    "function-words.txt": ("It is the, 12.\n", "only function words"),
    "latin.txt": ("apple\ncafé\n".encode("cp1252"), "line 2: not utf-8 text"),
    "wide-no-bom.txt": ("apple pie\n".encode("utf-16-le"), "--encoding"),
    "paper.txt": ("%PDF-1.4\nstream apple\n", "PDF"),
    "paper.pdf": (b"%PDF-1.4\n\xff\xfe", ".pdf"),
    "letter.docx": (b"PK\x03\x04\xff", ".docx"),
    "letter.txt": ("{\\rtf1 apple}", "RTF"),
    "feed.txt": ("<?xml version='1.0'?><rss>apple</rss>", "XML"),
    "pdf.txt": (b"%PDF-1.4\n%\xe2\xe3\n", "PDF"),
    "docx.txt": (b"PK\x03\x04\xff", "Word file"),
    "doc.txt": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "Word file"),
    "array.txt": ('[\n{"text": "apple"}\n]', "JSON"),
    "catalogue.txt": ('# A comment\n\nmsgid "apple"\nmsgstr "pomme"', "Name it with --to"),
    "keyless.jsonl": ('{"text": "apple"}\n{"body": "pear"}', "line 2: no key 'text'"),
    "cut.jsonl": ('{"text": "apple"}\n{"text": "pe', "line 2: not a whole JSON object"),
    "deep.jsonl": ('{"text": ' + "[" * 100_000, "line 1: not a whole JSON object"),
    "short.conllu": ("1\tapple\tapple\tNOUN\n", "line 1: not an id and nine more"),
    "odd.vrt": ("<s>\napples\t7\npears\t8\n</s>", "--columns"),
    "open.apertium": ("^apple<n>$ ^pear<n>", "line 1: a unit opens"),
    "two.tsv": ("apple\tpomme\n", "--to"),
    "two.txt": ("red apple\tpomme rouge\npear\tpoire\n", "--to"),
    "two.csv": ("en;fr\napple;pomme\n", "--to"),
    **{f"cut.{suffix}": (pack(BYTES)[:-20], "cut short") for suffix, pack in PACKERS.items()},
}


@pytest.mark.parametrize("name", REFUSED)
def test_bad_input_gets_one_line_and_changes_nothing(run, write, name):
    content, cause = REFUSED[name]
    write(name, content)
    [error] = run("ingest", name, "--lang", "en", code=1).err.splitlines()
    assert name in error and cause in error
    assert [path.name for path in Path().iterdir()] == [name]


def test_one_bad_file_keeps_the_good_ones_out_too(run, write, demo, demo_db, contents):
    before = contents(demo), demo.status()
    run("build", write("a.txt", TEXT), write("b.txt", b"caf\xe9"), "--db", demo_db, code=1)
    assert (contents(demo), demo.status()) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.txt", "--lang", "en"], "nowhere.txt: no such file"),
        (["folder", "--lang", "en"], "holds no files"),
        (["a.txt"], "--lang"),
        (["a.txt", "--lang", "English"], "not a language code"),
        (["a.txt", "--lang", "en", "--encoding", "utf-9"], "No encoding 'utf-9'"),
        (["a.txt", "--lang", "en", "--name", " "], "--name"),
        (["a.txt", "--lang", "en", "--workers", "0"], "--workers"),
        (["a.txt", "--lang", "en", "--db", "nowhere/a.db"], "folder does not exist"),
        (["a.txt", "--lang", "en", "--granularity", "2"], "--granularity"),
        (["x" * 300, "--lang", "en"], "too long"),
    ],
)
def test_bad_options_create_no_database(run, write, arguments, cause):
    write("a.txt", TEXT)
    Path("folder").mkdir()
    assert cause in run("build", *arguments, code=1).err
    assert not Path("lexicon.db").exists()


@given(
    st.text(st.characters(codec="utf-8") | st.sampled_from(" ld's’.1<>/&;中文ที่\n\u0301")),
    st.sampled_from(["en", "fr", "fi", "zh"]),
)
def test_tokens_join_up_to_the_text(text, code):
    text = text.replace("\0", " ").strip()
    assert "".join(Tokeniser(Language(code)).split(text)) == text


@given(st.lists(st.text("abc .é", max_size=200)), st.sampled_from(["\n", "\r\n"]))
def test_paragraphs_keep_every_word_and_know_their_line(tmp_path_factory, lines, end):
    file = tmp_path_factory.getbasetemp() / "property.txt"
    file.write_bytes(end.join(lines).encode())
    found = list(read_paragraphs(str(file), "utf-8", lambda amount: None))
    assert " ".join(p.text for p in found).split() == " ".join(lines).split()
    assert all(p.text.split("\n")[0].strip() == lines[p.line - 1].strip() for p in found)
