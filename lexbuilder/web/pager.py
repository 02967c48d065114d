"""Which page of a long list a request is for."""

from dataclasses import dataclass
from typing import Self

from lexbuilder.web.visit import parsed


@dataclass(frozen=True)
class Pager:
    """`part` is the place of page `number` among the `total` rows."""

    total: int
    number: int
    pages: int
    part: slice

    @classmethod
    def of(cls, total: int, size: int) -> Self:
        pages = max(-(-total // size), 1)
        number = min(max(parsed("page", int, "1"), 1), pages)
        return cls(total, number, pages, slice((number - 1) * size, min(number * size, total)))
