"""Choose the two languages of parallel files, and the tags that stand for them in TMX."""

from collections.abc import Iterable
from dataclasses import dataclass

from lexbuilder.errors import InputError
from lexbuilder.formats import files, tmx
from lexbuilder.formats.parallel import Input
from lexbuilder.text.language import Language


@dataclass(frozen=True)
class Direction:
    """The two languages, and the tags that stand for them in each TMX file."""

    source: Language
    target: Language
    tags: dict[str, tuple[str, str]]

    @property
    def variants(self) -> list[str]:
        """The regions that the files give the target language, as in pt-br."""
        return sorted({tag for _, tag in self.tags.values() if "-" in tag})


def find_direction(inputs: list[Input], lang: str | None, to: str | None) -> Direction:
    """A TMX file settles either language if it leaves one choice."""
    tags = {}
    for file in (given.source_file for given in inputs if given.is_tmx):
        name, named, present = files.display_name(file), None, set[str]()
        for unit in tmx.read_units(file):
            named = unit.source
            present.update(unit.segments)
        if not present:
            raise InputError(f"{name}: there are no translation units in it. Check the file.")
        present = {tag.lower().replace("_", "-") for tag in present}
        if lang is None and named in (None, "*all*"):
            raise InputError(
                f"{name}: choose the source with --lang: {', '.join(sorted(present))}."
            )
        source = _choose_tag(name, "--lang", lang or named, present)
        tags[file] = source, _choose_tag(name, "--to", to, present - {source})
        lang = lang or source.partition("-")[0]
        to = to or tags[file][1]
    if lang is None or to is None:
        raise InputError("The languages are not known. Name them, as in --lang en --to fr.")
    direction = Direction(Language.parse(lang), Language.parse(to), tags)
    if direction.source == direction.target:
        raise InputError(f"--lang and --to are both {direction.source.code!r}. Change one.")
    check_variants(direction, [])
    return direction


def check_variants(direction: Direction, earlier: Iterable[str]) -> None:
    if len(variants := sorted({*direction.variants, *earlier})) > 1:
        codes = [Language.parse(variant).code for variant in variants]
        raise InputError(
            f"--to {direction.target.code} would mix {' and '.join(codes)}. "
            f"Ingest each under its own code, as in --to {codes[0]}."
        )


def _choose_tag(name: str, option: str, code: str | None, present: set[str]) -> str:
    """The very tag, or else the one that differs from it only in having or lacking a region."""
    wanted = Language.parse(code).code.lower() if code else None
    if wanted in present:
        return str(wanted)
    near = [
        tag
        for tag in present
        if wanted is None or tag.startswith(f"{wanted}-") or wanted.startswith(f"{tag}-")
    ]
    if len(near) != 1:
        cause = f"it has no {code!r}" if code and not near else "there are several languages"
        choices = ", ".join(sorted(near or present)) or "none but the source"
        raise InputError(f"{name}: {cause}. Choose with {option} from: {choices}.")
    return near[0]
