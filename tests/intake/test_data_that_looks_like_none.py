"""Outcomes, stops and rounds that look like a summary or a remark, and the other way round."""

from math import comb
from pathlib import Path

import pytest

import oddsdb
from oddsdb import OddsError

RED = "roulette/european/red"


def returns(text, name="table.csv", **options):
    Path(name).write_text(text, "utf-8")
    return oddsdb.price(name, **options)["return_to_player"].to_list()


def slot_return(strips, pays):
    Path("strips.csv").write_text(strips)
    return returns(f'rows = 1\npays_per = "total bet"\nreels = "strips.csv"\n[pays]\n{pays}', "slot.toml")


def test_an_outcome_named_like_a_statistic_is_asked_about():
    text = "outcome,weight,multiplier\nRed,18,2\nBlack,18,0\nHouse edge (zero),1,0\n"
    with pytest.raises(OddsError, match="--outcome-row 4"):
        returns(text)
    assert returns(text, outcome_rows=4) == [pytest.approx(36 / 37)]


def test_a_bet_may_be_called_total():
    text = (
        "bet,outcome,weight,multiplier\nSpread,win,1,1.8\nSpread,lose,1,0\nTotal,win,1,1.9\nTotal,lose,1,0\n"
    )
    assert returns(text, bet_columns="bet") == [0.9, 0.95]


def test_a_row_that_ran_into_one_cell_is_no_remark():
    with pytest.raises(OddsError, match="row 4"):
        returns("outcome,weight,multiplier\nWin,1,5\nLose,7,0\nSmall;2;2\n")
    with pytest.raises(OddsError, match="row 3"):
        returns("Royal flush,800\nFull house,9\nTwo Pair 2\nJacks or better,1\n", video_poker=True)


def test_a_sentence_does_not_name_a_keno_tables_picks():
    text = "## Pick 4\n\nReplaces the old 3-spot.\n\n|Hits|Pays|\n|-|-|\n|2|2|\n|3|12|\n"
    expected = sum(pay * comb(20, hits) * comb(60, 4 - hits) for hits, pay in {2: 2, 3: 12}.items()) / comb(
        80, 4
    )
    assert returns(text, "keno.md", keno="20/80", pays="for-one") == [pytest.approx(expected)]


@pytest.mark.parametrize(
    "text",
    [
        "Bucket,-2,-1,0,1,2\nLow,3,1,0.3,1,3\n",
        "bucket,0,1,2,3,4\nLow,3,1,0.3,1,3\nProbability,0.0625,0.25,0.375,0.25,0.0625\nReturn,0.19,0.25,0.11,0.25,0.19\n",
    ],
)
def test_a_plinko_board_in_a_row_is_read_whole_and_alone(text):
    assert returns(text, plinko=True) == [(2 * 3 + 8 * 1 + 6 * 0.3) / 16]


def test_a_long_symbol_may_end_a_strip():
    long = "Free Spins Bonus Scatter"
    strips = f"Reel 1,Reel 2\na,a\n{long},b\nb,b\n,{long}\n"
    # Of 3 × 4 windows, one has two of a, two have two of b, and one has two scatters.
    assert slot_return(strips, f'a = {{ 2 = 6 }}\nb = {{ 2 = 1 }}\n"{long}" = {{ 2 = 1 }}') == [9 / 12]


def test_the_length_of_the_reels_is_no_symbol():
    assert slot_return("Symbol,Reel 1,Reel 2\na,1,1\n-,1,1\nTotal stops,2,2\n", "a = { 2 = 3 }") == [3 / 4]


def test_a_player_may_have_the_name_of_a_summary():
    def log(name):
        Path("log.csv").write_text("player,stake,payout\n" + f"{name},1,2\nKim,1,0\n" * 50)
        return "log.csv"

    assert oddsdb.audit(log("Variance"), bet=RED)["rounds", "verdict"].row(0) == (100, "ok")
    with pytest.raises(OddsError, match="--keep-totals"):
        oddsdb.audit(log("Average"), bet=RED)
    assert oddsdb.audit(log("Average"), bet=RED, keep_totals=True)["rounds"].item() == 100
