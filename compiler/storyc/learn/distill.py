"""Training a small checker on a teacher's recorded answers."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from storyc.errors import StorycError
from storyc.nlp.checker import LocalChecker
from storyc.nlp.conditions import Recogniser
from storyc.nlp.distilled import is_free_form
from storyc.nlp.distilled_features import READING, WIDTH, Features, Row
from storyc.nlp.distilled_folder import AnswerHead, weights_to_replace, write_heads
from storyc.nlp.lessons import ACTIONS, ANSWERS, SCENES, VERDICTS, Lesson, Lessons
from storyc.nlp.lexicon import load_lexicon
from storyc.nlp.statements import StatementJudge
from storyc.progress import Progress, silent

ASKED = {SCENES: "questions", ACTIONS: "statements"}
# With less, what is held out is a single question or a handful of answers.
FEWEST_ANSWERS = 40
FEWEST_ASKED = 8
# One question in this many is held out. The rest choose the penalty in as many folds.
PARTS = 4
# scikit-learn's C, from a head that hardly leaves the commonest answer to a free one.
_FREEDOMS = (0.1, 1.0, 10.0, 100.0)
_HOW_TO_TEACH = "Answers are recorded when a model is the --judge of storyc compile."


@dataclass(frozen=True)
class Agreement:
    """How many of the teacher's held-out answers each checker gave too."""

    trained_on: int
    held_out: int
    held_out_asked: int
    """How many questions or statements those answers are to."""
    distilled: int
    local: int
    commonest: int


@dataclass(frozen=True)
class Distillation:
    """The kinds of case that were learned, and why any other was not."""

    agreement: Mapping[str, Agreement]
    untaught: Mapping[str, str]


def distill(
    teacher: str, folder: Path, limit: int, progress: Progress = silent
) -> Distillation:
    """Train on at most `limit` answers of each kind, measure, and save the checker."""
    weights_to_replace(folder)
    lessons = _lessons_of(teacher)
    heads, agreement, untaught = {}, {}, {}
    for kind in ASKED:
        of_kind = (each for each in lessons if each.kind == kind)
        chosen = sorted(of_kind, key=lambda e: _shuffled(e.asked + e.text))[:limit]
        unseen = set(_asked(chosen)[::PARTS])
        train = [each for each in chosen if _wording(each) not in unseen]
        test = [each for each in chosen if _wording(each) in unseen]
        if lack := _lack(kind, chosen, train):
            untaught[kind] = lack
        else:
            heads[kind], agreement[kind] = _learn(kind, train, test, progress)
    if not heads:
        lacks = "; ".join(f"{kind}: {lack}" for kind, lack in untaught.items())
        raise StorycError(
            f"{teacher}: too little to learn from ({lacks}). {_HOW_TO_TEACH}"
        )
    figures = {kind: asdict(each) for kind, each in agreement.items()}
    write_heads(folder, heads, {"teacher": teacher, "agreement": figures})
    return Distillation(agreement, untaught)


def _lessons_of(teacher: str) -> list[Lesson]:
    recorded = Lessons().recorded()
    known = sorted({each.teacher for each in recorded})
    if not known:
        raise StorycError(f"{teacher}: no model's answers are here. {_HOW_TO_TEACH}")
    if teacher not in known:
        raise StorycError(
            f"{teacher}: no answers by this model are here. Give --model one of: "
            f"{', '.join(known)}."
        )
    recogniser = Recogniser(load_lexicon())
    return [
        each
        for each in recorded
        if each.teacher == teacher
        and (each.kind == ACTIONS or is_free_form(each.text, each.asked, recogniser))
    ]


