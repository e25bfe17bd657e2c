from dataclasses import replace

import numpy as np
import pytest

from storyc import StorycError
from storyc.nlp.encoder import Encoder
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_line
from storyc.nlp.tagger import Tagger, shipped_heads, stamp_of

HAGGLE = """
[moves.haggle]
just = "haggled"
does = "haggle"
trait = "drives a hard bargain"
"""
OFFERS = [
    f"haggle: I'll give you {n} coins for it, {end}"
    for n in ("five", "ten", "twenty", "forty")
    for end in ("and no more.", "final offer.", "take it or leave it.")
]


@pytest.fixture
def extend(tmp_path, monkeypatch):
    def write(entries, examples):
        (tmp_path / "examples").mkdir()
        (tmp_path / "mine.toml").write_text(entries)
        (tmp_path / "examples" / "mine.txt").write_text("\n".join(examples))
        monkeypatch.setenv("STORYC_LEXICON", str(tmp_path))
        return load_lexicon()

    return write


def test_the_shipped_tagger_was_fitted_on_the_lexicon_as_it_stands():
    for encoder in Encoder("english"), Encoder("multilingual"):
        stamp = np.load(shipped_heads(encoder))["stamp"]
        assert stamp == stamp_of(load_lexicon(), encoder), "make tagger"


def test_a_move_of_ones_own_is_learned(extend):
    lexicon = extend(HAGGLE, OFFERS)
    # A sample of the built-in examples keeps the fitting short.
    few = lexicon.examples[::80] + lexicon.examples[-len(OFFERS) :]
    offer = read_line("Ivo: I'll give you six coins for the goat, final offer.")
    hello = read_line("Ivo: Good morning!")
    tags = Tagger(replace(lexicon, examples=few), Encoder()).tag([offer, hello])
    assert (tags[offer].shows("haggle"), tags[hello].shows("haggle")) == (True, False)


def test_a_lexicon_written_for_format_1_loads(extend):
    entries = """replies = { refuse = "stand firm" }
[situations.market]
question = "Is a deal being made?"
clause = "a deal is being made"
moves = ["haggle"]
invites = ["agree", "refuse"]
"""
    assert extend(HAGGLE + entries, OFFERS).situations["market"].moves == ["haggle"]


@pytest.mark.parametrize(
    ("entries", "examples", "message"),
    [
        (HAGGLE, [], "mine.toml: haggle needs"),
        (HAGGLE, ["", "hagle: Ten coins."], "mine.txt:2: "),
        ("[moves.haggle", OFFERS, "mine.toml: not a lexicon file"),
        (HAGGLE + "colour = 3", OFFERS, "colour"),
        (HAGGLE + "replies = 3", OFFERS, "replies has the wrong type"),
    ],
)
def test_a_broken_lexicon_gets_one_message(extend, entries, examples, message):
    with pytest.raises(StorycError, match=message):
        extend(entries, examples)
