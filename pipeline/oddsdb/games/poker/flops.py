"""What each class of starting hand flops and makes by the turn and the river, and the distinct flops."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from oddsdb.core.arrays import Flags
from oddsdb.equipment.cards import evaluator as ev
from oddsdb.equipment.cards.deck import COMBOS, DECK, RANKS, Combo, card_name, hand_name
from oddsdb.games.poker.frequencies import count_categories
from oddsdb.runtime.threads import in_parallel

_FLOPS = np.array(list(combinations(DECK, 3)))
_RANK_FLOPS, _RANK_FLOP_OF = np.unique(
    (_FLOPS[:, :, None] // 4 == np.arange(13)).sum(axis=1), axis=0, return_inverse=True
)
_SUIT_MASKS = np.stack([(ev.RANK_BITS[_FLOPS // 4] * (suit == _FLOPS % 4)).sum(axis=1) for suit in range(4)])
# The combos of a class differ only by a swap of suits, so one stands for all.
_ONE_OF_EACH = {hand_name(combo): combo for combo in COMBOS}

# By mask of ranks: how many ranks would complete a straight, and whether it has four in a row open at both ends.
_STRAIGHT_RANKS = (ev.STRAIGHT_TOP[ev.MASKS[:, None] | ev.RANK_BITS] > 0).sum(axis=1)
_OPEN_ENDED: Flags = ((ev.MASKS[:, None] >> np.arange(9)) & 0b1111 == 0b1111).sum(axis=1) > 0


def _events(combo: Combo) -> dict[str, Flags]:
    """For each event, the 19,600 possible flops that have it."""
    possible = ~np.isin(_FLOPS, combo).any(axis=1)
    ranks, kinds = np.array(combo) // 4, _RANK_FLOP_OF.ravel()[possible]
    hole_masks = np.array([[sum(1 << card // 4 for card in combo if card % 4 == suit)] for suit in range(4)])
    suits = _SUIT_MASKS[:, possible] | hole_masks
    by_ranks = ev.rank_strength(_RANK_FLOPS + np.bincount(ranks, minlength=13))[kinds]
    category = np.maximum(by_ranks, ev.FLUSH_STRENGTH[suits].max(axis=0)) >> ev.CATEGORY_SHIFT

    held, top = np.bitwise_or.reduce(suits, axis=0), _FLOPS[possible, 2] // 4
    suited = (ev.BIT_COUNT[suits] * (hole_masks > 0)).max(axis=0)
    straight_ranks = _STRAIGHT_RANKS[held] * (category < ev.STRAIGHT)
    is_pair, hit = ranks[0] == ranks[1], _RANK_FLOPS[:, ranks].sum(axis=1)[kinds] > 0
    return {name: category == number for number, name in reversed(list(enumerate(ev.CATEGORIES)))} | {
        "flush_draw": suited == 4,
        "backdoor_flush_draw": suited == 3,
        "open_ender": (straight_ranks > 1) & _OPEN_ENDED.take(held),
        "double_gutshot": (straight_ranks > 1) & ~_OPEN_ENDED.take(held),
        "gutshot": straight_ranks == 1,
        "flush_and_straight_draw": (suited == 4) & (straight_ranks > 0),
        "hole_card_paired": hit & ~is_pair,
        "top_pair": (category == ev.PAIR) & np.isin(top, ranks) & ~is_pair,
        "pocket_pair_hit": hit & is_pair,
        "overpair": (top < ranks[0]) & is_pair,
        "overcard_to_pair": (top > ranks[0]) & is_pair,
    }


def flop_events() -> Iterator[dict[str, Any]]:
    for hand, combo in _ONE_OF_EACH.items():
        for order, (event, flops) in enumerate(_events(combo).items(), 1):
            yield {
                "hand": hand,
                "event": event,
                "event_order": order,
                "flops": int(flops.sum()),
                "all_flops": len(flops),
            }


def made_categories(board_cards: int) -> Iterator[dict[str, Any]]:
    counts = in_parallel(lambda combo: count_categories(2 + board_cards, combo), _ONE_OF_EACH.values())
    for hand, by_category in zip(_ONE_OF_EACH, counts, strict=True):
        for number, (category, boards) in enumerate(by_category.items()):
            yield {"hand": hand, "category": category, "category_rank": 10 - number, "boards": boards}


def textures() -> Iterator[dict[str, Any]]:
    """Two flops are alike if their suits hold the same ranks, in any order of the suits."""
    shapes = Counter(map(tuple, np.sort(_SUIT_MASKS, axis=0).T.tolist()))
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
            "is_straight_possible": bool(_STRAIGHT_RANKS[ranks | ev.RANK_BITS].any()),
            "position": cards[0] // 4 * 169 + cards[1] // 4 * 13 + cards[2] // 4,
        }
