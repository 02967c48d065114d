"""What a request is about: the lexicon, the language, and the filters in its address."""

from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlencode

from flask import Blueprint, current_app, g, request, url_for

from lexbuilder.errors import DatabaseError, InputError
from lexbuilder.formats.language_names import language_named
from lexbuilder.lexicon import Lexicon
from lexbuilder.records.filters import Filters
from lexbuilder.records.sense_rows import Matches

blueprint = Blueprint("visit", __name__)

_FILTERS: dict[str, Callable[[str], object]] = {
    "to": str,
    "prefix": str.strip,
    "multiword": bool,
    "min_frequency": int,
    "min_senses": int,
    "translations_differ": bool,
    "kind": str,
    "part_of_speech": str,
    "translation": str,
    "status": lambda text: None if text == "any" else text,
    "min_confidence": float,
    "since": lambda text: text if text == "last" else int(text),
}
_CARRIED = ("lang", "q", "order", "reverse", "size", "list", *_FILTERS)


def lexicon() -> Lexicon:
    return current_app.config["LEXICON"]


@blueprint.app_template_global()
def languages() -> list[str]:
    if "languages" not in g:
        g.languages = []  # The page that reports a database error must not ask again.
        try:
            g.languages = lexicon().languages()
        except DatabaseError:
            if lexicon().exists():
                raise
    return g.languages


@blueprint.app_template_global()
def lang() -> str | None:
    """The language in the address, or else the first."""
    return request.args.get("lang") or next(iter(languages()), None)


def to() -> str | None:
    return request.args.get("to") or None


def typed_language(name: str) -> str | None:
    """A field may have a language's name in place of its code."""
    typed = request.form.get(name, "").strip()
    return (language_named(typed) or typed) if typed else None


def matches() -> Matches | None:
    """What the search box has found."""
    if "matches" not in g:
        text = request.args.get("q", "").strip()
        g.matches = lexicon().search(text, lang=lang(), to=to()) if text else None
    return g.matches


def filters(**defaults: Any) -> Filters:
    given = {
        name: parsed(name, parse)
        for name, parse in _FILTERS.items()
        if request.args.get(name, "").strip()
    }
    if found := matches():
        given["senses"] = [sense_id for group in found.groups for sense_id in group]
    return cast(Filters, {**defaults, **given, "lang": lang()})


def parsed(name: str, parse: Callable[[str], Any], default: str = "") -> Any:
    text = request.values.get(name) or default
    try:
        return parse(text)
    except ValueError:
        raise InputError(f"{text!r} will not do for {name.replace('_', ' ')}.") from None


@blueprint.app_template_global()
def carried() -> dict[str, Any]:
    """What tells which table a page belongs to."""
    return {name: request.args[name] for name in _CARRIED if request.args.get(name)}


@blueprint.app_template_global()
def link(endpoint: str, **values: Any) -> str:
    """An address that keeps the filters, so that "next" stays within the chosen entries."""
    return url_for(endpoint, **carried() | values)


@blueprint.app_template_global()
def here(**values: Any) -> str:
    """This page's address with other values. None takes one out."""
    given = {name: value for name, value in (request.args.to_dict() | values).items() if value}
    return f"{request.script_root}{request.path}?{urlencode(given)}"


@blueprint.app_template_global()
def fresh_link(endpoint: str, **values: Any) -> str:
    """An address that keeps only the language."""
    values.setdefault("lang", request.args.get("lang"))
    return url_for(endpoint, **values)
