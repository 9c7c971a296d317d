"""What the data dictionary says about showing a column, and the labels that shared filters need."""

from pathlib import Path

import pytest

import oddsdb


@pytest.mark.parametrize(
    ("relation", "column", "expected"),
    [
        ("bet_metrics", "house_edge", ("0.0000%", False, None)),
        ("bet_outcomes", "probability", ("0.0000##%", True, None)),
        ("bets", "bet_name", (None, False, "sort_order")),
        ("hilo_buttons", "card", (None, False, "card_rank")),
        ("poker_starting_hands", "hand", (None, False, "hand_order")),
        ("poker_starting_hands", "high_rank", (None, False, "hand_order")),
        ("blackjack_dealer_totals", "upcard", (None, False, "upcard_order")),
        ("poker_starting_hands", "combos", ("#,##0", True, None)),
        ("poker_bet_sizes", "caller_price", ("0.00%", False, None)),
    ],
)
def test_how_a_column_is_shown(row, relation, column, expected):
    found = row(f"""select display_format, is_summable, sort_column from data_dictionary
        where object_name = '{relation}' and column_name = '{column}'""")
    assert tuple(found.values()) == expected


def test_every_table_of_bets_names_their_game(rows, value):
    names = rows("select object_name from data_dictionary where column_name = 'bet_id'")
    for name in (each["object_name"] for each in names):
        assert not value(
            f"select count(*) from (from {name} limit 20000) where game <> split_part(bet_id, '/', 1)"
        )


def test_a_users_glossary_says_how_their_columns_are_shown(lean):
    Path("models").mkdir()
    Path("oddsdb.toml").write_text('[project]\nmodels = "models"')
    Path("models/tiers.sql").write_text("select 'gold' as tier, 1 as tier_rank, 0.02 as hold, 5 as turnover")
    Path("models/glossary.yml").write_text(
        '_display: {formats: {"0.0%": [hold]}, summable: [turnover], sorted_by: {tier: tier_rank}}'
    )
    oddsdb.build(["lotto"])
    assert oddsdb.describe("tiers")["display_format", "is_summable", "sort_column"].rows() == [
        (None, False, "tier_rank"),
        ("#,##0", False, None),
        ("0.0%", False, None),
        ("#,##0", True, None),
    ]
