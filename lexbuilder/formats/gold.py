"""The tables that `tag --instances` and `evaluate` read."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from lexbuilder.errors import InputError
from lexbuilder.formats.files import display_name
from lexbuilder.formats.tables import Row, read_table
from lexbuilder.records.results import Instance

_SENTENCE = ("word", "left", "target", "right")

Item = TypeVar("Item")


class Labelled(NamedTuple):
    instance: Instance
    pos: str
    sense: str


class Answered(NamedTuple):
    """An instance and its right translations, each with how many people gave it."""

    instance: Instance
    answers: list[tuple[str, int]]


class ScoredPair(NamedTuple):
    first: str
    second: str
    score: float


class Question(NamedTuple):
    word: str
    answer: str
    distractors: list[str]


def read_instances(file: str, encoding: str) -> Iterator[Instance]:
    return map(_instance, read_table(file, ["id", *_SENTENCE], encoding))


def read_labelled(file: str, encoding: str) -> list[Labelled]:
    found = [
        Labelled(_instance(row), row.cells.get("pos", "").strip(), _filled(file, row, "sense"))
        for row in read_table(file, [*_SENTENCE, "sense"], encoding)
    ]
    return _some(file, found)


def read_answered(file: str, answers_file: str | None, encoding: str) -> list[Answered]:
    """Answers are in the file's own `translation` column, or by `id` in a file of their own."""
    if answers_file is None:
        rows = read_table(file, [*_SENTENCE, "translation"], encoding)
        return _some(file, [Answered(_instance(row), [_answer(file, row)]) for row in rows])
    answers = defaultdict(list)
    for row in read_table(answers_file, ["id", "translation"], encoding):
        answers[_filled(answers_file, row, "id")].append(_answer(answers_file, row))
    found = [Answered(one, answers[one.id]) for one in read_instances(file, encoding)]
    if missing := [one.instance.id for one in found if not one.answers]:
        raise InputError(
            f"{display_name(answers_file)}: no answer for {len(missing):,} of the ids, such as "
            f"{missing[0]!r}. Give each instance at least one."
        )
    return _some(file, found)


def _answer(file: str, row: Row) -> tuple[str, int]:
    count = row.cells.get("count", "").strip() or "1"
    if not (match := re.fullmatch(r"([0-9]{1,9})([.,]0+)?", count)):
        raise _error(file, row, f"the count {count!r} is not a whole number. Mend it")
    return _filled(file, row, "translation"), int(match[1])


def read_pairs(file: str, encoding: str) -> list[ScoredPair]:
    found = [
        ScoredPair(_filled(file, row, "word1"), _filled(file, row, "word2"), _score(file, row))
        for row in read_table(file, ["word1", "word2", "score"], encoding)
    ]
    return _some(file, found)


def read_questions(file: str, encoding: str) -> list[Question]:
    """The choices, which may repeat the answer, are in the columns named choice, option or
    distractor, numbered or not. Without any such, every column but id, word and answer holds one.
    """
    found = []
    for row in read_table(file, ["word", "answer"], encoding):
        answer = _filled(file, row, "answer")
        others = [key for key in row.cells if key not in ("id", "word", "answer")]
        named = [key for key in others if key.startswith(("choice", "option", "distractor"))]
        choices = [cell for key in named or others if (cell := row.cells[key].strip())]
        if len(answer) == 1 and answer not in choices:
            raise _error(file, row, f"the answer is {answer!r}. Write out the word itself")
        distractors = [choice for choice in choices if choice.lower() != answer.lower()]
        if not distractors:
            raise _error(file, row, "there are no wrong choices. Add them in further columns")
        found.append(Question(_filled(file, row, "word"), answer, distractors))
    return _some(file, found)


def _instance(row: Row) -> Instance:
    word, left, target, right = (row.cells[column] for column in _SENTENCE)
    return Instance(row.cells.get("id", str(row.line)).strip(), word.strip(), left, target, right)


def _filled(file: str, row: Row, column: str) -> str:
    if not row.cells[column].strip():
        raise _error(file, row, f"{column} is empty. Fill it in, or delete the row")
    return row.cells[column].strip()


def _score(file: str, row: Row) -> float:
    cell = _filled(file, row, "score")
    try:
        score = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise _error(file, row, f"the score {cell!r} is not a number. Write it like 7.5")
    return score


def _some(file: str, rows: list[Item]) -> list[Item]:
    if not rows:
        raise InputError(f"{display_name(file)}: there are no rows under the header. Add some.")
    return rows


def _error(file: str, row: Row, message: str) -> InputError:
    return InputError(f"{display_name(file)}, line {row.line}: {message}.")
