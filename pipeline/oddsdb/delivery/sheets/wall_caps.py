"""The house's cap on a wall sheet: the lines that state it, and the columns that mark what it cuts."""

from duckdb import DuckDBPyConnection

from oddsdb.core.sqltext import identifier
from oddsdb.delivery.house_cap import CUT, Cap
from oddsdb.delivery.sheets.wall_headers import Header
from oddsdb.warehouse.reading.published import Column


def mark_cuts(connection: DuckDBPyConnection, table: str, header: Header, cap: Cap) -> dict[str, Column]:
    """Adds a column of marks to the table for each column of payouts that the cap cuts, and returns them."""
    marks = {}
    for name in header.pays:
        pays, key = f"{identifier(name)}::double", f"oddsdb_cut_{name}"
        payouts = connection.sql(f"select distinct {pays} from {table}").fetchall()
        if cuts := {payout: words for (payout,) in payouts if (words := cap.cuts(payout))}:
            connection.execute(f"alter table {table} add column {identifier(key)} varchar")
            connection.execute(
                f"update {table} set {identifier(key)} = ?[list_position(?, {pays})]",
                [list(cuts.values()), list(cuts)],
            )
            title = CUT if len(header.pays) == 1 else f"{CUT}: {name.replace('_', ' ')}"
            marks[key] = Column(title, "VARCHAR", description="The stakes at which the cap cuts this payout.")
    return marks


def cap_lines(
    connection: DuckDBPyConnection, table: str, split: str, header: Header, cap: Cap
) -> dict[str, tuple[str, ...]]:
    """What each card says of the cap, by its label. `split` is the SQL of that label."""
    tops = [f"{identifier(name)}::double" for name in header.pays]
    if header.best_play:
        bet_id = f"card.{identifier(header.best_play)}"
        tops.append(f"(select 1 + max(net_units) from raw.outcomes where bet_id = {bet_id})")
    cards = connection.sql(
        f"select {split}, max(greatest({', '.join(tops) or 'null'})) from {table} as card group by 1"
    ).fetchall()

    def lines(top: float | None) -> tuple[str, ...]:
        if top is None:
            return (str(cap),)
        if not (stakes := cap.cuts(top)):
            return (f"{cap} That cuts nothing here {cap.reach}.",)
        said = [str(cap)]
        if header.pays:
            said.append(
                f'"{CUT}" marks what it cuts {cap.reach}. A bet that is cut returns less than is listed.'
            )
        if header.best_play:
            said.append(f"It cuts the top win {stakes}. The play and its figures are solved without the cap.")
        return tuple(said)

    return {label: lines(top) for label, top in cards}
