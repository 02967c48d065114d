"""The errors that users can act on. Each message is one line: the cause, then the remedy."""

import errno
from collections.abc import Sequence
from typing import Any

# What the system says of a full disk, a spent quota and a limit on the size of files.
NO_ROOM = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})


class LexbuilderError(Exception):
    """Base of every error that lexbuilder raises on purpose."""


class InputError(LexbuilderError):
    """A file or a setting cannot be used. Nothing was changed."""


class DatabaseError(LexbuilderError):
    """The database is missing, foreign, busy, unreachable or of another version."""


class NotFoundError(LexbuilderError):
    """The database has no such corpus, language, space, sense or entry."""


class ConflictError(LexbuilderError):
    """Someone else's change is in the way, and nothing was saved. `conflicts` has both sides."""

    def __init__(self, message: str, conflicts: Sequence[Any]) -> None:
        self.conflicts = list(conflicts)
        super().__init__(message)


class UnknownWordError(NotFoundError):
    """The word is in no corpus. `suggestions` holds near spellings that are."""

    def __init__(self, word: str, suggestions: Sequence[str]) -> None:
        self.word = word
        self.suggestions = list(suggestions)
        remedy = (
            f"Did you mean: {', '.join(suggestions)}?"
            if suggestions
            else "Check the spelling, or add text with `lexbuilder ingest`."
        )
        super().__init__(f"{word!r} does not occur in the corpora. {remedy}")
