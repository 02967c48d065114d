"""The main flows in headless Chromium, against a real server, by keyboard alone."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from python_calamine import CalamineWorkbook

from lexbuilder import Lexicon

HOSTILE = '"><img src=x onerror=alert(1)><script>alert(1)</script>{{7*7}}'
ARABIC = "شربت الماء من عين الجبل"
JAPANESE = "東京の銀行で口座を開いた"
LAYOUT_FAULTS = """() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
  for (const box of document.querySelectorAll("[type=checkbox]")) {
    if (box.checkVisibility() && box.offsetWidth < 13) faults.push(`small ${box.name}`);
  }
  const [texts, range] = [document.createTreeWalker(document.body, 4), new Range()];
  for (let text; (text = texts.nextNode()); ) {
    for (const { 0: word, index } of text.data.matchAll(/(?<!\\w)\\p{Script=Latin}+(?!\\w)/gu)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) faults.push(word);
    }
  }
  return faults;
}"""


@pytest.fixture(scope="module")
def browser(unavailable):
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("no browser: put chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@contextmanager
def serving(location):
    command = [sys.executable, "-m", "lexbuilder", "serve", "--port", "0", "--db", location]
    variables = os.environ | {"LEXBUILDER_REVIEWER": "ana"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def served(browser, new_database, built_demo):
    """One server for all tests, each of which keeps to words of its own."""
    backend = "postgresql" if os.environ.get("LEXBUILDER_TEST_POSTGRES") else "sqlite"
    with (
        new_database(backend, copy_of=built_demo(backend)) as location,
        serving(location) as address,
        Lexicon(location, reviewer="ben") as lexicon,
    ):
        yield address, lexicon


@pytest.fixture(scope="module")
def window(browser, served):
    return browser.new_context(base_url=served[0])


@pytest.fixture
def other(served):
    """Another reviewer of the same lexicon."""
    return served[1]


@pytest.fixture
def page(window, served):
    """It fails the test on a script error, a breach of the policy, or a request to elsewhere."""
    address, complaints = served[0], []
    page = window.new_page()
    for event in ("pageerror", "dialog"):
        page.on(event, lambda happening: complaints.append(happening))
    page.on("console", lambda said: "status of 4" in said.text or complaints.append(said.text))
    page.on("request", lambda sent: sent.url.startswith(address) or complaints.append(sent.url))
    yield page
    page.close()
    assert complaints == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settle(page)


def settle(page):
    page.wait_for_function(
        "() => document.body?.ariaBusy !== 'true' && !Number(document.body?.dataset.saving)"
    )


def terms(lexicon, prefix, *lists):
    """A proposed term for each list of translations, none of them decided."""
    ids = []
    for letter, translations in zip("abcdef", lists, strict=False):
        made = lexicon.add(prefix + letter, "a term", lang="en", translations=translations, to="fr")
        ids.append(made.senses[0].sense_id)
        for text in translations:
            lexicon.reopen(ids[-1], translation=text)
    lexicon.reopen(ids)
    return ids


def decided(lexicon, ids):
    """Each sense's status, then its translations that are approved (+) or rejected (-)."""
    signs = {"approved": "+", "rejected": "-"}
    return [
        " ".join(
            [row.sense.status]
            + [signs[t.status] + t.translation for t in row.sense.translations if t.status in signs]
        )
        for row in lexicon.sense_rows(ids, lang="en")
    ]


def visit(page, word, lang="en"):
    page.goto(f"entry?word={word}&lang={lang}")
    page.locator(".concordance:not([hidden]) [data-loaded]").wait_for()


def statuses(lexicon, word):
    return [sense.status for sense in lexicon.entry(word, lang="en").senses]


def test_rows_are_decided_as_fast_as_keys_are_typed(page, other):
    ids = terms(other, "zq", ["un"], ["deux"], ["a", "b", "c", "d", "e"], ["x", "y"], ["faux"])
    page.goto("terms?lang=en&prefix=zq&order=word")
    page.keyboard.type("\nr34\n+2t")
    expect(page.locator("dialog[open] input:focus")).to_have_value("faux")
    page.keyboard.type("taupe{f}; juste")
    press(page, "Enter")
    assert decided(other, ids) == [
        "approved +un",
        "rejected",
        "approved +a +b +e -c -d",
        "approved +y",
        "approved +taupe +juste",
    ]
    expect(page.locator(".term-row").last.locator("li").first).to_contain_text("taupe f")
    press(page, "k", "k", "k", "Enter", "u")
    assert decided(other, ids)[1::3] == ["rejected", "proposed"]
    expect(page.locator(".term-row").last).to_be_focused()


