"""Against Eric Farmer's analyzer, plain searches, and the round figures that are customarily quoted."""

import csv
import re
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pytest import approx

import oddsdb
from oddsdb.games.blackjack.dealer import shoe_of
from oddsdb.games.blackjack.round_solver import solve
from oddsdb.games.blackjack.rules import shipped
from oddsdb.games.blackjack.tables import RESCUE_TOTALS, kept_values
from support import plain_blackjack as plain
from support.tools import ROOT


@pytest.mark.parametrize(
    ("name", "percent", "within", "std_dev"),
    [
        ("infinite_s17", 0.570388, 5e-7, None),
        ("infinite_h17", 0.789211, 5e-7, None),
        ("6d_s17", 0.40, 0.005, 1.155),
        ("6d_s17_surrender", 0.33, 0.005, 1.14),
        ("spanish_21_6d_s17", 0.37, 0.01, None),
        ("spanish_21_6d_h17", 0.78, 0.01, None),
        ("pontoon_8d", 0.34, 0.015, None),
    ],
)
def test_published_edges(row, name, percent, within, std_dev):
    found = row(f"from blackjack_rules where bet_id = 'blackjack/{name}'")
    assert 100 * found["house_edge"] == approx(percent, abs=within)
    assert std_dev is None or found["std_dev"] == approx(std_dev, abs=0.003)
    is_infinite = name.startswith("infinite")
    assert (found["decks"] is None, found["method"]) == (
        is_infinite,
        "exact" if is_infinite else "approximate",
    )


# From github.com/possibly-wrong/blackjack at a1f7dbb: -BJPlayer.getValue() with BJStrategy(useCDZ=false, useCDP1=true).
FARMERS_EDGES = {
    "6d_s17": 0.0040286434277,
    "2d_h17": 0.0038024299114,
    "6d_s17_surrender": 0.0033026214399,
    "6d_h17": 0.0061538912292,
    "6d_h17_surrender": 0.0052719154695,
    "6d_h17_6_to_5": 0.0197507875441,
    "8d_s17_surrender": 0.0035476283690,
    "8d_h17": 0.0064455385192,
    "1d_h17": 0.0015174113715,
    "1d_h17_6_to_5": 0.0154651443108,
}


def test_edges_equal_those_of_farmers_analyzer(rows):
    found = {row["bet_id"].split("/")[1]: row["house_edge"] for row in rows("from blackjack_rules")}
    assert {name: found[name] for name in FARMERS_EDGES} == approx(FARMERS_EDGES, abs=1.5e-13)


def test_the_docs_list_every_shipped_set_with_its_edge(rows):
    listed = re.findall(
        r"^\| `(\w+)` \|[^|]*\| ([\d.]+)% ", (ROOT / "docs/blackjack.md").read_text("utf-8"), re.M
    )
    found = rows("from blackjack_rules order by bet_order")
    assert listed == [(row["bet_id"].split("/")[1], f"{100 * row['house_edge']:.4f}") for row in found]


def test_published_rule_effects(rows):
    found = {
        (row["bet_id"].split("/")[1], row["rule"], row["changed_value"]): 100 * row["house_edge_change"]
        for row in rows("from blackjack_rule_effects")
    }
    published = {
        ("6d_s17", "dealer_hits_soft_17", "true"): 0.22,
        ("6d_s17", "double_after_split", "false"): 0.14,
        ("6d_s17", "double_on", "9_to_11"): 0.09,
        ("6d_s17", "double_on", "any_cards"): -0.23,
        ("6d_s17", "hit_split_aces", "true"): -0.19,
        ("6d_s17", "hole_card", "lose_all"): 0.11,
        ("6d_s17", "max_hands", "1"): 0.57,
        ("spanish_21_6d_s17", "hit_split_aces", "false"): 0.28,
        ("spanish_21_6d_s17", "late_surrender", "false"): 0.006,
        ("spanish_21_6d_s17", "super_bonus_units", "200"): -0.03,
    }
    assert {key: found[key] for key in published} == approx(published, abs=0.01)
    # A natural that the dealer does not match wins 0.3 less.
    unmatched = 2 * F(24 * 96, 312 * 311) * (1 - 2 * F(23 * 95, 310 * 309))
    assert found["6d_s17", "blackjack_pays", "1.2"] == approx(30 * unmatched, abs=1e-9)


