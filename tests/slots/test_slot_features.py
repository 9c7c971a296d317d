"""The keys of a slot's features, as people write them. Expected returns are worked out by hand."""

from fractions import Fraction as F
from pathlib import Path

import pytest

from oddsdb.core.errors import OddsError
from oddsdb.slots.bets import slot_game
from oddsdb.slots.distribution import combinations, sampled_rounds
from oddsdb.slots.file.reader import read_slot

# Eight windows. A pair of foxes from the left pays 2, so the return is 1/2 before any feature.
PLAIN = """rows = 1
pays_per = "total bet"
reels = ["fox star", "fox star", "fox star"]
blanks = "star"
pays.fox = { 2 = 2 }
"""
BOX = 'bonuses.box = { symbol = "star", count = 3, '
FREE = '[free_spins]\nsymbol = "star"\nspins = { 3 = 4 }\nretrigger = false\n'


def priced(keys):
    Path("slot.toml").write_text(PLAIN + keys, encoding="utf-8")
    return slot_game(read_slot(Path("slot.toml")), "own")


@pytest.mark.parametrize(
    ("keys", "added"),
    [
        ("both_ways = true", F(2, 8)),
        ("pays.star = { 1 = 0, 2 = 0, 3 = 8 }", 1),
        # A stated 0 ends a pay. Three windows have exactly two stars, and one of them has both on the left.
        ("scatters.star = { 2 = 8, 3 = 0 }", 3),
        ('scatters.star = { 1 = 8, 2 = "0.00" }', 3),
        ("scatters.star = { 1 = 8, 2 = 0.0, 3 = 16 }", 3 + 2),
        ("pays.star = { 2 = 8, 3 = 0 }", 1),
        ("pays.star = { 2 = 8, 3 = 0 }\nboth_ways = true", 2 + F(2, 8)),
        ("pays_anywhere.star = { 2 = 8, 3 = 0 }", 3),
        ('bonuses.box = { symbol = "star", draws = { 2 = 1, 3 = 0 }, prize = 8 }', 3),
        (FREE.replace("3 = 4", "2 = 4, 3 = 0") + "buy = 2", F(3 * 4, 8) / 2),
        (FREE.replace("false", "{ 2 = 1, 3 = 0 }"), F(4, 8) / (1 - F(3, 8)) / 2),
        (FREE + "scatters.star = { 2 = 8, 3 = 0 }", F(4, 8) * F(7, 2)),
        ('wilds.fox = { except = "star" }\npays.star = { 2 = 8, 3 = 0 }', 1),
        ('"Both ways" = "Best"', F(2, 8)),
        ("full_screen = 3", F(4, 8)),
        ("full_screen = { multiplier = { 2 = 2 }, from_left = true }", F(4, 8)),
        ('max_win = "1,5x"', F(-1, 8)),
        ('jackpots.grand = { symbol = "fox", count = 3, on = "Line", prize = 16 }', 2),
        (BOX + 'prizes = "8:3 40" }', 2),
        (BOX + "prizes = [[8, 3], 40] }", 2),
        (BOX + "prizes = { 8 = 3, 40 = 1 }, draws = 2 }", 4),
        (BOX + 'prizes = "8 Collect", picks = 2 }', F(1, 2)),
        ('bonuses.box = { symbol = "star", picks = { 2 = 1, 3 = 2 }, prizes = "1 3" }', F(3 * 2 + 4, 8)),
        (FREE, F(4, 8) / 2),
        (FREE + "max_spins = 3", F(3, 8) / 2),
        (FREE + "pays.fox = { 1 = 4 }", F(4, 8) * 2),
        # Three stars pay in free spins alone, and their full screen is doubled too.
        ("full_screen = 2\n" + FREE + "pays.star = { 3 = 8 }", F(2, 8) + F(4, 8) * 2),
        (FREE + "scatters.star = { 3 = 8 }", F(4, 8) * F(3, 2)),
        # A star is wild in free spins, so every window starts with a pair.
        (FREE + 'wilds.star = "fox"', F(4, 8) * 2),
        (FREE.replace("false", "{ 3 = 2 }") + 'retrigger_symbol = "fox"', F(4, 8) / (1 - F(2, 8)) / 2),
        # Foxes both pay and trigger. With stars wild for them, every spin wins 2.
        ('wilds.star = "fox"\n' + FREE.replace("star", "fox"), F(3, 2) + F(4, 8) * 2),
        ('wilds.star = "fox"\nscatters.fox = { 3 = 8 }', F(3, 2) + 1),
        ('wilds.star = "fox"\nwilds_alone = "own pay"', F(5, 4)),
        ('wilds.fox = { counts_as = "star" }\nscatters.star = { 3 = 1 }', 1),
    ],
)
def test_a_key_adds_what_it_should_to_the_return(keys, added):
    assert float(1 - priced(keys).bets[0].house_edge) == pytest.approx(0.5 + added, abs=1e-12)


