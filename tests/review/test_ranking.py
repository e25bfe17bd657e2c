import pytest

from storyc import StorycError, explain_scene
from storyc.module.emit import emit
from storyc.module.sidecar import Sidecar, dump_sidecar, sidecar_path
from storyc.tree import Branch, Character, Evidence, Question, Section, Statement, Tally
from storyc_runtime import FixedAnswers, use

RAIN, WIND, FOG = "Is it raining?", "Is it windy?", "Is it foggy?"
MAYBE = "If it is foggy, Ada hides."


def learned(text, shown, scenes):
    return Statement(text, evidence=Evidence("x", Tally(shown, scenes), Tally(1, 9)))


@pytest.fixture
def module(tmp_path):
    deep = Branch(Question(WIND), (learned("Deep.", 5, 10),))
    often = learned("Often.", 38, 40)
    body = (
        Branch(
            Question(FOG),
            (learned("Ada hides.", 99, 99),),
            (),
            (learned(MAYBE, 99, 99),),
        ),
        learned("Rare.", 1, 10),
        learned("Sure.", 38, 40),
        learned("Tied.", 38, 40),
        Branch(Question(RAIN), (learned("Usable.", 3, 3), often, deep)),
    )
    character = Character("Ada", (Section("temper", body),))
    path = tmp_path / "character_ada.py"
    path.write_text(emit(character))
    sidecar_path(path).write_text(dump_sidecar(Sidecar(character, {})))
    with use(FixedAnswers({RAIN: True, WIND: True, FOG: None})):
        yield path


def best(module, **options):
    return [rule.statement.text for rule in explain_scene(module, "x", **options).rules]


@pytest.mark.parametrize(
    ("rank", "order"),
    [
        ("usability", "Usable. Often. Deep. Sure. Tied. Rare."),
        ("accuracy", "Often. Usable. Deep. Sure. Tied. Rare."),
        ("depth", "Deep. Usable. Often. Rare. Sure. Tied."),
    ],
)
def test_each_rank_has_its_order_with_this_scenes_rules_first(module, rank, order):
    assert best(module, top_k=9, rank=rank) == [*order.split(), MAYBE]
    assert best(module, top_k=2, rank=rank) == order.split()[:2]


@pytest.mark.parametrize("rank", ["usability", "accuracy", "depth"])
def test_a_reworded_rule_comes_before_every_learned_trait(module, rank):
    source = module.read_text().replace("Rare.", "Mine.").replace("hides", "waits")
    module.write_text(source)
    ranked = best(module, top_k=9, rank=rank)
    assert ranked[3:] == ["Mine.", "If it is foggy, Ada waits.", "Sure.", "Tied."]


def test_explain_lists_the_best_first_and_says_how_many_there_were(storyc, module):
    run = storyc("explain", module, "--scene", "x", "--top-k", 2, "--rank", "depth")
    listed = run.stdout.partition("The best 2 of 7, by depth\n")[2]
    listed = listed.partition("\n\n")[0].splitlines()
    assert [row for row in listed if row[2] != " "] == ["  Deep.", "  Usable."]


def test_export_keeps_the_best_under_their_questions(storyc, module):
    run = storyc("export", module, "--top-k", 1, "--rank", "depth")
    assert run.stdout.endswith(
        "Temper\nIf it is raining:\n  If it is windy:\n    - Deep.\n"
    )
    assert run.stderr == ""
    sidecar_path(module).unlink()
    assert "no evidence to rank by" in storyc("export", module, "--top-k", 1).stderr


@pytest.mark.parametrize("options", [{"top_k": 0}, {"top_k": 1, "rank": "size"}])
def test_a_senseless_request_is_refused(module, options):
    with pytest.raises(StorycError):
        best(module, **options)
