"""The evidence for an entry's termhood, as the terminal and the pages word it."""

from lexbuilder.records.results import Basis, Entry

_NOTABLE = 2
# Beyond this, general language has the word too seldom for the figure to mean much.
_HIGHEST = 1000


def termhood_in_words(entry: Entry) -> str:
    """Empty for an entry that no build has judged."""
    if not entry.keyness:
        return f"{entry.termhood:.2f}" * bool(entry.termhood)
    subject = "its most telling word is" if entry.basis == Basis.PHRASE else "it is"
    times = "over " * (entry.keyness > _HIGHEST) + f"{min(entry.keyness, _HIGHEST):,.0f} times"
    how = f"{times} as common here as" if entry.keyness >= _NOTABLE else "hardly commoner here than"
    if entry.keyness <= 1:
        how = "no commoner here than"
    return f"{entry.termhood:.2f}: {subject} {how} in general language"
