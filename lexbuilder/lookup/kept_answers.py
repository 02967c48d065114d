"""Keep what takes the whole lexicon to work out, and mend it as people decide on a few senses."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from lexbuilder.db import moments
from lexbuilder.db.connection import Connection

Answer = TypeVar("Answer")

_ANSWERS_KEPT = 12


class KeptAnswers:
    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[moments.Moment, Any]] = {}
        self._in_turn = Lock()

    def get(
        self,
        connection: Connection,
        question: Hashable,
        work_out: Callable[[], Answer],
        mend: Callable[[Answer, list[int]], Answer | None],
    ) -> Answer:
        """`mend` makes a new answer from an old one and the senses that have changed, if it can."""
        now, answer = moments.now(connection), None
        if kept := self._kept.get(question):
            changed = moments.decided_between(connection, kept[0], now)
            if changed is not None:
                answer = mend(kept[1], changed) if changed else kept[1]
        if answer is None:
            answer = work_out()
        with self._in_turn:
            self._kept.pop(question, None)
            self._kept[question] = now, answer
            if len(self._kept) > _ANSWERS_KEPT:
                del self._kept[next(iter(self._kept))]
        return answer
