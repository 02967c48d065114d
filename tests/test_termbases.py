"""Glossaries and termbases as other tools write them, and those that name no languages."""

from pathlib import Path

import pytest
from test_bilingual_files import CASES, xlsx, zipped
from test_parallel import tmx, units

from lexbuilder import InputError, Lexicon

EN_FR = {"lang": "en", "to": "fr"}


def held(lexicon):
    """Each translation in order, with its word, its status and its sense's."""
    return [
        (entry.word, one.translation, one.status, sense.status)
        for word in sorted(entry.word for entry in lexicon.entries())
        for entry in [lexicon.entry(word)]
        for sense in entry.senses
        for one in sense.translations
    ]


def approved(*pairs):
    return [(*pair.split(":"), "approved", "approved") for pair in pairs]


def term(text, **notes):
    fields = "".join(f'<termNote type="{key}">{value}</termNote>' for key, value in notes.items())
    return f"<tig><term>{text}</term>{fields}</tig>"


def tbx(word, attributes="", **languages):
    sections = {"en-US": term(word)} | {k.replace("_", "-"): v for k, v in languages.items()}
    body = "".join(f'<langSet xml:lang="{tag}">{xml}</langSet>' for tag, xml in sections.items())
    entry = f"<termEntry {attributes}>{body}</termEntry>"
    return f'<martif xml:lang="en-US"><text><body>{entry}</body></text></martif>'


ADMITTED = {"administrativeStatus": "admittedTerm-admn-sts"}
PREFERRED = {"administrativeStatus": "preferredTerm-admn-sts"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tbx", tbx("email", fr=term("mél", **ADMITTED) + term("courriel", **PREFERRED))),
        ("a.tbx", tbx("email", fr=term("mél") + term("courriel", usageStatus="preferred"))),
        ("a.tbx", tbx("email", fr=term("mél", **ADMITTED) + term("courriel"))),
        ("a.tbx", tbx("email", fr=term("mél", termType="abbreviation") + term("courriel"))),
        (
            "a.tbx",
            tbx("email", fr=term("mél", reliabilityCode=1) + term("courriel", reliabilityCode=9)),
        ),
        ("a.csv", "id,en,fr,status\n1,email,mél,admitted\n1,email,courriel,preferred\n"),
        ("a.csv", "id,en,Preferred,fr,Preferred,fr,Preferred\n1,email,no,mél,no,courriel,yes\n"),
    ],
    ids=["both", "preferred", "admitted", "short", "reliable", "rows", "columns"],
)
def test_the_preferred_term_comes_first_and_is_exported_as_such(local, write, name, content):
    local.import_file(write(name, content), **EN_FR)
    assert held(local) == approved("email:courriel", "email:mél")
    local.export("out.tbx")
    assert "preferredTerm" in Path("out.tbx").read_text("utf-8").split("courriel</term>")[1][:80]


def test_a_newer_edition_changes_the_preferred_term_unless_people_chose_it(local, write):
    def edition(first, second):
        terms = term(first, **PREFERRED) + term(second, **ADMITTED)
        local.import_file(write("a.tbx", tbx("email", 'id="c1"', fr=terms)), **EN_FR)
        return [translation for _, translation, *_ in held(local)]

    assert edition("mél", "courriel") == ["mél", "courriel"]
    assert edition("courriel", "mél") == ["courriel", "mél"]
    local.edit(local.entry("email").senses[0], translations=["mél", "courriel"])
    assert edition("courriel", "mél") == ["mél", "courriel"]


def test_a_pair_that_weblate_forbids_is_rejected_in_the_corpus_too(local_demo, write):
    flags = 'weblate-flags="terminology, forbidden"'
    local_demo.import_file(write("a.tbx", tbx("plant", flags, fr=term("usine"))))
    statuses = {(text, status) for word, text, status, _ in held(local_demo) if word == "plant"}
    assert statuses == {("plante", "proposed"), ("usine", "rejected")}


MEMOQ = """Entry_ID,Entry_Note,English_Def,English_United_States,Term_Info,Term_Example,\
English_United_States,Term_Info,Term_Example,German,Term_Info,Term_Example,\
French,Term_Info,Term_Example,French,Term_Info,Term_Example
0,Checked,A message,email,HalfPrefix,Send an email.,emale,NonTerm,,Mail,NonTerm,Eine Mail.,\
mail,CasePermissive;HalfPrefix;NonTerm,,courriel,CasePermissive;HalfPrefix,Un courriel.
"""


