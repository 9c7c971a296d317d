wagered_units: The ante and the raises made before this choice, in antes.
raise_1x_ev_units: The expected net units of the round after a raise of one ante, with the best play from there on.
raise_2x_ev_units: The expected net units of the round after a raise of two antes, with the best play from there on.
raise_3x_ev_units: The expected net units of the round after a raise of three antes, with the best play from there on.
