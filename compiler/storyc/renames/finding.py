"""Who has a new name, told by their lines, and which modules match nobody."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from storyc.errors import StorycError
from storyc.learn.recall import lines_of
from storyc.module.lines import read_lines
from storyc.module.names import module_filename
from storyc.module.pair import last_compiled, paths_of
from storyc.module.read import modules_in, read_module
from storyc.module.sidecar import Sidecar
from storyc.renames.text import swapper
from storyc.story.names import name_key
from storyc.story.profile import Profile
from storyc.story.storyline import Action, Storyline
from storyc.tree import rules_of

# Shares of someone's old lines. A rename may come with a rewrite of the rest.
_SURELY = 0.5
_PERHAPS = 0.2
# A line or two may simply have been given to someone else.
_FEWEST_LINES = 3


@dataclass(frozen=True)
class Found:
    """A module in the folder, and whose it was at the last compile."""

    path: Path
    name: str
    last: Sidecar | None

    @property
    def renamed(self) -> dict[str, str]:
        return self.last.renamed if self.last else {}

    @property
    def profile(self) -> Path | None:
        file = self.last.settings.get("profile") if self.last else None
        return (self.path.parent / str(file)).resolve() if file else None

    @property
    def quotes(self) -> set[str]:
        rules = rules_of(self.last.character) if self.last else ()
        evidence = (rule.statement.evidence for rule in rules)
        return {line.text for each in evidence if each for line in each.lines}


@dataclass(frozen=True)
class Renames:
    """The folder's renames, of this compile and of earlier ones."""

    names: Mapping[str, str]
    """Each name that has left the story, and the name that took its place."""
    modules: Mapping[str, Found]
    """The modules, by their characters' names of today."""


def find_renames(
    folder: Path,
    story: Storyline,
    cast: Mapping[str, Profile | None],
    aliases: Mapping[str, str],
    warn: Callable[[str], None],
) -> Renames:
    """Recognise renames, and stop where a module of this `cast` may be one of two."""
    found = list(_modules_of(folder))
    present = {*story.cast(), *cast}
    alone = {k: x for k, x in cast.items() if x and k not in story.cast()}
    unwritten = {
        each.name: each
        for each in found
        if each.name not in present and _lost_profile(each, alone, aliases)
    }
    if not story.actions:
        # The others may be in a story, or have a profile, that was not given.
        found = [x for x in found if x.name in cast or x.name in unwritten]
    own = {x.name: x for x in found if x.path.name == module_filename(x.name)}
    said = _lines_by_name(found)
    earlier = {old: new for each in found for old, new in each.renamed.items()}
    gone = sorted({*said, *(each.name for each in found)} - present)
    heirs = _Heirs(story, {**earlier, **aliases}, gone)
    claims = {old: heirs.of(old, said[old]) for old in gone}
    for old, each in unwritten.items():
        free = {k: x for k, x in alone.items() if _is_free(folder, k, each)}
        if not claims[old][1] and (maybe := _by_profile(each, free, aliases)):
            claims[old] = maybe[0] if len(maybe) == 1 else "", maybe

    names: dict[str, str] = {}
    modules = {name: each for name, each in own.items() if name in present}
    doubts = [
        _exchanged(each, heir)
        for name, each in modules.items()
        if name in cast and aliases.get(name) != name
        if (heir := heirs.instead_of(name, said.get(name, ())))
    ]
    for each in (x for x in found if x.name not in present):
        sure, maybe = claims[each.name]
        rivals = [x for x in found if x != each and x.name in claims]
        rivals = [x for x in rivals if sure and claims[x.name][0] == sure]
        if sure and not rivals and _is_free(folder, sure, each):
            names[each.name], modules[sure] = sure, each
        elif open_ := [x for x in maybe if x in cast and _is_free(folder, x, each)]:
            doubts.append(_doubt(each, maybe, open_[0], rivals))
        elif maybe or not each.profile or each.name in unwritten:
            warn(_stranded(each, sure, folder))
    if doubts:
        raise StorycError("\n".join([*doubts, "Nothing was written."]))

    # Someone with no module of their own may still be named in the others'.
    taken = Counter(sure for sure, _ in claims.values())
    for old in set(gone) - {each.name for each in found}:
        if (sure := claims[old][0]) and sure not in said and taken[sure] == 1:
            names[old] = sure
    followed = {old: names.get(new, new) for old, new in earlier.items()} | names
    lasting = {k: v for k, v in followed.items() if k not in present and v in present}
    return Renames(dict(sorted(lasting.items())), modules)


