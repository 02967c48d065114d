"""Languages other than English, and several in one database."""

import pytest
from conftest import ROOT
from naive import stored_pairs, stored_words

from lexbuilder import InputError, NotFoundError
from lexbuilder.records.collation import sort_key
from lexbuilder.text.language import Language


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("fr", "L'eau de l’école, qu'il aime. Les écoles", {"eau": 1, "école": 2, "aimer": 1}),
        ("de", "Die Häuser und das Haus sind klein.", {"Haus": 2, "klein": 1}),
        ("ru", "Книги и книга на столе", {"книга": 2, "стол": 1}),
        ("ru", "кни́га", {"книга": 1}),
        ("tr", "İNSANLAR ve insan, IŞIK ile ışıklar", {"insan": 2, "ışık": 2}),
        ("ar", "الكتاب في كِتَابٌ كتـــاب", {"كتاب": 3}),
        ("hi", "किताबें और किताब।", {"किताब": 2}),
        ("ca", "L'aigua d'un col·legi", {"aigua": 1, "col·legi": 1}),
        ("th", "ฉันกินข้าวที่บ้าน", {"กิน": 1, "ข้าว": 1, "บ้าน": 1}),
        ("zh", "我们在北京学习Python。", {"北京": 1, "学习": 1, "python": 1}),
        ("ja", "𠮷、私は東京でコーヒーを", {"𠮷": 1, "東京": 1, "コーヒー": 1}),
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


def test_a_phrase_of_an_unspaced_language_is_typed_without_spaces(local, write):
    local.build(write("a.txt", "我们学习中文。\n他们学习中文。\n"), lang="zh")
    local.induce("学习中文")
    assert local.entry("学习中文").frequency == 2
    assert [(word.form, word.start) for word in local.tag("你学习中文")] == [("学习中文", 1)]


def test_bundled_function_words_are_forms_and_spare_ambiguous_nouns():
    for file in (ROOT / "lexbuilder/text/languages").glob("*.toml"):
        language = Language(file.stem)
        forms = language.listed_function_words.forms
        assert len(forms) > 80 and not forms & {"interest", "line", "bill"}
        assert [form for form in forms if language.lower(form) != form] == []


@pytest.mark.parametrize(
    ("lang", "ordered"),
    [
        ("sv", "apa zon år ägg öl"),
        ("es", "nube ñu oso"),
        ("de", "Apfel Äpfel arm Zug"),
        ("tr", "cuma çay ılık iki"),
        ("cs-CZ", "cukr hrad chata"),
        ("qqq", "a é Z"),
    ],
)
def test_words_sort_as_their_language_does(lang, ordered):
    words = ordered.split()
    assert sorted(set(words), key=lambda word: sort_key(lang, word)) == words


def test_function_words_found_by_frequency_do_not_depend_on_the_ingests(lexicon, write):
    def counted():
        return stored_words(lexicon), stored_pairs(lexicon)

    # Na is too rare to be a function word until both files are there.
    files = write("a.txt", "umuntu na inja\n" * 20), write("b.txt", "ikati na inkomo\n" * 20)
    lexicon.build(files[0], lang="zu")
    alone = counted()
    lexicon.ingest(files[1])
    in_two = counted()
    assert "na" in alone[0] and "na" not in in_two[0]
    lexicon.remove_corpus("b")
    assert counted() == alone
    lexicon.remove_corpus("a")
    lexicon.ingest(files, lang="zu")
    assert counted() == in_two


def test_own_lists_apply_to_earlier_text_later_text_and_new_text(lexicon, write):
    lexicon.build(write("a.txt", "The kine eat grass, said he.\nA cow didn't eat.\n"), lang="en")
    words = write("words.txt", "My function words\n\nword\nthe\na\nsaid # speech\nhe\ndidn’t\n")
    lexicon.ingest(
        [], function_words=words, lemmas=write("l.csv", "Lemma;Form\ncow;Kine\ncow;coos")
    )
    assert stored_words(lexicon) == {"cow": 2, "eat": 2, "grass": 1}
    assert stored_pairs(lexicon)["cow", "eat"] == 2
    assert lexicon.status().stale == ["vectors", "induce"]
    lexicon.remove_corpus("a")
    lexicon.build(write("b.txt", "The kine, said he, and grass"), lang="en")
    assert stored_words(lexicon) == {"cow": 1, "and": 1, "grass": 1}
    assert [word.word for word in lexicon.tag("The coos said")] == ["cow"]
    assert lexicon.entry("coos").word == "cow"
    lexicon.build(function_words=write("none.txt", ""))
    assert stored_words(lexicon) == {"cow": 1, "say": 1, "grass": 1}
    assert lexicon.status().stale == []


def test_own_lemmas_for_a_target_language_change_its_translations(local, write):
    pairs = "dog\tinja\ndogs\tinja\ncat\tikati\n"
    local.build(write("a.tsv", pairs), lang="en", to="zu")
    local.ingest([], lang="zu", lemmas=write("lemmas.txt", "inja nja\n"))
    assert "translate" in local.status().stale
    local.build()
    assert local.entry("dog").senses[0].translations[0].translation == "nja"


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--lemmas", "go\twent\ngo\tgoes\n", "its first column repeats"),
        ("--lemmas", "went\tgo\nmice\tmouse\tnoun\n", "line 2: not a form and a lemma"),
        ("--function-words", "apple\npear\n", "only function words left"),
    ],
)
def test_a_bad_list_changes_nothing(run, local, write, option, content, cause):
    local.ingest(write("a.txt", "apple pear"), lang="en")
    assert cause in run("ingest", option, write("list.txt", content), code=1).err
    local.ingest(write("b.txt", "the apple"))
    assert stored_words(local) == {"apple": 2, "pear": 1}
