"""Reverse a change, as a change of its own."""

import msgspec

from lexbuilder.db import analyses, entries, history, passed
from lexbuilder.db.history import Item, Wanted
from lexbuilder.db.ids import sense_number
from lexbuilder.errors import ConflictError, InputError, NotFoundError
from lexbuilder.records.analysis import Evidence
from lexbuilder.records.results import Example, ReviewStatus
from lexbuilder.records.review import (
    EXAMPLE_ORDER,
    Conflict,
    Fields,
    SenseChange,
    Values,
    line_key,
    names_examples,
)
from lexbuilder.review.change_text import attribution, describe
from lexbuilder.review.draft import Draft, DraftSense


def undo(draft: Draft, reviewer: str, change_id: int | None) -> None:
    """Later changes to other values of the same senses stay. Without an id: the reviewer's last."""
    connection = draft.connection
    if (key := change_id or history.last_standing(connection, reviewer)) is None:
        raise NotFoundError(f"{reviewer} has no change left to undo. See `lexbuilder history`.")
    if not (found := history.read(connection, Wanted(key), senses=0)):
        raise NotFoundError(f"There is no change {key}. See `lexbuilder history`.")
    if by := found[0].undone_by:
        raise InputError(f"Change {key} was undone by change {by}. To have it back, undo that.")
    items = history.items(connection, key)
    reshaping = [i.entry_id for i in items if i.evidence or i.changed.before is None]
    draft.expect_reshaping(reshaping)
    draft.load([item.entry_id for item in items if names_examples(item.changed.before or {})])
    draft.load([item.entry_id for item in items], examples=False)
    senses = draft.find([sense_number(item.changed.sense_id) for item in items])
    is_split = any(item.evidence for item in items)
    for item in items:
        sense = senses.get(sense_number(item.changed.sense_id))
        _check(draft, key, item, sense)
        if sense is None:
            _bring_back(draft, item)
        elif item.changed.before is None:
            _take_back(draft, sense, is_split)
        else:
            _revert(draft, sense, item)
    draft.undoes = key
    # A build since then has worked from what is now taken back, and may have made entries for it.
    reshaped = entries.by_ids(connection, list(dict.fromkeys(reshaping)))
    analyses.outdate(connection, reshaped, unless_made_before=found[0].made_at)
    passed.bring_back(connection, reviewer, [item.entry_id for item in items])
    history.mark_undone(connection, key, draft.change_id)


def _check(draft: Draft, key: int, item: Item, sense: DraftSense | None) -> None:
    """Raise unless the values that the change set are still its own."""
    changed = item.changed
    if changed.after is None if sense is None else sense.version == changed.version_after:
        return
    later = history.read(draft.connection, Wanted(after=key, sense=sense_number(changed.sense_id)))
    standing = [change for change in later if not change.undone_by and (change.undoes or 0) < key]
    whole = sense is None or changed.before is None or changed.after is None
    names = set(changed.after or ()) - {EXAMPLE_ORDER}
    blockers = [c for c in standing if whole or names & set(c.senses[0].after or names)]
    if blockers:
        first = blockers[0]
        raise ConflictError(
            f"Change {key} cannot be undone: {attribution(first)} is in the way, on "
            f"{changed.sense_id} ({', '.join(describe(first.senses[0]))}). Undo that first.",
            [Conflict(changed.sense_id, blockers, changed.before or {})],
        )
    if sense is None:
        cause = f"a build has since replaced {changed.sense_id}, which was unreviewed again"
        raise ConflictError(f"Change {key} cannot be undone: {cause}.", [])


def _bring_back(draft: Draft, item: Item) -> None:
    changed = item.changed
    assert changed.before is not None and item.evidence is not None
    place = sense_number(changed.sense_id), item.entry_id, changed.language, changed.word
    shows = msgspec.json.decode(item.evidence, type=Evidence)
    sense = draft.create(*place, Values.of_fields(changed.before), shows)
    sense.restored_version = changed.version_before


def _take_back(draft: Draft, sense: DraftSense, is_split: bool) -> None:
    """A sense that people added stays as a proposal, if a run has since found it in the text."""
    found = draft.evidence(sense).proposal
    if found.occurrences and not is_split:
        sense.values, sense.restored_version = Values(ReviewStatus.PROPOSED, found.label), 0
    else:
        draft.remove(sense)


def _revert(draft: Draft, sense: DraftSense, item: Item) -> None:
    before: Fields = sense.now.fields() | _as_now_named(item.changed)
    if item.evidence:
        draft.reshape(sense, msgspec.json.decode(item.evidence, type=Evidence))
    sense.values = Values.of_fields(before)
    if sense.version == item.changed.version_after:
        sense.restored_version = item.changed.version_before


def _as_now_named(changed: SenseChange) -> Fields:
    """The values before. The first release's history has other keys for its examples."""
    before, after = changed.before or {}, changed.after or {}
    keys = {
        name.removeprefix("example "): line_key(Example(**(before[name] or after[name])))
        for name in before
        if name.startswith("example ")
    }
    renamed = {name: value for name, value in before.items() if not name.startswith("example ")}
    if EXAMPLE_ORDER in before:
        renamed[EXAMPLE_ORDER] = " ".join(keys.get(k, k) for k in before[EXAMPLE_ORDER].split())
    return renamed | {f"example {new}": before[f"example {old}"] for old, new in keys.items()}
