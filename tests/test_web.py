"""The pages as a server gives them, and the lookups behind them."""

import csv
import html
import io
import json
import os
import re
import socket
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from sqlalchemy import make_url

from lexbuilder import Lexicon
from lexbuilder.methods.contexts.plane import to_plane
from lexbuilder.web.app import create_app
from lexbuilder.web.server import Server

ORIGIN = {"Origin": "http://localhost"}
PAGES = ["", "terms", "history", "exchange", "check", "build", "entry?word=bank", "map?word=bank"]


APP = create_app(Lexicon(reviewer="ana"), "key")


class Visitor:
    """All share one application, which spares each test from compiling the templates."""

    def __init__(self, lexicon):
        APP.config["LEXICON"] = lexicon
        self.lexicon, self.client = lexicon, APP.test_client()

    def get(self, path, status=200):
        response = self.client.get(f"/key/{path}", follow_redirects=True)
        assert response.status_code == status, path
        return response

    def post(self, path, status=200, **form):
        response = self.client.post(f"/key/{path}", data=form, headers=ORIGIN)
        assert response.status_code == status, path
        return response

    def seen(self, word):
        """What the entry's forms would send for each sense."""
        values = re.findall(r'name="sense" value="(.*?)"', self.get(f"entry?word={word}").text)
        return {json.loads(one)["sense_id"]: one for one in map(html.unescape, values)}

    def words(self, path):
        """Of the table's rows."""
        return re.findall(r'data-word="(.*?)"', html.unescape(self.get(path).text))


def river_bank(lexicon):
    return lexicon.sense_ids(translation="rive", words=["bank"])[0]


@pytest.fixture
def both(demo_db):
    with Lexicon(demo_db, reviewer="ana", keep_text=True) as lexicon:
        yield Visitor(lexicon)


@pytest.fixture
def visitor(local_demo):
    with Lexicon(reviewer="ana", keep_text=True) as lexicon:
        yield Visitor(lexicon)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def test_every_page_is_served_under_a_strict_policy(both):
    both.lexicon.approve(both.lexicon.entry("bank").senses[0])
    for path in [*PAGES, "gaps", "change/1", "row?sense=s1&row=0"]:
        response = both.get(path)
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert response.headers["Cache-Control"] == "no-store"
        assert not re.search(r"https?://|<script>| style=|lex:lex", response.text)


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/terms", {}),
        ("GET", "/kéy/terms", {}),
        ("GET", "/keys/terms", {}),
        ("GET", "/key/terms", {"Host": "pages.example"}),
        ("GET", "/key/terms", {"Host": "localhost.example"}),
        ("GET", "/key/terms", {"Origin": "http://pages.example"}),
        ("POST", "/approve", ORIGIN),
        ("POST", "/key/approve", {}),
        ("POST", "/key/build", {"Origin": "http://pages.example"}),
        ("POST", "/key/approve", {"Origin": "null"}),
        ("POST", "/key/approve", {"Origin": "http://localhost:8000"}),
    ],
)
def test_only_our_own_pages_get_in(built_demo, method, path, headers):
    with Lexicon(built_demo("sqlite"), reviewer="ana") as lexicon:
        form = {"sense": '{"sense_id": "s1"}'}
        response = Visitor(lexicon).client.open(path, method=method, headers=headers, data=form)
        assert response.status_code == 403
        assert "/key" not in response.text
        assert lexicon.history() == []


