"""A line that several routes share counts once."""

import pytest

from storyc import read_story
from storyc.learn.recall import lines_of

LONG = "I have not set foot in Greenway for eleven years."


def routes(tmp_path, *scripts):
    """Read a Ren'Py menu with an arm for each script."""
    rows = ["label start:", '    "Tib" "Which way?"', "    menu:"]
    for number, script in enumerate(scripts):
        rows.append(f'        "Way {number}":')
        rows += ['            "{}" "{}"'.format(*x.split(": ")) for x in script]
    (tmp_path / "script.rpy").write_text("\n".join(rows))
    return read_story(tmp_path / "script.rpy")


def said(story):
    return [pair.action.text for pair in story.pairs_for("Odo")]


def test_a_long_line_on_two_routes_is_learned_from_and_recalled_once(tmp_path):
    story = routes(
        tmp_path,
        ["Tib: Left.", f"Odo: {LONG}", "Tib: Oh."],
        ["Tib: Right.", f"Odo: {LONG}", "Tib: Ah."],
    )
    assert said(story) == [LONG]
    lines = lines_of(story, "Odo", False, len(story.actions))
    assert [line.text for line in lines].count(LONG) == 1


@pytest.mark.parametrize(("cue", "times"), [("Tib: Left.", 1), ("Tib: Right.", 2)])
def test_a_short_line_is_a_copy_only_if_its_neighbour_is_one(tmp_path, cue, times):
    story = routes(
        tmp_path,
        ["Tib: Left.", "Odo: Under protest.", "Tib: Oh."],
        [cue, "Odo: Under protest.", "Tib: Ah."],
    )
    assert said(story) == ["Under protest."] * times


def test_a_line_said_twice_on_one_route_counts_twice(tmp_path):
    assert said(routes(tmp_path, ["Tib: Left.", f"Odo: {LONG}"] * 2)) == [LONG] * 2


def test_a_scene_copied_into_another_file_counts_once_and_still_leads_on(tmp_path):
    paths = [tmp_path / "left.txt", tmp_path / "right.txt"]
    for path in paths:
        path.write_text(f"Tib: Well?\nOdo: {LONG}\nOdo: Go {path.stem}.\n")
    story = read_story(paths)
    assert said(story) == [LONG, "Go left.", "Go right."]
    assert story.pairs_for("Odo")[-1].scene[-1].text == LONG
