"""The audit from a file to its verdicts. Expected figures come from sums in Python and the binomial law."""

import csv
import json
import random
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import duckdb
import openpyxl
import pytest
from scipy.stats import binom

import oddsdb
from oddsdb.auditing import tally
from oddsdb.auditing.log.rounds import SAMPLE_ROWS

DOUBLE = "limbo/0.99/2.00"
TEMPLATE = "limbo/0.99/{target}"
CLEAN = "id,target,stake,payout\n1,2,1000,2000\n2,1.5,0.5,0\n3,2,1250.5,0\n4,1.5,20,30\n"
SUMS = [("limbo/0.99/1.50", 2, 20.5, round(30 / 20.5, 8), 0), (DOUBLE, 2, 2250.5, round(2000 / 2250.5, 8), 0)]


def saved(text, name="log.csv"):
    Path(name).write_bytes(text.encode())
    return name


def sums(result):
    return result.select("bet_id", "rounds", "turnover", "actual_rtp", "impossible_rows").rows()


def listed(name="bad.csv"):
    with Path(name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_flat_stake_is_judged_by_the_binomial_law(cli):
    """Three results share an alpha of 15%."""
    wins, law = {"high": 550, "low": 440, "ok": 495}, binom(1000, 0.495)
    rows = (
        f"{DOUBLE},{site},1,2\n" * won + f"LIMBO/0.99/x2,{site},1,0\n" * (1000 - won)
        for site, won in wins.items()
    )
    log = saved("bet_id,site,stake,payout\n" + "".join(rows))
    done = cli("audit", log, "--by", "site", "--alpha", "15%", "--format", "json")
    assert done.code == 1 and f"Alarm: Outside the limits in 2 of 3 tests: {DOUBLE} " in done.err
    for row, (verdict, won) in zip(json.loads(done.out), wins.items(), strict=True):
        assert (row["verdict"], row["rounds"]) == (verdict, 1000)
        assert (row["actual_rtp"], row["return_to_player"]) == (won / 500, 0.99)
        assert (row["lower_rtp"], row["upper_rtp"]) == (law.ppf(0.025) / 500, law.isf(0.025) / 500)
        assert row["p_value"] == pytest.approx(min(1, 2 * law.cdf(won), 2 * law.sf(won - 1)), rel=1e-5)


@pytest.mark.slow
def test_pooling_finds_what_thin_targets_hide():
    draw = random.Random(1)
    rounds = [(target, draw.random() < 0.8 / target) for n in range(150) for target in [1.1 + n / 100] * 10]
    log = saved("target,stake,payout\n" + "".join(f"{t:.2f},1,{t * won:.2f}\n" for t, won in rounds))
    assert set(oddsdb.audit(log, bet_template=TEMPLATE)["verdict"]) == {"ok"}
    pooled = oddsdb.audit(log, bet_template=TEMPLATE, pool=True)
    assert pooled.select("game", "rounds", "verdict").rows() == [("limbo", 1500, "low")]


def test_targets_currencies_and_line_breaks_as_people_save_them():
    """test_untidy_tables.py has what a log shares with other tables."""
    texts = (
        "Nr;Target;Einsatz (€);Auszahlung\n1;2,00;1.000;2.000,00 €\n2;x1,5;0,50;0\n3;2x;1.250,50;0\n4;1,50;20;30\n",
        CLEAN.replace("\n2,", '\r\n"two\nlines",').replace("1250.5", "$1'250.50"),
        '"A\ntitle"\n' + CLEAN,
    )
    logs = [saved(text, f"it's [{n}]*.csv") for n, text in enumerate(texts)]
    thrice = [(bet, 3 * rounds, 3 * turnover, *rest) for bet, rounds, turnover, *rest in SUMS]
    assert sums(oddsdb.audit(logs, bet_template=TEMPLATE)) == thrice


def test_logs_of_different_formats_add_up():
    book = openpyxl.Workbook()
    for row in (["March"], [], ["Wager", "Win", "Target", "Date"], [1.125, 2.25, 2, datetime(2026, 3, 1, 9)]):
        book.active.append(row)
    book.save("a.xlsx")
    duckdb.sql("""copy (select 2.000 as target, 0.1::float as stake, 0 as payout, timestamp '2026-03-31 23:59' as ts)
        to 'b.parquet'""")
    saved("payout;stake;target;Datum\n0;1.000;x2.00;02.03.2026\n0;0,5;2;01.04.2026\n", "c.csv")
    result = oddsdb.audit(["a.xlsx", "b.parquet", "c.csv"], bet_template=TEMPLATE, by="month")
    assert result.select("bet_id", "month", "turnover").rows() == [
        (DOUBLE, "2026-03", 1001.225),
        (DOUBLE, "2026-04", 0.5),
    ]


@pytest.mark.slow
def test_parquet_gives_what_the_same_rows_give_as_csv(cli):
    rows = [("2", 1, 2)] * 40 + [("2", 1, 0)] * 50 + [("2", 1.01, 0)] * 7 + [("3", 5, 14)] * 3
    values = ", ".join([*map(str, rows), "('Total', 9, 9)", *["(null, null, null)"] * 2])
    duckdb.sql(f"copy (from (values {values}) as rounds(target, stake, payout)) to 'log.parquet'")
    saved("target,stake,payout\n" + "".join(f"{t},{s},{p}\n" for t, s, p in rows))
    result = oddsdb.audit("log.parquet", bet_template=TEMPLATE)
    assert sums(result) == [
        (DOUBLE, 97, 97.07, round(80 / 97.07, 8), 0),
        ("limbo/0.99/3.00", 3, 15, 2.8, 3),
    ]
    assert result.equals(oddsdb.audit("log.csv", bet_template=TEMPLATE))
    notes = cli("audit", "log.parquet", "--bet-template", TEMPLATE).err
    assert "1 totals row (row 101)" in notes and "2 rows without stake and payout" in notes


def test_skipped_rows_and_currencies_are_named_and_an_accounting_dash_is_zero(cli):
    log = saved(CLEAN + "\nid,target,stake,payout\n5,2,$9,$ -\n6,2,€220,€440\nTotal (6 rounds),,2500,2470\n")
    done = cli("audit", log, "--bet-template", TEMPLATE, "--pool", "--format", "json")
    assert (done.json[0]["rounds"], done.json[0]["actual_rtp"]) == (6, 2470 / 2500)
    assert "1 repeated header (row 7)" in done.err and "1 totals row (row 10)" in done.err
    assert "$ and €" in done.err


def test_many_totals_must_add_up(cli):
    subtotals = saved("brand,stake,payout\n" + "a,1,2\nb,1,0\nTotal,2,2\n" * 5)
    assert oddsdb.audit(subtotals, bet=DOUBLE)["rounds"].item() == 10
    rounds = saved("brand,stake,payout\n" + "a,1,2\nb,3,0\nTotal,1,2\n" * 5)
    assert cli("audit", rounds, "--bet", DOUBLE).refused("row 4", "5 rows", "do not add up")


@pytest.mark.slow
def test_the_last_row_may_decide_the_decimal_mark(cli):
    start = "Einsatz;Auszahlung\n1.000;0\n" + "1;0\n" * SAMPLE_ROWS
    assert oddsdb.audit(saved(start + "0,50;0\n"), bet=DOUBLE)["turnover"][0] == SAMPLE_ROWS + 1000.5
    assert cli("audit", saved(start), "--bet", DOUBLE).refused("row 2", "'Einsatz'", "--decimal-mark")
    assert oddsdb.audit(saved(start), bet=DOUBLE, decimal_mark="comma")["turnover"][0] == SAMPLE_ROWS + 1000
    mixed = start.replace("1;0", "1.5;0", 1) + "0,50;0\n"
    assert cli("audit", saved(mixed), "--bet", DOUBLE).refused("row 2", "1 or 1000")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("5,2,ten,0", ["row 7", "'stake'", "'ten'"]),
        ("5,2,1,nan", ["row 7", "'payout'", "'nan'"]),
        ("5,2,1", ["row 7", "'payout'", "empty"]),
        ("5,2,0,0", ["row 7", "not above 0"]),
        ('5,2,1,"0\n6,2,1,0', ["row 7", "quote"]),
        ("5,,1,0", ["row 7", "'target'", "missing"]),
        ("5,2.345,1,0", ["row 7", "'target'", "limbo/0.99/2.34"]),
    ],
)
def test_an_unreadable_row_is_refused_by_its_place(cli, row, words):
    assert cli("audit", saved(f"{CLEAN}\n{row}\n"), "--bet-template", TEMPLATE).refused(*words)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], ["no bet column", "--bet-template"]),
        (["--bet-column", "id"], ["row 2", "operator's own ids"]),
        (["--bet", DOUBLE, "--by", "day"], ["--time-column"]),
        (["--bet", DOUBLE, "--by", "targte"], ["Did you mean target"]),
        (["--bet", DOUBLE, "./log.csv"], ["twice"]),
        (["--bet", DOUBLE, "--bad-rows", "log.csv"], ["overwrite"]),
        (["--bet", DOUBLE, "--alpha", "95%"], ["at most 0.5"]),
        (["--bet", TEMPLATE], ["--bet-template"]),
    ],
)
def test_mistaken_options_are_refused(cli, options, words):
    assert cli("audit", saved(CLEAN), *options).refused(*words)


