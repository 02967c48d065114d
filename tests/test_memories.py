"""Memories and corpora as other tools write them: regions, inline codes, entities and keys."""

import json

import pytest
from test_parallel import PAIRS, counts, table, tmx

from lexbuilder import InputError

EN_FR = ("--lang", "en", "--to", "fr")


def tagged(*tags):
    """A unit for each of PAIRS, under these tags in turn."""
    return [dict(zip(tags[n % len(tags)], pair, strict=True)) for n, pair in enumerate(PAIRS)]


def stored(lexicon, word):
    return [
        line.left_context + line.form + line.right_context for line in lexicon.concordance(word)
    ]


@pytest.mark.parametrize(
    ("tags", "srclang", "options", "said"),
    [
        ([("en", "fr"), ("en-US", "fr-FR")], "en", EN_FR, "fr and fr-FR are read together as fr"),
        ([("en", "fr"), ("en-US", "fr-FR")], "en", (), "en and en-US are read together as en"),
        ([("en-GB", "fr-FR"), ("en_us", "fr-FR")], "*all*", EN_FR, "en-GB and en-US are read"),
        ([("en-GB", "fr"), ("en-US", "fr"), ("en", "fr")], "en-US", (), "en, en-GB and en-US"),
    ],
)
def test_a_language_takes_its_regions_together(local, run, write, tags, srclang, options, said):
    done = run("ingest", write("a.tmx", tmx(tagged(*tags), srclang)), *options)
    assert said in done.err and "Kept 5 pairs" in done.out
    assert counts(local) == {"house": 3, "flower": 3, "red": 2, "blue": 2}
    assert local.target(None) == "fr"


def test_a_unit_with_two_source_regions_counts_once_in_the_files_own(local, write):
    unit = {"en-GB": "A colour", "en-US": "A color", "fr": "Une couleur"}
    assert local.ingest(write("a.tmx", tmx([unit], "en-US"))).pairs.added == 1
    assert counts(local) == {"color": 1}


@pytest.mark.parametrize("to", [None, "en-GB"])
def test_a_memory_may_go_from_one_region_to_another(local, write, to):
    units = [{"en-US": "A truck", "en-GB": "A lorry"}, {"en-GB": "A lift"}]
    local.ingest(write("a.tmx", tmx(units, "en-US")), to=to)
    assert (counts(local), local.target(None)) == ({"truck": 1}, "en-GB")


def test_a_bare_target_stays_apart_from_a_region_in_the_same_units(local, write):
    units = [{"en": "A train", "pt": "Um comboio", "pt-BR": "Um trem"}]
    units += [{"en": "A bus", "pt-BR": "Um ônibus"}]
    assert local.ingest(write("a.tmx", tmx(units)), to="pt").pairs.added == 1


@pytest.mark.parametrize(
    ("tags", "lang", "message"),
    [
        ([("en", "fr"), ("en", "fr-FR"), ("en", "fr-CA")], "en", "--to from: fr-ca, fr-fr"),
        ([("zh-CN", "fr"), ("zh-TW", "fr")], "zh", "several scripts.*--lang from: zh-cn, zh-tw"),
        ([("en", "fr")], None, "--lang from: en, fr"),
    ],
)
def test_what_cannot_be_taken_together_is_asked(local, write, tags, lang, message):
    with pytest.raises(InputError, match=message):
        local.ingest(write("a.tmx", tmx(tagged(*tags), "*all*")), lang=lang, to="fr")


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('The trans<bpt i="1" type="1"/>lation<ept i="1"/> file', "The translation file"),
        ('<bpt i="1">&lt;b&gt;</bpt>f<ept i="1">&lt;/b&gt;</ept>ile', "file"),
        ('fi<ept i="1">}</ept><bpt i="2">{\\i </bpt>le', "file"),
        ('fi<it pos="begin">&lt;i&gt;</it>le', "file"),
        ("fi<ph>&lt;/span&gt;</ph>le", "file"),
        ('fi<ut>&lt;cf size="9"&gt;</ut>le', "file"),
        ('old<ph x="1"/>file', "old file"),
        ('old<ph type="lb"/><bpt i="1"/>file', "old file"),
        ('old<ept i="1">&lt;/td&gt;</ept><bpt i="2">&lt;td&gt;</bpt>file', "old file"),
        ('Name<ept i="1"/>File', "Name File"),
        ('old<bpt i="1" type="fnote">{<sub>a <ph/>note</sub></bpt>file', "old file"),
        ("&amp;Open the file", "Open the file"),
        ("Save the file ~As", "Save the file As"),
        ("The R&amp;D file", "The R&D file"),
        ("The user&amp;apos;s file", "The user's file"),
    ],
)
def test_a_word_is_divided_only_where_a_reader_would_see_a_gap(local, write, segment, text):
    local.ingest(write("a.tmx", tmx([{"en": segment, "fr": "Le fichier"}])))
    assert stored(local, "file") == [text]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"seg>", b"p>", "its units have no <seg>"),
        (b"xml:lang", b"xml:id", "its units name no language"),
        (b"tu", b"un", "no translation units"),
    ],
)
def test_a_memory_with_no_segments_says_what_it_lacks(run, write, old, new, message):
    memory = tmx(tagged(("en", "fr"))).replace(old, new)
    assert message in run("ingest", write("a.tmx", memory), *EN_FR, code=1).err


