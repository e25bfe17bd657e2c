"""The front end for `--model`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from pydantic import ValidationError

from storyc.clauses import clause_among
from storyc.errors import StorycError
from storyc.learn.frontend import Holdout, Inputs, Learned
from storyc.learn.llm import summary
from storyc.learn.llm.cost import Estimate, affordable, estimate
from storyc.learn.llm.deciding import counted, decide, fate_of
from storyc.learn.llm.evidence import answer, questions_of, search, try_rules
from storyc.learn.llm.ledger import Candidate, Fate, Gate, Kind, Ledger
from storyc.learn.llm.local import local_judge
from storyc.learn.llm.reading import read
from storyc.learn.llm.refining import refined
from storyc.learn.llm.script import CharacterScript, Window, evenly
from storyc.learn.llm.sections import sections_of
from storyc.learn.llm.testing import Judge, ModelJudge
from storyc.llm import BudgetSpent, Chat, together
from storyc.tree import Question, rules_in
from storyc_runtime.words import subjects_in

# An honest judge passes a decoy now and then, since a few are half true.
MOST_DECOYS_PASSED = 0.4
RULE_DECOYS = 4
# Enough unseen lines to tell how rules hold, at the cost of a short reading.
TRIAL_WINDOWS = 2


def learn_with_model(inputs: Inputs) -> Learned:
    """Read what has not been read, and return all that stands the test."""
    assert inputs.chat
    if inputs.settings.preset == "paper":
        from storyc.learn.llm.paper.learner import PaperLearner

        return PaperLearner(inputs, inputs.chat).learn()
    script, chat = CharacterScript(inputs), inputs.chat
    ledger, unread, windows = _plan(inputs, script)
    judge = local_judge(inputs) or ModelJudge(chat, script.room)
    notes, warnings = list[str](), list[str]()
    holdout = Holdout()
    decide(script, ledger)
    try:
        # Each step works on a copy, so that a spent budget leaves what was settled.
        draft = ledger.model_copy(deep=True)
        decoys = _read_and_tested(chat, judge, script, draft, windows)
        passed = [x for x in decoys if x.fate is not Fate.REJECTED]
        if len(passed) > MOST_DECOYS_PASSED * len(decoys):
            warnings.append(summary.distrust(script.name, len(passed), len(decoys)))
        else:
            notes += [summary.decoys(len(passed), len(decoys))] * bool(decoys)
            ledger, draft = draft, draft.model_copy(deep=True)
            refined(chat, judge, script, draft)
            decide(script, draft)
            ledger = draft
            holdout = _trial(judge, script, ledger, notes)
    except BudgetSpent:
        notes.append("The budget ran out, so this is what was settled by then.")
    done = ledger.read_since(0)
    if left := sum(script.keys[at] not in done for at in unread):
        warnings.append(summary.unread(script.name, left))
    if not ledger.readings:
        # What an earlier release learned has not been tested yet.
        return Learned(inputs.standing, tuple(notes), warnings=tuple(warnings))
    return Learned(
        sections_of(script, ledger, inputs.standing),
        (*summary.account(script, ledger), *notes),
        memory=ledger.model_dump(mode="json", exclude_defaults=True),
        holdout=holdout,
        warnings=tuple(warnings),
    )


def estimate_with_model(inputs: Inputs) -> Estimate:
    """Return what `learn_with_model` would cost, if nothing is in the cache."""
    assert inputs.chat
    if inputs.settings.preset == "paper":
        from storyc.learn.llm.paper.estimate import estimate_paper

        return estimate_paper(inputs, inputs.chat)
    script = CharacterScript(inputs)
    ledger, _, windows = _plan(inputs, script)
    trial = _trial_windows(script)
    return estimate(script, windows, ledger, trial, inputs.settings.judged_by)


def _plan(
    inputs: Inputs, script: CharacterScript
) -> tuple[Ledger, Window, list[Window]]:
    """Return what is known, the lines that are new, and the windows to read now."""
    try:
        ledger = Ledger.model_validate(inputs.memory)
    except ValidationError as error:
        raise StorycError(
            f'The sidecar of {script.name} has a broken "memory" '
            f"({error.errors()[0]['msg']}). Restore it, or compile with --fresh."
        ) from None
    if not inputs.memory:
        ledger.candidates = _inherited(inputs, script)
    goals = list(dict.fromkeys(inputs.settings.goals))
    done = ledger.read_since(0) if set(goals) <= set(ledger.goals) else set()
    ledger.goals = list(dict.fromkeys([*ledger.goals, *goals]))
    unread = [at for at in script.learning if script.keys[at] not in done]
    return ledger, unread, affordable(script, unread, ledger, inputs.budget)


def _inherited(inputs: Inputs, script: CharacterScript) -> list[Candidate]:
    """Return the rules of format 1 or of the paper's preset, to be tested afresh."""
    return [
        Candidate(
            kind=Kind.RULE if rule.path else Kind.TRAIT,
            text=rule.statement.text,
            gates=[
                Gate(
                    question=g.text,
                    clause=clause_among(g.text, script.cast),
                    answer=yes,
                )
                for g, yes in rule.path
                if isinstance(g, Question) and yes is not None
            ],
        )
        for section in inputs.standing
        for rule in rules_in(section)
        if rule.gated or not rule.path
    ]


