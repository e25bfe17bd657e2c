"""Probes of Quill's first arc, from the recorded replies of a large language model."""

import json
import shutil

from storyc import read_story
from storyc.learn.arcs.learner import learn_arcs
from storyc.llm import Chat, Server
from storyc.module.sidecar import Sidecar
from storyc.module.write import plan_modules, write_plans
from storyc.tree import Character
from tests.chat_server import fresh_replies  # noqa: F401
from tests.example import ROOT, SCRIPT
from tests.learn.stand_in import inputs_for


def recorded(name, folder):
    return shutil.copytree(ROOT / "tests" / "recorded" / name, folder / name)


def quill(folder):
    chat = Chat(Server("capable", batch=recorded("arcs", folder)))
    sections = learn_arcs(inputs_for("Quill", read_story(SCRIPT), chat=chat)).sections
    write_plans(plan_modules(folder, [Sidecar(Character("Quill", sections, 16), {})]))
    return folder / "character_quill.py"


def test_each_phase_answers_in_its_own_way_and_the_arc_mode_follows(storyc, tmp_path):
    probes, scores = tmp_path / "probes.json", tmp_path / "scores.json"
    given = quill(tmp_path), SCRIPT, "--model=capable", "--batch"
    given += (recorded("probes", tmp_path),)
    made = "--title=The Night Ferry", "--limit=2", "--out", probes
    assert "references: 8 of 8" in storyc("probes", "make", *given, *made).stdout
    first, *_, last = json.loads(probes.read_bytes())["probes"][1]["references"]
    assert "locked gate" in first["action"] and "flings the gate" in last["action"]

    modes = "--mode=vanilla", "--mode=arc", "--probes", probes, "--out", scores
    assert "arc leads vanilla by +" in storyc("probes", "score", *given, *modes).stdout
    found = json.loads(scores.read_bytes())["modes"]
    assert found["arc"]["overall"] > found["vanilla"]["overall"] + 10
