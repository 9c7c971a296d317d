"""A video poker paytable: a column of hands, and one column of pays or one for each number of coins."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from oddsdb.core.bets import Bet
from oddsdb.core.decimals import decimal_text
from oddsdb.core.errors import OddsError, at
from oddsdb.core.jackpots import EMPTY, Jackpot, meter_note
from oddsdb.equipment.cards.draw_poker.hands import Hand, hand_named, names_no_win, parse_hand, says_natural
from oddsdb.equipment.cards.draw_poker.machine import Machine
from oddsdb.equipment.own_game import OwnGame
from oddsdb.intake.tables.headers import Role, words_of
from oddsdb.intake.tables.number_columns import NumberColumn, ReadNumber, number_columns
from oddsdb.intake.tables.reader import open_table
from oddsdb.intake.tables.rows import Row, RowKind
from oddsdb.intake.tables.sources import Source, name_of
from oddsdb.intake.tables.table import InputTable, TakeNote
from oddsdb.intake.values.numbers import Cell
from oddsdb.paytables.options import Options, no_jackpot_in
from oddsdb.paytables.prize_stake import prize_stake
from oddsdb.paytables.prizes import SAYS_TO_ONE, Prize, mentions_jackpot, net_units, read_prize
from oddsdb.paytables.returns import return_of

MAX_ROWS, MAX_HANDS = 500, 60
FULL_COINS = 5

# For each column of pays, the coins that it is for. None for a lone column that does not say.
Coins = dict[int, int | None]

_HAND_HEADINGS = ("hand", "hands")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_COIN_WORDS = re.compile(
    r"coins?|credits?|bet|wager(ed)?|played|max|pays?|payouts?|for|at|with|x|st|nd|rd|th"
)
_NO_PAYS = re.compile(
    r"prob|chance|freq|combin|return|odds|one in|1 in|cycle|variance|contrib|rank|note|comment"
)
_SUMMARY = re.compile(r"\b(rtp|returns?|payback|edge|variance)\b")
_USUAL = ("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight")


@dataclass(frozen=True)
class _PayColumn:
    """One column of pays, by row. They are for each coin, and include the stake."""

    pays: dict[int, Fraction]
    jackpot_shares: dict[int, Fraction]
    # What the jackpot is counted in.
    stake: Fraction
    is_to_one: bool


def _is_number(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[^\w;|\t]*x?\s*\d[\d.,' ]*(x|[$€£]|:\s*1|(to|for) 1)?", str(cell).lower()))


def _has_pay(row: Row) -> bool:
    """A title such as "Jacks or Better, progressive" has a hand too, but not one that wins a jackpot."""
    hands = (hand_named(str(cell)) for cell in row.cells)
    may_win_it = any(hand and hand.kind != "pair" for hand in hands)
    return any(map(_is_number, row.cells)) or (may_win_it and any(map(mentions_jackpot, row.cells)))


def _coins(heading: str) -> int | None:
    """
    >>> [_coins(heading) for heading in ("3.0", "Coin 2", "5 coins (max)", "One coin", "Pays for 1", "Pays to 1")]
    [3, 2, 5, 1, 1, None]
    """
    words = re.findall(r"\d+|[a-z]+", words_of(re.sub(r"(?<=\d)[.,]00?\b", "", heading)))
    counts = [word for word in words if not _COIN_WORDS.fullmatch(word)]
    if len(counts) != 1:
        return FULL_COINS if not counts and "max" in words else None
    count = int(counts[0][:4]) if counts[0].isdigit() else _NUMBER_WORDS.get(counts[0], 0)
    return count if 1 <= count <= 100 else None


def _hand_at(row: Row) -> int | None:
    """The column of the hand, if this is a row with a known hand and a pay."""
    if not _has_pay(row):
        return None
    return next((n for n, cell in enumerate(row.cells) if hand_named(str(cell))), None)


def _counts_coins(row: Row) -> bool:
    counts = [_coins(str(cell)) or 0 for cell in row.cells if _is_number(cell)]
    return len(counts) > 1 and sorted(counts) == list(range(1, len(counts) + 1))


def _is_pay_row(row: Row, above: list[Row], hand: int, listed: list[Hand | None]) -> bool:
    """For a row above the first that can be read: whether it has a wrong hand or pay, and is no title or header."""
    label = words_of(str(row.at(hand)))
    if label in ("", *_HAND_HEADINGS) or (_counts_coins(row) and not any(map(_counts_coins, above))):
        return False
    is_under_header = any(words_of(str(other.at(hand))) in _HAND_HEADINGS for other in above)
    return is_under_header or hand_named(label) not in (None, *listed) or any(map(_is_number, row.cells))


def _find_table(source: Source, options: Options) -> tuple[InputTable, int]:
    """The table and its column of hands. A machine's glass has no header, so it is known by its rows."""
    table = open_table(source, [], options.sheet, lambda row: _hand_at(row) is not None)
    rows = [row for row in table.first_rows if row.cells]
    if (first := next((n for n, row in enumerate(rows) if _hand_at(row) is not None), None)) is None:
        raise OddsError(f"{table} has no hand with a pay. Write a row for each hand, like: Full house,9")
    hand = _hand_at(rows[first]) or 0
    top, *below = listed = [hand_named(str(row.at(hand))) for row in rows[first:]]
    # "Jacks or Better, 1, 2, 3, 4, 5" is a header only if that hand comes again.
    if _counts_coins(rows[first]) and top in below:
        return table.headed_by(rows[first]), hand
    width = len(rows[first].cells)
    while first and _is_pay_row(rows[first - 1], rows[: first - 1], hand, listed):
        first -= 1
    table = table.starting_at(rows[first])
    return table if any(table.header) else replace(table, header=("",) * width), hand


