"""How Sallow behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene, exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Sallow"


def background(scene: str) -> list[str]:
    """Background"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        # "Only we have a survey coming up, and the breaker's yard pays so well for iron." (Chapter 4: The Commissioner)
        statements.append(
            "Sallow is condescending and callous towards those beneath him."
        )
        # "Your telegram was so helpful. All of them have been. The safe, please." (Chapter 9: Regulation Eighty-Eight)
        statements.append(
            "Sallow gets his way through insincere flattery and veiled pressure."
        )

    if not in_chapters(1, 8):
        # "Ansell: Aubrey Sallow, I remember you when you licked the stamps." (Chapter 9: Regulation Eighty-Eight)
        statements.append(
            "Aubrey Sallow is the Company's Commissioner, with power over the ferry Eventually and her crew."
        )
        # "I know the Company's shares are to be sold on Friday, and that nobody likes a fuss." (Chapter 9: Regulation Eighty-Eight)
        statements.append(
            "Sallow wants the crack in the Barrage hushed up until the Company's shares are sold on Friday."
        )

    return statements


def way_of_talking(scene: str) -> list[str]:
    """Way of talking"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        # "You are all dismissed. Except Quill, who is promoted. Purser, second class." (Chapter 9: Regulation Eighty-Eight)
        statements.append(
            'Sallow calls Mara "Captain" and the purser plain "Quill", with no "Mr."'
        )

    if not in_chapters(1, 8):
        # "Of course you will. I'll have it filed with the furnace papers on Wednesday. Splendid work." (Chapter 9: Regulation Eighty-Eight)
        statements.append(
            'Sallow wraps slights and threats in gracious words such as "charming", "marvellous" and "Splendid work".'
        )

    return statements


def reactions(scene: str) -> list[str]:
    """Reactions"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        asked_pleaded_him = check_scene(
            scene, "Has someone just asked Sallow for something or pleaded with him?"
        )
        if asked_pleaded_him is True:
            # "Then you'll hardly miss it." (Chapter 9: Regulation Eighty-Eight)
            statements.append("Sallow brushes it aside with bland, polite callousness.")
        elif asked_pleaded_him is False:
            pass
        elif asked_pleaded_him is None:
            statements.append(
                "If someone has just asked Sallow for something or pleaded with him, Sallow brushes it aside with bland, polite callousness."
            )
        defied_contradicted = check_scene(
            scene, "Has someone just defied or contradicted Sallow?"
        )
        if defied_contradicted is True:
            # "You are all dismissed. Except Quill, who is promoted. Purser, second class." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow presses his authority with a threat, a command or a bribe."
            )
        elif defied_contradicted is False:
            pass
        elif defied_contradicted is None:
            statements.append(
                "If someone has just defied or contradicted Sallow, Sallow presses his authority with a threat, a command or a bribe."
            )

    return statements


def after_mara(scene: str) -> list[str]:
    """After Mara"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        mara_act_last = check_scene(scene, "Did Mara act last?")
        if mara_act_last is True:
            # "Alive? What a charming idea. On whose word?" (Chapter 4: The Commissioner)
            statements.append("Sallow is smoothly patronising and dismissive.")
        elif mara_act_last is False:
            pass
        elif mara_act_last is None:
            statements.append(
                "If Mara acted last, Sallow is smoothly patronising and dismissive."
            )

    return statements


def after_quill(scene: str) -> list[str]:
    """After Quill"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        quill_act_last = check_scene(scene, "Did Quill act last?")
        if quill_act_last is True:
            # "And who took you in, when nobody else had called for you?" (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow is condescending, either flattering him or pulling rank."
            )
        elif quill_act_last is False:
            pass
        elif quill_act_last is None:
            statements.append(
                "If Quill acted last, Sallow is condescending, either flattering him or pulling rank."
            )

    return statements


