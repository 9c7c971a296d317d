from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from math import prod
from random import Random

import duckdb
import pytest
from pytest import approx

import oddsdb
from oddsdb.equipment.cards.deck import COMBOS, hand_name
from oddsdb.games.poker.matchups import hand_ranking
from oddsdb.games.poker.ranges import parse_range
from support.plain_poker import best_value, cards


def weights(text):
    return parse_range(text, hand_ranking).weights


def classes(text):
    return " ".join(dict.fromkeys(hand_name(COMBOS[index]) for index in weights(text)))


@pytest.mark.parametrize(
    ("text", "hands", "combos"),
    [
        ("QQ+", "AA KK QQ", 18),
        ("ajO+", "AKo AQo AJo", 36),
        ("AK", "AKs AKo", 16),
        ("KTo-K7o", "KTo K9o K8o K7o", 48),
        ("K7o – K10o", "KTo K9o K8o K7o", 48),
        ("T9s-65s", "T9s 98s 87s 76s 65s", 20),
        ("AK-87s", "AKs KQs QJs JTs T9s 98s 87s", 28),
        ("K9o-KJ", "KJo KTo K9o", 36),
        ("22-44", "44 33 22", 18),
        ("T9s+", "T9s", 4),
        ("K♠A♠\ufe0f", "AKs", 1),
        ("QQ+ KK,AsAh;", "AA KK QQ", 18),
        ("1 %", "AA KK QQ", 18),
        ("QQ+, KK:0", "AA QQ", 12),
    ],
)
def test_notation(text, hands, combos):
    assert (classes(text), len(weights(text))) == (hands, combos)


def test_weights_and_notes(cli):
    assert Counter(weights("JTo:0.2 [50]AA,KK[/50] QQ AKs:25%").values()) == {0.2: 12, 0.5: 12, 1: 6, 0.25: 4}
    assert Counter(weights("AA, QQ@25 AK-QJs @ 12.5%,55@1").values()) == {1: 6, 0.25: 6, 0.125: 12, 0.01: 6}
    assert len(weights("random")) == len(weights("100%")) == 1326
    notes = cli("equity", "T9s+", "15%").err
    assert "raises only the kicker" in notes
    assert "equity against a random hand" in notes


@pytest.mark.parametrize("text", ["QQ@0.25", "QQ@0,25", "QQ@101", "QQ@", "QQ@25%%", "QQ:0.5@50", "AKo-87s"])
def test_an_unclear_weight_or_span_is_refused(text):
    with pytest.raises(oddsdb.OddsError, match="Cannot read"):
        weights(text)


@pytest.mark.parametrize("text", ["AsKsQhJh", "A♠ K♠ 10♥ 9♥", "AAKK", "QQ+,AAxx@50", "AsKsQhJh2c"])
def test_a_range_refuses_a_hand_of_over_two_cards(text, value):
    with pytest.raises(oddsdb.OddsError, match=r"more than two cards.*--game omaha"):
        weights(text)
    with pytest.raises(duckdb.InvalidInputException, match="Omaha is not supported"):
        value(f"select range_equity('{text}', 'random')")


PIECES = [
    "QQ+",
    "ak",
    "A♠10♠",
    "KTo - K7o",
    "65s-T9s",
    "12.5%",
    "JTo:0.2",
    "99:50%",
    "AA:0",
    "[50]",
    "[/50]",
    "[25]AQs[/25]",
]
PIECES += ["AK-87s", "QQ@25", "JJ @ 2.5%", "5%@50", "QQ@0.25", "QQ@101", "QQ@0", "QQ:1@5", "@", "AAKK"]
PIECES += ["QX", "AK:2", "101%", "0%", "-", "[", ":", "AKs-Q9s", "AsAs", "22", "5%", "[x]"]


