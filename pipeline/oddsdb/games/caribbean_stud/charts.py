"""Caribbean Stud in the odds book."""

from typing import Any

import altair as alt

from oddsdb.core.charts import Chart, Page
from oddsdb.equipment.charts.shared_pages import endings, two_edges
from oddsdb.equipment.charts.style import INK, tip

PAGE = Page(27, "Caribbean Stud", "Five cards against the dealer's, of which one is shown: raise or fold.")


def _card(base: alt.Chart) -> Any:
    return base.mark_text(color=INK, fontSize=13).encode(
        x=alt.X("matched:N", title=None, sort=None).axis(orient="top", labelAngle=0),
        y=alt.Y("upcard:N", title="Dealer's upcard", sort=None),
        text="weakest_raise:N",
        tooltip=[
            tip("weakest_raise", "Weakest raise"),
            tip("threshold_house_edge", "House edge by this chart", ".4%"),
        ],
    )


CHARTS = (
    two_edges(PAGE, "caribbean_stud"),
    Chart(
        PAGE,
        "Caribbean Stud: the weakest hand to raise",
        "Raise with this hand or better. A match is a card of the upcard's rank. The best play has a few exceptions.",
        """
        select '23456789TJQKA'[upcard_rank - 1] as upcard,
            if(is_upcard_matched, 'With a match', 'Without a match') as matched,
            weakest_raise, threshold_house_edge
        from caribbean_stud_thresholds order by upcard_rank, is_upcard_matched desc
        """,
        _card,
        height=360,
    ),
    endings(PAGE, "caribbean_stud", shortened=("Dealer does not qualify", "No qualifier")),
)
