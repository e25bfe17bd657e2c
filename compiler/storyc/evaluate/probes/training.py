"""Probes as training data, in the conversational formats that TRL reads."""

from __future__ import annotations

import json
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path

from storyc.errors import StorycError
from storyc.evaluate.probes.contexts import arc_context, for_actor
from storyc.evaluate.probes.probe import Probe, Probes, Reference, chosen
from storyc.evaluate.probes.subject import ProbedCharacter, probes_of, read_subject
from storyc.llm.prompts import block
from storyc.saving import save_new
from storyc.story.storyline import Storyline

Messages = list[dict[str, str]]


class _Format(StrEnum):
    SFT = "sft"
    DPO = "dpo"


def export_probes(
    module: str | Path,
    story: Storyline,
    probes: str | Path,
    out: str | Path,
    format: str = "sft",
) -> int:
    """Write SFT chats or DPO pairs as JSON Lines, and return how many."""
    [style] = chosen([format], _Format, "--format")
    subject = read_subject(module, story)
    rows = list(_rows(subject, probes_of(subject, probes), style))
    if not rows:
        raise StorycError(
            f"{probes}: no probe has two available references that differ, so there "
            "is nothing to prefer. Mend some, or use --format sft."
        )
    save_new(Path(out), "".join(json.dumps(row) + "\n" for row in rows))
    return len(rows)


def _rows(
    subject: ProbedCharacter, found: Probes, style: _Format
) -> Iterator[dict[str, Messages]]:
    about = {"character": found.character, "title": found.title}
    for probe in found.probes:
        for place, reference in enumerate(probe.available):
            context = arc_context(subject, reference.chapter)
            values = {**about, **for_actor(probe, reference.chapter, context)}
            prompt = [
                {"role": role, "content": block("probes/act", role, values)}
                for role in ("system", "user")
            ]
            right = _reply(reference)
            if style is _Format.SFT:
                yield {"messages": prompt + right}
                continue
            for wrong in map(_reply, _unlike(probe, place)):
                if wrong != right:
                    yield {"prompt": prompt, "chosen": right, "rejected": wrong}


def _unlike(probe: Probe, place: int) -> Iterator[Reference]:
    """Yield the other phases' references, but for neighbours that sound alike."""
    references = probe.available
    for other, reference in enumerate(references):
        alike = abs(other - place) == 1 and references[max(other, place)].like_previous
        if other != place and not alike:
            yield reference


def _reply(reference: Reference) -> Messages:
    text = block("probes/act", "assistant", {"reference": reference})
    return [{"role": "assistant", "content": text}]
