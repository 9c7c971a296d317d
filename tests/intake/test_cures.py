"""A refusal offers a cure. Each option here is taken from the message itself, and must give the right return."""

import re
import shlex
from pathlib import Path

import pytest

HANDS = "Royal flush, Straight flush, Four of a kind, Full house, Flush, Straight, Three of a kind, Two pair"
JACKS = dict(zip([*HANDS.split(", "), "Jacks or better"], [800, 50, 25, 9, 6, 4, 3, 2, 1], strict=True))
GLASS = "".join(f"{hand},{pay}\n" for hand, pay in JACKS.items())
COLON = "Prize,Odds\nx4,1:9\n"
TWO_TABLES = "|weight|multiplier|\n|-|-|\n|1|0.5|\n\n|weight|multiplier|\n|-|-|\n|1|0.9|\n"


# The file, the options that it is refused under, the cure with the user's own part in brackets, and the returns.
@pytest.mark.parametrize(
    ("content", "options", "cure", "returns"),
    [
        ("chance,multiplier\n0.4,2", "", "--rest-loses", [0.8]),
        ("chance,pays\n1/37,35", "--rest-loses", "--pays to-one", [36 / 37]),
        ("chance,pays\n1/37,35", "--rest-loses", "--pays for-one", [35 / 37]),
        ("chance;multiplier\n1/2000;1,000", "--rest-loses", "--decimal-mark point", [0.5]),
        ("chance;multiplier\n1/2;1,000", "--rest-loses", "--decimal-mark comma", [0.5]),
        (COLON, "--rest-loses", "--colon-odds one-in", [4 / 9]),
        (COLON, "--rest-loses", "--colon-odds against", [0.4]),
        (COLON + "Overall odds: 1 in 9.50", "--rest-loses", "--colon-odds against", [0.4]),
        ("a,multiplier\n0.4,2\n0.6,0", "", "--probability-column [a]", [0.8]),
        ("a,multiplier\n4,2\n6,0", "", "--weight-column [a]", [0.8]),
        ("chance,multiplier\n40,2\n60,0", "", "--weight-column [chance]", [0.8]),
        ("weight,b\n4,2\n6,0", "", "--multiplier-column [b]", [0.8]),
        ("weight,b\n4,1\n6,-1", "", "--net-column [b]", [0.8]),
        ("weight,multiplier\n4,2\n6,-1", "", "--net-column [multiplier]", [1.2]),
        ("chance,prob,multiplier\n1,0.5,0.9", "", "--probability-column [chance]", [0.9]),
        ("weight,multiplier\n4,2", "--rest-loses", "--total-weight [10]", [0.8]),
        ("name,weight,multiplier\nwin,4,2\nTotal,10,", "", "--total-weight [10]", [0.8]),
        ("name,weight,multiplier\nwin,4,2\nTotal,6,0", "", "--outcome-row 3", [0.8]),
        ("weight,chance,multiplier\n1,0.10,2\n1,0.10,3", "", "--total-weight [10]", [0.5]),
        ("weight,chance,multiplier\n1,0.10,2\n1,0.10,3", "--total-weight 5", "--weight-column [weight]", [1]),
        ("Hits per 1000,multiplier\n2,450", "", "--rest-loses", [0.9]),
        ("name,weight,multiplier\nPoor,5,0\nAverage,4,1\nGood,1,5", "", "--outcome-row 3", [0.9]),
        ("name,weight,multiplier\nPoor,5,0\nAverage,4,1\nGood,1,5", "", "--skip-row 3", [5 / 6]),
        ("name,weight,multiplier\nPoor,3,0\nAverage,3,1\nGood,3,2", "", "--outcome-row 3", [1]),
        ("name,chance,multiplier\nPoor,0.25,0\nGood,0.25,2\nAverage,0.5,1", "", "--outcome-row 4", [1]),
        ("name,weight,multiplier\na,6,0\nb,3,2\nc,1,2\nAll,100%,0.8", "", "--skip-row 5", [0.8]),
        ("risk,chance,multiplier\nlow,1,0.9\nAverage,1,0.8", "", "--bet-column [risk]", [0.9, 0.8]),
        (TWO_TABLES, "", "--sheet [2]", [0.9]),
        ("picks,hits,multiplier\n1,1,3", "", "--keno 20/80", [0.75]),
        ("spots,0,1,2\n1,0,3,\n2,0,0,15.8", "", "--keno 20/80", [0.75, 0.95]),
        ("n,hits,multiplier\n1,1,3", "--keno 20/80", "--picks-column [n]", [0.75]),
        ("picks,n,multiplier\n1,1,3", "--keno 20/80", "--hits-column [n]", [0.75]),
        ("bucket,multiplier\n0,1\n1,0.8", "", "--plinko", [0.9]),
        ("risk,multiplier\na,1\na,0.8\nb,1\nb,0", "--plinko", "--bet-column [risk]", [0.9, 0.5]),
        (f"Hand,Pays\n{GLASS}", "", "--video-poker", [0.995439]),
        (
            "Hand,Old,New\n" + GLASS.replace(",", ",1,"),
            "--video-poker",
            "--multiplier-column [New]",
            [0.995439],
        ),
        ("1,60,0\n2,30,150\n3,10,500", "", "--lookup-table", [0.95]),
        ("1,6,0\n2,4,200\nAll,10,200", "--lookup-table", "--skip-row 3", [0.8]),
        ("id,a,payout,b\n1,6,0,x\n2,4,200,x", "--lookup-table", "--weight-column [a]", [0.8]),
    ],
)
def test_the_option_that_a_refusal_offers_works(cli, content, options, cure, returns):
    Path("game.csv").write_text(content)
    command = ["price", "game.csv", *options.split(), "--format", "json"]
    assert cli(*command).refused(cure.partition(" [")[0])
    cured = cli(*command, *shlex.split(re.sub(r"[\[\]]", "", cure))).json
    assert [row["return_to_player"] for row in cured] == pytest.approx(returns, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "options", "words", "edited", "returned"),
    [
        ("weight,multiplier\n1,0\n1,1,5", "", "quotes", 'weight,multiplier\n1,0\n1,"1,5"', 0.75),
        ("a,0.6,0\nb,0.4,2", "", "Add a first row", "outcome,probability,multiplier\na,0.6,0\nb,0.4,2", 0.8),
        ("chance,multiplier\n3:2,1", "--rest-loses", "1/4", "chance,multiplier\n2/5,1", 0.4),
        (
            "|hand|weight|multiplier|\n|-|-|-|\n|7|7|1|0.9|",
            "",
            "\\|",
            "|hand|weight|multiplier|\n|-|-|-|\n|7\\|7|1|0.9|",
            0.9,
        ),
        ("3,0.2,0.5", "--plinko", "numbers the buckets", "0,1,2\n3,0.2,0.5", 0.975),
        (
            "Pick 1\nhits,pays\n1,3x\nBonus\n1,2x",
            "--keno 20/80",
            "title of its own",
            "Pick 1\nhits,pays\n1,3x",
            0.75,
        ),
    ],
)
def test_the_edit_that_a_refusal_asks_for_works(cli, content, options, words, edited, returned):
    command = ["price", "game.csv", *options.split(), "--format", "json"]
    Path("game.csv").write_text(content)
    assert cli(*command).refused(words)
    Path("game.csv").write_text(edited)
    assert cli(*command).json[0]["return_to_player"] == returned
