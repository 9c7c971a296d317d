"""The groups that `--by` makes from a log's times and stakes."""

from pathlib import Path

import oddsdb

DOUBLE = "limbo/0.99/2.00"


def rounds_by(by, text, **options):
    Path("log.csv").write_text(text)
    return oddsdb.audit("log.csv", bet=DOUBLE, by=by, **options).select(*by, "rounds").rows()


def test_quarters_and_years_are_the_calendars_in_audit_and_in_hold():
    """1 January 2027 lies in an ISO week of 2026."""
    by = ["year", "quarter"]
    expected = [
        ("2026", "2026-Q1", 1),
        ("2026", "2026-Q2", 1),
        ("2026", "2026-Q4", 2),
        ("2027", "2027-Q1", 1),
    ]
    days = ("2026-03-31", "2026-04-01", "2026-10-01", "2026-12-31", "2027-01-01")
    assert rounds_by(by, "date,stake,payout\n" + "".join(f"{day},1,0\n" for day in days)) == expected
    Path("mix.csv").write_text("date,bet,rounds,stake\n" + "".join(f"{day},{DOUBLE},1,1\n" for day in days))
    assert oddsdb.hold("mix.csv", by=by).filter(bet_id=DOUBLE).select(*by, "rounds").rows() == expected


def test_a_stake_band_starts_at_its_power_of_ten():
    cents = (9, 10, 99, 100, 999, 1000, 100_000)
    text = "stake (cents),payout (cents)\n" + "".join(f"{stake},0\n" for stake in cents) + "Total,\n"
    assert rounds_by(["stake_band"], text) == [
        ("0.01 to under 0.1", 1),
        ("0.1 to under 1", 2),
        ("1 to under 10", 2),
        ("10 to under 100", 1),
        ("1000 to under 10000", 1),
    ]
    assert rounds_by(["stake_band"], "payout\n0\n40\n", stake=20) == [("10 to under 100", 2)]


def test_a_logs_own_column_comes_first():
    text = "date,quarter,stake_band,stake,payout\n2026-01-01,first,small,1,0\n"
    assert rounds_by(["quarter", "stake_band"], text) == [("first", "small", 1)]
