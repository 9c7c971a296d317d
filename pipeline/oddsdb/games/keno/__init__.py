"""Keno: the player picks spots, the house draws balls, and the paytable pays by the number caught.

Each number of picks that has a payout is a bet. The packaged paytable is an example, for 20 of 80.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from oddsdb.core.errors import OddsError
from oddsdb.core.game import Settings, Table
from oddsdb.core.wagers import Pays, Result, Wager
from oddsdb.core.words import counted
from oddsdb.equipment.drums import (
    MAX_PICKS,
    Format,
    catch_chances,
    chance_columns,
    parse_format,
    possible_catches,
    ticket_draw,
)
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.paytable import Paytable, parse_lines, parse_overrides
from oddsdb.equipment.table_game import table_game
from oddsdb.games.keno import ten_of_forty
from oddsdb.intake.values.typed import list_of, parse_whole

MAX_FORMATS = 20
STANDARD = Format(balls=80, draws=20)
PAYOUTS = packaged("keno", "paytable")

_LINE = re.compile(r"(\d{1,9}_of_\d{1,9})/(\d{1,9})(?:/(?:catch_?)?(\d{1,9}))?", re.ASCII)


def _settle(path: str, caught: int, pays: Pays) -> Result:
    return f"catch_{caught}", pays(f"{path}/catch_{caught}")


def _formats(settings: Settings) -> list[Format]:
    return [STANDARD, *sorted(set(map(parse_format, settings["formats"])) - {STANDARD})]


def _tickets(settings: Settings) -> Iterator[tuple[Format, int]]:
    """Each format with each number of picks."""
    for game in _formats(settings):
        yield from ((game, picks) for picks in range(1, min(game.balls, MAX_PICKS) + 1))


def _by_catch(settings: Settings) -> Iterator[Wager[int]]:
    paytable = Paytable("keno", parse_lines(PAYOUTS), settings["payouts"], unlisted_lines_lose=True)
    overridden = {line.rpartition("/")[0] for line in settings["payouts"]}
    for game, picks in _tickets(settings):
        path, draw, spots = f"{game.path}/{picks}", ticket_draw(game, picks), counted(picks, "spot")
        if path in overridden or any(_settle(path, n, paytable.of(path))[1] > -1 for n in draw.events):
            yield Wager(
                path,
                f"Keno {game.draws} of {game.balls}: {spots}",
                draw,
                partial(_settle, path),
                {"balls": game.balls, "draws": game.draws, "picks": picks},
                variant=game.path,
                wager=f"pick_{picks}",
                wager_label=spots,
                rules=game.rules,
                synonyms=(f"pick {picks}",),
            )


def _catch_rows(settings: Settings) -> Iterator[dict[str, Any]]:
    priced = {wager.path for wager in _by_catch(settings)}
    for game, picks in _tickets(settings):
        if picks <= settings["max_picks"] or f"{game.path}/{picks}" in priced:
            ticket = {"balls": game.balls, "draws": game.draws, "picks": picks}
            for caught, chance in catch_chances(**ticket).items():
                yield {**ticket, "catches": caught, **chance_columns(chance)}


def _line(name: str) -> str:
    """The one spelling of a real line. One spot has one way to win, so its bet may stand for that line."""
    if not (match := _LINE.fullmatch(name)):
        raise OddsError(
            f"Unknown bet or payout {name[:80]!r}. Name format, picks and catch, like 20_of_80/4/catch_3."
        )
    game, picks = parse_format(match[1]), int(match[2])
    if not 1 <= picks <= (most := min(game.balls, MAX_PICKS)):
        raise OddsError(f"{name!r} names no real bet: picks must be from 1 to {most}.")
    catches = possible_catches(game.balls, game.draws, picks)
    if match[3] is None and picks > 1:
        raise OddsError(f"The bet {name!r} pays by catch. Name one, such as {name}/catch_{catches[-1]}.")
    if (caught := int(match[3] or 1)) not in catches:
        raise OddsError(f"{name!r} cannot happen: this ticket catches from {catches[0]} to {catches[-1]}.")
    return f"{game.path}/{picks}/catch_{caught}"


def _parse_payouts(value: Any) -> dict[str, str]:
    payouts: dict[str, str] = {}
    for name, payout in parse_overrides("keno", value).items():
        if (line := _line(name)) in payouts:
            raise OddsError(f"{line!r} is given twice. Keep one.")
        payouts[line] = payout
    return payouts


def _check(settings: Settings) -> None:
    for line in settings["payouts"]:
        if (game := parse_format(line.partition("/")[0])) not in _formats(settings):
            raise OddsError(
                f'The payout {line!r} is for a format that is not built. Add "{game}" to formats.'
            )


GAME = table_game(
    "keno",
    "Keno: catch odds, and an example paytable for 20 of 80",
    lambda settings: chain(_by_catch(settings), ten_of_forty.wagers(settings)),
    payouts=PAYOUTS,
    unlisted_lines_lose=True,
    family="lottery",
    tables=lambda settings: [Table("keno_chances", list(_catch_rows(settings)))],
    defaults=packaged("keno"),
    parsers={
        "formats": list_of(lambda value: str(parse_format(value)), MAX_FORMATS),
        "max_picks": lambda value: parse_whole(value, "number of picks", 1, MAX_PICKS),
        "payouts": _parse_payouts,
        "tables": ten_of_forty.parse_tables,
    },
    draws=lambda options: [ten_of_forty.SEEDED],
    check_settings=_check,
)
