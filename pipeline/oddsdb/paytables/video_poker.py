"""A video poker paytable: a column of hands, and one column of pays or one for each number of coins."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.draw_poker.hands import Hand, hand_named, names_no_win, parse_hand, says_natural
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.own_game import OwnGame
from oddsdb.intake.tables.headers import Role, is_total, words_of
from oddsdb.intake.tables.layout import Layout, Source, find_layout
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.values.numbers import marks_shown, read_number, settle_marks
from oddsdb.paytables.options import Options
from oddsdb.paytables.pay_columns import (
    FULL_COINS,
    HAND_HEADINGS,
    PayColumns,
    find_pay_columns,
    has_number,
)
from oddsdb.paytables.prize_stake import prize_stake
from oddsdb.paytables.prizes import Prize, net_units, read_prize
from oddsdb.paytables.returns import return_of

MAX_BYTES, MAX_ROWS, MAX_HANDS = 2**23, 500, 60

Note = Callable[[str], None]

_SUMMARY = re.compile(r"\b(rtp|returns?|payback|edge|variance)\b")
_USUAL = ("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight")


@dataclass(frozen=True)
class _CellOf(Role):
    """A machine's glass has no header, so `find_layout` looks for a row with a hand and a number instead."""

    fits: Callable[[str], object] = bool

    def matches(self, header: Sequence[str]) -> list[int]:
        return [place for place, cell in enumerate(header) if self.fits(cell)]


