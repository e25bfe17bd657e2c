"""How often the verdict of a story on a claim of a profile is right.

The claims are about Mara in the example story. Their labels are a language model's,
given after it read her lines and before any verdict was seen.
"""

from collections import Counter
from pathlib import Path

from storyc import read_story
from storyc.inputs import learning_pairs
from storyc.learn.keyless.learner import keyless_learner
from storyc.learn.profile.conditionals import drafts_of
from storyc.learn.profile.sentences import sentences_of
from storyc.learn.profile.story_evidence import ClaimJudge
from storyc.story.profile import Paragraph

STORY = Path(__file__).parents[2] / "examples" / "night-ferry.txt"
CLAIMS = {
    "SUPPORTS": [
        "She gives orders.",
        "She announces the time.",
        "She asks short questions.",
        "She praises good work.",
        "She tells people to count things.",
        "She points out chores that need doing.",
        "She is frightened of reading Nell's page.",
        "She remembers her childhood with Nell.",
        "When someone apologises, she tells them to stop.",
        "When someone asks a question, she answers briefly.",
    ],
    "CONTRADICTS": [
        "She never apologises.",
        "She never asks questions.",
        "She never gives orders.",
        "She never mentions Nell.",
        "She never praises anyone.",
        "She never talks about the time.",
        "She does not care about being late.",
        "She leaves every decision to others.",
    ],
    "UNRELATED": [
        "She plays the violin.",
        "She prays before meals.",
        "She flirts with passengers.",
        "She boasts about her wealth.",
        "She never sings.",
        "She never gambles.",
        "She never begs for money.",
        "When someone threatens her, she bursts into tears.",
    ],
}


def measure():
    story = read_story(STORY)
    learner = keyless_learner(story, learning_pairs(story, 1))
    judge = ClaimJudge(learner.record("Mara", story.pairs_for("Mara")))
    found = {label: Counter() for label in CLAIMS}
    for label, claims in CLAIMS.items():
        for group in sentences_of([Paragraph(each) for each in claims], "Mara"):
            ((draft,),) = drafts_of(group)
            verdict = judge.lines_on(draft.statements[0], draft.when).verdict
            found[label][verdict.name] += 1
    return found
