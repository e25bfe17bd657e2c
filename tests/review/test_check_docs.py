"""Each code of `storyc check` is in the manual, and has an example that is run."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest

from storyc.review.check import Flaw
from tests.example import ROOT, SCRIPT

PAGE = (ROOT / "tests" / "review" / "check_examples.md").read_text(encoding="utf-8")
SECTIONS = {
    section.partition("\n")[0].strip("`"): section
    for section in re.split(r"(?m)^##+ ", PAGE)
    if "```console" in section
}


def fenced(kind, text):
    return re.findall(rf"(?ms)^```{kind}\n(.*?)^```", text)


def edited(source, diff):
    rows = diff.splitlines(keepends=True)
    old, new = ("".join(r[1:] for r in rows if r[0] != sign) for sign in "+-")
    assert source.count(old) == 1
    return source.replace(old, new)


def test_every_code_is_in_the_manual_and_has_an_example_that_shows_it():
    manual = (ROOT / "docs" / "editing.md").read_text(encoding="utf-8")
    for code in Flaw:
        assert f"`{code}`" in manual
        assert f" {code}: " in fenced("console", SECTIONS[code])[0]


@pytest.mark.parametrize("title", SECTIONS)
def test_an_example_prints_what_the_page_says(title, storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SCRIPT, "script.txt")
    (source,) = fenced("python", PAGE)
    for diff in fenced("diff", SECTIONS[title]):
        source = edited(source, diff)
    (tmp_path / "character_mara.py").write_text(source, encoding="utf-8")
    (console,) = fenced("console", SECTIONS[title])
    *preparing, command = re.findall(r"(?m)^\$ (.*)\n", console)
    for line in preparing:
        subprocess.run(line, shell=True, check=True)
    run = storyc(*shlex.split(command)[1:])
    wanted = console.partition(f"{command}\n")[2]
    same = doctest.OutputChecker().check_output(wanted, run.stdout, doctest.ELLIPSIS)
    assert same, run.stdout
    is_error = PAGE.index(SECTIONS[title]) > PAGE.index("## Errors")
    assert run.exit_code == (2 if is_error else 0 if "no problems" in wanted else 1)