class _Heirs:
    """Who has the lines now that someone had."""

    def __init__(
        self, story: Storyline, declared: Mapping[str, str], gone: Sequence[str]
    ) -> None:
        self._own: defaultdict[str, list[Action]] = defaultdict(list)
        for action in story.actions:
            for name in action.performers:
                self._own[name].append(action)
        self._spelled = {name_key(name): name for name in self._own}
        self._declared = {name_key(k): name_key(v) for k, v in declared.items()}
        # Any name in a line may have changed too.
        self._nameless = swapper(dict.fromkeys([*self._own, *gone], ""))

    @cached_property
    def _lines(self) -> dict[str, set[str]]:
        """Each one's lines, both whole and in the parts that recall keeps."""
        found = {}
        for name, own in self._own.items():
            parts = lines_of(Storyline(tuple(own)), name, False, len(own))
            texts = [*(each.text for each in own), *(each.text for each in parts)]
            found[name] = set(map(self._nameless, texts))
        return found

    def of(self, old: str, lines: Collection[str]) -> tuple[str, list[str]]:
        """Return the one who surely does, if any, and all who may."""
        key = name_key(old)
        for each in (self._declared.get(key, ""), key):
            if name := self._spelled.get(each):
                return name, [name]
        return self._by_lines(lines)

    def instead_of(self, name: str, lines: Collection[str]) -> str:
        """Return who has the lines of a name that is still in use, if another does."""
        kept = {action.text for action in self._own.get(name, ())}.intersection(lines)
        if name not in self._own or len(kept) >= _PERHAPS * len(lines):
            return ""
        heir = self._by_lines(lines)[0]
        return "" if heir == name else heir

    def _by_lines(self, lines: Collection[str]) -> tuple[str, list[str]]:
        owners: defaultdict[str, list[str]] = defaultdict(list)
        lines = set(map(self._nameless, lines))
        for name, own in self._lines.items():
            for line in own & lines:
                owners[line].append(name)
        # What several say tells nobody apart.
        counts = Counter(each[0] for each in owners.values() if len(each) == 1)
        total = len(lines) - len(owners) + counts.total()
        least = max(_FEWEST_LINES, _PERHAPS * total)
        maybe = [name for name, count in counts.most_common() if count >= least]
        is_sure = len(maybe) == 1 and counts[maybe[0]] >= _SURELY * total
        return maybe[0] if is_sure else "", maybe


def _lost_profile(
    module: Found, alone: Mapping[str, Profile], aliases: Mapping[str, str]
) -> bool:
    """Whether the profile that a module came from is gone, or is now another's."""
    if not (file := module.profile):
        return False
    titled = (x for name, x in alone.items() if name == x.name)
    taken = any(Path(each.file).resolve() == file for each in titled)
    return taken or not file.exists() or aliases.get(module.name) in alone


def _by_profile(
    module: Found, alone: Mapping[str, Profile], aliases: Mapping[str, str]
) -> list[str]:
    """Return those with no lines whose profiles say what the module's said."""
    if (name := aliases.get(module.name, "")) in alone:
        return [name]
    nameless = swapper(dict.fromkeys([module.name, *alone], ""))
    quotes = [" ".join(nameless(each).split()) for each in module.quotes]
    found = []
    for name, profile in alone.items():
        text = " ".join(nameless(" ".join(x.text for x in profile.paragraphs)).split())
        if sum(each in text for each in quotes) > _SURELY * len(quotes):
            found.append(name)
    return found


def _modules_of(folder: Path) -> Iterator[Found]:
    for path in modules_in(folder):
        # A broken one is reported by the commands that work on it.
        with suppress(StorycError, OSError):
            last = last_compiled(path)
            yield Found(path, (last or read_module(path)).character.name, last)


def _lines_by_name(found: Sequence[Found]) -> defaultdict[str, set[str]]:
    """Return what each one said or did, by their own modules or else by the others'."""
    own: defaultdict[str, set[str]] = defaultdict(set)
    heard: defaultdict[str, set[str]] = defaultdict(set)
    for each in found:
        with suppress(StorycError, OSError):
            for line in read_lines(each.path) or ():
                if line.kind == "hears":
                    speaker, _, text = line.text.partition(": ")
                    heard[speaker].add(text)
                elif line.kind != "thinks":
                    own[each.name].add(line.text)
        # Format 1 has no lines for recall.
        if each.last and each.name not in own:
            own[each.name] = each.quotes
    alone = {name: lines for name, lines in heard.items() if " & " not in name}
    return defaultdict(set, alone | own)


def _is_free(folder: Path, name: str, module: Found) -> bool:
    """Whether a module can take this name without replacing a file."""
    path = folder / module_filename(name)
    return path == module.path or not any(file.exists() for file in paths_of(path))


def _doubt(each: Found, maybe: list[str], first: str, rivals: list[Found]) -> str:
    files = f"{each.path.stem}.*"
    if rivals:
        others = " and ".join(x.path.name for x in rivals)
        return (
            f"{each.path}: {each.name} is now {first}, and so is the character of "
            f"{others}. Keep one of these modules here, and move the others' files "
            f"(such as {files}) out of the folder."
        )
    return (
        f"{each.path}: {each.name} has left the story, and may now be "
        f'{" or ".join(maybe)}. To carry your edits over, pass --alias "{each.name}='
        f'{first}". To start afresh, move {files} out of the folder.'
    )


def _exchanged(each: Found, heir: str) -> str:
    return (
        f"{each.path}: {each.name}'s lines are now {heir}'s, and another has the name. "
        "Rename one character in each compile, by way of a spare name if need be. If "
        f'the module is rightly theirs, pass --alias "{each.name}={each.name}".'
    )


def _stranded(each: Found, sure: str, folder: Path) -> str:
    head = f"{each.path}: matches nobody in the story, and was left as it is."
    if sure:
        return (
            f"{head} {each.name} is now {sure}, who has files already. To use this "
            f"module for {sure}, move {Path(module_filename(sure)).stem}.* out of "
            f"{folder} and compile again. Or else delete {each.path.stem}.*."
        )
    return (
        f'{head} If {each.name} was renamed, pass --alias "{each.name}=NAME". If not, '
        f"delete {each.path.stem}.*."
    )
