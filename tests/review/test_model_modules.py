"""The review tools, on the shapes that a model's module has."""

import json
import re
import shutil
import textwrap
from dataclasses import replace

import pytest

from storyc.learn.llm.evidence import MOST_FIRINGS
from storyc.learn.llm.wording import SOMETIMES
from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.nlp.checker import LocalChecker
from storyc.nlp.statements import StatementJudge
from storyc_runtime import FixedAnswers, guide, use
from tests.runtime.modules import saved
from tests.scripted_model import (
    AGREES,
    ASKS,
    BEGGED,
    GRUMBLES,
    JOKES,
    ORDERED,
    PILOT,
    REFUSES,
    SCENES,
    SISTER,
    TOLD,
    Model,
    answer,
    write_story,
)

COMES_UP = "“Wren” or “sister” comes up"


@pytest.fixture
def module(ivo):
    assert ivo().exit_code == 0
    return ivo.module


@pytest.fixture
def no_local_models(monkeypatch):
    def fail(*arguments):
        pytest.fail("A local model was needed.")

    monkeypatch.delenv("STORYC_CHECKER", raising=False)
    monkeypatch.setattr(LocalChecker, "__init__", fail)
    monkeypatch.setattr(StatementJudge, "verdict", fail)


def edit(module, old, new):
    source = module.read_text("utf-8")
    assert old in source
    module.write_text(source.replace(old, new), "utf-8")


def copied(module):
    before = module.parent / "before"
    before.mkdir()
    for path in module.parent.glob("character_*"):
        shutil.copy(path, before)
    return before / module.name


def test_check_finds_no_fault_with_the_sidecar_or_without(storyc, ivo, module):
    assert storyc("check", module).exit_code == 0
    ivo.sidecar.unlink()
    assert storyc("check", module).exit_code == 0


@pytest.mark.parametrize(
    ("statement", "stale"),
    [(REFUSES, 1), (AGREES, 2), (GRUMBLES, 2), (SOMETIMES + JOKES, 0), (SISTER, 0)],
)
def test_check_finds_each_none_arm_that_an_edit_left(storyc, module, statement, stale):
    edit(module, f'"{statement}"', '"Ivo sulks."')
    said = storyc("check", module).stdout
    assert said.count("stale-none-arm") == stale
    if stale:
        edit(module, f', {statement}"', ', Ivo sulks."')
    assert storyc("check", module).exit_code == 0


def test_check_mends_the_restatement_of_the_rule_that_was_edited(storyc, ivo):
    ivo(script=Model(rules=((ORDERED, REFUSES),)))
    habit = f'statements.append("{SOMETIMES}{JOKES}")\n        '
    edit(
        ivo.module,
        f'statements.append("{REFUSES}")',
        f'{habit}statements.append("No.")',
    )
    assert storyc("check", ivo.module, "--fix").exit_code == 0
    assert [x for x in ivo.paths if x.startswith("If ")] == [
        "If Ivo has been sent below, No."
    ]


@pytest.mark.usefixtures("no_local_models")
def test_subjects_cost_no_model_and_need_never_come_up_in_the_story(storyc, ivo):
    subjects = {("kin",): [SISTER], ("Una",): [PILOT]}
    ivo(script=Model(rules=(), identity=(), subjects=subjects))
    # Keyless statements are counted by the tagger.
    source = ivo.module.read_text("utf-8")
    ivo.module.write_text(re.sub(r'.*append\("Ivo often .*\n', "", source), "utf-8")
    run = storyc("check", ivo.module, "--story", ivo.story)
    assert run.exit_code == 0, run.stdout
    assert re.search(rf" 0 +- +{SISTER}", run.stdout)
    assert re.search(rf" {SCENES} +- +{ASKS}", run.stdout)
    assert storyc("report", ivo.module, "--out", ivo.folder / "r.html").exit_code == 0
    assert storyc("explain", ivo.module, "--scene", "Pia: Any kin?").exit_code == 0
    before = copied(ivo.module)
    edit(ivo.module, "“kin”", "“sister”")
    said = storyc("diff", before, ivo.module, "--story", ivo.story).stdout
    assert f"1 of {SCENES} scenes get different guidance" in said


def test_diff_tells_a_new_rule_once_and_a_subject_in_plain_words(storyc, ivo):
    ivo(script=None)
    before = copied(ivo.module)
    ivo()
    said = storyc("diff", before, ivo.module).stdout
    assert f'When {COMES_UP}:\n    now "{SISTER}"' in said and "unclear" not in said
    assert [said.count(each) for each in (REFUSES, AGREES, GRUMBLES)] == [1, 1, 1]


@pytest.mark.parametrize("statement", [REFUSES, AGREES, GRUMBLES])
def test_diff_says_whether_every_none_arm_followed_an_edit(storyc, module, statement):
    before = copied(module)
    edit(module, f'"{statement}"', '"Ivo sulks."')
    while f', {statement}"' in (source := module.read_text("utf-8")):
        assert "still offered" in storyc("diff", before, module).stdout
        source = source.replace(f', {statement}"', ', Ivo sulks."', 1)
        module.write_text(source, "utf-8")
    said = storyc("diff", before, module).stdout
    assert "unclear" not in said and said.count("Ivo sulks.") == 1


