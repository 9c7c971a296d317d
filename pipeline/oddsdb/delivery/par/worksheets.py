"""What the worksheets of a PAR sheet hold: each kind of figure in one table, for all bets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from oddsdb.delivery.par import phrases
from oddsdb.delivery.par.figures import Figures, one_in
from oddsdb.delivery.par.prizes import listed_prizes
from oddsdb.delivery.workbook.cells import LARGE
from oddsdb.equipment.own_game import Detail, OwnGame

WORDS, _WHOLE, _PERCENT, _DECIMAL = "@", "#,##0", "0.0000%", "#,##0.0000"
# These stand for formats that are chosen for a whole column. Ruin is solved to 1e-9, so it gets no more decimals.
CHANCE, RUIN, ONE_IN = "chance", "ruin", "one in"
FINE = "#,##0.00#######"
FLAG = "Top prize flag"


@dataclass(frozen=True)
class Table:
    name: str
    explanation: str
    # Each heading with its number format.
    columns: Sequence[tuple[str, str]]
    rows: Sequence[Sequence[Any]]


def _summary(game: OwnGame, figures: Sequence[Figures]) -> Table:
    """A best paid spin never stands under "Top prize"."""

    def top(one: Figures, label: str) -> tuple[Any, Any]:
        if label != one.top_label:
            return None, None
        return one.top.payout if one.top else phrases.NOT_KNOWN, one.top_one_in

    labels = dict.fromkeys(one.top_label for one in figures)
    columns = {"Bet": WORDS, "Return to player": _PERCENT, "House edge": _PERCENT}
    columns |= {"Hit frequency": CHANCE, "Win frequency": CHANCE}
    columns |= {"Standard deviation": _DECIMAL, "Volatility index": _DECIMAL}
    for label in labels:
        columns |= {label: LARGE, f"{label}, one in": ONE_IN}
    columns |= {"Method": WORDS, FLAG: WORDS, "Bet id": WORDS}
    rows = [
        (
            one.bet.name,
            one.metrics["return_to_player"],
            one.metrics["house_edge"],
            one.chance_above(0),
            one.chance_above(1),
            one.metrics["std_dev"],
            one.metrics["volatility_index_90"],
            *(value for label in labels for value in top(one, label)),
            one.bet.method,
            phrases.rare_prize_flag(one),
            one.bet.bet_id,
        )
        for one in figures
    ]
    rare = sum(one.has_rare_top_prize for one in figures)
    explanation = "PAR sheet. Amounts are multiples of the stake."
    if rare:
        explanation += f" Top prizes rarer than 1 in 100 million: {rare}."
    if any(one.top is None for one in figures):
        explanation += f" {phrases.WITHOUT_TOP}"
    if game.notes:
        explanation += " Read the Notes sheet with these figures."
    return Table("Summary", explanation, list(columns.items()), rows)


def _prizes(figures: Sequence[Figures]) -> Table:
    columns = {
        "Bet": WORDS,
        "Outcome": WORDS,
        "Payout": FINE,
        "Chance": CHANCE,
        "Exact fraction": WORDS,
    }
    columns |= {"One in": ONE_IN, "Contribution": CHANCE, "Share of return": CHANCE, "Method": WORDS}
    rows = [
        (
            one.bet.name,
            p.name,
            p.payout,
            p.chance,
            p.fraction,
            one_in(p.chance),
            p.contribution,
            p.share,
            one.bet.method,
        )
        for one in figures
        for p in one.prizes
    ]
    explanation = "A payout includes the stake. Contribution = payout × chance."
    if any(one.is_lumped for one in figures):
        explanation += " Where the outcome is a band of payouts, the payout is its average."
    return Table("Prizes", explanation, list(columns.items()), rows)


def _large_wins(figures: Sequence[Figures]) -> Table:
    columns = {
        "Bet": WORDS,
        "Payout of at least": _WHOLE,
        "Chance": CHANCE,
        "One in": ONE_IN,
        "Method": WORDS,
    }
    rows = [
        (one.bet.name, payout, chance, one_in(chance), one.bet.method)
        for one in figures
        for payout, chance in one.at_least.items()
    ]
    return Table("Large wins", phrases.AT_LEAST, list(columns.items()), rows)


def _lumps(figures: Sequence[Figures]) -> Table:
    rows = [
        (one.bet.name, lump.payout, lump.chance)
        for one in figures
        if one.is_lumped
        for lump in reversed(listed_prizes(one.bet))
    ]
    explanation = (
        "Not prizes: numerical stand-ins with the bet's return and variance, used for bands and ruin."
    )
    return Table("Lumps", explanation, [("Bet", WORDS), ("Lump", FINE), ("Weight", CHANCE)], rows)


def _bands(figures: Sequence[Figures]) -> Table:
    columns = {"Bet": WORDS, "Plays": _WHOLE, "Normal low": _PERCENT, "Normal high": _PERCENT}
    columns |= {"5th percentile": _PERCENT, "95th percentile": _PERCENT, "Method of percentiles": WORDS}
    rows = [
        (one.bet.name, band.plays, band.normal_low, band.normal_high, band.low, band.high, band.method)
        for one in figures
        for band in one.bands
    ]
    explanation = "Where the return lies in nine runs out of ten. The normal band is an approximation."
    return Table("Return bands", explanation, list(columns.items()), rows)


def _ruin(figures: Sequence[Figures]) -> Table:
    columns = {"Bet": WORDS, "Bankroll": _WHOLE, "Goal": _WHOLE, "Plays": _WHOLE, "Ruin": RUIN}
    columns |= {"Lower bound": RUIN, "Upper bound": RUIN, "Method": WORDS}
    rows = [
        (
            one.bet.name,
            risk.bankroll,
            risk.goal,
            risk.plays,
            *((risk.lower, None, None) if risk.lower == risk.upper else (None, risk.lower, risk.upper)),
            risk.method or phrases.PAST_THE_LIMIT,
        )
        for one in figures
        for risk in one.risks
    ]
    explanation = (
        "The chance of falling below one stake before the goal, or within the plays, at flat stakes."
    )
    return Table("Ruin", explanation, list(columns.items()), rows)


def _detail(detail: Detail) -> Table:
    def number_format(key: str, values: Sequence[Any]) -> str:
        kinds = {type(value) for value in values if value is not None}
        if kinds <= {str}:
            return WORDS
        return CHANCE if phrases.is_ratio(key) else _WHOLE if kinds <= {int, str} else FINE

    columns = [(phrases.heading(key), number_format(key, values)) for key, values in detail.columns.items()]
    return Table(detail.title, detail.explanation, columns, list(zip(*detail.columns.values(), strict=True)))


def figure_tables(game: OwnGame, figures: Sequence[Figures]) -> list[Table]:
    """The worksheets before Notes."""
    return [_summary(game, figures), _large_wins(figures), _prizes(figures), _bands(figures), _ruin(figures)]


def further_tables(game: OwnGame, figures: Sequence[Figures]) -> list[Table]:
    """The worksheets after Notes."""
    return [*map(_detail, game.details), _lumps(figures)]
