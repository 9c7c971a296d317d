-- raw.paid_outcomes for a row of house_games, whose max_payout stands for all its caps.
create macro raw.house_outcomes(house_bet, house_stake, house_decimals, house_rounding, house_cap) as table
    select
        outcome,
        chance,
        listed_net,
        paid_net,
        is_capped
    from
        raw.paid_outcomes(
            'house_payouts', 'BETS_FINGERPRINT', house_bet, coalesce(house_stake, 1),
            house_decimals, null, house_rounding, house_cap, null, null
        )
    where is_possible;
