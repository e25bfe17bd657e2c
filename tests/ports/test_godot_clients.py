"""The scripts in examples/godot, run by real engines against a real server."""

import json
import shutil
import subprocess

import pytest

from tests.example import ROOT
from tests.serve.stage import serving
from tests.stateful import write

PLAY = """extends SceneTree

func _initialize():
	var storyc = load("res://client.gd").new()
	storyc.url = "{url}"
	root.add_child(storyc)
	{frame}
	var lines = []
	for row in 2000:
		lines.append("Tib: This is line %d of a long evening on the river." % row)
	var turn = {{"actions": ["Tib: A blow!"], "chapter": 3, "seed": 1}}
	turn.variables = {{"trust": 2}}
	turn.to = "Mara"
	var first = {guide}
	turn = {{"state": first.state, "chapter": 1.0}}
	var second = {guide}
	turn.chapter = 4
	var refused = {guide}
	print({dump}([first, second, refused]))
	quit()
"""
GUIDE = 'storyc.guide("Mara", lines, {}, turn)'
ENGINES = {
    "storyc.gd": (
        ["godot3-server"],
        ('yield(self, "idle_frame")', f'yield({GUIDE}, "completed")', "to_json"),
    ),
    "storyc_godot4.gd": (
        ["godot", "--headless"],
        ("await process_frame", f"await {GUIDE}", "JSON.stringify"),
    ),
}


@pytest.mark.parametrize("script", ENGINES)
def test_a_game_with_a_long_log_passes_its_state_back(script, tmp_path):
    engine, (frame, guide, dump) = ENGINES[script]
    if not shutil.which(engine[0]):
        pytest.skip(f"{engine[0]} is not installed")
    shutil.copy(ROOT / "examples" / "godot" / script, tmp_path / "client.gd")
    (tmp_path / "project.godot").touch()
    with serving(write(tmp_path).parent) as client:
        url = str(client.base_url).rstrip("/")
        play = PLAY.format(url=url, frame=frame, guide=guide, dump=dump)
        (tmp_path / "play.gd").write_text(play)
        run = subprocess.run(
            [*engine, "-s", "play.gd"],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
    (printed,) = (row for row in run.stdout.splitlines() if row.startswith("[{"))
    first, second, refused = json.loads(printed)
    assert (first["failure"], second["failure"]) == (None, None)
    assert "line 1999 " in first["messages"][-1]["content"]
    assert first["statements"][-2:] == ["Mara limps.", "Mara trusts Tib."]
    assert second["statements"][-2:] == ["Mara limps.", "Mara keeps Tib off."]
    assert "Give 1 to 3" in refused["failure"] and refused["state"]["state"] == "hurt"
