import json
import re
import shutil
from pathlib import Path

import pytest

from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.tree import (
    Branch,
    Character,
    Evidence,
    Question,
    Section,
    SourceLine,
    Statement,
    Tally,
)
from storyc_runtime import CheckerError, use
from tests import stateful
from tests.example import FORMAT_1, guidance

MARKUP = '</script><img src=x onerror="window.hit=1"><!--<script>{{ 7*7 }}'
SCRIPT = """# Pier
Tib: Are we late?
Mara: We are on time.
Tib: I like boats.
Mara: Noted.
# Lock
Odo: Is that a storm?
Mara: Count the lifeboats.
Odo: Perhaps.
Mara: Say it plainly.
"""
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def checker(scene, question):
    last = scene.splitlines()[-1]
    if "storm" in question:
        return "storm" in last
    return None if "Perhaps" in last else last.endswith("?")


def learned(text, quote, line):
    lines = (SourceLine(quote, "Pier", "../ferry.txt", line),)
    return Statement(text, None, Evidence("", Tally(1, 2), Tally(1, 4), lines))


def write_module(name, *body):
    tree = Character(name, (Section("Ways", body),))
    module = Path("generated", "character_mara.py")
    module.parent.mkdir(exist_ok=True)
    module.write_text(emit(tree), "utf-8")
    sidecar = Sidecar(tree, {"stories": ["../ferry.txt"]})
    sidecar_path(module).write_text(dump_sidecar(sidecar), "utf-8")
    return module


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ferry.txt").write_text(SCRIPT)
    storm = Branch(
        Question("Is there a storm?"),
        (learned("Mara counts.", "Count the lifeboats.", 8),),
        (learned("Mara answers.", "We are on time.", 3),),
    )
    asked = Branch(
        Question("Has someone just asked?"),
        (storm,),
        (Statement("Mara nods."),),
        (Statement("Mara waits."),),
    )
    with use(checker):
        yield write_module("Mara", learned("Mara is brief.", "Noted.", 5), asked)


@pytest.fixture
def report(storyc, tmp_path):
    def run(*arguments):
        done = storyc("report", *arguments)
        assert done.exit_code == 0, done.stderr
        return (tmp_path / "report.html").read_text("utf-8")

    return run


def edit(module, old, new):
    assert old in module.read_text()
    module.write_text(module.read_text().replace(old, new))


def data(html):
    return json.loads(re.search(r'id="script">(.*?)</script>', html)[1])


def test_each_guard_is_answered_only_in_the_scenes_that_reach_it(module, report):
    html = report()
    assert re.findall(r'data-answers="(.*?)"', html) == ["ynyu", "n-y-"]
    assert data(html)["cast"] == [[1, 3, 5, 7]]
    assert "by hand" not in html


def test_evidence_follows_a_line_that_moved_and_owns_up_to_one_that_went(
    module, report, tmp_path
):
    moved = "\n\n" + SCRIPT.replace("Noted.", "Fine.")
    (tmp_path / "ferry.txt").write_text(moved)
    html = report()
    assert "<q>We are on time.</q> <cite>Pier · ferry.txt:5<" in html
    assert "<q>Noted.</q> <cite>ferry.txt:5 · no longer in the script" in html


def test_hand_edits_are_marked_and_code_is_never_run(module, report, tmp_path):
    edit(module, "Mara counts.", "Mara counts aloud.")
    edit(module, 'statements.append("Mara nods.")', "pass")
    edit(module, "    return statements", '    statements.append("Mara hums.")\n$')
    edit(module, "$", '    print("own")\n    return statements\n\n\nopen("ran", "w")')
    html = report()
    assert 'aloud. <span class="badge">reworded by hand' in html
    assert "<del>Mara counts.</del>" in html
    assert "<q>Count the lifeboats.</q>" in html
    assert 'hums. <span class="badge">added by hand' in html
    assert "deleted by hand</span> <del>Mara nods.</del>" in html
    assert "<pre>print(" in html and "<pre>open(" in html
    assert not (tmp_path / "ran").exists()


