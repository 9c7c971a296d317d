"""Makes bets of a paytable's lines."""

import re
from collections import Counter
from fractions import Fraction
from statistics import median

from oddsdb.core.bets import Bet, Method, Outcome
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.jackpots import EMPTY, Jackpot, share_name
from oddsdb.core.words import counted
from oddsdb.equipment.drums import parse_format
from oddsdb.equipment.own_game import OwnGame, id_part
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.sources import Source
from oddsdb.intake.tables.table import TakeNote
from oddsdb.intake.values.numbers import plain_text
from oddsdb.paytables.chances import chances_of
from oddsdb.paytables.columns import roles
from oddsdb.paytables.keno import keno_outcomes, read_keno
from oddsdb.paytables.lines import Line, Lines, Paid, read_lines
from oddsdb.paytables.options import Options
from oddsdb.paytables.plinko import plinko_outcomes, read_plinko
from oddsdb.paytables.returns import is_usual, return_to_check

MAX_BETS = 1_000


def _prize_name(line: Line) -> str:
    return share_name(line.jackpot_share) if line.jackpot_share else f"x{decimal_text(1 + line.net_units)}"


def _outcome_names(lines: list[Line]) -> list[str]:
    names = [line.name or _prize_name(line) for line in lines]
    taken: Counter[str] = Counter()
    for place, name in enumerate(names):
        while taken[names[place]]:
            taken[name] += 1
            names[place] = f"{name} ({taken[name]})"
        taken[names[place]] += 1
    return names


def _listed(lines: list[Line], options: Options, note: TakeNote) -> tuple[Paid, Method]:
    chances, rest, method = chances_of(lines, options, note)
    if impossible := [line.row for line, chance in zip(lines, chances, strict=True) if not chance]:
        note(f"A chance of 0 adds nothing, as in row {', '.join(map(str, impossible[:10]))}.")
    repeated = [name for name, count in Counter(line.name for line in lines).items() if name and count > 1]
    if repeated and lines[0].weight is not None and not options.bet_columns:
        note(f"{repeated[0]!r} is listed more than once. If the file holds several bets, use --bet-column.")
    lines, chances = [*lines, Line(0, (), "rest")], [*chances, rest]
    named = zip(_outcome_names(lines), chances, lines, strict=True)
    paid = [(Outcome(name, chance, line.net_units), line) for name, chance, line in named if chance]
    if all(line.net_units >= 0 for _, line in paid):
        note(
            "No outcome loses anything. Check that the losing rounds are listed, and that 0 does not mean a loss."
        )
    return paid, method


def _outcomes(lines: list[Line], options: Options, note: TakeNote) -> tuple[Paid, Method]:
    if options.keno:
        return keno_outcomes(lines, parse_format(options.keno)), "exact"
    return (plinko_outcomes(lines, note), "exact") if options.plinko else _listed(lines, options, note)


def _jackpot(paid: Paid, amount: Fraction, stake: Fraction) -> Jackpot | None:
    """None unless one of these outcomes wins a share of it."""
    if not (won := {outcome: line.jackpot_share for outcome, line in paid if line.jackpot_share}):
        return None
    keeps_stake = all(outcome.net_units == share * amount / stake for outcome, share in won.items())
    return Jackpot({outcome.name: share for outcome, share in won.items()}, amount, stake, keeps_stake)


def _read(source: Source, options: Options, note: TakeNote) -> Lines:
    if options.keno:
        return read_keno(source, options, note)
    if options.plinko:
        return read_plinko(source, options, note)
    table = open_table(source, roles(options), options.sheet)
    if options.skip_rows and (missing := set(options.skip_rows) - {row.number for row in table.rows()}):
        raise OddsError(f"{table} has no row {min(missing)} below its header. Correct --skip-row.")
    return read_lines(table, options, note)


