"""The book's session calculator in Chromium, against `session_odds` and a plain walk in fractions."""

import json
import random
import re
import shlex
from fractions import Fraction as F
from pathlib import Path

import duckdb
import pytest

import oddsdb
from support.browser import answered, downloaded_rows, open_table, opened, widget
from support.toys import toy_bet, toy_game
from support.walks import final_balances

pytestmark = pytest.mark.slow

COLUMNS = {
    "Chance of ruin": "ruin_probability",
    "Chance of reaching the goal": "goal_probability",
    "Chance of ending ahead": "ahead_probability",
    "Expected rounds played": "expected_rounds",
    "Expected result": "expected_result",
    "5th percentile of the result": "result_p05",
    "Median result": "result_p50",
    "95th percentile of the result": "result_p95",
    "Method": "method",
}


def figures(calculator):
    """With every digit, under the names of the database's columns."""
    rows = downloaded_rows(calculator.locator(".figures"))
    shown = {COLUMNS[row["Figure"].removesuffix(", with unlimited money")]: row["Value"] for row in rows}
    return {name: text.lower() if name == "method" else float(text) for name, text in shown.items()}


def assert_as_in_sql(calculator, connection, bet, bankroll, stake, rounds, goal=""):
    result = connection.execute(
        f"from session_odds('{bet}', {bankroll or 'null'}, {rounds}, stake := {stake}, goal := {goal or 'null'})"
    )
    row = dict(zip([column[0] for column in result.description], result.fetchall()[0], strict=True))
    needless = {"ruin_probability": bankroll, "goal_probability": goal, "expected_rounds": bankroll or goal}
    expected = {name: row[name] for name in COLUMNS.values() if needless.get(name, True)}
    near = {
        name: pytest.approx(value, rel=1e-8, abs=1e-9) for name, value in expected.items() if name != "method"
    }
    shown = figures(calculator)
    assert shown == expected | near, (bet, bankroll, stake, rounds, goal)
    return shown


def ask(page, connection, **question):
    return assert_as_in_sql(widget(page, "session", **question), connection, **question)


def test_a_seeded_session_of_every_game_is_that_of_the_database(browser, whole_book, connection, rows):
    seeded = random.Random(31)
    games = rows("select list(bet_id order by bet_id) as bets from featured_bets group by game order by game")
    with opened(browser, whole_book, fragment="#session") as page:
        for place, game in enumerate(games):
            stake = F(seeded.choice(["0.25", "1", "2.5", "10"]))
            bankroll = 0 if place % 5 == 4 else stake * seeded.randint(2, 12) + seeded.choice([0, F("0.1")])
            goal = bankroll + stake * seeded.randint(1, 15) if place % 2 else 0
            amounts = {"bankroll": bankroll, "stake": stake, "goal": goal}
            texts = {name: str(float(amount)) if amount else "" for name, amount in amounts.items()}
            ask(page, connection, bet=seeded.choice(game["bets"]), rounds=seeded.randint(5, 25), **texts)


def test_the_house_terms_round_and_cap_a_session_and_mark_it_approximate(browser):
    Path("oddsdb.toml").write_text("[house]\ndecimals = 1\nrounding = 'nearest'\nmax_profit = 12\n")
    oddsdb.build(["baccarat", "casino_war", "craps", "plinko", "three_card_poker", "house"])
    questions = [
        ("baccarat/6d/banker", "10", "1.5", "", "exact"),
        ("plinko/8/high", "7", "0.7", "25", "exact"),
        ("casino_war/6d/best_play", "5", "1", "", "approximate"),
        ("casino_war/6d/best_play", "60", "1", "65", "exact"),
        ("three_card_poker/ante_and_play", "", "5", "", "approximate"),
    ]
    path = oddsdb.report("book.html")
    with (
        opened(browser, path, fragment="#session") as page,
        duckdb.connect("data/odds.duckdb", read_only=True) as connection,
    ):
        for bet, bankroll, stake, goal, method in questions:
            shown = ask(page, connection, bet=bet, bankroll=bankroll, stake=stake, rounds=30, goal=goal)
            assert shown["method"] == method
        assert "solved without the cap" in answered(page).inner_text()
        in_parts = "select min(bet_id) from raw.bets where is_featured and is_paid_in_parts"
        [(bet,)] = connection.sql(in_parts).fetchall()
        ask(page, connection, bet=bet, bankroll="", stake="0.1", rounds=10)


def test_limbo_and_hilo_stop_where_the_money_does(browser, whole_book, connection):
    with opened(browser, whole_book, fragment="#hi-lo") as page:
        question = {"bankroll": 500, "stake": 5, "rounds": 300}
        hilo = widget(page, "hi-lo", calls="K same, A same", **question)
        assert_as_in_sql(hilo, connection, "hilo/per_call/0.99/ladder/1x2", **question)
        assert "ends ahead 32.56%" in hilo.inner_text()
        hilo.get_by_label("Bankroll").fill("")
        assert "With unlimited money, a player ends ahead 53.04%" in answered(page).inner_text()
        question = {"bankroll": "3.70", "stake": "0.37", "rounds": 200, "goal": "5"}
        assert_as_in_sql(
            widget(page, "limbo", target="1.13", payouts="exact", **question),
            connection,
            "limbo/0.99/1.13",
            **question,
        )


