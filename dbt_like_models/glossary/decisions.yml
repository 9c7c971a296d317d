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
