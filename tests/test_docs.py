import re

import pytest
from typer.main import get_command

import storyc
import storyc_runtime
from storyc.cli.app import app
from tests.example import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_the_reference_lists_each_command_with_exactly_its_options():
    page = prose(ROOT / "docs" / "reference.md")
    groups = dict(re.findall(r"(?m)^- \*(\w+)\*: (.+)", page.lower()))
    for name, command in commands(get_command(app)):
        (row,) = re.findall(rf"(?m)^\| \[?`{name}[ `].*? \|(.*)\|$", page)
        shared = [groups[word] for word in re.findall(r"[;,] (\w+)(?=,| $)", row)]
        listed = set(re.findall(r"`(--[\w-]+)", " ".join([row, *shared])))
        taken = {each.opts[0] for each in command.params}
        assert listed == {option for option in taken if option.startswith("--")}, name


@pytest.mark.parametrize("package", [storyc, storyc_runtime])
def test_the_manual_names_all_that_a_package_exports(package):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name in package.__all__:
        assert re.search(rf"[`.@]{name}[`(]", manual), name


def test_every_page_that_the_source_mentions_exists():
    for folder in ("compiler", "runtime", "templates", "examples"):
        for file in (ROOT / folder).rglob("*"):
            if file.suffix in (".py", ".toml", ".rpy", ".gd"):
                text = file.read_text(encoding="utf-8")
                for page in re.findall(r"\bdocs/[\w-]+\.md", text):
                    assert (ROOT / page).exists(), file
