"""Stories: reading them, and who acts in them."""

from storyc.story.names import find_character
from storyc.story.reading import read_story
from storyc.story.source import ReadOptions
from storyc.story.storyline import Action, Pair, Storyline

__all__ = ["Action", "Pair", "ReadOptions", "Storyline", "find_character", "read_story"]
