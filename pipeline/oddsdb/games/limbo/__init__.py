"""Limbo: the player names a target, and wins it if the drawn multiplier reaches it, with the chance rtp / target."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from oddsdb.core.bets import BetFrames
from oddsdb.core.game import Game, Offer, Settings, Table
from oddsdb.equipment.packaged import packaged
from oddsdb.equipment.targets import LOWEST_TARGET, MULTIPLIERS, Targets, patterns, target_player
from oddsdb.games.limbo.seeds import draws, pays_drawn, replays
from oddsdb.intake.values.typed import list_of, parse_rtp

MAX_SETTINGS = 12
# In hundredths. Higher targets are priced on demand.
HIGHEST_BUILT = 1_000_000
TARGETS = Targets(
    "limbo",
    featured=(101, 110, 150, 198, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 100_000, 1_000_000),
    rules="The bet pays its target if the drawn multiplier is at least that. "
    "The chance is the RTP divided by the target.",
)


def _all_targets(rtp: Fraction) -> Iterator[BetFrames | Table]:
    """At one setting, as frames of integers."""
    import polars as pl

    id_pattern, name_pattern = patterns("limbo", rtp)
    target = pl.col("target_hundredths")
    text = pl.format("{}.{}", target // 100, (target % 100).cast(pl.String).str.zfill(2))
    targets = (
        pl.select(target_hundredths=pl.int_range(LOWEST_TARGET, HIGHEST_BUILT + 1))
        .with_columns(text=text)
        .with_columns(
            bet_id=pl.format(id_pattern, "text"),
            bet_name=pl.format(name_pattern, "text"),
            wager=pl.format("x{}", "text"),
            is_featured=target.is_in(TARGETS.featured),
        )
    )

    # rtp / target is `winning` out of `cases`. Each target has two rows: its win, then its loss.
    winning, cases = 100 * rtp.numerator, target * rtp.denominator
    row = pl.int_range(2 * targets.height)
    wins = pl.col("wins")
    outcomes = pl.select(bet=row // 2, wins=row % 2 == 0, target_hundredths=LOWEST_TARGET + row // 2).select(
        "bet",
        outcome=pl.when(wins).then(pl.lit("win")).otherwise(pl.lit("lose")),
        probability_numerator=pl.when(wins).then(winning).otherwise(cases - winning),
        probability_denominator=cases,
        net_numerator=pl.when(wins).then(target - 100).otherwise(-1),
        net_denominator=pl.when(wins).then(100).otherwise(1),
    )
    listed = targets.select("bet_id", "bet_name", "is_featured", "wager")
    yield BetFrames("limbo", listed, outcomes, rtp=rtp, rules=TARGETS.rules)
    yield Table(
        "limbo_settings", [{"rtp": rtp, "rtp_numerator": rtp.numerator, "rtp_denominator": rtp.denominator}]
    )


def bets(settings: Settings) -> Iterator[BetFrames | Table]:
    for rtp in settings["rtp"]:
        yield from _all_targets(rtp)


def read_id(bet_id: str, settings: Settings) -> Offer | None:
    if not (found := TARGETS.read(bet_id)):
        return None
    return Offer(TARGETS.bet(*found), target_player(*found), replays(*found), partial(pays_drawn, found[1]))


GAME = Game(
    name="limbo",
    summary="Limbo: all 999,900 targets from 1.01 to 10000.00",
    family="originals",
    bets=bets,
    read_id=read_id,
    draws=lambda options: draws(parse_rtp(options["rtp"])),
    draw_options={"rtp": "0.99"},
    results=MULTIPLIERS,
    result_column="drawn_multiplier",
    defaults=packaged("limbo"),
    parsers={"rtp": list_of(parse_rtp, MAX_SETTINGS)},
    is_large=True,
)
