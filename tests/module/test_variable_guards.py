import itertools
import random
from dataclasses import replace

import pytest

from storyc import StorycError, compile_story
from storyc.module.emit import emit
from storyc.module.merge.merging import merge_module
from storyc.module.parse import parse
from storyc.module.read import module_from
from storyc.module.sidecar import Sidecar
from storyc.project import find_project
from storyc.review.check import check_modules
from storyc.review.diff.modules import compare_versions
from storyc.review.diff.version import version_of
from storyc.tree import Character, Code, Section, Statement, nodes_of, reach, under
from storyc.variables import Comparison
from storyc_runtime import use
from storyc_runtime.turns import Turn
from tests.module.test_guards import loaded, plain
from tests.trees import random_full_tree, random_values

TRUSTING = under([Comparison("trust", ">=", 3)], (Statement("Mara confides."),))
MARA = Character(
    "Mara",
    (Section("Ways", (Statement("Mara steers."), *TRUSTING)),),
    variables=(("met", False), ("route", ""), ("trust", 0)),
)
END = "    return statements\n"
TESTS = [
    *("MET", "TRUST", "not ROUTE", "MET is False", "MET != False", "3 <= TRUST"),
    *("1 < TRUST <= 3", "TRUST > -1", 'ROUTE in ("a", "b")', 'ROUTE not in ["a"]'),
]


def with_lines(*lines, source=None):
    text = "".join(f"    {line}\n" for line in lines)
    for name in ("met", "route", "trust"):
        text = text.replace(name.upper(), f'variable("{name}")')
    return (source or emit(MARA)).replace(END, text + END, 1)


def said_by(tree, values):
    turn = Turn("unactivated", None, "", {**dict(tree.variables), **values})
    rules = reach(tree, lambda question: True, lambda guard: guard.holds(turn))
    return [rule.statement.text for rule in rules]


def merged(source, old, new):
    result = merge_module(source.encode(), Sidecar(old, {}), new, "m.py", {})
    assert not result.conflicts
    return result.source.decode()


