"""Arcs from a scripted model, in a story whose routes part after two chapters."""

import random
import re
from dataclasses import replace
from itertools import product

import pytest

from storyc.errors import StorycError, Waiting
from storyc.learn.arcs.arcs import Phase, arcs_in
from storyc.learn.arcs.learner import learn_arcs
from storyc.learn.arcs.routes import laid_out
from storyc.learn.reach import Reach
from storyc.llm import Chat, Server
from storyc.module.emit import emit
from storyc.module.parse import parse
from storyc.story.storyline import Action, Storyline
from storyc.tree import Character, with_variables
from storyc.variables import Comparison
from storyc_runtime import guide
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401
from tests.learn.stand_in import inputs_for
from tests.learn.test_spoilers import loaded

NORTH, SOUTH = (Comparison("road", "==", each) for each in ("north", "south"))
ROUTES = {1: (), 2: (), 3: (NORTH,), 4: (NORTH,), 5: (SOUTH,), 6: (SOUTH,)}
ACTIONS = [
    Action(f"mood{chapter}, says {name}.", (name,), True, f"c{chapter}", conditions=on)
    for chapter, on in ROUTES.items()
    for name in ("Ada", "Ivo", *["Zed"] * (chapter > 2))
]
PASSING = Action("A secret.", ("Ivo",), True, "c1", conditions=(Comparison("key"),))
STORY = Storyline((PASSING, *ACTIONS))


def axis(name, *starts, target=""):
    """The note on chapter N is number N, and each phase also cites the next one."""
    phases = [{"label": f"hindsight{n}", "notes": [n + 1, n, 99]} for n in starts]
    return {"name": name, "target": target, "direction": "positive", "phases": phases}


class Model:
    """Replies to each step. A test replaces the parts that it is about."""

    events = (axis("trust", 1, 4, 6, target="Ada"), axis("weather", 1, 2))
    states = (axis("pride", 1, 2), axis("flat", 1))
    description = "Ivo is in {}."
    refused = "no such words"

    def critic(self, system, line):
        return {"line": line, "approve": True}

    def __call__(self, request):
        system, user = (message["content"] for message in request["messages"])
        if self.refused in system + user:
            return "I would rather not."
        if "take notes" in system:
            own = re.findall(r'(\d+)\. "Ivo: mood', user)
            return {
                stream: [{"line": int(n), "note": stream, "weight": 3} for n in own]
                for stream in ("events", "states")
            }
        if "You find how" in system:
            return {"axes": self.events if '"events"' in user else self.states}
        if "Two readers" in system:
            return {"keep": [{"axis": n, "borderline": n == 3} for n in (1, 3, 1)]}
        if "critic" in system:
            verdict = {"reason": "So.", **self.critic(system, 1)}
            return {"arc_1": verdict, "arc_2": verdict}
        mood = re.findall(r"mood\d", user)[-1]
        said = {"description": self.description.format(mood), "label": mood}
        return {f"topic_{n}": said for n in re.findall(r"Topic (\d)", user)}


def learned_from(context=None, **changes):
    model = Model()
    vars(model).update(changes)
    with scripted_server(model) as server:
        chat = Chat(Server("reader", server.url, context=context))
        learned = learn_arcs(inputs_for("Ivo", STORY, chat=chat))
    asked = [" ".join(m["content"] for m in r["messages"]) for r in server.requests]
    return learned, arcs_in(Character("Ivo", learned.sections)), asked


def test_both_streams_are_read_reconciled_and_judged():
    learned, arcs, asked = learned_from()
    assert [arc.title for arc in arcs] == ["trust towards Ada", "pride"]
    assert "3 proposed, 2 left" in learned.notes[0]
    assert "worth a look: pride" in learned.notes[0]
    assert "mood4 from chapter 4 if road == 'north'" in learned.notes[1]
    assert arcs[0].poles == ("mood1", "mood4 or mood6")
    assert sum("critic." in each for each in asked) == 3
    assert not [each for each in asked if PASSING.text in each]


