"""Edit a compiled module, compile a longer profile, and run what comes out."""

import re
import runpy

import pytest

from storyc_runtime import FixedAnswers, use

PROFILE = """## Looks

She is tall. She is pale.

## Habits

She hums. She paces. If cornered, she lies.
"""
ASKS = PROFILE.replace("pale.", "pale. When teased, she blushes.")
ROLLS = PROFILE.replace("pale.", "pale. One time in ten she sings.")
GROWN = PROFILE.replace("She paces.", "She paces. She whistles.")
IMPORT = "from storyc_runtime import check_scene\n"
ENTRY = "def parse_by_scene(scene: str"


class Project:
    def __init__(self, storyc, folder):
        self.storyc, self.folder = storyc, folder
        self.module = folder / "character_mara.py"

    def compile(self, text, *options):
        profile = self.folder / "mara.md"
        profile.write_text(text, encoding="utf-8")
        arguments = "--profile", profile, "--out", self.folder, *options
        return self.storyc("compile", *arguments)

    def merges(self, text, *options):
        run = self.compile(text, *options)
        assert run.exit_code == 0, run.stderr
        assert "no problems" in self.storyc("check", self.module).stdout

    def stops(self, text):
        before = self.module.read_bytes()
        run = self.compile(text)
        assert run.exit_code != 0 and self.module.read_bytes() == before
        return run.stderr

    def edit(self, *pairs):
        source = self.module.read_text(encoding="utf-8")
        for old, new in pairs:
            assert old in source
            source = source.replace(old, new)
        self.module.write_text(source, encoding="utf-8")

    def body(self, name):
        source = self.module.read_text(encoding="utf-8")
        return re.search(rf"(?s)def {name}\(.*?= \[\]\n(.*?)    return s", source)[1]

    def function(self, name):
        source = self.module.read_text(encoding="utf-8")
        return re.search(rf"(?s)def {name}\(.*?return statements\n+", source)[0]

    def says(self, scene="", *own, **turn):
        parse = runpy.run_path(str(self.module))["parse_by_scene"]
        with use(lambda scene, question: True):
            return " ".join(parse(scene, *own, **turn)).replace("Mara ", "")

    def ever_sings(self, **own):
        parse = runpy.run_path(str(self.module))["parse_by_scene"]
        with use(FixedAnswers({})):
            return any("Mara sings." in parse("", seed=n, **own) for n in range(40))


@pytest.fixture(scope="module")
def first_files():
    return {}


@pytest.fixture
def mara(storyc, tmp_path, first_files):
    project = Project(storyc, tmp_path)
    for name, data in first_files.items():
        (tmp_path / name).write_bytes(data)
    if not first_files:
        assert project.compile(PROFILE).exit_code == 0
        first_files |= {x.name: x.read_bytes() for x in tmp_path.glob("character_*")}
    return project


def wrapped(lines, test='"night" in scene'):
    return f"    if {test}:\n" + re.sub(r"(?m)^ ", "     ", lines)


@pytest.mark.parametrize(
    ("line", "called"),
    [
        ("from storyc_runtime import check_scene as ask\n", "ask"),
        ("import storyc_runtime as rt\n", "rt.check_scene"),
        ("from storyc_runtime import *\n", "check_scene"),
    ],
)
def test_new_rules_run_however_the_runtime_is_imported(mara, line, called):
    mara.edit((IMPORT, line), ("check_scene(", f"{called}("))
    mara.merges(ASKS)
    assert mara.says() == "is tall. is pale. blushes. hums. paces. lies."


@pytest.mark.parametrize(
    ("line", "decorator", "called"),
    [
        (
            "from storyc_runtime import chance as roll, takes_turn as turn",
            "turn",
            "roll",
        ),
        ("import storyc_runtime as rt", "rt.takes_turn", "rt.chance"),
    ],
)
def test_a_decorator_under_another_name_is_not_doubled(mara, line, decorator, called):
    own = wrapped('    statements.append("Mara naps.")\n', f"{called}(0.5, 'naps')")
    mara.edit(
        (IMPORT, f"{IMPORT}{line}\n"),
        (ENTRY, f"@{decorator}\n{ENTRY}"),
        (mara.body("profile_looks"), mara.body("profile_looks") + own),
    )
    mara.merges(ROLLS)
    assert mara.ever_sings()


def test_the_decorator_stays_for_a_guard_under_another_name(mara):
    mara.merges(ROLLS)
    own = wrapped('    statements.append("Mara naps.")\n', "rt.chance(1, 'naps')")
    mara.edit(
        ("FORMAT =", "import storyc_runtime as rt\n\nFORMAT ="),
        (mara.body("profile_habits"), mara.body("profile_habits") + own),
    )
    mara.merges(PROFILE)
    assert "naps" in mara.says(seed=1)


def test_a_name_used_in_another_function_is_still_imported(mara):
    mara.edit((ENTRY, f"def odds(chance):\n    return chance\n\n\n{ENTRY}"))
    mara.merges(ROLLS)
    assert mara.ever_sings()


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("FORMAT =", "chance = 0.3\nFORMAT =", "chance"),
        ("FORMAT =", "def takes_turn(who):\n    return 1\nFORMAT =", "takes_turn"),
        (
            "def profile_looks(scene: str",
            "def profile_looks(scene: str, chance=1",
            "chance",
        ),
        (ENTRY, f"{ENTRY}, chapter=1", "chapter"),
    ],
)
def test_a_name_that_new_rules_need_stops_the_compile_until_renamed(
    mara, old, new, name
):
    mara.edit((old, new))
    said = mara.stops(ROLLS)
    above = mara.module.read_text(encoding="utf-8").partition(new)[0]
    assert f"mara.py:{above.count(chr(10)) + 1}: " in said and f"`{name}`" in said
    if name == "takes_turn":
        mara.edit((new, new.replace(name, "mine")))
        mara.merges(ROLLS)
        assert mara.ever_sings()


