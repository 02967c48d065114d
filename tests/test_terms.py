"""Terms, expressions and dictionary forms."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexbuilder import Lexicon
from lexbuilder.grammar.model import built_in
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.lookup import finder, new_text
from lexbuilder.methods.terms.matcher import outermost
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms

TRIALS = """The clinical trial of the new vaccine began in March.
Two clinical trials were stopped by the doctors.
We need clinical-trial data on SARS-CoV-2 for the report.
The patients with SARS-CoV-2 had a fever.
SARS-CoV was found in bats, and SARS-CoV spread to people.
The judge opened the trial of the thief.
Her trial lasted for a week, and the people saw the report.
Some patients developed acute respiratory distress syndrome.
The doctors treat the acute respiratory distress syndrome with oxygen.
Set max_pool_size or min_pool_size for the week.
"""


def read(code, lines):
    language = Language(code)
    tagger = Tagger(language, built_in(code))
    terms = Terms(language, language.listed_function_words.forms, tagger=tagger)
    return language, new_text.read_lines(lines, terms).text


def places(text, phrase):
    """The starts and lengths of these words, as they are written."""
    size = len(phrase.replace("-", " - ").split())
    starts = [at for at in range(len(text.tokens)) if text.spell(at, at + size).strip() == phrase]
    return np.array(starts), np.full(len(starts), size)


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trials")
    (folder / "trials.txt").write_text(TRIALS.replace("\n", "\n\n"), "utf-8")
    with Lexicon(folder / "trials.db") as lexicon:
        lexicon.build(folder / "trials.txt", lang="en")
        yield lexicon


def words(lexicon):
    return {entry.word: entry.frequency for entry in lexicon.entries(limit=None)}


def test_variants_are_one_entry_and_digits_belong_to_the_term(trials):
    found = words(trials)
    assert (found["clinical trial"], found["sars-cov-2"], found["sars-cov"]) == (3, 2, 2)
    assert trials.entry("Clinical Trials").word == "clinical trial"
    assert trials.entry("sars-cov-2").headword == "SARS-CoV-2"
    assert [line.form for line in trials.concordance("clinical trial")] == [
        *("clinical trial", "clinical trials", "clinical-trial")
    ]


def test_a_piece_of_something_longer_is_no_entry(trials):
    found = words(trials)
    assert "acute respiratory distress syndrome" in found
    assert found.keys().isdisjoint({"distress syndrome", "respiratory", "clinical", "cov", "pool"})


def test_a_word_s_senses_come_from_its_own_uses(trials):
    entry = trials.entry("trial")
    assert entry.frequency == 5
    assert sorted(line.line for sense in entry.senses for line in sense.examples) == [11, 13]


def test_terms_of_the_field_have_more_termhood_than_common_words(trials):
    terms, others = ("sars-cov-2", "acute respiratory distress syndrome"), ("week", "report")
    common = [trials.entry(word).termhood for word in others]
    assert min(trials.entry(term).termhood for term in terms) > max(common)


def test_an_expression_keeps_its_translation_from_its_words(local, write):
    chance, pairs = random.Random(0), []
    people = {
        "minister": "ministre",
        "doctor": "médecin",
        "judge": "juge",
        "teacher": "professeur",
        "farmer": "fermier",
    }
    things = {
        "plan": "projet",
        "report": "rapport",
        "text": "texte",
        "budget": "budget",
        "contract": "contrat",
        "book": "livre",
    }
    for who, qui in people.items():
        for what, quoi in things.items():
            pairs += [
                (f"The {who} carries the {what}.", f"Le {qui} transporte le {quoi}."),
                (f"The {who} carries out the {what}.", f"Le {qui} exécute le {quoi}."),
                (f"The {who} reads the {what}.", f"Le {qui} lit le {quoi}."),
                (f"The {who} reads about the {what}.", f"Le {qui} lit sur le {quoi}."),
            ]
    chance.shuffle(pairs)
    local.build(
        write("m.tsv", "en\tfr\n" + "".join(f"{a}\t{b}\n" for a, b in pairs)), lang="en", to="fr"
    )

    def translations(word):
        return [
            (t.translation, t.grammar) for s in local.entry(word).senses for t in s.translations
        ]

    assert translations("carry out") == [("exécuter", "verb")]
    assert translations("carry") == [("transporter", "verb")]
    assert "read about" not in words(local)


@pytest.fixture
def farm(local, write):
    """`farm(pairs)` builds from these and a little other text, and gives each first translation."""

    def build(pairs):
        people = {"doctor": "médecin", "judge": "juge", "farmer": "fermier", "king": "roi"}
        things = {"plan": "projet", "book": "livre", "text": "texte", "contract": "contrat"}
        kinds = {"long": "long", "signed": "signé", "legal": "légal"}
        pairs += [
            (f"The {who} reads the {kind} {what}.", f"Le {qui} lit le {quoi} {quel}.")
            for who, qui in people.items()
            for what, quoi in things.items()
            for kind, quel in kinds.items()
        ]
        lines = "".join(f"{a}\t{b}\n" for a, b in pairs)
        local.build(write("m.tsv", f"en\tfr\n{lines}"), lang="en", to="fr")
        return {
            entry.word: [one.translation for one in entry.senses[0].translations[:1]]
            for entry in local.select()
        }

    return build


def test_a_negative_prefix_that_becomes_a_word_is_kept(farm):
    things = {"plan": "projet", "book": "livre", "text": "texte", "contract": "contrat"}
    pairs = [
        (f"The king reads the {kind} {what}.", f"Le roi lit le {quoi} non {quel}.")
        for what, quoi in things.items()
        for kind, quel in (("unofficial", "officiel"), ("unpublished", "publié"))
    ]
    pairs += [
        (f"No, the {what} is long.", f"Non, le {quoi} est long.") for what, quoi in things.items()
    ]
    assert farm(pairs)["unofficial"] == ["non officiel"]


def test_a_rare_phrase_with_a_vague_adjective_is_no_entry(farm):
    people = {"doctor": "médecin", "judge": "juge"}
    pairs = [
        (f"The {who} reads the {kind} plan.", f"Le {qui} lit le {quel}.")
        for who, qui in people.items()
        for kind, quel in (("new", "nouveau projet"), ("fiscal", "projet fiscal"))
    ]
    found = farm(pairs)
    assert "new plan" not in found and found["fiscal plan"] == ["projet fiscal"]


def test_a_phrase_matches_across_its_gap():
    lines = [
        "We took your comments on board.",
        "Take on board all this.",
        "We take it. On board we eat.",
    ]
    language, text = read("en", lines)
    wanted = Headword("take on board", Basis.PHRASE, ("take", "…", "on", "board"))
    found = finder.Finder(language, [wanted]).phrases(text)
    assert (found.length.tolist(), found.gap.tolist()) == ([5, 3], [2, 0])


@pytest.mark.parametrize(
    ("code", "sentence", "phrase", "expected"),
    [
        (
            "es",
            "Hay muchos ensayos clínicos en el hospital.",
            "ensayos clínicos",
            ("ensayo clínico", "noun m"),
        ),
        (
            "fr",
            "Il soigne les infections respiratoires aiguës.",
            "infections respiratoires aiguës",
            ("infection respiratoire aiguë", "noun f"),
        ),
        (
            "fr",
            "Ils réunissent les conseils de famille.",
            "conseils de famille",
            ("conseil de famille", "noun m"),
        ),
        (
            "de",
            "Er gab dem Mann einen logischen Wert.",
            "logischen Wert",
            ("logischer Wert", "noun m"),
        ),
        (
            "fr",
            "Les ministres prennent en compte ce rapport.",
            "prennent en compte",
            ("prendre en compte", "verb"),
        ),
        (
            "de",
            "Er liest eine nicht unterstützte Version.",
            "nicht unterstützte Version",
            ("nicht unterstützte Version", "noun f"),
        ),
        (
            "de",
            "Der Dienst hört nach einer Stunde auf. Wir aufhören.",
            "hört",
            ("aufhören", "verb"),
        ),
        ("en", "They read the on-line help.", "on-line help", ("on-line help", "noun")),
        ("en", "The virus has RNA in it.", "RNA", ("RNA", "noun")),
        ("en", "Doctors came to the town.", "Doctors", ("doctor", "noun")),
    ],
)
def test_dictionary_forms(code, sentence, phrase, expected):
    language, text = read(code, [sentence])
    cited = finder.citer(language, text).cite(*places(text, phrase))
    assert (cited.text, cited.grammar.removeprefix("proper-")) == expected


def test_a_verb_that_is_always_reflexive_is_cited_so():
    lines = ["Un accident se produit ici.", "Ce miracle se produit souvent.", "Cela se produit."]
    language, text = read("fr", lines)
    assert finder.citer(language, text).cite(*places(text, "produit")) == ("se produire", "verb")


def test_a_translation_is_plural_only_where_its_source_is_not():
    language, text = read("fr", ["Il lit les documents du jour.", "Elle range les documents ici."])
    citer, spans = finder.citer(language, text), places(text, "documents")
    assert citer.cite_translation(*spans, "noun", np.array([True, True])) == (
        "documents",
        "noun m pl",
    )
    assert citer.cite_translation(*spans, "noun", np.array([False, False])) == (
        "document",
        "noun m",
    )


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5)), min_size=1, max_size=12))
def test_outermost_spans_lie_within_no_longer_one(spans):
    expected = [not any(s <= a and a + n <= s + m and m > n for s, m in spans) for a, n in spans]
    assert outermost(*np.array(spans).T).tolist() == expected
