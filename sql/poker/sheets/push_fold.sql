-- title: Heads-up push or fold
-- description: The stacks, from 1.5 to 20 big blinds before posting, at which each hand is played at least half
--     the time at equilibrium. Suited hands lie above the pairs and offsuit hands below.
-- rules: No-limit hold'em for chips, with equal stacks. The small blind goes all-in or folds, and the big blind calls
--     or folds. Blinds are 0.5 and 1, and each player posts any ante. s is suited, o is offsuit, and T is a ten.
-- tab: {tab}
-- split: seat
-- two_lines: ?
-- colour: *: always = #7CCB9A
-- colour: *: never = #FFFFFF
-- colour: *: *;* = #F2CF6B
-- colour: *: * = #D5E3F5
with choices as (
    select
        ante_bb,
        hand,
        stack_bb,
        unnest(['Small blind pushes', 'Big blind calls']) as choice,
        unnest([push_frequency, call_frequency]) >= 0.5 as plays
    from {{ ref('poker_push_fold') }}
),

-- The stacks of one unbroken run have the same number of folds below them.
numbered as (
    select
        *,
        sum((not plays)::integer) over (partition by ante_bb, choice, hand order by stack_bb) as run,
        bool_and(plays) over (partition by ante_bb, choice, hand) as is_always
    from choices
),

runs as (
    select
        ante_bb,
        choice,
        hand,
        run,
        min(stack_bb) filter (where plays) as shortest,
        max(stack_bb) filter (where plays) as deepest,
        case
            when bool_and(is_always) then 'always'
            when shortest = deepest then printf('%g', shortest)
            when shortest < deepest then printf('%g-%g', shortest, deepest)
        end as stacks
    from numbered
    group by ante_bb, choice, hand, run
),

cells as (
    select
        choice || if(ante_bb = 0, ', no ante', printf(', ante %g', ante_bb)) as seat,
        printf('%s, ante %g', choice, ante_bb) as tab,
        if(hand like '%o', hand[2], hand[1]) as rank,
        if(hand like '%o', hand[1], hand[2]) as across,
        hand || ': ' || coalesce(string_agg(stacks, '; ' order by run), 'never') as cell
    from runs
    group by ante_bb, choice, hand
)

select *
from cells
pivot (max(cell) for across in ('A', 'K', 'Q', 'J', 'T', '9', '8', '7', '6', '5', '4', '3', '2'))
order by seat desc, strpos('AKQJT98765432', rank) asc
