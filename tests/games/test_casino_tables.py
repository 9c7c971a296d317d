"""Expected values are the customary figures of these games, or are counted here by another method."""

from collections import Counter
from fractions import Fraction as F
from math import comb
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import oddsdb
from oddsdb.games.baccarat.coups import count_coups
from oddsdb.warehouse.plugins.bet_finder import bet_finder

EDGES = {
    "roulette/american/red": F(1, 19),
    "roulette/american/top_line": F(3, 38),
    "roulette/french/red": F(1, 74),
    "coin/toss": F(1, 20),
    "coin/fair": 0,
    "dice/one_face": F(1, 6),
    "dice/roll_under/0.99/80.00": F(16, 1000),
    "craps/pass": F(7, 495),
    "craps/come/10x_odds": F(7, 495),
    "craps/dont_pass": F(3, 220),
    "craps/dont_come/3_4_5x_odds": F(3, 220),
    "craps/place_6": F(1, 66),
    "craps/place_5": F(1, 25),
    "craps/place_10": F(1, 15),
    "craps/buy_9": F(1, 21),
    "craps/lay_4": F(1, 41),
    "craps/lay_5": F(1, 31),
    "craps/lay_8": F(1, 25),
    "craps/big_8": F(1, 11),
    "craps/hard_4": F(1, 9),
    "craps/hard_8": F(1, 11),
    "craps/field": F(1, 18),
    "craps/field_triple_twelve": F(1, 36),
    "craps/any_seven": F(1, 6),
    "craps/any_craps": F(1, 9),
    "craps/twelve": F(5, 36),
    "craps/hop_easy": F(1, 9),
    "craps/horn": F(1, 8),
    "craps/world": F(2, 15),
    "sic_bo/small": F(1, 36),
    "sic_bo/any_triple": F(5, 36),
    "sic_bo/triple": F(35, 216),
    "sic_bo/double": F(5, 27),
    "sic_bo/two_faces": F(1, 6),
    "sic_bo/single": F(17, 216),
    "sic_bo/total_17": F(11, 72),
    "sic_bo/total_9": F(41, 216),
    "baccarat/8d/pair": F(43, 415),
}


def test_edges_are_exact_fractions(rows):
    edges = Counter()
    for outcome in rows("from bet_outcomes where is_featured"):
        edges[outcome["bet_id"]] -= F(outcome["probability_fraction"]) * F(outcome["net_units_fraction"])
    assert {bet_id: edges.get(bet_id) for bet_id in EDGES} == EDGES


def test_deviations(value):
    published = {
        "roulette/american/red": 0.998614,
        "roulette/european/straight_up": 5.837838,
        "craps/pass/3_4_5x_odds": 4.915632,
        "craps/dont_pass/3_4_5x_odds": 4.912807,
    }
    for bet_id, std_dev in published.items():
        assert value(f"select std_dev from bet_metrics where bet_id = '{bet_id}'") == approx(
            std_dev, abs=5e-7
        )


def test_a_wheel_has_one_price_with_two_exceptions(rows):
    found = rows(
        "select wheel, house_edge, list(wager order by wager) as wagers from roulette_bets group by all"
    )
    prices = {(row["wheel"], F(row["house_edge"]).limit_denominator(99)): row["wagers"] for row in found}
    assert prices.pop(("american", F(3, 38))) == ["top_line"]
    assert prices.pop(("french", F(1, 74))) == ["black", "even", "high", "low", "odd", "red"]
    assert set(prices) == {("european", F(1, 37)), ("french", F(1, 37)), ("american", F(1, 19))}


def test_the_three_large_called_bets_cover_the_wheel_once(rows):
    found = rows("from roulette_bets where wheel = 'french' and wager in ('voisins', 'tiers', 'orphelins')")
    assert sorted((row["numbers_covered"], row["chips"]) for row in found) == [(8, 5), (12, 6), (17, 9)]


def test_a_hundred_spins_on_red(row, value):
    session = row("from session_results where bet_id = 'roulette/american/red' and rounds = 100")
    ahead = sum(comb(100, wins) * F(9, 19) ** wins * F(10, 19) ** (100 - wins) for wins in range(51, 101))
    assert session["ahead_probability"] == approx(float(ahead), abs=1e-10) == approx(0.2650234505, abs=1e-10)
    spread = [session[f"{name}_units"] for name in ("expected_loss", "std_dev", "band_lower", "band_upper")]
    assert spread == approx([5.26, 9.99, -35.22, 24.70], abs=0.005)
    ruin = (
        "select ruin_probability from risk_of_ruin where bet_id = 'roulette/american/red' and goal_units = 40"
    )
    assert value(ruin) == approx(0.8916020104, abs=1e-10)


