"""Paytables as people save them. Each must give the clean file's outcomes, or a message that says what to do."""

import datetime
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsdb import OddsError
from oddsdb.games.own_games.files import read_game
from oddsdb.intake.values.numbers import read_number
from oddsdb.paytables.options import parse_options

CLEAN = "outcome,probability,multiplier\nNiete,0.7495,0\ngroß,0.25,2.5\nJackpot,0.0005,1250\n"
OUTCOMES = [("Niete", F("0.7495"), -1), ("groß", F(1, 4), F(3, 2)), ("Jackpot", F(1, 2000), 1249)]


def read(content, **options):
    path = Path("game.csv")
    if isinstance(content, dict):
        with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as book:
            for name, rows in content.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number + 1, 1, row)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_game(path, "game", parse_options(options))


def outcomes(content, **options):
    (bet,) = read(content, **options).bets
    return [(o.name, o.probability, o.net_units) for o in bet.outcomes]


def refusal(content, **options):
    with pytest.raises(OddsError) as caught:
        read(content, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "sep=;\nGlücksrad, Stand Mai\n;;\n ERGEBNIS ;Wahrscheinlichkeit in %;Multiplikator;Notiz\nNiete;74,95;0;\n\n"
        "groß;25;2,5;x\nJackpot;0,05;1.250\nSumme;100;;\nQuelle: eigene Rechnung\n",
        'Result, Chance, Pays\nNiete, 74.95%, 0\ngroß, 1/4, x2.5\nJackpot, "1 in 2,000", "1,250 for 1"\n,100%,\n',
        "hand|ways|net odds|return\nNiete|1 499|−1|-0.7\ngroß|500|3:2|0.4\nJackpot|1|1249 to 1|0.6\nTOTAL|2 000||0.3",
        "outcome\tFrequency\tpayout\nNiete\t1499\t-1\ngroß\t500\t$1.50\noutcome\tFrequency\tpayout\nJackpot\t1\t$1,249",
        "outcome,combinations,probability,multiplier\nNiete,1499,0.75,0\ngroß,500,0.25,2.5\nJackpot,1,0.00,1250",
        {
            "Notes": [["See the next sheet"]],
            "Pays": [
                ["Our wheel"],
                [],
                ["Outcome", "Probability (%)", "Multiplier"],
                ["Niete", 0.7495, 0],
                ["groß", 0.25, "x2,5"],
                ["Jackpot", 0.0005, 1250],
                ["Total", 1],
            ],
        },
    ],
    ids=range(8),
)
def test_every_form_gives_the_clean_outcomes(content):
    assert outcomes(content) == OUTCOMES


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("chance,pays\n1/37,35\n36/37,0", {}, ["row 2", "'pays'", "35 for 1", "--pays to-one"]),
        ("chance,pays\n1/37,35:1\n36/37,0", {}, ["row 3", "--pays"]),
        ("chance;multiplier\n1/2;1,000\n1/2;0", {}, ["row 2", "'multiplier'", "1 or 1000", "--decimal-mark"]),
        ("chance,multiplier\n0.5,2\n0.4,0", {}, ["sum to 0.9,", "--rest-loses"]),
        ("chance,multiplier\n0.5,2\n0.3,0\n0.1,0", {}, ["sum to 0.9,"]),
        ("chance,multiplier\n0.5,2\n0.4995,0", {}, ["sum to 0.9995,"]),
        ("chance,multiplier\n0.75,2\n0.5,0", {"rest_loses": True}, ["sum to 1.25,", "--bet-column"]),
        ("chance,multiplier\n25,2\n75,0", {}, ["row 2", "--weight-column"]),
        ("chance,multiplier\n-0.5,2", {}, ["row 2", "outside"]),
        ("chance,multiplier\n1:4,2", {}, ["row 2", "1 in 4", "--colon-odds"]),
        ("chance,multiplier\n1/0,2", {}, ["row 2", "zero"]),
        ("chance,multiplier\n1,-2", {}, ["row 2", "negative"]),
        ("chance,multiplier\n1,1e13", {}, ["row 2", "limit"]),
        ("chance,multiplier\n1e-999,1", {}, ["row 2", "limit"]),
        ("chance,multiplier\n0.5,n/a\n0.5,0", {}, ["row 2", "'n/a'"]),
        ("chance,multiplier\n0.5,\n0.5,0", {}, ["row 2", "empty"]),
        ("chance,multiplier\n0,5,2\n0,5,0", {}, ["row 2", "3 cells"]),
        ("weight,multiplier,note\n9999,0,blank\n1,5,000", {}, ["row 3", "5,000", "quotes"]),
        ("chance,multiplier\n", {}, ["no outcomes"]),
        ("", {}, ["empty"]),
        (b"\x89BIN\x00\x01\x02", {}, ["not a text file"]),
        (b"PK\x03\x04 cut off", {}, ["workbook"]),
        ("a,b\n1,2", {}, ["'a', 'b'", "--probability-column"]),
        ("chance,prob,multiplier\n1,1,2", {}, ["'chance' or 'prob'", "--probability-column"]),
        (CLEAN, {"bet_columns": ["levle"]}, ["--bet-column", "'levle'"]),
        (CLEAN, {"pays": "to-one"}, ["for-one", "--net-column"]),
        (CLEAN, {"rest_looses": True}, ["rest_loses"]),
        ("weight,multiplier\n1,2", {"rest_loses": True}, ["--total-weight"]),
        ("weight,multiplier\n0,2", {}, ["sum to 0"]),
        ("name,weight,multiplier\nwin,1,2\nTotal,10,", {}, ["row 3", "--total-weight"]),
        ("weight,chance,multiplier\n1,0.10,2\n1,0.10,3", {}, ["Row 2", "--probability-column"]),
        ("picks,hits,multiplier\n1,1,3", {}, ["--keno"]),
        ("picks,hits,multiplier\n1,2,3", {"keno": "10/40"}, ["Row 2", "cannot have 2 hits"]),
        ("picks,hits,multiplier\n1,1,3\n1,1,4", {"keno": "10/40"}, ["Rows 2 and 3", "--bet-column"]),
        ({"S": [["chance", "multiplier"], [datetime.date(2026, 1, 4), 2]]}, {}, ["row 3", "date", "text"]),
        ({name: [["chance", "multiplier"], [1, 2]] for name in "AB"}, {}, ["'A', 'B'", "--sheet"]),
        pytest.param("weight,multiplier\n" + "1,2\n" * 100_001, {}, ["100,000 rows"], marks=pytest.mark.slow),
        (
            "b,weight,multiplier\n" + "".join(f"{n},1,2\n" for n in range(1001)),
            {"bet_columns": "b"},
            ["1,000"],
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_refusals_name_the_cause(content, options, words):
    message = refusal(content, **options)
    assert all(word in message for word in words), message


def test_a_file_past_the_limit_is_refused_unread():
    with Path("big.csv").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(OddsError, match="20 MB"):
        read_game(Path("big.csv"), "big", parse_options({}))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("chance,pays\n1/37,35", {"pays": "to-one", "rest_loses": True}, {35: F(1, 37), -1: F(36, 37)}),
        ("chance,pays\n1/37,35", {"pays": "for-one", "rest_loses": True}, {34: F(1, 37), -1: F(36, 37)}),
        ("chance;multiplier\n1/2;1,000\n1/2;0", {"decimal_mark": "point"}, {999: F(1, 2), -1: F(1, 2)}),
        ("chance;multiplier\n1/2;1,000\n1/2;0,5", {}, {0: F(1, 2), F(-1, 2): F(1, 2)}),
        (
            "Odds 1 in,Prize\n4,$10",
            {"stake": 5, "pays": "for 1", "rest_loses": True},
            {1: F(1, 4), -1: F(3, 4)},
        ),
        (
            "a,b\n1,7/6",
            {"weight_column": "A", "net_column": "b", "total_weight": 3},
            {F(7, 6): F(1, 3), -1: F(2, 3)},
        ),
        ({"S": [["chance", "net"], [5 / 11, 7 / 6], [6 / 11, -1]]}, {}, {F(7, 6): F(5, 11), -1: F(6, 11)}),
    ],
)
def test_options_and_neighbours_settle_what_is_unclear(content, options, expected):
    assert {net: chance for _, chance, net in outcomes(content, **options)} == expected


