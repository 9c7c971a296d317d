"""The list of bets and the calculators in Chromium, against the database and `oddsdb.price`."""

from fractions import Fraction as F
from math import comb
from pathlib import Path

import pytest

import oddsdb
from oddsdb.delivery.book import overview
from oddsdb.games.hilo.rules import ROUNDING_LABELS
from support.browser import downloaded_rows, opened, widget

pytestmark = pytest.mark.slow


def figures(calculator, part=".results"):
    """The results with every digit, as the CSV has them, under their names' first words."""
    rows = downloaded_rows(calculator.locator(part))
    return {
        row["Figure"].split(", with unl")[0]: float(row["Value"]) for row in rows if row["Figure"] != "Method"
    }


def assert_priced_alike(shown, bet_id, stake, db, **terms):
    listed = oddsdb.price(bet_id, db=db, decimals="none", max_profit="none").row(0, named=True)
    paid = oddsdb.price(bet_id, stake=stake, db=db, **terms).row(0, named=True)
    expected = {
        "Chance of a win": listed["hit_probability"],
        "Multiplier": listed["top_payout_multiplier"],
        "House edge of the bet": listed["house_edge"],
        "A win pays, with the stake": paid["top_payout_multiplier"] * float(stake),
        "House edge at this stake": paid["house_edge"],
        "Expected loss over all rounds": paid["house_edge"] * float(stake) * 100,
    }
    assert {name: shown[name] for name in expected} == pytest.approx(expected, rel=1e-10, abs=0)


def test_limbo_pays_as_price_does(browser, whole_book, full):
    with opened(browser, whole_book, fragment="#limbo") as page:
        # In doubles, 1.13 × 100 is floored to 112.
        for target, stake in [("1.13", "1"), ("1.01", "0.10"), ("777.77", "0.37"), ("1000000", "12345.67")]:
            shown = figures(widget(page, "limbo", target=target, stake=stake))
            assert_priced_alike(shown, f"limbo/0.99/{target}", stake, full, decimals=2)


