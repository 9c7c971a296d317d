"""Logs of rounds with their seeds. A row is a list of these columns."""

import polars as pl

import oddsdb

COLUMNS = ("bet_id", "stake", "payout", "server_seed", "client_seed", "nonce")


def saved(rows):
    pl.DataFrame(rows, COLUMNS, orient="row").write_csv("log.csv")
    return "log.csv"


def mismatched(rows, **options):
    """For each game. A frame is the quickest log to open."""
    log = pl.DataFrame(rows, COLUMNS, orient="row")
    return oddsdb.audit(log, pool=True, **options)["mismatched_rows"].to_list()


def cheated(rows, wins):
    for row in [row for row in rows if row[2] > 1][:wins]:
        row[2] = 0.0
    return rows
