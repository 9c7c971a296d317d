"""Hi-lo: call the next card higher or lower."""

from collections.abc import Iterator

from oddsdb.bets import Bet, win_or_lose
from oddsdb.games.hilo.rules import BUTTONS, ROUNDINGS, Pricing, chance
from oddsdb.intake.values import list_of, parse_rtp
from oddsdb.stage import Settings, Stage, Table

MAX_SETTINGS = 100


def bets(settings: Settings) -> Iterator[Bet | Table]:
    rows = []
    for pricing in (Pricing(rounding, rtp) for rounding in ROUNDINGS for rtp in settings["rtp"]):
        for button in BUTTONS:
            calls = [button.winning_ranks]
            bet = Bet(
                pricing.bet_id(button.card, button.name),
                pricing.bet_name(f"{button.name.replace('_', ' ')} on {button.card}"),
                win_or_lose(chance(calls), pricing.payout(calls), "right", "wrong"),
            )
            yield bet
            rows.append(
                {
                    "bet_id": bet.bet_id,
                    "rounding": pricing.rounding,
                    "rtp": pricing.rtp,
                    "card_rank": button.rank,
                    "card": button.card,
                    "button": button.name,
                    "winning_ranks": button.winning_ranks,
                    "step_multiplier": pricing.step(button.winning_ranks),
                    "payout_multiplier": pricing.payout(calls),
                }
            )
    yield Table("hilo_buttons", rows)


STAGES = (
    Stage(
        name="hilo",
        summary="Hi-lo: every button under both rounding rules",
        bets=bets,
        options={"rtp": list_of(parse_rtp, MAX_SETTINGS)},
    ),
)
