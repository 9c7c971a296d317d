"""What the reader of a result must know to trust its figures."""

from collections.abc import Callable, Iterator

from oddsdb.core.digits import significant
from oddsdb.core.terms import House
from oddsdb.core.words import first_few
from oddsdb.mixes.pools import Pool, PricedRow
from oddsdb.mixes.reported_rows import ASSUMED_MEANS, ASSUMED_ROUNDS
from oddsdb.mixes.unknown_names import is_blank
from oddsdb.mixes.verdicts import MOST_FAR_ROWS

# Rounding gets a remark if it could move the win by this many deviations.
_NOTICEABLE = 0.05
_NAMED = 8

# Each is said of the games whose rows meet its condition.
_ON_GAMES: dict[str, Callable[[PricedRow], object]] = {
    "The settings still have the blank entry, with an edge of 0%, for {}. Until you fill that in, the theoretical "
    "win is too low and there is no verdict.": lambda row: is_blank(row.bet.game),
    "Only an edge and a deviation are known for {}. The band takes a made-up shape, and an alarm holds for "
    "any shape.": lambda row: row.bet.bet.is_stand_in and not is_blank(row.bet.game),
    "The figures take the usual shares of the bets of {}. An alarm holds for any shares.": lambda row: (
        row.bet.parts
    ),
    "Hours times pace gives the rounds of {}. Both must be a player's, or both a table's. An alarm holds for half to "
    "twice as many rounds.": lambda row: "rounds" in row.reported.estimated,
    "The settings give the mean stake of {}. An alarm holds for half to twice that stake.": (
        lambda row: "mean_stake" in row.reported.estimated
    ),
    "The file has a handle and no rounds for {}. For a band and a verdict, add the rounds, the hours or the mean "
    "stake, or name their column with --column.": lambda row: not row.reported.has_rounds,
    "With no stake known, the theoretical win of {} leaves out rounding and caps in money.": lambda row: (
        not row.reported.has_rounds
        and row.bet.house.changes_payouts
        and not (row.bet.game and row.bet.game.stake)
    ),
}


def _on_terms(whole: Pool, house: House) -> Iterator[str]:
    if house.changes_payouts:
        yield f"Terms: {house}."
    for bet in dict.fromkeys(row.bet for row in whole.rows):
        if bet.game and bet.house != house and not bet.bet.is_stand_in:
            yield f"Terms of {bet.game.name}: {bet.house}."


def _on_games(whole: Pool) -> Iterator[str]:
    for remark, applies in _ON_GAMES.items():
        bets = dict.fromkeys(row.bet for row in whole.rows if applies(row))
        if names := list(dict.fromkeys(bet.game.name if bet.game else bet.bet.bet_id for bet in bets)):
            yield remark.format(first_few(names, _NAMED))


def _on_rounding(whole: Pool) -> Iterator[str]:
    """Only where the house states no rounding, and one could matter."""
    unstated = Pool([row for row in whole.rows if row.bet.house.decimals is None and row.can_be_judged])
    spread = unstated.rounding(1) + sum(
        (staked.most.mean - staked.least.mean) * staked.stake * n for staked, n in unstated.played.items()
    )
    if spread > _NOTICEABLE * unstated.std_dev:
        yield (
            f"The verdicts allow for payouts rounded down or to the nearest at {unstated.rows[0].bet.decimals} "
            "decimals. The other figures take them as not rounded. If you know the house's way, give --decimals and "
            "--rounding."
        )


def _on_the_file(whole: Pool) -> Iterator[str]:
    reports = [row.reported for row in whole.rows]
    if any(report.stakes.std_dev is None for report in reports):
        yield (
            "Turnover over rounds is only a mean stake. The figures take every round at that stake, and uneven "
            "stakes widen the band. Give their deviation in a stake_std_dev column, or --flat-stakes if all were equal."
        )
    if any(row.reported.stakes.is_limit_assumed and row.can_be_judged for row in whole.rows):
        yield (
            f"The verdicts assume that no stake was above {ASSUMED_MEANS:,} times its row's mean stake. Beyond "
            f"{ASSUMED_ROUNDS:,} rounds in a row, that grows with their square root. "
            "Give the true limit with --max-stake."
        )
    if any(report.stakes.std_dev for report in reports):
        yield (
            "Uneven stakes are taken as two stakes with the given mean and deviation, so their percentiles are "
            "approximate."
        )
    if any(report.extra_edge for report in reports):
        yield "The extra edge moves the distribution by its share of the turnover, and keeps its shape."
    for what, missing in (
        ("actual win", sum(report.win is None for report in reports)),
        ("drop", sum(report.drop is None for report in reports)),
    ):
        if 0 < missing < len(reports):
            yield f"The {what} is missing in {missing:,} of {len(reports):,} rows, and so in their totals."


def remarks(whole: Pool, house: House, resolution: float, far_rows: int) -> list[str]:
    said = [*_on_terms(whole, house), *_on_games(whole), *_on_the_file(whole), *_on_rounding(whole)]
    if far_rows == MOST_FAR_ROWS:
        said.append(f"Only {far_rows} of the file's rows that are far out are listed. There may be more.")
    if error := significant(resolution, 2):
        said.append(
            f"Some totals were worked out on a coarser grid, which moves them by about {error:,.15g} in money. They "
            "are labelled approximate. The theoretical win and the deviation use no grid."
        )
    return list(dict.fromkeys(said))
