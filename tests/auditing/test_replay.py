"""Logs are played here with plain `hmac` and whole numbers, by the operators' published rules."""

import csv
import hashlib
import hmac
from collections import Counter
from fractions import Fraction
from itertools import count, islice, product
from pathlib import Path

import polars as pl
import pytest

import oddsdb
from auditing.seeded_logs import cheated, mismatched, saved
from oddsdb.auditing.replay import seeded_rounds
from oddsdb.equipment.schemes import STAKE, seeded_numbers

DOUBLE, DICE, PLINKO, WHEEL = "limbo/0.99/2.00", "dice/10001/0.99/over/30.00", "plinko/9/own", "wheel/5/own"
BUCKETS, SEGMENTS = [9, 3, 1.5, 0.8, 0.5, 0.6, 0.9, 1.4, 2, 8], [1.5, 0, 1.2, 0, 2]
HANDS = {(2, 1, 1, 1): 0.1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 4, (4, 1): 5, (5,): 50}


def words(server, nonce, joint=":", client="mine"):
    for block in count():
        digest = hmac.digest(server.encode(), f"{client}{joint}{nonce}{joint}{block}".encode(), "sha256")
        yield from (int.from_bytes(digest[n : n + 4]) for n in range(0, 32, 4))


def pays(bet, server, nonce, joint):
    drawn = list(islice(words(server, nonce, joint), 9))
    if bet.startswith("limbo"):
        target = Fraction(bet.split("/")[2])
        if joint == "-":
            return float(target) * (
                Fraction(99, 100) / (1 - Fraction(drawn[0] << 32 | drawn[1], 2**64)) >= target
            )
        return float(target) * (Fraction(99 * 10**6, (drawn[0] * 10**8 >> 32) + 1) >= target)
    return {
        DICE: 99 / 70 * (drawn[0] * 10001 >> 32 > 3000),
        PLINKO: BUCKETS[sum(word >> 31 for word in drawn)],
        WHEEL: SEGMENTS[drawn[0] * 5 >> 32],
        "diamonds/main": HANDS.get(tuple(sorted(Counter(w * 7 >> 32 for w in drawn[:5]).values())[::-1]), 0),
    }[bet]


def played(bet, rounds, joint=":", server="secret"):
    """The joint is : for Stake, - for Betkyo, and anything else for a scheme that nobody knows."""
    return [
        [bet, 1.0, round(float(pays(bet, server, n, joint)), 8), server, "mine", n] for n in range(rounds)
    ]


@pytest.mark.slow
def test_a_band_of_dice_is_replayed_and_either_end_may_win():
    rolls = [next(words("secret", nonce)) * 10001 >> 32 for nonce in range(60)]
    lower, upper = sorted(rolls)[15], sorted(rolls)[45]
    bet, prize = f"dice/10001/0.99/between/{lower / 100}/{upper / 100}", round(9900 / (upper - lower), 8)
    rows = [
        [bet, 1.0, prize * (roll in band), "secret", "mine", n]
        for band in (range(lower, upper), range(lower + 1, upper + 1))
        for n, roll in enumerate(rolls)
    ]
    rows[rolls.index(sorted(rolls)[30])][2] = 0.0
    assert mismatched(rows, bad_rows="bad.csv") == [1]
    assert pl.read_csv("bad.csv")["possible_payout"].to_list() == [pytest.approx(prize)]


@pytest.fixture
def own_tables():
    Path("oddsdb.toml").write_text(
        f'[plinko.tables]\n"9/own" = {BUCKETS}\n[wheel.tables]\n"5/own" = {SEGMENTS}\n'
    )


