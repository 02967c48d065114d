"""What `auto` gives a lexicographer: names, terms and verbs apart, and no senses of junk."""

import random

import pytest

from lexbuilder import InputError, Instance, Kind, Lexicon
from lexbuilder.formats.encoder import require_extra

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
    build(local, write, uses + lines("fiction", "by Bank", 120))
    return local.entry("bank")


def test_names_neither_crowd_out_nor_skew_the_senses_of_the_word(bank):
    assert kinds(bank) == [Kind.WORD, Kind.WORD, Kind.NAME]
    assert [topic_of(sense) for sense in bank.senses] == ["money", "river", "fiction"]
    assert [sense.share for sense in bank.senses] == pytest.approx([0.75, 0.25, 0.5], abs=0.02)


def test_a_capital_decides_for_a_name_and_lower_cased_text_goes_by_context(bank, local):
    money, river, name = (sense.sense_id for sense in bank.senses)
    assert tag(local, "bank", "the critic liked the novel by bank") == name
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


def test_a_term_makes_no_sense_of_its_word(local, write):
    build(local, write, lines("river", "by the tank", 70) + lines("policy", "by a septic tank", 40))
    [word], [term] = local.entry("tank").senses, local.entry("septic tank").senses
    assert (topic_of(word), topic_of(term)) == ("river", "policy")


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


def test_noise_has_one_sense(local, root):
    local.build(root / "tests/cases/random-contexts.txt", lang="en")
    assert len(local.entry("bank").senses) == 1


def test_a_label_is_a_word_that_fills_the_same_slots(local, write):
    uses = lines("money", "by the bank", 90) + lines("river", "near a bank", 60)
    build(
        local,
        write,
        uses + lines("money", "by the lender", 60) + lines("river", "near a shore", 60),
    )
    assert [sense.label.split(", ")[0] for sense in local.entry("bank").senses] == [
        "lender",
        "shore",
    ]


def test_examples_are_whole_short_sentences_that_differ(local, write):
    rambling = [
        f"{one[:-1]}, {other.lower()}"
        for one, other in zip(
            lines("money", "or so", 40, 1), lines("money", "by the bank", 40, 1), strict=True
        )
    ]
    unfinished = [line[:-1] for line in lines("money", "by the bank", 40, 2)]
    whole = lines("money", "by the bank", 40)
    build(local, write, rambling + unfinished + whole)
    [sense] = local.entry("bank").senses
    shown = {line.left_context + line.form + line.right_context for line in sense.examples}
    assert len(shown) == 5
    assert shown <= set(whole)


def test_the_encoder_finds_senses_whose_contexts_share_no_words(local, write, encoder):
    animals = "otter heron badger beaver salmon falcon lizard rabbit walrus penguin dolphin sparrow"
    papers = "treaty contract decree charter deed statute warrant patent permit licence lease visa"
    uses = [f"The seal dived and caught the {animal}." for animal in animals.split()]
    uses += [f"The {paper} bears the seal of the king." for paper in papers.split()]
    others = ["We saw a whale.", "It needs a stamp."]
    local.build(
        write("text.txt", "\n".join(uses + others)), lang="en", encoder=encoder, encoder_words=1
    )
    found = local.entry("seal").senses
    assert [sense.share for sense in found] == [0.5, 0.5]
    assert {"whale", "stamp"} <= {word for sense in found for word in sense.label.split(", ")}

    def placed():
        # None of these words is in the corpus, so only the encoder can place them.
        new = "Sharks hunt every seal pup.", "Notaries affix their seal to affidavits."
        return [tag(local, "seal", sentence) for sentence in new]

    expected = [tag(local, "seal", uses[0]), tag(local, "seal", uses[-1])]
    assert placed() == expected != expected[::-1]
    local.induce("seal")
    assert placed() == expected
    local.induce("seal", encoder="none", senses=2)
    assert len(set(placed())) == 1


def test_an_unusable_encoder_stops_a_build_before_it_writes(write, tmp_path, encoder):
    (tmp_path / "model").mkdir()
    with pytest.raises(InputError, match=r"no model\.safetensors.*--encoder auto"):
        Lexicon("lexicon.db").build(write("text.txt", "Some words."), lang="en", encoder="model")
    assert not (tmp_path / "lexicon.db").exists()


@pytest.fixture
def encoder(unavailable):
    try:
        require_extra()
    except InputError:
        unavailable('no encoder: install the "encoder" extra')
    return "auto"
