"""Find the part-of-speech tagger of a language: the user's own, or else the built-in one."""

from lexbuilder.db import own_lists
from lexbuilder.db.connection import Connection
from lexbuilder.grammar.model import Model, built_in, is_built_in
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.text.language import Language


def find(connection: Connection | None, language: Language) -> Tagger | None:
    """A tagger of `pt` also serves `pt-BR`. There is no connection to a database yet to be made."""
    for code in dict.fromkeys([language.code, language.base]):
        if connection and (file := own_lists.read_tagger(connection, code)):
            return Tagger(language, Model.from_bytes(file))
    return Tagger(language, built_in(language.base)) if is_built_in(language) else None
