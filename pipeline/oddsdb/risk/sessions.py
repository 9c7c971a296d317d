"""Where a session of flat stakes ends, with no limit on the bankroll."""

from fractions import Fraction
from math import isqrt

from oddsdb.core.chances import rounded_chance
from oddsdb.risk.totals import Total
from oddsdb.risk.walks.steps import PERCENTILES, Steps


def session_result(steps: Steps, rounds: int) -> dict[str, float | str]:
    """The chance of ending ahead or over three deviations from the mean, and the percentiles of the total."""
    total, mean = Total.of([(steps, rounds)]), rounds * steps.mean
    # Exact where the square root is rational, which is the only way for a total to lie on the band's edge.
    top, bottom = (9 * rounds * steps.variance).as_integer_ratio()
    band = Fraction(isqrt(top * bottom * 10**60), bottom * 10**30)
    outside = total.below(mean - band) + total.above(mean + band)
    return {
        "ahead_probability": rounded_chance(total.above(0), 12),
        "outside_band_probability": rounded_chance(outside, 10),
        **{f"net_p{percent:02d}_units": total.percentile(percent / 100) for percent in PERCENTILES},
        "method": total.method,
    }
