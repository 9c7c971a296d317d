// The list of featured bets, and the search for bets and pages. One bet of them may be open, on its metrics, outcomes and risk.

import { element } from "book/elements.js";
import { choiceField, textField } from "book/fields.js";
import { chance, number, percent, words } from "book/format.js";
import { pageIndex, pagesFor } from "book/page_search.js";
import { Words, matching, termsOf } from "book/search.js";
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
// Where ruin is not solved, only its bounds are known.
const BOUNDS = [column("ruin_lower", "Ruin is at least", chance), column("ruin_upper", "Ruin is at most", chance)];
const boundsIn = (rows) => (rows.some((row) => row.ruin_probability === null) ? BOUNDS : []);
const SESSIONS = [
  column("rounds", "Rounds"),
  column("expected_loss_units", "Expected loss, in stakes"),
  column("ahead_probability", "Ends ahead", chance),
  column("method", "Method"),
];

/** Returns the function that finds the bets and the pages for a search. It reads the whole book, so it waits for one. */
function searcher(root, rows) {
  const ofGames = new Map(rows.games.map((game) => [game.game_label, game.search_words]));
  const ofBets = new Map(rows.synonyms.map((bet) => [bet.bet_id, bet.words]));
  const all = [...rows.bets, ...rows.unfeatured];
  const entries = all.map((bet) => ({
    bet,
    name: bet.bet_name,
    own: new Words(bet.bet_name, bet.game_label),
    words: new Words(bet.bet_name, bet.game_label, ofBets.get(bet.bet_id), ofGames.get(bet.game_label)),
  }));
  const pages = pageIndex(root, ofGames);
  const known = [...entries.map(({ words }) => words), ...pages.flatMap(({ words }) => Object.values(words))];
  return (search) => {
    const terms = termsOf(search, known);
    const byId = /[a-z]\//i.test(search) ? all.filter((bet) => bet.bet_id.toLowerCase().includes(search.toLowerCase())) : [];
    if (!terms.length) return { bets: [], pages: [] };
    return { bets: byId.length ? byId : matching(entries, terms).map(({ bet }) => bet), pages: pagesFor(pages, terms, search) };
  };
}

function counted(found, rows, hasPages) {
  const featured = found.filter((bet) => bet.featured).length;
  const others = found.length - featured;
  const left = rows.bets[0].featured - rows.bets.length;
  const none = `No featured bet matches. ${hasPages ? "Try a page above." : "Try fewer words, or all games."}`;
  const some = `${number(featured)} of ${number(rows.bets.length)} featured bets${others ? `, and ${number(others)} not featured` : ""}.`;
  const plain = rows.synonyms.length ? "" : " This book's database has no other names of bets to search by: run oddsdb build.";
  return (found.length ? some : none + plain) + (left ? ` To keep this file small, ${number(left)} more are left out.` : "");
}

function details(bet, rows, close) {
  const own = (all) => all.filter((row) => row.bet_id === bet.bet_id);
  const part = (title, columns, some, note) =>
    some.length
      ? [element("h4", {}, title), element("p", { className: "note" }, note), table(columns, some, { name: `${bet.bet_name}: ${title}`, key: title })]
      : [];
  const pair = (title, text) => element("div", {}, element("dt", {}, title), element("dd", {}, text));
  const outcomes = own(rows.outcomes);
  const ruin = own(rows.ruin);
  const cut = outcomes[0]?.outcomes > outcomes.length ? `The ${outcomes.length} likeliest of ${number(outcomes[0].outcomes)}.` : "";
  return [
    element("div", { className: "heading" }, element("h3", { tabIndex: -1 }, bet.bet_name), element("button", { onclick: close }, "Close")),
    bet.bet_rules ? element("p", { className: "rules" }, element("b", {}, "Rules:"), ` ${bet.bet_rules}`) : "",
    element(
      "dl",
      {},
      ...own(rows.payouts).map((row) => pair("Pays", row.payout_label)),
      ...METRICS.filter(({ field }) => (bet[field] ?? null) !== null).map(({ field, title, format }) => pair(title, format(bet[field]))),
    ),
    element("p", { className: "note" }, bet.method_reason ?? ""),
    bet.featured
      ? element("p", {}, element("a", { href: `#session?${new URLSearchParams({ bet: bet.bet_id })}` }, "Work out a session with your own bankroll"))
      : element("p", { className: "note" }, `This bet is not featured, so the book has no more on it. Its id for oddsdb is ${bet.bet_id}.`),
    ...part("Outcomes", [...OUTCOMES, ...cutIn(outcomes)], outcomes, cut),
    ...part("Risk of ruin", [...RUIN, ...boundsIn(ruin)], ruin, "Flat stakes until the goal is reached or the bankroll is gone."),
    ...part("Sessions with unlimited money", SESSIONS, own(rows.sessions), "Flat stakes, with every round played whatever has been lost."),
  ];
}

book.widget("bet_list", ({ element: root, rows, state }) => {
  const games = [ALL_GAMES, ...new Set(rows.bets.map((bet) => bet.game_label).sort())];
  const search = textField(state, { key: "search", label: "Search", type: "search", placeholder: "Such as pass line", size: 30 });
  const game = choiceField(state, { key: "game_label", label: "Game", options: new Map(games.map((name) => [name, name])) });
  const count = element("p", { className: "note", role: "status" });
  const panel = element("div", { className: "open-bet", role: "region", ariaLabel: "The open bet", hidden: true });
  const pages = element("div", { className: "found-pages", role: "region", ariaLabel: "Pages found", hidden: true });
  const list = element("div", { className: "bets" });
  root.append(element("div", { className: "fields" }, search.element, game.element), panel, pages, count, list);

  const shown = {};
  let opener;
  let find;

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
    ...cutIn([...rows.bets, ...rows.unfeatured]),
    column("method", "Method"),
  ];

  function showList() {
    const [text, label] = [search.read(), game.read()];
    if (text === shown.text && label === shown.label) return;
    Object.assign(shown, { text, label });
    const found = text ? (find ??= searcher(root, rows))(text) : { bets: rows.bets, pages: [] };
    const bets = found.bets.filter((bet) => label === ALL_GAMES || bet.game_label === label);
    const item = ({ title, detail, href }) => element("li", {}, element("a", { href }, element("b", {}, title), " ", detail));
    pages.hidden = !found.pages.length;
    pages.replaceChildren(element("h3", {}, "Pages"), element("ul", {}, ...found.pages.map(item)));
    count.textContent = counted(bets, rows, !pages.hidden);
    list.replaceChildren(bets.length ? table(columns, bets, { name: "Featured bets", sortedBy: "house_edge" }) : "");
  }

  function showBet() {
    const id = state.get("bet");
    const bet = [...rows.bets, ...rows.unfeatured].find((each) => each.bet_id === id);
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
