"""How many skips a ladder takes. A skip is free and draws a fresh card."""

from collections.abc import Iterator
from statistics import fmean

from oddsdb.games.hilo.rules import BUTTONS, RANKS, SKIP_ALLOWANCE
from oddsdb.games.hilo.runs import MAX_CALLS


def ladder_skips(winning_ranks: int) -> Iterator[dict[str, float]]:
    """For 1, 2, ... calls: the skips of a run that gets there, and of any attempt.

    The card drawn for a right call is the next table card, and may offer the call again. That chance is
    the same for every button with this many winning ranks, so the skips before each call are independent.
    """
    buttons = [button for button in BUTTONS if button.winning_ranks == winning_ranks]
    offering = {button.rank for button in buttons}
    fresh = len(offering) / len(RANKS)
    again = fmean(len(offering.intersection(button.wins_on)) / winning_ranks for button in buttons)

    used = [1.0] + [0.0] * SKIP_ALLOWANCE
    expected = per_attempt = 0.0
    for calls in range(1, MAX_CALLS + 1):
        offered = fresh if calls == 1 else again
        searching = 0.0
        for skips, before in enumerate(used):
            used[skips] = before * offered + searching * fresh
            searching = before * (1 - offered) + searching * (1 - fresh)
        expected += (1 - offered) / fresh
        per_attempt += (1 - offered) / fresh * (winning_ranks / len(RANKS)) ** (calls - 1)
        yield {
            "winning_ranks": winning_ranks,
            "calls": calls,
            "expected_skips": expected,
            "expected_skips_per_attempt": per_attempt,
            "skips_suffice_probability": sum(used),
        }
