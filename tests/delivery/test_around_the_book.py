"""How a reader gets around the odds book: the search, the menu, links, Back, the keyboard and a phone."""

from math import comb

import pytest

from support.browser import answered, charts, open_table, opened, show, widget

pytestmark = pytest.mark.slow

# What a player types, a bet that it must find, and a link that it must offer.
SEARCHES = [
    ("pass line", "Craps: pass", "#craps/craps-odds?line=Pass"),
    ("hi-lo king", "Hi-lo same on K (99%, once)", "#hi-lo"),
    ("six decks", "Baccarat: tie (6 decks)", "#blackjack/"),
    ("mines 3 7", "Mines: 3 of 25 tiles, 7 picks (99%)", "#mines/what-cashing-out-pays-in-mines?mines=3"),
    ("lotto", None, "#lotto"),
    ("bingo", None, "#bingo"),
    ("single deck black jack", "Blackjack: 1 deck, hits soft 17, no double after split", "#blackjack/"),
    ("limbo 1,000x", "Limbo ×1000.00 (99%)", "#limbo?target=1%2C000"),
    ("limbo 7.77", None, "#limbo?target=7.77"),
    ("what is the edge on sicbo triples", "Sic bo: any triple", "#sic-bo"),
    ("keno 15 spots", None, "#keno/keno-catches?picks=15"),
    ("risk of ruin", None, "#risk/ruin-against-the-textbook"),
    ("craps/pass", "Craps: pass", "#craps"),
    ("double deck", "Blackjack: 2 decks, hits soft 17", "#blackjack/basic-strategy?rules=Blackjack%3A+2+"),
    ("pocket aces", None, "#poker/starting-hands"),
    ("pocket sixes equity", None, "#poker/equity-before-the-flop"),
    ("full house", None, "#poker/hand-frequencies"),
]
FOUND = """() => [
    [...document.querySelectorAll('.bets td:first-child')].map(cell => cell.textContent),
    [...document.querySelectorAll('.found-pages a')].map(link => link.hash),
]"""
TOP = "element => element.getBoundingClientRect().top"


def search(page, text):
    widget(page, "overview", search=text)
    return page.evaluate(FOUND)


def test_a_players_words_find_bets_and_pages(browser, whole_book):
    with opened(browser, whole_book, fragment="#overview?search=x") as page:
        for text, bet, link in SEARCHES:
            bets, links = search(page, text)
            assert bet in bets if bet else not bets, text
            assert any(each.startswith(link) for each in links), text
        assert not any("6 decks" in bet for bet in search(page, "baccarat 8 decks")[0])
        assert {bet.split()[0] for bet in search(page, "double zero")[0]} == {"American"}
        assert "#blackjack/basic-strategy" in search(page, "hard 8")[1]
        assert not any("casino-war" in link for link in search(page, "2 decks")[1])
        assert search(page, "(zzz") == [[], []]

        show(page, "Bingo")
        page.locator("nav input").fill("mines 3 7")
        page.keyboard.press("Enter")
        page.locator(".bets button.link", has_text="7 picks").click()
        assert len(page.evaluate(FOUND)[0]) == 1
        assert f"{comb(22, 7) / comb(25, 7):.2%}" in page.locator(".open-bet").inner_text()
        search(page, "mines 5")
        page.locator(".found-pages a").first.click()
        page.wait_for_function("document.title.startsWith('Mines')")
        assert "Mines: 5" in charts(page).locator(".settings").text_content()


def test_the_menu_has_the_main_games_and_then_the_families(browser, whole_book):
    with opened(browser, whole_book, fragment="#bingo") as page:
        groups = dict(
            page.locator("nav [role=group]").evaluate_all(
                "groups => groups.map(g => [g.ariaLabel, [...g.querySelectorAll('a')].map(a => a.textContent)])"
            )
        )
    assert list(groups)[1:6] == ["Main games", "Originals", "Table games", "Card games", "Lottery games"]
    assert groups["Main games"] == ["Hi-lo", "Limbo", "Poker"]
    assert sorted(groups["Lottery games"]) == ["Bingo", "Keno", "Lotto"]
    assert "Insurance" in groups["Card games"]