@pytest.mark.parametrize("few", [0, 1000], ids=["in DuckDB", "in Python"])
def test_hashing_is_hmac_for_any_seeds(monkeypatch, few):
    monkeypatch.setattr("oddsdb.equipment.schemes.FEW_DIGESTS", few)
    servers = ["", "k", "x" * 64, "x" * 65, "é" * 33, "é'{0}"]
    seeds = product(servers, ["", "ü{}'", "🎲\\x41\0 {nonce}"], [2**53, 0])
    rounds = pl.DataFrame(seeds, ["server", "client", "nonce"], orient="row")
    expected = [list(islice(words(seed, n, client=client), 20)) for seed, client, n in rounds.rows()]
    assert (seeded_numbers(STAKE, rounds, 20) * 2**32).tolist() == expected


@pytest.mark.slow
def test_every_game_of_a_log_is_replayed_across_batches(own_tables, monkeypatch):
    monkeypatch.setattr(seeded_rounds, "BATCH_ROWS", 70)
    games = ("diamonds/main", DICE, DOUBLE, PLINKO, WHEEL)
    honest = [row for bet in games for row in played(bet, 60)]
    rows = [row for wins, bet in enumerate(games) for row in cheated(played(bet, 60), wins)]
    assert mismatched(rows, bad_rows="bad.csv") == [0, 1, 2, 3, 4]
    listed = csv.DictReader(Path("bad.csv").read_text().splitlines())
    assert [
        (int(bad["row"]), float(bad["possible_payout"])) for bad in listed if bad["problem"] == "mismatched"
    ] == [(n + 1, pytest.approx(row[2])) for n, row in enumerate(honest) if row != rows[n]]


@pytest.mark.parametrize(
    ("joint", "scheme"), [(":", "stake"), pytest.param("-", "betkyo", marks=pytest.mark.slow)]
)
def test_the_scheme_is_found_and_named(cli, joint, scheme):
    done = cli("audit", saved(cheated(played(DOUBLE, 300, joint), 60)))
    assert f"300 limbo rounds from their seeds; 60 did not match. The {scheme} scheme fits" in done.err


@pytest.mark.slow
def test_a_few_rounds_that_agree_are_no_proof(cli):
    done = cli("audit", saved(played(DOUBLE, 3)), "--format", "json")
    assert done.json[0]["mismatched_rows"] == 0 and "may by chance" in done.err


def test_an_unknown_scheme_is_no_alarm_unless_one_is_named(cli):
    rows = played(DOUBLE, 100, "|")
    done = cli("audit", saved(rows), "--alpha", "1e-6", "--format", "json", "--bad-rows", "bad.csv")
    assert done.json[0]["mismatched_rows"] is None and done.code == 0 and "could not be verified" in done.err
    assert len(Path("bad.csv").read_text().splitlines()) == 1
    differ = sum(ours != theirs for ours, theirs in zip(rows, played(DOUBLE, 100), strict=True))
    assert mismatched(rows, scheme="Stake") == [differ]
    assert mismatched(cheated(played(DOUBLE, 100), 1), scheme="none") == [None]


@pytest.mark.slow
def test_losses_on_a_long_shot_prove_no_scheme():
    assert mismatched(played("limbo/0.99/500.00", 3000, "|")) == [None]
    # These are too many to be hashed in Python.
    assert mismatched(cheated(played("limbo/0.99/500.00", 9000), 1)) == [1]


@pytest.mark.slow
def test_one_odd_round_of_a_seed_that_nothing_confirms_accuses_nobody():
    unconfirmed = cheated(played(DOUBLE, 4, server="last"), 1)
    assert unconfirmed != played(DOUBLE, 4, server="last")
    assert mismatched(played(DOUBLE, 200) + unconfirmed) == [0]


@pytest.mark.slow
def test_sessions_are_judged_apart():
    unrevealed = played(DOUBLE, 40, server="live")
    for row in unrevealed:
        row[3] = hashlib.sha256(b"live").hexdigest()
    assert mismatched(played(DOUBLE, 200) + unrevealed) == [0]
    assert mismatched(played(DOUBLE, 200) + cheated(played(DOUBLE, 50, "-", "other"), 2) + unrevealed) == [2]
    foreign = [row for n in range(40) for row in played(DOUBLE, 4, "|", f"seed{n}")]
    assert mismatched(played(DOUBLE, 2000) + foreign) == [0]
    assert mismatched(cheated([played(DOUBLE, 1, server=f"seed{n}")[0] for n in range(100)], 3)) == [3]