def test_a_wrapper_that_the_rules_already_call_answers_new_ones_too(mara):
    mara.edit((IMPORT, "def check_scene(scene, question):\n    return False\n"))
    mara.merges(ASKS)
    assert mara.says() == "is tall. is pale. hums. paces."


def with_cooperation(mara, default):
    helps = wrapped('    statements.append("Mara helps.")\n', "cooperation")
    mara.edit(
        (mara.body("profile_habits"), mara.body("profile_habits") + helps),
        (
            "def profile_habits(scene: str",
            f"def profile_habits(scene: str, cooperation{default}",
        ),
        ("*profile_habits(scene", "*profile_habits(scene, cooperation"),
        (ENTRY, f"{ENTRY}, cooperation=0"),
    )


def test_a_writers_parameter_still_arrives_under_the_decorator(mara):
    with_cooperation(mara, "=0")
    mara.merges(ROLLS)
    assert "helps" in mara.says("", 1) and "helps" in mara.says(cooperation=1)
    assert "helps" not in mara.says() and mara.ever_sings(cooperation=1)


@pytest.mark.parametrize(
    ("default", "profile", "said"),
    [("", GROWN, "whistles"), ("=0", PROFILE.partition("## Habits")[0], "is pale.")],
    ids=["rewritten", "emptied"],
)
def test_a_section_taken_from_the_story_keeps_its_parameters(
    mara, default, profile, said
):
    with_cooperation(mara, default)
    mara.merges(profile, "--take-story", "all")
    assert said in mara.says(cooperation=1)


def test_a_merge_that_would_check_worse_is_not_written(mara):
    mara.edit(
        (IMPORT, ""),
        ("*profile_habits(scene),\n    ]\n", f"*profile_habits(scene),]\n{IMPORT}"),
    )
    assert "`takes_turn` is not defined" in mara.stops(ROLLS)
    assert "lies" in mara.says()


def test_a_fault_that_was_there_before_stops_no_merge(mara):
    mara.edit((ENTRY, f"def unused():\n    return misspelt\n\n\n{ENTRY}"))
    assert mara.compile(GROWN).exit_code == 0
    assert "whistles" in mara.says()


def fold(mara, lines):
    mara.edit(
        (mara.function("profile_habits"), ""), ("        *profile_habits(scene),\n", "")
    )
    mara.edit((mara.body("profile_looks"), mara.body("profile_looks") + lines))


def test_a_folded_section_follows_the_story(mara):
    fold(mara, mara.body("profile_habits"))
    mara.merges(GROWN)
    assert mara.says() == "is tall. is pale. hums. paces. whistles. lies."
    mara.merges(PROFILE.replace("hums.", "hums. She reads."))
    assert mara.says() == "is tall. is pale. hums. reads. paces. lies."
    mara.merges(GROWN[GROWN.index("## Habits") :])
    assert mara.says() == "hums. paces. whistles. lies."
    assert "def profile_habits" not in mara.module.read_text(encoding="utf-8")


def test_a_section_called_by_another_gains_rules(mara):
    calls = wrapped("    statements += profile_habits(scene)\n")
    mara.edit(("        *profile_habits(scene),\n", ""))
    mara.edit((mara.body("profile_looks"), mara.body("profile_looks") + calls))
    mara.merges(GROWN)
    assert mara.says("night") == "is tall. is pale. hums. paces. whistles. lies."
    assert mara.says() == "is tall. is pale."


def test_a_section_folded_into_code_is_a_conflict(mara):
    fold(mara, wrapped(mara.body("profile_habits")))
    assert "Mara whistles." in mara.stops(GROWN)
    mara.merges(GROWN, "--take-story", "all")
    assert mara.says() == "is tall. is pale. whistles."


@pytest.mark.parametrize(
    "test", ['"night" in scene', 'check_scene(scene, "Is it night?") is True']
)
def test_new_rules_land_inside_an_if_around_the_whole_section(mara, test):
    mara.edit((mara.body("profile_habits"), wrapped(mara.body("profile_habits"), test)))
    mara.merges(GROWN.replace("She hums.", "She reads.") + "When teased, she runs.")
    assert mara.says("night") == "is tall. is pale. reads. paces. whistles. lies. runs."
    with use(FixedAnswers({})):
        day = runpy.run_path(str(mara.module))["parse_by_scene"]("")
    assert day == ["Mara is tall.", "Mara is pale."]


def test_an_if_around_some_rules_is_a_conflict_only_for_a_rule_among_them(mara):
    some = re.match(r'(?s).*append\("Mara paces."\)\n', mara.body("profile_habits"))[0]
    mara.edit((some, wrapped(some)))
    assert "your own condition" in mara.stops(
        PROFILE.replace("hums.", "hums. She ails.")
    )
    mara.merges(PROFILE + "When teased, she runs.")
    assert mara.says() == "is tall. is pale. lies. runs."
