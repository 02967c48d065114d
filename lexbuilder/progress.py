"""How long work reports on itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    """Reports nothing. Subclass it to draw bars or to log."""

    @contextmanager
    def step(self, description: str, total: int | None = None) -> Iterator[Advance]:
        """Enclose one step; the work calls the yielded function with each amount done."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Tell the user something that is neither a result nor an error."""
