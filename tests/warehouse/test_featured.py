"""`featured` under [house]."""

from pathlib import Path

import pytest

import oddsdb
from support.toys import toy_bet, toy_game

LADDER = "hilo/once/0.99/ladder/7x3"
RISK = """
[hilo]
rtp = 0.99
rules = ["once"]
[risk]
scenarios = [[3, 6]]
session_rounds = [10]
result_rounds = [10]
"""


def ladders_in(relation):
    return set(oddsdb.query(f"select bet_id from {relation} where bet_id like '%ladder%'")["bet_id"])


@pytest.mark.slow
def test_added_bets_reach_every_featured_table_and_leave_again():
    Path("oddsdb.toml").write_text(
        RISK + '[house]\nfeatured = ["HILO/once/99%/ladder/7x3", "*/once/*/1x10?"]'
    )
    oddsdb.build(["hilo", "risk"])
    added = {LADDER, "hilo/once/0.99/ladder/1x100"}
    for relation in ("(from bet_outcomes where is_featured)", "session_risk", "house_reserves"):
        assert ladders_in(relation) == added
    assert oddsdb.query(f"select method from risk_of_ruin where bet_id = '{LADDER}'").item() == "exact"
    assert "ladder of 3" in oddsdb.export(["wall_bet_card"], out="out")[0].read_text("utf-8")

    assert oddsdb.build("featured", overrides="house.featured=[]").built == ("featured", "risk")
    assert not ladders_in("session_risk") and not ladders_in("house_reserves")


@pytest.mark.parametrize(("pattern", "word"), [("toy/heads", "matches no built bet"), ("toy/*", "limit")])
def test_a_pattern_that_adds_nothing_or_too_much_is_refused(cli, pattern, word):
    with toy_game(toy_bet(n, {0: 1}, is_featured=False) for n in range(1001)):
        assert cli("build", "toy", "--set", f"house.featured={pattern}").refused(pattern, word)


def test_a_pattern_of_a_game_that_is_not_built_waits(lean, cli):
    result = cli("build", "coin", "--set", "house.featured=limbo/0.99/500.00")
    assert (result.code, "matches no bet that is built" in result.err) == (0, True)


def test_blackjack_shows_what_a_natural_pays_and_no_two_bets_read_alike(rows):
    paid = {
        row["variant"]: row["payout_label"] for row in rows("from featured_bets where game = 'blackjack'")
    }
    assert (paid["6d_h17"], paid["6d_h17_6_to_5"]) == ("3 to 2", "6 to 5")
    assert not rows(
        "select game, variant_label, wager_label, rtp from featured_bets group by all having count(*) > 1"
    )
