"""The commands that work out a bet: its odds, its risk, its play."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import oddsdb
from oddsdb.cli.options import (
    DB,
    MORE_OF_A_PAYTABLE,
    PAYTABLE,
    SET,
    STAKE,
    TERMS,
    WILD,
    Bets,
    Format,
    Output,
    Passed,
    taking,
    taking_bets,
)
from oddsdb.cli.printing import TURNED_ROWS, Figure, print_frame, print_rows
from oddsdb.cli.terminal import TerminalProgress, say
from oddsdb.core.chances import Notation, chance_text
from oddsdb.core.digits import percent, readable

if TYPE_CHECKING:
    import polars as pl

app = typer.Typer()

_GOAL = Passed("goal", "G", "Stop at this balance or above.")
_ROUNDS = Passed("rounds", "N", "Stop after this many rounds.")
# In a terminal, `price` shows these first and in this order. CSV and JSON have the columns of `bet_metrics`.
_LEADING = (
    "name",
    "bet_id",
    "case",
    "stake",
    "return_to_player",
    "house_edge",
    "rounding_edge",
    "cap_edge",
    "cashback",
    "jackpot",
    "break_even_jackpot",
    "long_run_return",
    "mean_jackpot",
    "rounds_between_hits",
    "std_dev",
    "method",
)
_NOT_FOR_PEOPLE = ("bet_order", "is_featured")


def _figures(name: str, values: list[Any], chance: Callable[[float], str]) -> list[Any]:
    def written(value: float) -> str:
        if name.endswith("probability"):
            return chance(value)
        if name.endswith(("return_to_player", "_return", "edge", "cashback")):
            return percent(value)
        if name.endswith("jackpot") or name.startswith("rounds_between"):
            return readable(value, 2)
        # A stake in a coin of eight decimals keeps them all.
        return readable(value, 12 if name in ("stake", "max_payout", "bankroll", "goal") else 4)

    return [Figure(written(value)) if isinstance(value, float) else value for value in values]


def _print_figures(
    frame: "pl.DataFrame", names: list[str], chance: Callable[[float], str] = chance_text
) -> None:
    """Those of these columns that hold a value, in digits that a person reads."""
    names = [name for name in names if frame[name].count()]
    rows = zip(*(_figures(name, frame[name].to_list(), chance) for name in names), strict=True)
    print_rows(names, rows, Format.TABLE)


def _print_for_people(metrics: "pl.DataFrame") -> None:
    """Many rows, or several stakes or cases, get only the leading columns, so that they fit a screen."""
    names = [name for name in _LEADING if name in metrics.columns]
    if metrics.height == 1 or (metrics.height <= TURNED_ROWS and not {"case", "stake"} & set(names)):
        names += [name for name in metrics.columns if name not in (*names, *_NOT_FOR_PEOPLE)]
    _print_figures(metrics, names)


@app.command()
@taking(
    Passed("stake", "S", "What the player stakes, in money. Repeatable.", repeats=True),
    Passed("par", "FILE", "Write a PAR sheet: .html or .xlsx."),
    Passed("target_rtp", "RTP", "Find edits to a slot's strips that give this return."),
    Passed("out", "FILE", "Write the tuned slot to this new file."),
    Passed("jackpot_seed", "A", "The money at which a jackpot starts again."),
    Passed("jackpot_rate", "R", "The share of every stake that feeds it."),
    SET,
    *TERMS,
    *PAYTABLE,
    *MORE_OF_A_PAYTABLE,
    DB,
)
def price(file: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Give the exact odds of bets, paytables and slots, side by side.

    Example: oddsdb price wheel.csv --bet-column risk --par wheel.html

    Example: oddsdb price limbo/0.99/1.05 --stake 0.10 --stake 1 --decimals 2

    Example: oddsdb price slot.toml --target-rtp 96% --out tuned.toml
    """
    metrics = oddsdb.price(file, progress=TerminalProgress(), **options)
    if output is Format.TABLE and "target_rtp" not in options:
        _print_for_people(metrics)
    else:
        print_frame(metrics, output)
    if written := options.get("par") or options.get("out"):
        say(f"Wrote {written}.")


def _session_chance(chance: float) -> str:
    """It has ten decimals, so a tiny one has fewer digits than `chance_text` would show."""
    return Notation(8).text(chance) if 0 < chance < 1e-8 else chance_text(chance)


def _print_sessions(sessions: "pl.DataFrame") -> None:
    """Many rows leave out what was asked, if it is the same in all, so that they fit a screen."""
    asked = ("stake", "bankroll", "goal", "rounds", "payout_decimals", "payout_rounding", "max_payout")
    names = sorted(sessions.columns, key=lambda name: name != "name")
    if sessions.height > TURNED_ROWS:
        names = [name for name in names if name not in asked or sessions[name].n_unique() > 1]
    _print_figures(sessions, names, _session_chance)


@app.command()
@taking_bets(
    Passed("bankroll", "B", "The balance at the start. Default: unlimited."),
    STAKE,
    _ROUNDS,
    Passed("hours", "H", "Stop after this many hours of --rounds-per-hour."),
    Passed("rounds_per_hour", "N", "The pace of play. Adds the cost per hour."),
    _GOAL,
    Passed("report", "FILE", "Draw the final balances on an HTML page."),
)
def session(bet_id: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Show what happens to a bankroll in one session.

    Example: oddsdb session roulette/american/red --bankroll 100 --stake 10 --hours 1 --rounds-per-hour 60
    """
    sessions = oddsdb.session(bet_id, progress=TerminalProgress(), **options)
    if output is Format.TABLE:
        _print_sessions(sessions)
    else:
        print_frame(sessions, output)
    if report := options.get("report"):
        say(f"Wrote {report}.")


@app.command()
@taking_bets(
    Passed("bankroll", "B", "The balance at the start."),
    _GOAL,
    _ROUNDS,
    STAKE,
    Passed("risk", "R", "Find the smallest bankroll with at most this risk, such as 1%."),
)
def ruin(bet_id: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Give a bet's risk of ruin, or the bankroll for a risk.

    Example: oddsdb ruin limbo/0.99/100.00 --bankroll 100 --rounds 1000
    """
    print_frame(oddsdb.ruin(bet_id, progress=TerminalProgress(), **options), output)


@app.command()
@taking_bets(
    Passed("rounds", "N", "How many rounds to play.", "1000000"),
    Passed("seed", "S", "The same seed gives the same rounds.", "0"),
    STAKE,
)
def simulate(bet_id: Bets, output: Output = Format.TABLE, **options: Any) -> None:
    """Play a bet by its rules, and show observed against exact.

    Example: oddsdb simulate hilo/per_call/0.99/run/12-10-9 --rounds 1000000 --seed 7
    """
    print_frame(oddsdb.simulate(bet_id, progress=TerminalProgress(), **options), output)


@app.command()
@taking(
    Passed("bet", "ID", "A video poker bet's id, or a paytable's file.", "video_poker/jacks_or_better/9_6"),
    STAKE,
    SET,
    WILD,
    *TERMS,
    *PAYTABLE,
    DB,
)
def draw(
    cards: Annotated[
        list[str], typer.Argument(metavar="CARDS", help="The five cards dealt. A joker is Joker.")
    ],
    output: Output = Format.TABLE,
    **options: Any,
) -> None:
    """Rank the 32 holds of a video poker deal.

    Example: oddsdb draw "Ks Qs Js 9s 4d" --bet video_poker/jacks_or_better/9_6
    """
    print_frame(oddsdb.draw(" ".join(cards), progress=TerminalProgress(), **options), output)