def random_chain(rng):
    def condition(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice(TESTS)
        form = rng.choice(["{} and {}", "({} or {})", "not ({} and {})"])
        return form.format(condition(depth - 1), condition(depth - 1))

    heads = [f"if {condition(1)}", f"elif {condition(1)}", "else"]
    heads = heads[: rng.randrange(1, 4)]
    return [f'{head}: statements.append("{n}")' for n, head in enumerate(heads)]


def test_a_running_module_agrees_with_its_tree_for_any_values():
    for seed in range(20):
        tree = random_full_tree(seed, plain, variables=True)
        module, rng = loaded(emit(tree)), random.Random(seed)
        for _ in range(10 if tree.variables else 0):
            values = random_values(tree, rng)
            with use(lambda scene, question: True):
                said = module.parse_by_scene("", variables=values)
            assert said == said_by(tree, values)


def test_and_or_and_elif_are_read_as_python_runs_them_and_merge_untouched():
    learned = replace(MARA, sections=(Section("Ways", (*TRUSTING, Statement("New."))),))
    for seed in range(30):
        chain = random_chain(random.Random(seed))
        source = with_lines(*chain)
        tree, module = parse(source.encode()), loaded(source)
        assert not any(isinstance(x, Code) for x in nodes_of(tree.sections[0].body))
        for each in itertools.product([True, False], ["", "a", "b"], range(-1, 5)):
            values = dict(zip(("met", "route", "trust"), each, strict=True))
            assert module.parse_by_scene("", variables=values) == said_by(tree, values)
        after = merged(source, MARA, learned)
        assert with_lines(*chain, source=END).removesuffix(END) in after
        assert "New." in after and "steers" not in after


@pytest.mark.parametrize(
    "test",
    ["TRUST == True", "TRUST + 1 > 2", "MET and scene", " or ".join(["MET"] * 30)],
)
def test_a_condition_that_the_tree_cannot_hold_stays_code(test):
    tree = parse(with_lines(f"if {test}: pass").encode())
    assert isinstance(tree.sections[0].body[-1], Code)


@pytest.mark.parametrize("comment", ["", "  # Ours."])
def test_a_merge_keeps_the_writers_defaults_and_updates_its_own(comment):
    mine = emit(MARA).replace(
        '"route": "",', f'"route": "north",{comment}\n    "x": 1,'
    )
    new = replace(MARA, variables=(("met", 0), ("new", 2.5), ("trust", 1)))
    source = merged(mine, MARA, new)
    wanted = {"met": 0, "new": 2.5, "route": "north", "trust": 1, "x": 1}
    assert repr(sorted(loaded(source).VARIABLES.items())) == repr([*wanted.items()])
    assert comment in source


def test_the_table_the_import_and_the_decorator_go_with_the_last_guard():
    bare = Character("Mara", (Section("Ways", (Statement("Mara steers."),)),))
    source = merged(emit(MARA) + "# Ours.\n", MARA, bare)
    assert not any(x in source for x in ("VARIABLES", "import", "takes_turn"))
    module = loaded(merged(source, bare, MARA))
    assert module.parse_by_scene("", variables={"trust": 3})[-1] == "Mara confides."


def test_a_hand_edit_needs_only_the_if_and_follows_the_projects_default(tmp_path):
    script, path = tmp_path / "script.txt", tmp_path / "out" / "character_mara.py"
    lines = (f"Mara: Start engine {n}, would you?\nOdo: Aye.\n" for n in range(40))
    script.write_text("".join(lines))

    def compiled(default):
        (tmp_path / "storyc.toml").write_text(f"[variables]\ntrust = {default}\nx = 1")
        compile_story(script, ["Mara"], path.parent, find_project(tmp_path).settings)
        return path.read_text()

    fresh = compiled(0)
    assert "VARIABLES" not in fresh
    mine = "def mine(scene):\n    statements = []\n" + END
    mine = with_lines('if TRUST > 2: statements.append("Hi.")', source=mine)
    path.write_text(fresh.replace("return [", "return [*mine(scene), ") + mine)
    module = loaded(compiled(0))
    assert module.VARIABLES == {"trust": 0}
    assert "Hi." in module.parse_by_scene("", variables={"trust": 3})
    assert "Hi." not in module.parse_by_scene("")
    assert "Hi." in loaded(compiled(5)).parse_by_scene("")


@pytest.mark.parametrize("entry", ["a = [1]", "a = nan", "a.b = 1", "a = 2020-01-01"])
def test_a_default_that_no_variable_can_hold_is_refused(tmp_path, entry):
    (tmp_path / "storyc.toml").write_text(f"seed = 1\n[variables]\n{entry}")
    with pytest.raises(StorycError, match=r"storyc.toml:2: variables: 'a' is"):
        find_project(tmp_path)


@pytest.mark.parametrize(
    "old, new, changed",
    [
        ('"trust": 0', '"trust": 4', True),
        ('"met": False', '"met": 0', True),
        ('    "trust": 0,\n', "", True),
        (">= 3", ">= 4", True),
        ('"trust": 0,', '"trust": 0,  # Ours.', False),
    ],
)
def test_diff_sees_a_changed_default_or_test(old, new, changed):
    before, after = (
        version_of(module_from(text.encode(), "m.py"))
        for text in (emit(MARA), emit(MARA).replace(old, new))
    )
    assert not before.pieces
    assert (compare_versions(before, after).status == "changed") == changed


@pytest.mark.parametrize(
    "lines, words",
    [
        (['if variable("trsut"): pass'], 'unknown-variable: "trsut"*mean "trust"?'),
        (['if variable("gold"): pass'], "unknown-variable*storyc compile"),
        (['if MET and ROUTE in ("a", 2): pass'], 'wrong-kind: "route" is a string'),
        (["if TRUST > ROUTE: pass"], "wrong-kind"),
        (["if TRUST > 3:", "    if TRUST <= 2: pass"], 'unreachable*"trust"'),
        (["if TRUST > 1: pass", "elif TRUST > 5: pass"], "unreachable"),
        (["if TRUST > 1:", "    if TRUST < 2: pass"], ""),
        (['x = check_scene(scene, "Is gold 3 or more?")'], "asked-variable"),
        (['x = check_scene(scene, "Is Odo\'s trust above 2?")'], "asked-variable"),
        (['x = check_scene(scene, "Does Mara trust 2 of them?")'], ""),
        (['x = check_scene(scene, "Has Mara met Odo?")'], ""),
    ],
)
def test_check_finds_faults_in_variables(tmp_path, lines, words):
    path = tmp_path / "character_mara.py"
    path.write_text(with_lines(*lines).replace("import ", "import check_scene, "))
    found = [*map(str, check_modules(path, variables={"gold": 0}).findings)]
    assert len(found) == bool(words)
    assert all(part in "".join(found) for part in words.split("*"))
