from pathlib import Path

from storyc.story.profile import Profile
from storyc.story.source import ReadOptions


def read_profile(path: Path, options: ReadOptions) -> Profile:
    raise NotImplementedError
