"""Whether a return is one that a real game could have. It is the last net under every misread file."""

from math import fsum

from oddsdb.core.bets import Bet

LOWEST, HIGHEST = 0.2, 1.5

_TOO_LOW = (
    "prizes that are missing or are in another unit, net payouts read as including the stake (--pays to-one), "
    "percentages without their sign, or a --prizes-for that is too high"
)
_TOO_HIGH = (
    "losing rounds that are not listed (--rest-loses, --total-weight), prizes in money (--prizes-for), "
    "payouts that already include the stake (--pays for-one), or a total read as an outcome (--skip-row)"
)
IN_A_SLOT = (
    "pays in coins taken for pays per total bet (line_bets), "
    "reels and lines that are incomplete, or the price of a purchase"
)
IN_A_LOOKUP_TABLE = (
    "payouts that are not in hundredths of the stake, rounds that are missing, "
    "or the table of a bought feature, which costs more than one stake"
)


def return_of(bet: Bet) -> float:
    return 1 + fsum(float(outcome.probability) * float(outcome.net_units) for outcome in bet.outcomes)


def return_to_check(bet: Bet) -> float:
    """A meter can be empty or huge in a table that is read correctly, so neither makes a return unusual."""
    if not bet.jackpot:
        return return_of(bet)
    fixed = (outcome for outcome in bet.outcomes if outcome.name not in bet.jackpot.shares)
    base = fsum(float(outcome.probability) * float(1 + outcome.net_units) for outcome in fixed)
    return max(base, min(return_of(bet), HIGHEST) if bet.jackpot.amount else LOWEST)


def is_usual(returned: float) -> bool:
    return LOWEST <= returned <= HIGHEST


def odd_return_notes(returns: dict[str, float], causes: str | None = None) -> list[str]:
    """One note for the bets that return too little, and one for those that return too much.

    `returns` is by id. Without `causes`, the notes name those that are likely in a paytable.
    """
    notes = []
    for is_low, in_a_paytable in ((True, _TOO_LOW), (False, _TOO_HIGH)):
        odd = [bet_id for bet_id, r in returns.items() if (r < LOWEST if is_low else r > HIGHEST)]
        if odd:
            more = f" (and {len(odd) - 1:,} more)" if len(odd) > 1 else ""
            notes.append(
                f"{odd[0]}{more} returns {returns[odd[0]]:,.1%}, which is unusually {'low' if is_low else 'high'}. "
                f"Likely causes are {causes or in_a_paytable}."
            )
    return notes
