"""The wins of a whole round, as the list that its bet publishes: free spins added, the cap applied, and lumped."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsdb.core.bets import Method
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE, TopPrize, Unlumped
from oddsdb.games.own_games.slots.combinations import Spin
from oddsdb.games.own_games.slots.free_spins import (
    CAPPED_TAIL,
    FreeRun,
    Moments,
    Solved,
    far_chances,
    round_moments,
    triggered_chances,
)
from oddsdb.games.own_games.slots.lumps import GRID, lumped, moments_of, tail_points
from oddsdb.games.own_games.slots.payout_bands import payout_bands, round_bands

# The most wins listed for rounds without free spins, and for rounds with them. Risk is solved over all of them.
MAX_LISTED = 5_000
MAX_LISTED_FREE = 1_500
# A solved chance of reaching the cap is given only above this share of the rounds with free spins.
LEAST_KNOWN = 1e-10

Chances = dict[int, Fraction]


@dataclass(frozen=True)
class Rounds:
    # By the steps won.
    chances: Chances
    method: Method = "exact"
    notes: tuple[str, ...] = ()
    unlumped: Unlumped | None = None
    # Of winning the most that a round can. None if there is no cap, or if the chance is not known.
    cap_chance: Fraction | None = None


@dataclass(frozen=True)
class _Triggered:
    """The rounds with free spins: chances in 1/GRID below `reach` steps, and all that lies beyond."""

    weights: dict[int, int]
    rest: Moments
    reach: int

    @classmethod
    def of(cls, given: Solved, exact: Moments) -> "_Triggered":
        """`given` are the chances of each win once free spins are triggered."""
        solved = (given * float(exact.chance * GRID)).tolist()
        weights = {steps: round(weight) for steps, weight in enumerate(solved) if weight >= 1}
        return cls(weights, exact - moments_of(weights, GRID), len(given))


def capped(weights: Mapping[int, int], cap: int | None) -> Counter[int]:
    found: Counter[int] = Counter()
    for steps, weight in weights.items():
        found[min(steps, cap or steps)] += weight
    return found


def listed(counts: Mapping[int, int], total: int, stake: int, cap: int | None) -> tuple[Chances, list[str]]:
    """The chances of counted wins, lumped if they are too many. The cap is never part of a lump."""
    if len(counts) <= MAX_LISTED:
        return {steps: Fraction(count, total) for steps, count in counts.items()}, []
    kept, width = lumped(
        {steps: n for steps, n in counts.items() if steps != cap}, total, stake, MAX_LISTED - 1
    )
    chances = {steps: Fraction(weight, GRID) for steps, weight in kept.items()}
    note = (
        f"A spin has {len(counts):,} different wins, and at most {MAX_LISTED:,} are listed. Wins within {width:.1%} "
        "of each other are lumped into fewer with the same chance, mean and variance."
    )
    return chances | ({cap: Fraction(counts[cap], total)} if cap and cap in counts else {}), [note]


def _listed_free(
    rounds: _Triggered, exact: Moments, stake: int, cap: int | None
) -> tuple[Chances, list[str]]:
    kept, width = lumped(rounds.weights, GRID, stake, MAX_LISTED_FREE) if rounds.weights else (Counter(), 0.0)
    chances = defaultdict(Fraction, {steps: Fraction(weight, GRID) for steps, weight in kept.items()})
    rest = exact - moments_of(kept, GRID)
    note = (
        "Rounds with free spins are solved numerically, and their wins are listed in lumps with the same chance, "
        f"mean and variance: a win moves by at most {width:.1%}"
    )
    # Anything less is the noise of the transform, where no round pays beyond what was solved.
    if rest.chance <= exact.chance * Fraction(CAPPED_TAIL if cap else 1e-14) or rest.first <= 0:
        return chances, [f"{note}."]
    if cap == rounds.reach:
        return chances | {cap: rest.chance}, [f"{note}."]
    for steps, chance in tail_points(rest, rounds.reach, stake):
        chances[min(steps, cap or steps)] += chance
    note += (
        f", except that a few points stand for all those of {rounds.reach / stake:,.0f} total bets or more "
        f"(1 round in {float(1 / rest.chance):,.0f}), so the largest outcome is not the game's top prize."
    )
    if not cap:
        return chances, [note]
    doubt = min(rest.first, cap * rest.chance) - rounds.reach * rest.chance
    return chances, [
        note,
        f"max_win lies among those, so the return may be off by up to {float(doubt / stake):.2g}.",
    ]


def made_whole(chances: Chances, stake: int) -> Chances:
    """Rounding leaves the sum a hair off. At the likeliest of the small wins, that moves no moment."""
    small = [steps for steps in chances if steps <= stake and chances[steps] > 1e-9]
    likeliest = max(small or chances, key=chances.__getitem__)
    return chances | {likeliest: chances[likeliest] + 1 - sum(chances.values())}


def _accuracy(digits: int) -> str:
    """`digits` are those of the return, and 0 if it is in doubt."""
    true = "The return, the variance and the chances" if digits else "The chances"
    return (
        f"{true} of a hit and of a win are true to {digits or 12} digits. "
        "Skewness, ruin and percentiles come from the lumped list, and are approximate."
    )


def _best_spin(start: Spin, label: str, stake: int, cap: int | None) -> TopPrize:
    most = max(steps for steps, _ in start.results)
    most = min(most, cap or most)
    hits = sum(count for (steps, _), count in start.results.items() if steps >= most)
    return TopPrize(label, Fraction(most, stake), Fraction(hits, start.total))


def _cap_note(chance: Fraction | None) -> str:
    """None is a chance too small to solve."""
    if not chance:
        return f"{'No round' if chance == 0 else f'Fewer than 1 round in {1 / LEAST_KNOWN:,.0f}'} reaches max_win."
    one_in = f"{float(f'{float(1 / chance):.3g}'):,.2f}".rstrip("0").rstrip(".")
    return f"About 1 round in {one_in} reaches max_win."


def _without_free_spins(start: Spin, stake: int, cap: int | None) -> Rounds:
    plain, total = capped(start.without_free_spins, cap), start.total
    chances, lumps = listed(plain, total, stake, cap)
    cap_chance = Fraction(plain[cap], total) if cap else None
    notes = (_cap_note(cap_chance),) if cap else ()
    if not lumps:
        return Rounds(chances, notes=notes, cap_chance=cap_chance)
    unlumped = Unlumped(_best_spin(start, TOP_PRIZE, stake, cap), tuple(payout_bands(plain, total, stake)))
    return Rounds(
        made_whole(chances, stake), "approximate", (*notes, *lumps, _accuracy(12)), unlumped, cap_chance
    )


def _with_free_spins(start: Spin, run: FreeRun, stake: int, cap: int | None) -> Rounds:
    plain, total = capped(start.without_free_spins, cap), start.total
    exact, given = (
        round_moments(start.triggers, total, run),
        triggered_chances(start.triggers, run, stake, cap),
    )
    solved = _Triggered.of(given, exact)
    (chances, notes), (free, remarks) = (
        listed(plain, total, stake, cap),
        _listed_free(solved, exact, stake, cap),
    )
    chances = {steps: chances.get(steps, 0) + free.get(steps, Fraction(0)) for steps in {*chances, *free}}
    # Free spins can add to any win, so the most that a paid spin wins is not the top prize.
    top, cap_chance, digits = _best_spin(start, BEST_PAID_SPIN, stake, cap), None, 12
    if not cap:
        far = _Triggered.of(far_chances(start.triggers, run, given), exact)
    else:
        rest, digits = solved.rest, 0
        far = replace(solved, rest=replace(rest, first=min(rest.first, cap * rest.chance)))
        if cap == solved.reach or rest.chance <= exact.chance * Fraction(CAPPED_TAIL):
            cap_chance, digits = chances[cap] if chances.get(cap, 0) > LEAST_KNOWN * exact.chance else None, 9
            top = TopPrize(TOP_PRIZE, Fraction(cap, stake), cap_chance) if cap_chance else top
            notes.insert(0, _cap_note(cap_chance))
    bands, open_from = round_bands(payout_bands(plain, total, stake), far.weights, far.rest, far.reach, stake)
    unlumped = Unlumped(top if top.payout else None, tuple(bands), open_from)
    notes += [*remarks, _accuracy(digits)]
    return Rounds(made_whole(chances, stake), "approximate", tuple(notes), unlumped, cap_chance)


def rounds_of(start: Spin, run: FreeRun | None, stake: int, cap: int | None) -> Rounds:
    """`start` is the paid spin, or the purchase. `stake` is what that costs, and `cap` the most won, both in steps."""
    if run and start.triggers:
        return _with_free_spins(start, run, stake, cap)
    return _without_free_spins(start, stake, cap)
