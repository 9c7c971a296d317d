"""Says what a refused table looks like, and which command takes a table of that kind."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role, listed, words_of
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.tables.table import InputTable

Texts = Sequence[Sequence[str]]

_USUAL_COLUMNS = {
    "paytable": "outcome, probability and multiplier",
    "log": "stake and payout",
    "mix": "bet_id, rounds and stake",
}
_STAKE = re.compile(r"\b(stakes?|wagered|bet (amount|size)|einsatz|nonce|timestamp|played at)\b")
_CHANCE = re.compile(
    r"\b(prob(ability)?|chance|weights?|ways|combinations|frequency|wahrscheinlichkeit|gewicht)\b"
)
_NUMBER = re.compile(r"[-+$€£x]? ?\d[\d.,/ ]*(e-?\d+)? ?[%x€]?|1 in [\d.,]+", re.IGNORECASE)
_COUNT = re.compile(r"(?:[^\W\d]+ ?)?(\d{1,9})(?:[ -]?[^\W\d]+)?")

# The headings that tell a mix, whose rows are totals of many rounds, from a log. Looser ones come second.
ROUNDS = (
    "rounds, number of rounds, round count, rounds played, runden, anzahl runden",
    "spins, hands, hands played, plays, games played, decisions, bet count, number of bets, spiele",
)
TURNOVER = (
    "turnover, umsatz",
    "handle, coin in, wagered, amount wagered, total wagered, staked, total staked, total stake, total stakes, "
    "total bet, gesamteinsatz",
)
MEAN_STAKE = (
    "mean stake, average stake, avg stake, mean bet, average bet, avg bet, average wager, durchschnittseinsatz, "
    "mittlerer einsatz",
)
FLAT_STAKE = ("stake, flat stake, stake per round, einsatz", "bet size, bet amount, wager, bet")


class ReelStripsError(OddsError):
    """Reel strips were given in place of another table."""


def _counts_on(cells: Sequence[str]) -> bool:
    """As 0, 1, 2 or `Pick 3`, `Pick 2` do."""
    found = [_COUNT.fullmatch(cell) for cell in cells]
    numbers = [int(count[1]) for count in found if count]
    return len(numbers) == len(found) and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})


def _is_lookup_table(rows: Texts) -> bool:
    is_whole = all(len(row) == 3 and all(map(str.isdecimal, row)) for row in rows)
    return is_whole and _counts_on([row[0] for row in rows])


def _is_keno_grid(header: Sequence[str], rows: Texts) -> bool:
    return (
        not _NUMBER.fullmatch(header[0]) and _counts_on(header[1:]) and _counts_on([row[0] for row in rows])
    )


def _is_reel_strips(header: Sequence[str], rows: Texts) -> bool:
    """Columns named as reels, or a few symbols that recur in every column."""
    if sum(bool(re.fullmatch(r"(reel|walze|strip|r) ?\d+", words_of(heading))) for heading in header) > 1:
        return True
    reels = [{row[n] for row in rows if n < len(row)} - {""} for n in range(len(header))]
    symbols = [reel for reel in reels if not all(map(_NUMBER.fullmatch, reel))]
    return len(symbols) >= max(3, len(reels) - 1) and all(left & right for left, right in pairwise(symbols))


def _has_no_header(header: Sequence[str], rows: Texts) -> bool:
    """The first row has numbers in just the columns in which the second, if any, has."""
    first, second = (
        [n for n, cell in enumerate(row) if _NUMBER.fullmatch(cell)]
        for row in (header, rows[0] if rows else header)
    )
    return bool(first) and first == second


def looks_like(table: InputTable, wanted: Literal["paytable", "log", "mix"]) -> OddsError | None:
    """The refusal for a table that lacks the wanted columns because it is something else, if that shows."""
    header, rows = table.header, [[str(cell) for cell in row.cells] for row in table.sample()]
    words = " , ".join(map(words_of, header))
    has_stake, has_chance = _STAKE.search(words), _CHANCE.search(words)
    price = "oddsdb price, not audit," if wanted == "log" else "oddsdb price"
    if rows and _is_lookup_table([header, *rows]):
        what = (
            f"a lookup table of id, weight and payout in hundredths. Give it to {price} with --lookup-table."
        )
    elif rows and _is_reel_strips(header, rows):
        return ReelStripsError(
            f"{table} looks like a slot's reel strips. Name the file as `reels` in a slot's TOML file, and give "
            "that to oddsdb price."
        )
    elif rows and _is_keno_grid(header, rows):
        what = f"a keno grid of picks and hits. Give it to {price} with its format, such as --keno 20/80."
    elif _has_no_header(header, rows):
        what = f"a table without a header. Add a first row that names the columns, such as {_USUAL_COLUMNS[wanted]}."
    elif wanted == "paytable" and has_stake and not has_chance:
        what = "a log of played rounds, not a paytable. Give it to oddsdb audit."
    elif wanted == "log" and has_chance and not has_stake:
        what = "a paytable, not a log of played rounds. Give it to oddsdb price."
    elif wanted == "mix" and has_chance and not has_stake:
        what = "a paytable, not a mix of bets. Give it to oddsdb price, or name it in a mix's bet_id column."
    else:
        return None
    return OddsError(f"{table} looks like {what}")


def _counts_many_rounds(rows: Sequence[Row], rounds: int, payout: int) -> bool:
    """In a log such a column numbers the rounds, or counts a few hands, and many rows pay nothing."""
    counts = [int(re.sub(r"[^0-9]", "", str(row.at(rounds)))[:18] or 0) for row in rows]
    steps = [after - before for before, after in pairwise(counts)]
    is_numbering = set(steps) in ({1}, {-1}) or (len(steps) > 10 and (min(steps) >= 0 or max(steps) <= 0))
    paying = sum(bool(re.search("[1-9]", str(row.at(payout)))) for row in rows)
    many = sum(count >= 20 for count in counts)
    return bool(rows) and not is_numbering and min(many, paying) >= len(rows) / 2


def refuse_mix_as_log(table: InputTable, payout: int | None) -> None:
    """`payout` is the log's column of payouts, or None if the table cannot be read as a log."""

    def matching(*tiers: str) -> list[int]:
        return [n for tier in tiers for n in Role("", "", listed(tier)).matches(table.header)]

    if not (rounds := matching(*ROUNDS)) or not matching(*TURNOVER, *MEAN_STAKE, *FLAT_STAKE):
        return
    if payout is None or _counts_many_rounds(table.sample(), rounds[0], payout):
        raise OddsError(
            f"{table} has totals of many rounds in a row, which {table.header[rounds[0]]!r} counts. Give it to "
            "oddsdb hold. If each row is one round, name its columns with --stake-column and --payout-column."
        )
