"""`check` knows the keyless learner's statements by their words alone."""

from storyc.module.sidecar import read_sidecar
from storyc.nlp.lexicon import load_lexicon
from storyc.review.check.wording import Phrasebook
from storyc.tree import rules_of
from tests.example import KEYLESS


def test_a_keyless_statement_reads_as_the_behaviour_that_its_sidecar_names():
    phrasebook, sorts = Phrasebook(load_lexicon()), set()
    for path in KEYLESS.glob("*.lock.json"):
        character = read_sidecar(path).character
        for said in (rule.statement for rule in rules_of(character)):
            if does := phrasebook.behaviour_of(character.name, said.text):
                assert does.key.casefold() == said.evidence.behaviour.casefold()
                sorts.add(does.sort)
    assert sorts >= {"subject", "saying", "manner"}
