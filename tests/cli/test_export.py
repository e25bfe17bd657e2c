import itertools
import json
import random
import re
import shutil

import pytest
from markdown_it import MarkdownIt

from storyc.module.emit import emit
from storyc.tree import Branch, Character, Code, Question, Quote, Section, Statement
from tests.chat_server import fresh_replies, in_turn, scripted_server  # noqa: F401
from tests.example import FORMAT_1, GENERATED, ROOT

MARA = FORMAT_1 / "character_mara.py"
WIKI = ("--format", "wiki")
MARKUP = [
    "<script>alert(1)</script> <!-- x",
    "![a](http://x.test/a.png) [b](javascript:c) www.x.test @mara #1",
    "# Heading",
    "- item",
    "---",
    "12. item",
    "1) item",
    "> quote",
    "```",
    "**bold** _it_ `code` ~~gone~~ a|b &amp; \\* ``",
    'She said "hello" (twice), didn\'t she?',
]


def module_of(folder, *body):
    path = folder / "character_ada.py"
    source = emit(Character("Ada", (Section("temper", body),)))
    path.write_text(source, encoding="utf-8")
    return path


def blocks_of(markdown):
    """Each block's tag and text, failing on any inline markup but code spans."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    blocks = []
    for opener, token in itertools.pairwise(tokens):
        if token.type == "inline":
            assert {child.type for child in token.children} <= {"text", "code_inline"}
            text = "".join(child.content for child in token.children)
            blocks.append((opener.tag, opener.level, text))
    return blocks


def asked(request):
    return request["messages"][1]["content"]


def test_text_indents_each_arm_and_drops_only_restated_rules(storyc, tmp_path):
    inner = Branch(Question("Would a boat float?"), no=(Statement("Ada swims."),))
    gate = Branch(
        Question("Has Bo just left?"),
        (Statement("Ada sulks."), inner, Statement("Ada sighs.")),
        (Statement("Ada sings."),),
        (Statement("If Bo has just left, Ada sulks."), Statement("Ada looks round.")),
    )
    run = storyc("export", module_of(tmp_path, gate, Statement("Ada is\nproud.")))
    assert run.stderr == ""
    assert run.stdout.splitlines() == [
        "Ada",
        "",
        "Temper",
        "If Bo has just left:",
        "  - Ada sulks.",
        "  If the answer to “Would a boat float?” is no:",
        "    - Ada swims.",
        "  - Ada sighs.",
        "If it is not so that Bo has just left:",
        "  - Ada sings.",
        "If it is unclear whether Bo has just left:",
        "  - Ada looks round.",
        "- Ada is proud.",
    ]


def test_hand_written_code_is_not_run_and_is_said_to_be_left_out(storyc, tmp_path):
    module = module_of(tmp_path, Statement("Ada hums."), Code("print('ran')"))
    module.write_text(module.read_text() + "raise SystemExit(9)\n")
    run = storyc("export", module)
    assert (run.exit_code, run.stdout) == (0, "Ada\n\nTemper\n- Ada hums.\n")
    assert "hand-written code is left out" in run.stderr


def test_the_plain_article_shows_markup_in_rules_as_text(storyc, tmp_path):
    gate = Branch(Question("Has <b>Bo just left?"), tuple(map(Statement, MARKUP)))
    run = storyc("export", module_of(tmp_path, Statement("- Hi"), gate), *WIKI)
    assert blocks_of(run.stdout) == [
        ("h1", 0, "Ada"),
        ("h2", 0, "Temper"),
        ("p", 0, "- Hi"),
        ("p", 0, "When <b>Bo has just left:"),
        *(("p", 2, text) for text in MARKUP),
    ]


def test_a_model_is_told_how_long_a_section_may_be(storyc):
    part = {"heading": "H", "paragraphs": ["Text."]}
    with scripted_server(lambda request: part) as server:
        storyc("export", MARA, *WIKI, "--model", "m", "--base-url", server.url)
    system = server.requests[0]["messages"][0]["content"]
    schema = json.loads(system.rpartition("schema: ")[2])
    paragraphs = schema["properties"]["paragraphs"]
    assert paragraphs["maxItems"] >= 1 and paragraphs["items"]["maxLength"]


def test_a_model_writes_each_section_from_its_own_rules(storyc):
    def write(request):
        topic = asked(request).split('this section, "')[1].split('"')[0]
        return {"heading": topic, "paragraphs": ["Texte."]}

    with scripted_server(write) as server:
        command = ("export", MARA, *WIKI, "--model", "m", "--base-url", server.url)
        command += ("--language", "French", "--notes", "Mara is la capitaine")
        run, again = storyc(*command), storyc(*command)
    prompts = list(map(asked, server.requests))
    assert len(prompts) == 4 and again.stdout == run.stdout
    plain = storyc("export", MARA, *WIKI).stdout
    written, headings = (
        [b for b in blocks_of(x) if b[0] == "h2"] for x in (run.stdout, plain)
    )
    assert written == headings and run.stdout.count("Texte.") == 4
    assert all("French" in each and "la capitaine" in each for each in prompts)
    rule = '"If Bess acted last:"\n  "- Mara tends to call Bess'
    assert sum(rule in each for each in prompts) == 1


def test_a_recorded_article_keeps_conditions_and_drops_trigger_words(storyc, tmp_path):
    folder = shutil.copytree(ROOT / "tests/recorded/wiki", tmp_path / "batch")
    module = GENERATED / "character_sallow.py"
    run = storyc("export", module, *WIKI, "--model", "capable", "--batch", folder)
    assert run.exit_code == 0
    assert (
        "## Relationship with Odo\n\nIn responding to Odo, Sallow is now and then "
        "high-handed"
    ) in run.stdout
    assert "When he is defied or contradicted, he presses his authority" in run.stdout
    assert "faces about fifteen years" in run.stdout
    assert "ladle" in module.read_text("utf-8") and "ladle" not in run.stdout
    assert "> Sallow: Regulation two, Quill. How does it go?" in run.stdout


def test_a_bad_reply_is_asked_again_and_a_good_one_stays_text(storyc, tmp_path):
    good = {"heading": "<i>x\n# y", "paragraphs": MARKUP}
    with scripted_server(
        in_turn({"heading": "H", "paragraphs": [" "]}, good)
    ) as server:
        module = module_of(tmp_path, Statement("Ada hums."))
        run = storyc("export", module, *WIKI, "--model", "m", "--base-url", server.url)
    assert blocks_of(run.stdout)[1:] == [
        ("h2", 0, "<i>x # y"),
        *(("p", 0, text) for text in MARKUP),
    ]


def test_out_is_written_once_and_an_edit_to_it_is_kept(storyc, tmp_path):
    out = tmp_path / "wiki" / "mara.txt"
    for _ in range(2):
        assert storyc("export", MARA, "--out", out).exit_code == 0
    assert out.read_text(encoding="utf-8") == storyc("export", MARA).stdout
    out.write_text("mine")
    assert "already exists" in storyc("export", MARA, "--out", out).stderr
    assert out.read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "way_out"),
    [
        (("--model", "m"), "--format wiki"),
        ((*WIKI, "--language", "French"), "--model NAME"),
        (("--rank", "depth"), "--top-k K"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(storyc, options, way_out):
    run = storyc("export", MARA, *options)
    assert run.exit_code == 2 and way_out in run.stderr


@pytest.mark.parametrize(("style", "version"), [("card", 2), ("card-v3", 3)])
def test_a_card_has_its_specifications_fields_and_says_what_is_lost(
    storyc, tmp_path, style, version
):
    gate = Branch(Question("Has Bo just left?"), (Statement("Ada sulks."),))
    hums = Statement("Ada hums 🎵.", Quote("La la.", "One"))
    run = storyc("export", module_of(tmp_path, hums, gate), "--format", style)
    card = json.loads(run.stdout)
    data = card.pop("data")
    assert card == {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0"}
    notes = data.pop("creator_notes")
    assert "(1 of 2)" in notes and "(1 of 2)" in run.stderr
    assert str(tmp_path) not in notes
    blank = "personality scenario first_mes system_prompt post_history_instructions"
    assert data == {
        "name": "Ada",
        "description": "Temper\n- Ada hums 🎵.\nIf Bo has just left:\n  - Ada sulks.",
        "mes_example": "<START>\n{{char}}: La la.",
        **dict.fromkeys([*blank.split(), "creator", "character_version"], ""),
        "alternate_greetings": [],
        "tags": [],
        "extensions": {},
        **({"group_only_greetings": []} if version == 3 else {}),
    }


def test_a_card_says_that_code_is_left_out(storyc, tmp_path):
    module = module_of(tmp_path, Statement("Ada hums."), Code("print('ran')"))
    card = json.loads(storyc("export", module, "--format", "card").stdout)
    assert "Hand-written code is left out" in card["data"]["creator_notes"]
    assert "questions" not in card["data"]["creator_notes"]


def test_no_story_text_becomes_a_macro_in_a_card(storyc, tmp_path):
    pieces = [*"{{}}<>\n\x1b\x7f\u202e", "user", "<BOT>", "<START>", "{{roll:6}}"]
    chance = random.Random(6)
    texts = ["a" + "".join(chance.choices(pieces, k=12)) for _ in range(40)]
    module = module_of(tmp_path, *(Statement(text, Quote(text)) for text in texts))
    module.write_text(module.read_text().replace('= "Ada"', '= "{{user}}"'))
    data = json.loads(storyc("export", module, "--format", "card").stdout)["data"]
    examples = data["mes_example"].split("<START>\n{{char}}: ")[1:]
    assert len(examples) == 12 and data["name"] == "{ {user} }"
    for text in [data["description"], *examples]:
        assert not re.search(r"\{\{|\}\}|<(user|bot|start)>", text, re.IGNORECASE)