def test_memoqs_columns_describe_the_term_before_them(local, write):
    local.import_file(write("a.csv", MEMOQ), **EN_FR)
    [sense] = local.entry("email").senses
    assert (sense.status, sense.definition, sense.note) == ("approved", "A message", "Checked")
    assert [(t.translation, t.status) for t in sense.translations] == [
        ("courriel", "approved"),
        ("mail", "rejected"),
    ]
    assert [line.left_context for line in sense.examples] == ["Send an "]
    assert local.entry("emale").senses[0].status == "rejected"


@pytest.mark.parametrize("ids", [("", ""), ("7", "8")])
def test_a_fuzzy_row_is_proposed_and_comments_are_kept(local, write, ids):
    content = (
        "location,source,target,id,fuzzy,context,translator_comments,developer_comments\n"
        ",valve,vanne,{},False,plumbing,pipes only,a flow control\n,pump,pompette,{},True,,,\n"
    )
    assert not local.import_file(write("a.csv", content.format(*ids)), **EN_FR).omitted
    assert held(local) == [("pump", "pompette", "proposed", "proposed"), *approved("valve:vanne")]
    [valve] = local.entry("valve").senses
    assert valve.note + valve.translations[0].note == "plumbing\npipes only\na flow control"


def test_a_draft_row_joins_its_sense_and_approves_nothing(local_demo, write):
    before = held(local_demo)
    local_demo.import_file(write("a.csv", "en,fr,fuzzy\nplant,usine,x\n"))
    assert held(local_demo) == before


@pytest.mark.parametrize(
    "content",
    [
        "stringID,sourceLang,targetLang,sourceString,targetString\n"
        "1,en,fr-FR,valve,vanne\n2,en,de,pump,Pumpe\n3,en,fr-FR,hose,tuyau\n",
        "source,target,target language\nvalve,vanne,fr\npump,Pumpe,de\nhose,tuyau,French\n",
        "term,translation,language\nvalve,vanne,fr\npump,Pumpe,de\nhose,tuyau,fr\n",
        "term,translation,language\nvalve,vanne,en\nPumpe,pompe,de\nhose,tuyau,en\n",
        "SOURCELANG,source,target\nen,valve,vanne\nde,Pumpe,pompe\nen,hose,tuyau\n",
        "valve,vanne,EN,FR\npump,Pumpe,EN,DE\nhose,tuyau,EN,FR\n",
        "valve,vanne,EN,FR,\npump,Pumpe,EN,DE,\nhose,tuyau,EN,FR,\n",
        "valve\tvanne\n #pump\tpompe\nhose\ttuyau\n",
        "# Glossary -*- coding: utf-8 -*-\nvalve\tvanne\n#pump\tpompe\n# a, b\nhose\ttuyau\n",
        "en\tfr\n#pump\tpompe\nvalve\tvanne\nhose\ttuyau\n",
    ],
)
def test_a_row_that_is_left_out_is_named_and_adds_nothing(local, write, content):
    [omitted] = local.import_file(write("a.txt", content), **EN_FR).omitted
    assert omitted.count == 1
    assert held(local) == approved("hose:tuyau", "valve:vanne")
    assert len(local.entries()) == 2


@pytest.mark.parametrize("content", ['"#tag"\tmot-dièse\n', "#\ten\tfr\n#1\t#tag\tmot-dièse\n"])
def test_a_term_or_a_number_may_open_with_a_hash(local, write, content):
    local.import_file(write("a.tsv", content), **EN_FR)
    assert held(local) == approved("#tag:mot-dièse")


def test_a_row_is_not_taken_for_the_header_because_it_has_language_codes(local, write):
    content = "no,from,into,ours,theirs\n1,en,fr,valve,vanne\n2,en,fr,hose,tuyau\n"
    with pytest.raises(InputError, match="head the columns of its terms"):
        local.import_file(write("a.csv", content), **EN_FR)


def test_a_regional_termbase_joins_the_lexicons_languages(demo, write):
    money, _ = demo.entry("bank").senses
    demo.import_file(write("de.tsv", "Ufer\trive\n"), lang="de", to="fr")
    demo.import_file(write("a.tbx", tbx("bank", fr_fr=term("banque"))))
    rows = demo.sql(
        "SELECT sense_id, language, target_language FROM approved_lexicon WHERE word = 'bank'"
    )
    assert [tuple(row) for row in rows.rows] == [(money.sense_id, "en", "fr")]
    assert len(demo.entry("bank", lang="en").senses) == 2


