"""Cashback, sticky bonuses and promotional chips, against plain walks in fractions and published figures."""

import shutil
from collections import Counter
from fractions import Fraction as F
from pathlib import Path

import duckdb
import polars as pl
import pytest

import oddsdb
from oddsdb.warehouse.reading.connections import attach

RED = "roulette/european/red"
# What a round of RED adds to a balance at 2% cashback, with its chance.
RED_AT_2_PERCENT = {F("1.02"): F(18, 37), F("-0.98"): F(19, 37)}
SETTINGS = f"""
[house]
cashback = "2%"
stakes = [10]
games = [
    {{ name = "Red", bet = "{RED}", rounds_per_hour = 40 }},
    {{ name = "Plain", bet = "{RED}", cashback = "none" }},
    {{ name = "Rich", bet = "{RED}", cashback = "20%", max_profit = 5 }},
    {{ name = "Pai Gow", edge = "2.73%", std_dev = 0.75 }},
]
"""


def last_balances(chances, bankroll, rounds):
    """The chance of each balance of a player who has played every round."""
    balances = {F(bankroll): F(1)}
    for _ in range(rounds):
        after = Counter()
        for balance, mass in balances.items():
            for net, chance in chances.items() if balance >= 1 else ():
                after[balance + net] += mass * chance
        balances = after
    return balances


def only(frame):
    (row,) = frame.to_dicts()
    return row


@pytest.fixture(scope="module")
def generous(tmp_path_factory):
    """Roulette at a house with cashback."""
    folder = tmp_path_factory.mktemp("generous")
    (folder / "oddsdb.toml").write_text(SETTINGS)
    oddsdb.build(["roulette"], db=folder / "odds.duckdb", config=folder / "oddsdb.toml")
    return folder / "odds.duckdb"


def test_jacks_or_better_needs_one_stake_more_than_its_published_fall():
    """frixo.com publishes 7,256. Ruin here is a balance below one stake."""
    row = only(oddsdb.ruin("video_poker/jacks_or_better/9_6", risk="1%", cashback="1%"))
    assert (row["bankroll_units"], row["cashback"]) == (7257, 0.01)


def test_cashback_moves_the_edge_and_is_neither_a_hit_nor_capped_nor_rounded():
    row = only(oddsdb.price(RED, stake="0.10", decimals=2, max_profit="0.05", cashback="0.25%"))
    assert row["return_to_player"] == pytest.approx(1.5 * 18 / 37 + 0.0025, abs=1e-12)
    assert row["house_edge"] == pytest.approx(1 / 37 + row["cap_edge"] - row["cashback"], abs=1e-12)
    assert (row["hit_probability"], row["top_payout_multiplier"]) == pytest.approx((18 / 37, 1.5))


def test_only_the_first_stake_earns_cashback():
    plain, generous = (only(oddsdb.price("casino_war/6d/best_play", cashback=each)) for each in (0, "1%"))
    assert generous["house_edge"] == pytest.approx(plain["house_edge"] - 0.01, abs=1e-12)
    assert generous["std_dev"] == plain["std_dev"]


def test_a_simulation_counts_cashback_in_the_return_alone():
    rows = oddsdb.simulate(RED, rounds=20_000, cashback="20%")
    exact = dict(rows.select("statistic", "exact").rows())
    assert (exact["hit_probability"], exact["return_to_player"]) == pytest.approx((18 / 37, 36 / 37 + 0.2))
    assert rows["z_score"].abs().max() < 4


def test_cashback_lowers_the_table_limit():
    """The bank's Kelly stake on a bet that it wins or loses is its edge over the product of the two amounts."""
    row = only(oddsdb.limits(RED, bank=10_000, cashback="2%"))
    assert row["kelly_stake"] == pytest.approx(10_000 * (1 / 37 - 0.02) / (1.02 * 0.98))
    assert row["kelly_max_profit"] == row["kelly_stake"]


@pytest.mark.parametrize("given", ["-1%", "100%", "0.5", "1", "1/300", "some"])
def test_doubtful_cashback_is_refused(cli, given):
    assert cli("price", RED, f"--cashback={given}").refused("cashback", "%")


def test_a_session_is_the_plain_walk_in_python_and_in_sql(generous):
    survives = sum(mass for balance, mass in last_balances(RED_AT_2_PERCENT, 3, 60).items() if balance >= 1)
    asked = only(oddsdb.session("Red", bankroll=30, rounds=60, db=generous))
    with attach(generous) as connection:
        stored = only(pl.DataFrame(connection.sql(f"from session_odds('{RED}', 30, 60, stake := 10)")))
    assert asked["ruin_probability"] == pytest.approx(float(1 - survives), abs=1e-9)
    assert stored == pytest.approx({name: asked[name] for name in stored}, abs=1e-8)


