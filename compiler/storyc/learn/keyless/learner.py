"""Learning a character from a tagged story."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from storyc.learn.keyless.behaviour import Sort
from storyc.learn.keyless.carry_over import carry_over
from storyc.learn.keyless.evidence import varied
from storyc.learn.keyless.record import TaggedPairs
from storyc.learn.keyless.traits import traits
from storyc.learn.keyless.voice import interests, own_words
from storyc.learn.prune import prune
from storyc.nlp.encoder import Encoder
from storyc.nlp.language import is_foreign
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.scene import read_line
from storyc.nlp.tagger import Tagger
from storyc.nlp.tags import Tagged
from storyc.progress import Progress, silent
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Character, Section, Statement

IDENTITY = "Identity"
VOICE = "Voice"


class KeylessLearner:
    """Learns any character of one story, with the rest of the cast to compare with."""

    def __init__(
        self,
        story: Storyline,
        cast: Mapping[str, Sequence[Pair]],
        tagger: Tagger | None,
    ) -> None:
        """`cast` holds the pairs that may be learned from, for everyone who acts.

        Those who speak need no tagger.
        """
        lines = {each.in_scene: read_line(each.in_scene) for each in story.actions}
        self._lexicon = tagger.lexicon if tagger else load_lexicon()
        tagged = tagger.tag(lines.values()) if tagger else {}
        no_moves = dict.fromkeys(self._lexicon.moves, 0.0)
        self._tags = {
            text: tagged.get(line) or Tagged(line, no_moves)
            for text, line in lines.items()
        }
        self._foreign = is_foreign(line.text for line in lines.values())
        self._cast = {
            name: TaggedPairs(name, pairs, self._tags, self._lexicon)
            for name, pairs in cast.items()
            if pairs
        }

    def record(self, name: str, pairs: Sequence[Pair]) -> TaggedPairs:
        """Return these pairs of the story, tagged."""
        return TaggedPairs(name, pairs, self._tags, self._lexicon)

    def learn(
        self, name: str, pairs: Sequence[Pair], standing: Character | None = None
    ) -> Character:
        """Return what these pairs show, keeping the standing traits that still hold."""
        if not pairs:
            return Character(name)
        record = self.record(name, pairs)
        others = [each for each in self._cast.values() if each.name != name]
        lasting: dict[str, Sequence[Statement]] = {}
        if record.speaks:
            lasting[IDENTITY] = [] if self._foreign else interests(record, others)
            # Moves tagged in speech are wrong too often to say anything on their word.
            lasting[VOICE] = [
                *traits(record, others, Sort.MANNER),
                *own_words(record, others, self._foreign),
            ]
        else:
            lasting[IDENTITY] = traits(record, others, Sort.MOVE)
        quoted: set[str] = set()
        sections = (Section(k, tuple(varied(v, quoted))) for k, v in lasting.items())
        fresh = prune(Character(name, tuple(sections)))
        if standing is None:
            return fresh
        return prune(carry_over(standing, fresh, record, others))


def keyless_learner(
    story: Storyline,
    learning: Mapping[str, Sequence[Pair]],
    progress: Progress = silent,
    encoder: str | None = "english",
) -> KeylessLearner:
    """Return a learner for the story's characters. With no encoder, tag nothing."""
    tagger = Tagger(load_lexicon(), Encoder(encoder), progress) if encoder else None
    return KeylessLearner(story, learning, tagger)
