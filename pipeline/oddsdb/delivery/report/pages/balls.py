"""Keno, lotto and bingo: the games of numbered balls."""

from typing import Any

import altair as alt

from oddsdb.delivery.report.chart import INK, Chart, Page, Selector, tip

BALLS = Page(
    27,
    "Keno, lotto and bingo",
    "Numbered balls, drawn without replacement. No choice of numbers is likelier than another.",
)
KENO_FORMAT = Selector("draw_format", "Format", "20 of 80")
# Odds span twenty powers of ten, which only a log scale shows side by side.
ONE_IN = alt.X("one_in:Q", title="One in (log scale)").scale(type="log", domainMin=1, nice=False).axis(None)


def _odds(base: alt.Chart, title: str) -> Any:
    """One bar a result, with its odds written beside it."""
    rows = base.encode(
        y=alt.Y("result:N", title=title, sort=None),
        tooltip=[tip("result", title), tip("probability", "Chance", ".4~p"), tip("odds", "Odds")],
    )
    bars = rows.mark_bar().encode(x=ONE_IN, x2=alt.datum(1))
    labels = rows.mark_text(align="left", dx=5, color=INK, fontSize=11).encode(x=ONE_IN, text="odds:N")
    return bars + labels


def _edges(base: alt.Chart) -> Any:
    return base.mark_bar().encode(
        x=alt.X("picks:O", title="Spots picked").axis(labelAngle=0),
        y=alt.Y("house_edge:Q", title="House edge").axis(format="%", tickCount=5),
        tooltip=[
            tip("bet_id", "Bet"),
            tip("house_edge", "House edge", ".2%"),
            tip("hit_probability", "Any payout", ".2%"),
            tip("std_dev", "Deviation", ",.2f"),
        ],
    )


def _calls(base: alt.Chart) -> Any:
    return base.mark_line(point=alt.OverlayMarkDef(size=18)).encode(
        x=alt.X("balls_drawn:Q", title="Balls called").scale(domain=[0, 75], nice=False),
        y=alt.Y("cumulative_probability:Q", title="Chance that the card has it").axis(
            format="%", tickCount=5
        ),
        color=alt.Color("pattern:N", sort=["line", "corners", "blackout"]),
        tooltip=[
            tip("pattern", "Pattern"),
            tip("balls_drawn", "Balls called", "d"),
            tip("cumulative_probability", "By this call", ".4~p"),
            tip("probability", "On this call", ".4~p"),
        ],
    )


# Beyond 15 digits a double no longer holds every digit of the odds.
_ODDS = """'1 in ' || case
            when one_in < 1000 then format('{:.2f}', one_in)
            when one_in < 1e15 then format('{:,}', one_in::bigint)
            else format('{:.3e}', one_in)
        end as odds"""

CHARTS = (
    Chart(
        BALLS,
        "Keno catches",
        "The odds of exactly this many catches, on a log scale: a longer bar is rarer. No paytable changes them.",
        f"""
        select draw_format, picks, catches::varchar as result, probability, one_in, {_ODDS}
        from keno_catches
        order by balls, draws, picks, catches desc
        """,
        lambda base: _odds(base, "Catches"),
        (KENO_FORMAT, Selector("picks", "Spots", 10)),
        height=380,
    ),
    Chart(
        BALLS,
        "Keno house edge",
        "What a ticket costs on average. The paytable is an example, unless the settings replace it.",
        """
        select draw_format, picks, bet_id, house_edge, hit_probability, std_dev
        from keno_bets
        order by balls, draws, picks
        """,
        _edges,
        (KENO_FORMAT,),
        height=380,
    ),
    Chart(
        BALLS,
        "Lotto matches",
        "The odds of each result for one ticket, on a log scale. 5 + 1 is five main numbers and one bonus ball.",
        f"""
        select
            draw_format,
            matches || case when bonus_draws > 0 then ' + ' || bonus_matches else '' end as result,
            probability,
            one_in,
            {_ODDS}
        from lotto_matches
        order by draw_format, matches desc, bonus_matches desc
        """,
        lambda base: _odds(base, "Matches"),
        (Selector("draw_format", "Format", "6 of 49 + bonus"),),
    ),
    Chart(
        BALLS,
        "Bingo calls",
        "One 75-ball card with a free centre. Cards in one game share their calls, so these chances do not "
        "combine as if the cards were independent.",
        """
        select pattern, balls_drawn, probability, cumulative_probability
        from bingo_calls
        order by pattern, balls_drawn
        """,
        _calls,
    ),
)
