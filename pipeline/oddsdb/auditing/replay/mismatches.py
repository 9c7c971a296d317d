"""Counts and lists the rounds that were not settled as their seeds say."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from oddsdb.auditing.bad_rows import BadRow, BadRows
from oddsdb.auditing.catalogue import AuditedBet
from oddsdb.auditing.log.rounds import Log
from oddsdb.auditing.payouts.rules import RulesByName
from oddsdb.auditing.replay.balance import without_balanced_games
from oddsdb.auditing.replay.scheme_fit import Fit, Replayer
from oddsdb.auditing.replay.seeded_rounds import SEEDS, Batch, seeded_batches
from oddsdb.auditing.replay.settlements import Order
from oddsdb.core.errors import OddsError, unknown
from oddsdb.core.words import first_few
from oddsdb.equipment.schemes import plain_numbers
from oddsdb.runtime.progress import note

NO_REPLAY = "none"


def _joined(names: Iterable[str]) -> str:
    return " and ".join(sorted(set(names)))


def _list(log: Log, wrong: pl.DataFrame, bets: Sequence[AuditedBet], listing: BadRows) -> None:
    rows = wrong["ordinal", "bet", "scheme", "stake", "payout", "due", *SEEDS].iter_rows()
    for ordinal, place, scheme, stake, payout, due, server, client, nonce in rows:
        if not listing.wants("mismatched"):
            return
        bet, draw = bets[place], bets[place].replays[scheme].draw
        (numbers,) = plain_numbers(draw.scheme, [(server, client, nonce)], draw.count)
        listing.add(
            log, BadRow("mismatched", ordinal, bet, stake, payout, bet.nearest(due), draw.text(numbers))
        )


def _said(fit: Fit, is_named: bool) -> str:
    games, rounds, wrong = fit.sessions["game"].unique(), fit.rounds, int(fit.sessions["wrong"].sum())
    said = f"recomputed {rounds:,} {_joined(games)} rounds from their seeds; {wrong:,} did not match."
    if not fit.is_sure:
        return f"{said} They agree with the {fit.scheme} scheme, but so few wins and losses may by chance."
    if not is_named:
        return f"{said} The {fit.scheme} scheme fits."
    said += f" The scheme is {fit.scheme}, as given."
    if rounds >= 20 and wrong > rounds / 5:
        said += " Is that the operator's, and is the server seed the revealed one, and not its hash?"
    return said


def _order_said(order: Order, wrong: int) -> str:
    if not order.pays_one_way:
        return "pays the same result in two ways, which no order of its table explains."
    if wrong:
        return (
            "pays each result one way, but its prizes are no reordering of the table. If the operator publishes "
            "other prizes, put them in the settings."
        )
    return "" if order.is_ours else "pays its prizes in another order than ours, which is no mismatch."


def _remarks(batches: Sequence[Batch], fits: Sequence[Fit], schemes: Sequence[str], is_named: bool) -> str:
    said = [_said(fit, is_named) for fit in fits]
    said[1:] = [f"Also {each}" for each in said[1:]]
    if left := sum(batch.rounds for batch in batches) - sum(fit.rounds for fit in fits):
        said.append(
            f"{left:,}{' more' * bool(fits)} round{'s' * (left != 1)} could not be verified: no known scheme "
            f"({', '.join(schemes)}) clearly fits. That is no sign of a fault. The operator may have another "
            "scheme, the rounds may be too few to tell, or the log may hold a seed's hash in place of the seed, "
            "or a seed whose letter case, spaces or leading zeros have changed."
        )
    if unrevealed := sum(batch.unrevealed for batch in batches):
        said.append(f"{unrevealed:,} {'more' if said else 'rounds'} have no server seed.")
    return " ".join(said)


def _schemes(bets: Sequence[AuditedBet]) -> list[str]:
    return list(dict.fromkeys(name for bet in bets for name in bet.replays))


def require_scheme(bets: Sequence[AuditedBet], named: str | None) -> None:
    """Of the bets of all logs, since some logs may hold only games without seeds."""
    if not named or named in (NO_REPLAY, *(known := _schemes(bets))):
        return
    games = _joined(bet.game for bet in bets)
    if not known:
        raise OddsError(
            f"No scheme recomputes this log's bets of {games}, such as {bets[0].bet_id}. Leave out --scheme."
        )
    raise unknown(f"scheme for {games}", named, [*known, NO_REPLAY])


def _schemes_to_try(log: Log, played: Sequence[AuditedBet]) -> list[str]:
    """A note says which bets they leave out, and why."""
    named, has_seeds = log.options.scheme, len(log.columns.seeds) == len(SEEDS)
    if named == NO_REPLAY:
        return []
    if not (schemes := [scheme for scheme in _schemes(played) if scheme == named or not named]):
        if named and _schemes(played):
            note(f"{log.table}: the {named} scheme recomputes none of its bets.")
        elif has_seeds:
            note(
                f"{log.table}: the seeds are not used, as a log cannot show how {played[0].bet_id} was drawn. "
                "Only the payouts are tested."
            )
        return []
    if not has_seeds:
        if log.columns.seeds or named:
            note(f"{log.table}: to recompute rounds, give the columns server_seed, client_seed and nonce.")
        return []
    if named and (left := [bet.bet_id for bet in played if named not in bet.replays]):
        note(f"{log.table}: the {named} scheme does not recompute {first_few(left, 1)}.")
    seeded_games = {bet.game for bet in played if bet.replays}
    if not named and (left := [bet.bet_id for bet in played if bet.game in seeded_games and not bet.replays]):
        note(f"{log.table}: no scheme recomputes {first_few(left, 1)}. Only the payouts are tested there.")
    return schemes


def mismatched_rows(
    log: Log, places: Sequence[int], bets: Sequence[AuditedBet], rules: RulesByName, listing: BadRows
) -> dict[int, int]:
    """Their number, in each tally of which any round was verified. `places` are those of the log's bets in `bets`."""
    if not (schemes := _schemes_to_try(log, [bets[place] for place in places])):
        return {}
    named = log.options.scheme
    games = {n: bets[n].name or bets[n].game for n in places if bets[n].replays.keys() & schemes}
    counts = Counter[int]()
    with TemporaryDirectory(prefix="oddsdb-replay-") as folder:
        batches = seeded_batches(log, games, rules, Path(folder))
        replayer = Replayer(batches, bets, schemes, bool(named))
        fits = [Fit(named, replayer.sessions(named))] if named else replayer.fits()
        fits = [replayer.in_best_orders(fit) for fit in fits if fit.sessions.height]
        fits = [shared for fit in fits for shared in replayer.shared_with_rivals(fit)]
        checked = [(fit, []) if named else without_balanced_games(replayer, batches, fit) for fit in fits]
        fits = [fit for fit, _ in checked if fit.sessions.height]
        for batch in batches if fits else ():
            judged = pl.concat(replayer.judged(batch, fit) for fit in fits)
            counts.update(dict(judged.group_by("tally").agg(pl.col("is_wrong").sum()).rows()))
            if listing.wants("mismatched") and (wrong := judged.filter("is_wrong")).height:
                _list(log, wrong.join(batch.read(), on="ordinal").sort("ordinal"), bets, listing)
    note(f"{log.table}: {_remarks(batches, fits, schemes, bool(named))}")
    for remark in (remark for _, remarks in checked for remark in remarks):
        note(f"{log.table}: {remark}")
    for fit in fits:
        for place, order in fit.orders.items():
            if said := _order_said(order, int(fit.sessions.filter(table=place)["wrong"].sum())):
                note(f"{log.table}: {bets[place]} {said}")
    return dict(counts)
