"""How templates write numbers, languages, places and changes."""

from pathlib import PureWindowsPath

import msgspec
from flask import Blueprint
from flask.blueprints import BlueprintSetupState

from lexbuilder.formats.language_names import english_name, text_direction
from lexbuilder.records.grammar import PARTS_OF_SPEECH, agrees, beside, join_translations
from lexbuilder.records.results import Sense
from lexbuilder.records.review import Change, Seen, line_key
from lexbuilder.records.termhood import termhood_in_words
from lexbuilder.review import change_text

blueprint = Blueprint("display", __name__)


@blueprint.record_once
def _register(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals.update(
        parts_of_speech=PARTS_OF_SPEECH, beside=beside, agrees=agrees
    )
    state.app.jinja_env.filters.update(
        number="{:,}".format,
        when="{:%Y-%m-%d %H:%M} UTC".format,
        describe=change_text.describe,
        settings=change_text.settings,
        join_translations=join_translations,
        line_key=line_key,
        termhood_in_words=termhood_in_words,
    )


@blueprint.app_template_filter()
def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


@blueprint.app_template_filter()
def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


@blueprint.app_template_filter()
def file_name(path: str) -> str:
    """Without its folders, whichever system it was read on."""
    return PureWindowsPath(path).name


@blueprint.app_template_filter()
def seen(sense: Sense | Seen) -> str:
    """What a form sends back, so that a save applies to the sense as it was shown."""
    return msgspec.json.encode(Seen.of(sense)).decode()


@blueprint.app_template_filter()
def action(change: Change) -> str:
    """That of a sheet ends in marks which tell sheets apart."""
    verb, _, rest = change.action.partition(" #")[0].partition(" ")
    return f"{verb.capitalize()} {rest}".strip()


@blueprint.app_template_filter()
def language_name(code: str) -> str:
    return english_name(code)


@blueprint.app_template_filter()
def direction(code: str) -> str:
    return text_direction(code)
