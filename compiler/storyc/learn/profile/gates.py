"""Taking chapters and variables out of a sentence, before anyone else reads it.

What is left may become questions, and go to a model. These never do.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from storyc.learn.profile.comparisons import MARKER, refuse_stray_test, tests_at
from storyc.learn.profile.conditionals import OTHERWISE, is_past
from storyc.learn.profile.odds import stated_chances
from storyc.learn.profile.sentences import ProfileSentence, unquoted
from storyc.learn.profile.times import CHAPTERS, chapters_in, refuse_unplaced_time
from storyc.tree import Path
from storyc.variables import Value

Cases = tuple[Path, ...]

_ALWAYS: Cases = ((),)
# Each "or" doubles a rule at worst.
_MOST_CASES = 16
_TEST_MAY_START = re.compile(rf"(?:\b[Oo]nly )?(?P<marker>{MARKER}) |(?<=\w) and ")
_AFTERWARDS = re.compile(
    r"(?i)(?:^|[;,] (?:but |and )?)(?:after that|afterwards?|from then on|then),? "
)
_PARTS = re.compile(r"; (?:but |and )?|,? but |, and ")
_SEVERAL = "has more conditions than storyc can sort out. Give each a sentence"


def gated(
    groups: Sequence[Sequence[ProfileSentence]], known: Mapping[str, Value], file: str
) -> tuple[list[list[ProfileSentence]], list[str]]:
    """Return the sentences with their gates, and a warning for each one left out."""
    kept, warnings = [], []
    for group in groups:
        parts: list[ProfileSentence] = []
        lost = False
        for sentence in group:
            text = sentence.text
            try:
                if lost and (OTHERWISE.match(text) or _AFTERWARDS.match(text)):
                    raise ValueError("follows a sentence that is left out. Mend that")
                parts += _read(sentence, parts[-1] if parts else None, known)
                lost = False
            except ValueError as problem:
                lost = True
                warnings.append(
                    f"{file}:{sentence.line}: “{sentence.written:.80}” is left out, "
                    f"since it {problem}."
                )
        kept += [parts] if parts else []
    return kept, warnings


def _read(
    sentence: ProfileSentence,
    before: ProfileSentence | None,
    known: Mapping[str, Value],
) -> list[ProfileSentence]:
    text = sentence.text
    plain = unquoted(text)
    turn = OTHERWISE.search(plain) or _AFTERWARDS.search(plain)
    if turn and not turn.start() and before and before.cases != _ALWAYS:
        opposite = _turns_on(before, turn)
        rest = replace(sentence, text=text[turn.end() :]) if opposite else sentence
        above = _negated(before.cases) if opposite else before.cases
        return [_peeled(rest, known, above)]
    if turn and turn.start():
        first = _peeled(replace(sentence, text=f"{text[: turn.start()]}."), known)
        if first.cases != _ALWAYS and _turns_on(first, turn):
            rest = replace(sentence, text=text[turn.end() :])
            return [first, _peeled(rest, known, _negated(first.cases))]
    for cut in _PARTS.finditer(plain):
        halves = f"{text[: cut.start()]}.", text[cut.end() :]
        if all(_may_be_gated(each, known) for each in halves):
            first, second = (_peeled(replace(sentence, text=x), known) for x in halves)
            # The first gate may be a heading's, which covers both halves.
            if any(len(case) > 1 for case in first.cases):
                raise ValueError(_SEVERAL)
            return [first, second]
    return [_peeled(sentence, known)]


def _may_be_gated(text: str, known: Mapping[str, Value]) -> bool:
    return _cut(text, known) is not None


def _turns_on(before: ProfileSentence, turn: re.Match[str]) -> bool:
    """Whether "otherwise" or "after that" means: where the gates before it fail."""
    if turn.re is _AFTERWARDS:
        ends = (g.chapter_edges[:1] == (1,) and yes for g, yes in before.cases[0])
        return all(ends)
    plain = unquoted(before.text)
    return not (re.search(MARKER, plain) or stated_chances(plain))


def _peeled(
    sentence: ProfileSentence, known: Mapping[str, Value], cases: Cases = _ALWAYS
) -> ProfileSentence:
    text = sentence.text
    while cut := _cut(text, known):
        start, end, more = cut
        head, tail = text[:start].rstrip(), text[end:].lstrip()
        if head.lower() in ("", "but", "and"):
            text = re.sub(r"^(?:[,:] ?)?(?:then )?", "", tail)
        else:
            space = " " * (tail[:1] not in ",:;.!")
            text = (head if space else head.rstrip(",")) + space + tail
        cases = _both(cases, more)
        if not re.search(r"\w", text):
            raise ValueError("is a condition alone. End it with a colon, or go on")
    refuse_stray_test(unquoted(text), known)
    refuse_unplaced_time(unquoted(text), is_past(text))
    if text != sentence.text or cases != _ALWAYS:
        text = text[0].upper() + text[1:]
    return replace(sentence, text=text, cases=cases)


def _cut(text: str, known: Mapping[str, Value]) -> tuple[int, int, Cases] | None:
    """Return where a gate stands in the text, and its cases."""
    plain = unquoted(text)
    if time := CHAPTERS.search(plain):
        return *time.span(), (chapters_in(time, is_past(text)),)
    marker = ""
    for lead in _TEST_MAY_START.finditer(plain):
        if lead["marker"]:
            marker, opened = lead["marker"].lower(), lead.end()
        elif not marker or "," in plain[opened : lead.start()]:
            continue
        if not (tests := tests_at(text, lead.end(), known)):
            continue
        goes_on = lead["marker"] and text.startswith(" and ", tests.end)
        denies = marker in ("unless", "until")
        if denies and (goes_on or not lead["marker"]):
            raise ValueError(_SEVERAL)
        cases = _negated(tests.cases) if denies else tests.cases
        if goes_on:
            return lead.end(), tests.end + len(" and "), cases
        return lead.start(), tests.end, cases
    return None


def _both(first: Cases, second: Cases) -> Cases:
    joined = (tuple(dict.fromkeys(a + b)) for a, b in product(first, second))
    cases = tuple(case for case in joined if len(dict(case)) == len(case))
    if not 0 < len(cases) <= _MOST_CASES:
        raise ValueError(_SEVERAL)
    return cases


def _negated(cases: Cases) -> Cases:
    result = _ALWAYS
    for case in cases:
        fails = ((*case[:at], (g, not yes)) for at, (g, yes) in enumerate(case))
        result = _both(result, tuple(fails))
    return result
