"""Whether a log has the steps that were planned or those that were taken. Only the user can say."""

from dataclasses import replace

import polars as pl

from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.tally import Tally
from oddsdb.auditing.verdicts import survival_verdicts
from oddsdb.core.errors import OddsError
from oddsdb.intake.values.typed import shown
from oddsdb.runtime.progress import Progress

_CHOICE = (
    "Give --steps planned if each row has the cash-out that was fixed before the round, or --steps taken if a lost "
    "row has the step that lost it."
)


def parse_steps(value: object) -> str | None:
    if (word := None if value is None else str(value).strip().lower()) not in (None, "planned", "taken"):
        raise OddsError(f"--steps {shown(value)} must be planned or taken.")
    return word


def require_steps(catalogue: Catalogue) -> None:
    """For `--steps taken`."""
    if not any(bet.run for bet in catalogue.bets):
        raise OddsError(
            f"--steps taken is for the ids of {', '.join(sorted(catalogue.games_with_steps))}, and the log has "
            f"none. {catalogue.bets[0].bet_id} is fixed before its round, so leave out --steps."
        )


def require_ids_of_rows(catalogue: Catalogue, bet_id: str) -> None:
    """For `--steps taken`, where one id stands for all rows."""
    if (run := catalogue.run_of(bet_id)) and not run.has_one_reading:
        raise OddsError(
            f"--steps taken needs each round's own last step, and --bet gives all rounds that of {bet_id}. "
            "Take it from a column with --bet-template, or give --steps planned."
        )


def ask_if_it_decides(
    planned: pl.DataFrame, tally: Tally, catalogue: Catalogue, *, pool: bool, alpha: float, progress: Progress
) -> None:
    """Refuses a result whose alarm would be gone if the log had the steps taken."""
    alarming = set(planned.filter(pl.col("verdict") != "ok").to_series())
    if not alarming:
        return
    bets = [replace(bet, run=catalogue.run_of(bet.bet_id)) for bet in catalogue.bets]
    open_runs = {bet.run.name for bet in bets if bet.run and not bet.run.has_one_reading}
    doubted = {bet.game if pool else bet.bet_id for bet in bets if bet.run and bet.run.name in open_runs}
    if not alarming & doubted:
        return
    first = min(alarming & doubted)
    if set(survival_verdicts(tally, bets, pool=pool, alpha=alpha).values()) != {"ok"}:
        progress.note(f"The steps are read as planned. Read as taken, they raise an alarm too. {_CHOICE}")
    elif alarming - doubted or tally.impossible.total() or tally.mismatched.total():
        progress.note(f"The steps are read as planned. Read as taken, {first} would be ok. {_CHOICE}")
    else:
        raise OddsError(
            f"{first} raises an alarm if its steps were planned, and none if they were taken. {_CHOICE}"
        )
