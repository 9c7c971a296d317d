"""Which column of a paytable holds what."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from oddsdb.core.errors import OddsError
from oddsdb.equipment.cards.draw_poker.hands import hand_named
from oddsdb.intake.tables.headers import Role, is_among, listed, words_of
from oddsdb.intake.tables.lookalikes import looks_like
from oddsdb.intake.tables.rows import Row
from oddsdb.intake.tables.table import InputTable
from oddsdb.intake.values.numbers import Cell, Mark, has_currency, marks_shown, read_number
from oddsdb.paytables.chance_cells import ONE_IN, is_colon_odds, is_odds, is_one_in_heading
from oddsdb.paytables.options import Basis, Options

FREQUENCY = listed("frequency, freq, häufigkeit, hit frequency, hit rate, trefferquote")
PROBABILITY = listed(
    "probability, probabilities, prob, p, chance, chances, likelihood, win chance, win probability, hit probability, "
    "percent, percentage, probability pct, probability percent, chance pct, chance percent, "
    "wahrscheinlichkeit, wahrsch, wkt, gewinnchance, gewinnwahrscheinlichkeit, trefferwahrscheinlichkeit, prozent"
)
WEIGHT = listed(
    "weight, weights, weighting, ways, combinations, combos, count, hits, stops, segments, tickets, quantity, "
    "gewicht, gewichte, gewichtung, anzahl, kombinationen, möglichkeiten, treffer, felder"
)
_PAY_WORDS = ("", "pay", "pays", "payout", "payoff", "odds")


def _ratios(word: str) -> list[str]:
    """Headings such as `to 1`, `Pays to one` and `Pay X to 1`."""
    return [" ".join(words) for words in product(_PAY_WORDS, ("", "x", "n"), [word], ("1", "one"))]


MULTIPLIER = _ratios("for") + listed(
    "multiplier, multipliers, mult, multi, payout multiplier, win multiplier, factor, decimal odds, "
    "multiplikator, faktor, gewinnfaktor, auszahlungsfaktor, gewinnmultiplikator, dezimalquote"
)
NET = _ratios("to") + listed(
    "net, net odds, net units, net win, net payout, profit, netto, nettogewinn, nettoquote, reingewinn"
)
# These may or may not include the stake. The second list is tried last, as it can also name an outcome or a chance.
PAYS = listed("pays, pay, payout, payouts, payoff, payout odds, award, auszahlung, zahlt, gewinnbetrag")
LOOSE_PAYS = listed("prize, prizes, win, winnings, odds, gewinn, quote, preis")
_PAYOUTS = [*MULTIPLIER, *NET, *PAYS, *LOOSE_PAYS]
OUTCOME = listed(
    "outcome, result, name, event, hand, symbol, symbols, combination, label, description, segment, tier, "
    "ergebnis, ereignis, ausgang, kombination, bezeichnung, beschreibung, gewinnklasse, feld"
)
BETS = listed(
    "bet, bet id, bet type, wager, game, risk, volatility, level, mode, paytable, wette, spiel, risiko, stufe"
)
PICKS = listed(
    "picks, pick, picked, spots, spot, numbers picked, numbers, tipps, getippt, zahlen, keno typ, typ"
)
BUCKET = listed("bucket, slot, bin, pocket, position, index, fach")
PEG_ROWS = listed("rows, lines, pins, pegs, reihen")
HITS = listed("hits, hit, catches, catch, caught, matches, match, matched, treffer, richtige")


# These count tickets too, but not those of the whole game.
_NOT_THE_WHOLE_GAME = re.compile(
    r"remain|left|claimed|paid|cashed|sold|available|verbleib|uebrig|\brest|offen"
)
# Fewer tickets than this in all would make a column of ranks or matches look like counts.
_FEWEST_TICKETS = 1_000
# Odds rounded to a whole number can be off by half.
_WIDEST_SPREAD = 2


@dataclass(frozen=True)
class Columns:
    """Places in the header. `basis` is None where the payouts' heading does not say if the stake is included."""

    # By role: the payout, and any of probability, weight, picks, hits, bucket and peg_rows.
    numbers: Mapping[str, int]
    bets: tuple[int, ...]
    outcome: int | None
    basis: Basis | None


