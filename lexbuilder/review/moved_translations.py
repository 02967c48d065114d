"""Let translations follow the lines that a decision takes from one sense to another."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexbuilder.records.analysis import ADDRESS_BYTES, Rendering, address_blob, addresses_of

ByTarget = Mapping[str, list[Rendering]]
_EXAMPLES = 2


class _Counted(NamedTuple):
    """`linked` also counts the lines whose translation was too rare to be listed."""

    renderings: list[Rendering]
    linked: int

    @classmethod
    def of(cls, own: list[Rendering]) -> "_Counted":
        return cls(own, round(own[0].count / own[0].probability) if own else 0)

    def ranked(self) -> list[Rendering]:
        found = (replace(r, probability=round(r.count / self.linked, 4)) for r in self.renderings)
        return sorted(found, key=lambda one: (-one.count, one.translation))


def joined(senses: Sequence[ByTarget]) -> dict[str, list[Rendering]]:
    found = {}
    for target in dict.fromkeys(target for sense in senses for target in sense):
        parts = [_Counted.of(sense.get(target, [])) for sense in senses]
        by_text: dict[str, Rendering] = {}
        for one in (one for part in parts for one in part.renderings):
            if earlier := by_text.get(one.translation):
                one = replace(
                    earlier,
                    count=earlier.count + one.count,
                    occurrences=earlier.occurrences + one.occurrences,
                    examples=[*earlier.examples, *one.examples][:_EXAMPLES],
                )
            by_text[one.translation] = one
        found[target] = _Counted([*by_text.values()], sum(part.linked for part in parts)).ranked()
    return found


def parted(
    sense: ByTarget, leaving: Collection[int], further: Sequence[ByTarget] = ()
) -> tuple[dict[str, list[Rendering]], dict[str, list[Rendering]]]:
    """What stays and what goes with these addresses. `joined` gives the sense back.

    `further` renderings of the same lines lend their examples to a part that has too few.
    """
    staying, going = {}, {}
    for target, own in sense.items():
        lent = [one for other in further for one in other.get(target, [])]
        stays, goes = (
            [part for one in own if (part := _part(one, leaving, leaves, lent)).count]
            for leaves in (False, True)
        )
        linked, listed = _Counted.of(own).linked, sum(one.count for one in own)
        gone = round(linked * sum(one.count for one in goes) / max(listed, 1))
        staying[target] = _Counted(stays, linked - gone).ranked()
        going[target] = _Counted(goes, gone).ranked()
    return staying, going


def _part(
    whole: Rendering, leaving: Collection[int], leaves: bool, lent: list[Rendering]
) -> Rendering:
    own = [one for one in addresses_of(whole.occurrences) if (one in leaving) == leaves]
    # A JSON export has the counts without their lines.
    unplaced = 0 if leaves else whole.count - len(whole.occurrences) // ADDRESS_BYTES
    alike = (one for one in [whole, *lent] if one.translation == whole.translation)
    examples = dict.fromkeys(
        pair for one in alike for pair in one.examples if (pair.source.address in leaving) == leaves
    )
    return replace(
        whole,
        count=len(own) + unplaced,
        occurrences=address_blob(own),
        examples=[*examples][:_EXAMPLES],
    )