def test_the_rest_of_a_page_is_approved_without_what_was_decided(page, other):
    ids = terms(other, "zr", ["un"], ["deux"], ["trois"], ["quatre"])
    page.goto("terms?lang=en&prefix=zr&order=word")
    press(page, "j", "r")
    with page.expect_navigation():
        press(page, "w")
    other.reject(ids[0])
    page.go_back()
    expect(page.locator(".term-row").nth(2)).to_be_focused()
    press(page, "A")
    expect(page.locator("#approve-rest [data-count]")).to_have_text("2")
    press(page, "Enter")
    assert decided(other, ids) == ["rejected", "rejected", "approved +trois", "approved +quatre"]
    page.goto("terms?lang=en&prefix=zr&status=rejected")
    press(page, "Enter", "A")
    expect(page.locator("#approve-rest [data-count]")).to_have_text("0")
    assert decided(other, ids)[:2] == ["rejected"] * 2


def test_a_row_that_another_reviewer_has_changed_is_not_saved_unseen(page, other):
    ids = terms(other, "zs", ["un", "deux"], ["trois"])
    page.goto("terms?lang=en&prefix=zs&order=word")
    other.edit(ids[0], add_translations=["leur"])
    page.evaluate(
        "for (const key of '1aa') document.activeElement.dispatchEvent("
        "new KeyboardEvent('keydown', {key, bubbles: true}))"
    )
    settle(page)
    expect(page.locator(".row-problem").first).to_contain_text("leur: approved")
    assert decided(other, ids) == ["proposed +leur", "approved +trois"]


def test_the_search_box_leads_to_rows_and_their_lines(page):
    page.goto("history?lang=en")
    press(page, "/")
    page.keyboard.type("tribunall")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    row = page.locator(".term-row[data-word=court]")
    row.focus()
    press(page, "l")
    expect(row.locator(".row-lines .aligned mark")).to_have_count(10)


def test_numbers_stay_and_a_double_click_counts_once(page, other):
    ids = terms(other, "zt", ["a", "b", "c", "d", "e"])
    visit(page, "zta")
    press(page, "3", "4")
    assert decided(other, ids) == ["proposed -c -d"]
    page.locator("#notice button").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
        page.locator("#notice button").hover()
    assert decided(other, ids) == ["proposed -c"]


def test_abandoned_text_is_never_saved_and_text_outlasts_a_merge(page, other):
    [mine] = terms(other, "zu", ["un"])
    visit(page, "zua")
    press(page, "t")
    page.keyboard.type("; abandonné")
    other.edit(mine, add_translations=["leur"])
    press(page, "Enter", "Escape")
    expect(page.locator(".sense")).to_contain_text("leur")
    press(page, "t")
    page.keyboard.type("; oublié")
    press(page, "Escape", "e")
    page.keyboard.type("my label")
    press(page, "Enter")
    assert decided(other, [mine]) == ["proposed +leur"]

    press(page, "t")
    page.keyboard.type("; gardé")
    kept = other.add("zua", "theirs", lang="en").senses[0].sense_id
    other.merge([kept, mine])
    press(page, "Enter")
    page.get_by_role("button", name=f"Save mine in {kept}").click()
    settle(page)
    assert "+gardé" in decided(other, [kept])[0]


def test_a_clean_entry_takes_one_key_and_undo_goes_back_to_it(page, other):
    first, second = other.queue(lang="en", prefix="ba", min_senses=2, status="proposed")[:2]
    page.goto("terms?lang=en&min_senses=2")
    page.get_by_label("Begins with").fill("ba")
    press(page, "Enter")
    expect(page.locator(".term-row").first).to_be_focused()
    with page.expect_navigation():
        press(page, "w")
    expect(page.locator("h1")).to_have_text(first)
    press(page, "Enter")
    expect(page.locator("h1")).to_have_text(second)
    assert statuses(other, first) == ["approved"] * 2
    press(page, "u")
    expect(page.locator("h1")).to_have_text(first)
    assert statuses(other, first) == ["proposed"] * 2
    assert other.history(limit=1)[0].reviewer == "ana"