def _payout_roles(options: Options) -> list[Role]:
    either = "--multiplier-column or --net-column"
    return [
        Role("payout", "--multiplier-column", MULTIPLIER, options.multiplier_column),
        Role("payout", "--net-column", NET, options.net_column),
        Role("payout", either, PAYS),
        Role("payout", either, LOOSE_PAYS),
    ]


def _chance_roles(options: Options) -> list[Role]:
    """The columns from which the chances follow. Naming one kind leaves the other out."""
    if options.keno:
        return [
            Role("picks", "--picks-column", PICKS, options.picks_column),
            Role("hits", "--hits-column", HITS, options.hits_column),
        ]
    if options.plinko:
        return [Role("bucket", headings=BUCKET), Role("peg_rows", headings=PEG_ROWS)]
    weight = Role("weight", "--weight-column", WEIGHT, options.weight_column)
    if options.weight_column:
        return [weight]
    chances = [
        Role("probability", "--probability-column", headings, options.probability_column)
        for headings in (PROBABILITY, FREQUENCY, ONE_IN)
    ]
    return chances if options.probability_column and not options.total_weight else [*chances, weight]


def _label_roles(options: Options) -> list[Role]:
    bets = (Role(f"bet {n}", "--bet-column", given=name) for n, name in enumerate(options.bet_columns, 1))
    return [*bets, Role("outcome", "--outcome-column", OUTCOME, options.outcome_column)]


def roles(options: Options) -> list[Role]:
    """All that mark a row as the header."""
    return [*_chance_roles(options), *_payout_roles(options), *_label_roles(options)]


def has_payouts(table: InputTable, options: Options) -> bool:
    return any(role.matches(table.header) for role in _payout_roles(options))


def _is_chance(cell: Cell) -> bool:
    return is_colon_odds(cell) or bool(re.fullmatch(r"0[.,][\d ]+|[\d., ]+%", str(cell)))


def _guessed_chances(table: InputTable) -> list[Role]:
    """A column of cells like `1 in 4` holds the chances, whatever its heading. Beside prizes, so may `Odds`."""
    guesses = [Role("probability", fits=is_one_in_heading), Role("probability", fits=bool, holds=is_odds)]
    if any(words_of(heading) != "odds" and is_among(heading, _PAYOUTS) for heading in table.header):
        guesses.append(
            Role("probability", fits=lambda text: "odds" in words_of(text).split(), holds=_is_chance)
        )
    return guesses


def _missing(table: InputTable, what: str, cure: str) -> OddsError:
    seen = ", ".join(repr(heading[:30]) for heading in table.header[:12])
    plain = OddsError(f"{table} has no column of {what} among {seen}. Name it with {cure}.")
    return looks_like(table, "paytable") or plain


def _require_chances(table: InputTable, found: Mapping[str, int], options: Options) -> None:
    """A table without them is often of a kind that needs none."""
    if "probability" in found or options.weight_column:
        return
    # A keno paytable's hits would otherwise pass for weights.
    has_weights = "weight" in found and not is_among(table.header[found["weight"]], HITS)
    if not has_weights and any(is_among(heading, PICKS) for heading in table.header):
        raise looks_like(table, "paytable") or OddsError(
            f"{table} has picks, like a keno paytable. Give its format, such as --keno 20/80, "
            "or name a --weight-column."
        )
    if "weight" in found:
        return
    if any(is_among(heading, ["bucket"]) for heading in table.header):
        raise OddsError(f"{table} has buckets and no chances, like a plinko table. Add --plinko.")
    hands = (hand_named(str(cell)) for row in table.first_rows for cell in row.cells[:10])
    if {"royal_flush", "full_house"} <= {hand.kind for hand in hands if hand}:
        raise OddsError(
            f"{table} has poker hands and no probabilities. If it is a video poker paytable, add --video-poker."
        )
    raise _missing(table, "probabilities or weights", "--probability-column or --weight-column")


