"""A story with a trait planted in it, for the keyless learner to find."""

import json
import random

ORDERS = ["Close the hatch. Now.", "Get below at once.", "Bring me the chart, quickly."]
THANKS = ["Thank you so much.", "Thanks, that was kind of you.", "I'm very grateful."]
REFUSALS = ["No. I refuse.", "I won't do it.", "Absolutely not. Ask someone else."]
QUESTIONS = ["What time is it?", "Where does this river go?", "Who built the bridge?"]
CHATTER = ["It rained all night.", "The tide is out.", "Good morning!", "I'm sorry."]
REFUSING = ["Ivo refuses.", "Ivo refuses to do it.", "Ivo flatly declines the request."]
IDLING = ["Ivo asks the time.", "Ivo walks to the rail.", "Ivo laughs.", "Ivo eats."]


def planted_story(path, obeys=False, speaks=False):
    """Write rows in which Ivo refuses every order, unless he obeys."""
    rng, rows = random.Random(1), []
    refusals = [f"Ivo: {each}" for each in REFUSALS] if speaks else REFUSING
    others = [f"Ivo: {each}" for each in QUESTIONS + CHATTER] if speaks else IDLING
    for _ in range(150):
        ordered = rng.random() < 0.25
        rows += [
            f"Pia: {rng.choice(QUESTIONS + CHATTER)}",
            f"Una: {rng.choice(ORDERS if ordered else THANKS + CHATTER)}",
            rng.choice(refusals if ordered and not obeys else others),
        ]
    return write_rows(path, rows)


def write_rows(path, actions):
    """Write each action as that of the person whose name opens it."""
    rows = ({"character": x.split()[0].rstrip(":"), "action": x} for x in actions)
    path.write_text("\n".join(map(json.dumps, rows)))
    return path
