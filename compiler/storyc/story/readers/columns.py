"""Which row of a table is its header, and what each column holds."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from storyc.errors import StorycError
from storyc.story.readers.left_out import note_lines
from storyc.story.readers.tidy import one_line
from storyc.story.source import NoSpeakers, ReadOptions, Source

# Titles, notes and a legend above the header fit on a screen.
HEADER_WITHIN_ROWS = 50
# A script with every translation beside it has under a hundred.
MAX_COLUMNS = 1_024
# Enough rows to tell names from numbers and sentences.
_ROWS_SAMPLED = 1_000
# As many headers as fit in a one-line message.
_HEADERS_SHOWN = 12
# A longer cell is a sentence, not a name.
_LONGEST_NAME = 40

# Each is a list of ranks. The best rank present wins, and a tie in it is ambiguous.
_SPEAKER = (
    "speaker|speakername|spokenby|sprecher|locuteur|hablante|говорящий|話者|说话人|화자",
    "character|charactername|char|charname|personnage|personaje|personagem|personaggio"
    "|figur|charakter|персонаж|キャラ|キャラクター|キャラ名|角色|캐릭터",
    "who|npc|npcname|role|rolle|person|player|sender",
    "name|nom|nombre|имя|名前",
    "(?:speaker|character|char|npc)(?:id|key|text)|rawcharactertext",
    "actor|actorname",
)
_LANGUAGE = "(?:en|eng|english|de|fr|es|it|pt|pl|ru|ja|jp|ko|zh)(?:us|gb|br|cn)?"
_TEXT = (
    "text|dialog(?:ue)?(?:text|line)?|linetext|texte|texto|testo|di[aá]logo|réplique"
    "|текст|реплика|セリフ|台詞|台词|对话|대사",
    "lines?|playerline|voiceline|spokenwords|speech|utterance|says",
    "message|content|sentence|subtitle|transcript|quote|sourcetext|sourcestring",
    f"(?:text|dialog(?:ue)?|line)?{_LANGUAGE}",
)
_CHAPTER = "(?:season|episode|chapter|act)(?:id|no|number|name|title)?"
_SCENE = "scene(?:id|no|number|name|title)?"
_NODE = "(?:node|knot|block|passage|conversation|conv|branch|route|quest)(?:id|name)?"
_NUMBER = re.compile(r"[-+#]?\d[\d\s.,:/-]*|NA|N/A")


@dataclass(frozen=True)
class Row:
    """The cells of one row, and the line where it starts."""

    line: int
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        """Return a cell on one line, or nothing if the row stops short of it."""
        if column is None or column >= len(self.cells):
            return ""
        return one_line(self.cells[column])


@dataclass(frozen=True)
class Table:
    """A header and the rows below it."""

    source: Source
    sheet: str
    header: Row
    rows: Sequence[Row]

    def place(self, line: int) -> str:
        """Return where a row is, to open a message."""
        sheet = f': sheet "{self.sheet}"' if self.sheet else ""
        return f"{self.source.file}:{line}{sheet}"

    def note(self, lines: Sequence[int], message: str) -> None:
        """Tell the writer one thing about all these rows, if there are any."""
        sheet = f'sheet "{self.sheet}": ' if self.sheet else ""
        note_lines(self.source, lines, sheet + message)

    def named(self, pattern: str) -> list[int]:
        """Return the columns with such a header, ignoring case and punctuation."""
        cells = enumerate(self.header.cells)
        return [index for index, cell in cells if re.fullmatch(pattern, _key(cell))]

    def text_column(self) -> int:
        """Return the column of what is said."""
        column = self._chosen("text", self.source.options.text_column, _TEXT)
        if column is None:
            raise self.missing("text")
        return column

    def speaker_column(self) -> int | None:
        """Return the column of who speaks, if there is one."""
        return self._chosen("speaker", self.source.options.speaker_column, _SPEAKER)

    def chapter_columns(self) -> list[int]:
        """Return the columns that together name a row's chapter."""
        given = self._chosen("chapter", self.source.options.chapter_column, ())
        if given is not None:
            return [given]
        return self.named(f"{_CHAPTER}|{_SCENE}") or self.named(_NODE)[:1]

    def scene_columns(self) -> list[int]:
        """Return the columns where a new value means that a new scene starts."""
        return self.named(f"{_SCENE}|{_NODE}")

    def missing(self, role: str) -> NoSpeakers:
        """Return the error for a column that was not found, with the likeliest one."""
        taken = self.named(f"{_CHAPTER}|{_SCENE}|{_NODE}|file|language|id")
        columns = [i for i in range(len(self.header.cells)) if i not in taken]
        wordy = {i: cells for i in columns if (cells := self._words(i))}
        longest_first = sorted(wordy, key=lambda i: -sum(map(len, wordy[i])))
        speakers = self.named("|".join(_SPEAKER))
        likely = [i for i in longest_first if i not in speakers]
        if role == "speaker":
            short = [
                i for i in longest_first[1:] if max(map(len, wordy[i])) <= _LONGEST_NAME
            ]
            likely = sorted(short, key=lambda i: len(set(wordy[i])) / len(wordy[i]))
        advice = (
            f"Pass --{role}-column {shlex.quote(self.header.cell(likely[0]))}."
            if likely
            else 'Give the table a header row with "speaker" and "text" columns.'
        )
        return NoSpeakers(
            f"{self.place(self.header.line)}: no column for the {role} among "
            f"{self._listed()}. {advice}"
        )

    def _chosen(self, role: str, given: str, ranks: Sequence[str]) -> int | None:
        if given:
            cells = enumerate(self.header.cells)
            found = [index for index, cell in cells if _same(cell, given)]
            if not found:
                raise NoSpeakers(
                    f'{self.place(self.header.line)}: no column "{given}" among '
                    f"{self._listed()}. Pass one of them to --{role}-column."
                )
            return self._only(role, found)
        ranked = [self.named(rank) for rank in ranks]
        # "Line" may hold the line's number, and "Speaker" an id beside a "Name".
        worded = [[i for i in found if self._words(i)] for found in ranked]
        found = next(filter(None, worded + ranked[:2]), [])
        return self._only(role, found) if found else None

    def _only(self, role: str, columns: Sequence[int]) -> int:
        if len(columns) == 1:
            return columns[0]
        first, second = (self.header.cell(column) for column in columns[:2])
        advice = f"Pass --{role}-column with one of them."
        raise StorycError(
            f'{self.place(self.header.line)}: the {role} could be in "{first}" '
            f'or in "{second}". '
            + ("Rename one of them." if _same(first, second) else advice)
        )

    def _words(self, column: int) -> list[str]:
        """Return some of the column's filled cells, unless it is mostly numbers."""
        cells = [c for row in self.rows[:_ROWS_SAMPLED] if (c := row.cell(column))]
        words = [cell for cell in cells if not _NUMBER.fullmatch(cell)]
        return words if 2 * len(words) >= len(cells) else []

    def _listed(self) -> str:
        names = [f'"{name:.40}"' for name in map(one_line, self.header.cells) if name]
        more = " and more" if len(names) > _HEADERS_SHOWN else ""
        return ", ".join(names[:_HEADERS_SHOWN]) + more


