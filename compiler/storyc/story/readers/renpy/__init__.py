"""Ren'Py scripts."""

from storyc.story.readers.renpy.script import read

__all__ = ["read"]
