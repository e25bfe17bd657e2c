"""The front end for `--arcs`."""

from __future__ import annotations

from storyc.learn.arcs.arcs import Arc, arcs_in, as_section
from storyc.learn.frontend import Lesson, Material
from storyc.tree import Character

# Fewer can be put in so few orders that no change is rare among them.
ENOUGH_CHAPTERS = 8


def learn_arcs(material: Material) -> Lesson:
    """Return a section for each way in which the character changes."""
    name, chapters = material.name, material.story.chapters()
    standing = arcs_in(Character(name, material.standing))
    own = len({pair.action.chapter for pair in material.pairs})
    if own < 2 or not material.keyless:
        notes = [_too_short(material, len(chapters))]
        notes += ["The arcs found earlier are kept unchecked."] * bool(standing)
        return _lesson(standing, notes, len(chapters))

    arcs: tuple[Arc, ...] = ()
    notes = []
    if material.chat:
        from storyc.learn.arcs.from_model import modelled_arcs

        arcs, account = modelled_arcs(material, material.chat)
        notes.append(account)
    elif arcs := tuple(arc for arc in standing if not _counted(arc)):
        notes.append(
            "The arcs found with a model are kept unchecked. Pass --model to find them "
            "again, or --fresh to drop them."
        )
    if not arcs:
        from storyc.learn.arcs.from_tags import keyless_arcs

        record = material.keyless.record(name, material.pairs)
        counted = [arc for arc in standing if _counted(arc)]
        arcs = keyless_arcs(record, chapters, material.settings.seed, counted)
    notes += map(_told, arcs) if arcs else [_none_found(name, own)]
    return _lesson(arcs, notes, len(chapters))


def _lesson(arcs: tuple[Arc, ...], notes: list[str], chapters: int) -> Lesson:
    reached = max((arc.phases[-1].first for arc in arcs), default=0)
    sections = tuple(map(as_section, arcs))
    return Lesson(sections, tuple(notes), max(chapters, reached) if arcs else 0)


def _counted(arc: Arc) -> bool:
    return any(phase.support.scenes for phase in arc.phases)


def _told(arc: Arc) -> str:
    first, *later = arc.phases
    steps = (f"{phase.label} from chapter {phase.first}" for phase in later)
    return f"Arc of {arc.title}: {', then '.join([first.label, *steps])}."


def _too_short(material: Material, chapters: int) -> str:
    if not chapters:
        return "No arc: an arc needs a story. Name one beside the profile."
    if chapters == 1:
        return (
            "No arc: the story has one chapter, and an arc runs over several. Give it "
            "chapter headings, or a file for each chapter."
        )
    return (
        f"No arc: there are lines of {material.name} to learn from in fewer than two "
        "chapters."
    )


def _none_found(name: str, chapters: int) -> str:
    if chapters < ENOUGH_CHAPTERS:
        return (
            f"No arc: {name} is in {chapters} chapters, and it takes about "
            f"{ENOUGH_CHAPTERS} to tell a change from chance without a model."
        )
    return f"No arc: {name} changes no more than with the chapters shuffled."
