-- title: Basic strategy
-- subtitle: {bet_name}
-- description: The best play of your first two cards against the dealer's upcard. It does not overcome a house edge.
-- terms: Rules: {table_rules}
-- terms: House edge with the best play: {edge}.
-- rules: The columns are the dealer's upcard, and T is any card worth ten. A soft hand has an ace that counts 11.
-- tab: {tab}
-- best_play: bet_id
-- legend: S = Stand
-- legend: H = Hit
-- legend: Dh = Double if allowed, otherwise hit
-- legend: Ds = Double if allowed, otherwise stand
-- legend: P = Split
-- legend: Rh = Surrender if allowed, otherwise hit
-- legend: Rs = Surrender if allowed, otherwise stand
-- legend: Rp = Surrender if allowed, otherwise split
-- legend: R = Rescue: give up a doubled hand
-- legend: (4: S) = With four or more cards, stand instead; likewise for other numbers and plays
-- legend: * = Some cards or suits play differently. The table blackjack_strategy lists them
-- signs: signs
-- split: rules
-- colour: S, S[*]*, S (* = #FBE68A
-- colour: H, H[*]*, H (* = #FFFFFF
-- colour: Ds* = #7CCB9A
-- colour: D* = #93D6A0
-- colour: P, P[*] = #78ADDE
-- colour: Rs*, Rp* = #B064C4
-- colour: R* = #AE68C0
with tables as (
    -- What stands above each card: its rules in words, and its edge.
    select
        sets.bet_id,
        sets.bet_name,
        sets.double_on,
        printf('%.4f%% of the initial stake (%s)', 100 * sets.house_edge, sets.house_edge_method) as edge,
        listed.rules as table_rules
    from {{ ref('blackjack_rules') }} as sets
    inner join {{ ref('featured_bets') }} as listed on sets.bet_id = listed.bet_id
),

plays as (
    -- What stands in the cells. The fallback is the play where doubling or surrender is not allowed.
    select
        *,
        case
            when best_action not in ('double', 'surrender') then null
            when best_action = 'surrender' and split_ev_units > greatest(hit_ev_units, stand_ev_units) then 'split'
            when stand_ev_units > hit_ev_units then 'stand'
            else 'hit'
        end as fallback
    from {{ ref('blackjack_strategy') }}
),

spelled as (
    select
        bet_id,
        plays.bet_order,
        plays.player_hand,
        plays.upcard,
        plays.cell_order,
        plays.best_action,
        plays.fallback,
        plays.exceptions is not null as has_exceptions,
        -- Where a third card rules the play out, the fallback says already what to do.
        case
            when plays.best_action = 'double' and tables.double_on = 'any_cards' then plays.later_actions
            when plays.later_actions = '3: ' || plays.fallback then null
            else plays.later_actions
        end as later_actions
    from plays
    inner join tables using (bet_id)
    union all by name
    select
        bet_id,
        bet_order,
        concat('doubled ', doubled_total, case when doubled_total = 16 then ' or less' end) as player_hand,
        upcard,
        1000 + doubled_total as cell_order,
        case when should_rescue then 'rescue' else 'stand' end as best_action
    from {{ ref('blackjack_rescues') }}
),

cells as (
    select
        *,
        concat(
            case best_action when 'split' then 'P' when 'surrender' then 'R' else upper(best_action[1]) end,
            if(fallback = 'split', 'p', fallback[1])
        ) as play,
        concat(
            play,
            if(has_exceptions, '*', null),
            ' (' || upper(regexp_replace(later_actions, '([a-z])[a-z]*', '\1', 'g')) || ')'
        ) as cell,
        concat_ws(', ', play, if(has_exceptions, '*', null), if(later_actions is null, null, '(4: S)')) as signs
    from spelled
)

select
    bet_id,
    split_part(bet_id, '/', 2) as rules,
    replace(any_value(bet_name), ': ', ', ') as bet_name,
    replace(replace(any_value(tables.bet_name), ': ', ' '), ':', ' to ') as tab,
    any_value(table_rules) as table_rules,
    any_value(edge) as edge,
    string_agg(signs, ', ' order by upcard) as signs,
    replace(player_hand, '_', ' ') as your_hand,
    max(cell) filter (where upcard = '2') as "2",
    max(cell) filter (where upcard = '3') as "3",
    max(cell) filter (where upcard = '4') as "4",
    max(cell) filter (where upcard = '5') as "5",
    max(cell) filter (where upcard = '6') as "6",
    max(cell) filter (where upcard = '7') as "7",
    max(cell) filter (where upcard = '8') as "8",
    max(cell) filter (where upcard = '9') as "9",
    max(cell) filter (where upcard = 'T') as t,
    max(cell) filter (where upcard = 'A') as a
from cells
inner join tables using (bet_id)
group by bet_id, bet_order, player_hand
order by bet_order, min(cell_order)
