"""What a bet says of itself: its rules, why it is not exact, whether it is a side bet, and its words for a search."""

from fractions import Fraction
from pathlib import Path

import pytest

import oddsdb
from oddsdb import Bet, win_or_lose
from oddsdb.core.terms import House, Terms
from oddsdb.games.blackjack.rules import shipped
from oddsdb.games.hilo.rules import ACE, BUTTONS, KING
from oddsdb.warehouse.plugins.bet_finder import bet_finder

GAME = """
from fractions import Fraction
from oddsdb import Bet, Game, win_or_lose

def bets(settings):
    odds = win_or_lose(Fraction(1, 6), Fraction(5))
    yield Bet("sevens/plain", "Sevens: ×5", odds)
    yield Bet("sevens/said", "7s", odds, method="approximate", method_reason="It is a guess.", has_exact_edge=True,
              rules="Two dice.", is_side_bet=1, full_name="Any seven", synonyms="Big red", variant_label="2 dice")

GAME = Game(name="sevens", summary="Two dice", bets=bets, synonyms="Lucky dice")
"""


@pytest.fixture
def rows(full):
    return lambda sql: oddsdb.query(sql, db=full).rows()


def rules_of(bet_id):
    with bet_finder(None) as finder:
        return finder.find(bet_id).rules


@pytest.mark.parametrize(
    ("bet_id", "words"),
    [
        ("blackjack/1d_h17", "1 deck; dealer hits soft 17; blackjack pays 3 to 2; dealer peeks"),
        ("blackjack/1d_h17", "no double after split"),
        ("blackjack/pontoon_8d", "8 decks of 48 cards"),
        ("keno/10_of_40/low/5", "10 of 40 numbers"),
        ("roulette/american/red", "38 pockets"),
        ("roulette/french/red", "loses only half"),
        ("baccarat/6d/banker", "6 decks. A win is paid less 5% commission. A tie pushes."),
        ("hilo/per_call/0.97/K/same", "Per call means"),
        ("hilo/once/0.97/K/same", "Once means"),
        ("video_poker/jacks_or_better/8_5", "full house (8), flush (5),"),
        ("craps/pass/3_4_5x_odds", "3× on 4 or 10, 4× on 5 or 9 and 5× on 6 or 8"),
        ("ultimate_texas_holdem/best_play", "blind flush (3 to 2)"),
        ("limbo/0.99/2.00", "at least"),
    ],
)
def test_a_featured_bet_states_its_rules(rows, bet_id, words):
    assert words in rows(f"select rules from featured_bets where bet_id = '{bet_id}'")[0][0]


def test_a_tie_in_hilo_loses_only_on_an_ace_or_a_king_as_the_rules_say():
    losing = {(button.rank, button.name) for button in BUTTONS if button.rank not in button.wins_on}
    assert losing == {(ACE, "higher_or_same"), (KING, "lower_or_same")}
    rules = rules_of("hilo/once/0.9/5/lower_or_same")
    assert 'On an ace or a king, a tie loses the call "higher or same" or "lower or same"' in rules


def test_blackjack_states_the_limits_on_split_aces_where_they_hold():
    usual, spanish = (shipped()[name].in_words for name in ("6d_s17", "spanish_21_6d_s17"))
    assert "split to 4 hands; no resplitting aces; one card to split aces;" in usual
    assert "split to 4 hands; resplit aces; hit split aces;" in spanish and "no super bonus" in spanish


def test_rules_follow_the_settings_without_a_database():
    Path("oddsdb.toml").write_text(
        """
        baccarat.payouts = { banker = "0.96 to 1", tie_refund = "0.9 for 1" }
        craps.payouts = { buy_4 = "39 to 20", field_2 = "3 to 1" }
        perfect_pairs.payouts = { perfect_pair = "30 to 1" }
        """
    )
    assert "4% commission. A tie returns 90% of the stake." in rules_of("baccarat/1d/banker")
    assert "A 2 pays 3 to 1, a 12 pays 2 to 1" in rules_of("craps/field")
    assert "up front" in rules_of("craps/buy_5") and "up front" not in rules_of("craps/buy_4")
    assert "perfect pair (30 to 1), coloured pair (12 to 1)" in rules_of("perfect_pairs/6d")


