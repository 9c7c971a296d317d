"""Options that several commands share."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple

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
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting for this call. Repeatable."),
]
Bets = Annotated[
    list[str],
    typer.Argument(
        metavar="BET...", help="Ids such as limbo/0.99/2.00, your house's names, paytables and slots."
    ),
]
Stake = Annotated[str | None, option("S", "What the player stakes in a round, in money. Default: 1.")]


class Shared(NamedTuple):
    """An option that a command passes on as it is, under its `name`. Without a `metavar` it is a switch."""

    name: str
    metavar: str | None
    help: str
    repeats: bool = False


TERMS = (
    Shared("decimals", "N", "Round payouts to this many decimals."),
    Shared("rounding", "down|nearest", "How to round them. Default: down."),
    Shared("max_profit", "A", "The most a round wins, without the stake."),
    Shared("max_payout", "A", "The most a round pays, with the stake."),
    Shared("max_multiplier", "X", "The most a round pays, in stakes."),
    Shared("cashback", "R", "The share of each first stake that comes back."),
)
CAPS = TERMS[2:5]
PAYTABLE = (
    Shared("rest_loses", None, "Rounds that a paytable does not list lose."),
    Shared("pays", "for-one|to-one", "Whether a paytable's bare payouts include the stake."),
    Shared("prizes_for", "S", "A paytable's plain payouts are money won on a stake of S."),
    Shared("jackpot", "A", "The money in the meter of a paytable's progressive jackpot."),
)
WILD = Shared("wild", "deuces|joker", "The wild cards of a video poker paytable.")
TABLE = (
    Shared("sheet", "NAME", "The sheet of a workbook, or the key of a JSON array."),
    Shared("decimal_mark", "point|comma", "Decides a number such as 1,000."),
)
MORE_OF_A_PAYTABLE = (
    Shared("bet_column", "NAME", "Split the file into bets by this column. Repeatable.", repeats=True),
    Shared("keno", "DRAWN/BALLS", "Rows are picks, hits and payouts of this keno game."),
    Shared("plinko", None, "The buckets of a plinko board, in a column or a row."),
    Shared("video_poker", None, "Rows are video poker hands and their pays."),
    WILD,
    Shared("lookup_table", None, "Rows are an id, a weight and a payout in hundredths."),
    Shared("total_weight", "N", "The weight of all outcomes. What is not listed loses."),
    Shared("colon_odds", "one-in|against", "Whether a chance of 1:25 is 1 in 25 or 1 in 26."),
    Shared("skip_row", "N", "Leave this row out, such as a total. Repeatable.", repeats=True),
    Shared("outcome_row", "N", "This row looks like a total, and is none. Repeatable.", repeats=True),
    Shared("probability_column", "NAME", "The column of probabilities."),
    Shared("weight_column", "NAME", "The column of weights."),
    Shared("multiplier_column", "NAME", "The column of payouts that include the stake."),
    Shared("net_column", "NAME", "The column of payouts without the stake."),
    Shared("outcome_column", "NAME", "The column of the outcomes' names."),
    Shared("picks_column", "NAME", "The column of keno picks."),
    Shared("hits_column", "NAME", "The column of keno hits."),
    *TABLE,
    Shared("game", "NAME", "The game's name. Default: the file's."),
)
# For a log or a mix.
PLAY = (
    *TABLE,
    Shared("date_order", "ORDER", "For a date such as 03/04/26: day-first, month-first or year-first."),
)
By = Annotated[
    list[str] | None, option("NAME", "Split by a column, or day, week, month, quarter or year. Repeatable.")
]
Alpha = Annotated[str, option("P", "The chance of any false alarm in the whole result.")]

Command = Callable[..., None]


def _parameter(shared: Shared, is_listed: bool) -> Parameter:
    flag = f"--{shared.name.replace('_', '-')}"
    kind = bool if shared.metavar is None else list[str] | None if shared.repeats else str | None
    declaration = typer.Option(flag, metavar=shared.metavar, help=shared.help, hidden=not is_listed)
    declared = Annotated[kind, declaration]  # type: ignore[valid-type]
    return Parameter(
        shared.name, Parameter.KEYWORD_ONLY, annotation=declared, default=False if kind is bool else None
    )


def taking(*listed: Shared, unlisted: Sequence[Shared] = ()) -> Callable[[Command], Command]:
    """Gives a command these options, which arrive in its `**options`. Its help leaves out the `unlisted` ones.

    Typer reads a command's options from its signature, so they are put there, ahead of --db.
    """

    def declare(command: Any) -> Any:
        own = [
            each.replace(kind=Parameter.KEYWORD_ONLY)
            for each in signature(command).parameters.values()
            if each.kind is not Parameter.VAR_KEYWORD
        ]
        shared = [_parameter(each, each in listed) for each in (*listed, *unlisted)]
        place = [each.name for each in own].index("db")
        command.__signature__ = signature(command).replace(parameters=[*own[:place], *shared, *own[place:]])
        if unlisted:
            command.__doc__ += "\n    It also takes the other options with which `price` reads a paytable.\n"
        return command

    return declare


taking_bets = taking(*TERMS, *PAYTABLE, unlisted=MORE_OF_A_PAYTABLE)
