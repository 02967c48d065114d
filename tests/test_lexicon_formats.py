"""Lexicon files are checked with other people's readers, and read as people save them."""

import csv
import gzip
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import deepl
import jsonschema
import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from translate.storage.tbx import tbxfile

from lexbuilder.errors import InputError
from lexbuilder.formats.lexicons import (
    detect,
    dix,
    dmlex,
    glossary_reader,
    glossary_writer,
    tbx_reader,
    tbx_writer,
    tsv,
    word2vec,
)
from lexbuilder.formats.lexicons.cells import guard, unguard
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.results import (
    AlignedLine,
    Basis,
    Entry,
    Example,
    Kind,
    ReviewStatus,
    Sense,
    Translation,
)

APPROVED, PROPOSED = ReviewStatus.APPROVED, ReviewStatus.PROPOSED
AWKWARD = ["<unk>", "NULL", "nan", "x" * 5000, 'R&D "lab"', '"quoted"', "=1+1", "007", "a\\n"]


def example(text="The bank lends."):
    return Example(text[:4], text[4:8], text[8:], "news", "a.txt", "", 7)


def translation(text, language="fr", **fields):
    return replace(Translation(language, text, 1, 1.0, APPROVED, []), **fields)


def sense(sense_id, *translations, **fields):
    rendered = [translation(one) if isinstance(one, str) else one for one in translations]
    plain = Sense(sense_id, Kind.WORD, "", 0.5, 1.0, APPROVED, 1, [], [], [], [], rendered, [])
    return replace(plain, **fields)


def entry(word, *senses, frequency=10):
    return Entry("en", word, Basis.LEMMA, frequency, False, "auto", 1, list(senses))


ALIGNED = AlignedLine(example(), example("Une banque prête."))
MONEY = {"concept_id": "42", "subject": "finance", "note": "Not <b>&</b>\n  indented"}
LEXICON = [
    entry(
        "bank",
        sense(
            "s1",
            translation("banque", grammar="noun f", note="usual", examples=[ALIGNED]),
            translation("caisses", grammar="noun f pl", status=PROPOSED),
            translation("banco", "es"),
            label="money",
            part_of_speech="noun",
            definition="It lends.",
            examples=[example()],
            **MONEY,
        ),
        sense("s2", "rive", label="money", part_of_speech="noun", share=0.6, status=PROPOSED),
        sense("s3", headword="Bank", part_of_speech="pronoun"),
    ),
    entry("lender", sense("s4", "banque", "prêteur", **MONEY)),
]


def written(writer, entries, targets=("fr", "es"), **options):
    out, omitted = io.BytesIO(), Omissions()
    writer.write(out, iter(entries), Languages("en", list(targets)), omitted, **options)
    return out.getvalue(), names(omitted)


def names(omitted):
    return {omission.reason: omission.names for omission in omitted.listed()}


