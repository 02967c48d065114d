"""Between the database's records and the JSON export's.

Runs mean nothing in another database, and are left behind. A sense's occurrences come back as
absent ones, which the next build looks for in the text.
"""

from dataclasses import replace

import msgspec

from lexbuilder.db.history import Item
from lexbuilder.db.ids import public_id, sense_number
from lexbuilder.formats.lexicons import archive
from lexbuilder.records.analysis import Evidence, Proposal, Rendering
from lexbuilder.records.results import AlignedLine, Example, Line
from lexbuilder.records.review import Choice, SenseChange, Values

_TEXTS = (
    "label",
    "headword",
    "part_of_speech",
    "definition",
    "note",
    "subject",
    "concept_id",
    "source",
)


def pack_sense(version: int, values: Values, share: float, shows: Evidence) -> archive.Sense:
    if not version:
        shows = replace(shows, proposal=replace(shows.proposal, clusters=[]))
    if values.examples:
        shows = replace(shows, proposal=replace(shows.proposal, examples=[]))
    return archive.Sense(
        sense_id=public_id(shows.proposal.number),
        version=version,
        status=values.status,
        **{name: getattr(values, name) for name in _TEXTS},
        shape=values.shape,
        share=share,
        translations=[
            archive.Choice(*key, **choice._asdict()) for key, choice in values.translations.items()
        ],
        examples=[archive.Line(*_place(one), one.pinned, one.address) for one in values.examples],
        corpus=pack_evidence(shows),
    )


def unpack_values(sense: archive.Sense) -> Values:
    return Values(
        sense.status,
        **{name: getattr(sense, name) for name in _TEXTS},
        shape=sense.shape,
        translations={
            (one.target_language, one.translation): Choice(
                one.status, one.rank, one.grammar, one.note, one.forbidden
            )
            for one in sense.translations
        },
        examples=[Example(*_place(line), line.address, line.pinned) for line in sense.examples],
    )


def pack_evidence(shows: Evidence) -> archive.Shown:
    def rendering(one: Rendering) -> archive.Rendering:
        pairs = [
            (archive.Line(*_place(x.source)), archive.Line(*_place(x.target))) for x in one.examples
        ]
        facts = one.translation, one.grammar, one.count, one.probability
        return archive.Rendering(*facts, pairs, float(one.confidence))

    own = shows.proposal
    return archive.Shown(
        *(own.kind, own.label, own.part_of_speech),
        *(float(own.weight), float(own.confidence), own.occurrences),
        *(own.descriptors, own.collocations, own.nearest_words),
        [archive.Line(*_place(line)) for line in own.examples],
        {target: list(map(rendering, found)) for target, found in shows.renderings.items()},
        own.without_occurrences().absent,
        own.model,
        own.headword,
    )


def unpack_evidence(sense_id: str, own: archive.Shown) -> Evidence:
    def rendering(one: archive.Rendering) -> Rendering:
        pairs = [AlignedLine(Line(*_place(a)), Line(*_place(b))) for a, b in one.examples]
        facts = one.translation, one.grammar, one.count, one.probability
        return Rendering(*facts, b"", pairs, confidence=one.confidence)

    proposal = Proposal(
        *(own.kind, own.label, own.weight, own.confidence, own.occurrences),
        *(own.descriptors, own.collocations, own.nearest_words),
        [Line(*_place(line)) for line in own.examples],
        part_of_speech=own.part_of_speech,
        number=sense_number(sense_id),
        absent=own.lines,
        model=own.model,
        headword=own.headword,
    )
    return Evidence(
        proposal, {to: list(map(rendering, found)) for to, found in own.translations.items()}
    )


def pack_item(item: Item) -> archive.Item:
    one = item.changed
    shows = (
        pack_evidence(msgspec.json.decode(item.evidence, type=Evidence)) if item.evidence else None
    )
    if shows:  # After an undo, its examples stand in for a model.
        shows.model = None
    names = one.sense_id, one.language, one.word, one.version_before, one.version_after
    return archive.Item(*names, one.before, one.after, shows)


def unpack_item(entry_id: int, item: archive.Item) -> Item:
    shows = item.corpus_before
    encoded = msgspec.json.encode(unpack_evidence(item.sense_id, shows)) if shows else None
    values = item.before, item.after, item.version_before, item.version_after
    return Item(entry_id, SenseChange(item.sense_id, item.language, item.word, *values), encoded)


def _place(line: Line | archive.Line) -> tuple[str, str, str, str, str, str, int]:
    texts = line.left_context, line.form, line.right_context
    return *texts, line.corpus, line.file, line.document, line.line
