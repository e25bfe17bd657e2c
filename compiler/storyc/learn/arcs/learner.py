"""The front end for `--arcs`."""

from __future__ import annotations

from storyc.learn.arcs.arcs import Arc, Phase, arcs_in, as_section
from storyc.learn.frontend import Inputs, Learned
from storyc.learn.reach import routes_in
from storyc.tree import Character

# Fewer can be put in so few orders that no change is rare among them.
ENOUGH_CHAPTERS = 8


def learn_arcs(inputs: Inputs) -> Learned:
    """Return a section for each way in which the character changes."""
    name, chapters = inputs.name, inputs.story.chapters()
    standing = arcs_in(Character(name, inputs.standing))
    own = len({pair.action.chapter for pair in inputs.pairs})
    if own < 2 or not inputs.keyless:
        notes = [_too_short(inputs, len(chapters))]
        notes += ["The arcs found earlier are kept unchecked."] * bool(standing)
        return _learned(standing, notes, inputs.story.last_chapter)

    if inputs.chat:
        from storyc.learn.arcs.from_model import modelled_arcs

        arcs, account = modelled_arcs(inputs, inputs.chat)
        told = [*map(_told, arcs)] or [f"No arc: the model bore out none for {name}."]
        return _learned(arcs, [account, *told], inputs.story.last_chapter)

    notes = []
    if arcs := tuple(arc for arc in standing if not _counted(arc)):
        notes.append(
            "The arcs found with a model are kept unchecked. Pass --model to find them "
            "again, or --fresh to drop them."
        )
    else:
        from storyc.learn.arcs.from_tags import keyless_arcs

        # Routes follow each other in the script, and would pass for a change.
        routes = routes_in(inputs.story)
        shared = [x for x in inputs.pairs if routes.isdisjoint(x.action.conditions)]
        own = len({pair.action.chapter for pair in shared})
        counted = [arc for arc in standing if _counted(arc)]
        if own > 1:
            record = inputs.keyless.record(name, shared)
            arcs = keyless_arcs(record, chapters, inputs.settings.seed, counted)
        if len(shared) < len(inputs.pairs):
            notes.append("Without a model, arcs rest on the lines that routes share.")
    notes += map(_told, arcs) if arcs else [_none_found(name, own)]
    return _learned(arcs, notes, inputs.story.last_chapter)


def _learned(arcs: tuple[Arc, ...], notes: list[str], chapters: int) -> Learned:
    reached = max((arc.phases[-1].first for arc in arcs), default=0)
    sections = tuple(map(as_section, arcs))
    return Learned(sections, tuple(notes), max(chapters, reached) if arcs else 0)


def _counted(arc: Arc) -> bool:
    return any(phase.support.scenes for phase in arc.phases)


def _told(arc: Arc) -> str:
    first, *later = arc.phases
    steps = (f"{x.label} from chapter {x.first}{_route(x)}" for x in later)
    return f"Arc of {arc.title}: {', then '.join([first.label, *steps])}."


def _route(phase: Phase) -> str:
    tests = " and ".join(map(str, phase.conditions))
    return tests and f" if {tests}"


def _too_short(inputs: Inputs, chapters: int) -> str:
    if not chapters:
        return "No arc: an arc needs a story. Name one beside the profile."
    if chapters == 1:
        return (
            "No arc: the story has one chapter, and an arc runs over several. Give it "
            "chapter headings, or a file for each chapter."
        )
    return (
        f"No arc: there are lines of {inputs.name} to learn from in fewer than two "
        "chapters."
    )


def _none_found(name: str, chapters: int) -> str:
    if chapters < ENOUGH_CHAPTERS:
        return (
            f"No arc: {name} is in {chapters} chapters, and it takes about "
            f"{ENOUGH_CHAPTERS} to tell a change from chance without a model."
        )
    return f"No arc: {name} changes no more than with the chapters shuffled."
