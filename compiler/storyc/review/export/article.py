"""The wiki form: an article, worded by a language model or straight from the rules."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import jinja2

from storyc.llm import Chat, render
from storyc.llm.schemas import fields, listed, words
from storyc.progress import Progress
from storyc.review.diff.formats import _inert_markdown
from storyc.review.export.verbalised import EXCHANGES, condition, lines_of, verbalise
from storyc.story.readers.tidy import one_line
from storyc.tree import Path, Rule

# A section retells its rules, and most languages take more tokens than English.
_REPLY_TOKENS_A_RULE = 80
_LEAST_REPLY_TOKENS = 500
# With no bounds in the schema, a weak model writes until it is cut off.
_HEADING_CHARACTERS, _PARAGRAPH_CHARACTERS = 80, 1200
_RULES_A_PARAGRAPH = 4
# Quotation marks and round brackets do nothing in Markdown by themselves.
_WORD = re.compile(r"""[^ "'()]+""")
_LIST_MARK = re.compile(r"^(\d+(?=[.)])|(?=-))")


@dataclass(frozen=True)
class ArticleSection:
    """One section of an article, as plain text."""

    heading: str
    paragraphs: tuple[str, ...]
    cases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Conditions, each with its statements."""


def plain_parts(topics: Mapping[str, Sequence[Rule]]) -> list[ArticleSection]:
    """Return sections in the rules' own words."""
    parts = []
    for topic, rules in topics.items():
        always = " ".join(rule.statement.text for rule in rules if not rule.path)
        cases = tuple(
            (
                _conditions(path),
                tuple(rule.statement.text for rule in alike),
            )
            for path, alike in groupby(rules, key=lambda rule: rule.path)
            if path
        )
        parts.append(ArticleSection(topic, (always,) if always else (), cases))
    return parts


def written_parts(
    name: str,
    topics: Mapping[str, Sequence[Rule]],
    chat: Chat,
    language: str,
    notes: str,
    progress: Progress,
) -> list[ArticleSection]:
    """Have the model write every section. None waits for another's reply."""
    prompts = [
        render(
            "wiki_section",
            fields(
                heading=words(_HEADING_CHARACTERS),
                paragraphs=listed(
                    words(_PARAGRAPH_CHARACTERS), 1 + len(rules) // _RULES_A_PARAGRAPH
                ),
            ),
            max(_LEAST_REPLY_TOKENS, _REPLY_TOKENS_A_RULE * len(rules)),
            name=name,
            topic=topic,
            tree=verbalise(rules),
            others=[each for each in topics if each != topic],
            language=language,
            notes=notes,
        )
        for topic, rules in topics.items()
    ]
    return chat.ask_all(prompts, _read_part, progress)


def as_markdown(
    name: str, parts: Sequence[ArticleSection], exchanges: Sequence[Rule] = ()
) -> str:
    """Return the article, in which nothing from a module or a model is markup."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("storyc_templates", ""),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        finalize=_inert,
    )
    return pages.get_template("article.md.jinja").render(
        name=name,
        parts=parts,
        exchanges_heading=EXCHANGES,
        exchanges=[(_conditions(each.path), lines_of(each)) for each in exchanges],
    )


def _conditions(path: Path) -> str:
    return ", and ".join(condition(*step) for step in path)


def _inert(text: str) -> str:
    # Word by word, so that one odd word does not turn a paragraph into code.
    safe = _WORD.sub(lambda word: _inert_markdown(word[0]), one_line(text))
    return _LIST_MARK.sub(r"\1\\", safe)


def _read_part(reply: Any) -> ArticleSection:
    match reply:
        case {"heading": str(heading), "paragraphs": list(written)} if all(
            isinstance(paragraph, str) for paragraph in written
        ):
            paragraphs = tuple(filter(None, map(one_line, written)))
            if one_line(heading) and paragraphs:
                return ArticleSection(one_line(heading), paragraphs)
    raise ValueError('give a "heading" and at least one string in "paragraphs"')
