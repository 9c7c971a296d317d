"""What a casino game pays: the lines of its paytable, under a user's overrides.

An override names a line (`straight_up`), one bet that has a single line (`american/red`), or one line of
one bet (`field/field_12`). The narrowest name wins. A refund, such as what a tie gives back, is no prize:
the name of a bet never stands for it.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from oddsdb.core.errors import OddsError, at, unknown
from oddsdb.core.wagers import Pays
from oddsdb.core.words import snake_case
from oddsdb.intake.values.payouts import parse_payout, payout_text


def _spelled(line: str) -> str:
    return snake_case(re.sub(r"\s*/\s*", "/", line))


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        name = prefix + _spelled(key)
        if isinstance(value, dict):
            yield from _flat(value, f"{name}/")
        else:
            yield name, value


def parse_lines(payouts: Mapping[str, Any]) -> dict[str, Fraction]:
    """The net units of each line of a paytable."""
    return {line: parse_payout(payout) for line, payout in _flat(payouts)}


@dataclass(frozen=True)
class Paytable:
    game: str
    lines: Mapping[str, Fraction]
    overrides: Mapping[str, str]
    # As on a keno card, which lists only the catches that pay.
    unlisted_lines_lose: bool = False
    refunds: Collection[str] = ()

    def of(self, path: str) -> Pays:
        """The payouts of one bet."""

        @cache
        def pays(asked: str) -> Fraction:
            line = _spelled(asked)
            whole_bet = () if line in self.refunds else (path,)
            for name in (f"{path}/{line}", *whole_bet, line):
                if name in self.overrides:
                    return parse_payout(self.overrides[name])
            if line not in self.lines and not self.unlisted_lines_lose:
                raise OddsError(
                    f"{self.game}/{path} is paid by the line {line!r}, which its paytable lacks. "
                    f'Add it, like {line} = "4 to 1", or "lose" if it pays nothing.'
                )
            return self.lines.get(line, Fraction(-1))

        return pays


def parse_overrides(game: str, value: Any) -> dict[str, str]:
    """A `[<game>.payouts]` table, with its names and payouts in their one spelling."""
    if not isinstance(value, dict | None):
        raise OddsError(f'It is a table. Write [{game}.payouts], and below it lines like name = "35 to 1".')
    overrides = {}
    for given, payout in _flat(value or {}):
        name = given.removeprefix(f"{game}/")
        if name in overrides:
            raise OddsError(f"{name!r} is given twice. Keep one.")
        with at(name[:80]):
            overrides[name] = payout_text(parse_payout(payout))
    return overrides


def require_real(
    names: Iterable[str], lines_by_bet: Mapping[str, set[str]], refunds: Collection[str] = ()
) -> None:
    """Refuses an override that would change no bet."""
    lines = set().union(*lines_by_bet.values())
    real = lines | {f"{path}/{line}" for path, own in lines_by_bet.items() for line in own}
    for name in names:
        if len(own := lines_by_bet.get(name, set()).difference(refunds)) > 1:
            choices = ", ".join(f"{name}/{line}" for line in sorted(own)[:4])
            raise OddsError(f"The bet {name!r} has {len(own)} payouts. Name one of them, such as {choices}.")
        if name not in real and not own:
            raise unknown("bet or payout", name, [*sorted(lines), *sorted(lines_by_bet.keys() - lines)])


def require_refunds_within_stake(overrides: Mapping[str, str], refunds: Collection[str]) -> None:
    """Half the stake back is easily written "1 to 2", which would turn a tie into a win."""
    for name, payout in overrides.items():
        if name.rpartition("/")[2] in refunds and parse_payout(payout) > 0:
            raise OddsError(
                f"{name} would give back more than the stake. Write the share that comes back, like "
                '"0.5 for 1", or "push" for all of it.'
            )
