"""What `auto` gives a lexicographer: names, phrases and verbs apart, and no senses of junk."""

import random

import pytest

from lexbuilder import InputError, Instance, Kind, Lexicon

TOPICS = {
    "money": "loan credit deposit mortgage cash cheque teller savings debt invoice wage profit",
    "river": "stream mud reed flood canoe otter willow ferry pebble trout meadow heron",
    "fiction": "novel author poet story publisher chapter prose critic verse editor essay plot",
    "policy": "senate reform lobby voter ballot treaty tariff minister budget subsidy bill law",
    "garden": "tulip hedge spade lawn compost weed shrub trellis orchard seedling mulch rake",
}


def lines(topic, middle, count, seed=0):
    """Sentences of one topic's words around `middle`, each with a capital at its start."""
    words, chance = TOPICS[topic].split(), random.Random(f"{topic}{middle}{seed}")
    made = []
    for _ in range(count):
        a, b, c, d, e, f = chance.sample(words, 6)
        made.append(f"The {a} and the {b} of a {c} {middle} with the {d} in the {e} for {f}.")
    return made


def background():
    return [line for topic in TOPICS for line in lines(topic, "or so", 60)]


def build(lexicon, write, sentences, lang="en"):
    lexicon.build(write("text.txt", "\n".join([*sentences, *background()])), lang=lang)


def kinds(entry):
    return [sense.kind for sense in entry.senses]


def topic_of(sense):
    """The one topic of all the sense's examples."""
    [topic] = {
        topic
        for line in sense.examples
        for topic, words in TOPICS.items()
        if line.right_context.split()[-1].rstrip(".") in words.split()
    }
    return topic


def tag(lexicon, word, sentence):
    start = sentence.lower().index(word)
    end = start + len(word)
    instance = Instance("1", word, sentence[:start], sentence[start:end], sentence[end:])
    [tagged] = lexicon.tag_instances([instance])
    return tagged.sense_id


@pytest.fixture
def bank(local, write):
    """75% money and 25% river, and as many uses again as a surname."""
    uses = lines("money", "by the bank", 90) + lines("river", "by the bank", 30)
    build(local, write, uses + lines("fiction", "by Elizabeth Bank", 120))
    return local.entry("bank")


def test_names_neither_crowd_out_nor_skew_the_senses_of_the_word(bank):
    assert kinds(bank) == [Kind.WORD, Kind.WORD, Kind.NAME]
    assert [topic_of(sense) for sense in bank.senses] == ["money", "river", "fiction"]
    assert [sense.share for sense in bank.senses] == pytest.approx([0.75, 0.25, 0.5], abs=0.02)
    assert bank.senses[2].label == "Elizabeth Bank"


def test_a_capital_decides_for_a_name_and_lower_cased_text_goes_by_context(bank, local):
    money, river, name = (sense.sense_id for sense in bank.senses)
    assert tag(local, "bank", "the critic liked the novel by elizabeth bank") == name
    assert tag(local, "bank", "an otter and a heron by the bank") == river
    assert tag(local, "bank", "A loan and a deposit came from Mrs Bank") == name
    assert tag(local, "bank", "Bank loans and mortgage debt grew") == money


def test_german_capitals_make_no_names(local, write):
    things = "Geld Kredit Konto Zins Scheck Darlehen Gewinn".split()
    text = [f"Wir haben {a} und {b} bei der Bank." for a in things for b in things]
    local.build(write("text.txt", "\n".join(text)), lang="de")
    assert kinds(local.entry("Bank")) == [Kind.WORD]


def test_a_word_of_one_topic_is_left_whole(local, write):
    build(local, write, lines("garden", "by the shed", 300))
    [sense] = local.entry("shed").senses
    assert (sense.kind, sense.share) == (Kind.WORD, 1)