def test_dice_totals_follow_the_inclusion_exclusion_formula(rows):
    found = rows("from dice_totals")
    assert len(found) == 6 + 11 + 16
    for row in found:
        dice, total = row["dice"], row["total"]
        ways = sum(
            (-1) ** k * comb(dice, k) * comb(total - 6 * k - 1, dice - 1)
            for k in range((total - dice) // 6 + 1)
        )
        assert (row["combinations"], F(row["probability_fraction"])) == (ways, F(ways, 6**dice))
        assert row["cumulative_probability"] + row["at_least_probability"] == approx(1 + row["probability"])


def test_every_roll_under_payout_is_floored(rows):
    found = rows("from dice_rolls order by roll_under")
    assert [round(100 * row["payout_multiplier"]) for row in found] == [990_000 // n for n in range(1, 9802)]
    assert (found[7999]["payout_multiplier"], found[7999]["return_to_player"]) == (1.23, 0.984)


def test_craps_on_its_other_bases(rows):
    bets = {row["wager"]: row for row in rows("from craps_bets")}
    combined = {"pass": [0.848, 0.606, 0.374, 0.326, 0.184], "dont_pass": [0.682, 0.455, 0.273, 0.227, 0.124]}
    for line, edges in combined.items():
        found = [bets[f"{line}/{odds}x_odds"]["house_edge_per_wagered"] for odds in (1, 2, "3_4_5", 5, 10)]
        assert [round(100 * edge, 3) for edge in found] == edges
    assert bets["dont_pass"]["house_edge_ties_excluded"] == approx(27 / 1925)
    assert bets["pass"]["expected_rolls"] == approx(557 / 165)
    assert bets["place_6"]["house_edge_per_roll"] == approx(1 / 216)


def test_baccarat_counts(rows):
    bets = {(row["decks"], row["wager"]): row for row in rows("from baccarat_bets")}
    assert (bets[8, "banker"]["combinations"], bets[8, "banker"]["deals"]) == (
        2292252566437888,
        4998398275503360,
    )
    assert bets[6, "player"]["combinations"] == 392220492728832
    edges = [round(100 * bets[8, wager]["house_edge"], 4) for wager in ("banker", "player", "tie")]
    assert edges == [1.0579, 1.2351, 14.3596]
    assert round(100 * bets[8, "banker"]["house_edge_ties_excluded"], 2) == 1.17


def test_one_deck_of_baccarat_by_dealing_out_every_six_values():
    cards = np.indices([10] * 6, dtype=np.int8).reshape(6, -1)
    ways = np.prod(
        [np.where(cards[n] == 0, 16, 4) - (cards[:n] == cards[n]).sum(axis=0) for n in range(6)], axis=0
    )
    player, banker = (cards[0] + cards[1]) % 10, (cards[2] + cards[3]) % 10
    is_open = (player < 8) & (banker < 8)
    draws = is_open & (player < 6)
    # The tableau's known short form: count 8 and 9 as -2 and -1, halve towards zero, add 3.
    limit = np.where(draws, np.trunc(np.where(cards[4] > 7, cards[4] - 10, cards[4]) / 2) + 3, 5)
    lead = (player + draws * cards[4]) % 10 - (banker + (is_open & (banker <= limit)) * cards[5]) % 10
    counted = Counter()
    for (coup, _), count in count_coups(1).items():
        counted[coup.winner] += count
    assert counted == {
        "player": ways[lead > 0].sum(),
        "banker": ways[lead < 0].sum(),
        "tie": ways[lead == 0].sum(),
    }


@pytest.mark.parametrize(
    "bet_id",
    [
        "roulette/french/voisins",
        "dice/roll_under/0.97/12.34",
        "craps/dont_pass/2x_odds",
        "craps/hard_6",
        "sic_bo/single",
        "baccarat/1d/banker",
        "baccarat/1d/pair",
    ],
)
def test_play_agrees_with_the_count(bet_id):
    assert oddsdb.simulate(bet_id, rounds=500_000, seed=8)["z_score"].abs().max() < 4


def edge(bet_id):
    with bet_finder(None) as finder:
        return finder.find(bet_id).house_edge


def test_the_narrowest_override_wins():
    Path("oddsdb.toml").write_text("""
        [Roulette.Payouts]
        "Straight up" = "34:1"
        american.straight_up = "x37"
        "roulette/french/orphelins/split" = "19 for 1"
    """)
    assert edge("roulette/european/straight_up") == F(2, 37)
    assert edge("roulette/american/straight_up") == F(1, 38)
    assert edge("roulette/french/split") == F(1, 37)
    assert edge("roulette/french/orphelins") == 1 - F(35 + 8 * 19, 5 * 37)


def test_an_override_is_priced_and_played():
    played = oddsdb.simulate("baccarat/8d/tie", rounds=300_000, overrides={"baccarat.payouts.tie": "9 to 1"})
    edge = played.row(3, named=True)
    assert (round(edge["exact"], 4), abs(edge["z_score"]) < 4) == (0.0484, True)


@pytest.mark.parametrize(
    ("payouts", "prize", "refund"),
    [
        ({"tie_refund": "0.9 for 1"}, 0.95, 0.9),
        ({"8d/banker/tie_refund": "lose"}, 0.95, 0),
        ({"8d/player/tie_refund": "lose"}, 0.95, 1),
        ({"8d/banker": "0.96 to 1"}, 0.96, 1),
    ],
)
def test_what_a_tie_returns_to_the_banker_bet(payouts, prize, refund):
    banker = 2292252566437888 / 4998398275503360
    # The tie bet at 8 to 1 costs 14.3596%.
    tie = (1 - 0.143596) / 9
    overrides = {f"baccarat.payouts.{line}": payout for line, payout in payouts.items()}
    priced = oddsdb.price("baccarat/8d/banker", overrides=overrides)
    assert priced["return_to_player"][-1] == approx(banker * (1 + prize) + tie * refund, abs=1e-6)


@pytest.mark.parametrize(
    ("bet", "line"),
    [("dragon_tiger/8d/dragon", "tie_refund"), ("baccarat/8d/banker", "8d/banker/tie_refund")],
)
def test_a_refund_of_more_than_the_stake_is_refused(bet, line):
    with pytest.raises(oddsdb.OddsError, match="more than the stake"):
        oddsdb.price(bet, overrides={f"{bet.partition('/')[0]}.payouts.{line}": "1 to 2"})


@pytest.mark.slow
def test_overrides_are_built_stored_and_played():
    Path("own.toml").write_text(
        '[baccarat]\ndecks = 8\n[baccarat.payouts]\ntie = "9 to 1"\ntie_refund = "1 for 2"'
    )
    oddsdb.build("baccarat", config="own.toml")
    oddsdb.build("coin")
    bets = {bet["wager"]: bet for bet in oddsdb.query("from baccarat_bets").to_dicts()}
    assert round(100 * bets["tie"]["house_edge"], 2) == 4.84
    # A tie that costs something is neither a win nor a push.
    banker = [bets["banker"][name] for name in ("combinations", "payout_multiplier", "push_probability")]
    assert banker == [2292252566437888, 1.95, 0]
    played = oddsdb.simulate("baccarat/8d/tie", rounds=300_000).row(3, named=True)
    assert (round(played["exact"], 4), abs(played["z_score"]) < 4) == (0.0484, True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("place_6 = -1", ["place_6", "negative"]),
        ('place_6 = "-7 to 6"', ["place_6", "negative"]),
        ('place_7 = "7 to 6"', ["'place_7'", "Did you mean"]),
        ('"place_6/place_8" = "7 to 6"', ["'place_6/place_8'"]),
        ("two = 30", ["two", "30 to 1", "30 for 1"]),
        ('two = "30 to 0"', ["two", "limit"]),
        ('two = "lots"', ["two", "not a payout"]),
        ('field = "2 to 1"', ["'field'", "field/field_12"]),
        ('two = "30 to 1"\n"craps/two" = "31 to 1"', ["'two'", "twice"]),
    ],
)
def test_a_bad_override_is_refused_by_name(cli, line, words):
    Path("oddsdb.toml").write_text(f"[craps.payouts]\n{line}")
    assert cli("build", "craps").refused("oddsdb.toml", "craps", *words)


def test_a_mark_that_pays_too_little_is_refused(cli):
    assert cli("simulate", "dice/roll_under/0.99/98.50").refused("98.01")
