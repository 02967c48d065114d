"""Fit a tagger to the user's treebank, keep it in the database, and tag the stored text with it."""

from collections.abc import Sequence
from itertools import chain

from lexbuilder.db import own_lists
from lexbuilder.errors import InputError
from lexbuilder.formats import conllu, files
from lexbuilder.formats.files import some_of
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.grammar.training import treebank
from lexbuilder.grammar.training.trainer import train
from lexbuilder.ingest.storage import settle
from lexbuilder.lookup.workspace import Workspace
from lexbuilder.records.paragraph import Token
from lexbuilder.records.results import TrainedTagger
from lexbuilder.stages.build_lock import building
from lexbuilder.text.language import Language

FEWEST_WORDS, MOST_WORDS = 1_000, 1_000_000
FEWEST_SENTENCES = 50


def train_tagger(
    workspace: Workspace, paths: Sequence[str], language: Language, encoding: str
) -> TrainedTagger:
    database = workspace.database
    if database.exists():
        database.check()
    words = _read(files.find_files(paths), encoding)
    with workspace.progress.step("Fitting the tagger"):
        fitted_on, held_out = treebank.split(treebank.projected(language, words))
        model = train(language, fitted_on)
    found = Tagger(language, model).read([treebank.text_of(one) for one in held_out])
    pairs = zip(chain(*held_out), chain(*found), strict=True)
    agree = [wanted.tag.split()[:1] == given.tag.split()[:1] for wanted, given in pairs]
    with building(database, create=True):
        with database.writing() as connection:
            own_lists.write_tagger(connection, language.code, model.to_bytes())
        settle(workspace)
    size = sum(map(len, fitted_on))
    return TrainedTagger(language.code, size, len(agree), round(sum(agree) / len(agree), 4))


def _read(paths: list[str], encoding: str) -> list[list[Token]]:
    sentences, size = [], 0
    for path in paths:
        source = files.Source.open(path, encoding)
        if not conllu.fits(source.head):
            raise InputError(f"{source.name}: this is no CoNLL-U file, with ten columns a word.")
        for sentence in conllu.written_words(source):
            # A sentence with no tags teaches nothing, and would count against the score.
            if tagged := sum(bool(word.tag) for word in sentence):
                sentences.append(sentence)
            if (size := size + tagged) > MOST_WORDS:
                raise InputError(
                    f"{source.name}: a tagger is fitted to {MOST_WORDS:,} words at most, and "
                    "gains little from the last of them. Give a part of the treebank."
                )
    if size < FEWEST_WORDS or len(sentences) < FEWEST_SENTENCES:
        names = some_of([*map(files.display_name, paths)]) if paths else "No file was named"
        raise InputError(
            f"{names}: {size:,} words in {len(sentences):,} sentences have a universal part of "
            f"speech in the fourth column. A tagger needs {FEWEST_WORDS:,} in {FEWEST_SENTENCES}."
        )
    return sentences