def after_odo(scene: str) -> list[str]:
    """After Odo"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        odo_act_last = check_scene(scene, "Did Odo act last?")
        if odo_act_last is True:
            # "Then I shall come aboard and take the wheel myself!" (Chapter 13: Grand Theft Ferry)
            statements.append("Now and then, Sallow is high-handed and unmoved by him.")
        elif odo_act_last is False:
            pass
        elif odo_act_last is None:
            pass

    return statements


def knowledge(scene: str) -> list[str]:
    """Knowledge"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        quill = check_scene(
            scene,
            "Has “Quill”, “purser”, “telegrams”, “spy”, “reports”, “promotion”, “forged” or “orders” come up?",
        )
        if quill is True:
            # "Quill, of course. Those wonderfully thorough reports. We use them to hold the door." (Chapter 4: The Commissioner)
            statements.append(
                "Sallow says that Quill's wonderfully thorough reports are used to hold the door."
            )
            if not in_chapters(1, 8):
                # "I shall keep the tickets. Good morning. Oh, Quill, do stay a moment. I should value your opinion." (Chapter 4: The Commissioner)
                statements.append(
                    "Sallow flattered Quill by asking for his opinion, and received helpful telegrams from him."
                )
                # "You are all dismissed. Except Quill, who is promoted. Purser, second class." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Sallow promoted Quill to purser, second class, after he handed over the logbook."
                )
            if not in_chapters(1, 12):
                # "Stop! Stop that vessel! Quill, I have had eleven orders today from myself, and I wrote none of them!" (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Sallow received eleven orders from himself in one day, none of which he wrote."
                )
                # "Be reasonable. You're the ablest man we have. First class, Quill. A desk. A piece of the carpet." (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Sallow offered Quill first class, a desk and a piece of the carpet, and was refused."
                )
        elif quill is False:
            pass
        elif quill is None:
            pass
        mara_and_the_tickets = check_scene(
            scene,
            "Has “Mara”, “captain”, “tickets”, “Underby”, “sister”, “numbers”, “prank” or “reach” come up?",
        )
        if mara_and_the_tickets is True:
            # "Just so. I hear marvellous things. The most punctual officer we have." (Chapter 4: The Commissioner)
            statements.append(
                "Sallow called Mara the most punctual officer the Company has."
            )
            # "Nothing in the world. A prank, Captain, and a cruel one, considering your poor sister's little nap." (Chapter 4: The Commissioner)
            statements.append(
                "Sallow dismissed the six Underby tickets as a cruel prank, citing Mara's sister's \"little nap\"."
            )
            # "Sallow smiles at the fronts of the tickets. Then he turns one over, and reads the rest of the backs very quickly." (Chapter 4: The Commissioner)
            statements.append(
                "Sallow read the numbers on the tickets, denied that they meant anything, and kept the tickets."
            )
            # "The reach stays closed. By the way, how old is that engine of yours?" (Chapter 4: The Commissioner)
            statements.append(
                "Sallow refused Mara leave to go to Underby and kept the reach closed."
            )
        elif mara_and_the_tickets is False:
            pass
        elif mara_and_the_tickets is None:
            pass
        the_ferry_and_boats = check_scene(
            scene,
            "Has “ferry”, “boat”, “Eventually”, “engine”, “Beatrice”, “breaker”, “seasick” or “aboard” come up?",
        )
        if the_ferry_and_boats is True:
            # "Captain! And the dear old crew of the dear old Occasionally." (Chapter 4: The Commissioner)
            statements.append(
                'Sallow miscalled the ferry Eventually "the dear old Occasionally".'
            )
            if not in_chapters(1, 8):
                # "The vessel is forfeit. Tow her to the breaker's yard, and have somebody take a hammer to that engine." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Sallow declared the ferry forfeit and ordered her towed to the breaker's yard and her engine hammered."
                )
            if not in_chapters(1, 12):
                # "Bess: We're still on dry land, duck. Oh, look at him. Here, ginger biscuit. I hate you, but nibble it." (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Sallow is terrified of boats and turned green aboard the ferry while it was still on dry land."
                )
        elif the_ferry_and_boats is False:
            pass
        elif the_ferry_and_boats is None:
            pass

    if not in_chapters(1, 8):
        the_ambush_and_the_logbook = check_scene(
            scene,
            "Has “ambush”, “logbook”, “book”, “page”, “furnace”, “safe”, “lock” or “dismissed” come up?",
        )
        if the_ambush_and_the_logbook is True:
            # "Regulation two, Quill. How does it go?" (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow ambushed the ferry and used regulation two to make Quill open the safe."
            )
            # "Of course you will. I'll have it filed with the furnace papers on Wednesday. Splendid work." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow said he would have the logbook filed with the furnace papers on Wednesday."
            )
            # "Mara: Commissioner. There's a page in that book that's mine. I haven't read it." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow told Mara that she would hardly miss the page she had not read."
            )
        elif the_ambush_and_the_logbook is False:
            pass
        elif the_ambush_and_the_logbook is None:
            pass
        miss_ansell = check_scene(
            scene,
            "Has “Ansell”, “woman”, “dead”, “alive”, “stamps” or “market” come up?",
        )
        if miss_ansell is True:
            # "This person is dead. Take her somewhere quiet until she accepts it. Now, Quill. Did they find anything?" (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Sallow declared Miss Ansell dead to her face and ordered her taken somewhere quiet until she accepted it."
            )
            if not in_chapters(1, 12):
                # "There is a dead woman reading my telegrams aloud in the market square! Come down here this instant!" (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Sallow complained that a dead woman was reading his telegrams aloud in the market square."
                )
        elif miss_ansell is False:
            pass
        elif miss_ansell is None:
            pass

    if not in_chapters(1, 13):
        the_barrage_and_his_downfall = check_scene(
            scene,
            "Has “Barrage”, “crack”, “magistrate”, “prison”, “regret”, “ladle” or “spade” come up?",
        )
        if the_barrage_and_his_downfall is True:
            # "Pull, woman! He's only a purser!" (Chapter 14: The Barrage)
            statements.append(
                "Sallow urged Mara to pull at the Barrage although it would cost Quill's life, saying he was only a purser."
            )
            if not in_chapters(1, 14):
                # "Ansell: Captain. The magistrate has read the log. He would like a word with Mr. Sallow, lasting about fifteen years." (Chapter 15: Low Water)
                statements.append(
                    "Sallow faces about fifteen years now that the magistrate has read the log."
                )
                # "I may have made errors. I am prepared to express regret." (Chapter 15: Low Water)
                statements.append(
                    'Sallow admitted only that he "may have made errors" and was "prepared to express regret".'
                )
        elif the_barrage_and_his_downfall is False:
            pass
        elif the_barrage_and_his_downfall is None:
            pass

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Odo: You don't ask that about a lady.",
                "Sallow: Only we have a survey coming up, and the breaker's yard pays so well for iron.",
            )
        )
        statements.append(
            exchange(
                "Quill: Commissioner Sallow, sir, may I say what an honour it is. Quill, sir. Purser, third class.",
                "Sallow: Quill, of course. Those wonderfully thorough reports. We use them to hold the door.",
            )
        )

    if not in_chapters(1, 8):
        statements.append(
            exchange(
                "Quill: The furnace papers, sir?",
                "Sallow: The vessel is forfeit. Tow her to the breaker's yard, and have somebody take a hammer to that engine.",
            )
        )
        statements.append(
            exchange(
                "Gant: It wasn't my doing, Bess! They've been here since three! They've sat on my harmonium!",
                "Sallow: Captain. Forgive me if I stay on the bank. What a long way you are from your timetable.",
            )
        )
        statements.append(
            exchange(
                "Mara: Purser. Keep that key in your pocket.",
                "Sallow: Regulation two, Quill. How does it go?",
            )
        )
        statements.append(
            exchange(
                "Mara: Commissioner. There's a page in that book that's mine. I haven't read it.",
                "Sallow: Then you'll hardly miss it.",
            )
        )

    if not in_chapters(1, 12):
        statements.append(
            exchange(
                "Odo: Let's not go mad.",
                "Sallow: Then I shall come aboard and take the wheel myself!",
            )
        )
        statements.append(
            exchange(
                "Quill: Twelve. You've also given the clerks a rise.",
                "Sallow: There is a dead woman reading my telegrams aloud in the market square! Come down here this instant!",
            )
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange(
                "Tib: If we pull now, he'll go through with the gates!",
                "Sallow: Pull, woman! He's only a purser!",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Quill: Out you come, Aubrey. Bring your bucket.",
                "Sallow: I may have made errors. I am prepared to express regret.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Sallow's next action in this scene."""
    return [
        *background(scene),
        *way_of_talking(scene),
        *reactions(scene),
        *after_mara(scene),
        *after_quill(scene),
        *after_odo(scene),
        *knowledge(scene),
        *exchanges(scene),
    ]
