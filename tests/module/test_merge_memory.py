"""Edits that must hold over several compiles, through the sidecar on disk."""

import pytest

from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar
from storyc.module.write import MergeConflict, plan_modules, write_plans
from storyc.tree import (
    Branch,
    Character,
    Evidence,
    Question,
    Section,
    Statement,
    Tally,
    rules_of,
)


def rule(text, behaviour=None):
    return Statement(text, evidence=Evidence(behaviour or text, Tally(), Tally()))


def gate(*yes, question="Teased?"):
    restated = rule(f"If so, {yes[0].text}", yes[0].evidence.behaviour)
    return Branch(Question(question, question), yes, (), (restated,))


def mara(*body, voice=()):
    sections = [Section("Personality", body), Section("Voice", voice)]
    return Character("Mara", tuple(section for section in sections if section.body))


ORDERS, DENIES, SULKS = rule("orders"), rule("denies"), rule("sulks")


class Folder:
    def __init__(self, out):
        self.out, self.module = out, out / "character_mara.py"

    def compile(self, character, **prefer):
        """Return what the module then says."""
        write_plans(plan_modules(self.out, [Sidecar(character, {})], prefer))
        return [r.statement.text for r in rules_of(parse(self.module.read_bytes()))]

    def edit(self, old, new):
        assert old in self.module.read_text()
        self.module.write_text(self.module.read_text().replace(old, new))


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize("mine", [[], ["laughs"]])
def test_an_edit_outlasts_the_story_losing_rewording_and_refiling_its_rule(
    folder, mine
):
    folder.compile(mara(ORDERS, DENIES))
    folder.edit(
        '    statements.append("denies")\n',
        "".join(f"    statements.append({text!r})\n" for text in mine),
    )
    reworded = rule("says no", "denies")
    for story in (
        mara(ORDERS),
        mara(ORDERS, DENIES),
        mara(ORDERS),
        mara(ORDERS, reworded),
        mara(ORDERS, voice=(DENIES,)),
    ):
        assert folder.compile(story) == ["orders", *mine]


def test_a_deleted_rule_does_not_return_as_a_none_arm(folder):
    folder.compile(mara(gate(DENIES, SULKS)))
    folder.edit('        statements.append("sulks")\n', "")
    assert folder.compile(mara(gate(SULKS))) == []


def test_a_deleted_gate_stays_deleted_when_found_again(folder):
    folder.compile(mara(ORDERS, gate(DENIES)))
    folder.module.write_text(emit(mara(ORDERS)))
    folder.compile(mara(ORDERS))
    assert folder.compile(mara(ORDERS, gate(DENIES))) == ["orders"]
    assert folder.module.read_text() == emit(mara(ORDERS))


def test_a_deleted_section_stays_deleted_when_found_again(folder):
    folder.compile(mara(ORDERS, voice=(DENIES,)))
    folder.module.write_text(emit(mara(ORDERS)))
    folder.compile(mara(ORDERS))
    assert folder.compile(mara(ORDERS, voice=(SULKS,))) == ["orders"]


def test_a_deleted_rule_under_a_new_condition_is_asked_about(folder):
    folder.compile(mara(ORDERS, DENIES))
    folder.edit('    statements.append("denies")\n', "")
    folder.compile(mara(ORDERS))
    with pytest.raises(MergeConflict, match="another condition"):
        folder.compile(mara(ORDERS, gate(DENIES)))
    assert folder.compile(mara(ORDERS, gate(DENIES)), all="mine") == ["orders"]


def test_a_rule_written_before_the_story_found_it_stays_the_writers(folder):
    folder.compile(mara(ORDERS))
    folder.edit('"orders")\n', "\"orders\")\n    statements.append('sulks')\n")
    assert folder.compile(mara(ORDERS, SULKS)) == ["orders", "sulks"]
    assert folder.compile(mara(ORDERS)) == ["orders", "sulks"]


def test_a_rewording_that_the_story_arrives_at_too_stays_the_writers(folder):
    folder.compile(mara(ORDERS, DENIES))
    folder.edit('"denies"', '"says no"')
    folder.compile(mara(ORDERS, rule("says no", "denies")))
    assert folder.compile(mara(ORDERS)) == ["orders", "says no"]


def test_typing_in_the_new_question_keeps_the_edits_under_it(folder):
    folder.compile(mara(gate(DENIES)))
    folder.edit('("denies")', '("laughs")')
    folder.edit("Teased?", "Accused?")
    story = mara(gate(DENIES, SULKS, question="Accused?"))
    assert folder.compile(story) == ["laughs", "sulks", "If so, denies"]


def test_no_rule_is_put_under_a_question_that_was_turned_round(folder):
    folder.compile(mara(gate(DENIES)))
    folder.edit("Teased?", "Left in peace?")
    for old, new in [("True", "Was"), ("False", "True"), ("Was", "False")]:
        folder.edit(f"is {old}", f"is {new}")
    with pytest.raises(MergeConflict, match='no question "Teased\\?"'):
        folder.compile(mara(gate(DENIES, SULKS)))


@pytest.mark.parametrize("stories", [(0, 1), (1, 0), (0, 2), (2, 3), (3, 2), (2, 0)])
def test_with_one_comment_all_else_is_as_freshly_emitted(folder, stories):
    trees = [
        mara(ORDERS),
        mara(ORDERS, gate(DENIES)),
        mara(SULKS, ORDERS, gate(DENIES), gate(rule("long " * 14), question="Late?")),
        mara(ORDERS, SULKS, gate(rule("long " * 14), question="Late?"), gate(DENIES)),
    ]
    first, second = (trees[at] for at in stories)
    folder.compile(first)
    folder.edit("CHARACTER", "# Mine.\nCHARACTER")
    folder.compile(second)
    assert folder.module.read_text().replace("# Mine.\n", "") == emit(second)


def test_a_section_that_own_code_calls_is_emptied_and_not_removed(folder):
    folder.compile(mara(ORDERS, voice=(SULKS,)))
    folder.edit("def parse_by", "SPOKEN = voice('')\n\n\ndef parse_by")
    assert folder.compile(mara(ORDERS)) == ["orders"]
    exec(folder.module.read_text(), names := {})
    assert names["SPOKEN"] == []


@pytest.mark.parametrize(
    "old, new",
    [
        ("def personality", "@staticmethod\ndef personality"),
        ("return statements", "return sorted(statements)"),
        ("[*personality(scene)]", "personality(scene) if scene else []"),
    ],
)
def test_a_function_made_into_code_changes_only_by_choice(folder, old, new):
    folder.compile(mara(ORDERS))
    folder.edit(old, new)
    story = mara(ORDERS, DENIES, voice=(SULKS,))
    with pytest.raises(MergeConflict):
        folder.compile(story)
    folder.compile(story, all="story")
    assert folder.module.read_text() == emit(story)


def test_taking_the_story_replaces_a_question_together_with_its_own_if(folder):
    folder.compile(mara(gate(DENIES)))
    folder.edit("is True:", "is True and scene:")
    folder.edit("denies", "laughs")
    folder.compile(mara(gate(SULKS)), all="story")
    assert folder.module.read_text() == emit(mara(gate(SULKS)))
