import codecs
import textwrap

import pytest

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.limits import MAX_GATE_DEPTH, MAX_MODULE_BYTES
from storyc.module.parse import parse, parse_module
from storyc.tree import Branch, Code, Question, Quote, Section, Statement
from tests.trees import random_tree

HEAD = 'from storyc_runtime import check_scene\nFORMAT = 1\nCHARACTER = "Mara"\n'
ENTRY = "def parse_by_scene(scene):\n    return [*with_finn(scene)]\n"
ASK = 'a = check_scene(scene, "q")\n'
A, B = Statement("a"), Statement("b")
ADD_A, ADD_B = 'statements.append("a")', 'statements.append("b")'
Q = Question("q")


def module(body, entry=ENTRY):
    function = f"def with_finn(scene):\n{textwrap.indent(body, '    ')}\n"
    return (HEAD + function + entry).encode()


def block(lines):
    source = module(f"statements = []\n{lines}\nreturn statements")
    return parse(source).sections[0].body


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ('statements += ["a", "b"]', (A, B)),
        ("statements.extend(['a', 'b'])", (A, B)),
        ('statements.append("a" \'b\'\n  "c")', (Statement("abc"),)),
        (f"# my note\n{ADD_A}  # another", (A,)),
        (f'# "hi" (One)\n# my note\n{ADD_A}', (Statement("a", Quote("hi", "One")),)),
        (
            'statements += [\n "a",\n # "hi"\n "b",\n]',
            (A, Statement("b", Quote("hi"))),
        ),
        (f"{ASK}if a is False:\n  {ADD_A}", (Branch(Q, no=(A,)),)),
        (f"{ASK}if a:\n  {ADD_A}", (Branch(Q, yes=(A,)),)),
        (
            f"{ASK}if a is None: {ADD_A}\nelif a == True: {ADD_B}",
            (Branch(Q, yes=(B,), unknown=(A,)),),
        ),
        (
            f"{ASK}if a is True: ...\nelif a is False: pass\nelse: {ADD_B}",
            (Branch(Q, unknown=(B,)),),
        ),
        (f'if check_scene(scene, "q") is True:\n  {ADD_A}', (Branch(Q, yes=(A,)),)),
        (f"{ASK}if a is True: {ADD_A}\n" * 2, (Branch(Q, yes=(A,)),) * 2),
        (
            f"{ASK}if a is True:\n  # why\n  print( 1 )\n  {ADD_A}",
            (Branch(Q, yes=(Code("print( 1 )"), A)),),
        ),
    ],
)
def test_an_edit_with_a_clear_meaning_is_understood(lines, expected):
    assert block(lines) == expected


@pytest.mark.parametrize(
    "lines",
    [
        f"{ASK}if a:\n    {ADD_A}\nelse:\n    {ADD_B}",
        f"{ASK}if a is True:\n    {ADD_A}\nelse:\n    {ADD_B}",
        f"{ASK}if not a:\n    {ADD_A}",
        f"{ASK}if a is not True:\n    {ADD_A}",
        f"{ASK}if a is True and scene:\n    {ADD_A}",
        f"{ASK}if a is True:\n    {ADD_A}\nelif a is True:\n    {ADD_B}",
        f"{ASK}if a is True:\n    {ADD_A}\nelif b is False:\n    {ADD_B}",
        f"{ASK}a = True\nif a is True:\n    {ADD_A}",
        f"{ASK}if a is True:\n    {ADD_A}\nprint(a)",
        f"{ASK}if a is True:\n    statements.append(f'{{a}}')",
        f"global a\n{ASK}if a is True:\n    {ADD_A}",
        f'if check_scene(scene[-9:], "q") is True:\n    {ADD_A}',
        f'if check_scene(scene, f"q") is True:\n    {ADD_A}',
        'if check_scene(scene, "q"):\n    pass\nelif check_scene(scene, "r"):\n    1',
        f"{ADD_A}; print()",
        'statements.append(b"a")',
        'statements += "ab"',
        'statements += [*"ab"]',
        'others.append("a")',
        "statements = ['a']",
    ],
)
def test_any_other_edit_is_kept_whole_as_code(lines):
    assert "\n".join(node.source for node in block(lines)) == lines


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('out = ["a"]\nout.append("b")\nreturn out', (A, B)),
        ('return ["a", "b"]', (A, B)),
        ("import os\nout = ['a']\nreturn out", (Code("import os"), A)),
        (f"statements = []\n{ADD_A}", (Code("statements = []"), Code(ADD_A))),
        ("out = ['a']\nreturn out[1:]", (Code("out = ['a']"), Code("return out[1:]"))),
    ],
)
def test_a_function_has_rules_only_if_it_returns_its_list(body, expected):
    assert parse(module(body)).sections == (Section("With finn", expected),)


