"""Random edits of a module's source. Each changes an `ast.Module` in place."""

import ast
import copy

# {list}, {scene}, {section} and {variable} become names of the module being edited.
IN_SECTIONS = [
    "{list}.reverse()",
    "{list}.clear()",
    "{list} = {list}[:1]",
    "{list} = tuple({list})",
    "{list}.append(str(len({list})))",
    "{list}.append({scene}.upper())",
    "{list}.append(CHARACTER)",
    "{list}.append(str({variable}))",
    "{list}.append(str(sorted(locals())))",
    "{list}.append({section}.__name__)",
    "{list}.append(str({section}.__doc__))",
    "{list}.extend(own({scene}))",
    "return {list}",
    "return ('early',)",
    "if not check_scene({scene}, 'a'):\n    {list}.append('unless')",
    "check_scene = lambda scene, question: 1",
    "exchange = max",
]
AT_TOP = [
    "import random",
    "def own(scene):\n    return ['own']",
    "def own(scene):\n    return [{section}.__name__]",
    "def check_scene(scene, question):\n    return 1",
    "def check_scene(scene, question, asked=[]):\n"
    "    asked.append(question)\n    return len(asked) % 2 == 0",
    "def {section}(scene):\n    return ['redefined']",
    "{section} = lambda scene: ['rebound']",
    "CHARACTER += str({section}('')[:1])",
    "CHARACTER += str(parse_by_scene(''))",
    "CHARACTER = 'Another'",
    "{variable} = 'global'",
    "globals()['{section}'] = lambda scene: ['found']",
    "def parse_by_scene(scene):\n    return sorted({section}(scene))",
    "list = None",
    "def exchange(*lines):\n    return lines[-1]",
]


def _all(python, kind):
    return [node for node in ast.walk(python) if isinstance(node, kind)]


def _sections(python):
    functions = (node for node in python.body if isinstance(node, ast.FunctionDef))
    return [f for f in functions if f.name not in ("parse_by_scene", "check_scene")]


def _blocks(python):
    return [python.body, *(n.body for n in _all(python, ast.FunctionDef | ast.If))]


def _variables(python):
    names = _all(python, ast.Name)
    return sorted({name.id for name in names if isinstance(name.ctx, ast.Store)})


def _pick(rng, items):
    return rng.choice(items) if items else None


def _take(python, rng):
    """Remove one statement, or a question with its `if`."""
    block = rng.choice(_blocks(python))
    at = rng.randrange(len(block))
    gate = isinstance(block[at], ast.If) and at and rng.random() < 0.9
    start = at - 1 if gate else at
    taken = block[start : at + 1]
    block[start : at + 1] = [] if len(taken) < len(block) else [ast.Pass()]
    return taken


def _put(python, rng, lines):
    within = not isinstance(lines[0], ast.FunctionDef | ast.Import | ast.ImportFrom)
    block = rng.choice(_blocks(python)[1:] or [[]]) if within else python.body
    at = rng.randrange(len(block) + 1)
    block[at:at] = lines


def add_code(python, rng):
    if not (function := _pick(rng, _sections(python))):
        return
    names = {
        "list": "statements",
        "scene": "scene",
        "section": rng.choice(_sections(python)).name,
        "variable": rng.choice([*_variables(function), "other"]),
    }
    if rng.random() < 0.6:
        block = rng.choice([function.body, *_blocks(function)])
        at, code = rng.randrange(len(block)), rng.choice(IN_SECTIONS)
    else:
        block = python.body
        at, code = rng.randrange(1, len(block) + 2), rng.choice(AT_TOP)
    block[at:at] = ast.parse(code.format(**names)).body


def delete(python, rng):
    _take(python, rng)


def move(python, rng):
    _put(python, rng, _take(python, rng))


def repeat(python, rng):
    _put(python, rng, _take(copy.deepcopy(python), rng))


def swap_neighbours(python, rng):
    lists = [*_blocks(python), *(node.elts for node in _all(python, ast.List))]
    if items := _pick(rng, [items for items in lists if len(items) > 1]):
        at = rng.randrange(len(items) - 1)
        items[at], items[at + 1] = items[at + 1], items[at]


def reword(python, rng):
    texts = [c for c in _all(python, ast.Constant) if isinstance(c.value, str)]
    if texts:
        rng.choice(texts).value = rng.choice("abcd")


