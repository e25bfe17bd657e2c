"""Have an actor answer the probes in each context mode, and a judge mark it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean

from storyc.errors import StorycError
from storyc.evaluate.probes.contexts import CONTROLS, Contexts, Mode, for_actor
from storyc.evaluate.probes.marks import METRICS, AnsweredProbe, MarkedAnswer, Marks
from storyc.evaluate.probes.probe import Probe, Reference, chosen
from storyc.evaluate.probes.schemas import Asker, Fidelity, Trajectory, askers
from storyc.evaluate.probes.subject import probes_of, read_subject
from storyc.llm import Server, together
from storyc.progress import Progress, silent
from storyc.saving import already_there, save_new
from storyc.story.storyline import Storyline

_Texts = dict[tuple[Probe, Reference], str]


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
    contexts = Contexts(subject, stranger, replace(marker, progress=silent))

    def marked(mode: Mode) -> Marks:
        texts = _acted(found.probes, mode, contexts, actor.at(f"Acting: {mode}"))
        sittings = _judged(found.probes, texts, marker.at(f"Judging: {mode}"))
        return Marks(mode, tuple(sittings))

    marks = together(partial(marked, mode) for mode in wanted)
    if out:
        save_new(Path(out), _as_json(marks, server, judge or server))
    return marks


def _acted(
    probes: Sequence[Probe], mode: Mode, contexts: Contexts, actor: Asker
) -> _Texts:
    asked = {
        (probe, reference): for_actor(probe, reference.chapter, context)
        for probe in probes
        for reference in probe.available
        if (context := contexts.given(mode, probe, reference.chapter))
    }
    texts = actor.say("act", asked.values())
    return {key: text for key, text in zip(asked, texts, strict=True) if text}


def _judged(
    probes: Sequence[Probe], texts: _Texts, judge: Asker
) -> Iterator[AnsweredProbe]:
    turns = {
        (probe, reference): {"probe": probe, "reference": reference, "text": text}
        for (probe, reference), text in texts.items()
    }
    singly = judge.ask("fidelity", Fidelity, turns.values())
    scores = {k: s.model_dump() for k, s in zip(turns, singly, strict=True) if s}
    runs = {p: [turns[p, r] for r in p.available if (p, r) in turns] for p in probes}
    runs = {probe: run for probe, run in runs.items() if len(run) > 1}
    shown = ({"probe": probe, "turns": run} for probe, run in runs.items())
    wholes = judge.ask("trajectory", Trajectory, shown)
    ptf = {
        probe: fmean(whole.model_dump().values())
        for probe, whole in zip(runs, wholes, strict=True)
        if whole
    }
    for probe in probes:
        answers = (
            MarkedAnswer(r.chapter, texts.get((probe, r)), **scores.get((probe, r), {}))
            for r in probe.available
        )
        yield AnsweredProbe(probe.kind, probe.scenario, tuple(answers), ptf.get(probe))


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
