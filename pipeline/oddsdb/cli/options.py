"""Options that several commands share."""

import os
import sys
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


class Passed(NamedTuple):
    """An option that a command passes on to its function, under its `name`. Without a `metavar` it is a switch."""

    name: str
    metavar: str | None
    help: str
    default: object = None
    repeats: bool = False
    # Where it is not the name with hyphens.
    flag: str | None = None


REQUIRED = Parameter.empty
DB = Passed("db", "PATH", "The database. Default: $ODDSDB_DB, or data/odds.duckdb.")
SET = Passed(
    "overrides", "KEY=VALUE", "Change a setting for this call. Repeatable.", repeats=True, flag="--set"
)
STAKE = Passed("stake", "S", "What the player stakes in a round, in money. Default: 1.")
ALPHA = Passed("alpha", "P", "The chance of any false alarm in the whole result.", "0.05")
TERMS = (
    Passed("decimals", "N", "Round payouts to this many decimals."),
    Passed("rounding", "down|nearest", "How to round them. Default: down."),
    Passed("max_profit", "A", "The most a round wins, without the stake."),
    Passed("max_payout", "A", "The most a round pays, with the stake."),
    Passed("max_multiplier", "X", "The most a round pays, in stakes."),
    Passed("cashback", "R", "The share of each first stake that comes back."),
)
CAPS = TERMS[2:5]
PAYTABLE = (
    Passed("rest_loses", None, "Rounds that a paytable does not list lose."),
    Passed("pays", "for-one|to-one", "Whether a paytable's bare payouts include the stake."),
    Passed("prizes_for", "S", "A paytable's plain payouts are money won on a stake of S."),
    Passed("jackpot", "A", "The money in the meter of a paytable's progressive jackpot."),
)
WILD = Passed("wild", "deuces|joker", "The wild cards of a video poker paytable.")
TABLE = (
    Passed("sheet", "NAME", "The sheet of a workbook, or the key of a JSON array."),
    Passed("decimal_mark", "point|comma", "Decides a number such as 1,000."),
)
MORE_OF_A_PAYTABLE = (
    Passed("bet_column", "NAME", "Split the file into bets by this column. Repeatable.", repeats=True),
    Passed("keno", "DRAWN/BALLS", "Rows are picks, hits and payouts of this keno game."),
    Passed("plinko", None, "The buckets of a plinko board, in a column or a row."),
    Passed("video_poker", None, "Rows are video poker hands and their pays."),
    WILD,
    Passed("lookup_table", None, "Rows are an id, a weight and a payout in hundredths."),
    Passed("total_weight", "N", "The weight of all outcomes. What is not listed loses."),
    Passed("colon_odds", "one-in|against", "Whether a chance of 1:25 is 1 in 25 or 1 in 26."),
    Passed("skip_row", "N", "Leave this row out, such as a total. Repeatable.", repeats=True),
    Passed("outcome_row", "N", "This row looks like a total, and is none. Repeatable.", repeats=True),
    Passed("probability_column", "NAME", "The column of probabilities."),
    Passed("weight_column", "NAME", "The column of weights."),
    Passed("multiplier_column", "NAME", "The column of payouts that include the stake."),
    Passed("net_column", "NAME", "The column of payouts without the stake."),
    Passed("outcome_column", "NAME", "The column of the outcomes' names."),
    Passed("picks_column", "NAME", "The column of keno picks."),
    Passed("hits_column", "NAME", "The column of keno hits."),
    *TABLE,
    Passed("game", "NAME", "The game's name. Default: the file's."),
)
# For a log or a mix.
PLAY = (
    *TABLE,
    Passed("date_order", "ORDER", "For a date such as 03/04/26: day-first, month-first or year-first."),
)

Database = Annotated[Path | None, option("PATH", DB.help)]
Output = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")]
Bets = Annotated[
    list[str],
    typer.Argument(
        metavar="BET...", help="Ids such as limbo/0.99/2.00, your house's names, paytables and slots."
    ),
]
Alpha = Annotated[str, option("P", ALPHA.help)]

Command = Callable[..., None]
_MORE_OPTIONS = "It also takes the other options with which `price` reads a paytable."
_TYPES = {None: bool, "FILE": Path | None, "DIR": Path | None, "PATH": Path | None}


def _parameter(passed: Passed, is_listed: bool) -> Parameter:
    flag = passed.flag or f"--{passed.name.replace('_', '-')}"
    kind = list[str] | None if passed.repeats else _TYPES.get(passed.metavar, str | None)
    declaration = typer.Option(flag, metavar=passed.metavar, help=passed.help, hidden=not is_listed)
    declared = Annotated[kind, declaration]  # type: ignore[valid-type]
    default = False if kind is bool else passed.default
    return Parameter(passed.name, Parameter.KEYWORD_ONLY, annotation=declared, default=default)


def taking(*listed: Passed, unlisted: Sequence[Passed] = ()) -> Callable[[Command], Command]:
    """Gives a command these options. Those that have a value arrive in its `**options`.

    Its help leaves out the `unlisted` ones. Typer reads a command's options from its signature, so they are put there.
    """

    def declare(command: Command) -> Command:
        @wraps(command)
        def declared(**values: Any) -> None:
            command(**{name: value for name, value in values.items() if value is not None})

        *own, _ = signature(command).parameters.values()
        parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in own]
        parameters += [_parameter(each, each in listed) for each in (*listed, *unlisted)]
        # These two end every command's help.
        parameters.sort(key=lambda each: (each.name == "output", each.name == "db"))
        vars(declared)["__signature__"] = Signature(parameters)
        if unlisted:
            declared.__doc__ = f"{command.__doc__}\n    {_MORE_OPTIONS}\n"
        return declared

    return declare


def taking_bets(*own: Passed) -> Callable[[Command], Command]:
    return taking(*own, SET, *TERMS, *PAYTABLE, DB, unlisted=MORE_OF_A_PAYTABLE)


def typed_query(sql: str) -> str:
    """The text of a query, which `-` takes from standard input."""
    from oddsdb.intake.text import decode

    if sql == "-":
        return decode(sys.stdin.buffer.read(), "Standard input")
    return decode(os.fsencode(sql), "The query")