def test_diff_hides_no_change_to_a_none_arms_clause(storyc, module):
    before = copied(module)
    edit(module, REFUSES, "Ivo sulks.")
    edit(module, "If Ivo has been sent below", "If pigs fly")
    assert "If pigs fly, Ivo sulks." in storyc("diff", before, module).stdout


@pytest.mark.parametrize("form", ["text", "wiki", "card"])
def test_export_says_each_rule_once_and_a_subject_plainly(storyc, module, form):
    said = storyc("export", module, "--format", form).stdout
    said = json.loads(said)["data"]["description"] if form == "card" else said
    assert f"{'When' if form == 'wiki' else 'If'} {COMES_UP}:" in said
    assert [said.count(x) for x in (REFUSES, AGREES, GRUMBLES, JOKES)] == [1] * 4


@pytest.mark.parametrize("has_sidecar", [True, False])
def test_a_card_puts_nobody_elses_line_in_the_mouth(storyc, ivo, module, has_sidecar):
    if not has_sidecar:
        ivo.sidecar.unlink()
    # Exchanges would take all the room for examples.
    tree = parse(module.read_bytes())
    module.write_text(emit(replace(tree, sections=tree.sections[:-1])), "utf-8")
    card = json.loads(storyc("export", module, "--format", "card").stdout)
    examples = card["data"]["mes_example"]
    assert "{{char}}: No. I refuse." in examples and "{{char}}: Pia" not in examples


def test_the_report_shows_a_facts_lines_and_no_rate(storyc, ivo):
    ivo.story.write_text(
        f"{write_story(ivo.story, told={}).read_text()}\nPia: {TOLD[2]}"
    )
    ivo()
    with use(answer):
        storyc("report", ivo.module, "--out", ivo.folder / "r.html")
    rules = (ivo.folder / "r.html").read_text("utf-8").split("<details")
    fact, rule = (next(x for x in rules if f">{t}" in x) for t in (PILOT, REFUSES))
    assert TOLD[2] in fact and "%" not in fact and "no longer" not in fact
    assert f"hit rate {MOST_FIRINGS} of {MOST_FIRINGS}" in rule
    assert f"of {MOST_FIRINGS} scenes tested" in rule
    assert re.search(r"In any scene.*about \d+%</b> estimated</td>", rule)


def test_the_report_replays_recorded_answers_where_the_scene_still_stands(
    storyc, ivo, module, no_local_models
):
    def page():
        assert storyc("report", module, "--out", ivo.folder / "r.html").exit_code == 0
        return (ivo.folder / "r.html").read_text("utf-8")

    def answers():
        return re.findall(r'data-answers="(.*?)"', page())

    with use(answer):
        checked = answers()
    assert answers() == checked and "Not everything was replayed" not in page()
    candidates = json.loads(ivo.sidecar.read_text())["memory"]["model"]["candidates"]
    rejected = [each for each in candidates if "fate" not in each]
    assert rejected and all(
        f"{x['text']} <small>{x['why']}" in page() for x in rejected
    )
    edit(ivo.story, "Ivo: No. I refuse.", "Ivo: Never.")
    assert "x" in "".join(answers()) and "Not everything was replayed" in page()
    edit(ivo.sidecar, '"kind": "rule"', '"kind": 3')
    assert "has a broken" in page()


def test_explain_shows_the_subjects_that_came_up_and_no_rate_for_a_fact(storyc, module):
    with use(answer):
        said = storyc("explain", module, "--scene", "Una: Get below, Wren.").stdout
        other = storyc("explain", module, "--scene", "Una: Get below.").stdout
    assert re.search(rf"Because {COMES_UP}\n  {SISTER}\n +\S+:28: {TOLD[9]}", said)
    assert (
        re.search(rf"{PILOT}\n +\S+:7: ", said) and f"Seen in {MOST_FIRINGS} of" in said
    )
    assert f"no     {BEGGED}" in other and "“Wren”" not in other
    assert "1 subject has not come up." in other


@pytest.mark.parametrize("top_k", [None, 3])
def test_explain_shows_the_prompt_that_guide_gives(storyc, module, top_k):
    scene, loaded = "Una: Where is Wren?", saved(module, module.read_text("utf-8"))
    for given in True, False, None:
        with use(FixedAnswers({}, default=given)):
            options = ("--top-k", top_k) if top_k else ()
            run = storyc("explain", module, "--scene", scene, *options)
            guidance = guide(loaded, scene, top_k=top_k)
        assert top_k or SISTER in guidance.brief.background
        assert run.stdout.partition("\nThe prompt\n")[2] == "".join(
            textwrap.indent(f"[{each['role']}]\n{each['content']}\n", "  ")
            for each in guidance.messages
        )
