"""One try at a prompt: its room, whether its reply will do, and the next try."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace

from storyc.errors import StorycError
from storyc.llm.faults import LONGER_CONTEXT
from storyc.llm.prompts import Prompt, block, estimate_tokens
from storyc.llm.replies import Reply, decoded

# A model that has twice been told what is wrong will not do better a third time.
TRIES = 3
_CUT_OFF_GROWTH = 4
# Thinking counts against the reply's limit, and is far longer than most answers.
_THINKING_TOKENS = 4096
# No tokenizer is this much thriftier than our estimate, on a prompt of any length.
_CUT_PROMPT_SHARE = 0.5
# No server's context is shorter.
_SHORTEST_CONTEXT = 512
_STOPPED = {
    "content_filter": "the server's content filter stopped it",
    "refused": "the server's content filter refused the request",
    "length": "it was cut off",
    "error": "the request failed",
}


def check_fit(prompt: Prompt, context: int | None) -> None:
    """Refuse a prompt that leaves its reply no room."""
    needed = estimate_tokens(prompt) + prompt.max_tokens
    if context is not None and needed > context:
        raise StorycError(
            f"--context {context}: the prompt is too long: with its "
            f"reply it takes about {needed} tokens. {LONGER_CONTEXT}"
        )


def with_room(
    prompt: Prompt, context: int | None, cut_off: bool, thinks: bool
) -> Prompt:
    """Raise the reply's limit for a model that thinks, or that was cut off."""
    limit = prompt.max_tokens + (_THINKING_TOKENS if thinks else 0)
    if cut_off:
        limit += prompt.max_tokens * (_CUT_OFF_GROWTH - 1)
    if context is not None:
        limit = min(limit, context - estimate_tokens(prompt))
    return replace(prompt, max_tokens=max(limit, prompt.max_tokens))


def value_of(reply: Reply, prompt: Prompt) -> str:
    """Return what a reply says, as JSON, or raise ValueError."""
    if reply.finish_reason in _STOPPED:
        raise ValueError(_STOPPED[reply.finish_reason])
    return json.dumps(decoded(reply.text, prompt.schema), ensure_ascii=False)


def is_refused(replies: Sequence[Reply]) -> bool:
    """Say whether a filter stopped the prompt, or every try at its reply."""
    endings = [each.finish_reason for each in replies]
    return "refused" in endings or endings.count("content_filter") >= TRIES


def asked_again(prompt: Prompt, reason: str) -> Prompt:
    """Add to a prompt what was wrong with its last reply."""
    again = block("reply", "again", {"reason": reason})
    return replace(prompt, user=f"{prompt.user}\n\n{again}")


def was_cut(prompt: Prompt, tokens_read: int) -> bool:
    """Say whether the server seems to have read only part of a prompt."""
    estimate = estimate_tokens(prompt)
    return estimate > _SHORTEST_CONTEXT and (
        0 < tokens_read < estimate * _CUT_PROMPT_SHARE
    )
