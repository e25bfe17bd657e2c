"""A model's revisions of a profile's rules, and their place in the tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.origins import Origin, part_of
from storyc.learn.profile.drafts import Draft, source_key, with_drafts
from storyc.learn.profile.proposals import TEXT, WHEN, draft_from
from storyc.learn.profile.sentences import Subject
from storyc.llm import Chat, render
from storyc.llm.schemas import FLAG, NUMBER, checked, fields, listed
from storyc.progress import Progress
from storyc.tree import (
    ANSWERS,
    Block,
    Branch,
    Chance,
    Character,
    Exchange,
    Node,
    Path,
    Question,
    Rule,
    SourceLine,
    Statement,
    rules_of,
)

# So that a profile stays a page, however long the story.
MOST_REVISIONS = 10
# Two can be one event and its echo.
FEWEST_SCENES = 3
_TOKENS_A_REVISION = 150
_REVISION = fields(rule=NUMBER, instead=FLAG, when=WHEN, statement=TEXT)
_REVISIONS = fields(revisions=listed(_REVISION, MOST_REVISIONS))


@dataclass(frozen=True)
class Amendment:
    """A new rule, to stand beside one of the profile's or instead of it."""

    old: Rule
    instead: bool
    draft: Draft

    @property
    def gates(self) -> Path:
        """The old rule's chapters and variables, which no revision may loosen."""
        return tuple(x for x in self.old.path if not isinstance(x[0], Question))

    @property
    def new(self) -> Rule:
        path = self.gates + self.draft.when
        return Rule(self.old.topic, path, Statement(self.draft.statements[0]))


def revisable(compiled: Character, module: Character) -> list[Rule]:
    """Return the profile's rules, but none edited by hand, and none left to luck."""
    standing = {(r.topic, r.path, r.statement.text) for r in rules_of(module)}
    rules = [*rules_of(part_of(compiled, Origin.PROFILE))]
    edited = {
        _name(rule.statement)
        for rule in rules
        if (rule.topic, rule.path, rule.statement.text) not in standing
    }
    return [
        rule
        for rule in filter(_is_said, rules)
        if _name(rule.statement) not in edited
        and not any(isinstance(guard, Chance) for guard, _ in rule.path)
    ]


def proposed(
    chat: Chat,
    script: CharacterScript,
    windows: Sequence[Window],
    module: Character,
    rules: Sequence[Rule],
    progress: Progress,
) -> list[Amendment | None]:
    """Return the model's revisions from each window. None is one that is unsound."""
    topics, known = {r.topic for r in rules}, {r.statement.text for r in rules}
    said = [r.statement.text for r in filter(_is_said, rules_of(module))]
    fixed = [
        rule.statement.text
        for rule in filter(_is_said, rules_of(module))
        if rule.topic in topics and rule.statement.text not in known
    ]
    prompts = [
        render(
            "revise_profile",
            _REVISIONS,
            _TOKENS_A_REVISION * MOST_REVISIONS,
            name=module.name,
            script=[*map(script.line, window)],
            rules=rules,
            fixed=fixed,
            most=MOST_REVISIONS,
            fewest=FEWEST_SCENES,
        )
        for window in windows
    ]
    found: list[Amendment | None] = []
    for reply in chat.ask_each(prompts, partial(checked, _REVISIONS), progress):
        rows = reply["revisions"] if reply else [{"rule": 0}]
        found += [_sound(row, module.name, rules, said) for row in rows]
    return found


def with_revision(
    compiled: Character, proposal: Amendment, source: SourceLine
) -> Character:
    """Return the tree with the new rule, and without the one that it replaces."""
    topic, sections = proposal.old.topic, []
    key = source_key(topic, repr(proposal.draft), 0)
    for section in compiled.sections:
        if section.topic == topic:
            body = with_drafts(
                section.body, [proposal.draft], key, source, cases=[proposal.gates]
            )
            if proposal.instead:
                body = _without(body, _name(proposal.old.statement))
            section = replace(section, body=body)
        sections.append(section)
    return replace(compiled, sections=tuple(sections))


def _sound(
    row: dict[str, Any], name: str, rules: Sequence[Rule], said: Sequence[str]
) -> Amendment | None:
    if not 0 < row["rule"] <= len(rules):
        return None
    old, text = rules[row["rule"] - 1], row["statement"]
    try:
        draft = draft_from({**row, "chance": 1, "one_of": [text]}, Subject(name))
    except ValueError:
        return None
    proposal = Amendment(old, row["instead"], draft)
    moved = proposal.instead and text == old.statement.text
    is_new = proposal.new.path != old.path if moved else text not in said
    is_rule = text.startswith(name) and not text.startswith(f"{name}:")
    return proposal if is_new and is_rule else None


def _is_said(rule: Rule) -> bool:
    """Whether it is guidance of its own: no exchange, and no None arm's."""
    return (rule.gated or not rule.path) and not isinstance(rule.statement, Exchange)


def _name(statement: Statement) -> str:
    """Return what a rule shares with its None arms."""
    return statement.evidence.behaviour if statement.evidence else ""


def _without(block: Block, name: str) -> Block:
    kept: list[Node] = []
    for node in block:
        if isinstance(node, Branch):
            arms = [_without(node.arm(answer), name) for answer in ANSWERS]
            kept += [Branch(node.guard, *arms)] if any(arms) else []
        elif not (isinstance(node, Statement) and _name(node) == name):
            kept.append(node)
    return tuple(kept)
