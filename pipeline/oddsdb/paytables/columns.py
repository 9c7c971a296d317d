"""Which column of a paytable holds what."""

import re
from dataclasses import dataclass
from itertools import islice

from oddsdb.core.errors import OddsError
from oddsdb.intake.tables.headers import Role, words_of
from oddsdb.intake.tables.layout import Layout
from oddsdb.intake.tables.lookalikes import looks_like
from oddsdb.paytables.cells import is_odds
from oddsdb.paytables.options import Basis, Options
from oddsdb.paytables.pay_columns import lists_draw_hands


def _names(text: str) -> list[str]:
    return text.split(", ")


ONE_IN = _names("one in, 1 in, 1 in x, 1 in n, odds 1 in, chance 1 in, chances 1 in, eins in")
FREQUENCY = _names("frequency, freq, häufigkeit, hit frequency, hit rate, trefferquote")
PROBABILITY = _names(
    "probability, probabilities, prob, p, chance, chances, likelihood, win chance, win probability, hit probability, "
    "percent, percentage, probability pct, probability percent, chance pct, chance percent, "
    "wahrscheinlichkeit, wahrsch, wkt, gewinnchance, gewinnwahrscheinlichkeit, trefferwahrscheinlichkeit, prozent"
)
WEIGHT = _names(
    "weight, weights, weighting, ways, combinations, combos, count, hits, stops, segments, tickets, quantity, "
    "gewicht, gewichte, gewichtung, anzahl, kombinationen, möglichkeiten, treffer, felder"
)
MULTIPLIER = _names(
    "multiplier, multipliers, mult, multi, payout multiplier, win multiplier, factor, decimal odds, for one, for 1, "
    "pays for one, pays for 1, payout for one, payout for 1, "
    "multiplikator, faktor, gewinnfaktor, auszahlungsfaktor, gewinnmultiplikator, dezimalquote"
)
NET = _names(
    "net, net odds, net units, net win, net payout, profit, to one, to 1, pays to one, pays to 1, payout to one, "
    "payout to 1, odds to one, odds to 1, netto, nettogewinn, nettoquote, reingewinn"
)
# These may or may not include the stake. The second list is tried last, as it can also name an outcome or a chance.
PAYS = _names("pays, pay, payout, payouts, payoff, payout odds, award, auszahlung, zahlt, gewinnbetrag")
LOOSE_PAYS = _names("prize, prizes, win, winnings, odds, gewinn, quote, preis")
_PAYOUTS = [*MULTIPLIER, *NET, *PAYS, *LOOSE_PAYS]
OUTCOME = _names(
    "outcome, result, name, event, hand, symbol, symbols, combination, label, description, segment, tier, "
    "ergebnis, ereignis, ausgang, kombination, bezeichnung, beschreibung, gewinnklasse, feld"
)
BETS = _names("bet, bet id, bet type, wager, game, risk, level, mode, paytable, wette, spiel, risiko, stufe")
PICKS = _names(
    "picks, pick, picked, spots, spot, numbers picked, numbers, tipps, getippt, zahlen, keno typ, typ"
)
BUCKET = _names("bucket, slot, bin, pocket, position, index, fach")
PEG_ROWS = _names("rows, lines, pins, pegs, reihen")
HITS = _names("hits, hit, catches, catch, caught, matches, match, matched, treffer, richtige")


@dataclass(frozen=True)
class Columns:
    """Places in the header. `basis` is None where the payouts' heading does not say if the stake is included."""

    bets: tuple[int, ...]
    payout: int
    basis: Basis | None
    outcome: int | None = None
    probability: int | None = None
    weight: int | None = None
    picks: int | None = None
    hits: int | None = None
    bucket: int | None = None
    peg_rows: int | None = None

    @property
    def numbers(self) -> list[int]:
        places = (
            self.payout,
            self.probability,
            self.weight,
            self.picks,
            self.hits,
            self.bucket,
            self.peg_rows,
        )
        return [place for place in places if place is not None]


def roles(options: Options) -> dict[str, Role]:
    """In the order in which they claim a column, after those that the user named."""
    either = "--multiplier-column or --net-column"
    chances = {
        "probability": Role("probability", "--probability-column", PROBABILITY, options.probability_column),
        "weight": Role("weight", "--weight-column", WEIGHT, options.weight_column),
        "frequency": Role("probability", "--probability-column", FREQUENCY),
        "one_in": Role("probability", "--probability-column", ONE_IN),
    }
    keno = {
        "picks": Role("picks", "--picks-column", PICKS, options.picks_column),
        "hits": Role("hits", "--hits-column", HITS, options.hits_column),
    }
    plinko = {"bucket": Role("bucket", "", BUCKET), "peg_rows": Role("rows", "", PEG_ROWS)}
    found = {
        **{f"bet_{n}": Role("bet", "--bet-column", (), name) for n, name in enumerate(options.bet_columns)},
        **(keno if options.keno else plinko if options.plinko else chances),
        "multiplier": Role("multiplier", "--multiplier-column", MULTIPLIER, options.multiplier_column),
        "net": Role("net result", "--net-column", NET, options.net_column),
        "pays": Role("payout", either, PAYS),
        "loose_pays": Role("payout", either, LOOSE_PAYS),
        "outcome": Role("outcome", "--outcome-column", OUTCOME, options.outcome_column),
    }
    return dict(sorted(found.items(), key=lambda item: not item[1].given))