def test_a_bad_request_gets_a_reason(visitor):
    for path, status, reason in [
        ("entry?word=bnak", 404, "Did you mean: bank"),
        ("entry?word=%00", 400, "characters of text"),
        ("entry?word=bank&lang=xx", 404, "Languages: en"),
        ("terms?min_senses=two", 400, "will not do for min senses"),
        (f"terms?min_frequency={10**30}", 400, "“Frequency ≥” must be"),
        ("terms?part_of_speech=nuon", 400, "No part of speech"),
        ("terms?q=%00", 400, "characters of text"),
        ("change/7", 404, "no change 7"),
        ("terms?order=best", 400, "useful"),
        ("lines?word=bank&sense=s99999", 404, "has no sense"),
        ("lines?word=bank&sense=s1&offset=-1", 400, "offset"),
        ("download?format=tbx", 404, "or add “Include what is only proposed”"),
        ("approve", 405, "not allowed"),
    ]:
        assert reason in visitor.get(path, status).text
    assert "does not name a sense" in visitor.post("approve", 400, sense="s1").text
    assert "Tick one or more" in visitor.post("pin", 400, sense=visitor.seen("bank")["s1"]).text


def test_a_lost_database_is_reported_without_its_password(new_database, built_demo, caplog):
    with new_database("postgresql", copy_of=built_demo("postgresql")) as location:
        url = make_url(location)
        url = url.set(password=url.password or "hush-hush")  # A trusting server ignores it.
        location = url.render_as_string(hide_password=False)
        visitor = Visitor(Lexicon(location, reviewer="ana"))
        visitor.get("")
    page = visitor.get("terms", 503).text
    assert ":***@" in page
    assert location not in page + caplog.text


def test_a_taken_port_is_an_error(run, local_demo):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in run("serve", "--port", port, code=1).err


def test_on_a_new_database_every_page_asks_for_text_and_nothing_is_made(local):
    visitor = Visitor(local)
    for path in [*PAGES, "gaps"]:
        assert "Start a lexicon" in visitor.get(path).text
    assert "Choose a file" in visitor.post("build", 400, kind="memory").text
    assert not local.exists()


def test_other_commands_do_not_load_flask(python):
    code = "import sys, lexbuilder.cli; print({'flask', 'waitress'} & set(sys.modules))"
    assert python("-c", code).out.strip() == "set()"


def test_the_table_filters_sorts_both_ways_and_pages(both):
    every = [one.word for one in both.lexicon.entries(order="word") for _ in one.labels]
    assert both.words("terms?order=word") + both.words("terms?order=word&page=2") == every[:100]
    assert both.words("terms?order=word&reverse=1&size=200") == every[::-1][:200]
    assert both.words("terms?order=word&page=999")[-1] == every[-1]
    assert {*both.words("terms?prefix=ba&min_senses=2")} == {"bank", "bark", "bat"}
    sure = re.findall(r'confidence">([\d.]+)', both.get("terms?order=confidence").text)
    assert len(sure) == 50
    assert sure == sorted(sure, reverse=True)


def test_no_row_slips_past_when_a_page_has_been_decided(visitor):
    opened = visitor.get("terms?order=word").request.full_path.removeprefix("/key/")
    first, second = visitor.words(opened), visitor.words(f"{opened}&page=2")
    visitor.lexicon.approve(visitor.lexicon.sense_ids(order="word")[:50])
    assert (visitor.words(opened), visitor.words(f"{opened}&page=2")) == (first, second)
    assert visitor.words("terms?order=word") == second


def test_going_on_from_a_later_page_stays_there_and_ends_at_the_table(visitor):
    def after(table, word):
        address = visitor.post(f"finish?{table}", word=word).json["address"]
        return visitor.get(address.removeprefix("/key/")).request

    table = "order=word&list=a"
    words = list(dict.fromkeys(visitor.words(f"terms?{table}&page=3")))
    visitor.lexicon.reject(visitor.lexicon.entry(words[2]).senses)
    assert after(table, words[1]).args["word"] == words[3]
    assert "page=3#row-1" in visitor.get(f"entry?{table}&word={words[1]}").text
    assert after("prefix=bank&list=a", "bank").path == "/key/terms"


