"""Filling the page's template, and saving it."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import jinja2

from storyc.review.evidenced import is_fact
from storyc.review.report.outline import CharacterView, Fork, Leaf
from storyc.review.report.scenes import LETTERS
from storyc.review.report.wording import state_name
from storyc.saving import already_there, contents, replace_file
from storyc.story import Storyline
from storyc.story.readers.tidy import as_json
from storyc.story.storyline import SCENE_LENGTH
from storyc.tree import Exchange

_SEAL = b"<!-- storyc report "


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("storyc_templates", "report"),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": ",:"}
    pages.filters |= {"letter": LETTERS.get, "file_name": lambda f: Path(f).name}
    pages.filters["state_name"] = state_name
    pages.tests["leaf"] = lambda node: isinstance(node, Leaf)
    pages.tests["exchange"] = lambda statement: isinstance(statement, Exchange)
    pages.tests["fact"] = is_fact
    pages.tests["fork"] = lambda node: isinstance(node, Fork)
    return pages


def render(cast: Sequence[CharacterView], story: Storyline | None) -> str:
    """Return the whole page, with its style, its code and the script inside it."""
    folder = files("storyc_templates") / "report"
    code = (folder / "report.js").read_text("utf-8")
    return (
        _pages()
        .get_template("page.html.jinja")
        .render(
            cast=cast,
            script=_script(story or Storyline(()), cast),
            style=(folder / "report.css").read_text("utf-8"),
            code=code,
            code_digest=base64.b64encode(
                hashlib.sha256(code.encode()).digest()
            ).decode(),
        )
    )


def _script(story: Storyline, cast: Sequence[CharacterView]) -> dict[str, object]:
    """Return each line once. A scene is listed only if it is not the lines above."""
    actions, numbers = story.actions, story.chapters()
    places = {id(action): place for place, action in enumerate(actions)}
    scenes = {
        pair.index: [places[id(action)] for action in pair.scene]
        for outline in cast
        for pair in outline.scenes.pairs
    }
    parts = groupby(enumerate(actions), lambda each: (each[1].file, each[1].chapter))
    return {
        "lines": [
            [" & ".join(each.performers) if each.spoken else "", each.text, each.line]
            for each in actions
        ],
        "chapters": [
            {
                "start": next(lines)[0],
                "file": Path(file).name,
                "title": chapter,
                "number": numbers[chapter],
            }
            for (file, chapter), lines in parts
        ],
        "sceneLength": SCENE_LENGTH,
        "scenes": {
            index: scene
            for index, scene in scenes.items()
            if scene != list(range(max(0, index - SCENE_LENGTH), index))
        },
        "chapterOf": [
            [m.chapter for m in each.scenes.moments if each.arcs] for each in cast
        ],
        "recall": [
            {"lines": each.recall.shown, "scenes": each.recall.scenes} for each in cast
        ],
        "values": [
            [
                [as_json(moment.variables[x.name]) for x in each.variables]
                for moment in (each.scenes.moments if each.variables else ())
            ]
            for each in cast
        ],
        "cast": [[pair.index for pair in each.scenes.pairs] for each in cast],
    }


def check_replaceable(out: Path) -> None:
    """Refuse any file but a report that nobody has edited."""
    if old := contents(out):
        # Git may have changed the line ends.
        old = old.replace(b"\r\n", b"\n")
        if old != _sealed(old.rpartition(_SEAL)[0]):
            raise already_there(out)


def save(out: Path, page: str) -> None:
    """Write the page in one step."""
    check_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    body = page.replace("\r", "").encode(errors="backslashreplace")
    replace_file(out, _sealed(body + b"\n"))


def _sealed(body: bytes) -> bytes:
    return body + _SEAL + hashlib.sha256(body).hexdigest().encode() + b" -->\n"
