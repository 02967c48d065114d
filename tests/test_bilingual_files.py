"""The files that translators and MT developers have: XLIFF, gettext, spreadsheets and data sets."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import polars as pl
import polib
import pytest
import xlsxwriter
from test_parallel import PAIRS, counts, table, tmx, units
from translate.convert import po2xliff

from lexbuilder import InputError
from lexbuilder.formats import archives, parquet
from lexbuilder.formats.memories import catalogues
from lexbuilder.formats.parallel.bitext import read_pairs
from lexbuilder.records.results import PairCounts, Stretch

CASES = Path(__file__).parent / "cases"
EN_FR = {"lang": "en", "to": "fr"}
BANK = "The bank lends money to the farmers.", "La banque prête de l'argent aux fermiers."


def pairs(*paths, lang="en", to="fr"):
    return list(read_pairs([str(path) for path in paths], lang, to))


def finished(*paths, **languages):
    return [pair.texts for pair in pairs(*paths, **languages) if not pair.flaw]


def xliff(body, languages='source-language="en" target-language="fr"'):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="s" '
        f'xmlns:mq="MQXliff"><file {languages}><body>\n{body}</body></file></xliff>'
    )


def xliff2(body):
    return f'<xliff version="2.1" srcLang="en" trgLang="fr"><file id="f">{body}</file></xliff>'


def unit(source, target, of_unit="", of_target="", more=""):
    sides = f"<source>{source}</source><target {of_target}>{target}</target>"
    return f'<trans-unit id="u" {of_unit}>{sides}{more}</trans-unit>\n'


def po(messages=PAIRS, header="Language: fr\\n"):
    body = "".join(f'\nmsgid "{ours}"\nmsgstr "{theirs}"\n' for ours, theirs in messages)
    return f'msgid ""\nmsgstr "{header}"\n{body}'


def mo(text):
    return polib.pofile(text).to_binary()


def xlsx(**sheets):
    """Each sheet's rows. One whose name opens with an underscore is hidden."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            page = book.add_worksheet(name)
            for number, row in enumerate(rows):
                page.write_row(number, 0, row)
            if name.startswith("_"):
                page.hide()
    return out.getvalue()


def ods(rows, repeated=1):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rest = '<table:table-cell table:number-columns-repeated="1000"/>'
    row = f'<table:table-row table:number-rows-repeated="{repeated}">{{}}{rest}</table:table-row>'
    body = "".join(row.format("".join(map(cell.format, cells))) for cells in rows)
    content = f'<office:document-content><table:table table:name="a">{body}</table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content + "</office:document-content>",
    }
    return zipped(parts, zipfile.ZIP_STORED)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def columnar(records):
    out = io.BytesIO()
    pl.DataFrame(records).write_parquet(out)
    return out.getvalue()


def lines(side):
    return table([pair[side]] for pair in PAIRS)


@pytest.mark.parametrize(
    "name",
    "a.xlf a.sdlxliff a.po pairs.xlsx hf.parquet en-fr.txt.zip opus tatoeba.tsv nllb.jsonl "
    "iso3.tmx utf8decl.tmx ctrl.tmx dgt".split(),
)
def test_the_cases_give_their_four_pairs(local, name):
    assert local.ingest(CASES / name, **EN_FR).pairs.added == 4
    assert finished(CASES / name)[0] == BANK
    assert counts(local)["farmer"] == 1