def test_blackjack_has_an_exact_edge_and_a_reason_for_the_rest(rows):
    assert rows("""
        select distinct game, method, house_edge_method, method_reason like 'Split hands%' from featured_bets
        where method != 'exact' or house_edge_method != 'exact' or method_reason is not null
    """) == [("blackjack", "approximate", "exact", True)]


def test_terms_that_change_a_payout_end_an_exact_edge_and_say_why():
    odds = win_or_lose(Fraction(1, 3), Fraction(5, 2))
    bet = Bet(
        "toy/main",
        "Toy",
        odds,
        method="approximate",
        method_reason="Guessed.",
        has_exact_edge=True,
        is_paid_in_parts=True,
        has_best_play=True,
    )
    untouched, rounded, capped = (
        Terms(house=house).paid(bet)
        for house in (House(decimals=2), House(decimals=0), House(max_profit=Fraction(1)))
    )
    assert (untouched.house_edge_method, untouched.method_reason) == ("exact", "Guessed.")
    assert rounded.house_edge_method == capped.house_edge_method == "approximate"
    assert rounded.method_reason.startswith("Guessed. A round's total is rounded once")
    assert capped.method_reason.startswith("Guessed. The play is the one that is best without a cap")


def test_the_side_bets(rows):
    found = rows("select game, list(distinct wager order by wager) from bets where is_side_bet group by game")
    assert dict(found) == {
        "baccarat": ["dragon_7", "dragon_bonus_banker", "dragon_bonus_player", "pair", "panda_8"],
        "casino_war": ["tie"],
        "dragon_tiger": ["big", "small", "suit", "suited_tie"],
        "three_card_poker": ["pair_plus"],
        "ultimate_texas_holdem": ["trips"],
        **{game: [game] for game in ("insurance", "perfect_pairs", "twenty_one_plus_three")},
    }


@pytest.mark.parametrize(
    ("column", "typed", "bet_id"),
    [
        ("full_name", "limbo x1000", "limbo/0.99/1000.00"),
        ("full_name", "american roulette red", "roulette/american/red"),
        ("full_name", "lower or same on king", "hilo/once/0.99/K/lower_or_same"),
        ("search_words", "craps pass line", "craps/pass"),
        ("search_words", "hi-lo king", "hilo/per_call/0.97/K/same"),
        ("search_words", "six decks", "blackjack/6d_s17"),
        ("search_words", "mines 3 5", "mines/0.99/3/5"),
    ],
)
def test_a_bet_is_found_in_a_players_words(rows, column, typed, bet_id):
    assert (bet_id,) in rows(f"select bet_id from featured_bets where {column} ilike '%{typed}%'")


def test_full_names_tell_bets_apart_and_games_without_bets_have_words(rows):
    assert rows("select full_name from featured_bets group by all having count(*) > 1") == []
    assert rows("select game from games where search_words similar to '.*(lottery|bingo).*'") == [
        ("bingo",),
        ("lotto",),
    ]


@pytest.mark.slow
def test_a_users_game_and_files_explain_themselves():
    Path("games").mkdir()
    Path("games/sevens.py").write_text(GAME, "utf-8")
    Path("thirds.csv").write_text("probability,multiplier\n0.3333,2\n0.3333,0.5\n0.3333,0\n")
    Path("oddsdb.toml").write_text('project.games = ["games"]\nown_games.files = ["thirds.csv"]')
    oddsdb.build(["sevens", "own_games"], db="odds.duckdb")
    facts = "is_side_bet, rules, house_edge_method, method_reason, full_name, search_words"
    plain, said, thirds = oddsdb.query(
        f"select {facts} from featured_bets order by bet_id", db="odds.duckdb"
    ).rows()
    assert plain == (False, None, "exact", None, "Sevens x5", "sevens x5; sevens: ×5; sevens; lucky dice")
    words = "any seven; 7s; 2 dice; two dice; sevens big red; side bet; sevens; lucky dice"
    assert said == (True, "Two dice.", "exact", "It is a guess.", "Any seven", words)
    assert thirds[2:4] == ("approximate", "The chances in its file are rounded.")
    with bet_finder("odds.duckdb") as finder:
        stored = finder.find("sevens/said")
    assert (stored.rules, stored.house_edge_method, stored.is_side_bet) == ("Two dice.", "exact", True)
