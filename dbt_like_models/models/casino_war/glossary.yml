war_ev_units: The expected net units of the round if the player goes to war after a tie.
