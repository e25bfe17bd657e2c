import json
from dataclasses import replace
from pathlib import Path

import pytest

from storyc.errors import StorycError
from storyc.learn.origins import Origin
from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.serve.loading import load_module
from storyc.tree import (
    Branch,
    Character,
    Code,
    Evidence,
    Question,
    Section,
    Statement,
    Tally,
)
from storyc_runtime import FixedAnswers, guide
from tests.example import ROOT
from tests.trees import random_tree


def document(body, **changes):
    sections = [{"topic": "Voice", "body": body}]
    whole = {"format": 1, "character": "Mara", "settings": {}, "sections": sections}
    return json.dumps(whole | changes)


def test_a_sidecar_lies_beside_its_module():
    assert sidecar_path(Path("a/character_b.py")) == Path("a/character_b.lock.json")


def test_any_tree_is_read_back_with_its_evidence_and_labels(tmp_path):
    path = tmp_path / "lock.json"
    with_code = Character("Mara", (Section("Mine", (Code("print()"),)),))
    for tree in [with_code, *map(random_tree, range(100))]:
        sections = tuple(replace(each, origin=Origin.KEYLESS) for each in tree.sections)
        sidecar = Sidecar(
            replace(tree, sections=sections), {"fraction": 0.5, "stories": ["a.txt"]}
        )
        path.write_bytes(dump_sidecar(sidecar).encode())
        # Evidence and labels take no part in ==.
        assert repr(read_sidecar(path)) == repr(sidecar)


def test_the_text_is_sorted_and_readable():
    text = dump_sidecar(Sidecar(Character("有咲\u202e"), {"b": 1, "a": None}))
    assert text == (
        '{\n  "character": "有咲\\u202e",\n  "format": 2,\n  "sections": [],\n'
        '  "settings": {\n    "a": null,\n    "b": 1\n  }\n}\n'
    )


def test_each_section_is_read_back_with_its_front_end():
    sidecar = read_sidecar(ROOT / "generated/combined/character_odo.lock.json")
    origins = dict.fromkeys(each.origin for each in sidecar.character.sections)
    assert list(origins) == ["profile", "keyless", "exchange", "arc", "state"]


ARMS = {"when_true": [], "when_false": [], "when_none": []}
BROKEN = {
    "empty": ("", "lock.json:1: broken sidecar"),
    "conflict": ("{\n<<<<<<< HEAD", "lock.json:2: a git merge is unfinished"),
    "array": ("[]", '"format" is missing'),
    "deep": ("[" * 100_000, "broken sidecar"),
    "newer": ('{"format": 3}', "Upgrade storyc"),
    "name": (document([], character=7), '"character" is missing'),
    "rule": (document([{"a": 1}]), "a rule has no"),
    "number": (document([7]), "an object was expected, at sections.0.body.0"),
    "arm": (document([{"question": "Late?", "when_true": []}]), '"when_false"'),
    "guard": (document([{"chapters": [1], **ARMS}]), '"chapters" is no first'),
    "edits": (document([], edits={"rules": [{}]}), '"topic" is missing'),
    "evidence": (document([{"statement": "a", "evidence": {}}]), '"behaviour"'),
}


@pytest.mark.parametrize("kind", BROKEN)
def test_a_broken_or_newer_sidecar_gets_a_clear_error(tmp_path, kind):
    text, message = BROKEN[kind]
    (tmp_path / "lock.json").write_text(text)
    with pytest.raises(StorycError, match=message):
        read_sidecar(tmp_path / "lock.json")


def test_a_missing_sidecar_gets_a_clear_error(tmp_path):
    with pytest.raises(StorycError, match="cannot read the sidecar"):
        read_sidecar(tmp_path / "lock.json")


def test_the_runtime_ranks_a_statement_by_the_arm_that_gave_it(tmp_path):
    def said(text, shown):
        return Statement(text, evidence=Evidence("b", Tally(shown, 10), Tally()))

    arms = ((said("Walks.", 5), said("Runs.", shown)) for shown in (1, 9))
    tree = Character("Mara", (Section("Pace", (Branch(Question("Late?"), *arms),)),))
    module = tmp_path / "character_mara.py"
    module.write_text(emit(tree))
    sidecar_path(module).write_text(dump_sidecar(Sidecar(tree, {})))
    for late, best in ((True, "Walks."), (False, "Runs.")):
        checker = FixedAnswers({"Late?": late})
        kept = guide(load_module(module), "", checker=checker, top_k=1).statements
        assert kept == [best]
