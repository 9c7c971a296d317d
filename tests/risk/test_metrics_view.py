from fractions import Fraction as F
from math import log
from statistics import NormalDist

import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

import oddsdb
from oddsdb.core.bets import Bet, Outcome
from support.toys import seeded_distributions, toy_bet, toy_database

SEEDED, TINY = seeded_distributions(160), F(1, 13**100)
EXTREMES = [
    {1: F(1, 10), 2: F(2, 10), F(-5, 7): F(7, 10)},
    {F(-1, 10): 1},
    {F(99, 100) / TINY - 1: TINY, -1: 1 - TINY},
]
PRIZES = {9: F(1, 20), 1: F(1, 5), -1: F(3, 4)}
PAYOUTS = ["-7", "0", "0.0000001", "0.01", "1.13", "4633736.64", "1234567890123.45", "1234567890123.45"]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    bets = [toy_bet(f"seeded/{n}", chances, is_featured=False) for n, chances in enumerate(SEEDED)]
    bets += [toy_bet(f"extreme/{n}", chances) for n, chances in enumerate(EXTREMES)]
    bets += [
        toy_bet("bank/a", PRIZES),
        toy_bet("bank/b", {1: F(1, 2), -1: F(1, 2)}),
        toy_bet("bank/c", {-1: 1}),
    ]
    outcomes = tuple(Outcome(str(n), F(1, 8), F(payout) - 1) for n, payout in enumerate(PAYOUTS))
    return toy_database(tmp_path_factory, [*bets, Bet("toy/wheel", "Wheel", outcomes)])


def metrics_of(db, group):
    return oddsdb.query(
        f"from bet_metrics where bet_id like 'toy/{group}%' order by bet_order", db=db
    ).to_dicts()


def test_metrics_match_central_moments_in_fractions(db):
    for chances, found in zip(SEEDED, metrics_of(db, "seeded"), strict=True):
        mean = sum(p * net for net, p in chances.items())
        second, third = (sum(p * (net - mean) ** k for net, p in chances.items()) for k in (2, 3))
        expected = {
            "hit_probability": sum(p for net, p in chances.items() if net > -1),
            "win_probability": sum(p for net, p in chances.items() if net > 0),
            "return_to_player": 1 + mean,
            "house_edge": -mean,
            "variance": second,
            "std_dev": second**0.5,
            "skewness": third / second**1.5 if second else None,
            "volatility_index_90": NormalDist().inv_cdf(0.95) * second**0.5,
            "top_payout_multiplier": 1 + max(net for net, p in chances.items() if p),
            "top_payout_probability": chances[max(net for net, p in chances.items() if p)],
        }
        for name, figure in expected.items():
            assert found[name] == (None if figure is None else approx(float(figure), rel=1e-10, abs=1e-10))


def test_noise_never_shows_and_extremes_keep_their_digits(db):
    tenths, certain, long_shot = metrics_of(db, "extreme")
    assert (tenths["win_probability"], str(tenths["house_edge"])) == (0.3, "0.0")
    assert (certain["variance"], certain["skewness"]) == (0, None)
    assert long_shot["win_probability"] == float(f"{float(TINY):.12e}")
    assert long_shot["house_edge"] == 0.01
    assert long_shot["skewness"] == approx(13.0**50)


def test_payouts_show_as_written_and_the_top_one_sums_its_outcomes(db):
    shown = oddsdb.query(
        "select payout_multiplier from bet_outcomes where bet_id = 'toy/wheel' order by 1", db=db
    )
    assert shown.to_series().to_list() == list(map(float, PAYOUTS))
    (wheel,) = metrics_of(db, "wheel")
    assert (wheel["top_payout_multiplier"], wheel["top_payout_probability"]) == (1234567890123.45, 0.25)


def test_reserves_for_several_prizes_no_edge_and_no_prize(db):
    best = minimize_scalar(
        lambda f: -sum(p * log(1 - f * x) for x, p in PRIZES.items()),
        bounds=(0, 1 / 9),
        options={"xatol": 1e-10},
    )
    a, b, c = oddsdb.query(
        "select reserve_units, kelly_stake_share from house_reserves"
        " where accepted_risk = 0.05 and bet_id like 'toy/bank/%' order by bet_id",
        db=db,
    ).rows()
    assert a[1] == approx(best.x, rel=1e-5)
    assert sum(p * 20 ** (x / a[0]) for x, p in PRIZES.items()) == approx(1, abs=1e-11)
    assert (b, c) == ((None, 0), (0, None))
