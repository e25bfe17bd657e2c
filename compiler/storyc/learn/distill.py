"""Training a small checker on a teacher's recorded answers."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.linear_model import LogisticRegression

from storyc.errors import StorycError
from storyc.nlp.checker import LocalChecker
from storyc.nlp.conditions import Recogniser
from storyc.nlp.distilled import is_free_form
from storyc.nlp.distilled_features import READING, WIDTH, Features, Row
from storyc.nlp.distilled_folder import AnswerHead, weights_to_replace, write_heads
from storyc.nlp.lessons import (
    ACTIONS,
    ANSWERS,
    SCENES,
    VERDICTS,
    WORDS,
    Lesson,
    Lessons,
)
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
class Agreed:
    """How often one checker gave the teacher's answer."""

    overall: float
    """With each answer weighed by how often the teacher gives it."""
    balanced: float
    """With each answer weighed alike, so that always saying no earns little."""
    agreed: Mapping[str, int]
    """The count for each of the teacher's answers."""


@dataclass(frozen=True)
class Agreement:
    """How each checker did on the teacher's held-out answers."""

    trained_on: int
    held_out: Mapping[str, int]
    """The count of each answer."""
    held_out_asked: int
    """How many questions or statements those answers are to."""
    distilled: Agreed
    local: Agreed
    commonest: Agreed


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
        of_kind = [each for each in lessons if each.kind == kind]
        chosen = _evenly(of_kind, limit)
        unseen = set(_asked(chosen)[::PARTS])
        train = [each for each in chosen if _wording(each) not in unseen]
        test = [each for each in chosen if _wording(each) in unseen]
        if lack := _lack(kind, chosen, train):
            untaught[kind] = lack
        else:
            rates = Counter(each.word for each in of_kind)
            heads[kind], agreement[kind] = _learn(kind, train, test, rates, progress)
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


def _evenly(lessons: Sequence[Lesson], limit: int) -> list[Lesson]:
    """Take each answer in turn, since a plain sample would have hardly any yes."""
    mixed = sorted(lessons, key=lambda each: _shuffled(each.asked + each.text))
    turns = zip_longest(*([e for e in mixed if e.word == word] for word in WORDS))
    return [each for turn in turns for each in turn if each][:limit]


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
    kind: str,
    train: Sequence[Lesson],
    test: Sequence[Lesson],
    rates: Counter[str],
    progress: Progress,
) -> tuple[AnswerHead, Agreement]:
    rows = _read(kind, [*train, *test], progress)
    freedom = max(_FREEDOMS, key=lambda each: _cross_validated(train, rows, each))
    longest = max(len(each.text.splitlines()) for each in train)
    head = replace(_fit(train, rows, freedom), lines=longest)
    local = _local_words(kind, test, progress)
    if kind == SCENES and "unknown" not in rates:
        # A teacher that lists only the plain yeses gives no for "cannot tell" too.
        local = [word.replace("unknown", "no") for word in local]
    return head, Agreement(
        trained_on=len(train),
        held_out=dict(sorted(Counter(each.word for each in test).items())),
        held_out_asked=len(_asked(test)),
        distilled=_score(test, [head.word(rows[each]) for each in test], rates),
        local=_score(test, local, rates),
        commonest=_score(test, [rates.most_common(1)[0][0]] * len(test), rates),
    )


def _score(
    lessons: Sequence[Lesson], given: Sequence[str], rates: Counter[str]
) -> Agreed:
    taught = Counter(each.word for each in lessons)
    same = Counter(w for e, w in zip(lessons, given, strict=True) if e.word == w)
    shares = [same[word] / taught[word] for word in taught]
    return Agreed(
        overall=fmean(shares, [rates[word] for word in taught]),
        balanced=fmean(shares),
        agreed={word: same[word] for word in sorted(taught)},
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
) -> float:
    asked = _asked(lessons)
    given: dict[Lesson, str] = {}
    for part in range(PARTS):
        unseen = set(asked[part::PARTS])
        head = _fit([e for e in lessons if _wording(e) not in unseen], rows, freedom)
        given |= {e: head.word(rows[e]) for e in lessons if _wording(e) in unseen}
    return _score([*given], [*given.values()], Counter(WORDS)).balanced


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
    model = LogisticRegression(C=freedom, class_weight="balanced", max_iter=2000)
    model.fit((table - mean) * scale, words)
    slopes = model.coef_ * scale
    weights = np.c_[slopes, model.intercept_ - slopes @ mean]
    if len(weights) == 1:
        # Of two classes, scikit-learn scores only the second.
        weights = np.r_[np.zeros_like(weights), weights]
    return AnswerHead(tuple(map(str, model.classes_)), weights.astype("<f4"))


def _local_words(kind: str, lessons: Sequence[Lesson], progress: Progress) -> list[str]:
    checker, judge, words = LocalChecker(), StatementJudge(), []
    word_for = {
        said: word for each in (ANSWERS, VERDICTS) for word, said in each.items()
    }
    for done, each in enumerate(lessons, 1):
        if kind == SCENES:
            words.append(word_for[checker(each.text, each.asked)])
        else:
            words.append(word_for[judge.verdict(each.name, each.text, each.asked)])
        progress(f"Comparing {kind} with the local checker", done, len(lessons))
    return words
