"""What a PAR sheet says in sentences: its definitions, what a bet assumes, and its flags."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from oddsdb.core.decimals import percent_text
from oddsdb.core.digits import fixed, percent
from oddsdb.core.jackpots import share_name
from oddsdb.core.words import first_few
from oddsdb.delivery.par.columns import times
from oddsdb.delivery.par.figures import Figures, one_in
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE

_MOST_RARE_NAMED = 10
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
