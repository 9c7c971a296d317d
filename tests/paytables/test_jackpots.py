"""Progressive jackpots. Expected values are worked out here from the tables' own counts."""

import random
from fractions import Fraction
from math import comb
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

import oddsdb
from oddsdb import OddsError

HANDS, FIXED = 2_598_960, 624 * 500 + 3744 * 100 + 5108 * 50
# The four royal flushes, and a tenth for each of the 36 straight flushes.
SHARES = 7.6
STUD = {"total_weight": HANDS, "pays": "for-one"}
# It pays 3 one time in five, and the jackpot one time in a hundred.
WHEEL = "outcome,weight,multiplier\ntop,1,{top}\nwin,20,3\nloss,79,0\n"
EIGHT_FIVE = (
    "Royal flush,{royal}\nStraight flush,50\nFour of a kind,25\nFull house,8\nFlush,5\nStraight,4\n"
    "Three of a kind,3\nTwo pair,2\nJacks or better,1\n"
)


def saved(text, name="game.csv"):
    Path(name).write_text(text, "utf-8")
    return name


def stud():
    return saved(
        "Hand,Combinations,Pays\nRoyal flush,4,100% of jackpot\nStraight flush,36,10% of jackpot\n"
        "Four of a kind,624,500\nFull house,3744,100\nFlush,5108,50\n"
    )


def wheel(top="jackpot"):
    return saved(WHEEL.format(top=top))


def priced(file, **options):
    return oddsdb.price(file, **options).row(0, named=True)


def test_without_a_meter_the_figures_are_those_of_an_empty_one_and_say_so(cli):
    result = cli("price", stud(), "--total-weight", HANDS, "--pays", "for-one", "--format", "json")
    (row,) = result.json
    assert row["break_even_jackpot"] == approx(218_047.37, abs=0.005)
    assert (row["return_to_player"], row["jackpot"]) == (approx(FIXED / HANDS), 0)
    assert "empty meter" in result.err and row["bet_name"].endswith("(empty jackpot)")


def test_the_meter_is_money_at_each_stake():
    rows = oddsdb.price(stud(), stake=[1, 5], prizes_for=1, jackpot=100_000, **STUD)
    for stake, row in zip((1, 5), rows.iter_rows(named=True), strict=True):
        assert row["base_return"] == approx(FIXED / HANDS)
        assert row["return_to_player"] == approx((FIXED + SHARES * 100_000 / stake) / HANDS)
        assert row["break_even_jackpot"] == approx(stake * (HANDS - FIXED) / SHARES)


def test_ways_to_write_a_share():
    shares = {
        "Jackpot": 1,
        "Progressive": 1,
        "25 % of the jackpot": 0.25,
        "Jackpot (50%)": 0.5,
        "1/5 jackpot": 0.2,
    }
    files = [saved(WHEEL.format(top=cell), f"wheel_{n}.csv") for n, cell in enumerate(shares)]
    returns = oddsdb.price(files, jackpot=20)["return_to_player"].to_list()
    assert returns == approx([0.6 + share * 0.2 for share in shares.values()])


@pytest.mark.parametrize("cell", ["150% of jackpot", "Mini jackpot", "5000 jackpot", "jackpot + 50"])
def test_what_is_no_share_is_refused(cell):
    with pytest.raises(OddsError, match="share"):
        priced(wheel(cell))


def test_a_row_that_is_only_named_jackpot_is_a_fixed_prize():
    file = saved("outcome,weight,multiplier\nJackpot,1,30\nloss,99,0\n")
    row = priced(file)
    assert row["return_to_player"] == approx(0.3) and "break_even_jackpot" not in row
    with pytest.raises(OddsError, match="no prize that depends on --jackpot"):
        priced(file, jackpot=5)


def test_pays_to_one_return_the_stake_with_the_jackpot():
    row = priced(saved("weight,net\n1,jackpot\n99,-1\n"), jackpot=50)
    assert (row["return_to_player"], row["break_even_jackpot"]) == approx((0.51, 99))


def test_a_lottery_is_priced_at_the_price_of_its_ticket():
    file = saved('Match,Prize,Odds\n6,Jackpot,"1 in 1,000,000"\n5,$100,1 in 1000\n')
    row = priced(file, rest_loses=True, pays="for-one", prizes_for=2, jackpot=500_000)
    assert (row["stake"], row["return_to_player"], row["break_even_jackpot"]) == approx((2, 0.3, 1_900_000))


def test_keno_and_plinko_take_a_jackpot():
    both = Fraction(comb(10, 2), comb(40, 2))
    for text in ("picks,hits,multiplier\n2,2,jackpot\n", "picks,0,1,2\n2,-,-,jackpot\n"):
        assert priced(saved(text), keno="10/40")["break_even_jackpot"] == approx(float(1 / both))
    board = saved("bucket,multiplier\n2,jackpot\n1,0.5\n0,1\n")
    assert priced(board, plinko=True)["break_even_jackpot"] == approx(2)


def test_break_even_follows_rounding_and_caps():
    assert priced(wheel(), max_multiplier=50)["break_even_jackpot"] == approx(40)
    assert priced(wheel(), max_multiplier=30)["break_even_jackpot"] is None
    halves = saved("weight,multiplier\n1,jackpot\n20,2.5\n79,0\n")
    assert priced(halves, decimals=0)["break_even_jackpot"] == approx(60)


