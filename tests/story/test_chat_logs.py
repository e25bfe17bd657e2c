import json
from pathlib import Path

import pytest

from storyc.story import ReadOptions, read_story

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


def chat(*texts):
    return lines(*({"name": "Mara", "mes": text} for text in texts))


@pytest.mark.parametrize(
    ("text", "said", "done"),
    [
        (
            'She sits. "Late." She sighs. "Again!"',
            "Late. Again!",
            "She sits. She sighs.",
        ),
        ("“Sit down,” she says.", "Sit down.", "she says."),
        ('*She nods.* "Come *in*."', "Come in.", "She nods."),
        ('Mara shrugs. "Fine"', "Fine", "Mara shrugs."),
        ("彼女は笑った。「遅い」", "遅い", "彼女は笑った。"),
        ('"Aye."', "Aye.", ""),
        ('They call it "the hulk" here.', 'They call it "the hulk" here.', ""),
        ('"Fine" is a big word.', '"Fine" is a big word.', ""),
        ('It is 6" long.', 'It is 6" long.', ""),
    ],
)
def test_among_prose_only_quoted_words_are_speech(read, text, said, done):
    actions = read(chat(text), "a.jsonl").actions
    assert [a.text for a in actions if a.spoken] == [said]
    assert " ".join(a.text for a in actions if not a.spoken) == done


def test_a_speakers_habit_decides_what_is_speech(read):
    story = 'He said, "Go home." So I went.'
    assert read(chat("Aye.", "No.", story), "a.jsonl").actions[-1].text == story
    novel = read(chat('I sit. "Aye."', 'I rise. "No."', "She leaves."), "a.jsonl")
    assert (novel.actions[-1].performers, novel.actions[-1].spoken) == (
        ("Mara",),
        False,
    )


@pytest.mark.parametrize(
    ("row", "who"),
    [
        ({"mes": "Aye.", "characterName": "Odo"}, "Odo"),
        ({"mes": "Aye.", "extra": {"name": "Odo"}}, "Odo"),
        ({"role": "assistant", "content": "Aye.", "author": {"name": "Odo"}}, "Odo"),
        ({"mes": "Aye."}, "Mara"),
        ({"mes": "Aye.", "is_user": True, "character_name": "Odo"}, "User"),
    ],
)
def test_a_name_is_found_under_other_keys_or_in_the_header(read, row, who):
    header = {"user_name": "unused", "character_name": "Mara"}
    assert read(lines(header, row), "a.jsonl").cast() == {who: 1}


def test_hidden_turns_are_kept_on_request_and_notices_never(
    storyc, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    hidden = [
        {"name": "Narrator", "mes": "The mast falls."},
        {"name": "Mara", "mes": "Down!"},
        {"name": "Note", "mes": "Redo this.", "extra": {"type": "comment"}},
    ]
    Path("a.jsonl").write_text(lines(*({**row, "is_system": True} for row in hidden)))
    story = read_story("a.jsonl", {}, ReadOptions(keep_hidden=True))
    assert [a.in_scene for a in story.actions] == ["The mast falls.", "Mara: Down!"]
    assert "Pass --keep-hidden" in storyc("cast", "a.jsonl").stderr
    assert "Mara" in storyc("cast", "a.jsonl", "--keep-hidden").stdout
    Path("storyc.toml").write_text("keep_hidden = true")
    assert "Mara" in storyc("cast", "a.jsonl").stdout
