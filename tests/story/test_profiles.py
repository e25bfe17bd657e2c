import base64
import json
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from storyc import ReadOptions
from storyc.story.profile import Paragraph
from storyc.story.readers.profiles import read_profile

CARDS = Path(__file__).parents[3] / "shared" / "formats" / "cards"
FIELDS = {"name": "Zoë", "description": "{{Char}} trusts {{user}}.\n\n<BOT> hums."}


def read(path, content=None):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    return read_profile(path, ReadOptions())


def picture(path, **chunks):
    info = PngInfo()
    for key, text in chunks.items():
        info.add_text(key, text)
    Image.new("RGB", (2, 2)).save(path, pnginfo=info)
    return path


def packed(card):
    return base64.b64encode(json.dumps(card, ensure_ascii=False).encode()).decode()


def test_markdown_loses_its_markup_and_keeps_its_lists_and_lines(tmp_path):
    text = "# Profile: Ada\n\nShe is *very*\nkind.\n\n## Moods\n\n1. calm\n2. cross\n"
    profile = read(tmp_path / "x.md", text + "\n| a | b |\n|---|---|\n| c | d |\n")
    assert profile.name == "Ada"
    assert profile.paragraphs == (
        Paragraph("She is very kind.", "Profile: Ada", 3),
        Paragraph("- calm\n- cross", "Moods", 8),
        Paragraph("| a | b |\n|---|---|\n| c | d |", "Moods", 11),
    )


@pytest.mark.parametrize(
    ("text", "name"), [("Name: Ada Quill\nAge: 40", "Ada Quill"), ("Tall.", "Old Tom")]
)
def test_with_no_title_the_name_is_a_field_or_the_files(tmp_path, text, name):
    assert read(tmp_path / "old_tom_profile.txt", text).name == name


@pytest.mark.parametrize(
    "card",
    [
        FIELDS,
        {"spec": "chara_card_v2", "data": FIELDS},
        {"spec": "chara_card_v3", "name": "Old", "description": "Old.", "data": FIELDS},
    ],
)
def test_each_version_of_a_card_reads_alike_as_json_and_png(tmp_path, card):
    for profile in (
        read(tmp_path / "c.json", json.dumps(card)),
        read(picture(tmp_path / "c.png", chara=packed(card))),
    ):
        assert profile.name == "Zoë"
        assert [p.text for p in profile.paragraphs] == ["Zoë trusts User.", "Zoë hums."]


def test_the_newer_chunk_wins_and_unread_fields_are_named(tmp_path):
    new = packed({"data": {**FIELDS, "first_mes": "Hello."}})
    old = packed({"name": "Old", "description": "Old."})
    profile = read(picture(tmp_path / "c.png", chara=old, ccv3=new))
    assert profile.name == "Zoë"
    assert "first_mes" in profile.notes[0]


@pytest.mark.skipif(not CARDS.is_dir(), reason="no sample cards")
def test_a_real_picture_holds_the_same_card_as_its_json():
    one, other = (read(CARDS / f"hypatia.{kind}") for kind in ("png", "json"))
    assert [p.text for p in one.paragraphs] == [p.text for p in other.paragraphs] != []


BAD = {
    "empty.md": ("", "the profile is empty"),
    "title.md": ("# Ada\n\n---\n", "the profile is empty"),
    "blank.json": ('{"name": "Ada", "description": " "}', "the profile is empty"),
    "rows.json": ("[1, 2]", "not a character card"),
    "list.json": ('{"description": ["Tall."]}', '"description" is not text'),
    "cut.json": ('{"description": ', "not valid JSON"),
    "deep.json": ("[" * 5000, "nested more than"),
    "deep.md": (">" * 40 + " She hums.", "nested too deep"),
    "long.txt": ("She hums. " * 20_000, "too long for a profile"),
    "text.png": ("She hums.", "not a whole PNG"),
    "bare.png": ({}, "holds no character card"),
    "junk.png": ({"chara": "abcde"}, "is damaged"),
}


