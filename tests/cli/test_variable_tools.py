import io
import runpy
from random import Random

import pytest

from storyc.learn.frontend import Inputs
from storyc.learn.profile.learner import learn_profile
from storyc.learn.states.learner import learn_states
from storyc.module.emit import emit
from storyc.review.explaining import explain_scene
from storyc.review.scene_values import values_under
from storyc.settings import Settings
from storyc.story import ReadOptions, Storyline
from storyc.story.readers.profiles import read_profile
from storyc.tree import Character, with_variables
from storyc.variables import Comparison
from storyc_runtime import no_checker, use

KNOWN = {"trust": 0, "met": False, "route": "south"}
LIES = ["Mara lies."]


@pytest.fixture
def compiled(tmp_path):
    def run(text):
        (tmp_path / "mara.md").write_text(text, encoding="utf-8")
        profile = read_profile(tmp_path / "mara.md", ReadOptions())
        story, states = Storyline((), variables=KNOWN), "## States" in text
        inputs = Inputs(
            "Mara", story, profile=profile, settings=Settings(states=states)
        )
        learned = learn_profile(inputs)
        sections = learned.sections + (learn_states(inputs).sections if states else ())
        tree = with_variables(Character("Mara", sections), KNOWN)
        run.module.write_text(emit(tree), encoding="utf-8")
        run.warnings = learned.warnings
        return runpy.run_path(str(run.module))["parse_by_scene"]

    run.module = tmp_path / "character_mara.py"
    return run


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("When trust >= 3, she lies.", {"trust": 3}),
        ("She lies if trust is 3 or more.", {"trust": 3}),
        ("When met is true, she lies.", {"met": True}),
        ('If route is "north" or trust > 5, she lies.', {"trust": 6}),
        (
            "## When met and trust is at least two\n\nShe lies.",
            {"met": True, "trust": 2},
        ),
    ],
)
def test_a_known_variable_is_a_guard(compiled, text, values):
    parse = compiled(text)
    assert (parse("", variables=values), parse("")) == (LIES, [])
    assert "check_scene(" not in compiled.module.read_text()


@pytest.mark.parametrize(
    ("text", "chapters"),
    [
        ("Until chapter 4, she lies.", [1, 2, 3]),
        ("She lies from chapter 4 on.", [4, 5, 6]),
        ("After chapter two, she lies.", [3, 4, 5, 6]),
        ("In chapters 3 to 5 she lies.", [3, 4, 5]),
        ("She hums until chapter 5. After that, she lies.", [5, 6]),
        ("Until chapter 3, she hums; otherwise she lies.", [3, 4, 5, 6]),
    ],
)
def test_chapters_are_guards(compiled, text, chapters):
    parse = compiled(text)
    assert [n for n in range(1, 7) if parse("", chapter=n) == LIES] == chapters


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("After the bet is made, she lies.", "until chapter 9"),
        ("She lies until the finale.", "until chapter 9"),
        ("When turst >= 3, she lies.", "[variables]"),
        ("When trust is high, she lies.", "When trust >= 3"),
    ],
)
def test_what_cannot_be_placed_is_left_out_with_a_warning(compiled, text, way_out):
    parse = compiled(f"She looks after the boat. She left after the war.\n\n{text}")
    assert parse("") == ["Mara looks after the boat.", "Mara left after the war."]
    (warning,) = compiled.warnings
    assert "mara.md:3: " in warning
    assert way_out in warning


def test_a_transition_hangs_on_a_variable(compiled, storyc, monkeypatch):
    compiled(
        "## States\n\n- cold: Mara is curt.\n- warm: Mara smiles.\n\n"
        "## Transitions\n\n- cold -> warm: when trust >= 3\n"
    )
    monkeypatch.setattr("sys.stdin", io.StringIO("Hello.\n"))
    assert "state  warm" in storyc("play", compiled.module, "--var", "trust=3").stdout


def test_explain_export_and_report_show_a_variable(compiled, storyc, tmp_path):
    compiled("When trust >= 3, she lies; otherwise she hums.")
    options = ("--scene", "Tib: Hi.", "--var", "trust=4", "--var", "turst=1")
    run = storyc("explain", compiled.module, *options)
    assert "yes    Is “trust” at least 3? (trust = 4)" in run.stdout
    assert "Mara hums." not in run.stdout
    assert "no variable “turst”" in run.stderr
    assert "If “trust” is at least 3" in storyc("export", compiled.module).stdout
    settled = storyc("export", compiled.module, "--var", "trust=1").stdout
    assert settled.endswith("Profile\n- Mara hums.\n")
    assert storyc("export", compiled.module, "--var", "trust=high").exit_code == 2
    storyc("report", compiled.module, "--no-story", "--out", tmp_path / "r.html")
    assert "when “trust” is at least 3" in (tmp_path / "r.html").read_text("utf-8")


def test_a_scene_test_sets_variables(compiled, storyc, tmp_path):
    compiled("When trust >= 3, she lies.")
    settings = ("trust = 3", "trust = 2", "turst = 3")
    tests = (f"== {x}\nVariable: {x}\nMust: lies\n" for x in settings)
    (tmp_path / "a.scenes").write_text("Character: Mara\n" + "".join(tests))
    assert "1 passed, 1 failed, 1 with errors" in storyc("test", tmp_path).stdout


@pytest.mark.parametrize("number", [1, 2])
def test_explain_has_the_running_modules_luck(compiled, number):
    compiled("Half the time, she lies.")
    module = compiled.module
    module.write_text(module.read_text().replace("FORMAT = 2", f"FORMAT = {number}"))
    parse = runpy.run_path(str(module))["parse_by_scene"]
    for seed in range(12):
        luck = {"rng": Random(seed)} if number == 1 else {"seed": seed}
        rules = explain_scene(module, "", seed=seed).rules
        assert [rule.statement.text for rule in rules] == parse("", **luck)


def test_a_scenes_values_meet_its_conditions():
    conditions = (Comparison("trust", ">", other="fear"), Comparison("fear", ">=", 2))
    assert values_under(conditions, KNOWN) == {**KNOWN, "trust": 3, "fear": 2}


def test_the_tools_hear_who_is_spoken_to(compiled, storyc, tmp_path):
    compiled("When someone mentions Mara, she lies.")
    with use(no_checker):
        assert explain_scene(compiled.module, "Tib: Hi.", to="Mara").rules
        assert not explain_scene(compiled.module, "Tib: Hi.").rules
        test = "== Addressed\nCharacter: Mara\n> Tib: Hi.\nTo: Mara\nMust: lies\n"
        (tmp_path / "a.scenes").write_text(test)
        assert "1 passed" in storyc("test", tmp_path).stdout
