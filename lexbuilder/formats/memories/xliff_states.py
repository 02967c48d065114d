"""Whether an XLIFF segment's translation is finished, as the standard and each tool say it."""

from lexbuilder.formats.memories.units import Flaw

Attributes = dict[str, str]

_TRADOS_CONFIRMED = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}
_MEMOQ_UNCONFIRMED = {
    *("AssembledFromFragments", "AutoJoined", "AutoSplit", "MachineTranslated", "NotStarted"),
    *("PartiallyEdited", "PreTranslated", "Rejected"),
}
_UNTRANSLATED = {"new", "needs-translation"}
_FINISHED = {"translated", "reviewed", "signed-off", "final"}
_SUGGESTED = ("fuzzy-match", "leveraged-mt", "mt-suggestion", "tm-suggestion", "rejected-")


def flaw_of(holder: Attributes, target: Attributes, trados: Attributes | None) -> Flaw | None:
    """Of a segment whose target has text. One of which nothing is said is finished.

    `holder` is its <trans-unit> or <segment>, and `trados` its <sdl:seg>.
    """
    if trados is not None:
        return None if trados.get("conf") in _TRADOS_CONFIRMED else Flaw.FUZZY
    if status := holder.get("mq:status"):
        return Flaw.FUZZY if status in _MEMOQ_UNCONFIRMED else None
    if confirmed := holder.get("m:confirmed"):  # Phrase's, which is the step of its workflow.
        return Flaw.FUZZY if confirmed == "0" else None
    state = target.get("state") or holder.get("state", "")
    if state in _FINISHED or holder.get("approved") == "yes":
        return None
    if state in _UNTRANSLATED:
        return Flaw.UNTRANSLATED
    is_draft = state == "initial" or state.startswith("needs-")
    is_suggested = target.get("state-qualifier", "").startswith(_SUGGESTED)
    return Flaw.FUZZY if is_draft or is_suggested else None