def test_a_prompt_holds_the_phase_of_its_own_chapter_and_route(tmp_path):
    learned, arcs, _ = learned_from()
    tree = with_variables(Character("Ivo", learned.sections[:1], 6), {}, ())
    (path := tmp_path / "character_ivo.py").write_text(emit(tree), "utf-8")
    assert arcs_in(parse(path.read_bytes()), tree) == arcs[:1]

    def moods(road, chapter):
        given = guide(loaded(path), "Hi.", chapter=chapter, variables={"road": road})
        return re.findall(r"mood(\d)", str(given.messages))

    assert moods("", 1) == moods("south", 2) == ["1"]
    assert [moods("north", n) for n in (3, 4)] == [["1"], ["4"]]
    assert [moods("south", n) for n in (4, 5, 6)] == [["1"], ["1"], ["6"]]
    assert moods("north", 6) == ["4"]


def test_a_phase_is_worded_with_no_sight_of_a_later_chapter_or_another_route():
    *_, asked = learned_from()
    briefs = [each for each in asked if "You brief an actor" in each]
    seen = sorted("".join(sorted(set(re.findall(r"mood(\d)", x)))) for x in briefs)
    assert [each[-1] for each in seen] == ["1", "2", "4", "6"]
    assert not {"3", "4"} & set(seen[-1])
    assert not [each for each in briefs if "hindsight" in each]


def test_a_sentence_that_looks_ahead_or_names_a_later_person_is_dropped():
    said = "At first Ivo hides. Ivo is in {}. Ivo fears Zed."
    _, (arc, _), _ = learned_from(description=said)
    assert arc.phases[0].description == "Ivo is in mood1."
    assert arc.phases[-1].description == "Ivo is in mood6. Ivo fears Zed."


@pytest.mark.parametrize("doubters, stays", [("psych", True), ("psych|struct", False)])
@pytest.mark.parametrize("doubt", [{"line": 77}, {"approve": False}])
def test_an_arc_needs_two_critics_who_cite_its_lines(doubters, stays, doubt):
    def critic(system, line):
        doubts = re.match(f"You are a ({doubters})", system)
        return {"line": line, "approve": True, **(doubt if doubts else {})}

    learned, arcs, _ = learned_from(critic=critic)
    assert bool(arcs) == stays != learned.notes[1].startswith("No arc")


def test_a_reply_that_names_a_stranger_is_refused_clearly():
    with pytest.raises(StorycError, match="\"target\" cannot be 'Nobody'"):
        learned_from(events=[axis("trust", 1, 2, target="Nobody")])


def test_a_refused_phase_is_left_out_with_a_warning(caplog):
    _, arcs, _ = learned_from(refused='Topic 1: "pride"')
    assert [arc.title for arc in arcs] == ["trust towards Ada"]
    assert "without a passage from chapter 2" in caplog.text


def test_a_story_that_is_wholly_refused_is_an_error():
    with pytest.raises(StorycError, match="no usable reply about Ivo"):
        learned_from(refused="take notes")


def test_a_long_story_is_read_in_one_round_of_windows_that_fit(tmp_path):
    more = (replace(x, text=f"{n} {x.text}" * 9) for x in ACTIONS for n in range(20))
    chat = Chat(Server("reader", batch=tmp_path, context=8000))
    with pytest.raises(Waiting):
        learn_arcs(inputs_for("Ivo", Storyline(tuple(more)), chat=chat))
    rows = (tmp_path / "requests.jsonl").read_text().splitlines()
    assert len(rows) > 3 and max(map(len, rows)) < 12_000
    assert "mood1" in rows[0] and "mood6" in rows[-1]


def test_a_models_arcs_outlive_a_compile_without_the_model():
    learned, *_ = learned_from()
    again = learn_arcs(inputs_for("Ivo", STORY, standing=learned.sections))
    assert again.sections == learned.sections
    assert "kept unchecked" in again.notes[0]


def test_on_any_route_the_one_phase_that_holds_is_the_last_begun():
    tests = [Comparison(name, "==", value) for name in "ab" for value in (True, False)]
    routes = [(), *zip(tests), *product(tests[:2], tests[2:])]
    played = [Reach(*each) for each in product(range(1, 8), routes)]
    for rng in map(random.Random, range(50)):
        starts = sorted(rng.sample(range(1, 8), 4))
        phases = [
            Phase("", n, None, str(n), conditions=rng.choice(routes)) for n in starts
        ]
        laid = laid_out(phases, played)
        for chapter, a, b in product(range(1, 8), (True, False), (True, False)):
            begun, held = (
                [
                    x.description
                    for x in each
                    if x.covers(chapter)
                    and all(test.holds_for({"a": a, "b": b}) for test in x.conditions)
                ]
                for each in (phases, laid)
            )
            assert held == begun[-1:]
