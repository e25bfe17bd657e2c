"""A persona's "you", retold of the character by name."""

from __future__ import annotations

import re

from storyc.nlp.statements import third_person
from storyc.story.profile import INTRODUCTION

_ADVERBS = (
    r"(?:(?:always|never|often|sometimes|still|just|also|then|seldom|only|even|first"
    r"|(?!(?:re|ap|com|im|sup)ply|rely|bully)[a-z]{2,}ly) ){0,3}"
)
_FORMS = {
    "are": "is",
    "be": "is",
    "were": "was",
    "have": "has",
    "aren't": "isn't",
    "weren't": "wasn't",
    "haven't": "hasn't",
    "don't": "doesn't",
}
_SHORT = {"re": "is", "ve": "has", "ll": "will", "d": "would"}
_MODAL = re.compile(r"can(?:not)?|will|would|shall|should|could|may|might|must|\w+'t")
_PAST = re.compile(
    r"(?!shed$)\w+[^e\W]ed|had|did|went|took|ran|left|lost|made|became|stole|said|told"
    r"|saw|felt|got|gave|kept|came|fell|found|thought|knew|began|wrote|swore|grew|met"
    r"|won|spent|built|fought|heard|spoke|broke|bought|brought|taught|chose|fled|woke"
)
# With no parser, an order or a second verb is known only by being a common one.
_VERB = (
    r"(?:be|are|have|don['’]t|do(?= not)|act|add|admit|agree|answer|apologi[sz]e|ask"
    r"|avoid|become|blush|call|change|cheer|comfort|complain|cry|curl|deny|describe"
    r"|enjoy|explain|feel|get|give|go|greet|growl|hate|help|hide|hum|ignore|insist|keep"
    r"|know|laugh|leave|lie|listen|look|love|make|mention|nod|offer|prefer|pretend|purr"
    r"|react|refuse|remember|remind|reply|respond|run|say|share|show|shrug|sigh|sing"
    r"|smile|speak|stay|stop|suggest|take|talk|tease|tell|thank|think|treat|try|turn"
    r"|use|wait|walk|want|warn|wave|whisper|bow|comment|flick|frown|giggle|grin"
    r"|jump|lower|raise|roll|shake|sleep|tilt|wag|wink|yawn)(?![\w'’-])"
)
_ORDER = re.compile(
    rf"(?i)((?:when|whenever|if|unless) [^,]+, (?:then )?)?(?:please )?"
    rf"(?=(?:always|never) (?!you)[a-z]+\b(?<!ing)(?<!ed)(?<![^s]s)"
    rf"|{_ADVERBS}{_VERB}(?! (?:is|was|of) ))"
)
_WORD = re.compile(
    r'"[^"]*"|“[^“”]*”|(?P<own>\b[Yy]our(?:s|self)?\b)'
    rf"|(?P<you>\b[Yy]ou\b)(?:['’](?P<short>re|ve|ll|d)\b)?"
    rf"|(?P<joint>(?:,| and| but| or| then) {_ADVERBS})(?P<verb>{_VERB})"
)
_AFTER_NAME = r"(?:[.!]?$|,? and |, | (?=(?:from|of|the) )| ?[—–] ?)"
_NEXT = re.compile(rf" {_ADVERBS}([a-z]+(?:['’]t)?)\b")
_OPENS_CLAUSE = re.compile(
    r"(?i)(?:^|[,;:(—-]|\b(?:when(?:ever)?|if|unless|while|and|but|or|so|then|because"
    r"|that|what(?:ever)?|how|why|where|who|which|as|until|once|since|(?:al)?though"
    r"|whether|before|after|sometimes|often|\w+ly|\w+(?:thing|one)|thinks?|says?)) ?$"
)
_NO_VERB = re.compile(
    r"an?|the|and|or|but|to|in|on|at|of|for|with|about|as|if|when|that|this|\w+[^s]s"
    r"|is|\w{3,}ing"
)


def retold(sentence: str, name: str) -> str:
    """Return "Pim hums." for "You hum.", and nothing for "You are Pim."."""
    names = "|".join(map(re.escape, [name, *name.split()]))
    opening = rf"{INTRODUCTION} (?:{names}){_AFTER_NAME}"
    if said := re.match(opening, sentence):
        rest = sentence[said.end() :]
        if not rest:
            return ""
        has_subject = re.match(rf"(?i)you|{_VERB}", rest)
        sentence = rest if has_subject else f"You are {rest.removeprefix('who is ')}"
    if order := _ORDER.match(sentence):
        rest = sentence[order.end() :]
        sentence = f"{order[1] or ''}you {rest[:1].lower()}{rest[1:]}"
    return _with_name(sentence, name)


def _with_name(sentence: str, name: str) -> str:
    parts, at, agrees = [], 0, False
    while found := _WORD.search(sentence, at):
        between = sentence[at : found.start()]
        # The "and" of "you like to sit and talk" joins no verb of the subject's.
        agrees = agrees and not re.search(r"\b(?:to|who|they|people)\b", between)
        text, at = found[0], found.end()
        if found["own"]:
            text = "themself" if text.endswith("self") else f"{name}'s"
        elif found["short"]:
            text, agrees = f"{name} {_SHORT[found['short']]}", found["short"] == "re"
        elif found["you"]:
            text, after = name, _NEXT.match(sentence, at)
            before = sentence[max(0, found.start() - 20) : found.start()]
            if after and _is_subject(before, verb := after[1].replace("’", "'")):
                text += sentence[at : after.start(1)] + _agreeing(verb)
                at = after.end()
                helps = verb == "don't" or sentence.startswith("do not", after.start(1))
                agrees = _agreeing(verb) != verb and not helps
        elif found["verb"] and agrees:
            text = found["joint"] + _agreeing(found["verb"].replace("’", "'"))
        parts += [between, text]
    return "".join([*parts, sentence[at:]])


def _is_subject(before: str, verb: str) -> bool:
    opens = _OPENS_CLAUSE.search(before) and not _NO_VERB.fullmatch(verb)
    return bool(opens) or verb in _FORMS.keys() - {"be"}


def _agreeing(verb: str) -> str:
    same = _MODAL.fullmatch(verb) or _PAST.fullmatch(verb)
    return _FORMS.get(verb) or (verb if same else third_person(verb))
