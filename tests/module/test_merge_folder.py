import codecs
import errno
import itertools
import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from storyc.errors import StorycError
from storyc.module import write as recompile
from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.module.write import (
    MergeConflict,
    locked,
    plan_modules,
    read_modules,
    write_plans,
)
from storyc.tree import Character, Section, Statement


def compiled(text, name="Mara"):
    return Sidecar(Character(name, (Section("Voice", (Statement(text),)),)), {})


def write_modules(out, sidecars, prefer=None):
    plans = plan_modules(out, sidecars, prefer or {})
    write_plans(plans)
    return [plan.module for plan in plans]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def files_of(sidecar):
    return {
        "character_mara.py": emit(sidecar.character).encode(),
        "character_mara.lock.json": dump_sidecar(sidecar).encode(),
    }


@pytest.fixture
def module(tmp_path):
    return write_modules(tmp_path, [compiled("old")])[0]


def test_a_new_folder_gets_a_module_and_its_sidecar(tmp_path):
    out = tmp_path / "game" / "cast"
    read_modules(out, ["Mara"])
    assert not out.exists()
    assert write_modules(out, [compiled("old")]) == [out / "character_mara.py"]
    assert contents(out) == files_of(compiled("old"))


def test_files_get_normal_permissions_and_keep_those_they_have(tmp_path, module):
    (tmp_path / "plain").touch()
    assert module.stat().st_mode == (tmp_path / "plain").stat().st_mode
    module.chmod(0o640)
    write_modules(tmp_path, [compiled("new")])
    assert stat.S_IMODE(module.stat().st_mode) == 0o640


def test_identical_files_are_not_touched(tmp_path, module):
    for path in tmp_path.iterdir():
        os.utime(path, (0, 0))
    write_modules(tmp_path, [compiled("old")])
    assert [path.stat().st_mtime for path in tmp_path.iterdir()] == [0, 0]


def test_windows_line_ends_are_no_edit_and_are_kept(tmp_path, module):
    for path in list(tmp_path.iterdir()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    write_modules(tmp_path, [compiled("new")])
    for name, text in files_of(compiled("new")).items():
        assert (tmp_path / name).read_bytes() == text.replace(b"\n", b"\r\n")


@pytest.mark.parametrize("edit", [b"", b"# mine\r\n"])
def test_a_byte_order_mark_and_windows_line_ends_are_kept(tmp_path, module, edit):
    def saved(text):
        source = emit(compiled(text).character).replace("\n", "\r\n")
        return codecs.BOM_UTF8 + source.encode() + edit

    module.write_bytes(saved("old"))
    (plan,) = plan_modules(tmp_path, [compiled("new")])
    assert (plan.after, plan.edited) == (saved("new"), bool(edit))


def test_a_module_keeps_its_encoding_and_its_open_last_line(tmp_path, module):
    edited = b"# coding: latin-1\n# Zo\xeb\n" + module.read_bytes().rstrip()
    module.write_bytes(edited)
    write_modules(tmp_path, [compiled("“né”")])
    assert module.read_bytes() == edited.replace(b'"old"', b'"\\u201cn\xe9\\u201d"')


def test_planning_writes_nothing_and_runs_nothing(tmp_path, module):
    module.write_text(module.read_text() + "raise SystemExit\n")
    before = contents(tmp_path)
    (same,) = plan_modules(tmp_path, [compiled("old")])
    (other,) = plan_modules(tmp_path, [compiled("new")])
    assert same.edited and same.after == same.before and not same.sidecar_changed
    assert other.after == other.before.replace(b'"old"', b'"new"')
    assert other.sidecar_changed and contents(tmp_path) == before


@pytest.mark.parametrize(
    "old, new, message",
    [
        (b"    return [*", b"    return [(*", r"py:\d+: not valid Python"),
        (b'"old"', b'"\xff"', "not valid Python"),
        (b"FORMAT = 2", b"FORMAT = 3", r"py:5: .* newer"),
        (b"def parse_by_scene", b"def mine", "not a character module"),
    ],
)
def test_a_bad_module_stops_every_file_being_written(
    tmp_path, module, old, new, message
):
    module.write_bytes(module.read_bytes().replace(old, new))
    before = contents(tmp_path)
    with pytest.raises(StorycError, match=message):
        read_modules(tmp_path, ["Mara"])
    with pytest.raises(StorycError, match=message):
        write_modules(tmp_path, [compiled("a", "Finn"), compiled("new")])
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "edits",
    [
        "[]",
        '{"rules": [], "sections": [1]}',
        '{"rules": [{"topic": "", "when": [1]}], "sections": []}',
    ],
)
def test_a_broken_record_of_edits_is_a_broken_sidecar(tmp_path, module, edits):
    sidecar = sidecar_path(module)
    sidecar.write_text(sidecar.read_text().replace("{", f'{{"edits": {edits},', 1))
    with pytest.raises(StorycError, match="broken sidecar"):
        read_modules(tmp_path, ["Mara"])


