"""What two cards have on one board, worked out card by card."""

from functools import cache
from itertools import combinations

from oddsdb.equipment.cards.evaluator import CATEGORIES
from support.plain_poker import best_short_deck_value, best_value


def straights(lowest=0):
    """The sets of five ranks, from the lowest straight up."""
    line = [12, *range(lowest, 13)]
    return [line[start : start + 5] for start in range(len(line) - 4)]


@cache
def _straight_draw(mine, shown, lowest):
    """The ranks that would make a better straight than the board's, and whether two of them end four in a row."""
    runs, ranks = straights(lowest), mine | shown

    def best_straight(held):
        return max((place for place, run in enumerate(runs) if held.issuperset(run)), default=-1)

    missing = {rank for run in runs if len(lacks := set(run) - ranks) == 1 for rank in lacks}
    outs = {rank for rank in missing if best_straight({*ranks, rank}) > best_straight({*shown, rank})}
    return outs, any(
        low[1:] == high[:4] and ranks.issuperset(low[1:]) and {low[0], high[4]} <= outs
        for low, high in combinations(runs, 2)
    )


def plain_events(hole, board, trips_beat_straight=None):
    """In short deck if `trips_beat_straight` is given."""
    if trips_beat_straight is None:
        lowest, category = 0, best_value([*hole, *board])[0]
    else:
        lowest, category = 4, best_short_deck_value([*hole, *board], trips_beat_straight)[2]
    made = CATEGORIES[category]
    mine, shown = [card // 4 for card in hole], [card // 4 for card in board]
    from_the_top, can_draw = sorted(set(shown), reverse=True), len(board) < 5
    outs, is_open = set(), False
    if can_draw and category < (3 if trips_beat_straight else 4):
        outs, is_open = _straight_draw(frozenset(mine), frozenset(shown), lowest)
    suited = max(sum(card % 4 == own % 4 for card in [*hole, *board]) for own in hole)
    is_pair = mine[0] == mine[1]
    paired = [] if is_pair else [place for place, rank in enumerate(from_the_top) if rank in mine]
    events = {
        made: True,
        "flush_draw": can_draw and suited == 4,
        "backdoor_flush_draw": len(board) == 3 and suited == 3,
        "open_ender": is_open,
        "double_gutshot": len(outs) > 1 and not is_open,
        "gutshot": len(outs) == 1,
        "flush_and_straight_draw": suited == 4 and outs,
        "hole_card_paired": paired,
        "top_pair": made == "one_pair" and paired == [0],
        "pocket_pair_hit": is_pair and mine[0] in shown,
        "overpair": is_pair and max(shown) < mine[0],
        "overcard_to_pair": is_pair and max(shown) > mine[0],
        "set": made == "three_of_a_kind" and is_pair and mine[0] in shown,
        "trips": made == "three_of_a_kind" and paired,
        "top_pair_on_paired_board": made == "two_pair" and 0 in paired and len(from_the_top) < len(shown),
        "second_pair": made == "one_pair" and paired == [1],
        "weak_pair": made == "one_pair" and paired and paired[0] > 1,
        "pocket_pair_below_top": made == "one_pair" and is_pair and max(shown) > mine[0],
        "two_overcards": made == "high_card" and min(mine) > max(shown),
    }
    return [event for event, happens in events.items() if happens]
