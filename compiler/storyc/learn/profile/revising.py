"""Finding the rule at fault for a wrong prediction, and having it revised."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from storyc.learn.origins import Origin, part_of
from storyc.learn.profile.drafts import Draft, key_of, with_drafts
from storyc.learn.profile.proposals import (
    MOST_QUESTIONS,
    draft_from,
    listed_rules,
    record_schema,
    rules_schema,
    stems_of,
)
from storyc.learn.profile.sentences import Subject
from storyc.llm import Chat, render
from storyc.story.storyline import Pair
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
    nodes_of,
    rules_of,
)

NO_RULE = 0
# A revision covers one more case. More than this is a rewrite.
MOST_NEW_RULES = 2
_BLAME_TOKENS = 30
_TOKENS_A_RULE = 120


@dataclass(frozen=True)
class Suspect:
    """The rules that came from one sentence of the profile."""

    key: str
    source: SourceLine
    rules: tuple[Rule, ...]
    """Without the None arms, which only restate them."""

    @property
    def cases(self) -> tuple[Path, ...]:
        """Its chapters and variables, which no revision may loosen."""
        gates = (
            tuple(x for x in rule.path if not isinstance(x[0], Question | Chance))
            for rule in self.rules
        )
        return tuple(dict.fromkeys(gates))


@dataclass(frozen=True)
class Miss:
    """A scene in which the prediction was not what the character did."""

    name: str
    pair: Pair
    predicted: str
    reached: Sequence[Rule]

    def shown(self) -> dict[str, object]:
        """Return what both prompts are told of it."""
        return {
            "name": self.name,
            "scene": [action.in_scene for action in self.pair.scene],
            "real": self.pair.action.in_scene,
            "predicted": self.predicted,
        }


def suspects_in(compiled: Character, module: Character) -> list[Suspect]:
    """Return the profile's rules, but none that was edited or moved by hand."""
    standing = {(r.topic, r.path, r.statement.text) for r in rules_of(module)}
    by_key: dict[str, list[Rule]] = {}
    for rule in rules_of(part_of(compiled, Origin.PROFILE)):
        if not isinstance(rule.statement, Exchange):
            by_key.setdefault(key_of(rule.statement), []).append(rule)
    return [
        Suspect(key, evidence.lines[0], tuple(filter(_is_sure, rules)))
        for key, rules in by_key.items()
        if all((r.topic, r.path, r.statement.text) in standing for r in rules)
        and (evidence := rules[0].statement.evidence)
        and evidence.lines
    ]


def blame(chat: Chat, miss: Miss, suspects: Sequence[Suspect]) -> int | None:
    """Return the number of the suspect at fault, from 1. None: no readable reply."""

    def read(reply: dict[str, Any]) -> int:
        number = reply.get("rule")
        if type(number) is not int or not NO_RULE <= number <= len(suspects):
            raise ValueError(f'"rule" was not a number from 0 to {len(suspects)}')
        return number

    given = {rule.statement.text for rule in miss.reached}
    listed = [
        (each.rules, any(rule.statement.text in given for rule in each.rules))
        for each in suspects
    ]
    schema = record_schema(rule={"type": "integer"})
    prompt = render("blame_rule", schema, _BLAME_TOKENS, listed=listed, **miss.shown())
    return chat.ask_each([prompt], read)[0]


def revision(chat: Chat, miss: Miss, suspect: Suspect) -> list[Draft] | None:
    """Return the rules to put in a suspect's place, or None if none were valid."""
    most = len(suspect.rules) + MOST_NEW_RULES
    prompt = render(
        "revise_rule",
        rules_schema(),
        _TOKENS_A_RULE * most,
        rules=suspect.rules,
        most=most,
        most_questions=MOST_QUESTIONS,
        **miss.shown(),
    )
    return chat.ask_each([prompt], partial(_revised, miss, suspect, most))[0]


def with_revision(
    compiled: Character, suspect: Suspect, drafts: Sequence[Draft], source: SourceLine
) -> Character:
    """Return the tree with the drafts where the suspect's rules were."""
    sections = []
    others = tuple(
        node for each in compiled.sections for node in _without(each.body, suspect.key)
    )
    for section in compiled.sections:
        if section.topic == suspect.rules[0].topic:
            body = section.body
            place = next(i for i, n in enumerate(body) if _holds(n, suspect.key))
            before = _without(body[: place + 1], suspect.key)
            rest = before + _without(body[place + 1 :], suspect.key)
            grown = with_drafts(
                rest, drafts, suspect.key, source, others, suspect.cases
            )
            grown = _quoting_as_before(grown, suspect)
            old, new = grown[: len(rest)], grown[len(rest) :]
            body = old[: len(before)] + new + old[len(before) :]
            section = replace(section, body=body)
        sections.append(section)
    return replace(compiled, sections=tuple(sections))


def _revised(
    miss: Miss, suspect: Suspect, most: int, reply: dict[str, Any]
) -> list[Draft]:
    drafts = [draft_from(rule, Subject(miss.name)) for rule in listed_rules(reply)]
    if not 0 < len(drafts) <= most:
        raise ValueError(f'"rules" did not hold 1 to {most} rules')
    texts = [text for draft in drafts for text in draft.statements]
    if not all(text.startswith(miss.name) for text in texts):
        raise ValueError("a statement did not start with the character's name")
    copied = (miss.pair.action.in_scene, miss.predicted)
    if any(text.startswith(f"{miss.name}:") or text in copied for text in texts):
        raise ValueError("a statement copied the action, and was no rule")
    old = stems_of(" ".join(rule.statement.text for rule in suspect.rules))
    if (old := old - stems_of(miss.name)) and not old & stems_of(" ".join(texts)):
        raise ValueError("it kept nothing of the rule")
    return drafts


def _quoting_as_before(block: Block, suspect: Suspect) -> Block:
    """Give a statement that the revision kept its own source again."""
    quotes = {rule.statement.text: rule.statement.example for rule in suspect.rules}

    def mended(node: Node) -> Node:
        if isinstance(node, Branch):
            arms = (tuple(map(mended, node.arm(answer))) for answer in ANSWERS)
            return Branch(node.guard, *arms)
        if isinstance(node, Statement) and key_of(node) == suspect.key:
            return replace(node, example=quotes.get(node.text, node.example))
        return node

    return tuple(map(mended, block))


def _is_sure(rule: Rule) -> bool:
    return rule.gated or not rule.path


def _holds(node: Node, key: str) -> bool:
    return any(isinstance(n, Statement) and key_of(n) == key for n in nodes_of((node,)))


def _without(block: Block, key: str) -> Block:
    kept: list[Node] = []
    for node in block:
        if not _holds(node, key):
            kept.append(node)
        elif isinstance(node, Branch):
            arms = [_without(node.arm(answer), key) for answer in ANSWERS]
            kept += [Branch(node.guard, *arms)] if any(arms) else []
    return tuple(kept)
