"""Twine stories, which are recognised only to say what to do with them."""

from storyc.story.source import NoSpeakers, Source
from storyc.story.storyline import Action


def read(source: Source) -> list[Action]:
    """Explain that Twine has no way to mark who speaks."""
    raise NoSpeakers(
        f"{source.file}: Twine stories name no speakers, and are not read. Copy the "
        "dialogue into a .txt file as `Name: words`, or save the passages as prose "
        "and run `storyc extract` on it."
    )