def test_senses_and_translations_are_decided_and_edited(page, other):
    visit(page, "plant")
    press(page, "t")
    page.keyboard.type("; végétal {m}")
    press(page, "Enter", "1", "e")
    page.keyboard.type("living thing")
    press(page, "Enter", "a", "+", "1", "r")
    living, factory = other.entry("plant", lang="en").senses
    assert (living.label, living.status, factory.status) == ("living thing", "approved", "rejected")
    assert [(t.translation, t.grammar, t.status) for t in living.translations] == [
        ("végétal", "m", "approved"),
        ("plante", "noun f", "rejected"),
    ]
    assert factory.translations[0].status == "approved"
    press(page, "o")
    assert statuses(other, "plant") == ["approved", "proposed"]
    expect(page.locator(".history > li")).to_have_count(7)


def test_senses_are_merged_split_and_given_lines(page, other):
    def senses():
        return other.entry("seal", lang="en").senses

    sizes = [sense.occurrences for sense in senses()]
    visit(page, "seal")
    press(page, "m", "2")
    assert [sense.occurrences for sense in senses()] == [sum(sizes)]
    press(page, "s")
    assert [sense.occurrences for sense in senses()] == sizes
    second, third = senses()[0].examples[1:3]
    press(page, "ArrowDown", "ArrowDown", "x", "v", "2")
    assert second in senses()[1].examples
    press(page, "ArrowDown", "ArrowDown", "x", "p")
    assert [one.address for one in senses()[0].examples if one.pinned] == [third.address]
    press(page, "ArrowDown", "x", "S")
    expect(page.locator(".sense")).to_have_count(3)


def test_an_added_sense_is_assigned_to_one_that_has_lines(page, other):
    kept = other.entry("organ", lang="en").senses[1].sense_id
    visit(page, "organ")
    press(page, "N")
    page.keyboard.type("instrument")
    press(page, "Tab", "Tab")
    page.keyboard.type("harmonium")
    press(page, "Enter")
    expect(page.locator(".sense[aria-current]")).to_contain_text("No corpus lines")
    press(page, "m", "2")
    _, merged = other.entry("organ", lang="en").senses
    assert (merged.sense_id, merged.label) == (kept, "instrument")
    assert merged.translations[0].translation == "harmonium"


def test_lines_and_the_map_load(page):
    visit(page, "court")
    lines = page.locator(".concordance:not([hidden]) .line")
    expect(lines).to_have_count(10)
    expect(lines.first.locator(".aligned mark")).to_contain_text("tribuna")
    expect(lines.first.locator(".source")).to_contain_text("sample.en.txt:")
    press(page, "l")
    expect(lines).not_to_have_count(10)
    boxes = [mark.bounding_box() for mark in lines.locator("> .centred mark").all()[:5]]
    assert len({round(box["x"] + box["width"] / 2) for box in boxes}) == 1
    page.locator("[data-dot]").first.wait_for()
    press(page, "g", "ArrowRight")
    expect(page.locator(".pointed mark")).to_contain_text("court", ignore_case=True)
    dot = page.locator("[data-dot]").last
    dot.hover(force=True)
    expect(page.locator(".pointed .line")).to_have_attribute(
        "data-line", dot.get_attribute("data-dot")
    )
    press(page, "Enter")
    expect(page.locator("input:focus")).to_have_value(dot.get_attribute("data-dot"))


