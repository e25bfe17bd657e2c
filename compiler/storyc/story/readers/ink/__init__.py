"""ink scripts whose lines are labelled with their speakers."""

from storyc.story.readers.ink.weave import read

__all__ = ["read"]
