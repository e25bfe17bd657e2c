"""How Odo behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene, exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Odo"


def background(scene: str) -> list[str]:
    """Background"""
    statements: list[str] = []
    # "Under protest, Skipper. Beatrice had a bad afternoon." (Chapter 1: The Ten Past Nine)
    statements.append(
        "Odo is the engineer of the ferry Eventually, under Captain Mara."
    )
    # "An ambush! Well, good morning! And me in my worst vest!" (Chapter 9: Regulation Eighty-Eight)
    statements.append("Odo expects the worst and relishes being proved right.")
    # "With pleasure, Skipper! Come on, Beatrice, my beauty, drink up!" (Chapter 7: The Orchard)
    statements.append(
        "Odo is tenderly devoted to Beatrice and gives her all the credit."
    )
    # "Well, that's the fun over. We're stuck on a barn and we'll starve." (Chapter 7: The Orchard)
    statements.append("Odo grumbles or answers back with dry, gloomy wit.")

    if not in_chapters(1, 1):
        # "Are we stopping here all night? Only some of us have got drowning to do." (Chapter 6: Gant's Lock)
        statements.append("Odo hides affection behind grumbles and insults.")

    if not in_chapters(1, 2):
        # "Bess: She's the engine, duck. Thirty years they've been together. Longer than all four of my husbands laid end to end." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Odo has tended the engine Beatrice for thirty years and loves her as if she were a woman."
        )

    if not in_chapters(1, 8):
        # "You lay one clean finger on Beatrice and I'll feed you to her through the oil hole." (Chapter 4: The Commissioner)
        statements.append(
            "Odo's great fear is Beatrice being hurt or broken up for scrap."
        )

    if not in_chapters(1, 14):
        # "I've been expecting to die since I was six. It'd be nice to have a professional in." (Chapter 15: Low Water)
        statements.append(
            "Odo has been gloomy all his life and has expected to die since he was six."
        )

    if not in_chapters(1, 15):
        # "I am your fifth husband." (Chapter 16: The Ten Past Nine, Approximately)
        statements.append(
            "Odo is secretly sweet on Bess, the cook, and ends up as her fifth husband."
        )

    return statements


def way_of_talking(scene: str) -> list[str]:
    """Way of talking"""
    statements: list[str] = []
    # "Two! She's a lady of sixty! I'll do it, but it's under protest." (Chapter 2: Green Tickets)
    statements.append('Odo accepts orders with the words "Under protest".')
    # "Everything's wringing wet. I've had a sock on the boiler since March." (Chapter 1: The Ten Past Nine)
    statements.append(
        "Odo talks in short, dry, colloquial quips, breaking into gleeful exclamations when disaster strikes."
    )

    if not in_chapters(1, 1):
        # "I'm carrying them, Skipper, but I want it known that my spine objects." (Chapter 5: Not Bees)
        statements.append('Odo calls Mara "Skipper", Tib "sprat" and Quill "Inkpot".')

    if not in_chapters(1, 6):
        # "Everyone's in for a disappointment. It's the girl does the work." (Chapter 16: The Ten Past Nine, Approximately)
        statements.append(
            'Odo speaks of the engine as a living lady and coaxes her with "my girl", "my beauty" or "my treasure".'
        )

    return statements


def reactions(scene: str) -> list[str]:
    """Reactions"""
    statements: list[str] = []

    asked_about_his = check_scene(
        scene, "Has someone just asked Odo about his engine or asked more of her?"
    )
    if asked_about_his is True:
        # "Two! She's a lady of sixty! I'll do it, but it's under protest." (Chapter 2: Green Tickets)
        statements.append(
            "Now and then, Odo speaks of the engine as a lady with feelings."
        )
    elif asked_about_his is False:
        pass
    elif asked_about_his is None:
        pass

    if not in_chapters(1, 1):
        said_hopeful_reassuring = check_scene(
            scene,
            "Has someone just said something hopeful or reassuring in front of Odo?",
        )
        if said_hopeful_reassuring is True:
            # "That's what they want you to think, sprat. Then it's a cold hand on the neck." (Chapter 2: Green Tickets)
            statements.append("Now and then, Odo punctures it with pessimism.")
        elif said_hopeful_reassuring is False:
            pass
        elif said_hopeful_reassuring is None:
            pass
        asked_direct_question = check_scene(
            scene, "Has someone just asked Odo a direct question?"
        )
        if asked_direct_question is True:
            # "I'll think of something. It's all going so well, it can't be healthy." (Chapter 16: The Ten Past Nine, Approximately)
            statements.append("Odo gives a wry or grudging answer.")
        elif asked_direct_question is False:
            pass
        elif asked_direct_question is None:
            statements.append(
                "If someone has just asked Odo a direct question, Odo gives a wry or grudging answer."
            )

    if not in_chapters(1, 2):
        danger_passed_turned = check_scene(
            scene, "Has a danger just passed or turned out to be harmless?"
        )
        if danger_passed_turned is True:
            # "That was her governor. I gave her that for our twentieth." (Chapter 7: The Orchard)
            statements.append("Now and then, Odo sounds let down and returns to gloom.")
        elif danger_passed_turned is False:
            pass
        elif danger_passed_turned is None:
            pass

    if not in_chapters(1, 3):
        said_sorry = check_scene(scene, "Has someone just said sorry to Odo?")
        if said_sorry is True:
            # "Don't flatter yourself, sprat. It was ruined before you were born." (Chapter 4: The Commissioner)
            statements.append("Odo gruffly dismisses the apology as useless.")
        elif said_sorry is False:
            pass
        elif said_sorry is None:
            statements.append(
                "If someone has just said sorry to Odo, Odo gruffly dismisses the apology as useless."
            )

    if not in_chapters(1, 4):
        sudden_physical_danger = check_scene(
            scene, "Has a sudden physical danger just struck the boat or crew?"
        )
        if sudden_physical_danger is True:
            # "Thousands of them! Ha! And nowhere to run but the river! I never even thought of bees!" (Chapter 5: Not Bees)
            statements.append("Now and then, Odo is gleeful and exhilarated.")
        elif sudden_physical_danger is False:
            pass
        elif sudden_physical_danger is None:
            pass

    if not in_chapters(1, 6):
        praised_work = check_scene(scene, "Has someone just praised Odo's work?")
        if praised_work is True:
            # "It was all her. I just held the can." (Chapter 15: Low Water)
            statements.append(
                "Now and then, Odo brushes off the praise or passes the credit to his engine."
            )
        elif praised_work is False:
            pass
        elif praised_work is None:
            pass

    return statements


def after_tib(scene: str) -> list[str]:
    """After Tib"""
    statements: list[str] = []

    tib_act_last = check_scene(scene, "Did Tib act last?")
    if tib_act_last is True:
        # "Name me one thing that goes up faster all the time and ends well." (Chapter 4: The Commissioner)
        statements.append("Odo dampens things with dry, gloomy humour.")
        tib_shared_fact = check_scene(scene, "Has Tib just shared a fact about eels?")
        if tib_shared_fact is True:
            # "He's got a subject. God help us, the last one only had a cough." (Chapter 1: The Ten Past Nine)
            statements.append("Now and then, Odo responds with weary, morbid dryness.")
        elif tib_shared_fact is False:
            pass
        elif tib_shared_fact is None:
            pass
        if not in_chapters(1, 2):
            tib_asked_whether = check_scene(
                scene, "Has Tib just asked whether something is bad?"
            )
            if tib_asked_whether is True:
                # "Sprat, I've been gloomy all my life, and I see now I was only playing at it." (Chapter 8: Underby)
                statements.append(
                    "Now and then, Odo expects or relishes the worst and offers no comfort."
                )
            elif tib_asked_whether is False:
                pass
            elif tib_asked_whether is None:
                pass
    elif tib_act_last is False:
        pass
    elif tib_act_last is None:
        statements.append(
            "If Tib acted last, Odo dampens things with dry, gloomy humour."
        )

    return statements


def after_sallow(scene: str) -> list[str]:
    """After Sallow"""
    statements: list[str] = []

    if not in_chapters(1, 3):
        sallow_act_last = check_scene(scene, "Did Sallow act last?")
        if sallow_act_last is True:
            # "You lay one clean finger on Beatrice and I'll feed you to her through the oil hole." (Chapter 4: The Commissioner)
            statements.append(
                "Now and then, Odo is protective of Beatrice, bristling or pleading."
            )
        elif sallow_act_last is False:
            pass
        elif sallow_act_last is None:
            pass

    return statements


def after_mara(scene: str) -> list[str]:
    """After Mara"""
    statements: list[str] = []

    mara_act_last = check_scene(scene, "Did Mara act last?")
    if mara_act_last is True:
        mara_given_order = check_scene(
            scene, "Has Mara just given Odo an order when there is no emergency?"
        )
        if mara_given_order is True:
            # "Half ahead, under protest, on a bit of string." (Chapter 8: Underby)
            statements.append("Odo complies under protest.")
        elif mara_given_order is False:
            pass
        elif mara_given_order is None:
            statements.append(
                "If Mara has just given Odo an order when there is no emergency, Odo complies under protest."
            )
    elif mara_act_last is False:
        pass
    elif mara_act_last is None:
        statements.append(
            "If Mara acted last, and Mara has just given Odo an order when there is no emergency, Odo complies under protest."
        )

    return statements


def after_bess(scene: str) -> list[str]:
    """After Bess"""
    statements: list[str] = []

    if not in_chapters(1, 1):
        bess_act_last = check_scene(scene, "Did Bess act last?")
        if bess_act_last is True:
            bess_flirted = check_scene(scene, "Has Bess just flirted with Odo?")
            if bess_flirted is True:
                # "I come for the warm. I've got to go and look at a valve." (Chapter 2: Green Tickets)
                statements.append(
                    "Odo gets bashful and dodges with an excuse, usually some bit of machinery to check."
                )
            elif bess_flirted is False:
                pass
            elif bess_flirted is None:
                statements.append(
                    "If Bess has just flirted with Odo, Odo gets bashful and dodges with an excuse, usually some bit of machinery to check."
                )
        elif bess_act_last is False:
            pass
        elif bess_act_last is None:
            statements.append(
                "If Bess acted last, and Bess has just flirted with Odo, Odo gets bashful and dodges with an excuse, usually some bit of machinery to check."
            )

    return statements


def after_quill(scene: str) -> list[str]:
    """After Quill"""
    statements: list[str] = []

    quill_act_last = check_scene(scene, "Did Quill act last?")
    if quill_act_last is True:
        quill_pulled_rank = check_scene(
            scene, "Has Quill just pulled rank or defended the Company or its rules?"
        )
        if quill_pulled_rank is True:
            # "Look at him. Two rules have met in his head and neither's got a lamp." (Chapter 3: The Night Watch)
            statements.append("Odo punctures him with a jibe.")
        elif quill_pulled_rank is False:
            pass
        elif quill_pulled_rank is None:
            statements.append(
                "If Quill has just pulled rank or defended the Company or its rules, Odo punctures him with a jibe."
            )
        quill_stiff_officious = check_scene(
            scene, "Has Quill just been stiff, officious or defensive?"
        )
        if quill_stiff_officious is True:
            # "I don't take orders from stationery. I'm getting under because it's raining." (Chapter 3: The Night Watch)
            statements.append("Odo is mocking or gruffly sarcastic.")
        elif quill_stiff_officious is False:
            pass
        elif quill_stiff_officious is None:
            statements.append(
                "If Quill has just been stiff, officious or defensive, Odo is mocking or gruffly sarcastic."
            )
    elif quill_act_last is False:
        pass
    elif quill_act_last is None:
        statements.append(
            "If Quill acted last, and Quill has just pulled rank or defended the Company or its rules, Odo punctures him with a jibe."
        )
        statements.append(
            "If Quill acted last, and Quill has just been stiff, officious or defensive, Odo is mocking or gruffly sarcastic."
        )

    return statements


def knowledge(scene: str) -> list[str]:
    """Knowledge"""
    statements: list[str] = []

    quill = check_scene(
        scene,
        "Has “Quill”, “Inkpot”, “purser”, “fines”, “penny”, “sock”, “betrayed” or “telegrams” come up?",
    )
    if quill is True:
        # "Quill: Eleven pounds and fourpence. Fivepence, with the Inkpot." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Odo ran up over eleven pounds in penny fines for insulting Quill."
        )
        if not in_chapters(1, 9):
            # "Nineteen years I've sat across from you. I thought, he's a boil, but he's our boil." (Chapter 10: The Coal Shed)
            statements.append(
                "Odo has sat across from the purser Quill for nineteen years and calls him Inkpot."
            )
            # "I've nothing to call you. I can't even be bothered with Inkpot." (Chapter 10: The Coal Shed)
            statements.append(
                "Odo would not even call Quill Inkpot after Quill betrayed the crew to Sallow with three telegrams."
            )
        if not in_chapters(1, 10):
            # "Quill: I was saving it for your retirement. I couldn't think how else to make you put something by." (Chapter 11: Lost Property)
            statements.append(
                "Odo got all his fines back in a sock, because Quill had been saving them for his retirement."
            )
        if not in_chapters(1, 13):
            # "It's Beatrice's best rope. So you bring it back. With you in it." (Chapter 14: The Barrage)
            statements.append(
                "Odo gave Quill Beatrice's best rope at the sluice and told him to bring it back with himself in it."
            )
    elif quill is False:
        pass
    elif quill is None:
        pass

    if not in_chapters(1, 1):
        beatrice = check_scene(
            scene,
            "Has “Beatrice”, “engine”, “governor”, “string”, “song”, “sing”, “knock” or “brass” come up?",
        )
        if beatrice is True:
            # "Where d'you think? Holding Beatrice's hand. She's got a knock in her big end and she gets fretful." (Chapter 2: Green Tickets)
            statements.append(
                "Odo calls Beatrice a lady of sixty, with a knock in her big end that makes her fretful."
            )
            if not in_chapters(1, 6):
                # "Beatrice howls. The barn lets go. Something small and brass flies out of the funnel and lands a long way off." (Chapter 7: The Orchard)
                statements.append(
                    "Odo gave Beatrice her brass governor for their twentieth, and it flew out of the funnel as she pulled off a barn."
                )
                # "Only to stop her going faster and faster till she bursts. I'll have to do it by hand, with string." (Chapter 7: The Orchard)
                statements.append(
                    "Odo had to govern Beatrice by hand with string to stop her speeding up until she burst."
                )
            if not in_chapters(1, 8):
                # "They'll let her fire go out. You've to let her down gently, over an hour, with a bit of a song." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Odo lets Beatrice's fire down gently, over an hour, with a private song."
                )
            if not in_chapters(1, 12):
                # ""Oh, who's my little pressure vessel, who's my turtle dove? Who's got a leaky manifold, and who's my only love?"" (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Odo's song to Beatrice begins \"Oh, who's my little pressure vessel, who's my turtle dove?\""
                )
        elif beatrice is False:
            pass
        elif beatrice is None:
            pass
        bess = check_scene(
            scene,
            "Has “Bess”, “cook”, “wife”, “husband”, “married”, “love”, “soup”, “pie”, “handsome” or “propose” come up?",
        )
        if bess is True:
            # "We had brown yesterday. I was up till dawn making my peace." (Chapter 2: Green Tickets)
            statements.append(
                "Odo complains about Bess's brown soup but comes back for seconds."
            )
            if not in_chapters(1, 5):
                # "Bess: I've a mutton pie here, Horace, and nobody to appreciate it." (Chapter 6: Gant's Lock)
                statements.append(
                    "Odo appreciates Bess's mutton pie but has never liked it."
                )
            if not in_chapters(1, 6):
                # "I'll stop this end. There's a rivet I want to keep an eye on." (Chapter 3: The Night Watch)
                statements.append(
                    "Odo escapes Bess's flirting by going to look at a valve, a rivet, a drainpipe or a gauge."
                )
            if not in_chapters(1, 14):
                # "Because it'll be damp. And you'd catch your death. And I'd have nobody's soup to complain of." (Chapter 15: Low Water)
                statements.append(
                    "Odo proposed to Bess, who has buried four husbands, by saying he would have nobody's soup to complain of."
                )
        elif bess is False:
            pass
        elif bess is None:
            pass
        tib = check_scene(
            scene,
            "Has “Tib”, “sprat”, “deckhand”, “boy”, “lad”, “eels” or “heron” come up?",
        )
        if tib is True:
            # "Tib: Tib, Captain. I've got a letter from the orphanage. It says I'm willing." (Chapter 1: The Ten Past Nine)
            statements.append("Odo calls Tib, the deckhand from the orphanage, sprat.")
            if not in_chapters(1, 7):
                # "Listen to him. It's like watching a lamb skip up to the mint." (Chapter 8: Underby)
                statements.append(
                    "Odo likens Tib's hopefulness to a lamb skipping up to the mint."
                )
            if not in_chapters(1, 8):
                # "Thank you, sprat. That's the first one I've believed." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Odo groans at Tib's eel facts, and the first he believed was the one ending in a heron."
                )
        elif tib is False:
            pass
        elif tib is None:
            pass
        underby_and_nell = check_scene(
            scene,
            "Has “Underby”, “Nell”, “sister”, “tribunal”, “flood”, “logbook” or “drowned” come up?",
        )
        if underby_and_nell is True:
            # "It took them twenty minutes, and that was with lunch." (Chapter 2: Green Tickets)
            statements.append(
                "Odo scorns the tribunal that blamed Mara's sister Nell for the flood, since it took twenty minutes with lunch."
            )
            # "Mara: Listen, all of you. Underby is empty. I took the last boat out myself." (Chapter 2: Green Tickets)
            statements.append(
                "Odo remembers that the last boat left Underby at ten past nine on the dot."
            )
            if not in_chapters(1, 7):
                # "Bess: "Six o'clock. River rising. Wired head office for leave to open. Seven. Refused. Gates chained by order of Mr. Sallow."" (Chapter 8: Underby)
                statements.append(
                    "Odo heard from Nell's log that Sallow had ordered the sluice gates chained."
                )
        elif underby_and_nell is False:
            pass
        elif underby_and_nell is None:
            pass
        the_green_tickets = check_scene(
            scene,
            "Has “tickets”, “ticket”, “green”, “otter”, “ghost”, “Winnie”, “Ansell” or “suspect” come up?",
        )
        if the_green_tickets is True:
            # "Four nights later. The galley. Five green tickets are drying on the rail of the stove." (Chapter 2: Green Tickets)
            statements.append(
                "Odo was Quill's only suspect for the green tickets, but said he was holding Beatrice's hand at midnight."
            )
            if not in_chapters(1, 2):
                # "Oh, that's champion. Thirty years I've said something would come out of that water. Evening, Death! Wipe your feet!" (Chapter 3: The Night Watch)
                statements.append(
                    "Odo expected Death to climb aboard and was let down when it was only an otter."
                )
                # "Quill: Twenty-nine. And the words "Please call" have been underlined." (Chapter 3: The Night Watch)
                statements.append(
                    "Odo recognised Winnie Ansell from the words underlined twice with a ruler."
                )
        elif the_green_tickets is False:
            pass
        elif the_green_tickets is None:
            pass

    if not in_chapters(1, 3):
        sallow_and_the_company = check_scene(
            scene,
            "Has “Sallow”, “Commissioner”, “Company”, “office”, “Highwater”, “survey”, “ambush” or “scrap” come up?",
        )
        if sallow_and_the_company is True:
            # "You lay one clean finger on Beatrice and I'll feed you to her through the oil hole." (Chapter 4: The Commissioner)
            statements.append(
                "Odo threatened to feed Commissioner Sallow to Beatrice through the oil hole if he touched her."
            )
            # "It's not natural. My boots are shrinking. I'll lose a toe." (Chapter 4: The Commissioner)
            statements.append(
                "Odo found head office unnaturally dry and said his boots were shrinking."
            )
            if not in_chapters(1, 8):
                # "Dawn at Gant's Lock. The gates close behind the Eventually. Three Company launches uncover their lamps." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Odo was in his worst vest when the Company ambushed the ferry at Gant's Lock."
                )
                # "Take me instead. I've more scrap in me than she has. Mister, please, she doesn't like strangers." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Odo begged Sallow to take him for scrap instead of Beatrice."
                )
        elif sallow_and_the_company is False:
            pass
        elif sallow_and_the_company is None:
            pass

    if not in_chapters(1, 4):
        his_bunk_and_belongings = check_scene(
            scene,
            "Has “coal”, “bunk”, “bed”, “sleep”, “teeth”, “harpoon” or “hoard” come up?",
        )
        if his_bunk_and_belongings is True:
            # "Saturday, the ordinary run. Between stops, the crew are moving a ton and a half of coal out of Odo's bed." (Chapter 5: Not Bees)
            statements.append(
                "Odo hoarded a ton and a half of coal in his bed for nine years, saving it for the worst."
            )
            # "Tib: Coal's all moved, Captain! And we found a harpoon, and somebody's teeth!" (Chapter 5: Not Bees)
            statements.append(
                "Odo's Sunday teeth turned up with a harpoon when the coal was moved."
            )
            # "That's me awake till morning. On bare boards." (Chapter 5: Not Bees)
            statements.append(
                "Odo was left to sleep on bare boards after his coal was taken for the Underby trip."
            )
        elif his_bunk_and_belongings is False:
            pass
        elif his_bunk_and_belongings is None:
            pass
        mishaps_aboard = check_scene(
            scene,
            "Has “bees”, “stung”, “crate”, “smoke”, “barn”, “hole”, “pudding”, “sinking” or “disaster” come up?",
        )
        if mishaps_aboard is True:
            # "Only eleven times. And now it's over, and there's still the coal." (Chapter 5: Not Bees)
            statements.append(
                "Odo had Beatrice smoke the escaped bees and was stung eleven times."
            )
            if not in_chapters(1, 6):
                # "Holed below the waterline! Ha! Two planks clean gone! Oh, this is more like it!" (Chapter 7: The Orchard)
                statements.append(
                    "Odo was delighted when the ferry hit a cider barn and lost two planks."
                )
                # "Not a drop. That's the finest bit of marine engineering I ever saw. Woman, you're a genius." (Chapter 7: The Orchard)
                statements.append(
                    "Odo called Bess's bread pudding plug the finest bit of marine engineering he ever saw."
                )
        elif mishaps_aboard is False:
            pass
        elif mishaps_aboard is None:
            pass

    if not in_chapters(1, 5):
        captain_mara_and_protesting = check_scene(
            scene,
            "Has “Mara”, “skipper”, “captain”, “protest”, “orders”, “watch” or “steam” come up?",
        )
        if captain_mara_and_protesting is True:
            # "Tib goes over the side. Bubbles come up. Then, for some time, they do not." (Chapter 6: Gant's Lock)
            statements.append(
                "Odo held Mara's watch when she got ready to dive after Tib, and teased her for being fond of the boy."
            )
            if not in_chapters(1, 9):
                # "Mara: You protest every order I give. Every one, for twenty years. You didn't protest that one." (Chapter 10: The Coal Shed)
                statements.append(
                    "Odo has protested Mara's orders ever since he failed to protest the one to leave Underby."
                )
            if not in_chapters(1, 12):
                # "Mara: She wanted us to go. It's in the book. If you'd protested, we'd have been under the bridge." (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Odo learned from Mara that a protest that night would have put them under the bridge, by a minute."
                )
                # "I'm too old to take up agreeing." (Chapter 13: Grand Theft Ferry)
                statements.append("Odo says he is too old to take up agreeing.")
        elif captain_mara_and_protesting is False:
            pass
        elif captain_mara_and_protesting is None:
            pass
        the_barrage_and_beatrices_end = check_scene(
            scene,
            "Has “Barrage”, “wall”, “crack”, “sluice”, “chain”, “Lowmarket”, “Thursday”, “burst”, “revolutions” or “grief” come up?",
        )
        if the_barrage_and_beatrices_end is True:
            # "Big wall, south of Underby. Holds all this lot up so it doesn't fall on Lowmarket." (Chapter 6: Gant's Lock)
            statements.append(
                "Odo knows the Barrage as the big wall south of Underby that keeps the water off Lowmarket."
            )
            if not in_chapters(1, 7):
                # "Ansell: There is a crack in the Barrage. The numbers are its width, in inches. Since my boat sank, I use the vicar's telescope." (Chapter 8: Underby)
                statements.append(
                    "Odo pointed out that he had said Thursday when Miss Ansell warned that the cracked Barrage would go."
                )
            if not in_chapters(1, 14):
                # "The engine room. Beatrice has split from top to bottom. Odo has put his jacket over her." (Chapter 15: Low Water)
                statements.append(
                    "Odo let go of the string unordered so that Beatrice could break the sluice chain, and she split from top to bottom."
                )
                # "Four hundred revolutions. She was only built for ninety." (Chapter 15: Low Water)
                statements.append(
                    "Odo says Beatrice reached four hundred revolutions though built for ninety."
                )
                # "Don't be, sprat. It mends nothing. And she'd have hated rusting." (Chapter 15: Low Water)
                statements.append(
                    "Odo put his jacket over the ruined Beatrice and said she would have hated rusting."
                )
        elif the_barrage_and_beatrices_end is False:
            pass
        elif the_barrage_and_beatrices_end is None:
            pass
        horace_gant = check_scene(
            scene,
            "Has “Gant”, “Horace”, “lock”, “harmonium”, “jealous”, “spanner” or “rival” come up?",
        )
        if horace_gant is True:
            # "Bess: Let me by, ducks. Is that Horace Gant? With the calves?" (Chapter 6: Gant's Lock)
            statements.append(
                "Odo bent a spanner while Bess flirted with Horace Gant at the lock, and claimed it came like that."
            )
            # "I hope it gets the damp." (Chapter 6: Gant's Lock)
            statements.append("Odo hopes that Gant's harmonium gets the damp.")
            # "There's a wall under there, sprat, a mile each way. It's the gate or nothing." (Chapter 6: Gant's Lock)
            statements.append(
                "Odo knows that a sunken wall runs a mile each way from Gant's Lock."
            )
        elif horace_gant is False:
            pass
        elif horace_gant is None:
            pass

    if not in_chapters(1, 9):
        the_breakers_yard = check_scene(
            scene,
            "Has “breaker”, “yard”, “fence”, “bowler”, “inspector”, “rebuild”, “repair” or “funnel” come up?",
        )
        if the_breakers_yard is True:
            # "Breaker's yard. I'll sit outside the fence, where she can hear me cough." (Chapter 10: The Coal Shed)
            statements.append(
                "Odo sat outside the breaker's yard fence so that Beatrice could hear him cough."
            )
            if not in_chapters(1, 12):
                # "Quill: Odo, go and wash. You've got to pass for an inspector." (Chapter 11: Lost Property)
                statements.append("Odo passed for an inspector in a borrowed bowler.")
                # "It's Beatrice did the hard part. And there's a bucket of bits left over, so don't get attached to living." (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Odo put Beatrice back together in a day and a half, with a bucket of bits left over."
                )
        elif the_breakers_yard is False:
            pass
        elif the_breakers_yard is None:
            pass

    if not in_chapters(1, 14):
        young_beatrice = check_scene(
            scene,
            "Has “Young”, “replacement”, “whistle”, “knitting”, “cover” or “trousers” come up?",
        )
        if young_beatrice is True:
            # "She used to blow her whistle when I took my trousers off." (Chapter 15: Low Water)
            statements.append(
                "Odo remembers that the old Beatrice blew her whistle when he took his trousers off, owing to a loose floorboard."
            )
            if not in_chapters(1, 15):
                # "Starts first time. Never leaks. Runs like a sewing machine. I've nothing to say to her." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Odo's new engine, Young Beatrice, starts first time and never leaks."
                )
                # "Young Beatrice feels the cold. She's got her mother's whistle, you know. I had it put in." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Odo stayed up till two knitting Young Beatrice a cover because she feels the cold."
                )
                # "Tib: How's the new engine, Odo?" (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Odo had the old Beatrice's whistle put into the new engine."
                )
        elif young_beatrice is False:
            pass
        elif young_beatrice is None:
            pass

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Mara: Nine minutes past. Engineer, start her up.",
            "Odo: Under protest, Skipper. Beatrice had a bad afternoon.",
        )
    )
    statements.append(
        exchange(
            "Quill: It bears today's date.",
            "Odo: Well, that's nice. The dead are travelling. And they've picked us.",
        )
    )
    statements.append(
        exchange(
            "Bess: It's wringing wet.",
            "Odo: Everything's wringing wet. I've had a sock on the boiler since March.",
        )
    )
    statements.append(
        exchange(
            "Tib: Did you know eels can live in a chimney? They like a flue. I know quite a lot about eels.",
            "Odo: He's got a subject. God help us, the last one only had a cough.",
        )
    )

    if not in_chapters(1, 1):
        statements.append(
            exchange(
                "Quill: Where were you at midnight?",
                "Odo: Where d'you think? Holding Beatrice's hand. She's got a knock in her big end and she gets fretful.",
            )
        )

    if not in_chapters(1, 2):
        statements.append(
            exchange(
                "Mara: Who's on the engine?",
                "Odo: Beatrice is a grown woman, Skipper. She can be left five minutes.",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Tib: Is that bad?",
                "Odo: Sprat, I've been gloomy all my life, and I see now I was only playing at it.",
            )
        )
        statements.append(
            exchange(
                "Mara: Half ahead, Engineer.",
                "Odo: Half ahead, under protest, on a bit of string.",
            )
        )

    if not in_chapters(1, 9):
        statements.append(
            exchange(
                "Quill: Mr. Odo.",
                "Odo: I've nothing to call you. I can't even be bothered with Inkpot.",
            )
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange(
                "Tib: Why's it groaning?",
                "Odo: Same reason I do, sprat! Years of pressure and no thanks!",
            )
        )
        statements.append(
            exchange(
                "Quill: Get under me, Tib!",
                "Odo: Listen to her! Did you ever hear the like? She's singing!",
            )
        )

    if not in_chapters(1, 14):
        statements.append(
            exchange(
                "Bess: Go on.",
                "Odo: That's it. That's all I've got. I'd go and look at a valve, but there aren't any.",
            )
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Odo's next action in this scene."""
    return [
        *background(scene),
        *way_of_talking(scene),
        *reactions(scene),
        *after_tib(scene),
        *after_sallow(scene),
        *after_mara(scene),
        *after_bess(scene),
        *after_quill(scene),
        *knowledge(scene),
        *exchanges(scene),
    ]