def test_an_unclosed_quote_in_another_column_hides_no_rounds(cli):
    log = saved('stake,payout,remark\n1,2,\n1,0,"oops\n1,0,\n1,2,\n')
    assert cli("audit", log, "--bet", DOUBLE).refused("row 3", "quote")


def test_too_many_groups_are_refused(cli, monkeypatch):
    monkeypatch.setattr(tally, "MAX_TALLIES", 3)
    assert cli("audit", saved(CLEAN), "--bet", DOUBLE, "--by", "id").refused("4 combinations")


def test_day_or_month_first(cli):
    text = "time,rounds,stake,payout\n03/04/2026 10:00,a,1,2\n"
    assert cli("audit", saved(text), "--bet", DOUBLE, "--by", "day").refused(
        "row 2", "'time'", "--date-order"
    )
    assert oddsdb.audit("log.csv", bet=DOUBLE, by="day", date_order="month-first")["day"][0] == "2026-03-04"
    result = oddsdb.audit(saved(text + "13/04/2026 9:00,,1,0\n"), bet=DOUBLE, by=["week", "rounds"])
    assert result.select("week", "rounds_group").rows() == [("2026-W14", "a"), ("2026-W16", "")]


def test_wide_classes_of_stake_hide_no_impossible_row(monkeypatch):
    """A long log of many bets is read this way."""
    monkeypatch.setattr(tally, "CLASS_WIDTHS", [1 / 2])
    rows = f"{DOUBLE},1,2\n{DOUBLE},1,0\n{DOUBLE},1.1,2.1\n{DOUBLE},9,0\n{DOUBLE},50,-50\n{DOUBLE},50,0\n"
    oddsdb.audit(saved("bet,stake,payout\n" + rows), bad_rows="bad.csv")
    assert [bad["row"] for bad in listed()] == ["4", "6"]


