import ast
import sys
from functools import cache
from graphlib import TopologicalSorter

from tests.example import ROOT

# A part may import from its own row and those above. A new part needs a place here.
LAYERS = [
    "variables guards tree clauses",
    "errors cache progress saving settings workers",
    "story",
    "project casting llm",
    "nlp",
    "learn",
    "module",
    # The compile, which may use neither review nor evaluate.
    "learning renames",
    "inputs compiled",
    "compile",
    "review",
    "evaluate evolving vendoring",
    "serve",
    "__init__",
    "cli",
    "__main__",
]
RANK = {part: rank for rank, row in enumerate(LAYERS) for part in row.split()}


@cache
def imports_in(folder):
    """Return what each module imports, wherever in its file it does so."""
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        parts = path.relative_to(ROOT / folder).with_suffix("").parts
        names = found[".".join(parts).removesuffix(".__init__")] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = ".".join(filter(None, [*parts[: -node.level], node.module]))
                names |= {f"{base}.{alias.name}" for alias in node.names}
    return found


def compiler_imports():
    modules = imports_in("compiler")
    return {
        module: {
            name if name in modules else name.rpartition(".")[0]
            for name in names
            if name.split(".")[0] == "storyc"
        }
        for module, names in modules.items()
    }


def rank(module):
    return RANK[f"{module}.__init__".split(".")[1]]


def test_no_part_imports_one_that_is_built_on_it():
    assert not [
        f"{module} imports {name}"
        for module, names in compiler_imports().items()
        for name in names
        if rank(name) > rank(module)
    ]


def test_no_modules_import_each_other_in_a_circle():
    TopologicalSorter(compiler_imports()).prepare()


def test_the_runtime_imports_the_standard_library_alone():
    names = set().union(*imports_in("runtime").values())
    packages = {name.split(".")[0] for name in names}
    assert packages - sys.stdlib_module_names == {"storyc_runtime"}
