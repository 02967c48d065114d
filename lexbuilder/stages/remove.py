"""Take a corpus out, with its text and counts."""

from lexbuilder.db import corpora, retiring
from lexbuilder.db.connection import Database
from lexbuilder.errors import NotFoundError
from lexbuilder.records.results import Corpus


def remove_corpus(database: Database, name: str) -> Corpus:
    with database.writing() as connection:
        known = {corpus.name: corpus for corpus in corpora.catalogue(connection)}
        if name not in known:
            remedy = f"Known corpora: {', '.join(known)}." if known else "There are none."
            raise NotFoundError(f"No corpus {name!r}. {remedy}")
        corpora.withdraw(connection, name)
        retiring.retire(connection, known[name].language, known[name].target_language)
    return known[name]
