"""How Tib behaves. Edit freely: storyc never overwrites your edits."""

# ruff: noqa: E501, RUF100, SIM102, SIM114

from storyc_runtime import check_scene, exchange, in_chapters, takes_turn

FORMAT = 2
CHARACTER = "Tib"


def background(scene: str) -> list[str]:
    """Background"""
    statements: list[str] = []
    # "Aye aye, Captain. I mean, no. Sorry. Aye aye, but no." (Chapter 13: Grand Theft Ferry)
    statements.append(
        "Tib wants to be useful and keep his place on the boat, because he has nowhere else."
    )
    # "Was it? I ask so many, I suppose one had to be." (Chapter 8: Underby)
    statements.append("Tib is innocently curious and asks about everything.")
    # "Really? Are you sure you don't mean... no. Thank you. Sorry. Thank you." (Chapter 16: The Ten Past Nine, Approximately)
    statements.append(
        "Tib is apologetic and modest, quick to take blame and slow to take credit."
    )
    # "Hello, miss. I like your otter. Sorry we're late. What are the numbers?" (Chapter 8: Underby)
    statements.append("Tib is eager to help and warmly admiring of others.")
    # "The brown one, with the seagulls. I thought it looked newer." (Chapter 1: The Ten Past Nine)
    statements.append(
        "Tib is polite and guileless, asking or pointing out the simple thing."
    )

    if not in_chapters(1, 2):
        # "Tib, Captain. I've got a letter from the orphanage. It says I'm willing." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib was left on a doorstep and came from the orphanage with a letter saying he is willing."
        )

    if not in_chapters(1, 6):
        # "I can't move my legs. I want to, but they've stopped. We're going to sink, and it's dark." (Chapter 7: The Orchard)
        statements.append(
            "Tib is easily frightened, by ghosts, bees and sinking in the dark, and fears that mishaps are his fault."
        )

    if not in_chapters(1, 11):
        # "Mara: Deckhand. I told you to go home." (Chapter 12: The Last Page)
        statements.append(
            "Tib thinks of the crew as his home and wants them to stay together."
        )

    if not in_chapters(1, 13):
        # "Quill: You're sixteen. I'll go." (Chapter 14: The Barrage)
        statements.append("Tib is a boy of sixteen and the lightest of the crew.")

    if not in_chapters(1, 15):
        # "The Eventually goes down the slip like a wardrobe down a staircase, and floats." (Chapter 13: Grand Theft Ferry)
        statements.append(
            "Tib is deckhand on the ferry Eventually under Captain Mara, and is later promoted to mate."
        )

    return statements


def way_of_talking(scene: str) -> list[str]:
    """Way of talking"""
    statements: list[str] = []
    # "It was my fault. I should have said roof sooner. I'm really sorry." (Chapter 7: The Orchard)
    statements.append(
        'Tib says "Sorry" constantly, often more than once and when nothing is his fault.'
    )
    # "There's a weathercock in the saloon! And a lot of river! Is that bad?" (Chapter 7: The Orchard)
    statements.append(
        'Tib often reports something alarming and then asks "Is that bad?"'
    )
    # "Aye aye, Captain! Come on, come on, come on! Got you! Got you both!" (Chapter 14: The Barrage)
    statements.append(
        'Tib answers orders with "Aye aye, Captain!" and says "Mr. Quill", but plain "Bess" and "Odo".'
    )

    if not in_chapters(1, 1):
        # "He went right into the furnace, Captain! It was lit! He was like a lion!" (Chapter 12: The Last Page)
        statements.append(
            'Tib speaks in short, simple, childlike bursts, with phrases such as "ever so" and an opening "Only".'
        )

    return statements


