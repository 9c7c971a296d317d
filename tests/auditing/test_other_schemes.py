"""BC.Game's limbo, Roobet's crash, Stake's roulette and a user's schemes. Logs are played with plain `hmac`."""

import hashlib
import hmac
from fractions import Fraction
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import oddsdb
from auditing.seeded_logs import cheated, mismatched, saved
from oddsdb.auditing.replay import scheme_fit
from oddsdb.games.limbo.seeds import draws

SEEDS = ("server seed", "client seed")
DOUBLE, CRASH = "limbo/0.99/2.00", "crash/0.9552/2.00"
SALT = "0000000000000000000fa3b65e43e4240d71762a5bf397d5304b2596d116859c"
# The first 20 rows of crashData.csv in chen-bill/roobet_datacollection, which were read off the live game. The file has
# no hashes. That of the last game is on the chain that leads back from the games in Sierakowski's paper.
LIVE_HASH = "327fb359e82ff0cd9f69d2fa96a28b4ae79596212301d90bac7ccfa8871f135b"
LIVE = "1.0 14.39 1.74 3.26 1.23 2.23 1.81 1.68 1.1 4.52 13.46 1.17 1.76 1.92 1.0 2.66 3.45 5.01 1.21 1.38"


def uniform(server, message, bits=32, digest="sha256"):
    return Fraction(
        int.from_bytes(hmac.digest(server.encode(), message.encode(), digest)[:8]) >> 64 - bits, 2**bits
    )


def results(*arguments, **options):
    return oddsdb.verify(*arguments, **options)["result"].to_list()


def played(bet, pays, rounds, server="house"):
    return [[bet, 1.0, float(pays(n)), server, "guest", n] for n in range(rounds)]


def test_bcgame_gives_what_the_operators_verifier_does():
    """We ran limbo.html of bcgame-project/verify on these seeds, at house edges of 1 and 4."""
    assert results("limbo", *SEEDS, 0, count=6, scheme="bcgame") == [
        "1.06",
        "5.04",
        "1.29",
        "1.33",
        "2.07",
        "1.01",
    ]
    assert results("limbo", *SEEDS, 1, scheme="bcgame", rtp="0.96") == ["4.89"]


def test_bcgame_reads_the_digest_of_its_help_page():
    digest = bytes.fromhex("6b5124897c3c48d0e46cc9249f08c7e560792459f1bad1171224643b5d2be231")
    draw = draws(Fraction(99, 100))[2]
    (numbers,) = draw.scheme.numbers(np.frombuffer(digest, ">u4")[None], 1)
    assert (numbers[0] * 2**52, draw.text(numbers)) == (1887939992208324, "1.7")


def test_a_bcgame_log_is_recognised(cli):
    rows = played(DOUBLE, lambda n: 2 * (99 / (1 - uniform("house", f"guest:{n}", 52)) >= 200), 40)
    said = cli("audit", saved(cheated(rows, 2))).err
    assert "40 limbo rounds from their seeds; 2 did not match. The bcgame scheme" in said


def test_roobet_gives_the_live_games_and_those_of_the_paper(cli):
    done = cli("verify", "crash", LIVE_HASH, SALT, 876_149, "--count", 20, "--format", "json")
    assert [(game["result"], game["scheme"]) for game in done.json[::-1]] == [
        (x, "roobet") for x in LIVE.split()
    ]
    assert "Game 876,145 may have shown 1.0 in place of 2.66" in done.err
    paper = "cc4a75236ecbc038c37729aa5ced461e36155319e88fa375c994933b6a42a0c4"
    assert results("crash", paper, f"0x{SALT.upper()}", count=2) == ["2.15", "1.35"]
    assert cli("verify", "crash", paper, SALT, "--rtp", "0.96").refused("Leave out --rtp")


def chain(games):
    game_hash = LIVE_HASH
    for number in range(games, 0, -1):
        yield number, game_hash
        game_hash = hashlib.sha256(game_hash.encode()).hexdigest()


def crashed(games, divisor, salt=SALT):
    rows = []
    for number, game_hash in chain(games):
        digest = int.from_bytes(hmac.digest(game_hash.encode(), salt.encode(), "sha256"))
        point = (100 * 2**52 - (digest >> 204)) // (2**52 - (digest >> 204)) if digest % divisor else 100
        rows.append([CRASH, 1.0, 2.0 * (point >= 200), game_hash, salt, number])
    return rows


def test_roobet_is_honest_under_every_published_divisor(cli):
    rows = [row for divisor in (20, 25, 33) for row in crashed(400, divisor)]
    assert "1,200 crash rounds from their seeds; 0 did not match" in cli("audit", saved(rows)).err


def test_a_withheld_win_at_roobet_is_listed():
    assert mismatched(cheated(crashed(200, 25), 1), bad_rows="bad.csv") == [1]
    assert pl.read_csv("bad.csv")["drawn_multiplier", "possible_payout"].rows() == [(5.01, 2)]