def _column_of_odds(layout: Layout, free: list[str]) -> int | None:
    """The one column that has "1 in" in its heading or in most cells. Beside a prize, odds of 1:4 count too."""
    rows = list(islice(layout.rows(), 10))
    has_other_payouts = any(
        words_of(name) != "odds" and Role("", "", _PAYOUTS).matches([name]) for name in free
    )

    def holds_odds(place: int) -> bool:
        heading, cells = words_of(free[place]), [row.at(place) for row in rows]
        is_ratio = has_other_payouts and "odds" in heading.split()
        like_odds = sum(
            is_odds(cell) or (is_ratio and str(cell).replace(" ", "").startswith("1:")) for cell in cells
        )
        return bool(re.search(r"\b(1|one|eins) in\b", heading)) or 2 * like_odds > len(rows)

    found = [place for place, name in enumerate(free) if name and holds_odds(place)]
    return found[0] if len(found) == 1 else None


def _is_numbering(layout: Layout, place: int) -> bool:
    return all(str(row.at(place)).isdecimal() for row in layout.rows())


def find_columns(layout: Layout, options: Options) -> Columns:
    wanted, free = roles(options), list(layout.header)
    named = {key: role.find(layout.header, layout) for key, role in wanted.items() if role.given}
    for place in named.values():
        free[place or 0] = ""

    def take(*keys: str) -> tuple[str | None, int | None]:
        """The first of these roles that has a column, and that column."""
        for key in sorted(keys, key=lambda key: key not in named):
            if (place := named[key] if key in named else wanted[key].find(free, layout)) is not None:
                free[place] = ""
                return key, place
        return None, None

    def missing(what: str, cure: str) -> OddsError:
        seen = ", ".join(repr(heading[:30]) for heading in layout.header[:12])
        plain = OddsError(f"{layout} has no column of {what} among {seen}. Name it with {cure}.")
        return looks_like(layout, "paytable") or plain

    places: dict[str, int | None]
    if options.keno:
        places = {key: take(key)[1] for key in ("picks", "hits")}
        for key in (key for key, place in places.items() if place is None):
            raise missing(key, f"--{key}-column")
    elif options.plinko:
        places = {key: take(key)[1] for key in ("bucket", "peg_rows")}
    else:
        places = {
            "probability": None if "weight" in named else take("probability", "frequency", "one_in")[1],
            "weight": None if "probability" in named and not options.total_weight else take("weight")[1],
        }
        if places["probability"] is None and "weight" not in named:
            places["probability"] = _column_of_odds(layout, free)
            if places["probability"] is not None:
                free[places["probability"]] = ""
        # Its hits would otherwise pass for weights.
        weight, has_picks = places["weight"], Role("picks", "", PICKS).matches(free)
        has_no_weight = weight is None or Role("hits", "", HITS).matches([layout.header[weight]])
        if has_picks and has_no_weight and "weight" not in named and places["probability"] is None:
            raise looks_like(layout, "paytable") or OddsError(
                f"{layout} has picks, like a keno paytable. Give its format, such as --keno 20/80, "
                "or name a --weight-column."
            )
        if set(places.values()) == {None} and Role("", "", BUCKET[:1]).matches(free):
            raise OddsError(f"{layout} has buckets and no chances, like a plinko table. Add --plinko.")
        if set(places.values()) == {None} and lists_draw_hands(layout):
            raise OddsError(
                f"{layout} has poker hands and no probabilities. If it is a video poker paytable, add --video-poker."
            )
        if set(places.values()) == {None}:
            raise missing("probabilities or weights", "--probability-column or --weight-column")
    kind, payout = take("multiplier", "net", "pays", "loose_pays")
    if payout is None:
        raise missing("payouts", "--multiplier-column (the stake included) or --net-column (without it)")
    basis: Basis | None = "for-one" if kind == "multiplier" else "to-one" if kind == "net" else options.pays
    if options.pays and options.pays != basis:
        raise OddsError(
            f"{layout}: the column {layout.header[payout]!r} is {basis}, but --pays says {options.pays}. "
            "Leave --pays out, and name the column with --multiplier-column or --net-column."
        )
    labels = wanted["outcome"].matches(free) or wanted["loose_pays"].matches(free)
    bets = tuple(named[f"bet_{n}"] or 0 for n in range(len(options.bet_columns)))
    outcome = named.get("outcome", labels[0] if labels else None)
    if options.plinko and places["bucket"] is None and outcome is not None and _is_numbering(layout, outcome):
        places["bucket"], outcome = outcome, None
    return Columns(bets, payout, basis, outcome, **places)