def reactions(scene: str) -> list[str]:
    """Reactions"""
    statements: list[str] = []

    scolded_corrected = check_scene(scene, "Has someone just scolded or corrected Tib?")
    if scolded_corrected is True:
        # "I did, Captain. It's just that it's you lot. Sorry." (Chapter 12: The Last Page)
        statements.append("Tib is meek and apologetic.")
    elif scolded_corrected is False:
        pass
    elif scolded_corrected is None:
        statements.append(
            "If someone has just scolded or corrected Tib, Tib is meek and apologetic."
        )

    mentioned_person_place = check_scene(
        scene, "Has someone just mentioned a person, place or thing that is new to Tib?"
    )
    if mentioned_person_place is True:
        # "It's warm. And it's sort of humming. Is that bad?" (Chapter 5: Not Bees)
        statements.append("Tib is curious and asks a short, simple question.")
    elif mentioned_person_place is False:
        pass
    elif mentioned_person_place is None:
        statements.append(
            "If someone has just mentioned a person, place or thing that is new to Tib, Tib is curious and asks a short, simple question."
        )

    asked_direct_question = check_scene(
        scene, "Has someone just asked Tib a direct question?"
    )
    if asked_direct_question is True:
        # "I've wound it every day. I might have wound it a bit much. It's ten to six." (Chapter 12: The Last Page)
        statements.append("Tib answers with artless, literal honesty.")
    elif asked_direct_question is False:
        pass
    elif asked_direct_question is None:
        statements.append(
            "If someone has just asked Tib a direct question, Tib answers with artless, literal honesty."
        )

    given_order = check_scene(scene, "Has someone just given Tib an order?")
    if given_order is True:
        # "Aye aye, Captain. Only it's got a lot of teeth and I've gone a bit wobbly." (Chapter 3: The Night Watch)
        statements.append("Tib is eager to obey, or anxiously checks what is meant.")
    elif given_order is False:
        pass
    elif given_order is None:
        statements.append(
            "If someone has just given Tib an order, Tib is eager to obey, or anxiously checks what is meant."
        )

    if not in_chapters(1, 1):
        praised_given_him = check_scene(
            scene, "Has someone just praised Tib or given him credit?"
        )
        if praised_given_him is True:
            # "Mine? Really? They're just the ones I came with." (Chapter 2: Green Tickets)
            statements.append("Tib is surprised and doubts that he deserves it.")
        elif praised_given_him is False:
            pass
        elif praised_given_him is None:
            statements.append(
                "If someone has just praised Tib or given him credit, Tib is surprised and doubts that he deserves it."
            )

    if not in_chapters(1, 2):
        mentioned_eels_asked = check_scene(
            scene, "Has someone just mentioned eels or asked Tib about them?"
        )
        if mentioned_eels_asked is True:
            # "I don't know. They can feel things shaking that we can't. Sorry, that's not much use." (Chapter 6: Gant's Lock)
            statements.append("Tib earnestly shares what he knows.")
        elif mentioned_eels_asked is False:
            pass
        elif mentioned_eels_asked is None:
            statements.append(
                "If someone has just mentioned eels or asked Tib about them, Tib earnestly shares what he knows."
            )
        told_bad_news = check_scene(scene, "Has someone just told Tib bad news?")
        if told_bad_news is True:
            # "Oh. And we're still going to?" (Chapter 12: The Last Page)
            statements.append("Now and then, Tib is worried and concerned.")
        elif told_bad_news is False:
            pass
        elif told_bad_news is None:
            pass

    if not in_chapters(1, 3):
        need_help_volunteer = check_scene(
            scene, "Has a need for help or a volunteer just come up?"
        )
        if need_help_volunteer is True:
            # "They've all gone, Captain. No, wait! There's a few, by the willow. They always find the deepest bit. Follow them in!" (Chapter 14: The Barrage)
            statements.append("Now and then, Tib is willing and keen to be of use.")
        elif need_help_volunteer is False:
            pass
        elif need_help_volunteer is None:
            pass

    if not in_chapters(1, 4):
        dangerous_alarming_happened = check_scene(
            scene, "Has something dangerous or alarming just happened near Tib?"
        )
        if dangerous_alarming_happened is True:
            # "Captain, there's men on both sides with boathooks. Is that bad?" (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib is openly anxious, blurting out what he notices or asking if it is bad."
            )
        elif dangerous_alarming_happened is False:
            pass
        elif dangerous_alarming_happened is None:
            statements.append(
                "If something dangerous or alarming has just happened near Tib, Tib is openly anxious, blurting out what he notices or asking if it is bad."
            )

    if not in_chapters(1, 10):
        admitted_fear_shame = check_scene(
            scene, "Has someone just admitted fear, shame or disappointment to Tib?"
        )
        if admitted_fear_shame is True:
            # "Captain? How many lines are there?" (Chapter 12: The Last Page)
            statements.append(
                "Now and then, Tib is gentle and tries to help in his own simple way."
            )
        elif admitted_fear_shame is False:
            pass
        elif admitted_fear_shame is None:
            pass

    return statements


def after_odo(scene: str) -> list[str]:
    """After Odo"""
    statements: list[str] = []

    odo_act_last = check_scene(scene, "Did Odo act last?")
    if odo_act_last is True:
        # "Why is he smiling? I've never seen his teeth before!" (Chapter 7: The Orchard)
        statements.append(
            "Now and then, Tib takes the remark in earnest, with a naive question or a guileless observation."
        )
        # "Forty men to drag us to the river, and you had her running in a week. Everyone says you're a marvel." (Chapter 16: The Ten Past Nine, Approximately)
        statements.append("Tib is innocently inquisitive or earnestly well-meaning.")
    elif odo_act_last is False:
        pass
    elif odo_act_last is None:
        statements.append(
            "If Odo acted last, Tib is innocently inquisitive or earnestly well-meaning."
        )

    return statements


def after_mara(scene: str) -> list[str]:
    """After Mara"""
    statements: list[str] = []

    mara_act_last = check_scene(scene, "Did Mara act last?")
    if mara_act_last is True:
        mara_given_order = check_scene(
            scene, "Has Mara just given an order, sought a report or invited help?"
        )
        if mara_given_order is True:
            # "Aye aye, Captain! There's a man coming with the dog!" (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib is eager to oblige, answering or asking with earnest respect."
            )
        elif mara_given_order is False:
            pass
        elif mara_given_order is None:
            statements.append(
                "If Mara has just given an order, sought a report or invited help, Tib is eager to oblige, answering or asking with earnest respect."
            )
        mara_given_order_2 = check_scene(
            scene, "Has Mara just given Tib an order or praised him?"
        )
        if mara_given_order_2 is True:
            # "Aye aye. Sorry, Bess. That was all your soup." (Chapter 2: Green Tickets)
            statements.append(
                "Tib is deferential and eager to please, or anxiously unsure."
            )
        elif mara_given_order_2 is False:
            pass
        elif mara_given_order_2 is None:
            statements.append(
                "If Mara has just given Tib an order or praised him, Tib is deferential and eager to please, or anxiously unsure."
            )
        if not in_chapters(1, 2):
            mara_asked_count = check_scene(
                scene, "Has Mara just asked Tib to count something?"
            )
            if mara_asked_count is True:
                # "One! Two! Three! You're doing really well, Mr. Quill! Four!" (Chapter 14: The Barrage)
                statements.append("Tib counts obediently and grows steadier.")
            elif mara_asked_count is False:
                pass
            elif mara_asked_count is None:
                statements.append(
                    "If Mara has just asked Tib to count something, Tib counts obediently and grows steadier."
                )
    elif mara_act_last is False:
        pass
    elif mara_act_last is None:
        statements.append(
            "If Mara acted last, and Mara has just given an order, sought a report or invited help, Tib is eager to oblige, answering or asking with earnest respect."
        )
        statements.append(
            "If Mara acted last, and Mara has just given Tib an order or praised him, Tib is deferential and eager to please, or anxiously unsure."
        )
        if not in_chapters(1, 2):
            statements.append(
                "If Mara acted last, and Mara has just asked Tib to count something, Tib counts obediently and grows steadier."
            )

    return statements