def _by_position(places: list[int], rows: list[Row], table: InputTable) -> Coins:
    """Five columns without headings are for 1 to 5 coins, in the direction in which the pays rise."""
    for order in (places, places[::-1]):
        for row in rows:
            texts = (str(row.at(place)).removesuffix(".0") for place in order)
            pays = [int(text) for text in texts if text.isdecimal()]
            if pays and pays[0] and pays == [pays[0] * coins for coins in range(1, FULL_COINS + 1)]:
                return {place: coins for coins, place in enumerate(order, 1)}
    raise OddsError(
        f"{table} has five columns of pays that are not for 1 to 5 coins. Head each with its coins."
    )


def _pay_columns(table: InputTable, hand: int, options: Options, note: TakeNote) -> Coins:
    rows = [row for row in table.sample() if hand_named(str(row.at(hand)))]
    widest = max((len(row.cells) for row in rows), default=0)
    headings = [*table.header, *[""] * (widest - len(table.header))]
    # In delimited text, a cell past the header is refused with its row.
    width = len(table.header if table.delimiter else headings)
    numbered = [n for n in range(width) if n != hand and any(_is_number(row.at(n)) for row in rows)]
    named = list(table.claim([Role("pay", "--multiplier-column", given=options.multiplier_column)]).values())
    places = named or [n for n in numbered if not _NO_PAYS.search(words_of(headings[n]))]
    coins = {place: _coins(headings[place]) for place in places}
    if len(places) == FULL_COINS and not any(headings[place] for place in places):
        coins = _by_position(places, rows, table)
    if not coins or (len(coins) > 1 and (None in coins.values() or len(set(coins.values())) < len(coins))):
        raise OddsError(
            f"{table} needs one column of pays, or columns headed by their coins, 1 to 5. Name the column with "
            "--multiplier-column, and put quotes around a hand or a number that has a comma."
        )
    for place in (place for place in numbered if place not in coins and not named):
        note(f"{table}: the column {headings[place][:40]!r} holds no pays, and is left out.")
    return coins


