"""Poker: odds without a stake, so tables and no bets."""

from collections.abc import Iterator

from oddsdb.games.poker.cards import COMBOS, HANDS, RANKS, combo_name, hand_name, kind_of
from oddsdb.stage import Inputs, Stage, Table


def _tables(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.frequencies import count_categories

    yield Table(
        "poker_categories",
        [
            {"cards": cards, "category": category, "category_rank": 10 - index, "combinations": count}
            for cards in (5, 6, 7)
            for index, (category, count) in enumerate(count_categories(cards).items())
        ],
    )
    yield Table(
        "poker_combos",
        [
            {
                "combo_order": index + 1,
                "combo": combo_name(combo),
                "hand_order": HANDS.index(hand_name(combo)) + 1,
                "hand": hand_name(combo),
                "kind": kind_of(combo),
                "high_rank": RANKS[combo[0] // 4],
                "low_rank": RANKS[combo[1] // 4],
            }
            for index, combo in enumerate(COMBOS)
        ],
    )


STAGES = (Stage(name="poker", summary="Poker: hand frequencies and starting hands", tables=_tables),)
