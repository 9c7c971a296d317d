"""A slot's bets, with the notes that say what in them is exact."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

from oddsdb.core.bets import LUMP, Bet, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.equipment.own_game import OwnGame
from oddsdb.games.own_games.slots.combinations import Spin, count_spin
from oddsdb.games.own_games.slots.expectation import Expectation, SlotCounter
from oddsdb.games.own_games.slots.free_spins import FreeRun
from oddsdb.games.own_games.slots.limits import OutOfReachError, check_size
from oddsdb.games.own_games.slots.par_tables import par_tables
from oddsdb.games.own_games.slots.par_tables.features import Priced
from oddsdb.games.own_games.slots.par_tables.strips import edit_tables
from oddsdb.games.own_games.slots.rounds import Rounds, rounds_of
from oddsdb.games.own_games.slots.rules import BUY, SPIN, Slot
from oddsdb.games.own_games.slots.sampled_rounds import sampled_rounds
from oddsdb.games.own_games.slots.simulator import round_player


@dataclass(frozen=True)
class _Wager:
    """The paid spin, or the purchase of free spins. Its price and mean win are in total bets."""

    name: str
    price: Fraction
    mean: Fraction
    spins_a_round: Fraction


def _wagers(slot: Slot, expected: Expectation) -> list[_Wager]:
    wagers = [_Wager(SPIN, Fraction(1), expected.returned, 1 + expected.spins_played(expected.paid.awards))]
    if slot.free_spins and (purchase := slot.free_spins.purchase):
        award = {purchase.spins: Fraction(1)}
        wagers.append(
            _Wager(BUY, purchase.price, expected.of_free_spins(award), expected.spins_played(award))
        )
    return wagers


def _count(slot: Slot, counter: SlotCounter) -> tuple[Spin, FreeRun | None]:
    paid, feature = count_spin(counter.paid), slot.free_spins
    if not (feature and counter.free and (paid.triggers or feature.purchase)):
        return paid, None
    free = counter.free.slot
    rules = [(game.reels, game.pays, game.scatters, game.wilds) for game in (slot, free)]
    if (
        rules[0] == rules[1]
        and feature.retriggers == feature.spins
        and not (feature.retrigger_symbol or slot.bonuses)
    ):
        # A free spin is then a paid one with its wins multiplied, and needs no count of its own.
        results = {(steps * free.multiplier, spins): count for (steps, spins), count in paid.results.items()}
        return paid, FreeRun(Spin(results), feature.max_spins)
    return paid, FreeRun(count_spin(counter.free), feature.max_spins)


def _outcome(steps: int, rounds: Rounds, stake: int, cap: int | None) -> Outcome:
    payout = Fraction(steps, stake)
    prefix = "x" if rounds.method == "exact" or (steps == cap and rounds.cap_chance) else LUMP
    return Outcome(f"{prefix}{decimal_text(payout)}" if steps else "lose", rounds.chances[steps], payout - 1)


def _bet(slot: Slot, game: str, wager: _Wager, rounds: Rounds) -> Bet:
    stake, cap = slot.steps(wager.price), slot.cap
    is_one_win = len(slot.lines) == 1 and not (
        slot.scatters or slot.free_spins or slot.bonuses or slot.both_ways
    )
    return Bet(
        f"{game}/{wager.name}",
        slot.name if wager.name == SPIN else f"{slot.name}, bought free spins",
        tuple(
            _outcome(steps, rounds, stake, cap) for steps in sorted(rounds.chances) if rounds.chances[steps]
        ),
        method=rounds.method,
        is_paid_in_parts=not is_one_win,
    )


def _notes(slot: Slot, wager: _Wager, rounds: Rounds) -> list[str]:
    if wager.name == BUY:
        unit = f"One unit is the price of {decimal_text(wager.price)} total bets."
    else:
        coins = f", which is {slot.line_bets:,} line bets" if (slot.line_bets or 1) > 1 else ""
        unit = f"One unit is the total bet of a paid spin{coins}."
    notes = [unit, *(slot.notes if wager.name == SPIN else ())]
    return [f"Bought free spins: {note}" if wager.name == BUY else note for note in (*notes, *rounds.notes)]


def price(slot: Slot, game: str) -> OwnGame:
    check_size(slot)
    counter = SlotCounter(slot)
    expected = counter.expectation(slot)
    wagers, paid, run = _wagers(slot, expected), None, None
    try:
        paid, run = _count(slot, counter)
        bought = slot.free_spins.purchase.spins if slot.free_spins and slot.free_spins.purchase else 0
        starts = {SPIN: paid, BUY: Spin({(0, bought): 1})}
        found = [rounds_of(starts[wager.name], run, slot.steps(wager.price), slot.cap) for wager in wagers]
    except OutOfReachError as error:
        found = [
            sampled_rounds(
                round_player(slot, wager.name),
                wager.spins_a_round,
                len(slot.lines),
                wager.mean * slot.stake,
                slot.steps(wager.price),
                slot.cap,
            )
            for wager in wagers
        ]
        found[0] = replace(
            found[0], notes=(f"The slot's distribution cannot be counted, as {error}.", *found[0].notes)
        )
    bets = [_bet(slot, game, *each) for each in zip(wagers, found, strict=True)]
    priced = [
        Priced(bet, wager.price, wager.mean / wager.price, rounds.cap_chance)
        for bet, wager, rounds in zip(bets, wagers, found, strict=True)
    ]
    return OwnGame(
        slot.name,
        tuple(bets),
        tuple(note for each in zip(wagers, found, strict=True) for note in _notes(slot, *each)),
        par_tables(slot, expected, priced, paid, run),
        {bet.bet_id: rounds.unlumped for bet, rounds in zip(bets, found, strict=True) if rounds.unlumped},
        cache(partial(edit_tables, slot, counter)),
    )
