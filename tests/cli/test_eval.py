import json
import random

import pytest

from storyc.evaluate.results import Evaluation
from storyc.module.emit import emit
from storyc.tree import Branch, Character, Question, Section, Statement
from tests.example import SCRIPT

FOOD = ["soup", "bread", "cheese", "stew", "apples", "pie", "porridge", "cake"]
GEAR = ["engine", "pump", "valve", "piston", "boiler", "gearbox", "axle", "spanner"]
SKY = ["stars", "moon", "comet", "planets", "eclipse", "telescope", "orbit", "dawn"]
FORMS = ["Look at the {}.", "I like the {}.", "Where is the {}?", "Mind the {}."]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """Ivo talks of food after Pia and of machines after Una. They talk of the sky."""
    rng, lines = random.Random(0), []
    for _ in range(80):
        other, things = rng.choice([("Pia", FOOD), ("Una", GEAR)])
        lines.append(f"{other}: {rng.choice(FORMS).format(rng.choice(SKY))}")
        lines.append(f"Ivo: {rng.choice(FORMS).format(rng.choice(things))}")
    path = tmp_path_factory.mktemp("story") / "story.txt"
    path.write_text("\n".join(lines))
    return path


def module(folder, after_pia, otherwise):
    arms = [(Statement(f"Ivo talks about {each}."),) for each in (after_pia, otherwise)]
    gate = Branch(Question("Did Pia act last?"), *arms)
    path = folder / "character_ivo.py"
    path.write_text(emit(Character("Ivo", (Section("Talk", (gate,)),))))
    return path


def scores(run):
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)["characters"]["Ivo"]


def test_true_rules_help_and_rules_with_their_arms_swapped_harm(
    storyc, story, tmp_path
):
    topics = "food and cooking", "engines and machinery"
    true = scores(storyc("eval", story, module(tmp_path, *topics), "--json"))
    false = scores(storyc("eval", story, module(tmp_path, *topics[::-1]), "--json"))
    plain = true["no guidance"]["scene"]
    assert true["module"]["scene"] > plain + 5
    assert false["module"]["scene"] < plain - 5
    assert true["no gates"]["scene"] == pytest.approx(plain, abs=0.01)
    assert true["module"]["person"] > true["no guidance"]["person"]
    assert true["module"]["person"] > true["another's module"]["person"]


def test_with_no_module_it_learns_and_shows_intervals_and_a_plot(
    storyc, story, tmp_path
):
    plot = tmp_path / "plots" / "eval.svg"
    run = storyc("eval", story, "--plot", plot)
    assert run.exit_code == 0 and "Warning" not in run.stderr
    assert run.stdout.startswith("3 characters, 8")
    assert "bootstrap intervals" in run.stdout and "retrieved examples" in run.stdout
    assert "<svg" in plot.read_text()
    assert storyc("eval", story, "--plot", plot).stdout == run.stdout


def test_a_plot_never_replaces_a_file_of_the_writers(storyc, story, tmp_path):
    (tmp_path / "art.svg").write_text("<svg/>")
    run = storyc("eval", story, "--plot", tmp_path / "art.svg")
    assert run.exit_code == 2 and "already exists" in run.stderr
    assert (tmp_path / "art.svg").read_text() == "<svg/>"


def test_ablations_vary_the_learner(storyc):
    run = storyc("eval", SCRIPT, "--character", "Odo", "--ablations", "--json")
    found = json.loads(run.stdout)["characters"]["Odo"]
    assert found["up to 1,024 pairs"] == found["module"] != found["up to 16 pairs"]
    assert {"no Top-K", "Top-3 by depth"} <= found.keys()


@pytest.mark.parametrize("fraction, warns", [(1, True), (0.5, False)])
def test_a_module_that_learned_from_the_scored_scenes_gets_a_warning(
    storyc, story, tmp_path, fraction, warns
):
    storyc("compile", story, "--learn-fraction", fraction, "--out", tmp_path)
    run = storyc("eval", story, tmp_path, "--sample", 5)
    assert run.exit_code == 0
    assert ("learned from the scenes that it is scored on" in run.stderr) is warns


def test_a_published_tree_and_a_profile_are_baselines(storyc, story, tmp_path):
    def node(statements, *branches):
        return {"statements": statements, "branches": list(branches)}

    relations = {
        f"Ivo's interaction with {who}": node([f"Ivo talks about {topic}."])
        for who, topic in (("Pia", "food"), ("Una", "machinery"))
    }
    dead = {"question": "Is it raining?", "node": node([])}
    tree = {"character": "Ivo", "topics": {"x": node([], dead)}, "relations": relations}
    (tmp_path / "Ivo.json").write_text(json.dumps(tree))
    (tmp_path / "ivo.md").write_text("# Ivo\n\nHe loves food.\n\nHe mends engines.\n")
    options = "--published", tmp_path, "--profile", tmp_path / "ivo.md", "--json"
    found = scores(storyc("eval", story, "--character", "Ivo", *options))
    plain = found["no guidance"]
    assert found["published tree"]["scene"] > plain["scene"] + 5
    assert found["text profile"]["person"] > plain["person"]
    assert found["retrieved paragraphs"]["person"] > plain["person"]


@pytest.mark.parametrize("text", ["", "[]", '{"topics": {"x": 1}}', "[" * 100_000])
def test_a_broken_published_tree_is_refused(storyc, story, tmp_path, text):
    (tmp_path / "Ivo.json").write_text(text)
    run = storyc("eval", story, "--published", tmp_path)
    assert run.exit_code == 2 and "Ivo.json:1: not a published tree" in run.stderr


def test_a_story_too_short_to_split_is_refused(storyc, tmp_path):
    (tmp_path / "short.txt").write_text("Ivo: Hello.\nPia: Hello.\nIvo: Goodbye.\n")
    run = storyc("eval", tmp_path / "short.txt")
    assert run.exit_code == 2
    assert "short.txt: too short to split" in run.stderr and "Ivo has 2" in run.stderr


@pytest.mark.parametrize("count, clear", [(1, False), (3, False), (6, True)])
def test_a_lead_is_clear_of_zero_only_over_enough_characters(count, clear):
    characters = {
        str(n): {"module": {"both": 50.0 + n}, "no guidance": {"both": 40.0}}
        for n in range(count)
    }
    lead = Evaluation(characters, count).rows()[1].lead
    assert lead.mean == 10 + (count - 1) / 2
    assert lead.is_clear_of_zero is clear
