"""What an option added stays as it is, in a compile without that option."""

import shutil

from tests.chat_server import fresh_replies, in_turn, scripted_server  # noqa: F401
from tests.cli.test_compile_profile import rule
from tests.example import GENERATED, ROOT, SCRIPT, files_in


def assert_nothing_changes(storyc, out, *command):
    before = files_in(out)
    assert storyc("compile", *command, "--out", out, "--check").exit_code == 0
    assert storyc("compile", *command, "--out", out).exit_code == 0
    assert files_in(out) == before


def test_a_profile_with_states_and_arcs_stays(storyc, tmp_path):
    (tmp_path / "examples").mkdir()
    script = shutil.copy(SCRIPT, tmp_path / "examples")
    out = shutil.copytree(GENERATED / "combined", tmp_path / "generated" / "combined")
    assert_nothing_changes(storyc, out, script, "--character", "Odo")


def test_a_profiles_states_do_not_become_statements(storyc, tmp_path):
    profile = "--profile", ROOT / "examples" / "odo.md"
    run = storyc("compile", *profile, "--states", "--arcs", "--out", tmp_path)
    assert "States: glum" in run.stdout
    assert_nothing_changes(storyc, tmp_path, *profile)


def test_a_models_reading_stays_until_the_profile_changes(storyc, tmp_path):
    profile = tmp_path / "mara.md"
    profile.write_text("At bay she hums.")
    command = "compile", "--profile", profile, "--out", tmp_path
    reply = {"rules": [rule(1, "Mara hums.", when=["Is she cornered?"])]}
    with scripted_server(in_turn(reply)) as server:
        storyc(*command, "--model", "m", "--base-url", server.url)
    assert "Is Mara cornered?" in (tmp_path / "character_mara.py").read_text()
    assert_nothing_changes(storyc, tmp_path, "--profile", profile)
    profile.write_text("At bay she hums. She is tall.")
    assert "read without a model. Pass --model" in storyc(*command).stdout
    assert "Mara is tall." in (tmp_path / "character_mara.py").read_text()
