"""The chance of every win of a slot. The return alone needs none of this: `expectation` gives it.

`combinations` counts one spin. `free_spins` has the moments of what follows it, and `generating_function` its chances.
`rounds` and `free_rounds` turn those into a bet's list of wins, whose `tails` are shaped by `coarse_wins`.
`sampled_rounds` stands in where they are out of reach.
"""
