"""The chances of one bet's lines, from their probabilities or weights, and whether these are exact."""

from collections.abc import Sequence
from fractions import Fraction
from math import fsum, lcm

from oddsdb.core.bets import Method
from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.table import TakeNote
from oddsdb.paytables.chance_cells import Chance, rounding_room
from oddsdb.paytables.lines import Line
from oddsdb.paytables.options import Options

# However coarse the printed decimals, a sum that misses by more is taken for a mistake.
MAX_ROUNDING = Fraction(1, 100)
# Thousands of unlike odds have a common denominator of millions of digits. Past this one, chances keep 80 decimals.
_LARGEST_DENOMINATOR, _DECIMALS = 10**400, 80

# Each line's chance, what they leave to a lost stake, and whether they are the true ones.
Chances = tuple[list[Fraction], Fraction, Method]


def _figure(value: Fraction) -> str:
    return f"{float(value):.15g}"


def _summable(values: Sequence[Fraction]) -> tuple[list[Fraction], Fraction]:
    """The values and their sum, in time that grows only with their number."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) > _LARGEST_DENOMINATOR:
            common = 10**_DECIMALS
            values = [Fraction(v.numerator * common // v.denominator, common) for v in values]
            break
    return list(values), Fraction(sum(v.numerator * (common // v.denominator) for v in values), common)


def _extreme_return(paid: Sequence[float], limits: Sequence[tuple[float, float]], is_highest: bool) -> float:
    """Every chance starts at its lowest. What is left of 1 goes to the best payouts first, or to the worst."""
    left = 1 - fsum(low for low, _ in limits)
    parts = [payout * low for payout, (low, _) in zip(paid, limits, strict=True)]
    for payout, (low, high) in sorted(zip(paid, limits, strict=True), reverse=is_highest):
        added = max(min(high - low, left), 0)
        parts.append(payout * added)
        left -= added
    return fsum(parts)


def _allowed_returns(lines: Sequence[Line], printed: Sequence[Chance], rest_loses: bool) -> str:
    paid = [float(line.net_units) + 1 for line in lines]
    limits = [chance.limits(room) for chance, room in zip(printed, rounding_room(printed), strict=True)]
    if rest_loses:
        paid, limits = [*paid, 0], [*limits, (0, 1)]
    low, high = (_extreme_return(paid, limits, is_highest) for is_highest in (False, True))
    return f"The rounding allows a return from {low:.4%} to {high:.4%}."


def _counts_contradict(lines: Sequence[Line], chances: Sequence[Fraction]) -> str | None:
    """What the ticket counts say, if they are not in proportion to the chances."""
    counted = [
        (line.count, chance) for line, chance in zip(lines, chances, strict=True) if line.count and chance
    ]
    totals = [float(count / chance) for count, chance in counted]
    if len(counted) < 2 or max(totals) <= min(totals) * (1 + 1e-12):
        return None
    # The longest odds are printed with the most digits.
    tickets = round(min(counted, key=lambda pair: pair[1])[0] / min(chance for _, chance in counted))
    paid = fsum(float((line.count or 0) * (line.net_units + 1)) for line in lines) / tickets
    return (
        f"The ticket counts contradict the odds, so these are rounded. Out of about {tickets:,} tickets the counts "
        f"give a return of {paid:.4%}. Give the true number of tickets with --total-weight for an exact figure."
    )


def _by_probability(lines: Sequence[Line], options: Options, note: TakeNote) -> Chances:
    printed = [line.chance for line in lines if line.chance]
    chances, total = _summable([chance.value for chance in printed])
    if total == 1 or (total < 1 and options.rest_loses):
        reason = _counts_contradict(lines, chances)
        rounded = [line.row for line, chance in zip(lines, printed, strict=True) if chance.looks_rounded]
        if not reason and rounded and total < 1:
            reason = (
                f"The odds are rounded, as in row {rounded[0]}. Ticket counts or fractions would be exact."
            )
        if reason:
            note(f"{reason} {_allowed_returns(lines, printed, total < 1)} The bet is labelled approximate.")
        return chances, 1 - total, "approximate" if reason else "exact"
    if abs(total - 1) <= MAX_ROUNDING and abs(total - 1) < fsum(rounding_room(printed)):
        note(
            f"The probabilities sum to {_figure(total)}, which the rounding of their decimals explains. They are "
            f"scaled to 1, and the bet is labelled approximate. {_allowed_returns(lines, printed, False)} "
            "Fractions or weights would make it exact."
        )
        return [chance / total for chance in chances], Fraction(0), "approximate"
    cure = "If the file holds several bets, split it with --bet-column."
    if total < 1:
        cure = "If all other rounds lose the stake, add --rest-loses."
    raise OddsError(f"The probabilities sum to {_figure(total)}, not 1. {cure}")


def _require_agreement(
    lines: Sequence[Line], chances: Sequence[Fraction], options: Options, note: TakeNote
) -> None:
    """A lottery works out its odds for a print run that may differ a little from the number of tickets given."""
    stated = [
        (line.row, line.chance, chance) for line, chance in zip(lines, chances, strict=True) if line.chance
    ]
    slightly_off = []
    rooms = rounding_room([printed for _, printed, _ in stated])
    for (row, printed, chance), room in zip(stated, rooms, strict=True):
        # Twice the room lets a column be cut off as well as rounded.
        low, high = printed.limits(room, times=2)
        if low * (1 - 1e-12) <= chance <= high * (1 + 1e-12):
            continue
        if options.total_weight and abs(chance - printed.value) <= MAX_ROUNDING * chance:
            slightly_off.append(row)
            continue
        cure = "Choose with --probability-column or --weight-column. For prizes only, give --total-weight."
        if options.total_weight:
            cure = "Check --total-weight, or name the weights with --weight-column to use them alone."
        raise OddsError(
            f"Row {row} has the probability {_figure(printed.value)}, but its weight gives {_figure(chance)}. {cure}"
        )
    if slightly_off:
        note(f"The weights are used. The printed chances are up to 1% off them, as in row {slightly_off[0]}.")


def _by_weight(lines: Sequence[Line], options: Options, note: TakeNote) -> Chances:
    weights, listed = _summable([line.weight or Fraction(0) for line in lines])
    given = options.total_weight or lines[0].out_of
    total = given or listed
    if not total or listed > total:
        raise OddsError(
            f"The weights sum to {_figure(listed)}, which must be above 0 and at most any --total-weight."
        )
    if options.rest_loses and not given and not any(line.chance for line in lines):
        raise OddsError(
            "Weights leave no rest. Give the weight of all outcomes together with --total-weight."
        )
    if listed < total and not options.total_weight and not options.rest_loses:
        raise OddsError(
            f"The weights sum to {_figure(listed)}, and their heading says {_figure(total)}. "
            "If all other rounds lose the stake, add --rest-loses."
        )
    chances = [weight / total for weight in weights]
    _require_agreement(lines, chances, options, note)
    return chances, 1 - listed / total, "exact"


def chances_of(lines: Sequence[Line], options: Options, note: TakeNote) -> Chances:
    """Weights win over printed chances wherever their total is known."""
    if lines[0].weight is None:
        return _by_probability(lines, options, note)
    stated = [line.chance.value for line in lines if line.chance]
    lists_only_prizes = len(stated) == len(lines) and fsum(stated) < 1 - MAX_ROUNDING
    if options.rest_loses and lists_only_prizes and not (options.total_weight or lines[0].out_of):
        return _by_probability(lines, options, note)
    return _by_weight(lines, options, note)
