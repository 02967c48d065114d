"""Put changes into words."""

from collections.abc import Sequence
from typing import Any

from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import EXAMPLE_ORDER, Change, Conflict, Fields, SenseChange

_EXAMPLE_CHARACTERS = 30


def describe(changed: SenseChange) -> list[str]:
    """A phrase for each value that changed."""
    if changed.after is None:
        return ["removed"]
    if changed.before is None:
        shown = {k: v for k, v in changed.after.items() if v and not k.startswith("example ")}
        return ["added", *settings(shown)]
    found, examples = [], []
    told = said(changed.before, changed.after)
    for name, after in told.items():
        if name == EXAMPLE_ORDER:
            continue
        before = changed.before[name]
        if name.startswith("example "):
            examples.append(f"{_quote(after or before)} {_what_became_of(before, after)}")
        elif name == "shape":
            found.append("other occurrences")
        elif before is None:  # A translation of which people had said nothing.
            found.append(f"{_name(name)}: {_value(after)}")
        else:
            found.append(f"{_name(name)}: {_value(before)} → {_value(after)}")
    if len(told) < len(changed.after) and not found:
        found.append("order of translations")
    return found + (examples if len(examples) < 3 else [f"{len(examples)} examples"])


def said(before: Fields | None, after: Fields | None) -> Fields:
    """The new values, without the translations that only took a place in the list."""

    def has_only_moved(name: str, new: Any) -> bool:
        if not (name.startswith("translation ") and new):
            return False
        old = (before or {}).get(name)
        return _value(old) == _value(new) if old else new["status"] == ReviewStatus.PROPOSED

    return {name: new for name, new in (after or {}).items() if not has_only_moved(name, new)}


def settings(fields: Fields) -> list[str]:
    shown = (
        name
        for name in fields
        if name not in ("shape", EXAMPLE_ORDER) and not name.startswith("example ")
    )
    return [f"{_name(name)}: {_value(fields[name])}" for name in shown]


def attribution(change: Change) -> str:
    when = f"{change.made_at:%F %R} UTC"
    return f"change {change.change_id} ({change.action} by {change.reviewer}, {when})"


def recount(changes: Sequence[Change]) -> str:
    """Who did what, for changes that were read for one sense."""
    return "; ".join(f"{attribution(one)}: {', '.join(describe(one.senses[0]))}" for one in changes)


def describe_conflict(conflicts: Sequence[Conflict]) -> str:
    first = conflicts[0]
    yours = ", ".join(settings(first.yours)) or "no new value"
    more = f" So have {len(conflicts) - 1:,} more." if conflicts[1:] else ""
    return (
        f"{first.sense_id} has changed since you saw it, and nothing was saved.{more} "
        f"Theirs: {recount(first.theirs[:3]) or 'an undo'}. Yours: {yours}. Look again, then save."
    )


def _name(name: str) -> str:
    return name.removeprefix("translation ") if " " in name else name.replace("_", " ")


def _value(value: Any) -> str:
    if isinstance(value, dict):
        details = f" {{{value['grammar']}}}" * bool(value["grammar"])
        status = "forbidden" if value.get("forbidden") else value["status"]
        return f"{status}{details}" + f" ({value['note']})" * bool(value["note"])
    return str(value) if value else "none"


def _what_became_of(before: Fields | None, after: Fields | None) -> str:
    if not after:
        return "taken away"
    return "pinned" if after["pinned"] else "unpinned" if before else "added"


def _quote(example: Fields) -> str:
    left, right = example["left_context"], example["right_context"]
    return f"“{left[-_EXAMPLE_CHARACTERS:]}{example['form']}{right[:_EXAMPLE_CHARACTERS]}”"