XLIFF = xliff("".join(unit(*pair) for pair in PAIRS))
CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org #{} (CM) & #7 (Ann)"
SAME = {
    "xliff under any name": {"a.txt": XLIFF},
    "xliff in utf-16": {"a.xlf.gz": gzip.compress(XLIFF.encode("utf-16"))},
    "xliff that says utf-16": {"a.xlf": '\n<?xml version="1.0" encoding="UTF-16"?>' + XLIFF},
    "xliff with no target language": {"a.xlf": XLIFF.replace('target-language="fr"', "")},
    "tmx in gb18030": {"a.tmx": tmx(units(), encoding="GB18030")},
    "po with no header": {"a.po": po().partition("\n\n")[2]},
    "po from Windows": {"a.po": "\ufeff#no space\n" + po().replace("\n", "\r\n")},
    "po by language name": {"a.po": po(header="Language: French\\n")},
    "mo": {"a.gmo": mo(po())},
    "catalogues": {
        "po/fr.po": po(PAIRS[:2], header=""),
        "po/fr/LC_MESSAGES/b.mo": mo(po(PAIRS[2:], "Language: C\\n")),
        "po/de.po": po([("The red house", "Das rote Haus")], header=""),
        "po/a.pot": po([("The red house", "")], header=""),
        "po/LINGUAS": "de\nfr\n",
        "po/Makevars": "DOMAIN = a\nsubdir = po\n",
    },
    "a Trados package": {
        "a.sdlrpx": zipped(
            {
                "a.sdlproj": "<?xml version='1.0'?><Project/>",
                "en-US/a.sdlxliff": xliff(unit("The red house", ""), 'source-language="en-US"'),
                "fr-FR/a.sdlxliff": XLIFF,
                "Tm/a.sdltm": b"SQLite format 3\0",
            }
        )
    },
    "xlsx with no header": {"a.xlsx": xlsx(a=[[], *(["", *pair] for pair in PAIRS)])},
    "xlsx under a title": {
        "a.xlsx": xlsx(
            notes=[["Sent on", "Monday"]],
            a=[["Strings"], [], ["No", "French text", "Source (en-US)"]]
            + [[7, fr, en] for en, fr in PAIRS[:3]],
            b=[["English", "Deutsch"], ["house", "Haus"]],
            c=[["source", "target"], *PAIRS[3:]],
            _old=[["en", "fr"], ["A hut", "Une hutte"]],
            empty=[],
        )
    },
    "ods": {"a.ods": ods([("en", "fr"), *PAIRS])},
    "parquet columns": {
        "[a].parquet": columnar(
            [{"sentence_eng_Latn": a, "sentence_fra_Latn": b, "audio": b"\0"} for a, b in PAIRS]
        )
    },
    "parquet lists": {
        "a.parquet": columnar(
            [{"translations": {"language": ["fr", "en"], "translation": p[::-1]}} for p in PAIRS]
        )
    },
    "a Hugging Face data set": {
        "set/README.md": "A set",
        "set/dataset_infos.json": "{\n}",
        "set/en-fr/train.parquet": columnar(
            [{"translation": {"en": a, "fr": b}} for a, b in PAIRS]
        ),
        "set/de-en/train.parquet": columnar([{"translation": {"de": "Haus", "en": "house"}}]),
    },
    "three-letter keys": {"a.jsonl": table([json.dumps({"fra": b, "eng": a})] for a, b in PAIRS)},
    "credits": {"fra.txt": table((*p, CREDIT.format(n)) for n, p in enumerate(PAIRS))},
    "language columns": {"a.tsv": table(("eng", "fra", *pair) for pair in PAIRS)},
    "ids under a title": {
        "a.tsv": table([["Sentences"], ["Saved", "today"]])
        + table((str(n or "none"), a, str(n + 9), b) for n, (a, b) in enumerate(PAIRS))
    },
    "scores": {"a.tsv": table((f"1.0{n}", *pair) for n, pair in enumerate(PAIRS))},
    "a folder for each language": {
        "c/en/a.txt": lines(0),
        "c/fr/a.txt": lines(1),
        "c/de/a.txt": "Haus\n",
    },
    "files by long codes": {
        "c/dev.eng_Latn": lines(0),
        "c/dev.fra_Latn": lines(1),
        "c/dev.deu_Latn": "Haus\n",
    },
    "files by role": {"c/a.trg": lines(1), "c/a.id": "1\n", "c/a.src": lines(0)},
    "a zip from a Mac": {
        "a.zip": zipped(
            {"c/": "", "c/a.en.gz": gzip.compress(lines(0).encode()), "c/a.fr": lines(1)}
            | {"__MACOSX/c/._a.fr": b"\0\5\x16\7"}
        )
    },
    "a workbook in a zip": {"a.zip": zipped({"../../a.xlsx": xlsx(a=PAIRS)})},
}


