"""RPG Maker MV and MZ: the messages of maps, common events and troops."""

from storyc.story.readers.rpgmaker.project import is_project, story_files

__all__ = ["is_project", "story_files"]
