"""Approved terms at work: in `tag`, in hints for an engine, and in the check of a translation."""

import json
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from lexbuilder import InputError, NotFoundError
from lexbuilder.cli import app
from lexbuilder.records.hints import Hint, HintedLine

GLOSSARY = """en\tfr
SARS-CoV\tSRAS-CoV
SARS-CoV-2\tSRAS-CoV-2
clinical trial\tessai clinique
women\tfemmes
screening\tdépistage
driver's licence\tpermis de conduire
AIDS\tsida
"""


@pytest.fixture
def termbase(local, write):
    local.import_file(write("terms.tsv", GLOSSARY))
    return local


@pytest.fixture
def plants(local_demo):
    """The demo, with both senses of plant approved."""
    senses = {s.translations[0].translation: s for s in local_demo.entry("plant").senses}
    local_demo.approve(list(senses.values()))
    local_demo.edit(senses["usine"].sense_id, forbid=["fabrique"], definition='a "works"\nyard')
    return local_demo


def translations(lexicon, text, **options):
    return [(word.form, word.translation) for word in lexicon.tag(text, **options)]


def problems(lexicon, write, *pairs):
    files = [
        write(f"t.{code}", "\n".join(side) + "\n")
        for code, side in zip(("en", "fr"), zip(*pairs, strict=True), strict=True)
    ]
    return [(one.line, one.word, one.problem, one.found) for one in lexicon.check(files)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SARS-CoV-2 is not SARS-CoV.", [("SARS-CoV-2", "SRAS-CoV-2"), ("SARS-CoV", "SRAS-CoV")]),
        ("We know nothing of SARS-CoV-3.", []),
        ("Two CLINICAL TRIALS ended.", [("CLINICAL TRIALS", "essai clinique")]),
        ("The clinical-trial data came.", [("clinical-trial", "essai clinique")]),
        ("One woman and two women came.", [("woman", "femmes"), ("women", "femmes")]),
        ("They are screening people.", [("screening", "dépistage")]),
        ("Show your driver’s licences.", [("driver’s licences", "permis de conduire")]),
        ("The new drug aids the people who have AIDS.", [("AIDS", "sida")]),
    ],
)
def test_an_imported_term_works_at_once_with_no_corpus(termbase, text, expected):
    assert translations(termbase, text) == expected


@pytest.mark.parametrize("is_built_first", [True, False])
def test_a_term_is_the_only_sense_that_the_corpus_shows(local, write, sides, is_built_first):
    steps = [
        lambda: local.import_file(
            write("terms.tsv", "en\tfr\nrivers\tcours d'eau\nbank\tbanque\n")
        ),
        lambda: local.build(["c.en", "c.fr"], lang="en", to="fr"),
    ]
    for step in steps[::-1] if is_built_first else steps:
        step()
    [sense] = local.entry("rivers").senses
    assert (sense.status, sense.headword, sense.occurrences > 10) == ("approved", "rivers", True)
    assert [sense.status for sense in local.entry("bank").senses].count("approved") == 1
    found = translations(local, "The boat left the bank of the river.", approved_only=True)
    assert found == [("river", "cours d'eau")]


def test_a_term_that_fits_no_sense_still_wins_over_the_unreviewed(local_demo, write):
    local_demo.import_file(write("terms.tsv", "en\tfr\nseal\tjoint\n"))
    assert [sense.status for sense in local_demo.entry("seal").senses].count("proposed") == 2
    assert ("seal", "joint") in translations(local_demo, "The seal of the pump leaks.")


def test_hints_follow_the_sense(plants):
    lines = ["The workers went on strike at the car plant.", "Water the plant in its pot.", "No."]
    first, second, third = plants.hints(lines)
    [factory], [flower] = first.terms, second.terms
    assert (factory.translation, factory.grammar, factory.forbidden) == (
        "usine",
        "noun f",
        ["fabrique"],
    )
    assert first.text[factory.start : factory.end] == "plant"
    assert (flower.translation, flower.forbidden) == ("plante", [])
    assert (third.line, third.terms) == (3, [])


def test_a_sense_in_doubt_forces_nothing(local, write, run):
    local.import_file(write("terms.tsv", "en\tfr\nplant\tusine\nplant\tplante\n"))
    [[hint]] = (line.terms for line in local.hints("The plant is here."))
    assert (hint.translation, sorted(hint.alternatives)) == (None, ["plante", "usine"])
    assert run("hints", "--format", "inline", stdin="The plant.\n").out == "The plant.\n"
    assert problems(local, write, ("A plant.", "Une plante."), ("A plant.", "Un chat.")) == [
        (2, "plant", "missing", None)
    ]