@pytest.mark.parametrize("files", SAME.values(), ids=SAME)
def test_every_kind_of_file_gives_the_same_pairs(write, files):
    for name, content in files.items():
        write(name, content)
    before = set(Path().rglob("*"))
    assert sorted(filter(all, finished(Path(name).parts[0]))) == sorted(PAIRS)
    assert set(Path().rglob("*")) == before


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        (xliff(unit("a", "b", of_target='state="signed-off"')), None),
        (xliff(unit("a", "b", 'approved="no"')), None),
        (xliff(unit("a", "b", 'approved="yes"', 'state="needs-review-translation"')), None),
        (xliff(unit("a", "b", of_target='state="needs-review-translation"')), "fuzzy"),
        (xliff(unit("a", "b", of_target='state-qualifier="mt-suggestion"')), "fuzzy"),
        (xliff(unit("a", "b", of_target='state="needs-translation"')), "untranslated"),
        (xliff(unit("a", "", more="<alt-trans><target>b</target></alt-trans>")), "untranslated"),
        (xliff(unit("a", "b", 'translate="no"')), "do_not_translate"),
        (xliff(f'<group translate="no">{unit("a", "b")}</group>'), "do_not_translate"),
        (xliff('<group translate="no">' + unit("a", "b", 'translate="yes"') + "</group>"), None),
        (xliff(unit("a", "b", 'mq:status="ManuallyConfirmed"')), None),
        (xliff(unit("a", "b", 'mq:status="PreTranslated"')), "fuzzy"),
        (xliff(unit("a", "b", 'm:confirmed="0"')), "fuzzy"),
        (xliff(unit("a", "b&#xB;")), "damaged"),
        (xliff(unit("a\x1e", "b")), "damaged"),
        (xliff2("<unit><segment><source>a</source><target>b</target></segment></unit>"), None),
        (xliff2("<unit><segment><source>a</source></segment></unit>"), "untranslated"),
        (
            xliff2(
                '<unit><segment state="initial"><source>a</source><target>b</target></segment>'
                "</unit>"
            ),
            "fuzzy",
        ),
        (
            xliff2('<unit translate="no"><segment><source>a</source></segment></unit>'),
            "do_not_translate",
        ),
    ],
)
def test_an_xliff_unit_has_its_state(write, content, flaw):
    other, end = "<unit><segment><source>c</source><target>d</target></segment></unit>", "</file>"
    if "</body>" in content:
        other, end = unit("c", "d"), "</body>"
    found = pairs(write("a.xlf", content.replace(end, other + end)))
    assert [pair.flaw for pair in found] == [flaw, None]


def segment(number, text):
    return f'<mrk mtype="seg" mid="{number}">{text}</mrk>'


def test_each_file_within_an_xliff_file_has_its_own_languages(write):
    part = '<file source-language="en" target-language="{}"><body>{}</body></file>'
    files = [part.format(tag, unit("a", tag) * 2) for tag in ("de", "fr", "es")]
    write("a.xlf", f"<xliff>{''.join(files)}</xliff>")
    assert list(filter(all, finished("a.xlf"))) == [("a", "fr")] * 2
    with pytest.raises(InputError, match="--to from: de, es, fr"):
        pairs("a.xlf", to=None)


def test_trados_segments_are_paired_by_number_each_with_its_own_state(write):
    deleted = '<mrk mtype="x-sdl-deleted">bleue</mrk><mrk mtype="x-sdl-added">rouge</mrk>'
    sources = [segment(7, "A red house."), segment("8_x0020_a", "A hut."), segment(9, "A shed.")]
    targets = [segment("8_x0020_a", "Une hutte."), segment(7, f"Une maison {deleted}.")]
    states = '<sdl:seg id="7" conf="Translated" locked="true"/><sdl:seg id="8 a" conf="Draft"/>'
    body = (
        '<trans-unit id="x" translate="no"><source><x id="1"/></source></trans-unit>'
        '<trans-unit id="4f-a1"><source>A red house. A hut. A shed.</source>'
        f'<seg-source><g id="1">{" ".join(sources)}</g></seg-source>'
        f'<target><g id="1">{" ".join(targets)}</g></target>'
        f'<sdl:seg-defs>{states}<sdl:seg id="9"/></sdl:seg-defs></trans-unit>'
    )
    assert [pair[:6] for pair in pairs(write("a.sdlxliff", xliff(body)))] == [
        ("A red house.", "Une maison rouge.", "a.sdlxliff", 7, "4f-a1", None),
        ("A hut.", "Une hutte.", "a.sdlxliff", 8, "4f-a1", "fuzzy"),
        ("A shed.", "", "a.sdlxliff", 9, "4f-a1", "untranslated"),
    ]


