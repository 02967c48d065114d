"""Store a user's function words, lemmas and tagger for a language. They outlive its corpora."""

import sqlalchemy as sa

from lexbuilder.db import blobs, bulk
from lexbuilder.db.connection import Connection
from lexbuilder.db.schema import text_array
from lexbuilder.records.raw_text import OwnLists

# The ids of texts begin at 1, so no sweep takes these arrays.
_NO_TEXT = 0


def read(connection: Connection, language: str) -> OwnLists:
    names = _names(language)
    if connection.scalar(sa.select(text_array.c.part).where(_named(names)).limit(1)) is None:
        return OwnLists()
    found = blobs.read_named(connection, text_array, _NO_TEXT, *names)
    function_words, forms, lemmas = (filter(None, blobs.unpack_strings(blob)) for blob in found)
    return OwnLists(frozenset(function_words), dict(zip(forms, lemmas, strict=True)))


def write(connection: Connection, language: str, lists: OwnLists) -> None:
    names = _names(language)
    connection.execute(text_array.delete().where(_named(names)))
    strings = sorted(lists.function_words), list(lists.lemmas), list(lists.lemmas.values())
    arrays = dict(zip(names, map(blobs.pack_strings, strings), strict=True))
    bulk.insert(connection, text_array, blobs.named_rows(_NO_TEXT, arrays))


def read_tagger(connection: Connection, language: str) -> bytes | None:
    """The file of the tagger that they have trained."""
    if connection.scalar(sa.select(text_array.c.part).where(_is_tagger(language)).limit(1)) is None:
        return None
    return blobs.read_named(connection, text_array, _NO_TEXT, f"{language} tagger")[0]


def write_tagger(connection: Connection, language: str, file: bytes) -> None:
    connection.execute(text_array.delete().where(_is_tagger(language)))
    bulk.insert(connection, text_array, blobs.named_rows(_NO_TEXT, {f"{language} tagger": file}))


def _is_tagger(language: str) -> sa.ColumnElement[bool]:
    return _named([f"{language} tagger"])


def _names(language: str) -> list[str]:
    return [f"{language} {name}" for name in ("function_words", "forms", "lemmas")]


def _named(names: list[str]) -> sa.ColumnElement[bool]:
    return (text_array.c.text_id == _NO_TEXT) & text_array.c.name.in_(names)
