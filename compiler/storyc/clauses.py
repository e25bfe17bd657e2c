"""Conditionals: a rule as the one sentence that its None arm gives.

A front end builds one with `restated`, and the tree keeps its parts. A module and a
sidecar hold only the sentence, and `with_restatements` is the one way back.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from storyc.guards import Guard, Question
from storyc.tree import Path, Restatement, Rule, Statement
from storyc_runtime.words import subject_of

_IF = "If "


def when(path: Path) -> str:
    """Return the words that hold just when each guard has its answer."""
    return ", and ".join(worded(guard).when(answer) for guard, answer in path)


def worded(guard: Guard) -> Guard:
    """Return the guard, with a clause for a question that was read from a file."""
    if isinstance(guard, Question) and not guard.clause:
        return replace(guard, clause=clause_of(guard.text) or "")
    return guard


def opening(clause: str) -> str:
    """Return how a conditional on this clause starts."""
    return _IF + clause


def conditional(clause: str, statement: str) -> str:
    """Return "If <clause>, <statement>"."""
    return f"{opening(clause)}, {statement}"


def restated(path: Path, rule: Statement) -> Statement:
    """Return a None arm's statement: the playing model judges what no checker could."""
    clause = when(path)
    text, restates = conditional(clause, rule.text), Restatement(rule.text, clause)
    return Statement(text, evidence=rule.evidence, restates=restates)


def restated_in_turn(path: Path, rule: Statement, keeps_case: bool) -> Statement:
    """Return the same as a profile words it: "If a, then unless b, ..."."""
    steps = ", then ".join(f"{'if' if yes else 'unless'} {x.clause}" for x, yes in path)
    said = rule.text if keeps_case else rule.text[0].lower() + rule.text[1:]
    text = f"{steps[0].upper()}{steps[1:]}, {said}"
    restates = Restatement(rule.text, clause_before(rule.text, text))
    return Statement(text, evidence=rule.evidence, restates=restates)


def is_conditional(text: str) -> bool:
    """Whether a None arm's sentence leaves the question to the playing model."""
    return text.startswith(_IF)


def clause_before(statement: str, text: str) -> str:
    """Return the clause with which `conditional` makes this text of a statement."""
    ending = f", {statement}"
    fits = is_conditional(text) and text.endswith(ending)
    return text[len(_IF) : -len(ending)] if fits else ""


def restatement(text: str, statements: Sequence[str]) -> Restatement | None:
    """Return which of these statements a sentence restates, if any."""
    for each in statements:
        if clause := clause_before(each, text):
            return Restatement(each, clause)
    folded = text.casefold() if is_conditional(text) else None
    loose = (each for each in statements if folded and folded.endswith(each.casefold()))
    return next((Restatement(each) for each in loose), None)


def readings(text: str, name: str) -> Iterator[Restatement]:
    """Yield each way to read a conditional about someone, when its rule is gone."""
    for comma in re.finditer(f", (?={re.escape(name)})", text):
        statement = text[comma.end() :]
        if clause := clause_before(statement, text):
            yield Restatement(statement, clause)


def with_restatements(rules: Iterable[Rule]) -> list[Rule]:
    """Return rules read from a file, each None arm's knowing what it restates."""
    rules = list(rules)
    below: dict[Path, list[str]] = defaultdict(list)
    for rule in rules:
        for depth in range(len(rule.path)):
            below[rule.path[: depth + 1]].append(rule.statement.text)

    def recovered(rule: Rule) -> Rule:
        unsure = [at for at, (_, answer) in enumerate(rule.path) if answer is None]
        if not unsure or rule.statement.restates:
            return rule
        above, (question, _) = rule.path[: unsure[-1]], rule.path[unsure[-1]]
        known = [x for yes in (True, False) for x in below[(*above, (question, yes))]]
        restates = restatement(rule.statement.text, known)
        return replace(rule, statement=replace(rule.statement, restates=restates))

    return [*map(recovered, rules)]


# Only forms where the subject's end is certain. "Is Mara's old boat sinking?" is not.
_REWRITES = (
    (r"Has (.+?) ((?:just|recently) .+)\?", r"\1 has \2"),
    (r"Is the state (“.+”)\?", r"the state is \1"),
    (r"Is (“[^”]+”) ((?:not |at |less |more |set|the value |“|-?\d).*)\?", r"\1 is \2"),
    (r"Does (the .+% chance “.+”) come up\?", r"\1 comes up"),
    (r"Did (.+) act last\?", r"\1 acted last"),
    (
        r"Has (.+) taken part in the scene yet\?",
        r"\1 has already taken part in the scene",
    ),
    (
        r"Is (there|it|someone(?! (?:of|from|with|else|other) )|the mood) (.+)\?",
        r"\1 is \2",
    ),
    (r"Is (.+?) (going on|in the scene)\?", r"\1 is \2"),
    (r"Are (people|plans|questions and answers) (.+)\?", r"\1 are \2"),
    (r"Is ([A-Z][a-z]+) ([a-z]+)\?", r"\1 is \2"),
)
# Words that join a second clause, or change their meaning outside a question.
_UNSAFE = re.compile(r"\b(?:any\w*|ever|who|that)\b|\b(?:and|or) (?:is|has|did)\b|\?.")


def clause_of(question: str) -> str | None:
    """Turn "Has Mara just left?" into "Mara has just left", if that is safe."""
    if subject_of(question):
        return f"{question.removeprefix('Has ').removesuffix(' come up?')} comes up"
    if not _UNSAFE.search(question):
        for pattern, clause in _REWRITES:
            if found := re.fullmatch(pattern, question):
                return found.expand(clause)
    return None


_SUBJECTS = ("someone", "anyone", "somebody", "something", "there", "the scene")
# Verbs that are common in such questions, and take a plain "s".
_VERBS = re.compile(
    "involve|show|present|include|feature|invite|suggest|put|place|give|call|need"
    "|want|feel|face|seem|see|hear|ask|offer|mention|threaten|challenge|tease"
)


def clause_among(question: str, cast: Collection[str]) -> str:
    """Return the clause for a model's question, quoting one that is unsafe to turn.

    Knowing the cast, it can tell where a subject ends. Modules hold these words, so a
    new form here would reword None arms that teams have committed.
    """
    for person in cast:
        if question == acted_last(person):
            return f"{person} acted last"
    subjects = sorted((*cast, *_SUBJECTS), key=len, reverse=True)
    parts = re.fullmatch(
        rf"(Is|Was|Has|Can|Does) ({'|'.join(map(re.escape, subjects))}) "
        r"(?!(?:and|or|who|that|else|in|near|from|with|other)\b)([a-z]+)\b([^?,]*)\?",
        question,
    )
    if parts:
        verb, subject, word, rest = parts.groups()
        subject = subject.replace("anyone", "someone")
        if verb != "Does":
            return f"{subject} {verb.lower()} {word}{rest}"
        # "Does she see or hear it" has a second verb to change.
        if _VERBS.fullmatch(word) and not re.search(r"\b(?:and|or)\b", rest):
            return f"{subject} {word}s{rest}"
    return f"the answer to “{question}” is yes"


def acted_last(person: str) -> str:
    """Return the question of whether this person acted last."""
    return f"Did {person} act last?"