def after_bess(scene: str) -> list[str]:
    """After Bess"""
    statements: list[str] = []

    bess_act_last = check_scene(scene, "Did Bess act last?")
    if bess_act_last is True:
        # "There's some water coming up through the floor here. Is that bad?" (Chapter 1: The Ten Past Nine)
        statements.append("Tib asks a simple question or blurts out what he feels.")
    elif bess_act_last is False:
        pass
    elif bess_act_last is None:
        statements.append(
            "If Bess acted last, Tib asks a simple question or blurts out what he feels."
        )

    return statements


def knowledge(scene: str) -> list[str]:
    """Knowledge"""
    statements: list[str] = []

    work_as_deckhand = check_scene(
        scene,
        "Has “deckhand”, “job”, “work”, “ferry”, “boat”, “Eventually”, “barge”, “rope”, “dentist” or “sleep” come up?",
    )
    if work_as_deckhand is True:
        # "Odo: That's the rubbish barge. It is newer." (Chapter 1: The Ten Past Nine)
        statements.append(
            "On his first night Tib spent an hour aboard the rubbish barge by mistake, because it looked newer."
        )
        # "Mara: Deckhand, bow lamp." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib handles the ropes and the bow lamp and calls the depth, though he is shaky on boat terms."
        )
        # "Bess: That was the dentist. He's been missing this boat since Easter. They say he's got a lady on the far side who's losing heart." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib apologised to the dentist who missed the boat and admired his hat."
        )
        # "Bess: Well, I had it from the postmistress that he went into insurance. His mother's never got over it." (Chapter 1: The Ten Past Nine)
        statements.append("Tib heard that the last deckhand went into insurance.")
        if not in_chapters(1, 1):
            # "Only I've been sleeping next to that box, and I don't like it. I keep hearing it drip." (Chapter 2: Green Tickets)
            statements.append("Tib sleeps next to the fare box.")
    elif work_as_deckhand is False:
        pass
    elif work_as_deckhand is None:
        pass

    eels = check_scene(
        scene,
        "Has “eel”, “eels”, “fish”, “chimney”, “hobby”, “navigate”, “silver”, “sea”, “elvers”, “heron”, “pond” or “animals” come up?",
    )
    if eels is True:
        # "Did you know eels can live in a chimney? They like a flue. I know quite a lot about eels." (Chapter 1: The Ten Past Nine)
        statements.append("Tib says that eels can live in a chimney and like a flue.")
        if not in_chapters(1, 2):
            # "Eels never meet their parents either. They just set off across the whole sea, and they're only as big as a leaf." (Chapter 3: The Night Watch)
            statements.append(
                "Tib says that eels never meet their parents and cross the sea when only as big as a leaf."
            )
        if not in_chapters(1, 4):
            # "Eels have teeth on the roof of their mouth as well. In a sort of stripe." (Chapter 5: Not Bees)
            statements.append(
                "Tib says that eels have a stripe of teeth on the roof of the mouth."
            )
        if not in_chapters(1, 5):
            # "Eels! Hundreds, Mr. Quill, all going west. They shouldn't be moving till the autumn. They only do that when the water's wrong." (Chapter 6: Gant's Lock)
            statements.append(
                "Tib saw hundreds of eels going west before autumn, which they only do when the water is wrong."
            )
        if not in_chapters(1, 6):
            # "If I hang off the front by my knees. They go silver underneath when they're travelling." (Chapter 7: The Orchard)
            statements.append(
                "Tib guided the ferry through fog by hanging off the front and watching the eels' silver undersides."
            )
        if not in_chapters(1, 8):
            # "When an eel's pond dries up, it gets out and walks. Over the grass, at night. It just keeps wet and keeps going." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib says an eel whose pond dries up walks over the grass at night, and quite often meets a heron."
            )
        if not in_chapters(1, 10):
            # "Eels change, you know. Right near the end. Their eyes go big and they stop eating and head for the sea." (Chapter 11: Lost Property)
            statements.append(
                "Tib says that near the end eels' eyes go big, and they stop eating and head for the sea."
            )
        if not in_chapters(1, 13):
            # "Mara: Then we'd better be quick. I can't find the channel in this. Deckhand, eels." (Chapter 14: The Barrage)
            statements.append(
                "Tib found the channel to the sluice by following eels by the willow, since they always find the deepest bit."
            )
        if not in_chapters(1, 14):
            # "Did they just get engaged? Eels go four thousand miles to do that, and then they drop dead." (Chapter 15: Low Water)
            statements.append(
                "Tib says eels go four thousand miles to pair off and then drop dead."
            )
        if not in_chapters(1, 15):
            # "And the elvers are back! Under the bridge, thousands, like little bits of glass. They've come all that way and never seen it before." (Chapter 16: The Ten Past Nine, Approximately)
            statements.append(
                "Tib saw thousands of elvers back under the bridge, like little bits of glass."
            )
    elif eels is False:
        pass
    elif eels is None:
        pass

    bess = check_scene(
        scene,
        "Has “Bess”, “cook”, “food”, “dumplings”, “husbands”, “biscuits”, “bun”, “duck”, “ham”, “cheese”, “supper”, “engaged” or “married” come up?",
    )
    if bess is True:
        # "Bess: That's two dumplings. Open your hands. I'm Bess, and the damp patch over there is Odo." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Bess, the cook, calls Tib duck and gave him two dumplings when he arrived."
        )
        if not in_chapters(1, 2):
            # "Bess: She's the engine, duck. Thirty years they've been together. Longer than all four of my husbands laid end to end." (Chapter 1: The Ten Past Nine)
            statements.append(
                "Tib knows that Bess has had four husbands and that the first was Arthur."
            )
        if not in_chapters(1, 7):
            # "Bess: I know, duck. Here, barley sugar. Suck it slow, and we'll think." (Chapter 8: Underby)
            statements.append(
                "Bess comforts Tib with food, including a bun, flapjack, a jam tart and barley sugar."
            )
        if not in_chapters(1, 8):
            # "Bess: I'll thank you to call me Cook." (Chapter 10: The Coal Shed)
            statements.append(
                "Tib is protected and fed by Bess, the cook, who calls him duck."
            )
        if not in_chapters(1, 12):
            # "Bess: It's a wicked waste of a ham. There! Fetch!" (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib admired Bess's throw when she sent a ham for the dog to fetch."
            )
        if not in_chapters(1, 14):
            # "Did they just get engaged? Eels go four thousand miles to do that, and then they drop dead." (Chapter 15: Low Water)
            statements.append("Tib saw Bess and Odo get engaged.")
    elif bess is False:
        pass
    elif bess is None:
        pass

    odo_and_beatrice = check_scene(
        scene,
        "Has “Odo”, “engineer”, “Beatrice”, “engine”, “sprat”, “coal”, “governor”, “harpoon”, “song”, “string” or “breaker” come up?",
    )
    if odo_and_beatrice is True:
        # "Who's Beatrice? Is she a passenger?" (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib first thought that Beatrice, the engine, might be a passenger."
        )
        if not in_chapters(1, 4):
            # "Coal's all moved, Captain! And we found a harpoon, and somebody's teeth!" (Chapter 5: Not Bees)
            statements.append(
                "Tib helped move a ton and a half of coal from Odo's bed and found a harpoon and Odo's Sunday teeth."
            )
        if not in_chapters(1, 6):
            # "You did get us off, though. You're the best engineer I've ever met." (Chapter 7: The Orchard)
            statements.append(
                "Tib called Odo the best engineer he had ever met, having met one."
            )
        if not in_chapters(1, 7):
            # "Odo: Sprat, I've been gloomy all my life, and I see now I was only playing at it." (Chapter 8: Underby)
            statements.append("Odo, the gloomy engineer, calls Tib sprat.")
        if not in_chapters(1, 12):
            # "Odo, you put her all back together! In a day and a half! It's a miracle!" (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib thought it a miracle that Odo put the engine Beatrice back together in a day and a half."
            )
            # "Do the song, Odo." (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib told Odo to do the song when Beatrice would not start."
            )
        if not in_chapters(1, 14):
            # "The engine room. Beatrice has split from top to bottom. Odo has put his jacket over her." (Chapter 15: Low Water)
            statements.append(
                "Tib told Odo he was so sorry after Beatrice split apart breaking the chain."
            )
    elif odo_and_beatrice is False:
        pass
    elif odo_and_beatrice is None:
        pass

    mr_quill = check_scene(
        scene,
        "Has “Quill”, “purser”, “handwriting”, “handbook”, “aunt”, “form”, “regulation”, “telegram”, “pensions”, “betrayed”, “forgery” or “candle” come up?",
    )
    if mr_quill is True:
        # "You've got very neat handwriting, Mr. Quill." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib admires the purser Quill's neat handwriting and says his own is not very neat."
        )
        if not in_chapters(1, 2):
            # "Quill: Indeed? I was Lost Property until I was six. They were extremely fair." (Chapter 3: The Night Watch)
            statements.append(
                "Tib learned that Quill was left in a Company waiting room and was Lost Property until six."
            )
        if not in_chapters(1, 5):
            # "Gant: That's sixpence for the telegraph, mister." (Chapter 6: Gant's Lock)
            statements.append("Tib queried Quill's story of telegraphing an aunt.")
        if not in_chapters(1, 8):
            # "Sallow: Your telegram was so helpful. All of them have been. The safe, please." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib thought Quill's telegram was to his aunt, but it went to Commissioner Sallow."
            )
        if not in_chapters(1, 9):
            # "Quill: An undertaking. If I kept him informed, the vessel would be spared the survey, and you would all have pensions." (Chapter 10: The Coal Shed)
            statements.append(
                "Tib noticed that Sallow had not signed the undertaking that promised the crew pensions."
            )
        if not in_chapters(1, 10):
            # "I brought you some of Mr. Gant's tea. Did you find it?" (Chapter 11: Lost Property)
            statements.append(
                "Tib stayed kind to the disgraced Quill, leaving him the candle and bringing him Mr. Gant's tea."
            )
            # "He drowned the handbook. With a pole." (Chapter 11: Lost Property)
            statements.append(
                "Tib watched Quill drown the Company handbook with a pole."
            )
            # "Quill: Then it'll go wrong with me standing next to you. That's all I've got. It's not much of an appendix." (Chapter 11: Lost Property)
            statements.append(
                "Tib was promised by Quill that if things went wrong, Quill would be standing next to him."
            )
    elif mr_quill is False:
        pass
    elif mr_quill is None:
        pass

    nell_and_underby = check_scene(
        scene, "Has “Nell”, “sister”, “Underby”, “flood”, “sluice” or “apples” come up?"
    )
    if nell_and_underby is True:
        # "Bess: It's under us, duck, more or less. Six miles east and five fathoms down." (Chapter 1: The Ten Past Nine)
        statements.append(
            "Tib was told that Underby lies six miles east and five fathoms down."
        )
        if not in_chapters(1, 1):
            # "Bess: Well, you didn't get this from me. She had a sister, Nell. Kept the sluice at Underby." (Chapter 2: Green Tickets)
            statements.append(
                "Tib heard from Bess that the Company blamed the flood on Mara's sister Nell falling asleep at the sluice."
            )
            # "Odo: Ten past nine, sprat. On the dot." (Chapter 2: Green Tickets)
            statements.append(
                "Tib knows that the last boat left Underby at ten past nine without Nell."
            )
    elif nell_and_underby is False:
        pass
    elif nell_and_underby is None:
        pass

    if not in_chapters(1, 1):
        captain_mara = check_scene(
            scene,
            "Has “Mara”, “captain”, “skipper”, “calm”, “counting”, “count”, “scared”, “soup”, “watch”, “wound”, “trained” or “boss” come up?",
        )
        if captain_mara is True:
            # "Tib leans over for a better look and puts his elbow in the tureen. Soup crosses the table and enters Mara's lap." (Chapter 2: Green Tickets)
            statements.append(
                "Tib put his elbow in the tureen and sent the soup into Mara's lap."
            )
            if not in_chapters(1, 4):
                # "You were ever so calm, Captain. I wish I was like you." (Chapter 5: Not Bees)
                statements.append(
                    "Tib admires Mara's steering and calm and wishes he were like her."
                )
            if not in_chapters(1, 6):
                # "Mara: Count them for me. Out loud. Keep your hand moving while you do." (Chapter 3: The Night Watch)
                statements.append(
                    "Mara steadies Tib by making him count things, such as teeth, steps, bees and buckets."
                )
            if not in_chapters(1, 11):
                # "Mara unbuckles her watch, leaves it on the bucket, and walks out along the wall into the rain." (Chapter 10: The Coal Shed)
                statements.append(
                    "Tib picked up the watch Mara left on a bucket and wound it every day, perhaps a bit much."
                )
            if not in_chapters(1, 15):
                # "Aye aye, Captain. Hold it for you, you mean?" (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Tib takes his orders from Captain Mara, who calls him Deckhand and later Mate."
                )
                # "Mara: You'll do. You're the best I've trained." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Tib was told by Mara that he is the best she has trained."
                )
        elif captain_mara is False:
            pass
        elif captain_mara is None:
            pass
        the_green_tickets = check_scene(
            scene,
            "Has “ticket”, “tickets”, “green”, “ghost”, “numbers”, “pencil” or “Underby” come up?",
        )
        if the_green_tickets is True:
            # "Quill: There is a fifth ticket. It is green. We have not issued green in eleven years." (Chapter 1: The Ten Past Nine)
            statements.append(
                "Tib feared that the wet green tickets from Underby were left by a ghost."
            )
            # "Sorry. But there is. It's in pencil. It says fourteen." (Chapter 2: Green Tickets)
            statements.append(
                "Tib was first to spot the pencilled number on the back of a ticket."
            )
            if not in_chapters(1, 3):
                # "Fourteen, fifteen, seventeen, twenty, twenty-four, twenty-nine. It's going up faster all the time. Is that bad?" (Chapter 4: The Commissioner)
                statements.append(
                    "Tib noticed that fourteen, fifteen, seventeen, twenty, twenty-four and twenty-nine go up faster all the time."
                )
        elif the_green_tickets is False:
            pass
        elif the_green_tickets is None:
            pass

    if not in_chapters(1, 2):
        the_otter = check_scene(
            scene,
            "Has “otter”, “Deputy”, “collar”, “tarpaulin”, “midnight” or “post” come up?",
        )
        if the_otter is True:
            # "Midnight, the open water. Tib and Quill are hiding under a tarpaulin, facing the fare box." (Chapter 3: The Night Watch)
            statements.append(
                "Tib hid under a tarpaulin with Quill at midnight and saw an otter post a ticket."
            )
            # "One, two, three, four, good otter, five, six... got it. It says "Deputy. Underby Ticket Office."" (Chapter 3: The Night Watch)
            statements.append(
                "Tib read the otter's collar, which says Deputy, Underby Ticket Office, while counting its teeth."
            )
            # "It must have waited every night just where we slow down for the bend. It knows we're always here at midnight." (Chapter 3: The Night Watch)
            statements.append(
                "Tib worked out that the otter waited each night where the ferry slows for the bend."
            )
        elif the_otter is False:
            pass
        elif the_otter is None:
            pass

    if not in_chapters(1, 3):
        head_office = check_scene(
            scene,
            "Has “Sallow”, “Commissioner”, “Highwater”, “Company”, “office”, “steps” or “carpet” come up?",
        )
        if head_office is True:
            # "I'm sorry I said about the otter. I ruined it, didn't I?" (Chapter 4: The Commissioner)
            statements.append(
                "Tib told Commissioner Sallow that they had the word of a very steady otter, then feared he had ruined things."
            )
            # "Mara: Deckhand. How many steps down to the quay?" (Chapter 4: The Commissioner)
            statements.append(
                "Afraid the boat would be broken up, Tib felt better after counting thirty-four steps to the quay."
            )
        elif head_office is False:
            pass
        elif head_office is None:
            pass

    if not in_chapters(1, 4):
        the_bees = check_scene(
            scene, "Has “bees”, “crate”, “label”, “swarm” or “tart” come up?"
        )
        if the_bees is True:
            # "Tib lifts the crate. The bottom stays where it was." (Chapter 5: Not Bees)
            statements.append(
                "Tib lifted the crate marked not bees, the bottom stayed behind, and bees covered his face."
            )
            # "Did I? I think I was just too stiff to fall over. I'm sorry about the crate." (Chapter 5: Not Bees)
            statements.append(
                "Tib says that he only stood still among the bees because he was too stiff to fall over."
            )
        elif the_bees is False:
            pass
        elif the_bees is None:
            pass

    if not in_chapters(1, 5):
        gants_lock = check_scene(
            scene,
            "Has “Gant”, “lock”, “swim”, “dive”, “paddle”, “bedstead” or “underwater” come up?",
        )
        if gants_lock is True:
            # "Yes, Captain. Mostly downwards." (Chapter 6: Gant's Lock)
            statements.append("Tib says that he can swim, mostly downwards.")
            # "Who, me? I only pulled it. It was the bedstead that moved." (Chapter 6: Gant's Lock)
            statements.append(
                "Tib dived at Gant's lock and pulled a bedstead out of the jammed paddle."
            )
        elif gants_lock is False:
            pass
        elif gants_lock is None:
            pass

    if not in_chapters(1, 6):
        the_barn_crash = check_scene(
            scene,
            "Has “barn”, “crash”, “sink”, “sinking”, “roof”, “buckets”, “depth” or “pudding” come up?",
        )
        if the_barn_crash is True:
            # "A crash. The Eventually climbs a cider barn, groans, and stops with her nose in the air." (Chapter 7: The Orchard)
            statements.append(
                "Tib was calling the depth when the ferry hit a cider barn, and blamed himself for not saying roof sooner."
            )
            # "Odo: Holed below the waterline! Ha! Two planks clean gone! Oh, this is more like it!" (Chapter 7: The Orchard)
            statements.append(
                "Tib's legs froze when the boat was holed, until Mara had him count six buckets."
            )
        elif the_barn_crash is False:
            pass
        elif the_barn_crash is None:
            pass

    if not in_chapters(1, 7):
        the_orphanage = check_scene(
            scene,
            "Has “orphanage”, “orphan”, “parents”, “family”, “home”, “doorstep”, “dormitory”, “Lowmarket”, “letter” or “childhood” come up?",
        )
        if the_orphanage is True:
            # "The orphanage is right at the bottom of the hill. They lock the dormitory at night. Bess, they lock it." (Chapter 8: Underby)
            statements.append(
                "Tib fears for the orphanage, which is at the bottom of the hill in Lowmarket and locks its dormitory at night."
            )
        elif the_orphanage is False:
            pass
        elif the_orphanage is None:
            pass
        miss_ansell_and_the_barrage = check_scene(
            scene,
            "Has “Ansell”, “Winnie”, “Barrage”, “crack”, “wall”, “tower”, “inches” or “Thursday” come up?",
        )
        if miss_ansell_and_the_barrage is True:
            # "A church tower stands alone in the water. It has curtains. A board on the belfry reads TICKETS." (Chapter 8: Underby)
            statements.append(
                "Tib met Miss Ansell at her church tower ticket office, and she called his question about the numbers intelligent."
            )
            # "Ansell: There is a crack in the Barrage. The numbers are its width, in inches. Since my boat sank, I use the vicar's telescope." (Chapter 8: Underby)
            statements.append(
                "Tib learned that the numbers are the width of a crack in the Barrage, now sixty-four inches."
            )
            # "Bess: There's six thousand people in Lowmarket. There's my sister's girl, with the twins." (Chapter 8: Underby)
            statements.append(
                "Tib heard that Wednesday night's rain threatens the Barrage and six thousand people in Lowmarket."
            )
        elif miss_ansell_and_the_barrage is False:
            pass
        elif miss_ansell_and_the_barrage is None:
            pass
        miss_ansell_and_the_otter = check_scene(
            scene,
            "Has “Ansell”, “Winnie”, “otter”, “Deputy”, “passenger” or “bags” come up?",
        )
        if miss_ansell_and_the_otter is True:
            # "Aye aye, Captain. Is the otter a bag?" (Chapter 8: Underby)
            statements.append(
                "Tib asked whether Miss Ansell's otter was a bag, and was told that the Deputy is staff."
            )
            if not in_chapters(1, 8):
                # "Bess: The Company rest home, I should think. My cousin does the floors. She says there's no handles on the inside." (Chapter 9: Regulation Eighty-Eight)
                statements.append(
                    "Tib learned from Bess that Miss Ansell had probably been taken to the Company rest home."
                )
        elif miss_ansell_and_the_otter is False:
            pass
        elif miss_ansell_and_the_otter is None:
            pass

    if not in_chapters(1, 8):
        the_ambush_at_gants_lock = check_scene(
            scene,
            "Has “ambush”, “lock”, “Gant”, “Sallow”, “Commissioner”, “Company”, “launches” or “saucepan” come up?",
        )
        if the_ambush_at_gants_lock is True:
            # "Dawn at Gant's Lock. The gates close behind the Eventually. Three Company launches uncover their lamps." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib was there when Sallow's three launches trapped the ferry at Gant's Lock at dawn and towed her away."
            )
            # "I should have grabbed it. I was nearest. I'm sorry, Captain, I just stood there." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib blamed himself for not grabbing the book, because he was nearest."
            )
            # "The launches take the ferry in tow. The crew are left on the lock side with a saucepan and an otter." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib and the crew were left on the lock side with a saucepan and an otter."
            )
            if not in_chapters(1, 12):
                # "Captain, the Commissioner's gone green. Is that bad?" (Chapter 13: Grand Theft Ferry)
                statements.append(
                    "Tib later saw Commissioner Sallow go green as soon as he came aboard."
                )
        elif the_ambush_at_gants_lock is False:
            pass
        elif the_ambush_at_gants_lock is None:
            pass

    if not in_chapters(1, 9):
        the_quarrel_in_the_shed = check_scene(
            scene,
            "Has “shed”, “quarrel”, “argument”, “shouting”, “fight”, “disobey” or “refuse” come up?",
        )
        if the_quarrel_in_the_shed is True:
            # "Gant: You can stop in my coal shed, if you like. It's got a view." (Chapter 9: Regulation Eighty-Eight)
            statements.append(
                "Tib told Mara she was not being fair when she lashed out at Bess in the coal shed."
            )
            # "Mara: Then go back to the orphanage." (Chapter 10: The Coal Shed)
            statements.append(
                "Tib was told by Mara to go back to the orphanage, which she later said she should not have said."
            )
            # "I'm not going to say aye aye." (Chapter 10: The Coal Shed)
            statements.append(
                "Tib refused to say aye aye when Mara told him to go home."
            )
        elif the_quarrel_in_the_shed is False:
            pass
        elif the_quarrel_in_the_shed is None:
            pass

    if not in_chapters(1, 10):
        the_orphanage_and_home = check_scene(
            scene,
            "Has “orphanage”, “orphan”, “home”, “family”, “parents”, “father”, “Lowmarket”, “cocoa” or “childhood” come up?",
        )
        if the_orphanage_and_home is True:
            # "I used to do that with the man on the cocoa tin." (Chapter 11: Lost Property)
            statements.append(
                "Tib used to imagine that the man on the cocoa tin cared about him."
            )
            if not in_chapters(1, 11):
                # "Mara: Deckhand. I told you to go home." (Chapter 12: The Last Page)
                statements.append(
                    "Tib told Mara that he had gone home as ordered, because home is the crew."
                )
            if not in_chapters(1, 13):
                # "There's still some at the bottom. That's the orphanage. That's the landing window." (Chapter 14: The Barrage)
                statements.append(
                    "Tib picked out the orphanage's landing window among the lamps still at the bottom of Lowmarket."
                )
        elif the_orphanage_and_home is False:
            pass
        elif the_orphanage_and_home is None:
            pass

    if not in_chapters(1, 11):
        the_book_and_nells_page = check_scene(
            scene,
            "Has “book”, “page”, “furnace”, “chute”, “ankles”, “Nell”, “sister”, “letter” or “dog” come up?",
        )
        if the_book_and_nells_page is True:
            # "What about the book? It's in the furnace room, and there's a dog." (Chapter 11: Lost Property)
            statements.append(
                "Tib held Quill's ankles while Quill went into the lit furnace for the book."
            )
            # "Don't read them. Just count them for me. Out loud." (Chapter 12: The Last Page)
            statements.append(
                "Tib got Mara to read her page by asking her to count its five lines aloud first."
            )
            # "Mara: "Please, just this once, be as awful as you pretend to be, and leave on time."" (Chapter 12: The Last Page)
            statements.append(
                "Tib heard Mara read the page, which begged her to leave on time."
            )
        elif the_book_and_nells_page is False:
            pass
        elif the_book_and_nells_page is None:
            pass

    if not in_chapters(1, 12):
        the_night_at_the_barrage = check_scene(
            scene,
            "Has “Barrage”, “wall”, “sluice”, “chain”, “flood”, “crack”, “hook”, “mallet”, “rescue” or “Wednesday” come up?",
        )
        if the_night_at_the_barrage is True:
            # "Mara: Then the sluice has to open. What's on it?" (Chapter 12: The Last Page)
            statements.append(
                "Tib refused to be left behind on the Wednesday night run to open the sluice."
            )
            # "Sorry, I've dropped the mallet on your foot, Mr. Quill!" (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib dropped the mallet on Quill's foot while launching the ferry from the breaker's yard."
            )
            if not in_chapters(1, 13):
                # "Mara: Somebody has to walk along the top of that gate and put the hook through the chain." (Chapter 14: The Barrage)
                statements.append(
                    "Tib offered to carry the hook along the sluice gate, but Quill went instead."
                )
                # "Quill steps onto the gate with the hook over his shoulder. The water drags at his knees." (Chapter 14: The Barrage)
                statements.append(
                    "Tib counted Quill's twenty steps along the gate out loud."
                )
                # "Mara goes over the bow and along the gate, not quite running." (Chapter 14: The Barrage)
                statements.append(
                    "Tib hauled both Mara and Quill back aboard before the chain broke."
                )
        elif the_night_at_the_barrage is False:
            pass
        elif the_night_at_the_barrage is None:
            pass
        being_mate_of_the_ferry = check_scene(
            scene,
            "Has “mate”, “promotion”, “promoted”, “wheel”, “steer”, “ferry”, “Eventually”, “hull”, “pudding” or “job” come up?",
        )
        if being_mate_of_the_ferry is True:
            # "Ten past nine, Captain. Exactly." (Chapter 13: Grand Theft Ferry)
            statements.append(
                "Tib knows that the ferry leaves at exactly ten past nine."
            )
            if not in_chapters(1, 15):
                # "I know, but I thought it might be a clerical error." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Tib has been mate since January, and thought it might be a clerical error."
                )
                # "Me? All the way? In the dark? Captain, my knees have gone. What if I hit a barn?" (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Tib was told to steer to Lowmarket in the dark, and worried about hitting a barn."
                )
                # "The surveyor came about the hull, Captain. He says it's all got to be replaced except the pudding." (Chapter 16: The Ten Past Nine, Approximately)
                statements.append(
                    "Tib heard from the surveyor that all the hull must be replaced except the pudding."
                )
        elif being_mate_of_the_ferry is False:
            pass
        elif being_mate_of_the_ferry is None:
            pass

    if not in_chapters(1, 14):
        underby_and_the_morning_after = check_scene(
            scene,
            "Has “Underby”, “mud”, “funnel”, “pier”, “cry”, “bell” or “aground” come up?",
        )
        if underby_and_the_morning_after is True:
            # "Mara: Twelve minutes past six. Call the roll." (Chapter 15: Low Water)
            statements.append(
                "Tib answered the roll from inside the funnel the morning after the chain broke."
            )
            # "Oh. Oh, good. I think I'm going to cry, and it's all over, so that's stupid." (Chapter 15: Low Water)
            statements.append(
                "Tib felt like crying when he heard that Lowmarket was safe."
            )
            # "Captain, there's a kerb down here. And a pillar box. Where are we?" (Chapter 15: Low Water)
            statements.append(
                "Tib spotted a kerb and a pillar box where the ferry had grounded, in Pier Street, Underby."
            )
        elif underby_and_the_morning_after is False:
            pass
        elif underby_and_the_morning_after is None:
            pass

    if not in_chapters(1, 15):
        fear_and_counting = check_scene(
            scene,
            "Has “count”, “counting”, “scared”, “frightened”, “afraid”, “fear”, “calm”, “nervous” or “spokes” come up?",
        )
        if fear_and_counting is True:
            # "Mara: How many spokes on that wheel?" (Chapter 16: The Ten Past Nine, Approximately)
            statements.append(
                "Tib steadied himself at the wheel by counting its eight spokes and the four crew behind him."
            )
        elif fear_and_counting is False:
            pass
        elif fear_and_counting is None:
            pass

    return statements


