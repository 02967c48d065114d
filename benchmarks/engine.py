"""Steer a real neural engine by a flat glossary and by hints, and score it with the references.

    python benchmarks/engine.py DATABASE HELD.en HELD.xx [--lines N]

DATABASE has approved terms, as benchmarks/checks.py leaves them. It needs torch, transformers and
sacrebleu. A term counts where the reference has one of the word's approved translations, and is an
error if the output lacks that translation. Lemmas are simplemma's, not lexbuilder's.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

import sacrebleu
import simplemma
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from lexbuilder import Lexicon

MODEL = "google-t5/t5-small"
NAMES = {"fr": "French", "de": "German"}
BIAS = 3.0
LONGEST_LINE = 25


class Engine:
    def __init__(self, target):
        self.tokeniser = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
        self.prefix = f"translate English to {NAMES[target]}: "
        self.done = {}

    def translate(self, line, terms):
        if (key := (line, *terms)) not in self.done:
            pieces = [self.tokeniser.encode(term, add_special_tokens=False) for term in terms]

            def favour(written, scores):
                """A term's next piece is likelier, until the term has been written."""
                for beam, own in enumerate(written.tolist()):
                    for term in pieces:
                        if not any(own[at : at + len(term)] == term for at in range(len(own))):
                            done = max(
                                n for n in range(len(term)) if own[len(own) - n :] == term[:n]
                            )
                            scores[beam, term[done]] += BIAS * (1 + done)
                return scores

            given = self.tokeniser(self.prefix + line, return_tensors="pt")
            output = self.model.generate(
                **given, logits_processor=[favour], num_beams=1, max_new_tokens=80
            )
            self.done[key] = self.tokeniser.decode(output[0], skip_special_tokens=True)
        return self.done[key]


def holds(sentence, term, language):
    def lemmas(text):
        return " ".join(simplemma.lemmatize(w, language).lower() for w in re.findall(r"\w+", text))

    return f" {lemmas(term)} " in f" {lemmas(sentence)} "


def glossaries(lexicon):
    """By word: all its approved translations, commonest first, and how many senses it has."""
    query = """SELECT word, translation, SUM(count) AS n FROM sense_translations
               WHERE status = 'approved' GROUP BY word, translation ORDER BY n DESC, translation"""
    texts = defaultdict(list)
    for word, translation, _ in lexicon.sql(query).rows:
        texts[word].append(translation)
    senses = "SELECT word, COUNT(*) FROM sense_inventory WHERE status = 'approved' GROUP BY word"
    return texts, dict(lexicon.sql(senses).rows)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("database")
    parser.add_argument("files", type=Path, nargs=2)
    parser.add_argument("--lines", type=int, default=300)
    given = parser.parse_args()
    sources, references = (file.read_text("utf-8").split("\n") for file in given.files)
    with Lexicon(given.database) as lexicon:
        [target], (texts, senses) = lexicon.target_languages(), glossaries(lexicon)
        hinted = [
            line
            for line in lexicon.hints(sources)
            if line.terms and len(line.text.split()) <= LONGEST_LINE
        ]
    # Half of the lines have a word with several senses, if so many do.
    hinted.sort(key=lambda line: all(senses.get(term.word, 1) == 1 for term in line.terms))
    lines = hinted[: given.lines // 2] + hinted[given.lines // 2 :][-(given.lines // 2) :]
    engine, wanted = Engine(target), [references[line.line - 1] for line in lines]
    ways = {
        "unaided": lambda line: [],
        "flat glossary": lambda line: [texts[term.word][0] for term in line.terms if term.sense_id],
        "hints": lambda line: [term.translation for term in line.terms if term.translation],
    }
    for name, terms_of in ways.items():
        outputs = [engine.translate(line.text, terms_of(line)) for line in lines]
        errors = defaultdict(list)
        for line, reference, output in zip(lines, wanted, outputs, strict=True):
            for word in {term.word for term in line.terms}:
                if right := [text for text in texts[word] if holds(reference, text, target)]:
                    is_wrong = not any(holds(output, text, target) for text in right)
                    errors["all"].append(is_wrong)
                    errors["ambiguous"] += [is_wrong] * (senses[word] > 1)
        cells = [f"{sum(errors[kind])} of {len(errors[kind])}" for kind in ("all", "ambiguous")]
        chrf = sacrebleu.corpus_chrf(outputs, [wanted]).score
        print(f"| {name} | {' | '.join(cells)} | {chrf:.1f} |")


if __name__ == "__main__":
    main()
