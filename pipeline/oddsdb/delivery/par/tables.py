"""What a PAR sheet says, table by table. The page and the workbook each lay these out."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from oddsdb.core.chances import Notation
from oddsdb.core.jackpots import share_name
from oddsdb.delivery.par.columns import ParColumn, ParTable, times
from oddsdb.delivery.par.figures import Figures, Prize, ReturnBand, TermsEffect, band_name, merged, one_in
from oddsdb.equipment.own_game import Detail
from oddsdb.pricing.jackpots import JackpotFigures, LongRun

PAST_THE_LIMIT = "past the limit"
NOT_KNOWN = "not known"
RARE = "⚑ under 1 in 100 million"
MOST_LISTED, _TOP_LISTED = 100, 10
GROUPED = (
    f"Over {MOST_LISTED} outcomes are grouped: the {_TOP_LISTED} highest payouts have a row each, and the rest are "
    "grouped into bands, each with its average payout."
)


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
