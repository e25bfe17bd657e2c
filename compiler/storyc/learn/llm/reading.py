"""Having a model read the script, and propose what is true of a character."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from storyc.clauses import acted_last, clause_among
from storyc.learn.llm.ledger import Candidate, Fate, Gate, Kind, Ledger
from storyc.learn.llm.script import CharacterScript, Window
from storyc.llm import Chat, Prompt, render
from storyc.llm.schemas import NUMBER, checked, fields, listed, words
from storyc_runtime.words import subjects_in

# What a window of `_FULL_BYTES` or more may give. A smaller one gives its share.
_ASKED = {
    "self": 6,
    "subjects": 16,
    "facts": 60,
    "voice": 4,
    "traits": 3,
    "rules": 18,
    "decoys": 4,
}
_FULL_BYTES = 24_000
_FEWEST_ASKED = 2
_FULL_REPLY_TOKENS = 7_000
# What one reading may add, from all its windows. Each is tested on every line.
_MOST = {Kind.SELF: 6, Kind.VOICE: 4, Kind.TRAIT: 3, Kind.RULE: 24}
# A reply is cut at a field's limit, so a sentence that reaches it is not whole.
LONGEST = 300
_KNOWN_SHARE = 0.3

_SAID = {"text": words(LONGEST), "lines": listed(NUMBER, 8)}
_STATEMENTS = listed(fields(**_SAID), 40)
_GATE = {"question": words(LONGEST), "clause": words(LONGEST)}
_SUBJECT = fields(name=words(60), words=listed(words(30), 14), facts=_STATEMENTS)
_READING = fields(
    self=_STATEMENTS,
    subjects=listed(_SUBJECT, 40),
    voice=_STATEMENTS,
    traits=_STATEMENTS,
    rules=listed(fields(after=words(80), **_GATE, **_SAID, goal=words(200)), 40),
    false_facts=listed(words(LONGEST), 6),
    false_habits=listed(words(LONGEST), 6),
)
_CHOICE = fields(keep=listed(NUMBER, 10_000))


def fullness(script: CharacterScript, window: Window) -> float:
    """Return how much of a whole reading a window can give, from 0 to 1."""
    # In a short context, the reply has to fit too.
    return min(1.0, script.size(window) / _FULL_BYTES, script.room / _FULL_BYTES / 1.4)


def reading_prompt(script: CharacterScript, window: Window, ledger: Ledger) -> Prompt:
    """Return the request for one window's candidates."""
    share = fullness(script, window)
    standing = [each for each in ledger.candidates if each.fate is not Fate.REJECTED]
    known = [each.in_words for each in standing if each.kind is not Kind.FACT]
    known += (f"Subject: {x.subject}" for x in standing if x.kind is Kind.FACT)
    return render(
        "read_script",
        _READING,
        int(_FULL_REPLY_TOKENS * max(share, 0.25)),
        name=script.name,
        narrates=script.narrates,
        script=map(script.line, window),
        most={k: max(_FEWEST_ASKED, math.ceil(n * share)) for k, n in _ASKED.items()},
        goals=ledger.goals,
        known=next(parted(list(dict.fromkeys(known)), script.room * _KNOWN_SHARE), ()),
    )


def read(
    chat: Chat, script: CharacterScript, windows: Sequence[Window], ledger: Ledger
) -> list[tuple[Window, list[Candidate]]]:
    """Return the new candidates of each window that got a usable reply."""
    prompts = [reading_prompt(script, window, ledger) for window in windows]
    replies = chat.ask_each(prompts, _checked)
    taken = {each.in_words for each in ledger.candidates if each.fate != Fate.REJECTED}
    found: list[tuple[Window, list[Candidate]]] = []
    for window, reply in zip(windows, replies, strict=True):
        if reply is not None:
            found.append((window, []))
            for each in _candidates(script, len(window), reply, ledger):
                if is_sentence(each.text) and each.in_words not in taken:
                    taken.add(each.in_words)
                    each.since = len(ledger.readings)
                    found[-1][1].append(each)
    every = [
        each for _, some in found for each in some if each.cites and not each.decoy
    ]
    best = _chosen(chat, script, every) if len(found) > 1 else every
    counts: Counter[Kind] = Counter()
    dropped = set(map(id, every))
    for each in best:
        counts[each.kind] += 1
        if counts[each.kind] <= _MOST.get(each.kind, len(best)):
            dropped.discard(id(each))
    return [(w, [x for x in some if id(x) not in dropped]) for w, some in found]


