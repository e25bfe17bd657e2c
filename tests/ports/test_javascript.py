import json
import subprocess

import pytest

from storyc.review.export.portable import record_of
from storyc.review.export.tables import runtime_tables
from storyc.tree import Character
from tests.example import ROOT

SOURCE = ROOT / "runtime" / "ports" / "storyc.js"

# As a page's <script> loads it: with no `module` and no `require`.
PAGE = """
const [source, text, call] = JSON.parse(fs.readFileSync(0, "utf8"));
const page = vm.createContext({ text, TextEncoder });
vm.runInContext(source + "const data = JSON.parse(text);", page);
try { vm.runInContext(call, page); } catch (error) { console.log(String(error)); }
"""


@pytest.mark.parametrize(
    ("change", "call", "problem"),
    [
        ({"storyc": 2}, "guide('')", "format 2, and this file reads 1. Upgrade"),
        ({"storyc": None}, "guide('')", "This is no character"),
        ({}, "guide('', {variables: {trust: '3'}})", '"trust" was "3". Give a number'),
        ({}, "guide('', {facts: {'Late?': 'yes'}})", "Give true, false or null"),
        ({}, "guide('', {chapter: 1.5})", "The chapter was 1.5"),
        ({}, "guide('', {seed: 0.5})", "The seed was 0.5"),
        ({}, "guide('', {varaibles: {}})", 'no option "varaibles"'),
        ({}, "guide(['Tib: Hi.'])", "Pass text"),
        ({}, "advance({format: 1, state: 'a', chances: {}}, '')", "only Python"),
    ],
)
def test_a_refusal_names_its_cause(change, call, problem):
    export = record_of(Character("Ada"), [], {"VARIABLES": {"trust": 0}})
    text = json.dumps({**export, "runtime": runtime_tables(), **change})
    given = [SOURCE.read_text("utf-8"), text, f"new Storyc.Character(data).{call}"]
    said = subprocess.check_output(
        ["node", "-e", PAGE], input=json.dumps(given), text=True
    )
    assert said.startswith("StorycError: ") and problem in said
