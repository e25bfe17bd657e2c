"""A tagger with no model, so that a test decides what each line does."""

from storyc.learn.frontend import Inputs
from storyc.learn.keyless.learner import KeylessLearner
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.tags import Tagged


class LiteralTagger:
    """A line makes the moves that it names."""

    lexicon = load_lexicon()

    def tag(self, lines):
        moves = self.lexicon.moves.items()
        return {
            line: Tagged(line, {n: 0.9 * bool(words & m.covers) for n, m in moves})
            for line in lines
            for words in [set(line.text.split())]
        }


def inputs_for(name, story, **more):
    """Return what a front end is given, with the story tagged literally."""
    cast = {each: story.pairs_for(each) for each in story.cast()}
    keyless = KeylessLearner(story, cast, LiteralTagger())
    return Inputs(name, story, cast[name], keyless, **more)
