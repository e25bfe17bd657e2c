import json
from pathlib import Path

import pytest

from storyc.story import read_story

SAMPLES = Path(__file__).parent / "samples"
TURNS = [{"role": "user", "content": "Ahoy."}, {"role": "assistant", "content": "Aye."}]
LATER = [{"role": "user", "content": "Boo."}, {"role": "assistant", "content": "Eek."}]


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


def test_hidden_rows_and_other_swipes_are_not_the_characters():
    story = read_story(SAMPLES / "harbour_tavern.jsonl")
    assert [(a.line, a.performers, a.spoken, a.text) for a in story.actions] == [
        (2, (), False, "She coils a rope."),
        (2, ("Mara",), True, "You are very late."),
        (3, ("Finn",), True, "The fog held me up."),
        (5, (), False, "A bell rings."),
        (6, ("Mara",), False, "casts off"),
    ]
    assert ":4: left out" in story.notes[0]


def test_the_chosen_swipe_is_read_where_the_message_has_no_copy(read):
    row = {"name": "Mara", "swipe_id": 1, "swipes": ["No.", "Aye."]}
    assert read(lines(row), "chat.jsonl").actions[0].in_scene == "Mara: Aye."


def test_system_prompts_tools_and_reasoning_are_not_speech():
    story = read_story(SAMPLES / "harbour_messages.json")
    assert [(a.line, a.in_scene) for a in story.actions] == [
        (3, "User: When is high tide?"),
        (6, "Mara: Ten past six."),
    ]
    assert story.notes[0].endswith("Likewise at 4, 5.")


@pytest.mark.parametrize(
    ("content", "name"), [(json.dumps(TURNS), "a.json"), (lines(*TURNS), "a.jsonl")]
)
def test_bare_messages_are_one_conversation(read, content, name):
    assert read(content, name).pairs_for("Assistant")[0].scene_text == "User: Ahoy."


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (lines({"messages": TURNS}, {"messages": LATER}), "a.jsonl"),
        (lines(TURNS, LATER), "a.jsonl"),
        (json.dumps([{"messages": TURNS}, {"messages": LATER}]), "a.json"),
        (json.dumps([TURNS, LATER]), "a.json"),
    ],
)
def test_a_scene_never_runs_across_conversations(read, content, name):
    pair = read(content, name).pairs_for("User")[1]
    assert (pair.scene, pair.action.chapter) == ((), "Conversation 2")


def test_a_story_whose_rows_have_a_role_is_not_a_chat(read):
    rows = {"messages": [{"speaker": "Mara", "role": "system", "text": "Aye."}]}
    assert read(json.dumps(rows), "a.json").cast() == {"Mara": 1}


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"spec": "chara_card_v2", "data": {}}, "a character card, not a script"),
        ({"name": "Mara", "first_mes": "Aye."}, "a character card, not a script"),
        ([{"role": "system", "content": "Play Mara."}], "nobody speaks in this chat"),
        ([*TURNS, {"content": "Hm."}], 'a.json:1: this message needs a "role"'),
        ([*TURNS, "Hm."], "is not an object"),
    ],
)
def test_what_is_no_chat_is_explained(refusal, value, message):
    assert message in refusal(json.dumps(value), "a.json")
