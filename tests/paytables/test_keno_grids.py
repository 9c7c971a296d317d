"""Keno paytables as grids. Each must give the returns that the hypergeometric law gives, or say what to do."""

from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest
import xlsxwriter

import oddsdb
from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.paytables.options import parse_options

CARD = {1: {1: F(7, 2)}, 2: {2: 14}, 3: {0: 1, 3: 40}}


def true_return(picks, pays):
    return sum(
        F(comb(20, hits) * comb(60, picks - hits), comb(80, picks)) * pay for hits, pay in pays.items()
    )


RETURNS = {f"card/{picks}": true_return(picks, pays) for picks, pays in CARD.items()}


def read(content, **options):
    path = Path("card.csv")
    if isinstance(content, list):
        with xlsxwriter.Workbook(path) as book:
            book.add_worksheet("About").write_row(0, 0, ["Our", "keno", "card"])
            sheet = book.add_worksheet("Pays")
            for number, row in enumerate(content):
                sheet.write_row(number + 2, 1, row)
    else:
        path.write_text(content, "utf-8")
    return read_game(path, "card", parse_options({"keno": "20/80", **options}))


def returns(content, **options):
    return {bet.bet_id: 1 - bet.house_edge for bet in read(content, **options).bets}


@pytest.mark.parametrize(
    "content",
    [
        "picks,0,1,2,3\n1,0,3.5,,\n2,0,0,14,\n3,1,0,0,40\n",
        ",0,1,2,3\n1,0,3.5,0,0\n2,0,0,14,0\n3,1,0,0,40\n",
        ",1,2,3\n0,,,1\n1,3.5,,\n2,,14,\n3,,,40\n",
        "Spots,1,2,3\n0,,,1\n1,3.5,,\n2,,14,\n3,,,40\n",
        "hits\\picks,3,2,1\n3,40,,\n2,,14,\n1,,,3.5\n0,1,,\n",
        "Keno 2031\n\n;Pick 1;Pick 2;Pick 3\nCatch 0;-;–;1\nCatch 1;3,5;—;-\nCatch 2;;14;\nCatch 3;;;40\nNo refunds\n",
        "x\t0 hits\t1 hit\t2 hits\t3 hits\tRTP\n1 spot\t\tx3.5\t\t\t87%\n2 spots\t\t\t14x\n3-spot\t1\t\t\t40\n",
        "$1 bet\nCatch,1,2,3\n0,,,$1\n1,$3.50\n2,,$14\n3,,,$40\nRTP,87%,84%,97%\n",
        ",Hits\nPicks,0,1,2,3\n1,,3.5\n2,,,14\n3,1,,,40\n",
        "| Picks | 0 | 1 | 2 | 3 |\n|---|--:|--:|--:|--:|\n| 1 | | 3.5 | | |\n| 2 | | | 14 | |\n| 3 | 1 | | | 40 |\n",
        [["Pays"], ["", 0, 1, 2, 3], [1, "-", 3.5], [2, 0, 0, 14], [3, 1, "", "", 40]],
    ],
)
def test_a_grid_opens_either_way_round(content):
    assert returns(content) == RETURNS


@pytest.mark.parametrize(
    "content",
    [
        "".join(
            f"## Pick {picks}\n\nGood luck!\n\n| Hits | Pays |\n|---|---|\n"
            + "".join(f"| {hits} | {float(pay)}x |\n" for hits, pay in pays.items())
            + "\n"
            for picks, pays in CARD.items()
        ),
        "1-spot game\nCatch,Multiplier\n1,3.5\n\n2-spot game\nCATCH,MULTIPLIER\n2,14\n\n3-spot game\n0,1\n3,40\nEnjoy",
        "Hits,Multiplier\nPick 1\n1,3.5\nPick 2\n2,14\nPick 3\n0,1\n3,40",
    ],
)
def test_each_number_of_picks_may_have_its_own_table(content):
    assert returns(content) == RETURNS


def test_a_worksheets_name_gives_its_picks():
    with xlsxwriter.Workbook("card.xlsx") as book:
        for picks, pays in CARD.items():
            sheet = book.add_worksheet(f"Pick {picks}")
            for number, row in enumerate([("Hits", "Multiplier"), *pays.items()]):
                sheet.write_row(number, 0, row)
    found = oddsdb.price("card.xlsx", keno="20/80")["return_to_player"]
    assert found.to_list() == pytest.approx(list(RETURNS.values()))


def test_a_leading_column_names_the_paytables():
    text = "risk,picks,0,1,2\nlow,1,0.5,2\n,2,0,2,3\nhigh,1,,3.8\n,2,,,16\n"
    assert returns(text) == {
        "card/low/1": true_return(1, {0: F(1, 2), 1: 2}),
        "card/low/2": true_return(2, {1: 2, 2: 3}),
        "card/high/1": true_return(1, {1: F(19, 5)}),
        "card/high/2": true_return(2, {2: 16}),
    }


def test_pays_are_for_one_unless_told():
    text = "picks,1,2\n1,3\n2,1,9\n"
    assert "for-one" in read(text).notes[0]
    assert not read(text, pays="for-one").notes
    assert returns(text, pays="to-one")["card/2"] == true_return(2, {1: 2, 2: 10})
    assert returns("picks,1,2\n1,6\n2,2,18\n", stake=2) == returns(text)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (",1,2,3\n1,3\n2,,12\n", "could be picks or hits"),
        ("Prizes in cents\npicks,1,2\n1,300\n2,100,900\n", "in cents"),
        ("picks,0,1,all\n1,0,3\n2,0,1,9\n", "'all' is not one number"),
        ("Pays to 1\npicks,1,2\n1,3\n2,1,9\n", "--pays"),
        ("picks,0,1,2\n1,0,3,5\n2,0,1,9\n", "row 2, column '2': 1 picks cannot have 2 hits"),
        ("picks,0,1,2\n1,0,3\n2,0,free,9\n", "row 3, column '1'"),
        ("picks,0,1,2,3\n1,0,3\n2,0,1,1,000\n", "row 3 does not line up"),
        ("picks,0,1,2+\n1,0,3\n2,0,1,9\n", "'2\\+' is not one number"),
        ("picks,0,1,2\n1,0,3\ntwo,0,1,9\n", "row 3: 'two'"),
        ("picks,0,1,2\n1,0,3\n1,0,2\n", "both pay"),
        ("Pick 2 to 10\nhits,multiplier\n2,14\n", "no column of picks"),
        ("Pick 1\nhits,multiplier\n1,3\nPick 1 at high risk\n0,1\n", "title of its own"),
        ("Pick 1: $1 bet\nhits,prize\n1,3x\nPick 2: $2 bet\n2,$28\n", "for a stake of 2"),
        ("picks,none,1,2\n1,1,3\n2,1,0,9\n", "'none' is not one number"),
        (",none,1,2\n1,1,3\n2,2,0,9\n", "is not one number"),
        ("picks,0,1E+00,2\n1,0,3.5E+00\n2,0,,9\n", "is not one number"),
        ("a,b,c\n3,2,5\n3,3,40\n", "picks"),
    ],
)
def test_an_unclear_grid_is_refused(content, words):
    with pytest.raises(OddsError, match=words):
        read(content)
