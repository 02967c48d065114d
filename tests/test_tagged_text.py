"""Ingest tags all text, with a built-in tagger or with the user's own."""

from random import Random

import pytest
from naive import stored_words

from lexbuilder import InputError, Lexicon
from lexbuilder.db import corpora, texts
from lexbuilder.db.connection import Database
from lexbuilder.ingest import own_tagger
from lexbuilder.workers import Workers

# A made-up language, in which `bako` is a noun after `ta` and a verb after `mi`.
NOUNS, VERBS = ["bako", "selo", "rumo", "tivo"], ["bako", "pelo", "nado"]


def treebank(sentences):
    draw, rows = Random(0), []
    for _ in range(sentences):
        noun, verb, plural = draw.choice(NOUNS), draw.choice(VERBS), draw.random() < 0.5
        features = f"Gender=Fem|Number={'Plur' if plural else 'Sing'}"
        subject = [("ta", "ta", "DET", "_"), (noun + "s" * plural, noun, "NOUN", features)]
        rest = [("mi", "mi", "AUX", "_"), (verb, verb + "r", "VERB", "_")]
        words = draw.choice([subject + rest, rest + subject])
        for number, (form, lemma, part, own) in enumerate(words, 1):
            rows.append(f"{number}\t{form}\t{lemma}\t{part}\t_\t{own}\t_\t_\t_\t_\n")
        rows.append("\n")
    return "".join(rows)


def stored_tags(location, code):
    database = Database(location)
    with database.reading() as connection:
        text = texts.load(connection, corpora.all_text_ids(connection, code), Workers())
    database.close()
    return [text.vocabulary.tags[tag] for tag in text.vocabulary.tag[text.tokens]]


def test_both_sides_of_parallel_text_are_tagged(local, write):
    write("a.en", "She saw the doors.\n")
    write("a.fr", "Elle a vu les portes.\n")
    local.ingest(["a.en", "a.fr"], lang="en", to="fr")
    assert stored_tags("lexicon.db", "en") == ["pronoun", "verb", "determiner", "noun pl", ""]
    assert stored_tags("lexicon.db", "fr")[1:5] == [
        "auxiliary",
        "verb pp",
        "determiner",
        "noun f pl",
    ]


def test_a_tagged_file_keeps_its_tags_beside_a_plain_one(local, write):
    write("both/a.conllu", "1\tsaw\tsaw\tADJ\t_\t_\t_\t_\t_\t_\n")
    write("both/b.txt", "She saw")
    local.ingest("both", lang="en")
    local.ingest([], lemmas=write("lemmas.tsv", "cats\tcat\n"))  # The text is counted again.
    assert stored_tags("lexicon.db", "en") == ["adjective", "pronoun", "verb"]


def test_german_commands_and_capitals_join_their_words(local, write):
    text = "Klicken Sie hier.\nSie können hier klicken.\nWo ist die Rechnung?\nRECHNUNG"
    local.ingest(write("a.txt", text), lang="de")
    assert stored_words(local) == {"klicken": 2, "Rechnung": 2}


def test_invisible_characters_and_ligatures_make_no_second_word(local, write):
    forms = ["fish", "ﬁsh", "f\u200cish", "fi\u200dsh", "fi\u00adsh", "fi\u2060sh", "fish\ufe0f"]
    local.ingest(write("a.txt", "".join(f"The {form} is here.\n" for form in forms)), lang="en")
    assert stored_words(local) == {"fish": len(forms)}


def test_an_abbreviation_is_no_function_word(local, write):
    local.ingest(write("a.txt", "The WHO asked who had MERS.\nRNAs and RNA."), lang="en")
    assert stored_words(local) == {"WHO": 1, "ask": 1, "mers": 1, "rna": 2}
    local.induce("WHO")
    assert [word.form for word in local.tag("Those who left the WHO")] == ["WHO"]
    with pytest.raises(InputError, match="function word"):
        local.induce("who")


def test_rapps_space_leaves_a_form_with_two_lemmas_alone(local, write):
    lines = "She leaves the room.\nThe leaves are green.\nThe rooms are green.\n"
    local.ingest(write("a.txt", lines * 5), lang="en")
    for space, expected in {"default": {"leave", "leaf"}, "rapp": {"leaves"}}.items():
        local.vectors(space=space)
        rows = local.sql(f"SELECT word FROM word_vectors WHERE space = '{space}'").rows
        assert {word for (word,) in rows} == {*expected, "room", "green"}


def test_a_trained_tagger_serves_stored_and_later_text(db, write, run):
    notice = run("ingest", write("a.txt", "ta bakos mi bako"), "--lang", "zu", "--db", db).err
    assert "No tagger for 'zu'" in notice
    command = ["grammar", "train", write("zu.conllu", treebank(300)), "--lang", "zu", "--db", db]
    trained = run(*command, "--json").json
    assert (trained["held_out"], trained["accuracy"]) == (120, 1)
    with Lexicon(db) as lexicon:
        assert stored_words(lexicon) == {"bako": 1, "bakor": 1}
        lexicon.build(write("b.txt", "mi pelo ta selos"))
        assert stored_words(lexicon) == {"bako": 1, "bakor": 1, "pelor": 1, "selo": 1}
        assert [word.word for word in lexicon.tag("mi bako ta bako")] == ["bakor", "bako"]
    assert stored_tags(db, "zu")[:4] == ["determiner", "noun f pl", "auxiliary", "verb"]


def test_a_treebank_that_cannot_serve_is_refused(write, run, monkeypatch):
    def error(name, content):
        return run("grammar", "train", write(name, content), "--lang", "zu", code=1).err

    assert "no CoNLL-U file" in error("a.txt", "ta bako")
    assert "40 words in 10 sentences" in error("b.conllu", treebank(10))
    assert "0 words" in error("c.conllu", "1\tta\tta\t_\tDT\t_\t_\t_\t_\t_\n" * 2000)
    monkeypatch.setattr(own_tagger, "MOST_WORDS", 1000)
    assert "1,000 words at most" in error("d.conllu", treebank(300))
