"""Reading parallel text: line-aligned files, tables, TMX and the user's own alignments."""

import json
from pathlib import Path

import pytest

from lexbuilder import InputError, Lexicon, NotFoundError
from lexbuilder.records.results import PairCounts

PAIRS = [
    ("The red house", "La maison rouge"),
    ("The blue house", "La maison bleue"),
    ("A red flower", "Une fleur rouge"),
    ("A blue flower", "Une fleur bleue"),
    ("The house and the flower", "La maison et la fleur"),
]


def tmx(units, srclang="en", encoding="UTF-8"):
    """Each unit maps language tags to the XML of a segment."""
    body = "".join(
        f'<tu tuid="u{number}">'
        + "".join(f'<tuv xml:lang="{tag}"><seg>{xml}</seg></tuv>' for tag, xml in unit.items())
        + "</tu>\n"
        for number, unit in enumerate(units, 1)
    )
    header = f'<?xml version="1.0" encoding="{encoding}"?>\n<tmx version="1.4">'
    return f'{header}<header srclang="{srclang}"/><body>\n{body}</body></tmx>'.encode(encoding)


def units(source="en", target="fr"):
    return [{source: english, target: french} for english, french in PAIRS]


def table(pairs, separator="\t", end="\n"):
    return "".join(separator.join(pair) + end for pair in pairs)


def counts(lexicon):
    return dict(lexicon.sql("SELECT word, frequency FROM word_counts").rows)


def best(lexicon, word, to="fr"):
    [sense] = lexicon.entry(word).senses
    return next(one for one in sense.translations if one.target_language == to)


FILES = {
    "aligned": {"a.en": table(p[:1] for p in PAIRS), "a.fr": table(p[1:] for p in PAIRS)},
    "named backwards": {"a.fr": table(p[1:] for p in PAIRS), "a.en": table(p[:1] for p in PAIRS)},
    "tsv": {"a.tsv": table(PAIRS)},
    "windows": {"a.txt": "\ufeff" + table([("Source", "Target"), ("", ""), *PAIRS], end="\r\n")},
    "columns swapped": {"a.tsv": table([("FR", "en-GB"), *(pair[::-1] for pair in PAIRS)])},
    "semicolons": {"a.csv": table(PAIRS, ";")},
    "semicolons and commas": {
        "a.csv": table([[f"{side}, 1, 2" for side in pair] for pair in PAIRS], ";")
    },
    "a tab in a cell": {"a.csv": table([('"The red\thouse"', PAIRS[0][1]), *PAIRS[1:]], ",")},
    "languages by name": {"a.csv": table([("French", "English"), *(p[::-1] for p in PAIRS)], ",")},
    "languages by their own names and long codes": {
        "a.csv": table([("Français", "eng"), *(pair[::-1] for pair in PAIRS)], ",")
    },
    "all sources, then all targets": {
        f"{stem}.{code}": table([pair[side]] for pair in part)
        for side, code in enumerate(["en", "fr"])
        for stem, part in [("a", PAIRS[:2]), ("b", PAIRS[2:])]
    },
    "more columns under a title": {
        "a.csv": "Exported,today\n,\n"
        + table([("Id", "FR", "Note", "EN"), *(("1", fr, "ok", en) for en, fr in PAIRS)], ",")
    },
    "line breaks and tabs in quoted cells": {
        "a.tsv": table(
            [
                ('"The red\n\nhouse"', '"La ""maison""\nrouge"'),
                ('"The blue\thouse"', PAIRS[1][1]),
                *PAIRS[2:],
            ]
        )
    },
    "quotes that never close": {
        "a.tsv": table(
            [(PAIRS[0][0], f'"{PAIRS[0][1]}'), (f'{PAIRS[1][0]}"', PAIRS[1][1]), *PAIRS[2:]]
        )
    },
    "json lines": {
        "a.jsonl": table([json.dumps({"translation": {"fr": fr, "en": en}})] for en, fr in PAIRS)
    },
    "json lines and leipzig": {
        "a.jsonl": table([json.dumps({"text": en})] for en, _ in PAIRS),
        "b.txt": table((str(number), fr) for number, (_, fr) in enumerate(PAIRS)),
    },
    "tmx": {"a.tmx": tmx(units())},
    "utf-16 with regions": {"a.xml": tmx(units("EN-US", "fr_FR"), "EN-US", "UTF-16")},
}


