-- The classes hold all 52 choose 4 hands, and the categories all 48 choose 5 boards of each.
-- One player's wins are the other's losses, so over all hands the wins and half the ties are half the showdowns.
with totals as (
    select
        sum(combos) as hands,
        sum(combos * (2 * wins + ties - showdowns)) as wins_less_losses,
        (select sum(combinations) from {{ ref('omaha_hand_frequencies') }}) as deals
    from {{ source('omaha', 'omaha_classes') }}
)

select *
from totals
where
    hands != 52 * 51 * 50 * 49 // 24
    or deals != hands * (48 * 47 * 46 * 45 * 44 // 120)
    or wins_less_losses != 0
