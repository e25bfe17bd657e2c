"""Quill's arcs, from the recorded replies of a large language model."""

import shutil

from storyc import read_story
from storyc.learn.arcs.arcs import arcs_in
from storyc.learn.arcs.learner import learn_arcs
from storyc.llm import Chat, Server
from storyc.module.emit import emit
from storyc.tree import Character
from storyc_runtime import guide
from tests.chat_server import fresh_replies  # noqa: F401
from tests.example import ROOT, SCRIPT
from tests.learn.stand_in import inputs_for
from tests.learn.test_spoilers import loaded


def test_quill_gives_up_his_rules_and_no_earlier_prompt_knows_it(tmp_path):
    batch = shutil.copytree(ROOT / "tests" / "recorded" / "arcs", tmp_path / "batch")
    story, chat = read_story(SCRIPT), Chat(Server("capable", batch=batch))
    tree = Character(
        "Quill", learn_arcs(inputs_for("Quill", story, chat=chat)).sections, 16
    )
    rules, loyalty, *_ = arcs = arcs_in(tree)
    assert rules.poles == ("proud stickler", "gleeful rule-breaker")
    assert [phase.first for phase in rules.phases] == [1, 9, 11, 12]
    assert "cites regulations" in rules.phases[0].description
    assert loyalty.target == "Mara" and "amends" in loyalty.phases[-1].description

    (path := tmp_path / "character_quill.py").write_text(emit(tree), "utf-8")
    module, numbers = loaded(path), story.chapters()
    for chapter in numbers.values():
        said = guide(module, "Tib: Hi.", chapter=chapter).messages[0]["content"]
        for phase in (phase for arc in arcs for phase in arc.phases):
            assert (phase.description in said) == phase.covers(chapter)
            assert numbers[phase.moments[0].chapter] == phase.first
            if phase.first > chapter:
                assert phase.label not in said
                assert not [line for line in phase.moments if line.text in said]