def readings_of_seeded_ranges():
    """Each piece alone, and then several in a row, with the weights that Python reads. A refused one has none."""
    random, readings = Random(1), {}
    pieces, gaps = PIECES[:12] * 4 + PIECES, [",", " ", ", ", ",", ""]
    joined = (
        "".join(random.choice(pieces) + random.choice(gaps) for _ in range(2 + n % 3)) for n in range(60)
    )
    for text in ("", *PIECES, *joined):
        try:
            readings[text] = weights(text)
        except oddsdb.OddsError:
            readings[text] = {}
    return readings


def test_sql_and_python_read_one_grammar(connection):
    def in_sql(texts):
        found = connection.execute(
            """select typed, combo_order - 1, weight from unnest(?) as texts(typed), raw.range_weights(typed)
            where combo_order > 0""",
            [texts],
        )
        return {(text, combo): weight for text, combo, weight in found.fetchall()}

    readings = readings_of_seeded_ranges()
    expected = {(text, combo): weight for text, read in readings.items() for combo, weight in read.items()}
    assert in_sql([text for text in readings if readings[text]]) == approx(expected)
    # An error ends its query, so these take one each.
    for refused in [text for text in readings if not readings[text]][:30]:
        with suppress(duckdb.InvalidInputException):
            assert (
                connection.execute(f"from raw.range_weights('{refused}') where combo_order > 0").fetchall()
                == []
            )


@pytest.mark.parametrize(
    ("ranges", "equities"),
    [
        (["QQ+", "TT+"], [0.650483]),
        (["KcQc", "6c5c,AQo+"], [0.313757]),
        (["AhAs", "KdKc", "QhQc"], [0.668679, 0.185152, 0.146169]),
        (["QQ+,AKs", "22+,A2s+,KTo+"], [0.724735]),
    ],
)
def test_published_equities(cli, ranges, equities):
    found = cli("equity", *ranges, "--format", "json").json
    assert [player["equity"] for player in found][: len(equities)] == approx(equities, abs=5e-7)
    assert {player["method"] for player in found} == {"exact"}
    assert sum(player["equity"] for player in found) == approx(1, abs=1e-11)


def test_wins_and_ties_are_kept_apart():
    hero = oddsdb.equity(["Ah9d", "AsKc"]).row(0, named=True)
    assert (hero["wins"], hero["ties"], hero["showdowns"]) == (407_694, 79_513, 1_712_304)


def test_the_macros(rows, value):
    found = rows(
        "select *, range_equity(a, b) as e from (values ('15%', 'JTo:0.2,[50]AA[/50]'), ('AK', 'random')) as v (a, b)"
    )
    assert [r["e"] for r in found] == approx(
        [oddsdb.equity([r["a"], r["b"]])["equity"][0] for r in found], abs=1e-11
    )
    assert value(
        "select [count_combos('AA', 'As Ah'), count_combos('AKs', ''), count_combos('QQ+', 'q♥ 10d')]"
    ) == [1, 4, 15]
    assert value("select range_equity(null, 'AA')") is None
    for call, words in [
        ("range_equity('QQ+,AX', 'AA')", "position 5"),
        ("range_equity('AsKs', 'AsQs')", "dealt together"),
        ("count_combos('AK', 'AsAs')", "once"),
        ("count_combos('AK,QX', 'As')", "position 4"),
    ]:
        with pytest.raises(duckdb.InvalidInputException, match=words):
            value(f"select {call}")


def play_out(ranges, board, dead):
    value, totals = cache(best_value), [Counter() for _ in ranges]
    for deal in product(*(weights(text).items() for text in ranges)):
        hands = [COMBOS[index] for index, _ in deal]
        used = [*board, *dead, *(card for hand in hands for card in hand)]
        if len(set(used)) == len(used):
            for runout in combinations(sorted(set(range(52)) - set(used)), 5 - len(board)):
                values = [value((*hand, *board, *runout)) for hand in hands]
                winners, weight = values.count(max(values)), prod(w for _, w in deal)
                for total, own in zip(totals, values, strict=True):
                    total["losses" if own < max(values) else "wins" if winners == 1 else "ties"] += weight
                    total["pots"] += weight * (own == max(values)) / winners
    return totals


