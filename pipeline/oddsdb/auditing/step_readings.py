"""A log has the steps planned or the steps taken. Read the wrong way, an honest game raises an alarm."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from oddsdb.auditing.catalogue import Catalogue
from oddsdb.auditing.monitor.daily_rows import would_stay_ok
from oddsdb.auditing.tally import Tally
from oddsdb.auditing.verdicts import in_words, tests_of, would_be_ok
from oddsdb.core.errors import OddsError
from oddsdb.runtime.progress import note


def _without_a_stated_reading(catalogue: Catalogue) -> set[tuple[str, str]]:
    """The name and id of each bet whose reading matters, and was not stated for its own game.

    One `--steps` for several of the house's games may be right for only some.
    """
    options = catalogue.options
    runs = {
        (bet.name, bet.bet_id): run
        for bet in catalogue.bets
        if not options.own_steps(bet.name) and (run := bet.run or catalogue.run_of(bet.bet_id))
    }
    ambiguous = {run.name for run in runs.values() if not run.has_one_reading}
    bets = {bet for bet, run in runs.items() if run.name in ambiguous}
    return set() if options.steps and len({name for name, _ in bets}) < 2 else bets


def _is_ok_if_read_otherwise(name: str, tallies: Sequence[Tally], catalogue: Catalogue) -> bool:
    """Whether this name's games with steps are. The others stay as they were read."""
    options = catalogue.options
    runs = {bet.bet_id: catalogue.run_of(bet.bet_id) for bet in catalogue.bets if bet.name == name}
    turned = [
        replace(tally, bet=replace(tally.bet, run=None if tally.bet.run else runs[tally.bet.bet_id]))
        if tally.bet.name == name
        else tally
        for tally in tallies
    ]
    tests = tests_of(turned, options.pool)
    own = {names: each for names, each in tests.items() if names[0] == name and runs[each[0].bet.bet_id]}
    are_ok = would_stay_ok if options.monitor else would_be_ok
    return are_ok(own, tests, options.alpha)


def ask_how_steps_were_logged(result: pl.DataFrame, tallies: Sequence[Tally], catalogue: Catalogue) -> None:
    """Refuses a result whose alarms would be gone under the other reading. Only the user can say which is right."""
    if (result["verdict"] == "ok").all():
        return
    options = catalogue.options
    tests, unstated = tests_of(tallies, options.pool), _without_a_stated_reading(catalogue)
    alarms = [names for names, verdict in zip(tests, result["verdict"], strict=True) if verdict != "ok"]
    in_question = [
        names for names in alarms if any((t.bet.name, t.bet.bet_id) in unstated for t in tests[names])
    ]
    games = dict.fromkeys(name for name, *_ in in_question)
    is_cleared = {name: _is_ok_if_read_otherwise(name, tallies, catalogue) for name in games}
    has_bad_rows = any(tally.impossible_rows or tally.mismatched_rows for tally in tallies)
    all_would_be_ok = in_question == alarms and all(is_cleared.values()) and not has_bad_rows
    read, other = ("taken", "planned") if options.steps == "taken" else ("planned", "taken")
    for name, is_ok in is_cleared.items():
        first = in_words(next(names[:2] for names in in_question if names[0] == name))
        choice = (
            f"Give {options.way_to_say(name, 'planned')} if each row has the cash-out that was fixed before the "
            f"round, or {options.way_to_say(name, 'taken')} if a lost row has the step that lost it."
        )
        if all_would_be_ok:
            raise OddsError(
                f"{first} raises an alarm if its steps were {read}, and none if they were {other}. {choice}"
            )
        then = f"{first} would be ok" if is_ok else "they raise an alarm too"
        note(f"The steps{f' of {name}' * bool(name)} are read as {read}. Read as {other}, {then}. {choice}")
