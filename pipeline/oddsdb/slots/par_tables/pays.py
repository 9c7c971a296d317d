"""Where a slot's return comes from: by source, and pay by pay."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from oddsdb.core.digits import percent
from oddsdb.equipment.own_game import Detail, Row
from oddsdb.slots.expectation import Hits
from oddsdb.slots.lanes.rule import BONUS, FROM_RIGHT, TRIGGER, Win
from oddsdb.slots.rules import Slot

BASE, FREE = "Base game", "Free spins"
_STACKINGS = {
    "multiply": "their multipliers are multiplied",
    "add": "their multipliers are added",
    "once": "the largest multiplier applies once",
}
_BOTH_WAYS = {
    "both": "Runs from the right are paid as well, and a run across all reels is paid once.",
    "best": "Runs from the right are paid too, but only the better of the two directions wins.",
}


@dataclass(frozen=True)
class Phase:
    """The paid spins or the free ones. `played` is how many of them there are for each paid spin."""

    hits: Hits
    played: Fraction
    is_free: bool

    @property
    def during(self) -> str:
        return "free spins" if self.is_free else "paid spins"

    def return_of(self, win: Win) -> Fraction:
        return self.played * self.hits.return_of(win)


def _has_boosting_wilds(slot: Slot) -> bool:
    return any(wild.multiplier > 1 for wild in slot.wilds.values())


def _times_column(slot: Slot) -> str | None:
    """The column that says how often a pay is paid, where a hit can be paid more than once."""
    if not slot.lines:
        return "ways"
    return "times_paid" if _has_boosting_wilds(slot) or slot.full_screen else None


def _pay_rows(phase: Phase, total: Fraction) -> Iterator[Row]:
    """A line pay's chance is that on one line."""
    slot, cycle = phase.hits.slot, phase.hits.cycle
    hits: Counter[tuple[str, str, int]] = Counter()
    won: Counter[tuple[str, str, int]] = Counter()
    for win, count in phase.hits.counts.items():
        hits[win.kind, win.name, win.length] += count
        won[win.kind, win.name, win.length] += count * win.steps
    times_column, run, lines = _times_column(slot), "line" if slot.lines else "ways", len(slot.lines) or 1
    for kind, pays, lanes in (
        (run, slot.pays, lines),
        (run + FROM_RIGHT, slot.pays if slot.both_ways else (), lines),
        ("line_anywhere", slot.pays_anywhere, lines),
        ("scatter", slot.scatters, 1),
    ):
        for pay in pays:
            for length in sorted(pay.prizes, reverse=True):
                key = (kind, pay.name, length)
                if length in pay.ends_at or (kind.endswith(FROM_RIGHT) and not hits[key]):
                    continue
                returned = Fraction(won[key], cycle * slot.stake) * phase.played
                in_line_bets = slot.line_bets if kind != "scatter" else None
                times = won[key] // (slot.steps(pay.prizes[length]) * slot.multiplier)
                yield {
                    "kind": kind.replace("_", " "),
                    "symbol": slot.spelled(pay.name),
                    "count": length,
                    "pay": pay.prizes[length] * (in_line_bets or 1),
                    "pay_unit": "line bet" if in_line_bets else "total bet",
                    "hits": hits[key],
                    **({times_column: times} if times_column else {}),
                    "probability": Fraction(hits[key], cycle * lanes),
                    "return": returned,
                    "return_share": returned / total if total else None,
                }


