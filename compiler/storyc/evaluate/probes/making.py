"""From a module's arcs to a file of probes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from storyc.errors import StorycError
from storyc.evaluate.probes.asker import askers
from storyc.evaluate.probes.drafting import Drafter, Slot
from storyc.evaluate.probes.probe import Probe, ProbeKind, Probes, chosen
from storyc.evaluate.probes.subject import ProbedCharacter, read_subject
from storyc.llm import Server, together
from storyc.progress import Progress, silent
from storyc.saving import already_there, save_new
from storyc.story.storyline import Storyline


@dataclass(frozen=True)
class MadeProbes:
    """The probes that were saved, faulty ones too."""

    probes: tuple[Probe, ...]
    notes: tuple[str, ...]
    """Which probes could not be drafted, and why."""


def make_probes(
    module: str | Path,
    story: Storyline,
    out: str | Path,
    server: Server,
    *,
    judge: Server | None = None,
    title: str = "",
    kinds: Sequence[str] = (),
    limit: int | None = None,
    progress: Progress = silent,
) -> MadeProbes:
    """Draft and validate a probe for each phase and kind, and save them all."""
    subject = read_subject(module, story)
    wanted = chosen(kinds, ProbeKind, "--kind") or list(ProbeKind)
    if limit is not None and limit < 1:
        raise StorycError("--limit: out of range. Give 1 or more.")
    if Path(out).exists():
        raise already_there(Path(out))
    notes: list[str] = []
    slots = list(_slots(subject, wanted, notes))[:limit]
    title = title.strip() or Path(story.actions[0].file).stem or "the story"
    drafter = Drafter(subject, *askers(server, judge, subject.name, title, silent))
    arcs = dict.fromkeys(slot.arc for slot in slots)
    found = together(partial(drafter.plan, arc) for arc in arcs)
    plans = dict(zip(arcs, found, strict=True))
    probes = []

    def drafted(done: int, slot: Slot) -> Probe | None:
        progress("Making probes", done, len(slots))
        plan = plans[slot.arc]
        return drafter.probe(slot, plan) if plan else None

    drafts = together(partial(drafted, *each) for each in enumerate(slots))
    for slot, probe in zip(slots, drafts, strict=True):
        if probe:
            probes.append(probe)
        else:
            notes.append(
                f"{slot.arc.title}, phase {slot.place + 1}: no {slot.kind} probe, "
                "since the model's reply could not be read."
            )
    if not probes:
        raise StorycError(
            f"{module}: no probe was made. {notes[-1]} Try another --kind or model."
        )
    progress("Making probes", len(slots), len(slots))
    saved = Probes(format=1, character=subject.name, title=title, probes=tuple(probes))
    save_new(Path(out), saved.model_dump_json(indent=2) + "\n")
    return MadeProbes(saved.probes, tuple(notes))


def _slots(
    subject: ProbedCharacter, kinds: Sequence[ProbeKind], notes: list[str]
) -> Iterator[Slot]:
    for arc in subject.arcs:
        if len(arc.phases) == 1:
            notes.append(f"{arc.title}: has one phase, so there is no change to probe.")
            continue
        for place, phase in enumerate(arc.phases):
            for kind in kinds:
                if kind is not ProbeKind.IN_SCENARIO:
                    yield Slot(arc, place, kind, subject.middle_of(phase))
                elif found := subject.passage_in(phase):
                    yield Slot(arc, place, kind, *found)
                else:
                    notes.append(
                        f"{arc.title}, phase {place + 1}: no {kind} probe, since the "
                        "story holds no key moment of it in which they act."
                    )
