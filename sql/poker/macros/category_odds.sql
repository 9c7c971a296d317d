-- The odds of each category, by the number of cards. counts_table is the name of a raw table of their combinations.
create macro raw.hand_frequencies(counts_table) as table
    select
        * replace (cards::integer as cards, category_rank::integer as category_rank), -- noqa: AM04
        raw.significant(combinations / sum(combinations) over all_hands) as probability,
        raw.fraction_text(combinations, sum(combinations) over all_hands) as probability_fraction,
        raw.significant(sum(combinations) over all_hands / combinations) as one_in,
        raw.significant(sum(combinations) over as_good / sum(combinations) over all_hands) as cumulative_probability
    from query_table(counts_table)
    window all_hands as (partition by cards), as_good as (partition by cards order by category_rank)
    order by cards, category_rank;

-- The same for each starting hand, over the boards of one street.
create macro raw.street_odds(counts_table) as table
    select
        hand,
        category,
        category_rank::integer as category_rank,
        boards::integer as boards,
        raw.significant(boards / sum(boards) over all_boards) as probability,
        raw.significant(sum(boards) over as_good / sum(boards) over all_boards) as cumulative_probability,
        hands.hand_order
    from query_table(counts_table)
    inner join {{ ref('poker_starting_hands') }} as hands using (hand)
    window all_boards as (partition by hand), as_good as (partition by hand order by category_rank)
    order by hands.hand_order, category_rank;