def _rule_sentences(slot: Slot, times: str) -> Iterator[str]:
    def listed(symbols: frozenset[str]) -> str:
        return ", ".join(map(slot.spelled, sorted(symbols)))

    for pay in (*slot.pays, *slot.pays_anywhere, *slot.scatters):
        name = slot.spelled(pay.name)
        if pay.name in slot.groups:
            yield f"The group {name} is any mix of {listed(pay.symbols)}."
        yield from (f"A count of {count} ends the pay of {name}." for count in pay.ends_at)
    paying = frozenset(symbol for pay in (*slot.pays, *slot.pays_anywhere) for symbol in pay.symbols)
    for name, wild in slot.wilds.items():
        roles = [f"stands in for {listed(wild.replaces & paying - {name}) or 'no paying symbol'}"]
        roles += [f"multiplies such a win by {wild.multiplier}"] if wild.multiplier > 1 else []
        roles += [f"counts as {listed(wild.counts_as)} anywhere in the window"] if wild.counts_as else []
        yield f"The symbol {slot.spelled(name)} {', and '.join(roles)}."
    if _has_boosting_wilds(slot):
        yield f"A win that wilds multiply counts that many times under {times}."
        yield f"Where several wilds stand in, {_STACKINGS[slot.stacking]}."
    if any(wild.expands for wild in slot.wilds.values()):
        yield "An expanding wild fills its reel, after scatters have been counted."
    if not slot.wilds_pay_as_symbols:
        yield "A run of wilds alone wins only their own pay."
    if slot.both_ways:
        yield _BOTH_WAYS[slot.both_ways]
    if slot.full_screen:
        yield f"A win that a full screen multiplies counts that many times under {times}."


def _share_sentence(slot: Slot, total: Fraction) -> str:
    """Every share in a slot's tables has this one denominator."""
    before = " before the max win" if slot.max_win else ""
    return f"Return share = return ÷ {percent(total)}, which is what all sources return{before}."


def pays_table(phase: Phase, total: Fraction) -> Detail:
    slot, cycle, rows = phase.hits.slot, phase.hits.cycle, list(_pay_rows(phase, total))
    times, lines = (_times_column(slot) or "hits").replace("_", " "), len(slot.lines)
    scaled_by = " × free spins per paid spin × multiplier" if phase.is_free else ""
    sentences = [f"Return = pay × {times} ÷ {cycle:,} combinations{scaled_by}."]
    if slot.line_bets:
        sentences.append(f"Divide a pay in line bets by {slot.line_bets:,} first.")
    sentences += [_share_sentence(slot, total), "Probability = hits ÷ combinations."]
    if lines > 1:
        sentences.append(
            f"A line pay's hits are summed over {lines} lines, so divide them by {lines} for that."
        )
    if not lines:
        sentences.append("Ways are summed over all hits, and a scatter counts as one.")
    returned = sum((phase.return_of(win) for win in phase.hits.counts if win.steps), Fraction(0))
    return Detail(
        f"{'Pays in free spins' if phase.is_free else 'Pays'}, over {cycle:,} combinations",
        rows,
        " ".join([*sentences, *_rule_sentences(slot, times)]),
        {"kind": "Total", "return": returned, "return_share": returned / total if total else None},
    )


def sources_table(phases: Sequence[Phase], total: Fraction, lost_to_cap: Fraction | None) -> Detail:
    slot = phases[0].hits.slot
    runs = "lines" if slot.lines else "ways"
    kinds = [runs]
    if any(phase.hits.slot.scatters for phase in phases):
        kinds.append("scatters")
    if slot.bonuses:
        kinds.append("bonuses")

    def row(source: str, of_phases: Sequence[Phase]) -> Row:
        by_kind = dict.fromkeys(kinds, Fraction(0))
        for phase in of_phases:
            for win in phase.hits.counts:
                if win.kind != TRIGGER:
                    kind = {BONUS: "bonuses", "scatter": "scatters"}.get(win.kind, runs)
                    by_kind[kind] += phase.return_of(win)
        whole = sum(by_kind.values())
        columns: Row = {f"{kind}_return": each for kind, each in by_kind.items()}
        return {
            "source": source,
            **columns,
            "return": whole,
            "return_share": whole / total if total else None,
        }

    rows = [row(FREE if phase.is_free else BASE, [phase]) for phase in phases]
    explanation = (
        f"For a paid spin. Each figure is the sum of the matching pays. {_share_sentence(slot, total)}"
    )
    if lost_to_cap is None:
        return Detail("Return by source", rows, explanation, row("Total", phases))
    rows += [
        row("Total before the max win", phases),
        {"source": "Cut off by the max win", "return": -lost_to_cap},
    ]
    after: Row = {"source": "Total after the max win", "return": total - lost_to_cap}
    return Detail("Return by source", rows, explanation, after)