@pytest.mark.slow
def test_roobets_formula_with_another_divisor_and_salt_is_not_accused():
    assert mismatched(crashed(1000, 101, "elsewhere")) == [None]
    assert mismatched(crashed(100, 25, "a new chain"), scheme="roobet") == [0]


@pytest.mark.slow
def test_stakes_crash_is_replayed_and_a_tie_is_open():
    games = [(n, game, int(99 / (uniform(game, "salt") + Fraction(1, 2**32)))) for n, game in chain(100)]
    rows = [["crash/0.99/2.00", 1.0, 2.0 * (point >= 200), game, "salt", n] for n, game, point in games]
    ties = [
        [f"crash/0.99/{point / 100}", 1.0, 0.0, game, "salt", n] for n, game, point in games if point > 200
    ]
    assert mismatched(cheated(rows, 2) + ties) == [2]


@pytest.mark.slow
def test_bets_that_share_a_draw_are_one_piece_of_evidence():
    """Under a foreign scheme, about half of these spins agree with Stake's in all 30 rows."""
    spins = played("roulette/european/red", lambda n: 2 * (uniform("other", str(n)) < Fraction(18, 37)), 12)
    assert mismatched(spins * 30) == [None]


def test_published_roulette_spins():
    # From lucasholder/fair, and from Kyran121/provably-fair-verifierform-stake.
    assert results("roulette", *SEEDS, 1, count=2) == ["27", "19"]
    server = "735249f062ac025044a8523aa92e034803f02d6b75129abc97e8b1be19aab9b4"
    assert results("roulette", server, "ec75fca98de6f2d9", 20, count=3) == ["34", "0", "26"]


def pocket(nonce):
    return int(37 * uniform("house", f"guest:{nonce}:0"))


def test_roulette_is_replayed_only_where_the_id_fixes_the_numbers(cli):
    rows = played("roulette/french/odd", lambda n: 2 * (pocket(n) % 2) if pocket(n) else 0.5, 150)
    rows += played(
        "roulette/european/jeu_zero",
        lambda n: {26: 9}.get(pocket(n), 4.5 * (pocket(n) in (0, 3, 12, 15, 32, 35))),
        150,
    )
    rows += played("roulette/european/dozen", lambda n: 3 * (pocket(n) > 24), 150)
    rows += played(
        "roulette/american/odd", lambda n: 2 * (int(38 * uniform("house", f"guest:{n}:0")) % 2), 150
    )
    said = cli("audit", saved(cheated(rows, 3))).err
    assert "300 roulette rounds from their seeds; 3 did not match" in said and "no scheme recomputes" in said


RED = (1, 3, 5, 7, 9, 12, 14, 16, 18, 19, 21, 23, 25, 27, 30, 32, 34, 36)


def red_for_black():
    """Every fifth bet was on black."""
    return played(
        "roulette/european/red", lambda n: 2 * (pocket(n) > 0 and (pocket(n) in RED) == (n % 5 > 0)), 600
    )


def test_a_log_that_writes_red_for_black_is_not_accused(cli):
    done = cli("audit", saved(red_for_black()))
    assert "could not be verified" in done.err and "give --scheme stake" in done.err
    assert "No alarm" in done.err
    assert mismatched(red_for_black(), scheme="stake") == [sum(pocket(n) > 0 for n in range(0, 600, 5))]


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 30])
def test_a_known_hash_with_another_formula_is_not_accused(players):
    rows = played(
        "roulette/european/odd",
        lambda n: 2 * (int(37 * uniform("house", f"guest:{n}:0") + 0.1) % 37 % 2),
        400,
    )
    assert mismatched(rows * players) == [None]


@pytest.mark.slow
def test_overpaid_rounds_do_not_hide_denied_wins():
    def odd(rounds):
        return played("roulette/european/odd", lambda n: 2 * (pocket(n) % 2), rounds)

    assert mismatched(red_for_black() + cheated(odd(900)[600:], 25))[0] > 25
    # As many small wins are given as large ones are denied.
    rows = odd(600)
    lost, won = ([row for row in rows if row[2] == paid][:30] for paid in (0, 2))
    for given, denied in zip(lost, won, strict=True):
        given[2], denied[1:3] = 2.0, (100.0, 0.0)
    assert mismatched(rows) == [60]


def add(*schemes):
    Path("oddsdb.toml").write_text('[project]\ngames = ["games"]\n')
    Path("games").mkdir(exist_ok=True)
    Path("games/acme.py").write_text(
        f"from oddsdb import GameScheme, Scheme\nSCHEMES = [{', '.join(schemes)}]\n"
    )


