cards: How many cards are dealt, of which the best five count.
category: The category of the best five cards, from royal_flush to high_card.
category_rank: The category's place, from 1 (royal_flush) to 10 (high_card).
hand: "A class of starting hand, higher rank first. In hold'em: AA (pair), AKs (suited) or AKo (offsuit)."
hand_ranks: The ranks of the hand's cards from the highest down, such as AAKK.
kind: "The kind of starting hand: pair, suited or offsuit."
high_rank: "The rank of the hand's higher card: A, K, Q, J, T or 9 to 2."
low_rank: The rank of the hand's lower card; for a pair, the same as high_rank.
hand_order: The class's place in the order AA, AKs, AKo, AQs and so on to the lowest pair. For sorting; it is not strength.
combos: How many combos, or sets of actual hole cards, the class has.
combo: Two cards such as Ah9d; the higher rank first, and within a pair the order s, h, d, c.
first_card: The combo's first card, such as Ah.
second_card: The combo's second card, such as 9d.
combo_order: The combo's place when combos are listed class by class. For sorting only.
bet_to_pot: The bet as a share of the pot before it; 0.5 is half the pot.
caller_price: The equity at which calling the bet breaks even.
pot_odds: The odds that the pot, with the bet in it, offers the caller, as x in "x to 1".
bluff_break_even: How often a bluff must win the pot to break even. Also the bluffs per value bet of a balanced range.
minimum_defence: How often the bet must be called so that a bluff gains nothing.
bluff_share: The share of bluffs among the bets that leaves a bluff catcher indifferent.
flop_call_ev_pots: What a call on the flop gains over folding if it buys the turn only, in pots before the bet.
turn_call_ev_pots: What a call on the turn gains over folding if no more is bet, in pots before the bet.
flop_all_in_ev_pots: What a call on the flop gains over folding if it buys both cards, in pots before the bet.
flop_implied_pots: >
  What a draw must win later, when the turn hits, for a call on the flop to break even, in pots before the bet.
  Negative if the pot alone is more than enough.
turn_implied_pots: >
  What a draw must win later, when the river hits, for a call on the turn to break even, in pots before the bet.
  Negative if the pot alone is more than enough.
protection_bet_to_pot: The turn bet, as a share of the pot before it, at which calling with these outs breaks even.
win_rate_bb_100: The true win rate, in big blinds per 100 hands.
std_dev_bb_100: The standard deviation of the result of 100 hands, in big blinds.
hands_played: How many hands the sample has.
expected_result_bb: The mean total result, in big blinds.
result_lower_bb: The mean total less 1.96 standard deviations, in big blinds; the approximate 2.5th percentile.
result_upper_bb: The mean total plus 1.96 standard deviations, in big blinds; the approximate 97.5th percentile.
win_rate_lower_bb_100: The approximate 2.5th percentile of the measured win rate, in big blinds per 100 hands.
win_rate_upper_bb_100: The approximate 97.5th percentile of the measured win rate, in big blinds per 100 hands.
behind_probability: The approximate chance that the total result is below zero at the end.
bankroll_bb: The approximate bankroll, in big blinds, whose chance of ever being lost is accepted_risk.
bankroll_buy_ins: That approximate bankroll in buy-ins of 100 big blinds.
net_odds: What a win pays besides the stake, as x in "x to 1".
player_advantage: The expected gain per stake. Negative if the wager loses in the long run.
kelly_fraction: The share of the player's bankroll to stake for the fastest growth. 0 without an advantage.
kelly_growth: The expected growth of the log of the bankroll per round, when staking kelly_fraction.
half_kelly_fraction: Half of kelly_fraction.
half_kelly_growth: The expected growth of the log of the bankroll per round, when staking half of kelly_fraction.
double_kelly_growth: >
  The expected growth of the log of the bankroll per round, when staking twice kelly_fraction. NULL if that is the
  whole bankroll or more.
pot_bets: The pot before the bet, in bets.
loser_bluff_frequency: How often the bettor bets a sure loser.
catcher_call_frequency: How often the caller calls with the bluff catcher.
queen_bluff_frequency: How often the bettor bets the queen.
king_call_frequency: How often the caller calls with the king.
value_bet_range: The share of all hands, taken from the best, that bet for value.
bluff_range: The share of all hands, taken from the worst, that bluff.
calling_range: The share of all hands, taken from the best, that call.
betting_value_bets: What the right to bet gains the bettor over always checking, per deal and in bets.
bettor_ev_bets: What the bettor takes per deal, in bets; half the pot plus betting_value_bets. The caller takes the rest.
event: >
  What the hand has on the flop. One of the ten categories, or: flush_draw (exactly four of a suit, with a hole card),
  backdoor_flush_draw (exactly three, likewise), open_ender (four ranks in a row that either end completes),
  double_gutshot (two ranks complete a straight otherwise), gutshot (exactly one rank does; no straight draw
  counts once a straight or better is made), flush_and_straight_draw (a flush draw and any of those three),
  hole_card_paired (the flop holds a rank of an unpaired hand), top_pair (just one pair, of a hole card and the
  flop's highest), pocket_pair_hit (the flop holds the pair's rank, for a set or better), overpair (every flop card is
  below the pocket pair), overcard_to_pair (some flop card is above it), set (just three of a kind, with a pocket
  pair), trips (likewise, with one hole card), top_pair_on_paired_board (two pair: the flop's own, and a hole card
  with its highest), second_pair and weak_pair (as top_pair, with the second or a lower flop card),
  pocket_pair_below_top (just the pocket pair, under the flop's highest), two_overcards (no pair or better, and both
  hole cards above the flop).