def header_fit(row: Row, options: ReadOptions) -> tuple[int, int]:
    """Return how like a header the row is: the roles it names, then its width."""
    keys = set(map(_key, row.cells))
    roles = (
        (options.speaker_column, "|".join(_SPEAKER)),
        # A language such as "en" is as likely to be a cell as a header.
        (options.text_column, "|".join(_TEXT[:-1])),
    )
    named = sum(
        (bool(given) and any(_same(cell, given) for cell in row.cells))
        or any(re.fullmatch(pattern, key) for key in keys)
        for given, pattern in roles
    )
    return named, sum(bool(cell.strip()) for cell in row.cells)


def find_table(source: Source, rows: Sequence[Row], sheet: str = "") -> Table:
    """Return the table in these rows, less any title above it."""
    options = source.options
    filled = [row for row in rows if any(map(str.strip, row.cells))]
    if not filled:
        raise NoSpeakers(f"{source.file}: there are no rows. Add the script.")
    for row in filled:
        if len(row.cells) > MAX_COLUMNS:
            raise StorycError(
                f"{source.file}:{row.line}: more than {MAX_COLUMNS:,} columns. Keep "
                "only the columns of the script."
            )
    top = filled[:HEADER_WITHIN_ROWS]
    # A lone cell is a title, if any row is wider.
    wide = [row for row in top if header_fit(row, options)[1] > 1] or top
    header = max(wide, key=lambda row: header_fit(row, options)[0])
    names = [cell.strip() for cell in header.cells]
    # The header comes again in tables that were pasted together.
    body = [
        row
        for row in filled
        if row.line > header.line and [cell.strip() for cell in row.cells] != names
    ]
    return Table(source, sheet, header, body)


def _key(header: str) -> str:
    """Return the letters and digits of a header, less a remark such as "(en)"."""
    return "".join(filter(str.isalnum, header.partition("(")[0].casefold()))


def _same(header: str, given: str) -> bool:
    return one_line(header).casefold() == one_line(given).casefold()
