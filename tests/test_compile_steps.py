import os

import pytest

from storyc import compile_story
from storyc.learn.frontend import Learned
from storyc.learn.origins import Origin
from storyc.learn.registry import FrontEnd
from storyc.tree import Section, Statement


@pytest.fixture
def compile_with(tmp_path, monkeypatch):
    """Compile Ivo with this function for the only front end."""
    (tmp_path / "story.txt").write_text("Ivo: Hello.\nUna: Goodbye.\n")

    def run(learn):
        front_end = FrontEnd(Origin.KEYLESS, learn, lambda inputs: True)
        monkeypatch.setattr("storyc.learning.FRONT_ENDS", [front_end])
        return compile_story(tmp_path / "story.txt", ["Ivo"], tmp_path)[0]

    return run


def one_more(inputs):
    old = [rule for section in inputs.standing for rule in section.body]
    count = inputs.memory.get("count", 0) + 1
    section = Section("Habits", (*old, Statement(f"Ivo counts to {count}.")))
    return Learned((section,), ("Counted.",), memory={"count": count})


def counts_in(result):
    return [n for n in range(5) if f"counts to {n}" in result.module.read_text()]


def test_a_front_end_gets_back_its_sections_and_its_memory(compile_with):
    compile_with(one_more)
    result = compile_with(one_more)
    assert counts_in(result) == [1, 2] and result.notes == ("Counted.",)
    assert [each.origin for each in result.character.sections] == [Origin.KEYLESS]


def test_an_edit_made_while_learning_is_kept(compile_with):
    module = compile_with(one_more).module

    def meanwhile(inputs):
        module.write_text(module.read_text().replace("counts to 1", "counts to 4"))
        return one_more(inputs)

    assert counts_in(compile_with(meanwhile)) == [2, 4]


def test_learning_builds_on_a_compile_that_stopped_before_its_sidecar(compile_with):
    compile_with(one_more)
    replace = os.replace

    def interrupted(source, target):
        if str(target).endswith(".lock.json"):
            raise KeyboardInterrupt
        replace(source, target)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", interrupted)
        compile_with(one_more)
    assert counts_in(compile_with(one_more)) == [1, 2, 3]
