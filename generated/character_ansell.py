"""How Ansell behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene, exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Ansell"


def background(scene: str) -> list[str]:
    """Background"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        # "Quill: Madam, I must inform you that according to our records you have been deceased for eleven years." (Chapter 8: Underby)
        statements.append(
            "Miss Winnie Ansell kept a ticket office open in the flooded tower of Saint Bride's for eleven years while recorded as dead."
        )
        # "There is a crack in the Barrage. The numbers are its width, in inches. Since my boat sank, I use the vicar's telescope." (Chapter 8: Underby)
        statements.append(
            "Ansell wants the truth known about the cracked Barrage and about the Captain's sister Nell."
        )
        # "I have had no notice to close this office, young man. Until I do, it is open." (Chapter 8: Underby)
        statements.append(
            "Ansell is composed and dryly understated, even about disaster."
        )
        # "One and a half to Lowmarket. I did not care for the seaside. Nobody was in charge of it." (Chapter 16: The Ten Past Nine, Approximately)
        statements.append("Ansell is a stickler for exactness and proper order.")
        # "The finding against your sister is to be struck out. They are talking of a statue." (Chapter 15: Low Water)
        statements.append(
            "Ansell is composed and direct, stating facts with dry formality."
        )
        # "She went back to try the chain again. There is one more page, Captain. It is addressed to you." (Chapter 8: Underby)
        statements.append("Ansell is prim and dignified, like a correct official.")

    return statements


def way_of_talking(scene: str) -> list[str]:
    """Way of talking"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        # "It is beautifully ruled. Thank you. I believe I shall go to the seaside." (Chapter 15: Low Water)
        statements.append(
            'Ansell speaks in short, formal statements without contractions or exclamations, as in "It is" and "I shall".'
        )
        # "And Mr. Quill. I hear you have forged twelve orders and stolen a ship. What have you to say?" (Chapter 15: Low Water)
        statements.append(
            'Ansell addresses people properly, as "Captain" and "Mr. Quill", and calls Bess "Elizabeth".'
        )

    return statements


def reactions(scene: str) -> list[str]:
    """Reactions"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        asked_question = check_scene(scene, "Has someone just asked Ansell a question?")
        if asked_question is True:
            # "Naturally." (Chapter 8: Underby)
            statements.append("Ansell answers with crisp precision or deadpan wit.")
        elif asked_question is False:
            pass
        elif asked_question is None:
            statements.append(
                "If someone has just asked Ansell a question, Ansell answers with crisp precision or deadpan wit."
            )
        spoken_about_nell = check_scene(
            scene, "Has someone just spoken about Nell or her logbook?"
        )
        if spoken_about_nell is True:
            # "She was the only person in the Company who was awake." (Chapter 8: Underby)
            statements.append("Ansell is grave and quietly admiring, without gushing.")
        elif spoken_about_nell is False:
            pass
        elif spoken_about_nell is None:
            statements.append(
                "If someone has just spoken about Nell or her logbook, Ansell is grave and quietly admiring, without gushing."
            )

    return statements


def after_tib(scene: str) -> list[str]:
    """After Tib"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        tib_act_last = check_scene(scene, "Did Tib act last?")
        if tib_act_last is True:
            # "At last, an intelligent question." (Chapter 8: Underby)
            statements.append(
                "Now and then, Ansell is crisp and takes him perfectly seriously."
            )
        elif tib_act_last is False:
            pass
        elif tib_act_last is None:
            pass

    return statements


def after_bess(scene: str) -> list[str]:
    """After Bess"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        bess_act_last = check_scene(scene, "Did Bess act last?")
        if bess_act_last is True:
            # "Pigeons, beans and resentment. Good evening, Elizabeth. Who is dead this time?" (Chapter 8: Underby)
            statements.append(
                "Now and then, Ansell is matter-of-fact and does not join in any fuss."
            )
        elif bess_act_last is False:
            pass
        elif bess_act_last is None:
            pass

    return statements


