"""Play one history of edits and compiles, and judge each merge by its text alone."""

import codecs
import random
from collections import Counter

from storyc.module.emit import emit
from storyc.module.merge.merging import merge_module
from storyc.module.sidecar import Sidecar
from storyc.tree import ANSWERS, rules_of
from storyc_runtime import use
from tests.module.merging.reading import MARK, Reading, mark_of
from tests.module.merging.story import Story
from tests.module.merging.writer import Writer

ROUNDS = 5


def play(seed, merge=merge_module):
    """Yield what happened in each round: a Counter of events and of faults."""
    history = History(seed, merge)
    for _ in range(ROUNDS):
        try:
            yield history.round()
        except Exception as error:
            yield Counter([f"fault: {error!r}"])
            return


class History:
    def __init__(self, seed, merge):
        self.rng, self.merge = random.Random(seed), merge
        self.story = Story(self.rng, seed)
        self.writer = Writer(self.rng, self.story.text)
        self.last = Sidecar(self.story.tree, {})
        self.source = emit(self.story.tree).encode()
        self.edited = False
        self.behaviours = {}
        """What each learned statement's mark says the character does."""
        self.settled = set()
        """Marks and behaviours that were part of a conflict settled for the writer."""
        self.restored = set()
        """Behaviours that the writer removed and then took back from the story."""

    def round(self):
        rng, story, writer = self.rng, self.story, self.writer
        removed = set(writer.removed)
        for _ in range(rng.choice([0, 1, 1, 2, 4])):
            self.source, self.edited = writer.revise(self.source), True
        if rng.random() < 0.4:
            story.find_again()
        for _ in range(rng.choice([0, 1, 1, 2, 2, 4])):
            story.change()
        old, new = self.last.character, story.tree
        for rule in (*rules_of(old), *rules_of(new)):
            self.behaviours[mark_of(rule.statement.text)] = _behaviour(rule)
        self.restored -= {self.behaviours.get(m) for m in writer.removed - removed}

        merged = self.merge(self.source, self.last, new, "m.py", {})
        if merged.conflicts:
            sides = {c.id: rng.choice(["mine", "story"]) for c in merged.conflicts}
            merged = self.merge(self.source, self.last, new, "m.py", sides)
        self.before, self.after = Reading(self.source), Reading(merged.source)
        self.conflicts = merged.conflicts
        self._note_choices()
        events = Counter(self._faults(old, new, merged))
        events["merges"] = self.edited and old != new
        events["conflicts"] = bool(merged.conflicts)
        self.source, self.last = merged.source, Sidecar(new, {}, merged.edits)
        return events

    def _shown(self, chosen, *sides):
        lines = (
            getattr(c, s) for c in self.conflicts if c.chosen == chosen for s in sides
        )
        return {mark for side in lines for line in side for mark in MARK.findall(line)}

    def _note_choices(self):
        kept = self._shown("mine", "mine", "story")
        self.settled |= kept | {self.behaviours.get(mark) for mark in kept}
        self.restored |= {self.behaviours.get(m) for m in self._shown("story", "story")}
        # What a kept rule's sections are called does not show in its conflict.
        for tree in (self.last.character, self.story.tree):
            for rule in rules_of(tree):
                if mark_of(rule.statement.text) in kept:
                    self.writer.visited.add(mark_of(rule.topic))
        for _ in self.story.reasked:
            for pair in ({*map(mark_of, pair)} for pair in self.story.reasked):
                if pair & (self.writer.reshaped | self.settled):
                    self.writer.reshaped |= pair

    def _faults(self, old, new, merged):
        writer, source = self.writer, merged.source
        if any(conflict.chosen is None for conflict in merged.conflicts):
            yield "fault: a choice led to a further conflict"
        if not self.edited and source != emit(new).encode():
            yield "fault: unlike a fresh emit"
        if old == new and source != self.source:
            yield "fault: touched without a change"
        changed = {mark_of(s.topic) for s in {*old.sections} ^ {*new.sections}}
        if merged.conflicts and not changed & writer.visited:
            yield "fault: a conflict between unrelated changes"
        ends = source.count(b"\r\n") / source.count(b"\n")
        if (ends, source.startswith(codecs.BOM_UTF8)) != (writer.crlf, writer.bom):
            yield "fault: line ends or byte order mark changed"
        yield from self._edits_kept(old)
        yield from self._story_arrived(old, new)
        yield from self.runs(source)

    def _edits_kept(self, old):
        before, after, writer = self.before, self.after, self.writer
        given_up = self._shown("story", "mine", "story")
        for mark in writer.own - given_up:
            if before.find(mark) and before.find(mark) != after.find(mark):
                yield f"fault: an edit was lost or moved ({mark})"
        writer.own -= given_up.intersection(self.behaviours)

        unwanted = {
            self.behaviours.get(mark) for mark in writer.removed
        } - self.restored
        had = Counter(self.behaviours.get(mark_of(p.text)) for p in before.statements)
        has = Counter(self.behaviours.get(mark_of(p.text)) for p in after.statements)
        for behaviour in unwanted - {None}:
            # A rule and its restatement share a behaviour, and one may still be wanted.
            if has[behaviour] > had[behaviour] and not self._is_restated(behaviour):
                yield f"fault: a removed rule came back ({behaviour})"

        texts = [rule.statement.text for rule in rules_of(old)]
        for swap in writer.swaps:
            orders = [
                _order(swap, [p.text for p in r.statements]) for r in (before, after)
            ]
            in_place = all(before.find(m) == after.find(m) for m in map(mark_of, swap))
            differs = _order(swap, texts) not in (None, orders[0])
            adjacent = (
                len({id(p.block) for p in before.statements if p.text in swap}) == 1
            )
            chosen = given_up.intersection(map(mark_of, swap))
            if in_place and differs and adjacent and not chosen and len({*orders}) > 1:
                yield "fault: a reordering was undone"

    def _is_restated(self, behaviour):
        marks = [mark for mark, does in self.behaviours.items() if does == behaviour]
        return behaviour in self.story.restated and not self.writer.removed >= {*marks}

    def _story_arrived(self, old, new):
        writer = self.writer
        touched = writer.reshaped | self.settled
        touched |= {self.behaviours.get(mark) for mark in writer.removed}

        def free(tree):
            return {
                (tuple((q.text, str(a)) for q, a in rule.path), rule.statement.text)
                for rule in rules_of(tree)
                if not touched & {_behaviour(rule), mark_of(rule.topic)}
                and not touched & {mark_of(question.text) for question, _ in rule.path}
            }

        said = Counter((part.when, part.text) for part in self.after.statements)
        for when, text in free(new):
            if said[when, text] != 1:
                yield f"fault: a learned rule is missing or doubled ({mark_of(text)})"
        for when, text in free(old) - free(new):
            if said[when, text] and not _has(new, when, text):
                yield f"fault: a dropped rule stayed ({mark_of(text)})"
        unchanged = {mark_of(text) for _, text in free(old) & free(new)}
        for mark in unchanged - self._shown("story", "mine"):
            if self.before.find(mark) != self.after.find(mark):
                yield f"fault: an unchanged rule was rewritten ({mark})"

    def runs(self, source):
        """Run the module, and expect just the statements whose conditions hold."""
        module = {}
        exec(source, module)
        for _ in range(3):
            answers = {gate.text: self.rng.choice(ANSWERS) for gate in self.after.gates}
            with use(lambda scene, question, answers=answers: answers[question]):
                said = module["parse_by_scene"]("Finn: Hello.")
            said = ["\n".join(getattr(each, "lines", [each])) for each in said]
            plain = [p for p in self.after.statements if "code" not in dict(p.when)]
            expected = {
                part.text
                for part in plain
                if all(str(answers[question]) == a for question, a in part.when)
            }
            coded = {part.text for part in self.after.statements if part not in plain}
            if len(said) < 99 and set(said) - coded != expected - coded:
                yield "fault: the module does not run as it reads"


def _behaviour(rule):
    return rule.statement.evidence.behaviour


def _order(pair, texts):
    return texts.index(pair[0]) < texts.index(pair[1]) if {*pair} <= {*texts} else None


def _has(tree, when, text):
    return any(
        (tuple((q.text, str(a)) for q, a in rule.path), rule.statement.text)
        == (when, text)
        for rule in rules_of(tree)
    )
