"""Files that could give a wrong figure without a word. Expected returns are worked by hand beside each."""

import random
import re
from fractions import Fraction as F
from math import fsum
from pathlib import Path

import pytest

from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.paytables.options import parse_options

# 25 × 1.5 + 5 × 11.5 = 95 in 100.
ROWS = ["blank,70,0", "small,25,1.5", "big,5,11.5"]
# Of 2,000,000 tickets at 2: 4 × 50,000 + 30,000 × 20 + 560,000 × 3 = 2,480,000, which is 62%.
SCRATCH = (
    "Prize\tOdds of winning\tPrinted\tLeft\n$50,000\t1 in 500,000\t4\t1\n$20\t1 in 67\t30,000\t9,000\n"
    "$3.00\t1 in 4\t560,000\t170,000\n"
)
PRIZES = {"rest_loses": True, "pays": "for-one", "prizes_for": 1}
TICKET = {"stake": 2, "pays": "for-one"}


def read(text, **options):
    Path("game.csv").write_text(text, "utf-8")
    return read_game(Path("game.csv"), "game", parse_options(options))


def returned(game):
    return 1 - game.bets[0].house_edge


def table(*rows):
    return "\n".join(["outcome,weight,multiplier", *rows])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("chance,multiplier\n1 in 10⁵,80000", {"rest_loses": True}, "0.8"),
        ("chance,multiplier\n1 in 2½,2", {"rest_loses": True}, "0.8"),
        ("Chance (%),multiplier\n12½,7", {"rest_loses": True}, "0.875"),
        ("Chance per 1000,multiplier\n2,450", {"rest_loses": True}, "0.9"),
        ("Chance ‰,multiplier\n2,450", {"rest_loses": True}, "0.9"),
        ("Hits per 1000 spins,multiplier\n2,450", {"rest_loses": True}, "0.9"),
        ("Prize in thousands,chance\n0.9,1 in 1000", PRIZES, "0.9"),
        ("prize,tickets\n£0,7\n40p,2\n£8,1", {"stake": 1, "pays": "for-one"}, "0.88"),
        ("prize,tickets\n0,7\n40¢,2\n150¢,1", {"stake": "0.25", "pays": "for-one"}, "0.92"),
        ("prize\tchance\n$1.5M\t1 in 3 million\n$2k\t1/10000", PRIZES, "0.7"),
        ("prize\ttickets\n$0\t1,898\n$5\t100\n$1,000\t2", {"stake": 2, "pays": "for-one"}, "0.625"),
        ('prize,tickets\n$0,1898\n$5,100\n"$1,000",2', {"stake": 2, "pays": "for-one"}, "0.625"),
        ("probability (p),Multiplier (m)\n0.4,2\n0.01,10", {"rest_loses": True}, "0.9"),
        ("weight,Prize (C$)\n1,0\n1,9", {"stake": 5, "pays": "for-one"}, "0.9"),
        ("weight,Prize (Mega Millions)\n1,0\n1,9", {"stake": 5, "pays": "for-one"}, "0.9"),
        ("Prize,Odds of winning (1 in X)\n$4,5", PRIZES, "0.8"),
        ("Prize,Odds\nx4,1:9\nOverall odds are 1 in 9.00", {"rest_loses": True}, "4/9"),
        ("Prize,Odds\nx4,1:9\nOverall odds are 1 in 10.00", {"rest_loses": True}, "0.4"),
        ("Prize,Odds\nx4,1:9", {"rest_loses": True, "colon_odds": "against"}, "0.4"),
        ("Prize,Odds (1 in)\nx4,1:8", {"rest_loses": True}, "0.5"),
        ("Odds\tPay X to 1\n0.200 000\t3\n0.800 000\t-1", {}, "0.8"),
        ("Our wheel\nOutcome,lose,win\nWeight,6,4\nMultiplier,0,2", {}, "0.8"),
        ("weight,profit\n1,$0.90\n1,($1.00)", {}, "0.95"),
        ("chance,multiplier\n48%,2", {"rest_loses": True, "stake": "0.1"}, "0.96"),
        ("chance,multiplier\n48%,2", {"rest_loses": True, "stake": 2}, "0.96"),
        ("chance,cash\n24%,4", {"rest_loses": True, "stake": 2, "multiplier_column": "cash"}, "0.48"),
    ],
)
def test_a_mark_or_a_stake_that_changes_a_value_is_understood(text, options, expected):
    assert returned(read(text, **options)) == F(expected)


@pytest.mark.parametrize("text", ["weight,multiplier\n9,0\n1,8²", "weight,multiplier (×100)\n9,0\n1,800"])
def test_a_mark_with_two_meanings_is_refused(text):
    with pytest.raises(OddsError, match=r"footnote|several ways"):
        read(text)


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    "summary", ["合計,100,0.95", ",100,13", "Rendement,100,95%", "Ø,100,4.33", "Any,30,3.17", "All,100,-"]
)
def test_a_summary_is_found_by_its_numbers_in_any_place(place, summary):
    text = table(*ROWS[:place], summary, *ROWS[place:])
    with pytest.raises(OddsError, match=f"--skip-row {place + 2} or --outcome-row"):
        read(text)
    assert returned(read(text, skip_row=place + 2)) == F("0.95")
    assert len(read(text, outcome_rows=[place + 2]).bets[0].outcomes) == 4


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("summary", ["Total,100,0.95", "Totaal,100,"])
def test_a_summary_that_cannot_be_an_outcome_is_left_out(place, summary):
    game = read(table(*ROWS[:place], summary, *ROWS[place:]))
    assert (returned(game), "totals row" in game.notes[0]) == (F("0.95"), True)