def test_one_box_finds_forms_misspellings_phrases_and_translations(both):
    both.lexicon.add("power plant", "station", translations="centrale électrique {f}")
    found = both.words("terms?q=Plants")
    assert found[:2] == ["plant", "plant"] and "power plant" in found
    for typed in ["power-plant", "power plants", "pwoer plant", "ELECTRIQUE", "centrale élec"]:
        assert both.words(f"terms?q={typed}")[0] == "power plant"
    for typed in ["usine", "usines"]:
        assert both.words(f"terms?q={typed}")[0] == "plant"
    assert both.words("terms?q=kitchne") == ["kitchen"]
    assert "spelled much like it" in both.get("terms?q=kitchne").text
    for typed in ["zzzzzz", "%25", "(", "1", "of the zz"]:
        assert both.words(f"terms?q={typed}") == []


def test_kept_lists_and_searches_follow_every_kind_of_change(demo, demo_db):
    def answers(lexicon):
        filters = [{"status": "proposed"}, {"part_of_speech": "noun"}, {"min_senses": 2}]
        lists = [lexicon.sense_ids(order=o, **f) for f in filters for o in ("useful", "senses")]
        return lists, [lexicon.search(text) for text in ("usine", "fabrique", "fabriqeu", "spy")]

    first, second = (sense.sense_id for sense in demo.entry("plant").senses)
    [factory] = demo.sense_ids(translation="usine", prefix="plant")
    changes = [
        lambda: demo.approve(first),
        lambda: demo.edit(factory, translations="fabrique", headword="spy", part_of_speech="verb"),
        lambda: demo.reopen(first),
        lambda: demo.merge([first, second]),
        demo.undo,
        lambda: demo.add("spy", "agent"),
        demo.undo,
        lambda: demo.remove_corpus(demo.corpora()[0].name),
    ]
    with Lexicon(demo_db, keep_text=True) as kept:
        answers(kept)
        for change in changes:
            change()
            assert answers(kept) == answers(demo)


def test_senses_are_chosen_by_translation_and_part_of_speech(demo, demo_db, run):
    def listed(*options):
        return [one["word"] for one in run("list", *options, "--json", "--db", demo_db).json]

    [factory] = demo.sense_ids(translation="USINE", prefix="plant")
    demo.edit(factory, part_of_speech="idiom", add_translations=["Évier d’usine"])
    assert listed("--translation", "évier d'usine") == listed("--pos", "idiom") == ["plant"]
    assert listed("--translation", "usin") == []
    demo.edit(factory, part_of_speech="interjection")
    assert demo.sense_ids(part_of_speech="intj") == [factory]
    run("sense", "approve", "--all", "--translation", "usine", "--yes", "--db", demo_db)
    assert demo.sense_ids(status="approved", prefix="plant") == [factory]
    demo.reject(factory, translation="usine")
    assert "plant" not in listed("--translation", "usine")


def test_senses_translate_differently_when_their_rows_show_it(demo):
    def differing():
        return {one.word for one in demo.entries(translations_differ=True)}

    demo.add("kitchen", "cookery", translations="gastronomie")
    demo.edit(demo.entry("bank").senses[0], translations="rive")
    demo.edit(demo.entry("bank").senses[1], translations="rive")
    assert {"kitchen", "plant"} <= differing()
    assert "bank" not in differing()
    demo.reject(demo.entry("plant").senses[0])
    assert "plant" not in differing()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("berge, rive", [("berge", ""), ("rive", "")]),
        ("berge{f},rive", [("berge", "f"), ("rive", "")]),
        ("berge {noun, f}; 1,2-diol; %{0}", [("berge", "noun f"), ("1,2-diol", ""), ("%{0}", "")]),
        (r"bord\, rivage", [("bord, rivage", "")]),
        ("bord, rivage", None),
    ],
)
def test_typed_translations_are_read_alike_in_pages_and_commands(visitor, run, typed, expected):
    def standing():
        [row] = visitor.lexicon.sense_rows([river])
        own = [one for one in row.sense.translations if one.status != "rejected"]
        return [(one.translation, "" if one.count else one.grammar) for one in own]

    [river] = visitor.lexicon.sense_ids(prefix="bank", translation="rive")
    form = {"sense": visitor.seen("bank")[river], "translations:fr": typed}
    answer = visitor.post("edit", 200 if expected else 400, **form)
    if expected:
        assert standing() == expected
        visitor.lexicon.undo()
    else:
        assert "one translation or several" in answer.text
    run("sense", "edit", river, "--translations", typed, code=0 if expected else 1)
    assert standing() == (expected or [("rive", "")])


