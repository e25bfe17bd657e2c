import re
from dataclasses import replace

import pytest

from storyc.errors import StorycError
from storyc.learn.arcs.arcs import arcs_in
from storyc.learn.arcs.learner import learn_arcs
from storyc.llm import Chat, Server
from storyc.story import read_story
from storyc.story.storyline import Storyline
from storyc.tree import Character
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401
from tests.example import SCRIPT
from tests.learn.stand_in import inputs_for

MIND = ("feelings", "beliefs", "wants", "plans", "attitudes", "self_knowledge")


@pytest.fixture(scope="module")
def inputs():
    actions = read_story(SCRIPT).actions
    story = Storyline(
        tuple(a for a in actions if re.match("Chapter [1-4]:", a.chapter))
    )
    return inputs_for("Quill", story)


def axis(name, target="", confidence=3, starts=(1, 3)):
    phases = [
        {"label": label, "first_chapter": start, "key_moments": [1, 4]}
        for label, start in zip(("rigid", "thawed", "free"), starts, strict=False)
    ]
    poles = {"start_pole": "rules", "end_pole": "friends", "direction": "positive"}
    return {
        "name": name,
        "target": target,
        "confidence": confidence,
        **poles,
        "phases": phases,
    }


class Model:
    """Replies to each step. A test replaces the parts that it is about."""

    events = (axis("duty"), axis("trust", "Odo"), axis("weather"))
    states = (axis("obedience", confidence=5, starts=(1, 3, 40)),)
    verdicts = (("matched", 4), ("borderline", 0), ("artefact", 0), ("matched", 1))
    description = "Quill is {}."

    def critic(self, system, user):
        return True, re.findall('^"(.*)"$', user, re.MULTILINE)[0]

    def __call__(self, request):
        system, user = (message["content"] for message in request["messages"])
        chapter = "".join(re.findall(r"From chapter (\d+):", user))
        if "list the events" in system:
            event = {"line": 1, "event": "EVENT", "participants": [], "intensity": 3}
            events = [{**event, "effect": "", "relationships": ""}]
            return {"events": events, "summary": f"summary {chapter}"}
        if "follow one character" in system:
            mind = dict.fromkeys(MIND, "STATE")
            return {**mind, "line": 1, "change": 2, "profile": f"profile {chapter}"}
        if "You find how" in system:
            return {"axes": self.events if "EVENT" in user else self.states}
        if "Two readers" in system:
            return {
                f"axis_{number}": {"verdict": verdict, "same_as": twin}
                for number, (verdict, twin) in enumerate(self.verdicts, start=1)
            }
        if "critic" in system:
            approve, evidence = self.critic(system, user)
            return {"evidence": evidence, "reason": "So.", "approve": approve}
        label = re.search('Where they stand: "(.*)"', user)[1]
        return {"description": self.description.format(label)}


def learned_from(inputs, context=None, **changes):
    model = Model()
    vars(model).update(changes)
    with scripted_server(model) as server:
        chat = Chat(Server("reader", server.url, context=context))
        learned = learn_arcs(replace(inputs, chat=chat))
    asked = [" ".join(m["content"] for m in r["messages"]) for r in server.requests]
    return learned, arcs_in(Character("Quill", learned.sections)), asked


def test_both_streams_are_read_reconciled_and_judged(inputs):
    learned, arcs, asked = learned_from(inputs)
    assert [arc.title for arc in arcs] == ["trust towards Odo", "obedience"]
    assert learned.chapters == 4
    assert "4 proposed, 2 left" in learned.notes[0]
    assert "worth a look: trust towards Odo" in learned.notes[0]
    assert "summary 1" in asked[1] and "profile 3" in asked[8]
    assert sum("critic." in each for each in asked) == 6
    for arc in arcs:
        assert [(p.first, p.last, p.description) for p in arc.phases] == [
            (1, 2, "Quill is rigid."),
            (3, None, "Quill is thawed."),
        ]
        chapters = [[line.chapter[:9] for line in p.moments] for p in arc.phases]
        assert chapters == [["Chapter 1"], ["Chapter 4"]]


def test_a_phase_is_worded_with_no_sight_of_a_later_one(inputs):
    _, arcs, asked = learned_from(inputs)
    early = [each for each in asked if 'Where they stand: "rigid"' in each]
    assert len(early) == 2
    for arc in arcs:
        secrets = ["thawed", arc.poles[1], *(m.text for m in arc.phases[1].moments)]
        assert not [s for s in secrets for prompt in early if s in prompt]


def test_a_sentence_that_looks_ahead_or_names_a_later_person_is_dropped(inputs):
    said = "At first Quill hides. Quill is {}. Quill will weep. Quill fears Sallow."
    _, (arc, _), _ = learned_from(inputs, description=said)
    assert arc.phases[0].description == "Quill is rigid."


@pytest.mark.parametrize(
    "doubters, stays", [("psychological", True), ("psy|stru", False)]
)
@pytest.mark.parametrize("invents", [True, False])
def test_an_arc_needs_two_critics_who_quote_the_story(inputs, doubters, stays, invents):
    def critic(system, user):
        if not re.match(f"You are a ({doubters})", system):
            return Model().critic(system, user)
        real = Model().critic(system, user)[1]
        return (True, "I never said any such thing") if invents else (False, real)

    assert bool(learned_from(inputs, critic=critic)[1]) == stays


def test_a_reply_that_names_a_stranger_is_refused_clearly(inputs):
    with pytest.raises(StorycError, match="\"target\" cannot be 'Zed'"):
        learned_from(inputs, events=[axis("trust", "Zed")])


def test_a_long_chapter_is_read_in_parts_that_fit_the_context(inputs):
    *_, asked = learned_from(inputs, context=3000)
    assert sum("list the events" in each for each in asked) > 4


def test_a_models_arcs_outlive_a_compile_without_the_model(inputs):
    learned, *_ = learned_from(inputs)
    again = learn_arcs(replace(inputs, standing=learned.sections))
    assert again.sections == learned.sections
    assert "kept unchecked" in again.notes[0]
