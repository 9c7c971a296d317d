"""What must be said beside a return of over 100%."""

from fractions import Fraction

from oddsdb.core.bets import Bet

_RISK = Fraction(1, 100)


def player_edge_note(bet: Bet) -> str | None:
    """For a bet that needs perfect play. None unless it favours the player and can lose."""
    if bet.house_edge >= 0 or all(outcome.net_units >= 0 for outcome in bet.outcomes):
        return None
    # These load Numba, which most prices do without.
    from oddsdb.risk.walks.lifetime import bankrolls_around
    from oddsdb.risk.walks.steps import Steps

    _, enough = bankrolls_around(Steps.of(bet), _RISK)
    return (
        f"{bet.bet_id} returns {float(1 - bet.house_edge):.2%}, which is over 100%, but only with perfect play. "
        f"Keeping the chance of ever being ruined to 1% takes a bankroll of about {float(f'{enough:.3g}'):,.0f} stakes."
    )