def test_the_tables_and_the_commands_agree_on_each_games_cashback(generous):
    edges = {"Red": 1 / 37 - 0.02, "Plain": 1 / 37, "Rich": 10 / 37 - 0.2, "Pai Gow": 0.0073}
    assert dict(oddsdb.price(list(edges), db=generous)["name", "house_edge"].rows()) == pytest.approx(edges)
    with attach(generous) as connection:

        def column(sql):
            return [value for (value,) in connection.sql(sql).fetchall()]

        assert column("select house_edge from house_games") == pytest.approx(list(edges.values()))
        assert column("select cashback from house_summary") == [0.02, 0, 0.2, 0.02]
        assert column("select payout from house_payouts where name = 'Red'") == [20, 0]
        for source, edge in [
            (f"stake_metrics where bet_id = '{RED}'", edges["Red"]),
            (f"bet_at_stake('{RED}', 1)", edges["Red"]),
            (f"bet_at_stake('{RED}', 1, cashback := null)", edges["Plain"]),
            ("(select limbo_house_edge(1, 2) as house_edge)", -0.01),
        ]:
            assert column(f"select house_edge from {source}") == pytest.approx([edge])
        with pytest.raises(duckdb.Error, match="cashback must be a share"):
            column(f"select game from bet_at_stake('{RED}', 1, cashback := 1)")


def test_an_honest_game_is_not_accused_of_keeping_the_cashback(generous):
    log = pl.DataFrame({"game": "Red", "stake": 10, "payout": ([20] * 18 + [0] * 19) * 100})
    audited = only(oddsdb.audit(log, db=generous))
    assert (audited["verdict"], audited["impossible_rows"]) == ("ok", 0)
    mix = pl.DataFrame({"game": ["Red"], "rounds": [3_700_000], "stake": [10], "actual_win": [1_000_000]})
    held = oddsdb.hold(mix, db=generous).row(0, named=True)
    assert (held["theoretical_win"], held["verdict"]) == (pytest.approx(1_000_000), "ok")


def test_a_diff_shows_cashback_against_a_release_without_it(generous):
    with duckdb.connect(shutil.copy(generous, "old.duckdb")) as old:
        old.execute("alter table raw.oddsdb_house_terms drop column cashback")
    changes = oddsdb.diff(Path("old.duckdb"), generous)
    assert changes["house_edge_move"].to_list() == pytest.approx([-0.02] * changes.height)
    assert only(changes.filter(bet_id=RED))["house_edge_old"] == pytest.approx(1 / 37)


@pytest.mark.parametrize("most", [None, 4])
@pytest.mark.parametrize("wagering", [0, 1, 10])
def test_a_sticky_bonus_is_taken_from_the_last_balance(wagering, most):
    balances = last_balances(RED_AT_2_PERCENT, 8, 3 * wagering)
    cashout = sum(mass * min(max(balance - 3, 0), most or balance) for balance, mass in balances.items())
    terms = {"deposit": 5, "bonus": 3, "wagering": wagering, "max_cashout": most, "cashback": "2%"}
    row = only(oddsdb.bonus(RED, sticky=True, **terms))
    assert (row["expected_cost"], row["method"]) == (pytest.approx(float(cashout - 5), abs=1e-9), "exact")
    assert row["clear_probability"] == pytest.approx(float(sum(balances.values())), abs=1e-9)
    assert row["naive_cost"] == pytest.approx(3 * wagering * (0.02 - 1 / 37))


@pytest.mark.parametrize(
    ("bet_id", "values"),
    [
        # The two match plays on roulette are published at casinoblackjackplay.com. A separate program counted the rest.
        ("roulette/american/red", (0.473684, 0.421053, 0.9)),
        ("roulette/american/straight_up", (0.921053, 0.868421, 0.945946)),
        ("baccarat/8d/banker", (0.481484, 0.469792, 0.976293)),
    ],
)
def test_known_values_of_chips(row, bet_id, values):
    kinds = "free_bet_value, match_play_value, dead_chip_value"
    found = row(f"select {kinds} from promotional_chips where bet_id = '{bet_id}'")
    assert tuple(found.values()) == pytest.approx(values, abs=5e-7)


def test_chips_are_for_featured_bets_without_raises(rows):
    expected = "select bet_id from bet_outcomes where is_featured group by bet_id having min(net_units) >= -1"
    assert rows("select bet_id from promotional_chips order by 1") == rows(f"{expected} order by 1")


def test_the_returned_part_of_a_chip_is_played_again(rows, row):
    outcomes = rows("select probability, net_units from bet_outcomes where bet_id = 'plinko/16/high'")
    chip, cash = 1.0, 0.0
    while chip > 1e-14:
        cash += chip * sum(o["probability"] * o["net_units"] for o in outcomes if o["net_units"] > 0)
        chip *= sum(o["probability"] * (1 + o["net_units"]) for o in outcomes if o["net_units"] <= 0)
    assert row("from promotional_chips where bet_id = 'plinko/16/high'")["free_bet_value"] == pytest.approx(
        cash
    )


def test_cashback_lowers_the_jackpot_that_breaks_even():
    Path("meter.csv").write_text(
        "outcome,probability,multiplier\ntop,0.001,jackpot\nwin,0.4,2\nlose,0.599,0\n"
    )
    row = only(oddsdb.price("meter.csv", cashback="5%"))
    assert (row["break_even_jackpot"], row["base_return"]) == pytest.approx(((0.2 - 0.05) / 0.001, 0.85))
