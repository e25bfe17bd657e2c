"""The local checker and the judge of statements against model-labelled answers."""

from collections import Counter
from functools import lru_cache

from storyc.nlp.checker import LocalChecker
from storyc.nlp.statements import StatementJudge
from storyc.story.storyline import SCENE_LENGTH
from tests.benchmarks.stories import labels, storyline


def scene_of(row):
    before = storyline(row["story"]).actions[: row["index"]]
    return "\n".join(action.in_scene for action in before[-SCENE_LENGTH:])


def scene_scores(answered):
    known = [(row["answer"], got) for row, got in answered if row["answer"] is not None]
    nulls = Counter(str(got) for row, got in answered if row["answer"] is None)
    return {
        "true and false rows": len(known),
        "right": sum(got is wanted for wanted, got in known) / len(known),
        "opposite": sum(got is (not wanted) for wanted, got in known) / len(known),
        "answers to null rows": dict(nulls),
    }


def action_scores(judged):
    return {
        "right": sum(label == got for label, got in judged) / len(judged),
        "label, verdict": dict(Counter(", ".join(each) for each in sorted(judged))),
    }


@lru_cache(maxsize=1)
def checker_for(story):
    return LocalChecker.for_story(storyline(story))


def measure():
    answered = [
        (row, checker_for(row["story"])(scene_of(row), row["question"]))
        for row in labels("scenes")
    ]
    judge, judged = StatementJudge(), []
    for row in labels("actions"):
        action = storyline(row["story"]).actions[row["index"]].in_scene
        verdict = judge.verdict(row["character"], action, row["statement"])
        judged.append((row["label"], verdict.name.lower()))
    # Rewritings and thresholds were chosen by looking at the even rows only.
    results = {}
    for part, rows in (("all rows", slice(None)), ("odd rows", slice(1, None, 2))):
        results[f"scenes, {part}"] = scene_scores(answered[rows])
        results[f"actions, {part}"] = action_scores(judged[rows])
    for kind in sorted({row["kind"] for row, _ in answered}):
        of_kind = [each for each in answered if each[0]["kind"] == kind]
        results[f"scenes, {kind}"] = scene_scores(of_kind)
    return results
