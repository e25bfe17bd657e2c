"""Choosing the checker for a replay of a whole story."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from storyc.progress import Progress, silent
from storyc.story.storyline import Storyline
from storyc_runtime import Checker, use
from storyc_runtime.choice import chosen_checker
from storyc_runtime.discovery import is_none


def has_chosen_checker() -> bool:
    """Whether the user asked for a checker, rather than for none or for the default."""
    chosen = chosen_checker()
    named = chosen is not None or os.environ.get("STORYC_CHECKER", "").strip()
    return bool(named) and not is_none(chosen)


def story_checker(
    story: Storyline, progress: Progress = silent
) -> AbstractContextManager[None]:
    """Use the local checker with the story tagged in one pass, or the user's own."""
    named = os.environ.get("STORYC_CHECKER", "").strip() not in ("", "local")
    if named or chosen_checker() is not None:
        return nullcontext()

    # Made at the first question, since a module of subjects alone asks none.
    @cache
    def local() -> Checker:
        from storyc.nlp.checker import LocalChecker

        return LocalChecker.for_story(story, progress)

    return use(lambda scene, question: local()(scene, question))
