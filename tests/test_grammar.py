"""The built-in taggers, on prose and on the text that memories hold."""

import subprocess
import sys
from importlib import resources

import numpy as np
import pytest

from lexbuilder.grammar import tagger
from lexbuilder.grammar.model import built_in
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut


def analysis(code, text, word):
    [tokens] = Tagger(Language(code), built_in(code)).read([text])
    return next((one.lemma, one.tag) for one in tokens if one.spelling.strip() == word)


@pytest.mark.parametrize(
    ("code", "text", "word", "lemma", "tag"),
    [
        ("en", "She left the room.", "left", "leave", "verb"),
        ("en", "Turn to the left.", "left", "left", "noun"),
        ("en", "He bought a saw.", "saw", "saw", "noun"),
        ("en", "She leaves the room.", "leaves", "leave", "verb"),
        ("en", "The leaves are green.", "leaves", "leaf", "noun pl"),
        ("en", "They are meeting us.", "meeting", "meet", "verb ger"),
        ("en", "The meeting was short.", "meeting", "meeting", "noun"),
        ("en", "could not open file %s", "open", "open", "verb inf"),
        ("en", "could not open file %s", "%s", "", ""),
        ("en", "Close window", "Close", "close", "verb inf"),
        ("en", "Replication slot", "slot", "slot", "noun"),
        ("en", "DELETE ALL THE FILES", "FILES", "file", "noun pl"),
        ("en", "Changes in Working Conditions", "Conditions", "condition", "noun pl"),
        ("en", "The WHO says so.", "WHO", "WHO", "proper-noun"),
        ("en", "Camels carry MERS, they say.", "MERS", "MERS", "proper-noun"),
        ("en", "Two ﬁsh and three ﬂies", "ﬂies", "fly", "noun pl"),
        ("en", "Two shelf\u200cfuls and two car\u00adpets", "car\u00adpets", "carpet", "noun pl"),
        ("fr", "Les nouvelles mesures sont prises.", "nouvelles", "nouveau", "adjective"),
        ("fr", "La moyenne est basse.", "moyenne", "moyenne", "noun f"),
        ("fr", "La présidente a parlé.", "présidente", "présidente", "noun f"),
        ("fr", "Elle a fermé les portes du magasin.", "portes", "porte", "noun f pl"),
        ("fr", "Elle a fermé les portes du magasin.", "du", "du", "preposition"),
        ("de", "Klicken Sie auf die Schaltfläche.", "Klicken", "klicken", "verb"),
        ("de", "Fehler beim Lesen der Datei", "Lesen", "Lesen", "noun nt"),
        ("de", "ungültiger Tabellenname", "Tabellenname", "Tabellenname", "noun m"),
        (
            "de",
            "alle Operatorfamilien anzeigen",
            "Operatorfamilien",
            "Operatorfamilie",
            "noun f pl",
        ),
        ("de", "RECHNUNG", "RECHNUNG", "Rechnung", "noun f"),
        ("es", "Las vacunas son seguras.", "vacunas", "vacuna", "noun f pl"),
        ("it", "Le leggi sono chiare.", "leggi", "legge", "noun f pl"),
        ("pt", "As casas são novas.", "novas", "novo", "adjective"),
        ("nl", "Het huis is verkocht.", "huis", "huis", "noun nt"),
        ("ru", "Он читает новую книгу.", "книгу", "книга", "noun f"),
    ],
)
def test_the_lemma_follows_the_tag(code, text, word, lemma, tag):
    assert analysis(code, text, word) == (lemma, tag)


def test_tags_depend_on_the_segment_alone(monkeypatch):
    language = Language("en")
    sample = resources.files("lexbuilder.sample") / "sample.en.txt"
    lines = ["", "ALL IN", "CAPITALS", *sample.read_text("utf-8").splitlines()[:60], "", "!"]
    own = Tagger(language, built_in("en"))
    together = own.read(lines)
    assert together == [own.read([line])[0] for line in lines]
    spellings, tokens, lengths = cut(language, lines)
    whole = own.tag(spellings.to_list(), tokens, lengths)
    monkeypatch.setattr(tagger, "_BLOCK_TOKENS", 50)
    monkeypatch.setattr(tagger, "_PIECE_TOKENS", 7)
    assert np.array_equal(own.tag(spellings.to_list(), tokens, lengths), whole)


def test_tagging_loads_no_heavy_library():
    script = """
import sys
from lexbuilder.grammar.model import built_in
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.text.language import Language
Tagger(Language("de"), built_in("de")).read(["Die Frobnikationen laufen."])
print(*{"sklearn", "scipy", "numba", "simplemma", "wordfreq"} & set(sys.modules))
"""
    assert not subprocess.check_output([sys.executable, "-c", script]).strip()


def test_the_models_are_small_and_credited():
    folder = resources.files("lexbuilder.grammar") / "models"
    files = [file for file in folder.iterdir() if file.name.endswith(".npz")]
    assert len(files) == 8
    assert sum(len(file.read_bytes()) for file in files) < 15_000_000
    assert all(file.name in (folder / "README.md").read_text("utf-8") for file in files)
