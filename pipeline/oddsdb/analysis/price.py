"""Prices bets side by side, with no build: ids and files, at any stakes, and with settings changed."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import zip_longest
from typing import Any

import polars as pl

from oddsdb.core.bets import Bet
from oddsdb.core.digits import significant
from oddsdb.core.errors import OddsError
from oddsdb.equipment.own_game import OwnGame
from oddsdb.games.own_games.files import game_name, is_slot
from oddsdb.intake.tables.sources import Source
from oddsdb.intake.values.typed import Number, parse_rtp, several
from oddsdb.paytables.options import Options, PlayedStakes
from oddsdb.paytables.returns import IN_A_LOOKUP_TABLE, odd_return_notes
from oddsdb.pricing.jackpots import (
    JackpotFigures,
    at_stake,
    jackpot_figures,
    parse_funding,
    stake_of,
)
from oddsdb.pricing.metrics import bet_metrics
from oddsdb.pricing.paid_bets import (
    TERMS_COLUMNS,
    PricedBet,
    as_paid,
    credited_metrics,
    player_edge_notes,
    terms_row,
)
from oddsdb.pricing.resolver import Resolver, played_at, resolving, tell
from oddsdb.pricing.sources import Bets, BetSource, bet_sources
from oddsdb.runtime.paths import StrPath, user_path
from oddsdb.runtime.progress import SILENT, Progress, note, with_notes
from oddsdb.warehouse.settings.overrides import Given, Overrides, parse_overrides

MAX_ROWS = 20_000
# An edge and a deviation do not give these.
_OF_THE_PAYOUTS = (
    "hit_probability",
    "win_probability",
    "skewness",
    "top_payout_multiplier",
    "top_payout_probability",
)
_JACKPOT = ("jackpot", "break_even_jackpot", "base_return", "jackpot_return")
_LONG_RUN = ("long_run_return", "mean_jackpot", "rounds_between_hits", "rounds_between_full_hits")


@dataclass(frozen=True)
class _Case:
    """The settings as they are, or as `--set` changes them. Without `--set` the one case has no name."""

    name: str | None
    resolver: Resolver
    played: PlayedStakes

    def stakes(self, source: BetSource) -> Sequence[Fraction | None]:
        """The one stake is None if nobody gave any."""
        return self.played.stakes or self.resolver.settings_for(source)["stakes"] or [None]


def _found(source: str, cases: Sequence[_Case]) -> list[dict[str | None, Bet]]:
    """Each bet by case. One that `--set` itself brings about, such as a new rule set, has no current case."""
    found = {}
    for case in reversed(cases):
        try:
            found[case.name] = [listed.bet for listed in case.resolver.listed(source, case.played)]
        except OddsError:
            if not found:
                raise
            note(f"{source} exists only with --set, so it has no current row.")
    return [
        {name: bet for name, bet in zip(found, bets, strict=True) if bet}
        for bets in zip_longest(*found.values())
    ]


def _rows(source: BetSource, by_case: dict[str | None, Bet], cases: Sequence[_Case]) -> list[PricedBet]:
    """A row for each stake and case, with the two cases of a stake next to each other."""
    rows = []
    for case in (case for case in cases if case.name in by_case):
        bet = by_case[case.name]
        house, game = case.resolver.house_for(source), case.resolver.house_game(source)
        for stake in (stake_of(bet, given) for given in case.stakes(source)):
            listed, has_terms = at_stake(bet, stake), bool(stake) or house.changes_results
            paid, terms = as_paid(listed, stake, house, game)
            rows.append(PricedBet(listed, paid, terms, game=game, case=case.name, has_terms=has_terms))
    if all(case.stakes(source) == cases[0].stakes(source) for case in cases):
        order = {stake: place for place, stake in enumerate(cases[0].stakes(source))}
        rows.sort(key=lambda row: order.get(row.terms.stake, 0))
    return rows


def _require_ids_apart(rows: Sequence[PricedBet]) -> None:
    """A file that is named like one of our games can also have a bet that is named like one of that game's."""
    first: dict[object, Bet] = {}
    for row in rows:
        # A jackpot makes a bet differ from stake to stake.
        key = row.listed.bet_id, row.case, row.terms.stake if row.jackpot else None
        if first.setdefault(key, row.listed) != row.listed:
            raise OddsError(
                f"Two different bets have the id {row.listed.bet_id}. Name the file's game with --game."
            )


