"""From the candidates that passed to the sections of a module."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from storyc.clauses import restated
from storyc.learn.keyless.evidence import LINES_KEPT
from storyc.learn.llm.deciding import counted, person_of
from storyc.learn.llm.ledger import Candidate, Fate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript
from storyc.learn.llm.wording import SOMETIMES, behaviour_key
from storyc.learn.reach import any_of
from storyc.story.storyline import Action
from storyc.tree import (
    Block,
    Branch,
    Evidence,
    Node,
    Question,
    Quote,
    Section,
    Statement,
    Tally,
    rules_in,
)
from storyc_runtime.words import subject_question, subjects_in

_TOPICS = {
    Kind.SELF: "Background",
    Kind.TRAIT: "Background",
    Kind.VOICE: "Way of talking",
    Kind.RULE: "Reactions",
    Kind.FACT: "Knowledge",
}
_MOST_WORDS = 16
# A quote should say something, and fit on a line.
_QUOTE_LENGTH = 70
_QUOTE_SLACK = 120

_Said = tuple[Candidate, Statement]


def sections_of(
    script: CharacterScript, ledger: Ledger, standing: Sequence[Section]
) -> tuple[Section, ...]:
    """Return the sections. What stood before keeps its place and its example."""
    examples = {
        rule.statement.text: rule.statement.example
        for section in standing
        for rule in rules_in(section)
    }
    quoted = set(examples.values())
    topics: dict[str, list[_Said]] = {topic: [] for topic in _TOPICS.values()}
    for each in ledger.candidates:
        if each.fate is not Fate.REJECTED:
            said = each, _statement(script, ledger, each, examples, quoted)
            quoted.add(said[1].example)
            topics.setdefault(_topic(script, each), []).append(said)
    # The longest section, and the one least read, goes last.
    facts = topics.pop(_TOPICS[Kind.FACT])
    sections = [Section(topic, _block(said, 0)) for topic, said in topics.items()]
    sections.append(Section(_TOPICS[Kind.FACT], tuple(_subjects(facts))))
    return tuple(each for each in sections if each.body)


def _topic(script: CharacterScript, each: Candidate) -> str:
    if each.kind is Kind.RULE and each.subject:
        return f"Goal: {each.subject}"
    who = person_of(script, each.gates[0]) if each.gates else ""
    return f"After {who}" if who else _TOPICS[each.kind]


def _statement(
    script: CharacterScript,
    ledger: Ledger,
    each: Candidate,
    examples: dict[str, Quote | None],
    quoted: set[Quote | None],
) -> Statement:
    count = counted(script, ledger, each)
    text = SOMETIMES * (each.fate is Fate.HABIT) + each.text
    actions = [script.actions[at] for at in count.hits]
    quotes = [
        Quote(x.text if script.name in x.performers else x.in_scene, x.chapter)
        for x in actions
    ]
    about = set(subjects_in(each.text)) - set(subjects_in(script.name))

    def fit(at: int) -> float:
        """A short line with the statement's own words shows it best."""
        line = actions[at].text
        shared = len(about.intersection(subjects_in(line)))
        return (shared + 0.5) / (1 + abs(len(line) - _QUOTE_LENGTH) / _QUOTE_SLACK)

    def as_example(at: int) -> tuple[bool, float]:
        return quotes[at] == examples.get(text), fit(at) / (1 + (quotes[at] in quoted))

    first = max(range(len(actions)), key=as_example)
    order = sorted(range(len(actions)), key=lambda at: (at != first, -fit(at)))
    best = _cited(script, [count.hits[at] for at in order])
    lines = tuple(x.source for x in best)
    # A fact has no rate: it is true, and is wanted whenever it comes up.
    support = Tally(len(actions), len(actions)) if each.is_fact else count.support
    usual = round(count.base_rate * len(count.scenes))
    baseline = Tally(usual, len(count.scenes)) if each.gates else Tally()
    evidence = Evidence(behaviour_key(each.text), support, baseline, lines)
    return Statement(text, quotes[order[0]], evidence)


def _cited(script: CharacterScript, places: Sequence[int]) -> list[Action]:
    """Return the best lines, and any that shows it earlier or on another route."""
    reaches = {at: script.reaches.of_action(at) for at in places}
    kept = list(places[:LINES_KEPT])
    for at in sorted(places, key=lambda at: reaches[at].chapter):
        known = any_of(reaches[each] for each in kept)
        kept += [at] * (any_of([known, reaches[at]]) != known)
    return [script.actions[at] for at in kept]


def _block(said: Sequence[_Said], depth: int) -> Block:
    nodes: list[Node] = [given for each, given in said if len(each.gates) == depth]
    deeper = [pair for pair in said if len(pair[0].gates) > depth]
    for question in dict.fromkeys(each.gates[depth].question for each, _ in deeper):
        below = [pair for pair in deeper if pair[0].gates[depth].question == question]
        yes, no = (
            _block([p for p in below if p[0].gates[depth].answer is side], depth + 1)
            for side in (True, False)
        )
        # With no checker a conditional is given in every scene, so a habit has none.
        unknown = tuple(
            restated(each.path[depth:], given)
            for each, given in below
            if each.fate is Fate.KEPT
        )
        nodes.append(Branch(below[0][0].path[depth][0], yes, no, unknown))
    return tuple(nodes)


def _subjects(facts: Sequence[_Said]) -> Iterator[Branch]:
    subjects: dict[str, list[_Said]] = {}
    for pair in facts:
        subjects.setdefault(pair[0].subject.casefold(), []).append(pair)
    for said in subjects.values():
        first = said[0][0]
        # A later reading adds no word, since a changed question upsets hand edits.
        words = (w for each, _ in said if each.since == first.since for w in each.words)
        distinct = list({word.casefold(): word for word in words}.values())
        question = Question(subject_question(distinct[:_MOST_WORDS]), first.subject)
        yield Branch(question, tuple(given for _, given in said))
