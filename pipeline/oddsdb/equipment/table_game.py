"""Makes a game of a rule card's wagers: exact bets, payouts that the settings override, and a player."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.game import Game, Offer, Settings, Table
from oddsdb.core.wagers import Pays, Wager
from oddsdb.core.words import counted
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.paytable import (
    Paytable,
    parse_lines,
    parse_overrides,
    require_real,
    require_refunds_within_stake,
)
from oddsdb.equipment.solved_wager import SolvedWager
from oddsdb.intake.values.typed import list_of, parse_whole

AnyWager = Wager[Any] | SolvedWager


def table_game(
    name: str,
    summary: str,
    wagers: Callable[[Settings], Iterable[AnyWager]],
    *,
    payouts: Mapping[str, Any] | None = None,
    unlisted_lines_lose: bool = False,
    refunds: Collection[str] = (),
    read_path: Callable[[str], AnyWager | None] = lambda path: None,
    **fields: Any,
) -> Game:
    """`payouts` is the paytable, such as `{"seven": "4 to 1"}`. Further `fields` are those of `Game`.

    `refunds` are its lines that give back some of a stake, which an override of a whole bet leaves alone.
    `read_path` makes the wagers that an id describes fully, whether or not the settings list them.
    """
    lines = cache(partial(parse_lines, payouts or {}))
    own_check = fields.pop("check_settings", None)

    def pays(wager: AnyWager, settings: Settings) -> Pays:
        return Paytable(name, lines(), settings["payouts"], unlisted_lines_lose, refunds).of(wager.path)

    def bets(settings: Settings) -> Iterator[Bet | Table]:
        tables: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for wager in wagers(settings):
            bet, raw_rows = wager.listed(name, pays(wager, settings))
            yield bet
            for table, rows in raw_rows.items():
                tables[table] += ({"bet_id": bet.bet_id, **row} for row in rows)
        yield from (Table(f"{name}_{table}", rows) for table, rows in tables.items())

    def read_id(bet_id: str, settings: Settings) -> Offer | None:
        path = bet_id.partition("/")[2].lower()
        wager = read_path(path) or next((w for w in wagers(settings) if w.path.lower() == path), None)
        return wager.offer(name, pays(wager, settings)) if wager else None

    def check(settings: Settings) -> None:
        if own_check:
            own_check(settings)
        if settings["payouts"]:
            lines_by_bet = {wager.path: set(wager.lines) for wager in wagers(settings)}
            require_real(settings["payouts"], lines_by_bet, refunds)
            require_refunds_within_stake(settings["payouts"], refunds)

    fields["parsers"] = {"payouts": partial(parse_overrides, name), **fields.get("parsers", {})}
    return Game(name=name, summary=summary, bets=bets, read_id=read_id, check_settings=check, **fields)


def shoe_rule(decks: int) -> str:
    return f"Each round is dealt from a fresh shoe of {counted(decks, 'deck')}."


def shoe_game(
    name: str, summary: str, table: Callable[[int], Iterable[AnyWager]], *, most_decks: int, **fields: Any
) -> Game:
    """A `table_game` whose `table` has the wagers for a number of decks. Their paths start like `6d`.

    The setting `decks` lists the shoes that are built, and the others are priced on demand.
    """

    def parse_decks(value: Any) -> int:
        return parse_whole(value, "number of decks", 1, most_decks)

    def read_path(path: str) -> AnyWager | None:
        shoe, _, kind = path.partition("/")
        offered = table(parse_decks(shoe[:-1])) if re.fullmatch(r"\d+d", shoe) else ()
        return next((wager for wager in offered if wager.path.partition("/")[2] == kind), None)

    return table_game(
        name,
        summary,
        lambda settings: chain.from_iterable(map(table, settings["decks"])),
        payouts=packaged(name, "paytable"),
        read_path=read_path,
        parsers={"decks": list_of(parse_decks, most_decks)},
        **fields,
    )
