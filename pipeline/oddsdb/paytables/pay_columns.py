"""Where a video poker paytable has its hands and its pays, with a header or without."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.draw_poker.hands import Hand, hand_named
from oddsdb.intake.tables.headers import Role, words_of
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.rows import Cell, Row
from oddsdb.paytables.options import Options

FULL_COINS = 5
HAND_HEADINGS = ("hand", "hands")

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_COIN_WORDS = re.compile(
    r"coins?|credits?|bet|wager(ed)?|played|max|pays?|payouts?|for|at|with|x|st|nd|rd|th"
)
_NO_PAYS = re.compile(
    r"prob|chance|freq|combin|return|odds|one in|1 in|cycle|variance|contrib|rank|note|comment"
)


@dataclass(frozen=True)
class PayColumns:
    layout: Layout
    body: list[Row]
    hand: int
    # The coins that each column of pays is for. None for a lone column that does not say.
    coins: dict[int, int | None]

    @property
    def says_to_one(self) -> bool:
        headings = (words_of(self.layout.header[place]) for place in self.coins)
        return any(re.search(r"\b(to (1|one)|net|profit)\b", heading) for heading in headings)


def has_number(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[^\w;|\t]*x?\s*\d[\d.,' ]*(x|[$€£]|:\s*1|(to|for) 1)?", str(cell).lower()))


def lists_draw_hands(layout: Layout) -> bool:
    """Whether a file that was given without --video-poker looks like such a paytable."""
    cells = (cell for row in islice(replace(layout, header_row=0).rows(), 60) for cell in row.cells[:10])
    kinds = {hand.kind for cell in cells if (hand := hand_named(str(cell)))}
    return {"royal_flush", "full_house"} <= kinds


def _coins(heading: str) -> int | None:
    """
    >>> [_coins(heading) for heading in ("3", "Coin 2", "5 coins (max)", "One coin", "Pays", "Pays for 1", "Pays to 1")]
    [3, 2, 5, 1, None, 1, None]
    """
    words = re.findall(r"\d+|[a-z]+", words_of(heading))
    counts = [word for word in words if not _COIN_WORDS.fullmatch(word)]
    if len(counts) != 1:
        return FULL_COINS if not counts and "max" in words else None
    count = int(counts[0][:4]) if counts[0].isdigit() else _NUMBER_WORDS.get(counts[0], 0)
    return count if 1 <= count <= 100 else None


def _hand_at(row: Row) -> int | None:
    """The column of the hand, if this is a row with a known hand and a pay."""
    place = next((n for n, cell in enumerate(row.cells) if hand_named(str(cell))), None)
    return place if any(map(has_number, row.cells)) else None


def _counts_coins(row: Row) -> bool:
    counts = [_coins(str(cell)) or 0 for cell in row.cells if has_number(cell)]
    return len(counts) > 1 and sorted(counts) == list(range(1, len(counts) + 1))


def _is_pay_row(row: Row, above: list[Row], hand: int, listed: list[Hand | None]) -> bool:
    """For a row above the first that can be read: whether it has a wrong hand or pay, and is no title or header."""
    label = words_of(str(row.at(hand)))
    if label in ("", *HAND_HEADINGS) or (_counts_coins(row) and not any(map(_counts_coins, above))):
        return False
    is_under_header = any(words_of(str(other.at(hand))) in HAND_HEADINGS for other in above)
    is_new_hand = hand_named(label) not in (None, *listed)
    return is_under_header or is_new_hand or any(map(has_number, row.cells))


def _split(rows: list[Row], layout: Layout) -> tuple[Row | None, list[Row], int]:
    """The header, the rows below it, and the hands' column. An unknown hand at the top is a row, and no title."""
    first = next((n for n, row in enumerate(rows) if _hand_at(row) is not None), None)
    if first is None:
        raise OddsError(f"{layout} has no hand with a pay. Write a row for each hand, like: Full house,9")
    hand = _hand_at(rows[first]) or 0
    # "Jacks or Better, 1, 2, 3, 4, 5" is a header only if that hand comes again.
    top, *below = (hand_named(str(row.at(hand))) for row in rows[first:])
    if _counts_coins(rows[first]) and top in below:
        return rows[first], rows[first + 1 :], hand
    while first and _is_pay_row(rows[first - 1], rows[: first - 1], hand, [top, *below]):
        first -= 1
    headers = [
        row for row in rows[:first] if any(cell != "" for n, cell in enumerate(row.cells) if n != hand)
    ]
    return headers[-1] if headers else None, rows[first:], hand


def find_pay_columns(
    layout: Layout, rows: list[Row], options: Options, note: Callable[[str], None]
) -> PayColumns:
    header, body, hand = _split(rows, layout)
    headings = tuple(map(str, header.cells)) if header else ("",) * len(body[0].cells)
    layout = replace(layout, header=headings + ("",) * (hand + 1 - len(headings)))
    named = Role("pay", "--multiplier-column", (), options.multiplier_column).find(layout.header, layout)
    numbered = [n for n in range(len(headings)) if n != hand and any(has_number(row.at(n)) for row in body)]
    places = [n for n in numbered if not _NO_PAYS.search(words_of(headings[n]))] if named is None else [named]
    coins = {place: _coins(headings[place]) for place in places}
    if len(places) == FULL_COINS and not any(headings[place] for place in places):
        coins = _by_position(places, body, layout)
    if not coins or (len(coins) > 1 and (None in coins.values() or len(set(coins.values())) < len(coins))):
        raise OddsError(
            f"{layout} needs one column of pays, or columns headed by their coins, 1 to 5. Name the column with "
            "--multiplier-column, and put quotes around a hand or a number that has a comma."
        )
    for place in (place for place in numbered if place not in coins and named is None):
        note(f"{layout}: the column {headings[place][:40]!r} holds no pays, and is left out.")
    return PayColumns(layout, body, hand, coins)


def _by_position(places: list[int], body: list[Row], layout: Layout) -> dict[int, int | None]:
    """Five columns without headings are for 1 to 5 coins, in the direction in which the pays rise."""
    for order in (places, places[::-1]):
        for row in body:
            pays = [int(text) for place in order if (text := str(row.at(place))).isdecimal()]
            if pays and pays[0] and pays == [pays[0] * coins for coins in range(1, FULL_COINS + 1)]:
                return {place: coins for coins, place in enumerate(order, 1)}
    raise OddsError(
        f"{layout} has five columns of pays that are not for 1 to 5 coins. Head each with its coins."
    )
