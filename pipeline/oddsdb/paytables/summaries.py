"""Finds a paytable's summary rows by their numbers, whatever their label and wherever they stand.

A summary's chance or weight is that of a set of other rows: those above it, those below, or all the winning ones.
That alone proves nothing, since half of many games is one losing row. So its payout or its name must show it too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate, groupby
from math import isclose
from typing import Literal, NamedTuple

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import words_of
from oddsdb.intake.tables.rows import RowKind, is_total
from oddsdb.intake.tables.table import InputTable, TakeNote

_OUTCOME_WORDS = ("push", "tie", "draw", "stake back", "money back", "unentschieden")
# A sum of printed chances may miss by this share, through their rounding.
_ROUNDED_SUM = 0.01
# The largest share by which a summary's figure is taken to be rounded. A whole number is more likely a true payout.
_MOST_ROUNDED, _MOST_ROUNDED_WHOLE = 0.06, 0.006


@dataclass(frozen=True)
class Figures:
    """What one row says, as far as it can be read. `payout` is the number as printed."""

    row: int
    bet: tuple[str, ...]
    name: str
    amount: float | None
    payout: float | None
    loses: bool
    has_no_payout: bool
    label: Literal["total", "average"] | None


class Sums(NamedTuple):
    rows: int = 0
    amount: float = 0
    payouts: float = 0
    paid: float = 0
    losing_rows: int = 0

    def plus(self, row: Figures, sign: int = 1) -> "Sums":
        amount, payout = sign * (row.amount or 0), row.payout or 0
        return Sums(
            self.rows + sign,
            self.amount + amount,
            self.payouts + sign * payout,
            self.paid + amount * payout,
            self.losing_rows + sign * row.loses,
        )


@dataclass(frozen=True)
class TableFacts:
    table: InputTable
    has_weights: bool
    # The chance or weight of all outcomes, where the rows need not add up to it.
    whole: float | None
    # The stakes that the payouts could be for.
    stakes: Sequence[float]
    # The rows that the user has called outcomes.
    outcome_rows: Sequence[int]
    note: TakeNote

    def adds_up(self, row: Figures, others: Sums, loosely: bool = False) -> bool:
        room = 1e-12 if self.has_weights and not loosely else _ROUNDED_SUM
        return bool(row.amount and others.rows) and isclose(row.amount or 0, others.amount, rel_tol=room)


def _sum_of(rows: Iterable[Figures]) -> Sums:
    return reduce(Sums.plus, rows, Sums())


def _prints_as(value: float, printed: float) -> bool:
    """Whether `value` could have been rounded to `printed`."""
    decimals = next((n for n in range(9) if round(printed, n) == printed), 9)
    half_a_digit = 0.5 / 10**decimals + abs(value) * 1e-9
    most = abs(value) * (_MOST_ROUNDED if decimals else _MOST_ROUNDED_WHOLE)
    return abs(value - printed) <= min(half_a_digit, most)


def _summarises(row: Figures, others: Sums, facts: TableFacts, is_whole_table: bool) -> bool:
    """Whether its payout is the sum or the mean of theirs, or for a whole table also their return or edge."""
    if row.payout is None or row.loses or others.amount <= 0 or words_of(row.name) in _OUTCOME_WORDS:
        return False
    means = [others.paid / others.amount, *([others.paid / facts.whole] if facts.whole else [])]
    figures = [others.payouts, others.paid, *means]
    if is_whole_table:
        returns = [mean / stake for mean in means for stake in facts.stakes]
        percentages, edges = [100 * r for r in returns], [1 - r for r in returns]
        figures += [others.payouts / others.rows, *returns, *percentages, *edges]
    return any(_prints_as(figure, row.payout) for figure in figures)


def _is_named_like_a_total(name: str) -> bool:
    """`Total wins` is, and the dice's `Total 4` is not."""
    words = words_of(name).split()
    return any(map(is_total, words)) and not any(map(str.isdigit, words))


def _without_labelled(rows: Sequence[Figures], facts: TableFacts) -> list[Figures]:
    """The rows that are not labelled Total or Average. The numbers of the others must bear their labels out."""
    plain = [row for row in rows if not row.label or row.row in facts.outcome_rows]
    if len(plain) == len(rows):
        return plain
    kept, above, since = {row.row for row in plain}, Sums(), Sums()
    last_bet = None
    blocks = [list(block) for _, block in groupby(rows, key=lambda row: row.row in kept)]
    whole_table = [_sum_of(plain), _sum_of(row for row in plain if not row.loses)]
    for block, following in zip(blocks, [*blocks[1:], []], strict=True):
        if block[0].row in kept:
            since, last_bet = _sum_of(block), block[-1].bet
            above = reduce(Sums.plus, block, above)
            continue
        for row in block:
            is_whole = row.amount in (None, facts.whole) or (row.amount == 1 and not facts.has_weights)
            sets = (since, above, _sum_of(following), *whole_table)
            if row.label == "average":
                # As in Poor, Average, Good, or where the chances reach 1 only with it.
                is_among_outcomes = bool(following) and following[0].bet == row.bet == last_bet
                is_needed = not facts.has_weights and isclose(whole_table[0].amount + (row.amount or 0), 1)
                is_borne_out = any(_averages(row, others) for others in sets)
                has_figures = row.amount is not None and not row.has_no_payout
                if has_figures and (is_among_outcomes or is_needed or not is_borne_out):
                    raise _question(row, facts, "is labelled like an average or a statistic")
            elif not is_whole and not any(facts.adds_up(row, others, loosely=True) for others in sets):
                raise OddsError(
                    f"{facts.table.place(row.row)} is labelled as a total, but the rows above add up to "
                    f"{since.amount:.10g}, not {row.amount:.10g}. Correct or remove it; --total-weight gives the "
                    f"weight of all outcomes, and --outcome-row {row.row} makes it an outcome."
                )
    return plain


