"""Which column `oddsdb hold` takes for the actual win, and with which sign."""

import shlex
from pathlib import Path

import polars as pl
import pytest

import oddsdb
from oddsdb import OddsError

RED = "roulette/european/red"
PLAY = {"bet_id": RED, "rounds": 100, "stake": 10}


def actual_win(cells, **options):
    return oddsdb.hold(pl.DataFrame([PLAY | cells]), **options).row(-1, named=True).get("actual_win")


def saved(headings, *rows):
    lines = [f"bet_id,rounds,stake,{headings}", *(f"{RED},100,10,{cells}" for cells in rows)]
    Path("mix.csv").write_text("\n".join(lines), "utf-8")
    return "mix.csv"


@pytest.mark.parametrize(
    ("win", "headings"),
    [
        (
            60,
            "Net Win, NET_WIN, netWin, Actual Win ($), Revenue, Gaming Revenue, GGR in EUR, Hold $, Hold (EUR)",
        ),
        (60, "Casino Win, House P&L, Win/Loss (house), Player Loss, Customer losses, Spielerverlust"),
        (
            -60,
            "Player Win, Win (player), Player's Net Win, Player W/L, Patron Win/(Loss), player_profit, House Loss",
        ),
        (940, "Payout, Coin Out, Paid to players"),
        (60_000, "Net Win ($000s)"),
        (None, "Theo Win, Win (theo), Expected Win, Par Hold %, Max Win, Network"),
    ],
)
def test_a_heading_gives_the_sign(win, headings):
    found = {heading: actual_win({heading: 60}) for heading in headings.split(", ")}
    assert found == dict.fromkeys(found, win)


def test_a_heading_that_leaves_the_meaning_open_is_asked_about():
    sides = (
        "Win/Loss, W/L, P&L, Profit, Result, Net, +/-, Gewinn, Takings, Actual Win (vs Par), Win (no limit)"
    )
    for (
        heading
    ) in f"{sides}, Hold, Hold %, NGR, Total Win, Player Winnings, Player Revenue, Win (jugador)".split(", "):
        with pytest.raises(OddsError, match="win=none") as refusal:
            actual_win({heading: 60})
        assert repr(heading) in str(refusal.value)


def test_each_answer_to_the_question_works(cli):
    asked = cli("hold", mix := saved("Win/Loss", 60))
    assert asked.refused("'Win/Loss'")
    words = shlex.split(asked.err.replace("house's", "").replace("players'", ""))
    cures = [words[n + 1] for n, word in enumerate(words) if word == "--column"]
    found = [oddsdb.hold(mix, columns=[cure]).row(-1, named=True) for cure in cures]
    assert [row.get("actual_win") for row in found] == [60, -60, 940, None]


def test_the_columns_taken_and_left_are_said(cli):
    said = cli("hold", saved("Theo Win,Net Win,Hold %", "27,60,6%")).err
    assert "'Net Win' as the house's win" in said
    assert "Did not use 'Theo Win', 'Hold %'." in said
    assert "no verdict" in cli("hold", saved("Ganancia", 60)).err


def test_among_several_results_only_one_that_names_the_house_is_chosen():
    assert actual_win({"Win": 940, "GGR": 60, "NGR": 45}) == 60
    for rival in ("Net Win", "Loss", "Player Win"):
        with pytest.raises(OddsError, match=f"'Win' or '{rival}'"):
            actual_win({"Win": 940, rival: 60})
        assert actual_win({"Win": 940, rival: 60}, columns={"win": rival}) == 60


def test_no_result_is_passed_over_beside_another():
    assert actual_win({"Payout": 940, "Win/Loss": -60}) == actual_win({"Payout": 940, "Hold %": 6}) == 60
    for cells in ({"Payout": 940, "Win/Loss": 260}, {"Payout": 940, "Hold": 260}):
        with pytest.raises(OddsError, match="another column"):
            actual_win(cells)
        assert actual_win(cells, columns={"win": "none"}) == 60
    with pytest.raises(OddsError, match="what does 'Win' hold"):
        actual_win({"Win": 940, "NGR": 55})


def test_a_players_column_that_may_be_another_is_asked_about(cli):
    assert cli("hold", saved("Player ID,Net Win", "P1,60")).refused("player_win=Net Win")
    assert cli("hold", mix := saved("Player Win", 940, 980, 1020)).refused("payout=Player Win")
    assert cli("hold", mix, "--column", "payout=Player Win").code == 0
    assert oddsdb.hold(saved("Player Win", 60, -20, 20))["actual_win"][-1] == -60


def test_brackets_that_call_a_stake_a_mean_count():
    mix = pl.DataFrame([{"bet_id": RED, "rounds": 100, "Stake (avg)": 10}])
    assert oddsdb.hold(mix)["method"][-1] == "approximate"