def test_xliff_2_has_segments_and_keeps_its_codes_beside_them(write):
    body = """<unit id="u1">
      <mtc:matches xmlns:mtc="m"><mtc:match><source>No</source><target>Non</target></mtc:match>
      </mtc:matches>
      <originalData><data id="b">&lt;b></data><data id="td">&lt;td></data></originalData>
      <segment><source>A <pc id="1" dataRefStart="b">h</pc>ouse<ph subType="xlf:lb"/>here</source>
        <target>Une <sc id="1" dataRef="b"/>m<ec startRef="1"/>aison</target></segment>
      <ignorable><source> | </source><target> | </target></ignorable>
      <segment state="final"><source>red<pc dataRefStart="td">blue</pc></source>
        <target><mrk type="term">rouge</mrk><cp hex="000B"/>bleu</target></segment></unit>"""
    assert [(*pair.texts, pair.unit) for pair in pairs(write("a.xlf", xliff2(body)))] == [
        ("A house here", "Une maison", "u1"),
        ("red blue", "rouge bleu", "u1"),
    ]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ('<g id="1" ctype="bold">f</g>ile', "file"),
        ('fi<bx id="1"/>le<ex id="1"/>', "file"),
        ('old<x id="1" ctype="lb"/>file', "old file"),
        ('Done.<x id="1"/>Next', "Done. Next"),
        ('<bpt id="1">&lt;a title="<sub>Tip</sub>"></bpt>file<ept id="1">&lt;/a></ept>', "file"),
        ('old<ph id="1">&lt;mq:ch val="&#9;"/></ph>file', "old file"),
        ('a <mrk mtype="x-mq-tc" mq:tctype="del">new </mrk>file', "a file"),
        ("an old\n      file", "an old file"),
        ("<![CDATA[a <b>file</b>]]>", "a <b>file</b>"),
    ],
)
def test_inline_codes_are_not_text(write, source, text):
    more = "<mq:insertedmatch><source>other</source><target>autre</target></mq:insertedmatch>"
    assert finished(write("a.mqxliff", xliff(unit(source, "b", more=more)))) == [(text, "b")]


CATALOGUE = r"""# A comment
msgid ""
msgstr ""
"Language: fr_FR\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"
"Plural-Forms: nplurals=2; plural=(n > 1);\n"

#: a.c:1
msgctxt "menu"
msgid "Open the "
"\"file\""
msgstr "Ouvrir le « fichier »"

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Parti"

msgid "%d house"
msgid_plural "%d houses"
msgstr[0] "%d maison"
msgstr[1] "%d maisons"

#, c-format, fuzzy
#| msgid "Shut"
msgid "Close"
msgstr "Fermé"

msgid "Quit"
msgstr ""
"""
MESSAGES = [
    ('Open the "file"', "Ouvrir le « fichier »"),
    ("%d house", "%d maison"),
    ("%d houses", "%d maisons"),
]


@pytest.mark.parametrize("at_once", [1, 2, 5000])
def test_a_catalogue_has_contexts_plurals_and_states(write, monkeypatch, at_once):
    monkeypatch.setattr(catalogues, "_MESSAGES_AT_ONCE", at_once)
    found = pairs(write("a.po", CATALOGUE.encode("latin-1")))
    assert [pair.texts for pair in found[:3]] == MESSAGES
    assert [(pair.line, pair.unit, pair.flaw) for pair in found] == [
        (9, "menu", None),
        *[(18, None, None)] * 2,
        (25, None, "fuzzy"),
        (28, None, "untranslated"),
    ]


def test_a_catalogue_reads_the_same_as_mo_and_as_translate_toolkits_xliff(write):
    text = CATALOGUE.replace("ISO-8859-1", "UTF-8")
    converted = io.BytesIO()
    po2xliff.convertpo(io.BytesIO(text.encode()), converted, None)
    as_xliff = converted.getvalue().replace(b'source-language="en-US"', b'source-language="en"')
    for name, content in [("a.mo", mo(CATALOGUE)), ("a.xlf", as_xliff)]:
        assert set(finished(write(name, content))) - {("Gone", "Parti")} == set(MESSAGES)


def test_escapes_are_not_letters(write):
    text = po([(r"\atimed\033out\\a", r"trop\ttard")])
    assert finished(write("a.po", text)) == [(" timed out\\a", "trop\ttard")]


