"""Time the review pages over HTTP, and have ten reviewers save at once.

    python benchmarks/pages.py DATABASE [--terms 100000]

It works on a copy, into which `--terms` imports a made-up glossary of that size.
For PostgreSQL, a copy needs the right to create a database, and nobody else connected to the
original.
"""

import argparse
import json
import multiprocessing
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http import HTTPStatus
from multiprocessing.synchronize import Barrier
from pathlib import Path
from threading import Thread
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import sqlalchemy as sa
from wordfreq import top_n_list

from lexbuilder import Lexicon
from lexbuilder.web.server import Server

ENTRIES, REPEATS, MAPS = 200, 10, 20
REVIEWERS, SAVES, CONTESTED = 10, 20, 5
TABLES = [
    "status=any",
    "status=proposed",
    "status=any&order=word&reverse=1",
    "status=any&order=confidence",
    "status=any&translations_differ=1",
    "q=plant",
    "q=goverment",
]
OPENER = build_opener(ProxyHandler({}))


@contextmanager
def copy_of(location: str) -> Iterator[str]:
    if "://" not in location:
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/lexicon.db"
            with closing(sqlite3.connect(location)) as old, closing(sqlite3.connect(path)) as new:
                old.backup(new)
            yield path
        return
    url, name = sa.make_url(location), f"lexbuilder_pages_{uuid.uuid4().hex}"
    server = url.set(drivername="postgresql+psycopg", database="postgres")
    with sa.create_engine(server, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f'CREATE DATABASE {name} TEMPLATE "{url.database}"')
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def add_terms(lexicon: Lexicon, count: int) -> None:
    """Pairs of words at random, each with a translation of the same kind."""
    languages = *lexicon.languages(), [*lexicon.target_languages(), "fr"][0]
    sources, targets = (
        [word for word in top_n_list(code.partition("-")[0], 8000)[300:] if word.isalpha()]
        for code in languages
    )
    rows = [
        [" ".join(random.choices(words, k=2)) for words in (sources, targets)] for _ in range(count)
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "terms.tsv")
        file.write_text("\n".join(map("\t".join, [languages, *rows])), "utf-8")
        lexicon.import_file(file, lang=languages[0], to=languages[1])


def fetch(address: str, form: dict[str, str] | None = None) -> float:
    """Milliseconds until the last byte."""
    origin = {"Origin": f"http://{urlsplit(address).netloc}"}
    request = Request(address, form and urlencode(form).encode(), origin)
    started = time.perf_counter()
    with OPENER.open(request) as response:
        response.read()
    return 1000 * (time.perf_counter() - started)


def report(name: str, times: list[float]) -> None:
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"| {name} | {len(times)} | {statistics.median(times):.0f} | {slow:.0f} |", flush=True)


def time_pages(address: str, lexicon: Lexicon) -> None:
    """On the head of the queue, whose entries are the largest, and on entries at random."""
    queue = lexicon.queue()
    samples = {"head of the queue": queue[:ENTRIES], "at random": random.choices(queue, k=ENTRIES)}

    def of_words(page: str, words: list[str]) -> list[float]:
        return [fetch(f"{address}{page}?{urlencode({'word': word})}") for word in words]

    report("entry, while the text loads", of_words("entry", queue[:MAPS]))
    of_words("map", queue[:2])  # Waits for the text.
    for name, words in samples.items():
        report(f"entry, {name}", of_words("entry", words))
    firsts = [{"word": w, "sense": lexicon.entry(w).senses[0].sense_id} for w in queue[:MAPS]]
    report("lines", [fetch(f"{address}lines?{urlencode(first)}") for first in firsts])
    report("map", of_words("map", queue[:MAPS]))
    report("overview", [fetch(address) for _ in range(REPEATS)])


def time_table(address: str, lexicon: Lexicon) -> None:
    """The first opening of a table chooses and sorts all its rows. Later ones mend that list."""
    ids, opened = lexicon.sense_ids(), f"{address}terms?status=any&list=kept"
    for table in TABLES:
        print(f"| open the table, {table} | 1 | {fetch(f'{address}terms?{table}'):.0f} | |")
        times = []
        for _ in range(REPEATS):
            lexicon.reject(random.choice(ids))
            times.append(fetch(f"{address}terms?{table}"))
        report("the same, after a decision", times)
    fetch(opened)
    pages = random.choices(range(1, len(ids) // 50 + 2), k=ENTRIES)
    report("turn to any page", [fetch(f"{opened}&page={page}") for page in pages])
    saves = [
        fetch(f"{address}{action}", {"sense": json.dumps({"sense_id": sense})})
        + fetch(f"{address}row?sense={sense}&row=0")
        for sense in random.choices(ids, k=ENTRIES // 2)
        for action in ("reject", "approve")
    ]
    report("save a row and show it", saves)


def review(location: str, name: str, words: list[str], start: Barrier) -> tuple[list[float], int]:
    """Add a line to the notes of senses that the others are writing to; after a conflict, again."""
    lexicon = Lexicon(location, reviewer=name)
    server = Server(lexicon, 0)
    Thread(target=server.run, daemon=True).start()
    times, conflicts = [], 0
    start.wait()
    while len(times) < SAVES:
        sense = lexicon.entry(random.choice(words)).senses[0]
        seen = json.dumps({"sense_id": sense.sense_id, "version": sense.version})
        form = {"sense": seen, "note": f"{sense.note}\n{name}-{len(times)}"}
        try:
            times.append(fetch(f"{server.address}edit", form))
        except HTTPError as error:
            if error.code != HTTPStatus.CONFLICT:
                raise
            conflicts += 1
    return times, conflicts


def lost_saves(location: str, lexicon: Lexicon) -> int:
    words = lexicon.queue(limit=CONTESTED)
    names = [f"reviewer{number}" for number in range(REVIEWERS)]
    processes = multiprocessing.get_context("spawn")
    with processes.Manager() as manager, processes.Pool(REVIEWERS) as pool:
        start = manager.Barrier(REVIEWERS)
        results = pool.starmap(review, [(location, name, words, start) for name in names], 1)
    report(f"save, {REVIEWERS} reviewers at once", [one for times, _ in results for one in times])
    kept = {line for word in words for line in lexicon.entry(word).senses[0].note.splitlines()}
    lost = len({f"{name}-{save}" for name in names for save in range(SAVES)} - kept)
    conflicts = sum(count for _, count in results)
    print(
        f"\n{REVIEWERS * SAVES} saves to {len(words)} senses: {conflicts} conflicts, {lost} lost."
    )
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", help="a SQLite file or a PostgreSQL URL, with one language")
    parser.add_argument("--terms", type=int, default=0, help="how many made-up terms to add")
    arguments = parser.parse_args()
    random.seed(0)
    with copy_of(arguments.database) as location, Lexicon(location) as lexicon:
        if arguments.terms:
            add_terms(lexicon, arguments.terms)
        [inventory] = lexicon.status().inventories
        print(f"{inventory.entries:,} entries, {inventory.senses:,} senses\n")
        print("| Request | Times | Median, ms | 95th percentile, ms |\n| --- | --- | --- | --- |")
        command = [sys.executable, "-m", "lexbuilder", "serve", "--port", "0"]
        variables = os.environ | {"LEXBUILDER_DB": location}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
            try:
                address = server.stdout.readline().strip()
                time_pages(address, lexicon)
                time_table(address, lexicon)
            finally:
                server.terminate()
        sys.exit(bool(lost_saves(location, lexicon)))


if __name__ == "__main__":
    main()
