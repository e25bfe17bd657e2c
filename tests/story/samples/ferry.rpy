# The last ferry of the night.
define m = Character(_("Mara"), color="#3366aa")
define character.f = Character(
    "Finn",
    what_prefix="(",  # a bracket in a string
)
define p = Character("[traveller]")
define log = Character(None, kind=nvl)
default traveller = "Odile"

init python:
    def fare():
        """Two coins, or one for a child."""
        m("Never spoken.")

screen ticket():
    text "One way"
    textbutton "Close" action Hide("ticket")

label start:
    scene bg quay with fade
    play music "gulls.ogg"
    "Fog lies on the quay."
    m stern "Tickets, {b}please{/b}."
    extend " Both of them."
    "Guard" "Halt!" with vpunch
    f @ -calm "I said \"wait\",
       and you did not."

    menu fare_menu:
        m "Well?"
        "Pay the fare":
            p "Here are two coins."
            $ paid = True
        "Run for it" if not tired:
            f "Come back!" (multiple=2)
            jump .chase

    if paid:
        m "Mind the step."
    else:
        m "Next time, then."
    jump crossing

label .chase:
    log "Boots ring on the planks."
    return

label crossing:
    m """
    The tide is with us.

    We land by dawn.
    """
    return

translate french start_1a2b:
    m "Les billets."
