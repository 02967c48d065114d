"""Match the languages that a lexicon file names to --lang and --to."""

from collections.abc import Collection

from lexbuilder.errors import InputError
from lexbuilder.formats.language_names import language_tag


class UnstatedSourceError(InputError):
    """A file only names languages. `likeliest` is the first, if there are just two."""

    def __init__(self, name: str, languages: list[str]) -> None:
        self.likeliest = languages[0] if len(languages) == 2 else None
        super().__init__(
            f"{name}: it names {len(languages)} languages, but not which is the source. "
            f"Give --lang one of: {', '.join(sorted(languages))}."
        )


class MissingLanguageError(InputError):
    """A file, or one of its worksheets, lacks a language that was asked for."""


def choose_source(found: Collection[str], lang: str | None, to: str | None, name: str) -> str:
    """Which of the tags `found` in the file called `name` is the source."""
    if lang:
        return find_language(found, lang, "--lang", name)
    target = find_language(found, to, "--to", name) if to else None
    return _only([tag for tag in found if tag != target], "--lang", name)


def choose_target(found: Collection[str], source: str, to: str | None, name: str) -> str:
    others = [tag for tag in found if tag != source]
    return find_language(others, to, "--to", name) if to else _only(others, "--to", name)


def matching(found: Collection[str], wanted: str) -> list[str]:
    """Failing the same tag, en matches en-US and the reverse. pt-BR never matches pt-PT."""
    tag = language_tag(wanted) or wanted
    if tag in found:
        return [tag]
    return [own for own in found if own.startswith(f"{tag}-") or tag.startswith(f"{own}-")]


def find_language(found: Collection[str], wanted: str, option: str, name: str) -> str:
    if near := matching(found, wanted):
        return _only(near, option, name)
    raise MissingLanguageError(
        f"{name}: it has no {wanted} terms for {option}. {_advice(found, option)}"
    )


def unnamed_languages(name: str) -> InputError:
    return InputError(f"{name}: it does not name both its languages. Give --lang and --to.")


def _only(choices: list[str], option: str, name: str) -> str:
    if len(choices) != 1:
        side = "source" if option == "--lang" else "target"
        raise InputError(f"{name}: its {side} language is not clear. {_advice(choices, option)}")
    return choices[0]


def _advice(choices: Collection[str], option: str) -> str:
    if not choices:
        return "Check the file, --lang and --to."
    return f"Give {option} one of: {', '.join(sorted(choices))}."
