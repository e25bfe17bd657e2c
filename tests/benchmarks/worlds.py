"""Three small worlds: a profile, the true table, and ways to word each action.

The first wording of an action is the plain one. The others, and the bystanders' lines,
were written before any result was seen.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class World:
    name: str
    profile: str
    table: dict
    """State, then action, then next state. The first state is the start."""
    wordings: dict
    bystanders: tuple
    """Lines like the actions, which must change nothing."""


MARIO = World(
    "Mario",
    """# Mario

## States

- small: Mario is small, and keeps away from enemies.
- super: Mario is tall, and breaks bricks.
- fire: Mario throws fireballs.
- dead: Mario can do nothing.

## Transitions

- small → super: when Mario gets a mushroom
- small, super → fire: when Mario gets a flower
- small → dead: when Mario is hit
- super, fire → small: when Mario is hit
""",
    {
        "small": {"mushroom": "super", "flower": "fire", "hit": "dead"},
        "super": {"flower": "fire", "hit": "small"},
        "fire": {"hit": "small"},
        "dead": {},
    },
    {
        "mushroom": (
            "Mario gets a super mushroom.",
            "Mario picks up a mushroom.",
            "Mario gobbles down a red toadstool.",
            "A mushroom slides along the pipe and Mario grabs it.",
            "Toad hands Mario a mushroom.",
        ),
        "flower": (
            "Mario gets a fire flower.",
            "Mario collects a flower.",
            "Mario plucks a blazing blossom.",
            "A fire flower pops out of the block and Mario takes it.",
            "Peach gives Mario a fire flower.",
        ),
        "hit": (
            "Mario is hit by a Goomba.",
            "A Goomba hits Mario.",
            "A shell slams into Mario.",
            "Mario takes a blow from a hammer.",
            "Bowser strikes Mario with his tail.",
        ),
        "idle": (
            "Mario walks along.",
            "Mario looks at the clouds.",
            "Mario collects a coin.",
            "Mario jumps over a gap.",
            "Mario waits by the pipe.",
        ),
    },
    (
        "Luigi gets a super mushroom.",
        "Luigi gets a fire flower.",
        "Luigi is hit by a Goomba.",
        "Mario hits a Goomba.",
        "Mario watches Luigi get a mushroom.",
        "Mario dodges a shell.",
    ),
)

STEALTH = World(
    "Guard",
    """# Guard

## States

| State | Behaviour |
| --- | --- |
| idle | The Guard strolls and yawns. |
| wary | The Guard peers into corners. |
| fighting | The Guard attacks. |
| hunting | The Guard searches every room. |

## Transitions

| From | When | To |
| --- | --- | --- |
| idle | the Guard hears a noise | wary |
| idle, wary, hunting | the Guard sees the player | fighting |
| wary | time passes | idle |
| fighting | the Guard loses the player | hunting |
| hunting | time passes | wary |
""",
    {
        "idle": {"noise": "wary", "sees": "fighting"},
        "wary": {"sees": "fighting", "time": "idle"},
        "fighting": {"loses": "hunting"},
        "hunting": {"sees": "fighting", "time": "wary"},
    },
    {
        "noise": (
            "The Guard hears a noise.",
            "The Guard hears a bottle smash.",
            "A clatter reaches the Guard's ears.",
            "The Guard catches the sound of footsteps.",
            "A creaking door startles the Guard.",
        ),
        "sees": (
            "The Guard sees the player.",
            "The Guard spots the player.",
            "The Guard catches sight of the player behind a crate.",
            "The player is seen by the Guard.",
            "The player steps into the Guard's view.",
        ),
        "loses": (
            "The Guard loses the player.",
            "The Guard loses sight of the player.",
            "The player gives the Guard the slip.",
            "The Guard can no longer find the player.",
            "The player escapes from the Guard.",
        ),
        "time": (
            "Time passes.",
            "Several minutes go by.",
            "An hour passes quietly.",
            "The night wears on.",
            "A long while later, nothing has happened.",
        ),
        "idle": (
            "The Guard scratches his chin.",
            "The Guard adjusts his helmet.",
            "The Guard coughs.",
            "The Guard ties his bootlace.",
            "The Guard leans on the wall.",
        ),
    },
    (
        "The cook hears a noise.",
        "The cook sees the player.",
        "The player sees the Guard.",
        "The player hears a noise.",
        "The Guard sees a cat.",
        "The Guard loses his keys.",
    ),
)

WESTEROS = World(
    "Arya",
    """# Arya

## States

- Winterfell: Arya is at home in Winterfell.
- Riverrun: Arya is a guest at Riverrun.
- the Eyrie: Arya is high up in the Eyrie.
- King's Landing: Arya is in King's Landing, and trusts nobody.

## Transitions

- Winterfell → Riverrun: when Arya travels south
- Riverrun → Winterfell: when Arya travels north
- Riverrun → the Eyrie: when Arya travels east
- Riverrun → King's Landing: when Arya travels south
- the Eyrie → Riverrun: when Arya travels west
- King's Landing → Riverrun: when Arya travels north
""",
    {
        "Winterfell": {"south": "Riverrun"},
        "Riverrun": {
            "north": "Winterfell",
            "east": "the Eyrie",
            "south": "King's Landing",
        },
        "the Eyrie": {"west": "Riverrun"},
        "King's Landing": {"north": "Riverrun"},
    },
    {
        **{
            way: (
                f"Arya travels {way}.",
                f"Arya rides {way}.",
                f"Arya sets off {way}ward at dawn.",
                f"Arya takes the road to the {way}.",
                f"A wagon carries Arya {way}.",
            )
            for way in ("north", "south", "east", "west")
        },
        "idle": (
            "Arya rests.",
            "Arya sharpens her sword.",
            "Arya eats supper.",
            "Arya stays where she is.",
            "Arya sleeps until noon.",
        ),
    },
    (
        "Sansa travels south.",
        "Jon travels north.",
        "Arya looks to the east.",
        "Arya refuses to travel west.",
        "Arya watches Jon ride north.",
        "Arya sends a raven south.",
    ),
)

WORLDS = {"mario": MARIO, "stealth": STEALTH, "westeros": WESTEROS}