def _find_table(path: Source, options: Options) -> tuple[Layout, list[Row]]:
    """Every row, with a frame's or a Markdown table's header among them."""
    roles = [
        _CellOf("hand", "", (), fits=lambda cell: hand_named(cell) or words_of(cell) in HAND_HEADINGS),
        _CellOf("pay", "", (), fits=lambda cell: has_number(cell) or words_of(cell).startswith("pay")),
    ]
    layout = find_layout(path, roles, MAX_BYTES, options.sheet)
    rows = list(islice(replace(layout, header_row=0).rows(), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise OddsError(
            f"{layout} has over {MAX_ROWS} rows, and a video poker paytable has one for each hand."
        )
    if all(row.number != layout.header_row for row in rows):
        rows.insert(0, Row(layout.header_row, layout.header))
    return layout, [row for row in rows if row.number not in options.skip_rows]


def _pay_rows(columns: PayColumns, note: Note) -> list[Row]:
    """Whatever is left out gets a note."""
    layout, kept = columns.layout, []
    for row in columns.body:
        label = str(row.at(columns.hand))
        has_pay = any(row.at(place) != "" for place in columns.coins)
        is_aside = is_total(label) or _SUMMARY.search(words_of(label)) or not has_pay
        if tuple(map(str, row.cells)) == layout.header or (is_aside and not hand_named(label)):
            note(f"{layout.place(row.number)} is no hand with a pay, and is left out.")
        elif len(row.cells) > len(layout.header):
            raise OddsError(
                f"{layout.place(row.number)} has more cells than the first row. Put quotes around a hand or a "
                "number that has a comma."
            )
        elif not (names_no_win(label) and all(str(row.at(n)) in ("", "0", "-") for n in columns.coins)):
            kept.append(row)
    if len(kept) > MAX_HANDS:
        raise OddsError(f"{layout} lists {len(kept)} hands, and the limit is {MAX_HANDS}.")
    return kept


def _hands(columns: PayColumns, rows: list[Row], options: Options) -> dict[Hand, Row]:
    names = [str(row.at(columns.hand)) for row in rows]
    hands: dict[Hand, Row] = {}
    for name, row in zip(names, rows, strict=True):
        place = columns.layout.place(row.number)
        try:
            hand = parse_hand(name, options.wild)
        except OddsError as error:
            raise OddsError(f"{place}: {error}") from error
        # Below a natural royal, a plain one is the wild one.
        if (
            options.wild
            and hand.kind == "royal_flush"
            and not says_natural(name)
            and any(map(says_natural, names))
        ):
            hand = Hand("wild_royal_flush")
        if hand in hands:
            raise OddsError(f"{place}: {name[:60]!r} is the same hand as row {hands[hand].number}. Keep one.")
        hands[hand] = row
    return hands


def _stake_of(columns: PayColumns, column: int, prizes: Collection[Prize], options: Options) -> Fraction:
    """The coins that head the column, or else what the pays show: a machine's lowest pay returns the stake."""
    heading = columns.layout.header[column]
    place = f"{columns.layout}, column {heading!r}" if heading else str(columns.layout)
    plain = [prize for prize in prizes if prize.is_bare and prize.number > 0]
    lowest, is_money = (
        min((prize.number for prize in plain), default=1),
        any(prize.is_money for prize in plain),
    )
    if coins := columns.coins[column]:
        if options.prizes_for not in (None, coins) or (is_money and lowest != coins):
            raise OddsError(f"{place} must hold the coins won for {coins} played, with no --prizes-for.")
        return Fraction(coins)
    if options.prizes_for:
        return options.prizes_for
    if lowest in (1, FULL_COINS, options.stake):
        return Fraction(lowest)
    shown = Fraction(lowest) if is_money or lowest > FULL_COINS else None
    return prize_stake(prizes, replace(options, stake=None), place, heading, stake_in_pays=shown).amount


def _pays(
    columns: PayColumns, rows: list[Row], column: int, options: Options, note: Note
) -> dict[int, Fraction]:
    """By row, for each coin and with the stake included."""
    layout = columns.layout
    shown = marks_shown(row.at(place) for row in rows for place in columns.coins)
    mark = settle_marks({"pays": shown}, options.decimal_mark)["pays"]
    prizes = {}
    for row in rows:
        cell = row.at(column)
        # Pays are whole coins, so 4,000 is no four.
        if not mark and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", str(cell)) and isinstance(cell, str):
            cell = re.sub("[.,]", "", cell)
        try:
            layout.require_no_error(row.number, column, cell)
            prizes[row.number] = read_prize(cell, lambda text: read_number(text, mark, layout.delimiter))
        except OddsError as error:
            place = layout.place(row.number, column)
            raise OddsError(str(error) if str(error).startswith(place) else f"{place}: {error}") from error
    basis = options.pays or ("to-one" if columns.says_to_one else "for-one")
    stake = _stake_of(columns, column, prizes.values(), options)
    if stake != 1 and len(columns.coins) == 1:
        note(f"{layout}: the pays are read as those for a stake of {decimal_text(stake)}.")
    nets = net_units(prizes, basis, stake, lambda row: layout.place(row, column), note)
    for number in (number for number, net in nets.items() if net < -1):
        raise OddsError(f"{layout.place(number, column)}: a hand cannot lose more than the stake. Write 0.")
    return {number: net + 1 for number, net in nets.items()}


def _note_gaps(machine: Machine, layout: Layout, note: Note) -> None:
    kinds = {hand.kind for hand in machine.hands}
    wild_kinds = {None: (), "joker": ("wild_royal_flush", "five_of_a_kind")}
    usual = [*_USUAL, *wild_kinds.get(machine.wild, ("four_deuces", "wild_royal_flush", "five_of_a_kind"))]
    if missing := [kind.replace("_", " ") for kind in usual if kind not in kinds]:
        note(
            f"{layout} has no line for {', '.join(missing)}. Such a hand is paid as any lower one that it makes."
        )


def read_machine(path: Source, options: Options, note: Note) -> Machine:
    """The machine as it pays for the most coins."""
    columns = find_pay_columns(*_find_table(path, options), options, note)
    layout, rows = columns.layout, _pay_rows(columns, note)
    hands = _hands(columns, rows, options)
    machines = {}
    for column, coins in columns.coins.items():
        pays = _pays(columns, rows, column, options, note)
        machines[coins or 1] = Machine.paying(
            {hand: pays[row.number] for hand, row in hands.items()}, options.wild
        )
    most, fewest = max(machines), min(machines)
    machine = machines[most]
    _note_gaps(machine, layout, note)
    if machines[fewest] != machine:
        note(
            f"{layout}: the figures are for {most} coins. With {fewest}, the return is "
            f"{return_of(machines[fewest].bet('', '')):.4%}."
        )
    elif machine.lines.get("royal_flush") == 250:
        note(f"{layout}: the royal flush pays 250, as for one coin. Five coins usually pay 800 for each.")
    return machine


def video_poker_game(path: Source, title: str, game: str, options: Options) -> OwnGame:
    notes: list[str] = []
    machine = read_machine(path, options, notes.append)
    notes.append(f"{game}: the figures assume perfect play.")
    return OwnGame(title, (machine.bet(f"{game}/best_play", f"{title}, best play"),), tuple(notes))
