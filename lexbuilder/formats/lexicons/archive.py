"""lexbuilder's own JSON. Every later version must read what this one writes."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, BinaryIO

import msgspec
from msgspec import Meta, Struct

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, read_chunks
from lexbuilder.records.analysis import ADDRESS_BYTES
from lexbuilder.records.model_checks import fits, is_sound
from lexbuilder.records.models import ChooserModel, Representation, SenseModel
from lexbuilder.records.results import Basis, Kind, ReviewStatus

FORMAT = "lexbuilder"
VERSION = 2
_NUL = re.compile(rb"(?<!\\)(\\\\)*\\u0000")

Number = Annotated[int, Meta(ge=0, lt=2**31)]
Large = Annotated[int, Meta(ge=0, lt=2**62)]
SenseId = Annotated[str, Meta(pattern=r"^s[1-9][0-9]{0,8}$")]
Word = Annotated[str, Meta(min_length=1, max_length=500)]
Code = Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]


class Line(Struct, omit_defaults=True):
    left_context: str
    form: str
    right_context: str
    corpus: str
    file: str
    document: str
    line: Large
    pinned: bool = False
    address: Large = 0


class Choice(Struct, omit_defaults=True):
    target_language: Code
    translation: Word
    status: ReviewStatus
    rank: Number
    grammar: str
    note: str
    forbidden: bool = False


class Rendering(Struct):
    translation: Word
    grammar: str
    count: Annotated[int, Meta(gt=0, lt=2**31)]
    probability: Annotated[float, Meta(gt=0, le=1)]
    examples: list[tuple[Line, Line]]
    confidence: float = 0


class Shown(Struct):
    """What the corpus showed of a sense. Its `examples` are left out if it has its own.

    `lines` has the addresses of a reviewed sense's occurrences, as little-endian int64.
    """

    kind: Kind
    label: str
    part_of_speech: str
    weight: Annotated[float, Meta(ge=0, le=2)]
    confidence: float
    occurrences: Number
    descriptors: list[tuple[str, float]]
    collocations: list[str]
    nearest_words: list[str]
    examples: list[Line]
    translations: dict[Code, list[Rendering]]
    lines: bytes = b""
    model: SenseModel | None = None
    headword: str = ""


class Sense(Struct):
    """A `version` of 0 marks a sense that nobody has reviewed."""

    sense_id: SenseId
    version: Number
    status: ReviewStatus
    label: str
    headword: str
    part_of_speech: str
    definition: str
    note: str
    subject: str
    concept_id: str
    source: str
    shape: Number
    share: float
    translations: list[Choice]
    examples: list[Line]
    corpus: Shown


class Entry(Struct):
    """Each counted translation into a language stands for `scales[language]` occurrences."""

    language: Code
    word: Word
    basis: Basis
    terms: Annotated[list[str], Meta(min_length=1)]
    frequency: Large
    undivided: bool
    scales: dict[Code, float]
    senses: Annotated[list[Sense], Meta(min_length=1)]
    choosers: dict[Code, ChooserModel] = {}
    termhood: Annotated[float, Meta(ge=0, le=1)] = 0
    keyness: Annotated[float, Meta(ge=0)] = 0
    abbreviation: str = ""
    long_form: str = ""


class Item(Struct):
    sense_id: SenseId
    language: Code
    word: Word
    version_before: Number
    version_after: Number
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    corpus_before: Shown | None


class Change(Struct):
    change_id: Number
    made_at: Annotated[datetime, Meta(tz=True)]
    reviewer: str
    action: str
    undoes: Number | None
    undone_by: Number | None
    senses: list[Item]


class Header(Struct):
    format: str = ""
    version: int = 0


class Archive(Struct):
    """`last_sense` is the highest id that was ever handed out."""

    last_sense: Number
    entries: list[Entry]
    history: list[Change]
    representations: list[Representation] = []


class _ChoiceValue(Struct, forbid_unknown_fields=True):
    status: ReviewStatus
    rank: Number
    grammar: str
    note: str
    forbidden: bool = False


class _ExampleValue(Line, forbid_unknown_fields=True):
    pass


_VALUE_TYPES: dict[str, Any] = {
    **{one.name: one.type for one in msgspec.structs.fields(Sense)[2:12]},
    "order": str,
    "translation": _ChoiceValue | None,
    "example": _ExampleValue | None,
}


def write(
    out: BinaryIO,
    last_sense: int,
    entries: Iterable[Entry],
    history: Iterable[Change],
    representations: Iterable[Representation],
) -> None:
    """A line for each entry and change, so that it streams and diffs."""
    out.write(f'{{"format":"{FORMAT}","version":{VERSION},"last_sense":{last_sense}'.encode())
    parts: dict[str, Iterable[Struct]] = {
        "entries": entries,
        "history": history,
        "representations": representations,
    }
    for name, items in parts.items():
        out.write(f',\n"{name}":['.encode())
        for number, item in enumerate(items):
            out.write((b",\n" if number else b"\n") + msgspec.json.encode(item))
        out.write(b"\n]")
    out.write(b"}\n")


def is_archive(file: str) -> bool:
    return (
        next(read_chunks(file), b"")
        .lstrip(b"\xef\xbb\xbf \t\r\n")
        .startswith((b'{"', b"{\n", b"{\r", b"{ "))
    )


def read(file: str) -> Archive:
    name, data = display_name(file), b"".join(read_chunks(file)).removeprefix(b"\xef\xbb\xbf")
    try:
        header = msgspec.json.decode(data, type=Header)
        if header.format != FORMAT:
            raise InputError(f"{name}: this JSON is not a lexbuilder export.")
        if header.version > VERSION:
            raise InputError(f"{name} was written by a newer lexbuilder. Upgrade lexbuilder.")
        if b"\\u0000" in data and _NUL.search(data):
            raise msgspec.ValidationError("it has a NUL character")
        held = msgspec.json.decode(data, type=Archive)
        _check(held)
        return held
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"{name}: the JSON is damaged ({error}). Export it again.") from None


def _check(held: Archive) -> None:
    """What the types above cannot say."""
    names: list[object] = [(entry.language, entry.word) for entry in held.entries]
    names += [change.change_id for change in held.history]
    for sense in (sense for entry in held.entries for sense in entry.senses):
        names += [
            sense.sense_id,
            *((sense.sense_id, t.target_language, t.translation) for t in sense.translations),
        ]
    shown = [item.corpus_before for change in held.history for item in change.senses]
    if any(one and one.model for one in shown):
        raise msgspec.ValidationError("its history holds a model")
    shown += [sense.corpus for entry in held.entries for sense in entry.senses]
    if any(one and len(one.lines) % ADDRESS_BYTES for one in shown):
        raise msgspec.ValidationError("a sense's lines are cut short")
    by_key = {one.key: one for one in held.representations if is_sound(one)}
    fitted = [sense.corpus.model for entry in held.entries for sense in entry.senses]
    for model in filter(None, [*fitted, *(c for e in held.entries for c in e.choosers.values())]):
        if model.representation not in by_key or not fits(model, by_key[model.representation]):
            raise msgspec.ValidationError("a model does not fit its representation")
    if len(set(names)) < len(names):
        raise msgspec.ValidationError("it has an entry, sense, translation or change twice")
    for change in held.history:
        if (change.undoes or 0) >= change.change_id:
            raise msgspec.ValidationError(f"change {change.change_id} undoes no earlier one")
        for values in (values for item in change.senses for values in (item.before, item.after)):
            for name, value in (values or {}).items():
                if (kind := name.partition(" ")[0]) not in _VALUE_TYPES:
                    raise msgspec.ValidationError(f"change {change.change_id} sets {name!r}")
                msgspec.convert(value, _VALUE_TYPES[kind])
