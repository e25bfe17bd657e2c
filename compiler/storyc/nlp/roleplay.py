"""Having a model play a character's next action, and judge it against the real one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from storyc.llm import Chat, Prompt, render
from storyc.progress import Progress, silent
from storyc.story.readers.tidy import one_line
from storyc_runtime import Exchange
from storyc_runtime.prompt import Brief

# A few sentences: a turn in a conversation, not a monologue.
_ACTION_TOKENS = 120
_VERDICT_TOKENS = 30


class ActingVerdict(StrEnum):
    """How a predicted action stands to the real one."""

    ENTAIL = "entail"
    NEUTRAL = "neutral"
    CONTRADICT = "contradict"
    UNREADABLE = "unreadable"
    """The judge gave no verdict. It is counted apart, and has no score."""


SCORES = {
    ActingVerdict.ENTAIL: 100,
    ActingVerdict.NEUTRAL: 50,
    ActingVerdict.CONTRADICT: 0,
}
"""The papers' NLI score."""

_VERDICT = {
    "type": "object",
    "properties": {"verdict": {"type": "string", "enum": [str(v) for v in SCORES]}},
    "required": ["verdict"],
    "additionalProperties": False,
}
# A real action, and a prediction for each verdict, that any fit judge tells apart.
_TRIAL = "Ilse: No. I will not open the gate."
_TRIAL_PREDICTIONS = {
    ActingVerdict.ENTAIL: "Ilse refuses to open the gate.",
    ActingVerdict.NEUTRAL: "Ilse: I wonder what is for supper.",
    ActingVerdict.CONTRADICT: "Ilse: Of course. I will open the gate at once.",
}


def acting_prompt(name: str, scene: str, statements: Iterable[str]) -> Prompt:
    """Return the request for the character's next action, under this guidance."""
    given = list(statements)
    examples = [each.lines for each in given if isinstance(each, Exchange)]
    said = [each for each in given if not isinstance(each, Exchange)]
    return playing_prompt(Brief(name, (), said, examples, (), 0).messages(scene))


def playing_prompt(messages: Sequence[Mapping[str, str]], kind: str = "play") -> Prompt:
    """Return the runtime's prompt as a request."""
    system, user = (each["content"] for each in messages)
    return Prompt(system, user, None, _ACTION_TOKENS, kind=kind)


def judging_prompt(name: str, real: str, predicted: str) -> Prompt:
    """Return the request for a verdict. The judge is not told the guidance."""
    values = {"name": name, "real": real, "predicted": predicted}
    return render("judge_action", _VERDICT, _VERDICT_TOKENS, **values)


def act(
    chat: Chat, prompts: Sequence[Prompt], progress: Progress = silent
) -> list[str | None]:
    """Return the action for each acting prompt, or None where the model gave none."""
    return chat.ask_each(prompts, _action, progress)


def judge(
    chat: Chat, prompts: Sequence[Prompt], progress: Progress = silent
) -> list[ActingVerdict]:
    """Return the verdict for each judging prompt."""
    verdicts = chat.ask_each(prompts, _verdict, progress)
    return [verdict or ActingVerdict.UNREADABLE for verdict in verdicts]


def doubt_of(chat: Chat) -> str:
    """Try a judge on three plain cases, and return a warning if it fails them."""
    prompts = [judging_prompt("Ilse", _TRIAL, it) for it in _TRIAL_PREDICTIONS.values()]
    verdicts = judge(chat, prompts)
    right, *wrong = (SCORES.get(verdict) for verdict in verdicts)
    if right is not None and all(each is not None and each < right for each in wrong):
        return ""
    return (
        f"Warning: {chat.server.model} is no judge, so its scores mean little. Of a "
        "right, an unrelated and an opposite prediction it said: "
        f"{', '.join(verdicts)}. Name an abler model."
    )


def mean_score(verdicts: Iterable[ActingVerdict]) -> float | None:
    """Return the NLI score of the readable verdicts, if any: from 0 to 100."""
    scores = [SCORES[verdict] for verdict in verdicts if verdict in SCORES]
    return sum(scores) / len(scores) if scores else None


def _action(reply: str) -> str:
    if action := one_line(reply):
        return action
    raise ValueError("it was empty")


def _verdict(reply: dict[str, Any]) -> ActingVerdict:
    word = str(reply.get("verdict")).strip().lower()
    for verdict in SCORES:
        if word in (verdict, *(verdict + end for end in ("s", "ed", "ment", "ion"))):
            return verdict
    raise ValueError('its "verdict" was not entail, neutral or contradict')
