"""Bring another lexicon's entries in as people's work, matched to the senses of the corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from lexbuilder.db import analyses, history
from lexbuilder.errors import InputError
from lexbuilder.lookup.headwords import MAX_HEADWORD_CHARACTERS, is_text
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions, Problem
from lexbuilder.records.results import Example, ReviewStatus
from lexbuilder.records.review import Choice, line_key
from lexbuilder.review import adding, editing
from lexbuilder.review.draft import Draft, Working
from lexbuilder.review.editing import clean
from lexbuilder.stages.adopting import support
from lexbuilder.text.language import Language

_TEXTS = ("label", "part_of_speech", "definition", "note", "subject", "concept_id")
_LABEL_CHARACTERS = 60


def apply(
    draft: Draft, found: Sequence[ImportedSense], source: str, omitted: Omissions
) -> tuple[int, list[Problem]]:
    """How many senses the file came to, and its rows that disagree with a decision made here."""
    by_word: dict[str, dict[str, list[ImportedSense]]] = defaultdict(lambda: defaultdict(list))
    problems = []
    for term in found:
        try:
            term = _cleaned(term)
        except InputError as error:
            problems.append(
                Problem(term.line, "invalid", term.word[:_LABEL_CHARACTERS], str(error))
            )
            continue
        word = Language(term.language).form(term.word)
        by_word[term.language][word] += [term] if term.is_sense else _pairs(term)
    matcher = _Matcher(draft, source, history.made_by(draft.connection, "import"), problems, set())
    for language, words in by_word.items():
        ids = analyses.entry_ids(draft.connection, language, list(words))
        draft.load(list(ids.values()))
        new = [
            (word, term) for word, own in words.items() for term in matcher.match(ids[word], own)
        ]
        draft.expect_reshaping([ids[word] for word, _ in new])
        numbers = analyses.sense_numbers(draft.connection, len(new))
        for number, (word, term) in zip(numbers, new, strict=True):
            sense = adding.create(draft, number, ids[word], language, word, _label(term), term.kind)
            sense.now.status, sense.now.source = term.status, source
            matcher.fill(sense, term, overwrite=True)
    return len(matcher.senses), sorted(problems, key=lambda problem: problem.row)


@dataclass
class _Matcher:
    """`imports` are the changes that were imports, and `senses` those that the file has reached."""

    draft: Draft
    source: str
    imports: set[int]
    problems: list[Problem]
    senses: set[int]

    def match(self, entry_id: int, terms: list[ImportedSense]) -> list[ImportedSense]:
        """Give each term to the sense that has it already, or that shows it. Return the rest."""
        senses = self.draft.senses_of(entry_id)
        waiting = []
        for term in terms:
            if same := next((one for one in senses if self._has(one, term)), None):
                # A newer edition of a file may correct what only the older one said.
                is_own = same.version in self.imports and same.now.source == self.source
                self.fill(same, term, overwrite=(is_own and term.is_sense) or not same.version)
            else:
                waiting.append(term)
        scored = [
            (self._fit(one, term), one, at) for one in senses for at, term in enumerate(waiting)
        ]
        left = dict(enumerate(waiting))
        for fit, sense, at in sorted(scored, key=lambda one: -one[0]):
            if fit and at in left and self._is_open(sense, left[at]):
                term, is_new = left.pop(at), not sense.version and sense.number not in self.senses
                if is_new and term.status != ReviewStatus.REJECTED:
                    sense.now.status, sense.now.source = term.status, self.source
                self.fill(sense, term, overwrite=is_new)
        return list(left.values())

    def fill(self, sense: Working, term: ImportedSense, overwrite: bool) -> None:
        """Without `overwrite`, what the sense has stays, and any disagreement is reported."""
        self.senses.add(sense.number)
        values, differing = sense.now, []
        texts = {name: getattr(term, name) for name in _TEXTS}
        texts["headword"] = term.word * (term.word != sense.word)
        if term.concept_id == sense.sense_id:  # It is back from one of our own exports.
            texts["concept_id"] = ""
        for name, text in texts.items():
            if text and (overwrite or not getattr(values, name)):
                setattr(values, name, text)
            elif text and text != getattr(values, name) and term.is_sense:
                differing.append(
                    f"{name.replace('_', ' ')} {getattr(values, name)!r}, not {text!r}"
                )
        if term.is_sense and term.status not in (values.status, ReviewStatus.PROPOSED):
            if overwrite:
                values.status = term.status
            else:
                differing.append(f"the sense {values.status}, not {term.status}")
        for one in term.translations:
            key = one.target_language, one.translation
            old = values.translations.get(key)
            if old and not overwrite and one.status not in (old.status, ReviewStatus.PROPOSED):
                if old.status != ReviewStatus.PROPOSED:
                    differing.append(f"{one.translation} {old.status}, not {one.status}")
                continue
            if not old or overwrite:
                editing.choose(sense, key, one.status)
            now: Choice = values.translations[key]
            details = [(one.grammar, now.grammar), (one.note, now.note)]
            grammar, note = (
                new or own if overwrite or not old else own or new for new, own in details
            )
            values.translations[key] = now._replace(grammar=grammar, note=note)
        known = {f"{e.left_context}{e.form}{e.right_context}".strip() for e in values.examples}
        values.examples += [
            self._example(sense, text) for text in term.examples if text not in known
        ]
        keys = set(map(line_key, values.examples))
        values.examples += [line for line in term.lines if line_key(line) not in keys]
        if differing:
            reason = f"The lexicon keeps what it has: {'; '.join(differing)}."
            self.problems.append(
                Problem(term.line, "differs", f"{term.word} ({sense.sense_id})", reason)
            )

    def _has(self, sense: Working, term: ImportedSense) -> bool:
        values = sense.now
        if term.concept_id == sense.sense_id:
            return True
        if not sense.version or (term.is_sense and sense.number in self.senses):
            return False
        if term.concept_id and values.concept_id:
            return term.concept_id == values.concept_id
        if not _may_agree(values.part_of_speech, term.part_of_speech):
            return False
        if not term.translations:
            return _label(term) == values.label or term.definition == values.definition != ""
        return any(
            (t.target_language, t.translation) in values.translations for t in term.translations
        )

    def _fit(self, sense: Working, term: ImportedSense) -> int:
        if not sense.shown:
            return 0
        wanted = (
            ReviewStatus.REJECTED
            if term.status == ReviewStatus.REJECTED and not term.is_sense
            else ReviewStatus.APPROVED
        )
        keys = {
            (t.target_language, t.translation.lower())
            for t in term.translations
            if t.status == wanted
        }
        if term.is_sense:
            return support(sense.shown, keys) * (term.status != ReviewStatus.REJECTED)
        own = sense.shown.translations
        return sum(t.count for t in own if (t.target_language, t.translation.lower()) in keys)

    def _is_open(self, sense: Working, term: ImportedSense) -> bool:
        """A sense of the file takes one of the corpus for itself. A mere pair may join others."""
        if not _may_agree(sense.now.part_of_speech, term.part_of_speech):
            return False
        if term.is_sense:
            return not sense.version and sense.number not in self.senses
        is_free = not sense.version and not sense.now.source
        return (
            is_free
            or sense.now.status == ReviewStatus.APPROVED
            or term.status != ReviewStatus.APPROVED
        )

    def _example(self, sense: Working, text: str) -> Example:
        return adding.example_from(self.draft.connection, sense, text, self.source)


def _pairs(term: ImportedSense) -> Iterator[ImportedSense]:
    """Each translation may be another sense's. Those into different languages go together."""
    by_target = defaultdict(list)
    for one in term.translations:
        by_target[one.target_language].append(one)
    for together in list(zip_longest(*by_target.values())) or [()]:
        own = [one for one in together if one]
        all_rejected = own and all(one.status == ReviewStatus.REJECTED for one in own)
        yield replace(
            term, translations=own, status=ReviewStatus.REJECTED if all_rejected else term.status
        )