def test_a_changed_question_marks_the_rules_below_it(module, report):
    edit(module, "Is there a storm?", "Is there a big storm?")
    assert report().count("condition changed by hand") == 2


def test_an_unsure_arm_is_marked_with_its_rule_or_called_stale(module, report):
    shutil.copy(FORMAT_1 / module.name, module)
    shutil.copy(sidecar_path(FORMAT_1 / module.name), module.parent)
    edit(module, '"Mara tends to give orders."', '"Mara takes over."')
    assert "still has the old words" in report("--no-story")
    edit(module, ", Mara tends to give orders.", ", Mara takes over.")
    html = report("--no-story")
    assert "still has the old words" not in html and "edited by hand" in html


def test_a_module_without_a_sidecar_says_what_is_missing(module, report):
    sidecar_path(module).unlink()
    alone = report()
    assert "has no sidecar" in alone and "No story is known" in alone
    assert "Mara counts." in alone and "by hand" not in alone
    assert 'data-answers="ynyu"' in report("--story", "ferry.txt")


def test_a_lost_story_leaves_the_evidence(module, report, tmp_path):
    (tmp_path / "ferry.txt").unlink()
    html = report()
    assert "cannot be read from here" in html and "<q>Noted.</q>" in html


def test_a_character_who_is_not_in_the_story_still_has_a_tree(module, report):
    write_module("Nobody", Statement("Nobody waits."))
    html = report()
    assert "No character named" in html and "Nobody waits." in html


def test_no_story_leaves_the_script_out(module, report):
    assert "I like boats" in report()
    assert "I like boats" not in report("--no-story")


def test_only_an_unedited_report_is_replaced(module, report, storyc, tmp_path):
    assert report() == report()
    page = tmp_path / "report.html"
    edit(page, "<h1>Mara", "<h1>Captain Mara")
    for out in (page, module):
        before = out.read_bytes()
        done = storyc("report", "--out", out)
        assert done.exit_code == 2 and "already exists" in done.stderr
        assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere: no module here"),
        (["ferry.txt"], "ferry.txt:"),
        (["--story", "lost.txt"], "lost.txt: no such file"),
        (["--story", "ferry.txt", "--no-story"], "not both"),
    ],
)
def test_bad_input_is_one_message(module, storyc, arguments, message):
    done = storyc("report", *arguments)
    assert done.exit_code == 2 and message in done.stderr


def test_a_checker_that_is_down_is_one_message(module, storyc):
    def down(scene, question):
        raise CheckerError("No answer.")

    with use(down):
        done = storyc("report")
    assert done.exit_code == 2 and "--no-story" in done.stderr


def test_a_long_story_is_held_once(module, report, tmp_path):
    lines = (
        f"{('Tib', 'Mara')[n % 2]}: Is line {n} as long as most?" for n in range(10_000)
    )
    story = tmp_path / "ferry.txt"
    story.write_text("\n".join(lines))
    assert len(report()) < 2 * story.stat().st_size


def test_the_example_has_no_edits_and_names_no_folder(module, report):
    html = report(FORMAT_1, "--no-story")
    assert html.count("<article id") == len(list(FORMAT_1.glob("character_*.py")))
    assert "by hand" not in html and str(FORMAT_1.parent) not in html


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser, report, tmp_path):
    """Open the report offline. An error or a request for anything fails the test."""
    page, faults = browser.new_page(offline=True), []
    address = (tmp_path / "report.html").as_uri()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: sent.url == address or faults.append(sent.url))

    def run(*arguments):
        report(*arguments)
        page.goto(address)
        return page

    yield run
    page.close()
    assert not faults


def lit(page):
    return page.locator(".rule.lit .statement").all_inner_texts()