def _pay_rows(table: InputTable, hand: int, coins: Coins, note: TakeNote) -> list[Row]:
    def own_kind(row: Row) -> RowKind | None:
        # A pay that has slipped into the hand's cell is refused later.
        if hand_named(label := str(row.at(hand))) or hand_named(label.rstrip("0123456789 ;,")):
            return RowKind.DATA
        if all(row.at(place) == "" for place in coins):
            return RowKind.REMARK
        return RowKind.SUMMARY if _SUMMARY.search(words_of(label)) else None

    def is_the_loss(row: Row) -> bool:
        return names_no_win(str(row.at(hand))) and all(str(row.at(n)) in ("", "0", "0.0", "-") for n in coins)

    rows = [row for row in table.body(note, own_kind, max_rows=MAX_ROWS) if not is_the_loss(row)]
    if len(rows) > MAX_HANDS:
        raise OddsError(f"{table} lists {len(rows)} hands, and the limit is {MAX_HANDS}.")
    return rows


def _hands(table: InputTable, rows: Sequence[Row], column: int, options: Options) -> dict[Hand, Row]:
    names = [str(row.at(column)) for row in rows]
    has_natural = options.wild and any(map(says_natural, names))
    hands: dict[Hand, Row] = {}
    for name, row in zip(names, rows, strict=True):
        with at(table.place(row.number)):
            hand = parse_hand(name, options.wild)
            # Below a natural royal, a plain one is the wild one.
            if has_natural and hand.kind == "royal_flush" and not says_natural(name):
                hand = Hand("wild_royal_flush")
            if hand in hands:
                raise OddsError(f"{name[:60]!r} is the same hand as row {hands[hand].number}. Keep one.")
        hands[hand] = row
    return hands


def _stake_of(
    column: NumberColumn, coins: int | None, prizes: Collection[Prize], options: Options
) -> Fraction:
    """The coins that head the column, or else what the pays show: a machine's lowest pay returns the stake."""
    plain = [prize for prize in prizes if prize.is_bare and prize.number > 0]
    lowest = min((prize.number for prize in plain), default=Fraction(1))
    is_money = any(prize.is_money for prize in plain)
    if coins:
        if options.prizes_for not in (None, coins) or (is_money and lowest != coins):
            raise OddsError(f"{column} must hold the coins won for {coins} played, with no --prizes-for.")
        return Fraction(coins)
    if options.prizes_for:
        return options.prizes_for
    if lowest in (1, FULL_COINS, options.stake):
        return lowest
    shown = lowest if is_money or lowest > FULL_COINS else None
    return prize_stake(prizes, replace(options, stake=None), str(column), column.heading, (), shown).amount


def _pays(column: NumberColumn, coins: Coins, options: Options, note: TakeNote) -> _PayColumn:
    def parse(cell: Cell, read: ReadNumber) -> Prize:
        # Pays are whole coins, so 4,000 is no four.
        if not column.mark and isinstance(cell, str) and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", cell):
            cell = re.sub("[.,]", "", cell)
        return read_prize(cell, read)

    table, read = column.table, column.reader(parse)
    prizes = {row.number: read(row) for row in column.rows}
    says_to_one = any(SAYS_TO_ONE.search(words_of(text)) for n, text in enumerate(table.header) if n in coins)
    stake = _stake_of(column, coins[column.place], prizes.values(), options)
    if stake != 1 and len(coins) == 1:
        note(f"{table}: the pays are read as those for a stake of {decimal_text(stake)}.")
    basis = options.pays or ("to-one" if says_to_one else "for-one")
    # The stake that is given is that of the most coins.
    part = Fraction(coins[column.place] or 1, max(count or 1 for count in coins.values()))
    meter = options.meter(stake / part) / part
    nets = net_units(prizes, basis, stake, lambda row: table.place(row, column.place), note, meter)
    if lost := [number for number, net in nets.items() if net < -1]:
        place = table.place(lost[0], column.place)
        raise OddsError(f"{place}: a hand cannot lose more than the stake. Write 0.")
    return _PayColumn(
        {number: net + 1 for number, net in nets.items()},
        {number: prize.jackpot_share for number, prize in prizes.items() if prize.jackpot_share},
        options.jackpot_stake(stake),
        basis == "to-one",
    )


