-- A lower snake case value as words, for a game that gives no label: two_pair is Two pair, and x2.00 is ×2.00.
create macro raw.in_words(name) as (
    regexp_replace(
        upper(left(name, 1)) || replace(replace(substring(name, 2), '_', ' '), '/', ', '), '^X(\d)', '×\1'
    )
);

-- A family as a reader writes it.
create macro raw.family_label(family) as (
    case family
        when 'table' then 'Table games'
        when 'cards' then 'Card games'
        when 'lottery' then 'Lottery games'
        when 'own' then 'Your games'
        else raw.in_words(family)
    end
);

-- A family's place among the families.
create macro raw.family_order(family) as (
    list_position(['originals', 'table', 'cards', 'lottery', 'slots', 'own'], family)
);

-- A payout with its stake, in two to four decimals: ×2.00, ×1.0725.
create macro raw.multiplier_label(multiplier) as (
    case
        when multiplier >= 1e15 then printf('×%.2e', multiplier)
        when multiplier >= 100 then printf('×%.2f', multiplier)
        else regexp_replace(printf('×%.4f', multiplier), '0{1,2}$', '')
    end
);

-- A net win such as 3/2 as odds, 3 to 2. NULL if it is no win, or has a denominator that no table would write.
create macro raw.odds_label(net_fraction) as (
    case
        when regexp_full_match(net_fraction, '[1-9]\d{0,8}') then net_fraction || ' to 1'
        when regexp_full_match(net_fraction, '\d{1,3}/\d{1,2}') then replace(net_fraction, '/', ' to ')
    end
);

-- Two ratios as 1.0579% to 14.3596%, or as one figure if they read alike. A small one keeps its digits, and is not 0%.
create macro raw.percent_range(low, high) as (
    array_to_string(
        list_transform(
            case when printf('%.6f', low) = printf('%.6f', high) then [low] else [low, high] end,
            lambda x: printf(case when x != 0 and abs(x) < 1e-6 then '%.2g%%' else '%.4f%%' end, 100 * x)
        ),
        ' to '
    )
);

-- Money with thousands marks, and with two decimals or as many as it has, up to twelve: 10,001.00, 0.0025.
create macro raw.amount_label(amount) as (
    format('{:,.0f}', floor(amount::double))
    || regexp_replace(right(amount::varchar::decimal(38, 12)::varchar, 13), '0{1,10}$', '')
);

-- Words with the numbers up to twelve spelled out: 6 decks is six decks.
create macro raw.numbers_in_words(words) as (
    array_to_string(
        list_transform(
            string_split(words, ' '),
            lambda word: coalesce(
                string_split('one two three four five six seven eight nine ten eleven twelve', ' ')[
                    list_position(string_split('1 2 3 4 5 6 7 8 9 10 11 12', ' '), word)
                ],
                word
            )
        ),
        ' '
    )
);

-- Phrases that semicolons join, in lower case and each once.
create macro raw.distinct_phrases(phrases) as (
    array_to_string(
        list_filter( -- noqa: LT01
            string_split(lower(phrases), '; '), -- noqa: PRS
            lambda phrase, place: list_position(string_split(lower(phrases), '; '), phrase) = place
        ),
        '; '
    )
);

-- What a player may type to find a game.
create macro raw.game_words(game, game_label, synonyms) as (
    raw.distinct_phrases(concat_ws('; ', game_label, replace(game, '_', ' '), synonyms))
);