def test_a_link_keeps_the_order_and_the_figure_and_back_keeps_the_spot(browser, whole_book, rows):
    with opened(browser, whole_book, fragment="#keno") as page:
        figure = charts(page).last
        heading = open_table(figure).get_by_role("button", name="Chance", exact=True)
        heading.click()
        heading.click()
        page.mouse.wheel(0, 70)
        page.wait_for_timeout(400)
        sent, order, top = page.url, figure.locator("tbody").inner_text(), figure.evaluate(TOP)
        show(page, "Bingo")
        page.go_back()
        page.wait_for_function("document.title.startsWith('Keno')")
        assert figure.evaluate(TOP) == pytest.approx(top, abs=1)

    with opened(browser, whole_book, 390, sent[sent.index("#") :]) as page:
        figure = charts(page).last
        assert figure.locator("[aria-sort=descending]").inner_text() == "Chance"
        assert figure.locator("tbody").inner_text() == order
        assert 0 <= figure.evaluate(TOP) <= 20

        bets = widget(page, "overview").locator(".bets")
        bets.get_by_role("button", name="House edge").click()
        page.reload()
        [dearest] = rows("select max(house_edge) as edge from featured_bets")
        assert f"{dearest['edge']:.2%}" in bets.locator("tbody tr").first.inner_text()
        page.go_back()
        bets.locator("[aria-sort=ascending]").wait_for()


def test_a_tables_rows_are_one_stop_and_the_arrows_go_through_them(browser, whole_book):
    with opened(browser, whole_book) as page:
        names = page.locator(".bets button.link")
        names.first.focus()
        for key in ("ArrowDown", "PageDown", "ArrowUp", "Tab", "Shift+Tab"):
            page.keyboard.press(key)
        assert page.locator(":focus").inner_text() == names.nth(10).inner_text()
        for _ in range(2):
            page.keyboard.press("Tab")
        assert page.locator(":focus").inner_text() == "Download CSV"


def test_arrows_follow_the_rows_and_columns_of_a_grid(browser, whole_book):
    with opened(browser, whole_book, fragment="#poker") as page:
        figure = charts(page).filter(has_text="Starting hands").first
        figure.locator(".frame").focus()
        hands = []
        for key in (
            "Home",
            "ArrowRight",
            "ArrowDown",
            "ArrowDown",
            "ArrowLeft",
            "ArrowUp",
            "ArrowUp",
            "ArrowUp",
        ):
            page.keyboard.press(key)
            hands.append(figure.locator(".readout dd").first.inner_text())
    assert hands == ["AA", "AKs", "KK", "KQo", "AQo", "AKo", "AA", "AA"]


def test_a_tap_on_a_hilo_button_shows_the_run_on_the_same_screen(browser, whole_book):
    with opened(browser, whole_book, 390, "#hi-lo?calls=", has_touch=True, is_mobile=True) as page:
        hilo = answered(page)
        button, run = hilo.locator(".aside button[aria-label='Add Same on K']"), hilo.locator(".so-far")
        button.evaluate("button => button.scrollIntoView({ block: 'center' })")
        top = button.evaluate(TOP)
        for _ in range(2):
            button.tap()
            answered(page)
        assert button.evaluate(TOP) == pytest.approx(top, abs=2)
        assert (
            "2 calls: K same, K same" in run.inner_text() and "167.31" in run.inner_text()
        )  # 13 × 13 × 0.99
        for box in (button.bounding_box(), run.bounding_box()):
            assert 0 <= box["y"] <= 901 - box["height"]
        run.get_by_text("Undo").tap()
        assert hilo.get_by_label("Calls", exact=True).input_value() == "K same"