def test_limbo_sessions_match_the_database_and_a_binomial_sum(browser, whole_book, rows):
    with opened(browser, whole_book, fragment="#limbo") as page:
        for row in rows("from limbo_hit_chances where target in (2, 10000) and rounds in (10, 300)"):
            target, rounds = int(row["target"]), row["rounds"]
            limbo = widget(page, "limbo", target=target, rounds=rounds, bankroll="")
            shown, p = figures(limbo) | figures(limbo, ".figures"), F(99, 100 * target)
            wins = range(rounds // target + 1, rounds + 1)
            expected = {
                "Chance of no win at all": row["no_win_probability"],
                "Chance of at least one win": row["at_least_one_win_probability"],
                "Rounds for a 50% chance of a win": row["rounds_for_50"],
                "Rounds for a 95% chance of a win": row["rounds_for_95"],
                "Chance of ending ahead": float(
                    sum(comb(rounds, k) * p**k * (1 - p) ** (rounds - k) for k in wins)
                ),
            }
            assert {name: shown[name] for name in expected} == pytest.approx(expected, rel=1e-10, abs=0)
        [row] = rows("from session_results where bet_id = 'limbo/0.99/10.00' and rounds = 1000000")
        limbo = widget(page, "limbo", target=10, rounds="1,000,000", bankroll="")
        ahead = figures(limbo, ".figures")["Chance of ending ahead"]
        assert ahead == pytest.approx(row["ahead_probability"], rel=1e-6)
        assert "less than 1 in a billion trillion" in widget(page, "limbo", rounds=10**9).inner_text()


def test_hilo_pays_as_price_does_under_every_rule_and_the_house_terms(browser):
    Path("oddsdb.toml").write_text(
        f"[hilo]\nrtp = [0.97]\nrules = {list(ROUNDING_LABELS)}\n"
        "[house]\ndecimals = 1\nrounding = 'nearest'\nmax_profit = 500\n"
    )
    oddsdb.build("hilo")
    runs = {
        "a Higher or same": "12",
        "7 higher, Q lower, 3 lower": "7-12-3",
        "K same," * 100: "-".join("1" * 100),
    }
    with opened(browser, oddsdb.report("book.html")) as page:
        for rule, label in ROUNDING_LABELS.items():
            for calls, route in runs.items():
                shown = figures(widget(page, "hi-lo", rounding=label, calls=calls, stake="2.5"))
                assert_priced_alike(shown, f"hilo/{rule}/0.97/run/{route}", "2.5", None)


def test_every_hilo_button_is_read_and_added_by_keyboard(browser, whole_book, rows):
    buttons = rows("from hilo_buttons where rtp = 0.95 and rounding = 'once'")
    with opened(browser, whole_book, 390) as page:
        hilo = widget(page, "hi-lo", rtp=0.95, rounding="Rounded once", calls="")
        lines = [line.split("\t") for line in hilo.locator(".aside tbody tr").all_inner_texts()]
        assert {(card, name): float(pays[1:]) for card, name, pays, *_ in lines} == {
            (row["card"], row["button"].replace("_", " ").capitalize()): row["payout_multiplier"]
            for row in buttons
        }
        hilo.get_by_role("button", name="Add Same on K").press("Enter")
        page.keyboard.press("Enter")
        page.reload()
        assert hilo.get_by_label("Calls", exact=True).input_value() == "K same, K same"
        assert figures(hilo)["Multiplier"] == 160.55  # 13 × 13 × 0.95


def test_bad_input_is_refused_in_words(browser, whole_book):
    mistakes = [
        ("limbo", "target", "1", "from 1.01 to 1,000,000"),
        ("limbo", "target", "2.005", "at most 2 decimals"),
        ("limbo", "target", "1,5", "such as 2.50"),
        ("limbo", "stake", "-1", "positive number"),
        ("limbo", "stake", "0.001", "currency has 2 decimals"),
        ("limbo", "rounds", "2.5", "whole number"),
        ("limbo", "rounds", "", "such as 500"),
        ("hi-lo", "calls", "A lower", "“A higher” or “A same”"),
        ("hi-lo", "calls", "<b>14 higher", "“<b>14 higher” is not a call"),
        ("hi-lo", "calls", "7 lower," * 101, "at most 100 calls"),
    ]
    with opened(browser, whole_book, fragment="#limbo") as page:
        for name, key, text, cure in mistakes:
            calculator = widget(page, name)
            calculator.get_by_role("textbox", name=key.title()).fill(text)
            assert cure in calculator.locator("[aria-invalid=true] + [role=alert]").inner_text()
            assert calculator.locator(".results table").count() == 0


def test_a_bet_is_found_by_name_and_opens_from_the_address(browser, whole_book, rows):
    with opened(browser, whole_book, 390) as page:
        bets = widget(page, "overview")
        assert f"of {len(rows('from featured_bets'))} featured bets" in bets.inner_text()
        assert "0.00%" in bets.locator(".bets tbody tr", has_text="(fair reference)").first.inner_text()
        bets.get_by_label("Search").fill("PASS craps")
        bets.get_by_role("button", name="Craps: pass", exact=True).press("Enter")
        page.reload()
        assert bets.get_by_label("Search").input_value() == "PASS craps"
        text = bets.get_by_role("region", name="The open bet").inner_text()
        # The pass line wins 244 of 495 rounds. An even-money walk has a closed form for ruin.
        ratio = 251 / 244
        for figure in (f"{7 / 495:.4%}", f"{244 / 495:.2%}", f"{ratio**10 / (1 + ratio**10):.2%}", "1 to 1"):
            assert figure in text
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        # Ruin is all but certain here, and the database rounds it to 1.
        text = widget(page, "overview", bet="limbo/0.99/1.01").locator(".open-bet").inner_text()
        assert ">99.9999999%" in text and "100%" not in text
        assert "No featured bet matches" in widget(page, "overview", search="(zzz").inner_text()


def test_the_price_list_is_sorted_before_it_is_cut(rows):
    listed = rows(overview.CHARTS[-1].sql)
    edges = sorted(row["house_edge"] for row in rows("from featured_bets where game = 'hilo'"))
    assert [row["house_edge"] for row in listed if row["game_label"] == "Hi-lo"] == edges[:80]
    cheapest = sorted(row["house_edge"] for row in rows("from featured_bets"))[:2]
    assert [row["house_edge"] for row in listed if row["game_label"] == "All games"][:2] == cheapest
