"""Mines: some of the tiles hide a mine. The player turns tiles over, and cashes out before finding one.

After k safe picks it pays rtp / the chance of that. Ids are `mines/<rtp>/<mines>/<picks>`. Another board, or a
multiplier that is floored, shows before the rtp: `mines/36_tiles_2_decimals/0.99/3/5`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from oddsdb.core.bets import Bet, win_or_lose
from oddsdb.core.decimals import decimal_text, floor_to, percent_text
from oddsdb.core.game import Game, Offer, Settings
from oddsdb.core.runs import Run
from oddsdb.core.seeds import SeedDraw
from oddsdb.core.words import counted
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.schemes import STAKE, drawn_from
from oddsdb.equipment.survival import Step, Survival, survival_chance
from oddsdb.intake.values.typed import list_of, parse_rtp, parse_whole

TILES, MAX_TILES = 25, 100
FEATURED_MINES, FEATURED_PICKS = (1, 3, 5, 10, 24), (1, 3, 5, 10)
_BOARD = r"mines/(?:(?:(?P<tiles>\d+)_tiles)?_?(?:(?P<decimals>\d+)_decimals)?/)?"


def _parse_tiles(value: object) -> int:
    return parse_whole(value, "number of tiles", 2, MAX_TILES)


def _parse_decimals(value: object) -> int | None:
    return None if value is None else parse_whole(value, "number of decimals", 0, 12)


@dataclass(frozen=True)
class Board:
    rtp: Fraction
    tiles: int
    decimals: int | None

    def picking(self, mines: int, picks: int) -> Survival:
        steps = [Step(safe=self.tiles - mines - made, choices=self.tiles - made) for made in range(picks)]
        chance = survival_chance(steps)
        payout = self.rtp / chance if self.decimals is None else floor_to(self.rtp / chance, self.decimals)
        rules = [f"{self.tiles}_tiles"] if self.tiles != TILES else []
        rules += [] if self.decimals is None else [f"{self.decimals}_decimals"]
        variant = "_".join(rules) or None
        rounding = "" if self.decimals is None else f", rounded to {counted(self.decimals, 'decimal')}"
        paid = (
            "not rounded" if self.decimals is None else f"rounded down to {counted(self.decimals, 'decimal')}"
        )
        bet = Bet(
            "/".join(filter(None, ["mines", variant, decimal_text(self.rtp), f"{mines}/{picks}"])),
            f"Mines: {mines} of {self.tiles} tiles, {counted(picks, 'pick')} ({percent_text(self.rtp)})",
            win_or_lose(chance, payout),
            mines in FEATURED_MINES and picks in FEATURED_PICKS,
            variant=variant,
            wager=f"{mines}/{picks}",
            rtp=self.rtp,
            variant_label=f"{self.tiles} tiles{rounding}",
            wager_label=f"{counted(mines, 'mine')}, {counted(picks, 'pick')}",
            rules=f"The board has {self.tiles} tiles. "
            f"Cashing out pays the RTP divided by the chance of the safe picks, {paid}.",
            synonyms=(f"{mines} {picks}",),
        )
        return Survival(bet, steps)


def bets(settings: Settings) -> Iterator[Bet]:
    for rtp in settings["rtp"]:
        board = Board(rtp, settings["tiles"], settings["multiplier_decimals"])
        for mines in range(1, board.tiles):
            yield from (board.picking(mines, picks).bet for picks in range(1, board.tiles - mines + 1))


def _read(bet_id: str, settings: Settings) -> Survival | None:
    named = re.fullmatch(rf"{_BOARD}(?P<rtp>[^/]+)/(?P<mines>\d+)/(?P<picks>\d+)", bet_id.lower())
    if not named:
        return None
    board = Board(
        parse_rtp(named["rtp"]), _parse_tiles(named["tiles"] or TILES), _parse_decimals(named["decimals"])
    )
    mines = parse_whole(named["mines"], "number of mines", 1, board.tiles - 1)
    return board.picking(mines, parse_whole(named["picks"], "number of picks", 1, board.tiles - mines))


def settings_in_id(start: str) -> Settings:
    board = re.match(_BOARD + r"\d", start)
    if not board:
        return {}
    return {
        "tiles": _parse_tiles(board["tiles"] or TILES),
        "multiplier_decimals": _parse_decimals(board["decimals"]),
    }


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    return found.offer() if (found := _read(bet_id, settings)) else None


def read_run(bet_id: str, settings: Settings) -> Run | None:
    return found.run("pick") if (found := _read(bet_id, settings)) else None


def draws(options: Settings) -> list[SeedDraw]:
    """The tiles that hold the mines, numbered from 0."""
    mines = parse_whole(options["mines"], "number of mines", 1, TILES - 1)
    return [SeedDraw(STAKE, mines, lambda numbers: " ".join(map(str, drawn_from(range(TILES), numbers))))]


GAME = Game(
    name="mines",
    summary="Mines: every number of mines and picks",
    family="originals",
    synonyms=("minesweeper",),
    bets=bets,
    read_id=read_id,
    read_run=read_run,
    settings_in_id=settings_in_id,
    draws=draws,
    draw_options={"mines": None},
    defaults=packaged("mines"),
    parsers={"rtp": list_of(parse_rtp, 20), "tiles": _parse_tiles, "multiplier_decimals": _parse_decimals},
)
