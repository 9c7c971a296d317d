"""What a house hands out: a card of all its games, then each game's own cards, under its names and as it pays them."""

import re
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from oddsdb.core.errors import OddsError
from oddsdb.delivery.copy_descriptions import absent_names, described_as_copy, without_mentions
from oddsdb.delivery.file_names import free_name, safe_stem
from oddsdb.delivery.game_choice import GameChoice, game_of
from oddsdb.delivery.left_out import note_left_out
from oddsdb.delivery.selection import Selection, of_games
from oddsdb.delivery.sheets.wall_files import WallFiles
from oddsdb.delivery.sheets.wall_sheets import WallSheet
from oddsdb.runtime.progress import note
from oddsdb.warehouse.models.precedence import redirected_chart
from oddsdb.warehouse.reading.connections import not_built
from oddsdb.warehouse.reading.published import Relation, plain_name, published_relations

SUMMARY, PAY_CARD = "wall_house_games", "wall_house_card"
TABLES = ("house_summary", "house_games", "house_payouts")

_SOLVED_AS_LISTED = (
    "This card is solved for payouts before rounding and caps. The game's pay card has its return as paid."
)


@dataclass(frozen=True)
class HouseSheet:
    """`game` is the house's name, or None for the card of all games. `wall.name` says which SQL file it came from."""

    game: str | None
    wall: WallSheet


def _without_examples(relation: Relation) -> Relation:
    """The glossary's examples are of games that the house may not have."""
    columns = (
        replace(c, description=re.sub(r", such as \S*[^\s.]", "", c.description)) for c in relation.columns
    )
    return replace(relation, columns=tuple(columns))


class _Titles:
    """Puts sheets under the house's names, and drops what they say of tables that are not handed out."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._absent = absent_names(connection, TABLES)
        self._stems = list(TABLES)

    def _stem(self, title: str) -> str:
        words = re.findall(r"[^\W_]+", re.sub("['’]", "", title.lower()))
        self._stems.append(free_name(safe_stem("_".join(words) or "game"), self._stems))
        return self._stems[-1]

    def retitled(self, wall: WallSheet, title: str, *terms: str) -> WallSheet:
        description, cards = without_mentions(wall.header.description, self._absent), {}
        for label, card in wall.cards.items():
            own = title if len(wall.cards) == 1 else f"{title}: {label.replace('_', ' ')}"
            cards[label] = replace(
                card,
                relation=replace(card.relation, name=self._stem(own), description=f"{own}. {description}"),
                title=own,
                tab=own,
                terms=card.terms + terms,
                legend={sign: without_mentions(text, self._absent) for sign, text in card.legend.items()},
            )
        header = replace(wall.header, title=title, description=description, split=None)
        return replace(wall, header=header, cards=cards)


def _changed_games(connection: DuckDBPyConnection, files: WallFiles) -> set[str]:
    """Those whose rounding or cap changes a payout."""
    changed = "select distinct name from house_payouts where net_units != listed_net_units"
    return {name for (name,) in connection.sql(redirected_chart(changed, files.project.displaced)).fetchall()}


def house_sheets(connection: DuckDBPyConnection, files: WallFiles, choice: GameChoice) -> list[HouseSheet]:
    """The card of all games comes first."""
    titles = _Titles(connection)
    # One that shows payouts beside the best play has them as listed, and gives way to the house's pay card.
    strategies = [
        name for name in files.queries if (header := files.header(name)).best_play and not header.pays
    ]
    if not (summary := files.laid_out(SUMMARY, choice, cap=None)):
        raise not_built(TABLES[0])
    sheets = [HouseSheet(None, titles.retitled(summary, summary.header.title))]
    changed = _changed_games(connection, files)
    solved = {
        bet_id for (bet_id,) in connection.sql("select bet_id from raw.bets where has_best_play").fetchall()
    }
    for game in choice.house_games:
        alone = replace(choice, games=frozenset(), names=frozenset([game]))
        if pay_card := files.laid_out(PAY_CARD, alone, cap=None):
            sheets.append(HouseSheet(game, titles.retitled(pay_card, game)))
        for name in strategies:
            if strategy := files.laid_out(name, alone, cap=None):
                remarks = [_SOLVED_AS_LISTED] if game in changed else []
                sheets.append(HouseSheet(game, titles.retitled(strategy, f"{game} strategy", *remarks)))
            elif files.queries[name].home in map(game_of, solved.intersection(choice.house[game])):
                note(
                    f"{game} has no strategy card, as the database has only the odds of its rules. "
                    f"Add them to the settings under [{files.queries[name].home}], and run `oddsdb build`."
                )
    note_left_out("wall sheets", files.lacking)
    return sheets


def handouts(
    connection: DuckDBPyConnection, selection: Selection, choice: GameChoice
) -> tuple[list[Relation], list[WallSheet]]:
    """The tables and cards of `export --house`."""
    ours = {each.name: each for each in published_relations(connection) if not each.is_users}
    tables = [_without_examples(ours[name]) for name in TABLES if name in ours]
    walls = [sheet.wall for sheet in house_sheets(connection, WallFiles(connection), choice)]
    known = [*dict.fromkeys(wall.name for wall in walls), *(table.name for table in tables)]
    named, excluded = (set(map(plain_name, names)) for names in (selection.names, selection.exclude))
    if strangers := (named | excluded).difference(known):
        raise OddsError(
            f"--house writes only {', '.join(known)}. "
            f"For the listed odds in {min(strangers)}, give --game in place of --house."
        )
    taken = (named or set(known)) - excluded
    tables = of_games(connection, [table for table in tables if table.name in taken], selection, choice)
    walls = [wall for wall in walls if wall.name in taken]
    if not tables and not walls:
        raise OddsError("That leaves nothing to export. Exclude less, or name more.")
    return described_as_copy(connection, tables), walls
