"""Requests in the shapes that SillyTavern sends."""

import pytest

from storyc.llm import Server
from tests.chat_server import scripted_server
from tests.serve.stage import serving

HELLO = {"role": "user", "content": "Hello."}


def relayed(folder, messages):
    """Return the scene that the checker read, and the messages that the model got."""
    scenes = []
    with (
        scripted_server(lambda request: "Aye.") as model,
        serving(
            folder, lambda scene, _: scenes.append(scene), Server("m", model.url)
        ) as client,
    ):
        chat = {"model": "Mara", "messages": messages}
        client.post("/v1/chat/completions", json=chat).raise_for_status()
    return scenes[0].splitlines(), model.requests[0]["messages"]


@pytest.mark.parametrize(
    "chat",
    [
        [
            ("assistant", "Old Wen: Look: smoke!", "Old Wen: Look: smoke!"),
            ("assistant", "Mara: Where?", "Mara: Where?"),
            ("user", '"Tib: Aft."', "Tib: Aft."),
        ],
        [
            ("assistant", "Morning.", "Mara: Morning."),
            ("assistant", "Listen: no.", "Mara: Listen: no."),
            ("assistant", "Odo: The pump has stopped!", "Odo: The pump has stopped!"),
            ("user", "Tell me: why?", "User: Tell me: why?"),
        ],
    ],
)
def test_a_name_in_the_text_is_the_speaker(folder, chat):
    messages = [{"role": role, "content": text} for role, text, _ in chat]
    scene, sent = relayed(folder, messages)
    assert scene == [line for *_, line in chat] and sent[1:] == messages


def test_examples_keep_their_speakers_and_are_no_part_of_the_scene(folder):
    examples = [
        {"role": "system", "name": "example_user", "content": "Tea?"},
        {"role": "system", "name": "example_assistant", "content": "Rum."},
        {"role": "system", "name": "example_assistant", "content": "Odo: Same."},
    ]
    scene, (system, *rest) = relayed(folder, [*examples, HELLO])
    assert system["content"].startswith("User: Tea?\n\nMara: Rum.\n\nOdo: Same.\n")
    assert scene == ["User: Hello."] and rest == [HELLO]
    assert "last system message" not in system["content"]


def test_a_later_system_message_keeps_its_place_and_the_last_word(folder):
    first, aside, last = (
        {"role": "system", "content": text}
        for text in ("Be brief.", "Night falls.", "[Write as Tib.]")
    )
    _, (system, *rest) = relayed(folder, [first, HELLO, aside, HELLO, last])
    assert rest == [HELLO, aside, HELLO, last]
    assert system["content"].startswith("Be brief.")
    assert system["content"].endswith("do as it says.")
