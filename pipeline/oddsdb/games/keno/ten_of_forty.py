"""The online keno that draws 10 of 40 balls. Ids are `keno/10_of_40/<risk level>/<picks>`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from oddsdb.core.game import Settings
from oddsdb.core.seeds import SeedDraw
from oddsdb.core.wagers import Pays, Result, Wager
from oddsdb.core.words import counted
from oddsdb.equipment.drums import Format, ticket_draw
from oddsdb.equipment.multiplier_tables import all_tables, tables_parser
from oddsdb.equipment.schemes import STAKE, drawn_from

FORMAT = Format(balls=40, draws=10)
FEATURED_PICKS = (1, 5, 10)
SEEDED = SeedDraw(STAKE, FORMAT.draws, lambda numbers: " ".join(map(str, drawn_from(range(1, 41), numbers))))

# A table lists the multipliers for 0 catches, 1 catch and so on.
parse_tables = tables_parser("name/size", "classic/5", lambda picks: picks + 1, range(1, 11))


def _settle(multipliers: Sequence[Fraction], caught: int, pays: Pays) -> Result:
    return f"catch_{caught}", multipliers[caught] - 1


def wagers(settings: Settings) -> Iterator[Wager[int]]:
    for path, multipliers in all_tables("keno", settings["tables"]).items():
        level, picks = path.partition("/")[0], len(multipliers) - 1
        spots = counted(picks, "spot")
        yield Wager(
            f"{FORMAT.path}/{path}",
            f"Keno 10 of 40, {level.replace('_', ' ')}: {spots}",
            ticket_draw(FORMAT, picks),
            partial(_settle, multipliers),
            is_featured=picks in FEATURED_PICKS or path in settings["tables"],
            variant=f"{FORMAT.path}/{level}",
            wager=f"pick_{picks}",
            wager_label=spots,
            rules=FORMAT.rules,
            synonyms=(f"pick {picks}",),
        )
