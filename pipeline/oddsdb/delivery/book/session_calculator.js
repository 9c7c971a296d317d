// The session calculator for any featured bet, and for the house's games at their own stakes and terms.

import { element } from "book/elements.js";
import { choiceField } from "book/fields.js";
import { Fraction, ONE } from "book/fraction.js";
import { SessionCalculator } from "book/session.js";

const FIRST_BET = "roulette/american/red";

/** By their keys in the address. The house's come first, each with its `offer`. The key of any other is its id. */
function choicesOf(rows) {
  const bets = new Map(rows.bets.map((bet) => [bet.bet_id, { ...bet, outcomes: [] }]));
  for (const { bet_id, net_units, probability } of rows.payouts) {
    bets.get(bet_id).outcomes.push({ multiplier: ONE.plus(Fraction.of(net_units)), chance: probability });
  }
  const offered = rows.offers.map((offer) => [`${offer.name}:${offer.bet_id}`, { ...bets.get(offer.bet_id), game_label: `${offer.name} (your house)`, offer }]);
  return new Map([...offered, ...bets]);
}

book.widget("session_calculator", ({ element: root, rows, state }) => {
  const bets = choicesOf(rows);
  const firstKey = bets.has(FIRST_BET) && !rows.offers.length ? FIRST_BET : [...bets.keys()][0];
  const keysOf = (label) => [...bets.keys()].filter((key) => bets.get(key).game_label === label);

  // The address holds only the bet. Choosing a game chooses its first bet, and the list of bets follows.
  const games = [...new Set([...bets.values()].map((bet) => bet.game_label))];
  const gameOfBet = {
    get: () => (bets.get(state.get("bet")) ?? bets.get(firstKey)).game_label,
    set: (_, label) => state.set("bet", keysOf(label)[0]),
  };
  const game = choiceField(gameOfBet, { label: "Game", options: new Map(games.map((label) => [label, label])) });
  const betFields = new Map(
    games.map((label) => {
      const options = new Map(keysOf(label).map((key) => [key, bets.get(key).bet_name]));
      return [label, choiceField(state, { key: "bet", label: "Bet", options, fallback: firstKey })];
    }),
  );

  // Each of the house's games has a calculator with its stake and terms. All other bets share one.
  const sessions = new Map();
  function sessionFor(offer) {
    if (!sessions.has(offer?.name)) {
      const stake = offer ? Fraction.of(offer.stake ?? 1).toText(0) : "10";
      const session = new SessionCalculator(state, offer ?? rows.house[0], { stake, rounds: "60", payouts: "stated" });
      const fields = element("div", { className: "fields" }, ...session.fields.map((field) => field.element));
      sessions.set(offer?.name, { session, shown: element("div", {}, fields, session.element) });
    }
    return sessions.get(offer?.name);
  }

  const choices = element("div", { className: "fields" }, game.element, element("div"));
  const calculator = element("div", {}, element("div"));
  const left = rows.bets[0].featured - rows.bets.length;
  const rules = element("p", { className: "rules" });
  root.append(choices, rules, calculator);
  if (left) root.append(element("p", { className: "note" }, `To keep this file small, ${book.format.number(left)} featured bets are left out. The command oddsdb session takes any bet.`));

  function update() {
    const field = betFields.get(game.read());
    const bet = bets.get(field.read());
    const { session, shown } = sessionFor(bet.offer);
    if (choices.lastChild !== field.element) choices.lastChild.replaceWith(field.element);
    if (calculator.lastChild !== shown) calculator.lastChild.replaceWith(shown);
    rules.replaceChildren(...(bet.bet_rules ? [element("b", {}, "Rules:"), ` ${bet.bet_rules}`] : []));
    session.update(bet, [field]);
  }
  state.onChange(update);
  update();
});
