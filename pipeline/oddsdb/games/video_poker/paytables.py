"""The paytable behind an id such as `jacks_or_better/9_6`: a game, and the pays by which players know it."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Settings
from oddsdb.core.words import label_of
from oddsdb.equipment.cards.draw_poker.hands import Wild, parse_hand
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.paytable import Paytable
from oddsdb.intake.values.typed import shown

NAME = "video_poker"
MAX_PAYTABLES = 500

_ALSO_CALLED = {"bonus_poker": "bonus", "joker": "joker_poker", "joker_wild": "joker_poker"}


@dataclass(frozen=True)
class Schedule:
    """One paytable of one game, before a user's overrides. `pays` include the stake."""

    variant: str
    variant_label: str
    wager: str
    wild: Wild
    pays: dict[str, int]
    is_featured: bool

    @property
    def path(self) -> str:
        return f"{self.variant}/{self.wager}"

    @property
    def wager_label(self) -> str:
        return self.wager.replace("_", "/") if self.wager[0].isdigit() else label_of(self.wager)

    def machine(self, settings: Settings) -> Machine:
        lines = {name: Fraction(pay - 1) for name, pay in self.pays.items()}
        nets = Paytable(NAME, lines, settings["payouts"]).of(self.path)
        return Machine.paying({parse_hand(name, self.wild): nets(name) + 1 for name in lines}, self.wild)


def read_path(path: str) -> Schedule | None:
    """Each paytable has one id, so other spellings come back under that.

    >>> read_path("double_bonus/10_7_5").path, read_path("deuces_wild/25_15_9_5_3_2").path
    ('double_bonus/10_7', 'deuces_wild/full_pay')
    """
    variant, _, wager = path.strip().lower().partition("/")
    variant = _ALSO_CALLED.get(variant, variant)
    if not (game := packaged(NAME, "paytable").get(variant)):
        return None
    nicknames, named_by, fewest = game.get("nicknames", {}), game["named_by"], game["fewest"]
    spelled = nicknames.get(wager, wager)
    if not re.fullmatch(r"[0-9]{1,4}([_/-][0-9]{1,4})*", spelled):
        return None
    numbers = [int(number) for number in re.split("[_/-]", spelled)]
    if not fewest <= len(numbers) <= len(named_by):
        example = "_".join(str(game["pays"][name]) for name in named_by[:fewest])
        hands = ", ".join(name.replace("_", " ") for name in named_by[:fewest])
        raise OddsError(
            f"{game['label']} is named by what these pay: {hands}. Write it like {variant}/{example}."
        )
    pays = game["pays"] | dict(zip(named_by, numbers, strict=False))
    is_usual = all(pays[name] == game["pays"][name] for name in named_by[fewest:])
    wager = "_".join(map(str, numbers[:fewest] if is_usual else numbers))
    wager = next((nickname for nickname, full in nicknames.items() if full == wager), wager)
    return Schedule(variant, game["label"], wager, game.get("wild"), pays, wager in game["featured"])


def schedule_of(path: Any) -> Schedule:
    if not isinstance(path, str):
        raise OddsError(f'{shown(path)} is no paytable. Write it like "jacks_or_better/9_6".')
    if not (schedule := read_path(path.removeprefix(f"{NAME}/"))):
        raise unknown("paytable", path, packaged(NAME)["paytables"])
    return schedule


def parse_paytables(value: Any) -> tuple[str, ...]:
    paths = value if isinstance(value, list | tuple) else [value]
    if not 1 <= len(paths) <= MAX_PAYTABLES:
        raise OddsError(f"The list has {len(paths):,} paytables. Give from 1 to {MAX_PAYTABLES}.")
    return tuple(dict.fromkeys(schedule_of(path).path for path in paths))
