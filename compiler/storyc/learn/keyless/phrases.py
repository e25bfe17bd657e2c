"""Picking the things, people and turns of phrase out of a line of English."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from storyc.nlp.language import is_function_word, word_list
from storyc.nlp.scene import Line

_WORD = r"[^\W\d_](?:[\w'’-]*\w)?"
_THING = re.compile(
    rf"\b([Tt]he|[Hh]is|[Hh]er|[Tt]heir|[Mm]y|[Oo]ur|[Yy]our|[Aa]n?)"
    rf"(?=((?: {_WORD}){{1,4}}))"
)
_PROPER = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b(?![-\w])")
_CLAUSE = re.compile(r"[^.,;:!?…—–()\[\]\"“”~♪☆。、！？「」«»¿¡]+\??")
_ADDRESS = re.compile(
    rf", ((?:(?:Mrs?|Ms|Dr)\. |Miss |Master |my |old |little |young )?{_WORD})"
    r"(?=[.!?…~]|$)"
    rf"|\b([A-Z][\w-]*-[A-Za-z]+|(?:(?:Mrs?|Ms|Dr)\.|Miss|Master) [A-Z]\w+)\b"
)
_STAMMER = re.compile(r"\b(\w{1,2})-(?=\1)", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{3,}(?![\w'’-])")
LONGEST_CATCHPHRASE = 6


def things(line: Line) -> Iterator[tuple[str, str]]:
    """Yield each noun phrase as its determiner and the rest: "his", "glider"."""
    for determiner, following in _THING.findall(line.text):
        words: list[str] = []
        for word in following.split():
            if is_function_word(word) or (
                words and words[-1].istitle() > word[0].isupper()
            ):
                break
            words.append(word)
        if words and _ends_in_noun(words):
            yield determiner.lower(), " ".join(words)


def _ends_in_noun(words: list[str]) -> bool:
    last = words[-1]
    verb_endings = ("ly", "ed", "ing") if len(words) > 1 else ("ly", "ed")
    return not (
        last.lower().removesuffix("s") in word_list("vague")
        or last.endswith(("'s", "’s"))
        or (last.islower() and last.endswith(verb_endings))
    )


def proper_names(line: Line) -> Iterator[str]:
    """Yield the capitalised names inside a sentence that take no article."""
    with_article = {word for _, thing in things(line) for word in thing.split()}
    for name in _PROPER.findall(line.text):
        common = is_function_word(name) or name.lower() in word_list("vague")
        if not common and with_article.isdisjoint(name.split()):
            yield name


@lru_cache(maxsize=1 << 17)
def plain_words(line: Line) -> tuple[str, ...]:
    """Return the words that are no names, and carry some meaning."""
    return tuple(
        word
        for word in _PLAIN_WORD.findall(line.text)
        if word.islower()
        and not is_function_word(word)
        and word.removesuffix("s") not in word_list("vague")
    )


def verb(line: Line) -> tuple[str, ...]:
    """Return the verb of a narrated line, if it agrees with one person."""
    first = line.text.partition(" ")[0]
    told = not line.spoken and first.endswith("s") and first in plain_words(line)
    return (first,) if told else ()


def forms_of_address(line: Line) -> Iterator[str]:
    """Yield what a speech calls people: "duck", "Mr. Odo", "Ren-chan"."""
    for closing, titled in _ADDRESS.findall(_STAMMER.sub("", line.text)):
        form = closing or titled
        if line.spoken and not is_function_word(form.split()[-1]):
            yield form


def turns_of_phrase(line: Line) -> Iterator[str]:
    """Yield the short clauses of a speech, which is where catchphrases live."""
    for clause in _CLAUSE.findall(_STAMMER.sub("", line.text)):
        words = clause.strip(" -'").split()
        if line.spoken and 0 < len(words) <= LONGEST_CATCHPHRASE:
            phrase = " ".join(words)
            if len(phrase) > 2 and phrase.lower().rstrip("?") not in word_list("vague"):
                yield phrase[0].upper() + phrase[1:]


@lru_cache(maxsize=1 << 17)
def sayings(line: Line) -> tuple[str, ...]:
    """Return a speech's turns of phrase and forms of address."""
    return (*turns_of_phrase(line), *forms_of_address(line))
