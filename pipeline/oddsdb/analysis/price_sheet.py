"""`price --par`: the rows of `price` as the game of a PAR sheet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.jackpots import meter_note
from oddsdb.delivery.par import write_par
from oddsdb.equipment.own_game import TOP_PRIZE, Detail, OwnGame, TopPrize, Unlumped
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
from oddsdb.warehouse.settings.overrides import Overrides


def _labelled_bets(rows: Sequence[PricedBet]) -> Iterator[Bet]:
    """Where a bet has several rows, its id and name say which one this is. Two files' games can share a name."""
    games: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        games[row.paid.name].add(row.paid.game)
    has_stakes = len({row.terms.stake for row in rows}) > 1
    for row in rows:
        labels = [row.name] if row.name and row.name != row.paid.name else []
        labels += [f"stake {decimal_text(row.terms.stake)}"] if has_stakes else []
        labels += [row.case] if row.case else []
        suffix = f" ({', '.join(labels)})" if labels else ""
        whose = f" ({row.paid.game})" if len(games[row.paid.name]) > 1 else ""
        yield replace(row.paid, bet_id=row.paid.bet_id + suffix, name=row.paid.name + whose + suffix)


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


def _setting_text(value: Any) -> str:
    """
    >>> _setting_text({"decks": [1, 8], "tie": "9 to 1"})
    '{decks = [1, 8], tie = 9 to 1}'
    """
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_setting_text(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_setting_text, value))}]" if isinstance(value, list | tuple) else str(value)


def _changes_note(changes: Overrides) -> str:
    settings = " ".join(f"--set '{'.'.join(key)}={_setting_text(value)}'" for key, value in changes.items())
    return f"Bets marked changed are priced with {settings}. Bets marked current are priced without it."


def _before_terms(detail: Detail) -> Detail:
    """A slot's own tables know nothing of the house."""
    if not any(key.endswith(("return", "variance", "per_trigger")) for key in detail.columns):
        return detail
    explanation = f"{detail.explanation} The house's terms come on top: see Effect of the terms."
    return replace(detail, title=f"{detail.title}, before the house's terms", explanation=explanation)


def _par_game(rows: Sequence[PricedBet], files: Sequence[OwnGame], changes: Overrides) -> OwnGame:
    bets = tuple({bet.bet_id: bet for bet in _labelled_bets(rows)}.values())
    notes = [_changes_note(changes)] if changes else []
    notes += [*(text for game in files for text in game.notes), *player_edge_notes(row.paid for row in rows)]
    notes += dict.fromkeys(
        meter_note(row.paid.game, row.jackpot.amount, row.jackpot.stake) for row in rows if row.jackpot
    )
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
    if any(row.terms.house.changes_payouts for row in rows):
        details = tuple(map(_before_terms, details))
    return replace(game, bets=bets, notes=tuple(notes), details=details, unlumped=unlumped)


def write_sheet(
    path: Path,
    rows: Sequence[PricedBet],
    files: Sequence[OwnGame],
    changes: Overrides,
    funding: Funding | None,
    progress: Progress,
) -> None:
    """`files` are the paytables and slots behind the rows, and `changes` those of `--set`."""
    for unknown in (row.name for row in rows if row.listed.is_stand_in):
        raise OddsError(
            f"A PAR sheet lists payouts, and {unknown} has only an edge and a deviation. Leave it out."
        )
    with progress.step("PAR sheet"):
        by_id = {bet.bet_id: row for row, bet in zip(rows, _labelled_bets(rows), strict=True)}
        priced = {bet_id: replace(row, jackpot=_jackpot(row, funding)) for bet_id, row in by_id.items()}
        write_par(_par_game(rows, files, changes), path, priced)
