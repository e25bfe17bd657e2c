"""None arms that still restate a rule as it was before an edit.

The compiler writes "If <the question as a clause>, <the True arm's first statement>".
Either half can fall behind. A model's rules are each restated, from the False arm and
from deeper questions too, but its habits are not. Any other sentence is the writer's
own, and is left alone.
"""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from storyc.learn.llm.wording import SOMETIMES
from storyc.module.findings import Fault, Finding, Fix, quoted
from storyc.module.literals import string_literal
from storyc.review.check.flow import Arm, Flow, Said
from storyc.review.check.logic import AllOf, Ask, asks_in, guards_in
from storyc.review.check.none_as_answer import is_idle
from storyc.review.check.source import Source
from storyc.review.check.wording import Phrasebook
from storyc.review.exchanges import set_apart
from storyc.tree import Answer, Character, Question, rules_of

# Enough of a word to match "teased" with "tease", and not "asked" with "answered".
_STEM = 3
_GRAMMAR = re.compile(r"(?:a|an|the|is|are|was|were|has|have|had|do|does|did|just)")


@dataclass
class Compiled:
    """What the sidecar says of None arms. Empty without one."""

    halves: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each sentence's clause and statement."""
    clauses: dict[str, str] = field(default_factory=dict)
    """Each question's clause."""
    rules: set[tuple[str, str]] = field(default_factory=set)
    """Each question, with each statement of its True arm."""
    own_words: set[tuple[str, str]] = field(default_factory=set)
    """Each question, with each sentence of its None arm that is not in two halves."""
    distant: dict[str, str] = field(default_factory=dict)
    """Each sentence that restates a False arm or a deeper one, with its statement."""

    @classmethod
    def of(cls, character: Character | None) -> Compiled:
        compiled = cls()
        arms: dict[tuple[str, Answer], list[str]] = defaultdict(list)
        for rule in set_apart(rules_of(character))[0] if character else ():
            asked_above = [step for step in rule.path if isinstance(step[0], Question)]
            for question, answer in asked_above[-1:]:
                arms[question.text, answer].append(rule.statement.text)
        for (asked, answer), statements in arms.items():
            for statement in statements if answer else ():
                compiled.rules.add((asked, statement))
                for text in arms.get((asked, None), ()):
                    if clause := _clause_before(statement, text):
                        compiled.halves[text] = clause, statement
                        compiled.clauses[asked] = clause
        compiled.own_words = {
            (asked, text)
            for (asked, answer), texts in arms.items()
            for text in texts
            if answer is None and text not in compiled.halves
        }
        gated = [
            t for (_, yes), texts in arms.items() if yes is not None for t in texts
        ]
        compiled.distant = {
            text: statement
            for _, text in compiled.own_words
            for statement in gated
            if _clause_before(statement, text)
        }
        return compiled


