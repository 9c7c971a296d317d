"""Ranks the 32 ways to play one video poker deal."""

import re
from fractions import Fraction
from typing import Unpack

import polars as pl

from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.terms import Terms
from oddsdb.equipment.cards.deck import Cards, card_name, cards_text, parse_cards, refuse_repeats
from oddsdb.equipment.cards.draw_poker.dealer import holds_of
from oddsdb.equipment.cards.draw_poker.deals import JOKER
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.packaged import packaged
from oddsdb.games.video_poker.paytables import NAME, read_path
from oddsdb.intake.tables.frames import Frame
from oddsdb.intake.tables.sources import name_of
from oddsdb.intake.values.typed import Number
from oddsdb.paytables.options import PlayedStakes
from oddsdb.paytables.video_poker import read_machine
from oddsdb.pricing.resolver import BetOptions, Resolver, played_at, resolving
from oddsdb.pricing.sources import bet_sources
from oddsdb.runtime.paths import StrPath
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes

_JOKER = re.compile(r"joker|jkr?|jo|🃏|\*", re.IGNORECASE)


def _machine(resolver: Resolver, played: PlayedStakes, db: StrPath | None) -> Machine:
    """As its paytable lists it."""
    if len(resolver.sources) != 1:
        raise OddsError("A deal is ranked on one paytable. Give one id or file.")
    (bet,) = resolver.sources
    if resolver.house_game(bet):
        bet = resolver.one(bet).bet.bet_id
    changes_pays = any(path[0] != "house" for path in resolver.overrides)
    if not isinstance(bet, str):
        if changes_pays:
            raise OddsError(
                f"--set changes the paytables that have an id, and {name_of(bet)} is a file. Edit the file."
            )
        return read_machine(bet, resolver.options_of(bet, played), note)
    if not (schedule := read_path(bet.strip().strip("/").lower().removeprefix(f"{NAME}/"))):
        raise unknown("video poker bet", bet, (f"{NAME}/{path}" for path in packaged(NAME)["paytables"]))
    machine = schedule.machine(resolver.finder.settings_of(NAME))
    if changes_pays:
        with resolving(bet, db, {}) as unchanged:
            if machine == schedule.machine(unchanged.finder.settings_of(NAME)):
                note(f"--set changes no pay of {bet}. Its hands are {', '.join(schedule.pays)}.")
    return machine


def _parse_deal(text: str, machine: Machine) -> list[int]:
    cards = parse_cards(text, "deal", skipped=_JOKER)
    refuse_repeats(cards)
    jokers = len(_JOKER.findall(text))
    if jokers and machine.wild != "joker":
        raise OddsError(
            f"This game has no joker. Choose one that has, such as --bet {NAME}/joker_poker/20_7_5."
        )
    if jokers > 1:
        raise OddsError("The joker is given twice. The deck has it once.")
    if len(cards) + jokers != 5:
        raise OddsError(
            f'A deal has five cards, and this has {len(cards) + jokers}. Write it like "Ks Qs Js 9s 4d".'
        )
    return cards + [JOKER] * jokers


def _names(cards: list[int] | tuple[int, ...]) -> str:
    return " ".join("Joker" if card == JOKER else card_name(card) for card in cards) or "none"


def _ranked_holds(machine: Machine, dealt: list[int]) -> pl.DataFrame:
    ranked = []
    for held, counts in holds_of(machine, dealt).items():
        chances = (Fraction(count, sum(counts)) for count in counts)
        law = list(zip(chances, machine.lines.values(), strict=True))
        mean = sum(chance * pay for chance, pay in law)
        variance = sum(chance * (pay - mean) ** 2 for chance, pay in law)
        row = {
            "hold": _names(held),
            "discard": _names([card for card in dealt if card not in held]),
            "expected_return": significant(mean, 13),
            "variance": significant(variance, 13),
            "hit_probability": significant(sum(chance for chance, pay in law if pay), 13),
            "combinations": sum(counts),
        }
        ranked.append((-mean, variance, -len(held), row))
    ranked.sort(key=lambda entry: entry[:3])
    losses = [entry[0] for entry in ranked]
    return pl.DataFrame({"hold_rank": losses.index(loss) + 1, **row} for loss, _, _, row in ranked)


@with_notes
def draw(
    cards: Cards,
    bet: StrPath | Frame = "video_poker/jacks_or_better/9_6",
    *,
    wild: str | None = None,
    stake: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Unpack[BetOptions],
) -> pl.DataFrame:
    """One row for each of the 32 holds, the best first. `expected_return` is for each coin, the stake included.

    `bet` is a video poker bet's id, or a paytable's file whose wild cards `wild` names. Holds of equal return share a
    `hold_rank`, and stand in the order in which best play prefers them.
    """
    sources, played = bet_sources(bet), played_at(stake)
    is_file = not all(isinstance(source, str) for source in sources)
    if wild and not is_file:
        raise OddsError(f"--wild is for a paytable's file, and {bet} is an id. Leave it out.")
    with resolving(sources, db, {**options, "video_poker": is_file, "wild": wild}) as resolver:
        machine = _machine(resolver, played, db)
    if (house := resolver.house_for(sources[0])).changes_payouts:
        terms = Terms(resolver.stake_for(sources[0], played) or Fraction(1), house.without_cashback)
        note(f"The pays are those for {terms}.")
        machine = machine.as_paid(terms.net_units)
    if house.cashback:
        note("Cashback is the same for every hold, and expected_return leaves it out.")
    return _ranked_holds(machine, _parse_deal(cards_text(cards), machine))
