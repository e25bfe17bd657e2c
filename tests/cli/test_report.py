import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from storyc.module.emit import emit
from storyc.module.lines import lines_path
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.nlp.checker import LocalChecker
from storyc.tree import (
    Branch,
    Character,
    Evidence,
    InChapters,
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


def test_a_rule_that_says_something_else_is_replaced_and_loses_its_evidence(
    module, report
):
    assert ">Mara</a>" in report()
    edit(module, "Mara counts.", "Mara sings.")
    html = report()
    assert 'sings. <span class="badge">replaced by hand' in html
    assert "<q>Count the lifeboats.</q>" not in html
    assert '>Mara <span class="badge">edited</span></a>' in html


def test_a_trait_that_waits_for_its_chapter_is_still_set_against_the_cast(
    module, report
):
    trait = learned("Mara is brief.", "Noted.", 5)
    write_module("Mara", Branch(InChapters(1, 1), no=(trait,)))
    html = report()
    assert 'class="guard">from chapter 2 ' in html
    assert re.search("In all of Mara’s lines.* 1 of 2 lines", html)
    assert re.search("In other characters’ lines.* 1 of 4 lines", html)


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


def test_search_and_quotes_lead_to_their_scene_on_a_phone(module, opened, tmp_path):
    story = SCRIPT.replace("I like boats.", "Well, I don’t like cafés.")
    (tmp_path / "ferry.txt").write_text(story + "Tib: All ashore.", "utf-8")
    page = opened()
    page.set_viewport_size({"width": 360, "height": 400})
    page.locator("summary", has_text="Mara counts.").press("Enter")
    quote = page.get_by_role("button", name="Count the lifeboats.")
    quote.press("Enter")
    assert 0 <= page.locator(".next").bounding_box()["y"] < 400
    page.keyboard.press("Enter")
    assert 0 <= quote.bounding_box()["y"] < 400
    for words in ("well i don't like cafes", "ashore"):
        page.fill("[type=search]", words)
        page.keyboard.press("Enter")
        assert page.inner_text(".found span") == "Well, I don’t like cafés."
    assert "ferry.txt:11: Tib: All ashore." in page.inner_text("output")


def test_a_plot_has_a_bar_where_its_rule_fires(module, opened):
    page = opened()
    plot = page.locator("summary", has_text="Mara counts.").locator(".plot")
    whole, bar = plot.bounding_box(), plot.locator(".fires path").bounding_box()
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
    row = {"chapter": 1, "says": f"{MARKUP} again"}
    lines_path(module).write_text(json.dumps(row))
    page = opened()
    parts = ".place .next .guard .statement .quotes .guidance .recalled"
    for part in parts.split():
        assert MARKUP in page.locator(part).text_content()
    assert page.locator("img").count() == 0 and page.locator("script").count() == 2


def test_the_state_and_the_phase_of_the_chosen_scene_are_lit(module, opened, tmp_path):
    with use(stateful.by_word):
        page = opened(stateful.write(tmp_path))
    lit = []
    for scene in "1245":
        page.fill("[type=range]", scene)
        state = page.get_attribute(".state.lit", "data-state")
        lit.append((state, page.get_attribute(".phase.lit", "title")))
    assert lit == [
        ("unactivated", "wary"),
        ("hurt", "wary"),
        ("well", "wary"),
        ("well", "devoted"),
    ]
    early, late = (each.bounding_box() for each in page.locator(".phase").all())
    assert late["y"] < early["y"]
    assert page.locator(".arc .label").all_inner_texts() == ["wary", "devoted"]
    assert "Mara trusts Tib." in page.inner_text(".guidance")
    assert page.locator(".course .dot").count() == page.locator(".arrow").count() == 2


def test_guards_are_replayed_and_a_profile_rule_has_no_counts(module, report, tmp_path):
    with use(stateful.by_word):
        html = report(stateful.write(tmp_path))
    assert re.findall(r'data-answers="(.*?)"', html)[1:] == ["nyynn", "yyyyn", "nnnny"]
    assert "she hums.</q> <cite>mara.md:4</cite>" in html
    assert "0 of 0" not in html and "by hand" not in html


def test_with_no_checker_chosen_none_is_asked_and_nothing_is_guessed(
    report, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STORYC_CHECKER", raising=False)
    monkeypatch.setattr(LocalChecker, "for_story", lambda *_: stateful.by_word)
    after_tib = Branch(Question("Did Tib act last?"), (Statement("Mara sighs."),))
    blow = Branch(Question(stateful.HIT), (Statement("Mara ducks."), after_tib))
    sections = (Section("Ways", (after_tib, blow)), *stateful.MARA.sections)
    module = stateful.write(tmp_path, replace(stateful.MARA, sections=sections))
    html = report(module)
    letters = re.findall(r'data-answers="(.*?)"', html)
    assert letters[:3] == ["yyyyy", "xxxxx", "xxxxx"] and letters[4] == "xxxxx"
    assert re.findall(r'"fired">([^<]*)<span', html)[:3] == ["5", "?", "?"]
    assert "states were not followed" in html and "data-states" not in html
    monkeypatch.setenv("STORYC_CHECKER", "local")
    assert 'data-answers="nyynn"' in report(module)


def test_a_change_of_state_is_told_once_and_by_its_cause(report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    html = report(Path(__file__).parents[2] / "generated" / "combined", "--no-story")
    changes = html.partition('class="changes"')[2].partition("</ol>")[0]
    told = "the start, glum, vindicated → bristling</b> when someone insults Odo"
    assert told in changes and changes.count("<li>") == 7
    assert "act last" not in changes and "<q>" not in changes
    assert 'data-state="other"' not in html


def test_a_games_routes_variables_and_recall_are_shown(
    storyc, report, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("game").mkdir()
    Path("game/flow.rpy").write_text(
        'define m = Character("Mara")\ndefault trust = 0\n'
        "label start:\n    call pier\n    if trust > 2:\n        call sea\n    return\n"
    )
    Path("game/text.rpy").write_text(
        'label pier:\n    m "Mind the rope."\n    m "Cast off."\n    return\n'
        'label sea:\n    m "Take the wheel."\n    return\n'
    )
    assert storyc("compile", "game", "--character", "Mara").exit_code == 0
    html = report()
    assert data(html)["values"] == [[["0"], ["0"], ["3"]]]
    assert re.search(r"trust</th><td>0</td><td>\d</td><td>1</td>", html)
    assert "3 that Mara says" in html and "by hand" not in html
    edit(lines_path(Path("generated/character_mara.py")), "Cast off.", "Let go.")
    assert "written by hand</span> <q>Let go.</q>" in report()
