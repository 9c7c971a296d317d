-- Raises an error in the name of a macro unless p is a probability.
create macro raw.probability(p, macro_name) as (
    case when not p between 0 and 1 then error(macro_name || ': p must be from 0 to 1') else p::double end
);

-- The fair odds against an event, as x in "x to 1". NULL for an impossible event.
-- Example: select probability_to_odds_against(0.2)
-- Gives: 4
create macro probability_to_odds_against(p) as raw.tidy(
    (1 - p) / nullif(raw.probability(p, 'probability_to_odds_against'), 0)
);

-- The probability at which odds of `against` to `in_favour` are fair.
-- Example: select odds_against_to_probability(4)
-- Gives: 0.2
create macro odds_against_to_probability(against, in_favour := 1) as (
    case
        when against + in_favour is null then null
        when not (against >= 0 and in_favour > 0 and isfinite(against::double + in_favour))
            then error('odds_against_to_probability: against must be 0 or more, and in_favour above 0')
        else raw.tidy(in_favour / (against::double + in_favour))
    end
);

-- The fair decimal odds of an event: its payout with the stake. NULL for an impossible event.
-- Example: select probability_to_decimal_odds(0.2)
-- Gives: 5
create macro probability_to_decimal_odds(p) as raw.tidy(
    1 / nullif(raw.probability(p, 'probability_to_decimal_odds'), 0)
);

-- The probability at which decimal odds are fair.
-- Example: select decimal_odds_to_probability(5)
-- Gives: 0.2
create macro decimal_odds_to_probability(decimal_odds) as (
    case
        when not (decimal_odds >= 1 and isfinite(decimal_odds::double))
            then error('decimal_odds_to_probability: decimal odds must be 1 or more')
        else raw.tidy(1 / decimal_odds::double)
    end
);

-- The fair American odds of an event: the profit on 100 staked, or for a favourite minus the stake that wins 100.
-- Even money is +100. NULL for an impossible or certain event.
-- Example: select probability_to_american_odds(0.8)
-- Gives: -400
create macro probability_to_american_odds(p) as raw.significant(
    case
        when raw.probability(p, 'probability_to_american_odds') > 0.5 then -100 * p::double / nullif(1 - p, 0)
        else 100 * (1 - p::double) / nullif(p, 0)
    end
);

-- The probability at which American odds are fair.
-- Example: select american_odds_to_probability(-110)
-- Gives: 0.52381
create macro american_odds_to_probability(american_odds) as (
    case
        when not (abs(american_odds) >= 100 and isfinite(american_odds::double))
            then error('american_odds_to_probability: American odds must be +100 or more, or -100 or less')
        else raw.tidy(greatest(-american_odds, 100) / (abs(american_odds)::double + 100))
    end
);
