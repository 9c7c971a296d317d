"""DuckDB's reading of a log's numbers and times, against the plain readers and the calendar."""

from datetime import UTC, date, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.rows import cell_text
from oddsdb.intake.tables.sql_numbers import NumberReader, cast_sql, marks_in, marks_sql, number_sql
from oddsdb.intake.values.dates import day_sql, read_day
from oddsdb.intake.values.numbers import marks_shown, read_number
from oddsdb.warehouse.reading.connections import in_memory


@pytest.fixture(scope="module")
def duck():
    with in_memory() as connection:
        NumberReader(connection)
        yield connection


@st.composite
def amounts(draw):
    whole = draw(st.integers(0, 999) | st.integers(0, 10**12))
    digits = f"{whole:,}".replace(
        ",", draw(st.sampled_from(["", "", ",", ".", "'", "’", " ", "\u00a0", "_"]))
    )
    decimals = draw(st.sampled_from(["", ".", ","]))
    decimals += draw(st.text("0159", max_size=4)) if decimals else ""
    before = draw(
        st.sampled_from(["", "", "", " ", "-", "+", "€", "$ ", "-€", "EUR ", "USDT", "−", "x", "£", "¢"])
    )
    return draw(st.sampled_from(["{}", "{}", "{}", "({})"])).format(
        before
        + digits
        + decimals
        + draw(
            st.sampled_from(["", "", "", " ", " €", "\u00a0€", "CHF", "-", "e2", "%", *"¢pk²½", " million"])
        )
    )


TEXTS = st.lists(amounts() | st.text("0123456789.,-+_e €", min_size=1, max_size=7), min_size=20, max_size=40)


def plainly(text, mark):
    try:
        return float(read_number(cell_text(text), mark))
    except OddsError:
        return None


@settings(max_examples=25)
@given(TEXTS, st.sampled_from([".", ",", None]))
@example(["nan", "inf", "-infinity", "+-1", "1_0", "1_000", "0x10", "(2)", "1.000", "1,000", '="3"'], ".")
@example(["-1.5", "-0", "-.5", "-1e2", "-nan", "-inf", " +-1", "-+1", "--1", " -2", "-1_0", "-1e999"], ".")
@example(["-1,5", "-1.000", "-1,000", "-1.000,5", "+-1,5"], ",")
@example(["-1.000", "-1,000", "-1.5", "-2"], None)
@example(["1.000", "1,000", "1.000,5", "1.5", "0.000", "1.000.000", "5,-"], ",")
@example(["1.000", "1,000", "1.000 €", "1.500e2", "1 000", "0.125", "$1,000", "10⁶", "9¹", "50¢", "2k"], None)
def test_streamed_numbers_and_marks_are_those_of_the_plain_reader(duck, texts, mark):
    sql = f"""select {number_sql("t", "v", mark)}
        from (select t, {cast_sql("t", mark)} as v from unnest($1) as texts(t))"""
    assert [value for (value,) in duck.execute(sql, [texts]).fetchall()] == [plainly(t, mark) for t in texts]
    found = duck.execute(
        f"select t, {marks_sql('t')} from unnest($1) as texts(t) group by t", [texts]
    ).fetchall()
    assert {text: marks_in(marks) for text, marks in found} == {t: marks_shown([cell_text(t)]) for t in texts}


FORMS = {
    "%Y-%m-%dT%H:%M:%S+02:00": None,
    " %Y-%m-%d %H:%M": None,
    "%Y/%m/%d %H:%M:%S.%f": None,
    "%Y%m%d": None,
    "%Y%m%d%H%M%S": None,
    "%d.%m.%Y %H:%M Uhr": None,
    "%d.%m.%y, %H:%M": "day-first",
    "%d/%m/%Y %H:%M": "day-first",
    "%m/%d/%Y %I:%M:%S %p": "month-first",
    "%b %d, %Y %H:%M": None,
    "%d-%b-%y": "day-first",
    "%y-%m-%d %H:%M": "year-first",
    "%y.%m.%d": "year-first",
    "%a, %d %b %Y %H:%M:%S GMT": None,
    "%A, %B %d, %Y": None,
}


@settings(max_examples=25)
@given(st.datetimes(datetime(2002, 1, 1), datetime(2060, 1, 1)))
def test_times_in_any_form_give_their_day(duck, moment):
    seconds = int(moment.replace(tzinfo=UTC).timestamp())
    serial = (moment.date() - date(1899, 12, 30)).days
    texts = [*map(moment.strftime, FORMS), str(seconds), f"{seconds}123", f"{serial}.75"]
    days = duck.execute(f"select {day_sql('t')} from unnest($1) as texts(t)", [texts]).fetchall()
    orders = [*FORMS.values(), None, None, None]
    assert {read_day(day, order) for (day,), order in zip(days, orders, strict=True)} == {moment.date()}
