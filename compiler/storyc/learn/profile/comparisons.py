"""Tests of game variables, as writers word them: "trust is 3 or more"."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from storyc.guards import Variable
from storyc.learn.profile.odds import NUMBER, number_in
from storyc.nlp.language import is_function_word
from storyc.tree import Path
from storyc.variables import Comparison, Value

MARKER = r"\b(?i:whenever|when|if|unless|while|as long as|once|until|after)\b"

_NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)*"
_WORDS = {
    ">=": "≥|is at least|is no less than|reaches|has reached",
    "<=": "≤|is at most|is no more than",
    "!=": "≠|is not|isn['’]t",
    "==": "=|equals|is equal to|is exactly",
    ">": "is (?:more|greater|higher) than|is above|is over|exceeds",
    "<": "is (?:less|fewer|lower) than|is below|is under",
}
_SIGNS = "|".join(f"{sign}|{words}" for sign, words in _WORDS.items())
_TEST = re.compile(
    rf"(?P<not>not )?`?\$?(?P<name>{_NAME})`?(?: ?(?P<sign>{_SIGNS}|is) ?"
    rf"(?P<value>(?P<number>-?(?:\d{{1,15}}(?:\.\d{{1,6}})?|zero|{NUMBER}))(?!\w)"
    rf"""|"[^"]*"|“[^”]*”|'[^']*'|{_NAME})`?"""
    r"(?: or (?:(?P<more>more|higher|above|over)|(?P<less>less|fewer|lower|below)))?)?"
    r"(?=[,:;.!]|$| (?:and|or|then|[Ss]?[Hh]e|[A-Z]\w*|when|if|unless)\b)"
)
_JOINT = re.compile(" (and|or) ")
_TRUTHS = {"true": True, "false": False}


@dataclass(frozen=True)
class StatedTests:
    """A run of tests in a sentence."""

    cases: tuple[Path, ...]
    """The ways for it to hold. No two hold at once."""
    end: int


def tests_at(text: str, at: int, known: Mapping[str, Value]) -> StatedTests | None:
    """Read the tests that start here. Raise ValueError for one that is unsound."""
    steps: Path = ()
    joints, end = list[str](), at
    while (found := _TEST.match(text, at)) and (step := _step(found, known)):
        steps, end = steps + step, found.end()
        if not (joint := _JOINT.match(text, end)):
            break
        joints.append(joint[1])
        at = joint.end()
    if not steps:
        return None
    if "or" not in joints:
        return StatedTests((steps,), end)
    if "and" in joints or len(joints) == len(steps):
        raise ValueError(
            "mixes “or” with other conditions. Give each case a sentence of its own"
        )
    cases = (
        (*((guard, not yes) for guard, yes in steps[:place]), step)
        for place, step in enumerate(steps)
    )
    return StatedTests(tuple(cases), end)


def refuse_stray_test(text: str, known: Mapping[str, Value]) -> None:
    """Raise ValueError if a test is left, which a checker would be asked about."""
    for found in re.finditer(rf"({_NAME})`? ?(?:[<>!=]=|[≥≤≠]|[<>=](?= ?-?\d))", text):
        if found[1] in known or re.search(MARKER, text[: found.start()]):
            raise ValueError(_how(found[1], known))
    marker = re.search(MARKER, text)
    for space in re.compile(" ").finditer(text, marker.end()) if marker else ():
        test = _TEST.match(text, space.end())
        if test and test["name"] in known and _is_plain_test(test):
            raise ValueError(_how(test["name"], known))


def _how(name: str, known: Mapping[str, Value]) -> str:
    if name not in known:
        return (
            f"tests “{name}”, which is no game variable. Declare it under [variables] "
            f"in storyc.toml, with its default, as in {name} = 0"
        )
    kind = _kind(known[name])
    example = {bool: "is true", str: 'is "north"', float: ">= 3"}[kind]
    return (
        f"tests the game variable “{name}” in words that storyc cannot read. Start "
        f"with the test, as in “When {name} {example}, …”"
    )


def _is_plain_test(found: re.Match[str]) -> bool:
    """Whether these words could hardly be about the scene."""
    name, sign, value = found["name"], found["sign"] or "", found["value"] or ""
    if sign and not sign[0].isalpha():
        return True
    exact = found["number"] or value.lower() in _TRUTHS
    # "If it is true" and "when Tib is twelve" are prose.
    return bool(exact) and name.islower() and not is_function_word(name)


def _step(found: re.Match[str], known: Mapping[str, Value]) -> Path:
    name, written, yes = found["name"], found["value"], not found["not"]
    if name not in known:
        if _is_plain_test(found):
            raise ValueError(_how(name, known))
        return ()
    kind = _kind(known[name])
    if not written:
        return ((Variable(Comparison(name)), yes),) if kind is bool else ()
    signs = (s for s, x in _WORDS.items() if re.fullmatch(f"{s}|{x}", found["sign"]))
    sign = ">=" if found["more"] else "<=" if found["less"] else next(signs, "==")
    if kind is float or sign in ("==", "!="):
        if written in known and _kind(known[written]) is kind:
            return ((Variable(Comparison(name, sign, other=written)), yes),)
        if kind is bool and written.lower() in _TRUTHS:
            same = _TRUTHS[written.lower()] == (sign == "==")
            return ((Variable(Comparison(name)), yes == same),)
        if kind is str and not found["number"]:
            text = written[1:-1] if written[0] in "\"“'" else written
            return ((Variable(Comparison(name, sign, text)), yes),)
        if kind is float and found["number"]:
            size = number_in(written.lstrip("-")) * (-1 if written[0] == "-" else 1)
            value = int(size) if size == int(size) else size
            return ((Variable(Comparison(name, sign, value)), yes),)
    raise ValueError(_how(name, known))


def _kind(value: Value) -> type:
    return float if type(value) is int else type(value)
