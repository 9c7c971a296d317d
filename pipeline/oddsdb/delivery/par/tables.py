"""What a PAR sheet says, table by table. The page and the workbook each lay these out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from oddsdb.core.chances import Notation
from oddsdb.core.decimals import percent_text
from oddsdb.core.digits import HUGE, fixed, percent, readable
from oddsdb.core.jackpots import share_name
from oddsdb.core.words import first_few
from oddsdb.delivery.par.figures import Figures, Prize, ReturnBand, TermsEffect, band_name, merged, one_in
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE, Detail
from oddsdb.pricing.jackpots import JackpotFigures, LongRun

PAST_THE_LIMIT = "past the limit"
NOT_KNOWN = "not known"
RARE = "⚑ under 1 in 100 million"
_MOST_RARE_NAMED = 10
MOST_LISTED, _TOP_LISTED = 100, 10
GROUPED = (
    f"Over {MOST_LISTED} outcomes are grouped: the {_TOP_LISTED} highest payouts have a row each, and the rest are "
    "grouped into bands, each with its average payout."
)
WITHOUT_TOP = (
    "Its wins are stored in lumps or simulated. For a stored bet, price the game's own file instead."
)

DEFINITIONS = {
    "Payout": "What the player gets back for a stake of 1, the stake included.",
    "Return to player": "The expected payout per stake. The house edge is 100% less the return. "
    "A prize's contribution is its payout times its chance; its share is that part of the whole return.",
    TOP_PRIZE: "The highest payout of one round, with the chance of all the outcomes that pay it.",
    BEST_PAID_SPIN: "The most that one paid spin wins, without its free spins. It is not the top prize: "
    "a round with free spins can pay more.",
    "Chances": "A column of chances has one notation: percentages, or ratios in powers of ten if all are too "
    "small for that. Only what is impossible is 0%, and only what is certain is 100%. One in is 1 ÷ chance, "
    "and gives the digits of a chance that is too small to show.",
    "Hit and win frequency": "A hit is any payout. A win is a payout above the stake.",
    "Standard deviation": "The square root of the variance, which is the sum of chance × (payout − return)² "
    "over all outcomes.",
    "Volatility index": "1.6448536269515 times the standard deviation of one play: the index at 90% confidence. "
    "The factor is the 95th percentile of the normal distribution, often shortened to 1.645.",
    "Normal band": "The return, plus or minus the volatility index over the square root of the plays. It is "
    "the customary approximation, and misleads until the large prizes have come up many times.",
    "True band": "The 5th and 95th percentiles of the return, from the distribution of the total of that many "
    "independent plays at a flat stake. At least 90% of such runs end inside it, its ends included.",
    "Ruin": "The balance falls below one stake, at flat stakes, before it reaches the goal or within the "
    "number of plays. Bankrolls and goals are in stakes.",
    "Method": "Exact: counted in fractions, or solved to within 1e-9. Bounded: the true figure lies between "
    "two bounds. Approximate: the bet's chances are not exact (the sheet says why), or payouts were spread onto a "
    "coarser grid with the same mean. Simulated: estimated from random plays. Past the limit: too much work "
    "to solve, so no figure is given. No figure is labelled better than its bet.",
}


def definitions(figures: Iterable[Figures]) -> dict[str, str]:
    unused = {TOP_PRIZE, BEST_PAID_SPIN} - {one.top_label for one in figures}
    return {term: meaning for term, meaning in DEFINITIONS.items() if term not in unused}


def times(payout: Fraction | float) -> str:
    return f"×{with_minus(readable(payout, 6))}"


# Each kind of column, with its number format in a workbook and its text on the page. Chances have a `Notation`.
_KINDS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "text": ("@", str),
    "fraction": ("@", str),
    "method": ("@", str),
    "whole": ("#,##0", "{:,}".format),
    "number": ("#,##0.00#######", lambda value: readable(value, 9)),
    "money": ("#,##0.00", lambda value: readable(value, 2)),
    "payout": ("#,##0.00#######", times),
    "decimal": ("#,##0.0000", lambda value: fixed(value, 4)),
    "percent": ("0.0000%", percent),
    "one in": ("#,##0.00", lambda value: fixed(value, 2)),
}


def with_minus(number: str) -> str:
    """A line may break after a hyphen, but not after a minus sign."""
    return "−" + number[1:] if number.startswith("-") else number


@dataclass(frozen=True)
class ParColumn:
    """A column of chances has one notation, which fits the smallest unless one is given."""

    heading: str
    # "chance", or one of _KINDS.
    kind: str
    values: Sequence[Any]
    notation: Notation | None = None

    def _notation(self) -> Notation:
        return self.notation or Notation.fitting(self.values)

    def cell_formats(self) -> list[str]:
        """The number format of each value in a workbook."""
        if self.kind == "chance":
            return list(map(self._notation().cell_format, (value or 0 for value in self.values)))
        usual = _KINDS[self.kind][0]
        if self.kind == "one in":
            return ["0.00000E+00" if (value or 0) >= HUGE else usual for value in self.values]
        return [usual] * len(self.values)

    def texts(self) -> list[str]:
        """Each value as the page shows it."""
        show = self._notation().text if self.kind == "chance" else _KINDS[self.kind][1]
        return [
            (value or "") if value is None or isinstance(value, str) else with_minus(show(value))
            for value in self.values
        ]


@dataclass(frozen=True)
class ParTable:
    title: str
    explanation: str
    columns: list[ParColumn]
    # Whether the last row sums the others.
    has_total: bool = False
    # Whether it is for formulas to read, and too long for paper.
    is_bulk: bool = False
    # How many of its last columns are for filters, and too wide for paper.
    unprinted_columns: int = 0

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def without(self, heading: str) -> "ParTable":
        return replace(self, columns=[column for column in self.columns if column.heading != heading])

    def row_texts(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts() for column in self.columns), strict=True))


def odds(chance: Fraction) -> str:
    """
    >>> odds(Fraction(3, 52)), odds(Fraction(2, 7_000_000)), odds(Fraction(0))
    ('1 in 17.33', '1 in 3,500,000', '')
    """
    rounds = one_in(chance)
    return "" if rounds is None else f"1 in {fixed(rounds, 2 if rounds < 1e5 else 0)}"


def assumptions(figures: Figures) -> dict[str, str]:
    """What a reader must know of a bet beside its figures, each under a heading."""
    bet, effect = figures.bet, figures.effect
    reason = bet.method_reason or "The game gives no reason."
    if bet.has_exact_edge:
        reason += " The return and the house edge are exact."
    on_lumps = " The terms are applied to lumps, so any accuracy that a note claims holds only before them."
    said = {
        "Rules": bet.rules,
        "Terms": effect
        and f"The figures are as paid at {effect.terms.without_cashback}.{on_lumps if figures.is_lumped else ''}",
        "Cashback": figures.cashback
        and f"Cashback of {percent_text(figures.cashback)} is no prize, so the figures leave it out. "
        f"With it, the return is {percent(1 - bet.house_edge + figures.cashback)}.",
        f"Why {bet.method}": bet.method != "exact" and reason,
    }
    return {heading: text for heading, text in said.items() if text}


def shared_assumptions(figures: Sequence[Figures]) -> dict[str, str]:
    """Those that hold for every bet, and so for a summary."""
    first, *others = map(assumptions, figures)
    return {
        heading: text for heading, text in first.items() if all(each.get(heading) == text for each in others)
    }


def return_flag(figures: Figures) -> str | None:
    """By the published edge, in which the last digits of a fair bet that is not exact are no advantage."""
    edge = figures.metrics["house_edge"]
    if edge >= float(figures.cashback or 0):
        return None
    start = "The" if edge < 0 else "With cashback, the"
    play = ", but only with perfect play" if figures.bet.has_best_play else ""
    return f"{start} return is over 100%: the player has the advantage{play}."


def rare_prize_flag(figures: Figures) -> str | None:
    if figures.top is None or not figures.has_rare_top_prize:
        return None
    prize = f"The {figures.top.label.lower()} of {times(figures.top.payout)}"
    if not figures.top.chance:
        return f"{prize} cannot be won: its chance is 0."
    found = f": its chance is {odds(figures.top.chance)}" if figures.top_one_in else ""
    return f"{prize} is rarer than 1 in 100 million{found}."


def other_rare_prizes_flag(figures: Figures) -> str | None:
    if not (rare := figures.other_rare_prizes):
        return None
    named = [
        f"{prize.name} ({share_name(prize.jackpot_share) if prize.jackpot_share else times(prize.payout)}, "
        f"{odds(prize.chance) or 'almost never'})"
        for prize in rare
    ]
    start = "Also rarer" if figures.has_rare_top_prize else "Rarer"
    return f"{start} than 1 in 100 million: {first_few(named, _MOST_RARE_NAMED)}."


def summary_table(figures: Sequence[Figures]) -> ParTable:
    """A row for each bet."""

    def metric(name: str) -> list[float]:
        return [one.metrics[name] for one in figures]

    columns = [
        ParColumn("Bet", "text", [one.bet.name for one in figures]),
        ParColumn("Return to player", "percent", metric("return_to_player")),
        ParColumn("House edge", "percent", metric("house_edge")),
        ParColumn("Hit frequency", "chance", [one.chance_above(0) for one in figures]),
        ParColumn("Win frequency", "chance", [one.chance_above(1) for one in figures]),
        ParColumn("Standard deviation", "decimal", metric("std_dev")),
        ParColumn("Volatility index", "decimal", metric("volatility_index_90")),
    ]
    # A best paid spin never stands under "Top prize".
    for label in dict.fromkeys(one.top_label for one in figures):
        here = [one if one.top_label == label else None for one in figures]
        columns += [
            ParColumn(label, "payout", [one and (one.top.payout if one.top else NOT_KNOWN) for one in here]),
            ParColumn(f"{label}, one in", "one in", [one and one.top_one_in for one in here]),
        ]
    columns.append(ParColumn("Method", "method", [one.bet.method for one in figures]))
    return ParTable("Summary", "Amounts are multiples of the stake.", columns)


def _group(prizes: Sequence[Prize]) -> Prize:
    if len(prizes) == 1:
        return prizes[0]
    span = " to ".join(map(times, sorted({prizes[-1].payout, prizes[0].payout})))
    return merged(f"{len(prizes):,} outcomes, {span}", prizes)


def grouped_prizes(figures: Figures) -> list[Prize]:
    """Few enough to print. All that a cap cuts to one payout share a row, and a jackpot's shares keep theirs."""
    if len(figures.prizes) <= MOST_LISTED:
        return list(figures.prizes)
    jackpots = [prize for prize in figures.prizes if prize.jackpot_share]
    same = [list(group) for _, group in groupby(figures.prizes[len(jackpots) :], lambda prize: prize.payout)]
    rest = (prize for group in same[_TOP_LISTED:] for prize in group)
    bands = [list(band) for _, band in groupby(rest, lambda prize: band_name(prize.payout))]
    return [*jackpots, *map(_group, same[:_TOP_LISTED] + bands)]


