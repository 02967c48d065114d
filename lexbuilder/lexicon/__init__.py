"""The Python API: one class, whose methods are the commands of the CLI.

Each method imports what it needs when it is called, so that reading stays quick.
"""

from lexbuilder.lexicon.builds import Builds
from lexbuilder.lexicon.decisions import Decisions
from lexbuilder.lexicon.evaluations import Evaluations
from lexbuilder.lexicon.evidence import SenseEvidence
from lexbuilder.lexicon.exchange import Exchange
from lexbuilder.lexicon.new_text import NewText
from lexbuilder.lexicon.queries import Queries


class Lexicon(Builds, Queries, SenseEvidence, Decisions, Exchange, NewText, Evaluations):
    """A lexicon in a SQLite file or a PostgreSQL database.

    `db` is a path or URL; without it, LEXBUILDER_DB or else lexicon.db. `lang` may be left out
    of any method while the database holds one language. Changes are recorded under `reviewer`,
    else LEXBUILDER_REVIEWER, else the login name. `keep_text` holds the corpora in memory between
    calls, which makes a second split instant.
    """
