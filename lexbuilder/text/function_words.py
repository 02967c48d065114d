"""Find the function words of a language that has no list, from its text."""

from collections import Counter
from collections.abc import Iterable

from lexbuilder.records.raw_text import TokenTypes
from lexbuilder.text.language import Language
from lexbuilder.text.terms import is_closed_class, is_word

_COMMONEST = 100
_LONGEST = 4
# These two keep the words of a tiny text from all being set aside.
_FEWEST_OCCURRENCES = 30
_LARGEST_SHARE = 1 / 3


def found_in(language: Language, texts: Iterable[TokenTypes]) -> frozenset[str]:
    """The forms that tags mostly put in a closed class, and untagged ones that look the part.

    Those are short, among the commonest, and not names. Only totals play a part, so the answer
    is the same however the text is divided.
    """
    closed: Counter[str] = Counter()
    tagged: Counter[str] = Counter()
    untagged: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for spellings, annotations, counts in texts:
        for spelling, (_, tag), count in zip(spellings, annotations, counts.tolist(), strict=True):
            if is_word(form := language.lower(spelling)) and len(form.split()) == 1:
                (tagged if tag else untagged)[form] += count
                if is_closed_class(tag):
                    closed[form] += count
                elif not tag and spelling.istitle():
                    capitalised[form] += count
    common = [form for form, count in untagged.items() if count >= _FEWEST_OCCURRENCES]
    common.sort(key=lambda form: (-untagged[form], form))
    return frozenset(form for form, count in closed.items() if 2 * count > tagged[form]) | {
        form
        for form in common[: min(_COMMONEST, int(len(untagged) * _LARGEST_SHARE))]
        if len(form) <= _LONGEST and form not in tagged and capitalised[form] < 0.9 * untagged[form]
    }
