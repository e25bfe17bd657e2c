"""Gathering the evidence for candidates: which lines a judge is shown, and when."""

from __future__ import annotations

from collections.abc import Sequence

from storyc.learn.llm.deciding import counted, person_of
from storyc.learn.llm.ledger import Candidate, Ledger
from storyc.learn.llm.script import CharacterScript, Window
from storyc.learn.llm.testing import Judge, Marks

# Enough firings to know a hit rate, so that a long story costs no more a rule.
MOST_FIRINGS = 20
# Lines outside a rule's gate, to see whether the gate matters.
CONTROLS = 5


def answer(
    judge: Judge,
    script: CharacterScript,
    ledger: Ledger,
    places: Window,
    questions: Sequence[str],
) -> None:
    """Note in the ledger the character's scenes in which each answer is yes."""
    scenes = {script.keys[at]: script.pairs[at].scene_text for at in script.own(places)}
    for question, yes in judge.answers(list(scenes.values()), questions).items():
        others = ledger.yes.get(question, set()) - scenes.keys()
        ledger.yes[question] = others | {key for key in scenes if scenes[key] in yes}


def questions_of(script: CharacterScript, rules: Sequence[Candidate]) -> list[str]:
    """Return the questions above these rules that take a judge to answer."""
    gates = (gate for each in rules for gate in each.gates)
    return [gate.question for gate in gates if not person_of(script, gate)]


def search(
    judge: Judge, script: CharacterScript, window: Window, said: Sequence[Candidate]
) -> None:
    """Have the judge look through a window for lines for and against each one."""
    _add(script, said, judge.marks(script, window, said))


def try_rules(
    judge: Judge,
    script: CharacterScript,
    ledger: Ledger,
    rules: Sequence[Candidate],
    places: Window,
) -> None:
    """Have the judge try each rule on its firings among these places, and controls."""
    cases = []
    for each in rules:
        count = counted(script, ledger, each)
        opened = set(count.opened)
        # In the order of their digests, which is as good as a random one.
        new = sorted(script.own(places), key=script.keys.__getitem__)
        new = [at for at in new if script.keys[at] not in each.judged]
        firings = [at for at in new if at in opened]
        controls = [at for at in new if at not in opened] if firings else []
        wanted = max(0, CONTROLS - count.outside.scenes)
        most = MOST_FIRINGS if each.gates else CONTROLS
        cases.append(firings[:most] + controls[:wanted])
    try_lines(judge, script, rules, cases)


def try_lines(
    judge: Judge,
    script: CharacterScript,
    rules: Sequence[Candidate],
    cases: Sequence[Window],
) -> None:
    """Have the judge say of each rule's lines, one by one, whether they bear it out."""
    places: dict[str, set[int]] = {}
    for each, some in zip(rules, cases, strict=True):
        places.setdefault(each.text, set()).update(some)
    _add(script, rules, judge.verdicts(script, places))
    for each, some in zip(rules, cases, strict=True):
        each.judged = each.judged | script.keys_of(some)


def _add(script: CharacterScript, said: Sequence[Candidate], found: Marks) -> None:
    for each in said:
        shows, against = map(script.keys_of, found.get(each.text, ((), ())))
        each.shows, each.against = each.shows | shows, each.against | against
