"""`storyc eval` over the 45 characters, with the four tuning stories apart."""

import tempfile
from pathlib import Path

from storyc.evaluate.evaluating import evaluate_story
from storyc.evaluate.published import read_published
from storyc.evaluate.results import Evaluation
from storyc.tree import rules_in
from tests.benchmarks.published import published_path
from tests.benchmarks.stories import path_of, scored_cast

TUNING = ("poppin-party", "haruhi", "kon", "atla")


def profile_of(story, name, folder):
    """The benchmark has no written profiles, so a published tree's topics stand in."""
    tree = read_published(published_path(story, name))
    topics = (" ".join(r.statement.text for r in rules_in(s)) for s in tree.sections)
    path = Path(folder) / f"{name}.md"
    path.write_text("\n\n".join([f"# {name}", *topics]), encoding="utf-8")
    return path


def pooled(options):
    """Evaluate each story with `options(story)`, and pool the characters."""
    results = {
        story: evaluate_story(path_of(story), characters=names, **options(story))
        for story, names in scored_cast().items()
    }
    others = [story for story in results if story not in TUNING]
    groups = {"all": list(results), "tuning": TUNING, "others": others}
    return {
        group: Evaluation(
            {
                f"{story}/{name}": scores
                for story in stories
                for name, scores in results[story].characters.items()
            },
            sum(results[story].scenes for story in stories),
        )
        for group, stories in groups.items()
    }


def figures(evaluations):
    def shown(x, form):
        return f"{x.mean:{form}} [{x.low:{form}}, {x.high:{form}}]" if x else ""

    return {
        f"{group}, {evaluation.scenes} scenes": {
            f"{row.method}, {row.measure}": (
                f"{row.score.mean:.1f}; lead {shown(row.lead, '+.2f')}"
            )
            for row in evaluation.rows()
        }
        for group, evaluation in evaluations.items()
    }


def measure():
    with tempfile.TemporaryDirectory() as folder:

        def options(story):
            names = scored_cast()[story]
            return {"profiles": [profile_of(story, name, folder) for name in names]}

        return figures(pooled(options))
