"""What each class of starting hand flops and makes by the turn and the river, and the distinct flops."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from oddsdb.equipment.cards import evaluator as ev
from oddsdb.equipment.cards.deck import COMBOS, RANKS, card_name, hand_name
from oddsdb.equipment.cards.frequencies import categories_by_hand
from oddsdb.games.poker.draws import Boards, events

# The combos of a class differ only by a swap of suits, so one stands for all.
_ONE_OF_EACH = {hand_name(combo): combo for combo in COMBOS}


def flop_events() -> Iterator[dict[str, Any]]:
    every_flop = Boards.flops()
    for hand, combo in _ONE_OF_EACH.items():
        for order, (event, flops) in enumerate(events(combo, every_flop).items(), 1):
            yield {
                "hand": hand,
                "event": event,
                "event_order": order,
                "flops": int(flops.sum()),
                "all_flops": len(flops),
            }


def made_categories(board_cards: int) -> Iterator[dict[str, Any]]:
    counts = categories_by_hand(2 + board_cards, np.array(list(_ONE_OF_EACH.values())))
    for hand, by_category in zip(_ONE_OF_EACH, counts.tolist(), strict=True):
        for number, (category, boards) in enumerate(zip(ev.CATEGORIES, by_category, strict=True)):
            yield {"hand": hand, "category": category, "category_rank": 10 - number, "boards": boards}


def textures() -> Iterator[dict[str, Any]]:
    """Two flops are alike if their suits hold the same ranks, in any order of the suits."""
    shapes = Counter(map(tuple, np.sort(Boards.flops().suits, axis=0).T.tolist()))
    two_ranks = ev.FULL_DECK.masks(2)
    for masks, flops in shapes.items():
        cards = sorted(
            (4 * rank + suit for suit, mask in enumerate(masks) for rank in range(13) if mask >> rank & 1),
            reverse=True,
        )
        ranks = sum({1 << card // 4 for card in cards})
        yield {
            "flop": "".join(map(card_name, cards)),
            "flops": flops,
            "suit_pattern": ("monotone", "two_tone", "rainbow")[sum(map(bool, masks)) - 1],
            "pairing": ("trips", "paired", "unpaired")[ranks.bit_count() - 1],
            "top_rank": RANKS[cards[0] // 4],
            "is_straight_possible": bool(ev.STRAIGHT_TOP[ranks | two_ranks].any()),
            "position": cards[0] // 4 * 169 + cards[1] // 4 * 13 + cards[2] // 4,
        }