@pytest.mark.parametrize("files", FILES.values(), ids=FILES)
def test_every_format_gives_the_same_lexicon(local, write, files):
    built = local.build([write(*file) for file in files.items()], lang="en", to="fr")
    assert built.ingested.pairs == PairCounts(5, 0, 0, 0)
    assert counts(local) == {"house": 3, "flower": 3, "red": 2, "blue": 2}
    words = ["house", "flower", "red", "blue"]
    assert [best(local, word).translation for word in words] == ["maison", "fleur", "rouge", "bleu"]


def test_files_of_unequal_length_are_refused_with_both_counts(run, write):
    files = write("a.en", "one\ntwo\nthree\n"), write("a.fr", "un\ndeux\n")
    error = run("ingest", *files, "--lang", "en", "--to", "fr", code=1).err
    assert "a.en has 3 lines and a.fr has 2" in error
    assert not Path("lexicon.db").exists()


def test_a_translation_is_not_counted_as_its_source_language(run, write):
    files = write("a.en.txt", "one house\n"), write("a.fr.txt", "une maison\n")
    assert "Add --to fr" in run("ingest", *files, "--lang", "en", code=1).err
    run("build", *files, "--lang", "en", "--to", "fr")
    assert run("list", "--to", "fr-FR", "--json").json[0]["word"] == "house"


def test_skipped_pairs_are_counted_and_shift_nothing(lexicon, write):
    noise = [("", "Seul"), ("Alone", " "), ("Linux", "Linux"), PAIRS[0], ("Odd\rreturn", "Retour")]
    pairs = [PAIRS[0], *noise, *PAIRS[1:]]
    files = write("a.en", table(p[:1] for p in pairs)), write("a.fr", table(p[1:] for p in pairs))
    assert lexicon.build(files, lang="en", to="fr").ingested.pairs == PairCounts(6, 2, 1, 1)
    for example in best(lexicon, "flower").examples:
        for side, line in enumerate([example.source, example.target]):
            assert line.file == files[side]
            assert line.left_context + line.form + line.right_context == pairs[line.line - 1][side]


def test_a_memory_that_has_grown_adds_only_its_new_pairs(lexicon, write):
    lexicon.ingest(write("a.tsv", table(PAIRS)), lang="en", to="fr")
    grown = write("a.tmx", tmx([*units(), {"en": "A red house", "fr": "Une maison rouge"}]))
    assert lexicon.ingest(grown, to="fr").pairs == PairCounts(1, 0, 0, 5)
    again = lexicon.ingest("a.tmx")
    assert (again.corpus, again.skipped) == (None, {"a.tmx": "it has no new pairs"})
    lexicon.build()
    assert (counts(lexicon)["house"], best(lexicon, "house").translation) == (4, "maison")


def test_codes_placeholders_and_accelerators_are_never_words(local, write):
    segments = [
        ("Co_nnect", "Se _connecter"),
        ("&amp;Connect to %s (%1$d of {count})", "Connexion à %s (%1$d sur {count})"),
        ("(S)ave or (C)onnect", "(S)auver"),
        ("Dis&amp;connect", "&amp;Déconnecter"),
        ('<bpt i="1">&lt;b&gt;</bpt>Save<ept i="1">&lt;/b&gt;</ept> it', "Enregistrer"),
        ("first<ph>&lt;br/&gt;</ph>second <hi>third</hi>\\nfourth", "Premier"),
        ("&lt;span color='red'&gt;Save&lt;/span&gt; ${HOME} %(name)s", "Sauver"),
    ]
    local.ingest(write("a.tmx", tmx([{"en": a, "fr": b} for a, b in segments])))
    assert counts(local) == {
        "connect": 3,
        "disconnect": 1,
        "save": 3,
        **dict.fromkeys(["first", "second", "third", "fourth"], 1),
    }


def test_examples_keep_the_id_and_line_of_their_unit(local, write):
    local.build(write("a.tmx", tmx(units())))
    found = {(e.source.document, e.source.line) for e in best(local, "red").examples}
    assert found == {("u1", 3), ("u3", 5)}