def _may_agree(one: str, other: str) -> bool:
    return not one or not other or one == other


def _label(term: ImportedSense) -> str:
    names = (
        term.label,
        term.definition,
        term.subject,
        *(one.translation for one in term.translations),
    )
    label = " ".join(next(filter(None, names), term.word).split())
    return (
        label
        if label == term.label or len(label) <= _LABEL_CHARACTERS
        else label[: _LABEL_CHARACTERS - 1] + "…"
    )


def _cleaned(term: ImportedSense) -> ImportedSense:
    word = clean("term", term.word)
    if not (
        0 < len(Language(term.language).form(word)) <= MAX_HEADWORD_CHARACTERS and is_text(word)
    ):
        raise InputError(f"A headword has 1 to {MAX_HEADWORD_CHARACTERS} characters of text.")
    return replace(
        term,
        word=word,
        translations=list(map(_cleaned_translation, term.translations)),
        examples=[clean("example", text) for text in term.examples],
        **{name: clean(name, getattr(term, name)) for name in _TEXTS},  # type: ignore[arg-type]
    )


def _cleaned_translation(one: ImportedTranslation) -> ImportedTranslation:
    text, tags = editing.translation_text(one.translation), clean("grammar", one.grammar)
    return replace(one, translation=text, grammar=tags, note=clean("note", one.note))
