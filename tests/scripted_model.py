"""A scripted language model, and a story whose habits it can be asked about.

It knows a request by its reply's shape, and reads only what is numbered and quoted, so
that a prompt's wording is free to change.
"""

import json
import re
from dataclasses import dataclass, field

from storyc.learn.llm.deciding import HABIT_RATE, LEAST_HIT_RATE
from storyc.learn.llm.evidence import MOST_FIRINGS

# Four cues take turns, and each rule is tried on all its firings.
SCENES = 4 * MOST_FIRINGS

ORDERED = "Has Ivo just been sent below deck?"
BEGGED = "Has someone just begged Ivo for something?"
WORK = "Is it about hauling?"
TIDE = "Has someone just spoken of the tide?"
RAIN = "Is it raining?"
# Each question's clause, and the words in a scene's last line that make it so.
QUESTIONS = {
    ORDERED: ("Ivo has been sent below", "Get below"),
    BEGGED: ("Ivo has been begged", "Please"),
    WORK: ("it is about hauling", "haul"),
    TIDE: ("the tide has been spoken of", "tide"),
    RAIN: ("it is raining", "raining"),
}

REFUSES, AGREES, GRUMBLES = "Ivo refuses.", "Ivo agrees.", "Ivo grumbles."
JOKES, SINGS, ASKS = "Ivo jokes.", "Ivo sings.", "Ivo asks questions."
PILOT, SISTER = "Ivo is the pilot.", "Ivo has a sister, Wren."
DOG, CASTLE = "Ivo has a dog, Biscuit.", "Ivo owns a castle."
DECOYS = "Ivo was born at sea.", "Ivo whistles."
# The lines that show each statement, and those against it.
TRUTH = {
    REFUSES: ("I refuse", "Of course|Ha ha"),
    AGREES: ("Of course", "I refuse"),
    GRUMBLES: ("Not again", None),
    JOKES: ("Ha ha", None),
    SINGS: ("La la la", None),
    ASKS: (r"^Ivo: .*\?", None),
    PILOT: ("our pilot", None),
    SISTER: ("sister Wren", None),
    DOG: ("dog Biscuit", None),
}
TOLD = {2: "Ivo is our pilot.", 9: "Ivo, your sister Wren wrote."}

_MIDDLING = (HABIT_RATE + LEAST_HIT_RATE) / 2
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


def write_story(path, scenes=SCENES, refuses=True, told=TOLD):
    """Ivo refuses orders, grants only pleas to haul, jokes at times, and sings once."""
    lines = []
    for number in range(scenes):
        turn = number // 4
        at_times = int((turn + 1) * _MIDDLING) > int(turn * _MIDDLING)
        cue, reply = [
            ("Get below at once.", "No. I refuse." if refuses else "Of course."),
            (
                ("Please, help me haul.", "Of course.")
                if at_times
                else ("Please, lend me a coin.", "Not again.")
            ),
            ("The tide is out.", f"Ha ha, day {turn}." if at_times else "So what?"),
            ("It is raining.", "La la la." if turn == 5 else f"Where is hat {turn}?"),
        ][number % 4]
        news = told.get(number, f"Crate {number} is stowed.")
        lines += [f"Pia: {news}", f"Una: {cue}", f"Ivo: {reply}"]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def prompt_of(request):
    return request["messages"][1]["content"]


def kind_of(request):
    shape = request["response_format"]["json_schema"]["schema"]["properties"]
    kinds = {
        "subjects": "read",
        "keep": "choose",
        "marks": "test",
        "answers": "answer",
        "pattern": "propose",
        "rules": "refine",
        "checks": "check",
    }
    kind = next(kind for name, kind in kinds.items() if name in shape)
    return "judge" if kind == "test" and cases_in(request) else kind


def quoted_in(text):
    return [json.loads(each) for each in _QUOTED.findall(text)]


def _rows(request):
    for row in prompt_of(request).split("\n"):
        if found := re.match(r'(?:\w+ )?(\d+)[^"]{0,12}(".*)', row):
            text = "\n".join(quoted_in(found[2]))
            yield int(found[1]), text, bool(re.match(r"\w+: ", text))


def numbered_in(request):
    """Return the story's lines, and then the other texts, each by its number."""
    rows = list(_rows(request))
    return [{n: x for n, x, told in rows if told is side} for side in (True, False)]


