"""The commands about a poker spot: `equity`, its `outs`, and `hands`."""

from collections.abc import Sequence

import polars as pl

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.deck import Cards
from oddsdb.equipment.cards.evaluator import FULL_DECK, Deck, short_deck
from oddsdb.games.poker import SHORT_DECK_STAGE
from oddsdb.games.poker.equity import equity_rows, out_rows
from oddsdb.games.poker.holdings import category_rows, event_rows
from oddsdb.games.poker.showdowns import Spot
from oddsdb.games.poker.typed_spots import OMAHA, SHORT_DECK, OmahaSpot, game_of, read_omaha_spot, read_spot
from oddsdb.intake.values.typed import parse_whole
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.settings.overrides import Given, Overrides, parse_overrides


def _short_deck(db: StrPath | None, overrides: Overrides) -> Deck:
    # The other games read no settings, and need not wait for DuckDB to load.
    from oddsdb.warehouse.plugins.settings_in_force import settings_in_force

    settings, origin = settings_in_force(SHORT_DECK_STAGE, db, overrides)
    trips_win = settings["trips_beat_straight"]
    note(f"{'Trips beat a straight' if trips_win else 'A straight beats trips'}, {origin}.")
    return short_deck(trips_win)


def _spot(
    ranges: Sequence[str], board: Cards, dead: Cards, game: str | None, db: StrPath | None, given: Given
) -> Spot | OmahaSpot:
    game, overrides = game_of(ranges, game), parse_overrides(given)
    if any(game != SHORT_DECK or section != SHORT_DECK for section, *_ in overrides):
        raise OddsError(
            "Only short deck has a setting: --game short_deck --set short_deck.trips_beat_straight=true."
        )
    if game == OMAHA:
        return read_omaha_spot(ranges, board, dead)
    return read_spot(ranges, board, dead, _short_deck(db, overrides) if game == SHORT_DECK else FULL_DECK)


def _require_players(ranges: Sequence[str]) -> None:
    if isinstance(ranges, str) or not 2 <= len(ranges) <= 9:
        raise OddsError('Give two to nine ranges, and put quotes around one with spaces: "QQ+ AKs" random.')
    if not all(isinstance(text, str) for text in ranges):
        raise OddsError('Give each hand or range as text, like ["AhKh", "QQ+,AKs"].')


def _with_two_hole_cards(spot: Spot | OmahaSpot, option: str) -> Spot:
    if isinstance(spot, OmahaSpot):
        raise OddsError(f"{option} is for hold'em and short deck. Leave it out for Omaha.")
    return spot


@with_notes
def equity(
    ranges: Sequence[str],
    *,
    board: Cards = "",
    dead: Cards = "",
    game: str | None = None,
    seed: int | str = 0,
    db: StrPath | None = None,
    overrides: Given = (),
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """One row per player. `wins`, `ties` and `losses` count showdowns, weighted if a range has weights.

    `game` is holdem, omaha or short_deck. Without it, a hand of four cards means Omaha. Only short deck reads
    `overrides`, the settings file and `db`, for whether trips beat a straight.
    """
    stream = parse_whole(seed, "seed", 0, 2**63 - 1)
    _require_players(ranges)
    return equity_rows(ranges, _spot(ranges, board, dead, game, db, overrides), stream)


@with_notes
def outs(
    ranges: Sequence[str],
    *,
    board: Cards,
    dead: Cards = "",
    game: str | None = None,
    db: StrPath | None = None,
    overrides: Given = (),
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """The next cards that put the first player ahead (`clean`) or level (`split`), or improve in vain (`dirty`).

    Against ranges, ahead means ahead of more than half of what the opponents can hold.
    """
    _require_players(ranges)
    return out_rows(_with_two_hole_cards(_spot(ranges, board, dead, game, db, overrides), "--outs"))


@with_notes
def hands(
    range: str,
    *,
    board: Cards = "",
    dead: Cards = "",
    draws: bool = False,
    game: str | None = None,
    db: StrPath | None = None,
    overrides: Given = (),
    progress: Progress = SILENT,
) -> pl.DataFrame:
    """What a hand or a range holds on the board and makes by each later street: a row per street and category.

    With `draws`, a row per event on that board, such as top_pair or gutshot; without a board, over all flops.
    `probability` is exactly `combinations` in `deals`, both weighted if the range has weights. The other options are
    those of `equity`.
    """
    if not isinstance(range, str):
        raise OddsError('Give one hand or range as text, like "AhKh" or "QQ+,AKs".')
    spot = _spot([range], board, dead, game, db, overrides)
    return event_rows(_with_two_hole_cards(spot, "--draws")) if draws else category_rows(spot)