def test_a_conflict_shows_both_versions_and_keeps_what_was_typed(page, other):
    visit(page, "spring")
    press(page, "e")
    page.keyboard.type("my season")
    other.edit(other.entry("spring", lang="en").senses[0], label="their season", note="their note")
    press(page, "Enter")
    theirs, yours = page.locator("dialog[open] .sides section").all()
    expect(theirs).to_contain_text("their season")
    expect(yours).to_contain_text("my season")
    expect(page.locator("dialog[open] [name=label]")).to_have_value("my season")
    press(page, "Tab", "Enter")
    sense = other.entry("spring", lang="en").senses[0]
    assert (sense.label, sense.note) == ("my season", "their note")

    press(page, "e")
    page.keyboard.type("a draft")
    other.edit(sense.sense_id, subject="calendar")
    press(page, "Enter", "Escape")
    expect(page.locator(".sense").first).to_contain_text("calendar")

    other.reject(sense.sense_id)
    press(page, "Enter")
    expect(page.locator("#notice")).to_contain_text("nothing was saved")
    expect(page.locator(".badge.rejected")).to_be_visible()
    assert statuses(other, "spring") == ["rejected", "proposed"]


def test_a_sheet_goes_out_and_comes_back_with_a_preview(page, other, tmp_path):
    page.goto("exchange?lang=en&prefix=match")
    for chosen, is_offered in [("tbx", True), ("csv", False)]:
        page.get_by_label("Format").select_option(chosen)
        expect(page.get_by_label("Include forbidden terms")).to_be_visible(visible=is_offered)
    with page.expect_download() as download:
        press(page, "d")
    assert download.value.suggested_filename == "lexicon.csv"
    expect(page.locator("#download .outcome")).to_contain_text("2 senses")
    header, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines(True))
    rows[0][[name.lower() for name in header].index("decision")] = "reject"
    with (tmp_path / "back.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    page.locator("[type=file]").set_input_files(tmp_path / "back.csv")
    page.evaluate("document.querySelector('[type=file]').files[0].size")
    os.utime(tmp_path / "back.csv", (1, 1))
    press(page, "p")
    expect(page.locator("#upload .outcome")).to_contain_text("Choose it again")
    page.locator("[type=file]").set_input_files(tmp_path / "back.csv")
    press(page, "p")
    expect(page.locator("#upload .outcome")).to_contain_text("1 sense would change")
    assert statuses(other, "match") == ["proposed"] * 2
    press(page, "A")
    assert sorted(statuses(other, "match")) == ["proposed", "rejected"]

    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(51 * 2**20)
    page.locator("[type=file]").set_input_files(tmp_path / "huge.csv")
    press(page, "p")
    expect(page.locator("#upload .outcome")).to_contain_text("up to 50 MB")


def test_a_translation_is_checked_and_its_findings_are_downloaded(page, other, write, tmp_path):
    other.approve(other.sense_ids(words=["wax seal", "bicycle"], lang="en"))
    other.edit(other.entry("bicycle", lang="en").senses[0], forbid=["bécane"], to="fr")
    source = write("s.txt", f"A wax seal.\nThe bicycle {HOSTILE} fell.\nThe wax seals broke.\n")
    target = write("t.txt", "Un sceau de cire.\nLa bécane est tombée.\nLes cachets ont cédé.\n")
    page.goto("check?lang=en")
    page.locator("[type=file]").first.set_input_files(source)
    page.locator("[type=file]").last.set_input_files(write("short.txt", "Un sceau de cire.\n"))
    press(page, "c")
    expect(page.locator(".outcome").first).to_contain_text("short.txt")
    page.locator("[type=file]").last.set_input_files(target)
    press(page, "c")
    expect(page.locator(".faults mark")).to_have_text(["bicycle", "bécane", "wax seals"])
    expect(page.locator(".faults > li").first).to_contain_text(HOSTILE)
    expect(page.locator(".faults > li").last).to_contain_text("should be sceau de cire")
    with page.expect_download() as download:
        press(page, "d")
    download.value.save_as(tmp_path / "found.xlsx")
    rows = (
        CalamineWorkbook.from_path(tmp_path / "found.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [(row[0], row[1], row[3]) for row in rows[1:]] == [
        ("s.txt", "2", "forbidden"),
        ("s.txt", "3", "missing"),
    ]


def test_an_entry_leads_to_its_terms(page):
    visit(page, "court")
    page.locator("#phrases").get_by_role("link", name="tennis court").click()
    expect(page.locator("h1")).to_have_text("tennis court")
    expect(page.locator(".about")).to_contain_text("Termhood")
    page.goto("terms?lang=en&multiword=1&order=termhood")
    scores = page.locator("td.termhood").all_inner_texts()
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    assert all(" " in word for word in page.locator("a.word").all_inner_texts())


def test_hostile_text_stays_text(page, other, write):
    name = "<i>&.txt"
    other.ingest(write(name, f"The zebra {HOSTILE[:30]} ran.\n"), lang="en", name="<i>")
    other.induce(["zebra"], lang="en")
    with Lexicon(other.location, reviewer=HOSTILE[:30]) as hostile:
        texts = dict.fromkeys(["label", "definition", "note", "subject", "headword"], HOSTILE)
        sense = hostile.entry("zebra", lang="en").senses[0]
        hostile.edit(sense, translations=[HOSTILE], to="fr", **texts)
    visit(page, "zebra")
    expect(page.locator(".sense h2")).to_have_text(HOSTILE)
    expect(page.locator(".line")).to_contain_text("<img src=x")
    expect(page.locator(".line .source")).to_contain_text(name)
    press(page, "e")
    expect(page.locator("dialog[open] [name=label]")).to_have_value(HOSTILE)
    press(page, "Escape", "1")
    expect(page.locator("#notice")).to_contain_text("<img src=x")
    for path in ["entry?word=zebra&", "terms?q=zeb&", "terms?q=<img src=x&", "history?", "?"]:
        page.goto(f"{path}lang=en")
        expect(page.locator("main")).to_contain_text("<img src=x")
        expect(page.locator("img, body script")).to_have_count(0)


@pytest.mark.parametrize(
    ("lang", "word", "sentence", "reads_leftwards"),
    [("ar", "عين", ARABIC, True), ("ja", "銀行", JAPANESE, False)],
    ids=["Arabic", "Japanese"],
)
def test_other_scripts_fit_a_tablet(page, other, write, lang, word, sentence, reads_leftwards):
    other.import_file(write("terms.tsv", f"{lang}\ten\n{word}\tword\n"), lang=lang, to="en")
    other.add(word, sentence, lang=lang, sentences=[sentence.replace(word, f" {word} ")])
    page.set_viewport_size({"width": 768, "height": 1024})
    page.emulate_media(color_scheme="dark")
    visit(page, word, lang)
    press(page, "j")
    line = page.locator(".concordance:not([hidden]) .centred")
    expect(line.locator("mark")).to_have_text(word)
    before, after = (line.locator(side).bounding_box()["x"] for side in (".before", ".after"))
    assert (before > after) == reads_leftwards
    assert page.evaluate("document.documentElement.scrollWidth") <= 768


def test_no_word_breaks_and_nothing_runs_off_the_screen(page, other):
    long = ["anticonstitutionnellement {adv}", "responsabilité environnementale {noun f}"]
    for label in ["telecommunications, infrastructure", "a", "b", "c", "d"]:
        other.add("zv", label, lang="en", translations=long, to="fr", sentences=["A zv line."])
    for path in ["entry?word=zv&", "terms?q=zv&", "check?", "exchange?", "?"]:
        page.goto(f"{path}lang=en")
        for width in (360, 768, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(LAYOUT_FAULTS) == [], (path, width)


def test_a_lexicon_is_started_in_the_pages_after_a_failed_and_a_cancelled_build(browser, sides):
    with serving("new.db") as address, browser.new_page() as page:
        outcome, build = page.locator("#progress"), page.get_by_role("button", name="Build")
        page.set_default_timeout(300_000)  # The first build of all compiles the kernels.
        page.goto(address)
        page.get_by_label("Files", exact=True).set_input_files(["c.en", "c.fr"])
        build.click()
        outcome.locator("[data-state=failed]").wait_for()
        expect(outcome).to_contain_text("“Language”")
        page.get_by_label("Language", exact=True).fill("English")
        page.get_by_label("Into").fill("fr")
        build.click()
        outcome.locator(".steps .approved").first.wait_for()
        page.get_by_role("button", name="Cancel").click()
        outcome.locator("[data-state=cancelled]").wait_for()
        build.click()
        page.get_by_role("link", name="Review the terms").click()
        expect(page.locator(".term-row")).to_have_count(50)
    with Lexicon("new.db") as lexicon:
        assert (len(lexicon.corpora()), lexicon.status().stale) == (1, [])
        assert lexicon.concordance("plant", translation="usine")[0].file == "c.en"
