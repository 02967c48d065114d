"""Export the lexicon as additions to an Apertium pair."""

from collections import defaultdict
from collections.abc import Iterable

from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError
from lexbuilder.exchange.apertium.choices import STOCK, Choice, choose, is_same, is_use_of
from lexbuilder.exchange.apertium.contexts import Gatherer, SenseUses
from lexbuilder.exchange.apertium.rules import Fitted, Habit, add_word
from lexbuilder.exchange.apertium.words import UNCLEAR_PART, Matcher, Option, Word
from lexbuilder.formats.apertium import folder
from lexbuilder.formats.apertium.additions import Additions
from lexbuilder.formats.apertium.forms import Form, parse, spell
from lexbuilder.formats.apertium.modes import find_mode
from lexbuilder.formats.apertium.pair import Pair
from lexbuilder.formats.output import check_folder, whole_folder
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.exchange import ExportSettings, Omissions
from lexbuilder.records.results import Entry
from lexbuilder.text.language import Language

_NO_CUE = "translations that are not their word's usual one, and have no cue"
_NO_FORMS = "translations that the generator has in none of the forms"
_SOME_FORMS = "plurals and other forms that cannot be generated"
# A new term takes all its uses from the pair, so nearly all must be approved.
_MOST_UNAPPROVED = 0.25


def export(
    workspace: Workspace,
    connection: Connection,
    path: str,
    entries: Iterable[Entry],
    languages: tuple[Language, Language],
    settings: ExportSettings,
    omitted: Omissions,
) -> None:
    source, target = languages
    check_folder(path)
    pair = _pair(workspace, source.code, target.code, settings)
    with workspace.progress.step("Looking the words up"):
        unsure = Matcher(pair, source.code, target.code, omitted).options(entries)
    with workspace.progress.step("Reading their contexts"):
        words = {own[0].entry for own in unsure}
        evidence = Gatherer(workspace, connection, source, pair).gather(words, target.code)
    by_word: dict[Word, list[Option]] = defaultdict(list)
    for own in unsure:
        if option := _likeliest(own, evidence[own[0].entry]):
            by_word[option.word].append(option)
        else:
            omitted.add(UNCLEAR_PART, own[0].name)
    additions = Additions()
    habits = _habits(pair, [word.cited for word in by_word])
    with workspace.progress.step("Learning cues", len(habits)) as advance:
        for (word, options), habit in zip(by_word.items(), habits, strict=True):
            headwords = dict.fromkeys(option.entry for option in options)
            senses = [sense for headword in headwords for sense in evidence[headword]]
            if word.new:
                fitted, choice = _introduce(additions, word, options, senses, omitted)
            else:
                fitted, choice = _decide(
                    word, options, senses, habit.usual, settings.commonest, omitted
                )
            if not pair:
                _spare_other_forms(word, fitted, choice)
            add_word(additions, word, fitted, choice, habit)
            advance(1)
    if pair and settings.missing_only:
        files = folder.pieces(additions, pair)
    else:
        files = folder.overlay(additions, pair.mode if pair else None)
    whole_folder(path, files, folder.MARK, settings.force)


def _pair(workspace: Workspace, source: str, target: str, settings: ExportSettings) -> Pair | None:
    if mode := find_mode(source, target, settings.pair):
        pair = Pair(mode)
        if pair.files[1].match("compiled/bil.bin"):
            raise InputError(f"{mode} is an earlier export. Give --pair the pair that it adds to.")
        return pair
    lack = f"No Apertium pair from {source} to {target} is installed"
    if settings.missing_only:
        raise InputError(f"{lack}, and --missing-only compares with one. Name it with --pair.")
    workspace.progress.note(
        f"{lack}, so only singular nouns and adverbs of known grammar are written, unchecked. "
        "--pair names one."
    )
    return None


