"""The Apertium export, checked by compiling it against the installed English-Spanish pair."""

import re
import shutil
import subprocess
from functools import cache
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from lexbuilder import Lexicon
from lexbuilder.errors import InputError
from lexbuilder.formats.apertium import pair
from lexbuilder.formats.apertium.modes import find_mode
from lexbuilder.methods.translation import cues

TOPICS = {
    "bate": [
        [("player", "jugador"), ("captain", "capitán"), ("boy", "chico"), ("coach", "entrenador")],
        [("ball", "pelota"), ("glove", "guante"), ("helmet", "casco")],
        [("stadium", "estadio"), ("match", "partido"), ("team", "equipo"), ("league", "liga")],
    ],
    "murciélago": [
        [("owl", "búho"), ("snake", "serpiente"), ("spider", "araña"), ("fox", "zorro")],
        [("cave", "cueva"), ("insect", "insecto"), ("wing", "ala")],
        [("night", "noche"), ("forest", "bosque"), ("tree", "árbol"), ("moon", "luna")],
    ],
}
SPORT, CAVE = "He hit the ball with a bat.", "The bat is in the cave."
UNTOUCHED = [
    CAVE,
    "The bats are in the cave.",
    "I saw a bat.",
    "He lost the ball. A bat came.",
    "Is that the bat? The ball is red.",
    "The ball is near the zorkish high school, and the bank has nuclear power.",
]


@pytest.fixture(scope="module")
def mode(unavailable):
    found = find_mode("en", "es", None)
    if not (found and all(map(shutil.which, ["lt-comp", "lt-append", "lt-print", "lrx-comp"]))):
        unavailable("no Apertium: install apertium-eng-spa and the packages in docs/apertium.md")
    # Reading the pair's dictionaries would take most of each test's time.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pair, "_load", cache(pair._load))
        yield found


@pytest.fixture
def local(local, write):
    """A lexicon with no text, whose one entry the pair has already."""
    local.import_file(write("terms.tsv", "cave\tcueva\n"), lang="en", to="es")
    return local


def translate(sentences):
    command = ["apertium", "eng-spa"]
    text = "\n\n".join(sentences) + "\n"
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return [" ".join(line.split()) for line in done.stdout.split("\n\n")]


