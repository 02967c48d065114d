"""Choose the two languages of parallel files, and the tags that stand for them in TMX."""

from collections.abc import Iterable
from dataclasses import dataclass

from lexbuilder.errors import InputError
from lexbuilder.formats import files, tmx
from lexbuilder.formats.language_names import script_of
from lexbuilder.formats.parallel import Input
from lexbuilder.text.language import Language

# Tags in lower case. A unit that has several of them gives the segment of the first.
Tags = tuple[str, ...]


@dataclass(frozen=True)
class Direction:
    """The two languages, and the tags that stand for them in each TMX file."""

    source: Language
    target: Language
    tags: dict[str, tuple[Tags, Tags]]

    @property
    def variants(self) -> list[str]:
        """The regions that the files give the target language, as in pt-br."""
        return sorted({tag for _, tags in self.tags.values() for tag in tags if "-" in tag})

    @property
    def notes(self) -> list[str]:
        """A sentence for each language that gathers several tags."""
        notes = []
        for side, language in enumerate((self.source, self.target)):
            tags = sorted({tag for sides in self.tags.values() for tag in sides[side]})
            if len(tags) > 1:
                *first, last = (Language.parse(tag).code for tag in tags)
                notes.append(f"{', '.join(first)} and {last} are read together as {language.code}.")
        return notes


def find_direction(inputs: list[Input], lang: str | None, to: str | None) -> Direction:
    """A TMX file settles either language if it leaves one choice."""
    tags = {}
    for file in (given.source_file for given in inputs if given.is_tmx):
        name = files.display_name(file)
        named, units = tmx.read_languages(file)
        present = {tag for unit in units for tag in unit}
        if not (asked := lang or named):
            raise _unclear(name, "its header does not say which is the source", "--lang", present)
        code = _tag(lang) if lang else _base(asked)
        first = _source_tags(name, code, named, present - {_tag(to) if to else ""})[0]
        # Between two regions of one language, the target is not one of the source's.
        others = {tag for tag in present if _base(tag) != _base(first)}
        is_own = not others or (to and _base(_tag(to)) == _base(first))
        targets = _target_tags(name, to, present - {first} if is_own else others, units)
        tags[file] = _source_tags(name, code, named, present - set(targets)), targets
        lang, to = lang or code, to or targets[0]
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


def _source_tags(name: str, code: str, named: str | None, present: set[str]) -> Tags:
    """A language takes all its regions that share a script. `named` is the file's own choice."""
    near = sorted(_near(code, present), key=lambda tag: (tag != code, tag != named, tag))
    if not near:
        raise _unclear(name, f"it has no {code!r}", "--lang", present)
    alike = [tag for tag in near if near[1:] and script_of(tag) == script_of(near[0])] or near
    if alike != near and near[0] not in (code, named):
        raise _unclear(name, f"it has {code!r} in several scripts", "--lang", near)
    return tuple(alike)


def _target_tags(name: str, to: str | None, present: set[str], units: set[frozenset[str]]) -> Tags:
    """One region, and with it the bare language, unless the file tells the two apart.

    `units` has the tags that stand together in a unit.
    """
    code = _tag(to) if to else None
    near = sorted(_near(code, present) if code else present, key=lambda tag: (tag != code, tag))
    if not near:
        cause = f"it has no {to!r}" if to else "it has one language"
        raise _unclear(name, cause, "--to", present)
    family = {tag for tag in present if _base(tag) == _base(near[0])}
    stand_together = any(len(unit & family) > 1 for unit in units)
    is_one = family >= set(near) and sum("-" in tag for tag in family) <= 1 and not stand_together
    if is_one or len(near) == 1:
        return tuple(near)
    if code and near[0] == code and ("-" in code or stand_together):
        return (code,)
    regions = [tag for tag in near if tag != code]
    raise _unclear(name, "there are several languages or regions", "--to", regions)


def _near(code: str, tags: Iterable[str]) -> list[str]:
    """The very tag, and those that differ from it only in having or lacking a region."""
    return [t for t in tags if f"{t}-".startswith(f"{code}-") or code.startswith(f"{t}-")]


def _unclear(name: str, cause: str, option: str, choices: Iterable[str]) -> InputError:
    listed = ", ".join(sorted(choices)) or "none but the source"
    return InputError(f"{name}: {cause}. Choose with {option} from: {listed}.")


def _tag(code: str) -> str:
    return Language.parse(code).code.lower()


def _base(tag: str) -> str:
    return tag.partition("-")[0]
