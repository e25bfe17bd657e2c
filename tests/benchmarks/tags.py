"""The tagger against the model-labelled moves of 800 lines."""

from storyc.nlp.encoder import Encoder
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_line
from storyc.nlp.tagger import Tagger
from storyc.settings import ENCODERS
from tests.benchmarks.stories import kind_of, labels, storyline

# Any other move is its own name in the third person.
THEIR_NAMES = {
    "deny": "denies",
    "disagree": "objects",
    "rejoice": "is_delighted",
    "scold": "objects",
    "startle": "is_surprised",
    "threaten": "warns",
    "worry": "worries",
}


def measure():
    return {encoder: scores(encoder) for encoder in ENCODERS}


def scores(encoder):
    lexicon, rows = load_lexicon(), labels("moves")
    lines = [
        read_line(storyline(r["story"]).actions[r["index"]].in_scene) for r in rows
    ]
    tagged = Tagger(lexicon, Encoder(encoder)).tag(lines)
    results = {}
    for kind in ("dialogue", "narration"):
        marks = [
            [
                THEIR_NAMES.get(move, f"{move}s") in row["moves"]
                for move in lexicon.plain_moves
                if tagged[line].shows(move)
            ]
            for row, line in zip(rows, lines, strict=True)
            if kind_of(row["story"]) == kind
        ]
        # The encoder and the head were chosen by looking at the even rows only.
        for part, chosen in (("all rows", marks), ("odd rows", marks[1::2])):
            results[f"{kind}, {part}"] = {
                "lines": len(chosen),
                "tagged": sum(map(bool, chosen)) / len(chosen),
                "right": sum(map(sum, chosen)) / sum(map(len, chosen)),
            }
    return results
