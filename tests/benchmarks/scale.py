"""How a cold compile's cost grows with the story, on generated stories."""

import random
import tempfile
from itertools import accumulate
from pathlib import Path

from storyc.nlp.lexicon import load_lexicon
from storyc.project import encoder_in_use
from tests.benchmarks.speed import run

SIZES = (12_000, 120_000)
CAST = 40
ON_STAGE = 4
SCENE_LINES = 25
CHAPTER_LINES = 400


def script(size, seed=0):
    """Return distinct speeches of three words, so that the larger story is practical.

    Each opens as an example of the lexicon does. A few of the cast have most lines,
    and each has favourite words and tends to answer a move in their own way.
    """
    rng, openings, words = random.Random(seed), {}, set()
    for example in load_lexicon().examples:
        plain = example.text.split()
        words.update(word for word in plain if word.isalpha() and word.islower())
        if example.spoken and example.moves and "".join(plain[:2]).isalpha():
            openings.setdefault(example.moves[0], []).append(" ".join(plain[:2]))
    moves, words = sorted(openings), sorted(words)
    names = [a + b for a in ("Al", "Bre", "Cor", "Da", "El") for b in "dklmnrst"][:CAST]
    fame = list(accumulate(1 / rank for rank in range(1, CAST + 1)))
    favourites = {name: rng.sample(words, 30) for name in names}
    habits = {(name, move): rng.choice(moves) for name in names for move in moves}
    rows, said, move = [], set(), moves[0]
    for number in range(size):
        if number % CHAPTER_LINES == 0:
            rows.append(f"# Chapter {number // CHAPTER_LINES + 1}")
        if number % SCENE_LINES == 0:
            present = rng.choices(names, cum_weights=fame, k=ON_STAGE)
        name = rng.choice(present)
        move = habits[name, move] if rng.random() < 0.4 else rng.choice(moves)
        pool, text = favourites[name] if rng.random() < 0.3 else words, ""
        while not text or text in said:
            text = f"{rng.choice(openings[move])} {rng.choice(pool)}"
            pool = words
        said.add(text)
        rows.append(f"{name}: {text}")
    return "\n".join(rows)


def measure_size(size, encoder):
    with tempfile.TemporaryDirectory() as name:
        story, out = Path(name) / "story.txt", Path(name) / "out"
        story.write_text(script(size), encoding="utf-8")
        options = ("--out", out, "--encoder", encoder)
        cold = run(Path(name), "-m", "storyc", "compile", story, *options)
        return {
            "CPU, s": cold.seconds,
            "peak memory, GB": cold.memory,
            "modules": len(list(out.glob("*.py"))),
        }


def measure():
    small, large = (measure_size(size, encoder_in_use()) for size in SIZES)
    results = dict(zip(SIZES, (small, large), strict=True))
    return {**results, "ratio": large["CPU, s"] / small["CPU, s"]}
