"""What check finds and mends in hand-edited code, and what it leaves alone."""

import itertools
import random
import runpy
import shutil
import textwrap

import pytest

from storyc.learn.prune import prune
from storyc.module.emit import emit
from storyc.module.sidecar import sidecar_path
from storyc.review.check import check_modules
from storyc.tree import ANSWERS
from storyc_runtime import FixedAnswers, use
from tests.example import FORMAT_1
from tests.trees import random_text, random_tree

MODULE = """\
from storyc_runtime import check_scene

FORMAT = 1
CHARACTER = "Mara"


def own(scene: str) -> list[str]:
    s: list[str] = []
    a = check_scene(scene, "A?")
{}


def parse_by_scene(scene: str) -> list[str]:
    return [*own(scene)]
"""
B = 'b = check_scene(scene, "B?")\n'
X, Y, Z = (f's.append("Mara does {each}.")' for each in "xyz")


@pytest.fixture
def write(tmp_path):
    def module(body, end="\nreturn s"):
        path = tmp_path / "character_mara.py"
        source = MODULE.format(textwrap.indent(body + end, "    "))
        path.write_text(source, encoding="utf-8")
        return path

    return module


def codes(path, **options):
    return [str(each.code) for each in check_modules(path, **options).findings]


FAULTS = {
    "lumped-answers": [
        f"if a: {X}",
        f"if a: {X}\nelse: {Y}",
        f'if check_scene(scene, "B?"): {X}',
        f'if check_scene(scene, f"Is {{len(s)}} odd?"): {X}',
        f"if not a: {X}",
        f"if not a: {X}\nelse: {Y}",
        f"if a is not True: {X}",
        f"if not a: {X}\nelif a is None: pass",
        f"if a != False: {X}",
        f"if not a is True: {X}",
        f"if a is True: {X}\nelse: {Y}",
        f"if a is False: {X}\nelse: {Y}",
        f"if a is None: {X}\nelse: {Y}",
        f"{B}if a is True and not b: {X}",
        's.append("Mara nods." if a else "Mara frowns.")',
    ],
    "repeated": [
        f"if a is True: {X}\nelif a == True: {Y}",
        f"if a is True:\n    {X}\n    {X}",
        f"if a is True: {X}\nif a is True: {X}",
    ],
    "unreachable": [
        f"if a is True:\n    if a is False: {X}",
        f"if a is True:\n    if a is True: {X}",
        f'if a is True:\n    b = check_scene(scene, "A?")\n    if b is None: {X}',
        f"if a is True: return s\nif a is True: {X}",
        f"if a is True: {X}\nelif a is False: {Y}\nelif a is None: pass\nelse: {Z}",
        f"if a is True:\n    return s\n    {X}",
        f"return s\n{X}",
        f"if False: {X}",
    ],
    "wrong-answer": [
        f"if a is True: {X}\n{B}if a is True: {Y}",
        f"if a is True: {X}\n{B}if b is True: {Y}\nelif a is False: {Z}",
        f"if a is True:\n    {B}    if a is True: {Y}\n    elif b is False: {Z}",
    ],
    "undefined-name": [
        f"if c is True: {X}",
        'statments.append("Mara nods.")',
        f"if a is True:\n    {B}if b is True: {X}",
    ],
    "bad-statement": [
        "s.append()",
        's.append("A.", "B.")',
        's += "A."',
        's.extend("A.")',
    ],
    "missing-return": ["if a is None: return", "if a is None: return None"],
}
SOUND = [
    f"if a is True: {X}",
    f"if a is True: {X}\nelse: pass",
    f"if a is True: {X}\nelif a is None: {Y}\nelse: {Z}",
    f"if a is None: {X}\nelif a: {Y}\nelse: {Z}",
    f"if a: {X}\nelif a is False: {Y}\nelse: {Z}",
    f"if a is None: return s\nif not a: {X}",
    f"if a is not None and not a: {X}",
    f"if a is not None:\n    if a: {X}\n    else: {Y}",
    f"if a is True: {X}\nelse:\n    {Y}\n    if a is None: {Z}",
    f"if a in (False, None): {X}",
    f"if a is False or a is None: {X}",
    f"{B}if a is True: {X}\nelif b is True: {Y}",
    f"if a is True: {X}\n{B}if b is True: {Y}\nelif a is True: {Z}",
    f"if a is True: {X}\n{B}if a is True:\n    if b is True: {Y}",
    f"if a is True: {X}\n{B.replace('b', 'a')}if a is True: {X}",
    f"if a is True:\n    {B}if a is True:\n    if b is True: {X}",
    f"if a is True:\n    a = len(scene) > 9\n    if a is False: {X}",
    f"a = bool(scene)\nif not a: {X}",
    f'if a is True:\n    if check_scene(scene[-9:], "A?") is False: {X}',
    f"if len(scene) > 9: {X}\nelif len(s): {X}\nelse: {Y}",
    f"for _ in scene:\n    if a is True: continue\n    {X}",
    f"match a:\n    case None: return s\nif not a: {X}",
    f"for _ in (1,):\n    if a is None: return s\nif not a: {X}",
    f"if a is None or not scene: return s\nif a is True: {X}\nelse: {Y}",
    f"if a is True:\n    {B}if a is True and b is True: {X}",
    's += [] if a is None else ["Mara nods."] if a else []',
    f"if a: {X}  # storyc: ignore[lumped-answers]",
    f"# storyc: ignore[repeated, lumped-answers]\nif (\n    a\n): {X}",
]


