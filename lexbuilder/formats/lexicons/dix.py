"""Read an Apertium bilingual dictionary in one direction."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, NoReturn

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, uncompressed_path
from lexbuilder.formats.language_names import known_tag
from lexbuilder.formats.lexicons.languages import (
    choose_source,
    choose_target,
    matching,
    unnamed_languages,
)
from lexbuilder.formats.lexicons.xml_elements import Element, read_elements
from lexbuilder.records.exchange import ImportedSense, ImportedTranslation, Omissions
from lexbuilder.records.grammar import GENDERS, part_of_speech

_ROOTS = ("dictionary",)
# Paradigms multiply, so expansion has an allowance in characters, which each entry adds to.
_ALLOWANCE, _ALLOWANCE_PER_ENTRY, _READING_SIZE = 10_000_000, 2_000, 20

# Marks within the text of a side. XML itself cannot hold these characters.
_TAG = re.compile("\x01([^\x02]*)\x02")
_PATTERN, _JOIN = "\x03", "\x04"
_MARKS = {"b": " ", "j": _JOIN, "re": _PATTERN, "t": _PATTERN, "w": _PATTERN, "d": " "}
_FEATURES = {*GENDERS, "sg", "pl"}
_PAIR_IN_NAME = re.compile(r"(?<![a-z])(?=([a-z]{2,3})(?:_[a-z]+)?[-_]([a-z]{2,3})(?![a-z]))")

_Readings = list[tuple[str, str]]


class _Direction(NamedTuple):
    source: str
    target: str
    from_left: bool
    is_named: bool = True


def read(
    file: str, lang: str | None, to: str | None, encoding: str, omitted: Omissions
) -> Iterator[ImportedSense]:
    """One sense for each source word and part of speech, with all its translations."""
    direction = _direction(file, lang, to)
    expander = _Expander(display_name(file), direction)
    senses: dict[tuple[str, str], ImportedSense] = {}
    translations: dict[tuple[str, str], dict[str, ImportedTranslation]] = {}
    lopsided = 0
    for entry in read_elements(file, _ROOTS, {"pardef", "e"}, encoding=encoding):
        if entry.tag == "pardef":
            expander.define(entry)
            continue
        for source, target in _word_pairs(entry, expander, omitted):
            (word, tags), (translation, target_tags) = _split(source), _split(target)
            lopsided += 1 if bool(tags) != bool(target_tags) else -1
            key = word, part_of_speech(tags[0]) if tags else ""
            if key not in senses:
                senses[key] = ImportedSense(
                    entry.line, direction.source, word, [], part_of_speech=key[1]
                )
            note = entry.attributes.get("c", "").strip()
            _add(
                translations.setdefault(key, {}),
                ImportedTranslation(
                    direction.target, translation, grammar=_grammar(target_tags), note=note
                ),
            )
    if lopsided > 0:
        raise InputError(
            f"{display_name(file)}: most entries have tags on one side only, as in a monolingual "
            "dictionary. Import the pair's bilingual one, such as apertium-eng-spa.eng-spa.dix."
        )
    for key, sense in senses.items():
        own = list(translations[key].values())
        yield replace(sense, translations=own, names_languages=direction.is_named)


def _direction(file: str, lang: str | None, to: str | None) -> _Direction:
    name = display_name(file)
    for codes in reversed(_PAIR_IN_NAME.findall(uncompressed_path(file).stem.lower())):
        left, right = map(known_tag, codes)
        if not (left and right) or left == right:
            continue
        # Many short words are codes too, as in my-new.dix.
        if not (lang and to) or matching([left, right], lang) or matching([left, right], to):
            source = choose_source([left, right], lang, to, name)
            target = choose_target([left, right], source, to, name)
            return _Direction(lang or source, to or target, source == left)
    if not (lang and to):
        raise unnamed_languages(name)
    return _Direction(lang, to, from_left=True, is_named=False)


class _Expander:
    """Turns an entry into its readings: pairs of source and target, with their tags."""

    def __init__(self, name: str, direction: _Direction) -> None:
        self._name, self._direction = name, direction
        self._paradigms: dict[str, _Readings] = {}
        self._allowance = _ALLOWANCE

    def define(self, paradigm: Element) -> None:
        readings = [
            reading
            for entry in paradigm.children()
            if not self.exclusion(entry)
            for reading in self.expand(entry)
        ]
        self._paradigms.setdefault(paradigm.attributes.get("n", ""), []).extend(readings)

    def exclusion(self, entry: Element) -> str | None:
        """Why the entry does not apply. Any variant of the source is taken, as lt-comp does."""
        target, from_left = self._direction.target, self._direction.from_left
        marks = entry.attributes
        if marks.get("i") == "yes":
            return "entries marked as ignored"
        if marks.get("r", "").upper() == ("RL" if from_left else "LR"):
            return "entries for the other direction"
        variant = marks.get("vr" if from_left else "vl", "").lower()
        regions = set(target.lower().split("-")[1:])
        if marks.get("alt") or (variant and regions.isdisjoint(re.split(r"[\s_-]", variant))):
            return "entries for another variant of the language"
        return None

    def expand(self, entry: Element) -> _Readings:
        self._allowance += _ALLOWANCE_PER_ENTRY
        readings = [("", "")]
        for part in entry.children():
            endings = self._readings_of(part)
            self._allowance -= _size(readings) * len(endings) + _size(endings) * len(readings)
            if self._allowance < 0:
                self._refuse(entry, "its paradigms expand into too many forms. Remove this entry")
            readings = [(a + c, b + d) for a, b in readings for c, d in endings]
        return readings

    def _readings_of(self, part: Element) -> _Readings:
        if part.tag == "par":
            # As in lttoolbox, a paradigm is defined before its use, which rules out cycles.
            name = part.attributes.get("n", "")
            if name not in self._paradigms:
                self._refuse(part, f"no paradigm {name!r} is defined above. Define it first")
            return self._paradigms[name]
        if part.tag != "p":
            return [(_MARKS.get(part.tag) or _flattened(part),) * 2]
        if [side.tag for side in part.children()] != ["l", "r"]:
            self._refuse(part, "a <p> does not hold one <l> and one <r>. Mend it")
        left, right = map(_flattened, part.children())
        return [(left, right) if self._direction.from_left else (right, left)]

    def _refuse(self, element: Element, message: str) -> NoReturn:
        raise InputError(f"{self._name}, line {element.line}: {message}.")


def _size(readings: _Readings) -> int:
    return sum(len(source) + len(target) + _READING_SIZE for source, target in readings)


def _flattened(element: Element) -> str:
    text = ""
    for part in element.content:
        if isinstance(part, str):
            text += part
        elif part.tag == "s":
            text += f"\x01{part.attributes.get('n', '')}\x02"
        else:
            text += _MARKS.get(part.tag) or _flattened(part)
    return text


def _word_pairs(entry: Element, expander: _Expander, omitted: Omissions) -> _Readings:
    """The readings that pair two words. Whatever else the entry holds is reported."""
    if exclusion := expander.exclusion(entry):
        omitted.add(exclusion, _name(entry))
        return []
    pairs, faults = [], set()
    for reading in expander.expand(entry):
        if _PATTERN in "".join(reading):
            faults.add("entries with regular expressions")
        elif _JOIN in "".join(reading):
            faults.add("entries that join several words' analyses")
        elif not all(re.search(r"\w", _TAG.sub("", side)) for side in reading):
            faults.add("entries for punctuation, or with an empty side")
        else:
            pairs.append(reading)
    for fault in sorted(faults or ([] if pairs else ["entries for the other direction"])):
        omitted.add(fault, _name(entry))
    return pairs


def _name(entry: Element) -> str:
    sides = [side for part in entry.children() if part.tag == "p" for side in part.children()]
    words = (_split(_flattened(side))[0] for side in sides or [entry])
    shown = " - ".join(word for word in words if word and word.isprintable())
    return f"{shown} (line {entry.line})".lstrip()


def _split(side: str) -> tuple[str, list[str]]:
    return " ".join(_TAG.sub("", side).split()), _TAG.findall(side)


def _grammar(tags: list[str]) -> str:
    features = [tag for tag in tags[1:] if tag in _FEATURES]
    return " ".join(dict.fromkeys([*map(part_of_speech, tags[:1]), *features]))


def _add(translations: dict[str, ImportedTranslation], new: ImportedTranslation) -> None:
    """A word that is listed in several genders or numbers keeps the tags that they share."""
    old = translations.setdefault(new.translation, new)
    if old != new:
        shared = " ".join(tag for tag in old.grammar.split() if tag in new.grammar.split())
        translations[new.translation] = replace(old, grammar=shared, note=old.note or new.note)