def _note_gaps(machine: Machine, table: InputTable, note: TakeNote) -> None:
    kinds = {hand.kind for hand in machine.hands}
    wild_kinds = {None: (), "joker": ("wild_royal_flush", "five_of_a_kind")}
    usual = [*_USUAL, *wild_kinds.get(machine.wild, ("four_deuces", "wild_royal_flush", "five_of_a_kind"))]
    if missing := [kind.replace("_", " ") for kind in usual if kind not in kinds]:
        note(
            f"{table} has no line for {', '.join(missing)}. Such a hand is paid as any lower one that it makes."
        )


def _read(path: Source, options: Options, note: TakeNote) -> tuple[Machine, Jackpot | None]:
    """The machine as it pays for the most coins, and its jackpot."""
    table, hand_column = _find_table(path, options)
    coins = _pay_columns(table, hand_column, options, note)
    table = table.using([hand_column, *coins], skipped=options.skip_rows)
    rows = _pay_rows(table, hand_column, coins, note)
    hands = _hands(table, rows, hand_column, options)
    machines, columns = {}, {}
    for place, column in number_columns(table, rows, coins, options.decimal_mark, note).items():
        columns[coins[place] or 1] = read = _pays(column, coins, options, note)
        by_hand = {hand: read.pays[row.number] for hand, row in hands.items()}
        machines[coins[place] or 1] = Machine.paying(by_hand, options.wild)
    most, fewest = max(machines), min(machines)
    machine = machines[most]
    _note_gaps(machine, table, note)
    if machines[fewest] != machine:
        note(
            f"{table}: the figures are for {most} coins. With {fewest}, the return is "
            f"{return_of(machines[fewest].bet('', '')):.4%}."
        )
    elif machine.lines.get("royal_flush") == 250:
        note(f"{table}: the royal flush pays 250, as for one coin. Five coins usually pay 800 for each.")
    read = columns[most]
    won = read.jackpot_shares
    shares = {hand.name: won[row.number] for hand, row in hands.items() if row.number in won}
    amount = options.jackpot or Fraction(0)
    return machine, Jackpot(shares, amount, read.stake, read.is_to_one) if shares else None


def read_machine(path: Source, options: Options, note: TakeNote) -> Machine:
    machine, jackpot = _read(path, options, note)
    if jackpot:
        note(meter_note(name_of(path), jackpot.amount, jackpot.stake))
    elif options.jackpot:
        raise OddsError(no_jackpot_in(name_of(path)))
    return machine


def _progressive(bet: Bet, machine: Machine, jackpot: Jackpot) -> Bet:
    def solve(meter: Fraction) -> Bet:
        moved = replace(jackpot, amount=meter * jackpot.stake)
        pays = (
            moved.payout(hand.name) if hand.name in jackpot.shares else pay
            for hand, pay in zip(machine.hands, machine.pays, strict=True)
        )
        return replace(machine, pays=tuple(pays)).bet(bet.bet_id, bet.name)

    name = bet.name + ("" if jackpot.amount else EMPTY)
    return replace(bet, name=name, jackpot=replace(jackpot, solve=solve))


def video_poker_game(path: Source, title: str, game: str, options: Options) -> OwnGame:
    notes: list[str] = []
    machine, jackpot = _read(path, options, notes.append)
    notes.append(f"{game}: the figures assume perfect play.")
    bet = machine.bet(f"{game}/best_play", f"{title}, best play")
    return OwnGame(title, (_progressive(bet, machine, jackpot) if jackpot else bet,), tuple(notes))
