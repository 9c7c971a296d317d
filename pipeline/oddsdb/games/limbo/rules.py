"""The rule card of limbo.

The player names a target and a number is drawn. It reaches the target with chance rtp / target, and the
bet then pays the target. Targets and drawn numbers are whole hundredths.
"""

from fractions import Fraction

from oddsdb.decimals import decimal_text, percent_text

LOWEST_TARGET, HIGHEST_TARGET = 101, 1_000_000
FEATURED_TARGETS = (101, 110, 150, 198, 200, 300, 500, 1_000, 2_000, 5_000, 10_000, 100_000, 1_000_000)


def id_pattern(rtp: Fraction) -> str:
    """The id of a bet, with `{}` for the target in two decimals."""
    return f"limbo/{decimal_text(rtp)}/{{}}"


def name_pattern(rtp: Fraction) -> str:
    return f"Limbo ×{{}} ({percent_text(rtp)})"
