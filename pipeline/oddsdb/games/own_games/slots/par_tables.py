"""The tables of a slot's PAR sheet. Every figure in them is counted exactly, whatever the bet's list lumps."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from oddsdb.equipment.own_game import Detail
from oddsdb.games.own_games.slots.combinations import Spin
from oddsdb.games.own_games.slots.free_spins import Moments, round_moments, spins_awarded
from oddsdb.games.own_games.slots.lumps import moments_of
from oddsdb.games.own_games.slots.rules import Reels, Slot

Row = dict[str, str | int | float | Fraction | None]

_SOURCES = {"line": "lines", "line_anywhere": "lines", "ways": "ways", "scatter": "scatters"}
_BASE, _FREE = "Base game", "Free spins"
_COMBINATIONS = "The product of the last row is the number of combinations."
_STACKINGS = {
    "multiply": "their multipliers are multiplied",
    "add": "their multipliers are added",
    "once": "the largest multiplier applies once",
}


def _times_column(slot: Slot) -> str | None:
    """The column that says how often a pay is paid, where a hit can be paid more than once."""
    if not slot.lines:
        return "ways"
    return "times_paid" if any(wild.multiplier > 1 for wild in slot.wilds.values()) else None


def _symbol_counts(reels: Reels) -> Iterator[Row]:
    """In virtual stops, where the stops are weighted."""
    counts: list[Counter[str]] = [Counter() for _ in reels]
    for counted, reel in zip(counts, reels, strict=True):
        for symbol, weight in zip(reel.symbols, reel.weights, strict=True):
            counted[symbol] += weight
    for symbol in sorted(set().union(*counts)):
        yield {"symbol": symbol} | {f"reel_{n}": counted[symbol] for n, counted in enumerate(counts, 1)}
    yield {"symbol": "All symbols"} | {f"reel_{n}": counted.total() for n, counted in enumerate(counts, 1)}


def _pay_rows(slot: Slot, spin: Spin, scale: Fraction, total: Fraction) -> Iterator[Row]:
    """`scale` turns the spin's own return into its part of the game's. A line pay's chance is that on one line."""
    hits: Counter[tuple[str, str, int]] = Counter()
    won: Counter[tuple[str, str, int]] = Counter()
    for win, count in spin.wins.items():
        hits[win.kind, win.name, win.length] += count
        won[win.kind, win.name, win.length] += count * win.steps
    times_column = _times_column(slot)
    for kind, pays, lanes in (
        ("line" if slot.lines else "ways", slot.pays, len(slot.lines) or 1),
        ("line_anywhere", slot.pays_anywhere, len(slot.lines)),
        ("scatter", slot.scatters, 1),
    ):
        for pay in pays:
            for length in sorted(pay.prizes, reverse=True):
                key = (kind, pay.name, length)
                part = Fraction(won[key], spin.cycle * slot.stake) * scale
                in_line_bets = slot.line_bets if kind != "scatter" else None
                step_pay = int(pay.prizes[length] * slot.stake)
                times = won[key] // step_pay if step_pay else hits[key]
                yield {
                    "kind": kind.replace("_", " "),
                    "symbol": pay.name,
                    "count": length,
                    "pay": pay.prizes[length] * (in_line_bets or 1),
                    "pay_unit": "line bet" if in_line_bets else "total bet",
                    "hits": hits[key],
                    **({times_column: times} if times_column else {}),
                    "probability": Fraction(hits[key], spin.cycle * lanes),
                    "return": part,
                    "return_share": part / total if total else None,
                }


def _pays(
    title: str, slot: Slot, spin: Spin, scale: Fraction, total: Fraction, scaled_by: str = ""
) -> Detail:
    times = (_times_column(slot) or "hits").replace("_", " ")
    lines = len(slot.lines)
    sentences = [f"Return = pay × {times} ÷ {spin.cycle:,} combinations{scaled_by}."]
    if slot.line_bets:
        sentences.append(f"Divide a pay in line bets by {slot.line_bets:,} first.")
    sentences.append("Probability = hits ÷ combinations.")
    if lines > 1:
        sentences.append(
            f"A line pay's hits are summed over {lines} lines, so divide them by {lines} for that."
        )
    if not lines:
        sentences.append("Ways are summed over all hits, and a scatter counts as one.")
    if any(wild.multiplier > 1 for wild in slot.wilds.values()):
        sentences.append(f"A win that wilds multiply counts that many times under {times}.")
        sentences.append(f"Where several wilds stand in, {_STACKINGS[slot.stacking]}.")
    if any(wild.expands for wild in slot.wilds.values()):
        sentences.append("An expanding wild fills its reel, after scatters have been counted.")
    returned = scale * sum(_own_returns(slot, spin).values())
    return Detail(
        f"{title}, over {spin.cycle:,} combinations",
        list(_pay_rows(slot, spin, scale, total)),
        " ".join(sentences),
        {"kind": "Total", "return": returned, "return_share": returned / total if total else None},
    )