@pytest.mark.parametrize(("name", "upcard"), [("infinite_s17", 6), ("1d_h17", 1), ("spanish_21_6d_s17", 10)])
def test_the_dealers_totals_against_plain_drawing(rows, name, upcard):
    rules = shipped()[name]
    left = next(rest for card, _, rest in plain.draws(rules.shoe, rules.decks is None) if card == upcard)
    law = plain.dealer((upcard,), left, rules.dealer_hits_soft_17, rules.decks is None)
    expected = {{0: "bust", 22: "blackjack"}.get(result, str(result)): float(p) for result, p in law.items()}
    where = f"bet_id = 'blackjack/{name}' and upcard = '{'A23456789T'[upcard - 1]}' and probability > 0"
    found = rows(f"from blackjack_dealer_totals where {where}")
    assert {row["dealer_result"]: row["probability"] for row in found} == approx(expected, abs=1e-12)
    assert sum(row["no_blackjack_probability"] for row in found) == approx(1)
    assert name != "infinite_s17" or round(expected["bust"], 3) == 0.423


@pytest.mark.parametrize(("cards", "upcard"), [((6, 10), 10), ((5, 6), 10), ((7, 8), 9)])
def test_values_against_a_plain_search(value, cards, upcard):
    shoe = tuple(count - [*cards, upcard].count(n) for n, count in enumerate(shipped()["1d_h17"].shoe, 1))
    low, high, up = ("A23456789T"[card - 1] for card in (*cards, upcard))
    where = f"bet_id = 'blackjack/1d_h17' and player_cards = '{high}{low}' and upcard = '{up}'"
    expected = plain.best_value(cards, upcard, shoe, hits_soft_17=True)
    assert value(f"select best_ev_units from blackjack_hands where {where}") == approx(expected, abs=1e-12)


# Few kinds of card keep the plain version quick. No round can use up the shoe.
SMALL_SHOE = (5, 0, 0, 0, 0, 3, 0, 6, 0, 10)


@pytest.mark.parametrize(
    "changes",
    [
        {"resplit_aces": True, "late_surrender": True},
        {"hole_card": "lose_all", "max_hands": 3, "dealer_hits_soft_17": True},
        {"max_hands": 1},
        {"decks": None, "hole_card": "lose_original_and_busted", "max_hands": 3, "resplit_aces": True},
    ],
    ids=["resplit", "no hole card", "no split", "infinite"],
)
def test_every_card_of_a_small_shoe_dealt_out(changes):
    """The mean is exact with any splits, and the whole law without them or without card removal."""
    rules = replace(shipped()["6d_s17"], **changes)
    solution = solve(rules, shoe_of(SMALL_SHOE, rules.decks is None, rules.dealer_hits_soft_17))
    law, true = solution.law(), plain.dealt_out(solution, SMALL_SHOE)
    assert sum(net * chance for net, chance in law.items()) == approx(
        sum(n * p for n, p in true.items()), abs=1e-13
    )
    assert max(true) >= min(rules.max_hands, 3)
    is_exact = rules.decks is None or rules.max_hands == 1
    assert {net: law.get(net, 0) for net in true} == approx(true, abs=1e-13 if is_exact else 2e-3)


@pytest.fixture(scope="module")
def sheet_of(full, tmp_path_factory):
    """Gives the lines of a rule set's wall sheet."""
    out = tmp_path_factory.mktemp("sheets")
    oddsdb.export(["wall_blackjack_strategy"], out=out, db=full)
    return lambda name: csv.reader(
        (out / f"wall_blackjack_strategy_{name}.csv").read_text("utf-8").splitlines()
    )


def test_the_chart_is_the_published_one(sheet_of):
    chart = {line[0]: line[1:11] for line in sheet_of("6d_s17_surrender")}
    published = {
        "hard 9": "HDDDDHHHHH",
        "hard 11": "DDDDDDDDDH",
        "hard 12": "HHSSSHHHHH",
        "hard 15": "SSSSSHHHRH",
        "hard 16": "SSSSSHHRRR",
        "soft 13": "HHHDDHHHHH",
        "soft 18": "SDDDDSSHHH",
        "pair 4": "HHHPPHHHHH",
        "pair 9": "PPPPPSPPSS",
        "pair T": "SSSSSSSSSS",
    }
    assert {hand: "".join(cell[0] for cell in chart[hand]) for hand in published} == published
    assert (chart["hard 12"][2], chart["soft 18"][1], chart["soft 13"][3]) == ("S*", "Ds", "Dh")


def test_doubled_hands_are_rescued_as_customary(sheet_of, rows):
    """The customary advice for Spanish 21: 12 to 16 against an eight or better, and 17 against an ace."""
    lines = sheet_of("spanish_21_6d_s17")
    chart = {line[0]: "".join(line[1:11]) for line in lines if line[0].startswith("doubled")}
    assert chart == {"doubled 16 or less": "SSSSSSRRRR", "doubled 17": "SSSSSSSSSR", "doubled 18": "S" * 10}
    with_rows = rows("select distinct bet_id from blackjack_rescues order by 1")
    assert with_rows == rows("select bet_id from blackjack_rules where double_rescue order by 1")