@pytest.mark.parametrize(
    ("text", "terms", "to", "expected"),
    [
        ("fr", ["fr_FR", "fr_CA"], None, {"fr-FR", "fr-CA"}),
        ("fr", ["fr_CA"], "fr-CA", {"fr-CA"}),
        ("fr-FR", ["fr_CA"], None, {"fr-CA"}),
        ("fr-FR", ["fr_FR"], None, {"fr"}),
    ],
)
def test_two_regions_never_join(local, write, text, terms, to, expected):
    local.ingest(write("a.tmx", tmx(units(target=text))), to="fr")
    local.import_file(write("a.tbx", tbx("car", **dict.fromkeys(terms, term("auto")))), to=to)
    assert {one.target_language for one in local.entry("car").senses[0].translations} == expected


BACKWARDS = "banque\tbank\nusine\tplant\ncuisine\tkitchen\n"
ENGLISH = "pump hose water river house kitchen money tree window street".split()
GERMAN = "Pumpe Schlauch Wasser Fluss Haus Küche Geld Baum Fenster Straße".split()


@pytest.mark.parametrize(
    ("name", "content", "to", "message"),
    [
        ("a.tsv", BACKWARDS, "fr", "like French to English, not English to French.*as fr,en"),
        ("a.tsv", f"source\ttarget\n{BACKWARDS}", "fr", "like French to English"),
        ("a.csv", "cuisinière,cooker\n", "fr", "like French to English"),
        ("a.tsv", "銀行\tbank\n台所\tkitchen\n", "ja", "like Japanese to English"),
        ("a.tsv", "\n".join(map("{}\t{}".format, ENGLISH, GERMAN)), "fr", "like English to German"),
        (
            "a.dix",
            "<dictionary><section><e><p><l>cuisinière</l><r>cooker</r></p></e></section></dictionary>",
            "fr",
            "fr-en.dix",
        ),
    ],
    ids=["plain", "roles", "one row", "no dictionary", "third language", "dix"],
)
def test_terms_that_are_not_in_the_assumed_languages_are_refused(write, name, content, to, message):
    with Lexicon("new.db") as new, pytest.raises(InputError, match=message):
        new.import_file(write(name, content), lang="en", to=to)
    assert not Path("new.db").exists()


def test_a_header_turns_a_glossary_round(local_demo, run, write):
    assert "French to English" in run("import", write("a.tsv", BACKWARDS), code=1).err
    assert local_demo.import_file(write("a.tsv", f"fr\ten\n{BACKWARDS}")).matched == 3


@pytest.mark.parametrize(
    "content",
    [
        "London\tLondres\nLe Havre\tLe Havre\nNotre-Dame\tNotre-Dame de Paris\nJohn\tJean\n",
        "crème brûlée\tcrème brûlée\nsous vide\tsous vide\nmaître d'\tmaître d'hôtel\n",
        "mobile phone\tsmartphone\nsneakers\tbaskets\ncar park\tparking\ntuxedo\tsmoking\n",
        "kubectl\tkubectl\nacetaminophen\tparacétamol\nDNA\tADN\nvacuum\tVACUUM\n",
    ],
    ids=["names", "French loans", "English loans", "technical"],
)
def test_names_loans_and_technical_terms_are_not_refused(local, write, content):
    assert local.import_file(write("a.tsv", content), **EN_FR).changed == content.count("\n")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("omegat-glossary.txt", ["bank:banque", "plant:usine", "river:rivière"]),
        ("glossary.xlsx", ["bank:banque"]),
        ("iate.csv", ["bank:banque"]),
        ("multiterm.xml", ["bank:banque"]),
        ("wordfast.txt", ["hose:tuyau", "valve:vanne"]),
    ],
)
def test_the_cases_give_their_terms(local, name, expected):
    local.import_file(CASES / name, **EN_FR)
    assert held(local) == approved(*expected)


def test_omegats_third_column_is_a_note(local):
    local.import_file(CASES / "omegat-glossary.txt", **EN_FR)
    assert local.entry("bank").senses[0].translations[0].note == "finance only"


def test_a_workbooks_sheets_are_glossaries_under_their_titles(local, write):
    book = xlsx(
        About=[["Made by", "Ann"]],
        Nouns=[["Terms"], [], ["", "French", "English", "Status"], ["", "vanne", "valve", ""]],
        German=[["English", "German"], ["pump", "Pumpe"]],
        More=[["en", "fr", "Forbidden"], ["hose", "tuyau", False], ["hose", "boyau", True]],
    )
    imported = local.import_file(write("a.xlsx", book), **EN_FR)
    assert sorted(held(local)) == [
        ("hose", "boyau", "rejected", "rejected"),
        *approved("hose:tuyau", "valve:vanne"),
    ]
    assert {one.reason: one.names for one in imported.omitted} == {
        "lines above the header": ["Terms"],
        "worksheets with no header": ["About"],
        "worksheets in other languages": ["'German'"],
    }


