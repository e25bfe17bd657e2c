import random

import pytest
from markdown_it import MarkdownIt

from storyc.clauses import clause_of
from storyc.guards import InChapters
from storyc.nlp.conditions import Condition, Form
from storyc.nlp.lexicon import load_lexicon
from storyc.review.diff.code import CodeChange
from storyc.review.diff.formats import as_markdown, as_text
from storyc.review.diff.modules import Diff, ModuleDiff
from storyc.review.diff.rules import RuleChange
from tests.trees import random_text

LIVE = [
    *("<img src=x>", "[a](b)", "![a](b)", "https://a.example", "www.a.example"),
    *("@mara", "#12", "GH-12", "a@b.example", ":tada:", "a | b", "**a**", "_a_"),
    *("`", "``` a", "$a$", "&amp;", "~~a~~", "deadbeef", "<!--", "\n# a", "\\"),
]


def saying(text):
    when = ((text, True), (f"Has {text} just left?", None))
    rules = (RuleChange("reworded", text, when, old_statement=text),)
    code = (CodeChange("added", new=text, section=text),)
    return Diff((ModuleDiff(text, "changed", text, text, rules=rules, code=code),), 0)


def test_each_question_of_the_lexicon_becomes_the_lexicons_own_clause():
    lexicon = load_lexicon()
    for kind in Form:
        entries = lexicon.situations if kind is Form.SITUATION else lexicon.moves
        for entry in entries:
            if kind is not Form.MOVE_AT or lexicon.moves[entry].at:
                question = Condition(kind, entry, "Mr. O'Brien").question(lexicon)
                assert clause_of(question.text) == question.clause


@pytest.mark.parametrize(
    "guard, answer, words",
    [
        (InChapters(1, 3), False, "From chapter 4"),
        (InChapters(2, 2), True, "In chapter 2"),
        (InChapters(2, 5), False, "Outside chapters 2 to 5"),
        (InChapters(8), False, "Before chapter 8"),
    ],
)
def test_chapters_are_told_as_a_span(guard, answer, words):
    when = (guard.text, answer), ("Has Odo just left?", True)
    rules = (RuleChange("added", "Mara bails.", when),)
    text = as_text(Diff((ModuleDiff("Mara", "changed", rules=rules),), 0))
    assert f"{words}, when Odo has just left:" in text


@pytest.mark.parametrize(
    "question",
    ["Is Mara's old boat sinking?", "Has anyone just left?", "Does Finn know?", ""],
)
def test_a_question_that_might_be_garbled_is_quoted(question):
    rules = (RuleChange("added", "Mara bails.", ((question, True),)),)
    text = as_text(Diff((ModuleDiff("Mara", "changed", rules=rules),), 0))
    assert f'When the answer to "{question}" is yes:' in text


@pytest.mark.parametrize(
    "text", LIVE + [random_text(random.Random(seed)) for seed in range(40)], ids=ascii
)
def test_story_text_adds_no_markup_to_markdown(text):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(as_markdown(saying(text)))
    inline = [child for token in tokens for child in token.children or ()]
    kinds = [token.type for token in tokens + inline]
    assert {kind.removesuffix("_open").removesuffix("_close") for kind in kinds} <= {
        *("paragraph", "heading", "bullet_list", "list_item", "inline", "text"),
        *("strong", "code_inline", "fence"),
    }
    assert [kinds.count(k) for k in ("strong_open", "heading_open", "fence")] == [1] * 3
    if text in LIVE:
        assert not any(text in each.content for each in inline if each.type == "text")


def test_story_text_adds_no_line_or_control_code_to_a_terminal():
    text = as_text(
        Diff((ModuleDiff("\x1b[2J\nNo change.\u202e", "added", None, "a.py"),), 0)
    )
    assert text.startswith(r"\x1b[2J\nNo change.\u202e (new module, a.py)")
