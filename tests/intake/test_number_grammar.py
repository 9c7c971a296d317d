"""One grammar reads cells, options and settings, and drops no mark that changes a value."""

from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsdb import OddsError
from oddsdb.intake.tables.headers import heading_scale
from oddsdb.intake.values.amounts import parse_amounts
from oddsdb.intake.values.numbers import fraction_of, read_number
from oddsdb.intake.values.payouts import parse_payout
from oddsdb.intake.values.typed import parse_number


def in_a_cell(text):
    return fraction_of(text, lambda part: F(read_number(part, ".")))


def in_a_list(text):
    return F(str(parse_amounts(f"{text};1", "stack", 2)[0]))


def in_a_payout(text):
    return parse_payout(f"{text} to 1")


READERS = pytest.mark.parametrize("read", [in_a_cell, parse_number, in_a_list, in_a_payout])
UNDERSTOOD = {
    "10⁶": 10**6,
    "10^3": 1000,
    "2.5 × 10⁻²": F(1, 40),
    "1½": F(3, 2),
    "2¹⁄₂": F(5, 2),  # noqa: RUF001
    "¾": F(3, 4),
    "50¢": F(1, 2),
    "75p": F(3, 4),
    "2k": 2000,
    "$1.5M": 1_500_000,
    "2 Mio. €": 2_000_000,
    "1,000": 1000,
    "1.000.000": 10**6,
    "1'234.5": F(2469, 2),
}


@READERS
def test_every_reader_gives_the_same_value(read):
    assert {text: read(text) for text in UNDERSTOOD} == UNDERSTOOD


@READERS
@pytest.mark.parametrize("text", ["9¹", "10²", "2¹⁰", "5₂", "1①", "5₥", "5†", "2 lakh", "1.2.3", "2€50"])
def test_every_reader_refuses_a_mark_that_it_does_not_understand(read, text):
    with pytest.raises(OddsError):
        read(text)


@given(st.text("0123456789.,'_ ke-()$¢", min_size=1, max_size=8))
def test_a_typed_number_is_a_cell_with_a_decimal_point(text):
    def value(read):
        try:
            return read(text.strip())
        except OddsError:
            return None

    assert "e" in text or value(parse_number) == value(in_a_cell)


@pytest.mark.parametrize(("text", "value"), [("(2)", -2), ("($1,200.50)", F("-1200.5")), ("(50p)", F(-1, 2))])
def test_brackets_are_a_loss(text, value):
    assert in_a_cell(text) == parse_number(text) == value


@pytest.mark.parametrize(("text", "value"), [("1.000", 1), ("1,000", 1000)])
def test_options_agree_and_say_which_reading_they_took(cli, text, value):
    result = cli("ruin", "coin/fair", "--bankroll", text, "--rounds", text, "--format", "json")
    assert (result.json[0]["bankroll"], result.json[0]["rounds"]) == (value, value)
    assert result.err.count(f"'{text}' is read as {value}.") == 2


def test_a_percentage_with_three_decimals_keeps_its_value():
    assert parse_number("98,125 %") == parse_number("98.125%") == F("0.98125")


SCALES = {
    F(1, 1000): [
        "Probability (‰)",
        "Hits per 1,000 spins",
        "Chance per mille",
        "Wahrscheinlichkeit in Promille",
    ],
    F(1, 216): ["Ways (out of 216)"],
    F(1, 10**6): ["Wins per million", "Chance (ppm)", "Hits per 1m"],
    F(1, 100): ["Stake (cents)", "Payout in pence", "Prize (¢)", "Prize [p]", "payout_cents"],
    1000: [
        "Prize in thousands",
        "Prize ($000s)",
        "Prize ('000)",
        "Prize (k)",
        "Gewinn in Tsd. €",
        "Prize £k",
    ],
    10**6: ["Prize ($m)", "Gewinn (Mio. €)", "Prize (in millions)"],
    1: [
        "Prize",
        "p",
        "k",
        "Odds (1 in)",
        "Pays (per $5 bet)",
        "Pays per 5 coins",
        "Stake (EUR)",
        "Payout (C$)",
        "Pays to 1",
    ],
}


def test_units_in_headings():
    expected = {heading: scale for scale, headings in SCALES.items() for heading in headings}
    assert {heading: heading_scale(heading) for heading in expected} == expected


@pytest.mark.parametrize(
    "heading", ["Multiplier (x100)", "Chance ×10⁻³", "Prize (lakh)", "Cents (thousands)"]
)
def test_an_unclear_unit_is_refused(heading):
    with pytest.raises(OddsError, match="several ways"):
        heading_scale(heading)