def _shuffled(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _wording(lesson: Lesson) -> str:
    return " ".join(lesson.asked.casefold().split()).rstrip("?.")


def _asked(lessons: Sequence[Lesson]) -> list[str]:
    return sorted(set(map(_wording, lessons)), key=_shuffled)


def _lack(kind: str, lessons: Sequence[Lesson], train: Sequence[Lesson]) -> str | None:
    asked = len(_asked(lessons))
    if len(lessons) < FEWEST_ANSWERS or asked < FEWEST_ASKED:
        return (
            f"{len(lessons)} answers to {asked} {ASKED[kind]}, and it takes "
            f"{FEWEST_ANSWERS} to {FEWEST_ASKED}"
        )
    if len({each.word for each in train}) == 1:
        return f'every answer to train on is "{train[0].word}"'
    return None


def _learn(
    kind: str, train: Sequence[Lesson], test: Sequence[Lesson], progress: Progress
) -> tuple[AnswerHead, Agreement]:
    rows = _read(kind, [*train, *test], progress)
    freedom = max(_FREEDOMS, key=lambda each: _cross_validated(train, rows, each))
    head = _fit(train, rows, freedom)
    commonest = Counter(each.word for each in train).most_common(1)[0][0]
    return head, Agreement(
        trained_on=len(train),
        held_out=len(test),
        held_out_asked=len(_asked(test)),
        distilled=sum(head.word(rows[each]) == each.word for each in test),
        local=_local_agreement(kind, test, progress),
        commonest=sum(each.word == commonest for each in test),
    )


def _read(
    kind: str, lessons: Sequence[Lesson], progress: Progress
) -> dict[Lesson, Row]:
    features, rows = Features(), {}
    for done, each in enumerate(lessons, 1):
        if kind == SCENES:
            rows[each] = features.of_scene(each.text, each.asked, on_disk=True)
        else:
            rows[each] = features.of_action(each.text, each.asked)
        progress(f"Reading {kind}", done, len(lessons))
    return rows


def _cross_validated(
    lessons: Sequence[Lesson], rows: Mapping[Lesson, Row], freedom: float
) -> int:
    asked, right = _asked(lessons), 0
    for part in range(PARTS):
        unseen = set(asked[part::PARTS])
        head = _fit([e for e in lessons if _wording(e) not in unseen], rows, freedom)
        test = (each for each in lessons if _wording(each) in unseen)
        right += sum(head.word(rows[each]) == each.word for each in test)
    return right


def _fit(
    lessons: Sequence[Lesson], rows: Mapping[Lesson, Row], freedom: float
) -> AnswerHead:
    words = [each.word for each in lessons]
    if len(set(words)) == 1:
        return AnswerHead((words[0],), np.zeros((1, WIDTH + 1), dtype="<f4"))
    table = np.array([rows[each] for each in lessons], dtype=float)
    # A whole vector weighs as much as the odds beside it, so that with few answers
    # the head leans on what the NLI model already knows.
    share = np.where(np.arange(WIDTH) % READING, 1 / math.sqrt(READING - 1), 1.0)
    mean, spread = table.mean(axis=0), table.std(axis=0)
    scale = share / np.where(spread > 0, spread, 1.0)
    model = LogisticRegression(C=freedom, max_iter=2000)
    model.fit((table - mean) * scale, words)
    slopes = model.coef_ * scale
    weights = np.c_[slopes, model.intercept_ - slopes @ mean]
    if len(weights) == 1:
        # Of two classes, scikit-learn scores only the second.
        weights = np.r_[np.zeros_like(weights), weights]
    return AnswerHead(tuple(map(str, model.classes_)), weights.astype("<f4"))


def _local_agreement(kind: str, lessons: Sequence[Lesson], progress: Progress) -> int:
    checker, judge, agreed = LocalChecker(), StatementJudge(), 0
    for done, each in enumerate(lessons, 1):
        if kind == SCENES:
            agreed += checker(each.text, each.asked) is ANSWERS[each.word]
        else:
            verdict = judge.verdict(each.name, each.text, each.asked)
            agreed += verdict is VERDICTS[each.word]
        progress(f"Comparing {kind} with the local checker", done, len(lessons))
    return agreed
