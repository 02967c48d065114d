"""The corpora that the scripts in this folder build on."""

import csv

from xopen import xopen

from lexbuilder import Lexicon


def built(database, source):
    """A lexicon with the text and its default vectors. A database that exists is used again."""
    lexicon = Lexicon(database)
    if not database.exists() or not lexicon.status().spaces:
        lexicon.ingest(source, lang="en")
        lexicon.vectors()
    return lexicon


def wikipedia_sample(data, work, part, words):
    """A file of about this many words: every so many articles of one part of Wikipedia."""
    with xopen(data / f"wikipedia-en/part-{part}.txt.zst") as file:
        articles = file.read().split("</doc>\n")[:-1]
    step = round(sum(len(article.split()) for article in articles) / words)
    path = work / f"wikipedia-{part}-{words}.txt"
    path.write_text("".join(f"{article}</doc>\n" for article in articles[::step]), "utf-8")
    return path


def read_tsv(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