def test_a_lost_sidecar_is_written_again_if_the_module_lacks_nothing(tmp_path, module):
    sidecar_path(module).unlink()
    module.write_text(edited := module.read_text() + "# mine\n")
    write_modules(tmp_path, [compiled("old")])
    assert module.read_text() == edited
    assert read_sidecar(sidecar_path(module)) == compiled("old")


@pytest.mark.parametrize(
    "side, added", [("mine", ""), ("story", '    statements.append("new")\n')]
)
def test_with_the_sidecar_lost_neither_choice_removes_anything(
    tmp_path, module, side, added
):
    sidecar_path(module).unlink()
    before = module.read_text()
    with pytest.raises(MergeConflict, match='(?s)sidecar is missing.*"old".*"new"'):
        plan_modules(tmp_path, [compiled("new")])
    write_modules(tmp_path, [compiled("new")], {"all": side})
    assert module.read_text() == before.replace("= []\n", f"= []\n{added}")
    assert not plan_modules(tmp_path, [compiled("new")])[0].sidecar_changed


def test_conflicts_are_shown_together_and_settled_one_by_one(tmp_path):
    names = ["Mara", "Finn"]
    modules = write_modules(tmp_path, [compiled("old", name) for name in names])
    for module in modules:
        module.write_text(module.read_text().replace('"old")', '"old")  # \x1b[2J'))
    later = [compiled("new", name) for name in names]
    with pytest.raises(MergeConflict) as raised:
        plan_modules(tmp_path, later)
    mara, finn = (conflict.id for conflict in raised.value.conflicts)
    assert r"# \x1b[2J" in str(raised.value)

    modules[1].write_text("# The id outlasts this line.\n" + modules[1].read_text())
    with pytest.raises(MergeConflict, match=f"--keep-mine {finn}"):
        plan_modules(tmp_path, later, {mara: "mine"})
    with pytest.raises(StorycError, match="no conflict has the id 'f00'"):
        plan_modules(tmp_path, later, {"f00": "mine", "all": "mine"})
    write_modules(tmp_path, later, {mara: "mine", "all": "story"})
    assert ['"old"' in module.read_text() for module in modules] == [True, False]


def test_a_module_saved_after_planning_is_not_overwritten(tmp_path, module):
    plans = plan_modules(tmp_path, [compiled("a", "Finn"), compiled("new")])
    module.write_text(module.read_text() + "# mine\n")
    before = contents(tmp_path)
    with pytest.raises(StorycError, match="changed while it was being compiled"):
        write_plans(plans)
    assert contents(tmp_path) == before


def test_compiles_at_once_take_turns_and_leave_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYC_CACHE", str(tmp_path / "cache"))
    out, versions = tmp_path / "cast", [compiled(str(n)) for n in range(6)]

    def compile_one(version):
        with locked(out):
            write_modules(out, [version])

    with ThreadPoolExecutor(len(versions)) as pool:
        list(pool.map(compile_one, versions))
    assert contents(out) in map(files_of, versions)

    monkeypatch.setattr(recompile, "LOCK_WAIT_SECONDS", 0)
    with locked(out), pytest.raises(StorycError, match="another compile"):
        compile_one(versions[0])