@pytest.mark.parametrize(
    ("code", "body"), [(code, body) for code in FAULTS for body in FAULTS[code]]
)
def test_a_fault_is_reported_once_under_its_own_code(write, code, body):
    assert codes(write(body)) == [code]


@pytest.mark.parametrize("body", SOUND)
def test_sound_code_is_left_alone(write, body):
    assert codes(write(body)) == []


@pytest.mark.parametrize(
    ("body", "returns"),
    [
        ("if a is True: return s\nelif a is False: return s", False),
        (
            "if a is True: return s\nif a is False: return s\nif a is None: return s",
            True,
        ),
        ("try: return s\nexcept OSError: return []", True),
        ("if len(scene) > 9: return s", False),
        (f"for _ in scene: {X}", False),
        ("if a is True or a is None: return s\nif a is False: return s", True),
        ("match a:\n    case None: return s\n    case _: return []", True),
        (f"{B}if a is None:\n    if b is None: return s", False),
        (
            f"{B}if a is None:\n    if b is None: return s\n"
            "if a in (True, False): return s\nif b in (True, False): return s",
            True,
        ),
        ("while True: return s", True),
        ("with open(scene): return s", True),
    ],
)
def test_a_return_is_missing_only_if_some_way_lacks_one(write, body, returns):
    assert codes(write(body, end="")) == ([] if returns else ["missing-return"])


def test_a_comment_silences_only_its_own_code_and_line(write):
    body = f"if a: {X}  # storyc: ignore[repeated]\n"
    body += f"if a: {Y}  # storyc: ignore[lumped-answers]\nif a: {Z}\n"
    body += 'if a: s.append("# storyc: ignore[lumped-answers]")'
    assert [each.line for each in check_modules(write(body)).findings] == [10, 12, 13]


def test_a_column_counts_characters_and_a_fix_lands_after_them(write):
    path = write(f'if len("有咲") and a: {X}')
    assert check_modules(path).findings[0].column == 22
    assert codes(path, fix=True) == []
    assert 'if len("有咲") and a is True: ' in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "found"),
    [
        ("[*own(scene)]", "[]", ["unused-section"]),
        ("[*own(scene)]", "own(scene) + own(scene)", ["repeated"]),
        ("[*own(scene)]", "[x for f in (own,) for x in f(scene)]", []),
        ("return [*own", "[*own", ["missing-return"]),
        ("def parse", "def own(scene):\n    return []\ndef parse", ["repeated"]),
        ("def parse", "def size(scene):\n    print(len(scene))\ndef parse", []),
    ],
)
def test_each_section_is_joined_once(write, old, new, found):
    path = write(X)
    path.write_text(path.read_text().replace(old, new))
    assert codes(path) == found


@pytest.mark.parametrize("body", FAULTS["lumped-answers"])
def test_fixing_a_condition_never_changes_what_the_module_gives(write, body):
    def behaviour():
        entry, given = runpy.run_path(str(path))["parse_by_scene"], []
        for a, b in itertools.product(ANSWERS, repeat=2):
            with use(FixedAnswers({"A?": a}, default=b)):
                given.append(entry("Tib: Hello."))
        return given

    path = write(body)
    before = behaviour()
    report = check_modules(path, fix=True)
    assert behaviour() == before
    assert len(report.fixed) + len(report.findings) == 1


@pytest.mark.parametrize("seed", range(40))
def test_a_freshly_emitted_module_is_clean(tmp_path, seed):
    numbers = itertools.count()

    def distinct(rng: random.Random):
        return f"{random_text(rng)}{next(numbers)}"

    path = tmp_path / "character_x.py"
    path.write_text(emit(prune(random_tree(seed, distinct))), encoding="utf-8")
    assert check_modules(path).findings == ()


def slip(rng, lines):
    """Delete, copy, move, indent or misword one line."""
    at, to = rng.randrange(len(lines)), rng.randrange(len(lines))
    line = lines.pop(at)
    swaps = [(" is True", ""), ("False", "None"), ("tends to", "will"), ("just ", "")]
    match rng.randrange(8):
        case 0:
            lines[at:at] = [line, line]
        case 1:
            lines.insert(to, line)
        case 2:
            lines.insert(at, f"    {line}")
        case 3 | 4 | 5 | 6:
            lines.insert(
                at,
                line.replace(*rng.choice([s for s in swaps if s[0] in line] or swaps)),
            )


def guidance_for_sure_answers(path):
    """Return what the module gives for all yes and for all no, or None if it fails."""
    given = []
    try:
        for answer in (True, False):
            with use(FixedAnswers({}, default=answer)):
                given.append([*runpy.run_path(str(path))["parse_by_scene"]("Tib: Hi.")])
    except (SyntaxError, NameError, TypeError, KeyError):
        return None
    return given


@pytest.mark.parametrize("seed", range(60))
def test_after_random_slips_a_fix_is_final_and_a_clean_module_runs(tmp_path, seed):
    rng = random.Random(seed)
    original, path = FORMAT_1 / "character_odo.py", tmp_path / "character_odo.py"
    if seed % 2:
        shutil.copy(sidecar_path(original), tmp_path)
    lines = original.read_text(encoding="utf-8").splitlines(keepends=True)
    for _ in range(3):
        slip(rng, lines)
    path.write_text("".join(lines), encoding="utf-8")
    before = guidance_for_sure_answers(path)
    report = check_modules(path, fix=True)
    after = guidance_for_sure_answers(path)
    assert before in (None, after)
    assert after or report.findings
    again = check_modules(path, fix=True)
    assert (again.fixed, again.findings) == ((), report.findings)
    assert "not-fixed" not in [each.code for each in report.findings]
