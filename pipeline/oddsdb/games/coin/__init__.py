"""A coin toss, the smallest example of a house edge: the same chance at a fair and at a short price."""

from collections.abc import Iterator

from oddsdb.core.game import Settings
from oddsdb.core.wagers import Wager, equally_likely, wins_if
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.table_game import table_game

TOSS = equally_likely(("heads", "tails"))
PRICES = {"fair": "fair price", "toss": "house price"}


def wagers(settings: Settings) -> Iterator[Wager[str]]:
    for path, price in PRICES.items():
        settle = wins_if(lambda side: side == "heads", path)
        yield Wager(path, f"Coin toss: {price}", TOSS, settle, wager_label=price.capitalize())


GAME = table_game(
    "coin",
    "A coin toss at a fair and at a short price",
    wagers,
    payouts=packaged("coin", "paytable"),
    family="table",
    synonyms=("coin flip", "heads or tails"),
    game_label="Coin toss",
)
