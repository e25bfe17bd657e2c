import os

import pytest

from tests.serve.stage import guided, message_of, module_of, write

HEAD = 'CHARACTER = "Mara"\ndef parse_by_scene(scene):\n'


def test_an_edit_of_the_same_size_and_time_plays_at_once(client, folder):
    assert "Mara shouts." in guided(client)["statements"]
    before = (folder / "character_mara.py").stat()
    path = write(folder, "Mara", "laughs")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Mara laughs." in guided(client)["statements"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("", "not a character's module"),
        ("def (", "py:1: SyntaxError"),
        ("raise SystemExit", "py:1: SystemExit"),
        (HEAD + "    return statments", "py:3: NameError"),
        (HEAD + "    return 'Mara waits.'", "a list of strings"),
        (HEAD.replace("Mara", "Odo") + "    return []", "is Odo already"),
    ],
)
def test_a_broken_edit_leaves_the_last_good_version(client, folder, source, said):
    good = guided(client)["statements"]
    (folder / "character_mara.py").write_text(source)
    assert guided(client)["statements"] == good
    [problem] = client.get("/characters").json()["problems"]
    assert said in problem["message"] and "last good" in problem["message"]
    write(folder, "Mara", "sings")
    assert "Mara sings." in guided(client)["statements"]
    assert client.get("/characters").json()["problems"] == []


def test_characters_come_and_go_with_their_files(client, folder):
    guided(client)
    (folder / "character_mara.py").unlink()
    windows = "\ufeff" + module_of("Zoë").replace("\n", "\r\n")
    (folder / "character_zoe.py").write_bytes(windows.encode())
    plain = {"states": [], "chapters": 0, "variables": {}}
    assert client.get("/characters").json()["characters"] == [
        {"name": "Odo", "file": "character_odo.py", **plain},
        {"name": "Zoë", "file": "character_zoe.py", **plain},
    ]


def test_editing_a_file_that_a_module_imports_reloads_it(client, folder):
    source = f"from lore import SAID\n{HEAD}    return [SAID]"
    (folder / "character_mara.py").write_text(source)
    for said in "Mara waits.", "Mara goes.":
        (folder / "lore.py").write_text(f"SAID = {said!r}")
        assert guided(client)["statements"] == [said]


def test_a_module_that_fails_on_one_scene_names_its_line(client, folder):
    (folder / "character_mara.py").write_text(HEAD + "    return [scene[0]]")
    reply = client.post("/guide", json={"character": "Mara", "scene": ""})
    assert "character_mara.py:3: IndexError" in message_of(reply, 500)
    assert guided(client)["statements"] == ["T"]
