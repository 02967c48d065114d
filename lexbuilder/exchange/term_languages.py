"""Check the languages that imported terms are taken to be in, and fit them to the lexicon's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lexbuilder.db import corpora
from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import english_name
from lexbuilder.formats.lexicons.languages import matching
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import ImportedSense
from lexbuilder.text.language import Language

_REMEDIES = {
    "glossary": "Head its columns with their languages, such as {},{}.",
    "dix": "Put its languages in its name, such as {}-{}.dix.",
}


def check_sides(found: Sequence[ImportedSense], kind: str, name: str) -> None:
    """Refuse a file that names no languages, if its words are plainly not in those assumed."""
    unnamed = [(t, one) for t in found if not t.names_languages for one in t.translations]
    if not unnamed:
        return
    from lexbuilder.text.column_languages import is_backwards, third_language

    source, target = Language(unnamed[0][0].language), Language(unnamed[0][1].target_language)
    pairs = [(term.word, one.translation) for term, one in unnamed]
    assumed = [source, target]
    seen = [third_language(pairs, side, source, target) or assumed[side] for side in (0, 1)]
    if seen == assumed and is_backwards(pairs, source, target):
        seen.reverse()
    if seen != assumed:
        looks, wanted = (
            " to ".join(english_name(one.code) for one in two) for two in (seen, assumed)
        )
        remedy = _REMEDIES[kind].format(*(one.code for one in seen))
        raise InputError(f"{name}: its terms look like {looks}, not {wanted}. {remedy}")


def join_known(
    workspace: Workspace, found: Sequence[ImportedSense], lang: str | None, to: str | None
) -> None:
    """Where no option says otherwise, a file's fr-FR is the lexicon's fr, and the reverse."""
    if not workspace.database.exists():
        return
    sources = {} if lang else _joined({term.language for term in found}, workspace.languages())
    for term in found:
        term.language = sources.get(term.language, term.language)
    for source in set() if to else {term.language for term in found}:
        own = [term for term in found if term.language == source]
        tags = {one.target_language for term in own for one in term.translations}
        for tag, code in _joined(tags, workspace.target_codes(Language(source))).items():
            if _is_another_region(workspace, source, tag, code):
                continue
            workspace.progress.note(f"The file's {tag} is taken as the lexicon's {code}.")
            for term in own:
                term.translations = [
                    replace(one, target_language=code) if one.target_language == tag else one
                    for one in term.translations
                ]


def _joined(tags: Collection[str], known: Collection[str]) -> dict[str, str]:
    """The file's tags that are the only match of their only match among the `known` codes."""
    return {
        tag: near[0]
        for tag in tags
        if len(near := matching(known, tag)) == 1 and near != [tag]
        if matching(tags, near[0]) == [tag]
    }


def _is_another_region(workspace: Workspace, source: str, tag: str, code: str) -> bool:
    """Whether the text under `code` is known to be of another region, as pt-BR beside pt-PT."""
    with workspace.database.reading() as connection:
        variants = corpora.variants(connection, source, code)
    return bool(variants) and not matching([Language.parse(one).code for one in variants], tag)
