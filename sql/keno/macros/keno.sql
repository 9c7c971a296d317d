-- The catch odds of any keno ticket, for up to 1,000 balls. One row per possible number of catches, with catches,
-- probability, probability_fraction, one_in and at_least_probability. The fraction is NULL if both the tickets and
-- the draws can fall in more than 1e34 ways.
-- Example: select one_in from keno_odds(80, 20, 10) where catches = 10
-- Gives: 8911711.18
create macro keno_odds(balls, draws, picks) as table
    with asked as (
        select
            case
                when balls::double + draws + picks is null then null
                when not (balls between 1 and 1000 and balls = floor(balls))
                    then error('keno_odds: balls must be a whole number from 1 to 1000')
                when not (raw.is_count(draws) and raw.is_count(picks) and greatest(draws, picks) <= balls)
                    then error('keno_odds: draws and picks must be whole numbers from 0 to balls, which comes first')
                else [balls::bigint, draws::bigint, picks::bigint]
            end as given
    ),

    -- Draws and picks can change places. Counting the one with fewer combinations keeps the fraction in reach.
    sides as (
        select
            given[1] as drum,
            case when abs(2 * given[2] - drum) > abs(2 * given[3] - drum) then given[2] else given[3] end as chosen,
            given[2] + given[3] - chosen as marked
        from asked
        where given is not null
    ),

    results as (
        select
            *,
            unnest(range(greatest(chosen + marked - drum, 0), least(chosen, marked) + 1)) as caught
        from sides
    ),

    counted as (
        select
            caught,
            raw.rough_ways(drum, chosen) as rough_total,
            case
                when rough_total < 1e34 then raw.ways(marked, caught) * raw.ways(drum - marked, chosen - caught)
            end as hits,
            case when rough_total < 1e34 then raw.ways(drum, chosen) end as exact_total,
            coalesce(
                hits / exact_total,
                raw.rough_ways(marked, caught) * raw.rough_ways(drum - marked, chosen - caught) / rough_total
            ) as chance
        from results
    )

    select
        caught::integer as catches,
        raw.chance(chance, count(*) over () > 1) as probability,
        case when hits is not null then raw.fraction_text(hits, exact_total) end as probability_fraction,
        raw.significant(1 / chance) as one_in,
        raw.chance(sum(chance) over (order by caught desc), caught > min(caught) over ()) as at_least_probability
    from counted
    order by caught;
