import random
import subprocess
import sys
from types import ModuleType

import pytest

from storyc.module.emit import emit
from storyc.module.frame import frame_of
from storyc.module.merge.merging import merge_module
from storyc.module.parse import parse
from storyc.module.read import module_from
from storyc.module.sidecar import Sidecar, dump_sidecar, read_sidecar
from storyc.review.diff.modules import compare_versions
from storyc.review.diff.version import version_of
from storyc.review.turns import holding
from storyc.tree import (
    ANSWERS,
    Branch,
    Chance,
    Character,
    InChapters,
    InState,
    Machine,
    Question,
    Section,
    Statement,
    Transition,
    reach,
    states_of,
)
from storyc_runtime import TurnError, guide, use
from tests.trees import random_full_tree, with_exchanges

SEEDS = range(30)
HIT = Branch(Question("Is Mara hit?"), (Transition("hurt"),))
MARA = Character(
    "Mara",
    (
        Section(
            "Habits",
            (
                Branch(Chance(0.1, "hums"), (Statement("Mara hums."),)),
                Branch(InState("hurt"), (Statement("Mara limps."),)),
                Branch(InChapters(3), (Statement("Mara trusts Finn."),)),
            ),
        ),
        Machine("Health", (HIT,)),
    ),
    chapters=5,
)


def plain(rng):
    return rng.choice("abcdefgh")


def loaded(source):
    module = ModuleType("character")
    exec(source, vars(module))
    return module


def test_every_kind_of_guard_reads_back_from_module_and_sidecar(tmp_path):
    for seed in SEEDS:
        tree = with_exchanges(random_full_tree(seed, variables=seed % 2), seed)
        assert parse(emit(tree).encode()) == tree
        path = tmp_path / "lock.json"
        path.write_text(dump_sidecar(Sidecar(tree, {})), encoding="utf-8")
        assert read_sidecar(path).character == tree


def test_a_running_module_agrees_with_its_tree():
    for seed in SEEDS:
        tree, rng = random_full_tree(seed, plain), random.Random(seed)
        if not frame_of(tree).takes_turn:
            continue
        module = loaded(emit(tree))
        for turn in range(10):
            answers = {letter: rng.choice(ANSWERS) for letter in "abcdefgh"}
            state = rng.choice([None, *states_of(tree)])
            chapter = rng.choice([None, 1, 4, 6])
            with use(lambda scene, question, answers=answers: answers[question]):
                said = module.parse_by_scene(
                    "", state=state, chapter=chapter, seed=turn
                )
            rules = reach(tree, answers.get, holding(tree, "", state, chapter, turn))
            assert said == [rule.statement.text for rule in rules]


def test_modules_with_every_guard_pass_the_linters(tmp_path):
    for seed in SEEDS:
        source = emit(
            with_exchanges(random_full_tree(seed, plain, seed % 2), seed, plain)
        )
        (tmp_path / f"character_{seed}.py").write_text(source, encoding="utf-8")
    ruff = ["ruff", "check", "--isolated", "--select", "E,F,W,B,UP,SIM,C4"]
    for tool in (ruff, ["black", "--check"]):
        done = subprocess.run(
            [sys.executable, "-m", *tool, "."], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout.decode()


def test_a_merge_brings_an_edited_module_to_any_new_tree():
    for seed in SEEDS:
        old, new = (
            with_exchanges(random_full_tree(s, plain, s % 3), s, plain)
            for s in (seed, seed + 1)
        )
        mine = emit(old) + "\n\n# Ours.\nDEBUG = False\n"
        merged = merge_module(mine.encode(), Sidecar(old, {}), new, "m.py", {})
        assert not merged.conflicts
        assert b"# Ours.\nDEBUG = False\n" in merged.source
        assert parse(merged.source) == new
        module, fresh = vars(loaded(merged.source)), vars(loaded(emit(new)))
        assert module.keys() >= {*frame_of(new).imports}
        assert set(module.get("STATES", ())) == set(fresh.get("STATES", ()))
        assert (b"@takes_turn" in merged.source) == frame_of(new).takes_turn


def test_an_edited_transition_and_chance_survive_a_recompile():
    mine = emit(MARA).replace("0.1,", "0.25,").replace("Is Mara hit?", "Is she hit?")
    heals = Branch(Question("Does Mara rest?"), (Transition("well"),))
    new = Character("Mara", (MARA.sections[0], Machine("Health", (HIT, heals))), 6)
    merged = merge_module(mine.encode(), Sidecar(MARA, {}), new, "m.py", {})
    assert not merged.conflicts
    module = loaded(merged.source)
    assert b"chance(0.25," in merged.source
    assert (states_of(new), 6) == (module.STATES, module.CHAPTERS)
    for asked, state in (("Is she hit?", "hurt"), ("Does Mara rest?", "well")):
        with use(lambda scene, question, asked=asked: question == asked):
            assert module.next_state("unactivated", "", "") == state


@pytest.mark.parametrize(
    "old, new",
    [
        ("0.1,", "0.2,"),
        ("in_chapters(3)", "in_chapters(4)"),
        ('return "hurt"', 'return "other"'),
        ("@takes_turn\n", ""),
        ('    "hurt",\n', ""),
        ("chance, ", ""),
    ],
)
def test_diff_sees_a_change_to_a_guard_a_transition_or_the_frame(old, new):
    source = emit(MARA)
    before, after = (
        version_of(module_from(text.encode(), "m.py"))
        for text in (source, source.replace(old, new))
    )
    assert not before.pieces
    assert compare_versions(before, after).status == "changed"


def test_a_chance_comes_up_as_often_as_stated_and_follows_the_seed():
    module = loaded(emit(MARA))

    def draws(seed):
        rng = random.Random(seed)
        return [bool(module.parse_by_scene("", rng=rng)) for _ in range(10_000)]

    first = draws(1)
    assert abs(sum(first) / 10_000 - 0.1) < 0.01
    assert first == draws(1) != draws(2)


def test_guide_passes_the_state_and_the_chapter_on():
    guidance = guide(loaded(emit(MARA)), "", state="hurt", chapter=3)
    assert guidance.statements[-2:] == ["Mara limps.", "Mara trusts Finn."]


@pytest.mark.parametrize(
    "turn, words",
    [
        ({"state": "sad"}, "no state 'sad'. Use 'unactivated', 'hurt', 'other'"),
        ({"chapter": 6}, "no chapter 6. Give 1 to 5"),
        ({"chapter": 0}, "from 1"),
        ({"chapter": "2"}, "from 1"),
    ],
)
def test_an_unknown_state_or_chapter_is_refused(turn, words):
    with pytest.raises(TurnError, match=words):
        loaded(emit(MARA)).parse_by_scene("", **turn)
