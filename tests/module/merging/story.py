"""Random trees whose texts are all told apart, and random changes to them."""

import itertools
from dataclasses import replace

from storyc.tree import (
    ANSWERS,
    Branch,
    Evidence,
    Exchange,
    Question,
    Quote,
    Section,
    Statement,
    Tally,
)
from tests.trees import random_text, random_tree

WHO = ["Mara", "Finn", "the purser", "someone"]
DOES = ["teases", "gives orders to", "keeps quiet about", "often says “Noted” to"]
HOW = ["", "", " at once", " and will not be talked out of it by anybody on board"]


def plain_text(rng):
    return f"{rng.choice(WHO)} {rng.choice(DOES)} {rng.choice(WHO)}{rng.choice(HOW)}"


class Story:
    """A tree that changes as a growing script's would, and in stranger ways."""

    def __init__(self, rng, seed):
        self.rng, self.serial = rng, itertools.count()
        self._words = plain_text if seed % 2 else random_text
        self._gone = []
        self.reasked = []
        """Each question that was reworded, and what it became."""
        self.restated = set()
        """The behaviours that a None arm states a second time."""
        self._questions = [self._question() for _ in range(6)]
        shape = random_tree(seed, plain_text)
        sections = [Section(self.text(), self._like(s.body)) for s in shape.sections]
        sections.append(self._section())
        self.tree = replace(shape, name="Mara", sections=tuple(sections))

    def text(self):
        return f"{self._words(self.rng)[:80]} zq{next(self.serial)}x"

    def change(self):
        """Make one change, anywhere."""
        rng, sections = self.rng, list(self.tree.sections)
        luck = rng.random()
        if luck < 0.15 or not sections:
            self._change_list(sections, self._section, "sections")
        else:
            at = rng.randrange(len(sections))
            body = self._changed(sections[at].body, (sections[at].topic,))
            sections[at] = replace(sections[at], body=body)
        self.tree = replace(self.tree, sections=tuple(sections))

    def find_again(self):
        """Bring back a section, or a section's body, as it was before a loss."""
        if self._gone:
            old = self._gone.pop(self.rng.randrange(len(self._gone)))
            others = [s for s in self.tree.sections if s.topic != old.topic]
            topics = [s.topic for s in self.tree.sections]
            others.insert([*topics, old.topic].index(old.topic), old)
            self.tree = replace(self.tree, sections=tuple(others))

    def _changed(self, block, where):
        rng, nodes = self.rng, list(block)
        gates = [at for at, node in enumerate(nodes) if isinstance(node, Branch)]
        if gates and rng.random() < 0.5:
            at, arm = rng.choice(gates), rng.choice(["yes", "yes", "no", "unknown"])
            inner = self._changed(getattr(nodes[at], arm), where)
            nodes[at] = replace(nodes[at], **{arm: inner})
        elif nodes and rng.random() < 0.4:
            self._gone += [s for s in self.tree.sections if s.topic == where[0]]
            at = rng.randrange(len(nodes))
            nodes[at] = self._relearned(nodes[at])
        else:
            self._change_list(nodes, self._node, where[0])
        return tuple(nodes)

    def _change_list(self, items, make, topic):
        rng, luck = self.rng, self.rng.random()
        if luck < 0.5 or not items:
            items.insert(rng.randint(0, len(items)), make())
        elif luck < 0.88:
            lost = items.pop(rng.randrange(len(items)))
            self._gone += [
                s for s in self.tree.sections if s is lost or s.topic == topic
            ]
        else:
            rng.shuffle(items)

    def _relearned(self, node):
        if isinstance(node, Branch):
            self.reasked.append((node.guard.text, (asked := self._question()).text))
            return replace(node, guard=asked)
        luck = self.rng.random()
        if luck < 0.4:
            return replace(node, text=self._wording(type(node)))
        if luck < 0.75:
            return replace(node, example=self._example())
        return Branch(self._question(), (node,))

    def _question(self):
        label = f"{self._words(self.rng)[:12]} {next(self.serial)}"
        return Question(self.text(), self.rng.choice([label, ""]))

    def _example(self):
        return self.rng.choice([None, *[Quote(self.text(), "The Storm")] * 2])

    def _statement(self):
        number = next(self.serial)
        evidence = Evidence(f"move:{number}", Tally(), Tally())
        kind = Statement if number % 5 else Exchange
        return kind(self._wording(kind), self._example(), evidence)

    def _wording(self, kind):
        text = self.text()
        return "Finn: Well?\n" + text.replace("\n", " ") if kind is Exchange else text

    def _node(self):
        said = self._statement()
        if self.rng.random() < 0.6:
            return said
        self.restated.add(said.evidence.behaviour)
        restated = Statement(self.text(), evidence=said.evidence)
        return Branch(self._question(), (said,), (), (restated,))

    def _section(self):
        return Section(self.text(), (self._statement(), self._node()))

    def _like(self, block, above=()):
        """Refill a block. Like a pruned one, it repeats no question on a path."""
        free = [question for question in self._questions if question not in above]
        self.rng.shuffle(free)
        nodes = []
        for node in block:
            if isinstance(node, Branch) and free:
                asked = free.pop()
                arms = (self._like(node.arm(a), (*above, asked)) for a in ANSWERS)
                nodes.append(Branch(asked, *arms))
            else:
                nodes.append(self._statement())
        return tuple(nodes)
