"""A .txt or .md file: a `Name: line` script, a stage play or a screenplay."""

from __future__ import annotations

from storyc.story.readers import fountain, play
from storyc.story.readers.gutenberg import book_in
from storyc.story.readers.labels import split_label
from storyc.story.readers.plain_text import read_plain_text
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.source import Source
from storyc.story.storyline import Action


def read(source: Source) -> list[Action]:
    """Return the script's speeches and narration, in order."""
    lines = [line.strip() for line in source.text.split("\n") if line.strip()]
    labels = [parts[0] for line in lines if (parts := split_label(line))]
    speakers = speakers_by_label(labels)
    labelled = sum(label in speakers for label in labels)
    published = len(book_in(lines)) < len(lines)
    if published or labelled * 2 < len(lines):
        found = play.play_in(source.text)
        forms = [cue.form for cue in found.cues] if found else []
        slugs = any(fountain.SCENE_HEADING.match(it) and it.isupper() for it in lines)
        if slugs and forms.count("above") > max(labelled, forms.count("before")):
            return fountain.read(source)
        if found and (published or len(forms) - forms.count("colon") > labelled):
            return play.read(found, source)
    return read_plain_text(source)
