"""What the page and the workbook both say, and numbers as a reader sees them."""

from collections.abc import Iterable
from fractions import Fraction

from oddsdb.delivery.par.figures import Figures, one_in
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE

PAST_THE_LIMIT = "past the limit"
NOT_KNOWN = "not known"
BANDED = (
    "This bet has too many payouts to list, so they are given in bands, each with its average payout. "
    "A round includes any free spins that it wins."
)
AT_LEAST = (
    "The chance that one round pays at least so much: the sum of the bands of prizes from there up. "
    "The rarest are the least precise."
)
WITHOUT_TOP = (
    "Its wins are stored in lumps or simulated. For a stored bet, price the game's own file instead."
)
# From here on a number is written in powers of ten.
HUGE = 1e13

DEFINITIONS = {
    "Payout": "What the player gets back for a stake of 1, the stake included.",
    "Return to player": "The expected payout per stake. The house edge is 100% less the return. "
    "A prize's contribution is its payout times its chance; its share is that part of the whole return.",
    TOP_PRIZE: "The highest payout of one round, with the chance of all the outcomes that pay it.",
    BEST_PAID_SPIN: "The most that one paid spin wins, without its free spins. It is not the top prize: "
    "a round with free spins can pay more.",
    "Chances": "A column of chances has one notation: percentages, or ratios in powers of ten where one is "
    "too small for that. Only what is impossible is 0%, and only what is certain is 100%. One in is 1 ÷ chance.",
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
    "two bounds. Approximate: the bet's chances are not exact (see the notes), or payouts were spread onto a "
    "coarser grid with the same mean. Simulated: estimated from random plays. Past the limit: too much work "
    "to solve, so no figure is given. No figure is labelled better than its bet.",
}


def definitions(figures: Iterable[Figures]) -> dict[str, str]:
    unused = {TOP_PRIZE, BEST_PAID_SPIN} - {one.top_label for one in figures}
    return {term: meaning for term, meaning in DEFINITIONS.items() if term not in unused}


def is_ratio(key: str) -> bool:
    """For a column of a `Detail`."""
    return key.endswith(("probability", "return", "share"))


def heading(key: str) -> str:
    text = key.replace("_", " ")
    return text[:1].upper() + text[1:]


def number(value: Fraction | float, decimals: int = 6) -> str:
    """Without trailing zeros.

    >>> number(Fraction(5, 2)), number(10**9), number(1e18), number(3e-9)
    ('2.5', '1,000,000,000', '1e+18', '3e-09')
    """
    value = float(value)
    if value and not 10**-decimals <= abs(value) < HUGE:
        return f"{value:.6g}"
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−")


def odds(chance: Fraction) -> str:
    """
    >>> odds(Fraction(3, 52)), odds(Fraction(2, 7_000_000)), odds(Fraction(0))
    ('1 in 17.33', '1 in 3,500,000', '')
    """
    if (rounds := one_in(chance)) is None:
        return ""
    return f"1 in {rounds:.6g}" if rounds >= HUGE else f"1 in {rounds:,.{2 if rounds < 1e5 else 0}f}"


def odds_column(chances: Iterable[Fraction | None]) -> list[str]:
    """The "one in" of each chance, all in one notation."""
    column = [one_in(chance or 0) for chance in chances]
    form = ".5e" if max(filter(None, column), default=0) >= HUGE else ",.2f"
    return ["–" if rounds is None else format(rounds, form) for rounds in column]


def percent(ratio: Fraction | float | None, decimals: int = 4) -> str:
    if ratio is None:
        return "–"
    scaled = 100 * float(ratio)
    return f"{scaled:.6g}%" if abs(scaled) >= 1e9 else f"{scaled:z,.{decimals}f}%".replace("-", "−")


def rare_prize_flag(figures: Figures) -> str | None:
    if figures.top is None or not figures.has_rare_top_prize:
        return None
    prize = f"The {figures.top.label.lower()} of ×{number(figures.top.payout)}"
    if not figures.top.chance:
        return f"{prize} cannot be won: its chance is 0."
    found = f": its chance is {odds(figures.top.chance)}" if figures.top_one_in else ""
    return f"{prize} is rarer than 1 in 100 million{found}."
