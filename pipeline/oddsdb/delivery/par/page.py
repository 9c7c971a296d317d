"""The PAR sheet as one printable HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import ceil, floor
from pathlib import Path
from typing import Any

import jinja2

from oddsdb import __version__
from oddsdb.core.chances import Notation, chance_text, uncertain
from oddsdb.delivery.par import phrases
from oddsdb.delivery.par.figures import GOALS, SESSIONS, Figures, Risk
from oddsdb.delivery.par.prizes import Prize, band_name, merged
from oddsdb.equipment.own_game import TOP_PRIZE, Detail, OwnGame

# A bet with more outcomes than this has all but its highest grouped.
MOST_LISTED = 100
TOP_LISTED = 10

_TEMPLATE = Path(__file__).parent / "template"
_BOOK_STYLE = Path(__file__).parents[1] / "book" / "template" / "book.css"


@dataclass(frozen=True)
class _Column:
    """`kind` is the class of its cells."""

    heading: str
    cells: Sequence[str]
    kind: str = ""


def _chances(column: Sequence[Any]) -> list[str]:
    return list(map(Notation.fitting(column).text, column))


def _numbers(column: Iterable[Any]) -> list[str]:
    return [
        "" if value is None else f"{value:,}" if isinstance(value, int) else phrases.number(value, 9)
        for value in column
    ]


def _groups(figures: Figures) -> list[list[Prize]]:
    """The prizes in each row of the table."""
    prizes = figures.prizes
    listed = len(prizes) if len(prizes) <= MOST_LISTED else TOP_LISTED
    bands = groupby(prizes[listed:], lambda prize: band_name(prize.payout))
    return [[prize] for prize in prizes[:listed]] + [list(band) for _, band in bands]


def _prize_columns(figures: Figures) -> list[_Column]:
    """The last cell of each is the total."""

    def span(group: Sequence[Prize]) -> str:
        return " to ".join(f"×{phrases.number(end)}" for end in sorted({group[-1].payout, group[0].payout}))

    groups = _groups(figures)
    rows = [group[0] if len(group) == 1 else merged(f"{len(group):,} outcomes", group) for group in groups]
    total = merged("Total", rows)
    lines = [*rows, total]
    shares = [*(row.share for row in rows), total.share and round(total.share, 9)]
    columns = [
        _Column("Payout" if figures.is_lumped else "Outcome", [line.name for line in lines], "text"),
        _Column("Average payout" if figures.is_lumped else "Payout", [*map(span, groups), ""]),
        _Column("Chance", _chances([*(row.chance for row in rows), round(total.chance, 9)])),
        _Column("Exact fraction", [*(row.fraction or "" for row in rows), ""], "fraction"),
        _Column("One in", [*phrases.odds_column(row.chance for row in rows), ""]),
        _Column("Contribution", _chances([line.contribution for line in lines])),
        _Column("Share of return", [Notation(2).text(share) for share in shares]),
    ]
    if len(rows) < len(figures.prizes):
        columns.insert(
            -2, _Column("Average payout", [*(f"×{phrases.number(row.payout)}" for row in rows), ""])
        )
    return [column for column in columns if any(column.cells)]


def _at_least_columns(figures: Figures) -> list[_Column]:
    chances = list(figures.at_least.values())
    return [
        _Column("Payout", [f"At least ×{payout:,}" for payout in figures.at_least], "text"),
        _Column("Chance", _chances(chances)),
        _Column("One in", phrases.odds_column(chances)),
    ]


def _detail_columns(detail: Detail) -> list[_Column]:
    def column(key: str, values: Sequence[Any]) -> _Column:
        if any(isinstance(value, str) for value in values):
            return _Column(phrases.heading(key), ["" if v is None else str(v) for v in values], "text")
        return _Column(phrases.heading(key), _chances(values) if phrases.is_ratio(key) else _numbers(values))

    return [column(key, values) for key, values in detail.columns.items()]


def _summary_columns(figures: Sequence[Figures]) -> list[_Column]:
    """All but the bet's name and method, which are more than text."""

    def top(one: Figures) -> str:
        if one.top is None:
            return phrases.NOT_KNOWN
        aside = "" if one.top.label == label else f" ({one.top.label.lower()})"
        return f"{'⚑ ' * one.has_rare_top_prize}×{phrases.number(one.top.payout)}{aside}"

    labels = {one.top_label for one in figures}
    label = labels.pop() if len(labels) == 1 else TOP_PRIZE
    top_chances = (one.top.chance if one.top and one.top_one_in else None for one in figures)
    return [
        _Column("Return to player", [phrases.percent(one.metrics["return_to_player"]) for one in figures]),
        _Column("House edge", [phrases.percent(one.metrics["house_edge"]) for one in figures]),
        _Column("Hit frequency", _chances([one.chance_above(0) for one in figures])),
        _Column("Win frequency", _chances([one.chance_above(1) for one in figures])),
        _Column("Volatility index", [f"{one.metrics['volatility_index_90']:,.4f}" for one in figures]),
        _Column(label, list(map(top, figures)), "wraps"),
        _Column(f"{label}, one in", phrases.odds_column(top_chances)),
    ]


def _ruin(risk: Risk) -> str:
    """Bounds are rounded outwards, so the printed ones hold too."""
    if risk.lower is None or risk.upper is None:
        return phrases.PAST_THE_LIMIT
    if risk.lower == risk.upper:
        return Notation().text(risk.lower)
    if risk.upper < 1e-6 or risk.lower > 1 - 1e-6:
        return Notation().text(uncertain(risk.lower))
    lower, upper = (
        Notation().text(Fraction(n, 10**6)) for n in (floor(risk.lower * 1e6), ceil(risk.upper * 1e6))
    )
    return f"{lower} to {upper}"


def page(game: OwnGame, figures: Sequence[Figures]) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATE),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "at_least_columns": _at_least_columns,
        "chance": chance_text,
        "detail_columns": _detail_columns,
        "flag": phrases.rare_prize_flag,
        "number": phrases.number,
        "odds": phrases.odds,
        "percent": phrases.percent,
        "prize_columns": _prize_columns,
        "ruin": _ruin,
        "summary_columns": _summary_columns,
    }
    html = environment.get_template("par.html").render(
        game=game,
        all_figures=figures,
        definitions=phrases.definitions(figures),
        phrases=phrases,
        goals=GOALS,
        sessions=SESSIONS,
        most_listed=MOST_LISTED,
        top_listed=TOP_LISTED,
        style=_BOOK_STYLE.read_text("utf-8") + (_TEMPLATE / "par.css").read_text("utf-8"),
        version=__version__,
    )
    # A title taken from a file's name may hold bytes that are no characters.
    return html.encode(errors="replace")
