"""Learning a character from a tagged story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from storyc.learn.decision_tree.grow import DEPTH_LIMIT, Grower
from storyc.learn.keyless.behaviour import Sort
from storyc.learn.keyless.evidence import varied
from storyc.learn.keyless.judge import TagJudge
from storyc.learn.keyless.propose import LexiconProposer
from storyc.learn.keyless.record import Record
from storyc.learn.keyless.review import TagReviewer
from storyc.learn.keyless.traits import traits
from storyc.learn.keyless.voice import interests, own_words
from storyc.learn.prune import prune
from storyc.learn.standing import carry_over
from storyc.models.language import is_foreign, is_function_word
from storyc.models.lexicon import load_lexicon
from storyc.models.scene import is_name, read_line
from storyc.models.tagger import Tagger
from storyc.models.tags import Tagged
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Character, Section, Statement

IDENTITY = "Identity"
VOICE = "Voice"
# The published least number of pairs for a relation tree.
FEWEST_MEETINGS = 16
# Each further relation or peer costs tests or time, and adds little.
MOST_RELATIONS = 8
MOST_PEERS = 12


def grown(
    proposer: LexiconProposer,
    depth: int = DEPTH_LIMIT,
    judge: type[TagJudge] = TagJudge,
) -> tuple[Section, ...]:
    """Grow a tree for each topic, of the proposals that stand the test."""
    grower = Grower(proposer, judge(proposer.record, len(proposer.people)), depth)
    return grower.sections(proposer.topics, len(proposer.record))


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
            name: Record(name, pairs, self._tags, self._lexicon)
            for name, pairs in cast.items()
            if pairs
        }

    def record(self, name: str, pairs: Sequence[Pair]) -> Record:
        """Return these pairs of the story, tagged."""
        return Record(name, pairs, self._tags, self._lexicon, self._cast.get(name))

    def learn(
        self,
        name: str,
        pairs: Sequence[Pair],
        standing: Character | None = None,
        grow: Callable[[LexiconProposer], tuple[Section, ...]] = grown,
    ) -> Character:
        """Return what these pairs show, keeping the standing rules that still hold."""
        if not pairs:
            return Character(name)
        record = self.record(name, pairs)
        others = [each for each in self._cast.values() if each.name != name]
        meetings = self._meetings(record, others)
        close = [person for person in meetings if meetings[person] >= FEWEST_MEETINGS]
        lasting: dict[str, Sequence[Statement]] = {}
        ruled: tuple[Section, ...] = ()
        if record.speaks:
            lasting[IDENTITY] = [] if self._foreign else interests(record, others)
            # Moves tagged in speech are wrong too often to say anything on their word.
            lasting[VOICE] = [
                *traits(record, others, Sort.MANNER),
                *own_words(record, others, self._foreign),
            ]
        else:
            lasting[IDENTITY] = traits(record, others, Sort.MOVE)
            peers = sorted(others, key=len, reverse=True)[:MOST_PEERS]
            ruled = grow(LexiconProposer(record, peers, close[:MOST_RELATIONS]))
        quoted: set[str] = set()
        sections = (
            *(Section(k, tuple(varied(said, quoted))) for k, said in lasting.items()),
            *ruled,
        )
        fresh = prune(Character(name, sections))
        if standing is None:
            return fresh
        return prune(carry_over(standing, fresh, TagReviewer(record, others)))

    def _meetings(self, record: Record, others: Sequence[Record]) -> dict[str, int]:
        """Count the scenes shared with each person, in the cast or only narrated."""
        cast = {other.name for other in others}
        nicknames = {n for each in (record, *others) for n in each.names} - cast
        counts: Counter[str] = Counter()
        for scene in record.scenes:
            for subject in dict.fromkeys(each.line.subject for each in scene):
                stranger = is_name(subject) and subject.isalpha()
                if subject in cast or (stranger and not is_function_word(subject)):
                    counts[subject] += subject not in nicknames
        return {person: count for person, count in counts.most_common() if count}
