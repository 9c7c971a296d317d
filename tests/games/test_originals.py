"""The online originals. Expected values are recounted here by brute force, or are the published ones."""

import hashlib
import hmac
from fractions import Fraction as F
from itertools import combinations, product
from pathlib import Path

import pytest

import oddsdb
from oddsdb.warehouse.plugins.bet_finder import BetFinder

JSON = ("--format", "json")
SEEDS = ("server seed", "client seed")
STAKE_CHAIN = (
    "5844bf329a6334074778ab8a5f0960e24f9eec43f83bbd98ac0a9f8bcd87184e",
    "0000000000000000001b34dc6a1e86083f95500b096231436e9b25cbdd0075c4",
)
FIRST_BUSTABIT = (
    "a3ed38cf229845070d3151b57115d2b76470067134ed1af49a51b187b0235590",
    "0000000000000000004d6ec16dafe9d8370958664c1dc422f452892264c59526",
)
PRESENT_BUSTABIT = (
    "4488d92d89d0ed7fbb2ea23b219d569f63207e32fc44b957858838835c1719f1",
    "00000000000000000001e08b7fd44f95e3e950ac65650a8031a6d5e1750e34be",
)
# VX_GAME_SALT in src/constants.ts of bustabit/verifier.
SIGNED_SALT = "000000000000000000011f6e135efe67d7463dfe7bb955663ef88b1243b2deea"


def law(bet_id):
    chances = {}
    for outcome in BetFinder().find(bet_id).outcomes:
        chances[outcome.net_units + 1] = chances.get(outcome.net_units + 1, 0) + outcome.probability
    return chances


def returned(bet_id):
    return sum(paid * chance for paid, chance in law(bet_id).items())


def test_mines_matches_placing_every_mine():
    layouts = list(combinations(range(25), 3))
    chance = F(sum(min(mines) >= 5 for mines in layouts), len(layouts))
    assert law("mines/0.99/3/5") == {F("0.99") / chance: chance, 0: 1 - chance}
    assert max(law("mines/2_decimals/0.99/3/5")) == F("1.99")
    assert law("mines/9_tiles/1/1/8")[9] == F(1, 9)


def test_plinko_matches_dropping_every_ball():
    paid = [F(text) for text in ("5.6", "2.1", "1.1", "1", "0.5", "1", "1.1", "2.1", "5.6")]
    assert (
        returned("plinko/8/low")
        == sum(paid[sum(path)] for path in product((0, 1), repeat=8)) / 256
        == F("0.98984375")
    )


