"""Tower: on each level the player picks one tile, and climbs on if it is safe. Cashing out pays rtp / the chance.

Ids are `tower/<rtp>/<difficulty>/<levels climbed>`.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from oddsdb.core.bets import Bet, win_or_lose
from oddsdb.core.decimals import decimal_text, percent_text
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Offer, Settings
from oddsdb.core.runs import Run
from oddsdb.core.seeds import SeedDraw
from oddsdb.core.words import counted
from oddsdb.equipment.own_game import id_part
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.schemes import STAKE, drawn_from
from oddsdb.equipment.survival import Step, Survival, survival_chance
from oddsdb.intake.values.typed import list_of, parse_rtp, parse_whole

DIFFICULTIES = {
    "easy": Step(3, 4),
    "medium": Step(2, 3),
    "hard": Step(1, 2),
    "expert": Step(1, 3),
    "master": Step(1, 4),
}
LEVELS, MAX_LEVELS, MAX_TILES = 9, 30, 20
FEATURED_LEVELS = (1, 3, 9)


def _difficulties(settings: Settings) -> dict[str, Step]:
    return DIFFICULTIES | {name: Step(*tiles) for name, tiles in settings["tiles"].items()}


def _climb(rtp: Fraction, difficulty: str, step: Step, levels: int) -> Survival:
    chance = survival_chance([step] * levels)
    bet = Bet(
        f"tower/{decimal_text(rtp)}/{difficulty}/{levels}",
        f"Tower: {difficulty}, {counted(levels, 'level')} ({percent_text(rtp)})",
        win_or_lose(chance, rtp / chance),
        levels in FEATURED_LEVELS,
        variant=difficulty,
        wager=f"level_{levels}",
        rtp=rtp,
        rules=f"Each level has {step.choices} tiles, {step.safe} of them safe. "
        "Cashing out pays the RTP divided by the chance of getting that far, not rounded.",
    )
    return Survival(bet, [step] * levels)


def bets(settings: Settings) -> Iterator[Bet]:
    for rtp in settings["rtp"]:
        for name, step in _difficulties(settings).items():
            yield from (_climb(rtp, name, step, n).bet for n in range(1, settings["levels"] + 1))


def _read(bet_id: str, settings: Settings) -> Survival | None:
    if len(parts := bet_id.lower().split("/")) != 4:
        return None
    if parts[2] not in (known := _difficulties(settings)):
        raise unknown("difficulty", parts[2], known)
    levels = parse_whole(parts[3], "number of levels", 1, settings["levels"])
    return _climb(parse_rtp(parts[1]), parts[2], known[parts[2]], levels)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    return found.offer() if (found := _read(bet_id, settings)) else None


def read_run(bet_id: str, settings: Settings) -> Run | None:
    return found.run("level") if (found := _read(bet_id, settings)) else None


def draws(options: Settings) -> list[SeedDraw]:
    """The safe tiles of each level, the lowest first, numbered from 0."""
    if (difficulty := str(options["difficulty"]).strip().lower()) not in DIFFICULTIES:
        raise unknown("difficulty", difficulty, DIFFICULTIES)
    safe, tiles = DIFFICULTIES[difficulty]

    def text(numbers: Any) -> str:
        levels = (drawn_from(range(tiles), level) for level in numbers.reshape(LEVELS, safe))
        return " ".join("-".join(map(str, level)) for level in levels)

    return [SeedDraw(STAKE, LEVELS * safe, text)]


def _parse_tiles(value: Any) -> dict[str, tuple[int, int]]:
    given = {} if value is None else value
    is_pairs = isinstance(given, dict) and all(
        isinstance(pair, list | tuple) and len(pair) == 2 for pair in given.values()
    )
    if not is_pairs or len(given) > 20:
        raise OddsError(
            "Give up to 20 difficulties their safe tiles and all their tiles, like easy = [3, 4]."
        )
    parsed = {}
    for name, (safe, tiles) in given.items():
        choices = parse_whole(tiles, "number of tiles", 2, MAX_TILES)
        parsed[id_part(name)] = parse_whole(safe, "number of safe tiles", 1, choices - 1), choices
    return parsed


GAME = Game(
    name="tower",
    summary="Tower: every difficulty and level",
    family="originals",
    synonyms=("towers", "dragon tower"),
    bets=bets,
    read_id=read_id,
    read_run=read_run,
    draws=draws,
    draw_options={"difficulty": None},
    defaults=packaged("tower"),
    parsers={
        "rtp": list_of(parse_rtp, 20),
        "levels": lambda value: parse_whole(value, "number of levels", 1, MAX_LEVELS),
        "tiles": _parse_tiles,
    },
)
