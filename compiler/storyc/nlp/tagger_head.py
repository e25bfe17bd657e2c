"""The classifier on top of the encoder: a line's vector and cue words to its moves.

It is one multinomial layer: one against the rest, or two layers, do no better.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from storyc.nlp.encoder import Vectors

Floats = NDArray[np.float32]

_TOKEN = re.compile(r"[\w']+|\.\.\.|[?!]+|[~(.,]")
_PLAIN_MARKS = str.maketrans({"…": "...", "？": "?", "！": "!", "。": ".", "؟": "?"})
# A cue seen less often than this is an accident of the examples.
FEWEST_USES = 3
# Inverse strength of regularisation. A verb is a surer sign than a turn of speech.
SLACK = {"spoken": 4.0, "narrated": 12.0}
# Narration shows its move in its verb phrase; later words are about something else.
VERB_PHRASE_WORDS = 4


def cues(text: str, spoken: bool) -> set[str]:
    """Return the words, word pairs, punctuation and openings of a line."""
    words = _TOKEN.findall(text.lower().replace("’", "'").translate(_PLAIN_MARKS))
    marked = ["^", *words, "$"] if spoken else ["^", *words[:VERB_PHRASE_WORDS]]
    pairs = map(" ".join, pairwise(marked))
    return {*marked[1:], *pairs, " ".join(marked[:3]), " ".join(marked[:4])}


@dataclass(frozen=True, eq=False)
class Head:
    """A multinomial logistic model. Its last class is "no move"."""

    vocabulary: NDArray[np.str_]
    rarity: Floats
    weights: Floats
    """One row for each dimension of a vector, one for each cue, then the intercept."""

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {str(cue): column for column, cue in enumerate(self.vocabulary)}

    def cue_row(self, line_cues: set[str]) -> tuple[list[int], Floats]:
        """Return the columns of a line's known cues, and their tf-idf values."""
        columns = sorted(self._columns[c] for c in line_cues if c in self._columns)
        values = self.rarity[columns].astype(np.float32)
        return columns, values / max(float(np.linalg.norm(values)), 1.0)

    def chances(self, vectors: Vectors, line_cues: Sequence[set[str]]) -> Floats:
        """Return each line's chance of each move."""
        width = vectors.shape[1]
        scores = vectors.astype(np.float32) @ self.weights[:width] + self.weights[-1]
        for row, each in enumerate(line_cues):
            columns, values = self.cue_row(each)
            scores[row] += values @ self.weights[width:][columns]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))[:, :-1]


def fit_head(
    vectors: Vectors,
    line_cues: Sequence[set[str]],
    labels: Sequence[Sequence[int]],
    moves: int,
    spoken: bool,
) -> Head:
    """Fit a head on example lines, each labelled with the numbers of its moves."""
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    width = vectors.shape[1]
    uses = Counter(cue for each in line_cues for cue in each)
    vocabulary = sorted(cue for cue, count in uses.items() if count >= FEWEST_USES)
    rarity = 1 + np.log(len(labels) / np.array([uses[cue] for cue in vocabulary]))
    weights = np.zeros((width + len(vocabulary) + 1, moves + 1), dtype=np.float32)
    head = Head(np.array(vocabulary), rarity.astype(np.float32), weights)

    cue_table = sparse.lil_array((len(labels), len(vocabulary)), dtype=np.float32)
    for row, each in enumerate(line_cues):
        columns, values = head.cue_row(each)
        cue_table[row, columns] = values
    dense = vectors.astype(np.float32)
    # The opening's vector helps narration, and only distracts from a speech.
    used = width // 2 if spoken else width
    centre = dense.mean(axis=0)
    scale = (np.arange(width) < used) / (dense.std(axis=0) + 1e-4) / np.sqrt(used)
    table = sparse.hstack([sparse.csr_array((dense - centre) * scale), cue_table])

    # A line with two moves counts half towards each.
    classes = [each or [moves] for each in labels]
    rows = [row for row, each in enumerate(classes) for _ in each]
    model = LogisticRegression(
        C=SLACK["spoken" if spoken else "narrated"], max_iter=300
    ).fit(
        table.tocsr()[rows],
        [label for each in classes for label in each],
        sample_weight=[1 / len(classes[row]) for row in rows],
    )
    # A move with no example of this kind of line is never tagged.
    weights[-1] = -100
    weights[:-1, model.classes_] = model.coef_.T
    weights[:width] *= scale[:, None]
    weights[-1, model.classes_] = model.intercept_
    weights[-1] -= centre @ weights[:width]
    return head
