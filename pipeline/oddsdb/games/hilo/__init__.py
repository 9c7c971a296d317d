"""Hi-lo: call the next card higher or lower."""

from collections.abc import Iterator

from oddsdb.core.bets import Bet
from oddsdb.core.errors import unknown
from oddsdb.core.game import Game, Offer, Player, Settings, Table, on_first_round
from oddsdb.core.seeds import SeedDraw
from oddsdb.equipment.own_game import id_part
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.schemes import STAKE
from oddsdb.games.hilo.ids import read_plan
from oddsdb.games.hilo.rules import ROUNDINGS
from oddsdb.intake.values.typed import list_of, parse_rtp, parse_whole

MAX_SETTINGS = 100


def bets(settings: Settings) -> Iterator[Bet | Table]:
    from oddsdb.games.hilo.bet_list import all_bets

    return all_bets(settings["rules"], settings["rtp"])


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    if not (plan := read_plan(bet_id)):
        return None

    def player() -> Player:
        from oddsdb.games.hilo import simulator

        return simulator.player(plan)

    return Offer(plan.bet, on_first_round(player))


def draws(options: Settings) -> list[SeedDraw]:
    """The cards of a run, the one on the table first."""
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "dhsc"]
    cards = parse_whole(options["cards"], "number of cards", 1, 200)
    return [SeedDraw(STAKE, cards, lambda numbers: " ".join(deck[int(n * len(deck))] for n in numbers))]


def _parse_rule(value: object) -> str:
    if (rule := id_part(str(value))) not in ROUNDINGS:
        raise unknown("rule", rule, ROUNDINGS)
    return rule


GAME = Game(
    name="hilo",
    summary="Hi-lo: buttons, ladders, strategies and routes, under both rounding rules",
    game_label="Hi-lo",
    family="originals",
    synonyms=("hi lo", "high low", "higher or lower"),
    headline_variant="per_call",
    bets=bets,
    read_id=read_id,
    read_run=lambda bet_id, settings: plan.run() if (plan := read_plan(bet_id)) else None,
    defaults=packaged("hilo"),
    parsers={"rtp": list_of(parse_rtp, MAX_SETTINGS), "rules": list_of(_parse_rule, len(ROUNDINGS))},
    draws=draws,
    draw_options={"cards": 12},
    takes_rtp_option=True,
)