def test_diamonds_matches_drawing_every_hand():
    pays = {(2, 1, 1, 1): F("0.1"), (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 4, (4, 1): 5, (5,): 50}
    shapes = (tuple(sorted(map(gems.count, set(gems)), reverse=True)) for gems in product(range(7), repeat=5))
    assert returned("diamonds/main") == sum(pays.get(shape, 0) for shape in shapes) / 7**5


@pytest.mark.parametrize(
    ("bet_id", "expected"),
    [
        ("hilo/compounding/0.99/ladder/7x10", F("0.99") ** 10),
        ("hilo/compounding/0.97/strategy/likelier/3", F("0.97") ** 3),
        ("hilo/unrounded/0.99/strategy/random/4", F("0.99")),
        ("hilo/unrounded/0.99/run/12-10-9", F("0.99")),
        ("limbo/0.99/1000000.00", F("0.99")),
        ("crash/0.97/1.234k", F("0.97")),
        ("dice/10000/0.99/under/70.00", F("0.99")),
        ("dice/10000/0.99/over/70.00", F("0.99")),
        ("dice/10000/0.99/between/0/70", F("0.99")),
        ("dice/10001/0.99/between/20.00/100.00", F("0.99") * 10000 / 10001),
        ("dice/10001/0.99/under/49.50", F("0.99") * 10000 / 10001),
        ("dice/10001/0.99/over/50.50", F("0.99") * 10000 / 10001),
    ],
)
def test_rules_that_are_priced_on_demand(bet_id, expected):
    assert returned(bet_id) == expected


def test_what_a_default_build_holds(rows, row, value):
    figures = """
        select game, count(*) as n, round(min(return_to_player), 7) as low, round(max(return_to_player), 6) as high
        from bet_metrics
        where game in ('mines', 'plinko', 'wheel', 'tower', 'diamonds') or (game = 'keno' and bet_id like '%_40/%')
        group by game"""
    assert {game["game"]: (game["n"], game["low"], game["high"]) for game in rows(figures)} == {
        "mines": (300, 0.99, 0.99),
        "plinko": (27, 0.9890625, 0.991602),
        "wheel": (15, 0.99, 0.99),
        "keno": (40, 0.9865385, 0.990689),
        "tower": (45, 0.98, 0.98),
        "diamonds": (1, 0.9829238, 0.982924),
    }
    tops = "select max(top_payout_multiplier) from bet_metrics where game = '{}'"
    assert (value(tops.format("mines")), value(tops.format("tower"))) == (5_148_297, 256_901.12)
    assert value("select count(distinct rounding) from hilo_buttons") == 2
    assert value(
        "select sum(return_contribution) from plinko_buckets where bet_id = 'plinko/8/low'"
    ) == pytest.approx(0.98984375)


@pytest.mark.parametrize(
    "bet_id",
    [
        "mines/0.99/3/5",
        "tower/0.98/easy/4",
        "plinko/8/low",
        "wheel/30/medium",
        "keno/10_of_40/classic/3",
        "diamonds/main",
        "crash/0.99/2.00",
        "dice/10001/0.99/over/60.00",
        "dice/10000/0.99/between/20.00/45.50",
        "hilo/compounding/0.99/strategy/likelier/2",
    ],
)
def test_play_agrees(bet_id):
    assert oddsdb.simulate(bet_id, rounds=100_000)["z_score"].abs().max() < 4


@pytest.mark.parametrize("is_built", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_settings_add_tables_boards_and_rules(is_built):
    Path("oddsdb.toml").write_text("""
        [plinko.tables]
        "2/Tiny" = [3, "0.25x", 0.5]
        [wheel.tables]
        "2/low" = [1.5, 0]
        [keno.tables]
        "classic/1" = [0, 3]
        [tower]
        levels = 2
        tiles = { cruel = [1, 10] }
        [mines]
        tiles = 4
        multiplier_decimals = 1
        [hilo]
        rtp = 0.99
        rules = ["unrounded", "compounding"]
    """)
    expected = {
        "plinko/2/tiny": 1,
        "wheel/2/low": 0.75,
        "keno/10_of_40/classic/1": 0.75,
        "tower/0.98/cruel/2": 0.98,
        "mines/4_tiles_1_decimals/0.99/1/1": 1.3 * 3 / 4,
        "hilo/compounding/0.99/ladder/12x2": 0.9801,
    }
    assert oddsdb.price(list(expected))["return_to_player"].to_list() == pytest.approx([*expected.values()])
    if is_built:
        oddsdb.build(["plinko", "wheel", "keno", "tower", "mines", "hilo"])
        returns = dict(oddsdb.query("select bet_id, return_to_player from bet_metrics").rows())
        assert {bet_id: returns[bet_id] for bet_id in expected} == pytest.approx(expected)
    assert oddsdb.price("hilo/unrounded/0.99/ladder/12x2")["top_payout_multiplier"].item() == 1.161875


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["price", "mines/0.99/3/23"], ["picks", "22"]),
        (["price", "tower/0.98/eazy/1"], ["Did you mean easy"]),
        (["price", "plinko/17/low"], ["plinko/16/low"]),
        (["price", "dice/10000/0.99/under/99.50"], ["not offered"]),
        (["price", "dice/10000/0.99/between/70/20"], ["the lower first"]),
        (["price", "dice/10000/0.99/between/70/100.01"], ["0 to 100"]),
        (["price", "dice/10000/0.99/between/20.005/70"], ["hundredths"]),
        (["price", "dice/10000/0.99/between/70"], ["two marks"]),
        (["price", "plinko/8/low", "--set", "plinko.tables.8/low=[1, 2]"], ["9 multipliers"]),
        (["verify", "mines", *SEEDS, 1], ["--mines"]),
        (["verify", "dice", *SEEDS, 1, "--rows", 8], ["--rows does not apply"]),
        (["verify", "dice", *SEEDS, 1, "--scheme", "betkyo"], ["Known: stake"]),
        (["verify", "craps", *SEEDS, 1], ["plinko"]),
        (["verify", "crash", *PRESENT_BUSTABIT, 12_279_451, "--count", 2], ["signature"]),
        (["verify", "crash", STAKE_CHAIN[0], SIGNED_SALT], ["signature"]),
        (["verify", "crash", STAKE_CHAIN[0], SIGNED_SALT, 11_000_000], ["signature"]),
        (["verify", "crash", STAKE_CHAIN[0], f"0x{SIGNED_SALT.upper()}", "--scheme", "stake"], ["signature"]),
        (["verify", "crash", STAKE_CHAIN[0], SIGNED_SALT, 5, "--scheme", "bustabit"], ["signature"]),
        (["verify", "crash", *STAKE_CHAIN, "--scheme", "bustabit", "--count", 2], ["game's number"]),
    ],
)
def test_refusals(cli, command, words):
    assert cli(*command).refused(*words)


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        # From lucasholder/fair.
        (["dice", *SEEDS, 1], "74.67"),
        (["limbo", *SEEDS, 3, "--scheme", "stake"], "4.28"),
        (
            [
                "limbo",
                "e8df2cc3b9ccb583ce5ea92336842387",
                "83e27f682128eb1852b048203dfd6931",
                1942124,
                "--scheme",
                "stake",
            ],
            "3807692.3",
        ),
        (["mines", *SEEDS, 1, "--mines", 3], "18 15 5"),
        (["keno", *SEEDS, 1], "30 26 10 37 22 35 25 24 39 4"),
        (["plinko", *SEEDS, 3, "--rows", 9], "6"),
        (["wheel", *SEEDS, 1, "--segments", 10], "7"),
        (["hilo", *SEEDS, 1, "--cards", 12], "Js Th 5h Kc 9h Kh Ts Th Ad 3s 2s Jc"),
        (["crash", *STAKE_CHAIN], "2.35"),
        # From provably-fair-betting/verifierform-stake.
        (
            ["diamonds", "5f6de4c2f18ecbbfc1919851cd0770b7", "7dbf887dbe97259c5e48b76afa459c06", 0],
            "blue yellow green pink yellow",
        ),
        (
            [
                "tower",
                "f0344667883e7628a041d8e500e6d203",
                "2a73709723181740d73e64233275c29c",
                1,
                "--difficulty",
                "medium",
            ],
            "2-1 2-0 0-2 1-2 0-1 1-2 2-1 0-2 1-0",
        ),
        # From bustabit's public game history.
        (["crash", *FIRST_BUSTABIT, "--scheme", "bustabit"], "1.3"),
        (["crash", *PRESENT_BUSTABIT], "1.46"),
    ],
)
def test_published_rounds(cli, arguments, result):
    verified = cli("verify", *arguments, *JSON)
    assert verified.json[0]["result"] == result
    assert f"scheme {verified.json[0]['scheme']}" in verified.err


