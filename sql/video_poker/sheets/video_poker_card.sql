-- title: Video poker pay card
-- description: Each final hand under perfect play, with five coins. Pays are for each coin and include the stake.
--     Any mistake lowers the return.
-- terms: {listed_odds}
-- split: paytable
-- format: pays = ×#,##0.00
-- format: chance, adds_to_return = 0.0000%
-- format: one_in = #,##0.00
select
    printf('%s, %s: returns %.2f%%', hands.variant_label, hands.paytable_label, 100 * paytables.return_to_player)
    || coalesce(
        format(', and a 1% risk of ruin needs {:,} stakes', paytables.lifetime_bankroll_units), ''
    ) as paytable,
    hands.final_hand_label as hand,
    hands.payout_multiplier as pays,
    hands.probability as chance,
    hands.one_in,
    hands.return_contribution as adds_to_return
from {{ ref('video_poker_hands') }} as hands
inner join {{ ref('video_poker_paytables') }} as paytables using (bet_id)
order by hands.bet_order, hands.final_hand_order