def test_a_deleted_module_is_written_afresh(tmp_path, module):
    module.unlink()
    write_modules(tmp_path, [compiled("new")])
    assert contents(tmp_path) == files_of(compiled("new"))


def test_all_problems_are_reported_at_once(tmp_path, module):
    ann, bo = write_modules(tmp_path, [compiled("a", "Ann"), compiled("a", "Bo")])
    sidecar_path(ann).unlink()
    sidecar_path(bo).write_text("{")
    (tmp_path / "character_cy.py").write_text("print('mine')")
    (tmp_path / "character_di.py").mkdir()
    with pytest.raises(StorycError) as raised:
        read_modules(tmp_path, ["MARA", "ANN", "Bo", "Cy", "Di", "Zoë", "Zoe"])

    expected = [
        *("belongs to 'Mara'", "belongs to 'Ann'", "broken sidecar"),
        *("not a character module", "cannot be read", "'Zoë' and 'Zoe' give the same"),
    ]
    for words, line in zip(expected, str(raised.value).splitlines(), strict=True):
        assert words in line


@pytest.mark.parametrize("below", ["", "cast"])
def test_a_file_is_no_output_folder(module, below):
    with pytest.raises(StorycError, match="character_mara.py: not a folder"):
        read_modules(module / below, ["Mara"])


def test_a_full_disk_leaves_the_old_files(tmp_path, module, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorycError, match="No space left"):
        write_modules(tmp_path, [compiled("new")])
    assert contents(tmp_path) == files_of(compiled("old"))


def write_until(out, sidecar, step, killed=False):
    """Interrupt a compile before or after a replacement. A kill tidies nothing."""
    steps, replace = itertools.count(), os.replace

    def stop():
        if killed:
            patch.setattr(os, "unlink", lambda path: None)
        raise KeyboardInterrupt

    def interruptible(source, target):
        if next(steps) == step:
            stop()
        replace(source, target)
        if next(steps) == step:
            stop()

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", interruptible)
        write_modules(out, [sidecar])


@pytest.mark.parametrize("first_compile", [True, False])
@pytest.mark.parametrize("steps", [(0,), (1,), (5,), *((3, step) for step in range(8))])
def test_a_compile_succeeds_after_any_interrupts(tmp_path, first_compile, steps):
    module = tmp_path / "character_mara.py"
    versions = [compiled(text) for text in ("old", "second", "third")]
    if not first_compile:
        write_modules(tmp_path, versions[:1])
    for version, step in zip(versions[1:], steps, strict=False):
        write_until(tmp_path, version, step)
        if module.exists() or not first_compile:
            assert module.read_text() in [emit(each.character) for each in versions]
        if not first_compile:
            assert read_sidecar(sidecar_path(module)) in versions

    read_modules(tmp_path, ["Mara"])
    write_modules(tmp_path, [compiled("last")])
    assert contents(tmp_path) == files_of(compiled("last"))


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("step", range(6))
def test_edits_before_and_after_an_interrupt_are_the_only_edits(
    tmp_path, module, step, killed
):
    module.write_text(module.read_text() + "# before\n")
    write_until(tmp_path, compiled("second"), step, killed)
    module.write_text(module.read_text() + "# after\n")
    write_modules(tmp_path, [compiled("last")])
    expected = files_of(compiled("last"))
    expected[module.name] += b"# before\n# after\n"
    assert contents(tmp_path) == expected


def test_files_restored_after_an_interrupt_are_no_edit(tmp_path, module):
    write_until(tmp_path, compiled("second"), 3)
    module.write_bytes(files_of(compiled("old"))[module.name])
    write_modules(tmp_path, [compiled("last")])
    assert contents(tmp_path) == files_of(compiled("last"))
