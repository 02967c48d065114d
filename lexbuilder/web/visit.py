"""What a request is about: the lexicon, the language, and the filters in its address."""

from collections.abc import Callable
from typing import Any, cast

from flask import Blueprint, current_app, g, request, url_for

from lexbuilder.errors import InputError
from lexbuilder.lexicon import Lexicon
from lexbuilder.records.filters import Filters

blueprint = Blueprint("visit", __name__)

_FILTERS: dict[str, Callable[[str], object]] = {
    "to": str,
    "prefix": str.strip,
    "min_frequency": int,
    "min_senses": int,
    "translations_differ": bool,
    "kind": str,
    "status": lambda text: None if text == "any" else text,
    "min_confidence": float,
    "since": lambda text: text if text == "last" else int(text),
}
_CARRIED = ("lang", "order", *_FILTERS)


def lexicon() -> Lexicon:
    return current_app.config["LEXICON"]


@blueprint.app_template_global()
def languages() -> list[str]:
    if "languages" not in g:
        g.languages = []  # The page that reports a database error must not ask again.
        g.languages = lexicon().languages()
    return g.languages


@blueprint.app_template_global()
def lang() -> str | None:
    """The language in the address, or else the first."""
    return request.args.get("lang") or next(iter(languages()), None)


def to() -> str | None:
    return request.args.get("to") or None


def filters(**defaults: Any) -> Filters:
    given = {
        name: parsed(name, parse) for name, parse in _FILTERS.items() if request.args.get(name)
    }
    return cast(Filters, {**defaults, **given, "lang": lang()})


def parsed(name: str, parse: Callable[[str], Any], default: str = "") -> Any:
    text = request.values.get(name) or default
    try:
        return parse(text)
    except ValueError:
        raise InputError(f"{text!r} will not do for {name.replace('_', ' ')}.") from None


@blueprint.app_template_global()
def link(endpoint: str, **values: Any) -> str:
    """An address that keeps the filters, so that "next" stays within the chosen entries."""
    carried: dict[str, Any] = {
        name: request.args[name] for name in _CARRIED if request.args.get(name)
    }
    return url_for(endpoint, **carried | values)


@blueprint.app_template_global()
def fresh_link(endpoint: str, **values: Any) -> str:
    """An address that keeps only the language."""
    values.setdefault("lang", request.args.get("lang"))
    return url_for(endpoint, **values)