def test_a_translation_is_forbidden_and_downloads_have_their_options(visitor):
    [zebra] = visitor.lexicon.add("zebra", "animal", translations="zèbre").senses
    visitor.post("edit", sense=visitor.seen("zebra")[zebra.sense_id], forbid="zébu")
    for option in ["", "&include_forbidden=1"]:
        assert ("zébu" in visitor.get(f"download?format=tbx{option}").text) == bool(option)
    turned = visitor.get("download?format=glossary&turned=1&header=1").text
    assert turned.split() == ["fr", "en", "zèbre", "zebra"]
    visitor.lexicon.reject(visitor.lexicon.sense_ids(translation="rive"), translation="rive")
    for page in ["terms?q=", "entry?word="]:
        assert ">forbidden<" in visitor.get(f"{page}zebra").text
        assert ">forbidden<" not in visitor.get(f"{page}bank").text


def test_a_conflict_tells_only_what_people_did(visitor):
    lexicon, seen = visitor.lexicon, visitor.seen("bank")["s1"]
    lexicon.edit("s1", note="taken back")
    lexicon.undo()
    shown = lexicon.sense_rows(["s1"])[0].sense
    lexicon.edit(shown, translations=["berge", shown.translations[0].translation])
    told = visitor.post("edit", 409, sense=seen, label="mine").text
    assert re.findall(r"<p>([^<]+)</p>", told) == ["fr berge: approved", "label: mine"]


def test_history_and_gaps_are_filtered_and_paged_and_a_bulk_change_opens(visitor):
    lexicon, ids = visitor.lexicon, visitor.lexicon.sense_ids()
    every = len(lexicon.gaps().missing)
    assert f"{every} gaps" in visitor.get("gaps").text
    assert lexicon.gaps().missing[50].translation in visitor.get("gaps?page=2").text
    assert "1 gap<" in visitor.get("gaps?text=USINE").text
    assert "No gap matches" in visitor.get("gaps?show=unsupported").text
    with Lexicon(reviewer="Ben Okri") as ben:
        ben.approve(ids[:210])
    for sense in ids[:50]:
        lexicon.reject(sense)
    assert "Ben Okri" not in visitor.get("history").text
    for narrowed in ["page=2", "by=okri", "action=approve"]:
        assert "/key/change/1" in visitor.get(f"history?{narrowed}").text
    assert "No change matches" in visitor.get("history?by=ben&action=reject").text
    assert visitor.get("change/1?page=2").text.count('class="id"') == 10


def test_approval_takes_in_only_the_translations_that_were_shown(visitor):
    lexicon = visitor.lexicon
    shown = json.loads(visitor.seen("bank")[river := river_bank(lexicon)])
    assert shown["translations"] == [["fr", "rive"]]
    visitor.post("approve", sense=json.dumps(shown | {"translations": []}))
    [sense] = (one for one in lexicon.entry("bank").senses if one.sense_id == river)
    assert (sense.status, sense.translations[0].status) == ("approved", "proposed")


def test_a_translation_may_be_into_a_new_language_and_a_page_may_keep_to_one(visitor):
    river = river_bank(visitor.lexicon)
    form = {"sense": visitor.seen("bank")[river], "translations_added": "Ufer"}
    assert "Name the language" in visitor.post("edit", 400, **form).text
    visitor.post("edit", into="German", **form)
    assert json.loads(visitor.seen("bank")[river])["translations"] == [
        ["de", "Ufer"],
        ["fr", "rive"],
    ]
    assert json.loads(visitor.seen("bank&to=de")[river])["translations"] == [["de", "Ufer"]]


