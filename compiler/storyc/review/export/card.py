"""The Character Card form, V2 or V3: the JSON that role-play chat apps import.

Rules go in `description`. A lorebook matches words, and not what a line does.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from storyc.nlp.scene import read_line
from storyc.review.evidenced import is_fact
from storyc.review.export.verbalised import lines_of
from storyc.review.ranking import on_a_subject
from storyc.story.readers.tidy import one_line
from storyc.tree import Rule, Variable

VERSIONS = {"card": 2, "card-v3": 3}
# Examples set the voice; more would crowd the chat out of a small model's context.
_MOST_EXAMPLES = 12
# Apps replace {{macros}} and <USER>, <BOT>, <CHAR>, <START> and tags of their own.
# Neither specification has an escape, so a space goes in.
_MACRO = re.compile(r"(\{(?=\{)|\}(?=\})|<(?=[A-Za-z]+>))")


def as_card(
    name: str,
    profile: str,
    rules: Sequence[Rule],
    exchanges: Sequence[Rule],
    notes: Sequence[str],
    version: int,
) -> str:
    """Return the card, in which nothing from the module is a macro."""
    # An example cannot carry a condition, and would give another route away.
    rules, exchanges = (
        [x for x in xs if not _by_variable(x)] for xs in (rules, exchanges)
    )
    quotes = (rule.statement.example for rule in rules if _quotes_own_line(name, rule))
    chats = dict.fromkeys(_chat(lines_of(each)) for each in exchanges)
    replies = {chat.rpartition("\n")[2] for chat in chats}
    alone = dict.fromkeys("{{char}}: " + _inert(one_line(q.text)) for q in quotes if q)
    room = max(0, _MOST_EXAMPLES - len(chats))
    examples = [*chats, *[line for line in alone if line not in replies][:room]]
    data: dict[str, object] = {
        "name": _inert(name),
        # The one field that every app puts in every prompt.
        "description": _inert(profile),
        "personality": "",
        "scenario": "",
        "first_mes": "",
        "mes_example": "\n".join(f"<START>\n{example}" for example in examples),
        "creator_notes": " ".join(["Made by storyc.", *map(_sentence, notes)]),
        "system_prompt": "",
        "post_history_instructions": "",
        "alternate_greetings": [],
        "tags": [],
        "creator": "",
        "character_version": "",
        "extensions": {},
    }
    if version >= 3:
        data["group_only_greetings"] = []
    card = {
        "spec": f"chara_card_v{version}",
        "spec_version": f"{version}.0",
        "data": data,
    }
    # ASCII, so that it is the same JSON through any console or pipe.
    return json.dumps(card, indent=2) + "\n"


def lost_logic(rules: Sequence[Rule]) -> list[str]:
    """Say what becomes of the rules that hang on a question, if there are any."""
    gated = sum(bool(rule.path) for rule in rules)
    if not gated:
        return []
    settling = " --var settles a game variable." * any(map(_by_variable, rules))
    return [
        f"a card cannot ask questions about the scene. Its conditional rules ({gated} "
        f'of {len(rules)}) are "If" text in every prompt, for the model to judge. '
        f"storyc serve keeps the logic.{settling}"
    ]


def _by_variable(rule: Rule) -> bool:
    return any(isinstance(guard, Variable) for guard, _ in rule.path)


def _quotes_own_line(name: str, rule: Rule) -> bool:
    """A fact's line may be anyone's, or narration."""
    said = rule.statement
    line = read_line(said.example.text) if said.example else None
    anothers = line is not None and line.spoken and line.subject != name
    return not (anothers or on_a_subject(rule) or is_fact(said.evidence))


def _chat(rows: Sequence[str]) -> str:
    """Return an exchange as turns. A card has two parts, so all others are the user."""
    turns, own = [], read_line(rows[-1]).subject
    for row in rows:
        line = read_line(row)
        who = "{{char}}" if line.subject == own else "{{user}}"
        # Chat apps set narration in asterisks.
        turns.append(f"{who}: {_inert(line.text if line.spoken else f'*{row}*')}")
    return "\n".join(turns)


def _sentence(note: str) -> str:
    return note[:1].upper() + note[1:]


def _inert(text: str) -> str:
    return _MACRO.sub(r"\1 ", text)
