"""Copies of a Ren'Py script in other languages, kept beside it and not in `tl`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from storyc.story.source import Source

# ISO 639-1, and the countries' codes that often stand in for it.
_CODE = (
    "(?:ar|br|cn|cs|da|de|el|en|es|fi|fr|he|hu|id|it|ja|jp|ko|kr|nl|pl|pt|ro|ru|sv|th"
    "|tr|ua|uk|vi|zh)(?:[-_](?:br|cn|tw|us|han[st]))?"
)
_IN_PATH = re.compile(rf"(?i)[-_.]{_CODE}(?=\.\w+$)|/{_CODE}(?=/)")
_IN_LABEL = re.compile(rf"(?i)^{_CODE}_|_{_CODE}$")
_LABEL = re.compile(r"(?m)^ *+label ++(\w++)")


def in_one_language(sources: Sequence[Source]) -> list[Source]:
    """Leave out `a_fr.rpy` and `fr/a.rpy` where they repeat the labels of `a.rpy`."""
    versions: dict[str, list[Source]] = {}
    for source in sources:
        key = _IN_PATH.sub("", f"/{source.path.as_posix()}")
        versions.setdefault(key, []).append(source)
    copies: list[tuple[Source, Source]] = []
    for group in (each for each in versions.values() if each[1:]):
        original, *others = sorted(group, key=_foreignness)
        labels = _labels(original)
        for other in others:
            own = _labels(other)
            if 2 * len(own & labels) >= len(own) and bool(own) == bool(labels):
                copies.append((other, original))
    if copies:
        copy, original = copies[0]
        more = f", and so are {len(copies) - 1} more files" if copies[1:] else ""
        copy.note(
            1,
            f"left out as a translation of {original.path.name}{more}. To read a "
            "translation, name its files in place of the originals.",
        )
    left_out = {copy.path for copy, _ in copies}
    return [source for source in sources if source.path not in left_out]


def _foreignness(source: Source) -> list[bool]:
    """Sort the unmarked file first, and then the English one."""
    marks = _IN_PATH.findall(f"/{source.path.as_posix()}")
    return [mark[1:3].lower() != "en" for mark in marks]


def _labels(source: Source) -> set[str]:
    return {_IN_LABEL.sub("", name) for name in _LABEL.findall(source.text)}
