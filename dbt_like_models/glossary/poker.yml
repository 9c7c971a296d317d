cards: How many cards are dealt, of which the best five count.
category: The category of the best five cards, from royal_flush to high_card.
category_rank: The category's place, from 1 (royal_flush) to 10 (high_card).
combinations: How many of the equally likely deals give this row's event.
hand: "A class of starting hand, higher rank first: AA (pair), AKs (suited) or AKo (offsuit)."
kind: "The kind of starting hand: pair, suited or offsuit."
high_rank: "The rank of the hand's higher card: A, K, Q, J, T or 9 to 2."
low_rank: The rank of the hand's lower card; for a pair, the same as high_rank.
combos: How many two-card combos the class has.
hand_order: The class's place in the order AA, AKs, AKo, AQs and so on to 22. For sorting; it is not strength.
combo: Two cards such as Ah9d; the higher rank first, and within a pair the order s, h, d, c.
first_card: The combo's first card, such as Ah.
second_card: The combo's second card, such as 9d.
combo_order: The combo's place when combos are listed class by class. For sorting only.