@pytest.mark.parametrize(
    ("chain", "hashed"),
    [(STAKE_CHAIN, str.encode), (FIRST_BUSTABIT, str.encode), (PRESENT_BUSTABIT, bytes.fromhex)],
)
def test_crash_walks_back_along_its_chain(chain, hashed):
    before = hashlib.sha256(hashed(chain[0])).hexdigest()
    assert oddsdb.verify("crash", *chain, count=2).row(1) == oddsdb.verify("crash", before, chain[1]).row(0)
    assert oddsdb.verify("crash", *chain, 500, count=2)["game_hash"][1] == before
    assert oddsdb.verify("crash", *STAKE_CHAIN, 2, count=5)["nonce"].to_list() == [2, 1]


def test_stake_limbo_matches_the_recipe_in_plain_python():
    for nonce, drawn in oddsdb.verify_limbo("sëed", "a{b}", 0, count=500, scheme="stake").rows():
        word = int.from_bytes(hmac.digest("sëed".encode(), f"a{{b}}:{nonce}:0".encode(), "sha256")[:4])
        assert drawn == max(99 * 10**8 // (word * 10**8 // 2**32 + 1), 100) / 100


@pytest.mark.parametrize(
    ("text", "returns"),
    [
        ("multiplier\n3\n0.2\n0.5", [0.975]),
        ("bucket;multiplier\n3;0,5\n1;3\n2;0,2", [0.975]),
        ("outcome,multiplier\n1,0\n0,2\n2,2", [1]),
        ("rows,bucket,multiplier\n1,0,1\n,1,0.9\n2,0,2\n,1,0\n,2,2", [0.95, 1]),
    ],
)
def test_a_plinko_file_gets_its_chances_from_its_buckets(text, returns):
    Path("board.csv").write_text(text)
    assert oddsdb.price("board.csv", plinko=True)["return_to_player"].to_list() == returns


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bucket,multiplier\n0,1\n2,1", "where 1 is due"),
        ("risk,multiplier\nlow,1\nlow,1\nhigh,2\nhigh,0\nhigh,2", "one board per 'risk'"),
        ("rows,multiplier\n4,3\n4,1\n4,0", "one bucket more"),
    ],
)
def test_a_plinko_file_that_lacks_a_bucket_is_refused(cli, text, words):
    Path("board.csv").write_text(text)
    assert cli("price", "board.csv", "--plinko").refused(words)


def test_a_seed_that_was_copied_carelessly_is_pointed_out(cli):
    seed = "ab12" * 16
    commitment = hashlib.sha256(seed.encode()).hexdigest()
    assert "spaces around" in cli("verify", "dice", seed, "mine ", 1).err
    assert "capitals" in cli("verify", "dice", seed.upper(), "mine", 1).err
    assert "lower case" in cli("verify", "dice", seed.upper(), "mine", 1, "--commitment", commitment).err
    game_hash, salt = PRESENT_BUSTABIT
    assert oddsdb.verify("crash", game_hash, f" 0x{salt.upper()}")["result"].item() == "1.46"