def test_the_plural_rule_chooses_the_forms(write):
    rule = "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : 4;"
    forms = "".join(f'msgstr[{n}] "form {n}"\n' for n in range(6))
    text = (
        po([], f"Language: ar\\nPlural-Forms: {rule}\\n") + 'msgid "a"\nmsgid_plural "b"\n' + forms
    )
    assert finished(write("a.po", text), to="ar") == [("a", "form 1"), ("b", "form 3")]


@pytest.mark.parametrize("content", [po(), XLIFF], ids=["po", "xliff"])
def test_a_memory_names_its_languages_and_reads_either_way(write, content):
    assert finished(write("a", content), lang=None, to=None) == PAIRS
    assert finished("a", lang="fr", to="en") == [pair[::-1] for pair in PAIRS]


def test_what_is_left_out_is_counted_by_cause(run, write):
    others = [
        unit("A hut", ""),
        unit("A shed", "Un abri", of_target='state="needs-review-translation"'),
        unit("Linux", "", 'translate="no"'),
        unit("e&#x1E;mail", "courriel"),
    ]
    write("a.xlf", XLIFF.replace("</body>", "".join(others) + "</body>"))
    told = run("ingest", "a.xlf").out
    assert "1 untranslated, 1 fuzzy or unconfirmed, 1 not to be translated, 1 damaged" in told
    assert "a.xlf, from line 10: 1 pair" in told


def test_a_control_character_costs_only_its_unit(local):
    ingested = local.ingest(CASES / "ctrl.tmx", **EN_FR)
    assert ingested.pairs == PairCounts(4, 0, 0, 0, damaged=1)
    assert ingested.damaged == [Stretch(str(CASES / "ctrl.tmx"), 7, 1)]


def test_a_folder_gives_its_sound_files_and_names_the_others(local, write):
    write("m/a.tmx", tmx(units()))
    write("m/b.tmx", tmx(units(target="de")))
    write("m/c.tmx", tmx(units())[:-30])
    write("m/notes.txt", "Reçu lundi".encode("cp1252"))
    write("m/d.png", b"\x89PNG\r\n")
    ingested = local.ingest("m", **EN_FR)
    assert ingested.pairs.added == 5
    assert ingested.skipped == {
        "m/b.tmx": "it has no 'fr'",
        "m/c.tmx": "line 7: the XML is broken or cut short (unclosed token)",
        "m/d.png": "this is a picture",
        "m/notes.txt": "line 1: not utf-8 text",
    }
    assert finished("m/b.tmx", "m/a.tmx") == PAIRS
    with pytest.raises(InputError, match="cut short"):
        pairs("m/a.tmx", "m/c.tmx")


@pytest.mark.parametrize(
    "files",
    [
        {f"c/{tag}.po": po(header=f"Language: {tag}\\n") for tag in ("pt_BR", "pt_PT")},
        {"c/a.en": lines(0), "c/a.pt-BR": lines(1), "c/a.pt-PT": lines(1)},
        {"c/a.xlsx": xlsx(a=[["en", "pt-BR", "pt-PT"], *((a, b, b) for a, b in PAIRS)])},
    ],
    ids=["catalogues", "files", "columns"],
)
def test_target_regions_stay_apart(write, files):
    for file in files.items():
        write(*file)
    with pytest.raises(InputError, match="Choose with --to from: pt-br, pt-pt"):
        pairs("c", to="pt")
    assert finished("c", to="pt-BR") == PAIRS


