"""Poker: odds without a stake, so tables and no bets."""

from collections.abc import Iterator

from oddsdb.core.game import Game, Settings, Table
from oddsdb.core.stage import Inputs, Stage
from oddsdb.equipment.cards.deck import COMBOS, HANDS, RANKS, combo_name, hand_name, kind_of
from oddsdb.games.poker import decisions, push_fold


def _tables(settings: Settings) -> Iterator[Table]:
    from oddsdb.games.poker.frequencies import count_categories

    yield Table(
        "poker_categories",
        [
            {"cards": cards, "category": category, "category_rank": 10 - index, "combinations": count}
            for cards in (5, 6, 7)
            for index, (category, count) in enumerate(count_categories(cards).items())
        ],
    )
    yield Table(
        "poker_combos",
        [
            {
                "combo_order": index + 1,
                "combo": combo_name(combo),
                "hand_order": HANDS.index(hand_name(combo)) + 1,
                "hand": hand_name(combo),
                "kind": kind_of(combo),
                "high_rank": RANKS[combo[0] // 4],
                "low_rank": RANKS[combo[1] // 4],
            }
            for index, combo in enumerate(COMBOS)
        ],
    )


def _matchups(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.matchups import matchup_rows
    from oddsdb.games.poker.range_terms import spellings, terms

    yield Table("poker_showdowns", matchup_rows())
    yield Table(
        "poker_terms", [{"term": term, "combo_order": n + 1} for term, _, combos in terms() for n in combos]
    )
    yield Table(
        "poker_spellings", [{"spelling": text, "term": term[0]} for text, term in spellings().items()]
    )


def _flops(inputs: Inputs) -> Iterator[Table]:
    from oddsdb.games.poker.flops import flop_events, river_categories, textures

    yield Table("poker_flop_events", list(flop_events()))
    yield Table("poker_river_categories", list(river_categories()))
    yield Table("poker_flop_shapes", list(textures()))
    yield Table("poker_out_counts", [{"outs": outs} for outs in range(1, 22)])


GAME = Game(
    name="poker", summary="Poker: hand frequencies and starting hands", tables=_tables, family="cards"
)
STAGES = (
    Stage(
        name="matchups",
        summary="Poker: every heads-up matchup, and ranges",
        run=_matchups,
        needs=("poker",),
    ),
    Stage(name="flops", summary="Poker: flops, rivers and outs", run=_flops, needs=("poker",)),
    decisions.STAGE,
    push_fold.STAGE,
)
