seen_cards: The player's three cards, such as Qs 6h 4d. They stand for all hands that differ only by the names of the suits.
play_ev_units: The expected net units of the round if the player makes the play bet.