def is_sentence(text: str) -> bool:
    """Whether a model's words can stand in a module. A weak one may give "..."."""
    return len(text) < LONGEST and text.isprintable() and any(map(str.isalpha, text))


def gate_from(script: CharacterScript, reply: dict[str, Any]) -> Gate | None:
    """Return the gate that a reply words, if it does."""
    question, clause = reply["question"], reply["clause"].removeprefix("If ")
    if not is_sentence(question):
        return None
    worded = clause.rstrip(",.") if is_sentence(clause) else ""
    return Gate(question=question, clause=worded or clause_among(question, script.cast))


def parted(texts: Sequence[str], room: float) -> Iterator[Sequence[str]]:
    """Yield the texts in runs of at most so many bytes."""
    start, used = 0, 0
    for at, text in enumerate(texts):
        used += len(text.encode()) + 16
        if used > room and at > start:
            yield texts[start:at]
            start, used = at, len(text.encode())
    yield from [texts[start:]] if texts else ()


def _checked(reply: dict[str, Any]) -> Any:
    """Check a reading. A model that is not held to the schema leaves out what is ""."""
    if isinstance(rules := reply.get("rules"), list):
        blank = dict.fromkeys(("after", "goal", *_GATE), "")
        reply = {**reply, "rules": [blank | x for x in rules if isinstance(x, dict)]}
    return checked(_READING, reply)


def _candidates(
    script: CharacterScript, lines: int, reply: dict[str, Any], ledger: Ledger
) -> Iterator[Candidate]:
    def made(kind: Kind, said: dict[str, Any], **more: Any) -> Candidate:
        real = any(1 <= number <= lines for number in said["lines"])
        return Candidate(kind=kind, text=said["text"], cites=real, **more)

    for kind, key in (Kind.SELF, "self"), (Kind.VOICE, "voice"), (Kind.TRAIT, "traits"):
        yield from (made(kind, said) for said in reply[key])
    own = subjects_in(script.name)
    for subject in reply["subjects"]:
        # A word that says nothing, or the character's name, would open it every time.
        cues = (word.strip('“”"') for word in subject["words"])
        unquoted = (word for word in cues if set(word).isdisjoint('“”"'))
        about = [word for word in unquoted if subjects_in(word) not in ([], own)]
        for said in subject["facts"] if about and is_sentence(subject["name"]) else ():
            yield made(Kind.FACT, said, subject=subject["name"], words=about)
    for rule in reply["rules"]:
        gates = list(filter(None, [gate_from(script, rule)]))
        if (who := rule["after"]) in script.cast:
            gates.insert(0, Gate(question=acted_last(who), clause=f"{who} acted last"))
        goal = rule["goal"] if rule["goal"] in ledger.goals else ""
        if gates and (not who or who in script.cast):
            yield made(Kind.RULE, rule, gates=gates, subject=goal)
    # A model that gives no decoys must not get its judge off the test.
    for kind, texts, spare in (
        (Kind.FACT, reply["false_facts"], "once owned a salt mine in Peru"),
        (Kind.TRAIT, reply["false_habits"], "speaks in rhyming couplets about cheese"),
    ):
        for text in texts or [f"{script.name} {spare}."]:
            yield Candidate(kind=kind, text=text, decoy=True)


def _chosen(
    chat: Chat, script: CharacterScript, every: list[Candidate]
) -> list[Candidate]:
    """Have the model drop what several windows said twice, and put the best first."""
    # Like stands beside like, in case the list has to be parted.
    every = sorted(every, key=lambda each: (each.kind, each.subject.casefold()))
    by_words = {each.in_words: each for each in every}
    runs = list(parted(list(by_words), script.room))
    prompts = [
        render(
            "choose_statements",
            _CHOICE,
            4 * len(run) + 50,
            name=script.name,
            statements=run,
        )
        for run in runs
    ]
    replies = chat.ask_each(prompts, partial(checked, _CHOICE))
    return [
        by_words[run[number - 1]]
        for run, reply in zip(runs, replies, strict=True)
        for number in dict.fromkeys(reply["keep"] if reply else range(1, len(run) + 1))
        if 1 <= number <= len(run)
    ]