MOSES = "l&apos; eau de l&#39; usine , qu&#x27; il a &quot; purifi&eacute;e &quot;"


@pytest.mark.parametrize(
    ("name", "content", "to"),
    [
        ("a.txt", MOSES, None),
        ("a.jsonl", json.dumps({"text": MOSES}), None),
        ("a.tsv", f"{MOSES}\tthe water of the plant", "en"),
    ],
)
def test_entities_are_read_as_their_characters(local, write, name, content, to):
    local.ingest(write(name, content), lang="fr", to=to)
    assert counts(local) == {"eau": 1, "usine": 1, "purifier": 1}
    assert stored(local, "eau") == ["l' eau de l' usine , qu' il a \" purifiée \""]


def test_entities_move_none_of_the_users_links(local, write):
    files = write("a.fr", "l&apos; eau&nbsp;! froide\n"), write("a.en", "the cold water\n")
    local.build(files, lang="fr", to="en", alignments=write("links", "0-0 1-2 2-1\n"))
    assert local.entry("froid").senses[0].translations[0].translation == "cold"


def records(ours, theirs, **others):
    return table([json.dumps({**others, ours: en, theirs: fr})] for en, fr in PAIRS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", records("text", "translation", source="europarl")),
        (
            "a.jsonl",
            '{"translation": "Seul", "source": "web"}\n'
            + records("text", "translation", source="web"),
        ),
        ("a.jsonl", records("text", "fr", source="europarl")),
        ("a.jsonl", records("source_text", "target_text", source="en", target="fr")),
        ("a.tsv", table([("source", "text", "translation"), *(("news", *p) for p in PAIRS)])),
    ],
    ids=["text", "a missing key", "text and fr", "source_text", "table"],
)
def test_where_text_comes_from_is_not_taken_for_the_text(local, write, name, content):
    local.ingest(write(name, content), lang="en", to="fr")
    assert counts(local) == {"house": 3, "flower": 3, "red": 2, "blue": 2}


def test_a_side_of_labels_is_refused(run, write):
    content = records("input", "translation", source="europarl")
    error = run("ingest", write("a.jsonl", content), *EN_FR, code=1).err
    assert "source column repeats labels such as 'europarl'" in error


@pytest.mark.parametrize(
    ("suffix", "content", "kind"),
    [
        ("properties", "a.b: The bank\n", "messages under keys"),
        ("txt", "# Dialogs\ndialog.bank=The bank\ndialog.river = The river\n", "messages"),
        ("txt", '/* A */\n"bank" = "The bank";\n"river" = "The river";\n', "messages"),
        ("srt", "1\n00:00:01,000 --> 00:00:02,000\nThe bank is shut.\n", "subtitles"),
        ("txt", "1\n00:00:01,000 --> 00:00:02,000\nThe bank is shut.\n", "subtitles"),
        ("txt", "WEBVTT\n\n00:01.000 --> 00:02.000\nThe bank is shut.\n", "subtitles"),
    ],
)
def test_files_that_match_by_key_or_time_are_not_paired_by_line(run, write, suffix, content, kind):
    files = [write(f"a.{code}.{suffix}", content) for code in ("en", "fr")]
    assert f"it holds {kind}" in run("ingest", *files, *EN_FR, code=1).err
    assert f"it holds {kind}" in run("ingest", files[0], "--lang", "en", code=1).err


def test_lines_that_are_empty_on_one_side_only_are_named(run, write):
    english = write("e.en", "The valve leaks.\n\nThe pump stops.\nThe hose bursts.\n\n")
    french = write("e.fr", "La vanne fuit.\nLe filtre est sale.\nLa pompe cale.\n \n\n")
    told = run("ingest", english, french, *EN_FR).out
    assert "e.en, from line 2: 1 pair" in told and "e.fr, from line 4: 1 pair" in told
    assert "line 5" not in told
