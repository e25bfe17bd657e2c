"""A large language model's replies about the example, codified and then evolved."""

import runpy
import shutil
from pathlib import Path

from storyc_runtime import FixedAnswers, use
from tests.chat_server import fresh_replies  # noqa: F401

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def guidance(module, answers, default=False):
    with use(FixedAnswers(answers, default)):
        return runpy.run_path(str(module))["parse_by_scene"]("Tib: Hello.")


def test_maras_profile_is_codified_and_gains_what_the_story_shows(storyc, tmp_path):
    replies = shutil.copytree(ROOT / "tests/recorded/profiles", tmp_path / "batch")
    options = "--model", "capable", "--batch", replies, "--out", tmp_path
    run = storyc("compile", "--profile", EXAMPLES / "mara.md", *options)
    assert "Codified by the model: 11." in run.stdout
    module = tmp_path / "character_mara.py"
    assert "Mara lets the crew talk." in guidance(module, {})
    assert 'Mara says "Noted."' not in guidance(module, {})
    assert 'Mara says "Noted."' in guidance(module, {"Is Odo complaining?": True})
    unsure = guidance(module, {}, None)
    assert "If Tib is panicking, Mara gives Tib something to count." in unsure

    story = EXAMPLES / "night-ferry.txt"
    run = storyc("evolve", module, story, "--scenes", 123, *options)
    assert "revised 3" in run.stdout and "not borne out 2" in run.stdout
    last = tmp_path / "0003" / module.name
    praised = guidance(last, {"Has someone just paid Mara a compliment?": True})
    assert any("ignores the compliment" in each for each in praised)
    assert not any("compliment" in each for each in guidance(last, {}))
    assert "Mara lets the crew talk." not in praised
    assert "Mara never apologises." in praised
    assert "Your clock wants winding." in (tmp_path / "0003.diff").read_text()
