"""A table for each of a slot's features: full screens, bonuses, free spins, their purchase and the cap on the win."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsdb.core.bets import Bet
from oddsdb.core.words import counted
from oddsdb.equipment.lumping import Moments, moments_of
from oddsdb.equipment.own_game import Detail, Row
from oddsdb.slots.capped_spins import mean_over_rounds
from oddsdb.slots.distribution.combinations import Spin
from oddsdb.slots.distribution.free_spins import FreeRun, round_moments
from oddsdb.slots.expectation import Expectation, SlotWager
from oddsdb.slots.lanes.rule import BONUS, TRIGGER
from oddsdb.slots.par_tables.pays import BASE, FREE, Phase
from oddsdb.slots.rules import Bonus, Slot

# A longer list of prizes is left to the slot's file.
_MOST_PRIZES = 50


@dataclass(frozen=True)
class Priced:
    bet: Bet
    wager: SlotWager
    cap_chance: Fraction | None


def full_screens(phases: Sequence[Phase]) -> Detail:
    added: dict[tuple[str, int], Fraction] = defaultdict(Fraction)
    hits: Counter[tuple[str, int]] = Counter()
    for phase in phases:
        for win, count in sorted(phase.hits.counts.items(), key=lambda item: item[0].screen):
            if win.screen > 1:
                added[phase.during, win.screen] += phase.return_of(win) * (1 - Fraction(1, win.screen))
                hits[phase.during, win.screen] += count
    rows: list[Row] = [
        {"during": during, "multiplier": times, "wins_multiplied": hits[during, times], "added_return": more}
        for (during, times), more in added.items()
    ]
    return Detail(
        "Full screens", rows, "What the multiplier adds to those wins. The pays include it already."
    )


def _plays(bonus: Bonus, plays: int) -> str:
    if len(bonus.prizes) == plays == 1 and not bonus.stoppers:
        return "fixed prize"
    return counted(plays, "pick" if bonus.is_picked else "draw")


def _bonus_rows(phase: Phase) -> Iterator[Row]:
    slot = phase.hits.slot
    for bonus in slot.bonuses:
        hits = {win.length: win for win in phase.hits.counts if (win.kind, win.name) == (BONUS, bonus.name)}
        symbols = " or ".join(map(slot.spelled, sorted(bonus.symbols)))
        for length, plays in bonus.plays.items():
            if not plays:
                continue
            count = phase.hits.counts[hits[length]] if length in hits else 0
            yield {
                "during": phase.during,
                "bonus": slot.spelled(bonus.name),
                "trigger": f"{length} {symbols} {'on a line' if bonus.on_line else 'in the window'}",
                "plays": _plays(bonus, plays),
                "average_prize": bonus.mean_prize(plays),
                "hits": count,
                "probability": Fraction(count, phase.hits.cycle * (len(slot.lines) if bonus.on_line else 1)),
                "return": phase.return_of(hits[length]) if count else Fraction(0),
            }


def bonuses(phases: Sequence[Phase]) -> Detail:
    explanation = (
        "Return = average prize × hits ÷ combinations, and in free spins × free spins per paid spin. Prizes are in "
        "total bets. On lines, hits are summed over all lines, and the probability is for one line."
    )
    rows = [row for phase in phases for row in _bonus_rows(phase)]
    return Detail("Bonuses and jackpots", rows, explanation)


def bonus_prizes(slot: Slot) -> Detail:
    rows: list[Row] = []
    for bonus in slot.bonuses:
        items: list[tuple[Fraction | str, int]] = [*sorted(bonus.prizes.items())]
        items += [("collect", bonus.stoppers)] if bonus.stoppers else []
        total = sum(weight for _, weight in items)
        if 1 < len(items) <= _MOST_PRIZES:
            rows += [
                {
                    "bonus": slot.spelled(bonus.name),
                    "prize": prize,
                    "weight": n,
                    "probability": Fraction(n, total),
                }
                for prize, n in items
            ]
    return Detail(
        "Bonus prizes", rows, "In total bets. The probability is that of one draw, or of the first pick."
    )


def triggers(phases: Sequence[Phase]) -> Detail:
    rows: list[Row] = [
        {
            "during": phase.during,
            "symbol": phase.hits.slot.spelled(win.name),
            "count": win.length,
            "free_spins": win.plays,
            "hits": count,
            "probability": Fraction(count, phase.hits.cycle),
        }
        for phase in phases
        for win, count in sorted(phase.hits.counts.items())
        if win.kind == TRIGGER
    ]
    return Detail("Triggers", rows, "Probability = hits ÷ the combinations of the reels in use.")


def free_spins(expected: Expectation, free: Phase) -> Detail | None:
    awards, most = expected.paid.awards, expected.max_spins
    if not (trigger := 1 - awards.get(0, Fraction(0))):
        return None
    summary: Row = {
        "trigger_probability": trigger,
        "spins_per_trigger": free.played / trigger,
        "free_spins_per_paid_spin": free.played,
        "multiplier": free.hits.slot.multiplier,
        "total_bets_per_trigger": expected.worth_of(free.played) / trigger,
    }
    played = (
        "Free spins per paid spin = a ÷ (1 − b), where a and b sum free spins × probability over the triggers "
        "during paid spins and during free spins."
    )
    if most:
        reaching = mean_over_rounds(free.hits.awards, awards, most, lambda spins: spins == most)
        share = sum(float(chance / trigger) * reaching[spins] for spins, chance in awards.items())
        summary = {**summary, "max_spins": most, "max_spins_probability": share}
        played = (
            "Free spins per paid spin are summed over every course that the retriggers can take before the cap. "
            "The probability of the max spins is for a triggered round."
        )
    per_trigger = (
        "Spins per trigger are free spins per paid spin, and total bets per trigger are the free spins' return, "
        "divided by the trigger probability."
    )
    return Detail(FREE, [summary], f"{played} {per_trigger}")


def variances(slot: Slot, paid: Spin, run: FreeRun) -> Detail:
    def variance(moments: Moments) -> Fraction:
        return (moments.second - moments.first**2) / slot.stake**2

    wins: Counter[int] = Counter()
    awards: Counter[tuple[int, int]] = Counter()
    for (steps, spins), count in paid.results.items():
        wins[steps] += count
        awards[0, spins] += count
    base = variance(moments_of(wins, paid.total))
    feature, whole = (variance(round_moments(each, paid.total, run)) for each in (awards, paid.results))
    parts = {BASE: base, FREE: feature, "Twice their covariance": whole - base - feature}
    about = (
        "Where no max win or terms change a payout, the whole game's is the square of the standard deviation."
    )
    return Detail(
        "Variance by source",
        [{"source": source, "variance": part} for source, part in parts.items()],
        f"For each paid spin, in total bets squared. {about}",
        {"source": "Whole game", "variance": whole},
    )


def purchase(slot: Slot, bought: SlotWager, free: Phase) -> Detail:
    row: Row = {
        "price": bought.price,
        "free_spins": bought.bought_spins,
        "spins_played": bought.spins_a_round,
        "total_bets_per_spin": free.hits.returned,
        "return": bought.mean / bought.price,
    }
    explanation = "Return = spins played × total bets per spin ÷ price, which is in total bets."
    if slot.max_win:
        explanation += " It is before the max win."
    return Detail("Bought free spins", [row], explanation)


def max_win(slot: Slot, bets: Sequence[Priced]) -> Detail:
    rows: list[Row] = [
        {
            "bet": each.bet.bet_id,
            "max_win": slot.max_win,
            "probability": each.cap_chance,
            "uncapped_return": each.wager.mean / each.wager.price,
            "return": 1 - each.bet.house_edge,
            "method": each.bet.method,
        }
        for each in bets
        if slot.max_win
    ]
    explanation = (
        "The max win is in total bets of a paid spin, for a round with all its free spins. The probability is that "
        "of reaching it, and is left empty where it is too small to solve, or can only be estimated or simulated. "
        "The uncapped return is what the pays add up to, and the return is what the max win leaves of it."
    )
    return Detail("Max win", rows, explanation)