def test_of_saves_made_at_once_over_one_version_just_one_is_taken(both):
    seen = both.seen("bank")["s1"]

    def save(number):
        form = {"sense": seen, "note": f"note {number}"}
        return APP.test_client().post("/key/edit", data=form, headers=ORIGIN)

    with ThreadPoolExecutor(10) as pool:
        statuses = [response.status_code for response in pool.map(save, range(10))]
    assert sorted(statuses) == [200] + [409] * 9
    assert f"note {statuses.index(200)}" in [one.note for one in both.lexicon.entry("bank").senses]


def test_downloads_and_uploads_leave_no_file(visitor, scratch):
    response = visitor.get("download?format=csv&prefix=bank")
    assert response.headers["Content-Disposition"] == "attachment; filename=lexicon.csv"
    assert "1 entry, 2 senses" in unquote(response.headers["Notice"])
    rows = list(csv.reader(io.StringIO(response.data.decode("utf-8-sig"))))
    assert len(rows) == 3
    preview = visitor.post("upload", file=(io.BytesIO(response.data), "../../sheet.csv")).text
    assert "0 senses would change" in preview
    refusal = visitor.post("upload", 400, file=(io.BytesIO(b"%PDF"), "a.pdf")).text
    assert "a.pdf: it is no review sheet" in refusal
    assert str(scratch) not in preview + refusal
    assert list(scratch.iterdir()) == []
    assert not (scratch.parent / "sheet.csv").exists()


def test_every_offered_format_downloads(visitor):
    offered = visitor.get("exchange").text.partition('name="format"')[2].partition("</select>")[0]
    for name in re.findall(r'value="(\w+)"', offered):
        assert visitor.get(f"download?format={name}&include_proposed=1&commonest=1").data


def test_too_large_an_upload_is_refused(visitor, monkeypatch):
    monkeypatch.setitem(APP.config, "MAX_CONTENT_LENGTH", 100)
    refusal = visitor.post("upload", 413, file=(io.BytesIO(b"a" * 200), "a.csv"))
    assert "up to 50 MB" in refusal.text
    visitor.post("build", 413, kind="memory", file=(io.BytesIO(b"a" * 200), "a.tmx"))


def test_every_row_that_is_left_out_is_listed_with_its_word(visitor):
    header, *rows = csv.reader(io.StringIO(visitor.get("download?format=csv").data.decode()))
    for row in rows:
        row[header.index("decision")] = "perhaps"
    csv.writer(sheet := io.StringIO()).writerows([header, *rows])
    preview = visitor.post("upload", file=(io.BytesIO(sheet.getvalue().encode()), "a.csv")).text
    assert preview.count("<td>invalid</td>") == len(rows) > 200
    assert f"<bdi>{rows[-1][header.index('word')]}</bdi>" in preview


def test_a_download_says_that_no_apertium_pair_is_installed(visitor):
    visitor.lexicon.add("bank", "river", part_of_speech="noun", translations="banko", to="qqq")
    notice = unquote(visitor.get("download?format=apertium&to=qqq").headers["Notice"])
    assert re.match(r'\s*<p class="notice warning">No Apertium pair', notice)


def test_pages_of_lines_hold_each_line_once_with_its_translation(both):
    lexicon = both.lexicon
    [river] = (one for one in lexicon.entry("bank").senses if "river" in one.label)
    pages = [lexicon.sense_lines("bank", river.sense_id, offset=at, limit=7) for at in (0, 7, 14)]
    lines = [one for page in pages for one in page.lines]
    addresses = [one.line.address for one in lines]
    stored = [line.address for line in lexicon.concordance("bank", sense=river.sense_id)]
    assert sorted(addresses) == sorted(stored)
    assert pages[0].total == len(stored)
    assert [one.line for one in lines[: len(river.examples)]] == river.examples
    rest = [one.line.line for one in lines[len(river.examples) :]]
    assert rest != sorted(rest)
    assert {one.targets["fr"].form for one in lines} <= {"rive", "rives"}
    assert all(one.targets["fr"].line == one.line.line for one in lines)


