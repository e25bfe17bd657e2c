import json
from dataclasses import replace

import pytest

from storyc.errors import StorycError
from storyc.module.emit import emit
from storyc.module.merge.merging import merge_module
from storyc.module.parse import parse
from storyc.module.sidecar import Sidecar, dump_sidecar, read_sidecar, sidecar_path
from storyc.module.write import plan_modules, write_plans
from storyc.tree import (
    Branch,
    Character,
    Code,
    Evidence,
    Exchange,
    Question,
    Section,
    SourceLine,
    Statement,
    Tally,
)


def learned(digest, *lines):
    source = SourceLine(lines[-1].partition(": ")[2], "The Storm", "script.txt", 41)
    evidence = Evidence(f"exchange:{digest}", Tally(1, 30), Tally(), (source,))
    return Exchange("\n".join(lines), evidence=evidence)


PROTEST = learned("a1", "Mara: Start her up.", "Odo: Under protest, Skipper.")
RUST = learned("b2", "Tib: Why?", "Odo: Rust.")
HABITS = Section("Habits", (Statement("Odo grumbles."), Statement("Odo mends.")))
OWN = 'statements.append("Odo mends.")'


def odo(*exchanges):
    return Character("Odo", (HABITS, Section("Exchanges", exchanges)))


def compile_into(folder, tree):
    (plan,) = plan_modules(folder, [Sidecar(tree, {})])
    write_plans([plan])
    return plan.module


def edit(module, old, new):
    assert old in module.read_text()
    module.write_text(module.read_text().replace(old, new))


def run(source):
    module = {}
    exec(source, module)
    said = module["parse_by_scene"]("")
    return ["\n".join(getattr(each, "lines", [each])) for each in said]


def test_an_exchange_brings_its_import_and_no_turn(tmp_path):
    module = compile_into(tmp_path, odo(RUST))
    assert "from storyc_runtime import exchange\n" in module.read_text()
    assert "takes_turn" not in module.read_text()
    record = json.loads(sidecar_path(module).read_text())["sections"][1]["body"][0]
    assert record["exchange"] == RUST.lines
    (read,) = read_sidecar(sidecar_path(module)).character.sections[1].body
    assert (read, read.evidence) == (RUST, RUST.evidence)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ('statements.extend([exchange("a", "b")])', Exchange),
        ('statements += [exchange("a")]', Exchange),
        ("statements.append(exchange())", Code),
        ("statements.append(exchange(scene))", Code),
        ('statements.append(exchange(*"ab"))', Code),
        ('statements.append(exchange("a\\nb"))', Code),
        ('exchange = max\n    statements.append(exchange("a", "b"))', Code),
    ],
)
def test_only_constant_lines_given_to_the_runtime_are_an_exchange(line, kind):
    source = emit(odo(RUST)).replace(OWN, line)
    habits, exchanges = parse(source.encode()).sections
    assert type(habits.body[-1]) is kind
    assert exchanges.body == (RUST,)


@pytest.mark.parametrize("lines", [[], [1], "Odo: Rust."])
def test_a_sidecar_with_a_malformed_exchange_is_refused(tmp_path, lines):
    document = json.loads(dump_sidecar(Sidecar(odo(RUST), {})))
    document["sections"][1]["body"][0]["exchange"] = lines
    (tmp_path / "lock.json").write_text(json.dumps(document))
    with pytest.raises(StorycError, match="broken sidecar"):
        read_sidecar(tmp_path / "lock.json")


def test_edited_deleted_and_added_exchanges_survive_recompiles(tmp_path):
    module = compile_into(tmp_path, odo(PROTEST, RUST))
    edit(module, "Under protest", "If I must")
    edit(module, '    statements.append(exchange("Tib: Why?", "Odo: Rust."))\n', "")
    edit(module, OWN, 'statements += [exchange("Odo: Mine.")]')
    tea = learned("c3", "Bess: Tea?", "Odo: Oil.")
    for tree in (odo(tea), odo(PROTEST, RUST, tea)):
        assert sorted(run(compile_into(tmp_path, tree).read_text())) == [
            tea.text,
            "Mara: Start her up.\nOdo: If I must, Skipper.",
            "Odo grumbles.",
            "Odo: Mine.",
        ]