def test_regions_stay_apart(lexicon, write):
    places = ["station", "bridge", "city"], ["estação", "ponte", "cidade"]
    both = [
        {"en": f"train {a}", "pt-BR": f"trem {b}", "pt-PT": f"comboio {b}"}
        for a, b in zip(*places, strict=True)
    ]
    write("a.tmx", tmx(both))
    with pytest.raises(InputError, match="Choose with --to from: pt-br, pt-pt"):
        lexicon.ingest("a.tmx", to="pt")
    for to in ("pt-BR", "pt_pt"):
        lexicon.build("a.tmx", to=to)
    assert [best(lexicon, "train", to).translation for to in ("pt-BR", "pt-PT")] == [
        "trem",
        "comboio",
    ]
    with pytest.raises(InputError, match="--to: pt-BR, pt-PT"):
        lexicon.tag("a train")


def test_one_code_cannot_gather_two_regions(local, write):
    local.ingest(write("br.tmx", tmx(units(target="pt-BR"))), to="pt")
    with pytest.raises(InputError, match="would mix pt-BR and pt-PT"):
        local.ingest(write("pt.tmx", tmx(units(target="pt-PT"))), to="pt")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", tmx(units())[:-30], "line 7: the XML is broken or cut short"),
        ("a.tmx", b'<!DOCTYPE tmx [<!ENTITY a "aaaa">]><tmx/>', "declares entities"),
        ("a.tmx", b"<tmx>" + b"<hi>" * 1000, "nest over 100 deep"),
        pytest.param("a.tmx", b'<tmx a="' + b"x" * 6_000_000, "a tag or comment", id="long tag"),
        ("a.tmx", b"<html/>", "this is a web page"),
        ("a.tmx", b"<martif/>", "opens with <martif>"),
        ("a.tmx", tmx(units(target="de")), "it has no 'fr'. Choose with --to from: de"),
        ("a.tsv", "one\tun\teins\n", "line 1: 3 columns"),
        ("a.csv", "en,fr\nYes, sir,Oui\n", "line 2: 3 columns"),
        ("a.txt", "1\tA house.\n", "leipzig holds one language"),
        ("a.jsonl", '{"en": "house", "de": "Haus"}', "line 1: no keys en and fr"),
        ("a.tsv", "Il est dans la maison et elle\tHe is in the house and she", "first side is in"),
        ("a.csv", "Yes, sir;Oui\n", "either commas or semicolons"),
        ("a.tsv", "en\tde\nhouse\tHaus\n", "its columns are en and de, not en and fr"),
        ("a.tsv", "house\t%s\n", "numbers and punctuation in its 'fr' text"),
        ("a.txt", "Only English here.\n", "no tabs"),
        ("a.tsv", "same\tsame\n", "no pair has text on both sides that differs"),
    ],
)
def test_bad_parallel_input_is_refused_with_its_cause(run, write, name, content, message):
    assert message in run("build", write(name, content), "--lang", "en", "--to", "fr", code=1).err
    assert not Path("lexicon.db").exists()


def test_the_users_own_alignments_are_followed_even_where_wrong(local, write):
    pairs = [("", "vide"), ("well-known house", "maison connue"), ("a big house .", "grand toit !")]
    file = write("a.tsv", table([*pairs, ("The house is big", "toit est grand")]))
    links = write("links", "\n0-1\n1-1 2-0\n3-0 1-2\n")
    local.build(file, lang="en", to="fr", alignments=links)
    assert [best(local, word).translation for word in ("house", "big")] == ["grand", "toit"]


@pytest.mark.parametrize(
    ("links", "message"),
    [("0-0\n", "ends before"), ("0-0\n0-0\n0-0\n", "goes on past"), ("0-0\n3-0\n", "line 2")],
)
def test_alignments_that_do_not_fit_are_refused(local, write, links, message):
    file = write("a.tsv", table(PAIRS[:2]))
    with pytest.raises(InputError, match=message):
        local.ingest(file, lang="en", to="fr", alignments=write("links", links))


def test_removing_the_parallel_text_takes_its_translations_away(demo, write):
    demo.ingest(write("more.txt", "The bank lends money."))
    demo.remove_corpus("demo")
    assert demo.sql("SELECT * FROM sense_translations").rows == []
    with pytest.raises(NotFoundError, match="No parallel text"):
        demo.translate()


def test_a_real_memory_is_read_whole(data):
    with Lexicon("lexicon.db") as lexicon:
        pairs = lexicon.build(data / "formats/tico19_en-fr.tmx").ingested.pairs
        assert pairs.added + pairs.repeated + pairs.untranslated == 200
        assert best(lexicon, "fever").translation == "fièvre"