@pytest.mark.parametrize("file", BAD)
def test_a_bad_profile_gets_a_clear_message_and_no_module(storyc, tmp_path, file):
    (content, message), path = BAD[file], tmp_path / file
    path.write_text(content) if isinstance(content, str) else picture(path, **content)
    run = storyc("compile", "--profile", path, "--out", tmp_path / "out")
    assert run.exit_code and message in run.stderr and file in run.stderr
    assert not (tmp_path / "out").exists()


def test_a_colour_code_hides_no_heading(tmp_path):
    profile = read(tmp_path / "a.md", "\x1b[1m## Fears\x1b[0m\n\nShe hates fog.")
    assert profile.paragraphs == (Paragraph("She hates fog.", "Fears", 3),)


def charx(path, text, entry="card.json", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(entry, text)
    return path


def test_a_charx_reads_as_its_card(tmp_path):
    profile = read(charx(tmp_path / "c.CHARX", "\ufeff" + json.dumps({"data": FIELDS})))
    assert [p.text for p in profile.paragraphs] == ["Zoë trusts User.", "Zoë hums."]


def test_a_bad_charx_is_refused_with_its_cause(storyc, tmp_path):
    (tmp_path / "cut.charx").write_bytes(charx(tmp_path / "a", "{}").read_bytes()[:40])
    for path, message in {
        charx(tmp_path / "big.charx", " " * 9 * 2**20): "unpacks to over 8 MB",
        charx(tmp_path / "none.charx", "{}", "other.json"): "no card.json",
        charx(tmp_path / "bz.charx", "{}", method=zipfile.ZIP_BZIP2): "no ordinary zip",
        tmp_path / "cut.charx": "damaged",
        tmp_path / "gone.charx": "no such file",
    }.items():
        run = storyc("compile", "--profile", path, "--out", tmp_path / "out")
        assert run.exit_code and message in run.stderr and path.name in run.stderr


@pytest.mark.parametrize(
    "chat",
    [
        '<START>\r\n{{user}}: "Well?"\r\n{{char}}: *She nods.* "Aye."\r\n',
        "Example dialogue:\nYou: Well?\nZoë: Aye.\nEND_OF_DIALOG\n",
        '\n<USER>: Well?\n\n<BOT>: *She nods.*\n\n"Aye."\n\n',
        "<start> {{user}}: Well?\n{{char}}:\n“Aye.”\n",
    ],
)
def test_a_chat_inside_a_description_is_parted_from_it(tmp_path, chat):
    card = {"name": "Zoë", "description": f"She is tall.\n{chat}She hums."}
    profile = read(tmp_path / "c.json", json.dumps(card))
    assert [p.text for p in profile.paragraphs] == ["She is tall.", "She hums."]
    said = [a.in_scene for each in profile.chats for a in each if a.spoken]
    assert said == ["User: Well?", "Zoë: Aye."]


def test_a_list_of_parts_is_no_chat(tmp_path):
    profile = read(tmp_path / "ada.md", "{{char}}: a pilot.\n{{user}}: her mate.")
    assert not profile.chats and "her mate" in profile.paragraphs[0].text


@pytest.mark.parametrize(
    ("text", "name", "second_person"),
    [
        ("# System prompt\n\nYou are **Pim**, a fox.", "Pim", True),
        ("You're a fox named Pim Reed. You hum.", "Pim Reed", True),
        ("Your name is Dr. Pim.", "Dr. Pim", True),
        ("You are Odo's friend.", "Ada", True),
        ("# Mara\n\nYou are Irish.", "Mara", True),
        ("Ada is a nurse. You wake in her ward.", "Ada", False),
    ],
)
def test_a_persona_names_itself(tmp_path, text, name, second_person):
    profile = read(tmp_path / "ada.md", text)
    assert (profile.name, profile.second_person) == (name, second_person)
