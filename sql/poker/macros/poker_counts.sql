-- The ways to choose k cards from n, C(n, k), for a deck of up to 60.
-- Example: select card_combinations(52, 2)
-- Gives: 1326
create macro card_combinations(n, k) as (
    case
        when n::double + k is null then null
        when not (n between 0 and 60 and k between 0 and 60 and n = floor(n) and k = floor(k))
            then error('card_combinations: n and k must be whole numbers from 0 to 60')
        else raw.ways(n::bigint, k::bigint)::bigint
    end
);

-- The equity of a hand from its showdowns, with each tie split between two players.
-- Example: select showdown_equity(407694, 79513, 1712304)
-- Gives: 0.261315
create macro showdown_equity(wins, ties, boards) as (
    case
        when wins::double + ties + boards is null then null
        when not (wins >= 0 and ties >= 0 and boards > 0 and isfinite(wins::double + ties + boards))
            then error('showdown_equity: wins and ties must be 0 or more, and boards above 0')
        when raw.net_of(wins::double + ties, boards) > 0
            then error('showdown_equity: wins and ties together must not exceed boards')
        else raw.tidy((wins + ties::double / 2) / boards)
    end
);

-- The rules of 2 and 4: an approximate chance of hitting an out, at 2% for each out and card to come, up to 1.
-- outs_probability is the exact chance.
-- Example: select outs_rule_of_thumb(9, 2)
-- Gives: 0.36
create macro outs_rule_of_thumb(outs, cards_to_come) as (
    case
        when outs::double + cards_to_come is null then null
        when not (outs between 0 and 47 and cards_to_come in (1, 2))
            then error('outs_rule_of_thumb: outs must be from 0 to 47, and cards_to_come 1 or 2')
        else raw.tidy(least(outs::double * cards_to_come / 50, 1))
    end
);

-- The sum of probability times result, over two lists of the same length.
-- Example: select expected_value([0.35, 0.65], [30, -10])
-- Gives: 4
create macro expected_value(probabilities, results) as (
    case
        when probabilities is null or results is null then null
        when len(probabilities) != len(results) or len(results) = 0
            then error('expected_value: probabilities and results must be lists of the same length, not empty')
        when list_count(probabilities::double[] || results::double[]) < 2 * len(results) then null
        when
            list_min(probabilities::double[]) < 0 or abs(list_sum(probabilities::double[]) - 1) > 1e-9
            or not isfinite(list_sum(results::double[]))
            then error('expected_value: probabilities must be 0 or more and sum to 1, and results be finite')
        else raw.net_of(
            list_dot_product(probabilities::double[], list_transform(results::double[], lambda x: greatest(x, 0))),
            list_dot_product(probabilities::double[], list_transform(results::double[], lambda x: greatest(-x, 0)))
        )
    end
);