def follow_readme(folder, sentences, name="PAIR"):
    folder = Path(folder)
    [commands] = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
    (folder / "input.txt").write_text("\n\n".join(sentences) + "\n")
    command = ["sh", "-ec", commands.replace("PAIR", name)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [" ".join(one.split()) for one in done.stdout.partition("\n")[2].split("\n\n")]


def omitted(done):
    return {re.sub(r" s\d+:", ":", n): one.reason for one in done.omitted for n in one.names}


def add(lexicon, word, *translations, part=None):
    label = translations[0] if translations else "untranslated"
    lexicon.add(word, label, to="es", part_of_speech=part, translations=translations)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bats")
    english, spanish = [], []
    for bat, slots in TOPICS.items():
        for (who, quien), (what, que), (where, donde) in product(*slots):
            english.append(f"The {who} saw the {what} and the bat in the {where}.")
            spanish.append(f"El {quien} vio el {que} y el {bat} en el {donde}.")
            english.append(f"The {where} has a {what} for the {who}.")
            spanish.append(f"El {donde} tiene un {que} para el {quien}.")
    (folder / "bats.en").write_text("\n".join(english))
    (folder / "bats.es").write_text("\n".join(spanish))
    with Lexicon(folder / "lexicon.db") as lexicon:
        lexicon.build([folder / "bats.en", folder / "bats.es"], lang="en", to="es")
        lexicon.induce(["bat"], senses=2)
        lexicon.translate(["bat"])
    return folder / "lexicon.db"


@pytest.fixture
def bats(built):
    """The lexicon, in which the club is approved, and the id of the animal."""
    with Lexicon(shutil.copy(built, "lexicon.db")) as lexicon:
        [entry] = lexicon.select(words=["bat"])
        ids = {sense.translations[0].translation: sense.sense_id for sense in entry.senses}
        lexicon.edit(ids["bate"], translations=["bate {noun m}"])
        lexicon.approve(ids["bate"])
        yield lexicon, ids["murciélago"]


def test_the_translation_changes_where_it_should_and_nowhere_else(mode, bats, run):
    folder = "Ana's lexicon & $HOME"
    run("export", folder, "--format", "apertium")
    changing = [SPORT, "Bats and gloves are here.", "THE BALL AND THE BAT", "A ball zorks the bat."]
    before = translate(changing + UNTOUCHED)
    after = follow_readme(folder, changing + UNTOUCHED)
    assert after[len(changing) :] == before[len(changing) :]
    for old, new in zip(before[: len(changing)], after, strict=False):
        assert old != new
        assert new == (
            old.replace("murciélago", "bate")
            .replace("Murciélago", "Bate")
            .replace("MURCIÉLAGO", "BATE")
        )


def test_a_rejected_sense_keeps_the_pairs_translation_when_the_text_is_gone(mode, bats):
    lexicon, animal = bats
    lexicon.reject(animal)
    lexicon.remove_corpus(lexicon.status().corpora[0].name)
    lexicon.export("out", format="apertium")
    sport, *others = follow_readme("out", [SPORT, *UNTOUCHED])
    assert "bate" in sport
    assert others == translate(UNTOUCHED)


def test_senses_that_a_json_export_left_behind_keep_the_pairs_translation(mode, bats):
    bats[0].export("a.json")
    with Lexicon("restored.db") as restored:
        restored.import_file("a.json")
        restored.export("out", format="apertium")
    sport, *others = follow_readme("out", [SPORT, CAVE, "A bat came."])
    assert "bate" in sport
    assert others == translate([CAVE, "A bat came."])


def test_each_approved_sense_takes_its_own_translation(mode, bats):
    lexicon, animal = bats
    lexicon.edit(animal, translations=["vampiro", "quiróptero {m}"])
    lexicon.approve(animal)
    done = lexicon.export("out", format="apertium")
    sport, cave = follow_readme("out", [SPORT, CAVE])
    assert ("bate" in sport, "vampiro" in cave) == (True, True)
    assert list(omitted(done)) == ["bat: quiróptero"]


def test_grammar_comes_from_the_pair_and_other_forms_follow(mode, local):
    add(local, "house", "edificio")
    add(local, "buy", "adquirir")
    add(local, "red", "colorado", part="adjective")
    add(local, "book", "tomo {m}")
    add(local, "dog", "chuchiz {f}")
    add(local, "car", "coche de caballos {m}")
    add(local, "eat", "zampuzar", part="verb")
    add(local, "school", "academia")
    add(local, "tax", "impuesto")
    done = local.export("out", format="apertium")
    expected = {
        "The red houses": "Los edificios colorados",
        "We bought the books": "Adquirimos los tomos",
        "The dogs eat": "Las chuchices zampuzan",
        "The car": "El coche de caballos",
        "The cars": "Los coches de caballos",
        "The school": "La academia",
        "The taxes": "Los impuestos",
    }
    kept = ["The high school", "I want to book a room"]
    assert follow_readme("out", [*expected, *kept]) == [*expected.values(), *translate(kept)]
    assert omitted(done) == {}


def test_words_and_terms_that_the_analyser_lacks_are_added(mode, local):
    add(local, "wax seal", "sello oficial de cera {noun m}", part="noun")
    add(local, "pangolin", "pangolín {noun m}", part="noun")
    add(local, "zoonotic", "zoonótico {adjective}", part="adjective")
    add(local, "Danube", "Danubio {proper-noun m}", part="proper-noun")
    add(local, "zork out", "comer {verb}", part="verb")
    done = local.export("out", format="apertium")
    expected = {
        "The red wax seal": "El sello oficial de cera rojo",
        "The wax seals": "Los sellos oficiales de cera",
        "The pangolin": "El pangolín",
        "The zoonotic diseases": "Las enfermedades zoonóticas",
        "The Danube": "El Danubio",
    }
    kept = ["The wax and the seal", *UNTOUCHED]
    assert follow_readme("out", [*expected, *kept]) == [*expected.values(), *translate(kept)]
    assert list(omitted(done)) == ["zork out: comer"]


def test_a_translation_of_another_part_of_speech_serves_where_the_pair_has_that(mode, local):
    add(local, "book", "apartar {verb}", part="noun")
    add(local, "dog", "canino {adjective}", part="noun")
    done = local.export("out", format="apertium")
    booked, book = follow_readme("out", ["I want to book a room", "The book"])
    assert ("apartar" in booked, book) == (True, "El libro")
    assert "another part of speech" in omitted(done)["dog: canino"]


def test_the_pairs_own_rules_outlast_a_new_default(mode, local):
    sentences = ["He has the power.", "We use nuclear power."]
    plain, ruled = translate(sentences)
    assert "energía" in ruled and "energía" not in plain
    add(local, "power", "autoridad", part="noun")
    local.export("out", format="apertium")
    assert follow_readme("out", sentences) == ["Tiene la autoridad.", ruled]


def test_special_characters_stay_text(mode, local):
    texts = {
        "dog": "I+D & <b>",
        "cat": "a/b ^c$ [d] \\e",
        "car": "\"x\" 'y' @z *w C#",
        "book": "`id`",
    }
    for word, text in texts.items():
        add(local, word, f"{text} {{noun m}}")
    add(local, "house", "a~b {noun m}")
    add(local, "a<b", "cosa {noun f}")
    done = local.export("out", format="apertium")
    assert follow_readme("out", [f"the {word}" for word in texts]) == [
        f"El {text}" for text in texts.values()
    ]
    assert set(omitted(done)) >= {"house: a~b", "a<b: cosa"}


def test_what_cannot_be_exported_is_named_and_the_rest_still_builds(mode, local):
    add(local, "zork", "cosa")
    add(local, "house", "chuchiz")
    add(local, "dog", "comer")
    add(local, "car")
    reasons = omitted(local.export("out", format="apertium"))
    assert "does not know" in reasons.pop("zork: cosa")
    assert "not known" in reasons.pop("house: chuchiz")
    assert "another part of speech" in reasons.pop("dog: comer")
    assert list(reasons.values()) == ["senses with no translation"]
    assert follow_readme("out", UNTOUCHED) == translate(UNTOUCHED)


def test_a_maintainer_gets_only_what_the_pair_lacks(mode, write, run):
    terms = write("terms.tsv", "casa\tdwelling\ncueva\tcave\n")
    run("import", terms, "--lang", "es", "--to", "en")
    run("export", "out", "--format", "apertium", "--missing-only", "--pair", "spa-eng")
    pieces = {path.stem: path.read_text() for path in Path("out").glob("*.xml")}
    assert "cueva" not in "".join(pieces.values())
    [entry] = ElementTree.fromstring(f"<section>{pieces['bilingual-entries']}</section>")
    assert (entry.get("r"), entry.findtext("p/l"), entry.findtext("p/r")) == (
        "RL",
        "dwelling",
        "casa",
    )
    Path("rules.lrx").write_text(
        f"<lrx><def-seqs>{pieces['selection-sequences']}</def-seqs>"
        f"<rules>{pieces['selection-rules']}</rules></lrx>"
    )
    subprocess.run(["lrx-comp", "rules.lrx", "rules.bin"], check=True, capture_output=True)
    unit = b"^casa<n><f><sg>/house<n><sg>/dwelling<n><sg>$"
    chosen = subprocess.run(["lrx-proc", "-m", "rules.bin"], input=unit, capture_output=True)
    assert chosen.stdout == b"^casa<n><f><sg>/dwelling<n><sg>$"


def test_gender_and_number_are_dropped_in_the_other_direction(mode, write, run):
    terms = write("terms.tsv", "perro\thound\ncrisis\temergency\n")
    run("import", terms, "--lang", "es", "--to", "en")
    run("export", "out", "--format", "apertium")
    assert follow_readme("out", ["Los perros ven la crisis."]) == ["The hounds see the emergency."]


def test_rules_that_are_compiled_in_parts_still_hold(mode, bats):
    lexicon, _ = bats
    add(lexicon, "glass", "gafas")
    lexicon.export("out", format="apertium")
    script = Path("out/build.sh")
    script.write_text(re.sub(r"cost > \d+", "cost > 0", script.read_text()))
    sport, *others = follow_readme("out", [SPORT, CAVE, "The glass"])
    assert Path("out/compiled/sel.2.bin").exists()
    assert ("bate" in sport, others) == (True, translate([CAVE, "The glass"]))


def test_without_a_pair_what_is_known_is_written(mode, bats, monkeypatch):
    lexicon, _ = bats
    add(lexicon, "house", "edificio {noun m}")
    add(lexicon, "dog", "chucho {noun}")
    add(lexicon, "buy", "adquirir {verb}")
    with monkeypatch.context() as patch:
        patch.setenv("APERTIUM_DATADIR", "nowhere")
        done = lexicon.export("out", format="apertium")
        with pytest.raises(InputError, match="No Apertium pair from en to es"):
            lexicon.export("out", format="apertium", missing_only=True)
    assert set(omitted(done)) == {"bat: bate", "house: edificio", "dog: chucho", "buy: adquirir"}
    kept = [CAVE, "The houses", "The balls and the bats"]
    house, sport, *others = follow_readme("out", ["The house", SPORT, *kept], "eng-spa")
    assert (house, "bate" in sport, others) == ("El edificio", True, translate(kept))


def test_the_users_files_are_never_replaced(local, write, run, monkeypatch):
    monkeypatch.setenv("APERTIUM_DATADIR", "nowhere")
    add(local, "house", "edificio {noun m}")

    def contents():
        return {path.name: path.read_bytes() for path in Path("out").iterdir()}

    write("out/notes.txt", "mine")
    write("out/sel.lrx", "mine too")
    assert "sel.lrx is not from" in run("export", "out", "--format", "apertium", code=1).err
    assert contents() == {"notes.txt": b"mine", "sel.lrx": b"mine too"}
    run("export", "out", "--format", "apertium", "--force")
    first = contents()
    run("export", "out", "--format", "apertium")
    assert contents() == first
    assert first["notes.txt"] == b"mine" and b"edificio" in first["bil.dix"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-"], "Name a folder"),
        (["no/such"], "there is no folder"),
        (["out", "--pair", "spa-eng"], "no Apertium mode from en to es"),
        (["out", "--pair", "eng-spa.mode"], "no bilingual dictionary"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(local, write, run, arguments, message):
    add(local, "house", "edificio {noun m}")
    write("eng-spa.mode", "cat")
    assert message in run("export", *arguments, "--format", "apertium", code=1).err
    assert not Path("out").exists()


def test_a_pair_is_found_by_its_languages_its_name_or_its_folder(write, monkeypatch):
    for name in ("spa-eng", "spa-eng_US", "spa-eng-tagger", "es-pt"):
        write(f"data/modes/{name}.mode", "lt-proc data/apertium-x/x.bin")
    write("data/apertium-x/x.bin", "")
    write("checkout/modes/fra-eng.mode", "")
    monkeypatch.setenv("APERTIUM_DATADIR", "data")
    assert find_mode("es", "en", None).stem == "spa-eng"
    assert find_mode("es", "en-US", None).stem == "spa-eng_US"
    assert find_mode("es", "en", "spa-eng_US").stem == "spa-eng_US"
    assert find_mode("es", "pt-BR", "data/apertium-x").stem == "es-pt"
    assert find_mode("fr", "en", "checkout").stem == "fra-eng"
    assert find_mode("fr", "en", None) is None


def test_a_cue_is_a_word_that_the_other_senses_lack():
    labels = np.repeat([0, 1], [30, 10])
    own, shared, once = range(30, 36), range(0, 40, 2), [39]
    rows = np.concatenate([own, shared, once])
    features = np.repeat([0, 1, 2], [len(own), len(shared), len(once)])
    found = cues.learn(rows, features, labels, np.ones(40), np.zeros(40, bool), default=0)
    assert [(cue.feature, cue.label) for cue in found] == [(0, 1)]
