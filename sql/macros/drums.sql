-- The linter cannot parse DuckDB's lambdas of two parameters.
-- noqa: disable=PRS

-- Whether x is a whole number from 0.
create macro raw.is_count(x) as x >= 0 and x = floor(x) and isfinite(x::double);

-- C(n, k) as a double, for n up to 1000; 0 if k is outside 0 to n.
create macro raw.rough_ways(n, k) as (
    case
        when k not between 0 and n then 0
        else list_product(
            list_transform(
                range(greatest(least(k, n - k), 0) + 1),
                lambda nth_ball: case when nth_ball = 0 then 1 else (n - nth_ball + 1) / nth_ball end
            )
        )
    end
);

-- C(n, k) exactly, for n up to 1000 and a result below 1e35; 0 if k is outside 0 to n.
create macro raw.ways(n, k) as (
    case
        when k not between 0 and n then 0
        else list_reduce(
            list_transform(range(greatest(least(k, n - k), 0) + 1), lambda nth_ball: greatest(nth_ball, 1)::hugeint),
            lambda ways_so_far, nth_ball: ways_so_far * (n::hugeint - nth_ball + 1) // nth_ball
        )
    end
);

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
        raw.significant(chance) as probability,
        case when hits is not null then raw.fraction_text(hits, exact_total) end as probability_fraction,
        raw.significant(1 / chance) as one_in,
        raw.significant(sum(chance) over (order by caught desc)) as at_least_probability
    from counted
    order by caught;

-- The match odds of any lotto with up to 1,000 balls a drum and 1e18 tickets. Bonus balls come from the main drum
-- unless second_drum_balls is above 0. One row per possible result, with matches, bonus_matches, tickets,
-- probability, probability_fraction, one_in, any_bonus_probability and any_bonus_one_in, as in lotto_matches.
-- Example: select one_in from lotto_odds(69, 5, bonus_draws := 1, second_drum_balls := 26) limit 1
-- Gives: 292201338
create macro lotto_odds(balls, draws, bonus_draws := 0, second_drum_balls := 0) as table
    with typed as (
        select
            case
                when balls::double + draws + bonus_draws + second_drum_balls is null then null
                when
                    not (raw.is_count(balls) and raw.is_count(second_drum_balls))
                    or greatest(balls, second_drum_balls) > 1000
                    then error('lotto_odds: balls and second_drum_balls must be whole numbers up to 1000')
                when not (raw.is_count(draws) and draws between 1 and balls)
                    then error('lotto_odds: draws must be a whole number from 1 to balls, which comes first')
                when
                    not raw.is_count(bonus_draws)
                    or bonus_draws > case when second_drum_balls > 0 then second_drum_balls else balls - draws end
                    then error('lotto_odds: bonus_draws must be a whole number from 0 to the balls left in its drum')
                when second_drum_balls > 0 and bonus_draws = 0
                    then error('lotto_odds: a second drum needs bonus_draws of 1 or more')
                else [balls::bigint, draws::bigint, bonus_draws::bigint, second_drum_balls::bigint]
            end as given
    ),

    asked as (
        select
            given[1] as drum,
            given[2] as drawn,
            given[3] as extra,
            given[4] as other_drum
        from typed
        where given is not null
    ),

    -- Only possible results are listed. No factor of their counts exceeds the number of tickets, so none overflows.
    by_main as (
        select
            *,
            unnest(
                case
                    when raw.rough_ways(drum, drawn) > 1e18 / greatest(raw.rough_ways(other_drum, extra), 1)
                        then error('lotto_odds: the limit is 1e18 different tickets; keno_odds takes larger games')
                    else range(greatest(2 * drawn - drum, 0), drawn + 1)
                end
            ) as hit
        from asked
    ),

    by_bonus as (
        select
            *,
            unnest(
                case
                    when other_drum > 0 then range(greatest(2 * extra - other_drum, 0), extra + 1)
                    else range(least(extra, drawn - hit) + 1)
                end
            ) as bonus_hit
        from by_main
    ),

    counted as (
        select
            hit,
            bonus_hit,
            raw.ways(drawn, hit) * raw.ways(extra, bonus_hit) * case
                when other_drum > 0
                    then raw.ways(drum - drawn, drawn - hit) * raw.ways(other_drum - extra, extra - bonus_hit)
                else raw.ways(drum - drawn - extra, drawn - hit - bonus_hit)
            end as winners
        from by_bonus
    ),

    totalled as (
        select
            *,
            sum(winners) over () as all_tickets,
            sum(winners) over (partition by hit) as main_winners
        from counted
        where winners > 0
    )

    select
        hit::integer as matches,
        bonus_hit::integer as bonus_matches,
        winners::bigint as tickets,
        winners / all_tickets as probability,
        raw.fraction_text(winners, all_tickets) as probability_fraction,
        all_tickets / winners as one_in,
        raw.tidy(main_winners / all_tickets) as any_bonus_probability,
        raw.tidy(all_tickets / main_winners) as any_bonus_one_in
    from totalled
    order by hit desc, bonus_hit desc;
