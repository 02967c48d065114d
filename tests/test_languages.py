"""Languages other than English, and several in one database."""

import pytest
from naive import stored_words

from lexbuilder import InputError, NotFoundError


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("fr", "L'eau de l’école, qu'il aime. Les écoles", {"eau": 1, "école": 2, "aimer": 1}),
        ("de", "Die Häuser und das Haus sind klein.", {"Haus": 2, "klein": 1}),
        ("ru", "Книги и книга на столе", {"книга": 2, "стол": 1}),
        ("az", "İLAN ilan QIZ qız", {"ilan": 2, "qız": 2}),
        ("mr", "पुस्तक किताब पुस्तक।", {"पुस्तक": 2, "किताब": 1}),
    ],
)
def test_words(local, write, lang, text, words):
    local.ingest(write("a.txt", text), lang=lang)
    assert stored_words(local) == words


def test_german_case_tells_words_apart(local, write):
    local.build(write("a.txt", "Das Essen ist gut.\nWir essen im Haus."), lang="de")
    assert [local.entry(word).word for word in ("Essen", "essen")] == ["Essen", "essen"]
    assert local.entry("haus").word == "Haus"


def test_a_language_with_no_lemmatiser_works_on_forms_and_says_so(run, local, write):
    notes = run("build", write("a.txt", "umuntu na abantu na\n" * 20), "--lang", "zu").err
    assert "No lemmatiser for 'zu'" in notes and "No list of function words" in notes
    assert stored_words(local) == {"umuntu": 20, "abantu": 20}
    assert local.entry("abantu").frequency == 20


def test_languages_are_kept_apart(lexicon, write):
    lexicon.build(write("a.txt", "chat room\n"), lang="en")
    lexicon.build(write("b.txt", "chat noir, chats gris\n"), lang="FR")
    assert [lexicon.entry("chat", lang=lang).frequency for lang in ("en", "fr")] == [1, 2]
    assert lexicon.status().stale == []
    with pytest.raises(InputError, match="--lang: en, fr"):
        lexicon.entry("chat")
    with pytest.raises(NotFoundError, match="Languages: en, fr"):
        lexicon.entry("chat", lang="de")
    lexicon.remove_corpus("b")
    for view in ("word_counts", "word_vectors", "sense_inventory"):
        assert lexicon.sql(f"SELECT DISTINCT language FROM {view}").rows == [("en",)]
