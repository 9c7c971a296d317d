"""The PAR sheet as one printable HTML file, with no script and nothing to fetch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from pathlib import Path

from oddsdb.core.chances import Notation, chance_text, uncertain
from oddsdb.core.digits import fixed, percent, readable
from oddsdb.delivery.html_page import render_page
from oddsdb.delivery.par import statements, tables
from oddsdb.delivery.par.columns import ParTable, times, with_minus
from oddsdb.delivery.par.figures import GOALS, SESSIONS, Figures, Risk, merged
from oddsdb.equipment.own_game import OwnGame

_TEMPLATE = Path(__file__).parent / "template" / "par.html"


def _prizes(figures: Figures) -> ParTable:
    """With a total, and without a column that is empty."""
    prizes, remark = tables.grouped_prizes(figures), ""
    if len(figures.prizes) > tables.MOST_LISTED:
        remark = f" {tables.GROUPED} The PAR sheet in xlsx lists all {len(figures.prizes):,}."
    table, total = tables.prize_table(prizes, figures.is_lumped), merged("Total", prizes)
    # Rounded, as the chances of a bet that is not exact may miss 1 in their last digits.
    totals = {
        "Outcome": total.name,
        "Chance": round(total.chance, 9),
        "Contribution": total.contribution,
        "Share of return": total.share and round(total.share, 9),
    }
    columns = [
        replace(column, values=[*column.values, totals.get(column.heading)])
        for column in table.columns
        if any(value is not None for value in column.values)
    ]
    return ParTable(table.title, table.explanation + remark, columns, has_total=True)


def _ruin(risk: Risk) -> str:
    """Bounds are rounded outwards, so the printed ones hold too."""
    if risk.lower is None or risk.upper is None:
        return tables.PAST_THE_LIMIT
    if risk.lower == risk.upper:
        return Notation().text(risk.lower)
    if risk.upper < 1e-6 or risk.lower > 1 - 1e-6:
        return Notation().text(uncertain(risk.lower))
    lower, upper = (
        Notation().text(Fraction(n, 10**6)) for n in (floor(risk.lower * 1e6), ceil(risk.upper * 1e6))
    )
    return f"{lower} to {upper}"


def page(game: OwnGame, figures: Sequence[Figures]) -> bytes:
    filters: dict[str, Callable[..., object]] = {
        "chance": chance_text,
        "fixed": fixed,
        "percent": lambda ratio: with_minus(percent(ratio)),
        "prizes": _prizes,
        "readable": readable,
        "return_flag": statements.return_flag,
        "ruin": _ruin,
        "times": times,
    }
    values = {"game": game, "all_figures": figures, "goals": GOALS, "sessions": SESSIONS}
    return render_page(_TEMPLATE, (), filters, statements=statements, tables=tables, **values)
