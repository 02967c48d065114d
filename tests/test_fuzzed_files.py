"""Damaged files of every kind are read, or refused in one line that names them."""

import io
import os
import random
import re
import zipfile

import pytest
from test_bilingual_files import (
    CASES,
    CATALOGUE,
    XLIFF,
    lines,
    mo,
    ods,
    xliff,
    xliff2,
    xlsx,
    zipped,
)
from test_documents import PAGE, docx, word_run
from test_parallel import PAIRS
from test_termbases import IATE, MULTITERM

from lexbuilder import InputError
from lexbuilder.formats import files
from lexbuilder.formats.corpus import read_paragraphs
from lexbuilder.formats.lexicons import glossary_reader, multiterm
from lexbuilder.formats.parallel.bitext import read_pairs
from lexbuilder.records.exchange import Omissions

ROUNDS = int(os.environ.get("LEXBUILDER_TEST_FUZZ", 60))
PIECES = [
    b"",
    b"\0",
    b"\xff",
    b"\n",
    b'"',
    b"\\",
    b"<",
    b">",
    b"&#x1E;",
    b"&#0;",
    b"9" * 5000,
    b"-1",
]
TOKEN = re.compile(rb'<[^<>]*>|"[^"]*"|\w+|.', re.DOTALL)


def as_pairs(file):
    return list(read_pairs([file], "en", "fr"))


def as_paragraphs(file):
    return [list(read_paragraphs(one, "utf-8")) for one in files.find_files([file])]


def as_terms(read):
    return lambda file: list(read(file, "en", "fr", "utf-8", Omissions()))


SEGMENTED = """<group><trans-unit id="a"><source>A <x id="1"/></source><seg-source><g id="1">
<mrk mtype="seg" mid="1">A <bpt>b<sub>c</sub></bpt></mrk></g></seg-source><target xml:lang="fr">
<mrk mtype="seg" mid="1">B</mrk></target><sdl:seg id="1" conf="Translated"/></trans-unit></group>"""
CODED = """<unit id="u"><originalData><data id="d">b</data></originalData><segment state="final">
<source><pc dataRefStart="d">A</pc><ph/></source><target>B<cp hex="1"/></target></segment></unit>"""
SAMPLES = {
    "a.xlf": (XLIFF, as_pairs),
    "a.sdlxliff": (xliff(SEGMENTED), as_pairs),
    "two.xlf": (xliff2(CODED), as_pairs),
    "a.tmx": ((CASES / "ctrl.tmx").read_bytes(), as_pairs),
    "a.po": (CATALOGUE.encode("latin-1"), as_pairs),
    "a.mo": (mo(CATALOGUE), as_pairs),
    "a.tsv": ((CASES / "tatoeba.tsv").read_bytes(), as_pairs),
    "a.jsonl": ((CASES / "nllb.jsonl").read_bytes(), as_pairs),
    "a.zip": (zipped({"a.en": lines(0), "a.fr": lines(1)}), as_pairs),
    "a.xlsx": (xlsx(a=[("en", "fr"), *PAIRS]), as_pairs),
    "a.ods": (ods(PAIRS), as_pairs),
    "a.docx": (docx(f"<w:p>{word_run('A')}<w:r><w:tab/></w:r></w:p>"), as_paragraphs),
    "a.html": (PAGE.format("utf-8"), as_paragraphs),
    "a.xml": (MULTITERM.decode("utf-16"), as_terms(multiterm.read)),
    "a.csv": (IATE, as_terms(glossary_reader.read)),
}


def damaged(content, chance):
    """Whole tags and words are moved too, so that much of the result is still well-formed."""
    if content.startswith(b"PK") and chance.random() < 0.5:
        archive = zipfile.ZipFile(io.BytesIO(content))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(sorted(parts))
        return zipped(parts | {name: damaged(parts[name], chance)})
    tokens = TOKEN.findall(content)
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(tokens)), chance.choice(tokens)
        match chance.randrange(4):
            case 0:
                tokens[at] = chance.choice([*PIECES, chance.randbytes(len(tokens[at]))])
            case 1:
                tokens[at] = other
            case 2:
                tokens[at] += re.sub(rb"^<(\w[^<>]*?)/?>", rb"<\1/>", other)
            case 3:
                tokens = tokens[: at + 1] if chance.random() < 0.2 else tokens
    return b"".join(tokens)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_ends_in_text_or_a_clear_error(write, name):
    content, read = SAMPLES[name]
    content = content.encode() if isinstance(content, str) else content
    assert read(write(name, content))
    chance, refused = random.Random(name), 0
    for _ in range(ROUNDS):
        try:
            read(write(name, damaged(content, chance)))
        except InputError as error:
            assert str(error).startswith(name) and str(error).endswith(".")
            refused += 1
    assert 0 < refused < ROUNDS
