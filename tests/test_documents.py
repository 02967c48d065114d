"""Documents as plain corpora, and binary files that must never be."""

import random

import pytest
from naive import stored_words
from test_bilingual_files import columnar, po, unit, xliff, xlsx, zipped

from lexbuilder import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs


def texts(file):
    return [paragraph.text for paragraph in read_paragraphs(file, "utf-8")]


def word_run(text):
    return f'<w:r><w:rPr><w:b/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, **others):
    parts = {"document": ("document", f"<w:body>{body}</w:body>"), **others}
    return zipped(
        {"[Content_Types].xml": "<Types/>"}
        | {f"word/{name}.xml": f"<w:{tag}>{xml}</w:{tag}>" for name, (tag, xml) in parts.items()}
    )


def test_a_word_file_reads_as_it_would_print(write):
    box = f"<w:txbxContent><w:p>{word_run('In a box')}</w:p></w:txbxContent>"
    body = f"""
      <w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{word_run("The va")}{word_run("lve")}
        <w:r><w:tab/><w:t>is</w:t><w:br/><w:t>non</w:t><w:noBreakHyphen/><w:t>return</w:t></w:r></w:p>
      <w:p/>
      <w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins>{word_run("New")}</w:ins>
        <w:moveFrom>{word_run("moved")}</w:moveFrom><w:r><w:instrText>PAGEREF a</w:instrText></w:r>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>
        </mc:AlternateContent></w:r>{word_run(" pump")}</w:p>
      <w:tbl><w:tr><w:tc><w:p>{word_run("A cell")}</w:p></w:tc></w:tr></w:tbl>"""
    others = {
        "footnotes": ("footnotes", f"<w:p>{word_run('A note')}</w:p>"),
        "comments": ("comments", f"<w:p>{word_run('Check this')}</w:p>"),
    }
    expected = ["The valve is non-return", "In a box", "New pump", "A cell", "A note"]
    assert texts(write("a.docx", docx(body, **others))) == expected


PAGE = """<!DOCTYPE html><html><head><meta charset="{}"><title>The
  manual</title><style>p {{ color: red }}</style>
<script>if (a < b) document.write("<p>code")</script></head>
<body><!-- a remark --><![if !supportLists]><h1>Valves &amp;amp; pumps</h1><![endif]>
<p>The <b>v</b>alve’s
   seat<br>leaks<p>Caf&eacute;<svg><title>icon</title><text>x</text></svg>
<ul><li>one<li>two</ul><table><tr><td>left<td>right</table><ruby>kan<rt>reading</ruby>ji"""


@pytest.mark.parametrize(
    ("declared", "encoding"), [("utf-8", "utf-8"), ("ISO-8859-1", "cp1252"), ("utf-8", "utf-16")]
)
@pytest.mark.parametrize("piece", [70, 71, 72, 73, 100_000])
def test_a_page_reads_as_a_browser_shows_it(write, monkeypatch, declared, encoding, piece):
    monkeypatch.setattr(files, "_CHUNK", piece)
    found = list(read_paragraphs(write("a.html", PAGE.format(declared).encode(encoding)), "utf-8"))
    assert [(one.text, one.line) for one in found] == [
        ("Valves &amp; pumps", 4),
        ("The valve’s seat leaks", 5),
        ("Café", 6),
        *((text, 7) for text in ("one", "two", "left", "right", "kanji")),
    ]
    assert {one.title for one in found} == {"The manual"}


@pytest.mark.parametrize("end", ["<!-- a", "<script>a", '<a href="' + "<a " * 50_000], ids=len)
def test_a_page_that_is_cut_short_in_its_markup_is_refused(write, end):
    with pytest.raises(InputError, match="never ends"):
        texts(write("a.html", f"<p>The valve\n{end}"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.docx", docx(f"<w:p>{word_run('The valve')}</w:p><w:p>{word_run('A pump')}</w:p>")),
        ("a.txt", "<html><p>The valve<p>A pump"),
        ("a.xlsx", xlsx(a=[["id", "Text"], [1, "The valve"]], b=[["A pump"]])),
        ("a.parquet", columnar({"text": ["The valve", None, "A pump"]})),
        ("a.zip", zipped({"a.txt": "The valve", "b/b.html": "<p>A pump", "b/b.css": "p {}"})),
        ("a.pot", po([("The valve", ""), ("A pump", "")], header="")),
        (
            "a.xlf",
            xliff(unit("The valve", "") + unit("A pump", "") + unit("x", "", 'translate="no"')),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_document_is_a_plain_corpus(local, write, name, content):
    local.ingest(write(name, content), lang="en")
    assert stored_words(local) == {"valve": 1, "pump": 1}


BINARY = {
    "noise": random.Random(0).randbytes(5000),
    "a program": b"\x7fELF\2\1\1" + bytes(9) + b"valve pump\n",
    "a picture": b"\x89PNG\r\n\x1a\nvalve",
    "words among zeros": b"A first line\n" + b"valve\0\0\0\1" * 50,
    "slides": zipped({"[Content_Types].xml": "<Types/>", "ppt/slides/slide1.xml": "valve"}),
}


@pytest.mark.parametrize("content", BINARY.values(), ids=BINARY)
@pytest.mark.parametrize("options", [{}, {"encoding": "latin-1"}, {"format": "text"}])
def test_a_binary_file_is_never_words(local, write, content, options):
    with pytest.raises(InputError, match=r"a\.txt: this is"):
        local.ingest(write("c/a.txt", content), lang="en", **options)
    write("c/b.txt", "apple")
    assert list(local.ingest("c", lang="en", **options).skipped) == ["c/a.txt"]
    assert stored_words(local) == {"apple": 1}
