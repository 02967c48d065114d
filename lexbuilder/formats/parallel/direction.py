"""Choose the two languages of parallel files, and the tags that stand for them in memories."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name, some_of
from lexbuilder.formats.language_names import language_tag, script_of
from lexbuilder.formats.memories.memory import Languages
from lexbuilder.formats.memories.units import base, tag_of
from lexbuilder.formats.parallel.headings import is_near

# Tags in lower case. A unit that has several of them gives the segment of the first.
Tags = tuple[str, ...]


@dataclass(frozen=True)
class Direction:
    """The two languages' codes, and the tags that stand for each in the memories."""

    source: str
    target: str
    source_tags: Tags = ()
    target_tags: Tags = ()

    @property
    def variants(self) -> list[str]:
        """The regions that the files give the target language, as in pt-br."""
        return sorted(tag for tag in self.target_tags if "-" in tag)

    @property
    def notes(self) -> list[str]:
        """A sentence for each language that gathers several tags."""
        notes = []
        for code, tags in ((self.source, self.source_tags), (self.target, self.target_tags)):
            if len(tags) > 1:
                *first, last = map(_code, sorted(tags))
                notes.append(f"{', '.join(first)} and {last} are read together as {code}.")
        return notes

    def lacked_by(self, memory: Languages) -> str | None:
        """The code of a language that the memory does not have."""
        if memory.tags.isdisjoint(self.target_tags):
            return self.target
        return self.source if memory.tags.isdisjoint(self.source_tags) else None

    def check_variants(self, earlier: Iterable[str]) -> None:
        if len(codes := [_code(tag) for tag in sorted({*self.variants, *earlier})]) > 1:
            raise InputError(
                f"--to {self.target} would mix {' and '.join(codes)}. "
                f"Ingest each under its own code, as in --to {codes[0]}."
            )


def find_direction(
    memories: Mapping[str, Languages], lang: str | None, to: str | None
) -> Direction:
    """Memories settle either language if, taken together, they leave one choice."""
    if memories:
        direction = _of_memories(memories, lang, to)
    elif lang and to:
        direction = Direction(lang, to)
    else:
        raise InputError("The languages are not known. Name them, as in --lang en --to fr.")
    if direction.source == direction.target:
        raise InputError(f"--lang and --to are both {direction.source!r}. Change one.")
    return direction


def _of_memories(memories: Mapping[str, Languages], lang: str | None, to: str | None) -> Direction:
    name = some_of(list(map(display_name, memories)))
    named = next((one.source for one in memories.values() if one.source), None)
    units = {tags for one in memories.values() for tags in one.together} | _namesakes(memories)
    present = {tag for tags in units for tag in tags}
    if not (asked := lang or named):
        raise _unclear(name, "its header does not say which is the source", "--lang", present)
    code, wanted = tag_of(lang) if lang else base(asked), tag_of(to or "")
    first = _source_tags(name, code, named, present - {wanted})[0]
    # Between two regions of one language, the target is not one of the source's.
    others = {tag for tag in present if base(tag) != base(first)}
    is_own = not others or base(wanted) == base(first)
    targets = _target_tags(name, to, present - {first} if is_own else others, units)
    beside = {tag for one in memories.values() if one.tags & set(targets) for tag in one.tags}
    sources = _source_tags(name, code, named, beside - set(targets))
    return Direction(
        lang or _checked(code, name), to or _checked(targets[0], name), sources, targets
    )


def _namesakes(memories: Mapping[str, Languages]) -> set[frozenset[str]]:
    """The tags of files that differ only in them, as pt.po and pt_BR.po do."""
    by_name = defaultdict(set)
    for file, memory in memories.items():
        for tag in memory.tags:
            pattern = rf"(?i)(?<![a-z]){'[-_]'.join(map(re.escape, tag.split('-')))}(?![a-z])"
            if (blank := re.sub(pattern, "*", file)) != file:
                by_name[blank].add(tag)
    return set(map(frozenset, by_name.values()))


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
    code = tag_of(to) if to else None
    near = sorted(_near(code, present) if code else present, key=lambda tag: (tag != code, tag))
    if not near:
        cause = f"it has no {to!r}" if to else "it has one language"
        raise _unclear(name, cause, "--to", present)
    family = {tag for tag in present if base(tag) == base(near[0])}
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
    return [tag for tag in tags if is_near(tag, code)]


def _unclear(name: str, cause: str, option: str, choices: Iterable[str]) -> InputError:
    listed = ", ".join(sorted(choices)) or "none but the source"
    return InputError(f"{name}: {cause}. Choose with {option} from: {listed}.")


def _checked(tag: str, name: str) -> str:
    if not language_tag(tag):
        raise InputError(f"{name}: {tag!r} is not a language code. Use one like en, fr or pt-BR.")
    return _code(tag)


def _code(tag: str) -> str:
    return language_tag(tag) or tag