def read(reader, content, lang="en", to="fr", name="terms", encoding="utf-8"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    omitted = Omissions()
    return list(reader.read(name, lang, to, encoding, omitted)), names(omitted)


def pairs(senses):
    return [(one.word, other.translation) for one in senses for other in one.translations]


def shared_fields(one):
    """What a written sense and an imported one have in common."""
    return (
        (one.status, one.part_of_speech, one.label, one.definition, one.note, one.subject),
        [(t.target_language, t.translation, t.status, t.grammar, t.note) for t in one.translations],
    )


@given(st.text("'=+-@ \t07/eatru", max_size=6) | st.text(), st.booleans())
def test_a_guarded_cell_is_no_formula_and_comes_back(cell, numbers):
    assert unguard(guard(cell, numbers)) == cell
    assert not guard(cell, numbers).lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize("cell", ["007", "1e5", "3/4", "TRUE", ".5", "(1)", "$5", "Mar-1", "#N/A"])
def test_values_are_guarded_on_request(cell):
    assert (guard(cell), guard(cell, numbers=True)) == (cell, "'" + cell)


def test_readers_and_writers_load_no_numeric_library(root):
    # An empty package stands in for lexbuilder/__init__.py, which imports the whole API.
    code = (
        "import sys, types; sys.modules['lexbuilder'] = top = types.ModuleType('lexbuilder');"
        f"top.__path__ = [{str(root / 'lexbuilder')!r}];"
        "from lexbuilder.formats.lexicons import detect, dix, dmlex, glossary_reader,"
        "glossary_writer, tbx_reader, tbx_writer;"
        "print({'numpy', 'polars', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


# Writers


def test_translate_toolkit_reads_our_tbx():
    content, omitted = written(
        tbx_writer, LEXICON + [entry(w, sense(w, w)) for w in AWKWARD], ["fr"]
    )
    units = tbxfile.parsestring(content).units
    assert [(unit.source, unit.target or None) for unit in units] == [
        *[("bank", "banque"), ("bank", "rive"), ("Bank", None), ("lender", "banque")],
        *[(word, word) for word in AWKWARD],
    ]
    ids = {etree.QName(unit.getid()).text for unit in units}  # QName refuses an invalid name.
    assert len(ids) == len(units)
    assert b'<admin type="source">news, a.txt, line 7</admin>' in content
    assert not omitted


def test_tbx_names_the_senses_whose_control_characters_it_cannot_hold():
    content, omitted = written(tbx_writer, [entry("a\0b", sense("s1", "c\x0cd"))])
    assert pairs(read(tbx_reader, content)[0]) == [("a b", "c d")]
    assert list(omitted.values()) == [["a\0b"]]


@pytest.mark.parametrize(("writer", "reader"), [(tbx_writer, tbx_reader), (tsv, glossary_reader)])
def test_a_lexicon_comes_back_with_its_languages_and_shared_concepts(writer, reader):
    senses, _ = read(reader, written(writer, LEXICON)[0], None, None)
    originals = [one for found in LEXICON for one in found.senses]
    assert list(map(shared_fields, senses)) == list(map(shared_fields, originals))
    assert [one.word for one in senses] == ["bank", "bank", "Bank", "lender"]
    assert senses[0].concept_id == senses[3].concept_id == "42"
    assert senses[0].examples == ["The bank lends."]
    assert all(one.is_sense and one.language == "en" for one in senses)


def test_only_fields_that_we_did_not_write_are_reported_in_our_tbx():
    content = written(tbx_writer, LEXICON)[0]
    assert read(tbx_reader, content, None, None)[1] == {}
    added = content.replace(b"<term>rive</term>", b'<term>rive</term><admin type="owner">A</admin>')
    assert read(tbx_reader, added, None, None)[1] == {
        "'owner' fields that have no place here": ["bank"]
    }
    assert read(tbx_reader, content.replace(b"<p>lexbuilder", b"<p>other"), None, None)[1] == {
        "'context' fields that have no place here": ["bank"],
        "'source' fields that have no place here": ["bank"],
    }


def texts(characters):
    tricky = st.sampled_from([*"\t\n\r\"'\\=&< ,;", "_x0041_", "_xn2", "\\t", "\\u0000", "]]>"])
    return st.lists(tricky | characters, max_size=5).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    ("writer", "reader", "characters"),
    [
        (tbx_writer, tbx_reader, st.characters(codec="utf-8", exclude_categories=["Cc", "Cn"])),
        (tsv, glossary_reader, st.characters(codec="utf-8")),
    ],
)
@given(data=st.data())
def test_any_text_comes_back(writer, reader, characters, data):
    word, term, note, concept = (data.draw(texts(characters)) for _ in range(4))
    fields = {"label": term, "definition": word, "note": note, "subject": note}
    originals = [
        sense(name, translation(term, note=note), concept_id=concept, **fields) for name in "ab"
    ]
    senses, _ = read(reader, written(writer, [entry(word, *originals)])[0])
    assert list(map(shared_fields, senses)) == list(map(shared_fields, originals))
    assert {(one.word, one.concept_id) for one in senses} == {(word, concept)}


def test_our_tsv_is_known_under_a_retyped_header():
    header, rows = written(tsv, LEXICON)[0].decode().split("\n", 1)
    senses, _ = read(glossary_reader, header.replace("_", " ").title() + "\n" + rows)
    assert senses[0].note == MONEY["note"]


def test_tsv_has_a_line_for_each_translation_and_no_formula():
    content, _ = written(tsv, [entry("-ing", sense("s1", "=1+1", '"a" b', note="x\ty\nz"))])
    rows = list(csv.DictReader(content.decode().splitlines(), delimiter="\t"))
    assert [(row["source"], row["target"]) for row in rows] == [
        ("'-ing", "'=1+1"),
        ("'-ing", '"a" b'),
    ]
    assert rows[0]["source_note"] == r"x\ty\nz"


@pytest.mark.parametrize(
    ("entries", "targets"),
    [(LEXICON, ["fr", "es"]), ([entry(w, sense(w)) for w in AWKWARD], []), ([], ["fr"])],
)
def test_dmlex_is_valid_against_the_schema(data, entries, targets):
    schema = json.loads((data / "schemas/dmlex.schema.json").read_text("utf-8"))
    document = json.loads(written(dmlex, entries, targets)[0])
    assert not list(jsonschema.Draft202012Validator(schema).iter_errors(document))


def test_dmlex_keeps_entries_indicators_and_examples_distinct():
    content, omitted = written(dmlex, [*LEXICON, entry("lenders", sense("s5", headword="lender"))])
    entries = json.loads(content)["entries"]
    assert [(found["headword"], found.get("homographNumber")) for found in entries] == [
        *[("bank", None), ("Bank", None), ("lender", None), ("lender", "2")]
    ]
    money, river = entries[0]["senses"]
    assert (money["indicator"], river["indicator"]) == ("money", "money (2)")
    assert money["labels"] == ["approved", "subject:finance", "concept:42"]
    assert money["headwordTranslations"][1]["labels"] == ["proposed", "f", "pl"]
    [cited] = money["examples"]
    assert cited["exampleTranslations"] == [{"langCode": "fr", "text": "Une banque prête."}]
    assert list(omitted.values()) == [["bank", "lender"]]


def test_a_glossary_leaves_out_ambiguous_words_and_says_what_it_lacks():
    content, omitted = written(glossary_writer, LEXICON, ["fr"])
    assert deepl.convert_tsv_to_dict(content.decode()) == {"lender": "banque"}
    assert omitted["words whose senses translate differently"] == ["bank"]
    assert omitted["senses with no translation"] == ["Bank"]
    assert omitted["further translations of a sense"] == ["lender: prêteur"]
    assert omitted["notes, which a glossary cannot hold"] == ["lender"]


def test_a_glossary_can_take_the_commonest_sense_of_entries_that_share_a_headword():
    rare = entry("banks", sense("s9", "bancs", headword="bank", share=1.0), frequency=2)
    content, omitted = written(glossary_writer, [*LEXICON, rare], ["fr"], commonest=True)
    assert content == b"bank\trive\nlender\tbanque\n"
    assert omitted["translations of rarer senses"] == ["bank: banque", "bank: bancs"]


def test_glossaries_keep_awkward_terms():
    entries = [entry(word, sense("s", word + ",")) for word in [*AWKWARD, "a\tb\n"]]
    expected = {word: word + "," for word in AWKWARD} | {"a b": "a b ,"}
    content, omitted = written(glossary_writer, entries, ["fr"])
    assert deepl.convert_tsv_to_dict(content.decode()) == expected
    assert list(omitted.values()) == [["a b"]]
    content, _ = written(glossary_writer, entries, ["fr"], separator=",")
    assert dict(csv.reader(content.decode().splitlines())) == expected
    assert dict(pairs(read(glossary_reader, content)[0])) == expected


@pytest.mark.parametrize("targets", [[], ["es", "fr"]])
def test_a_glossary_has_one_target_language(targets):
    with pytest.raises(InputError, match="--to"):
        written(glossary_writer, LEXICON, targets)


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_loads_the_vectors(binary):
    vectors = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    omitted = Omissions()
    with Path("vectors").open("wb") as out:
        word2vec.write(out, ["high school", "high_school", "é\nt", "nan"], vectors, binary, omitted)
    loaded = KeyedVectors.load_word2vec_format("vectors", binary=binary)
    assert loaded.index_to_key == ["high_school", "é_t", "nan"]
    assert np.array_equal(loaded.vectors, vectors[[0, 2, 3]])
    assert list(names(omitted).values()) == [["high_school"]]


# Reading glossaries


@pytest.mark.parametrize(
    "content",
    [
        "source\tsource\nbank\trive, berge\n",
        '\ufeffMy terms,\r\n\r\nsource,source\r\n,\r\nbank,"rive, berge"\r\n',
        "```\nsource\tsource\nbank\trive, berge\n```\n",
        "sep=;\nsource;source\nbank;rive, berge\n",
        'source,source,en,fr\nbank,"rive, berge",EN,FR\n',
        "Terms, 2024\nBy;Ann\n\nFRENCH;English (US)\nsource;source\n rive, berge ; bank\n",
        "Translation|Term\nsource|source\nrive, berge|bank\n",
        "Anglais\tde\tfra\nsource\tQuelle\tsource\nbank\tUfer\trive, berge\n",
        "No\tSource (en)\tTarget (fr_FR)\n1\tsource\tsource\n2\tbank\trive, berge\n",
        'Term\tSource\tTranslation\nsource\t"A book,\npage 2"\tsource\nbank\t\trive, berge\n',
    ],
)
def test_glossaries_are_read_as_people_save_them(content):
    senses, _ = read(glossary_reader, content)
    assert pairs(senses) == [("source", "source"), ("bank", "rive, berge")]
    assert {(one.language, one.translations[0].target_language) for one in senses} == {("en", "fr")}


def test_words_that_look_like_codes_quotes_or_escapes_stay_words():
    rows = [("cat", "car"), ("it", "es"), ("'90s", "C:\\new"), ('"a', "b"), ('c"', "d")]
    assert pairs(read(glossary_reader, "\n".join(map("\t".join, rows)), to="de")[0]) == rows


def test_optional_columns_are_kept_and_others_named():
    (bank, cell), omitted = read(
        glossary_reader,
        "ID;English;POS;German;Gender;Status;Domain;Definition;Comment;Owner\n"
        "7;bank;N.;Ufer;n;Preferred;rivers;Its edge;Not money;Ann\n"
        "7;bank;N.;Bank;f;do not use;rivers;Its edge;Not money;\n"
        ";cell;;Zelle;m/f;unsure;;;in biology;\n"
        ";;;Waise;;;;;;\n",
        to="de",
    )
    assert shared_fields(bank) == (
        ("approved", "noun", "", "Its edge", "Not money", "rivers"),
        [("de", "Ufer", "approved", "nt", ""), ("de", "Bank", "rejected", "f", "")],
    )
    assert (bank.concept_id, bank.line, bank.is_sense, cell.is_sense) == ("7", 2, True, False)
    assert shared_fields(cell)[1] == [("de", "Zelle", "proposed", "mf", "in biology")]
    assert list(omitted.values()) == [["Owner"], ["Zelle: unsure"], ["line 5"]]


@pytest.mark.parametrize(("lang", "to"), [("fr", None), (None, "en")])
def test_one_option_settles_a_glossary_of_two_languages(lang, to):
    [one], _ = read(glossary_reader, "en,fr\nbank,rive\n", lang, to)
    assert (one.language, one.word, one.translations[0].target_language) == ("fr", "rive", "en")


@pytest.mark.parametrize(
    ("content", "lang", "to", "message"),
    [
        ("bank\trive\n", "en", None, "Give --lang and --to"),
        ("en,fr\nbank,rive\n", None, None, "--lang one of: en, fr"),
        ("en,fr,de\nbank,rive,Ufer\n", "en", None, "--to one of: de, fr"),
        ("en,fr\nbank,rive\n", "en", "es", "no es terms.*--to one of: fr"),
        ("a,b\nbank,rive,berge\n", "en", "fr", "line 2: 3 cells"),
        ("bank;rive,berge\n", "en", "fr", "could part"),
        ("bank\nrive, berge\nriver\n", "en", "fr", "one column"),
        ('en,fr\nbank,"rive\n', "en", "fr", "line 2.*quotes"),
        ("en,fr,grammar\nbank,rive,n\n", "en", "fr", "line 2.*noun or neuter"),
        ("\n", "en", "fr", "no terms"),
    ],
)
def test_an_unclear_glossary_is_refused_with_the_cause(content, lang, to, message):
    with pytest.raises(InputError, match=f"^terms.*{message}"):
        read(glossary_reader, content, lang, to)


# Reading TBX

TBX_2008 = """<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body>
<termEntry id="c1"><descrip type="subjectField">rivers</descrip><note>Checked</note>
<langSet xml:lang="EN-us"><descripGrp><descrip type="definition">The edge of\t
    a river</descrip><admin type="source">Ann</admin></descripGrp>
<tig><term>bank</term><termNote type="partOfSpeech">Noun</termNote>
<descrip type="context">On the <hi>bank</hi><ph>{1}</ph>.</descrip></tig>
<tig><term>brink</term><termNote type="administrativeStatus">supersededTerm-admn-sts</termNote>
</tig></langSet><langSet xml:lang="fr">
<tig><term>rive</term><termNote type="grammaticalGender">feminine</termNote><note>Usual</note></tig>
<tig><term>banque</term><termNote type="administrativeStatus">forbidden</termNote></tig>
</langSet><langSet xml:lang="de"><tig><term>Ufer</term></tig></langSet></termEntry>
<termEntry id="c2"><langSet xml:lang="fr"><tig><term>seul</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_NTIG = re.sub(
    r"<tig>(<term>.*?</term>(?:<termNote.*?</termNote>)?)(.*?)</tig>",
    r"<ntig><termGrp>\1</termGrp>\2</ntig>",
    TBX_2008,
    flags=re.DOTALL,
)
TBX_DCA = re.sub(
    r"martif|termEntry|langSet|\btig",
    lambda tag: (
        {"m": "tbx", "l": "langSec"}.get(tag[0][0])
        or ("termSec" if tag[0] == "tig" else "conceptEntry")
    ),
    TBX_2008.replace('type="TBX"', 'xmlns="urn:iso:std:iso:30042:ed-2" xmlns:basic="urn:b"'),
)
TBX_DCT = re.sub(r'(?s)<(\w+) type="(\w+)">(.*?)</\1>', r"<basic:\2>\3</basic:\2>", TBX_DCA)


@pytest.mark.parametrize(
    "content",
    [TBX_2008, TBX_NTIG, TBX_DCA, TBX_DCT, TBX_2008.encode("utf-16")],
    ids=["tig", "ntig", "dca", "dct", "utf-16"],
)
def test_every_style_of_tbx_gives_the_same_senses(content):
    (bank, brink), omitted = read(tbx_reader, content)
    assert shared_fields(bank) == (
        ("approved", "noun", "", "The edge of a river", "Checked", "rivers"),
        [("fr", "rive", "approved", "f", "Usual"), ("fr", "banque", "rejected", "", "")],
    )
    assert (bank.language, bank.line, bank.examples) == ("en", 6, ["On the bank."])
    assert (brink.word, brink.status, brink.concept_id) == ("brink", "rejected", "c1")
    assert omitted == {
        "'source' fields that have no place here": ["bank"],
        "concepts' terms in other languages": ["bank"],
        "concepts with no en-US term": ["c2"],
    }
    assert detect.format_of("terms") == "tbx"


def test_tbx_settles_its_languages_or_lists_them():
    [bank, _], _ = read(tbx_reader, TBX_2008, None, None)
    assert bank.language == "en-US"
    assert [one.target_language for one in bank.translations] == ["fr", "fr", "de"]
    with pytest.raises(InputError, match="--lang one of: de, fr"):
        read(tbx_reader, TBX_2008, None, "en")


def test_xml_is_read_in_the_encoding_that_the_user_names():
    content = TBX_2008.replace("rive<", "côte<").encode("cp1252")
    with pytest.raises(InputError, match=r"line 10.*--encoding"):
        read(tbx_reader, content)
    assert pairs(read(tbx_reader, content, encoding="cp1252")[0])[0] == ("bank", "côte")


@pytest.mark.parametrize(("reader", "root"), [(tbx_reader, "martif"), (dix, "dictionary")])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE ROOT [\n<!ENTITY a "b">]><ROOT/>', "line 2: entities"),
        ('<!DOCTYPE ROOT SYSTEM "a.dtd"><ROOT>&nbsp;</ROOT>', "&nbsp;"),
        ("<ROOT>" + "<a>" * 200, "nest over 100"),
        ("<ROOT>\n<a>", "line 2.*cut short"),
        ("<tmx/>", "opens with <tmx>"),
        ("", "cut short"),
        ("<ROOT><!--" + "x" * 6_000_000, "a tag or comment has over"),
    ],
    ids=["entity", "unknown-entity", "deep", "cut", "other", "empty", "long tag"],
)
def test_unfit_xml_is_refused(reader, root, content, message):
    with pytest.raises(InputError, match=f"^terms, .*{message}"):
        read(reader, content.replace("ROOT", root))


# Reading Apertium dictionaries


def dictionary(entries, paradigms=""):
    symbols = "".join(f'<sdef n="{name}"/>' for name in "n m f sg pl vblex GD".split())
    text = f"""<dictionary><sdefs>{symbols}</sdefs><pardefs>{paradigms}</pardefs>
<section id="main" type="standard">\n{entries}</section></dictionary>"""
    return re.sub(r"\{(\w+)\}", r'<s n="\1"/>', text)


DIX = dictionary(
    """<e c="money"><p><l>banque{n}{f}</l><r>bank{n}</r></p></e>
    <e r="RL"><p><l>rive{n}{f}{GD}</l><r>bank{n}</r></p></e>
    <e r="LR"><p><l>berge{n}{f}</l><r>bank{n}</r></p></e>
    <e i="yes"><p><l>banc{n}{m}</l><r>bank{n}</r></p></e>
    <e><p><l>mettre<g><b/>en<b/>banque</g>{vblex}</l><r>bank{vblex}</r></p></e>
    <e><i>taxi</i><par n="noun"/></e>
    <e vl="CA"><p><l>char{n}{m}</l><r>car{n}</r></p></e>
    <e vr="US"><p><l>camion{n}{m}</l><r>truck{n}</r></p></e>
    <e alt="old"><i>car{n}</i></e>
    <e><re>[0-9]+</re><i>{n}</i></e>""",
    """<pardef n="number"><e><i>{sg}</i></e><e><i>{pl}</i></e></pardef>
    <pardef n="noun"><e><p><l>{n}{m}</l><r>{n}</r></p><par n="number"/></e>
    <e r="LR"><p><l>{n}{f}</l><r>{n}</r></p></e></pardef>""",
)


def test_a_dictionary_is_read_in_the_wanted_direction():
    senses, omitted = read(dix, DIX, "en", None, "apertium-fra-eng.fra-eng.dix")
    assert [
        (one.word, one.part_of_speech, [(t.translation, t.grammar) for t in one.translations])
        for one in senses
    ] == [
        ("bank", "noun", [("banque", "noun f"), ("rive", "noun f")]),
        ("bank", "verb", [("mettre en banque", "verb")]),
        ("taxi", "noun", [("taxi", "noun m")]),
        ("truck", "noun", [("camion", "noun m")]),
    ]
    first = senses[0].translations[0]
    assert (first.target_language, first.note) == ("fr", "money")
    assert omitted["entries for the other direction"] == ["berge - bank (line 7)"]
    assert list(map(len, omitted.values())) == [1, 1, 2, 1]


def test_the_target_region_selects_a_variant():
    assert ("car", "char") in pairs(read(dix, DIX, "en", "fr-CA", "fr-en.dix")[0])


def test_left_is_the_source_where_the_name_gives_no_languages():
    assert pairs(read(dix, DIX, "fr", "en", "my-new.dix")[0])[:2] == [
        ("banque", "bank"),
        ("berge", "bank"),
    ]
    with pytest.raises(InputError, match="--lang one of: en, fr"):
        read(dix, DIX, "de", "en", "fra-eng.dix")


def doubling(first):
    return f'<pardef n="0">{first}</pardef>' + "".join(
        f'<pardef n="{n + 1}"><e><par n="{n}"/><par n="{n}"/></e></pardef>' for n in range(60)
    )


@pytest.mark.parametrize(
    ("paradigms", "message"),
    [
        ('<pardef n="a"><e><par n="a"/></e></pardef>', "line 1: no paradigm 'a'"),
        (doubling("<e><i/></e><e><i/></e>"), "line 1: .*too many"),
        (doubling("<e><i>a</i></e>"), "line 1: .*too many"),
        ("", "monolingual"),
    ],
    ids=["cycle", "many", "long", "monolingual"],
)
def test_unfit_dictionaries_are_refused(paradigms, message):
    with pytest.raises(InputError, match=message):
        read(dix, dictionary("<e><p><l>cats</l><r>cat{n}{pl}</r></p></e>", paradigms))


WORDS = st.from_regex(r"[a-zé&][a-z]{1,3}( [a-z]{1,3})?", fullmatch=True)


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["", "LR", "RL"])), max_size=4))
def test_any_entries_are_read_in_both_directions(rows):
    def side(word):
        return word.replace("&", "&amp;").replace(" ", "<b/>") + "{n}"

    content = dictionary(
        "".join(f'<e r="{r}"><p><l>{side(a)}</l><r>{side(b)}</r></p></e>' for a, b, r in rows)
    )
    forward, backward = (read(dix, content, lang, None, "eng-spa.dix")[0] for lang in ("en", "es"))
    assert set(pairs(forward)) == {(a, b) for a, b, r in rows if r != "RL"}
    assert set(pairs(backward)) == {(b, a) for a, b, r in rows if r != "LR"}


def test_a_real_dictionary_gives_the_pairs_that_lttoolbox_expands(data, unavailable):
    if not shutil.which("lt-expand"):
        unavailable("lttoolbox is not installed")
    file = str(data / "apertium-fra-eng/fra-eng.dix")
    expected = set()
    for line in subprocess.check_output(["lt-expand", file], encoding="utf-8").splitlines():
        if ":>:" not in line and "__REGEXP__" not in line:
            sides = re.sub(r"<\w+>|#|\\", "", line.replace(":<:", ":")).split(":")
            if len(sides) == 2 and all(re.search(r"\w", side) for side in sides):
                expected.add(tuple(" ".join(side.split()) for side in reversed(sides)))
    assert len(expected) > 10_000
    assert set(pairs(dix.read(file, "en", "fr", "utf-8", Omissions()))) == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.TBX", b"", "tbx"),
        ("a.csv.gz", b"", "glossary"),
        ("a.xml", b'<?xml version="1.0"?>\n<!-- <tbx> -->\n<dictionary>', "dix"),
        ("a.gz", gzip.compress(b"<unk>\tinconnu\n", mtime=0), "glossary"),
        ("a.xml", b'<?xml version="1.0"?><tmx>a,b', None),
        ("a", b'{"a": 1, "b": 2}', None),
        ("a.txt", b"Just words\n", None),
    ],
)
def test_a_format_is_told_by_suffix_or_opening(name, content, expected):
    Path(name).write_bytes(content)
    assert detect.format_of(name) == expected