@pytest.mark.parametrize(
    "chances", [["0.1667"] * 6, ["33.3%"] * 3, ["0.5", "0.1667", "0.3334"], ["1 in 3.33", "0.7"]]
)
def test_a_sum_that_misses_by_rounding_is_scaled_and_labelled(chances):
    game = read("chance,multiplier\n" + "\n".join(f"{chance},{n}" for n, chance in enumerate(chances)))
    assert (game.bets[0].method, sum(o.probability for o in game.bets[0].outcomes)) == ("approximate", 1)
    assert "rounding" in game.notes[0]


def test_bets_are_split_by_their_labels_however_those_are_typed():
    game = read("Risk,weight,multiplier\nA+,1,0\n,1,2\nA-,1,0\nａ-.,3,1\n", bet_columns=["risk"])  # noqa: RUF001
    assert [(bet.bet_id, bet.house_edge) for bet in game.bets] == [("game/a", 0), ("game/a_2", F(1, 4))]


def written(number, mark, group):
    return f"{number:,f}".translate({ord(","): group, ord("."): mark})


STYLES = st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u202f")])


@given(st.decimals(-(10**9), 10**9, places=2) | st.integers(0, 10**9).map(Decimal), STYLES, st.data())
def test_a_number_is_read_back_or_asked_about_and_never_misread(number, style, data):
    text = data.draw(st.sampled_from(["{}", "€{}", "{} EUR", "$ {}"])).format(written(number, *style))
    assert read_number(text, style[0]) == number
    try:
        assert read_number(text, None) == number
    except OddsError as error:
        assert "--decimal-mark" in str(error)