def _read_and_tested(
    chat: Chat,
    judge: Judge,
    script: CharacterScript,
    ledger: Ledger,
    windows: Sequence[Window],
) -> list[Candidate]:
    """Add one reading to the ledger, and return its decoys with their fates."""
    found = read(chat, script, windows, ledger)
    if not found:
        return []
    # A rule that failed may gather evidence later. Of the rest, only the news is kept.
    ledger.candidates = [
        each
        for each in ledger.candidates
        if each.fate is not Fate.REJECTED
        or not ledger.readings
        or (each.gates and each.since == len(ledger.readings) - 1)
    ]
    standing = [each for each in ledger.candidates if each.kind is Kind.FACT]
    new = [each for _, some in found for each in some]
    ledger.candidates += [each for each in new if not each.decoy]
    cited = [each for each in ledger.candidates if each.cites]
    rules = [each for each in cited if each.kind is Kind.RULE]
    lasting = [each for each in cited if each.kind not in (Kind.RULE, Kind.FACT)]
    places = [at for window, _ in found for at in window]
    jobs = [partial(answer, judge, script, ledger, places, questions_of(script, rules))]
    for window, some in found:
        words = set(subjects_in(" ".join(script.actions[at].text for at in window)))
        touched = [x for x in standing if words & {*subjects_in(" ".join(x.words))}]
        here = [x for x in some if x.decoy or (x.kind is Kind.FACT and x.cites)]
        jobs.append(partial(search, judge, script, window, lasting + here + touched))
    together(jobs)
    ledger.readings.append(script.keys_of(places))

    decoys = []
    for window, some in found:
        alone = Ledger(readings=[script.keys_of(window)])
        for each in (x.model_copy(update={"since": 0}) for x in some if x.decoy):
            each.fate = fate_of(script, each, counted(script, alone, each))[0]
            decoys.append(each)
    # False habits go among the rules too, and what they score is taken off each rule.
    false = [x.untested(kind=Kind.RULE) for x in decoys if not x.is_fact]
    false = false[:RULE_DECOYS] if len(ledger.readings) == 1 else []
    try_rules(judge, script, ledger, rules + false, places)
    if false:
        rates = [counted(script, ledger, each).support.rate for each in false]
        ledger.noise = round(median(rates), 3)
    decide(script, ledger)
    return decoys


def _trial_windows(script: CharacterScript) -> list[Window]:
    windows = script.windows(script.unseen) if script.own(script.unseen) else []
    return evenly(windows, TRIAL_WINDOWS)


def _trial(
    judge: Judge, script: CharacterScript, ledger: Ledger, notes: list[str]
) -> Holdout:
    """Test the rules on what --learn-fraction set aside. It decides nothing."""
    kept = (each for each in ledger.candidates if each.fate is Fate.KEPT)
    rules = [each.untested(since=0) for each in kept if each.gates]
    if not (rules and (windows := _trial_windows(script))):
        return Holdout()
    places = [at for window in windows for at in window]
    later = Ledger(readings=[script.keys_of(places)])
    if isinstance(judge, ModelJudge):
        judge = replace(judge, purpose="trial-")
    answer(judge, script, later, places, questions_of(script, rules))
    try_rules(judge, script, later, rules, places)
    counts = [counted(script, later, each) for each in rules]
    holdout = Holdout(
        sum(len(count.fired) for count in counts),
        sum(len(count.hits) for count in counts),
        sum(len(count.fired) * count.base_rate for count in counts),
    )
    reached = {at for count in counts for at in count.opened}
    notes.append(summary.trial(holdout, len(reached), len(counts[0].scenes)))
    return holdout