is_made_category: Whether the event is one of the ten categories, which sum to 1.
event_order: The event's place, categories first. For sorting only.
flops: How many of the equally likely flops this row stands for.
boards: How many of the equally likely boards this row stands for. A board has five cards, or four on the turn.
flop: Three cards, highest first, that stand for every flop differing from them by a swap of suits.
suit_pattern: >
  How the cards share suits: rainbow (no two do) or monotone (all do). Between these a flop is two_tone, and an Omaha
  hand single_suited (just two cards share one), double_suited or three_of_a_suit.
pairing: "How the cards share ranks: unpaired, paired (exactly a pair) or trips; of four cards also double_paired or quads."
top_rank: The rank of the flop's highest card.
is_straight_possible: Whether some hand has a straight on this flop.
flop_order: The flop's place from the highest ranks down. For sorting only.
outs: The number of unseen cards that make the hand.
flop_to_turn_probability: The chance that the turn is an out, among 47 unseen cards.
turn_to_river_probability: The chance that the river is an out, among 46 unseen cards.
flop_to_river_probability: The chance that the turn or the river is an out, seen from the flop.
rule_of_2: The estimate for one card to come, 2% for each out.
rule_of_4: The estimate for two cards to come, 4% for each out.
rule_of_2_flop_error: rule_of_2 less flop_to_turn_probability.
rule_of_2_turn_error: rule_of_2 less turn_to_river_probability.
rule_of_4_error: rule_of_4 less flop_to_river_probability.
hero_combo: The two cards of the player whose results the row gives, such as Ah9d.
villain_combo: The opponent's two cards.
hero: The class of starting hand of the player whose results the row gives, such as A9o.
villain: The opponent's class of starting hand.
second_villain: The other opponent's class of starting hand. Swapping the two opponents changes no figure.
showdowns: In how many ways the hands and the board can be dealt. All are equally likely.
combo_pairs: In how many ways the two classes can be dealt together.
wins: The showdowns that the hero wins alone.
ties: The showdowns in which the hero splits the pot.
losses: The showdowns that the hero loses.
equity: The expected share of the pot; the wins plus the hero's share of the ties, over all showdowns.
hero_dominates: >
  Whether the hero holds a higher pair against a pair, a pair of one of the villain's ranks, or (both unpaired)
  one shared rank with the higher other card.
hero_is_dominated: Whether the villain dominates the hero, in the sense of hero_dominates.
opponents: How many other players are all-in, each with a random hand.
standard_error: The standard error of the row's simulated figure, in that figure's units. NULL where it is exact.
equity_vs_random: The equity all-in against one random hand.
win_share_vs_random: The share of those showdowns won alone.
tie_share_vs_random: The share of those showdowns that split the pot.
equity_rank: The class's place by equity_vs_random, from 1 for the best.
suited_bonus: >
  The equity_vs_random of these two ranks suited, less that of them offsuit. NULL for a pair, and until the
  matchups stage is built.
term: A term of range notation, such as QQ+, AK, KTo-K7o, AsKs or random.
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
trips_beat_straight: Whether three of a kind ranks above a straight in this short deck, as the settings say.
_display:
  formats:
    "0.00%": [
      bet_to_pot, protection_bet_to_pot, bluff_break_even, caller_price, minimum_defence, "*_range", "rule_of_*",
      "*kelly_fraction", player_advantage,
    ]
    "0.0000%": ["*_vs_random", standard_error, suited_bonus, "*kelly_growth"]
    "#,##0.00##": ["*_bb", "*_bb_100", "*_pots", "*_bets", bankroll_buy_ins, net_odds, pot_odds]
  summable: [combos, combo_pairs, flops, boards, showdowns, wins, ties, losses]
  sorted_by:
    category: category_rank
    high_rank: hand_order
    low_rank: hand_order
    top_rank: flop_order
    hand: combo_order
    first_card: combo_order
    second_card: combo_order
