"""Mississippi Stud. The player antes one unit and gets two cards.

Before each of three more cards, the player folds or raises by one to three antes. All bets are paid by the five-card
hand: from a pair of jacks up they win, and a pair of sixes to tens pushes.
"""

from oddsdb.equipment.cards.stud import FOLD, StudRules, stud_game

FOLD_OR_RAISE = {FOLD: "fold", 1: "raise_1x", 2: "raise_2x", 3: "raise_3x"}
RULES = StudRules(
    choices={2: FOLD_OR_RAISE, 3: FOLD_OR_RAISE, 4: FOLD_OR_RAISE},
    pairs={"jacks_or_better": "JQKA", "sixes_to_tens": "6789T"},
)
IN_WORDS = (
    "One deck. After two, three and four cards the player folds or raises by one to three antes, whichever is best. "
    "The five-card hand pays on every bet. Figures are per ante."
)

GAME = stud_game("mississippi_stud", "Mississippi Stud", "Ante and raises", RULES, IN_WORDS)
