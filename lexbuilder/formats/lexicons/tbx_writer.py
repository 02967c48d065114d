"""Write TBX-Basic 2008, with a concept entry for each sense."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html import escape
from typing import BinaryIO

from lexbuilder.formats.lexicons.senses import (
    headed_senses,
    provenance,
    sentence,
    translations_into,
)
from lexbuilder.formats.lexicons.tbx_conventions import PRODUCER, own_note, xml_id
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.grammar import gender_in, part_in
from lexbuilder.records.results import Entry, Line, ReviewStatus, Sense, Translation

_HEAD = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">
<martif type="TBX-Basic" xml:lang="{{}}">
<martifHeader>
 <fileDesc><sourceDesc><p>{PRODUCER}</p></sourceDesc></fileDesc>
 <encodingDesc><p type="XCSURI">TBXBasicXCSV02.xcs</p></encodingDesc>
</martifHeader>
<text><body>
"""
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# TBX-Basic's picklists. Anything else is "other".
_PARTS = {part: part for part in ("noun", "verb", "adjective", "adverb")} | {
    "proper-noun": "properNoun"
}
_GENDERS = {"m": "masculine", "f": "feminine", "nt": "neuter"}


def write(
    out: BinaryIO, entries: Iterable[Entry], languages: Languages, omitted: Omissions
) -> None:
    out.write(_HEAD.format(languages.source).encode())
    uses: Counter[str] = Counter()
    for word, sense in headed_senses(entries):
        concept = sense.concept_id or sense.sense_id
        uses[concept] += 1
        xml = "".join(_concept(xml_id(concept, uses[concept]), word, sense, languages))
        xml, replaced = _FORBIDDEN.subn(" ", xml)
        if replaced:
            omitted.add("senses whose control characters became spaces, as XML forbids them", word)
        # A parser would turn a bare carriage return into a line feed.
        out.write(xml.replace("\r", "&#13;").encode())
    out.write(b"</body></text>\n</martif>\n")


def _concept(name: str, word: str, sense: Sense, languages: Languages) -> Iterator[str]:
    yield f'<termEntry id="{name}">\n'
    yield _field(1, "descrip", "subjectField", sense.subject)
    yield _field(1, "descrip", "definition", sense.definition)
    yield _field(1, "note", "", sense.note)
    yield f' <langSet xml:lang="{languages.source}">\n'
    part = sense.part_of_speech
    notes = [own_note("Label", sense.label)]
    # A rejected sense is here for its forbidden translations, and says nothing against its word.
    standing = "preferred" * (sense.status == ReviewStatus.APPROVED)
    yield from _term(word, part, part, sense.status, standing, sense.examples, notes)
    yield " </langSet>\n"
    for language in languages.targets:
        if translations := translations_into(sense, language):
            yield f' <langSet xml:lang="{language}">\n'
            for rank, one in enumerate(translations):
                contexts = [pair.target for pair in one.examples]
                part, standing = part_in(one.grammar), _standing(one, rank)
                yield from _term(
                    one.translation, part, one.grammar, one.status, standing, contexts, [one.note]
                )
            yield " </langSet>\n"
    yield "</termEntry>\n"


def _standing(translation: Translation, rank: int) -> str:
    """TBX-Basic has no status for a term that is only proposed."""
    if translation.status == ReviewStatus.APPROVED:
        return "admitted" if rank else "preferred"
    return "deprecated" * translation.forbidden


def _term(
    term: str,
    part: str,
    tags: str,
    status: ReviewStatus,
    standing: str,
    contexts: Iterable[Line],
    notes: list[str],
) -> Iterator[str]:
    yield f"  <tig>\n   <term>{escape(term, quote=False)}</term>\n"
    gender = gender_in(tags)
    yield _field(3, "termNote", "partOfSpeech", part and _PARTS.get(part, "other"))
    yield _field(3, "termNote", "grammaticalGender", gender and _GENDERS.get(gender, "other"))
    if not standing:
        notes = [*notes, own_note("Status", status)]
    else:
        yield _field(3, "termNote", "administrativeStatus", f"{standing}Term-admn-sts")
    if tags.split() != [part] * (part in _PARTS) + [gender] * (gender in _GENDERS):
        notes = [*notes, own_note("Grammar", tags)]
    for line in contexts:
        if context := _field(4, "descrip", "context", sentence(line)):
            source = _field(4, "admin", "source", provenance(line))
            yield f"   <descripGrp>\n{context}{source}   </descripGrp>\n"
    for note in notes:
        yield _field(3, "note", "", note)
    yield "  </tig>\n"


def _field(depth: int, tag: str, category: str, text: str) -> str:
    if not text:
        return ""
    opening = f'{tag} type="{category}"' if category else tag
    return f"{' ' * depth}<{opening}>{escape(text, quote=False)}</{tag}>\n"
