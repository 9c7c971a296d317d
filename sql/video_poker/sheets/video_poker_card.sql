-- title: Video poker pay card
-- description: Each final hand under perfect play, with five coins. Pays are for each coin and include the stake.
--     Any mistake lowers the return.
-- terms: {listed_odds}
-- bets: bet_id
-- tab: {tab}
-- pays: pays
-- best_play: bet_id
-- split: paytable
-- format: pays = ×#,##0.00
-- format: chance, adds_to_return = 0.0000%
-- format: one_in = #,##0.00
with lines as (
    select
        bet_id,
        final_hand_order as place,
        final_hand_label as hand,
        payout_multiplier as pays,
        probability as chance,
        one_in,
        return_contribution as adds_to_return
    from {{ ref('video_poker_hands') }}
    union all by name
    select
        bet_id,
        'Return' || coalesce(
            format(' (a 1% risk of ruin needs {:,} stakes)', lifetime_bankroll_units), ''
        ) as hand,
        return_to_player as adds_to_return
    from {{ ref('video_poker_paytables') }}
)

select
    paytables.variant_label || ', ' || paytables.paytable_label as paytable,
    paytables.variant_label || ' ' || replace(paytables.paytable_label, '/', '-') as tab,
    bet_id,
    lines.hand,
    lines.pays,
    lines.chance,
    lines.one_in,
    lines.adds_to_return
from lines
inner join {{ ref('video_poker_paytables') }} as paytables using (bet_id)
order by paytables.bet_order asc, lines.place asc nulls last
