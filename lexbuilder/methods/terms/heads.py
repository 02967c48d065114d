"""Find the head of a phrase: the word whose grammar is that of the whole."""

from collections import Counter

from lexbuilder.methods.terms.phrase_rules import (
    ADJECTIVE,
    DETERMINER,
    HYPHEN,
    LINK,
    NOUN,
    PARTICIPLE,
    PREPOSITION,
    VERB,
    PhraseRules,
    TokenKinds,
)

Run = tuple[int, ...]


class Heads:
    def __init__(self, kinds: TokenKinds, rules: PhraseRules) -> None:
        self._kinds, self._rules = kinds, rules
        self._head_of: dict[Run, int] = {}
        self._kind_of: dict[Run, int] = {}

    def place(self, run: Run) -> int:
        """That of the head among the tokens."""
        if len(run) == 1:
            return 0
        if run not in self._head_of:
            self._head_of[run] = self._find_head(run)
        return self._head_of[run]

    def _is_negated(self, run: Run) -> bool:
        """Whether an adjective or a participle follows a word such as not."""
        negates = len(run) > 1 and self._kinds.forms[run[0]] in self._rules.negations
        return negates and self._kinds.classes[run[1]] in (ADJECTIVE, PARTICIPLE)

    def _find_head(self, run: Run) -> int:
        if self._is_negated(run):
            return 1 + self.place(run[1:])
        classes = self._kinds.classes[list(run)].tolist()
        is_chained = [HYPHEN in classes[max(at - 1, 0) : at + 2] for at in range(len(run))]
        verbs = [at for at, kind in enumerate(classes) if kind == VERB and not is_chained[at]]
        opens_verb = classes[0] == PARTICIPLE and classes[1] in (LINK, PREPOSITION, DETERMINER)
        # A hyphenated word may stand before a noun, as in on-line help.
        opens_phrase = classes[0] in (LINK, PREPOSITION) and (not is_chained[0] or all(is_chained))
        if verbs or opens_verb or opens_phrase:
            return verbs[0] if verbs else 0
        end = next(
            (
                at
                for at, kind in enumerate(classes)
                if at and kind in (LINK, PREPOSITION, DETERMINER) and not is_chained[at]
            ),
            len(run),
        )
        words = [at for at in range(end) if classes[at] <= VERB] or [0]
        if self._rules.head == "last":
            return words[-1]
        return next((at for at in words if classes[at] == NOUN), words[0])

    def kind(self, run: Run) -> int:
        """The class of the whole."""
        if run not in self._kind_of:
            self._kind_of[run] = self._find_kind(run)
        return self._kind_of[run]

    def _find_kind(self, run: Run) -> int:
        at = self.place(run)
        kind = int(self._kinds.classes[run[at]])
        if at == 1 and self._is_negated(run):
            return kind
        if at and kind == VERB and self._kinds.classes[run[at - 1]] == HYPHEN:
            return NOUN
        if (
            len(run) > 1
            and kind == PARTICIPLE
            and at
            and self._kinds.classes[run[at - 1]] != HYPHEN
        ):
            return NOUN  # As in social distancing.
        return VERB if kind == PARTICIPLE and not at else kind

    def usual_kind(self, runs: list[Run]) -> int:
        votes: Counter[int] = Counter()
        for run, count in Counter(runs).items():
            votes[self.kind(run)] += count
        return max(sorted(votes), key=votes.__getitem__)
