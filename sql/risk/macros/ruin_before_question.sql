-- The question put to ruin_before, with the bet's outcomes and what the build has solved of it: one row, or none for
-- a NULL argument. The caller brings the fingerprint of its own database. See raw.is_at_home.
create macro raw.ruin_question(bet_id, bankroll, goal, fingerprint) as table
    -- Only this step names the arguments. It reads no table, so it cannot mistake a caller's column for its own.
    with asked as (
        select
            bet_id::varchar as asked_id,
            bankroll::double as funds,
            goal::double as target,
            -- An unknown type makes DuckDB put off binding until the call.
            typeof(goal) as defers_binding
    ),

    -- risk_to_goal holds the solver's rows behind risk_of_ruin. That view would work out every bet's bounds first.
    built as (
        select
            asked.*,
            bets.method as bet_method,
            stored.ruin_lower as stored_lower,
            stored.ruin_upper as stored_upper
        from asked
        left join {{ source('games', 'bets') }} as bets on asked.asked_id = bets.bet_id
        {% if load_relation(source('risk', 'risk_to_goal')) %}
            left join {{ source('risk', 'risk_to_goal') }} as stored
                on
                    asked.asked_id = stored.bet_id
                    and asked.funds = stored.bankroll_units and asked.target = stored.goal_units
        {% else %}
            cross join (values (null::double, null::double)) as stored (ruin_lower, ruin_upper)
        {% endif %}
    ),

    -- The refusals are in a filter, so that they hold whichever columns the caller selects.
    checked as (
        from built
        where case
            when not raw.is_at_home(fingerprint, 'ruin_before') then false
            when asked_id is null or funds is null or target is null then false
            when not (funds >= 1 and target > funds and target <= 1e9)
                then error('ruin_before: the bankroll must be 1 or more, and the goal a balance above it, up to 1e9')
            when bet_method is null
                then error('ruin_before: no bet has the id ' || asked_id || '; oddsdb ruin prices unbuilt ids')
            else true
        end
    )

    select
        checked.*,
        -- A chance too small for a double still counts as possible.
        list_sort(list({
            'net': o.net_units,
            'denominator': try_cast(coalesce(split(o.net_units_fraction, '/')[2], '1') as bigint),
            'p': greatest(o.probability, 1e-300)
        })) as outcomes,
        min(o.net_units) as worst,
        max(o.net_units) as best
    from checked
    -- An inner join that finds no outcomes would skip the refusals.
    left join {{ ref('bet_outcomes') }} as o
        on checked.asked_id = o.bet_id and o.probability_fraction is distinct from '0'
    group by all;
