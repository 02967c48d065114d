"""Give a sense the values of an imported term, and overturn nothing that people have decided."""

from collections.abc import Container
from typing import Any

from lexbuilder.formats.lexicons.senses import sentence
from lexbuilder.records.exchange import ImportedSense
from lexbuilder.records.results import ReviewStatus
from lexbuilder.records.review import line_key, translation_name
from lexbuilder.review import edits, new_sense
from lexbuilder.review.draft import Draft, DraftSense

TEXTS = ("label", "part_of_speech", "definition", "note", "subject", "concept_id")


def fill(
    draft: Draft,
    sense: DraftSense,
    term: ImportedSense,
    source: str,
    peoples: Container[str],
    overwrite: bool,
) -> list[str]:
    """Return where the term disagrees with what the sense keeps.

    The values that are `peoples` stay. So do any others that it has, unless it is to `overwrite`.
    """
    values, differing = sense.now, []

    def takes(name: str, own: Any, new: Any, is_unset: bool) -> bool:
        if own != new and (name in peoples or not (overwrite or is_unset)):
            differing.append(f"{name.removeprefix('translation ')} {str(own)!r}, not {str(new)!r}")
            return False
        return True

    texts = {name: getattr(term, name) for name in TEXTS}
    texts["headword"] = term.word * (term.word != sense.headword)
    if term.concept_id == sense.sense_id or (values.shape and values.concept_id):
        del texts["concept_id"]  # It is back from our own export, or was merged into another.
    for name, text in texts.items():
        own = getattr(values, name)
        # The pairs of one word may differ in these without either being wrong.
        if text and (term.is_sense or not own) and takes(name, own, text, not own):
            setattr(values, name, text)

    gave_translation = False
    for one in term.translations:
        key = one.target_language, one.translation
        old, name = values.translations.get(key), translation_name(*key)
        status = old.status if old and one.status == ReviewStatus.PROPOSED else one.status
        is_unset = not old or old.status == ReviewStatus.PROPOSED
        if takes(name, old.status if old else "removed", status, is_unset):
            gave_translation = True
            edits.choose(sense, key, status)
            if one.forbidden:
                edits.forbid(sense, key)
            now = values.translations[key]
            replaces = not old or (overwrite and name not in peoples)
            shown = sense.offered.get(key)
            is_news = not shown or one.grammar != shown.grammar  # Or it is back from our export.
            details = (one.grammar * is_news, now.grammar), (one.note, now.note)
            grammar, note = (new or own if replaces else own or new for new, own in details)
            values.translations[key] = now._replace(grammar=grammar, note=note)

    if overwrite and term.is_sense:
        _follow_order(sense, term, peoples)

    states_status = term.is_sense or (gave_translation and term.status == ReviewStatus.APPROVED)
    if states_status and term.status != ReviewStatus.PROPOSED:
        is_unset = values.status == ReviewStatus.PROPOSED
        if takes("status", values.status, term.status, is_unset):
            values.status = term.status

    known = set(map(sentence, values.examples))
    new = [new_sense.example_from(draft, sense, t, source) for t in term.examples if t not in known]
    keys = set(map(line_key, values.examples))
    values.examples += [
        line
        for line in new + term.lines
        if (key_of_line := line_key(line)) not in keys and f"example {key_of_line}" not in peoples
    ]
    return differing


def _follow_order(sense: DraftSense, term: ImportedSense, peoples: Container[str]) -> None:
    """The term's translations swap places among themselves, unless people have chosen one."""
    choices = sense.now.translations
    keys = dict.fromkeys((one.target_language, one.translation) for one in term.translations)
    for target in {key[0] for key in keys}:
        own = [key for key in keys if key[0] == target and key in choices]
        if not any(translation_name(*key) in peoples for key in own):
            for key, rank in zip(own, sorted(choices[key].rank for key in own), strict=True):
                choices[key] = choices[key]._replace(rank=rank)