def _triggers(spin: Spin, during: str) -> Iterator[Row]:
    for win, count in sorted(spin.wins.items()):
        if win.spins:
            yield {
                "during": during,
                "symbol": win.name,
                "count": win.length,
                "free_spins": win.spins,
                "hits": count,
                "probability": Fraction(count, spin.cycle),
            }


def _own_returns(slot: Slot, spin: Spin) -> dict[str, Fraction]:
    parts = {"lines" if slot.lines else "ways": Fraction(0)}
    if slot.scatters:
        parts["scatters"] = Fraction(0)
    for win, count in spin.wins.items():
        if win.steps:
            parts[_SOURCES[win.kind]] += Fraction(win.steps * count, spin.cycle * slot.stake)
    return parts


def _sources(sources: dict[str, dict[str, Fraction]], total: Fraction) -> Detail:
    def row(source: str, parts: dict[str, Fraction]) -> Row:
        whole = sum(parts.values(), Fraction(0))
        kinds: Row = {f"{kind}_return": part for kind, part in parts.items()}
        return {"source": source, **kinds, "return": whole, "return_share": whole / total if total else None}

    sums = {kind: sum((parts[kind] for parts in sources.values()), Fraction(0)) for kind in sources[_BASE]}
    explanation = "Each figure is the sum of the matching pays. The total is the return to player."
    return Detail(
        "Return by source", [row(*source) for source in sources.items()], explanation, row("Total", sums)
    )


def _variances(slot: Slot, paid: Spin, free: Spin, multiplier: int) -> Detail:
    def variance(moments: Moments) -> Fraction:
        return (moments.second - moments.first**2) / slot.stake**2

    wins: Counter[int] = Counter()
    awards: Counter[tuple[int, int]] = Counter()
    for (steps, spins), count in paid.results.items():
        wins[steps] += count
        awards[0, spins] += count
    base = variance(moments_of(wins, paid.cycle))
    feature, whole = (
        variance(round_moments(each, paid.cycle, free, multiplier)) for each in (awards, paid.results)
    )
    parts = {_BASE: base, _FREE: feature, "Twice their covariance": whole - base - feature}
    return Detail(
        "Variance by source",
        [{"source": source, "variance": part} for source, part in parts.items()],
        "For each paid spin, in total bets squared. The whole game's is the square of the standard deviation.",
        {"source": "Whole game", "variance": whole},
    )


def _free_spins(paid: Spin, played: Fraction, multiplier: int, returned: Fraction) -> Detail:
    trigger = Fraction(sum(paid.triggers.values()), paid.cycle)
    summary: Row = {
        "trigger_probability": trigger,
        "spins_per_trigger": played / trigger,
        "free_spins_per_paid_spin": played,
        "multiplier": multiplier,
        "total_bets_per_trigger": returned / trigger,
    }
    explanation = (
        "Free spins per paid spin = a ÷ (1 − b), where a and b sum free spins × probability over the triggers "
        "during paid spins and during free spins. Spins per trigger are that, and total bets per trigger are "
        "the free spins' return, divided by the trigger probability."
    )
    return Detail(_FREE, [summary], explanation)


def par_tables(slot: Slot, paid: Spin, free: Spin | None) -> tuple[Detail, ...]:
    sources, feature = {_BASE: _own_returns(slot, paid)}, slot.free_spins
    played = spins_awarded(paid) / (1 - spins_awarded(free)) if free else Fraction(0)
    scale = played * (feature.multiplier if feature else 1)
    if free:
        sources[_FREE] = {kind: scale * part for kind, part in _own_returns(slot, free).items()}
    total = sum((part for parts in sources.values() for part in parts.values()), Fraction(0))
    tables = [
        _sources(sources, total),
        _pays("Pays", slot, paid, Fraction(1), total),
        Detail("Symbols by reel", list(_symbol_counts(slot.reels)), _COMBINATIONS),
    ]
    if feature and free:
        triggers = [*_triggers(paid, "paid spins"), *_triggers(free, "free spins")]
        tables += [
            _free_spins(paid, played, feature.multiplier, sum(sources[_FREE].values(), Fraction(0))),
            Detail("Triggers", triggers, "Probability = hits ÷ the combinations of the reels in use."),
            _pays("Pays in free spins", slot, free, scale, total, " × free spins per paid spin × multiplier"),
            _variances(slot, paid, free, feature.multiplier),
        ]
        if feature.reels != slot.reels:
            tables.append(
                Detail("Symbols by reel in free spins", list(_symbol_counts(feature.reels)), _COMBINATIONS)
            )
    return tuple(table for table in tables if table.rows)
