// A calculator for any bet that wins one multiplier or loses: the game gives the chance and the multiplier,
// and this adds the reader's stake and rounds under the house's terms, as core/terms.py does.

import { element } from "book/elements.js";
import { Refusal, choiceField, parseDecimal, textField } from "book/fields.js";
import { chance as chanceText, number, percent } from "book/format.js";
import { Fraction, ONE } from "book/fraction.js";
import { noWin, roundsFor, someWin, winsAtLeast } from "book/session.js";
import { table } from "book/table.js";

const STAKE = { name: "stake", least: "0.00000001", most: 1e9, decimals: 8, example: "0.25" };
const ROUNDS = { name: "number of rounds", least: 1, most: 1e9, decimals: 0, example: "500" };
const CENTS = { decimals: 2, rounding: "down" };
const CAPS = { max_profit: "profit", max_payout: "payout", max_multiplier: "multiplier" };
const isSet = (term) => term !== null && term !== undefined;

function termsInWords(house) {
  const way = house.rounding === "nearest" ? "Rounded" : "Rounded down";
  const caps = Object.keys(CAPS).filter((cap) => isSet(house[cap]));
  return [
    isSet(house.decimals) ? `${way} to ${house.decimals} decimals` : "Not rounded",
    ...caps.map((cap) => `maximum ${CAPS[cap]} ${Fraction.of(house[cap]).toText(0)}`),
  ].join(", ");
}

/** The money that a win pays, the stake included: rounded, and then capped. */
function payout(house, stake, multiplier) {
  let amount = stake.times(multiplier);
  if (isSet(house.decimals)) {
    const halfCoin = Fraction.of(house.rounding === "nearest" ? `0.5e-${house.decimals}` : 0);
    amount = amount.plus(halfCoin).floorTo(house.decimals);
  }
  const caps = [
    isSet(house.max_profit) && stake.plus(Fraction.of(house.max_profit)),
    isSet(house.max_payout) && Fraction.of(house.max_payout),
    isSet(house.max_multiplier) && stake.times(Fraction.of(house.max_multiplier)),
  ];
  return caps.reduce((least, cap) => (cap && cap.isBelow(least) ? cap : least), amount);
}

function parseStake(text, house) {
  const stake = parseDecimal(text, STAKE);
  if (isSet(house.decimals) && !stake.fits(house.decimals)) {
    throw new Refusal(`The currency has ${house.decimals} decimals. Round the stake, or set Payouts to “Not rounded”.`);
  }
  if (payout(house, stake, ONE).isBelow(stake)) throw new Refusal("The stake is above the maximum payout. Lower it.");
  return stake;
}

/** The fewest wins that pay more than all the stakes. */
function winsToEndAhead(staked, paid) {
  return paid.top ? staked.over(paid).floorTo(0).toNumber() + 1 : Infinity;
}

function figures({ chance, multiplier }, house, stake, rounds) {
  const [p, count] = [chance.toNumber(), rounds.toNumber()];
  const paid = payout(house, stake, multiplier);
  const edge = ONE.minus(chance.times(paid).over(stake));
  const staked = stake.times(rounds);
  const row = (figure, value, format) => ({ figure, value, shown: format(value) });
  const edgeText = (value) => percent(value, 4);
  return [
    row("Chance of a win", p, chanceText),
    row("One win in", ONE.over(chance).toNumber(), (value) => number(value, 2)),
    row("Multiplier", multiplier.toNumber(), () => `×${multiplier.toText()}`),
    row("A win pays, with the stake", paid.toNumber(), () => paid.toText()),
    row("House edge of the bet", ONE.minus(chance.times(multiplier)).toNumber(), edgeText),
    row("House edge at this stake", edge.toNumber(), edgeText),
    row("Staked over all rounds", staked.toNumber(), () => staked.toText()),
    row("Expected loss over all rounds", staked.times(edge).toNumber(), number),
    row("Chance of no win at all", noWin(p, count), chanceText),
    row("Chance of at least one win", someWin(p, count), chanceText),
    row("Chance of ending ahead", winsAtLeast(winsToEndAhead(staked, paid), p, count), chanceText),
    row("Rounds for a 50% chance of a win", roundsFor(p, 0.5), number),
    row("Rounds for a 95% chance of a win", roundsFor(p, 0.95), number),
  ];
}

/** The results, with a sentence on them. The CSV also has what the reader put in. */
function answer(name, rows, fields) {
  const inputs = Object.fromEntries(fields.map((field) => [field.label, field.shown()]));
  const settings = Object.keys(inputs).map((label) => ({ field: label, title: label }));
  const columns = [
    { field: "figure", title: "Figure" },
    { field: "value", title: "Value", cell: (row) => row.shown },
  ];
  const [win, , , pays, , edge] = rows.map((row) => row.shown);
  return {
    sentence: `This wins ${win} of the time and then pays ${pays}, which is a house edge of ${edge}.`,
    results: table(columns, rows.map((row) => ({ ...row, ...inputs })), { name, settings }),
  };
}

/** The page's RTP, out of those in `rows`. Its `read()` gives a number. */
export function rtpField(state, rows) {
  const options = new Map(rows.map(({ rtp }) => [rtp, `${Fraction.of(rtp).times(new Fraction(100)).toText(0)}%`]));
  return choiceField(state, { key: "rtp", label: "RTP", options, fallback: 0.99 });
}

/** `price` takes the values of the game's own `fields`, and gives { chance, multiplier } as fractions. */
export function calculator({ element: root, rows, state }, { name, fields, price }) {
  const houses = { house: rows.house[0] ?? CENTS, exact: {} };
  const options = new Map(Object.entries(houses).map(([key, house]) => [key, termsInWords(house)]));
  const terms = choiceField(state, { key: "payouts", label: "Payouts", options });
  const house = () => houses[terms.read()];
  const session = [
    textField(state, { key: "stake", label: "Stake", fallback: "1", parse: (text) => parseStake(text, house()) }),
    textField(state, { key: "rounds", label: "Rounds", fallback: "100", parse: (text) => parseDecimal(text, ROUNDS) }),
  ];
  const all = [...fields, ...session, terms];
  const summary = element("p", { className: "verdict", role: "status" });
  const output = element("div", { className: "results" });
  root.append(element("div", { className: "fields" }, ...all.map((field) => field.element)), summary, output);

  function update() {
    const [chosen, [stake, rounds]] = [fields, session].map((some) => some.map((field) => field.read()));
    const paying = house();
    const { sentence, results } = [...chosen, stake, rounds].includes(undefined)
      ? { sentence: "Correct the marked field to see the figures.", results: "" }
      : answer(name, figures(price(...chosen), paying, stake, rounds), all);
    summary.textContent = sentence;
    output.replaceChildren(results);
  }
  state.onChange(update);
  update();
}
