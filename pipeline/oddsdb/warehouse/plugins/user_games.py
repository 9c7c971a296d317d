"""Checks what a user's game gives, and blames its mistakes on its file and line."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from numbers import Rational
from pathlib import Path
from typing import Any, get_args

from oddsdb.core.bets import Bet, Method, Outcome
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.game import Game, Item, Offer, Settings, Table
from oddsdb.intake.values.typed import several, shown
from oddsdb.warehouse.plugins.blame import in_python

# What the doubles of an inexact bet may leave of 1.
_ROUNDING = Fraction(1, 10**12)


def raw_table(game: str, table: str) -> str:
    """A user's tables all start with their game's name, so that they never meet ours."""
    return f"{game}_{table.lower().removeprefix(f'{game}_')}"


def _number(value: object, bet: Bet) -> Fraction:
    if isinstance(value, float) and bet.method == "exact" and not value.is_integer():
        raise OddsError(
            f"{bet.bet_id} has the float {value}, which may be rounded. Write Fraction(1, 6) or "
            'Fraction("2.5"), or give the bet method="approximate".'
        )
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(str(value))


def _checked_bet(bet: Bet) -> Bet:
    if (
        not isinstance(bet.bet_id, str)
        or not all(bet.bet_id.partition("/"))
        or bet.bet_id != bet.bet_id.strip(" /")
    ):
        raise OddsError(f"{shown(bet.bet_id)} is no bet id. Write game/bet, like sevens/seven.")
    if bet.method not in get_args(Method):
        raise unknown("method", str(bet.method), get_args(Method))
    outcomes = [
        Outcome(str(o.name), _number(o.probability, bet), _number(o.net_units, bet)) for o in bet.outcomes
    ]
    if negative := [outcome.name for outcome in outcomes if outcome.probability < 0]:
        raise OddsError(f"The outcome {negative[0]!r} of {bet.bet_id} has a chance below 0.")
    if twice := [name for name, count in Counter(outcome.name for outcome in outcomes).items() if count > 1]:
        raise OddsError(f"{bet.bet_id} has two outcomes named {twice[0]!r}. Give each its own name.")
    total = sum((outcome.probability for outcome in outcomes), Fraction(0))
    if abs(total - 1) > (0 if bet.method == "exact" else _ROUNDING):
        raise OddsError(f"The chances of {bet.bet_id} sum to {total}, not 1. List the losing outcomes too.")
    possible = (replace(o, probability=o.probability / total) for o in outcomes if o.probability)
    texts = (
        "variant",
        "wager",
        "variant_label",
        "wager_label",
        "payout_label",
        "rules",
        "method_reason",
        "full_name",
    )
    labels: dict[str, Any] = {
        name: None if getattr(bet, name) is None else convert(str(getattr(bet, name)))
        for name, convert in (dict.fromkeys(texts, str) | {"rtp": Fraction}).items()
    }
    labels |= {name: bool(getattr(bet, name)) for name in ("is_featured", "has_exact_edge", "is_side_bet")}
    synonyms = tuple(map(str, several(bet.synonyms)))
    return replace(bet, name=str(bet.name), outcomes=tuple(possible), synonyms=synonyms, **labels)


def _whole_tables(items: Iterable[Item]) -> Iterator[Item]:
    """Joins the parts of each table by column name, in types that hold every part."""
    import polars as pl

    parts: dict[str, list[Any]] = {}
    for item in items:
        if isinstance(item, Table):
            parts.setdefault(item.name, []).append(item.rows)
        else:
            yield item
    yield from (Table(name, pl.concat(frames, how="diagonal_relaxed")) for name, frames in parts.items())


def _checked(item: object, game: str, seen: set[str]) -> Item:
    if isinstance(item, Bet):
        bet = _checked_bet(item)
        if bet.bet_id.lower() in seen:
            raise OddsError(f"{bet.bet_id} is listed twice. Give each bet its own id.")
        seen.add(bet.bet_id.lower())
        return bet
    if isinstance(item, Table):
        if (name := raw_table(game, item.name)) in (f"{game}_bets", f"{game}_outcomes"):
            raise OddsError(f"The table name {item.name!r} is taken by the game's bets. Choose another.")
        from oddsdb.warehouse.frames import frame_of, readable

        return Table(name, readable(frame_of(item.rows), item.name))
    if isinstance(item, Item):
        return item
    raise OddsError(f"The game gave {shown(item)}, which is neither a Bet nor a Table.")


def _checked_items(given: Any, game: str, seen: set[str]) -> Iterator[Item]:
    for item in [given] if given is None or isinstance(given, Bet) else given:
        try:
            checked = _checked(item, game, seen)
        except Exception as error:
            if inspect.isgenerator(given):
                # Raised at their `yield`, it gets their line.
                given.throw(error)
            raise
        yield checked


def guarded(game: Game, file: Path, root: Path) -> Game:
    """The same game, whose every function is checked and blamed."""

    def blamed(function: Any) -> Any:
        return in_python(file, root)(function) if callable(function) else function

    def items(settings: Settings) -> Iterator[Any]:
        """Its bets and its tables, together."""
        seen: set[str] = set()
        with in_python(file, root):
            listings = (make(settings) for make in (game.bets, game.tables) if make)
            yield from _whole_tables(
                item for given in listings for item in _checked_items(given, game.name, seen)
            )

    def read_id(bet_id: str, settings: Settings) -> Offer | None:
        offer: Offer | Bet | None = game.read_id(bet_id, settings) if game.read_id else None
        if offer is None:
            return None
        offer = Offer(offer) if isinstance(offer, Bet) else offer
        return Offer(
            offer.bet and _checked_bet(offer.bet),
            blamed(offer.play),
            [replace(r, pays=blamed(r.pays)) for r in offer.replays],
        )

    return replace(
        game,
        bets=items if game.bets else None,
        tables=None if game.bets else items,
        read_id=blamed(read_id) if game.read_id else None,
        draws=blamed(game.draws),
        prefixes=blamed(game.prefixes),
        parsers={key: blamed(parse) for key, parse in game.parsers.items()},
        check_settings=blamed(game.check_settings),
    )
