"""None arms that still restate a rule as it was before an edit.

Either half of "If <clause>, <statement>" can fall behind. A model's rules are each
restated, from the False arm and from deeper questions too, but its habits are not. Any
other sentence is the writer's own, and is left alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import libcst as cst

from storyc.clauses import (
    clause_before,
    conditional,
    opening,
    readings,
    restatement,
    with_restatements,
)
from storyc.guards import Question
from storyc.learn.llm.wording import SOMETIMES
from storyc.module.findings import Finding, Fix, Flaw, quoted
from storyc.module.literals import string_literal
from storyc.module.parsed import ParsedArm, ParsedNode
from storyc.module.read import ModuleFile
from storyc.module.syntax import sole
from storyc.nlp.lexicon import load_lexicon
from storyc.review.check.wording import Phrasebook
from storyc.review.exchanges import set_apart
from storyc.tree import (
    Block,
    Branch,
    Character,
    Code,
    Exchange,
    Node,
    Restatement,
    Statement,
    nodes_of,
    rules_of,
)

# Enough of a word to match "teased" with "tease", and not "asked" with "answered".
_STEM = 3
_GRAMMAR = re.compile(r"(?:a|an|the|is|are|was|were|has|have|had|do|does|did|just)")


def stale_none_arms(
    module: ModuleFile, compiled: Character | None
) -> Iterator[Finding]:
    """Yield each stale sentence, with a fix if safe. `compiled` is the sidecar's."""
    arms = _NoneArms(module, _AsCompiled.of(compiled), Phrasebook(load_lexicon()))
    # As in Python, the last definition of a name is what counts.
    sections = {each.function.name.value: each for each in module.parsed.sections}
    for section in sections.values():
        yield from arms.stale(section.body, [*nodes_of(section.section.body)])


@dataclass
class _AsCompiled:
    """What the sidecar says of None arms. Empty without one."""

    halves: dict[str, Restatement] = field(default_factory=dict)
    """Each sentence that restates a statement of the True arm beside it."""
    clauses: dict[str, str] = field(default_factory=dict)
    """Each question's clause."""
    rules: set[tuple[str, str]] = field(default_factory=set)
    """Each question, with each statement of its True arm."""
    own_words: set[tuple[str, str]] = field(default_factory=set)
    """Each question, with each other sentence of its None arm."""
    distant: dict[str, str] = field(default_factory=dict)
    """Each sentence that restates a False arm or a deeper one, with its statement."""

    @classmethod
    def of(cls, character: Character | None) -> _AsCompiled:
        rules = set_apart(rules_of(character))[0] if character else []
        said = [
            (question.text, answer, rule.statement)
            for rule in with_restatements(rules)
            for question, answer in [
                step for step in rule.path if isinstance(step[0], Question)
            ][-1:]
        ]
        known = cls(rules={(asked, each.text) for asked, yes, each in said if yes})
        for asked, answer, each in said:
            parts = each.restates if each.restates and each.restates.clause else None
            if answer is not None:
                continue
            if parts and (asked, parts.rule) in known.rules:
                known.halves[each.text], known.clauses[asked] = parts, parts.clause
            else:
                known.own_words.add((asked, each.text))
                known.distant |= {each.text: parts.rule} if parts else {}
        return known


