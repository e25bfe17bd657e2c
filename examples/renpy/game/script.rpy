# Needs storyc_runtime and character_odo.py in game/python-packages: see
# docs/engines.md.

define odo = Character("Odo")
define SERVER = "http://127.0.0.1:8765"

# Only the lines are saved with the game. A checker is made when it is needed.
default lines = []

init python:
    import character_odo
    import storyc_runtime

    def guidance_for(lines, facts):
        return storyc_runtime.guide(
            character_odo,
            "\n".join(lines),
            checker=storyc_runtime.ServerChecker(SERVER),
            facts=facts,
            deadline=2.0,
        )

label start:
    $ said = renpy.input("What do you say to Odo?", length=200)
    $ lines.append("Mara: " + said)
    $ facts = {"Has someone just asked a question?": said.strip().endswith("?")}
    # Give guidance_for(...).text to your language model, or branch on it as here.
    $ statements = list(guidance_for(lines, facts).statements)

    if "Odo tends to say “Under protest”." in statements:
        odo "Under protest, Skipper."
        return
    elif "Odo tends to answer with facts and reasons." in statements:
        odo "There's an eel in the intake."
    else:
        odo "We'll all be drowned by Thursday."
    jump start
