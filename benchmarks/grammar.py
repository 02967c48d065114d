"""Score the built-in taggers on held-out treebank text, beside spaCy if it is at hand.

    python benchmarks/grammar.py DATA [LANGUAGE...] [--spacy PYTHON] [--speed]

PYTHON is an interpreter that has spaCy and any of its small models. spaCy gets the same sentences
as plain text, and its tags are carried over to our tokens as the treebank's are.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from itertools import chain, islice
from pathlib import Path

import numpy as np
import treebanks
from xopen import xopen

from lexbuilder.formats import tagsets
from lexbuilder.grammar.model import built_in
from lexbuilder.grammar.tagger import Tagger
from lexbuilder.grammar.training.treebank import projected, text_of
from lexbuilder.records.grammar import gender_in
from lexbuilder.records.paragraph import Token
from lexbuilder.records.raw_text import TokenTypes
from lexbuilder.text.language import Language
from lexbuilder.text.tokens import cut

CONTENT = ("noun", "verb", "adjective", "adverb")
MEASURES = ["all tokens", "content words", "gender", "lemma"]
SPACY_LINES = 1500
SPACY = """
import json, sys, time, spacy
code, texts = json.load(sys.stdin)
name = f"{code}_core_{'web' if code == 'en' else 'news'}_sm"
if spacy.util.is_package(name):
    nlp = spacy.load(name, exclude=["parser", "ner", "senter"])
    start = time.process_time()
    documents = list(nlp.pipe(texts))
    seconds = time.process_time() - start
    words = [
        [(d[t.i - 1].whitespace_ * bool(t.i) + t.text, t.lemma_, t.pos_, t.morph.get("Gender"))
         for t in d] for d in documents
    ]
    json.dump([words, seconds], sys.stdout)
"""
GENDERS = {"Masc": "m", "Fem": "f", "Neut": "nt", "Com": "ut"}


def scores(language, gold, found):
    """Gender is scored on the nouns, and lemmas on the content words, that both sides call so."""
    right, asked = Counter(), Counter()
    for wanted, given in zip(chain(*gold), chain(*found), strict=True):
        part = wanted.tag.partition(" ")[0]
        agrees = part == given.tag.partition(" ")[0]
        answers = {"all tokens": agrees}
        if part in CONTENT:
            answers["content words"] = agrees
        if agrees and part == "noun" and gender_in(wanted.tag):
            answers["gender"] = gender_in(wanted.tag) == gender_in(given.tag)
        if agrees and part in CONTENT and wanted.lemma:
            lemmas = {language.lower(one.lemma).replace("_", "") for one in (wanted, given)}
            answers["lemma"] = len(lemmas) == 1
        asked.update(answers.keys())
        right.update(measure for measure, is_right in answers.items() if is_right)
    return [f"{right[one] / asked[one]:.1%}" if asked[one] else "" for one in MEASURES]


def with_spacy(python, language, texts):
    """Its tokens and its CPU seconds, or None if it has no model for the language."""
    request = json.dumps([language.code, texts])
    run = subprocess.run([python, "-c", SPACY], input=request, stdout=subprocess.PIPE, text=True)
    run.check_returncode()
    if not run.stdout:
        return None
    sentences, seconds = json.loads(run.stdout)

    def token(spelling, lemma, part, genders):
        tag = tagsets.named(tagsets.UNIVERSAL, part, [GENDERS.get(one) for one in genders])
        return Token(spelling, lemma, tag)

    return projected(language, [[token(*word) for word in one] for one in sentences]), seconds


def compare_speed(data, python):
    """Both cut, tag and lemmatise Wikipedia. spaCy is given only its first paragraphs."""
    language = Language("en")
    with xopen(data / "wikipedia-en/part-1.txt.zst") as file:
        lines = [line.strip() for line in file if line.strip() and not line.startswith("<")]
    tagger, start = Tagger(language, built_in("en")), time.process_time()
    spellings, tokens, lengths = cut(language, lines)
    tokens = tokens.astype(np.int32)
    tagger.annotate(TokenTypes.bare(spellings.to_list(), tokens), tokens, lengths)
    seconds = time.process_time() - start
    ours = sum(len(line.split()) for line in lines) / seconds
    print(f"\nlexbuilder: {ours:,.0f} words a CPU second")
    some = list(islice(lines, SPACY_LINES))
    if python and (found := with_spacy(python, language, some)):
        theirs = sum(len(line.split()) for line in some) / found[1]
        print(f"spaCy: {theirs:,.0f}, so lexbuilder is {ours / theirs:.0f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=treebanks.LANGUAGES)
    parser.add_argument("--spacy", metavar="PYTHON")
    parser.add_argument("--speed", action="store_true", help="Also time the English tagger.")
    options = parser.parse_args()
    print("| language | tagger | tokens |", " | ".join(MEASURES), "|")
    for language in map(Language, options.languages):
        _, gold = treebanks.sentences(options.data, language.code)
        texts = [text_of(sentence) for sentence in gold]
        results = {"lexbuilder": Tagger(language, built_in(language.code)).read(texts)}
        if options.spacy and (found := with_spacy(options.spacy, language, texts)):
            results["spaCy"] = found[0]
        for name, found in results.items():
            row = [language.code, name, f"{sum(map(len, gold)):,}", *scores(language, gold, found)]
            print("|", " | ".join(row), "|", flush=True)
    if options.speed:
        compare_speed(options.data, options.spacy)


if __name__ == "__main__":
    main()