@dataclass(frozen=True)
class _NoneArms:
    """Checks the None arms of one module."""

    module: ModuleFile
    compiled: _AsCompiled
    phrasebook: Phrasebook

    def stale(
        self, block: Sequence[ParsedNode], section: Sequence[Node]
    ) -> Iterator[Finding]:
        for parsed in block:
            for arm in parsed.arms:
                yield from self.stale(arm.body, section)
                if arm.answer is None and _shows_its_yes(parsed, section):
                    assert isinstance(parsed.node, Branch)
                    yield from self._in_arm(parsed.node, arm, section)

    def _in_arm(
        self, branch: Branch, arm: ParsedArm, section: Sequence[Node]
    ) -> Iterator[Finding]:
        yes = [*_texts(branch.yes), *_held_back(branch.yes)]
        for said in arm.body:
            if not (said.literal and (texts := _texts([said.node]))):
                continue
            gone = self.compiled.distant.get(texts[0])
            if gone and not _gives(section, gone):
                what = f"still gives {quoted(gone)}, which the other arms do not"
                way_out = "Reword it to match, or delete it."
                yield self._finding(said.literal, what, way_out)
            elif found := self._judge(texts[0], said.literal, branch, yes, arm):
                yield found

    def _judge(
        self,
        text: str,
        literal: cst.BaseExpression,
        branch: Branch,
        yes: Sequence[str],
        arm: ParsedArm,
    ) -> Finding | None:
        compiled, question = self.compiled, branch.guard.text
        if (question, text) in compiled.own_words and all(
            (question, each) in compiled.rules for each in yes
        ):
            return None
        if (halves := self._halves(text, question, yes)) is None:
            return None
        clause, statement = halves.clause, halves.rule
        old_question = self._is_compiled(clause) and not self._states(clause, question)
        old_statement = not any(_same(statement, each) for each in yes)
        if not old_question and not old_statement:
            return None

        if old_statement:
            others = _texts([x.node for x in arm.body if x.literal is not literal])
            yes = [
                each
                for each in yes
                if not each.startswith(SOMETIMES)
                and not any(clause_before(each, other) for other in others)
            ]
        new_clause = self._clause_of(question) if old_question else clause
        new = None
        if not yes:
            what = f"still gives {quoted(statement)}, which the True arm does not"
            way_out = "Delete it too."
        else:
            what = (
                f"still gives {quoted(statement)}, but the True arm has "
                f"{quoted(yes[0])}"
                if old_statement
                else f"still says {quoted(opening(clause))}, but the question is "
                f"{quoted(question)}"
            )
            if new_clause:
                new = conditional(new_clause, yes[0] if old_statement else statement)
            way_out = f"Make it {quoted(new)}" if new else "Reword it to match."

        # A fix may drop only words that storyc wrote.
        name = self.module.character.name
        ours = text in compiled.halves or (
            self._is_compiled(clause)
            and (not old_statement or self.phrasebook.behaviour_of(name, statement))
        )
        fix = None
        if ours and new:
            done = f"the None arm now says {quoted(new)}"
            fix = self._fix(literal, string_literal(new), done)
        elif ours and not yes and (call := _only_call(arm)):
            fix = self._fix(call, "pass", "emptied the None arm.")
        return self._finding(literal, what, way_out, fix)

    def _fix(self, node: cst.CSTNode, text: str, done: str) -> Fix | None:
        """Return the fix, unless it would drop a comment."""
        span = self.module.span(node)
        return None if self.module.text.comments(*span) else Fix(*span, text, done)

    def _finding(
        self, node: cst.CSTNode, what: str, way_out: str, fix: Fix | None = None
    ) -> Finding:
        # A quoted sentence brings its own full stop.
        stop = "" if what.endswith(('."', '?"', '!"')) else "."
        message = f"the None arm {what}{stop} {way_out}"
        line, column = self.module.place(node)
        code = Flaw.STALE_NONE_ARM
        return Finding(self.module.path, line, column, code, message, fix)

    def _halves(
        self, text: str, question: str, yes: Sequence[str]
    ) -> Restatement | None:
        """Split a sentence in the compiler's form into its clause and statement."""
        if (parts := restatement(text, yes)) and parts.clause:
            return parts
        if text in self.compiled.halves:
            return self.compiled.halves[text]
        if yes and (question, yes[0]) in self.compiled.rules:
            # The rule is as compiled, so it is the None arm that someone reworded.
            return None
        for each in readings(text, self.module.character.name):
            if self._is_compiled(each.clause) or self._states(each.clause, question):
                return each
        return None

    def _clause_of(self, question: str) -> str | None:
        clause = self.compiled.clauses.get(question)
        return clause or self.phrasebook.clause_of(question)

    def _is_compiled(self, clause: str) -> bool:
        ours = clause in self.compiled.clauses.values()
        return ours or self.phrasebook.is_clause(clause)

    def _states(self, clause: str, question: str) -> bool:
        right = self._clause_of(question)
        if right and self._is_compiled(clause):
            return clause.casefold() == right.casefold()
        return _stems(clause) == _stems(question)


def _shows_its_yes(parsed: ParsedNode, section: Sequence[Node]) -> bool:
    """Whether the tree shows what a yes gives. Code or another `if` may give it."""
    branch = parsed.node
    assert isinstance(branch, Branch)
    if any(arm.answer for arm in parsed.arms):
        return bool(_texts(branch.yes)) or not _has_code(branch.yes)
    asked = sum(isinstance(x, Branch) and x.guard == branch.guard for x in section)
    return asked == 1 and not _has_code(section)


def _has_code(nodes: Sequence[Node]) -> bool:
    return any(isinstance(node, Code) for node in nodes)


def _texts(nodes: Sequence[Node]) -> list[str]:
    statements = (node for node in nodes if isinstance(node, Statement))
    return [each.text for each in statements if not isinstance(each, Exchange)]


def _held_back(block: Block) -> Iterator[str]:
    """Yield what a block says under a chance, a state or a chapter."""
    for node in block:
        if isinstance(node, Branch) and not isinstance(node.guard, Question):
            for arm in node.yes, node.no:
                yield from (*_texts(arm), *_held_back(arm))


def _gives(section: Sequence[Node], statement: str) -> bool:
    in_code = (statement in x.source for x in section if isinstance(x, Code))
    return any(_same(statement, each) for each in _texts(section)) or any(in_code)


def _only_call(arm: ParsedArm) -> cst.Expr | None:
    """Return the `append` of one string, if that is all that an arm does."""
    match line := sole(arm.body[0].lines[0]):
        case cst.Expr(value=cst.Call(args=[only])) if len(arm.body) == 1:
            return line if only.value is arm.body[0].literal else None
    return None


def _same(one: str, other: str) -> bool:
    return one.casefold().rstrip(". ") == other.casefold().rstrip(". ")


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {word[:_STEM] for word in words if not _GRAMMAR.fullmatch(word)}
