"""Video poker against a plain count of draws, and against figures from two other programs."""

from fractions import Fraction
from math import comb

import numpy as np
import pytest

import oddsdb
from oddsdb.cli.terminal import TerminalProgress
from oddsdb.equipment.cards.draw_poker.best_play import best_play, paid_lines
from oddsdb.equipment.cards.draw_poker.deals import all_deals, cards_of
from oddsdb.equipment.cards.draw_poker.hands import hand_named
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.games.video_poker.paytables import schedule_of
from oddsdb.paytables.options import parse_options
from oddsdb.paytables.video_poker import read_machine
from support import plain_video_poker as plain

JACKS = "jacks_or_better/9_6"
# Return, variance and covariance, from a separately written analyser.
FIGURES = {
    JACKS: (0.995439043695, 19.514676, 1.966389),
    "bonus/8_5": (0.991659731872, 20.904082, 2.120027),
    "double_double_bonus/9_6": (0.989807834869, 41.984981, 4.809024),
    "deuces_wild/full_pay": (1.007619612039, 25.834618, 3.140049),
    "deuces_wild/not_so_ugly": (0.997282946517, 25.780267, 3.043682),
    "joker_poker/20_7_5": (1.006462966346, 26.244972, 2.812682),
}
GLASS = {
    "ROYAL FLUSH": 800,
    "STRAIGHT FLUSH": 50,
    "4 OF A KIND": 25,
    "FULL HOUSE": 9,
    "FLUSH": 6,
    "STRAIGHT": 4,
    "3 OF A KIND": 3,
    "2 PAIR": 2,
    "JACKS OR BETTER": 1,
}
ONE = [f"{hand},{pay}" for hand, pay in GLASS.items()]
FIVE = [
    'ROYAL FLUSH,250,500,750,1000,"4,000"',
    *(",".join([hand, *(str(pay * n) for n in range(1, 6))]) for hand, pay in list(GLASS.items())[1:]),
]


def machine_of(path):
    return schedule_of(path).machine({"payouts": {}})


def read(tmp_path, lines, **options):
    (path := tmp_path / "glass.csv").write_text("\n".join(lines))
    return read_machine(path, parse_options({"video_poker": True, **options}), lambda note: None)


@pytest.mark.parametrize("path", FIGURES)
def test_return_variance_and_covariance(path):
    play = best_play(machine_of(path))
    mean, square = (sum(o.probability * o.net_units**n for o in play.outcomes) for n in (1, 2))
    assert float(1 + mean) == pytest.approx(FIGURES[path][0], abs=1e-12)
    assert (float(square - mean**2), play.covariance) == pytest.approx(FIGURES[path][1:], abs=1e-6)


def test_final_hands_are_those_of_panda_probs():
    counts = best_play(machine_of(JACKS)).combinations
    assert (counts[0], counts[-2], sum(counts)) == (493_512_264, 4_277_372_890_968, 19_933_230_517_200)


@pytest.mark.parametrize(("cards", "classes"), [(52, 134_459), (53, 150_891)])
def test_the_classes_hold_every_deal(cards, classes):
    assert (len(all_deals(cards).sets), all_deals(cards).weights.sum()) == (classes, comb(cards, 5))


@pytest.mark.slow
@pytest.mark.parametrize("path", [*FIGURES, "double_bonus/10_7", "deuces_wild/25_15_9_3_4_5"])
def test_every_deal_is_paid_as_the_plain_rules_pay_it(path):
    machine = machine_of(path)
    sets, pays = all_deals(machine.deck_size).sets, tuple(schedule_of(path).pays.items())
    names = np.array([rank + suit for suit in "cdhs" for rank in plain.RANKS] + ["Joker"])
    expected = [plain.pay(cards, pays, machine.wild) for cards in names[cards_of(sets).T].tolist()]
    assert np.array(list(map(int, machine.lines.values())))[paid_lines(machine, sets)].tolist() == expected


