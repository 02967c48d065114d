"""Write the two-column glossary that MT services take, with each source once."""

import codecs
import csv
from collections.abc import Container, Iterable
from typing import BinaryIO, NamedTuple

from lexbuilder.errors import InputError, NotFoundError
from lexbuilder.formats.language_names import script_of
from lexbuilder.formats.lexicons.senses import headword, translations_into
from lexbuilder.records.exchange import Languages, Omissions
from lexbuilder.records.printable import printable
from lexbuilder.records.results import Entry, ReviewStatus, Sense, Translation

_UNSETTLED = "words whose other common senses are unreviewed or translate differently"
# Amazon Translate takes no other regions than these, and has two older codes.
_AMAZON_REGIONS = {"es-MX", "fa-AF", "fr-CA", "pt-PT", "zh-TW"}
_AMAZON_CODES = {"nb": "no", "fil": "tl"}


class _Candidate(NamedTuple):
    """A sense's best translation. `losses` names what a row of two cells cannot say of it."""

    target: str
    uses: float
    further: list[str]
    losses: list[str]


def write(
    out: BinaryIO,
    entries: Iterable[Entry],
    languages: Languages,
    omitted: Omissions,
    *,
    separator: str = "\t",
    header: bool = False,
    commonest: bool = False,
    unsettled: Container[str] = (),
) -> None:
    """A word whose senses translate differently is left out, or takes its `commonest` sense's.

    The `unsettled` words, which have common senses beside those given, are left out.
    """
    if len(languages.targets) != 1:
        choices = f" ({', '.join(languages.targets)})" if languages.targets else ""
        raise InputError(f"A glossary has exactly one target language. Name it with --to{choices}.")
    table = csv.writer(codecs.getwriter("utf-8")(out), delimiter=separator, lineterminator="\n")
    if header:
        table.writerow(map(_amazon_code, [languages.source, *languages.targets]))
    words, is_empty = _candidates(entries, languages.targets[0], omitted), True
    for source, candidates in words.items():
        targets = dict.fromkeys(candidate.target for candidate in candidates)
        if len(targets) > 1 and not commonest:
            omitted.add("words whose senses translate differently", source)
            continue
        if source in unsettled:
            omitted.add(_UNSETTLED, source)
            continue
        target = max(candidates, key=lambda candidate: candidate.uses).target
        _report(source, target, candidates, omitted)
        is_empty = False
        if separator == "\t":  # Services take the quotes in a TSV file literally.
            out.write(f"{source}\t{target}\n".encode())
        else:
            table.writerow([source, target])
    if is_empty:
        cause = "no chosen sense has a translation. Approve or add some with `lexbuilder review`"
        if words:
            cause = (
                "each word has senses that are unreviewed or translate differently "
                f"({', '.join(list(words)[:3])}{', …' * (len(words) > 3)}). Review them, or add "
                "--commonest to write the main approved translation"
            )
        raise NotFoundError(f"The glossary would be empty: {cause}.")


def _amazon_code(code: str) -> str:
    """
    >>> [_amazon_code(code) for code in ("fr-FR", "fr-CA", "pt-BR", "zh-Hant", "nb")]
    ['fr', 'fr-CA', 'pt', 'zh-TW', 'no']
    """
    language = code.partition("-")[0]
    if language == "zh" and script_of(code) == "Hant":
        return "zh-TW"
    return code if code in _AMAZON_REGIONS else _AMAZON_CODES.get(language, language)


def _candidates(
    entries: Iterable[Entry], language: str, omitted: Omissions
) -> dict[str, list[_Candidate]]:
    """Two entries may share a headword, so no row is settled before the last entry."""
    found: dict[str, list[_Candidate]] = {}
    for entry in entries:
        for sense in entry.senses:
            word, translations = headword(entry, sense), translations_into(sense, language)
            source = printable(word).strip()
            targets = [printable(one.translation).strip() for one in translations]
            if not (source and targets and targets[0]):
                omitted.add("senses with no translation", word)
                continue
            # A share is of its own entry's uses.
            uses = sense.share * max(entry.frequency, 1)
            losses = _losses(word, sense, translations[0])
            found.setdefault(source, []).append(_Candidate(targets[0], uses, targets[1:], losses))
    return found


def _losses(word: str, sense: Sense, best: Translation) -> list[str]:
    terms = word + best.translation
    held = {
        "definitions": sense.definition,
        "notes": sense.note or best.note,
        "subject fields": sense.subject,
        "concept ids": sense.concept_id,
        "parts of speech and genders": sense.part_of_speech or best.grammar,
        "marks that a term is only proposed": ReviewStatus.PROPOSED in (sense.status, best.status),
        "tabs, line breaks and control characters in terms": printable(terms) != terms,
    }
    return [kind for kind, value in held.items() if value]


def _report(source: str, target: str, candidates: list[_Candidate], omitted: Omissions) -> None:
    rarer = dict.fromkeys(one.target for one in candidates if one.target != target)
    for other in rarer:
        omitted.add("translations of rarer senses", f"{source}: {other}")
    for other in dict.fromkeys(other for one in candidates for other in one.further):
        if other != target and other not in rarer:
            omitted.add("further translations of a sense", f"{source}: {other}")
    for kind in dict.fromkeys(kind for one in candidates for kind in one.losses):
        omitted.add(f"{kind}, which a glossary cannot hold", source)
