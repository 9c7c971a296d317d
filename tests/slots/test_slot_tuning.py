"""Edits to a slot's strips, against judging every window of the edited slot."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import oddsdb
from oddsdb.slots.bets import slot_game
from oddsdb.slots.file.reader import read_slot
from oddsdb.slots.rules import Reel
from support.plain_slots import figures, played_out, random_slot, spin_results

STRIPS = ["A B - A Cup - B - - A B - - B", "B A - Cup - A - B - A - B - -", "A - B - Cup A - - B - A - B"]
RULES = """# Our own design.
rows = 1
pays_per = "total bet"
[pays]
A = { 2 = 3, 3 = 21 }
B = { 2 = 2, 3 = 10 }
Cup = { 1 = 1, 3 = 100 }
"""


def plain_return(slot):
    return sum(won * chance for (won, _), chance in spin_results(slot).items())


def write_slot(keys=f"Reels = {STRIPS}\n", more=""):
    Path("slot.toml").write_text(keys + RULES + more)
    return Path("slot.toml").read_bytes()


def with_edit(slot, reel, stop, symbol=None):
    """Adds the symbol as this stop, or without one removes the stop. Both count from 1."""
    symbols = list(slot.reels[reel - 1].symbols)
    symbols[stop - 1 : stop - 1 if symbol else stop] = [symbol] if symbol else []
    reels = list(slot.reels)
    reels[reel - 1] = Reel(tuple(symbols), (1,) * len(symbols))
    return replace(slot, reels=tuple(reels))


@pytest.mark.parametrize("ways", [False, True])
def test_one_more_and_one_fewer_are_the_changes_of_those_edits(ways):
    slot = random_slot(7, ways)
    slot = replace(slot, reels=tuple(replace(reel, weights=(1,) * len(reel.symbols)) for reel in slot.reels))
    (edits,), before, checked = slot_game(slot, "own").more_details(), plain_return(slot), 0
    for row in edits.rows[::2]:
        if stop := row["added_as_stop"]:
            assert (
                row["one_more_return"]
                == plain_return(with_edit(slot, row["reel"], stop, row["symbol"])) - before
            )
        if stop := row["removed_stop"]:
            assert slot.reels[row["reel"] - 1].symbols[stop - 1] == row["symbol"]
            assert row["one_fewer_return"] == plain_return(with_edit(slot, row["reel"], stop)) - before
            checked += 1
    assert checked


@pytest.mark.parametrize("target", ["0.85", "96%"])
def test_the_listed_edits_make_the_new_file_and_reach_the_target(cli, target):
    original = write_slot()
    result = cli("price", "slot.toml", "--target-rtp", target, "--out", "new.toml", "--format", "json")
    before, *edits, after = json.loads(result.out)
    slot = read_slot(Path("slot.toml"))
    assert before["return_to_player"] == pytest.approx(plain_return(slot))
    for edit in edits:
        slot = with_edit(slot, edit["reel"], edit["stop"], edit["symbol"] if edit["step"] == "add" else None)
    assert read_slot(Path("new.toml")).reels == slot.reels
    assert abs(plain_return(slot) - Fraction(target.replace("96%", "0.96"))) <= Fraction(1, 10_000)
    _, mean, variance, hit, _ = figures({won: chance for (won, _), chance in spin_results(slot).items()})
    assert [after[key] for key in ("return_to_player", "std_dev", "hit_probability")] == pytest.approx(
        [mean, variance**0.5, hit]
    )
    assert Path("slot.toml").read_bytes() == original
    assert RULES in Path("new.toml").read_text() and "Cup -" in Path("new.toml").read_text()


@pytest.mark.slow
def test_a_capped_slot_with_strip_files_is_tuned_into_another_folder():
    columns = zip(*(strip.split() for strip in STRIPS), strict=False)
    Path("strips.csv").write_text("\n".join(map(",".join, columns)))
    feature = '[free_spins]\nsymbol = "cup"\nspins = { 2 = 2 }\nretrigger = false\nreels = "strips.csv"'
    write_slot('reels = "strips.csv"\nmax_win = 15\n', feature)
    oddsdb.price("slot.toml", target_rtp=0.9, out="versions/new.toml")
    assert figures(played_out(read_slot(Path("versions/new.toml"))))[1] == pytest.approx(0.9, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ("--target-rtp 0.1% --out new.toml", 1, "the nearest was"),
        ("--target-rtp 96% --out ./slot.toml", 2, "never changed"),
        ("--target-rtp 96% --out new.csv", 2, "ends in .toml"),
        ("--target-rtp 96 --out new.toml", 2, "write 96%"),
        ("--out new.toml", 2, "Add --target-rtp"),
        ("--target-rtp 96% --stake 2", 2, "--out alone"),
    ],
)
def test_what_cannot_be_done_writes_nothing(cli, options, code, cause):
    original = write_slot()
    result = cli("price", "slot.toml", *options.split())
    assert (result.code, cause in result.err) == (code, True)
    assert not [*Path().glob("new.*")] and Path("slot.toml").read_bytes() == original


def test_tuning_says_how_far_its_figures_can_be_trusted(cli):
    write_slot(more='[free_spins]\nsymbol = "cup"\nspins = { 2 = 2 }\nretrigger = false')
    assert "true to 12 digits" in cli("price", "slot.toml", "--target-rtp", "96%").err


def test_a_file_in_the_way_is_kept():
    write_slot()
    Path("new.toml").write_text("mine")
    oddsdb.price("slot.toml", target_rtp="96%", out="new.toml")
    assert Path("new.yours.toml").read_text() == "mine"