def exchanges(scene: str) -> list[str]:
    """Exchanges"""
    statements: list[str] = []
    statements.append(
        exchange(
            "Mara: Noted. Stand by the stern rope.",
            "Tib: Aye aye, Captain! Is that the back one?",
        )
    )
    statements.append(
        exchange(
            "Mara: We leave at ten past. Cast off.",
            "Tib: Aye aye, Captain. Sorry, mister! Sorry! It's a lovely hat!",
        )
    )
    statements.append(
        exchange(
            "Bess: Well, I had it from the postmistress that he went into insurance. His mother's never got over it.",
            "Tib: There's some water coming up through the floor here. Is that bad?",
        )
    )
    statements.append(
        exchange(
            "Quill: I shall now empty the fare box. Master Tib, you may observe, from a distance.",
            "Tib: You've got very neat handwriting, Mr. Quill.",
        )
    )

    if not in_chapters(1, 2):
        statements.append(
            exchange(
                "Mara: Deckhand, read me that collar.",
                "Tib: Aye aye, Captain. Only it's got a lot of teeth and I've gone a bit wobbly.",
            )
        )

    if not in_chapters(1, 3):
        statements.append(
            exchange(
                "Odo: Went like lard, didn't he?",
                "Tib: Fourteen, fifteen, seventeen, twenty, twenty-four, twenty-nine. It's going up faster all the time. Is that bad?",
            )
        )

    if not in_chapters(1, 4):
        statements.append(
            exchange(
                "Bess: You stood like a rock, Tib. Here's a jam tart for the shock.",
                "Tib: Did I? I think I was just too stiff to fall over. I'm sorry about the crate.",
            )
        )

    if not in_chapters(1, 5):
        statements.append(
            exchange(
                "Quill: Whom did you meet?",
                "Tib: Eels! Hundreds, Mr. Quill, all going west. They shouldn't be moving till the autumn. They only do that when the water's wrong.",
            )
        )

    if not in_chapters(1, 7):
        statements.append(
            exchange(
                "Quill: That is the most beautiful thing I have ever heard.",
                "Tib: Hello, miss. I like your otter. Sorry we're late. What are the numbers?",
            )
        )

    if not in_chapters(1, 12):
        statements.append(
            exchange("Odo: She's not speaking to me.", "Tib: Do the song, Odo.")
        )

    if not in_chapters(1, 13):
        statements.append(
            exchange("Mara: Good work.", "Tib: Was it? It's the eels, really.")
        )

    return statements


@takes_turn
def parse_by_scene(scene: str) -> list[str]:
    """Return what guides Tib's next action in this scene."""
    return [
        *background(scene),
        *way_of_talking(scene),
        *reactions(scene),
        *after_odo(scene),
        *after_mara(scene),
        *after_bess(scene),
        *knowledge(scene),
        *exchanges(scene),
    ]