# wheel/10/medium, as its operator publishes it.
MEDIUM = [0, 1.9, 0, 1.5, 0, 2, 0, 1.5, 0, 3]
TURNED = MEDIUM[3:] + MEDIUM[:3]


def spun(prizes, rounds=300, joint=":", server="secret", bet="wheel/10/medium"):
    segments = (next(words(server, n, joint)) * len(prizes) >> 32 for n in range(rounds))
    return [[bet, 1.0, float(prizes[segment]), server, "mine", n] for n, segment in enumerate(segments)]


@pytest.mark.slow
@pytest.mark.parametrize("prizes", [TURNED, [*MEDIUM[:8], 3, 0]])
def test_a_wheel_in_another_order_is_honest(cli, prizes):
    done = cli("audit", saved(spun(prizes)), "--format", "json")
    assert done.json[0]["mismatched_rows"] == 0 and "in another order" in done.err
    assert mismatched(spun(prizes), scheme="stake") == mismatched(spun(prizes, 6), scheme="stake") == [0]
    assert mismatched([spun(prizes, 1, server=f"seed{n}")[0] for n in range(200)]) == [0]


@pytest.mark.slow
@pytest.mark.parametrize("prizes", [MEDIUM, TURNED])
def test_a_result_that_pays_two_ways_is_not(prizes):
    """Small prizes that are overpaid do not hide large ones that are cut."""
    honest, changed = spun(prizes), {3: 1.5, 1.9: 2.0}
    rows = [[*row[:2], changed.get(row[2], row[2]), *row[3:]] if row[5] % 3 == 0 else row for row in honest]
    wrong = [(n + 1, row[2]) for n, row in enumerate(honest) if row != rows[n]]
    assert mismatched(rows, bad_rows="bad.csv") == [len(wrong)]
    assert pl.read_csv("bad.csv")["row", "possible_payout"].rows() == wrong


@pytest.mark.slow
@pytest.mark.parametrize("prizes", [MEDIUM, TURNED])
def test_cutting_every_top_prize_is_no_other_order(cli, prizes):
    rows = spun([1.5 if prize == 3 else prize for prize in prizes])
    # In an order that is not ours, any of the three segments that pay 1.5 may be the cut one.
    segments = Counter(next(words("secret", n)) * 10 >> 32 for n in range(300))
    suspects = [3] if prizes == MEDIUM else [3, 1.5]
    assert mismatched(rows)[0] in [segments[n] for n, prize in enumerate(prizes) if prize in suspects]
    assert "no reordering" in cli("audit", saved(rows)).err


@pytest.mark.slow
def test_plinko_and_diamonds_in_another_order(own_tables):
    mirrored = dict(zip(BUCKETS, BUCKETS[::-1], strict=True))
    swaps = {"diamonds/main": {2: 3, 3: 2}, PLINKO: mirrored}
    rows = [
        [bet, 1.0, float(swap.get(row[2], row[2])), *row[3:]]
        for bet, swap in swaps.items()
        for row in played(bet, 200)
    ]
    assert mismatched(cheated(rows, 2)) == [2, 0]


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [4, 12, 400])
def test_no_order_is_fitted_to_another_scheme_or_a_wrong_seed(rounds):
    foreign = spun(MEDIUM, rounds, "|", "other")
    assert mismatched(foreign) == [None]
    assert mismatched(spun(TURNED) + foreign) == [0]


@pytest.mark.slow
def test_a_round_on_which_the_limbo_formulas_disagree_is_open():
    def draws(nonce):
        word = next(words("secret", nonce))
        return 99 * 10**8 // ((word * 10**8 >> 32) + 1), 99 * 2**32 // word

    nonce = next(n for n in count() if len(set(draws(n))) > 1)
    target = max(draws(nonce)) / 100
    rows = [[f"limbo/0.99/{target}", 1, paid, "secret", "mine", nonce] for paid in (target, 0.0)]
    assert mismatched(rows, scheme="stake") == [0]


