"""Trees in the JSON form that the authors of Codified Decision Trees released."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from storyc.clauses import acted_last
from storyc.errors import StorycError
from storyc.guards import Question
from storyc.learn.prune import prune
from storyc.module.limits import MAX_GATE_DEPTH, MAX_SIDECAR_BYTES
from storyc.story.readers.tidy import one_line
from storyc.tree import Block, Branch, Character, Section, Statement

_RELATION = "'s interaction with "


def read_published(path: Path) -> Character:
    """Return the tree, less its dead gates. A relation opens on who acted last."""
    try:
        if path.stat().st_size > MAX_SIDECAR_BYTES:
            raise ValueError(f"over {MAX_SIDECAR_BYTES:,} bytes")
        tree = json.loads(path.read_bytes())
        sections = [Section(k, _block(node)) for k, node in tree["topics"].items()]
        for topic, node in tree.get("relations", {}).items():
            person = topic.rpartition(_RELATION)[2]
            gate = Branch(Question(acted_last(person)), _block(node))
            sections.append(Section(topic, (gate,)))
        return prune(Character(_text(tree["character"]), tuple(sections)))
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        fault = f"no {error}" if isinstance(error, KeyError) else error
        raise StorycError(
            f"{path}:{getattr(error, 'lineno', 1)}: not a published tree ({fault}). It "
            'needs "character" and "topics", each topic with "statements" and '
            '"branches".'
        ) from error


def _block(node: Any, depth: int = 0) -> Block:
    if depth >= MAX_GATE_DEPTH:
        raise ValueError(f"questions nest more than {MAX_GATE_DEPTH} deep")
    if isinstance(node["statements"], str):
        raise ValueError('"statements" is no list')
    return (
        *(Statement(_text(each)) for each in node["statements"]),
        *(
            Branch(Question(_text(each["question"])), _block(each["node"], depth + 1))
            for each in node["branches"]
        ),
    )


def _text(value: object) -> str:
    if not isinstance(value, str) or not one_line(value):
        raise ValueError(f"{value!r:.40} is no text")
    return one_line(value)
