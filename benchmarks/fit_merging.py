"""Fit the network that decides whether two clusters of contexts are one sense.

    python benchmarks/fit_merging.py DATA WORK

DATA holds wikipedia-en/, europarl-en-fr/ and gold/. WORK is a folder for the databases. The
weights are written to lexbuilder/methods/senses/auto/merge_tree.json. Run it again after changing
how contexts are described or clustered. It takes five minutes, and needs Debian's wordnet-base.

There are three kinds of example, and no word of a gold file or of the demo is in any:

- Pseudowords with uneven shares, made of one to three words that have a single sense in WordNet
  and stand in like slots. They come from corpora of five sizes and two kinds.
- Noise: a word among others that are drawn at random. In a small corpus, vectors that were learned
  from those very lines make chance clusters look tight. Other such corpora have two true senses.
- Real words. labelled_groups.tsv has groups of their Wikipedia contexts, each given by its
  descriptors, with a model-labelled sense ("-" where it was unclear). A word with one row was
  labelled as having one sense throughout.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from corpora import built, read_tsv, wikipedia_sample
from sklearn.neural_network import MLPClassifier

from lexbuilder.methods.blas import single_threaded
from lexbuilder.methods.contexts.windows import NEAR, SAMPLE_SIZE, Occurrences, Sampler, gather
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.auto import merge_tree
from lexbuilder.methods.senses.pseudowords import conflate
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.models import SLOT_DIMENSIONS
from lexbuilder.records.results import Kind
from lexbuilder.records.settings import InduceSettings
from lexbuilder.records.vectors import NAMED_WORDS
from lexbuilder.records.vocabulary import PARTS
from lexbuilder.senses.inducers import make_inducer

HERE = Path(__file__).parent
WEIGHTS = HERE.parent / "lexbuilder/methods/senses/auto/merge_tree.json"
WORDNET = Path("/usr/share/wordnet")
SIZES = [20, 40, 100, 250, 600, 1000, 1000]
UNCLEAR = -1
DEMO_WORDS = "bank bark bat bicycle court kitchen match nail organ plant seal spring teacher"
NETWORKS, UNITS = 4, 16


class Corpus:
    def __init__(self, lexicon):
        self.workspace = lexicon._workspace()
        language = self.workspace.language(None)
        self.stream = self.workspace.stream(language)
        self.vocabulary = self.stream.text.vocabulary
        self.stream.expect_searches(self.stream.word_count)
        self.sampler = Sampler(self.stream, 0)
        self.auto = make_inducer(self.workspace, language, InduceSettings(), None, [])

    def contexts(self, word, use="largest"):
        """Those of one use as a word: "verb", "any" other, or the "largest"."""
        number = self.vocabulary.find(word)
        if not 0 <= number < self.stream.word_count:
            return None
        sample = self.sampler.sample(Occurrences(self.stream.anchors(number)), SAMPLE_SIZE)
        contexts = gather(self.stream, sample)
        uses = [one for one in self.auto.separate_uses(contexts) if one.kind == Kind.WORD]
        if use != "largest" and len(uses) > 1:
            uses = [one for one in uses if (PARTS[one.part] == "verb") == (use == "verb")]
        return contexts[max(uses, key=lambda one: len(one.rows)).rows] if uses else None

    def case(self, contexts, labels):
        """What merging sees of a word, and how many contexts of each label each cluster has."""
        described, cluster = self.auto.cluster(contexts)
        table = np.zeros((cluster.max() + 1, 10))
        np.add.at(table, (cluster, labels), 1)
        return (
            self.auto.views.products(described, cluster),
            table,
            self.auto.views.traits(contexts),
        )


def pseudoword_cases(corpus, plain_words, count, random):
    frequent = corpus.vocabulary.terms[: min(NAMED_WORDS, corpus.vocabulary.words_seen(10))]
    found = {word: corpus.contexts(word) for word in frequent if word in plain_words}
    found = {corpus.vocabulary.find(w): c for w, c in found.items() if c and len(c) >= 8}
    words = np.array(list(found))
    sizes = np.array([len(contexts) for contexts in found.values()])
    topic, grammar = map(unit, np.split(corpus.auto.shared.usage(words), [-SLOT_DIMENSIONS], 1))
    possible = [size for size in SIZES if np.count_nonzero(sizes >= 0.4 * size) >= 20]
    cases = []
    for number in range(count if possible else 0):
        senses, size = (1, 2, 2, 3)[number % 4], random.choice(possible)
        large = np.flatnonzero(sizes >= 0.4 * size)
        first = random.choice(large)
        # Senses of one word are harder to tell apart than two words at random.
        fit = np.where(topic[large] @ topic[first] < 0.25, grammar[large] @ grammar[first], -2)
        pool = large[np.argsort(-fit)[: max(6, len(large) // random.choice([10, 40, 40]))]]
        chosen = [first, *random.choice(pool[pool != first], senses - 1, replace=False)]
        shares = random.dirichlet([1.2] * senses) * (1 - 0.05 * senses) + 0.05
        total = min(size, *(sizes[chosen] / shares))
        parts = [
            found[words[one]][random.permutation(sizes[one])[: max(2, int(total * share))]]
            for one, share in zip(chosen, shares, strict=True)
        ]
        contexts, labels = conflate(parts, words[chosen].tolist())
        if len(contexts) >= 12:
            order = random.permutation(len(labels))
            cases.append(corpus.case(contexts[order], labels[order]))
    return cases


def labelled_cases(corpus, groups_by_word, sizes, random):
    cases = []
    for (word, use), groups in groups_by_word.items():
        contexts = corpus.contexts(word, use)
        if contexts is None or len(contexts) < 16:
            continue
        labels = label_contexts(corpus, contexts, groups)
        for size in sizes if len(groups) > 1 else sizes[::3]:
            order = random.permutation(len(labels))[:size]
            cases.append(corpus.case(contexts[order], labels[order]))
    return cases


def label_contexts(corpus, contexts, groups):
    """Contexts that hold a group's descriptors seed it, and the rest join the nearest group."""
    if len(groups) == 1:
        return np.zeros(len(contexts), int)
    votes = np.zeros((len(contexts), len(groups)))
    listed = Counter(word for group in groups for word in group["descriptors"].split())
    nearness = 1 / np.sqrt(np.tile(np.arange(1, contexts.window.shape[1] // 2 + 1), 2))
    for number, group in enumerate(groups):
        for word in group["descriptors"].split():
            if (term := corpus.vocabulary.find(word)) >= 0:
                votes[:, number] += ((contexts.window == term) * nearness).max(1) / listed[
                    word
                ] ** 2
        if group["collocate"] and (term := corpus.vocabulary.find(group["collocate"])) >= 0:
            votes[:, number] += (contexts.near[:, [NEAR - 1, NEAR + 1]] == term).any(axis=1)
    vectors = corpus.auto.views.describe(contexts).vectors
    seeded = votes.max(axis=1) > 0.3
    centres = kmeans.group_sums(vectors[seeded], votes.argmax(axis=1)[seeded], len(groups))
    nearest = (vectors @ unit(centres).T + 0.1 * votes).argmax(axis=1)
    senses = [UNCLEAR if group["sense"] == "-" else ord(group["sense"]) - 97 for group in groups]
    return np.array(senses)[nearest]


def examples(cases, network, random):
    """Pairs met while merging with `network`: the one merged, and more near the top of the tree."""
    rows = []
    for products, table, traits in cases:
        products, table, sizes = products.copy(), table.copy(), table.sum(axis=1)
        total, place = sizes.sum(), list(range(len(sizes)))
        alive = list(place)
        for first, second, _ in merge_tree.merge_all(products, sizes, traits, network):
            a, b = place[first], place[second]
            extra = min(len(alive) - 2, 4 if len(alive) <= 8 else 1)
            for x, y in [(a, b), *(random.choice(alive, 2, replace=False) for _ in range(extra))]:
                labels = table[[x, y], :UNCLEAR]
                if (labels.max(axis=1) > 0.6 * sizes[[x, y]]).all():
                    row = np.zeros(merge_tree.FEATURES + 1)
                    merge_tree.pair_features(products, sizes, x, y, total, traits, row[:-1])
                    row[-1] = labels[0].argmax() == labels[1].argmax()
                    rows.append(row)
            products[:, a] += products[:, b]
            products[:, :, a] += products[:, :, b]
            table[a] += table[b]
            sizes[a] += sizes[b]
            place.append(a)
            alive.remove(b)
    return np.array(rows)


def fit(rows):
    """The mean log odds of a few small networks, which is itself one network, and steadier."""
    features, same = rows[:, :-1], rows[:, -1]
    mean, spread = features.mean(axis=0), features.std(axis=0)
    hidden, output, bias = [], [], 0
    for seed in range(NETWORKS):
        model = MLPClassifier(
            (UNITS,), alpha=0.01, batch_size=1024, learning_rate_init=0.005, random_state=seed
        )
        model.set_params(n_iter_no_change=3, tol=3e-4).fit((features - mean) / spread, same)
        weights = model.coefs_[0].T / spread
        hidden.append(np.column_stack([weights, model.intercepts_[0] - weights @ mean]))
        output.append(model.coefs_[1][:, 0] / NETWORKS)
        bias += model.intercepts_[1][0] / NETWORKS
    return merge_tree.Network(np.concatenate(hidden).round(4), np.append(output, bias).round(4))


def train(cases, random):
    # The first merges go by the cosine of the associates view; later ones by the last fit.
    hidden = np.zeros((1, merge_tree.FEATURES + 1))
    hidden[0, [6, -1]] = 1
    network = fit(examples(cases[::3], merge_tree.Network(hidden, np.array([1.0, 0])), random))
    return fit(examples(cases, network, random))


def gold_words(data):
    words = set((data / "gold/single-sense.txt").read_text().split())
    for name in ("coarsewsd", "semcor", "yarowsky", "clwsd-trial"):
        words |= {row["word"] for row in read_tsv(data / f"gold/{name}.tsv")}
    return words


def single_sense_words():
    senses = Counter()
    for index in WORDNET.glob("index.*"):
        for line in index.read_text().splitlines():
            if not line.startswith(" ") and index.suffix != ".sense":
                senses[line.split()[0]] += int(line.split()[2])
    return {word for word, count in senses.items() if count == 1}


def themed_text(corpus, words, lines_a_word, path):
    """A small corpus of lines about a few words, as a termbase's examples or a demo would be."""
    lines = []
    for word in words:
        anchors = corpus.stream.anchors(corpus.vocabulary.find(word))
        sample = corpus.sampler.sample(Occurrences(anchors), lines_a_word)
        for line in corpus.stream.text.lines_at(sample.positions(corpus.stream)):
            left, right = line.left_context.split(". ")[-1], line.right_context.split(". ")[0]
            lines.append(left + line.form + right)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def noise_cases(words, work):
    """From small corpora, each of a word among others drawn from one pool or from two."""
    kinds = [(size, 0) for size in (150, 400, 1000, 2500)] + [(24, 0.08), (50, 0.15), (100, 0.3)]
    cases = []
    frames = ["{}", "of a {} to a"]
    for number, ((size, rare), lines, frame) in enumerate(product(kinds, [60, 180, 500], frames)):
        random = np.random.default_rng(number)
        head, *others = random.choice(words, 1 + size, replace=False).tolist()
        pools = [others[::2], others[1::2]] if rare else [others, []]
        shape = 2, random.integers(4, 9)
        sides = (random.choice(pools[int(random.random() < rare)], shape) for _ in range(lines))
        path = work / f"noise-{number}.txt"
        path.write_text(
            "\n".join(" ".join([*a, frame.format(head), *b]) for a, b in sides), encoding="utf-8"
        )
        corpus = Corpus(built(work / f"fit-noise-{number}.db", path))
        if (contexts := corpus.contexts(head)) and len(contexts) >= 16:
            second = [term for term in map(corpus.vocabulary.find, pools[1]) if term >= 0]
            labels = np.isin(contexts.window, second).any(axis=1).astype(int)
            for _ in range(12):
                order = random.permutation(len(contexts))
                cases.append(corpus.case(contexts[order], labels[order]))
    return cases


def collect(data, work, random):
    excluded = gold_words(data) | set(DEMO_WORDS.split())
    plain = single_sense_words() - excluded
    groups = defaultdict(list)
    for row in read_tsv(HERE / "labelled_groups.tsv"):
        if row["word"] not in excluded:
            groups[row["word"], row["use"]].append(row)

    full = Corpus(built(work / "65m.db", data / "wikipedia-en"))
    cases = pseudoword_cases(full, plain, 4000, random)
    cases += labelled_cases(full, groups, [1000, 1000, 1000, 1000, 500, 250, 100, 40], random)
    topical = [word for word in full.vocabulary.terms[2000:12_000] if word in plain]
    for number, (words, lines) in enumerate([(25, 30), (25, 30), (40, 40), (150, 60)] * 2):
        chosen = np.random.default_rng(number).choice(topical, words, replace=False).tolist()
        text = themed_text(full, chosen, lines, work / f"themed-{number}.txt")
        themed = Corpus(built(work / f"fit-themed-{number}.db", text))
        cases += pseudoword_cases(themed, set(chosen), 200, random)
    del full
    cases += noise_cases(topical, work)
    for name, source, count in [
        ("8m", data / "wikipedia-en/part-8.txt.zst", 1500),
        ("1m", wikipedia_sample(data, work, 7, 1_000_000), 1000),
        ("europarl", data / "europarl-en-fr/part-4.en.zst", 1200),
    ]:
        corpus = Corpus(built(work / f"fit-{name}.db", source))
        cases += pseudoword_cases(corpus, plain, count, random)
        if name != "europarl":
            cases += labelled_cases(corpus, groups, [1000, 1000], random)
    return cases


def main(data, work):
    random = np.random.default_rng(0)
    work.mkdir(parents=True, exist_ok=True)
    with single_threaded():
        network = train(collect(data, work, random), random)
    units = ",\n".join(json.dumps(row) for row in network.hidden.tolist())
    WEIGHTS.write_text(f'{{"hidden": [\n{units}\n],\n"output": {network.output.tolist()}}}\n')


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