@pytest.mark.slow
def test_the_tall_chart_prints_upright(full):
    oddsdb.export(["wall_blackjack_strategy"], out="chart.xlsx", to="xlsx", db=full)
    assert load_workbook("chart.xlsx")["Blackjack 6d S17"].page_setup.orientation == "portrait"


def test_a_doubled_hand_in_an_infinite_shoe_is_worth_twice_a_standing_one():
    solution = solve(replace(shipped()["infinite_s17"], double_rescue=True))
    results = solution.game.shoe.results[0, :, :6]
    for total, kept in zip(RESCUE_TOTALS, kept_values(solution), strict=True):
        wins = [(total > dealer) - (total < dealer) for dealer in (17, 18, 19, 20, 21, 0)]
        assert kept == approx(2 * results @ wins / results.sum(axis=1), abs=1e-12)


def test_exceptions_name_the_composition_or_suit(value):
    cell = (
        "select exceptions from blackjack_strategy where (bet_id, player_hand, upcard) = ('blackjack/{}', {})"
    )
    assert value(cell.format("6d_s17", "'hard_12', '4'")) == "T2: hit"
    sevens = "from blackjack_hands where (bet_id, player_cards, upcard) = ('blackjack/pontoon_8d', '77', '7')"
    by_suits = value(f"select map(list(player_suits), list(best_action)) {sevens}")
    assert by_suits == {"mixed": "split", "suited": "hit", "spades": "hit"}


def test_a_blackjack_bet_has_its_risk(rows):
    found = rows("from risk_of_ruin where game = 'blackjack' and goal_units = 200")
    assert len(found) == len(shipped())
    assert all(abs(row["ruin_probability"] - row["ruin_normal_approx"]) < 0.01 for row in found)


@pytest.mark.parametrize(
    "name", ["1d_h17", "6d_s17_european", "infinite_s17", "spanish_21_6d_h17", "pontoon_8d"]
)
@pytest.mark.slow
def test_real_shoes_agree(full, name):
    assert oddsdb.simulate(f"blackjack/{name}", rounds=4_000_000, seed=21, db=full)["z_score"].abs().max() < 4


@pytest.mark.parametrize("is_built", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_rule_set_of_ones_own(is_built):
    """Walker gives 0.62% for basic strategy under these rules."""
    Path("oddsdb.toml").write_text("""
        [blackjack]
        effects_of = []
        [blackjack.rules."Our Table"]
        Variant = "Pontoon"
        hole-card = "lose all"
        double_on = "9-11"
        resplit_aces = "no"
    """)
    assert 100 * oddsdb.price("blackjack/our_table")["house_edge"].item() == approx(0.62, abs=0.025)
    if not is_built:
        return
    oddsdb.build("blackjack")
    Path("oddsdb.toml").unlink()
    (found,) = oddsdb.query("from blackjack_rules where bet_id = 'blackjack/our_table'").to_dicts()
    assert (found["decks"], found["double_on"], 100 * found["house_edge"]) == (
        8,
        "9_to_11",
        approx(0.62, abs=0.025),
    )
    assert oddsdb.simulate("blackjack/our_table", rounds=10)["exact"][3] == found["house_edge"]
    assert oddsdb.query("from blackjack_rule_effects").is_empty()


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("surender = true", ["'surender'", "late_surrender"]),
        ("max_hands = 2\nresplit_aces = true", ["resplit_aces contradicts max_hands = 2"]),
        (
            'double_on = "none"\ndouble_after_split = true',
            ["double_after_split contradicts double_on = none"],
        ),
        ("super_bonus_units = 200", ["super_bonus_units contradicts pays_bonuses = false"]),
        ('like = "6d_s17"\nvariant = "pontoon"', ["variant", "like"]),
        ('like = "7d_s17"', ["'7d_s17'"]),
        ("decks = 0", ["decks", "infinite"]),
        ('hole_card = "obo"', ["hole_card", "lose_all"]),
        ('blackjack_pays = "2:3"', ["blackjack_pays", "3:2"]),
        ("late_surrender = 2", ["late_surrender", "true"]),
        ("[blackjack.rules.6d_s17]", ["already", "6d_s17"]),
        ('[blackjack]\neffects_of = ["yours"]', ["effects_of", "'yours'"]),
    ],
)
def test_contradictory_or_unknown_rules_are_refused_by_name(cli, lines, words):
    Path("oddsdb.toml").write_text(f"[blackjack.rules.mine]\n{lines}")
    assert cli("build", "blackjack").refused(*words)
