"""From what a user types to an entry or a headword."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from lexbuilder.db import corpora, entries, words
from lexbuilder.db.connection import Connection
from lexbuilder.errors import InputError, LexbuilderError, NotFoundError, UnknownWordError
from lexbuilder.records.headword import Headword
from lexbuilder.records.results import Basis
from lexbuilder.text.language import Language

if TYPE_CHECKING:
    from lexbuilder.text.terms import Terms

_SPELLINGS_SEARCHED = 100_000
MAX_HEADWORD_CHARACTERS = 200
# With fewer, a form that is mostly another word's inflection is its own lemma only by a wrong tag.
_FEWEST_OWN_USES = 5


def find_entry(
    connection: Connection, language: Language, typed: str, experiment: str | None = None
) -> entries.CurrentEntry | None:
    """An entry under this very form comes first, then one under its lemma."""
    for form in _forms(language, typed):
        if found := entries.find(connection, language.code, form, experiment):
            return found
        lemma = words.lemma_of(connection, language.code, form)
        if lemma and (found := entries.find(connection, language.code, lemma, experiment)):
            return found
    may_be_phrase = " " in form or "-" in form or language.is_unspaced
    if may_be_phrase and (phrase := _phrase(connection, language, _form(language, typed))):
        return entries.find_phrase(connection, language.code, phrase.terms, experiment)
    lemma = _lemma_of_unseen(connection, language, typed)
    return entries.find(connection, language.code, lemma, experiment) if lemma else None


def _lemma_of_unseen(connection: Connection, language: Language, typed: str) -> str | None:
    """The lemmatiser is loaded only for a form that no corpus has, and so no table."""
    form = language.form(typed)
    seen = words.frequency(connection, language.code, form)
    if seen or not form[:1].isalpha() or words.lemma_of(connection, language.code, form):
        return None
    lemma, is_word = stored_terms(connection, language).term(form)
    return lemma if is_word else None


def stored_terms(connection: Connection, language: Language) -> "Terms":
    """What maps forms to terms as the language's corpora were read."""
    from lexbuilder.db import own_lists, texts
    from lexbuilder.lookup import taggers
    from lexbuilder.text.terms import Terms

    attested: dict[str, str] = {}
    for text_id in reversed(corpora.all_text_ids(connection, language.code)):
        if texts.came_tagged(connection, text_id):
            attested |= words.lemmas_in(connection, text_id)
    function_words = corpora.function_words(connection, language.code)
    if function_words is None:
        function_words = language.listed_function_words.forms
    # Text that an earlier release stored has no tags until it is built again.
    sides = (side for corpus in corpora.stored(connection) for side in corpus.sides)
    has_tags = all(side.tagger for side in sides if side.language == language.code)
    tagger = taggers.find(connection, language) if has_tags else None
    own = own_lists.read(connection, language.code)
    return Terms(language, function_words, own, attested, tagger)


def require_entry(
    connection: Connection, language: Language, typed: str, experiment: str | None = None
) -> entries.CurrentEntry:
    check_experiment(connection, language, experiment)
    if found := find_entry(connection, language, typed, experiment):
        return found
    headword = to_look_up(connection, language, typed)
    seen = words.frequency(connection, language.code, headword.word)
    cause = f" (seen {seen:,} time{'s' * (seen != 1)})" if seen else ""
    option = f" --experiment {experiment}" if experiment else ""
    raise NotFoundError(
        f"{headword.word!r} has no entry{cause}. "
        f'Make one with `lexbuilder induce "{headword.word}"{option}`.'
    )


def check_experiment(connection: Connection, language: Language, experiment: str | None) -> None:
    if experiment is not None:
        known = entries.experiments(connection, language.code)
        if experiment not in known:
            remedy = f"Experiments: {', '.join(known)}." if known else "There are none yet."
            raise NotFoundError(f"No experiment {experiment!r}. {remedy}")


def to_look_up(connection: Connection, language: Language, typed: str) -> Headword:
    """An inflected form stands for its lemma, unless it has an entry of its own."""
    if found := find_entry(connection, language, typed):
        return found.headword
    headword = as_typed(connection, language, typed)
    if headword.basis == Basis.FORM:
        return Headword(headword.terms[0], Basis.LEMMA, headword.terms)
    return headword


def as_typed(connection: Connection, language: Language, typed: str) -> Headword:
    if found := in_corpora(connection, language, typed):
        return found
    raise unknown(connection, language, typed)


def in_corpora(connection: Connection, language: Language, typed: str) -> Headword | None:
    """An inflected form is a headword of its own. A phrase may prove not to occur."""
    forms = _forms(language, typed)
    for form in forms:
        seen = words.frequency(connection, language.code, form)
        lemma = words.lemma_of(connection, language.code, form)
        if seen >= (_FEWEST_OWN_USES if lemma else 1):
            return Headword(form, Basis.LEMMA, (form,))
        if lemma:
            return Headword(form, Basis.FORM, (lemma,))
    function_words = corpora.function_words(connection, language.code) or frozenset()
    if language.lower(typed) in function_words:
        raise InputError(f"{typed!r} is a function word, and those are set aside.")
    may_be_phrase = not typed.isalpha() or language.is_unspaced
    return _phrase(connection, language, _form(language, typed)) if may_be_phrase else None


def resolved(
    connection: Connection, language: Language, current: entries.CurrentEntry, is_lost: bool = False
) -> Headword:
    """An entry that the text does not show may prove to be an inflected form or a phrase."""
    with suppress(InputError):
        if (is_lost or not current.frequency) and (
            found := in_corpora(connection, language, current.word)
        ):
            return replace(found, word=current.word)
    return current.headword


def _phrase(connection: Connection, language: Language, form: str) -> Headword | None:
    from lexbuilder.text.tokens import Tokeniser

    if len(tokens := Tokeniser(language).split(form)) < 2:
        return None
    [classified] = stored_terms(connection, language).of_texts([form])
    if not any(is_word for _, is_word in classified):
        raise InputError(f"{form!r} has no content word, and a headword needs one.")
    own = (
        term if is_word else language.lower(token)
        for token, (term, is_word) in zip(tokens, classified, strict=True)
    )
    return Headword(form, Basis.PHRASE, tuple(term.lower() for term in own if term != "-"))


def unknown(connection: Connection, language: Language, typed: str) -> LexbuilderError:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Equally near spellings keep their order, which is by frequency.
    near = process.extract(
        typed,
        words.commonest(connection, language.code, _SPELLINGS_SEARCHED),
        scorer=OSA.distance,
        processor=language.lower,
        score_cutoff=1 + len(typed) // 4,
        limit=5,
    )
    return UnknownWordError(typed, [word for word, _, _ in near])


def _form(language: Language, typed: str) -> str:
    return " ".join(language.form(typed).split())


def _forms(language: Language, typed: str) -> list[str]:
    """Where case tells words apart, the case as typed comes first."""
    form = _form(language, typed)
    if not form or len(form) > MAX_HEADWORD_CHARACTERS or not is_text(form):
        raise InputError(f"A word or phrase has 1 to {MAX_HEADWORD_CHARACTERS} characters of text.")
    if language.capitalises_nouns:
        return list(dict.fromkeys([form, form.capitalize(), form.lower()]))
    if typed.isupper() and typed.isalpha() and len(typed) > 1:  # WHO is not who.
        return [language.level(typed), form]
    return [form]


def is_text(form: str) -> bool:
    """False for control characters and undecodable bytes, which a database may refuse."""
    return not any(letter < " " or "\ud800" <= letter <= "\udfff" for letter in form)
