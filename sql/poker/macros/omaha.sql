-- The cards in a text, such as ['As', 'Th'], or NULL if it holds anything else. It reads what deck.py reads.
create macro raw.typed_cards(text) as (
    case
        when regexp_full_match(raw.plain_cards(text), '((10|[2-9tjqka])[shdc]|[\s,;\[\]\x{fe0f}-])*')
            then regexp_extract_all(
                translate(replace(raw.plain_cards(text), '10', 't'), 'tjqka', 'TJQKA'), '[2-9TJQKA][shdc]'
            )
    end
);

-- The ranks held in a suit as one number, with a bit for each rank. So the holding with the higher cards is greater.
create macro raw.holding(cards, suit) as (
    list_sum(list_transform(cards, lambda card: (card[2] = suit)::integer << strpos('23456789TJQKA', card[1])))::integer
);

-- The cards of four holdings in spades, hearts, diamonds and clubs, from the highest down.
create macro raw.holdings_text(holdings) as (
    array_to_string(
        list_transform(
            list_filter(range(52), lambda n: (holdings[n % 4 + 1] >> (13 - n // 4)) & 1 = 1),
            lambda n: substr('AKQJT98765432', n // 4 + 1, 1) || substr('shdc', n % 4 + 1, 1)
        ),
        ''
    )
);

-- Gives spades to the greatest holding, hearts to the next, and so on.
create macro raw.suits_in_order(cards) as (
    list_reverse_sort([
        raw.holding(cards, 's'), raw.holding(cards, 'h'), raw.holding(cards, 'd'), raw.holding(cards, 'c')
    ])
);

-- The class of four Omaha hole cards, as the column hand of omaha_starting_hands writes it. The cards may come in any
-- order and case.
-- Example: select omaha_class('Kd ac Ad 10c')
-- Gives: AsAhKsTh
create macro omaha_class(hole_cards) as (
    case
        when hole_cards is null then null
        when len(raw.typed_cards(hole_cards)) = 4 and list_unique(raw.typed_cards(hole_cards)) = 4
            -- The list of one is there to work out the holdings once, and not for each card of the deck.
            then list_transform(
                [raw.suits_in_order(raw.typed_cards(hole_cards))], lambda held: raw.holdings_text(held)
            )[1]
        else error('omaha_class: give four different cards, like AsAhKsKh, not ' || hole_cards::varchar)
    end
);
