stack_bb: The shorter of the two stacks in big blinds, before the blind and the ante are posted.
ante_bb: The ante that each player posts, in big blinds.
push_frequency: How often the small blind moves all-in with this hand at equilibrium, from 0 to 1.
call_frequency: How often the big blind calls an all-in with this hand at equilibrium, from 0 to 1.
push_gain_bb: >
  What pushing this hand earns over folding it, in big blinds, against the equilibrium calls. 0 for a hand that mixes.
call_gain_bb: >
  What calling with this hand earns over folding it, in big blinds, once the equilibrium range has pushed. 0 for a
  hand that mixes.
push_share: The share of the 1,326 combos that the small blind pushes.
call_share: >
  The share of the 1,326 combos with which the big blind calls. By card removal, the chance that a push is called
  differs a little.
sb_ev_bb: The small blind's expected net result of one deal in big blinds, its posts counted. The big blind's is the opposite.
exploitability_bb: >
  What the two players would gain in sum, in big blinds a deal, if each alone changed to a best response. 0 at an
  equilibrium.