def test_caps_and_rounding_apply(own_tables):
    rows = [[PLINKO, 0.03, min(round(row[2] * 30) // 10, 5) / 100, *row[3:]] for row in played(PLINKO, 200)]
    result = oddsdb.audit(saved(rows), max_payout="0.05", rounding="down", scheme="stake")
    assert result["impossible_rows", "mismatched_rows"].rows() == [(0, 0)]


@pytest.mark.slow
def test_wins_that_were_denied_or_given_are_listed_under_any_spelling_of_the_headings(cli):
    honest = played(DOUBLE, 40, "-")
    rows = [[*row[:2], 2 - row[2], *row[3:]] if row[5] in (5, 17) else row for row in honest]
    log = pl.read_csv(saved([*rows, [DOUBLE, 1.0, 0.0, "", "mine", 40]]))
    log.rename({"server_seed": "serverSeed", "client_seed": "Client Seed"}).write_csv("log.csv")
    done = cli("audit", "log.csv", "--bad-rows", "bad.csv")
    assert done.code == 1 and "recomputed 40" in done.err and "1 more have no server seed" in done.err
    assert pl.read_csv("bad.csv")["row", "possible_payout"].rows() == [(n + 2, honest[n][2]) for n in (5, 17)]


def test_rounds_without_a_server_seed_are_left():
    assert mismatched([[DOUBLE, 1, 0, "", "mine", 1]]) == [None]


def test_a_scheme_that_does_not_apply_is_refused(cli):
    log = saved(played(DICE, 3))
    assert cli("audit", log, "--scheme", "steak").refused(
        "scheme for dice", "Did you mean stake", "stake, none"
    )


def test_bets_priced_on_demand_are_audited():
    prizes_and_returns = {
        "dice/10000/0.99/under/35.00": (round(99 / 35, 8), 0.99),
        "hilo/compounding/0.99/ladder/7x2": (round((0.99 * 13 / 7) ** 2, 8), 0.9801),
        "hilo/unrounded/0.99/ladder/7x2": (round(0.99 * (13 / 7) ** 2, 8), 0.99),
        "limbo/0.99/1000000": (1_000_000.0, 0.99),
    }
    rows = [(bet, 1, paid) for bet, (prize, _) in prizes_and_returns.items() for paid in (prize, 0.0)]
    result = oddsdb.audit(pl.DataFrame(rows, ["bet_id", "stake", "payout"], orient="row"), steps="planned")
    assert result["impossible_rows", "return_to_player"].rows() == [
        (0, rtp) for _, rtp in prizes_and_returns.values()
    ]


@pytest.mark.slow
@pytest.mark.parametrize("logged", ["", "7"])
def test_a_client_seed_that_was_logged_wrongly_accuses_nobody(logged):
    rows = played(DOUBLE, 400)
    for row in rows[300:]:
        row[4] = logged
    assert mismatched(cheated(rows, 2)) == [2]


@pytest.mark.slow
def test_a_word_in_place_of_a_server_seed_is_not_hashed():
    rows = played(DOUBLE, 60)
    for row, word in zip(rows[20:], ["N/A", "(hidden)", "not revealed", "-"] * 10, strict=True):
        row[3] = word
    assert mismatched(rows, scheme="stake") == [0]


@pytest.mark.slow
def test_seeds_that_cannot_be_used_are_mentioned(cli):
    rows = [["roulette/european/dozen", 1.0, 3.0 * (n % 2), "secret", "mine", n] for n in range(20)]
    assert "the seeds are not used" in cli("audit", saved(rows)).err
    assert cli("audit", "log.csv", "--scheme", "stake").refused(
        "No scheme recomputes", "roulette", "--scheme"
    )