def field(kind, text):
    return f'<descripGrp><descrip type="{kind}">{text}</descrip></descripGrp>'


MADE = '<transacGrp><transac type="origination">ann</transac><date>2020</date></transacGrp>'
MULTITERM = f"""<?xml version="1.0" encoding="UTF-16"?><mtf><conceptGrp><concept>7</concept>{MADE}
{field("Subject", "computing")}<languageGrp><language lang="EN-US" type="English"/>
{field("Definition", 'A <xref Tlink="English:message">message</xref>')}
<termGrp><term>email</term>{MADE}{field("Part of Speech", "noun")}</termGrp></languageGrp>
<languageGrp><language type="French"/>
<termGrp><term>mail</term>{field("Status", "Forbidden")}</termGrp>
<termGrp><term>mél</term></termGrp>
<termGrp><term>courriel</term>{field("Status", "Preferred")}{field("Gender", "masculine")}</termGrp>
</languageGrp></conceptGrp></mtf>""".encode("utf-16")
IATE = """E_ID|E_DOMAINS|L_CODE|T_TERM|T_TYPE|T_RELIABILITY|T_EVALUATION
7|computing|en|<i>email</i>|Term|Reliable|
7|computing|fr|mail|Term|Very reliable|Deprecated
8|law|de|Gesetz|Term|Reliable|
7|computing|fr|mél|Abbrev|Very reliable|
7|computing|fr|courriel|Term|Minimum reliability|
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", MULTITERM), ("a.csv", IATE), ("a.zip", zipped({"a.csv": IATE}))],
    ids=["MultiTerm", "IATE", "IATE's download"],
)
def test_a_concept_keeps_its_fields_and_the_order_of_its_terms(local, write, name, content):
    local.import_file(write(name, content), **EN_FR)
    [sense] = local.entry("email").senses
    assert (sense.concept_id, sense.subject) == ("7", "computing")
    terms = [(one.translation, one.forbidden) for one in sense.translations]
    assert terms == [("courriel", False), ("mél", False), ("mail", True)]
    if name == "a.xml":
        said = sense.definition, sense.part_of_speech, sense.translations[0].grammar
        assert said == ("A message", "noun", "m")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(local, write, encoding):
    content = ("\ufeff" * (encoding != "utf-16") + MEMOQ.replace(",", "\t")).encode(encoding)
    local.import_file(write("a.csv", content), **EN_FR)
    assert held(local)[0] == ("email", "courriel", "approved", "approved")


@pytest.mark.parametrize(
    ("header", "to"),
    [
        ("Terme anglais,Terme français,Commentaire", "fr"),
        ("English_United_Kingdom,Chinese_PRC,Entry_Note", "zh"),
        ("English,Portuguese_Brazil,Entry_Note", "pt-BR"),
    ],
)
def test_headings_as_other_tools_and_languages_write_them(local, write, header, to):
    local.import_file(write("a.csv", f"{header}\nvalve,x,a note\n"), lang="en", to=to)
    assert [(t.translation, t.note) for t in local.entry("valve").senses[0].translations] == [
        ("x", "a note")
    ]


LETTER = """Dear Ann,

Thank you for your letter, which came today.
The valve, as you feared, is leaking again.
We will send a fitter, probably on Monday.

Yours, Tom
"""


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", LETTER, "running text"),
        ("a.csv", LETTER, "running text"),
        ("a.docx", zipped({"word/document.xml": "<w:document/>"}), "For a corpus"),
        ("a.csv", "name,email\nAnn,ann@example.org\n", "column 2 holds e-mail addresses"),
        ("a.csv", "Name;City\nAnn;Paris\nTom;Lyon\n", "its columns are Name and City"),
        ("a.xlsx", xlsx(a=[["Item", "Cost"], ["valve", 7.5], ["pump", 9]]), "numbers or dates"),
        ("a.txt", "1\tvalve\tvanne\n2\tpump\tpompe\n", "column 1 holds numbers"),
        ("a.txt", "valve\tnoun\tvanne\ndrain\tverb\tvidanger\n", "parts of speech"),
        ("a.tsv", "The valve is leaking again.\tLa vanne fuit encore.\n", "it holds sentences"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 35 else "",
)
@pytest.mark.parametrize("options", [{}, EN_FR], ids=["", "languages"])
def test_what_is_no_glossary_is_not_offered_as_one(local, write, name, content, cause, options):
    with pytest.raises(InputError, match=cause):
        local.import_file(write(name, content), **options)
    assert not Path("lexicon.db").exists()