@dataclass(frozen=True)
class NoneArms:
    """Checks the None arms of one module."""

    source: Source
    name: str
    compiled: Compiled
    phrasebook: Phrasebook

    def stale(self, flow: Flow) -> Iterator[Finding]:
        by_line: dict[ast.stmt, list[Said]] = defaultdict(list)
        for said in flow.said:
            by_line[said.line].append(said)
        for ask, unsure, lines in _pairs_of_arms(flow):
            yes = [said.text for line in lines for said in by_line[line]]
            # A chance, a state or a chapter may hold a statement of the True arm back.
            held = [said.text for said in _held_back(flow, lines)]
            # The True arm may compute its statement.
            if yes or all(map(_is_silent, lines)):
                given = [said for line in unsure.body for said in by_line[line]]
                for said in given:
                    others = [each.text for each in given if each is not said]
                    own = [*yes, *held]
                    if finding := self._left_behind(said, flow) or self._judge(
                        said, ask.text, own, unsure, others
                    ):
                        yield finding

    def _left_behind(self, said: Said, flow: Flow) -> Finding | None:
        statement = self.compiled.distant.get(said.text)
        if not statement or any(_same(statement, each.text) for each in flow.said):
            return None
        message = (
            f"the None arm still gives {quoted(statement)}, which the other arms do "
            "not. Reword it to match, or delete it."
        )
        return self.source.finding(said.literal, Fault.STALE_NONE_ARM, message)

    def _judge(
        self,
        said: Said,
        question: str,
        yes: Sequence[str],
        arm: Arm,
        others: Sequence[str],
    ) -> Finding | None:
        compiled = self.compiled
        if (question, said.text) in compiled.own_words and all(
            (question, each) in compiled.rules for each in yes
        ):
            return None
        halves = self._halves(said.text, question, yes)
        if halves is None:
            return None
        clause, statement = halves
        right = self._clause_of(question)
        old_question = self._is_compiled(clause) and not self._states(clause, question)
        old_statement = not any(_same(statement, each) for each in yes)
        if not old_question and not old_statement:
            return None

        if old_statement:
            yes = [
                each
                for each in yes
                if not each.startswith(SOMETIMES)
                and not any(_clause_before(each, other) for other in others)
            ]
        new_clause = right if old_question else clause
        if not yes:
            what = f"still gives {quoted(statement)}, which the True arm does not"
            way_out, text = "Delete it too.", None
        else:
            what = (
                f"still gives {quoted(statement)}, but the True arm has "
                f"{quoted(yes[0])}"
                if old_statement
                else f"still says {quoted(f'If {clause}')}, but the question is "
                f"{quoted(question)}"
            )
            text = f"If {new_clause}, {yes[0] if old_statement else statement}"
            way_out = f"Make it {quoted(text)}" if new_clause else "Reword it to match."

        # A fix may drop only words that storyc wrote.
        ours = said.text in self.compiled.halves or (
            self._is_compiled(clause)
            and (
                not old_statement or self.phrasebook.behaviour_of(self.name, statement)
            )
        )
        fix = None
        if ours and text and new_clause:
            done = f"the None arm now says {quoted(text)}"
            fix = Fix(*self.source.span(said.literal), string_literal(text), done)
        elif ours and not yes and len(arm.body) == 1 and _is_append(said):
            fix = Fix(*self.source.span(said.line), "pass", "emptied the None arm.")
        if fix and "#" in self._between_strings(fix):
            fix = None
        message = f"the None arm {what}. {way_out}"
        return self.source.finding(said.literal, Fault.STALE_NONE_ARM, message, fix)

    def _between_strings(self, fix: Fix) -> str:
        """Return what a fix would replace besides strings, which may be a comment."""
        old = self.source.text[fix.start : fix.end]
        return re.sub(r"""(["'])(?:\\.|(?!\1).)*\1""", "", old)

    def _halves(
        self, text: str, question: str, yes: Sequence[str]
    ) -> tuple[str, str] | None:
        """Split a sentence in the compiler's form into its clause and statement."""
        for statement in yes:
            if clause := _clause_before(statement, text):
                return clause, statement
        if text in self.compiled.halves:
            return self.compiled.halves[text]
        if yes and (question, yes[0]) in self.compiled.rules:
            # The rule is as compiled, so it is the None arm that someone reworded.
            return None
        for comma in re.finditer(f", (?={re.escape(self.name)})", text):
            clause = text[len("If ") : comma.start()]
            if text.startswith("If ") and (
                self._is_compiled(clause) or self._states(clause, question)
            ):
                return clause, text[comma.end() :]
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


def _pairs_of_arms(flow: Flow) -> Iterator[tuple[Ask, Arm, list[ast.stmt]]]:
    """Yield each None arm, with its question and the lines that a yes leads to."""
    asked = [
        {a for arm in each.arms for a in asks_in(arm.test)} for each in flow.chains
    ]
    for chain, asks in zip(flow.chains, asked, strict=True):
        if len(asks) != 1:
            continue
        (ask,) = asks
        left = [(arm.place.known or {}).get(ask, frozenset()) for arm in chain.arms]
        arms = list(zip(chain.arms, left, strict=True))
        sure = [arm for arm, answers in arms if True in answers]
        # A yes may be dealt with in another `if`, or after an early return.
        elsewhere = sum(ask in each for each in asked) > 1 or len(flow.returns) > 1
        if sure or not elsewhere:
            lines = [line for arm in sure for line in arm.body]
            yield from ((ask, arm, lines) for arm, answers in arms if answers == {None})


def _held_back(flow: Flow, lines: Sequence[ast.stmt]) -> Iterator[Said]:
    """Yield what these lines say under guards that ask no question."""
    for chain in flow.chains:
        tests = AllOf(tuple(arm.test for arm in chain.arms))
        if chain.node in lines and any(guards_in(tests)) and not any(asks_in(tests)):
            for arm in chain.arms:
                yield from (said for said in flow.said if said.line in arm.body)
                yield from _held_back(flow, arm.body)


def _is_silent(line: ast.stmt) -> bool:
    return is_idle([line]) or isinstance(line, ast.If | ast.Assign)


def _is_append(said: Said) -> bool:
    match said.line:
        case ast.Expr(value=ast.Call(args=[only])):
            return only is said.literal
    return False


def _clause_before(statement: str, text: str) -> str:
    ending = f", {statement}"
    fits = text.startswith("If ") and text.endswith(ending)
    return text[len("If ") : -len(ending)] if fits else ""


def _same(one: str, other: str) -> bool:
    return one.casefold().rstrip(". ") == other.casefold().rstrip(". ")


def _stems(text: str) -> set[str]:
    words = re.findall(r"\w+", text.casefold())
    return {word[:_STEM] for word in words if not _GRAMMAR.fullmatch(word)}