def test_the_map_does_not_depend_on_the_senses(visitor):
    lexicon = visitor.lexicon
    before = lexicon.context_map("bank")
    points = np.array([(dot.x, dot.y) for dot in before])
    distances = np.linalg.norm(points[:, None] - points, axis=2) + 9 * np.eye(len(points))
    senses = np.array([dot.sense_id for dot in before])
    assert np.mean(senses[distances.argmin(axis=1)] == senses) > 0.9
    lexicon.merge(lexicon.entry("bank").senses)
    after = lexicon.context_map("bank")
    assert len({dot.sense_id for dot in after}) == 1
    assert [dot.line for dot in after] == [dot.line for dot in before]
    assert np.allclose([(dot.x, dot.y) for dot in after], points, atol=0.05)


def test_contexts_that_are_all_alike_have_a_place():
    assert np.isfinite(to_plane(np.ones((5, 3), np.float32))).all()


def test_pages_are_served_while_the_text_is_busy(visitor):
    with ThreadPoolExecutor(4) as pool:
        with visitor.lexicon._workspace().in_turn:
            path = "/key/lines?word=bank&sense=s1"
            asked = [pool.submit(APP.test_client().get, path) for _ in range(4)]
            assert next(as_completed(asked)).result().status_code == 202
            assert "river" in visitor.get("entry?word=bank").text
        assert sorted(one.result().status_code for one in asked) == [200, 200, 200, 202]


def test_the_pages_follow_a_rebuild_by_someone_else(visitor, write):
    visitor.lexicon.warm_up()
    days = ["Monday", "Tuesday", "Friday"]
    more = "".join(f"On {day} the river flooded the bank by the bridge.\n\n" for day in days)
    with Lexicon() as builder:
        builder.ingest(write("more.txt", more), lang="en")
        assert "data-dot" in visitor.get("map?word=bank").text
        builder.build()
        assert "more.txt" in visitor.get("map?word=bank").text
        builder.remove_corpus("more")
    assert "more.txt" not in visitor.get("map?word=bank").text
    assert "rive" in visitor.get(f"lines?word=bank&sense={river_bank(visitor.lexicon)}").text


def test_a_lexicon_without_text_can_be_reviewed(local_demo):
    local_demo.export("all.json", include_proposed=True)
    with Lexicon("bare.db", reviewer="ana", keep_text=True) as bare:
        bare.import_file("all.json")
        bare.warm_up()
        visitor = Visitor(bare)
        pages = [visitor.get(path).text for path in PAGES]
        assert "too few lines" in pages[-1]
        first, second = bare.entry("bank").senses
        lines = visitor.get(f"lines?word=bank&sense={first.sense_id}").text
        name = re.findall(r'name="line" value="(\d+)"', lines)[1]
        seen = visitor.seen("bank")
        visitor.post("move", sense=seen[first.sense_id], other=seen[second.sense_id], line=name)
        assert first.examples[1] in bare.entry("bank").senses[1].examples


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a socket's owner")
def test_the_bare_address_leads_only_the_same_user_to_the_key(local_demo, monkeypatch):
    def get(**headers):
        connection = HTTPConnection(address.netloc)
        connection.request("GET", "/", headers=headers)
        with closing(connection):
            return connection.getresponse().getheader("Location")

    server = Server(local_demo, 0)
    address = urlsplit(server.address)
    Thread(target=server.run, daemon=True).start()
    assert get() == address.path
    assert get(**{"Sec-Fetch-Site": "cross-site"}) is None
    monkeypatch.setattr(os, "getuid", lambda: -1)
    assert get() is None
