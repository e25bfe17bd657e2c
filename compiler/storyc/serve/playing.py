"""A scene played a line at a time, against one character's module."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from itertools import dropwhile, takewhile
from pathlib import Path
from random import Random
from typing import Any

from storyc.errors import StorycError
from storyc.learn.spoilers import as_learned
from storyc.llm import Chat, Server
from storyc.nlp.roleplay import playing_prompt
from storyc.nlp.scene import is_name, read_line
from storyc.review.evidenced import read_evidenced
from storyc.review.scene_tests.importing import crash_in
from storyc.review.turns import unused
from storyc.serve.loading import has_states, load_module
from storyc.story.readers.tidy import one_line
from storyc.story.storyline import SCENE_LENGTH
from storyc.tree import UNACTIVATED, Exchange, rules_of
from storyc.variables import Value
from storyc_runtime import Guidance, TurnError, advance, guide
from storyc_runtime.turns import turn_of, values_of

# Longer than any speech: this is a file piped in by mistake.
LONGEST_LINE = 10_000
_QUOTATION_MARKS = '"“”'


class PlaySession:
    """The scene so far, and the character who is to act in it."""

    def __init__(
        self,
        module: Path,
        player: str,
        server: Server | None = None,
        *,
        chapter: int | None = None,
        seed: int | None = None,
        variables: Mapping[str, Value] | None = None,
        to: str | None = None,
    ) -> None:
        self.player = one_line(player)
        if not read_line(f"{self.player}: Hello.").spoken or ":" in self.player:
            raise StorycError("--as: not a speaker's name. Give one like Tib.")
        self._path = module
        self._module = load_module(module)
        self._chat = Chat(server) if server else None
        self._lines: deque[str] = deque(maxlen=SCENE_LENGTH)
        self.character = one_line(self._module.CHARACTER)
        self.always = _always(module)
        """The statements that hang on no question."""
        self.state = UNACTIVATED if has_states(self._module) else None
        self._unseen: list[tuple[str, str]] = []
        self._keywords: dict[str, Any] = {"rng": Random(seed)}
        if chapter is not None:
            self._keywords["chapter"] = chapter
        if to is not None:
            self._keywords["to"] = to
        declared = getattr(self._module, "VARIABLES", {})
        self.warnings = [f"{module}: {x}" for x in unused(variables or {}, declared)]
        try:
            self._variables = values_of(declared, variables)
            turn_of("", None, chapter, None, (), getattr(self._module, "CHAPTERS", 0))
        except TurnError as error:
            raise StorycError(f"{module}: {error}") from error

    def add(self, typed: str) -> str:
        """Add `Name: speech`, `[narration]` or the player's words. Return the line."""
        line = one_line(typed)
        cue = read_line(line)
        if line.startswith("[") and line.endswith("]"):
            line = line[1:-1].strip()
        elif not (cue.spoken and is_name(cue.subject)):
            # "Tell me: why?" is the player's, though it has a colon.
            line = f"{self.player}: {line}"
        self._happen(line)
        return line

    def catch_up(self) -> str | None:
        """Move the state on by each new line. Return why the checker could not."""
        while self._unseen:
            scene, action = self._unseen.pop(0)
            try:
                step = advance(
                    self._module,
                    self.state,
                    action,
                    scene=scene,
                    variables=self._variables,
                )
            except (Exception, SystemExit) as error:
                raise StorycError(f"{crash_in(self._path, error)}.") from error
            self.state = step.state
            if step.failure:
                return f"The state stays as it was. {step.failure}"
        return None

    def _happen(self, line: str) -> None:
        if self.state is not None:
            self._unseen.append(("\n".join(self._lines), line))
        self._lines.append(line)

    def guidance(self) -> Guidance:
        """Run the module on the scene."""
        if self.state is not None:
            self._keywords["state"] = self.state
        try:
            return guide(
                self._module,
                "\n".join(self._lines),
                variables=self._variables,
                **self._keywords,
            )
        except (Exception, SystemExit) as error:
            raise StorycError(f"{crash_in(self._path, error)}.") from error

    def answer(self, guidance: Guidance) -> str | None:
        """Add the model's line for the character and return it. None: no model."""
        if self._chat is None:
            return None
        words = self._chat.ask(playing_prompt(guidance.messages), self._words)
        self._happen(f"{self.character}: {words}")
        return self._lines[-1]

    def _words(self, reply: str) -> str:
        rows = [_unquoted(row) for row in reply.splitlines() if row.strip()]
        # Small models first repeat the scene, and then go on to write both sides.
        new = dropwhile(lambda row: row in self._lines, rows)
        others = {line.subject for line in map(read_line, self._lines) if line.spoken}
        cues = tuple(f"{who}:" for who in {*others, self.player} - {self.character})
        own = takewhile(lambda row: not row.startswith(cues), new)
        said = (_unquoted(row.removeprefix(f"{self.character}:")) for row in own)
        if words := one_line(" ".join(said)):
            return words
        raise ValueError(f"it held no line of {self.character}'s")


def _unquoted(row: str) -> str:
    row = row.strip()
    inner = row.strip(_QUOTATION_MARKS)
    wrapped = len(inner) == len(row) - 2 and not set(inner) & set(_QUOTATION_MARKS)
    return inner if wrapped else row


def _always(module: Path) -> tuple[str, ...]:
    try:
        rules = map(as_learned, rules_of(read_evidenced(module).character))
    except StorycError:
        # It runs, so it can be played: all its statements show at every turn.
        return ()
    said = (rule.statement for rule in rules if not rule.path)
    return tuple(dict.fromkeys(x.text for x in said if not isinstance(x, Exchange)))