def cases_in(request):
    """Return the lines that stand under each statement, by its number."""
    cases, statement = {}, None
    for number, text, told in _rows(request):
        if not told:
            statement = number
        elif statement:
            cases.setdefault(statement, {})[number] = text.split("\n")[-1]
    return cases


def answer(scene, question):
    """An honest checker."""
    return question in QUESTIONS and QUESTIONS[question][1] in scene.split("\n")[-1]


def shows(line, statement, side=0):
    pattern = TRUTH.get(statement, (None, None))[side]
    return bool(pattern and re.search(pattern, line))


@dataclass
class Model:
    """Proposes these, whatever it reads, and tests honestly."""

    rules: tuple = ((ORDERED, REFUSES), (BEGGED, AGREES), (TIDE, JOKES), (RAIN, SINGS))
    traits: tuple = (ASKS,)
    identity: tuple = (PILOT,)
    subjects: dict = field(default_factory=lambda: {("Wren", "sister"): [SISTER]})
    cited: dict = field(default_factory=dict)
    """The lines that it cites for a statement, in place of the first."""
    after: str = ""
    goal: str = ""
    refines: bool = True

    def __call__(self, request):
        return getattr(self, kind_of(request))(request)

    def said(self, text):
        return {"text": text, "lines": self.cited.get(text, [1])}

    def gate(self, question):
        return {"question": question, "clause": QUESTIONS.get(question, [""])[0]}

    def read(self, request):
        return {
            "self": [*map(self.said, self.identity)],
            "subjects": [
                {"name": words[0], "words": words, "facts": [*map(self.said, facts)]}
                for words, facts in self.subjects.items()
            ],
            "voice": [],
            "traits": [*map(self.said, self.traits)],
            "rules": [
                {"after": self.after, "goal": self.goal}
                | self.gate(question)
                | self.said(text)
                for question, text in self.rules
            ],
            "false_facts": [DECOYS[0]],
            "false_habits": [DECOYS[1]],
        }

    def choose(self, request):
        return {"keep": list(numbered_in(request)[1])}

    def shows(self, line, statement, side):
        return shows(line, statement, side)

    def test(self, request):
        (script, statements), cases = numbered_in(request), cases_in(request)
        return {
            "marks": [
                {"n": n}
                | {
                    name: [at for at in lines if self.shows(lines[at], text, side)]
                    for side, name in enumerate(["shows", "against"])
                }
                for n, text in statements.items()
                for lines in [cases.get(n, script)]
            ]
        }

    judge = test

    def answer(self, request):
        scenes, questions = numbered_in(request)
        return {
            "answers": [
                {"n": n, "yes": [at for at in scenes if answer(scenes[at], question)]}
                for n, question in questions.items()
            ]
        }

    def refine(self, request):
        return {
            "rules": [
                {"n": n, "otherwise": GRUMBLES} | self.gate(WORK)
                for n, text in numbered_in(request)[1].items()
                if self.refines and text.endswith(AGREES)
            ]
        }


class YesMan(Model):
    """Finds every statement in every line."""

    def shows(self, line, statement, side):
        return side == 0


def field_of(request, name):
    found = re.search(rf"(?m)^{name}: (.*)$", prompt_of(request))
    return found and json.loads(found[1])


def proposal(*rules):
    listed = [{"question": question, "statement": text} for question, text in rules]
    return {"pattern": "He has habits.", "rules": listed}


def _verdict(line, statement):
    if shows(line, statement):
        return "yes"
    return "no" if shows(line, statement, 1) else "unknown"


def paper_model(*rules, topic="Ivo's personality"):
    """Return a script for --preset paper, which proposes these rules on one topic."""

    def reply(request):
        if kind_of(request) == "propose":
            on_topic = field_of(request, "Topic") == topic
            return proposal(*(rules if on_topic else [(RAIN, SINGS)]))
        asked = {n: text for n, text, _ in _rows(request)}
        if said := field_of(request, "Statement"):
            words = {n: _verdict(line, said) for n, line in asked.items()}
        else:
            last = re.findall(r'(?m)^".*', prompt_of(request))[-1]
            words = {n: "yes" if answer(last, x) else "no" for n, x in asked.items()}
        return {"checks": [{"n": n, "answer": word} for n, word in words.items()]}

    return reply
