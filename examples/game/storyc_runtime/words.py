"""The words of a line that say what it is about."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from .scene import split_address

# Scripts without spaces are read in overlapping pairs of letters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+(?:'[a-z]+)?)"
_ENDING = r"(?<=...)(?:i?es|i?ed|ings?|ers?|ly|(?<![su])s)$"
_OPENINGS = "what|who|why|when|where|which|how|tell me|do you|did you|are you|have you"
_FILLER_WORDS = """
    a about actually after again ago ah all almost already alright also always am an
    and another any anyone anything anyway are around as at away back bad be because
    been before being best better bit both but by came can cannot come could course
    did do does doing done down each eh either else enough er even ever every
    everyone everything exactly feel few fine for from get gets getting give go goes
    going gone gonna good got gotta great guess ha had has have having he hello her
    here hey hi him his hm hmm honestly how huh i if in into is it its just keep
    kind kinda knew know let like little look lot made make many may maybe me mean
    might mine mm more most much must my myself need never nice no not nothing now
    of off oh ok okay on once one only or other our out over own please pretty
    probably put quite rather real really right said same say see seem seems she
    should since so some someone something sorry sort still stuff such sure take
    tell than thank thanks that the their them then there these they thing things
    think this those though thought through time to told too true try uh um up us
    very wait wanna want was way we well went were what whatever when where which
    while who why will with would wow yeah yes yet you your yours yourself
"""
_FILLER = frozenset(_FILLER_WORDS.split())
# What players ask about, before the colon, and the words in which scripts answer.
_ASKED_AS = """
    job living work career profession business employ hire occupation trade: job work
    hire boss shift wage salary employee career shop store business company trade;
    family sibling relative brother sister: family brother sister sis bro twin sibling
    mother father mom dad; parent father mother dad mom mum: father dad papa mother mom
    mum mama parent; child children kid son daughter: child children kid son daughter
    baby; married spouse partner date single: wife husband married wedding girlfriend
    boyfriend date; home live house hometown born: home house live born grew town
    village city apartment flat room; age old: year old age born birthday;
    food eat snack treat meal dish cook: food eat ate delicious tasty hungry breakfast
    lunch dinner bread cake candy sweet soup meat fish fruit cook;
    drink: drink drank tea coffee juice milk beer wine whiskey;
    favorite favourite enjoy hobby fun: favorite favourite love enjoy hobby fond;
    hate dislike annoy: hate dislike annoy stand; afraid fear scare frighten worry:
    afraid fear scare scary frighten terrify worry; dream goal aim hope ambition: dream
    goal aim hope wish someday; instrument: guitar bass drum piano keyboard violin
    flute sing vocal; band group team: band group team crew club; pet animal: pet dog
    cat bird horse animal; school class study subject: school class classroom student
    teacher study lesson grade; money pay cost price prize earn: money pay paid cost
    price cash coin gold dollar pound fund budget; ill sick illness health injury hurt:
    ill sick hurt pain doctor hospital condition accident; die death dead kill: die died
    death dead kill; quit leave fire resign: quit leave left fire resign;
    win won winner: win won winner; lose lost: lose lost; meet met: meet met; buy
    bought sell sold: buy bought sell sold; teach taught learn: teach taught learn;
    name call nickname: name call; weapon fight: weapon sword gun knife bow fight fought
"""


def speech_in(row: str) -> tuple[str, str]:
    """Return a scene line's speaker and words. Narration has no speaker."""
    row = split_address(row)[0]
    found = re.fullmatch(r"([^\W_][\w .'’&-]{0,39}|\?+)(?:: |： ?)(.*)", row)
    if found and len(found[1].split()) <= 4:
        return found[1], found[2]
    return "", row


def is_question(text: str) -> bool:
    """Whether a line asks something, as a player types it: perhaps with no mark."""
    opening = rf"(?i)(?:{_OPENINGS})\b"
    return "?" in text or "？" in text or bool(re.match(opening, text))


def subjects_in(text: str) -> list[str]:
    """Return the stems of the words that carry meaning, each once, in order."""
    found = re.findall(_WORD, text.casefold().replace("’", "'"))
    return [*dict.fromkeys(filter(None, (_stem(a or b) for a, b in found)))]


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    word, _, clipped = word.partition("'")
    if clipped == "t" or word in _FILLER or (len(word) < 2 and word.isalpha()):
        return ""
    # "hated", "hates" and "hate" meet, and so do "running" and "run".
    return re.sub(r"(?<=...)[eiy]$|(?<=..(.))\1$", "", re.sub(_ENDING, "", word))


def kin_of(stem: str) -> list[str]:
    """Return the stems that may answer a question which has this one."""
    return _kin().get(stem, [])


@lru_cache(maxsize=1)
def _kin() -> dict[str, list[str]]:
    groups = (map(subjects_in, each.split(":")) for each in _ASKED_AS.split(";"))
    return {stem: answers for asked, answers in groups for stem in asked}


def usual_words(lines: Sequence[str]) -> int:
    """Return the mean length of some lines, or 0 if words cannot be counted."""
    mean = round(sum(len(line.split()) for line in lines) / (len(lines) or 1))
    # A script without spaces has one word a line.
    return mean if mean > 2 else 0


def subject_question(words: Sequence[str]) -> str:
    """Return the question of whether any of these words has come up."""
    *others, last = (f"“{word}”" for word in words)
    return f"Has {', '.join(others)}{' or ' * bool(others)}{last} come up?"


@lru_cache(maxsize=4096)
def subject_of(question: str) -> list[set[str]]:
    """Return the stems of each word or phrase in a subject's question, if it is one."""
    word = '[“"][^“”"]+[”"]'
    if not re.fullmatch(rf"Has {word}(?:(?:,| or|, or) {word})* come up\?", question):
        return []
    return [set(subjects_in(each) or [each]) for each in re.findall(word, question)]


def has_come_up(scene: str, question: str) -> bool | None:
    """Answer a subject's question from the two newest lines, speakers included."""
    if not (phrases := subject_of(question)):
        return None
    said = _said_in("\n".join(scene.splitlines()[-2:]))
    return any(stems <= said for stems in phrases)


@lru_cache(maxsize=16)
def _said_in(lines: str) -> set[str]:
    return set(subjects_in(lines))
