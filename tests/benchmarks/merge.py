"""Judge random merges: `python -m tests.benchmarks.merge CASES [branches]`."""

import json
import sys
from collections import Counter

from tests.module.merging.branches import play_branches
from tests.module.merging.oracle import ROUNDS, play


def measure(cases=10_000):
    """Recompile `cases` times, in histories of a few rounds, and count what happens."""
    events, faults = Counter(), []
    for seed in range(cases // ROUNDS):
        for happened in play(seed):
            events += happened
            for fault in (f"{seed}: {kind}" for kind in happened if "fault" in kind):
                print(fault, file=sys.stderr)
                faults.append(fault)
    return {
        "cases": cases // ROUNDS * ROUNDS,
        "with_edits_and_a_story_change": events["merges"],
        "with_a_conflict": events["conflicts"],
        "conflict_rate": events["conflicts"] / events["merges"],
        "faults": faults,
    }


def measure_branches(cases=2_000):
    """Join `cases` pairs of branches, and count what happens."""
    events, faults = Counter(), []
    for seed in range(cases):
        events += (happened := play_branches(seed))
        for fault in (f"{seed}: {kind}" for kind in happened if "fault" in kind):
            print(fault, file=sys.stderr)
            faults.append(fault)
    return {
        "cases": cases,
        "with_git_markers": events["markers"],
        "with_a_conflict": events["conflicts"],
        "faults": faults,
    }


if __name__ == "__main__":
    which = measure_branches if sys.argv[2:] == ["branches"] else measure
    print(json.dumps(which(int(sys.argv[1])), indent=2))
