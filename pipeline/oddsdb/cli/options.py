"""Options that several commands share."""

from collections.abc import Callable
from enum import StrEnum
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


Database = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="The database. Default: $ODDSDB_DB, or data/odds.duckdb."),
]
Output = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")]
AllBets = Annotated[bool, typer.Option("--all", help="Take every bet, not only the featured ones.")]
FeaturedCopy = Annotated[
    bool, typer.Option("--featured", help="Cut every table to the featured bets, and leave out bulk tables.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Leave this one out. May be repeated.")
]
BetId = Annotated[
    str, typer.Argument(help="A bet's id such as limbo/0.99/2.00, built or not, or a file of one bet.")
]
RestLoses = Annotated[bool, typer.Option("--rest-loses", help="Rounds that a paytable does not list lose.")]
Pays = Annotated[
    str | None,
    typer.Option(metavar="for-one|to-one", help="Whether a paytable's bare payouts include the stake."),
]
PrizesFor = Annotated[str | None, option("S", "A paytable's plain payouts are money won on a stake of S.")]
Wild = Annotated[
    str | None, typer.Option(metavar="deuces|joker", help="The wild cards of a video poker paytable.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting for this call. Repeatable."),
]

# Reading a table of play, and judging it.
By = Annotated[list[str] | None, option("NAME", "Split by a column, day, week or month. Repeatable.")]
Alpha = Annotated[str, option("P", "The chance of any false alarm in the whole result.")]
Sheet = Annotated[str | None, option("NAME", "The sheet of a workbook, or the key of a JSON array.")]
DecimalMark = Annotated[str | None, option("point|comma", "Decides a number such as 1,000.")]
DateOrder = Annotated[
    str | None, option("ORDER", "For a date such as 03/04/26: day-first, month-first or year-first.")
]

# A house's terms.
Decimals = Annotated[str | None, typer.Option(metavar="N", help="Round payouts to this many decimals.")]
Rounding = Annotated[
    str | None, typer.Option(metavar="down|nearest", help="How to round them. Default: down.")
]
MaxProfit = Annotated[str | None, typer.Option(metavar="A", help="The most a round wins, without the stake.")]
MaxPayout = Annotated[str | None, typer.Option(metavar="A", help="The most a round pays, with the stake.")]
MaxMultiplier = Annotated[str | None, typer.Option(metavar="X", help="The most a round pays, in stakes.")]

# The keys of `analysis.money.BetOptions`, each with its option and its default.
_BET_OPTIONS: dict[str, tuple[Any, Any]] = {
    "decimals": (Decimals, None),
    "rounding": (Rounding, None),
    "max_profit": (MaxProfit, None),
    "max_payout": (MaxPayout, None),
    "max_multiplier": (MaxMultiplier, None),
    "overrides": (Overrides, []),
    "rest_loses": (RestLoses, False),
    "pays": (Pays, None),
    "prizes_for": (PrizesFor, None),
}


def with_bet_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the house's terms, --set and the options for a paytable, which arrive in its `**options`.

    Typer reads a command's options from its signature, so they are put there, ahead of --db.
    """
    own = [each for each in signature(command).parameters.values() if each.kind is not Parameter.VAR_KEYWORD]
    shared = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=option, default=default)
        for name, (option, default) in _BET_OPTIONS.items()
    ]
    place = [each.name for each in own].index("db")
    declared: Any = command
    declared.__signature__ = signature(command).replace(parameters=[*own[:place], *shared, *own[place:]])
    return command