def test_the_par_sheet_says_where_a_pay_ends():
    game = priced("scatters.star = { 1 = 0, 2 = 8, 3 = 0 }")
    (pays,) = (detail for detail in game.details if detail.title.startswith("Pays"))
    assert [(row["count"], row["hits"]) for row in pays.rows if row["symbol"] == "star"] == [(2, 3)]
    assert pays.explanation.endswith("combinations. A count of 3 ends the pay of star.")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('both_ways = "left"', 'true, false or "best"'),
        ("both_ways = true\npays_anywhere.star = { 1 = 1 }", "has no direction"),
        ("pays.star = { 1 = 5, 2 = 0, 3 = 4 }", "less for 3 than for 1"),
        ('wilds.fox = "all"\npays.star = { 2 = 8, 3 = 0 }', 'the wild except = "star"'),
        ("full_screen = { multiplier = { 2 = 2, 3 = 0 } }", "multiplier of 0"),
        ("wilds.star = { multiplier = [2, 3] }", "at random is not modelled"),
        ("max_win = 0", "from 1 to"),
        ('max_win = "5,000"', "ambiguous"),
        ("full_screen = true", "multiplier of a full screen"),
        ('bonuses.symbol = "star"', "needs a name"),
        ('bonuses.box = { symbol = "star", prize = 5 }', "needs the key 'count'"),
        (BOX + 'prizes = "1,000 50" }', "comma between digits"),
        (BOX + 'prizes = "5 -1" }', "below 0"),
        (BOX + "prizes = { 2.5 = 1 } }", "quotes around a prize"),
        (BOX + 'prizes = "5 collect" }', "ends a pick game"),
        (BOX + 'prizes = "5 9", picks = 3 }', "2 items"),
        (BOX + 'prizes = "5 9", picks = 1, draws = 1 }', "Remove one"),
        (FREE.replace("3 = 4", "2 = 2, 3 = 4") + "buy = 10", "how many spins"),
        (FREE + "max_win = 10", "belongs above"),
        ('wilds.star = { counts_as = "fox" }', "no scatter or trigger"),
    ],
)
def test_an_unclear_feature_is_refused(keys, cause):
    with pytest.raises(OddsError, match=cause):
        priced(keys)


def test_a_thousand_free_spins_that_come_one_at_a_time():
    """Seven spins in eight award one more, so a trigger plays eight, and they win 1/2 each."""
    game = priced('[free_spins]\nsymbol = "star"\nspins = { 1 = 1 }\nretrigger = true\nmax_spins = 1000')
    assert float(1 - game.bets[0].house_edge) == pytest.approx(0.5 + 7 / 8 * 8 * 0.5, abs=1e-11)


def test_own_pays_that_leave_a_symbol_out_get_a_note():
    assert "nothing is paid for fox" in " ".join(priced(FREE + "pays.star = { 3 = 1 }").notes)


@pytest.mark.slow
def test_a_purchase_is_a_second_bet_that_is_built_and_played(cli):
    priced(FREE + "buy = 2.5")
    Path("oddsdb.toml").write_text('[own_games]\nfiles = ["slot.toml"]')
    assert cli("build", "own_games", "--db", "own.duckdb").code == 0
    rows = cli("simulate", "slot/buy", "--db", "own.duckdb", "--format", "json").json
    (row,) = (row for row in rows if row["statistic"] == "return_to_player")
    assert [row["exact"], row["observed"]] == pytest.approx([4 * 0.5 / 2.5] * 2, abs=0.005)


def test_real_play_is_not_judged_by_simulated_payouts(cli, monkeypatch):
    monkeypatch.setattr(combinations, "MAX_RESULTS", 1)
    monkeypatch.setattr(sampled_rounds, "SPINS", 1000)
    priced("")
    Path("log.csv").write_text("stake,payout\n1,2\n1,0\n")
    Path("mix.csv").write_text("bet_id,rounds,stake\nslot.toml,10,1\n")
    cli("audit", "log.csv", "--bet", "slot.toml").refused("may miss rare prizes")
    cli("hold", "mix.csv").refused("may miss rare prizes")
