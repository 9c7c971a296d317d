"""Blackjack, Spanish 21 and Pontoon: one engine, with the rules as data."""

from collections.abc import Iterator
from typing import Any

from oddsdb.core.bets import Bet
from oddsdb.core.errors import at
from oddsdb.core.game import Game, Offer, Settings, Table, on_first_round
from oddsdb.equipment.cards.first_cards import MAX_DECKS, FirstCards, all_first_cards
from oddsdb.equipment.packaged import packaged
from oddsdb.games.blackjack.rules import Rules, known_name, parse_rule_sets, shipped
from oddsdb.intake.values.typed import list_of

MAX_EFFECTS = 20


def rule_sets(settings: Settings) -> dict[str, Rules]:
    return {**shipped(), **dict(sorted(settings["rules"].items()))}


def bets(settings: Settings) -> Iterator[Bet | Table]:
    from oddsdb.games.blackjack.tables import listing

    sets = rule_sets(settings)
    return listing(sets, list(dict.fromkeys(known_name(name, sets) for name in settings["effects_of"])))


def _first_cards(settings: Settings) -> Iterator[Table]:
    """For pricing side bets in SQL. Every shoe of 52-card decks is there, whatever the settings list."""
    import polars as pl

    starts = all_first_cards()
    described = pl.DataFrame(starts, FirstCards._fields, orient="row").with_columns(
        three_card_hand=pl.Series([cards.three_card_hand for cards in starts])
    )
    shoes = (
        described.with_columns(decks=decks, combinations=pl.Series([cards.deals(decks) for cards in starts]))
        for decks in range(1, MAX_DECKS + 1)
    )
    yield Table("blackjack_starts", pl.concat(shoes).filter(pl.col("combinations") > 0))


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    from oddsdb.games.blackjack.round_solver import solved
    from oddsdb.games.blackjack.simulator import player
    from oddsdb.games.blackjack.tables import bet_of

    name = bet_id.partition("/")[2].lower()
    if not (rules := rule_sets(settings).get(name)):
        return None
    solution = solved(rules)
    return Offer(bet_of(name, solution), on_first_round(lambda: player(solution)))


def _parse_names(value: Any) -> tuple[str, ...]:
    return () if value == [] else list_of(str, MAX_EFFECTS)(value)


def _check(settings: Settings) -> None:
    for name in settings["effects_of"]:
        with at("effects_of"):
            known_name(name, rule_sets(settings))


GAME = Game(
    name="blackjack",
    summary="Blackjack, Spanish 21 and Pontoon under the best play",
    family="cards",
    synonyms=("black jack", "21", "twenty-one", "basic strategy"),
    bets=bets,
    tables=_first_cards,
    read_id=read_id,
    defaults=packaged("blackjack"),
    parsers={"rules": parse_rule_sets, "effects_of": _parse_names},
    check_settings=_check,
)