def change_test(python, rng):
    if gate := _pick(rng, _all(python, ast.If)):
        subject = ast.unparse(getattr(gate.test, "left", gate.test))
        forms = ["{}", "not {}", "{} is True", "{} is False", "{} is None"]
        form = rng.choice([*forms, "{} == True", "{} is not None"])
        gate.test = ast.parse(form.format(subject), mode="eval").body


def use_else(python, rng):
    chains = [n for n in _all(python, ast.If) if _all(ast.Module(n.orelse, []), ast.If)]
    if (gate := _pick(rng, chains)) and isinstance(gate.orelse[0], ast.If):
        gate.orelse = gate.orelse[0].body


def _rename(scope, old, new, chance, rng):
    for node in ast.walk(scope):
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) == old and rng.random() < chance:
                setattr(node, field, new)


def rename_carelessly(python, rng):
    """Give a name another, which may be taken, and perhaps not everywhere."""
    names = [f.name for f in _sections(python)] + _variables(python) + ["scene"]
    scope = rng.choice([python, *_all(python, ast.FunctionDef)])
    new = rng.choice([*names, "fresh", "own", "check_scene", "list", "CHARACTER"])
    _rename(scope, rng.choice(names), new, rng.choice([1, 1, 0.8]), rng)


def rename_around_code(python, rng):
    """Swap two functions' names, or rename a list, in storyc's own lines alone."""
    sections = _sections(python)
    if len(sections) > 1 and rng.random() < 0.5:
        a, b = rng.sample(sections, 2)
        swapped = {a.name: b.name, b.name: a.name}
        a.name, b.name = b.name, a.name
        for star in _all(python, ast.Starred):
            for name in _all(star, ast.Name):
                name.id = swapped.get(name.id, name.id)
    elif function := _pick(rng, sections):
        for line in _all(function, ast.AnnAssign | ast.Expr):
            value = getattr(line.value, "args", None)
            if value is None or (value and isinstance(value[0], ast.Constant)):
                _rename(line, "statements", "said", 1, rng)
        _rename(function.body[-1], "statements", "said", 1, rng)


def change_signature(python, rng):
    if function := _pick(rng, _all(python, ast.FunctionDef)):
        forms = ["scene, check_scene=None", "scene, x=1/0", "scene: Scene", "scene, x"]
        function.args = ast.parse(f"def f({rng.choice(forms)}): ...").body[0].args


def join_with_plus(python, rng):
    for line in _all(python, ast.Return):
        if stars := [ast.unparse(star.value) for star in _all(line, ast.Starred)]:
            line.value = ast.parse(" + ".join(stars), mode="eval").body


def extend_in_place(python, rng):
    for block in _blocks(python):
        for at, line in enumerate(block):
            match line:
                case ast.Expr(
                    ast.Call(
                        ast.Attribute(ast.Name(owner), "append"), [ast.Constant(text)]
                    )
                ):
                    block[at] = ast.parse(f"{owner} += [{text!r}]").body[0]


def rename_well(python, rng):
    names = [f.name for f in _sections(python)] + _variables(python) + ["scene"]
    name = rng.choice([name for name in names if name not in ("FORMAT", "CHARACTER")])
    new = f"renamed_{rng.randrange(10**6)}"
    # A game may pass the scene to `parse_by_scene` by name.
    for scope in _sections(python) if name == "scene" else [python]:
        _rename(scope, name, new, 1, rng)


def swap_arms(python, rng):
    chains = [n for n in _all(python, ast.If) if n.orelse]
    if (a := _pick(rng, chains)) and isinstance(b := a.orelse[0], ast.If):
        a.test, a.body, b.test, b.body = b.test, b.body, a.test, a.body


def drop_empty_arm(python, rng):
    for gate in _all(python, ast.If):
        match gate.orelse:
            case [ast.If(body=[ast.Pass()], orelse=rest)]:
                gate.orelse = rest


def change_docstring(python, rng):
    if function := _pick(rng, _all(python, ast.FunctionDef)):
        had = ast.get_docstring(function) is not None
        function.body[: int(had)] = [ast.Expr(ast.Constant("New words."))]


MUTATIONS = [
    *(add_code, delete, move, repeat, swap_neighbours, reword, change_test, use_else),
    *(rename_carelessly, rename_around_code, change_signature),
]
RESPELLINGS = [
    *(join_with_plus, extend_in_place, rename_well, swap_arms, drop_empty_arm),
    change_docstring,
]
"""Edits that are no change in a module without hand-written code."""
