// The session calculator: flat stakes on one bet until ruin, the goal or the last round. The figures are those of session_odds.

import { BalancesChart } from "book/balances.js";
import { element } from "book/elements.js";
import { Refusal, parseDecimal, textField } from "book/fields.js";
import { amount, chance, figureOf, howOften, number, words } from "book/format.js";
import { Fraction } from "book/fraction.js";
import { Lattice } from "book/lattice.js";
import { roundsInReach } from "book/reach.js";
import { table } from "book/table.js";
import { approximations, cashback, parseStake, payout, termsField } from "book/terms.js";
import { percentile, solve } from "book/walk.js";

const MONEY = { least: "0.00000001", most: 1e12, decimals: 8 };
const ROUNDS = { name: "number of rounds", least: 1, most: 1e9, decimals: 0, example: "500" };
// The limits of the command oddsdb session, to which a question that is too large is sent.
const MOST_STAKES = 1e9;
const MOST_COMMAND_ROUNDS = 1e7;
const RAISES = "This bet can lose more than one stake. The player is taken to make every raise, even one that the balance would not cover.";
// Below this, what the walk drops could show in a chance's digits.
const FAINTEST = 1e-12;
// Nothing is solved while keys follow each other faster than this.
const TYPING_MS = 150;
// The longest that the walk keeps the page from answering the reader.
const SLICE_MS = 25;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const chanceText = (value) => chance(value, 4, FAINTEST);
const averageText = (value) => number(value, Math.abs(value) >= 1 ? 2 : undefined);

function parseBalance(text, stake, name, example) {
  const balance = parseDecimal(text, { ...MONEY, name, example });
  if (stake?.times(Fraction.of(MOST_STAKES)).isBelow(balance)) throw new Refusal(`The ${name} can be at most ${number(MOST_STAKES)} stakes. Lower it, or leave it empty.`);
  return balance;
}

function parseBankroll(text, stake) {
  if (!text) return null;
  const bankroll = parseBalance(text, stake, "bankroll", "100");
  if (stake && bankroll.isBelow(stake)) throw new Refusal("The bankroll must cover one stake. Raise it, or leave it empty for unlimited money.");
  return bankroll;
}

function parseGoal(text, stake, bankroll) {
  if (!text) return null;
  const goal = parseBalance(text, stake, "goal", "150");
  if (bankroll && !bankroll.isBelow(goal)) throw new Refusal("The goal is a balance, so it must be above the bankroll. Raise it, or leave it empty.");
  return goal;
}

/** A table whose CSV also has what the reader put in these fields, both in its columns and in its name. */
export function tableWithInputs(fields) {
  const value = (text) => (/^[\d.,]+%?$/.test(text) ? Number(`${figureOf(text)}${text.endsWith("%") ? "e-2" : ""}`) : text);
  const inputs = Object.fromEntries(fields.map((field) => [field.label, value(field.shown())]));
  const suffix = fields.map((field) => field.shown()).join(", ");
  const settings = Object.keys(inputs).map((label) => ({ field: label, title: label }));
  return (columns, rows, name, more = []) =>
    table(columns, rows.map((row) => ({ ...row, ...inputs })), { name: `${name}: ${suffix}`, key: name, settings: [...settings, ...more] });
}

export const figure = (name, value, format) => ({ figure: name, value, shown: format(value) });
export const FIGURE_COLUMNS = [
  { field: "figure", title: "Figure" },
  { field: "value", title: "Value", cell: (row) => row.shown },
];

function figures({ bankroll, goal }, lattice, solved, method) {
  const result = (level) => percentile(Object.values(solved.endings), level) / lattice.scale;
  const named = (name) => (bankroll ? name : `${name}, with unlimited money`);
  return [
    bankroll && figure("Chance of ruin", solved.ruin, chanceText),
    goal && figure(named("Chance of reaching the goal"), solved.goal, chanceText),
    figure(named("Chance of ending ahead"), solved.ahead, chanceText),
    (bankroll || goal) && figure(named("Expected rounds played"), solved.expectedRounds, number),
    figure(named("Expected result"), solved.expectedResult, averageText),
    figure(named("5th percentile of the result"), result(0.05), amount),
    figure(named("Median result"), result(0.5), amount),
    figure(named("95th percentile of the result"), result(0.95), amount),
    figure("Method", method, words),
  ].filter(Boolean);
}

function sentence({ bankroll, goal }, solved) {
  const ends = [
    bankroll && `is ruined ${howOften(solved.ruin, FAINTEST)}`,
    goal && `reaches ${bankroll ? "the goal" : `a profit of ${goal.toText(0)}`} ${howOften(solved.goal, FAINTEST)}`,
  ].filter(Boolean);
  const ahead = `${ends.length ? `${ends.join(", ")} and ` : ""}ends ahead ${howOften(solved.ahead, FAINTEST)}`;
  const mean = solved.expectedResult;
  const average = mean ? `a ${mean < 0 ? "loss" : "gain"} of ${averageText(Math.abs(mean))}` : "neither a loss nor a gain";
  return `With ${bankroll ? `a bankroll of ${bankroll.toText(0)} in money` : "unlimited money"}, a player ${ahead}. The average is ${average}.`;
}