@settings(max_examples=300)
@given(st.lists(st.lists(st.text('0123456789 .,:/%-x"eintof€', max_size=7), max_size=3), max_size=4))
def test_any_cells_give_a_sound_bet_or_a_message(rows):
    with suppress(OddsError):
        found = outcomes("chance;pays\n" + "\n".join(map(";".join, rows)), rest_loses=True, pays="for-one")
        assert sum(chance for _, chance, _ in found) == 1
        assert all(chance > 0 and net >= -1 for _, chance, net in found)


@pytest.mark.parametrize("rest", ["c,3,0\n,6,4", "Total wins,3,4\nc,3,0", "Summe Gewinne,3,4\nc,3,0"])
def test_a_sum_under_another_label_is_not_priced_as_an_outcome(rest):
    assert "could be a total or an outcome" in refusal(f"outcome,weight,multiplier\na,1,3\nb,2,1\n{rest}")


def test_a_total_of_dice_is_an_outcome_even_where_its_weight_adds_up():
    assert len(outcomes("outcome,weight,multiplier\nTwo,1,3\nThree,2,1\nTotal 4,3,0")) == 3
    assert len(outcomes("outcome,weight,multiplier\nTotal (4 or 17),6,30\nOther,210,0")) == 2


@pytest.mark.parametrize("chances", ["0.9 0.09 0.005", "0.5 0.3 0.19 0.001"])
def test_round_probabilities_that_miss_a_row_are_not_taken_for_rounded(chances):
    assert "sum to 0.99" in refusal("p,multiplier\n" + "".join(f"{p},0\n" for p in chances.split()))


def test_the_unit_in_a_heading_is_not_ignored():
    found = outcomes("Hit frequency (1 in),multiplier\n4,2\n100,30", rest_loses=True)
    assert [chance for _, chance, _ in found] == [F(1, 4), F(1, 100), F(74, 100)]
    assert "percentage of the stake" in refusal("weight,Multiplier (%)\n1,190\n1,0")
    assert outcomes("weight,Multiplier (%)\n1,190%\n1,0")[0][2] == F(9, 10)


@pytest.mark.parametrize("heading", ["Probability", "Probability (%)"])
@pytest.mark.parametrize(("code", "stored"), [("0.00%", 0.005), ("0.000 %", 0.005), ('0.00"%"', 0.5)])
def test_a_cell_that_shows_a_percentage_is_read_as_shown(heading, code, stored):
    with xlsxwriter.Workbook("game.xlsx") as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet("Pays")
        sheet.write_row(2, 1, [heading, "Multiplier"])
        sheet.write(3, 1, stored, book.add_format({"num_format": code}))
        sheet.write(3, 2, 100)
    (bet,) = read_game(Path("game.xlsx"), "game", parse_options({"rest_loses": True})).bets
    assert bet.outcomes[0].probability == F(1, 200)


def test_weights_of_several_bets_are_not_merged_in_silence():
    content = "risk,weight,multiplier\nlow,1,1.9\nlow,1,0\nhigh,1,9\nhigh,9,0"
    assert "one bet per 'risk'" in read(content).notes[0]
    assert not read(content, bet_column="risk").notes


def test_an_amount_that_is_no_number_is_not_told_to_become_a_percentage():
    assert refusal(CLEAN, stake="two").endswith("Write it like 10 or 2.5.")


def test_a_bets_name_keeps_its_column_names():
    (bet,) = read(
        "mines,picks,weight,multiplier\n1,3,22,1.125\n1,3,3,0\n", bet_columns=["mines", "picks"]
    ).bets
    assert bet.name.endswith("mines 1, picks 3")
    assert bet.bet_id.endswith("/1/3")
