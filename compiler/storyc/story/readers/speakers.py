"""Which labels of a plain script are people, judged over the whole file."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from storyc.story.names import name_key
from storyc.story.readers.labels import split_names

# "The Second Captain of the Guard" is as long as names get.
_LONGEST_NAME_WORDS = 6
# Without capitals to go by, anything longer may as well be the start of a sentence.
_CASELESS_NAME_WORDS = 2
_UNSPACED_NAME_LETTERS = 4
# "Old man:" is a person and "One problem:" is not. A person comes back.
_REPEATS = 2


def _listed(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.split(","))


FRONT_MATTER = _listed("""
    title, subtitle, author, authors, by, written by, version, draft, revision,
    copyright, license, licence, language, genre, release date, date, source, credits,
    created, updated, last updated, exported, generated, status, project, file
""")
_NOTES = FRONT_MATTER | _listed("""
    note, notes, author's note, editor's note, stage note, a/n, nb, n.b., ps, p.s.,
    todo, to do, fixme, warning, caution, important, reminder, hint, tip, example,
    comment, edit, update, see, see also, url, link, website, email, subject, re,
    summary, synopsis, description, characters, cast, dramatis personae, contents,
    scene, setting, location, place, time, at rise, later, meanwhile, flashback,
    narration, direction, stage direction, action, caption, sign, objective, choice,
    sound, sfx, fx, music, bgm, background, bg, cut to, fade in, fade out, fade to,
    dissolve to, int, ext, nota, remarque, hinweis, anmerkung, примечание, заметка,
    注, 注意, 备注, 備考, 旁白, 场景, 場所, ナレーション, 참고
""")
_NOBODY = _listed("all, both, everyone, everybody, together, environment, other")
_NUMBERED_NOTE = re.compile(r"(?:note|step|day|page|panel|option|choice|figure) \d+")
_HEADING = re.compile(r"(?i)(?:act|chapter|day|ending|part|scene|step) [\d/ivx]+")
PARTICLES = _listed("of, the, in, at, de, del, der, di, du, da, la, le, van, von, al")
_SENTENCE_WORDS = _listed("""
    i, you, he, she, it, we, they, this, that, there, then, and, but, so, is, are, was,
    were, has, have, had, say, says, said, read, reads, ask, asks, asked, writes, wrote,
    adds, added, replies, replied, thinks, thought, whispers, shouts, follows
""")
_NAME_PUNCTUATION = " .'’-_#?·・\u200b\u200c\u200d\u200e\u200f"
# Who is addressed, or how: `Guard to Cook`, `Mara, quietly`.
_ADDRESSED = re.compile(r",? to .*", re.IGNORECASE)
_MANNER = re.compile(r", [a-z][a-z ]*$")


def speakers_by_label(labels: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Return who speaks under each label that opens a speech. A crowd is nobody."""
    counts = Counter(labels)
    named = {label: _names_in(label) for label in counts}
    uses: Counter[str] = Counter()
    for label, names in named.items():
        for name in names:
            uses[name_key(name)] += counts[label]
    evident = {
        name_key(name)
        for names in named.values()
        for name in names
        if _looks_like_a_name(name)
    }

    def is_person(name: str) -> bool:
        key = name_key(name)
        if key in evident or key in _NOBODY:
            return True
        first, *rest = key.split()
        if rest and (first in evident or _SENTENCE_WORDS.intersection(key.split())):
            return False
        return uses[key] >= _REPEATS or not (evident or rest)

    def is_speech(label: str, names: list[str]) -> bool:
        # `Yes, Finn: the door` is a sentence, unless Yes speaks elsewhere too.
        if len(names) > 1 and label == ", ".join(names):
            return all(uses[name_key(name)] >= _REPEATS for name in names)
        return bool(names) and all(map(is_person, names))

    return {
        label: tuple(name for name in names if name_key(name) not in _NOBODY)
        for label, names in named.items()
        if is_speech(label, names)
    }


def given_speakers(labels: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """Return who speaks under labels that the format itself takes for names."""
    given = dict.fromkeys(labels)
    judged = speakers_by_label([*given, *given])
    speakers = {}
    for label in given:
        names, words = judged.get(label), label.split()
        # `Dr. Lee, PhD` is one person, unless each part also speaks alone.
        if names and label == ", ".join(names) and not all(x in given for x in names):
            names = None
        is_sentence = len(words) > _LONGEST_NAME_WORDS or (
            words[1:]
            and not label.istitle()
            and _SENTENCE_WORDS.intersection(label.lower().split())
        )
        if (is_sentence and len(names or ()) < 2) or _HEADING.fullmatch(label):
            continue
        if names is not None:
            speakers[label] = names
        elif any(map(str.isalpha, label)) and "{" not in label:
            speakers[label] = (label,)
    return speakers


def _names_in(label: str) -> list[str]:
    """Return the label's parts, or nothing if any of them could not be a name."""
    if name_key(label) in _NOTES:
        return []
    speaking = _ADDRESSED.sub("", label)
    if not speaking.islower():
        speaking = _MANNER.sub("", speaking)
    names = split_names(speaking)
    return names if all(map(could_be_a_name, names)) else []


def could_be_a_name(name: str) -> bool:
    """Whether it has the length and letters of a name, and is no word like Note."""
    key = name_key(name)
    return (
        0 < len(key.split()) <= _LONGEST_NAME_WORDS
        and key not in _NOTES
        and not _NUMBERED_NOTE.fullmatch(key)
        and (any(map(str.isalpha, name)) or set(key) == {"?"})
        and all(
            letter in _NAME_PUNCTUATION or unicodedata.category(letter)[0] in "LMN"
            for letter in name
        )
    )


def _looks_like_a_name(name: str) -> bool:
    words = name.split()
    if name.lower() == name.upper():
        wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in name)
        return len(words) <= _CASELESS_NAME_WORDS and wide <= _UNSPACED_NAME_LETTERS
    return words[-1] not in PARTICLES and all(
        not word.islower() or word in PARTICLES for word in words
    )
