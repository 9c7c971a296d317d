// The list of featured bets. One of them may be open, on its metrics, outcomes and risk.

import { element } from "book/elements.js";
import { choiceField, textField } from "book/fields.js";
import { chance, number, percent, words } from "book/format.js";
import { table } from "book/table.js";

const ALL_GAMES = "All games";
const multiplier = (value) => `×${number(value)}`;
const column = (field, title, format) => ({ field, title, format });

// The rows have this field only where the house's cap cuts some payout.
const CUT = column("cut_by_cap", "Cut by the cap", (stakes) => stakes ?? "");
const cutIn = (rows) => (rows.some((row) => row.cut_by_cap) ? [CUT] : []);
const METRICS = [
  column("house_edge", "House edge", (value) => percent(value, 4)),
  column("return_to_player", "Return to player", (value) => percent(value, 4)),
  column("win_probability", "Win chance", chance),
  column("hit_probability", "Chance of any payout", chance),
  column("std_dev", "Standard deviation, in stakes", number),
  column("top_payout_multiplier", "Top payout, with the stake", multiplier),
  CUT,
  column("top_payout_probability", "Chance of the top payout", chance),
  column("method", "Method", words),
];
const OUTCOMES = [
  column("outcome", "Outcome", (name) => words(name.replaceAll("_", " "))),
  column("net_units", "Profit, in stakes", number),
  column("probability", "Chance", chance),
];
const RUIN = [
  column("bankroll_units", "Bankroll, in stakes"),
  column("goal_units", "Goal, in stakes"),
  column("ruin_probability", "Chance of ruin", chance),
  column("expected_rounds", "Average rounds"),
  column("method", "Method"),
];
const SESSIONS = [
  column("rounds", "Rounds"),
  column("expected_loss_units", "Expected loss, in stakes"),
  column("ahead_probability", "Ends ahead", chance),
  column("method", "Method"),
];

/** So that "hilo", "dont pass" and "x2" find "Hi-lo", "don't pass" and "×2". */
const plain = (text) => text.toLowerCase().replaceAll("×", "x").replaceAll("_", " ").replace(/['’,-]/g, "");

/** Every word must occur. One of digits must stand whole, so that 7 does not find 97%. */
function matching(bets, search) {
  const terms = plain(search).split(/\s+/).filter(Boolean);
  const has = (text, term) => (/^\d+$/.test(term) ? new RegExp(`(?<![\\d.])${term}(?!\\d)`).test(text) : text.includes(term));
  const textOf = (bet) => plain(`${bet.bet_name} ${bet.game_label} ${search.includes("/") ? bet.bet_id : ""}`);
  return bets.filter((bet) => terms.every((term) => has(textOf(bet), term)));
}

function details(bet, rows, close) {
  const own = (all) => all.filter((row) => row.bet_id === bet.bet_id);
  const part = (title, columns, some, note) =>
    some.length
      ? [element("h4", {}, title), element("p", { className: "note" }, note), table(columns, some, { name: `${bet.bet_name}: ${title}` })]
      : [];
  const pair = (title, text) => element("div", {}, element("dt", {}, title), element("dd", {}, text));
  const outcomes = own(rows.outcomes);
  const cut = outcomes[0]?.outcomes > outcomes.length ? `The ${outcomes.length} likeliest of ${number(outcomes[0].outcomes)}.` : "";
  return [
    element("div", { className: "heading" }, element("h3", { tabIndex: -1 }, bet.bet_name), element("button", { onclick: close }, "Close")),
    element(
      "dl",
      {},
      ...own(rows.payouts).map((row) => pair("Pays", row.payout_label)),
      ...METRICS.filter(({ field }) => (bet[field] ?? null) !== null).map(({ field, title, format }) => pair(title, format(bet[field]))),
    ),
    element("p", {}, element("a", { href: `#session?${new URLSearchParams({ bet: bet.bet_id })}` }, "Work out a session with your own bankroll")),
    ...part("Outcomes", [...OUTCOMES, ...cutIn(outcomes)], outcomes, cut),
    ...part("Risk of ruin", RUIN, own(rows.ruin), "Flat stakes until the goal is reached or the bankroll is gone."),
    ...part("Sessions with unlimited money", SESSIONS, own(rows.sessions), "Flat stakes, with every round played whatever has been lost."),
  ];
}

book.widget("bet_list", ({ element: root, rows, state }) => {
  const games = [ALL_GAMES, ...new Set(rows.bets.map((bet) => bet.game_label).sort())];
  const search = textField(state, { key: "search", label: "Search", type: "search", placeholder: "Such as craps pass", size: 30 });
  const game = choiceField(state, { key: "game_label", label: "Game", options: new Map(games.map((name) => [name, name])) });
  const count = element("p", { className: "note", role: "status" });
  const panel = element("div", { className: "open-bet", role: "region", ariaLabel: "The open bet", hidden: true });
  const list = element("div", { className: "bets" });
  root.append(element("div", { className: "fields" }, search.element, game.element), panel, count, list);

  const order = { field: "house_edge", direction: 1 };
  const shown = {};
  let opener;

  function open(bet, button) {
    opener = button;
    state.set("bet", bet.bet_id);
    panel.querySelector("h3").focus();
  }

  function close() {
    state.set("bet", null);
    (opener?.isConnected ? opener : search.element.querySelector("input")).focus();
  }

  const link = (bet) => element("button", { className: "link", onclick: (event) => open(bet, event.target) }, bet.bet_name);
  const columns = [
    { field: "bet_name", title: "Bet", cell: link },
    column("house_edge", "House edge", percent),
    column("win_probability", "Win chance", chance),
    column("std_dev", "Standard deviation", (value) => number(value, 2)),
    column("top_payout_multiplier", "Top payout", multiplier),
    ...cutIn(rows.bets),
    column("method", "Method"),
  ];

  function showList() {
    const [text, label] = [search.read(), game.read()];
    if (text === shown.text && label === shown.label) return;
    Object.assign(shown, { text, label });
    const found = matching(rows.bets.filter((bet) => label === ALL_GAMES || bet.game_label === label), text);
    const left = rows.bets[0].featured - rows.bets.length;
    count.textContent =
      (found.length ? `${number(found.length)} of ${number(rows.bets.length)} featured bets.` : "No featured bet matches. Try fewer words, or all games.") +
      (left ? ` To keep this file small, ${number(left)} more are left out.` : "");
    list.replaceChildren(found.length ? table(columns, found, { name: "Featured bets", order }) : "");
  }

  function showBet() {
    const id = state.get("bet");
    const bet = rows.bets.find((each) => each.bet_id === id);
    if (id && !bet) state.refuse("bet", undefined, "a featured bet");
    if (bet === shown.bet) return;
    shown.bet = bet;
    panel.hidden = !bet;
    panel.replaceChildren(...(bet ? details(bet, rows, close) : []));
  }

  for (const show of [showList, showBet]) {
    state.onChange(show);
    show();
  }
});