@pytest.mark.parametrize(
    ("path", "deal"),
    [
        (JACKS, "Ks Qs Js 9s 4d"),
        ("double_double_bonus/9_6", "3c Ah As 9d Ad"),
        ("deuces_wild/full_pay", "2h Td Jd 2c 7s"),
        ("joker_poker/20_7_5", "Kh 5c Joker Qh 5d"),
    ],
)
def test_draw_equals_a_plain_count(path, deal):
    holds, schedule = oddsdb.draw(deal, f"video_poker/{path}"), schedule_of(path)
    assert holds["hold"].n_unique() == 32
    assert holds["expected_return"].is_sorted(descending=True)
    for held, returned in holds.select("hold", "expected_return").rows():
        if len(held.split()) >= 3:
            pays = tuple(schedule.pays.items())
            exact = plain.expected_return(deal.split(), held.split(), pays, schedule.wild)
            assert returned == float(f"{float(exact):.13g}")


@pytest.mark.slow
def test_pays_too_large_for_machine_integers_give_the_same_play():
    small = machine_of(JACKS)
    large = Machine(None, small.hands, tuple(pay * Fraction(10**12 + 1, 10**12) for pay in small.pays))
    assert best_play(large).combinations == best_play(small).combinations


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        ("Ks Qs Js 9s", "five cards"),
        ("Ks Ks Js 9s 4d", "twice"),
        ("Ks Qs Js 9s Joker", "no joker"),
        ("Kx", "position"),
    ],
)
def test_a_wrong_deal_is_refused(deal, cause):
    with pytest.raises(oddsdb.OddsError, match=cause):
        oddsdb.draw(deal)


def test_a_misread_deal_is_quoted_as_it_was_typed():
    with pytest.raises(oddsdb.OddsError, match="'Joker Qs Js 9s 4x' at position 16"):
        oddsdb.draw("Joker Qs Js 9s 4x", "video_poker/joker_poker/20_7_5")


@pytest.mark.parametrize(("hand", "is_noted"), [("four_aces", True), ("four_of_a_kind", False)])
def test_draw_notes_an_override_that_changes_nothing(hand, is_noted, capsys):
    oddsdb.draw(
        "Ks Qs Js 9s 4d", overrides=[f"video_poker.payouts.{hand}=80 for 1"], progress=TerminalProgress()
    )
    assert ("changes no pay" in capsys.readouterr().err) == is_noted


def test_an_override_reaches_draw():
    best = oddsdb.draw("As Ks Qs Js Ts", overrides=["video_poker.payouts.royal_flush=940 for 1"]).row(
        0, named=True
    )
    assert (best["discard"], best["expected_return"]) == ("none", 940)


@pytest.mark.parametrize(
    ("printed", "name"),
    [
        ("Four-of-a-Kind", "four_of_a_kind"),
        ("4 2s, 3s, 4s W/ ACE, 2, 3, 4", "four_2s_to_4s_with_ace_to_4"),
        ("Four 2-4 + A-4", "four_2s_to_4s_with_ace_to_4"),
        ("Four Aces with a 2, 3 or 4 kicker", "four_aces_with_2_to_4"),
        ("4 5's THRU K's", "four_5s_to_kings"),
        ("Four of a kind (aces)", "four_aces"),
        ("Royal Flush (no deuces)", "royal_flush"),
        ("Joker Royal", "wild_royal_flush"),
        ("4 DEUCES", "four_deuces"),
        ("Pair of Kings or Better", "kings_or_better"),
        ("Jacks+", "jacks_or_better"),
    ],
)
def test_names_as_machines_print_them(printed, name):
    assert hand_named(printed).name == name


@pytest.mark.parametrize(
    "lines",
    [
        ["Hand,Pays", *ONE],
        ONE,
        ["Jacks or Better", "Hand;Pays", *(line.replace(",", ";") for line in ONE), "Nothing;0"],
        ["Hand,1 coin,2 coins,3 coins,4 coins,5 coins", *FIVE],
        ["Hand,1,2,3,4,5", *reversed(FIVE)],
        ["Jacks or Better,1,2,3,4,5", *FIVE],
        FIVE,
        FIVE[::-1],
        ["Hand,Pays", *(f"{hand},{5 * pay}" for hand, pay in GLASS.items())],
        ["|Hand|Pays|", "|--|--|", *(f"|{hand}|{pay}|" for hand, pay in GLASS.items())],
    ],
)
@pytest.mark.parametrize("stake", [None, "1.25"])
def test_layouts_of_one_paytable(tmp_path, lines, stake):
    assert read(tmp_path, lines, stake=stake) == machine_of(JACKS)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Sequential royal,10000", *ONE], "row 1: Unknown hand 'Sequential royal'"),
        (["Hand,1,2,3,4,5", "Small pair,1,2,3,4,5", *FIVE], "Unknown hand 'Small pair'"),
        (["Hand,Pays", *ONE, "Five of a kind,15"], "--wild"),
        (["Hand,Pays", *ONE, "Quads,30"], "same hand"),
        (["Hand,Pays", "Royal flush,4,000", *ONE[1:]], "quotes"),
        (["Royal flush,Ask staff", *ONE[1:]], "row 1"),
        (["Hand,Pays", "Royal flush,", *ONE[1:]], "row 2"),
    ],
)
def test_a_wrong_paytable_is_refused(tmp_path, lines, cause):
    with pytest.raises(oddsdb.OddsError, match=cause):
        read(tmp_path, lines)


