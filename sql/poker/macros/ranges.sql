-- Suit symbols and dashes as plain characters, one for one, in lower case.
create macro raw.plain_cards(text) as lower(translate(text::varchar, '♠♤♥♡♦♢♣♧–—−' || chr(160), 'sshhddcc--- '));

-- 0.2 or 20% as a share from 0 to 1, or NULL.
create macro raw.typed_share(text) as (
    case
        when regexp_full_match(text, '(0{0,2}1(\.0+)?|0{0,3}(\.\d+)|0{1,3})') then text::double
        when regexp_full_match(text, '(100(\.0+)?|0?\d{0,2}\.\d+|0?\d{1,2})%') then rtrim(text, '%')::double / 100
    end
);

-- What follows a term, as a weight: nothing, a share as in :0.2, or a percentage as in @25. Otherwise NULL.
-- @0.25 could be either.
create macro raw.typed_weight(suffix) as (
    case
        when suffix = '' then 1
        when starts_with(suffix, ':') then raw.typed_share(suffix[2:])
        when not regexp_full_match(suffix, '@(0*\.\d+|1\.0+)')
            then raw.typed_share(regexp_replace(suffix[2:], '%$', '') || '%')
    end
);

-- Whether a term, or else its whole range, is one hand of four to six cards: AsKsQhJh, As Ks Qh Jh or AAKK.
create macro raw.is_omaha(term, range_text) as (
    regexp_full_match(term, '((10|[2-9tjqka])[shdc]){4,6}|[2-9tjqka][2-9tjqkax*]{3}(ds|ss|r)?')
    or regexp_full_match(trim(raw.plain_cards(range_text)), '((10|[2-9tjqka])[shdc][\s,\x{fe0f}]*){4,6}')
);

-- The combos of a range with their weights. It reads the notation of games/poker/ranges.py.
create macro raw.range_weights(range_text, macro_name := 'range_weights') as table
    with split as (
        select
            regexp_extract_all(
                raw.plain_cards(range_text), '\[[^\]]*\]|[^\s,;\[:@-]+(?:\s*(?:[-:@]\s*[^\s,;\[:@-]+|%))*|[\s,;]+|.'
            ) as parts,
            regexp_matches(raw.plain_cards(range_text), '[:@]\s*0,\d|(^|[\s,;@])\d+,\d+\s*%') as has_decimal_comma
    ),

    tokens as (
        select
            has_decimal_comma,
            unnest(parts) as token,
            unnest(range(len(parts))) as n
        from split
    ),

    placed as (
        select
            *,
            regexp_replace(token, '[\s\x{fe0f}]', '', 'g') as word,
            sum(length(token)) over (order by n) - length(token) + 1 as place
        from tokens
    ),

    -- Brackets must alternate, and each closing one repeat the opening one before it.
    grouped as (
        select
            *,
            starts_with(word, '[') as is_bracket,
            raw.typed_share(trim(word, '[/]') || '%') as bracket_share,
            count(*) filter (where is_bracket) over (order by n) % 2 = 1 as is_open,
            count(*) filter (where is_bracket) over () % 2 = 1 as is_left_open,
            arg_max(bracket_share, n) filter (where is_bracket and word not like '[/%') over (order by n)
                as group_share,
            regexp_extract(word, '^[^:@]*') as spelling,
            raw.typed_weight(regexp_replace(word, '^[^:@]*', '')) as own_share
        from placed
        where trim(word, ',;') != ''
    ),

    ranked as (
        select
            hand,
            sum(combos) over (order by equity_rank) - combos as combos_above
        from {{ ref('poker_starting_hands') }}
    ),

    percentiles as (
        select
            grouped.n,
            combos.combo_order
        from grouped
        inner join ranked on ranked.combos_above < raw.typed_share(grouped.spelling) * 1326 - 1e-9
        inner join {{ source('poker', 'poker_combos') }} as combos on ranked.hand = combos.hand
        where ends_with(grouped.spelling, '%')
    ),

    named as (
        select
            grouped.n,
            terms.combo_order
        from grouped
        inner join
            {{ source('matchups', 'poker_spellings') }} as known
            on replace(grouped.spelling, '10', 't') = known.spelling
        inner join {{ source('matchups', 'poker_terms') }} as terms on known.term = terms.term
        union all
        select * from percentiles
    ),

    -- The error stands in for the combo, so that no filter or join on the combo can skip it.
    checked as (
        select
            n,
            case
                when named.combo_order is null and raw.is_omaha(spelling, range_text)
                    then error(macro_name || ': Omaha is not supported in SQL. Over two cards in ' || range_text)
                when
                    has_decimal_comma
                    or case
                        when is_bracket
                            then
                                is_left_open
                                or (word like '[/%') = is_open
                                or not coalesce(bracket_share = group_share, false)
                        else named.combo_order is null or own_share is null
                    end
                    then
                        error(
                            macro_name || ': Cannot read ''' || token || ''' at position ' || place
                            || ' of the range ' || range_text
                        )
                else named.combo_order
            end as combo_order,
            own_share * case when is_open then group_share else 1 end as weight
        from grouped
        left join named using (n)
    )

    select
        combo_order,
        arg_max(weight, n) as weight
    from checked
    group by combo_order
    having combo_order is not null and arg_max(weight, n) > 0;
