"""A scripted language model, and a story whose habits it can be asked about."""

import json
import random
import re

REFUSES = ("Has someone just given Ivo an order?", "Ivo tends to refuse.")
ASKS = ("Is it quiet?", "Ivo tends to ask questions.")
SINGS = ("Is there music?", "Ivo tends to sing.")


def write_story(path, scenes=150, refuses=True):
    """Ivo refuses orders, agrees to pleas, and otherwise asks. He sings once."""
    rng, lines = random.Random(1), []
    for number in range(scenes):
        cue, reply = rng.choice(
            [
                ("Get below at once.", "No. I refuse." if refuses else "Of course."),
                ("Please, would you help?", "Of course."),
                ("The tide is out.", "What time is it?"),
            ]
        )
        lines += [f"Una: {cue}", f"Ivo: {'La la la.' if number == 70 else reply}"]
        lines += [f"Pia: {rng.choice(['Good morning!', 'It rained all night.'])}"]
    path.write_text("\n".join(lines))
    return path


def prompt_of(request):
    return request["messages"][1]["content"]


def is_check(request):
    return '"rules"' not in request["messages"][0]["content"]


def field(request, name):
    found = re.search(rf"(?m)^{name}: (.*)$", prompt_of(request))
    return found and json.loads(found[1])


def proposal(*rules):
    listed = [{"question": question, "statement": text} for question, text in rules]
    return {"pattern": "He has habits.", "rules": listed}


def verdict(action, statement):
    if "refuse" in statement:
        return {"Ivo: No. I refuse.": "yes", "Ivo: Of course.": "no"}.get(action)
    cue = "La la" if "sing" in statement else "?"
    return "yes" if cue in action else None


def answer(scene, question):
    ordered = "Get below" in scene.splitlines()[-1]
    if "order" in question:
        return ordered
    return not ordered if "left alone" in question else None


def model(*rules, topic="Ivo's personality"):
    """Return a script that proposes these rules on one topic, and judges truly."""

    def reply(request):
        if not is_check(request):
            return proposal(*(rules if field(request, "Topic") == topic else [SINGS]))
        if statement := field(request, "Statement"):
            return {"answer": verdict(field(request, "Action"), statement) or "unknown"}
        last = re.findall(r'(?m)^".*', prompt_of(request))[-1]
        given = answer(last, field(request, "Question"))
        return {"answer": {True: "yes", False: "no", None: "unknown"}[given]}

    return reply
