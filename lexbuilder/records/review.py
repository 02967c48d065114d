"""What people decide about senses, and the record of their changes."""

import zlib
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Self

from lexbuilder.records.results import Example, Line, ReviewStatus, Sense

# A sense's values by name. Each translation and example has a name of its own.
Fields = dict[str, Any]
EXAMPLE_ORDER = "order of examples"


class Choice(NamedTuple):
    """What people have said of one translation. Lower ranks come first.

    Only a rejected one is `forbidden`.
    """

    status: ReviewStatus
    rank: int
    grammar: str = ""
    note: str = ""
    forbidden: bool = False

    def fields(self) -> Fields:
        """As the history has it, whose older changes say nothing of `forbidden`."""
        return {name: v for name, v in self._asdict().items() if v or name != "forbidden"}


@dataclass
class Values:
    """People's side of a sense, which no run writes.

    `translations` are by target language and text. `examples` are the sense's own copies.
    `shape` is the last change that gave it other occurrences.
    """

    status: ReviewStatus
    label: str
    headword: str = ""
    part_of_speech: str = ""
    definition: str = ""
    note: str = ""
    subject: str = ""
    concept_id: str = ""
    source: str = ""
    shape: int = 0
    translations: dict[tuple[str, str], Choice] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)

    def fields(self) -> Fields:
        """Flat, so that two changes to one sense can be told apart, and undone apart."""
        flat = dict(vars(self))
        for (target, text), choice in flat.pop("translations").items():
            flat[translation_name(target, text)] = choice.fields()
        examples = {line_key(example): vars(example).copy() for example in flat.pop("examples")}
        flat[EXAMPLE_ORDER] = " ".join(examples)
        return flat | {f"example {key}": example for key, example in examples.items()}

    @classmethod
    def of_fields(cls, flat: Fields) -> Self:
        values = cls(**{name: value for name, value in flat.items() if " " not in name})
        values.status = ReviewStatus(values.status)
        for name, value in flat.items():
            if value and name.startswith("translation "):
                _, target, text = name.split(" ", 2)
                choice = Choice(**value)
                values.translations[target, text] = choice._replace(
                    status=ReviewStatus(choice.status)
                )
            elif value and name.startswith("example "):
                values.examples.append(Example(**value))
        order = {key: place for place, key in enumerate(flat.get(EXAMPLE_ORDER, "").split())}
        values.examples.sort(key=lambda example: order.get(line_key(example), len(order)))
        return values


def names_examples(fields: Fields) -> bool:
    return any(name == EXAMPLE_ORDER or name.startswith("example ") for name in fields)


def translation_name(target: str, text: str) -> str:
    return f"translation {target} {text}"


def line_key(line: Line) -> str:
    """The same for a line in any database, and in any edition of its file."""
    parts = line.left_context, line.form, line.right_context
    return f"{zlib.crc32(chr(0).join(parts).encode()):08x}"


@dataclass(frozen=True)
class Seen:
    """A sense as a reviewer saw it: its version, and the translations that were shown.

    With a version, a save over anyone else's change is a conflict. Translations are pairs of a
    target language and a text; None stands for all that the sense has at the time of saving.
    """

    sense_id: str
    version: int | None = None
    translations: list[tuple[str, str]] | None = None

    @classmethod
    def of(cls, sense: "str | Sense | Seen") -> "Seen":
        if isinstance(sense, Sense):
            shown = [(one.target_language, one.translation) for one in sense.translations]
            return cls(sense.sense_id, sense.version, shown)
        return cls(sense) if isinstance(sense, str) else sense


@dataclass(frozen=True)
class SenseChange:
    """The values that differ. `before` is None for a new sense, and `after` for one removed."""

    sense_id: str
    language: str
    word: str
    before: Fields | None
    after: Fields | None
    version_before: int
    version_after: int


@dataclass(frozen=True)
class Change:
    """One step of the history. `change_id` is None if there was nothing to change.

    It touched `count` senses; a long history lists only the first `senses` of each change.
    """

    change_id: int | None
    made_at: datetime
    reviewer: str
    action: str
    undoes: int | None
    undone_by: int | None
    count: int
    senses: list[SenseChange]


@dataclass(frozen=True)
class Conflict:
    """`theirs` are the changes since the version that was seen, and `yours` what was to be set.

    `now` is the sense as it now is, or the one that it was merged into.
    """

    sense_id: str
    theirs: list[Change]
    yours: Fields
    now: Seen | None = None
