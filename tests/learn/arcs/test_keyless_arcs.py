import random
import runpy
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from storyc.cli import main
from storyc.learn.arcs.arcs import Arc, Phase, arcs_in, as_section
from storyc.learn.arcs.change_points import Series, boundaries, chances_of
from storyc.learn.frontend import Inputs
from storyc.learn.spoilers import with_spoiler_guards, without_spoiler_guards
from storyc.llm import Server
from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.review.evidenced import read_evidenced
from storyc.review.turns import holding
from storyc.story import read_story
from storyc.story.storyline import Action, Storyline
from storyc.tree import (
    ANSWERS,
    Branch,
    Character,
    Evidence,
    Question,
    Section,
    SourceLine,
    Statement,
    Tally,
    reach,
    rules_of,
)
from storyc_runtime import guide, use
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401
from tests.example import SCRIPT, files_in
from tests.serve.stage import serving
from tests.trees import random_tree

COMPILE = ("compile", str(SCRIPT), "--character", "Quill", "--arcs", "--out")
DEBUTS = {"Wren": 2, "Osprey": 3, "“by the tide”": 4}
SMALL = Storyline(
    tuple(
        Action(text, (who,), True, f"c{chapter}")
        for chapter, who, text in [
            (1, "Ivo", "Hello."),
            (2, "Wren", "Hello."),
            (3, "Ivo", "That is the Osprey."),
            (4, "Ivo", "By the tide, no."),
        ]
    )
)


@pytest.fixture(scope="module")
def story():
    return read_story(SCRIPT)


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arcs")
    with pytest.raises(SystemExit):
        main([*COMPILE, str(folder)])
    return folder / "character_quill.py"


def test_an_arc_reads_back_from_its_module_with_the_writers_edits():
    line = SourceLine("Go away.", "One", "story.txt", 3)
    phases = (
        Phase("wary: very", 2, 4, "Ivo is wary.", (line,), Tally(3, 9)),
        Phase("fond", 5, None, "Ivo is fond."),
    )
    arc = Arc("trust", ("wary", "fond"), "positive", phases, "Mrs. Wren")
    tree = Character("Ivo", (as_section(arc),), 6)
    source = emit(tree)
    assert arcs_in(tree) == arcs_in(parse(source.encode()), tree) == (arc,)

    source = source.replace("is wary.", "is cold.").replace(
        "chapters(5)", "chapters(6)"
    )
    (edited,) = arcs_in(parse(source.encode()), tree)
    assert edited.phases == (
        replace(phases[0], description="Ivo is cold."),
        replace(phases[1], first=6),
    )


def test_a_phase_is_set_against_its_own_behaviour_in_the_whole_story(module):
    arcs = arcs_in(read_evidenced(module).compiled)
    assert arcs
    for arc in arcs:
        lines = sum(phase.support.scenes for phase in arc.phases)
        assert len({phase.baseline for phase in arc.phases}) > 1
        for phase in arc.phases:
            assert phase.baseline.scenes == lines
            assert phase.support.rate > phase.baseline.rate


def test_the_search_over_many_axes_is_paid_for():
    rng, lines = np.random.default_rng(0), np.full(12, 20.0)
    families = (
        [Series(rng.normal(0, 0.3, 12), lines) for _ in range(15)] for _ in range(30)
    )
    assert sum(chances_of(family, 0).min() <= 0.05 for family in families) <= 4


def test_a_third_phase_is_found_and_a_boundary_moves_only_for_good_reason():
    lines = np.full(30, 20.0)
    assert boundaries(Series(np.repeat([0.0, 1, 2], 10), lines), 0) == [10, 20]
    nearly_even = Series(np.array([0] * 14 + [0.55] + [1] * 15), lines)
    assert boundaries(nearly_even, 0) == boundaries(nearly_even, 0, [8]) == [14]
    assert boundaries(nearly_even, 0, [15]) == [15]


def test_a_recompile_changes_nothing_and_keeps_an_edited_phase(
    storyc, module, tmp_path
):
    before = files_in(module.parent)
    for name, content in before.items():
        (tmp_path.parent / "copy").mkdir(exist_ok=True)
        (tmp_path.parent / "copy" / name).write_bytes(content)
    copy = tmp_path.parent / "copy" / module.name
    arc, *_ = arcs_in(read_evidenced(copy).character)
    edited = copy.read_text("utf-8").replace(
        arc.phases[0].description, "Quill is stiff."
    )
    copy.write_text(edited, "utf-8")
    run = storyc(*COMPILE, copy.parent)
    assert f"Arc of {arc.title}: " in run.stdout
    assert files_in(copy.parent) == {**before, copy.name: edited.encode()}


