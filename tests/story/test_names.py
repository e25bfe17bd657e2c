import json

import pytest


@pytest.fixture
def cast(storyc, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(counts, *options):
        rows = [
            {"speaker": name, "text": "Hello."}
            for name, count in counts.items()
            for _ in range(count)
        ]
        (tmp_path / "story.json").write_text(json.dumps(rows))
        return storyc("cast", "story.json", "--json", *options)

    return run


def test_case_and_extensions_merge_but_another_part_does_not(cast):
    names = "RUTH", "Ruth (cont’d)", "RUTH (V.O.) (CONT'D)", "ruth(OS)", "Ruth (young)"
    run = cast(dict.fromkeys(names, 1))
    assert json.loads(run.stdout) == {"Ruth": 4, "Ruth (young)": 1}


def test_an_alias_merges_beside_the_projects_own(cast, tmp_path):
    (tmp_path / "storyc.toml").write_text('aliases = { Skipper = "Mara" }')
    run = cast({"MARA": 1, "SKIPPER": 2, "THE WOMAN": 3}, "--alias", "The Woman=Mara")
    assert (json.loads(run.stdout), run.stderr) == ({"Mara": 6}, "")


def test_an_alias_that_is_malformed_or_matches_nobody_is_pointed_out(cast):
    assert "write it as" in cast({"Mara": 1}, "--alias", "Mara").stderr
    assert '"Skiper"' in cast({"Mara": 1}, "--alias", "Skiper=Mara").stderr


@pytest.mark.parametrize(
    ("name", "person"),
    [
        ("Enginer", "Engineer"),
        ("Mraa", "Mara"),
        ("Mara Vane", "Mara"),
        ("A Sailor", "The Sailor"),
    ],
)
def test_cast_suggests_an_alias_and_does_not_apply_it(cast, name, person):
    run = cast({person: 10, name: 1})
    assert f'--alias "{name}={person}"' in run.stderr
    assert json.loads(run.stdout) == {person: 10, name: 1}


@pytest.mark.parametrize(
    "counts",
    [
        {"Vane": 10, "Mrs. Vane": 1},
        {"Sailor 1": 10, "Sailor 2": 1},
        {"Student A": 10, "Student B": 1},
        {"Mara": 10, "Mara's Mother": 1},
        {"Marianna": 10, "Marianne": 8},
    ],
)
def test_people_who_only_sound_alike_are_left_alone(cast, counts):
    assert cast(counts).stderr == ""


def test_someone_described_and_then_gone_may_have_a_name(cast):
    assert '"The Stranger=NAME"' in cast({"The Stranger": 5, "Mara": 20}).stderr
