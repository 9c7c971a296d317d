"""A slot as one bet, with the notes that say what in it is exact."""

from collections import Counter, defaultdict
from fractions import Fraction

from oddsdb.core.bets import LUMP, Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import BEST_PAID_SPIN, TOP_PRIZE, OwnGame, TopPrize, Unlumped
from oddsdb.games.own_games.slots.combinations import Spin, count_spin
from oddsdb.games.own_games.slots.free_spins import (
    Moments,
    Solved,
    round_moments,
    spins_awarded,
    triggered_chances,
)
from oddsdb.games.own_games.slots.lanes import lanes
from oddsdb.games.own_games.slots.limits import check_size
from oddsdb.games.own_games.slots.lumps import GRID, lumped, moments_of, tail_points
from oddsdb.games.own_games.slots.par_tables import par_tables
from oddsdb.games.own_games.slots.payout_bands import payout_bands, round_bands
from oddsdb.games.own_games.slots.rules import Slot, cycle

# The most wins listed for rounds without free spins, and for rounds with them. Risk is solved over all of them.
MAX_LISTED = 5_000
MAX_LISTED_FREE = 1_500

Chances = dict[int, Fraction]


def check_ending(slot: Slot) -> None:
    """Refuses free spins whose expected number is infinite. It counts the trigger alone, so it is quick."""
    if not slot.free_spins or not slot.free_spins.retriggers:
        return
    reels, trigger = slot.free_spins.reels, lanes(slot, slot.free_spins.retriggers)[-1]
    counts = trigger.cases([reel.columns(slot.rows) for reel in reels])[-1]
    rate = Fraction(sum(trigger.settle(seen).spins * count for seen, count in counts.items()), cycle(reels))
    if rate >= 1:
        raise OddsError(
            f"A free spin retriggers {float(rate):.4g} more on average, so the free spins would never end. "
            "Award fewer, or make their symbol rarer, until that is below 1."
        )


def _plain_rounds(slot: Slot, paid: Spin) -> tuple[Chances, list[str]]:
    """The rounds that win no free spins."""
    counts = paid.without_free_spins
    if len(counts) <= MAX_LISTED:
        return {steps: Fraction(count, paid.cycle) for steps, count in counts.items()}, []
    kept, width = lumped(counts, paid.cycle, slot.stake, MAX_LISTED)
    note = (
        f"A spin has {len(counts):,} different wins, and at most {MAX_LISTED:,} are listed. Wins within {width:.1%} "
        "of each other are lumped into fewer with the same chance, mean and variance."
    )
    return {steps: Fraction(weight, GRID) for steps, weight in kept.items()}, [note]


def _triggered_rounds(
    slot: Slot, paid: Spin, free: Spin, multiplier: int, given: Solved
) -> tuple[Chances, list[str]]:
    """`given` are the chances of each win once free spins are triggered."""
    exact = round_moments(paid.triggers, paid.cycle, free, multiplier)
    solved = given * float(exact.chance * GRID)
    weights = {steps: round(weight) for steps, weight in enumerate(solved.tolist()) if weight >= 1}
    kept, width = lumped(weights, GRID, slot.stake, MAX_LISTED_FREE) if weights else (Counter(), 0.0)

    chances = defaultdict(Fraction, {steps: Fraction(weight, GRID) for steps, weight in kept.items()})
    body = moments_of(kept, GRID)
    rest = Moments(exact.chance - body.chance, exact.first - body.first, exact.second - body.second)
    note = (
        "Rounds with free spins are solved numerically, and their wins are listed in lumps with the same chance, "
        f"mean and variance: a win moves by at most {width:.1%}"
    )
    # Anything less is the noise of the transform, where no round pays beyond what was solved.
    if rest.chance > exact.chance / 10**14 and rest.first > 0:
        for steps, chance in tail_points(rest, len(solved), slot.stake):
            chances[steps] += chance
        note += (
            f", except that a few points stand for all those of {len(solved) / slot.stake:,.0f} total bets or more "
            f"(1 round in {float(1 / rest.chance):,.0f}), so the largest outcome is not the game's top prize"
        )
    return chances, [f"{note}."]


def _outcome(steps: int, chance: Fraction, stake: int, prefix: str = "x") -> Outcome:
    payout = Fraction(steps, stake)
    return Outcome(f"{prefix}{decimal_text(payout)}" if steps else "lose", chance, payout - 1)


def _unlumped(slot: Slot, paid: Spin, free: Spin | None, given: Solved | None) -> Unlumped:
    """Free spins can add to any win, so with them the most that a paid spin wins is not the top prize."""
    most = max(steps for steps, _ in paid.results)
    hits = sum(count for (steps, _), count in paid.results.items() if steps == most)
    top = TopPrize(
        BEST_PAID_SPIN if free else TOP_PRIZE, Fraction(most, slot.stake), Fraction(hits, paid.cycle)
    )
    plain = payout_bands(paid.without_free_spins, paid.cycle, slot.stake)
    if slot.free_spins is None or free is None or given is None:
        return Unlumped(top, tuple(plain))
    bands, open_from = round_bands(plain, paid, free, slot.free_spins.multiplier, slot.stake, given)
    return Unlumped(top, tuple(bands), open_from)


def price(slot: Slot, game: str) -> OwnGame:
    check_size(slot)
    check_ending(slot)
    feature, free, given = slot.free_spins, None, None
    paid = count_spin(slot, slot.reels, feature.spins if feature else {})
    chances, inexact = _plain_rounds(slot, paid)
    if feature and spins_awarded(paid):
        is_alike = (feature.reels, feature.retriggers) == (slot.reels, feature.spins)
        free = paid if is_alike else count_spin(slot, feature.reels, feature.retriggers)
        given = triggered_chances(paid.triggers, free, feature.multiplier, slot.stake)
        triggered, remarks = _triggered_rounds(slot, paid, free, feature.multiplier, given)
        for steps, chance in triggered.items():
            chances[steps] = chances.get(steps, 0) + chance
        inexact += remarks
    if inexact:
        # Rounding leaves the sum a hair off. At the likeliest of the small wins, that moves no moment.
        small = [steps for steps in chances if steps <= slot.stake and chances[steps] > 1e-9]
        chances[max(small or chances, key=chances.__getitem__)] += 1 - sum(chances.values())
        inexact.append(
            "The return, the variance and the chances of a hit and of a win are true to 12 digits. "
            "Skewness, ruin and percentiles come from the lumped list, and are approximate."
        )

    prefix = LUMP if inexact else "x"
    outcomes = tuple(
        _outcome(steps, chances[steps], slot.stake, prefix) for steps in sorted(chances) if chances[steps]
    )
    unit = "One unit is the total bet of a paid spin" + (
        f", which is {slot.line_bets:,} line bets." if slot.line_bets and slot.line_bets > 1 else "."
    )
    bet = Bet(
        f"{game}/spin",
        slot.name,
        outcomes,
        method="approximate" if inexact else "exact",
        is_paid_in_parts=len(slot.lines) != 1 or bool(slot.scatters or slot.free_spins),
    )
    unlumped = {bet.bet_id: _unlumped(slot, paid, free, given)} if inexact else {}
    return OwnGame(slot.name, (bet,), (unit, *slot.notes, *inexact), par_tables(slot, paid, free), unlumped)
