"""Write a line's hints for an engine to read. What users typed stays text."""

import json
from xml.sax.saxutils import escape, quoteattr

from lexbuilder.records.hints import Hint, HintedLine
from lexbuilder.records.printable import printable


def as_prompt(line: HintedLine) -> str:
    """A block for a language model. Each of its values is one JSON string, on one line."""
    rules = dict.fromkeys(map(_rule, line.terms))
    heading = ["Terms (inflect them as the sentence needs):"] * bool(rules)
    return "\n".join([f"Source: {_quoted(line.text)}", *heading, *rules])


def as_inline(line: HintedLine) -> str:
    """The line as XML text, with the dynamic dictionary markup of Microsoft Translator.

    A term whose sense is in doubt is left to the engine.
    """
    parts, done = [], 0
    for hint in line.terms:
        if hint.translation and hint.start >= done:
            tag = f"<mstrans:dictionary translation={quoteattr(printable(hint.translation))}>"
            before, form = (
                escape(printable(text)) for text in (line.text[done : hint.start], hint.form)
            )
            parts.append(f"{before}{tag}{form}</mstrans:dictionary>")
            done = hint.end
    return "".join(parts) + escape(printable(line.text[done:]))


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