@pytest.mark.parametrize(
    "summary", ["Any win,30,-", "Hits,30,0", "Moyenne,33.33,4.33", "Rendement,100%,0.95"]
)
def test_a_subtotal_without_a_payout_and_an_average_are_questioned(summary):
    with pytest.raises(OddsError, match="--skip-row 5"):
        read(table(*ROWS, summary))


@pytest.mark.parametrize(
    "text", ["Approximate odds\n{}", "{}Odds are rounded.", "{}Overall odds: 1 in 2.54"], ids=range(3)
)
def test_a_caption_can_say_that_odds_are_rounded(text):
    rows = "Prize,Odds\n$2,1 in 4\n$4,1 in 10\n"
    assert read(text.format(rows), **PRIZES).bets[0].method == "approximate"
    assert read(f"{rows}Overall odds: 1 in 2.86", **PRIZES).bets[0].method == "exact"


@pytest.mark.parametrize("loss", ["0", "-"])
def test_a_second_bets_loss_is_no_total_without_the_bet_column(loss):
    """The 45 of the second loss is by chance the weight of all wins, which pay 40 × 1.2 + 5 × 9.6 = 96 in 100."""
    rows = f"risk,weight,multiplier\nlow,10,0\nlow,40,1.2\nhigh,45,{loss}\nhigh,5,9.6\n"
    game = read(rows)
    assert (returned(game), "--bet-column" in game.notes[0]) == (F("0.96"), True)


def test_each_bets_subtotal_is_found():
    rows = [f"{risk},{row}" for risk in "ab" for row in [*ROWS, "alles,100,0.95"]]
    with pytest.raises(OddsError, match="row 5 adds up"):
        read("\n".join(["risk,outcome,weight,multiplier", *rows]), bet_column="risk")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("lose,50,0", "small,40,1.5", "big,10,3.5"), "0.95"),
        (table("lose,1,0", "push,2,1", "win,1,2"), "1"),
        (table("edge,1,1.5", "middle,2,0.4", "edge,1,1.5"), "0.95"),
        ("chance,multiplier\n0.25,0\n0.25,2\n0.5,1", "1"),
    ],
)
def test_an_outcome_that_is_half_of_the_game_stays_one(text, expected):
    assert returned(read(text)) == F(expected)


def rounding_note(game):
    return next(note for note in game.notes if "rounding" in note)


def allowed_returns(game):
    return [
        float(figure) / 100 for figure in re.search(r"from (\S+)% to (\S+)%", rounding_note(game)).groups()
    ]


@pytest.mark.parametrize("options", [{}, {"probability_column": "odds of winning"}])
def test_odds_that_the_counts_contradict_are_not_exact(options):
    game = read(SCRATCH, rest_loses=True, **TICKET, **options)
    assert (game.bets[0].method, "contradict" in rounding_note(game), "62.0000%" in rounding_note(game)) == (
        "approximate",
        True,
        True,
    )
    lowest = 25_000 / 500_000.5 + 10 / 67.5 + 1.5 / 4.5
    highest = 25_000 / 499_999.5 + 10 / 66.5 + 1.5 / 3.5
    assert allowed_returns(game) == pytest.approx([lowest, highest], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (SCRATCH, {"total_weight": 2_000_000}),
        (SCRATCH + "$0\t1 in 1.42\t1,409,996\t1\n", {}),
        (SCRATCH.replace("Printed", "Tickets") + "$0\t\t1,409,996\t1\n", {}),
    ],
)
def test_counts_win_where_the_total_is_known(text, options):
    game = read(text, **TICKET, **options)
    assert (game.bets[0].method, returned(game)) == ("exact", F("0.62"))


def test_counts_win_over_odds_for_a_slightly_larger_print_run():
    game = read(SCRATCH.replace("500,000", "501,000"), total_weight=2_000_000, **TICKET)
    assert (game.bets[0].method, returned(game), "1% off" in game.notes[-1]) == ("exact", F("0.62"), True)


def test_a_bet_may_be_called_average_and_an_outcome_payback():
    text = "size,outcome,weight,multiplier\nAverage,lose,1,0\nAverage,win,1,1.8\nLarge,lose,3,0\n,win,1,3.2"
    assert [bet.house_edge for bet in read(text, bet_column="size").bets] == [F("0.1"), F("0.2")]
    assert returned(read(table("Lose,5,0", "Payback,4,1", "Win,1,5"))) == F("0.9")


@pytest.mark.parametrize(
    ("chance", "method"),
    [
        ("1 in 3.53", "approximate"),
        ("1/3.53", "approximate"),
        ("~25%", "approximate"),
        ("1 in 2.5", "exact"),
        ("1 in 4", "exact"),
        ("24.5%", "exact"),
    ],
)
def test_odds_that_show_rounding_are_approximate(chance, method):
    assert read(f"chance,multiplier\n{chance},2", rest_loses=True).bets[0].method == method


def test_thousands_of_unlike_odds_are_priced(cli):
    seeded = random.Random(1)
    odds = [seeded.randrange(10**5, 10**7) for _ in range(3000)]
    Path("many.csv").write_text("one in,multiplier\n" + "".join(f"{n},500\n" for n in odds))
    (row,) = cli("price", "many.csv", "--rest-loses", "--format", "json").json
    assert (row["return_to_player"], row["method"]) == (
        pytest.approx(fsum(500 / n for n in odds), abs=1e-12),
        "exact",
    )


@pytest.mark.parametrize(
    ("payout", "words"), [("0.3", "15.0%, which is unusually low"), ("3.1", "--prizes-for")]
)
def test_an_unusual_return_gets_a_note(payout, words):
    assert words in read(f"weight,multiplier\n1,0\n1,{payout}").notes[-1]
    assert not read("weight,multiplier\n1,0\n1,1.9").notes
