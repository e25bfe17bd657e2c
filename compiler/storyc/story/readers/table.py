"""From the rows of a table to actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyc.story.names import name_key
from storyc.story.readers import string_tables
from storyc.story.readers.columns import Row, Table
from storyc.story.readers.labels import split_label, split_names
from storyc.story.readers.speakers import speakers_by_label
from storyc.story.readers.verse import is_verse, join_verse
from storyc.story.source import NoSpeakers
from storyc.story.storyline import Action

# With no speaker column, fewer labels than this are colons in ordinary text.
_LABELLED_SHARE = 1 / 3

_NOBODY = re.compile(
    r"(?i)[-–—]*|n/a|none|null|narration|action|description|sfx|environment"
    r"|[\[(<]?(?:stage[ _]?|scene[ _]?)?directions?[\])>]?|[\[(<]narrat(?:ion|or)[\])>]"
    r"|(?-i:NA)"
)
# Rich text as Unity and Godot write it, and a line break typed as \n.
_TAGS = "b|i|u|s|em|strong|color|size|font|sprite|link|wave|shake|center"
_MARKUP = re.compile(
    rf"(?i)</?(?:{_TAGS})(?:[= ][^<>]*)?>|\[/?(?:{_TAGS})(?:=[^][]*)?]"
)
_LINE_BREAK = re.compile(r"\\n|<br ?/?>")
# `[Aside] Come what may` opens with a direction. `[player] is late` does not.
_DIRECTION = re.compile(r"(\[[^][_]+]|\([^()]+\)) (.+)")


def read_table(table: Table) -> list[Action]:
    """Return the table's actions."""
    if not table.rows:
        raise NoSpeakers(
            f"{table.place(table.header.line)}: there are no rows below this header. "
            "Add the script, one speech a row."
        )
    if string_tables.is_renpy(table):
        actions = string_tables.read_renpy(table)
    elif string_tables.is_yarn(table):
        actions = string_tables.read_yarn(table)
    else:
        actions = _read_script(table)
    if not any(action.performers for action in actions):
        raise NoSpeakers(
            f"{table.place(table.header.line)}: no row says who speaks. Name them in "
            'a speaker column, or open each speech with "Name:".'
        )
    return actions


def _read_script(table: Table) -> list[Action]:
    text_column, speaker_column = table.text_column(), table.speaker_column()
    written = list(_written_rows(table, text_column, speaker_column))
    if any(action.performers for action in written):
        actions = _named_by_column(written)
    else:
        actions = _named_by_label(written)
        labelled = sum(action.spoken for action in actions)
        if speaker_column is None and labelled < _LABELLED_SHARE * len(actions):
            raise table.missing("speaker")
    actions = [part for action in actions for part in _direction_apart(action)]
    if not is_verse(actions):
        return actions
    table.note(
        [table.header.line],
        "most rows break off in mid-sentence, as verse does, so each run of rows by "
        "one speaker is read as one speech.",
    )
    return join_verse(actions)


def _written_rows(table: Table, text: int, speaker: int | None) -> Iterator[Action]:
    """Yield each row that has text, with its speaker's cell as the one performer."""
    chapters, scenes = table.chapter_columns(), table.scene_columns()
    titles = dict.fromkeys(chapters + scenes, "")
    file, empty = table.source.file, []
    scene: list[str] | None = None
    for row in table.rows:
        # Writers often fill in a chapter or a scene only where it changes.
        titles = {column: row.cell(column) or titles[column] for column in titles}
        said, name = _plain(row, text), row.cell(speaker)
        if not said:
            empty.append(row.line)
            continue
        previous, scene = scene, [titles[column] for column in scenes]
        nobody = _NOBODY.fullmatch(name)
        yield Action(
            text=said,
            performers=() if nobody else (name,),
            spoken=not nobody,
            chapter=", ".join(filter(None, (titles[column] for column in chapters))),
            file=file,
            line=row.line,
            back=int(scene == previous),
        )
    table.note(empty, f'left out, as "{table.header.cell(text)}" is empty.')


def _plain(row: Row, column: int) -> str:
    return " ".join(_MARKUP.sub("", _LINE_BREAK.sub(" ", row.cell(column))).split())


def _named_by_column(actions: Sequence[Action]) -> list[Action]:
    cells = {name for action in actions for name in action.performers}
    cast = set(map(name_key, cells))
    # "Mara & Finn" is two people if each also speaks alone, unlike "Salt & Pepper".
    joint = {
        (cell,): tuple(names)
        for cell in cells
        if len(names := split_names(cell)) > 1 and cast.issuperset(map(name_key, names))
    }

    def named(action: Action) -> Action:
        label, speech = split_label(action.text) or ("", "")
        own = set(map(name_key, action.performers)) or cast
        if speech and name_key(label) in own:
            performers = action.performers or (label,)
            action = replace(action, text=speech, performers=performers, spoken=True)
        if action.performers in joint:
            return replace(action, performers=joint[action.performers])
        return action

    return list(map(named, actions))


def _named_by_label(actions: Sequence[Action]) -> list[Action]:
    parts = [split_label(action.text) or ("", "") for action in actions]
    speakers = speakers_by_label(label for label, speech in parts if speech)
    return [
        (
            replace(action, text=speech, performers=speakers[label], spoken=True)
            if speech and label in speakers
            else action
        )
        for action, (label, speech) in zip(actions, parts, strict=True)
    ]


def _direction_apart(action: Action) -> list[Action]:
    found = _DIRECTION.fullmatch(action.text) if action.spoken else None
    if not found or found[2][0].islower():
        return [action]
    return [
        replace(action, text=found[1], performers=(), spoken=False),
        replace(action, text=found[2], back=1),
    ]
