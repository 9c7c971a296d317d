"""Games whose bets are named lists of multipliers, such as plinko's `16/high`. The settings add and replace lists."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from oddsdb.core.bets import Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.core.seeds import PrizeTable, Replay, SeedDraw
from oddsdb.core.words import label_of, snake_case
from oddsdb.equipment.packaged import packaged
from oddsdb.intake.values.payouts import MAX_PAYOUT
from oddsdb.intake.values.typed import parse_number, shown, without_x

MAX_TABLES = 200

Tables = dict[str, tuple[Fraction, ...]]


def _multiplier(value: Any) -> Fraction:
    number = parse_number(without_x(value), "multiplier", "0, 0.5 or 130")
    if not 0 <= number <= MAX_PAYOUT:
        raise OddsError(
            f"The multiplier {shown(value)} must be from 0 to {MAX_PAYOUT:,}. It includes the stake."
        )
    return number


def tables_parser(
    form: str, example: str, length: Callable[[int], int], sizes: range
) -> Callable[[Any], Tables]:
    """Names have the `form` "size/name" or "name/size". `length` gives the number of multipliers for a size."""
    pattern = form.replace("size", r"(?P<size>[1-9]\d{0,3})").replace("name", r"[a-z][a-z0-9_]{0,40}")

    def parse(value: Any) -> Tables:
        if not isinstance(value, dict | None) or len(value or {}) > MAX_TABLES:
            raise OddsError(f'It is a table of up to {MAX_TABLES} lists, like "{example}" = [...].')
        tables = {}
        for given, multipliers in (value or {}).items():
            name = snake_case(given)
            if not (named := re.fullmatch(pattern, name)) or int(named["size"]) not in sizes:
                raise OddsError(
                    f'{shown(given)} is no name like "{example}", with a number from {sizes[0]} to {sizes[-1]}.'
                )
            if not isinstance(multipliers, list | tuple) or len(multipliers) != length(int(named["size"])):
                raise OddsError(f"{name} needs a list of {length(int(named['size']))} multipliers.")
            tables[name] = tuple(map(_multiplier, multipliers))
        return tables

    return parse


def all_tables(game: str, own: Mapping[str, tuple[Fraction, ...]]) -> Tables:
    """Those of `data/<game>/tables.toml`, and the user's over them."""
    ours = {name: tuple(map(Fraction, listed)) for name, listed in packaged(game, "tables").items()}
    return {**ours, **own}


def risk_label(name: str) -> str:
    """
    >>> risk_label("low"), risk_label("house_special")
    ('Low risk', 'House special')
    """
    return f"{label_of(name)} risk" if name in ("low", "medium", "high") else label_of(name)


def by_multiplier(multipliers: Iterable[Fraction], weights: Iterable[int]) -> tuple[Outcome, ...]:
    """One outcome for each different multiplier, the highest first."""
    totals: Counter[Fraction] = Counter()
    for multiplier, weight in zip(multipliers, weights, strict=True):
        totals[multiplier] += weight
    return tuple(
        Outcome(
            f"x{decimal_text(paid)}" if paid else "lose", Fraction(totals[paid], totals.total()), paid - 1
        )
        for paid in sorted(totals, reverse=True)
    )


def table_replay(
    draw: SeedDraw, multipliers: Iterable[Fraction], weights: Sequence[int], result: Callable[[Any], Any]
) -> Replay:
    """Pays the multiplier at the place that `result` gives each round's numbers."""
    table = PrizeTable(list(map(float, multipliers)), weights, result)
    return Replay(draw, table.pays, table)