@pytest.mark.slow
def test_the_scheme_of_the_docs_verifies_and_audits(cli):
    page = (Path(__file__).parents[2] / "docs" / "verifying.md").read_text("utf-8")
    add()
    Path("games/acme.py").write_text(page.split('title="games/acme.py"\n')[1].split("```")[0])

    def number(nonce):
        return uniform("house", f"{nonce}/guest", 40, "sha512")

    verified = cli("verify", "roulette", "house", "guest", "7", "--scheme", "acme", "--format", "csv")
    assert verified.out.split()[1] == f"7,{int(37 * number(7))},acme"
    rows = played(DOUBLE, lambda n: 2 * (99 / (1 - number(n)) >= 200), 60)
    audited = cli("audit", saved(cheated(rows, 1)))
    assert audited.code == 1 and "1 did not match. The acme scheme fits" in audited.err


@pytest.mark.slow
def test_a_users_scheme_for_dice_mines_and_crash():
    add(
        'GameScheme("dice", Scheme("acme", "{client}|{nonce}"), result=lambda u: int(u * 10000) / 100)',
        'GameScheme("mines", Scheme("acme", "{client}:{nonce}:{block}"))',
        'GameScheme("crash", Scheme("acme", "{client}!", bits=52), result=lambda u: int(97 / (1 - u)) / 100)',
    )
    rows = played("dice/10000/0.99/under/50.00", lambda n: 1.98 * (uniform("house", f"guest|{n}") < 0.5), 60)
    assert mismatched(cheated(rows, 1)) == [1]
    assert results("mines", *SEEDS, 1, mines=3, scheme="acme") == ["18 15 5"]
    points = [int(97 / (1 - uniform(game, "salt!", 52))) / 100 for _, game in chain(3)]
    assert list(map(float, results("crash", LIVE_HASH, "salt", count=3, scheme="acme"))) == points


@pytest.mark.slow
@pytest.mark.parametrize("servers", [1, 600])
@pytest.mark.parametrize("offset", [0, 0.3])
def test_of_two_schemes_that_nearly_agree_neither_accuses_the_other(monkeypatch, servers, offset):
    """The sample is too small to tell them apart."""
    monkeypatch.setattr(scheme_fit, "_SAMPLE_ROWS", 3)
    add(
        'GameScheme("roulette", Scheme("acme", "{client}:{nonce}:0"), result=lambda u: int(37 * u + 0.3) % 37)'
    )
    seeds = [(f"s{n % servers}", n) for n in range(600)]
    pockets = [int(37 * uniform(server, f"guest:{n}:0") + offset) % 37 for server, n in seeds]
    rows = [
        ["roulette/european/high", 1.0, 2.0 * (drawn > 18), server, "guest", n]
        for drawn, (server, n) in zip(pockets, seeds, strict=True)
    ]
    assert mismatched(rows, scheme="stake" if offset else "acme")[0] > 0
    # Both schemes say that these win.
    cheated([row for row, drawn in zip(rows, pockets, strict=True) if 20 < drawn < 35], 2)
    assert mismatched(rows) == [2]


def test_a_users_scheme_takes_the_place_of_ours():
    add('GameScheme("limbo", Scheme("bcgame", "{client}:{nonce}"), result=lambda u: 7)')
    assert results("limbo", *SEEDS, 1, scheme="bcgame") == ["7.0"]


ACME = 'Scheme("acme", "{client}:{nonce}")'


@pytest.mark.parametrize(
    ("scheme", "advice"),
    [
        (f'GameScheme("limob", {ACME})', "Did you mean limbo"),
        (f'GameScheme("limbo", {ACME}, like="steak")', "Did you mean stake"),
        (f'GameScheme("limbo", {ACME}, result=lambda u: 0.99 / u)', "Round it"),
        (f'GameScheme("limbo", {ACME}, result=lambda u: 1 / 0)', "line 2: ZeroDivisionError"),
        (f'GameScheme("mines", {ACME}, result=int)', "result= is for crash, dice, limbo, roulette"),
        (f'GameScheme("limbo", {ACME}), GameScheme("limbo", {ACME}, like="bcgame")', "two schemes"),
        ('GameScheme("limbo", Scheme("acme", "{server}:{client}:{nonce}"))', "server seed is the key"),
        ('GameScheme("limbo", Scheme("acme", "{client}"))', "Put {nonce}"),
        ('GameScheme("limbo", Scheme("none", "{client}:{nonce}"))', "No scheme can be named"),
        ('GameScheme("limbo", Scheme("acme", "{client}:{nonce}", bits=65))', "1 to 64"),
    ],
)
def test_a_mistake_in_a_scheme_names_its_file(cli, scheme, advice):
    add(scheme)
    assert cli("verify", "limbo", *SEEDS, 1, "--scheme", "acme").refused("acme.py", advice)


def test_a_round_of_several_digests_needs_a_block(cli):
    add(f'GameScheme("keno", {ACME})')
    assert cli("verify", "keno", *SEEDS, 1, "--scheme", "acme").refused("Put {block}")
