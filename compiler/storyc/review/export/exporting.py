"""From a module's file to its text, its article, its card or its JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from storyc.errors import StorycError
from storyc.llm import Chat, Server
from storyc.module.read import modules_in, read_module
from storyc.progress import Progress, silent
from storyc.review.evidenced import read_evidenced
from storyc.review.exchanges import set_apart
from storyc.review.export.article import as_markdown, plain_parts, written_parts
from storyc.review.export.card import VERSIONS, as_card, lost_logic
from storyc.review.export.portable import as_portable, is_current, is_export
from storyc.review.export.turns import (
    changes_of_state,
    has_phases,
    in_chapter,
    with_values,
)
from storyc.review.export.verbalised import (
    EXCHANGES,
    by_topic,
    verbalise,
    without_restatements,
)
from storyc.review.ranking import Rank, top_rules
from storyc.review.turns import unused
from storyc.saving import already_there, replace_file
from storyc.story.readers.tidy import one_line
from storyc.tree import Code, nodes_of, rules_of
from storyc.variables import Value


@dataclass(frozen=True)
class Export:
    """A module in words, or as JSON."""

    text: str
    warnings: tuple[str, ...]
    """What a reader might wrongly assume of the text."""


def export_module(
    module: str | Path,
    format: str = "text",
    *,
    chapter: int | None = None,
    variables: Mapping[str, Value] | None = None,
    top_k: int | None = None,
    rank: str = Rank.USABILITY,
    server: Server | None = None,
    language: str | None = None,
    notes: str = "",
    progress: Progress = silent,
) -> Export:
    """Put a module's rules into words. The module is parsed, never run."""
    if format not in ("text", "wiki", "json", *VERSIONS):
        raise StorycError(
            f'There is no format "{format}". Use text, wiki, card, card-v3 or json.'
        )
    if (server or language or notes) and not (server and format == "wiki"):
        raise StorycError(
            "--model, --language and --notes are for an article that a model writes. "
            "Give both --format wiki and --model NAME, or leave them out."
        )
    if format == "json":
        if chapter is not None or top_k or variables:
            raise StorycError(
                "--format json holds the whole character, and the game gives the "
                "chapter and variables. Leave out --chapter, --var and --top-k."
            )
        text, lost = as_portable(read_module(module))
        return Export(text, tuple(f"{module}: {each}" for each in lost))
    parsed = read_evidenced(module)
    name = one_line(parsed.character.name)
    everything = parsed.with_evidence(rules_of(parsed.character))
    variables = variables or {}
    everything = list(with_values(parsed.character, everything, variables))
    rules, exchanges = set_apart(in_chapter(parsed.character, everything, chapter))
    rules = without_restatements(rules)
    best = set(top_rules(rules, top_k, rank))
    rules = [rule for rule in rules if rule in best]
    guards = (guard for rule in (*rules, *exchanges) for guard, _ in rule.path)
    if not top_k or any(guard.states for guard in guards):
        changes = changes_of_state(parsed.character)
        rules += with_values(parsed.character, changes, variables)
    topics = by_topic(rules)
    sections = [f"{topic}\n{verbalise(each)}" for topic, each in topics.items()]
    lost = []
    if chapter is None and has_phases(everything):
        lost.append("arcs are left out, since no chapter was given with --chapter.")
    machine = parsed.character.machine
    nodes = nodes_of(machine.body if machine else ())
    if parsed.has_code or any(isinstance(node, Code) for node in nodes):
        lost.append("hand-written code is left out, with any guidance that it gives.")

    if format in VERSIONS:
        lost += lost_logic(rules)
        profile = "\n\n".join(sections)
        text = as_card(name, profile, rules, exchanges, lost, VERSIONS[format])
    elif format == "text":
        sections += [f"{EXCHANGES}\n{verbalise(exchanges)}"] if exchanges else []
        text = "\n\n".join([name, *sections]) + "\n"
    elif server:
        chat, language = Chat(server), language or "English"
        parts = written_parts(name, topics, chat, language, notes, progress)
        text = as_markdown(name, parts, exchanges)
    else:
        text = as_markdown(name, plain_parts(topics), exchanges)

    warnings = [f"{module}: {each}" for each in lost]
    ignored = unused(variables, dict(parsed.character.variables))
    warnings += [f"{module}: {each}" for each in ignored]
    if top_k and parsed.compiled is None:
        warnings.append(f"{module}: no sidecar, so there is no evidence to rank by.")
    return Export(text, tuple(warnings))


def json_paths(source: Path, out: Path | None) -> dict[Path, Path]:
    """Return where each module's JSON goes: in or at `out`, or else beside it."""
    if not source.is_dir():
        beside = source.with_suffix(".json")
        return {source: out / beside.name if out and out.is_dir() else out or beside}
    if out and out.is_file():
        raise StorycError(f"{out}: a file. For a folder's modules, name a folder.")
    if not (modules := modules_in(source)):
        raise StorycError(f"{source}: no character_*.py here. Name their folder.")
    return {each: (out or source) / f"{each.stem}.json" for each in modules}


def stale_exports(exports: Mapping[Path, Export]) -> list[Path]:
    """Return the files that are missing, or do not hold their JSON."""
    return [path for path, each in exports.items() if not is_current(path, each.text)]


def save_exports(exports: Mapping[Path, Export]) -> list[Path]:
    """Write and return the stale files. Only an earlier export is ever replaced."""
    stale = stale_exports(exports)
    for path in stale:
        if path.exists() and not is_export(path):
            raise already_there(path)
    for path in stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, exports[path].text.encode())
    return stale