def prize_table(prizes: Sequence[Prize], has_bands: bool) -> ParTable:
    explanation = (
        "A payout includes the stake. Contribution = payout × chance. "
        "Share of return = contribution ÷ the bet's return to player."
    )
    if any(prize.payout < 0 for prize in prizes):
        explanation += " A payout is below 0 where a round loses more than its first stake."
    if has_bands:
        explanation += (
            " Where the outcome is a band of payouts, the payout is its average."
            " A round includes any free spins that it wins."
        )
    columns = [
        ParColumn("Outcome", "text", [prize.name for prize in prizes]),
        ParColumn("Payout", "payout", [prize.payout for prize in prizes]),
        ParColumn("Chance", "chance", [prize.chance for prize in prizes]),
        ParColumn("Exact fraction", "fraction", [prize.fraction for prize in prizes]),
        ParColumn("One in", "one in", [one_in(prize.chance) for prize in prizes]),
        ParColumn("Contribution", "chance", [prize.contribution for prize in prizes]),
        ParColumn("Share of return", "chance", [prize.share for prize in prizes], Notation(2)),
    ]
    if any(prize.listed_payout is not None for prize in prizes):
        explanation += (
            " Payout = stake × the payout before terms, rounded and then capped as the terms say, ÷ stake."
        )
        columns.insert(1, ParColumn("Before terms", "payout", [prize.listed_payout for prize in prizes]))
    if any(prize.jackpot_share for prize in prizes):
        parts = [share_name(prize.jackpot_share) if prize.jackpot_share else "base game" for prize in prizes]
        columns.insert(1, ParColumn("Paid from", "text", parts))
    if any(prize.is_rare for prize in prizes):
        columns.append(ParColumn("Flag", "text", [RARE if prize.is_rare else None for prize in prizes]))
    return ParTable("Prizes", explanation, columns)