def _sets(rows: Sequence[Figures]) -> Iterator[tuple[Figures, list[Sums], list[Sums]]]:
    """Each row with the sets that it might sum: all the rest of its bet or the file, and then smaller ones."""
    everything, above, last_bet = _sum_of(rows), Sums(), Sums()
    for _, group in groupby(rows, key=lambda row: row.bet):
        own = list(group)
        bet, winners, since = _sum_of(own), _sum_of(row for row in own if not row.loses), Sums()
        for row in own:
            other_winners = winners if row.loses else winners.plus(row, -1)
            parts = [since if since.rows else last_bet, above, other_winners]
            if not since.rows:
                # A first row may head the next few.
                parts += accumulate(own[1:], Sums.plus, initial=Sums())
            yield row, [bet.plus(row, -1), everything.plus(row, -1)], parts
            since, above = since.plus(row), above.plus(row)
        last_bet = bet


@dataclass(frozen=True)
class _Suspect:
    """A row whose chance or weight is the sum of others: of all the rest (`wholes`), or of some of them."""

    row: Figures
    wholes: list[Sums]
    summed: list[Sums]
    other_losses: int

    def is_betrayed_by_its_payout(self, facts: TableFacts) -> bool:
        if self.row.loses:
            # A game lists its loss once, so a second one with a dash or the weight of all wins is no outcome.
            sums_the_wins = any(not others.losing_rows for others in self.summed)
            return self.other_losses == 1 and (self.row.payout is None or sums_the_wins)
        is_unreadable = self.row.payout is None
        return is_unreadable or any(_summarises(self.row, o, facts, o in self.wholes) for o in self.summed)

    def is_worth_a_note(self) -> bool:
        """It is usual for the one losing row to be half of a game, and for nothing else."""
        return any(others.rows > 2 and (others.losing_rows or not self.row.loses) for others in self.wholes)


def _suspects(rows: Sequence[Figures], facts: TableFacts) -> Iterator[_Suspect]:
    for row, rests, parts in _sets(rows):
        wholes = [others for others in rests if others.rows > 1 and facts.adds_up(row, others)]
        summed = wholes + [others for others in parts if others.rows > 1 and facts.adds_up(row, others)]
        bet = rests[0].plus(row)
        # Chances that reach 1 with a losing row among them have no room for a summary.
        is_complete = not facts.has_weights and bet.losing_rows and isclose(bet.amount, 1, rel_tol=1e-3)
        if summed and not is_complete and row.row not in facts.outcome_rows:
            yield _Suspect(row, wholes, summed, rests[0].losing_rows)


def _averages(row: Figures, others: Sums) -> bool:
    """Whether its payout is a mean of the others', and its weight their mean or their sum."""
    if not others.rows or row.amount is None or row.payout is None:
        return False
    means = (others.payouts / others.rows, others.paid / (others.amount or 1))
    has_weight = _prints_as(others.amount / others.rows, row.amount) or _prints_as(others.amount, row.amount)
    return has_weight and any(_prints_as(mean, row.payout) for mean in means)


def _is_unlabelled_average(row: Figures, others: Sequence[Figures]) -> bool:
    """Few rows, equal weights, and a weight that is their sum prove nothing."""
    amounts = [other.amount or 0 for other in others]
    is_telling = len(others) > 2 and len(set(amounts)) > 1 and 0 < (row.amount or 0) < max(amounts)
    return is_telling and bool(row.payout) and _averages(row, _sum_of(others))


def _question(row: Figures, facts: TableFacts, finding: str = "adds up other rows") -> OddsError:
    return OddsError(
        f"{facts.table.place(row.row)} {finding}, and could be a total or an outcome. "
        f"Say which with --skip-row {row.row} or --outcome-row {row.row}."
    )


def without_summaries(rows: Sequence[Figures], facts: TableFacts) -> set[int]:
    """The numbers of the outcome rows. A summary is left out with a note, or refused if it could be an outcome."""
    plain, left_out = _without_labelled(rows, facts), set()
    unnamed = [row for row in plain if not row.name]
    like_totals = [row for row in plain if _is_named_like_a_total(row.name)]
    for suspect in _suspects(plain, facts):
        row, place = suspect.row, facts.table.place(suspect.row.row)
        # An empty payout could also be the game's loss, unless that is listed elsewhere or need not be.
        needs_no_loss = facts.whole or suspect.other_losses or (not row.name and row is plain[-1])
        if row.has_no_payout and needs_no_loss:
            left_out.add(row.row)
        elif [row] in (unnamed, like_totals) or suspect.is_betrayed_by_its_payout(facts):
            raise _question(row, facts)
        elif suspect.is_worth_a_note():
            facts.note(
                f"{place} is as likely as all other rows together, and is read as an outcome. "
                f"If it is a total, add --skip-row {row.row}."
            )
    kept = [row for row in plain if row.row not in left_out]
    for row, others in ((kept[0], kept[1:]), (kept[-1], kept[:-1])) if kept else ():
        if row.row not in facts.outcome_rows and _is_unlabelled_average(row, others):
            raise _question(row, facts)
    outcomes = {row.row for row in kept}
    if summaries := [row.row for row in rows if row.row not in outcomes]:
        facts.note(facts.table.skipped_note(RowKind.SUMMARY, summaries, len(summaries)))
    return outcomes