def test_nothing_from_a_later_phase_reaches_the_playing_model(story, module):
    read = read_evidenced(module)
    arcs, numbers = arcs_in(read.character, read.compiled), story.chapters()
    parse_by_scene = runpy.run_path(str(module))["parse_by_scene"]
    loaded = type("Module", (), {"parse_by_scene": staticmethod(parse_by_scene)})
    quotes = [
        line for r in rules_of(read.compiled) for line in r.statement.evidence.lines
    ]
    assert arcs and all(phase.moments for phase in arcs[0].phases[1:])

    def yes(scene, question):
        return True

    with (
        scripted_server(lambda request: "Quite.") as model,
        serving(module.parent, yes, Server("actor", model.url)) as client,
    ):
        for chapter in numbers.values():
            with use(yes):
                direct = "\n".join(parse_by_scene("Tib: Hi.", chapter=chapter))
            guided = guide(loaded, "Tib: Hi.", checker=yes, chapter=chapter).text
            chat = {"model": "Quill", "messages": [{"role": "user", "content": "Hi."}]}
            reply = client.post(
                "/v1/chat/completions", json={**chat, "chapter": chapter}
            )
            assert reply.status_code == 200, reply.text
            served = "\n".join(m["content"] for m in model.requests[-1]["messages"])
            for heard in (direct, guided, served):
                for arc in arcs:
                    assert as_section(arc).topic not in heard
                    for phase in arc.phases:
                        assert (phase.description in heard) == phase.covers(chapter)
                later = (q.text for q in quotes if numbers[q.chapter] > chapter)
                assert not [text for text in later if len(text) > 20 and text in heard]


def test_a_spoiler_guard_lifts_exactly_and_hides_only_what_is_yet_to_appear():
    def text(rng):
        return f"Ivo minds {rng.choice([*DEBUTS, 'it', 'it'])} {rng.randrange(999)}."

    for seed in range(60):
        tree, rng = random_tree(seed, text), random.Random(seed)
        hidden = Character(
            "Ivo", with_spoiler_guards(tree.sections, Inputs("Ivo", SMALL)), 4
        )
        lifted = Character("Ivo", without_spoiler_guards(hidden.sections))
        assert Counter(rules_of(lifted)) == Counter(rules_of(tree))
        answers, met = {}, []

        def ask(question, answers=answers, met=met, rng=rng):
            met.append(question)
            return answers.setdefault(question, rng.choice(ANSWERS))

        plain = [rule.statement for rule in reach(tree, ask)]
        for chapter in (None, 1, 2, 3, 4):
            met.clear()
            rules = reach(hidden, ask, holding(hidden, "", chapter=chapter))
            heard = " ".join([*met, *(rule.statement.text for rule in rules)])
            if chapter in (None, 4):
                assert Counter(rule.statement for rule in rules) == Counter(plain)
            else:
                assert not [w for w, n in DEBUTS.items() if n > chapter and w in heard]


def test_a_rule_with_only_later_evidence_waits_and_so_does_its_conditional_form():
    evidence = Evidence("model:", Tally(), Tally(), (SourceLine("", "c3", "", 0),))
    weeps, hums = Statement("Ivo weeps.", evidence=evidence), Statement("Ivo hums.")
    rain = Branch(
        Question("Rain?"), (weeps,), (hums,), (Statement("If so, Ivo weeps."),)
    )
    tree = Character(
        "Ivo", with_spoiler_guards((Section("Mood", (rain,)),), Inputs("Ivo", SMALL))
    )

    def said(chapter, answer):
        return len(reach(tree, lambda _: answer, holding(tree, "", chapter=chapter)))

    assert [said(2, answer) for answer in ANSWERS] == [0, 1, 0]
    assert [said(3, answer) for answer in ANSWERS] == [1, 1, 1]


def test_a_story_with_one_chapter_gets_a_clear_message(storyc, tmp_path):
    rows = SCRIPT.read_text("utf-8").partition("# Chapter 2")[0]
    (tmp_path / "one.txt").write_text(rows, "utf-8")
    run = storyc(
        "compile",
        tmp_path / "one.txt",
        "--character",
        "Quill",
        "--arcs",
        "--out",
        tmp_path,
    )
    assert run.exit_code == 0
    assert "No arc: the story has one chapter" in " ".join(run.stdout.split())
    assert "in_chapters" not in (tmp_path / "character_quill.py").read_text("utf-8")


def test_a_held_back_trait_is_still_explained_as_a_trait(storyc, module):
    assert "if not in_chapters" in module.read_text("utf-8").partition("def voice")[2]
    said = storyc("explain", module, "--scene", "Tib: Hi.").stdout
    assert "Mr. Odo" in said.partition("In every scene")[2]
