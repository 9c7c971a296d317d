"""Makes a game of wagers in which the player has choices, so that the best play depends on the payouts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

from oddsdb.core.bets import Bet, Outcome
from oddsdb.core.game import Game, Offer, Player, Settings, Table
from oddsdb.core.wagers import Pays
from oddsdb.equipment.paytable import Paytable, parse_lines, parse_overrides, require_real
from oddsdb.intake.values.payouts import payout_text


class Ending(NamedTuple):
    """One way a round can end, with all the money that was at risk by then."""

    name: str
    net_units: Fraction
    wagered_units: int = 1


@dataclass(frozen=True)
class Solution:
    """A wager under the best play for one paytable."""

    # Counts on any scale.
    endings: Mapping[Ending, int | Fraction]
    # Deals cards and follows the strategy. It never draws from `endings`.
    play: Player
    payout_label: str
    # The wager's rows of `raw.<game>_choices`, which only a build needs.
    choices: Callable[[], Iterable[Mapping[str, Any]]] = tuple


@dataclass(frozen=True)
class SolvedWager:
    # The bet's id without its game.
    path: str
    name: str
    wager_label: str
    # The lines of the paytable that can pay it.
    lines: Sequence[str]
    solve: Callable[[Pays], Solution]
    # A side bet is one chip, and leaves the player no choice.
    is_side_bet: bool = False
    variant: str | None = None
    variant_label: str | None = None


def odds_label(net_units: Fraction) -> str:
    """
    >>> [odds_label(Fraction(net)) for net in ("1000", "3/2", "0", "-1/2", "-1")]
    ['1,000 to 1', '3 to 2', 'push', '1 for 2', 'nothing']
    """
    if net_units > 0:
        return f"{net_units.numerator:,} to {net_units.denominator:,}"
    if net_units in (0, -1):
        return "nothing" if net_units else "push"
    return payout_text(net_units)


def _bet(game: str, wager: SolvedWager, solution: Solution) -> Bet:
    total = sum(solution.endings.values())
    endings = sorted(solution.endings.items(), key=lambda item: (-item[0].net_units, item[0].name))
    return Bet(
        f"{game}/{wager.path}",
        wager.name,
        tuple(Outcome(end.name, Fraction(ways, total), end.net_units) for end, ways in endings if ways),
        variant=wager.variant,
        wager=wager.path.rpartition("/")[2],
        is_paid_in_parts=not wager.is_side_bet,
        has_best_play=not wager.is_side_bet,
        variant_label=wager.variant_label,
        wager_label=wager.wager_label,
        payout_label=solution.payout_label,
    )


def _average_wager(solution: Solution) -> Fraction:
    wagered = sum(ending.wagered_units * ways for ending, ways in solution.endings.items())
    return Fraction(wagered, sum(solution.endings.values()))


def solved_game(
    name: str,
    summary: str,
    wagers: Callable[[Settings], Iterable[SolvedWager]],
    *,
    payouts: Mapping[str, Any],
    read_path: Callable[[str], SolvedWager | None] = lambda path: None,
    **fields: Any,
) -> Game:
    """The arguments are those of `table_game`. Each wager is solved anew for the payouts in the settings."""
    lines = cache(partial(parse_lines, payouts))

    def solve(wager: SolvedWager, settings: Settings) -> Solution:
        return wager.solve(Paytable(name, lines(), settings["payouts"]).of(wager.path))

    def bets(settings: Settings) -> Iterator[Bet | Table]:
        averages, choices = [], []
        for wager in wagers(settings):
            solution = solve(wager, settings)
            bet = _bet(name, wager, solution)
            yield bet
            averages.append({"bet_id": bet.bet_id, "average_wager_units": _average_wager(solution)})
            choices += [{"bet_id": bet.bet_id, **row} for row in solution.choices()]
        yield Table(f"{name}_wagers", averages)
        yield Table(f"{name}_choices", choices)

    def read_id(bet_id: str, settings: Settings) -> Offer | None:
        path = bet_id.partition("/")[2].lower()
        wager = read_path(path) or next((each for each in wagers(settings) if each.path == path), None)
        if wager is None:
            return None
        solution = solve(wager, settings)
        return Offer(_bet(name, wager, solution), solution.play)

    def check(settings: Settings) -> None:
        require_real(settings["payouts"], {wager.path: set(wager.lines) for wager in wagers(settings)})

    parsers = {"payouts": partial(parse_overrides, name), **fields.pop("parsers", {})}
    return Game(
        name=name,
        summary=summary,
        bets=bets,
        read_id=read_id,
        parsers=parsers,
        check_settings=check,
        **fields,
    )
