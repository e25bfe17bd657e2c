"""Have an actor answer the probes in each context mode, and a judge mark it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from storyc.errors import StorycError
from storyc.evaluate.probes.asking import Asker, Fidelity, Trajectory, askers
from storyc.evaluate.probes.contexts import CONTROLS, Contexts, Mode, for_actor
from storyc.evaluate.probes.marks import METRICS, Answer, Marks, Sitting
from storyc.evaluate.probes.probe import Probe, chosen
from storyc.evaluate.probes.subject import probes_of, read_subject
from storyc.models.chat import Server
from storyc.progress import Progress, silent
from storyc.saving import already_there, save_new
from storyc.story.storyline import Storyline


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
    actor, marker = askers(server, judge, subject.name, found.title, silent)
    contexts = Contexts(subject, stranger, marker)
    marks = []
    for mode in wanted:
        sittings: list[Sitting] = []
        for probe in found.probes:
            progress(f"Scoring {mode}", len(sittings), len(found.probes))
            texts = _acted(probe, mode, contexts, actor)
            sittings.append(_judged(probe, texts, marker))
        progress(f"Scoring {mode}", len(sittings), len(found.probes))
        marks.append(Marks(mode, tuple(sittings)))
    if out:
        save_new(Path(out), _as_json(marks, server, judge or server))
    return marks


def _acted(
    probe: Probe, mode: Mode, contexts: Contexts, actor: Asker
) -> dict[int, str]:
    """Return what the actor does, by the place of each reference that got an answer."""
    asked = {
        place: for_actor(probe, reference.chapter, context)
        for place, reference in enumerate(probe.available)
        if (context := contexts.given(mode, probe, reference.chapter))
    }
    texts = actor.say("act", asked.values())
    return {place: text for place, text in zip(asked, texts, strict=True) if text}


def _judged(probe: Probe, texts: dict[int, str], judge: Asker) -> Sitting:
    references = probe.available
    turns = [{"reference": references[p], "text": text} for p, text in texts.items()]
    each = ({"probe": probe, **turn} for turn in turns)
    scores = dict(zip(texts, judge.ask("fidelity", Fidelity, each), strict=True))
    answers = tuple(
        Answer(
            reference.chapter,
            texts.get(place),
            **(score.model_dump() if (score := scores.get(place)) else {}),
        )
        for place, reference in enumerate(references)
    )
    sitting = Sitting(probe.kind, probe.scenario, answers)
    if sitting.has_trajectory:
        [whole] = judge.ask(
            "trajectory", Trajectory, [{"probe": probe, "turns": turns}]
        )
        if whole:
            return replace(sitting, ptf=fmean(whole.model_dump().values()))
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
