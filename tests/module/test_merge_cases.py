"""Each folder in merging/cases is one merge over `compiled.txt`.

It holds the module as `edited`, a fresh emit of what is now `learned`, and either the
`merged` module, or the `conflict` and the module after taking the story's side.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar
from storyc.module.write import MergeConflict, plan_modules, write_plans

CASES = Path(__file__).parent / "merging" / "cases"


def sidecars(path):
    return [Sidecar(parse(path.read_bytes()), {})]


def outcomes(case, out):
    write_plans(plan_modules(out, sidecars(CASES / "compiled.txt")))
    (out / "character_mara.py").write_bytes((case / "edited.txt").read_bytes())
    learned = sidecars(case / "learned.txt")
    try:
        return {"merged.txt": plan_modules(out, learned)[0].after.decode()}
    except MergeConflict as error:
        shown = [replace(each, file=Path(each.file).name) for each in error.conflicts]
    taken = plan_modules(out, learned, {"all": "story"})[0].after.decode()
    return {"conflict.txt": f"{MergeConflict(shown)}\n", "take_story.txt": taken}


def folders(pattern):
    found = sorted(path.parent for path in CASES.glob(f"*/{pattern}"))
    return pytest.mark.parametrize("case", found, ids=lambda case: case.name)


@folders("edited.txt")
def test_a_case_comes_out_as_written(case, tmp_path):
    expected = {path.name: path.read_bytes().decode() for path in case.iterdir()}
    del expected["edited.txt"], expected["learned.txt"]
    assert outcomes(case, tmp_path) == expected


@folders("conflict.txt")
@pytest.mark.parametrize("side", ["mine", "story"])
def test_a_choice_is_not_asked_again(case, side, tmp_path):
    outcomes(case, tmp_path)
    learned = sidecars(case / "learned.txt")
    (plan,) = plan_modules(tmp_path, learned, {"all": side})
    assert (plan.after == plan.before) == (side == "mine")
    write_plans([plan])

    character = learned[0].character
    personality, voice = character.sections
    louder = replace(voice, body=(replace(voice.body[0], text="Mara shouts."),))
    later = Sidecar(replace(character, sections=(personality, louder)), {})
    expected = plan.after.decode().replace("Mara says “Noted”.", "Mara shouts.")
    assert plan_modules(tmp_path, [later])[0].after.decode() == expected


def test_the_manual_shows_a_real_conflict():
    shown = (CASES / "changed_question_above_an_edit" / "conflict.txt").read_text()
    manual = Path(__file__).parents[2] / "docs" / "editing.md"
    assert shown.split("\n\n")[0] in manual.read_text(encoding="utf-8")
