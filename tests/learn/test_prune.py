import pytest

from storyc.learn.prune import prune
from storyc.tree import Branch, Character, Question, Section, Statement, reach
from tests.trees import every_mix, random_tree


def test_dead_gates_repeats_and_settled_questions_go():
    said, other, asked = Statement("A."), Statement("B."), Question("Q?")
    body = (
        said,
        Branch(Question("Dead?"), yes=(said,)),
        Branch(asked, yes=(Branch(asked, yes=(other,), no=(Statement("C."),)),)),
    )
    pruned = prune(Character("M", (Section("T", body), Section("Empty"))))
    assert pruned.sections == (Section("T", (said, Branch(asked, yes=(other,)))),)


@pytest.mark.parametrize("seed", range(25))
def test_pruning_keeps_the_guidance_for_every_scene(seed):
    tree = random_tree(seed)
    pruned = prune(tree)
    for answers in every_mix(tree):
        before, after = (
            {rule.statement.text for rule in reach(each, answers.get)}
            for each in (tree, pruned)
        )
        assert before == after
