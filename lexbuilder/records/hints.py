"""What `hints` and `check` return."""

import html
import json
import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from enum import StrEnum

from lexbuilder.records.printable import printable

_WORD = re.compile(r"\w+")


class HintFormat(StrEnum):
    JSONL = "jsonl"
    PROMPT = "prompt"
    INLINE = "inline"


class Fault(StrEnum):
    MISSING = "missing"
    WRONG_SENSE = "wrong-sense"
    FORBIDDEN = "forbidden"


@dataclass(frozen=True)
class Hint:
    """An approved term at `form`, which is `text[start:end]` of its line.

    `alternatives` are approved too. Where the sense is in doubt, `translation` is None and they
    are all that there is. A word that has only `forbidden` translations has no sense at all.
    """

    start: int
    end: int
    form: str
    word: str
    sense_id: str | None
    label: str
    confidence: float
    part_of_speech: str
    translation: str | None
    grammar: str
    alternatives: list[str]
    forbidden: list[str]
    definition: str


@dataclass(frozen=True)
class HintedLine:
    line: int
    text: str
    terms: list[Hint]

    def as_prompt(self) -> str:
        """A block for a language model. Each of its values is one JSON string, on one line."""
        rules = dict.fromkeys(map(_rule, self.terms))
        heading = ["Terms (inflect them as the sentence needs):"] * bool(rules)
        return "\n".join([f"Source: {_quoted(self.text)}", *heading, *rules])

    def as_inline(self) -> str:
        """The line as XML text, with the dynamic dictionary markup of Microsoft Translator.

        A term whose sense is in doubt is left to the engine.
        """
        parts, done = [], 0
        for hint, translation in self._replaceable():
            tag = f'<mstrans:dictionary translation="{_escaped(translation)}">'
            before = _escaped(self.text[done : hint.start])
            parts.append(f"{before}{tag}{_escaped(hint.form)}</mstrans:dictionary>")
            done = hint.end
        return "".join(parts) + _escaped(self.text[done:])

    def with_translations(self, words: Container[str]) -> str:
        """The line, with the translation in place of each of these words whose sense is sure."""
        parts, done = list[str](), 0
        for hint, translation in self._replaceable():
            if hint.word in words:
                parts += self.text[done : hint.start], translation
                done = hint.end
        return "".join(parts) + self.text[done:]

    def _replaceable(self) -> Iterator[tuple[Hint, str]]:
        """Not a term with other words among its own, which would be lost (take it off)."""
        for hint in self.terms:
            if hint.translation and len(_WORD.findall(hint.form)) <= len(_WORD.findall(hint.word)):
                yield hint, hint.translation


@dataclass(frozen=True)
class Finding:
    """The term at `source[start:end]` should be `expected`, or one of `alternatives`.

    `found` is `target[found_start:found_end]`, and is None for a term that is only missing.
    `unit` is the id that a bilingual file gives the segment.
    """

    line: int
    word: str
    sense_id: str | None
    problem: Fault
    expected: str | None
    found: str | None
    alternatives: list[str]
    file: str
    unit: str | None
    source: str
    target: str
    start: int
    end: int
    found_start: int
    found_end: int


def by_term(counts: Counter[tuple[str, Fault]]) -> list[tuple[str, list[int]]]:
    """Each word with its number of each fault, the word with the most first."""
    rows = {word: [counts[word, fault] for fault in Fault] for word, _ in counts}
    return sorted(rows.items(), key=lambda row: (-sum(row[1]), row[0]))


def _rule(hint: Hint) -> str:
    said = []
    if hint.translation:
        grammar = f" (grammar: {_quoted(hint.grammar)})" * bool(hint.grammar)
        said.append(f"translate as {_quoted(hint.translation)}{grammar}")
        said += [f"or as {_listed(hint.alternatives)}"] * bool(hint.alternatives)
        said += [f"it means {_quoted(hint.definition)}"] * bool(hint.definition)
    elif hint.alternatives:
        said.append(f"depending on its sense, it may be {_listed(hint.alternatives)}")
    said += [f"never {_listed(hint.forbidden)}"] * bool(hint.forbidden)
    return f"- {_quoted(hint.form)}: {'; '.join(said)}"


def _listed(texts: list[str]) -> str:
    return " or ".join(map(_quoted, texts))


def _quoted(text: str) -> str:
    return json.dumps(printable(text), ensure_ascii=False)


def _escaped(text: str) -> str:
    return html.escape(printable(text), quote=False).replace('"', "&quot;")
