"""The Python API: one class, whose methods are the commands of the CLI.

Each method imports what it needs when it is called, so that reading stays quick.
"""

from lexbuilder.lexicon.browsing import Browsing
from lexbuilder.lexicon.building import Building
from lexbuilder.lexicon.evaluating import Evaluating
from lexbuilder.lexicon.exchange import Exchanging
from lexbuilder.lexicon.reading import Reading
from lexbuilder.lexicon.reviewing import Reviewing
from lexbuilder.lexicon.tagging import Tagging


class Lexicon(Building, Reading, Browsing, Reviewing, Exchanging, Tagging, Evaluating):
    """A lexicon in a SQLite file or a PostgreSQL database.

    `db` is a path or URL; without it, LEXBUILDER_DB or else lexicon.db. `lang` may be left out
    of any method while the database holds one language. Changes are recorded under `reviewer`,
    else LEXBUILDER_REVIEWER, else the login name. `keep_text` holds the corpora in memory between
    calls, which makes a second split instant.
    """
