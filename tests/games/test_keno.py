from collections import Counter
from fractions import Fraction as F
from itertools import combinations
from pathlib import Path

import duckdb
import numpy as np
import pytest
from scipy.stats import chisquare, hypergeom

import oddsdb
from oddsdb.core.errors import OddsError
from oddsdb.core.stage import stage_of
from oddsdb.games import keno
from oddsdb.warehouse.settings.file import parse_settings

STAGE = stage_of(keno.GAME)


def test_the_published_odds(row, value):
    ticket = "from keno_catches where draw_format = '20 of 80' and picks = {0} and catches = {0}"
    assert round(row(ticket.format(10))["one_in"], 2) == 8_911_711.18
    assert row(ticket.format(20))["probability_fraction"] == "1/3535316142212174320"
    assert value("select house_edge from bet_metrics where bet_id = 'keno/20_of_80/1'") == 0.25


def test_every_catch_agrees_with_scipy(rows):
    found = rows("from keno_catches")
    assert len(found) == sum(picks + 1 for picks in range(1, 21))
    for r in found:
        law = (r["balls"], r["picks"], r["draws"])
        assert r["probability"] == pytest.approx(hypergeom.pmf(r["catches"], *law), rel=1e-10, abs=0)
        assert r["at_least_probability"] == pytest.approx(
            hypergeom.sf(r["catches"] - 1, *law), rel=1e-9, abs=0
        )
        assert (r["bet_id"] is None) == (r["payout_multiplier"] is None) == (r["picks"] > 10)


@pytest.mark.parametrize(
    ("balls", "draws", "picks"), [(10, 4, 3), (9, 7, 5), (6, 2, 6), (5, 0, 2), (4, 4, 0)]
)
def test_chances_are_those_of_listing_every_draw(rows, balls, draws, picks):
    caught = Counter(sum(ball < picks for ball in draw) for draw in combinations(range(balls), draws))
    expected = {n: F(count, caught.total()) for n, count in caught.items()}
    assert keno.catch_chances(balls, draws, picks) == expected
    found = rows(f"from keno_odds({balls}, {draws}, {picks})")
    assert {r["catches"]: F(r["probability_fraction"]) for r in found} == expected


@pytest.mark.parametrize(
    ("ticket", "has_fraction"), [((80, 20, 20), True), ((1000, 5, 500), True), ((1000, 500, 500), False)]
)
def test_the_macro_keeps_its_digits_in_large_games(rows, ticket, has_fraction):
    expected = keno.catch_chances(*ticket)
    for r, (caught, chance) in zip(rows(f"from keno_odds{ticket}"), expected.items(), strict=True):
        assert (r["catches"], r["probability_fraction"]) == (caught, str(chance) if has_fraction else None)
        assert r["probability"] == pytest.approx(float(chance), rel=1e-11, abs=0)


def test_the_macro_refuses_impossible_games(rows):
    assert rows("from keno_odds(80, null, 4)") == []
    for arguments in (
        "20, 80, 4",
        "80, 20, 81",
        "80, 20, 2.5",
        "80, -1, 2",
        "1001, 20, 4",
        "80, 20, 'nan'::double",
    ):
        with pytest.raises(duckdb.Error, match="keno_odds: "):
            rows(f"from keno_odds({arguments})")


def test_the_example_paytable_is_plausible_and_adds_up(rows):
    bets = rows(
        "select picks, house_edge, sum(return_contribution) as returned"
        " from keno_bets join keno_catches using (bet_id, picks) group by all order by picks"
    )
    assert [bet["picks"] for bet in bets] == list(range(1, 11))
    for bet in bets:
        assert 0.25 <= bet["house_edge"] <= 0.30
        assert bet["returned"] == pytest.approx(1 - bet["house_edge"], abs=1e-11)


@pytest.mark.parametrize("is_built", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_user_prices_new_catches_picks_and_formats(is_built):
    Path("oddsdb.toml").write_text(
        '[keno]\nformats = ["10 of 40"]\nmax_picks = 2\n[keno.payouts]\n"20_of_80/1" = "3.5 for 1"\n'
        '"20_of_80/2/catch_1" = "0.5 for 1"\n"keno/10_of_40/3/3" = "79 to 1"\n'
    )
    expected = {
        "keno/20_of_80/1": 0.875,
        "keno/20_of_80/2": (12 * 20 * 19 + 0.5 * 2 * 20 * 60) / (80 * 79),
        "keno/10_of_40/3": 80 * 10 * 9 * 8 / (40 * 39 * 38),
    }
    assert oddsdb.price(list(expected))["return_to_player"].to_list() == pytest.approx([*expected.values()])
    if is_built:
        # The second build reads the stored settings back.
        oddsdb.build("keno")
        oddsdb.build("lotto")
        returns = dict(oddsdb.query("select bet_id, return_to_player from keno_bets").rows())
        assert (len(returns), {bet_id: returns[bet_id] for bet_id in expected}) == (
            11,
            pytest.approx(expected),
        )
        assert oddsdb.query("select max(picks) from keno_catches where balls = 40").item() == 3


def test_dealing_agrees_with_the_count_where_some_catches_are_certain():
    payouts = {f"7_of_9/5/catch_{n}": f"{n} to 1" for n in (3, 4, 5)}
    play = keno.GAME.read_id(
        "keno/7_of_9/5", parse_settings(STAGE, {"formats": "7/9", "payouts": payouts}, "test")
    ).play
    nets, counts = np.unique(play(np.random.default_rng(1), 36_000), return_counts=True)
    assert list(nets) == [3, 4, 5]
    # The two balls left behind are both picks in 10 of 36 ways, one in 20, and neither in 6.
    assert chisquare(counts, [10_000, 20_000, 6_000]).pvalue > 0.001


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"formats": ["80/20"]}, "'80/20'.*drawn/balls"),
        ({"formats": [80]}, "80 is not a keno format"),
        ({"formats": ["20/201"]}, "limit is 200"),
        ({"formats": [f"{n}/80" for n in range(1, 22)]}, "limit is 20"),
        ({"max_picks": 41}, "from 1 to 40"),
        ({"payouts": {"20_of_80/4/catch_4": "-3 for 1"}}, "20_of_80/4/catch_4.*negative"),
        ({"payouts": {"20_of_80/4/catch_5": "3 for 1"}}, "20_of_80/4/catch_5.*from 0 to 4"),
        ({"payouts": {"20_of_80/41/catch_5": "3 for 1"}}, "20_of_80/41/catch_5.*no real bet"),
        ({"payouts": {"20_of_80/4": "3 for 1"}}, "such as 20_of_80/4/catch_4"),
        ({"payouts": {"10_of_40/4/catch_4": "3 for 1"}}, 'Add "10/40" to formats'),
        ({"payouts": {"jackpot": "3 for 1"}}, "'jackpot'"),
        ({"payouts": {"20_of_80/1": "3 for 1", "20_of_80/1/catch_1": "2 for 1"}}, "twice"),
    ],
)
def test_bad_settings_are_refused_by_name(given, words):
    with pytest.raises(OddsError, match=words):
        parse_settings(STAGE, given, "test")