def test_the_long_run_agrees_with_a_meter_that_is_played():
    file = saved("weight,multiplier\n1,jackpot\n4,25% of jackpot\n5,1\n10,0\n")
    row = priced(file, stake=2, jackpot_seed=6, jackpot_rate="20%")
    meter, paid, meters, rounds = 6.0, 0.0, 0.0, 300_000
    for share in random.Random(1).choices([1, 0.25, 0], [1, 4, 15], k=rounds):
        meter += 0.4
        meters += meter
        paid += share * meter
        meter -= share * (meter - 6)
    assert row["long_run_return"] == approx(0.25 + paid / rounds / 2, rel=0.01)
    assert row["mean_jackpot"] == approx(meters / rounds, rel=0.01)
    assert (row["rounds_between_hits"], row["rounds_between_full_hits"]) == (4, 20)


def test_video_poker_is_solved_again_at_each_meter():
    file = saved(EIGHT_FIVE.format(royal="Jackpot"))
    row = priced(file, video_poker=True, jackpot=1000, stake=1.25)
    assert row["return_to_player"] == approx(0.972984, abs=5e-7)
    assert 1733 < row["break_even_jackpot"] / 1.25 < 1734
    fixed = saved(EIGHT_FIVE.format(royal=f"{row['break_even_jackpot'] / 1.25:.6f}"), "fixed.csv")
    assert priced(fixed, video_poker=True)["return_to_player"] == approx(1, abs=1e-10)
    # A royal that is large enough is worth breaking a flush for.
    holds = [
        oddsdb.draw("Ks Qs Js 9s 4s", file, jackpot=amount)["hold"][0].count("s") for amount in (800, 80_000)
    ]
    assert holds == [5, 3]


def test_other_commands_take_the_meter_at_their_stake():
    asked = {"bankroll": 40, "rounds": 30, "stake": 2}
    fixed = oddsdb.ruin(saved(WHEEL.format(top=30), "fixed.csv"), **asked)["ruin_probability"]
    assert oddsdb.ruin(wheel(), jackpot=60, **asked)["ruin_probability"].equals(fixed)


def log(stake, jackpot):
    payouts = [jackpot] + [3 * stake] * 20 + [0] * 79
    return saved("stake,payout\n" + "".join(f"{stake},{paid}\n" for paid in payouts * 3), "log.csv")


def test_an_audit_accuses_no_game_for_its_meter_or_stake():
    row = oddsdb.audit(log(2, 60), bet=wheel(), jackpot=60).row(0, named=True)
    assert (row["verdict"], row["impossible_rows"]) == ("ok", 0)
    for options, reason in (
        ({}, "amount is not known"),
        ({"jackpot": 50}, "may have stood elsewhere"),
    ):
        with pytest.raises(OddsError, match=reason):
            oddsdb.audit("log.csv", bet="game.csv", **options)
    with pytest.raises(OddsError, match="the log has a stake of 5"):
        oddsdb.audit(saved("stake,payout\n2,0\n5,60\n2,6\n", "log.csv"), bet="game.csv", jackpot=60)


def test_hold_needs_the_meter_and_counts_it_at_the_stake_of_each_row():
    mix = saved(f"bet,rounds,stake\n{wheel()},1000,1\ngame.csv,1000,4\n", "mix.csv")
    with pytest.raises(OddsError, match="amount is not known"):
        oddsdb.hold(mix)
    assert oddsdb.hold(mix, jackpot=30)["theoretical_win"][-1] == approx(5000 * 0.4 - 2000 * 0.3)


@pytest.mark.slow
def test_a_built_bet_remembers_its_jackpot():
    wheel()
    saved(
        '[own_games]\nfiles = [{ file = "game.csv", game = "known", jackpot = 60, stake = 2 },'
        ' { file = "game.csv", game = "unknown" }]\n',
        "oddsdb.toml",
    )
    oddsdb.build(["own_games"], db="odds.duckdb")
    rows = oddsdb.price("known/main", stake=[2, 4], db="odds.duckdb")
    assert rows["return_to_player"].to_list() == approx([0.9, 0.75])
    assert oddsdb.audit(log(2, 60), bet="known/main", db="odds.duckdb")["verdict"].to_list() == ["ok"]
    with pytest.raises(OddsError, match="amount is not known"):
        oddsdb.audit("log.csv", bet="unknown/main", db="odds.duckdb")


def test_the_par_sheet_sets_the_jackpot_apart_and_flags_every_rare_prize():
    file = saved("outcome,weight,multiplier\na,1,jackpot\nb,2,9000\nc,3,500\nd,6,40\ne,6,40\nf,400000000,2\n")
    for sheet in ("par.xlsx", "par.html"):
        priced(file, total_weight=10**9, jackpot=10**8, jackpot_seed=0, jackpot_rate="5%", par=sheet)
    book = openpyxl.load_workbook("par.xlsx")

    def rows(name):
        headings, *body = book[name].iter_rows(min_row=3, values_only=True)
        return [dict(zip(headings, row, strict=True)) for row in body]

    assert [row["Outcome"] for row in rows("Prizes") if row["Flag"]] == ["a", "b", "c"]
    (jackpot,) = rows("Jackpot")
    assert (jackpot["Return of the base game"], jackpot["Return of the jackpot"]) == approx((0.80001998, 0.1))
    assert rows("Jackpot in the long run")[0]["Mean jackpot"] == approx(5e7)
    assert "Also rarer than 1 in 100 million: b (×9,000" in Path("par.html").read_text("utf-8")