def effect_table(effects: Sequence[TermsEffect]) -> ParTable:
    explanation = (
        "The return before terms, plus the effect of rounding, plus that of the cap, is the return to player. "
        "The stake and the cap are money, and the cap includes the stake."
    )
    columns = [
        ParColumn("Stake", "number", [each.terms.stake for each in effects]),
        ParColumn("Cap", "number", [each.terms.house.cap(each.terms.stake) or "none" for each in effects]),
        ParColumn("Return before terms", "percent", [each.listed_return for each in effects]),
        ParColumn("Effect of rounding", "percent", [each.of_rounding for each in effects]),
        ParColumn("Effect of the cap", "percent", [each.of_cap for each in effects]),
        ParColumn(
            "Return to player", "percent", [e.listed_return + e.of_rounding + e.of_cap for e in effects]
        ),
    ]
    return ParTable("Effect of the terms", explanation, columns)


def jackpot_table(jackpots: Sequence[JackpotFigures]) -> ParTable:
    explanation = (
        "The stake and the jackpots are money. The base game and the jackpot add up to the return to player. "
        "At the break-even jackpot the return is 100%."
    )
    break_evens = ["none found" if each.break_even is None else each.break_even for each in jackpots]
    columns = [
        ParColumn("Stake", "number", [each.stake for each in jackpots]),
        ParColumn("Jackpot", "money", [each.amount for each in jackpots]),
        ParColumn("Return of the base game", "percent", [each.base_return for each in jackpots]),
        ParColumn("Return of the jackpot", "percent", [each.jackpot_return for each in jackpots]),
        ParColumn("Break-even jackpot", "money", break_evens),
    ]
    return ParTable("Jackpot", explanation, columns)


