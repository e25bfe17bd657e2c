import json
import random

import pytest

from storyc.codegen.emit import emit
from storyc.evaluate.results import Evaluation
from storyc.tree import Branch, Character, Question, Section, Statement
from tests.chat_server import fresh_replies, scripted_server  # noqa: F401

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


def test_ablations_vary_the_learner(storyc, story):
    found = scores(storyc("eval", story, "--character", "Ivo", "--ablations", "--json"))
    assert found["up to 1,024 pairs"] == found["module"] != found["up to 16 pairs"]
    assert found["depth 0"]["scene"] == pytest.approx(
        found["no guidance"]["scene"], abs=0.01
    )
    assert {"no validation", "with clustering", "Top-3 by depth"} <= found.keys()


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


def play(storyc, story, path, server, *more):
    options = "--model", "m", "--base-url", server.url, "--sample", 4, *more
    return storyc("eval", story, path, *options)


def said(request):
    return " ".join(message["content"] for message in request["messages"])


def test_a_model_plays_a_judge_scores_and_best_of_k_samples(storyc, story, tmp_path):
    def reply(request):
        if request["model"] == "judge":
            lucky, guided = "LUCKY" in said(request), "GUIDED" in said(request)
            return {
                "verdict": "entail" if lucky else "neutral" if guided else "contradict"
            }
        if request.get("seed") == 2 and request["temperature"] == 1:
            return "LUCKY"
        return "GUIDED" if "talks about" in said(request) else "Hm."

    path = module(tmp_path, "food", "engines")
    with scripted_server(reply) as server:
        more = "--judge-model", "judge", "--best-of", 3, "--json"
        found = scores(play(storyc, story, path, server, *more))
        asked = len(server.requests)
        assert scores(play(storyc, story, path, server, *more)) == found
        assert len(server.requests) == asked
    assert (found["module"]["played"], found["no guidance"]["played"]) == (50, 0)
    assert found["no guidance"]["best of 3"] == 100
    assert "extracted profile" in found


def test_a_verdict_that_cannot_be_read_is_counted_and_never_scored(
    storyc, story, tmp_path
):
    def reply(request):
        if "response_format" not in request:
            return "GUIDED" if "talks about" in said(request) else "Hm."
        return "No idea." if "GUIDED" in said(request) else {"verdict": "entail"}

    path = module(tmp_path, "food", "engines")
    with scripted_server(reply) as server:
        found = scores(play(storyc, story, path, server, "--json"))
        shown = play(storyc, story, path, server).stdout
    assert "played" not in found["module"] and found["no guidance"]["played"] == 100
    assert "could not be read, and have no score: 4 for module" in shown


def test_a_judge_that_agrees_with_everything_gets_a_warning(storyc, story, tmp_path):
    def reply(request):
        return {"verdict": "entail"} if "response_format" in request else "Hm."

    with scripted_server(reply) as server:
        run = play(storyc, story, module(tmp_path, "food", "engines"), server)
    assert run.exit_code == 0 and "m is no judge" in run.stderr


@pytest.mark.parametrize("count, clear", [(1, False), (3, False), (6, True)])
def test_a_lead_is_clear_of_zero_only_over_enough_characters(count, clear):
    characters = {
        str(n): {"module": {"both": 50.0 + n}, "no guidance": {"both": 40.0}}
        for n in range(count)
    }
    lead = Evaluation(characters, count).rows()[1].lead
    assert lead.mean == 10 + (count - 1) / 2
    assert lead.is_clear_of_zero is clear
