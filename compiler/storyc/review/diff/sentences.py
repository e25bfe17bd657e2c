"""A diff in a reviewer's words, ready for a terminal or for markdown."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import unified_diff
from itertools import groupby

from storyc.clauses import clause_of
from storyc.guards import InChapters
from storyc.module.sidecar import Conditions
from storyc.review.diff.code import CodeChange
from storyc.review.diff.modules import Diff, ModuleDiff
from storyc.review.diff.recall import RecallChange
from storyc.review.diff.replay import Replay
from storyc.review.diff.rules import Reordering, RuleChange

Inert = Callable[[str], str]
"""Makes text from a module or a story safe to show."""

_CODE_VERBS = {
    "added": "Added",
    "removed": "Removed",
    "edited": "Edited",
    "moved": "Moved, and now",
}
_EXAMPLE_VERBS = {
    "added": "added",
    "removed": "removed",
    "reworded": "changed",
    "condition": "moved",
    "into_code": "now decided by hand-written code",
}
_SURROUNDINGS = (
    "The rules read as before, but names, order or form changed where hand-written "
    "code could notice. Read the file's own diff."
)


@dataclass(frozen=True)
class Bullet:
    """A sentence, with the sentences or the lines of code that go under it."""

    text: str
    details: tuple[str, ...] = ()
    code: tuple[str, ...] = ()


@dataclass(frozen=True)
class DiffWording:
    """Words a diff, passing all that is not our own through `inert`."""

    inert: Inert

    def verdict(self, diff: Diff) -> str:
        """Return the diff in one sentence."""
        changed = sum(module.status != "same" for module in diff.modules)
        total = changed + diff.unchanged
        modules = f"{total} module{'s' * (total != 1)}"
        if not changed:
            return f"No change in behaviour ({modules} compared)."
        return f"Behaviour changes in {changed} of {modules}."

    def title(self, module: ModuleDiff) -> str:
        """Return whose module it is, and where."""
        path = self.inert(module.new_path or module.old_path or "")
        note = {"added": "new module, ", "removed": "module deleted, "}
        return f"{self.inert(module.character)} ({note.get(module.status, '')}{path})"

    def groups(self, module: ModuleDiff) -> Iterator[tuple[str, list[Bullet]]]:
        """Yield each heading of a module, with what goes under it."""
        if renames := list(self._renames(module)):
            yield "Renamed:", renames
        # A deleted character's rules would only bury the rest.
        if module.status == "removed":
            count = len(module.rules)
            yield f"All guidance is gone ({count} rule{'s' * (count != 1)}).", []
            return
        rules: dict[Conditions, list[Bullet]] = defaultdict(list)
        for change in sorted(module.rules, key=lambda change: bool(change.when)):
            rules[change.when].append(self._rule(change))
        for when, items in rules.items():
            words = self._when(when)
            yield f"{words[0].upper()}{words[1:]}:", items
        if module.exchanges:
            yield "Examples of voice:", list(map(self._exchange, module.exchanges))
        if module.order:
            yield "Order of statements:", [self._order(each) for each in module.order]
        if module.code:
            heading = "Hand-written code, for a programmer to read:"
            yield heading, list(_joined(map(self._code, module.code)))
        if module.recall:
            yield f"Lines to recall: {_counted(module.recall)}.", []
        if module.replay:
            yield self._replay(module.replay), list(self._examples(module.replay))

    def _quote(self, text: str) -> str:
        return f'"{self.inert(text)}"'

    def _when(self, when: Conditions) -> str:
        spans, steps = [], []
        for question, answer in when:
            clause = clause_of(question)
            if answer is not None and (chapters := InChapters.from_text(question)):
                spans.append(chapters.span(answer))
            elif clause and answer:
                steps.append(self.inert(clause))
            elif clause and answer is None:
                steps.append(f"it is unclear whether {self.inert(clause)}")
            else:
                word = {True: "yes", False: "no", None: "unclear"}[answer]
                steps.append(f"the answer to {self._quote(question)} is {word}")
        asked = [f"when {', and '.join(steps)}"] if steps else []
        return ", ".join(spans + asked) or "in every scene"

    def _renames(self, module: ModuleDiff) -> Iterator[Bullet]:
        if module.old_character is not None:
            yield Bullet(
                f"The character was called {self._quote(module.old_character)}."
            )
        if module.renamed:
            same = " Behaviour is the same." if module.status == "same" else ""
            yield Bullet(f"The file was {self.inert(module.old_path or '')}.{same}")

    def _rule(self, change: RuleChange) -> Bullet:
        lead = {"removed": "no longer", "into_code": "hand-written code now decides"}
        details = []
        if change.old_statement is not None:
            details.append(f"instead of {self._quote(change.old_statement)}")
        if change.old_when is not None:
            details.append(f"which used to apply {self._when(change.old_when)}")
        if change.unsure_arm == "stale":
            details.append(
                "but the old rule is still offered when the answer is unclear"
            )
        text = f"{lead.get(change.kind, 'now')} {self._quote(change.statement)}"
        return Bullet(text, tuple(details))

    def _exchange(self, change: RuleChange) -> Bullet:
        def lines(text: str) -> str:
            return " ".join(map(self._quote, text.split("\n")))

        details = []
        if change.old_statement is not None:
            details.append(f"instead of {lines(change.old_statement)}")
        if change.when or change.old_when is not None:
            details.append(f"shown {self._when(change.when)}")
        if change.old_when is not None:
            details.append(f"which used to be shown {self._when(change.old_when)}")
        text = f"example {_EXAMPLE_VERBS[change.kind]}: {lines(change.statement)}"
        return Bullet(text, tuple(details))

    def _order(self, move: Reordering) -> Bullet:
        first, *more = move.statements
        comes = f"and {len(more)} more now come" if more else "now comes"
        return Bullet(
            f"{self._quote(first)} {comes} {move.now} {self._quote(move.other)}"
        )

    def _code(self, change: CodeChange) -> Bullet:
        if change.kind == "surroundings":
            return Bullet(_SURROUNDINGS)
        place = "outside the sections"
        if change.section is not None:
            place = f"in the section {self._quote(change.section)}"
        if change.when:
            place += f", {self._when(change.when)}"
        old, new = (
            [] if s is None else s.split("\n") for s in (change.old, change.new)
        )
        lines = [f" {line}" for line in new]
        if change.kind != "moved":
            hunks = list(unified_diff(old, new, lineterm=""))[3:]
            lines = [
                " ..." if line.startswith("@@") else line for line in hunks
            ] or lines
        return Bullet(f"{_CODE_VERBS[change.kind]} {place}:", code=tuple(lines))

    def _replay(self, replay: Replay) -> str:
        if not replay.scenes:
            return "In the story: this character has no scenes."
        count = f"{replay.changed} of {replay.scenes} scenes get different guidance"
        if replay.lower_bound and not replay.changed:
            count = f"the rules change none of {replay.scenes} scenes, but "
            count += "hand-written code may, and it was not run"
        elif replay.lower_bound:
            count = f"at least {count} (hand-written code was not run)"
        return f"In the story: {count}.{' For example:' * bool(replay.examples)}"

    def _examples(self, replay: Replay) -> Iterator[Bullet]:
        for scene in replay.examples:
            details = [f"now {self._quote(text)}" for text in scene.gained]
            details += [f"no longer {self._quote(text)}" for text in scene.lost]
            after = (
                f"After {self._quote(scene.after)}" if scene.after else "At the start"
            )
            where = self.inert(f"{scene.file}:{scene.line}")
            yield Bullet(
                f"{after} ({where})",
                tuple(details or ["the same statements in another order"]),
            )


def _counted(change: RecallChange) -> str:
    counts = {
        "added": change.added,
        "removed": change.removed,
        "moved to another chapter": change.moved,
    }
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def _joined(items: Iterable[Bullet]) -> Iterator[Bullet]:
    """Put neighbouring code under one sentence where it has the same one."""
    for text, alike in groupby(items, key=lambda item: item.text):
        yield Bullet(text, code=tuple(line for item in alike for line in item.code))