def test_a_fixed_phrase_is_listed_apart_and_a_collocation_is_not(local, write):
    uses = lines("river", "by the tank", 70) + lines("river", "by the fish tank", 50)
    build(local, write, uses + lines("policy", "by the think tank", 40))
    word, phrase = local.entry("tank").senses
    assert (word.kind, word.share, word.collocations[0]) == (Kind.WORD, 1, "fish tank")
    assert (phrase.kind, phrase.label, phrase.share) == (Kind.PHRASE, "think tank", 0.25)
    assert tag(local, "tank", "an otter swam past the think tank") == phrase.sense_id
    assert tag(local, "tank", "the senate debated a tariff on the tank") == word.sense_id


def test_a_rare_but_clear_sense_is_kept(local, write):
    build(local, write, lines("money", "by the bank", 380) + lines("river", "by the bank", 20))
    assert [(topic_of(s), round(s.share, 2)) for s in local.entry("bank").senses] == [
        ("money", 0.95),
        ("river", 0.05),
    ]


def test_repeated_lines_make_no_sense_of_their_own(local, write):
    notice = "Copyright {} by the bank, all rights reserved under licence."
    build(local, write, lines("money", "by the bank", 80) + [notice.format(n) for n in range(200)])
    [sense] = local.entry("bank").senses
    assert sense.occurrences <= 81


@pytest.mark.parametrize(("documents", "senses"), [(1, 1), (10, 2)])
def test_one_document_among_many_makes_no_sense_of_its_own(local, write, documents, senses):
    def document(number, paragraphs):
        return "\n".join([f'<doc id="{number}" title="T">', "T", *paragraphs, "</doc>"])

    articles = [lines("money", "by the bank", 3, seed) for seed in range(40)]
    articles += [lines("river", "by the bank", 60 // documents, seed) for seed in range(documents)]
    texts = [document(number, article) for number, article in enumerate([*articles, background()])]
    local.build(write("wiki", "\n".join(texts)), lang="en")
    assert len(local.entry("bank").senses) == senses


def test_granularity_runs_from_one_sense_to_many(bank, local):
    counts = []
    for granularity in (0, 0.5, 1):
        local.induce("bank", granularity=granularity)
        counts.append(kinds(local.entry("bank")).count(Kind.WORD))
    assert counts[:2] == [1, 2]
    assert counts[2] > 2


def test_labels_are_short_and_distinct_even_among_like_senses(bank, local):
    local.induce("bank", granularity=1)
    labels = [sense.label for sense in local.entry("bank").senses]
    assert len(set(labels)) == len(labels) > 3
    assert max(map(len, labels)) <= 40


def test_an_unseen_inflection_finds_the_entry_of_its_lemma(bank, local):
    assert local.entry("banked").word == "bank"


def test_the_encoder_parts_senses_whose_contexts_share_no_words(local, write, encoder):
    animals = "otter heron badger beaver salmon falcon lizard rabbit walrus penguin dolphin sparrow"
    papers = "treaty contract decree charter deed statute warrant patent permit licence lease visa"
    uses = [f"The {thing} and the seal." for thing in f"{animals} {papers}".split()]
    build(local, write, uses)
    local.induce("seal", senses=2, encoder=encoder)
    assert [sense.share for sense in local.entry("seal").senses] == [0.5, 0.5]
    # None of these words is in the corpus, so only the encoder can place them.
    animal = tag(local, "seal", "whales, sharks and the seal.")
    paper = tag(local, "seal", "affidavits, signatures and the seal.")
    assert animal == tag(local, "seal", uses[0])
    assert paper == tag(local, "seal", uses[-1]) != animal


def test_an_unusable_encoder_stops_a_build_before_it_writes(write, tmp_path, encoder):
    (tmp_path / "model").mkdir()
    with pytest.raises(InputError, match=r"no tokenizer\.json"):
        Lexicon("lexicon.db").build(write("text.txt", "Some words."), lang="en", encoder="model")
    assert not (tmp_path / "lexicon.db").exists()


@pytest.fixture
def encoder(unavailable):
    try:
        import onnxruntime  # noqa: F401
    except ImportError:
        unavailable('no encoder: install the "encoder" extra')
    return "Xenova/all-MiniLM-L6-v2"