def test_a_sense_that_is_ruled_out_is_neither_offered_nor_accepted(plants):
    source = "The workers went on strike at the car plant."
    [[hint]] = (line.terms for line in plants.hints(source))
    assert "plante" not in hint.alternatives
    [finding] = plants.check_pairs([(source, "Grève à l'usine."), (source, "Grève à la plante.")])
    assert (finding.line, finding.problem) == (2, "wrong-sense")


@pytest.mark.parametrize("word", ["beta-screening", "screening_test", "--screening", "a.screening"])
def test_a_part_of_a_longer_word_is_neither_forced_nor_missed(termbase, word):
    [[hint]] = (line.terms for line in termbase.hints(f"Use the {word} here."))
    assert (hint.translation, hint.alternatives) == (None, ["dépistage"])
    pairs = [(f"Use the {one} here.", "Utilisez-le ici.") for one in (word, "screening")]
    assert [finding.line for finding in termbase.check_pairs(pairs)] == [2]


def test_a_noun_is_not_asked_of_a_verb(plants):
    assert not list(plants.check_pairs([("They are planting trees.", "Ils sèment des arbres.")]))


def test_a_term_with_other_words_among_its_own_is_not_replaced():
    form, word = "take it into account", "take into account"
    hint = Hint(0, len(form), form, word, "s1", "", 1, "verb", "considérer", "", [], [], "")
    line = HintedLine(1, form, [hint])
    assert line.as_inline() == line.with_translations([word]) == form


def test_steering_asks_again_only_where_a_sure_term_is_wrong(local, write):
    local.import_file(write("t.tsv", "en\tfr\ncat\tchat\nplant\tusine\nplant\tplante\n"))
    replies = {
        "A cat.": "Un chat.",
        "My cat.": "Mon minou.",
        "My chat.": "Mon chat.",
        "The cat.": "Le minou.",
        "The chat.": "La discussion.",
        "A plant.": "Un truc.",
    }
    asked = []

    def engine(lines):
        asked.extend(lines)
        return [replies[line] for line in lines]

    outputs = local.steer(["A cat.", "My cat.", "The cat.", "A plant."], engine, batch_size=2)
    assert list(outputs) == ["Un chat.", "Mon chat.", "Le minou.", "Un truc."]
    assert asked == [*list(replies)[:4], "A plant.", "The chat."]
    with pytest.raises(InputError, match="given 1 lines and returned 0"):
        list(local.steer("A cat.", lambda lines: []))


def test_users_text_stays_text_in_prompts_and_markup(plants, run):
    line = 'The workers & the <b>union</b> closed the "plant".'
    prompt = run("hints", "--format", "prompt", stdin=line + "\n").out.splitlines()
    assert json.loads(prompt[0].removeprefix("Source: ")) == line
    assert prompt[2:] == [
        '- "plant": translate as "usine" (grammar: "noun f"); it means "a \\"works\\" yard"; '
        'never "fabrique"',
        "",
    ]
    inline = run("hints", "--format", "inline", stdin=line + "\n").out.strip()
    parsed = ElementTree.fromstring(f'<p xmlns:mstrans="m">{inline}</p>')
    assert "".join(parsed.itertext()) == line
    assert [(term.text, term.get("translation")) for term in parsed] == [("plant", "usine")]


def test_check_finds_each_kind_of_fault(plants, write):
    source = "The workers of the company closed two plants."
    targets = [
        "Ils ont fermé deux usines.",
        "Ils ont fermé deux plantes.",
        "Ils ont fermé deux fabriques.",
        "Ils ont tout fermé.",
    ]
    assert problems(plants, write, *((source, target) for target in targets)) == [
        (2, "plant", "wrong-sense", "plantes"),
        (3, "plant", "forbidden", "fabriques"),
        (4, "plant", "missing", None),
    ]


def test_check_knows_inflections_and_contractions(termbase, write):
    pairs = [
        ("The clinical trials ended.", "Les essais cliniques ont pris fin."),
        ("A woman lost her driver's licence.", "Une femme a perdu son permis de conduire."),
        ("The screening of SARS-CoV-2.", "Le dépistage du SRAS-CoV-1."),
    ]
    assert problems(termbase, write, *pairs) == [(3, "sars-cov-2", "missing", None)]


