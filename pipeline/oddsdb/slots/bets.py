"""A slot's bets, with the notes that say what in them is exact."""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from oddsdb.core.bets import LUMP, Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.words import counted
from oddsdb.equipment.own_game import OwnGame
from oddsdb.slots.distribution.combinations import Spin, count_spin
from oddsdb.slots.distribution.free_rounds import free_spin_rounds
from oddsdb.slots.distribution.free_spins import FreeRun
from oddsdb.slots.distribution.rounds import Rounds, single_spin_rounds
from oddsdb.slots.distribution.sampled_rounds import sampled_rounds
from oddsdb.slots.expectation import SlotCounter, SlotWager, wagers_of
from oddsdb.slots.limits import OutOfReachError, check_size
from oddsdb.slots.par_tables import par_tables
from oddsdb.slots.par_tables.features import Priced
from oddsdb.slots.par_tables.strips import edit_tables
from oddsdb.slots.rules import BUY, SPIN, Slot


def _free_is_like_paid(slot: Slot, free: Slot) -> bool:
    """Whether a free spin is a paid one with all its wins multiplied. Bonuses are never multiplied."""
    feature = slot.free_spins
    return bool(
        feature
        and (free.reels, free.pays, free.scatters, free.wilds)
        == (slot.reels, slot.pays, slot.scatters, slot.wilds)
        and feature.retriggers == feature.spins
        and not feature.retrigger_symbol
        and not slot.bonuses
    )


def _count(slot: Slot, counter: SlotCounter) -> tuple[Spin, FreeRun | None]:
    paid, feature = count_spin(counter.paid), slot.free_spins
    if not (feature and counter.free and (paid.triggers or feature.purchase)):
        return paid, None
    if _free_is_like_paid(slot, counter.free.slot):
        free = Spin({(steps * feature.multiplier, spins): n for (steps, spins), n in paid.results.items()})
    else:
        free = count_spin(counter.free)
    return paid, FreeRun(free, feature.max_spins)


def _simulated(slot: Slot, wager: SlotWager, cause: OutOfReachError) -> Rounds:
    rounds = sampled_rounds(slot, wager)
    return replace(rounds, notes=(f"The slot's distribution cannot be counted, as {cause}.", *rounds.notes))


def _rounds(slot: Slot, wager: SlotWager, paid: Spin, run: FreeRun | None) -> Rounds:
    start = Spin({(0, wager.bought_spins): 1}) if wager.name == BUY else paid
    stake = slot.steps(wager.price)
    if not (run and start.triggers):
        return single_spin_rounds(start, stake, slot.cap)
    try:
        return free_spin_rounds(start, run, stake, slot.cap)
    except OutOfReachError as error:
        return _simulated(slot, wager, error)


_REASONS = {
    "approximate": "It has too many different wins to list, so wins near each other are lumped into fewer.",
    "simulated": "Its wins cannot be counted, so their chances come from simulated rounds, which can miss rare prizes.",
}


def _outcome(steps: int, rounds: Rounds, stake: int, cap: int | None) -> Outcome:
    prefix = "x" if rounds.method == "exact" or (steps == cap and rounds.cap_chance) else LUMP
    name = f"{prefix}{decimal_text(Fraction(steps, stake))}" if steps else "lose"
    return Outcome(name, rounds.chances[steps], Fraction(steps - stake, stake))


def _bet(slot: Slot, game: str, wager: SlotWager, rounds: Rounds) -> Bet:
    stake, cap = slot.steps(wager.price), slot.cap
    won = sorted(steps for steps, chance in rounds.chances.items() if chance)
    has_feature = bool(slot.scatters or slot.free_spins or slot.bonuses or slot.both_ways)
    return Bet(
        f"{game}/{wager.name}",
        slot.name if wager.name == SPIN else f"{slot.name}, bought free spins",
        tuple(_outcome(steps, rounds, stake, cap) for steps in won),
        method=rounds.method,
        method_reason=_REASONS.get(rounds.method),
        is_paid_in_parts=len(slot.lines) != 1 or has_feature,
        rules=_rules(slot, wager),
    )


def _rules(slot: Slot, wager: SlotWager) -> str:
    """The outline of the game. The tables of its PAR sheet have the rest."""
    lanes = counted(len(slot.lines), "line") if slot.lines else counted(slot.rows ** len(slot.reels), "way")
    said = [f"{counted(len(slot.reels), 'reel')}, {counted(slot.rows, 'row')} and {lanes}."]
    if feature := slot.free_spins:
        fewest = min(feature.spins)
        said.append(
            f"{fewest} {slot.spelled(feature.symbol)} in the window win {counted(feature.spins[fewest], 'free spin')}."
        )
        if wager.name == BUY and feature.purchase:
            bought = counted(feature.purchase.spins, "free spin")
            said.append(
                f"The stake is the price of {bought}, which is {decimal_text(wager.price)} total bets."
            )
    if slot.max_win:
        said.append(f"The max win of a round is {decimal_text(slot.max_win)} total bets.")
    return " ".join(said)


def _notes(slot: Slot, wager: SlotWager, rounds: Rounds, earlier: list[str]) -> list[str]:
    """What was said `earlier` of the paid spin is not repeated for the purchase."""
    if wager.name == BUY:
        unit = f"One unit is the price of {decimal_text(wager.price)} total bets."
        return [f"Bought free spins: {note}" for note in (unit, *rounds.notes) if note not in earlier]
    coins = f", which is {slot.line_bets:,} line bets" if (slot.line_bets or 1) > 1 else ""
    return [f"One unit is the total bet of a paid spin{coins}.", *slot.notes, *rounds.notes]


def slot_game(slot: Slot, game: str) -> OwnGame:
    """The bet `<game>/spin`, `<game>/buy` if free spins can be bought, and the tables of the PAR sheet."""
    check_size(slot)
    counter = SlotCounter(slot)
    expected = counter.expectation(slot)
    wagers = wagers_of(slot, expected)
    paid: Spin | None
    try:
        paid, run = _count(slot, counter)
        found = {wager: _rounds(slot, wager, paid, run) for wager in wagers}
    except OutOfReachError as error:
        paid, run = None, None
        found = {wager: _simulated(slot, wager, error) for wager in wagers}
    priced, unlumped = [], {}
    notes: list[str] = []
    for wager, rounds in found.items():
        bet = _bet(slot, game, wager, rounds)
        priced.append(Priced(bet, wager, rounds.cap_chance))
        notes += _notes(slot, wager, rounds, notes)
        if rounds.unlumped:
            unlumped[bet.bet_id] = rounds.unlumped
    return OwnGame(
        slot.name,
        bets=tuple(each.bet for each in priced),
        notes=tuple(notes),
        details=par_tables(slot, expected, priced, paid, run),
        unlumped=unlumped,
        more_details=cache(partial(edit_tables, slot, counter)),
    )