def test_a_decorated_function_is_code():
    source = module('return ["a"]').replace(b"def with", b"@mine\ndef with")
    code = Code('@mine\ndef with_finn(scene):\n    return ["a"]')
    assert parse(source).sections[0].body == (code,)


def test_a_topic_is_the_first_line_of_a_longer_docstring():
    source = module('"""\nAt sea\n\nMy notes.\n"""\nreturn []')
    assert parse(source).sections == (Section("At sea"),)


def test_sections_are_those_that_the_entry_calls_in_its_order():
    others = "def unused(s): return ['b']\ndef voice(s): return ['b']\n"
    entry = "def parse_by_scene(s, *, seed=0): return voice(s) + with_finn(s)\n"
    parsed = parse_module(module('return ["a"]', others + entry))

    assert parsed.character.sections == (
        Section("Voice", (B,)),
        Section("With finn", (A,)),
    )
    assert [parsed.syntax.code_for_node(node) for node in parsed.rest] == [
        *HEAD.splitlines(keepends=True),
        "def unused(s): return ['b']\n",
    ]


def test_a_hand_written_entry_shows_in_the_tree_as_code():
    entry = "def parse_by_scene(scene):\n    return with_finn(scene)[:1]"
    assert parse(module('return ["a"]', entry)).sections == (
        Section("With finn", (A,)),
        Section("parse_by_scene", (Code(entry),)),
    )


def test_each_node_knows_its_place_in_the_source():
    source = module(f"statements = []\n{ASK}if a is None:\n {ADD_A}\nreturn statements")
    parsed = parse_module(source)
    (gate,) = parsed.sections[0].body
    (arm,) = gate.arms

    assert parsed.syntax.bytes == source
    assert [parsed.positions[line].start.line for line in gate.lines] == [6, 7]
    assert arm.answer is None
    start = parsed.positions[arm.body[0].literal].start
    assert (start.line, start.column) == (8, 23)


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    sources = [emit(random_tree(seed)).encode() for seed in range(5)]
    for source in [*sources, module('if x:\n    y = """1\n2"""')]:
        assert parse(codecs.BOM_UTF8 + source.replace(b"\n", b"\r\n")) == parse(source)


def test_parsing_never_runs_the_module(tmp_path):
    parse(module("return []") + f"open({str(tmp_path / 'ran')!r}, 'w')".encode())
    assert not list(tmp_path.iterdir())


def nested_gates(depth):
    gates = [f'{" " * at}if check_scene(scene, "q"):\n' for at in range(depth)]
    return module(f"out = []\n{''.join(gates)}{' ' * depth}pass\nreturn out")


BAD_MODULES = {
    "syntax": (module("return ["), r"m\.py:\d+: not valid Python"),
    "conflict": (module("return []") + b"<<<<<<< HEAD\n", r"m\.py:8: not valid"),
    "binary": (b"\x00\xff\xfe", "not valid Python"),
    "latin-1": (module("return []") + b"# \xe9\n", "not valid Python"),
    "empty": (b"", "not a character module"),
    "no entry": (HEAD.encode(), "a function `parse_by_scene`"),
    "newer": (b"\nFORMAT = 3", r"m\.py:2: .* Upgrade storyc"),
    "large": (b"#" * (MAX_MODULE_BYTES + 1), "too large"),
    "gates": (nested_gates(MAX_GATE_DEPTH + 1), r"m\.py:26: .* too deeply"),
    "sum": (module("return " + "1 + " * 100_000 + "1"), "too deeply"),
    "calls": (module("return f" + "()" * 500), "too deeply"),
    "brackets": (module("return " + "(" * 150 + "1" + ")" * 150), "too deeply"),
    "or": (module("return " + "a or " * 20_000 + "a"), "too deeply"),
    "strings": (module("return " + "'a' " * 20_000), "too deeply"),
}


@pytest.mark.parametrize("kind", BAD_MODULES)
def test_a_file_that_cannot_be_read_gets_a_clear_error(kind):
    source, message = BAD_MODULES[kind]
    with pytest.raises(StorycError, match=message):
        parse(source, "m.py")
