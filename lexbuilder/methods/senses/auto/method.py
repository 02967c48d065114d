"""Find senses with no number given: part names and parts of speech, cluster finely, then merge."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from lexbuilder.methods.contexts.embedder import Embedder, TopicsAndSlots
from lexbuilder.methods.contexts.windows import Contexts
from lexbuilder.methods.senses import kmeans
from lexbuilder.methods.senses.auto import cuts, merge_tree, uses
from lexbuilder.methods.senses.auto.by_translation import join_by_translation, split_by_translation
from lexbuilder.methods.senses.auto.cuts import FEWEST_CONTEXTS, MANY_SOURCES
from lexbuilder.methods.senses.auto.translation_led import (
    can_lead,
    confirmed_parts,
    is_same_word,
    of_part,
    senses_by_translation,
    with_commands,
)
from lexbuilder.methods.senses.auto.views import ClusterViews, Described
from lexbuilder.methods.senses.division import (
    FEWEST_A_SENSE,
    FEWEST_TO_DIVIDE,
    Division,
    FoundSense,
    Inducer,
    can_divide,
    evidence,
)
from lexbuilder.methods.vectors.similarity import unit
from lexbuilder.records.arrays import Flags, Floats, Ints
from lexbuilder.records.results import Kind
from lexbuilder.records.settings import InduceSettings
from lexbuilder.records.vocabulary import PARTS

WORD_CONTEXTS = 1000
_NAME_CONTEXTS = 400
_ROUNDS = 5
# The chance that two contexts share a sense where nothing could be tested.
_UNTESTED = 0.7
# A sense needs this share of the uses as a word; a name needs more, of all uses.
_LEAST_SHARE = 0.03
_LEAST_NAME_SHARE = 0.08
# A part of speech needs this share. Taggers confuse the others more than they do verbs.
_LEAST_GRAMMAR_SHARE = np.where(np.array(PARTS) == "verb", 0.06, 0.15)
_FEWEST_FOR_GRAMMAR = 12
_FEWEST_A_CLUSTER = 3
_CONTEXTS_A_SOURCE = 8


@dataclass
class Use:
    """Contexts that are divided on their own. Each stands for `weight` sampled ones."""

    kind: Kind
    rows: Ints
    weight: float
    smallest: float
    part: int = 0


class Auto(Inducer):
    def __init__(
        self,
        embedder: TopicsAndSlots,
        capitals_mark_names: bool,
        settings: InduceSettings,
    ) -> None:
        self.shared = embedder
        self.views = ClusterViews(embedder)
        self._capitals_mark_names = capitals_mark_names
        self._settings = settings

    def divide(
        self, embedder: Embedder, contexts: Contexts, descriptors: tuple[int, int] | None
    ) -> Division:
        parts = [self._divide_use(contexts[use.rows], use) for use in self.separate_uses(contexts)]
        division = _join(parts)
        division.undivided = len(division.senses) == 1 and parts[0].undivided
        return division

    def separate_uses(self, contexts: Contexts) -> list[Use]:
        """Uses as a word come first. Any use too rare for a sense is left out."""
        rows = _spread_over_sources(contexts.source)
        name, word = np.zeros(len(rows), bool), np.ones(len(rows), bool)
        if self._capitals_mark_names:
            name, word = uses.names_and_words(contexts[rows])
        # A capital in a heading or a title makes no name of a word that translates as ever.
        lesser, greater = sorted((rows[name], rows[word]), key=len)
        if len(lesser) and is_same_word(contexts.translated[lesser], contexts.translated[greater]):
            name = np.full(len(rows), name.sum() > word.sum())
            word = ~name
        names, words = rows[name], rows[word]
        total = len(names) + len(words)
        if self._settings.senses or len(contexts) < FEWEST_TO_DIVIDE or total == 0:
            if len(names) > 4 * len(words):
                return [Use(Kind.NAME, names[:WORD_CONTEXTS], 1, 0)]
            return [Use(Kind.WORD, (words if len(words) else rows)[:WORD_CONTEXTS], 1, 0)]
        found = []
        if len(words) >= min(max(3, total / 100), len(names)) and len(words):
            found += self._word_uses(contexts, words)
        if len(names) >= min(max(3, _LEAST_SHARE * total), len(words)) and len(names):
            kept = names[:_NAME_CONTEXTS]
            weight = len(names) / len(kept)
            found.append(Use(Kind.NAME, kept, weight, _LEAST_NAME_SHARE * total / weight))
        return found

    def cluster(self, contexts: Contexts) -> tuple[Described, Ints]:
        """About √n small clusters, none of fewer than three contexts."""
        described = self.views.describe(contexts)
        vectors, size = described.vectors, len(contexts)
        wanted = max(round(size**0.5), min(2 * (self._settings.senses or 1), size // 2))
        seeds = kmeans.spread_seeds(vectors, wanted, np.random.default_rng(self._settings.seed))
        labels = kmeans.kmeans(vectors, seeds, _ROUNDS)
        fewest = FEWEST_A_SENSE if self._settings.senses else _FEWEST_A_CLUSTER
        return described, kmeans.absorb_small(vectors, labels, fewest)

    def _word_uses(self, contexts: Contexts, words: Ints) -> list[Use]:
        kept = words[:WORD_CONTEXTS]
        weight, smallest = len(words) / len(kept), _LEAST_SHARE * len(kept)
        parts = with_commands(contexts.part[kept], contexts.shapes[kept], contexts.translated[kept])
        counts = np.bincount(parts, minlength=len(PARTS))
        is_real = counts >= np.maximum(_LEAST_GRAMMAR_SHARE * len(kept), _FEWEST_FOR_GRAMMAR)
        # The other side of parallel text shows which tags are only the tagger's errors.
        shown, confirmed = confirmed_parts(parts, contexts.translated[kept])
        is_real = np.where(shown, confirmed & (counts >= _LEAST_SHARE * len(kept)), is_real)
        main = np.where(is_real | ~is_real.any(), counts, 0).argmax()
        parts = np.where(is_real[parts], parts, main)
        return [
            Use(Kind.WORD, kept[parts == part], weight, smallest, part)
            for part in np.unique(parts).tolist()
        ]

    def _divide_use(self, contexts: Contexts, use: Use) -> Division:
        if not can_divide(len(contexts), self._settings.senses):
            vectors = self.views.describe(contexts).vectors
            confidence = _UNTESTED * float(evidence(np.array(len(contexts))))
            sense = FoundSense(use.kind, len(contexts) * use.weight, confidence, use.part)
            zeros = np.zeros(len(contexts), np.int64)
            return Division(use.rows, vectors, zeros, zeros[:1], [sense], [""], undivided=True)
        described, cluster = self.cluster(contexts)
        vectors, sizes = described.vectors, np.bincount(cluster)
        products = self.views.products(described, cluster)
        traits, network = self.views.traits(contexts), merge_tree.fitted_network()
        if contexts.encoded.size:
            traits, network = traits[:0], merge_tree.cosine_rule()
        tree = merge_tree.merge_all(products, sizes, traits, network)
        if self._settings.senses:
            merges, kept = cuts.into(tree, sizes, self._settings.senses)
            group = merge_tree.groups_after(tree, merges)
        else:
            merges = merge_tree.merges_above(tree, self._settings.granularity)
            group = merge_tree.groups_after(tree, merges)
            clear = cuts.clear(products[0], sizes, group)
            kept = cuts.substantial(group[cluster], contexts.source, use.smallest, clear)
        cohesion, paths = merge_tree.cohesion(tree, sizes, merges)[group], merge_tree.branches(tree)
        translated = of_part(contexts.translated, use.part)
        smallest = max(use.smallest, FEWEST_CONTEXTS)
        if not self._settings.senses and can_lead(contexts.translated, group[cluster], kept):
            sense_of = senses_by_translation(
                vectors, translated, contexts.meanings, smallest, self._settings.granularity
            )
            # Each cluster is cut where the senses part, and keeps its place in the tree.
            pairs, cluster = np.unique(sense_of * len(sizes) + cluster, return_inverse=True)
            group, whole = np.divmod(pairs, len(sizes))
            cohesion = np.full(len(group), _UNTESTED)
            paths = [paths[number] for number in whole.tolist()]
        else:
            cluster = _move_into(kept[group], vectors, cluster, ~kept[group[cluster]])
            if not self._settings.senses and translated.any():
                doubtful = self._settings.granularity / 4
                group = join_by_translation(group, cluster, translated, tree, doubtful)
                if use.kind == Kind.WORD:
                    group = split_by_translation(group, cluster, vectors, translated, smallest)
        filled = np.bincount(cluster, minlength=len(group)) > 0
        groups, firsts, sense_of_cluster = np.unique(group[filled], True, True)
        counts = np.bincount(group[cluster])[groups]
        sure = cohesion[filled][firsts] * evidence(counts)
        senses = [
            FoundSense(use.kind, count * use.weight, confidence, use.part)
            for count, confidence in zip(counts.tolist(), sure.tolist(), strict=True)
        ]
        numbers = np.where(filled, np.cumsum(filled) - 1, -1)
        branches = list(compress(paths, filled))
        return Division(use.rows, vectors, numbers[cluster], sense_of_cluster, senses, branches)


def _spread_over_sources(source: Ints) -> Ints:
    """The rows to keep, so that no one of many documents makes up much of the sample."""
    order = np.argsort(source, kind="stable")
    firsts = np.searchsorted(source[order], source[order])
    rank = np.empty(len(source), np.int64)
    rank[order] = np.arange(len(source)) - firsts
    if np.count_nonzero(rank == 0) < MANY_SOURCES:
        return np.arange(len(source))
    return np.flatnonzero(rank < max(_CONTEXTS_A_SOURCE, len(source) // 100))


def _move_into(allowed: Flags, vectors: Floats, cluster: Ints, moving: Flags) -> Ints:
    """`cluster`, with each moving context in the nearest of the allowed clusters."""
    if not moving.any():
        return cluster
    targets = np.flatnonzero(allowed)
    centres = unit(kmeans.group_sums(vectors, cluster, len(allowed))[targets])
    moved = cluster.copy()
    moved[moving] = targets[kmeans.nearest(vectors[moving], centres)]
    return moved


def _join(parts: list[Division]) -> Division:
    if len(parts) == 1:
        return parts[0]
    clusters = np.cumsum([0] + [len(part.sense) for part in parts]).tolist()
    senses = np.cumsum([0] + [len(part.senses) for part in parts]).tolist()
    return Division(
        np.concatenate([part.rows for part in parts]),
        np.concatenate([part.vectors for part in parts]),
        np.concatenate([part.cluster + clusters[index] for index, part in enumerate(parts)]),
        np.concatenate([part.sense + senses[index] for index, part in enumerate(parts)]),
        [sense for part in parts for sense in part.senses],
        [f"{index}{branch}" for index, part in enumerate(parts) for branch in part.branches],
    )
