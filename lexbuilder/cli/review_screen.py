"""One screen of the review in a terminal."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass

import typer
from rich.text import Text

from lexbuilder.cli import entry_views
from lexbuilder.cli.output import dim
from lexbuilder.records.results import Entry

_KEYS = "a approve  r reject  A all  1-9 translation  n skip  u undo  ? more  q quit"
_EXAMPLES = 5


@dataclass
class Screen:
    """`cursor` is a place among the entry's senses, and `changed` has reasons by their places."""

    entry: Entry
    cursor: int
    changed: dict[int, str]
    place: str
    message: str

    def whole(self) -> str:
        return next(self._layouts())

    def fitted(self) -> str:
        """With as much left out as it takes to keep the headword and the chosen sense in view."""
        columns, rows = shutil.get_terminal_size()
        for text in self._layouts():
            lines = Text.from_ansi(text).split(allow_blank=True)
            if sum(max(1, -(-line.cell_len // columns)) for line in lines) < rows:
                break
        return text

    def _layouts(self) -> Iterator[str]:
        """Other senses lose their example, then the chosen one its own, then far senses go."""
        every = len(self.entry.senses)
        yield self._layout(_EXAMPLES, True, every)
        for examples in range(_EXAMPLES, 1, -1):
            yield self._layout(examples, False, every)
        for reach in range(every - 2, -1, -1):
            yield self._layout(2, False, reach)

    def _layout(self, examples: int, roomy: bool, reach: int) -> str:
        lines = [f"{dim(self.place)}  {entry_views.heading(self.entry)}"]
        if roomy and self.entry.phrases:
            lines.append(entry_views.phrases_in_brief(self.entry))
        shown = [at for at in range(len(self.entry.senses)) if abs(at - self.cursor) <= reach]
        for at in shown:
            sense, is_chosen = self.entry.senses[at], at == self.cursor
            title, *rest = (
                entry_views.in_full(sense, examples, self.entry.headword, numbered=True)
                if is_chosen
                else entry_views.in_brief(sense, examples=int(roomy))
            )
            mark = typer.style(f"  {self.changed[at]}", fg="yellow") if at in self.changed else ""
            lines += [""] * roomy + [f"{'▶' if is_chosen else ' '} {title}{mark}", *rest]
        if hidden := len(self.entry.senses) - len(shown):
            lines.append(dim(f"  … and {hidden} more, which j and k reach and Enter approves too"))
        return "\n".join([*lines, *[""] * roomy, self.message, dim(_KEYS)])