def test_a_side_in_another_encoding_is_asked_about_even_in_a_folder(write):
    write("c/a.tmx", tmx(units()))
    write("c/b.en", "summer\n")
    write("c/b.fr", "été\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"b\.fr, line 1: not utf-8"):
        pairs("c")


def test_gettexts_bare_language_is_not_its_region(write):
    write("pt/LC_MESSAGES/a.mo", mo(po([("train", "comboio")], "Language: pt\\n")))
    write("pt_BR/LC_MESSAGES/a.mo", mo(po([("train", "trem")], "Language: pt\\n")))
    assert finished(".", to="pt") == [("train", "comboio")]
    assert finished(".", to="pt-BR") == [("train", "trem")]


def test_source_regions_of_several_files_are_read_together(run, write):
    for tag, some in [("en-GB", PAIRS[:2]), ("en-US", PAIRS[2:])]:
        languages = f'source-language="{tag}" target-language="fr"'
        write(f"c/{tag}.xlf", xliff("".join(unit(*pair) for pair in some), languages))
    done = run("ingest", "c", "--lang", "en")
    assert "en-GB and en-US are read together as en" in done.err and "Kept 5 pairs" in done.out


@pytest.mark.parametrize(
    ("name", "place"),
    [("a.xlf", ("1", 4)), ("hf.parquet", ("1", 2)), ("tatoeba.tsv", ("101", 2))],
)
def test_an_example_leads_back_to_its_units_id(local, name, place):
    local.ingest(CASES / name, **EN_FR)
    assert [(line.document, line.line) for line in local.concordance("river")] == [place]


def test_a_row_leads_back_to_its_id_or_else_its_worksheet(write):
    book = xlsx(a=[[], ["Key", "en", "fr"], ["k1", *PAIRS[0]]], b=[["en", "fr"], PAIRS[1]])
    assert [pair[2:5] for pair in pairs(write("a.xlsx", book))] == [
        ("a.xlsx", 3, "k1"),
        ("a.xlsx", 2, "b"),
    ]


def test_parquet_is_read_in_slices(write, monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_AT_ONCE", 2)
    found = pairs(write("a.parquet", columnar([{"en": a, "fr": b} for a, b in PAIRS])))
    assert [(pair.line, pair.texts) for pair in found] == list(enumerate(PAIRS, 1))


def locked():
    content = bytearray(zipped({"a.en": "a", "a.fr": "b"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    return bytes(content)


REFUSED = {
    "cut.xlf": (XLIFF[:-30], "line 6: the XML is broken or cut short"),
    "entity.xlf": ('<!DOCTYPE xliff [<!ENTITY a "aa">]>' + XLIFF, "declares entities"),
    "latin.xlf": (xliff(unit("a", "été")).encode("cp1252"), "line 2: not utf-8 text"),
    "new.xlf": (xliff(unit("A house", "")), "nothing in it is translated"),
    "draft.xlf": (xliff(unit("a", "b", 'mq:status="PreTranslated"')), "(1 fuzzy)"),
    "german.po": (po(header="Language: de\\n"), "Choose with --to from: de"),
    "cut.po": (po()[:-5], "line 17: the PO file is broken"),
    "half.po": (po() + 'msgid "a"\n', "line 18: the PO file is broken"),
    "twice.po": (po() + 'msgstr "a"\n', "line 16: the PO file is broken"),
    "cut.mo": (mo(po())[:-20], "damaged or cut short"),
    "cut.parquet": (columnar([{"en": "a", "fr": "b"}])[:-20], "damaged or cut short"),
    "german.parquet": (columnar([{"en": "a", "de": "b"}]), "no keys en and fr"),
    "empty.xlsx": (b"", "the file is empty"),
    "cut.xlsx": (xlsx(a=PAIRS)[:-40], "damaged or cut short"),
    "three.xlsx": (xlsx(a=[[*pair, pair[0]] for pair in PAIRS]), "sheet 'a', line 1: 3 columns"),
    "vast.ods": (ods(PAIRS, repeated=1_000_000), "repeats one a vast number of times"),
    "cut.zip": (zipped({"a.en": "a"})[:-10], "damaged or cut short"),
    "empty.zip": (zipped({"a/": ""}), "holds no files"),
    "nested.zip": (zipped({"b.zip": zipped({"a.tmx": "a"})}), "an archive inside an archive"),
    "renamed.zip": (zipped({"b.dat": zipped({"a.tmx": "a"})}), "an archive inside an archive"),
    "locked.zip": (locked(), "it has a password"),
    "bzip2.zip": (zipped({"a.tmx": "a"}, zipfile.ZIP_BZIP2), "not packed by deflate"),
    "page.zip": ("<!DOCTYPE html><p>Not found", "this is a web page"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(run, write, name):
    content, cause = REFUSED[name]
    done = run("ingest", write(name, content), "--lang", "en", "--to", "fr", code=1)
    [error] = done.err.splitlines()
    assert name in error and cause in error
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize("marker", ["a.en", "word/document.xml", "xl/workbook.xml"])
def test_an_archive_that_unpacks_beyond_reason_is_refused_unread(write, monkeypatch, marker):
    monkeypatch.setattr(archives, "BYTES_AT_ANY_RATIO", 1000)
    file = write("a.zip", zipped({marker: " " * 1_000_000}))
    with pytest.raises(InputError, match="over 200 times its own size"):
        finished(file, file if marker.startswith("xl") else write("a.fr", "a"))
