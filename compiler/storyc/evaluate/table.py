"""An evaluation as a table, and as a plot."""

from __future__ import annotations

import io
from pathlib import Path

from storyc.errors import StorycError
from storyc.evaluate.next_action import BOTH, DISTRACTORS
from storyc.evaluate.play_test import PLAY, PLAYED
from storyc.evaluate.results import FEWEST_CHARACTERS, Evaluation, MeanScore
from storyc.saving import already_there, replace_file

_TITLES = {
    "scene": f"Fits the scene: % picked from among {DISTRACTORS} more of their own",
    "person": f"Fits the person: % picked from among {DISTRACTORS} by other characters",
    BOTH: "Both: the mean of the two",
    PLAYED: "Mid-scene logic",
    PLAY: "Play: the mean of logic and voice, over mid-scene and cold open",
}
_FORMATS = (".png", ".svg")
_MARK = "Drawn by storyc eval"


def table(evaluation: Evaluation) -> str:
    """Return a block for each measure, with a line for each method."""
    rows, count = evaluation.rows(), len(evaluation.characters)
    width = max(len(row.method) for row in rows)
    scenes = f"{evaluation.scenes:,} scene{'s' * (evaluation.scenes != 1)}"
    lines = [f"{count} character{'s' * (count != 1)}, {scenes}."]
    for measure in dict.fromkeys(row.measure for row in rows):
        items = max(row.score.items for row in rows if row.measure == measure)
        title = _TITLES.get(measure, measure.capitalize())
        lines += ["", f"{title}, {items:,} items" if items else title]
        lines.append(f"  {'':{width}}  {'score':22}the module's lead")
        for row in (each for each in rows if each.measure == measure):
            lead = with_interval(row.lead, "+.2f") if row.lead else ""
            lead += " *" if row.lead and row.lead.is_clear_of_zero else ""
            if row.score.characters < count:
                lead += f" ({row.score.characters} of them)"
            score = with_interval(row.score, ".1f")
            lines.append(f"  {row.method:{width}}  {score:22}{lead}".rstrip())
    lines.append(
        "\nBrackets are 95% bootstrap intervals, over items or else characters. A * is "
        f"clear of zero, over {FEWEST_CHARACTERS} or more."
        if count > 1 or evaluation.items
        else "\nIntervals are over characters, and need several."
    )
    if unread := [f"{n} for {name}" for name, n in evaluation.unreadable.items() if n]:
        lines.append(
            f"Replies that could not be read, and have no score: {', '.join(unread)}."
        )
    return "\n".join(lines)


def check_plottable(path: Path) -> None:
    """Refuse a kind of file that cannot be drawn, or one that is not our own plot."""
    if path.suffix.lower() not in _FORMATS:
        raise StorycError(f"--plot {path}: name a {' or '.join(_FORMATS)} file.")
    if path.exists() and _MARK.encode() not in path.read_bytes():
        raise already_there(path)


def save_plot(evaluation: Evaluation, path: Path) -> None:
    """Draw the module's lead over each method, with a panel for each measure."""
    from matplotlib.figure import Figure

    check_plottable(path)
    rows = evaluation.rows()
    measures = list(dict.fromkeys(row.measure for row in rows))
    methods = list(dict.fromkeys(row.method for row in rows if row.lead))
    size = 2 + 2.6 * len(measures), 1.3 + 0.32 * len(methods)
    figure = Figure(size, layout="constrained")
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for panel, measure in zip(panels, measures, strict=True):
        panel.axvline(0, color="0.6", linewidth=0.8)
        panel.set_title(measure)
        for row in rows:
            if row.measure == measure and (lead := row.lead):
                place = methods.index(row.method)
                colour = "#0b6e69" if lead.is_clear_of_zero else "0.5"
                panel.plot([lead.low, lead.high], [place, place], color=colour)
                panel.plot(lead.mean, place, "o", color=colour)
    panels[0].set_yticks(range(len(methods)), methods)
    panels[0].invert_yaxis()
    figure.supxlabel("The module's lead in points, with 95% intervals", size="medium")
    drawn = io.BytesIO()
    figure.savefig(drawn, format=path.suffix[1:].lower(), metadata={"Title": _MARK})
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, drawn.getvalue())


def with_interval(estimate: MeanScore, form: str) -> str:
    """Return a mean as text, with its interval in brackets."""
    if estimate.low is None or estimate.high is None:
        return f"{estimate.mean:{form}}"
    return f"{estimate.mean:{form}} [{estimate.low:{form}}, {estimate.high:{form}}]"
