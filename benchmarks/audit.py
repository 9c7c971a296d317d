"""Audits of ten million rounds against DuckDB's own GROUP BY over the same file."""

import hmac
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

import oddsdb
from benchmarks.bench import Bench, Measurement, seconds_in_turns
from benchmarks.bench import oddsdb as run_command
from oddsdb.core.sqltext import literal

ROUNDS = 10_000_000
SEEDED_ROUNDS = 2_000_000
TEMPLATE = "limbo/0.99/{target}"
# An honest log then raises no alarm, which would fail the command.
ALPHA = 1e-6

# Each takes a uniform number, and gives hundredths.
FEW_TARGETS = "[101, 110, 150, 198, 200, 300, 500, 1000, 10000, 100000][1 + floor({} * 10)::integer]"
MANY_TARGETS = "101 + floor(pow({}, 3) * 5000)::bigint"
FEW_STAKES = "[10, 20, 50, 100, 200, 500, 1000, 5000][1 + floor({} * 8)::integer]"
UNEVEN_STAKES = "floor(10 * pow(1000, {}))::bigint"


@dataclass(frozen=True)
class Case:
    name: str
    targets: str
    stakes: str
    pool: bool = False
    budget: float = 4


CASES = (
    Case("10 targets, 8 stakes", FEW_TARGETS, FEW_STAKES),
    Case("10 targets, 10,000 stakes", FEW_TARGETS, UNEVEN_STAKES),
    Case("5,000 targets, 10,000 stakes, pooled", MANY_TARGETS, UNEVEN_STAKES, pool=True),
    Case("5,000 targets, 10,000 stakes, a verdict each", MANY_TARGETS, UNEVEN_STAKES, budget=8),
)


def write_log(path: Path, case: Case, rounds: int, days: int | None = None) -> None:
    """In a process of its own, so that this one stays small while memory is measured.

    Without `days`, a round is played each second.
    """
    second = f"i * {days * 86_400} // {rounds}" if days else "i"
    target, stake, drawn = (f"((hash(hash(i) // 3 + {n}) >> 11) / pow(2, 53))" for n in range(3))
    sql = f"""set enable_progress_bar = false; copy (
        select i as round, timestamp '2026-01-01' + to_seconds({second}) as time,
            (hundredths * 0.01)::decimal(9, 2) as target, (cents * 0.01)::decimal(9, 2) as stake,
            ((drawn * hundredths < 99)::bigint * cents * hundredths // 100 * 0.01)::decimal(14, 2) as payout
        from (
            select i, {case.targets.format(target)} as hundredths, {case.stakes.format(stake)} as cents,
                {drawn} as drawn
            from range({rounds}) as rounds(i))
        ) to {literal(path)}"""
    subprocess.run([sys.executable, "-c", "import duckdb, sys; duckdb.execute(sys.argv[1])", sql], check=True)


def _group_by(path: Path) -> None:
    with duckdb.connect() as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(
            f"select target, count(*), sum(stake), sum(payout) from {literal(path)} group by target"
        ).fetchall()


def _peak(path: Path, rounds: int) -> float:
    write_log(path, CASES[2], rounds)
    return run_command("audit", path, "--bet-template", TEMPLATE, "--pool", "--alpha", ALPHA).peak_mb


def _digests(rounds: int) -> Iterator[tuple[bytes, int, bytes]]:
    """The server seed, nonce and HMAC of each round. A seed lasts 10,000 rounds."""
    for session in range(rounds // 10_000):
        server = b"%064x" % session
        for nonce in range(10_000):
            yield server, nonce, hmac.digest(server, b"client:%d:0" % nonce, "sha256")


def write_seeded_log(path: Path, rounds: int) -> None:
    """Limbo at ten targets, by Stake's scheme."""
    with path.open("wb") as file:
        file.write(b"server_seed,client_seed,nonce,target,stake,payout\n")
        for server, nonce, digest in _digests(rounds):
            target, place = 2 + nonce % 10, (int.from_bytes(digest[:4]) * 10**8 >> 32) + 1
            file.write(
                b"%s,client,%d,%d,1,%d\n" % (server, nonce, target, target * (place * target <= 99 * 10**6))
            )


def _replay(path: Path) -> Measurement:
    write_seeded_log(path, SEEDED_ROUNDS)
    audit = partial(oddsdb.audit, path, bet_template=TEMPLATE, alpha=ALPHA)
    assert set(audit()["mismatched_rows"]) == {0}
    took, loop = seconds_in_turns(audit, lambda: deque(_digests(SEEDED_ROUNDS), maxlen=0))
    return Measurement("Audit of 2 million rows with seeds", took, "a bare loop of HMACs", loop)


def _parquet(path: Path) -> Measurement:
    audit, copy = partial(oddsdb.audit, bet_template=TEMPLATE), path.with_suffix(".parquet")
    for log in (path, copy):
        write_log(log, CASES[0], ROUNDS)
    parquet, csv = seconds_in_turns(partial(audit, copy), partial(audit, path))
    return Measurement(f"Audit of 10 million rows: {CASES[0].name}, Parquet", parquet, "as CSV", csv, 1)


def measure(bench: Bench) -> Iterator[Measurement]:
    path = bench.folder / "log.csv"
    # The first run may compile kernels.
    _, few, many = (_peak(path, rounds) for rounds in (ROUNDS // 100, ROUNDS // 5, ROUNDS * 2))
    yield Measurement("Audit, peak memory at 2 million rows", few, "limit", 2000, 1, unit="MB")
    yield Measurement("Audit, peak memory at 20 million rows", many, "limit", 4000, 1, unit="MB")
    yield _replay(path)
    for case in CASES:
        write_log(path, case, ROUNDS)
        audit = partial(oddsdb.audit, path, bet_template=TEMPLATE, pool=case.pool, alpha=ALPHA)
        result = audit()
        assert result["rounds"].sum() == ROUNDS
        assert set(result["verdict"]) == {"ok"} and not result["impossible_rows"].sum()
        work = f"Audit of 10 million rows: {case.name}"
        took, bare = seconds_in_turns(audit, partial(_group_by, path), 5)
        yield Measurement(work, took, "a bare GROUP BY", bare, case.budget)
    yield _parquet(path)
