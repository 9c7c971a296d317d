"""The chance of every win of a slot. The return alone needs none of this: `expectation` gives it.

`combinations` counts one spin. `free_spins` has the moments of what follows it, and `solved_wins` its chances, which
come from the `generating_function`. `rounds` and `free_rounds` turn those into a bet's list of wins, with `lumps` and
`tails` shaped by `coarse_wins`. `sampled_rounds` stands in where they are out of reach.
"""