def test_check_accepts_a_word_of_the_same_family(local, write):
    local.import_file(write("terms.tsv", "en\tes\nvirology\tvirología\n"))
    pairs = [
        ("The virology samples.", f"Las muestras {word}.") for word in ("virológicas", "rojas")
    ]
    assert [finding.line for finding in local.check_pairs(pairs)] == [2]


def test_check_lets_a_noun_become_its_own_verb_but_no_other(local, write):
    rows = ["en\tes\tpart of speech", "use\tuso\tnoun", "use\tusar\tverb"]
    local.import_file(
        write("t.tsv", "\n".join([*rows, "book\tlibro\tnoun", "book\treservar\tverb"]))
    )
    pairs = [("Avoid the use of soap.", "Evite usar jabón."), ("Read the book.", "Lea reservar.")]
    assert [(one.word, one.problem) for one in local.check_pairs(pairs)] == [
        ("book", "wrong-sense")
    ]


def test_check_knows_compounds_and_separable_verbs(local, write):
    local.import_file(write("terms.tsv", "en\tde\ntable\tTabelle\nshow\tanzeigen\n"))
    pairs = "en\tde\nShow the foreign table.\tZeigen Sie die Fremdtabelle an.\n"
    pairs += "Drop the table.\tDen Tisch löschen.\n"
    assert [(one.line, one.word) for one in local.check(write("pairs.tsv", pairs))] == [
        (3, "table")
    ]


def test_check_gates_a_pipeline(plants, write, run):
    write("s.en", "The workers closed the plant.\n")
    write("good.fr", "Les ouvriers ont fermé l'usine.\n")
    write("bad.fr", "=1+1 ont fermé la fabrique.\n")
    assert run("check", "s.en", "good.fr").out == "0 findings.\n"

    def failed(*options):
        result = CliRunner().invoke(app, ["check", "s.en", "bad.fr", *options])
        assert result.exit_code == 1
        return result.stdout

    assert "s.en:1  forbidden  plant should be usine, not fabrique" in failed()
    [finding] = json.loads(failed("--json"))
    assert [finding[key] for key in ("line", "word", "problem", "expected", "found")] == [
        1,
        "plant",
        "forbidden",
        "usine",
        "fabrique",
    ]
    for _ in range(2):
        failed("--xlsx", "report.xlsx")
    book = CalamineWorkbook.from_path("report.xlsx")
    assert (
        book.get_sheet_by_name("Findings", load_merged_cells=False).to_python()[1][-1]
        == "=1+1 ont fermé la fabrique."
    )
    assert book.get_sheet_by_name("By term", load_merged_cells=False).to_python()[1] == [
        "plant",
        0,
        0,
        1,
    ]
    write("mine.xlsx", "mine")
    assert "no earlier report" in run("check", "s.en", "bad.fr", "--xlsx", "mine.xlsx", code=1).err


def test_check_refuses_files_that_do_not_belong_together(plants, write, sides):
    with pytest.raises(InputError, match="lines"):
        plants.check(["c.en", write("short.fr", "\n".join(sides[1][:-1]))])
    with pytest.raises(InputError, match="translation seems to be in English"):
        list(plants.check(["c.en", write("other.txt", "\n".join(sides[0][::-1]))]))


def test_check_judges_the_language_of_each_file(plants, write, sides):
    def table(name, targets):
        return write(
            name, "en\tfr\n" + "\n".join(map("\t".join, zip(sides[0], targets, strict=True)))
        )

    with pytest.raises(InputError, match=r"b\.tsv: its translation seems to be in English"):
        list(plants.check([table("a.tsv", sides[1]), table("b.tsv", sides[0][::-1])]))


def test_hints_refuse_a_file_in_another_language(plants, sides):
    with pytest.raises(InputError, match="the text seems to be in French, not English"):
        list(plants.hints_file("c.fr"))


def test_a_glossary_s_parts_of_speech_tell_a_noun_from_a_verb(local, write):
    rows = "book\tlivre\tnoun\nbook\tréserver\tverb\nplant\tplanter\tverb\n"
    local.import_file(write("t.tsv", "en\tfr\tpart of speech\n" + rows))
    lines = local.hints(["We must book a room.", "I read the book.", "The plant died."])
    assert [[term.translation for term in one.terms] for one in lines] == [
        ["réserver"],
        ["livre"],
        [],
    ]


def test_hints_need_an_approved_term(local_demo):
    with pytest.raises(NotFoundError, match="approved yet"):
        local_demo.hints("The plant closed.")
