"""Video poker. Five cards are dealt, the player holds any of them, and the rest are replaced from the same deck.

The final hand is paid by the paytable. Every figure is for best play of every deal, with the royal paid as it is for
five coins. `data/video_poker/paytable.toml` has the six games, and `cards/draw_poker` counts the deals.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.game import Game, Offer, Settings, Table
from oddsdb.core.words import label_of
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.paytable import parse_overrides, require_real
from oddsdb.games.video_poker.paytables import NAME, Schedule, parse_paytables, read_path, schedule_of

_FIVE_COINS = " The customary 800 for a royal flush needs five coins."


def _bet(schedule: Schedule, machine: Machine) -> Bet:
    name = f"Video poker: {schedule.variant_label} ({schedule.wager_label}), best play"
    return replace(
        machine.bet(f"{NAME}/{schedule.path}", name),
        is_featured=schedule.is_featured,
        variant=schedule.variant,
        wager=schedule.wager,
        variant_label=schedule.variant_label,
        wager_label=f"{schedule.variant_label}, {schedule.wager_label}",
        rules=machine.rules + (_FIVE_COINS if machine.lines["royal_flush"] == 800 else ""),
        payout_label=f"up to {decimal_text(max(machine.pays))} for 1",
    )


def bets(settings: Settings) -> Iterator[Bet | Table]:
    from oddsdb.equipment.cards.draw_poker.best_play import best_play

    facts: list[dict[str, Any]] = []
    finals: list[dict[str, Any]] = []
    for schedule in map(schedule_of, settings["paytables"]):
        machine = schedule.machine(settings)
        bet, play = _bet(schedule, machine), best_play(machine)
        yield bet
        facts.append(
            {
                "bet_id": bet.bet_id,
                "variant_label": schedule.variant_label,
                "paytable_label": schedule.wager_label,
                "wild_cards": machine.wild or "none",
                "hand_covariance": play.covariance,
            }
        )
        for place, (name, pay) in enumerate(machine.lines.items()):
            finals.append(
                {
                    "bet_id": bet.bet_id,
                    "place": place + 1,
                    "final_hand": name,
                    "final_hand_label": label_of(name),
                    "pays": pay,
                    "combinations": play.combinations[place],
                }
            )
    yield Table("video_poker_machines", facts)
    yield Table("video_poker_finals", finals)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    if not (schedule := read_path(bet_id.partition("/")[2])):
        return None
    machine = schedule.machine(settings)
    return Offer(_bet(schedule, machine), machine.solved().play)


def check_overrides(settings: Settings) -> None:
    if settings["payouts"]:
        schedules = map(schedule_of, [*packaged(NAME)["paytables"], *settings["paytables"]])
        require_real(settings["payouts"], {schedule.path: set(schedule.pays) for schedule in schedules})


GAME = Game(
    name=NAME,
    summary="Video poker: six games under best play",
    bets=bets,
    read_id=read_id,
    family="cards",
    synonyms=("draw poker",),
    headline_variant="jacks_or_better",
    defaults=packaged(NAME),
    parsers={"paytables": parse_paytables, "payouts": partial(parse_overrides, NAME)},
    check_settings=check_overrides,
)
