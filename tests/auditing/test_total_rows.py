"""Totals and averages in any language are skipped, and rounds that look like them are kept."""

import json
import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import oddsdb
from oddsdb.auditing.log import total_search
from oddsdb.auditing.log.total_rows import Rows, Sums, total_rows

DOUBLE = "limbo/0.99/2.00"
ROUNDS = "1,1,0\n2,2,4\n3,3,0\n4,1,2\n"


def counted(log, **options):
    return oddsdb.audit(log, bet=DOUBLE, **options).select("rounds", "turnover", "impossible_rows").row(0)


def saved(rows):
    Path("log.csv").write_text("id,stake,payout\n" + rows, encoding="utf-8")
    return "log.csv"


def test_a_total_and_an_average_in_any_language_are_skipped():
    assert counted(saved("平均,1.8,1.5\n" + ROUNDS + "Итого,7,6")) == (4, 7, 0)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        (ROUNDS + "5,7,6", [4]),
        (ROUNDS + "Moyenne,1.75,1.5", [4]),
        (ROUNDS + "Итого,7,6\n" + "Среднее,1.75,1.5", [4, 5]),
        (ROUNDS + "5,10.25,20.5\nYhteensä,17,27", [5]),
        ("a,1,2\nb,1,0\nc,1,0\n" * 3 + "Moyenne,1,0.67", [9]),
        ((ROUNDS + "小計,7,6\n") * 3 + "平均,1.75,1.5", [4, 9, 14, 15]),
        ("1,1,2\n2,1,0\n3,1,2\n4,1,0\n5,1,1", []),
        ("a,1,2\nb,3,6\nc,2,4\nd,2,4", []),
        ("1,1,0\n2,1,0\n3,1,0\n4,1,0", []),
        ("1,0.5,0.5\n2,0.1,0.11\n3,0.2,0.22\n4,0.2,0.2", []),
    ],
)
def test_totals_and_averages_are_told_from_rounds(text, places):
    labels, *amounts = zip(*(line.split(",") for line in text.splitlines()), strict=True)
    stakes, payouts = np.array(amounts, dtype=float)
    rows = Rows(stakes, payouts, np.char.isdigit(labels))
    assert total_rows(rows, Sums(len(rows), stakes.sum(), payouts.sum())).tolist() == places


def played(count, seed, stakes=(1, 2, 5)):
    draw = random.Random(seed)
    return [(stake := draw.choice(stakes), stake * draw.choice([0, 2]), True) for _ in range(count)]


def total(*blocks):
    rows = [row for block in blocks for row in block]
    return sum(row[0] for row in rows), sum(row[1] for row in rows), False


A, B, C, ONE = played(9, 1), played(12, 2), played(7, 3), played(1, 4)
SUMMARISED = {
    "top and end": [total(A), *A, total(A)],
    "middle": [*A, total(A, B), *B],
    "below": [*A, total(A), *ONE, total(ONE), *B, total(B)],
    "above": [total(A, B), total(A), *A, total(B), *B],
    "top and below": [total(A, B), *A, total(A), *B, total(B)],
    "levels": [*A, total(A), *B, total(B), total(A, B), *C, total(C), total(C), total(A, B, C)],
    "open end": [*A, total(A), *B, total(B), *ONE, *ONE, *C],
    "table": [*A, *B, *C, total(B), total(A, C), total(A, B, C)],
}


def found(rows):
    stakes, payouts, _ = np.array(rows, dtype=float).T
    return total_rows(
        Rows(stakes, payouts, stakes > 0), Sums(len(rows), stakes.sum(), payouts.sum())
    ).tolist()


@pytest.mark.parametrize("rows", SUMMARISED.values(), ids=SUMMARISED)
def test_summary_rows_are_found_without_labels(rows):
    assert found(rows) == [n for n, (_, _, is_round) in enumerate(rows) if not is_round]


def test_rounds_that_add_up_by_chance_are_kept():
    assert not any(found(played(30, seed, stakes)) for seed in range(100) for stakes in [(1,), (1, 2, 3)])
    assert not found([(stake, 0, True) for stake in (1, 1, 2, 4, 8, 16)])
    assert not found([(1, 2, True), (2, 4, True), (3, 6, True)] * 20)


def test_subtotals_are_skipped_unless_they_are_rounds(cli):
    rows = [*A, total(A), *B, total(B), (1, 7, True), (1, 7, False)]
    log = saved("".join(f"{1 if real else '小計'},{s},{p}\n" for s, p, real in rows))
    done = cli("audit", log, "--bet", DOUBLE, "--format", "json")
    assert json.loads(done.out)[0]["turnover"] == total(A, B)[0] + 1
    assert "3 totals rows (rows 11, 24, 26)" in done.err and "row 25:" in done.err
    assert counted(log, keep_totals=True)[0] == len(rows)
    assert counted(saved("Ann,1,2\nSum,2,0\n"), keep_totals=True)[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["average at the end", "total in the middle", "long blocks"])
def test_a_long_log_gives_a_reason_to_search_it(layout, monkeypatch):
    """Each of the long blocks reaches beyond the first 10,000 rows."""
    monkeypatch.setattr(total_search, "QUICKLY_READ", 50_000)
    rounds = played(115_000 if layout == "long blocks" else 55_000, 5) + [(1, 0, True)] * 3000
    count, (stake, payout, _) = len(rounds), total(rounds)
    rows = {
        "average at the end": [*rounds, (round(stake / count, 2), round(payout / count, 2), False)],
        "total in the middle": [*rounds[:30_000], total(rounds), *rounds[30_000:]],
        "long blocks": [row for n in range(11) for row in [*rounds[n::11], total(rounds[n::11])]],
    }[layout]
    log = saved("".join(f"{1 if is_round else '計'},{staked},{paid}\n" for staked, paid, is_round in rows))
    assert counted(log) == counted(pl.read_csv(log, infer_schema=False)) == (count, stake, 0)
    if layout != "long blocks":
        monkeypatch.setattr(total_search, "MAX_SEARCHED", 40_000)
        assert counted(log) == (count, stake, 0)


@pytest.mark.slow
def test_an_average_is_found_at_the_end_of_json():
    pl.read_csv(saved(ROUNDS * 3000 + "Moyenne,1.75,1.5\n"), infer_schema=False).write_ndjson("log.jsonl")
    assert counted("log.jsonl") == (12_000, 21_000, 0)
