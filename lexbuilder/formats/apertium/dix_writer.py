"""Write the entries of a bilingual dictionary, an analyser and a generator."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from lexbuilder.formats.apertium.additions import Inflected, Pairing
from lexbuilder.formats.apertium.forms import Form, spell

# lt-append replaces a section of the same name, and the pair's own is "main".
_SECTION = "lexbuilder"


def bilingual_entries(pairings: Iterable[Pairing], source_is_left: bool = True) -> str:
    """They hold in one direction, so the pair's other one stays as it is."""
    direction, step = ("LR", 1) if source_is_left else ("RL", -1)
    entry = f'<e r="{direction}"><p><l>{{}}</l><r>{{}}</r></p></e>\n'
    return "".join(entry.format(*map(_side, pairing[::step])) for pairing in pairings)


def monolingual_entries(words: Iterable[Inflected], direction: str) -> tuple[str, str]:
    """The paradigms, and the entries that use them: LR for an analyser, RL for a generator."""
    names: dict[tuple[tuple[str, str], ...], str] = {}
    paradigms, entries = [], []
    for lemma, stem, endings, model in sorted(set(words)):
        if endings not in names:
            part = endings[0][0][1:].partition(">")[0]
            names[endings] = escape(f"lexbuilder_{lemma}_{len(names) + 1}__{part}")
            paradigms.append(f'<pardef n="{names[endings]}">\n')
            paradigms += [
                f" <e><p><l>{_text(ending)}</l><r>{_analysis(tags)}</r></p></e>\n"
                for tags, ending in endings
            ]
            paradigms.append("</pardef>\n")
        comment = f' c="guessed: inflects like {escape(model)}"' * bool(model)
        entries.append(
            f'<e r="{direction}" lm="{escape(lemma)}"{comment}><p><l>{_text(stem)}</l>'
            f'<r>{_text(lemma)}</r></p><par n="{names[endings]}"/></e>\n'
        )
    return "".join(paradigms), "".join(entries)


def dictionary(paradigms: str, entries: str) -> str:
    tags = sorted(set(re.findall(r'<s n="([^"]*)"/>', paradigms + entries)))
    symbols = "".join(f'<sdef n="{tag}"/>' for tag in tags)
    return (
        f"<dictionary>\n<alphabet/>\n<sdefs>{symbols}</sdefs>\n"
        + f"<pardefs>\n{paradigms}</pardefs>\n" * bool(paradigms)
        + f'<section id="{_SECTION}" type="standard">\n{entries}</section>\n</dictionary>\n'
    )


def _side(form: Form) -> str:
    head, _, end = form.lemma.partition("#")
    return _text(head) + f"<g>{_text(end)}</g>" * bool(end) + _analysis(spell(form.tags))


@lru_cache(1 << 12)
def _analysis(written: str) -> str:
    """Tags, and any words that are joined to them."""
    pieces = enumerate(re.split("[<>]", written))
    return "".join(
        f'<s n="{escape(piece)}"/>' if number % 2 else _text(piece).replace("+", "<j/>")
        for number, piece in pieces
    )


def _text(text: str) -> str:
    return escape(text, quote=False).replace(" ", "<b/>")