def test_ties_bars_and_certainties_are_those_of_a_walk_in_fractions(browser):
    thirds = {F(1, 3): F(1, 2), F(-1, 3): F(1, 5), -1: F(1, 4), 7: F(1, 20)}
    coin = {1: F(1, 2), -1: F(1, 2)}
    with toy_game([toy_bet("thirds", thirds), toy_bet("coin", coin), toy_bet("lost", {-1: F(1)})]):
        oddsdb.build("toy")
        path = oddsdb.report("book.html")
    with opened(browser, path, 390) as page:
        # In doubles, 0.3 - 0.1 - 0.1 is below 0.1.
        calculator = widget(
            page,
            "session",
            bet="toy/thirds",
            bankroll="0.3",
            stake="0.1",
            rounds=14,
            goal="2",
        )
        balances = {stakes / 10: p for stakes, p in final_balances(thirds, 3, 14, 20)[0].items()}

        def chance(low, high):
            return float(sum(p for balance, p in balances.items() if low <= balance <= high))

        shown, hair = figures(calculator), F(1, 10**9)
        assert shown["ruin_probability"] == pytest.approx(chance(0, F("0.1") - hair), rel=1e-12)
        assert shown["goal_probability"] == pytest.approx(chance(2, 9), rel=1e-12)
        assert shown["ahead_probability"] == pytest.approx(chance(F("0.3") + hair, 9), rel=1e-12)
        open_table(calculator)
        bars = downloaded_rows(calculator.locator(".balances"))
        assert sum(float(bar["Chance"]) for bar in bars) == pytest.approx(1, abs=1e-12)
        assert calculator.locator(".role-mark path").count() == len(bars) > 20
        for bar in bars:
            expected = chance(F(bar["From"] or 0) - hair, F(bar["To"] or 9) + hair)
            assert float(bar["Chance"]) == pytest.approx(expected, rel=1e-12)
        calculator.get_by_role("application").press("Home")
        assert calculator.locator(".readout dd").all_inner_texts()[1] == "Ruin"

        # Exactly half of the players are at or below -1.
        fair = figures(widget(page, "session", bet="toy/coin", stake=1, rounds=51))
        assert (fair["result_p50"], fair["expected_result"], fair["ruin_probability"]) == (-1, 0, 0)
        # Ruin takes 100 losses in a row, which is rare but possible.
        assert (
            "ruined less than once in 1 trillion times"
            in widget(page, "session", bet="toy/coin", stake=1, rounds=100).inner_text()
        )
        lost = figures(widget(page, "session", bet="toy/lost", bankroll=35, rounds=3))
        assert (lost["ruin_probability"], lost["ahead_probability"], lost["result_p95"]) == (1, 0, -30)


def test_a_question_that_is_too_large_names_a_command_that_answers_it(browser, whole_book, full, cli):
    with opened(browser, whole_book, 390, fragment="#session") as page:
        question = {"bet": "blackjack/6d_s17", "bankroll": "", "stake": "2.5", "payouts": "exact"}
        calculator = widget(page, "session", rounds="100,000", **question)
        said = calculator.locator(".verdict").inner_text()
        assert "too large" in said and not calculator.locator(".answer").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        command = shlex.split(calculator.locator("code").inner_text())
        (answer,) = json.loads(cli(*command[1:], "--db", full, "--format", "json").out)
        edge = oddsdb.price(question["bet"], db=full, decimals="none")["house_edge"][0]
        assert answer["expected_result"] == pytest.approx(-250_000 * edge)

        # Past the command's own limit on rounds, the advice is still a command that runs.
        calculator.get_by_label("Rounds", exact=True).fill("100,000,000")
        calculator.get_by_text("takes up to 10,000,000 rounds").wait_for()
        command = shlex.split(calculator.locator("code").inner_text())
        assert cli(*command[1:], "--db", full, "--format", "json").json[0]["rounds"] == 10**7

        # The most rounds that it offers are taken on, and a new question does not wait for them.
        calculator.get_by_label("Rounds", exact=True).fill(re.search(r"at most ([\d,]+)", said)[1])
        page.wait_for_function("document.querySelector('section:not([hidden]) progress').value > 0")
        calculator.get_by_label("Rounds", exact=True).fill("10")
        assert figures(answered(page))["expected_result"] == pytest.approx(-25 * edge)


def test_a_bet_is_chosen_from_the_overview_or_by_its_game_and_mistakes_are_refused(browser, whole_book):
    with opened(browser, whole_book) as page:
        widget(page, "overview", bet="craps/pass").get_by_role("link", name="Work out a session").click()
        page.get_by_role("heading", name="Session", exact=True, level=1).wait_for()
        calculator = answered(page)
        assert calculator.get_by_label("Bet", exact=True).input_value() == "Craps: pass"
        calculator.get_by_label("Game").select_option("Roulette")
        calculator.get_by_label("Bet", exact=True).select_option("American roulette: red")
        page.reload()
        calculator.get_by_text("is ruined 32.17% of the time").wait_for()
        for label, text, cure in [
            ("Bankroll", "9.99", "must cover one stake"),
            ("Bankroll", "lots", "such as 100"),
            ("Bankroll", "10,000,000,001", "at most 1,000,000,000 stakes"),
            ("Goal", "100", "above the bankroll"),
        ]:
            widget(page, "session").get_by_label(label).fill(text)
            assert cure in calculator.locator("[aria-invalid=true] + [role=alert]").inner_text()
            assert not calculator.locator(".answer").is_visible()
        widget(page, "session", bet="no/such")
        assert "“no/such” as Bet" in page.locator("section:not([hidden]) .notices").inner_text()


def test_the_calculators_count_cashback(browser):
    Path("oddsdb.toml").write_text('[house]\ncashback = "1.5%"\n')
    oddsdb.build(["roulette"])
    oddsdb.report(out="book.html")
    with (
        opened(browser, Path("book.html").resolve()) as page,
        duckdb.connect("data/odds.duckdb", read_only=True) as connection,
    ):
        shown = ask(page, connection, bet="roulette/american/red", bankroll="", stake=10, rounds=60)
    assert shown["expected_result"] == pytest.approx(600 * (0.015 - 2 / 38))
