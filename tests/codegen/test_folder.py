import errno
import itertools
import os
import stat

import pytest

from storyc.codegen.emit import emit
from storyc.codegen.folder import check_writable, write_modules
from storyc.codegen.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.errors import StorycError
from storyc.tree import Character, Section, Statement


def compiled(text, name="Mara"):
    return Sidecar(Character(name, (Section("Voice", (Statement(text),)),)), {})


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
    check_writable(out, ["Mara"])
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


@pytest.mark.parametrize("edit", [b"# mine\n", b"\n", b"def broken(", b"\xff"])
def test_any_edit_is_refused_and_nothing_at_all_is_written(tmp_path, module, edit):
    module.write_bytes(module.read_bytes() + edit)
    before = contents(tmp_path)
    with pytest.raises(StorycError, match="edited since .* Move it away"):
        check_writable(tmp_path, ["Mara"])
    with pytest.raises(StorycError, match="edited since"):
        write_modules(tmp_path, [compiled("a", "Finn"), compiled("new")])
    assert contents(tmp_path) == before


def test_a_module_without_a_sidecar_is_adopted_only_if_unchanged(tmp_path, module):
    sidecar_path(module).unlink()
    check_writable(tmp_path, ["Mara"])
    with pytest.raises(StorycError, match="may hold edits"):
        write_modules(tmp_path, [compiled("new")])
    write_modules(tmp_path, [compiled("old")])
    assert contents(tmp_path) == files_of(compiled("old"))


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
        check_writable(tmp_path, ["MARA", "ANN", "Bo", "Cy", "Di", "Zoë", "Zoe"])

    expected = [
        *("belongs to 'Mara'", "belongs to 'Ann'", "broken sidecar"),
        *("not a character module", "cannot be read", "'Zoë' and 'Zoe' give the same"),
    ]
    for words, line in zip(expected, str(raised.value).splitlines(), strict=True):
        assert words in line


@pytest.mark.parametrize("below", ["", "cast"])
def test_a_file_is_no_output_folder(module, below):
    with pytest.raises(StorycError, match="character_mara.py: not a folder"):
        check_writable(module / below, ["Mara"])


def test_a_full_disk_leaves_the_old_files(tmp_path, module, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorycError, match="No space left"):
        write_modules(tmp_path, [compiled("new")])
    assert contents(tmp_path) == files_of(compiled("old"))


def write_until(out, sidecar, step):
    """Interrupt a compile before or after one of its replacements."""
    steps, replace = itertools.count(), os.replace

    def interruptible(source, target):
        if next(steps) == step:
            raise KeyboardInterrupt
        replace(source, target)
        if next(steps) == step:
            raise KeyboardInterrupt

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

    check_writable(tmp_path, ["Mara"])
    write_modules(tmp_path, [compiled("last")])
    assert contents(tmp_path) == files_of(compiled("last"))


def test_an_edit_made_after_an_interrupt_is_still_an_edit(tmp_path, module):
    write_until(tmp_path, compiled("new"), 3)
    module.write_text(module.read_text().replace('"new"', '"mine"'))
    with pytest.raises(StorycError, match="edited since"):
        write_modules(tmp_path, [compiled("new")])
