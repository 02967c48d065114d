"""Refuse a file in another language, in which no term or every term would seem to be at fault."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import english_name
from lexbuilder.formats.parallel.pairs import Pair
from lexbuilder.tagging.checker import UNCHECKED
from lexbuilder.text.foreign import foreign_stretches
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

_FIRST_LINES = 200


def pairs_in(source: Language, target: Language, pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Each file is judged by its beginning."""
    remedy = "Give the source first, and check --lang and --to."
    for file, own in groupby(pairs, lambda pair: pair.file):
        first = list(islice(own, _FIRST_LINES))
        judged = [pair for pair in first if pair.flaw not in UNCHECKED]
        _require(source, [pair.source for pair in judged], f"{file}: the source", remedy)
        _require(target, [pair.target for pair in judged], f"{file}: its translation", remedy)
        yield from chain(first, own)  # noqa: B031


def batches_in(language: Language, batches: Iterator[list[str]], file: str) -> Iterator[list[str]]:
    for first in islice(batches, 1):
        remedy = "Give the text that is to be translated, and check --lang."
        _require(language, first[:_FIRST_LINES], f"{file}: the text", remedy)
        yield first
    yield from batches


def _require(language: Language, texts: Sequence[str], subject: str, remedy: str) -> None:
    foreign = foreign_stretches(language, texts, cut(language, texts)) if texts else []
    if 2 * sum(one.last - one.first for one in foreign) > len(texts):
        raise InputError(
            f"{subject} seems to be in {english_name(foreign[0].language)}, "
            f"not {english_name(language.code)}. {remedy}"
        )
