"""Score the choice of translations, beside always taking a word's commonest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from lexbuilder.db import bitexts, corpora, entries, senses
from lexbuilder.errors import InputError
from lexbuilder.formats import files
from lexbuilder.formats.gold import Answered
from lexbuilder.formats.parallel.bitext import Bitext
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.ingest.parallel_text import PairReader
from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.scores import TranslationEvaluation, TranslationScore
from lexbuilder.tagging.tagger import Tagger
from lexbuilder.text.language import Language
from lexbuilder.text.terms import Terms
from lexbuilder.text.tokens import Tokeniser

_PAIRS_AT_ONCE = 20_000


class _Mark(NamedTuple):
    word: str
    has_choice: bool
    ours: float
    baseline: float


def against_gold(
    workspace: Workspace, language: Language, target: Language, gold: list[Answered]
) -> TranslationEvaluation:
    """An instance scores the share of its answers' counts that the chosen translation has.

    The mean is taken for each word, then over words, as in SemEval-2013 task 10.
    """
    tagger = Tagger(workspace, language, target)
    options = _options(workspace, language, target)
    with workspace.database.reading() as connection:
        found = {
            word: tagger.entry_for(connection, word) for word in {g.instance.word for g in gold}
        }
    marks = []
    for (instance, answers), tagged in zip(
        gold, tagger.tag_instances(row.instance for row in gold), strict=True
    ):
        known = options.get(entry.word, []) if (entry := found[instance.word]) else []
        counts: Counter[str] = Counter()
        for answer, count in answers:
            counts[target.lower(answer)] += count
        ours, baseline = (
            counts[target.lower(choice or "")] / max(counts.total(), 1)
            for choice in (tagged.translation, next(iter(known), None))
        )
        marks.append(_Mark(instance.word, len(known) > 1, ours, baseline))
    return _summary(marks, by_word=True, already_seen=0)


def against_text(
    workspace: Workspace, language: Language, target: Language, paths: list[str], encoding: str
) -> TranslationEvaluation:
    """A choice is right if the reference holds it, in any inflection. The mean is over words
    in the text that have any translation.
    """
    bitext = Bitext(files.find_files(paths), paths, language.code, target.code, encoding)
    with workspace.database.reading() as connection:
        ids = [key for _, key in corpora.parallel_ids(connection, language.code, target.code)]
        known = set(bitexts.pair_hashes(connection, ids).tolist())
        terms = headwords.stored_terms(connection, target)
    reader, is_new = PairReader(bitext), Counter[bool]()

    def new_pairs() -> Iterator[Pair]:
        for key, pair in reader.distinct_pairs():
            is_new[key not in known] += 1
            if key not in known:
                yield pair

    pairs = new_pairs()
    tagger, options = Tagger(workspace, language, target), _options(workspace, language, target)
    spell = _Lemmas(terms)
    marks = []
    while batch := list(islice(pairs, _PAIRS_AT_ONCE)):
        references = list(spell(pair.target for pair in batch))
        tagged = [
            word for word in tagger.tag_lines([p.source for p in batch], 0) if word.word in options
        ]
        choices = {text for word in tagged for text in options[word.word]}
        spelled = dict(zip(choices, spell(choices), strict=True))
        for word in tagged:
            commonest, *others = options[word.word]
            ours, baseline = (
                choice is not None and spelled[choice] in references[word.line]
                for choice in (word.translation, commonest)
            )
            marks.append(_Mark(word.word, bool(others), ours, baseline))
    repeated = reader.dropped["repeated"] + is_new[False]
    if not marks:
        raise InputError(
            "Nothing could be scored: no new pair holds a word that has a translation "
            f"({is_new[True]:,} new, {repeated:,} repeated or in the database already). "
            "Give parallel text like the corpus, which was not ingested."
        )
    return _summary(marks, by_word=False, already_seen=repeated)


class _Lemmas:
    """Writes texts as their terms between spaces, so that one can be sought in another."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._tokeniser = terms, Tokeniser(terms.language)
        self._known: list[str] = []

    def __call__(self, texts: Iterable[str]) -> Iterator[str]:
        tokens, lengths = self._tokeniser.encode(list(texts))
        for spelling in self._tokeniser.spellings()[len(self._known) :]:
            self._known.append(self._terms.term(self._terms.language.form(spelling))[0].lower())
        terms = map(self._known.__getitem__, tokens.tolist())
        return (f" {' '.join(islice(terms, length))} " for length in lengths.tolist())


def _options(workspace: Workspace, language: Language, target: Language) -> dict[str, list[str]]:
    """Each word's translations over all its senses, commonest first."""
    with workspace.database.reading() as connection:
        currents = entries.every(connection, language.code)
        found = senses.read(connection, currents, examples=False, aligned=False)
    options = {}
    for entry in found:
        counts: Counter[str] = Counter()
        for one in (one for sense in entry.senses for one in sense.translations):
            if one.target_language == target.code and one.status != ReviewStatus.REJECTED:
                counts[one.translation] += one.count
        if counts:
            options[entry.word] = [text for text, _ in counts.most_common()]
    return options


def _summary(marks: list[_Mark], by_word: bool, already_seen: int) -> TranslationEvaluation:
    def score(some: list[_Mark]) -> TranslationScore:
        groups = defaultdict(list)
        for mark in some:
            groups[mark.word].append(mark)
        parts = list(groups.values()) if by_word else [some]
        ours = fmean(fmean(mark.ours for mark in part) for part in parts)
        baseline = fmean(fmean(mark.baseline for mark in part) for part in parts)
        return TranslationScore(len(groups), len(some), ours, baseline)

    with_choice = [mark for mark in marks if mark.has_choice]
    return TranslationEvaluation(
        score(marks), score(with_choice) if with_choice else None, already_seen
    )
