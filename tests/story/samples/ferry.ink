// The last ferry of the night.
VAR paid = false
LIST weather = fog,
    rain
-> quay

=== quay ===
Fog lies on the quay. #mood:grey
Mara: Tickets, <i>please</i>.
* (pay) {not paid} [Pay the fare]
    Odile: Here are {two|more} coins.
    ~ paid = true
    * * Odile: Keep the change[.], captain.
    * * [Count the change]
    - - Mara: Thank you.
* [Run for it] Finn: Come back! -> chase
- {paid:
    Mara: Mind the step.
- else:
    Mara: Next time, then.
}
-> crossing

/* Finn: This was cut.
   Mara: So was this. */
= chase
Boots ring on the planks.
{shuffle:
    - Finn: Stop there!
    - Finn: Thief!
}
-> END

=== crossing ===
We land at berth \#2. #speaker: Mara
{paid: Finn: Welcome aboard.|Finn: Stay where I can see you.}
-> DONE
