import ast
import importlib
import random
import sys

import pytest

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.limits import MAX_GATE_DEPTH
from storyc.module.literals import example_comment, read_example
from storyc.module.names import module_filename
from storyc.module.parse import parse
from storyc.tree import Branch, Character, Code, Question, Quote, Section, Statement
from tests.benchmarks.codegen import ROOT, failures
from tests.trees import BIDI, random_text, random_tree, with_exchanges

DENIES = Statement(
    "Mara denies it.", Quote("I was not worried. I was counting.", "The Storm")
)
TEASED = Branch(
    Question("Has someone just teased Mara?"),
    yes=(DENIES,),
    unknown=(Statement("If someone has just teased Mara, Mara denies it."),),
)


def mara(*body, topic="Personality"):
    return Character("Mara", (Section(topic, body),))


def test_random_modules_pass_every_check_and_a_spoilt_one_fails_them_all():
    trees = [with_exchanges(random_tree(seed), seed) for seed in range(30)]
    sources = [emit(tree) for tree in trees]
    spoilt = emit(mara(TEASED)).replace("is True", "is  False")
    spoilt += "match missing:\n    case 1:\n        pass\n"

    found = failures([*trees, mara(TEASED)], [*sources, spoilt])

    assert found == dict.fromkeys(found, [len(trees)])


def test_the_manual_shows_the_module_as_it_is_emitted():
    tree = mara(Statement("Mara gives orders."), TEASED)
    manual = (ROOT / "docs/modules.md").read_text(encoding="utf-8")
    assert f"```python\n{emit(tree)}```" in manual


def test_names_come_from_the_writers_words_and_shadow_nothing():
    labels = ["by Finn", "by Finn", "class", "list", "with Finn", "3 times", "?", "ﬁn"]
    gates = [Branch(Question("Is it?", label)) for label in [*labels, "fin"]]
    function = ast.parse(emit(mara(*gates, topic="With Finn"))).body[-2]

    assert function.name == "with_finn"
    assert [n.targets[0].id for n in function.body if isinstance(n, ast.Assign)] == [
        *("by_finn", "by_finn_2", "class_answer", "list_answer", "with_finn_2"),
        *("answer_3_times", "answer", "fin", "fin_2"),
    ]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Arisa", "arisa"),
        ("Mr. O'Brien", "mr_obrien"),
        ("Zoë", "zoe"),
        ("ありが", "ありが"),
        ("../../Ｘ", "x"),
        ("???", "u3f_u3f_u3f"),
    ],
)
def test_a_file_name_is_the_characters_name_in_lower_case(name, stem):
    assert module_filename(name) == f"character_{stem}.py"


def test_any_name_gives_a_file_that_an_import_statement_finds(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    rng = random.Random(0)
    for name in ["𠮷" * 300, *(random_text(rng) for _ in range(200))]:
        path = tmp_path / module_filename(name)
        path.write_text("FOUND = True")
        importlib.invalidate_caches()
        found = {}
        exec(f"from {path.stem} import FOUND", found)
        del sys.modules[path.stem]
        assert found["FOUND"]


def test_long_names_that_differ_at_the_end_give_different_files():
    assert module_filename("la " * 30 + "one") != module_filename("la " * 30 + "two")


def test_an_ordinary_example_is_quoted_without_escapes():
    text = 'She said "we\'re #1" 👩\u200d🚀 有咲 می\u200cروم; my type: tall'
    assert example_comment(Quote(text, "Act (2)")) == f'# "{text}" (Act (2))'


@pytest.mark.parametrize(
    "trap", [*BIDI, "\r", "\u2028", "# noqa", "fmt: skip", "# type:", "isort: skip"]
)
def test_an_example_cannot_steer_a_tool_or_an_editor(trap):
    assert trap not in example_comment(Quote(f"a {trap} b", f"c {trap} d"))


def test_any_example_is_read_back_from_its_comment():
    rng = random.Random(0)
    for _ in range(5000):
        quote = Quote(random_text(rng), random_text(rng))
        assert read_example(example_comment(quote)) == quote


def test_hand_written_code_is_printed_as_it_is():
    loop = Code("for teased in  'ab':\n    statements.append('''x\n y''')  # mine")
    tree = mara(Branch(TEASED.guard, yes=(loop,)))
    source = emit(tree)

    assert "        for teased in  'ab':\n" in source
    assert "'''x\n y''')  # mine\n" in source
    assert parse(source.encode()) == tree


def test_the_deepest_tree_that_is_emitted_can_be_read_back():
    node = DENIES
    for _ in range(MAX_GATE_DEPTH):
        node = Branch(TEASED.guard, unknown=(node,))
    assert parse(emit(mara(node)).encode()) == mara(node)
    with pytest.raises(StorycError, match="nest more than"):
        emit(mara(Branch(TEASED.guard, yes=(node,))))
