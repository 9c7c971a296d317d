bankroll_units: The balance at the start, in stakes.
goal_units: The balance, in stakes, at or above which play stops. It is not the profit.
ruin_probability: >
  The chance that flat stakes of one unit take the balance below one unit before play stops. It is midway between
  ruin_lower and ruin_upper, and NULL where they are over one percentage point apart.
ruin_lower: >
  The true chance of ruin is at least this, given the bet's outcomes, which may themselves be approximate. Equal to
  ruin_probability where that is exact.
ruin_upper: >
  The true chance of ruin is at most this, given the bet's outcomes, which may themselves be approximate. Equal to
  ruin_probability where that is exact.
ruin_normal_approx: >
  What the textbook's normal approximation gives, for comparison only. NULL if a round's result is certain.
expected_rounds: The mean number of rounds until play stops. NULL if it is infinite, or was not solved exactly.
expected_loss_units: The expected loss over the row's whole session or series, in initial stakes.
std_dev_units: The standard deviation of the session's total result.
band_lower_units: The expected total less three standard deviations. It may lie below any possible total.
band_upper_units: The expected total plus three standard deviations.
outside_band_probability: The true chance that the total ends below band_lower_units or above band_upper_units.
ahead_probability: The chance that the total result is above zero at the end.
net_p01_units: The 1st percentile of the total result; the least total that 1% of sessions do not exceed.
net_p05_units: The 5th percentile of the total result.
net_p25_units: The 25th percentile of the total result.
net_p50_units: The median of the total result.
net_p75_units: The 75th percentile of the total result.
net_p95_units: The 95th percentile of the total result.
net_p99_units: The 99th percentile of the total result.
rounds_to_two_sigma_loss: >
  The fewest rounds after which the expected loss exceeds two standard deviations. NULL without a house edge.
table_limit_units: The largest stake that the table accepts, in initial stakes.
losses_to_bust: The losses in a row after which the bankroll or the table limit rules out the next stake.
bust_probability: The chance that one series ends in that many losses.
largest_stake_units: The last stake that the series can place.
next_stake_units: The stake that would come next, and cannot be placed.
bust_loss_units: What a busted series has lost in all.
win_recovers_losses: Whether every win pays at least even money, and so makes up the series' losses.
expected_wagered_units: The mean sum of all stakes placed in one series.
reserve_units: >
  The reserve, in stakes, that keeps the house's chance of ever going broke under accepted_risk, by Lundberg's
  bound. NULL without a house edge, where no reserve does.
kelly_stake_share: >
  The stake, as a share of the bank, at which the bank grows fastest. 0 without a house edge, and NULL if the
  player can never gain.
kelly_bank_units: The bank, in stakes, for which one unit is the Kelly stake. NULL where that share is 0 or NULL.
