"""Asking a language model for candidate rules, from clusters of pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from storyc.learn.llm.paper.cluster import samples
from storyc.learn.llm.paper.grow import Site
from storyc.llm import Chat, Prompt, render
from storyc.llm.schemas import fields
from storyc.nlp.encoder import Vectors
from storyc.story.storyline import Pair

# The published number of candidates from each sample, and kept at each node.
A_SAMPLE = 3
CANDIDATES = 8
# A line of a module, and room for a model that is wordy.
MOST_CHARACTERS = 240
_TOKENS_A_TEXT = 80
# A speech shows its drift early, and one long one should not fill the context.
_LINE_CHARACTERS = 300


@dataclass(frozen=True)
class Proposal:
    """A guess: when the question is answered yes, the statement holds."""

    question: str
    statement: str


@dataclass(frozen=True)
class ModelProposer:
    """Shows the model samples of alike pairs, then has it merge its guesses."""

    name: str
    pairs: Sequence[Pair]
    vectors: Mapping[str, Vectors]
    """The encoding of each line of the pairs, by its text in a scene."""
    subjects: Mapping[str, str]
    """What each topic's tree is about."""
    chat: Chat
    seed: int

    def propose(self, site: Site) -> list[Proposal]:
        """Return a few candidates that differ from each other and the ancestors."""
        groups = self.samples(site)
        prompts = [self.prompt(site, rows) for rows in groups]
        replies = self.chat.ask_all(prompts, partial(read_rules, A_SAMPLE))
        candidates = list(dict.fromkeys(each for reply in replies for each in reply))
        if len(candidates) > CANDIDATES:
            prompt = self.merging(site, candidates)
            read = partial(read_rules, CANDIDATES)
            candidates = self.chat.ask(prompt, read)
        return [each for each in candidates if each.statement not in site.said]

    def samples(self, site: Site) -> list[list[int]]:
        """Return the groups of rows that the model is shown."""
        pairs = [self.pairs[row] for row in site.rows]
        actions = np.array([self.vectors[pair.action.in_scene] for pair in pairs])
        scenes = np.zeros(actions.shape)
        for scene, pair in zip(scenes, pairs, strict=True):
            # The newest lines say most about what comes next.
            for age, line in enumerate(reversed(pair.scene)):
                scene += 0.5**age * self.vectors[line.in_scene].astype(np.float64)
        groups = samples(scenes, actions, self.seed)
        return [[site.rows[index] for index in group] for group in groups]

    def prompt(self, site: Site, rows: Sequence[int]) -> Prompt:
        """Return the request for candidates from one sample."""
        cases = [
            (
                [line.in_scene[:_LINE_CHARACTERS] for line in self.pairs[row].scene],
                self.pairs[row].action.in_scene[:_LINE_CHARACTERS],
            )
            for row in rows
        ]
        return self._render(
            "propose_rules",
            site,
            A_SAMPLE,
            cases=cases,
            said=sorted(site.said),
            path=[(question.text, answer) for question, answer in site.path],
        )

    def merging(self, site: Site, candidates: Sequence[Proposal]) -> Prompt:
        """Return the request to merge too many candidates into a few."""
        count = CANDIDATES
        return self._render("merge_rules", site, count, candidates=candidates)

    def _render(self, template: str, site: Site, count: int, **values: Any) -> Prompt:
        text = {"type": "string", "maxLength": MOST_CHARACTERS}
        rule = fields(statement=text, question=text)
        rules = {"type": "array", "items": rule, "minItems": 1, "maxItems": count}
        return render(
            template,
            fields(pattern=text, rules=rules),
            (2 * count + 1) * _TOKENS_A_TEXT,
            name=self.name,
            subject=self.subjects[site.topic],
            count=count,
            most=MOST_CHARACTERS,
            **values,
        )


def read_rules(most: int, reply: Any) -> list[Proposal]:
    """Return the first candidates of a reply, or raise ValueError with its fault."""
    rules = reply.get("rules") if isinstance(reply, dict) else None
    if not (isinstance(rules, list) and rules):
        raise ValueError('"rules" must be a list of at least one rule')
    candidates = (
        Proposal(_text(rule, "question", "?"), _text(rule, "statement", "."))
        for rule in rules[:most]
    )
    return list(dict.fromkeys(candidates))


def _text(rule: Any, key: str, ending: str) -> str:
    value = rule.get(key) if isinstance(rule, dict) else None
    text = " ".join(value.split()) if isinstance(value, str) else ""
    # A weak model may give "..." for a sentence.
    worded = any(map(str.isalpha, text))
    if not (worded and text.isprintable() and len(text) <= MOST_CHARACTERS):
        raise ValueError(
            f'each rule needs a "{key}": one sentence of plain text, of at most '
            f"{MOST_CHARACTERS} characters"
        )
    return text if text[-1] in '.?!”"。？' else text + ending
