from tests.benchmarks.diff import tally, verdicts
from tests.review.diff_mutations import RESPELLINGS


def test_diff_never_says_same_of_modules_that_run_differently():
    cases = list(verdicts(300))
    missed = [c for c in cases if (c["diff"], c["oracle"]) == ("same", "changed")]
    assert missed == []
    for group in tally(cases).values():
        assert group["both_changed"] and group["both_same"]


def test_other_spellings_of_the_same_rules_are_no_change():
    cases = [case for case in verdicts(80, RESPELLINGS) if not case["code"]]
    assert sum(case["old"] != case["new"] for case in cases) > 10
    assert {case["diff"] for case in cases} == {"same"}