def _grouped(lines: list[Line], by_picks: bool) -> dict[tuple[str, ...], list[Line]]:
    """By the bet's labels as first written. Letter case, spacing and a closing full stop do not part two bets."""
    first: dict[tuple[str, ...], tuple[str, ...]] = {}
    groups: dict[tuple[str, ...], list[Line]] = {}
    for line in lines:
        labels = (*line.bet, str(line.picks)) if by_picks else line.bet
        key = tuple(re.sub(r"[\s_]+|\.$", "", plain_text(label).casefold()) for label in labels)
        groups.setdefault(first.setdefault(key, labels), []).append(line)
    return groups


def _with_headings(labels: tuple[str, ...], headings: tuple[str, ...]) -> list[str]:
    """Each label behind its column's name. A lone label that is a word needs none.

    >>> _with_headings(("1", "3"), ("mines", "picks")), _with_headings(("low",), ("risk",))
    (['mines 1', 'picks 3'], ['low'])
    >>> _with_headings(("8 rows", "low"), ("Rows", "risk_level"))
    ['8 rows', 'risk level low']
    """
    if not headings or (len(labels) == 1 and _is_telling(labels[0])):
        return list(labels)
    names = (heading.replace("_", " ").rstrip(":") for heading in headings)
    return [
        label if not label or name.casefold() in label.casefold().split() else f"{name} {label}".strip()
        for name, label in zip(names, labels, strict=True)
    ]


def _is_telling(label: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", label)) and label.casefold() not in ("yes", "no", "true", "false")


def _bet_name(title: str, words: str) -> str:
    """
    >>> _bet_name("wheel", "low"), _bet_name("mines", "mines 1, picks 3"), _bet_name("coin", "")
    ('wheel: low', 'mines 1, picks 3', 'coin')
    """
    if re.match(rf"{re.escape(title)} \d", words, re.IGNORECASE):
        return words
    return f"{title}: {words}" if words else title


def paytable_game(path: Source, title: str, game: str, options: Options) -> OwnGame:
    notes: list[str] = []
    keno = parse_format(options.keno) if options.keno else None
    table, lines, stake = _read(path, options, notes.append)
    groups = _grouped(lines, by_picks=bool(keno))
    if len(groups) > MAX_BETS:
        raise OddsError(f"{table} splits into {len(groups):,} bets, and the limit is {MAX_BETS:,}.")
    bets: dict[str, Bet] = {}
    for labels, own in groups.items():
        picks = [counted(own[0].picks, "pick")] if keno else []
        words = ", ".join(_with_headings(labels[:-1] if keno else labels, own[0].bet_headings) + picks)
        where = f"{table}, bet {words!r}" if words else str(table)
        said: list[str] = []
        with at(where):
            paid, method = _outcomes(own, options, said.append)
        notes += [f"{where}: {text}" for text in said]
        plain = bet_id = "/".join([game, *map(id_part, labels or ["main"])])
        # Names that differ only in their signs, such as A+ and A-, are still two bets.
        for number in range(2, len(bets) + 2):
            if bet_id not in bets:
                break
            bet_id = f"{plain}_{number}"
        jackpot = _jackpot(paid, options.jackpot or Fraction(0), options.jackpot_stake(stake.amount))
        bets[bet_id] = Bet(
            bet_id,
            _bet_name(title, words) + (EMPTY if jackpot and not jackpot.amount else ""),
            tuple(outcome for outcome, _ in paid),
            method=method,
            method_reason=None if method == "exact" else "The chances in its file are rounded.",
            rules=keno.rules if keno else None,
            wager=bet_id.partition("/")[2] if labels else None,
            wager_label=words[:1].upper() + words[1:] or None,
            jackpot=jackpot,
        )
    if stake.is_unsure and not is_usual(returned := median(map(return_to_check, bets.values()))):
        raise OddsError(
            f"{table} would return {returned:,.1%} if its prizes were for the stake of {decimal_text(stake.amount)}. "
            "Give the stake that they are for with --prizes-for, in whole units: 25 cents are 0.25."
        )
    return OwnGame(title, tuple(bets.values()), tuple(notes))
