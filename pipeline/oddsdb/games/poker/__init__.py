"""Poker: odds without a stake, so tables and no bets."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from oddsdb.core.game import Game, Settings, Table
from oddsdb.core.stage import Inputs, Section, Stage
from oddsdb.equipment.cards.deck import COMBOS, HANDS, Combo, combo_name, hand_columns, hand_name
from oddsdb.equipment.packaged import packaged


def _combo_row(order: int, combo: Combo) -> dict[str, int | str]:
    hand_order = HANDS.index(hand_name(combo)) + 1
    return {"combo_order": order, "combo": combo_name(combo), "hand_order": hand_order, **hand_columns(combo)}


def _tables(settings: Settings) -> Iterator[Table]:
    from oddsdb.equipment.cards.frequencies import frequency_rows

    yield Table("poker_categories", frequency_rows())
    yield Table("poker_combos", [_combo_row(order, combo) for order, combo in enumerate(COMBOS, 1)])


def _matchups(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.matchups import matchup_rows
    from oddsdb.games.poker.ranges import spellings, terms

    yield Table("poker_showdowns", matchup_rows())
    members = [{"term": term, "combo_order": n + 1} for term, _, combos in terms() for n in combos]
    yield Table("poker_terms", members)
    yield Table(
        "poker_spellings", [{"spelling": text, "term": term} for text, (term, *_) in spellings().items()]
    )


def _three_way(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.three_way import three_way_rows

    return (Table("poker_three_way_showdowns", rows) for rows in three_way_rows())


def _flops(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.flops import flop_events, made_categories, textures

    yield Table("poker_flop_events", list(flop_events()))
    yield Table("poker_turn_categories", list(made_categories(board_cards=4)))
    yield Table("poker_river_categories", list(made_categories(board_cards=5)))
    yield Table("poker_flop_shapes", list(textures()))
    yield Table("poker_out_counts", [{"outs": outs} for outs in range(1, 22)])


def _multiway(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.multiway.stage import equity_rows

    yield Table("poker_multiway_shares", list(equity_rows()))


def _omaha(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.omaha.stage import tables

    return tables()


def _numbers(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


def _grid(name: str, **axes: Sequence[Fraction | int]) -> Table:
    return Table(name, [dict(zip(axes, point, strict=True)) for point in product(*axes.values())])


def _decisions(inputs: Inputs) -> Iterator[Table]:
    """The inputs of the lookup sheets and solved games. The formulas are SQL macros."""
    bets = _numbers("1/10 1/5 1/4 1/3 2/5 1/2 3/5 2/3 3/4 1 5/4 3/2 2 3 5")
    win_rates = _numbers("-5 -2 0 1 2 2.5 3 4 5 7.5 10 15 20")
    std_devs = _numbers("60 80 100 120 150")
    yield _grid("decision_bets", bet=bets)
    yield _grid("decision_draws", outs=range(1, 22), bet=bets)
    yield _grid(
        "decision_samples",
        win_rate=win_rates,
        deviation=std_devs,
        hands=(1_000, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 500_000, 1_000_000),
    )
    yield _grid(
        "decision_risks",
        win_rate=[rate for rate in win_rates if rate > 0],
        deviation=std_devs,
        risk=_numbers("0.001 0.005 0.01 0.02 0.05 0.1 0.25"),
    )
    yield _grid(
        "decision_wagers",
        chance=sorted([Fraction(n, 20) for n in range(1, 20)] + _numbers("0.51 0.52 0.53")),
        odds=_numbers("0.5 1 1.5 2 3 4 5 10"),
    )
    yield _grid("decision_pots", pot=_numbers("0.5 1 1.5 2 2.5 3 4 5 6 7 8 9 10 15 20"))


def _push_fold(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.push_fold import tables

    return tables(inputs.table("poker_showdowns"))


def _short_deck(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.short_deck import tables

    return tables(inputs.settings["trips_beat_straight"])


SHORT_DECK_STAGE = Stage(
    "short_deck",
    "Poker: short deck's hand frequencies and starting hands",
    _short_deck,
    Section("short_deck", packaged("short_deck")),
)
GAME = Game(
    name="poker",
    summary="Poker: hand frequencies and starting hands",
    tables=_tables,
    family="cards",
    synonyms=("Texas hold'em", "Texas holdem"),
)
STAGES = (
    Stage("matchups", "Poker: every heads-up matchup, and ranges", _matchups, needs=("poker",)),
    Stage("flops", "Poker: flops, turns, rivers and outs", _flops, needs=("poker",)),
    Stage("multiway", "Poker: equity against up to eight random hands", _multiway, needs=("poker",)),
    Stage("three_way", "Poker: every three starting hands all-in", _three_way, on_request=True),
    SHORT_DECK_STAGE,
    Stage("omaha", "Poker: Omaha hand frequencies and starting hands", _omaha, on_request=True),
    Stage("decisions", "Poker: prices, bankrolls and solved games", _decisions),
    Stage("push_fold", "Poker: heads-up push or fold, at equilibrium", _push_fold, needs=("matchups",)),
)
