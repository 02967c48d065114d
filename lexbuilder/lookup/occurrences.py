"""Find a headword's occurrences in the loaded text."""

import numpy as np

from lexbuilder.lookup import headwords
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.methods.contexts.windows import Occurrences
from lexbuilder.methods.stream import Stream
from lexbuilder.records.arrays import Flags, Ints
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language
from lexbuilder.text.patterns import Pattern


def find(stream: Stream, language: Language, headword: Headword) -> Occurrences:
    pattern = Pattern(headword, stream.text.vocabulary, language)
    anchors = stream.anchors(pattern.word) if pattern.word >= 0 else np.empty(0, np.uint32)
    if headword.basis != Basis.LEMMA:
        anchors = anchors[pattern.matches(stream.text, stream.positions(anchors))]
    return Occurrences(anchors, pattern.lead, len(pattern.terms), pattern.span)


def at(
    stream: Stream, language: Language, headword: Headword, addresses: Ints
) -> tuple[Occurrences, Flags]:
    """Those of the addresses that are still in the text, and which they are."""
    pattern = Pattern(headword, stream.text.vocabulary, language)
    positions = stream.text.position_of(addresses)
    present = (positions >= 0) & (pattern.word >= 0)
    anchors = stream.anchor_at(positions[present] + pattern.lead)
    return Occurrences(anchors, pattern.lead, len(pattern.terms), pattern.span), present


def require(workspace: Workspace, language: Language, headword: Headword) -> Occurrences:
    """Raises for a phrase that does not occur."""
    found = find(workspace.stream(language), language, headword)
    if not len(found.anchors):
        with workspace.database.reading() as connection:
            raise headwords.unknown(connection, language, headword.word)
    return found