def _basis(table: InputTable, heading: str, options: Options) -> Basis | None:
    basis = options.pays
    if options.multiplier_column or options.net_column:
        basis = "to-one" if options.net_column else "for-one"
    elif is_among(heading, [*MULTIPLIER, *NET]):
        basis = "for-one" if is_among(heading, MULTIPLIER) else "to-one"
    if options.pays and options.pays != basis:
        raise OddsError(
            f"{table}: the column {heading!r} is {basis}, but --pays says {options.pays}. "
            "Leave --pays out, and name the column with --multiplier-column or --net-column."
        )
    return basis


def _is_numbering(table: InputTable, place: int) -> bool:
    return all(str(row.at(place)).isdecimal() for row in table.body(lambda _: None, has_margin=True))


def find_columns(table: InputTable, options: Options, needs_picks: bool = True) -> Columns:
    is_listed = not (options.keno or options.plinko)
    guesses = _guessed_chances(table) if is_listed and not options.weight_column else []
    named = [role for role in _label_roles(options) if role.given]
    if options.outcome_column in options.bet_columns:
        # The outcomes then go by their payouts.
        named.pop()
    found = table.claim([*named, *_chance_roles(options), *guesses, *_payout_roles(options)])
    if is_listed:
        _require_chances(table, found, options)
    for name in ("picks", "hits") if needs_picks else ("hits",):
        if options.keno and name not in found:
            raise _missing(table, name, f"--{name}-column")
    if "payout" not in found:
        raise _missing(
            table, "payouts", "--multiplier-column (the stake included) or --net-column (without it)"
        )
    free = (n for n in range(len(table.header)) if n not in found.values())
    names = [n for n in free if is_among(table.header[n], [*OUTCOME, *LOOSE_PAYS])]
    likeliest = min(names, key=lambda n: not is_among(table.header[n], OUTCOME), default=None)
    outcome = found.pop("outcome", likeliest)
    bets = tuple(found.pop(role.name) for role in named if role.name != "outcome")
    if options.plinko and "bucket" not in found and outcome is not None and _is_numbering(table, outcome):
        found["bucket"], outcome = outcome, None
    return Columns(found, bets, outcome, _basis(table, table.header[found["payout"]], options))


def with_frequency_settled(
    table: InputTable, columns: Columns, rows: Sequence[Row], options: Options
) -> Columns:
    """A column headed Frequency holds weights if they are all whole numbers, and else chances."""
    numbers = dict(columns.numbers)
    if (place := numbers.pop("probability", None)) is None or options.probability_column:
        return columns
    heading, cells = table.header[place], (row.at(place) for row in rows if not row.is_summary)
    is_open = is_among(heading, FREQUENCY) and "%" not in heading and not is_one_in_heading(heading)
    if is_open and all(re.fullmatch(r"\d+|[1-9]\d{0,2}([,. ']\d{3})+", str(cell)) for cell in cells):
        return replace(columns, numbers={"weight": place} | numbers)
    return columns


def _counts(rows: Sequence[Row], place: int, mark: Mark | None) -> list[Fraction] | None:
    cells = [row.at(place) for row in rows]
    with suppress(OddsError):
        counts = [Fraction(read_number(cell, mark or ".")) for cell in cells]
        is_money = any(isinstance(cell, str) and has_currency(cell) for cell in cells[:20])
        if not is_money and all(count > 0 and count.denominator == 1 for count in counts):
            return counts
    return None


def ticket_counts(
    table: InputTable, columns: Columns, rows: Sequence[Row], chances: Sequence[Fraction], given: Mark | None
) -> list[Fraction] | None:
    """The counts that a lottery prints beside its odds: the spare column most nearly in proportion to them."""
    if columns.bets or len(rows) < 2 or not all(chances):
        return None
    fits = []
    for place, heading in enumerate(table.header):
        if place in columns.numbers.values() or _NOT_THE_WHOLE_GAME.search(words_of(heading)):
            continue
        shown = marks_shown(row.at(n) for row in rows for n in (place, *columns.numbers.values()))
        if counts := _counts(rows, place, given or (shown.pop() if len(shown) == 1 else None)):
            totals = [float(count / chance) for count, chance in zip(counts, chances, strict=True)]
            if min(totals) >= _FEWEST_TICKETS and max(totals) <= _WIDEST_SPREAD * min(totals):
                fits.append((max(totals) / min(totals), counts))
    return min(fits)[1] if fits else None
