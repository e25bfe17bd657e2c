"""Who is evaluated, and with which modules, profiles and published trees."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from storyc.errors import StorycError
from storyc.evaluate.published import read_published
from storyc.evaluate.splits import FEWEST_LINES, LEARN_FRACTION, Split
from storyc.module.read import modules_in
from storyc.review.evidenced import Evidenced, read_evidenced
from storyc.story import Storyline, find_character
from storyc.tree import Character, rules_of


def read_modules(
    paths: Sequence[str | Path], story: Storyline, aliases: Mapping[str, str]
) -> dict[str, tuple[Path, Evidenced]]:
    """Return modules, or folders of them, by their characters' names in the story."""
    modules: dict[str, tuple[Path, Evidenced]] = {}
    for path in _files(paths):
        module = read_evidenced(path)
        name = module.character.name
        try:
            name = find_character(story, aliases.get(name, name))
        except StorycError as error:
            raise StorycError(f"{path}: {error}") from error
        if name in modules:
            raise StorycError(
                f"{path}: {modules[name][0]} is a module of {name} too. Evaluate them "
                "one at a time."
            )
        modules[name] = path, module
    return modules


def long_enough(
    story: Storyline, wanted: Sequence[str], warn: Callable[[str], None]
) -> list[str]:
    """Return those wanted, or else everyone, who has lines enough to split."""
    cast = story.cast()
    names = [name for name in wanted or cast if cast[name] >= FEWEST_LINES]
    if not names:
        name = max(wanted or cast, key=cast.__getitem__)
        raise StorycError(
            f"{Path(story.actions[0].file).name}: too short to split. Someone needs "
            f"{FEWEST_LINES} lines, and {name} has {cast[name]}. Add more of the story."
        )
    for name in (each for each in wanted if each not in names):
        warn(
            f"{name} is left out: {cast[name]} lines, where {FEWEST_LINES} are needed."
        )
    return names


def doubts(path: Path, module: Evidenced, split: Split) -> Iterator[str]:
    """Yield each reason why the module's figures may mislead."""
    again = f"Compile it with --learn-fraction {LEARN_FRACTION} into another folder."
    later = {pair.action.text for pair in split.unseen}
    later -= {pair.action.text for pair in split.learning}
    if module.compiled is None:
        yield f"Warning: {path} has no sidecar to say which scenes it learned from."
    elif any(
        line.text in later
        for rule in rules_of(module.compiled)
        if rule.statement.evidence
        for line in rule.statement.evidence.lines
    ):
        yield (
            f"Warning: {path} learned from the scenes that it is scored on, which "
            f"flatters it. {again}"
        )
    if module.has_code:
        yield f"Warning: {path} holds hand-written code, which eval does not run."


def published_tree(folder: str | Path | None, name: str) -> Character | None:
    """Return the character's tree from a folder of <name>.json files, if it has one."""
    if folder is None:
        return None
    if not Path(folder).is_dir():
        raise StorycError(f"--published {folder}: name a folder of <name>.json trees.")
    files = {path.stem: path for path in Path(folder).glob("*.json")}
    return read_published(files[name]) if name in files else None


def _files(paths: Sequence[str | Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        found = modules_in(path) if path.is_dir() else [path]
        if not found:
            raise StorycError(f"{path}: no character_*.py here. Name their folder.")
        yield from found
