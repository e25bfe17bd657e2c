"""Pool what `storyc probes score --out` wrote for several characters.

`python -m tests.benchmarks.probing SCORES.json...` prints each mode's mean over the
probes, and the arc mode's lead.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from storyc.evaluate.probes.marks import AnsweredProbe, MarkedAnswer, Marks
from storyc.evaluate.probes.probe import ProbeKind
from storyc.evaluate.table import with_interval


def pooled(paths):
    sittings = defaultdict(list)
    for path in paths:
        for mode, found in json.loads(Path(path).read_bytes())["modes"].items():
            for each in found["probes"]:
                answers = tuple(MarkedAnswer(**answer) for answer in each["answers"])
                kind = ProbeKind(each["kind"])
                sittings[mode].append(AnsweredProbe(kind, "", answers, each["ptf"]))
    return {mode: Marks(mode, tuple(each)) for mode, each in sittings.items()}


if __name__ == "__main__":
    marks = pooled(sys.argv[1:])
    print(f"{len(marks['arc'].sittings)} probes")
    for mode, each in marks.items():
        kinds = ", ".join(f"{x} {each.mean(kind=x):.1f}" for x in each.kinds)
        lead = with_interval(marks["arc"].lead_over(each), "+.1f")
        print(f"{mode:11}{each.mean():.1f}  arc leads by {lead}  ({kinds})")