def _habits(pair: Pair | None, cited: list[Form]) -> list[Habit]:
    if not pair:
        return [Habit(None, []) for _ in cited]
    offered = pair.translations(cited)
    return [
        Habit(ruled[0] if ruled else parse(listed[0]) if listed else None, ruled)
        for listed, ruled in zip(offered, pair.defaults(cited, offered), strict=True)
    ]


def _likeliest(options: list[Option], senses: list[SenseUses]) -> Option | None:
    """Of a translation's parts of speech, the one that the tagger gives its lines most often."""
    if len(options) == 1:
        return options[0]
    first = options[0]
    uses = [use for sense in senses if sense.sense_id == first.sense_id for use in sense.uses]
    uses = [use for use in uses if use.translation == first.translation] or uses
    counts = [sum(is_use_of(option.word, use) for use in uses) for option in options]
    return options[counts.index(max(counts))] if any(counts) else None


def _decide(
    word: Word,
    options: list[Option],
    senses: list[SenseUses],
    usual: Form | None,
    commonest: bool,
    omitted: Omissions,
) -> tuple[dict[int, Fitted], Choice]:
    """The translations that rules will select, by label. The pair's `usual` one needs none."""
    fitted: dict[int, Fitted] = {}
    labelled = []
    for option in options:
        form = option.target.form
        if usual and is_same(form, usual):
            labelled.append((option, STOCK))
            continue
        label = next((n for n, one in fitted.items() if is_same(one.target.form, form)), 0)
        if not label and (new := Fitted.to(word, option.target)).usable:
            label = len(fitted) + 1
            fitted[label] = new
        if label:
            labelled.append((option, label))
        else:
            omitted.add(_NO_FORMS, option.name)
    choice = choose(word, labelled, senses) if fitted else Choice(STOCK, [])
    if commonest:
        choice = Choice(choice.default, [])
    used = {choice.default, *(group.label for group in choice.groups)}
    for option, label in labelled:
        if label not in used:
            omitted.add(_NO_CUE, option.name)
        elif label != STOCK and len(fitted[label].usable) < len(word.readings):
            omitted.add(_SOME_FORMS, option.name)
    return {label: one for label, one in fitted.items() if label in used}, choice


def _introduce(
    additions: Additions,
    word: Word,
    options: list[Option],
    senses: list[SenseUses],
    omitted: Omissions,
) -> tuple[dict[int, Fitted], Choice]:
    """Add a word to the analyser, in the forms that its main sense's translation has too."""
    assert word.new
    weights = {sense.sense_id: sense.weight for sense in senses}
    unapproved = sum(weights[key] for key in weights.keys() - {one.sense_id for one in options})
    main = max(options, key=lambda option: weights[option.sense_id])
    usable = Fitted.to(word, main.target).usable
    is_taken = bool(usable) and (" " not in word.cited.lemma or unapproved <= _MOST_UNAPPROVED)
    for option in options:
        if not (is_taken and is_same(option.target.form, main.target.form)):
            omitted.add(_NO_FORMS if option is main and not usable else _NO_CUE, option.name)
        elif len(usable) < len(word.readings):
            omitted.add(_SOME_FORMS, option.name)
    if not is_taken:
        return {}, Choice(STOCK, [])
    word.readings, kept = usable, set(map(spell, usable))
    endings = tuple(ending for ending in word.new.endings if ending[0] in kept)
    additions.headwords.append(word.new._replace(endings=endings))
    return {STOCK + 1: Fitted.to(word, main.target)}, Choice(STOCK + 1, [])


def _spare_other_forms(word: Word, fitted: dict[int, Fitted], choice: Choice) -> None:
    """An unseen pair may have a translation already, and would lose it where it is removed.

    So where no context is left to the pair, the entries are made for the usable forms alone.
    """
    if STOCK not in (choice.default, *(group.label for group in choice.groups)):
        word.listed = {word.cited.tags: []}
        for label, one in fitted.items():
            fitted[label] = Fitted.to(word, one.target)
            fitted[label].added = {word.cited.tags: fitted[label].added[word.cited.tags]}
