"""Small files that were once misread, each with its right result in expected.json."""

import json
import runpy
from pathlib import Path

import pytest

from storyc.story import ReadOptions, read_story
from storyc_runtime import FixedAnswers, use

FAULTS = Path(__file__).parent / "faults"
EXPECTED = json.loads((FAULTS / "expected.json").read_text(encoding="utf-8"))
PROFILES = [name for name in EXPECTED if EXPECTED[name].get("profile")]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name not in PROFILES])
def test_a_story_gives_its_speakers_and_lines(name):
    wanted = EXPECTED[name]
    options = ReadOptions(keep_hidden=name.startswith("chat-hidden"))
    story = read_story(FAULTS / name, options=options)
    assert {who.casefold(): n for who, n in story.cast().items()} == {
        who.casefold(): n for who, n in wanted["speakers"].items()
    }
    lines = [action.text for action in story.actions]
    whole = "\n".join(action.in_scene for action in story.actions)
    speech = "\n".join(action.text for action in story.actions if action.spoken)
    assert not [text for text in wanted.get("present", ()) if text not in whole]
    assert not [text for text in wanted.get("absent", ()) if text in whole]
    assert not [x for x in wanted.get("absent_from_speech", ()) if x in speech]
    assert lines == wanted.get("order", lines)


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_gives_its_name_traits_and_rules(storyc, tmp_path, name):
    wanted = EXPECTED[name]
    run = storyc("compile", "--profile", FAULTS / name, "--out", tmp_path)
    assert run.exit_code == 0, run.stderr
    [module] = tmp_path.glob("character_*.py")
    if "name" in wanted:
        assert module.stem == f"character_{wanted['name'].lower()}"
    if "conditions" in wanted:
        assert module.read_text("utf-8").count("check_scene(") == wanted["conditions"]
    with use(FixedAnswers({})):
        statements = runpy.run_path(str(module))["parse_by_scene"]("Pell: Hello.")
    # An example chat belongs among the exchanges, and nowhere else.
    traits = [each for each in statements if not each.startswith("Example: ")]
    assert traits
    for text in wanted.get("absent", ()):
        assert not [trait for trait in traits if text in trait]
