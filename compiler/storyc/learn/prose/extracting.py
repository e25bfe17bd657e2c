"""From a file of prose to a storyline file that a writer can correct."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.prose.grounding import (
    ENVIRONMENT,
    OTHER,
    performer_finder,
    source_line,
)
from storyc.learn.prose.passages import Passage, passages_of
from storyc.learn.prose.request import (
    ExtractedAction,
    prompts_for,
    read_actions,
    room_in,
)
from storyc.llm import Chat, Server, estimate_tokens
from storyc.progress import Progress, silent
from storyc.saving import already_there, save_new
from storyc.story.names import name_key
from storyc.story.readers.tidy import as_json, encodable, one_line
from storyc.story.source import ReadOptions, Source

Row = dict[str, str]


@dataclass(frozen=True)
class Extraction:
    """What a text costs to extract and, unless it was a dry run, what came of it."""

    passages: int
    requests: int
    """For the passages whose replies were not yet cached."""
    prompt_tokens: int
    most_reply_tokens: int
    rows: tuple[Row, ...] = ()
    empty: tuple[int, ...] = ()
    """The first line of each passage in which the model found no action."""


def extract_story(
    prose: str | Path,
    out: str | Path,
    server: Server,
    characters: Sequence[str] = (),
    *,
    encoding: str = "utf-8",
    write: bool = True,
    progress: Progress = silent,
) -> Extraction:
    """Have a model attribute each action of the text, and save them as JSONL rows."""
    source, out = Path(prose), Path(out)
    file = encodable(str(source))
    if source.suffix.lower() not in (".txt", ".md") and not source.is_dir():
        raise StorycError(f"{file}: not plain text. Save the prose as .txt or .md.")
    if out.suffix.lower() != ".jsonl":
        raise StorycError(f"{out}: the actions are JSON lines. End --out in .jsonl.")
    text = Source(source, ReadOptions(encoding=encoding)).text
    cast = list(dict.fromkeys(map(one_line, characters)))
    find = performer_finder(one_line(text), cast, file)
    passages = passages_of(text, room_in(server.context, cast))
    if not passages:
        raise StorycError(f"{file}: there is no prose under the headings. Add some.")

    chat, prompts = Chat(server), prompts_for(passages, cast)
    unpaid = [prompt for prompt in prompts if not chat.is_cached(prompt)]
    cost = (
        len(passages),
        len(unpaid),
        sum(map(estimate_tokens, unpaid)),
        sum(prompt.max_tokens for prompt in unpaid),
    )
    if not write:
        return Extraction(*cost)
    # New replies would hardly give the same file, so refuse before paying for them.
    if unpaid and out.exists():
        raise already_there(out)

    replies = chat.ask_all(prompts, read_actions, progress)
    answered = list(zip(passages, replies, strict=True))
    name = encodable(source.name)
    rows = [row for each in answered for row in _rows(*each, cast, find, name)]
    if not rows:
        raise StorycError(f"{file}: the model found no actions. Try a larger model.")
    save_new(out, "".join(map(_json_line, rows)))
    empty = [passage.sentences[0].line for passage, told in answered if not told]
    return Extraction(*cost, tuple(rows), tuple(empty))


def _rows(
    passage: Passage,
    actions: Sequence[ExtractedAction],
    cast: Sequence[str],
    find: Callable[[str], str | None],
    file: str,
) -> Iterator[Row]:
    line = 0
    for told in actions:
        names = () if told.spoken else (told.performer, *cast)
        line, in_passage = source_line(told.text, names, passage, after=line)
        who, doubt = name_key(told.performer) or OTHER, ""
        if who not in (OTHER, ENVIRONMENT):
            who = find(told.performer) or OTHER
            if who == OTHER:
                doubt = f"the model named {told.performer}"
        if not in_passage:
            who, doubt = OTHER, f"not in the passage; the model named {told.performer}"
        row = {
            "character": who,
            "text" if told.spoken else "action": told.text,
            "chapter": passage.chapter,
            "source": f"{file}:{line}",
            "check": doubt,
        }
        yield {key: value for key, value in row.items() if value}


def _json_line(row: Row) -> str:
    return as_json(row) + "\n"