def _note_if_unchanged(rows: Sequence[PricedBet], changes: Overrides) -> None:
    def figures(case: str) -> list[object]:
        return [(row.terms.stake, row.bet.outcomes) for row in rows if row.case == case]

    if figures("current") == figures("changed"):
        cause = (
            "An option beats --set, and some terms matter only at other stakes."
            if all(path[0] == "house" for path in changes)
            else "A setting that is part of an id, such as an rtp, is changed there."
        )
        note(f"--set changes none of these bets. {cause}")


def _jackpot_columns(figures: JackpotFigures | None, names: Sequence[str]) -> dict[str, float | None]:
    values: list[Fraction | None] = []
    if figures:
        values += figures.amount, figures.break_even, figures.base_return, figures.jackpot_return
    if figures and (run := figures.long_run):
        values += (
            run.return_to_player,
            run.mean_jackpot,
            run.rounds_between_hits,
            run.rounds_between_full_hits,
        )
    return {name: None if x is None else significant(x, 13) for name, x in zip_longest(names, values)}


def _frame(rows: Sequence[PricedBet], has_long_run: bool) -> pl.DataFrame:
    """A bet can have several rows, so each goes through the SQL under a number in place of its id."""
    numbered = [replace(row.paid, bet_id=f"{row.paid.game}/{number}") for number, row in enumerate(rows)]
    frame = bet_metrics(numbered).with_columns(bet_id=pl.Series([row.paid.bet_id for row in rows]))
    is_known = pl.Series([not row.listed.is_stand_in for row in rows])
    frame = frame.with_columns(pl.when(is_known).then(pl.col(_OF_THE_PAYOUTS)))
    if any(row.has_terms for row in rows):
        edges = ([round(float(edge), 13) + 0.0 for edge in row.terms.added_edges(row.listed)] for row in rows)
        frame = frame.hstack(pl.DataFrame([terms_row(row.terms) for row in rows], TERMS_COLUMNS))
        frame = frame.hstack(pl.DataFrame(edges, {"rounding_edge": float, "cap_edge": float}, orient="row"))
    frame = credited_metrics(frame, [row.terms for row in rows])
    if any(row.jackpot for row in rows):
        names = (*_JACKPOT, *_LONG_RUN) if has_long_run else _JACKPOT
        jackpots = [_jackpot_columns(row.jackpot, names) for row in rows]
        frame = frame.hstack(pl.DataFrame(jackpots, dict.fromkeys(names, float)))
    labels = {"case": [row.case for row in rows], "name": [row.name for row in rows]}
    return frame.with_columns(
        pl.Series(column, texts, pl.String) for column, texts in labels.items() if any(texts)
    )


def _whole_lookup_table(source: Source, options: Options) -> pl.DataFrame:
    """Priced over every payout, where the bet that other commands get lumps them past a limit."""
    from oddsdb.paytables.lookup_table import read_lookup_table

    table = read_lookup_table(source, game_name(source, options), options)
    metrics = bet_metrics([table.bet], table.outcomes)
    returns = {table.bet.bet_id: metrics["return_to_player"].item()}
    tell([*table.notes, *odd_return_notes(returns, IN_A_LOOKUP_TABLE)])
    return metrics


def _tuned(
    sources: Sequence[BetSource], target: Number | None, out: StrPath | None, progress: Progress
) -> pl.DataFrame:
    from oddsdb.analysis.slot_tuning import tune_slot

    if target is None:
        raise OddsError(
            "--out names the file of a tuned slot. Add --target-rtp, or use --par for a PAR sheet."
        )
    slot, *others = sources
    if others or isinstance(slot, str) or not is_slot(slot):
        raise OddsError("--target-rtp tunes the strips of one slot. Give one .toml file.")
    return tune_slot(slot, parse_rtp(target), user_path(out) if out else None, progress)


