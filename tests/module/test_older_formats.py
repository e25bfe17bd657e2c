"""tests/formats/1 holds modules and sidecars as the format 1 compiler wrote them."""

import shutil
from dataclasses import replace

import pytest

from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.module.sidecar import read_sidecar, sidecar_path
from storyc.module.write import plan_modules, write_plans
from storyc.tree import Exchange, Section
from tests.example import FORMAT_1

EXCHANGES = Section("Exchanges", (Exchange("Tib: Why?\nOdo: Rust."),))


@pytest.fixture(params=["character_bess.py", "combined/character_odo.py"])
def module(request, tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "1") / request.param


def recompile(module, *added):
    sidecar = read_sidecar(sidecar_path(module))
    tree = replace(sidecar.character, sections=(*added, *sidecar.character.sections))
    (plan,) = plan_modules(module.parent, [replace(sidecar, character=tree)])
    write_plans([plan])
    return plan, tree


def test_format_1_opens_whole(storyc, module, tmp_path):
    sidecar = read_sidecar(sidecar_path(module))
    assert (sidecar.format, sidecar.character) == (1, parse(module.read_bytes()))
    assert storyc("check", module).exit_code == 0
    assert storyc("export", module).exit_code == 0
    page = tmp_path / "report.html"
    assert storyc("report", module, "--no-story", "--out", page).exit_code == 0
    assert "by hand</span>" not in page.read_text("utf-8")


@pytest.mark.parametrize("added", [(), (EXCHANGES,)])
def test_an_unedited_module_becomes_a_fresh_one(module, added):
    plan, tree = recompile(module, *added)
    assert not plan.edited
    assert module.read_bytes() == emit(tree).encode()
    assert read_sidecar(sidecar_path(module)).format == 2


def test_only_the_number_changes_in_an_edited_module(storyc, module, tmp_path):
    mine = module.read_bytes().replace(b"FORMAT = 1", b"FORMAT: int=1  # \xc3\xa9")
    mine = b"\xef\xbb\xbf" + mine.replace(b"\n", b"\r\n") + b"SEEN = globals()"
    module.write_bytes(mine)
    before = shutil.copy(module, tmp_path)
    assert recompile(module)[0].edited
    assert module.read_bytes() == mine.replace(b"int=1", b"int=2")
    assert storyc("diff", before, module).exit_code == 0


def test_an_edited_module_gains_exchanges_and_keeps_its_edit(module):
    mine = b'    statements.append("Mine.")\n    return statements'
    module.write_bytes(module.read_bytes().replace(b"    return statements", mine, 1))
    recompile(module, EXCHANGES)
    source, names = module.read_bytes(), {}
    exec(source, names)
    assert mine in source and parse(source).sections[0] == EXCHANGES
    assert names["FORMAT"] == 2 and names["exchanges"]("")[0].lines[0] == "Tib: Why?"