def test_the_lit_path_is_what_the_module_gives(module, opened):
    page = opened()
    page.get_by_role("slider").focus()
    for _ in range(4):
        *scene, _ = (
            f"{row.locator('b').inner_text()}: {row.locator('span').inner_text()}"
            for row in page.locator(".lines li").all()
        )
        assert lit(page) == guidance(module, "\n".join(scene))
        page.keyboard.press("ArrowRight")
    assert lit(page) == ["Mara is brief.", "Mara waits."]


def test_a_scene_keeps_to_its_own_branch_of_a_choice(module, opened, tmp_path):
    (tmp_path / "fork.ink").write_text(
        "Mara: Which way?\n* [a]\n  Tib: Left.\n* [b]\n  Tib: Right.\n  Mara: Good.\n"
    )
    page = opened("--story", "fork.ink")
    page.get_by_role("slider").press("Home")
    assert lit(page) == ["Mara is brief.", "Mara waits."]
    page.keyboard.press("End")
    lines = page.locator(".lines span").all_inner_texts()
    assert lines == ["Which way?", "b", "Right.", "Good."]


def test_the_keyboard_reaches_evidence_firings_and_search(module, opened):
    page = opened()
    page.locator("summary", has_text="Mara counts.").focus()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "Count the lifeboats." in page.locator(".next").inner_text()
    page.locator("summary", has_text="Mara nods.").press("ArrowRight")
    assert "Mara nods." in lit(page)
    page.get_by_role("searchbox").fill("PLAINLY")
    page.keyboard.press("Enter")
    assert page.locator(".where").inner_text() == "Scene 4 of 4 · ferry.txt:10"


def test_a_plot_has_a_bar_where_its_rule_fires(module, opened):
    page = opened()
    plot = page.locator("summary", has_text="Mara counts.").locator(".plot")
    whole, bar = plot.bounding_box(), plot.locator("path").bounding_box()
    assert 5 / 8 < (bar["x"] - whole["x"]) / whole["width"] < 6 / 8
    plot.click()
    assert "Mara counts." in lit(page)


def test_each_character_has_a_view_of_their_own(module, opened):
    page = opened(FORMAT_1, "--no-story")
    page.get_by_role("link", name="Odo").press("Enter")
    page.get_by_role("heading", name="Odo", exact=True).wait_for()
    assert page.locator("article:visible").count() == 1


def test_markup_stays_text(module, opened, tmp_path):
    (tmp_path / "ferry.txt").write_text(f"# {MARKUP}\nTib: {MARKUP}?\nMara: {MARKUP}\n")
    write_module("Mara", Branch(Question(MARKUP), (learned(MARKUP, MARKUP, 3),)))
    page = opened()
    for part in (".place", ".next", ".guard", ".statement", ".quotes", ".guidance"):
        assert MARKUP in page.locator(part).text_content()
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_state_and_the_phase_of_the_chosen_scene_are_lit(module, opened, tmp_path):
    with use(stateful.by_word):
        page = opened(stateful.write(tmp_path))
    lit = []
    for scene in "1245":
        page.fill("[type=range]", scene)
        state = page.get_attribute(".state.lit", "data-state")
        lit.append((state, page.inner_text(".phase.lit")))
    assert lit == [
        ("unactivated", "wary · 75%"),
        ("hurt", "wary · 75%"),
        ("well", "wary · 75%"),
        ("well", "devoted · 25%"),
    ]
    assert "Mara trusts Tib." in page.inner_text(".guidance")
    assert page.locator(".course .dot").count() == page.locator(".arrow").count() == 2


def test_guards_are_replayed_and_a_profile_rule_has_no_counts(module, report, tmp_path):
    with use(stateful.by_word):
        html = report(stateful.write(tmp_path))
    assert re.findall(r'data-answers="(.*?)"', html)[1:] == ["nyynn", "yyyyn", "nnnny"]
    assert "she hums.</q> <cite>mara.md:4</cite>" in html
    assert "0 of 0" not in html and "by hand" not in html