function tooLarge(bet, question, termOptions, inReach) {
  const options = ["bankroll", "stake", "goal"].filter((name) => question[name]).map((name) => `--${name} ${question[name].toText(0).replaceAll(",", "")}`);
  const id = /^[\w/.+-]+$/.test(bet.bet_id) ? bet.bet_id : `'${bet.bet_id.replaceAll("'", "'\\''")}'`;
  const rounds = Math.min(question.rounds, MOST_COMMAND_ROUNDS);
  const command = ["oddsdb session", id, ...options, `--rounds ${rounds}`, ...termOptions].join(" ");
  const cure = inReach ? `Ask for at most ${number(inReach)} ${inReach === 1 ? "round" : "rounds"}, or run ` : "Run ";
  const upTo = rounds < question.rounds ? `the command, which takes up to ${number(rounds)} rounds: ` : "";
  return [`This question is too large for the book. ${cure}${upTo}`, element("code", {}, command)];
}

export class SessionCalculator {
  #verdict = element("p", { className: "verdict", role: "status" });
  #progress = element("progress", { ariaLabel: "Rounds solved", value: 0 });
  #figures = element("div", { className: "figures" });
  #chart = new BalancesChart();
  #answer = element("div", { className: "answer", hidden: true }, this.#figures, this.#chart.element);
  #asked;

  /** `house` is the row of built terms, if there is one. The last argument is what those fields start with. */
  constructor(state, house, { stake, rounds, payouts }) {
    const field = (key, label, parse, more) => textField(state, { key, label, parse, inputMode: "decimal", ...more });
    this.terms = termsField(state, house, payouts);
    this.stake = field("stake", "Stake, in money", (text) => parseStake(text, this.terms.house()), { fallback: stake });
    this.bankroll = field("bankroll", "Bankroll, in money", (text) => parseBankroll(text, this.stake.read()), { fallback: "100", placeholder: "Unlimited" });
    this.rounds = field("rounds", "Rounds", (text) => parseDecimal(text, ROUNDS).toNumber(), { fallback: rounds });
    this.goal = field("goal", "Goal, in money", (text) => parseGoal(text, this.stake.read(), this.bankroll.read()), { placeholder: "None" });
    this.fields = [this.bankroll, this.stake, this.rounds, this.goal, this.terms];
    this.element = element("div", { className: "session" }, this.#verdict, this.#progress, this.#answer);
  }

  /** Answers for a bet, which is undefined while one of `betFields` is refused. A later call abandons this one.
   *  A bet has `bet_id`, `method` and `outcomes` of { multiplier, chance }, and may have `is_paid_in_parts` and `has_best_play`. */
  async update(bet, betFields) {
    const [bankroll, stake, rounds, goal] = this.fields.map((field) => field.read());
    const inputs = JSON.stringify([bet?.bet_id, ...[...betFields, ...this.fields].map((field) => field.shown())]);
    // The page's other selections change nothing here.
    if (inputs === this.#asked?.inputs) return;
    const asked = (this.#asked = { inputs });
    const isAbandoned = () => asked !== this.#asked;
    if ([bet, bankroll, stake, rounds, goal].includes(undefined)) return this.#decline("Correct the marked field to see the session.");

    const house = this.terms.house();
    const outcomes = bet.outcomes.map(({ multiplier, chance }) => ({ net: payout(house, stake, multiplier).plus(cashback(house, stake)).minus(stake), chance }));
    const question = { outcomes, bankroll, stake, rounds, goal };
    const lattice = outcomes.length && new Lattice(question);
    const inReach = lattice && roundsInReach(lattice);
    if (inReach < rounds) return this.#decline(...tooLarge(bet, question, this.terms.options(), inReach));

    this.element.ariaBusy = "true";
    this.#progress.value = 0;
    await pause(TYPING_MS);
    const solved = await this.#inSlices(solve(lattice), isAbandoned);
    if (isAbandoned()) return;

    const reasons = [...approximations(house, stake, bet), ...(lattice.mayNotCoverRaise ? [RAISES] : [])];
    const method = bet.method === "exact" && reasons.length ? "approximate" : bet.method;
    const withInputs = tableWithInputs([...betFields, ...this.fields]);
    const caveat = method === "exact" ? "" : ` These figures are ${method}.`;
    this.#verdict.textContent = sentence(question, solved) + caveat;
    this.#figures.replaceChildren(
      withInputs(FIGURE_COLUMNS, figures(question, lattice, solved, method), "Your session"),
      element("p", { className: "note" }, ["A result is the money won, so a loss is below zero.", bet.method_reason, ...reasons].join(" ")),
    );
    this.#answer.hidden = false;
    await pause();
    if (isAbandoned()) return;
    await this.#chart.show(lattice, solved.endings, withInputs);
    if (!isAbandoned()) this.element.ariaBusy = "false";
  }

  #decline(...why) {
    this.#verdict.replaceChildren(...why);
    this.#answer.hidden = true;
    this.element.ariaBusy = "false";
  }

  async #inSlices(solving, isAbandoned) {
    for (let since = performance.now(); !isAbandoned(); ) {
      const { done, value } = solving.next();
      if (done) return value;
      if (performance.now() - since < SLICE_MS) continue;
      this.#progress.value = value;
      await pause();
      since = performance.now();
    }
  }
}
