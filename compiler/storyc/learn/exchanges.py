"""Choosing the real exchanges that show a character's voice."""

from __future__ import annotations

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from storyc.learn.frontend import Inputs, Learned
from storyc.learn.origins import Origin
from storyc.learn.reach import Reach, Reaches, all_of
from storyc.learn.recall import is_thought
from storyc.story.storyline import SCENE_LENGTH, Pair
from storyc.tree import Evidence, Exchange, Section, Tally, rules_in

TOPIC = "Exchanges"
# About 350 tokens, which leaves a prompt of 900 room for recall and the scene.
MOST_EXCHANGES = 12
MOST_CHARACTERS = 1300
# So many come from the first chapters, and so many from the first half of what all
# routes share, since later ones are held back from a game that has not come so far.
OPENING = 4
FIRST_HALF = 8
# Then each route has a few of its own, since a character's tone differs by route.
WITH_A_ROUTE = 10
# A reply should show more than a grunt, and a pair should not take the others' room.
FEWEST_WORDS = 4
LONGEST_PAIR = 260
# A habit that one exchange shows counts this much in the next.
SHOWN_ALREADY = 0.5
# The share of its score that an exchange keeps for each earlier one with that partner.
SAME_PARTNER = 0.9
_TOKEN = re.compile(r"[^\W\d_][\w'’-]*|\.\.\.|[…~♪!?]+")


def learn_exchanges(inputs: Inputs) -> Learned:
    """Return exchanges that differ from each other. Last time's keep their places."""
    pairs = [pair for pair in inputs.pairs if _is_usable(pair, inputs.name)]
    # Where nobody else speaks, a line after narration or their own has to serve.
    answers = [pair for pair in pairs if _cue(pair, inputs.name)]
    fit = {_text(pair, inputs.name): pair for pair in reversed(pairs)}
    standing = (rule.statement.text for s in inputs.standing for rule in rules_in(s))
    chosen = {text: fit[text] for text in standing if text in fit}
    weights, reaches = _habits(inputs), Reaches(inputs.story)
    reach = {pair.index: _reach(pair, inputs, reaches) for pair in pairs}
    stages = [*_stages(answers or pairs, reach), (pairs, MOST_EXCHANGES)]
    for pool, most in stages:
        if len(chosen) < most or most == MOST_EXCHANGES:
            texts = {_text(pair, inputs.name): pair for pair in pool[::-1]}
            _fill(chosen, texts, weights, reach, most)
    body = tuple(_exchange(*each, len(inputs.pairs)) for each in chosen.items())
    return Learned((Section(TOPIC, body),) if body else ())


def _stages(
    pairs: Sequence[Pair], reach: Mapping[int, Reach]
) -> Iterator[tuple[Sequence[Pair], int]]:
    """Yield each pool to choose from, and how many exchanges to have after it."""
    shared = [pair for pair in pairs if not reach[pair.index].conditions]
    chapters = sorted({reach[pair.index].chapter for pair in shared})
    stages = [(last, OPENING) for last in chapters]
    stages += [(last, FIRST_HALF) for last in chapters[(len(chapters) - 1) // 2 :]]
    for last, most in stages:
        yield [pair for pair in shared if reach[pair.index].chapter <= last], most
    yield [x for x in pairs if len(reach[x.index].conditions) == 1], WITH_A_ROUTE
    # A whole route goes before a branch within it, which fewer players see.
    depths = {pair.index: max(1, len(reach[pair.index].conditions)) for pair in pairs}
    for depth in sorted(set(depths.values())):
        yield [pair for pair in pairs if depths[pair.index] <= depth], MOST_EXCHANGES


def _reach(pair: Pair, inputs: Inputs, reaches: Reaches) -> Reach:
    cued = "\n" in _text(pair, inputs.name)
    places = pair.index, *inputs.story.places_before(pair.index, int(cued))
    return all_of(*map(reaches.of_action, places))


def _fill(
    chosen: dict[str, Pair],
    pool: dict[str, Pair],
    weights: dict[str, float],
    reach: Mapping[int, Reach],
    most: int,
) -> None:
    tokens = {text: _tokens(pair.action.text) for text, pair in pool.items()}

    def room_at(here: Reach) -> int:
        """Routes that exclude each other never share a prompt, or its room."""
        met = [x for x, pair in chosen.items() if not here.excludes(reach[pair.index])]
        return MOST_CHARACTERS - sum(map(len, met)) if len(met) < most else 0

    while True:
        rooms = {x: room_at(x) for x in {reach[pair.index] for pair in pool.values()}}
        shown = Counter(t for p in chosen.values() for t in _tokens(p.action.text))
        partners = Counter(_partner(pair) for pair in chosen.values())
        scores = {
            text: sum(weights.get(t, 0) * SHOWN_ALREADY ** shown[t] for t in own)
            / math.sqrt(len(text))
            * SAME_PARTNER ** partners[_partner(pool[text])]
            for text, own in tokens.items()
            if len(text) <= rooms[reach[pool[text].index]]
            and _is_apart(pool[text], list(chosen.values()))
        }
        if not scores:
            return
        best = max(scores, key=lambda text: (round(scores[text], 9), -pool[text].index))
        chosen[best] = pool[best]


def _habits(inputs: Inputs) -> dict[str, float]:
    """Weigh each word and mark by how far it is this character's, and how usual."""
    name, last = inputs.name, max((p.index for p in inputs.pairs), default=0)
    others = [
        action.text
        for action in inputs.story.actions[:last]
        if action.performers and name not in action.performers
    ]
    own = Counter(t for pair in inputs.pairs for t in _tokens(pair.action.text))
    theirs = Counter(token for text in others for token in _tokens(text))
    ratio = (len(others) + 1) / (len(inputs.pairs) + 1)
    return {
        token: math.log(count) * max(0, math.log(count * ratio / (theirs[token] + 2)))
        for token, count in own.items()
    }


def _tokens(text: str) -> list[str]:
    return list(dict.fromkeys(_TOKEN.findall(text.lower())))


def _is_usable(pair: Pair, name: str) -> bool:
    text, whole = pair.action.text, _text(pair, name)
    worded = len(text.split()) >= FEWEST_WORDS or not text.isascii()
    # A game fills in {a variable} and [a name], and a model would copy the brackets.
    plain = not re.search(r"[{\[]", whole) and not is_thought(pair.action)
    alone = len(pair.action.performers) == 1 or not pair.action.spoken
    return worded and plain and alone and len(whole) <= LONGEST_PAIR


def _is_apart(pair: Pair, chosen: Sequence[Pair]) -> bool:
    return all(
        abs(pair.index - other.index) > SCENE_LENGTH // 2
        and pair.action.text != other.action.text
        for other in chosen
    )


def _partner(pair: Pair) -> tuple[str, ...]:
    return pair.scene[-1].performers if pair.scene else ()


def _cue(pair: Pair, name: str) -> bool:
    """Whether the line before is someone else's, and says something."""
    others = _partner(pair) and name not in _partner(pair)
    return bool(others) and any(map(str.isalpha, pair.scene[-1].text))


def _text(pair: Pair, name: str) -> str:
    before = [each for each in pair.scene[-1:] if name not in each.performers]
    return "\n".join(each.in_scene for each in (*before, pair.action))


def _exchange(text: str, pair: Pair, lines: int) -> Exchange:
    action, digest = pair.action, hashlib.sha256(text.encode()).hexdigest()[:12]
    source = action.source
    behaviour = f"{Origin.EXCHANGES}:{digest}"
    return Exchange(
        text, None, Evidence(behaviour, Tally(1, lines), Tally(), (source,))
    )
