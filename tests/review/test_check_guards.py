import pytest

from storyc.module import write as recompile
from storyc.module.emit import emit
from storyc.review.check import Flaw, check_modules
from storyc.tree import Branch, Chance, Character, Question, Section, Statement
from storyc_runtime import use
from tests.stateful import MARA, by_word, write
from tests.trees import random_full_tree, with_exchanges

# A random tree does repeat itself, and does shut its own arms and states off.
MAY_BE_TRUE = {
    Flaw.REPEATED,
    Flaw.UNREACHABLE,
    Flaw.UNREACHABLE_STATE,
    Flaw.BAD_CHAPTERS,
}
LATE = "    if in_chapters(3):"
BLOW = (
    '    if check_scene(action, "Is there a blow?") is True:\n        return "hurt"\n'
)


def codes(path):
    return [str(finding.code) for finding in check_modules(path).findings]


def test_nothing_that_storyc_emits_is_called_lumped_stale_or_unused(tmp_path):
    for seed in range(30):
        path = write(
            tmp_path, with_exchanges(random_full_tree(seed, variables=seed % 2), seed)
        )
        assert set(codes(path)) <= MAY_BE_TRUE, seed


def test_a_none_arm_may_restate_a_rule_that_a_chance_holds_back(tmp_path):
    lucky = Branch(Chance(0.5, "hums"), (Statement("Mara hums."),))
    unsure = Statement("If it is late, Mara hums.")
    body = (Branch(Question("Is it late?"), (lucky,), (), (unsure,)),)
    source = emit(Character("Mara", (Section("Ways", body),)))
    path = tmp_path / "character_mara.py"
    path.write_text(source)
    assert codes(path) == []
    path.write_text(source.replace('"Mara hums."', '"Mara sings."'))
    assert codes(path) == ["stale-none-arm"]


@pytest.mark.parametrize(
    "old, new, found",
    [
        ("", "", []),
        ("0.1,", "10,", ["bad-chance"]),
        ("0.1,", "-0.1,", ["bad-chance"]),
        ("0.1,", "1 / 10,", []),
        ("0.1,", "FORMAT / 10,", []),
        ("(1, 2)", "(2, 1)", ["bad-chapters"]),
        ("(1, 2)", "(first=0)", ["bad-chapters"]),
        (LATE, "    elif in_chapters(3):", []),
        (LATE, "    elif in_chapters(4):", ["bad-chapters"]),
        (LATE, "    elif in_chapters(2, 2):", ["bad-chapters"]),
        (LATE, "    elif in_chapters(1, 2):", ["repeated"]),
        (LATE, '    elif chance(2, "x") and FORMAT:', ["bad-chance"]),
        (LATE, '    elif in_state("sore"):', ["unknown-state"]),
        ("@takes_turn\n", "", ["missing-turn"]),
        ("    return state\n", "", ["missing-return"]),
        ('return "well"', 'return "wel"', ["unreachable-state", "unknown-state"]),
        (BLOW, "", ["unreachable-state"] * 2),
        (
            BLOW,
            '    elif state == "well":\n        return "hurt"\n',
            ["unreachable-state"] * 2,
        ),
        (
            BLOW,
            '    elif state in ("well", "unactivated"):\n        return "hurt"\n',
            [],
        ),
        (
            BLOW,
            '    elif state != "well":\n        return "hurt" if scene else state\n',
            [],
        ),
        (BLOW, "    elif scene:\n        return action\n", []),
    ],
)
def test_an_edit_to_a_guard_or_the_machine_is_judged(tmp_path, old, new, found):
    path = write(tmp_path)
    assert old in emit(MARA)
    path.write_text(emit(MARA).replace(old, new), "utf-8")
    assert codes(path) == found


def test_a_story_is_replayed_with_its_states_and_chapters(
    storyc, tmp_path, monkeypatch
):
    from storyc.review.check.evidence import Scales, Weighed

    monkeypatch.setattr(Scales, "by_model", lambda *given: Weighed(None))

    def fired(path):
        with use(by_word):
            run = storyc("check", path, "--story", tmp_path / "ferry.txt")
        return [row.split()[1] for row in run.stdout.splitlines()[3:6]]

    path = write(tmp_path)
    assert fired(path) == ["2", "4", "1"]
    path.write_text(emit(MARA).replace('return "hurt"', "return action"), "utf-8")
    assert fired(path) == ["?", "4", "1"]


def test_a_fix_waits_for_a_compile_in_the_same_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(recompile, "LOCK_WAIT_SECONDS", 0)
    path = write(tmp_path)
    path.write_text(emit(MARA).replace("    return statements\n", "", 1), "utf-8")
    with recompile.locked(tmp_path):
        report = check_modules(path, fix=True)
    assert not report.fixed and "another compile" in report.findings[0].message
    assert check_modules(path, fix=True).fixed
