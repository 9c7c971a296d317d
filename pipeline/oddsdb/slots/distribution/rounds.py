"""The wins of a round, as the list that its bet publishes: the cap applied, and lumped if they are too many."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from oddsdb.core.bets import Method
from oddsdb.core.decimals import sum_of_products
from oddsdb.core.digits import significant
from oddsdb.equipment.lumping import GRID, lumped, payout_bands
from oddsdb.equipment.own_game import TOP_PRIZE, Banded, TopPrize, Unlumped
from oddsdb.slots.distribution.combinations import Spin

# The most wins listed for rounds without free spins. Risk is solved over all of them.
MAX_LISTED = 5_000
DIGITS = 12

# By the steps won.
Chances = dict[int, Fraction]


@dataclass(frozen=True)
class Rounds:
    chances: Chances
    method: Method = "exact"
    notes: tuple[str, ...] = ()
    unlumped: Unlumped | None = None
    # Of winning the most that a round can. None if there is no cap, or if the chance is not known.
    cap_chance: Fraction | None = None


def capped(weights: Mapping[int, int], cap: int | None) -> Counter[int]:
    found: Counter[int] = Counter()
    for steps, weight in weights.items():
        found[min(steps, cap or steps)] += weight
    return found


def listed(counts: Mapping[int, int], total: int, stake: int, cap: int | None) -> tuple[Chances, list[str]]:
    """The chances of counted wins, and a note if they are lumped. The cap is never part of a lump."""
    if len(counts) <= MAX_LISTED:
        return {steps: Fraction(count, total) for steps, count in counts.items()}, []
    below_cap = {steps: count for steps, count in counts.items() if steps != cap}
    kept, width = lumped(below_cap, total, stake, MAX_LISTED - 1)
    chances = {steps: Fraction(weight, GRID) for steps, weight in kept.items()}
    if cap and cap in counts:
        chances[cap] = Fraction(counts[cap], total)
    note = (
        f"A spin has {len(counts):,} different wins, and at most {MAX_LISTED:,} are listed. Wins within {width:.1%} "
        "of each other are lumped into fewer with the same chance, mean and variance."
    )
    return chances, [note]


def made_whole(chances: Chances, stake: int) -> Chances:
    """Rounding leaves the sum a hair off. At the likeliest of the small wins, that moves no moment."""
    small = [steps for steps in chances if steps <= stake and chances[steps] > 1e-9]
    likeliest = max(small or chances, key=chances.__getitem__)
    total = sum_of_products((chance, 1) for chance in chances.values())
    return chances | {likeliest: chances[likeliest] + 1 - total}


def accuracy_note(digits: int, figures: str = "The return, the variance and the chances") -> str:
    return (
        f"{figures} of a hit and of a win are true to {digits} digits. "
        "Skewness, ruin and percentiles come from the lumped list, and are approximate."
    )


def one_in_text(chance: Fraction) -> str:
    """
    >>> one_in_text(Fraction(1, 12_345)), one_in_text(Fraction(3, 10))
    ('12,300', '3.33')
    """
    return f"{significant(1 / chance, 3):,.15g}"


def cap_note(chance: Fraction) -> str:
    if not chance:
        return "No round reaches max_win."
    if chance > 0.99:
        return "Over 99% of rounds reach max_win."
    return f"About 1 round in {one_in_text(chance)} reaches max_win."


def best_spin(spin: Spin, label: str, stake: int, cap: int | None) -> TopPrize:
    most = max(steps for steps, _ in spin.results)
    most = min(most, cap or most)
    hits = sum(count for (steps, _), count in spin.results.items() if steps >= most)
    return TopPrize(label, Fraction(most, stake), Fraction(hits, spin.total))


def single_spin_rounds(spin: Spin, stake: int, cap: int | None) -> Rounds:
    """Of a spin that wins no free ones. `stake` is what it costs, and `cap` the most won, both in steps."""
    counts, total = capped(spin.without_free_spins, cap), spin.total
    chances, lump_notes = listed(counts, total, stake, cap)
    cap_chance = Fraction(counts[cap], total) if cap else None
    notes = () if cap_chance is None else (cap_note(cap_chance),)
    if not lump_notes:
        return Rounds(chances, notes=notes, cap_chance=cap_chance)
    return Rounds(
        made_whole(chances, stake),
        method="approximate",
        notes=(*notes, *lump_notes, accuracy_note(DIGITS)),
        unlumped=Unlumped(
            best_spin(spin, TOP_PRIZE, stake, cap), lambda: Banded(payout_bands(counts, total, stake))
        ),
        cap_chance=cap_chance,
    )
