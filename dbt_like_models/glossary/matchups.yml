hero_combo: The two cards of the player whose results the row gives, such as Ah9d.
villain_combo: The opponent's two cards.
hero: The class of starting hand of the player whose results the row gives, such as A9o.
villain: The opponent's class of starting hand.
combo_pairs: In how many ways the two classes can be dealt together.
wins: The showdowns that the hero wins alone.
ties: The showdowns in which the hero splits the pot.
losses: The showdowns that the hero loses.
equity: The expected share of the pot; the wins plus the hero's share of the ties, over all showdowns.
hero_dominates: >
  Whether the hero holds a higher pair against a pair, a pair of one of the villain's ranks, or (both unpaired)
  one shared rank with the higher other card.
hero_is_dominated: Whether the villain dominates the hero, in the sense of hero_dominates.
equity_vs_random: The equity all-in against one random hand. NULL until the matchups stage is built.
win_share_vs_random: The share of those showdowns won alone. NULL until the matchups stage is built.
tie_share_vs_random: The share of those showdowns that split the pot. NULL until the matchups stage is built.
equity_rank: The class's place by equity_vs_random, from 1 (AA) to 169. NULL until the matchups stage is built.
suited_bonus: >
  The equity_vs_random of these two ranks suited, less that of them offsuit. NULL for a pair, and until the
  matchups stage is built.
term: A term of range notation, such as QQ+, AK, KTo-K7o, AsKs or random.
