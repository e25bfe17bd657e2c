import numpy as np
import pytest

from storyc.errors import StorycError
from storyc.nlp.similarity import Similarity

TEXTS = ["The boat is sinking.", "Our ship takes on water.", "I like plum jam."]


def test_texts_that_mean_the_same_lie_nearest():
    vectors = Similarity().vectors(TEXTS)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2


def test_only_a_new_text_needs_the_model(monkeypatch, tmp_path):
    before = Similarity().vectors(TEXTS)
    monkeypatch.setenv("STORYC_SIMILARITY_DIR", str(tmp_path / "nowhere"))
    assert np.array_equal(Similarity().vectors(TEXTS[::-1]), before[::-1])
    assert len(Similarity().vectors([])) == 0
    with pytest.raises(StorycError, match="STORYC_SIMILARITY_DIR"):
        Similarity().vectors(["This line is never encoded."])
