"""The chance of every win of a slot. The return alone needs none of this: `expectation` gives it.

`combinations` counts one spin, and `free_spins` solves what follows it. `rounds` and `free_rounds` turn those into a
bet's list of wins, and `sampled_rounds` stands in where they are out of reach.
"""