@with_notes
def price(
    file: Bets,
    *,
    par: StrPath | None = None,
    stake: Number | Sequence[Number] | None = None,
    overrides: Given = (),
    target_rtp: Number | None = None,
    out: StrPath | None = None,
    jackpot_seed: Number | None = None,
    jackpot_rate: Number | None = None,
    db: StrPath | None = None,
    progress: Progress = SILENT,
    **options: Any,
) -> pl.DataFrame:
    """The rows that bets would have in `bet_metrics`, one for each bet and stake. `par` also writes a PAR sheet.

    `file` is a bet's id, the path of a paytable or slot, a paytable as a Polars or pandas frame, or a list of these.
    With `target_rtp`, the rows are instead the edits that bring one slot to that return, and `out` is the new file.
    A paytable with a progressive prize adds `break_even_jackpot` and is priced at `jackpot`. With `jackpot_seed`
    and `jackpot_rate`, it also adds the figures of the long run.
    `overrides` is the command's `--set`. The other options are the command's in snake case, such as
    `max_profit=5000`, `bet_columns=["level"]` or `keno="10/40"`.
    """
    overrides = overrides if isinstance(overrides, Mapping) else several(overrides)
    given_bets = several(file)
    sources, changes, played = bet_sources(given_bets), parse_overrides(overrides), played_at(*several(stake))
    if not sources:
        raise OddsError("There is nothing to price. Give a bet's id or a file.")
    funding = parse_funding(jackpot_seed, jackpot_rate)
    if target_rtp is not None or out is not None:
        has_options = any(value is not None and value is not False for value in options.values())
        if par or played.stakes or changes or funding or has_options:
            raise OddsError(
                "--target-rtp goes with --out alone. Give the other options when you price the new file."
            )
        return _tuned(sources, target_rtp, out, progress)
    if sheet := user_path(par) if par else None:
        from oddsdb.delivery.par import require_par_name

        require_par_name(sheet)

    rows: list[PricedBet] = []
    files: list[OwnGame] = []
    with ExitStack() as stack:
        cases = []
        for name, given in {"current": (), "changed": overrides}.items() if changes else [(None, ())]:
            resolver = stack.enter_context(resolving(given_bets, db, {**options, "overrides": given}))
            cases.append(_Case(name, resolver, played))
        with_terms = any(case.stakes(sources[0])[0] or case.resolver.house.changes_results for case in cases)
        is_whole = resolver.reading.lookup_table and len(sources) == 1 and not (with_terms or changes)
        for source in resolver.sources:
            if isinstance(source, str):
                rows += [row for bets in _found(source, cases) for row in _rows(source, bets, cases)]
            elif sheet or not is_whole:
                with (progress if is_slot(source) else SILENT).step("counting"):
                    files.append(resolver.read(source, played))
                for bet in files[-1].bets:
                    rows += _rows(source, {case.name: bet for case in cases}, cases)
            if len(rows) > MAX_ROWS:
                raise OddsError(
                    f"The bets and stakes make over {MAX_ROWS:,} rows, which is the limit. Give fewer."
                )

    rows = [replace(row, jackpot=jackpot_figures(row.listed, row.terms, funding)) for row in rows]
    if funding and not any(row.jackpot for row in rows):
        raise OddsError(
            "--jackpot-seed and --jackpot-rate are for a paytable with a prize such as 'jackpot' or "
            "'10% of jackpot'. Leave them out."
        )
    _require_ids_apart(rows)
    tell(player_edge_notes(row.bet for row in rows))
    if changes:
        _note_if_unchanged(rows, changes)
    if sheet:
        from oddsdb.analysis.price_sheet import write_sheet

        write_sheet(sheet, rows, files, changes, funding, progress)
    if is_whole and not isinstance(sources[0], str):
        return _whole_lookup_table(sources[0], resolver.options_of(sources[0]))
    return _frame(rows, has_long_run=funding is not None)
