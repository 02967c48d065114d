"""Write DMLex 1.0 as JSON, an entry a line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import orjson

from lexbuilder.formats.lexicons.senses import headword, provenance, sentence
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.grammar import part_in
from lexbuilder.records.results import Entry, Line, Sense, Translation

_Object = dict[str, Any]


def write(
    out: BinaryIO, entries: Iterable[Entry], languages: Languages, omitted: Omissions
) -> None:
    # The schema demands a translation language; "und" is the tag for an undetermined one.
    head = {"langCode": languages.source, "translationLanguages": languages.targets or ["und"]}
    out.write(orjson.dumps(head).removesuffix(b"}") + b',"entries":[')
    for number, entry in enumerate(_entries(entries, omitted)):
        out.write((b",\n" if number else b"\n") + orjson.dumps(entry))
    out.write(b"\n]}\n")


def _entries(entries: Iterable[Entry], omitted: Omissions) -> Iterator[_Object]:
    """A DMLex entry has one headword and one part of speech, so ours may become several."""
    homographs: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        groups: dict[tuple[str, str], list[Sense]] = {}
        for sense in entry.senses:
            groups.setdefault((headword(entry, sense), sense.part_of_speech), []).append(sense)
        for (word, part), senses in groups.items():
            homographs[word, part] = number = homographs[word, part] + 1
            indicators: set[str] = set()
            yield _filled(
                headword=word,
                homographNumber=str(number) if number > 1 else "",
                partsOfSpeech=_distinct(part),
                senses=[_sense(word, sense, indicators, omitted) for sense in senses],
            )


def _sense(word: str, sense: Sense, indicators: set[str], omitted: Omissions) -> _Object:
    if sense.note or any(translation.note for translation in sense.translations):
        omitted.add("notes, which DMLex has no place for", word)
    indicator, number = sense.label, 1
    while indicator and indicator in indicators:
        number += 1
        indicator = f"{sense.label} ({number})"
    indicators.add(indicator)
    return _filled(
        id=sense.sense_id,
        indicator=indicator,
        labels=_distinct(
            sense.status,
            sense.subject and f"subject:{sense.subject}",
            sense.concept_id and f"concept:{sense.concept_id}",
        ),
        definitions=[{"text": text} for text in _distinct(sense.definition)],
        examples=_examples(sense),
        headwordTranslations=[_translation(translation) for translation in sense.translations],
    )


def _translation(translation: Translation) -> _Object:
    part = part_in(translation.grammar)
    features = [tag for tag in translation.grammar.split() if tag != part]
    return _filled(
        langCode=translation.target_language,
        text=translation.translation,
        partsOfSpeech=_distinct(part),
        labels=_distinct(translation.status, *features),
    )


def _examples(sense: Sense) -> list[_Object]:
    """Each sentence comes once, with every translation that the parallel text gives it."""
    examples: dict[str, _Object] = {}

    def example(line: Line) -> _Object:
        text = sentence(line)
        return examples.setdefault(text, _filled(text=text, sourceElaboration=provenance(line)))

    for line in sense.examples:
        example(line)
    for translation in sense.translations:
        for pair in translation.examples:
            rendered = {"langCode": translation.target_language, "text": sentence(pair.target)}
            renderings = example(pair.source).setdefault("exampleTranslations", [])
            if rendered["text"] and rendered not in renderings:
                renderings.append(rendered)
    return [found for text, found in examples.items() if text]


def _filled(**fields: object) -> _Object:
    return {name: value for name, value in fields.items() if value}


def _distinct(*texts: str) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))