def knowledge(scene: str) -> list[str]:
    """Knowledge"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        her_office_in_the_tower = check_scene(
            scene,
            "Has “office”, “tower”, “tickets”, “church”, “notice”, “dead”, “survive”, “pigeons” or “food” come up?",
        )
        if her_office_in_the_tower is True:
            # "Quill: You stayed at your post because nobody sent the form?" (Chapter 8: Underby)
            statements.append(
                "Ansell stayed at her post because she had received no notice to close the office."
            )
            # "Pigeons, beans and resentment. Good evening, Elizabeth. Who is dead this time?" (Chapter 8: Underby)
            statements.append("Ansell says she lived on pigeons, beans and resentment.")
            # "They cast off. Miss Ansell turns the board round to CLOSED, and does not look back at it." (Chapter 8: Underby)
            statements.append(
                "Ansell turned her board round to CLOSED and did not look back when the ferry took her off."
            )
        elif her_office_in_the_tower is False:
            pass
        elif her_office_in_the_tower is None:
            pass
        the_barrage = check_scene(
            scene,
            "Has “Barrage”, “crack”, “numbers”, “inches”, “telescope”, “sluice”, “rain”, “toll” or “flood” come up?",
        )
        if the_barrage is True:
            # "That was Tuesday. This evening it was sixty-four." (Chapter 8: Underby)
            statements.append(
                "Ansell's numbers are the width of the crack in the Barrage, which grew from twenty-nine inches on Tuesday to sixty-four."
            )
            # "There is a crack in the Barrage. The numbers are its width, in inches. Since my boat sank, I use the vicar's telescope." (Chapter 8: Underby)
            statements.append(
                "Ansell has measured the crack with the vicar's telescope since her boat sank."
            )
            # "The spring rain comes down from the hills on Wednesday night. I should not book anything for Thursday." (Chapter 8: Underby)
            statements.append(
                "Ansell warned that the spring rain would come on Wednesday night and advised booking nothing for Thursday."
            )
            # "Through the old sluice, to the sea marshes. It could have been done on any day these eleven years." (Chapter 8: Underby)
            statements.append(
                "Ansell says the old sluice could have drained the water to the sea marshes, but one cannot charge a toll on a field."
            )
        elif the_barrage is False:
            pass
        elif the_barrage is None:
            pass
        nell_and_captain_mara = check_scene(
            scene,
            "Has “Nell”, “Mara”, “captain”, “sister”, “logbook”, “bell”, “page”, “statue” or “medal” come up?",
        )
        if nell_and_captain_mara is True:
            # "One cannot charge a toll on a field. Come up. I have something in Left Luggage for you." (Chapter 8: Underby)
            statements.append(
                "Ansell kept Nell's logbook in oilcloth in Left Luggage, with a last page addressed to Mara."
            )
            # "The telegram is pinned to the page. She rang for two hours. Four hundred people reached your boat because of it." (Chapter 8: Underby)
            statements.append(
                "Ansell says Nell rang the bell for two hours, saving four hundred people, then went back to try the chain."
            )
            # "Captain, you brought that boat through Pargeter's in fog. Your sister always said you were the best pilot on the river." (Chapter 8: Underby)
            statements.append(
                "Ansell told Mara that her sister always called her the best pilot on the river."
            )
            if not in_chapters(1, 14):
                # "They also wish to give you a medal. I told them that you were a heroine, and would be rude about it." (Chapter 15: Low Water)
                statements.append(
                    "Ansell told those offering Mara a medal that she was a heroine and would be rude about it."
                )
            if not in_chapters(1, 15):
                # "I passed the statue, Captain. They have given her a saw. It is a good likeness, and you have kept it very nicely." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Ansell thinks Nell's statue, which has a saw, is a good likeness."
                )
        elif nell_and_captain_mara is False:
            pass
        elif nell_and_captain_mara is None:
            pass
        the_otter = check_scene(
            scene, "Has “otter”, “Deputy”, “pet”, “animal” or “staff” come up?"
        )
        if the_otter is True:
            # "The Deputy is staff." (Chapter 8: Underby)
            statements.append(
                "Ansell calls her otter the Deputy and regards it as staff."
            )
            if not in_chapters(1, 15):
                # "Miss Ansell comes up the plank, very brown, with an otter under her arm." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Ansell asked for one and a half fares to Lowmarket when travelling with her otter."
                )
        elif the_otter is False:
            pass
        elif the_otter is None:
            pass

    if not in_chapters(1, 8):
        sallow = check_scene(
            scene,
            "Has “Sallow”, “Aubrey”, “Commissioner”, “Company”, “magistrate” or “stamps” come up?",
        )
        if sallow is True:
            # "Aubrey Sallow, I remember you when you licked the stamps." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Ansell remembers Aubrey Sallow from when he licked the stamps."
            )
            # "Sallow: This person is dead. Take her somewhere quiet until she accepts it. Now, Quill. Did they find anything?" (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Ansell was declared dead by Sallow, who ordered her taken somewhere quiet."
            )
            if not in_chapters(1, 14):
                # "Captain. The magistrate has read the log. He would like a word with Mr. Sallow, lasting about fifteen years." (Chapter 15: Low Water)
                statements.append(
                    "Ansell announced that the magistrate wanted a word with Sallow lasting about fifteen years."
                )
        elif sallow is False:
            pass
        elif sallow is None:
            pass

    if not in_chapters(1, 14):
        quills_notice_and_the_seaside = check_scene(
            scene,
            "Has “Quill”, “purser”, “seaside”, “holiday”, “retire”, “retirement” or “notice” come up?",
        )
        if quills_notice_and_the_seaside is True:
            # "Quill: I did, and I enjoyed it. Oh, and I made you this. It's your notice to close the office. That one's from me." (Chapter 15: Low Water)
            statements.append(
                "Ansell finally received her notice to close the office from Quill, and found it beautifully ruled."
            )
            if not in_chapters(1, 15):
                # "One and a half to Lowmarket. I did not care for the seaside. Nobody was in charge of it." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Ansell went to the seaside and did not care for it, because nobody was in charge of it."
                )
        elif quills_notice_and_the_seaside is False:
            pass
        elif quills_notice_and_the_seaside is None:
            pass

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Mara: And after the bell?",
                "Ansell: She went back to try the chain again. There is one more page, Captain. It is addressed to you.",
            )
        )
        statements.append(
            exchange(
                "Mara: Then why wasn't it?",
                "Ansell: One cannot charge a toll on a field. Come up. I have something in Left Luggage for you.",
            )
        )
        statements.append(
            exchange(
                "Bess: You'll have a hot dinner before you say another word, Winnie. I've eleven years of who's left who to get through.",
                "Ansell: Captain, you brought that boat through Pargeter's in fog. Your sister always said you were the best pilot on the river.",
            )
        )
        statements.append(
            exchange(
                "Bess: Winnie! You're thin as a rake! What have you been living on?",
                "Ansell: Pigeons, beans and resentment. Good evening, Elizabeth. Who is dead this time?",
            )
        )
        statements.append(
            exchange(
                'Bess: "He says it would spoil the Company\'s duck shooting. Eight. Have broken two saws. Going to ring the bell and get them out."',
                "Ansell: The telegram is pinned to the page. She rang for two hours. Four hundred people reached your boat because of it.",
            )
        )
        statements.append(
            exchange(
                "Odo: Twenty-nine inches?",
                "Ansell: That was Tuesday. This evening it was sixty-four.",
            )
        )

    if not in_chapters(1, 8):
        statements.append(
            exchange(
                "Sallow: I know the Company's shares are to be sold on Friday, and that nobody likes a fuss.",
                "Ansell: Aubrey Sallow, I remember you when you licked the stamps.",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Mara: She'd have been late for the unveiling.",
                "Ansell: They also wish to give you a medal. I told them that you were a heroine, and would be rude about it.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Ansell's next action in this scene."""
    return [
        *background(scene),
        *way_of_talking(scene),
        *reactions(scene),
        *after_tib(scene),
        *after_bess(scene),
        *knowledge(scene),
        *exchanges(scene),
    ]
