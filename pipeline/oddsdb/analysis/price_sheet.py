"""`price --par`: the rows of `price` as the game of a PAR sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.jackpots import meter_note
from oddsdb.delivery.par import write_par
from oddsdb.equipment.own_game import TOP_PRIZE, OwnGame, TopPrize, Unlumped
from oddsdb.pricing.jackpots import (
    Funding,
    JackpotFigures,
    jackpot_figures,
)
from oddsdb.pricing.paid_bets import (
    PricedBet,
    player_edge_notes,
)
from oddsdb.runtime.progress import Progress


def _labelled_bets(rows: Sequence[PricedBet]) -> Iterator[Bet]:
    """Where a bet has several rows, its id and name say which one this is."""
    has_stakes = len({row.terms.stake for row in rows}) > 1
    for row in rows:
        labels = [row.name] if row.name and row.name != row.paid.name else []
        labels += [f"stake {decimal_text(row.terms.stake)}"] if has_stakes else []
        labels += [row.case] if row.case else []
        suffix = f" ({', '.join(labels)})" if labels else ""
        yield replace(row.paid, bet_id=row.paid.bet_id + suffix, name=row.paid.name + suffix)


def _unlumped_as_paid(row: PricedBet, listed: Unlumped) -> Unlumped:
    """Terms move payouts between the game's own bands. A cap that the top prize reaches is the top prize."""
    if row.paid.outcomes == row.listed.outcomes:
        return listed
    if not (top := listed.top_prize):
        return Unlumped(None)
    net = row.terms.net_units(top.payout - 1)
    if net != row.terms.net_units(2 * top.payout):
        return Unlumped(replace(top, payout=1 + net))
    capped = sum((o.probability for o in row.paid.outcomes if o.net_units == net), Fraction(0))
    return Unlumped(TopPrize(TOP_PRIZE, 1 + net, capped))


def _jackpot(row: PricedBet, funding: Funding | None) -> JackpotFigures | None:
    """Without cashback, like the rest of the sheet."""
    if not row.terms.house.cashback:
        return row.jackpot
    return jackpot_figures(row.listed, row.terms.without_cashback, funding)


def _par_game(rows: Sequence[PricedBet], files: Sequence[OwnGame]) -> OwnGame:
    bets = tuple({bet.bet_id: bet for bet in _labelled_bets(rows)}.values())
    notes = [*(text for game in files for text in game.notes), *player_edge_notes(row.paid for row in rows)]
    notes += dict.fromkeys(
        meter_note(row.paid.game, row.jackpot.amount, row.jackpot.stake) for row in rows if row.jackpot
    )
    terms = dict.fromkeys(row.terms.without_cashback for row in rows if row.terms.house.changes_payouts)
    if any(row.terms.house.cashback for row in rows):
        notes.append("Cashback is no prize of the game, so the figures on this sheet leave it out.")
    notes += [f"The figures are as paid at {each}." for each in terms]
    listed = {bet_id: each for game in files for bet_id, each in game.unlumped.items()}
    unlumped = {
        bet.bet_id: _unlumped_as_paid(row, listed[row.listed.bet_id])
        for row, bet in zip(rows, _labelled_bets(rows), strict=True)
        if row.listed.bet_id in listed
    }
    if len(files) != 1 or {row.listed.bet_id for row in rows} != {bet.bet_id for bet in files[0].bets}:
        title = rows[0].paid.name if len(bets) == 1 else "Bets side by side"
        return OwnGame(title, bets, tuple(notes), unlumped=unlumped)
    game = files[0]
    details = (*game.details, *game.more_details())
    if terms and game.details:
        notes.append("The tables of symbols and pays are those of the game, before rounding and caps.")
    return replace(game, bets=bets, notes=tuple(notes), details=details, unlumped=unlumped)


def write_sheet(
    path: Path,
    rows: Sequence[PricedBet],
    files: Sequence[OwnGame],
    funding: Funding | None,
    progress: Progress,
) -> None:
    """`files` are the paytables and slots behind the rows."""
    for unknown in (row.name for row in rows if row.listed.is_stand_in):
        raise OddsError(
            f"A PAR sheet lists payouts, and {unknown} has only an edge and a deviation. Leave it out."
        )
    with progress.step("PAR sheet"):
        named = zip(rows, _labelled_bets(rows), strict=True)
        jackpots = {bet.bet_id: found for row, bet in named if (found := _jackpot(row, funding))}
        write_par(_par_game(rows, files), path, jackpots)