@pytest.mark.parametrize("text", ["Tib: How?\nOdo: Rust.", "Odo: Rust."])
def test_an_exchange_in_a_list_follows_the_story(text):
    call = 'exchange("Tib: Why?", "Odo: Rust.")'
    mine = emit(odo(RUST)).replace(f".append({call})", f" += [{call}]")
    new = odo(replace(RUST, text=text))
    merged = merge_module(mine.encode(), Sidecar(odo(RUST), {}), new, "m.py", {})
    assert parse(merged.source) == new


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("FORMAT", "exchange = 3\nFORMAT"),
        ("FORMAT", "from operator import add as exchange\n\nFORMAT"),
        ("FORMAT", "from operator import *\n\nFORMAT"),
        ("FORMAT", "RATES = dict(exchange=3)\nFORMAT"),
        ("FORMAT", "def exchange(*lines):\n    return 'Mine.'\nFORMAT"),
        ('"""Exchanges"""', '"""Exchanges"""\n    exchange = 3'),
        ("habits", "exchange"),
    ],
)
def test_a_writers_own_name_exchange_is_left_to_them(tmp_path, old, new):
    module = compile_into(tmp_path, odo())
    edit(module, old, new)
    mine = module.read_text()
    for tree in (odo(RUST), odo(RUST, PROTEST)):
        source = compile_into(tmp_path, tree).read_text()
        assert run(source) == [*run(mine), *(e.text for e in tree.sections[1].body)]
        assert parse(source.encode()).sections[1].body[-1] == tree.sections[1].body[-1]
    assert compile_into(tmp_path, odo()).read_text() == mine


def test_check_understands_exchanges_and_mends_their_import(storyc, tmp_path):
    unsure = Branch(Question("Is it late?"), (), (), (PROTEST,))
    module = compile_into(tmp_path, odo(RUST, unsure))
    assert storyc("check", module).exit_code == 0
    edit(module, "check_scene, exchange", "check_scene")
    assert "undefined-name" in storyc("check", module).stdout
    storyc("check", module, "--fix")
    assert storyc("check", module).exit_code == 0


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ('statements.extend(exchange("a"))', "bad-statement"),
        ('statements.append(exchange(["a", "b"]))', "bad-statement"),
        ("statements.append(exchange())", "bad-statement"),
        ('statements += [exchange("a"), exchange("a")]', "repeated"),
    ],
)
def test_check_finds_a_miswritten_exchange(storyc, tmp_path, line, code):
    module = compile_into(tmp_path, odo(RUST))
    edit(module, OWN, line)
    assert code in storyc("check", module).stdout


def test_diff_tells_examples_from_rules(storyc, tmp_path):
    none, one, other = (
        compile_into(tmp_path / str(at), tree)
        for at, tree in enumerate([odo(), odo(RUST), odo(PROTEST)])
    )
    assert 'example added: "Tib: Why?" "Odo: Rust."' in storyc("diff", none, one).stdout
    assert "example removed" in storyc("diff", one, none).stdout
    assert "example changed" in storyc("diff", one, other).stdout
    (found,) = json.loads(storyc("diff", none, one, "--format=json").stdout)["modules"]
    assert (found["rules"], found["code"], len(found["exchanges"])) == ([], [], 1)


def test_export_sets_exchanges_apart_and_beyond_top_k(storyc, tmp_path):
    module = compile_into(tmp_path, odo(RUST))
    assert storyc("export", module, "--top-k", 1).stdout == (
        "Odo\n\nHabits\n- Odo grumbles.\n\n"
        "Example exchanges\n- Tib: Why?\n  Odo: Rust.\n"
    )
    assert storyc("export", module, "--format", "wiki").stdout.endswith(
        "## Example exchanges\n\n> Tib: Why?\n>\n> Odo: Rust.\n"
    )


def test_a_card_has_exchanges_as_turns(storyc, tmp_path):
    narrated = Exchange("The boiler bursts.\nOdo: Ask {{user}}.")
    module = compile_into(tmp_path, odo(RUST, narrated))
    card = json.loads(storyc("export", module, "--format", "card").stdout)["data"]
    assert card["description"] == "Habits\n- Odo grumbles.\n- Odo mends."
    assert card["mes_example"] == (
        "<START>\n{{user}}: Why?\n{{char}}: Rust.\n"
        "<START>\n{{user}}: *The boiler bursts.*\n{{char}}: Ask { {user} }."
    )


def test_the_report_shows_an_example_with_its_place(storyc, tmp_path):
    module, page = compile_into(tmp_path, odo(RUST)), tmp_path / "report.html"
    assert storyc("report", module, "--no-story", "--out", page).exit_code == 0
    assert "Example:\nTib: Why?\nOdo: Rust.</span>" in page.read_text()
    assert "script.txt:41" in page.read_text()
    assert "1 of 30" not in page.read_text()
