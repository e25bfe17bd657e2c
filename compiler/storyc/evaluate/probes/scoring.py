"""Have an actor answer the probes in each context mode, and a judge mark it."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean

from storyc.errors import StorycError
from storyc.evaluate.probes.asker import Answer, Asker, askers
from storyc.evaluate.probes.contexts import CONTROLS, Contexts, Mode, for_actor
from storyc.evaluate.probes.marks import METRICS, AnsweredProbe, MarkedAnswer, Marks
from storyc.evaluate.probes.probe import Probe, Reference, chosen
from storyc.evaluate.probes.subject import probes_of, read_subject
from storyc.llm import Server, together
from storyc.llm.schemas import NUMBER, fields, listed
from storyc.progress import Progress, silent
from storyc.saving import already_there, save_new
from storyc.story.storyline import Storyline

_Texts = dict[tuple[Probe, Reference], str]
_Run = tuple[str | None, ...]
"""One mode's answer to a probe in each phase."""
_TRAJECTORY = ("alignment", "direction", "pacing")
_TOKENS_A_MARK = 40


def score_probes(
    module: str | Path,
    story: Storyline,
    probes: str | Path,
    server: Server,
    *,
    judge: Server | None = None,
    modes: Sequence[str] = (),
    other: str | Path | None = None,
    out: str | Path | None = None,
    progress: Progress = silent,
) -> list[Marks]:
    """Return each mode's marks. `other` is the module that mixed-arc borrows from."""
    subject = read_subject(module, story)
    found = probes_of(subject, probes)
    wanted = chosen(modes, Mode, "--mode") or [m for m in Mode if m not in CONTROLS]
    stranger = read_subject(other, story) if other else None
    if (Mode.MIXED_ARC in wanted) != bool(other) or (
        stranger and stranger.name == subject.name
    ):
        raise StorycError(
            "--mode mixed-arc borrows another character's arcs. Give it together with "
            "--other and that character's module."
        )
    if out and Path(out).exists():
        raise already_there(Path(out))
    actor, marker = askers(server, judge, subject.name, found.title, progress)
    contexts = Contexts(subject, stranger, marker)

    acted = together(
        partial(_acted, found.probes, mode, contexts, actor.at(f"Acting: {mode}"))
        for mode in wanted
    )

    def judged(done: int, probe: Probe) -> list[AnsweredProbe]:
        progress("Judging", done, len(found.probes))
        runs = [tuple(x.get((probe, r)) for r in probe.available) for x in acted]
        return _judged(probe, runs, marker)

    sittings = together(partial(judged, *each) for each in enumerate(found.probes))
    marks = list(map(Marks, wanted, zip(*sittings, strict=True)))
    if out:
        save_new(Path(out), _as_json(marks, server, judge or server))
    return marks


def _acted(
    probes: Sequence[Probe], mode: Mode, contexts: Contexts, actor: Asker
) -> _Texts:
    turns = [(probe, reference) for probe in probes for reference in probe.available]
    given = together(partial(contexts.given, mode, p, r.chapter) for p, r in turns)
    asked = {
        (probe, reference): for_actor(probe, reference.chapter, context)
        for (probe, reference), context in zip(turns, given, strict=True)
        if context
    }
    texts = actor.act(mode, asked.values())
    return {key: text for key, text in zip(asked, texts, strict=True) if text}


def _judged(probe: Probe, runs: Sequence[_Run], judge: Asker) -> list[AnsweredProbe]:
    """Mark every mode's answers to one probe in one request, side by side."""
    shown = sorted({run for run in runs if any(run)}, key=str)
    random.Random(probe.scenario).shuffle(shown)
    count = len(probe.available)
    answers = listed(fields(apf=NUMBER, rpf=NUMBER, rae=NUMBER), count)
    actor = fields(answers=answers, **dict.fromkeys(_TRAJECTORY, NUMBER))

    def fault(reply: Answer) -> str:
        if [len(each["answers"]) for each in reply["actors"]] != [count] * len(shown):
            return f"score {count} answers for each of {len(shown)} actors"
        scores = [each[key] for each in reply["actors"] for key in _TRAJECTORY]
        scores += [n for x in reply["actors"] for y in x["answers"] for n in y.values()]
        return "" if all(1 <= n <= 100 for n in scores) else "score from 1 to 100"

    reply = None
    if shown:
        shape = fields(actors=listed(actor, len(shown)))
        tokens = _TOKENS_A_MARK * (count + 1) * len(shown)
        reply = judge.ask(
            "marks", shape, {"probe": probe, "actors": shown}, fault, tokens
        )
    marks = dict(zip(shown, reply["actors"], strict=True)) if reply else {}
    return [_answered(probe, run, marks.get(run)) for run in runs]


def _answered(probe: Probe, run: _Run, mark: Answer | None) -> AnsweredProbe:
    answers = tuple(
        MarkedAnswer(
            each.chapter, text, **(mark["answers"][at] if mark and text else {})
        )
        for at, (each, text) in enumerate(zip(probe.available, run, strict=True))
    )
    sitting = AnsweredProbe(probe.kind, probe.scenario, answers)
    if mark and sitting.has_trajectory:
        return replace(sitting, ptf=fmean(mark[key] for key in _TRAJECTORY))
    return sitting


def _as_json(marks: Sequence[Marks], actor: Server, judge: Server) -> str:
    modes = {
        each.mode: {
            "overall": each.mean(),
            **{metric: each.mean(metric) for metric in METRICS},
            "kinds": {kind: each.mean(kind=kind) for kind in each.kinds},
            "unanswered": each.unanswered,
            "unread": each.unread,
            "probes": [asdict(sitting) for sitting in each.sittings],
        }
        for each in marks
    }
    document = {"format": 1, "actor": actor.model, "judge": judge.model, "modes": modes}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