@pytest.mark.parametrize(
    "rounding", ["unknown", *(pytest.param(way, marks=pytest.mark.slow) for way in ("down", "nearest"))]
)
def test_impossible_rows_are_those_that_fractions_find(rounding):
    draw, rows, expected = random.Random(7), [], []
    for row in range(2, 702):
        hundredths, cents = (
            draw.choice([113, 198, 200, 12345]),
            draw.choice([10, 25, draw.randrange(1, 10**6)]),
        )
        due = Fraction(hundredths * cents, 100)
        paid = draw.choice([0, int(due), int(due), int(due) + draw.choice([-1, 1, 2])])
        fits = {"down": -1 < paid - due <= 0, "nearest": abs(paid - due) <= 0.5}
        if paid and not fits.get(rounding, any(fits.values())):
            expected.append(row)
        rows.append(",".join(str(Decimal(n) / 100) for n in (hundredths, cents, paid)))
    log = saved("\n".join(["target,stake,payout", *rows]))
    result = oddsdb.audit(log, bet_template=TEMPLATE, rounding=rounding, bad_rows="bad.csv")
    assert [int(bad["row"]) for bad in listed()] == expected
    assert result["impossible_rows"].sum() == len(expected) > 100


def test_one_impossible_row_is_an_alarm(cli):
    log = saved("Title\nstake,payout\n1,36\n\n1,35\n" + "1,0\n" * 70, "=1+1.csv")
    done = cli("audit", log, "--bet", "roulette/european/straight_up", "--bad-rows", "bad.csv")
    assert done.code == 1 and "row 5" in done.err and "nearest possible payout is 36." in done.err
    assert [(bad["file"], bad["row"], bad["possible_payout"]) for bad in listed()] == [
        ("'=1+1.csv", "5", "36")
    ]


def test_decimals_follow_the_log_unless_given():
    coins = saved("stake,payout\n0.00000150,0.00000300\n0.00000150,0.00000290\n")
    assert oddsdb.audit(coins, bet=DOUBLE)["impossible_rows"][0] == 1
    yen = saved("stake,payout\n10,19\n")
    assert [
        oddsdb.audit(yen, bet="limbo/0.99/1.98", decimals=n)["impossible_rows"][0] for n in (None, 0)
    ] == [1, 0]


def test_a_bet_that_loses_more_than_its_stake(cli):
    done = cli(
        "audit",
        saved("stake,payout\n10,-10\n10,20\n10,-1\n"),
        "--bet",
        "craps/pass/1x_odds",
        "--bad-rows",
        "bad.csv",
    )
    assert [bad["row"] for bad in listed()] == ["4"] and "can lose more than its stake" in done.err


@pytest.mark.slow
def test_joined_classes_of_stake_only_widen_the_limits(monkeypatch):
    draw = random.Random(3)
    stakes = [draw.randrange(100, 200) for _ in range(400)]
    log = saved(
        "stake,payout\n" + "".join(f"{stake},{2 * stake * (draw.random() < 0.495)}\n" for stake in stakes)
    )
    fine = oddsdb.audit(log, bet=DOUBLE).row(0, named=True)
    monkeypatch.setattr(tally, "MAX_CELLS", 10)
    wide = oddsdb.audit(log, bet=DOUBLE).row(0, named=True)
    assert (wide["turnover"], wide["impossible_rows"]) == (sum(stakes), 0)
    assert wide["lower_rtp"] < fine["lower_rtp"] < fine["upper_rtp"] < wide["upper_rtp"]