def long_run_table(runs: Sequence[LongRun]) -> ParTable:
    explanation = (
        "With p the sum of chance × share over the jackpot's prizes, the return is that of the base game "
        "+ p × seed ÷ stake + rate, and the mean jackpot is seed + rate × stake ÷ p. A hit wins any share, and "
        "the house puts back that share of the seed. A game with choices is played as is best at the seed."
    )
    full_hits = [run.rounds_between_full_hits for run in runs]
    columns = [
        ParColumn("Seed", "money", [run.funding.seed for run in runs]),
        ParColumn("Rate", "percent", [run.funding.rate for run in runs]),
        ParColumn("Long-run return", "percent", [run.return_to_player for run in runs]),
        ParColumn("Mean jackpot", "money", [run.mean_jackpot for run in runs]),
        ParColumn("Rounds between hits", "one in", [float(run.rounds_between_hits) for run in runs]),
        ParColumn("Rounds between full hits", "one in", [rounds and float(rounds) for rounds in full_hits]),
    ]
    return ParTable("Jackpot in the long run", explanation, columns)


def large_wins_table(wins: Sequence[tuple[int, Fraction]]) -> ParTable:
    """From payouts, each with the chance of at least so much."""
    chances = [chance for _, chance in wins]
    explanation = (
        "The chance that one round pays at least so much: the sum of the bands of prizes from there up. "
        "The rarest are the least precise."
    )
    columns = [
        ParColumn("Payout of at least", "payout", [payout for payout, _ in wins]),
        ParColumn("Chance", "chance", chances),
        ParColumn("One in", "one in", list(map(one_in, chances))),
    ]
    return ParTable("Large wins", explanation, columns)


def bands_table(bands: Sequence[ReturnBand]) -> ParTable:
    explanation = (
        "Where the return lies in nine runs out of ten. "
        "The normal band is the customary approximation, and the percentiles are the true band."
    )
    columns = [
        ParColumn("Plays", "whole", [band.plays for band in bands]),
        ParColumn("Normal low", "percent", [band.normal_low for band in bands]),
        ParColumn("Normal high", "percent", [band.normal_high for band in bands]),
        ParColumn("5th percentile", "percent", [band.low for band in bands]),
        ParColumn("95th percentile", "percent", [band.high for band in bands]),
        ParColumn("Method of percentiles", "method", [band.method for band in bands]),
    ]
    return ParTable("Return bands", explanation, columns)


def detail_table(detail: Detail) -> ParTable:
    def column(key: str, values: Sequence[Any]) -> ParColumn:
        heading = key[:1].upper() + key[1:].replace("_", " ")
        types = {type(value) for value in values if value is not None}
        if types <= {str}:
            return ParColumn(heading, "text", values)
        if key.endswith(("probability", "return", "share")):
            return ParColumn(heading, "chance", values)
        return ParColumn(heading, "whole" if types <= {int, str} else "number", values)

    columns = [column(key, values) for key, values in detail.columns.items()]
    return ParTable(detail.title, detail.explanation, columns, has_total=bool(detail.total))