def test_price_takes_the_flag_and_hints_at_it(tmp_path):
    (path := tmp_path / "glass.csv").write_text("\n".join(["Hand,Pays", *ONE]))
    assert oddsdb.price(path, video_poker=True)["return_to_player"].item() == pytest.approx(
        FIGURES[JACKS][0], abs=1e-12
    )
    with pytest.raises(oddsdb.OddsError, match="add --video-poker"):
        oddsdb.price(path)


@pytest.mark.slow
@pytest.mark.parametrize("path", [JACKS, "deuces_wild/full_pay", "joker_poker/20_7_5"])
def test_dealt_cards_agree_with_the_count(path):
    assert oddsdb.simulate(f"video_poker/{path}", rounds=500_000)["z_score"].abs().max() < 4


@pytest.mark.slow
def test_the_published_tables(full):
    _, variance, covariance = FIGURES[JACKS]
    spread = f"select hands_per_deal, deal_variance from video_poker_multi_hand where bet_id = 'video_poker/{JACKS}'"
    expected = {n: n * variance + n * (n - 1) * covariance for n in (1, 3, 5, 10, 50, 100)}
    assert dict(oddsdb.query(spread, full).rows()) == pytest.approx(expected, rel=1e-6)
    favourable = "select bet_id, lifetime_bankroll_units from video_poker_paytables where favours_player"
    bankrolls = oddsdb.query(favourable, full).rows()
    assert len(bankrolls) == 4
    for bet_id, units in bankrolls:
        assert oddsdb.ruin(bet_id, risk="1%", db=full)["bankroll_units"].item() == units


def test_a_cap_changes_the_best_play(cli, tmp_path):
    """Under a cap of 100 the machine is one whose royal flush pays 100."""
    glass = tmp_path / "glass.csv"
    glass.write_text("\n".join(f"{hand},{pay}" for hand, pay in GLASS.items()))
    lower = oddsdb.price(f"video_poker/{JACKS}", overrides={"video_poker.payouts.royal_flush": "100 for 1"})
    for bet, options in ((f"video_poker/{JACKS}", {}), (glass, {"video_poker": True})):
        capped = oddsdb.price(bet, max_multiplier=100, **options).row(0, named=True)
        assert (capped["return_to_player"], capped["method"]) == (lower["return_to_player"][-1], "exact")
    assert capped["return_to_player"] == pytest.approx(0.981073306835, abs=1e-12)

    # Four to a royal flush are worth less than the made flush.
    dealt, pays = (
        ["Ks", "Qs", "Js", "Ts", "4s"],
        tuple((machine_of(JACKS).lines | {"royal_flush": 100}).items()),
    )
    best = oddsdb.draw(" ".join(dealt), max_multiplier=100).row(0, named=True)
    assert (best["discard"], oddsdb.draw(" ".join(dealt))["discard"][0]) == ("none", "4s")
    assert best["expected_return"] == plain.expected_return(dealt, dealt, pays, None)


@pytest.mark.parametrize(
    ("command", "bet", "cap", "method"),
    [
        (["price"], "let_it_ride/best_play", 100, "approximate"),
        (["price"], "let_it_ride/best_play", 5000, "exact"),
        (["price"], "three_card_poker/pair_plus", 10, "exact"),
        (["limits", "--bank", 1000], f"video_poker/{JACKS}", 100, "approximate"),
    ],
)
def test_play_that_is_not_solved_again_under_a_cap_says_so(cli, command, bet, cap, method):
    result = cli(*command, bet, "--max-multiplier", cap, "--format", "json")
    assert (result.json[0]["method"], "best without a cap" in result.err) == (method, method != "exact")
