"""Expected values are published, or are counted here over every two cards of a shoe."""

from itertools import permutations
from pathlib import Path
from statistics import fmean, pstdev

import pytest
from pytest import approx

import oddsdb


def nets(dragon, tiger):
    (rank, suit), (other, _) = dragon, tiger
    return {
        "dragon": -0.5 if rank == other else 1 if rank > other else -1,
        "tiger": -0.5 if rank == other else 1 if rank < other else -1,
        "tie": 8 if rank == other else -1,
        "suited_tie": 50 if dragon == tiger else -1,
        "big": 1 if rank > 7 else -1,
        "small": 1 if rank < 7 else -1,
        "suit": 3 if suit == "h" and rank != 7 else -1,
    }


def test_every_bet_against_every_deal_of_two_decks():
    shoe = [(rank, suit) for rank in range(1, 14) for suit in "cdhs"] * 2
    deals = [nets(*cards) for cards in permutations(shoe, 2)]
    priced = oddsdb.price([f"dragon_tiger/2d/{wager}" for wager in deals[0]])
    for wager, bet in zip(deals[0], priced.iter_rows(named=True), strict=True):
        results = [deal[wager] for deal in deals]
        assert (bet["house_edge"], bet["std_dev"]) == approx((-fmean(results), pstdev(results)))


@pytest.mark.parametrize(
    ("wager", "payouts", "net"),
    [
        ("dragon", {}, -6448 / 2),
        ("tie", {}, 8 * 6448 - 79872),
        ("suited_tie", {}, 50 * 1456 - 84864),
        ("tie", {"tie": "11 to 1"}, 11 * 6448 - 79872),
        ("tiger", {"tie_refund": "lose"}, -6448),
        ("dragon", {"8d/dragon": "0.95 to 1"}, -0.05 * 39936 - 6448 / 2),
    ],
)
def test_the_published_counts_of_eight_decks(wager, payouts, net):
    """Of 86,320 deals, as user-casino.com/games/dragon-tiger lists them."""
    overrides = {f"dragon_tiger.payouts.{line}": payout for line, payout in payouts.items()}
    priced = oddsdb.price(f"dragon_tiger/8d/{wager}", overrides=overrides)
    assert priced["house_edge"][-1] == approx(-net / 86320)


@pytest.mark.parametrize("bet", ["1d/dragon", "2d/suited_tie"])
def test_dealt_cards_agree_with_the_count(bet):
    assert oddsdb.simulate(f"dragon_tiger/{bet}", rounds=100_000)["z_score"].abs().max() < 4


@pytest.mark.slow
def test_its_card(cli, full):
    assert cli("export", "wall_dragon_tiger_card", "--db", full, "--out", "out").code == 0
    (card,) = Path("out").glob("wall_dragon_tiger_card*.csv")
    assert card.read_text("utf-8").splitlines()[1].startswith("Dragon,2.00,46.2651%,0.50,3.7349%")
