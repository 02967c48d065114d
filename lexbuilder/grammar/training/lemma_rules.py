"""Learn from a treebank which edits make lemmas, and how far the dictionary is to be trusted."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from lexbuilder.grammar.lemmas import LEMMA_PARTS, LONGEST_SUFFIX, Chooser, edit_between, slot_of
from lexbuilder.grammar.model import Edit, Model
from lexbuilder.grammar.tags import answers
from lexbuilder.grammar.training.treebank import Sentence, is_letters
from lexbuilder.records.arrays import Floats
from lexbuilder.text.language import Language

_FOLDS = 5
_FEWEST_TO_TRUST = 3

# A slot, a form and its lemma.
Example = tuple[str, str, str]


def with_lemmas(language: Language, sentences: Sequence[Sentence], model: Model) -> Model:
    votes = _votes(language, sentences)
    examples = [(*key, seen.most_common(1)[0][0]) for key, seen in sorted(votes.items())]
    # Some treebanks file présidente under président. Here a noun keeps its gender.
    differs = Chooser(model).changes_gender
    examples = [one for one in examples if not (one[0].startswith("noun") and differs(*one[1:]))]
    # An edit that one word alone has is a slip, unless the dictionary bears it out.
    times = Counter(edit_between(form, lemma) for _, form, lemma in examples)
    given = Chooser(model).candidates
    examples = [
        (slot, form, lemma)
        for slot, form, lemma in examples
        if times[edit_between(form, lemma)] > 1
        or votes[slot, form][lemma] >= _FEWEST_TO_TRUST
        or lemma in given(form, slot)
    ]
    model = replace(model, edits=_edits(examples), lemma_weights=_weights(examples, model))
    chooser, exceptions = Chooser(model), defaultdict[str, dict[str, str]](dict)
    for slot, form, lemma in examples:
        # A rare sighting may be a slip. Only verbs and adjectives have lemmas unlike their forms.
        is_common = votes[slot, form][lemma] >= _FEWEST_TO_TRUST
        is_candidate = lemma in chooser.candidates(form, slot)
        is_sound = is_candidate and (is_common or lemma != form)
        is_sound |= is_common and slot.startswith(("verb", "adjective"))
        if is_sound and lemma in model.words.place and lemma != chooser.choose(form, slot):
            exceptions[slot][form] = lemma
    for slot, lemmas in language.irregular_forms.items():
        exceptions[slot] |= lemmas
    return replace(model, exceptions=dict(exceptions))


def _votes(
    language: Language, sentences: Sequence[Sentence]
) -> dict[tuple[str, str], Counter[str]]:
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for spelling, lemma, tag in (token for sentence in sentences for token in sentence):
        form = language.lower(spelling)
        lemma = language.lower(lemma).replace("_", "")  # Dutch marks the joints of compounds.
        # A noun of no stated number might be of either slot.
        is_clear = not tag.startswith("noun") or answers(tag)[2] >= 0
        # Dutch also joins a verb's particle to its lemma, from wherever it stands.
        has_particle = form[:3] in lemma[2:] and form[:2] != lemma[:2]
        if (
            slot_of(tag)
            and is_clear
            and is_letters(form)
            and is_letters(lemma)
            and not has_particle
        ):
            votes[slot_of(tag), form][lemma] += 1
    return votes


def _edits(examples: list[Example]) -> dict[str, dict[str, dict[Edit, int]]]:
    seen = [(slot, form, edit_between(form, lemma)) for slot, form, lemma in examples]
    seen += sorted({(LEMMA_PARTS, lemma, slot.split()[0]) for slot, _, lemma in examples})
    edits: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for slot, form, edit in seen:
        for size in range(min(len(form), LONGEST_SUFFIX) + 1):
            edits[slot][form[len(form) - size :]][edit] += 1
    return {slot: {end: dict(seen) for end, seen in own.items()} for slot, own in edits.items()}


def _weights(examples: list[Example], model: Model) -> dict[str, list[float]]:
    """Fitted so that the right candidate beats each other one, with edits from other words."""
    leads: dict[str, list[Floats]] = defaultdict(list)
    for fold in range(_FOLDS):
        others = [one for number, one in enumerate(examples) if number % _FOLDS != fold]
        chooser = Chooser(replace(model, edits=_edits(others)))
        for slot, form, lemma in examples[fold::_FOLDS]:
            shares = chooser.candidates(form, slot)
            merits = {one: chooser.merits(form, slot, one, share) for one, share in shares.items()}
            if right := merits.pop(lemma, None):
                leads[slot] += [np.subtract(right, wrong) for wrong in merits.values()]

    def fitted(rows: list[Floats]) -> Floats:
        both = np.concatenate([rows, np.negative(rows)])
        answer = np.arange(len(both)) < len(rows)
        return LogisticRegression(C=0.5, fit_intercept=False).fit(both, answer).coef_[0]

    # A slot with few examples leans on the others of its part of speech.
    by_part: dict[str, list[Floats]] = defaultdict(list)
    for slot, rows in leads.items():
        by_part[slot.split()[0]] += rows
    return {
        slot: np.round(fitted(rows) + fitted(by_part[slot.split()[0]]), 3).tolist()
        for slot, rows in leads.items()
        if rows
    }
