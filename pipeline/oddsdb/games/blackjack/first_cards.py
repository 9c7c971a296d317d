"""The counts behind `blackjack_first_cards`, for pricing side bets in SQL."""

from collections.abc import Iterator

from oddsdb.core.game import Settings, Table
from oddsdb.equipment.cards.first_cards import MAX_DECKS, FirstCards, all_first_cards


def first_cards_table(settings: Settings) -> Iterator[Table]:
    """Every shoe of 52-card decks is there, whatever rule sets the settings list."""
    import polars as pl

    starts = all_first_cards()
    described = pl.DataFrame(starts, FirstCards._fields, orient="row").with_columns(
        three_card_hand=pl.Series([cards.three_card_hand for cards in starts])
    )
    shoes = (
        described.with_columns(decks=decks, combinations=pl.Series([cards.deals(decks) for cards in starts]))
        for decks in range(1, MAX_DECKS + 1)
    )
    yield Table("blackjack_starts", pl.concat(shoes).filter(pl.col("combinations") > 0))