@pytest.mark.parametrize(
    ("ranges", "board", "dead"),
    [
        (["AKs,QQ:0.5", "AK,JhTh"], "Qh9h2c3d", "As"),
        (["AhKh,7c7d", "AsKd,AhKh"], "Qh9h2c", ""),
        (["AKs", "AKs,55:0.25", "KQs"], "Th9d9c2h", ""),
        (["AKs", "AQs", "KsKd"], "Th9h2h", " ".join(rank + suit for rank in "345678" for suit in "cdhs")),
        (["AK", "A2s", "77", "KsQs"], "5c6d7h8s9c", ""),
    ],
)
def test_boards_and_several_players_match_playing_everything_out(ranges, board, dead):
    found = oddsdb.equity(ranges, board=board, dead=dead).to_dicts()
    for player, total in zip(
        found, play_out(ranges, cards(board), cards(dead.replace(" ", ""))), strict=True
    ):
        assert [player[name] for name in ("wins", "ties", "losses")] == approx(
            [total[n] for n in ("wins", "ties", "losses")]
        )
        assert (player["method"], player["equity"]) == (
            "exact",
            approx(total["pots"] / player["showdowns"], abs=1e-11),
        )


def test_simulation_is_labelled_seeded_and_unbiased(monkeypatch):
    spot = {"ranges": ["AA,KK:0.3", "AK", "AQs,QQ"], "board": "Js7h2d", "dead": "Kc"}
    exact = oddsdb.equity(**spot)
    monkeypatch.setattr("oddsdb.games.poker.showdowns.MAX_WORK", 0)
    monkeypatch.setattr("oddsdb.games.poker.showdowns.TRIALS", 100_000)
    simulated = oddsdb.equity(**spot, seed=5)
    assert set(simulated.select("method", "seed").rows()) == {("simulated", 5)}
    assert ((simulated["equity"] - exact["equity"]).abs() < 4 * simulated["standard_error"]).all()
    assert simulated.equals(oddsdb.equity(**spot, seed=5))
    monkeypatch.setattr("oddsdb.games.poker.showdowns.TRIALS", 30_000)
    nine = oddsdb.equity(["random"] * 9)
    assert ((nine["equity"] - 1 / 9).abs() < 4 * nine["standard_error"]).all()


def test_clean_and_dirty_outs(cli):
    """Against a set, the 2 of hearts fills the opponent up, and an ace or a king makes only a pair."""
    found = cli("equity", "AhKh", "9s9c", "--board", "9h4h2c", "--outs", "--format", "json").json
    by_kind = {kind: {out["next_card"] for out in found if out["out"] == kind} for kind in ("clean", "dirty")}
    assert by_kind["clean"] == {"Qh", "Jh", "Th", "8h", "7h", "6h", "5h", "3h"}
    assert by_kind["dirty"] == {"2h", "As", "Ad", "Ac", "Ks", "Kd", "Kc"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("AA", ["two to nine"]),
        ("random " * 10, ["two to nine"]),
        ("QQ+,AXs KK", ["'AXs'", "position 5"]),
        ("AKs-Q9s KK", ["position 1"]),
        ("JTo:0,22 KK", ["point"]),
        ("[50]AA KK", ["Close"]),
        ("AA:0 KK", ["no hand"]),
        ("AsKs AsQs", ["As", "twice"]),
        ("AsKs QQ --board As2c3d", ["As", "twice"]),
        ("AA KK --board 2c3d", ["three to five"]),
        ("AA KK --board 2c3x4d", ["position 3"]),
        ("AA KK --dead AsAhAd", ["player 1"]),
        ("AA AA AA", ["dealt together"]),
        ("A2+ " * 5, ["dealt together"]),
        ("AsKs QQ --outs", ["--board"]),
        ("AK QQ --board 2c3d4h --outs", ["one hand"]),
    ],
)
def test_refusals(cli, arguments, words):
    assert cli("equity", *arguments.split()).refused(*words)
