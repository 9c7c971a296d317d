// The session calculator for any featured bet.

import { element } from "book/elements.js";
import { choiceField } from "book/fields.js";
import { Fraction, ONE } from "book/fraction.js";
import { SessionCalculator } from "book/session.js";

const FIRST_BET = "roulette/american/red";

book.widget("session_calculator", ({ element: root, rows, state }) => {
  const bets = new Map(rows.bets.map((bet) => [bet.bet_id, { ...bet, outcomes: [] }]));
  for (const { bet_id, net_units, probability } of rows.payouts) {
    bets.get(bet_id).outcomes.push({ multiplier: ONE.plus(Fraction.of(net_units)), chance: probability });
  }
  const firstBet = bets.get(FIRST_BET) ?? bets.get(rows.bets[0].bet_id);

  // The address holds only the bet. Choosing a game chooses its first bet, and the list of bets follows.
  const games = [...new Set(rows.bets.map((bet) => bet.game_label))];
  const gameOfBet = {
    get: () => (bets.get(state.get("bet")) ?? firstBet).game_label,
    set: (_, label) => state.set("bet", rows.bets.find((bet) => bet.game_label === label).bet_id),
  };
  const game = choiceField(gameOfBet, { label: "Game", options: new Map(games.map((label) => [label, label])) });
  const betFields = new Map(
    games.map((label) => {
      const options = new Map(rows.bets.filter((bet) => bet.game_label === label).map((bet) => [bet.bet_id, bet.bet_name]));
      return [label, choiceField(state, { key: "bet", label: "Bet", options, fallback: FIRST_BET })];
    }),
  );

  const session = new SessionCalculator(state, rows.house[0], { stake: "10", rounds: "60", payouts: "stated" });
  const choices = element("div", { className: "fields" }, game.element, element("div"));
  const left = rows.bets[0].featured - rows.bets.length;
  root.append(choices, element("div", { className: "fields" }, ...session.fields.map((field) => field.element)), session.element);
  if (left) root.append(element("p", { className: "note" }, `To keep this file small, ${book.format.number(left)} featured bets are left out. The command oddsdb session takes any bet.`));

  function update() {
    const bet = betFields.get(game.read());
    if (choices.lastChild !== bet.element) choices.lastChild.replaceWith(bet.element);
    session.update(bets.get(bet.read()), [bet]);
  }
  state.onChange(update);
  update();
});
