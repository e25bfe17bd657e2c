"""Learning a character from a tagged story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyc.learn.decision_tree.grow import Grower
from storyc.learn.keyless.judge import TagJudge
from storyc.learn.keyless.phrases import is_function_word
from storyc.learn.keyless.propose import VOICE, LexiconProposer
from storyc.learn.keyless.record import Record
from storyc.learn.keyless.traits import traits
from storyc.learn.keyless.voice import concerns, recurring_subjects, speech_habits
from storyc.models.scene import is_name, read_line
from storyc.models.tagger import Tagger
from storyc.story.storyline import Pair, Storyline
from storyc.tree import Character, Section

IDENTITY = "Identity"
# The published least number of pairs for a relation tree.
FEWEST_MEETINGS = 16
# Each further relation, subject or peer costs tests or time, and adds little.
MOST_RELATIONS = 8
MOST_SUBJECTS = 12
MOST_PEERS = 12


class KeylessLearner:
    """Learns any character of one story, with the rest of the cast to compare with."""

    def __init__(
        self, story: Storyline, cast: Mapping[str, Sequence[Pair]], tagger: Tagger
    ) -> None:
        """`cast` holds the pairs that may be learned from, for everyone who acts."""
        lines = {each.in_scene: read_line(each.in_scene) for each in story.actions}
        tagged = tagger.tag(lines.values())
        self._tags = {text: tagged[line] for text, line in lines.items()}
        self._lexicon = tagger.lexicon
        self._cast = [self.record(name, pairs) for name, pairs in cast.items() if pairs]

    def record(self, name: str, pairs: Sequence[Pair]) -> Record:
        """Return these pairs of the story, tagged."""
        return Record(name, pairs, self._tags, self._lexicon)

    def learn(self, name: str, pairs: Sequence[Pair]) -> Character:
        """Return what these pairs show of the character."""
        if not pairs:
            return Character(name)
        record = self.record(name, pairs)
        others = [each for each in self._cast if each.name != name]
        meetings = self._meetings(record, others)
        people = list(meetings)
        close = [person for person in people if meetings[person] >= FEWEST_MEETINGS]
        proposer = LexiconProposer(
            record,
            peers=sorted(others, key=len, reverse=True)[:MOST_PEERS],
            people=close[:MOST_RELATIONS],
            subjects=recurring_subjects(record, MOST_SUBJECTS),
        )
        identity = traits(record, others, manner=False) + concerns(
            record, others, people
        )
        voice = traits(record, others, manner=True) + speech_habits(
            record, others, people
        )
        grown = [
            replace(each, body=voice + each.body) if each.topic == VOICE else each
            for each in self._grow(proposer)
        ]
        return Character(name, (Section(IDENTITY, identity), *grown))

    def _grow(self, proposer: LexiconProposer) -> tuple[Section, ...]:
        judge = TagJudge(proposer.record, len(proposer.people))
        return Grower(proposer, judge).sections(proposer.topics, len(proposer.record))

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
