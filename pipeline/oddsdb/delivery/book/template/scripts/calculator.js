// A calculator for any bet that wins one multiplier or loses. The game gives the chance and the multiplier, and this
// adds the bet's price at the reader's stake, the wait for a win, and the session calculator.

import { element } from "book/elements.js";
import { choiceField } from "book/fields.js";
import { chance as chanceText, howOften, number, percent } from "book/format.js";
import { Fraction, ONE, ZERO } from "book/fraction.js";
import { FIGURE_COLUMNS, SessionCalculator, figure, tableWithInputs } from "book/session.js";
import { cashback, payout } from "book/terms.js";
import { neitherEnd } from "book/walk.js";

/** The fewest rounds that hold a win with this chance. The last factor keeps float noise from adding a round. */
function roundsFor(p, chance) {
  return Math.ceil((Math.log1p(-chance) / Math.log1p(-p)) * (1 - 1e-13));
}

const afterCashback = (house) => (house.cashback ? ", after cashback" : "");

function figures({ chance, multiplier }, house, stake, rounds) {
  const p = chance.toNumber();
  const paid = payout(house, stake, multiplier);
  const edge = ONE.minus(chance.times(paid).plus(cashback(house, stake)).over(stake));
  const staked = stake.times(new Fraction(rounds));
  const logOfNoWin = rounds * Math.log1p(-p);
  const edgeText = (value) => percent(value, 4);
  const unlimited = (name, value, format) => figure(`${name}, with unlimited money`, value, format);
  return [
    figure("Chance of a win", p, chanceText),
    figure("One win in", ONE.over(chance).toNumber(), (value) => number(value, 2)),
    figure("Multiplier", multiplier.toNumber(), () => `×${multiplier.toText()}`),
    figure("A win pays, with the stake", paid.toNumber(), () => paid.toText()),
    figure("House edge of the bet", ONE.minus(chance.times(multiplier)).toNumber(), edgeText),
    figure(`House edge at this stake${afterCashback(house)}`, edge.toNumber(), edgeText),
    unlimited("Staked over all rounds", staked.toNumber(), () => staked.toText()),
    unlimited("Expected loss over all rounds", staked.times(edge).toNumber(), number),
    unlimited("Chance of no win at all", neitherEnd(Math.exp(logOfNoWin)), chanceText),
    unlimited("Chance of at least one win", neitherEnd(-Math.expm1(logOfNoWin)), chanceText),
    unlimited("Rounds for a 50% chance of a win", roundsFor(p, 0.5), number),
    unlimited("Rounds for a 95% chance of a win", roundsFor(p, 0.95), number),
  ];
}

function sessionBet({ bet_id, chance, multiplier }) {
  const outcomes = [
    { multiplier, chance: chance.toNumber() },
    { multiplier: ZERO, chance: ONE.minus(chance).toNumber() },
  ];
  return { bet_id, method: "exact", outcomes };
}

/** The page's RTP, out of those in `rows`. Its `read()` gives a number. */
export function rtpField(state, rows) {
  const options = new Map(rows.map(({ rtp }) => [rtp, `${Fraction.of(rtp).times(new Fraction(100)).toText(0)}%`]));
  return choiceField(state, { key: "rtp", label: "RTP", options, fallback: 0.99 });
}

/** `price` takes the values of the game's own `fields`, and gives `bet_id`, and `chance` and `multiplier` as fractions.
 *  Returns a function that gives the bet's price in a sentence, or nothing while a field is refused. */
export function calculator({ element: root, rows, state }, { name, fields, price }) {
  const session = new SessionCalculator(state, rows.house[0], { stake: "1", rounds: "100" });
  const summary = element("p", { className: "verdict", role: "status" });
  const output = element("div", { className: "results" });
  const row = (some) => element("div", { className: "fields" }, ...some.map((field) => field.element));
  root.append(row(fields), row(session.fields), summary, session.element, output);

  function update() {
    const chosen = fields.map((field) => field.read());
    const priced = chosen.includes(undefined) ? undefined : price(...chosen);
    session.update(priced && sessionBet(priced), fields);
    const [stake, rounds] = [session.stake.read(), session.rounds.read()];
    summary.hidden = !(priced && stake && rounds);
    if (summary.hidden) return output.replaceChildren();
    const found = figures(priced, session.terms.house(), stake, rounds);
    const [, , , pays, , edge] = found.map(({ shown }) => shown);
    summary.textContent = `This wins ${howOften(priced.chance.toNumber())} and then pays ${pays}, which is a house edge of ${edge}${afterCashback(session.terms.house())}.`;
    output.replaceChildren(tableWithInputs([...fields, session.stake, session.rounds, session.terms])(FIGURE_COLUMNS, found, name));
  }
  state.onChange(update);
  update();
  return () => (summary.hidden ? "" : summary.textContent);
}
