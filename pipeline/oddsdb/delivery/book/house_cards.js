// The cards of the house's games, as tables with their terms and legends. A list picks the game if there are several.

import { element } from "book/elements.js";
import { choiceField } from "book/fields.js";
import { RARE, chance, number, percent } from "book/format.js";
import { table } from "book/table.js";

/** A function that writes a value in a spreadsheet's number format, such as ×#,##0.00##. Text stays as it is. */
function writer(numberFormat, title) {
  const code = /^(×?)[#,]*0(?:\.(0*)(#*))?(%?)$/.exec(numberFormat ?? "");
  if (!code) return (value) => (typeof value === "number" ? number(value) : String(value));
  const [, sign, fixed = "", optional = "", isPercent] = code;
  const isRare = (value) => value > 0 && value < RARE && /chance|probability/i.test(title);
  if (isPercent) return (value) => (isRare(value) ? chance(value) : percent(value, fixed.length));
  const digits = { minimumFractionDigits: fixed.length, maximumFractionDigits: fixed.length + optional.length };
  return (value) => sign + value.toLocaleString("en-US", digits).replace("-", "−");
}

/** The rows with all that their download says besides the table: their `figures` in full, by name, and the terms and rules. */
function withDetails(card, rows, figures) {
  const byName = new Map(figures.map(({ name, ...numbers }) => [name, numbers]));
  return rows.map((row, place) => {
    const rules = [card.rules, ...card.notes.filter(([places]) => places.includes(place)).map(([, note]) => note)];
    return { ...byName.get(row[card.columns[0].title]), Terms: card.terms.join(" "), Rules: rules.join(" ").trim(), ...row };
  });
}

function drawn(card, shown, hasHeading, figures = []) {
  const rows = withDetails(card, shown, figures);
  const isDetail = (title) => !(title in shown[0]) && rows.some((row) => row[title] !== "");
  const details = Object.keys(rows[0]).filter(isDetail).map((title) => ({ field: title, title, format: String }));
  const colours = new Map(card.colours);
  const sign = (text) => element("span", { className: "sign", style: `background: ${colours.get(text) ?? "none"}` }, text);
  const columns = card.columns.map(({ title, format }) => ({
    field: title,
    title,
    format: writer(format, title),
    cell: (row) => (row[title] === null ? "" : colours.has(row[title]) ? sign(row[title]) : undefined),
  }));
  const line = (text, className) => element("p", { className }, text);
  const names = (places) => [...new Set(places.flatMap((place) => rows[place]?.[columns[0].field] ?? []))].join(", ");
  const cut = `To keep this file small, the last ${number(card.left_out)} rows are left out. The sheets have them all.`;
  // On a phone, the figures would squeeze a long name into a word a line.
  const longest = Math.max(...rows.map((row) => String(row[columns[0].field]).length));
  return element(
    "div",
    { className: "card", style: `--first-column: ${Math.min(longest, 14) + 1}ch` },
    hasHeading ? element("h3", {}, card.title) : "",
    ...card.terms.map((text) => line(text, "terms")),
    card.rules ? line(card.rules, "rules") : "",
    line(card.description, "note"),
    table(columns, rows, { name: card.title, details }),
    card.left_out ? line(cut, "note") : "",
    ...card.notes.map(([places, note]) => (names(places) ? line(`${names(places)}: ${note}`, "rules") : "")),
    element("dl", {}, ...card.legend.flatMap(([text, meaning]) => [element("dt", {}, sign(text)), element("dd", {}, meaning)])),
  );
}

book.widget("house_cards", ({ element: root, rows, state }) => {
  const games = [...new Set(rows.cards.map((card) => card.game))];
  const cardsOf = (game) => rows.cards.flatMap((card, place) => (card.game === game ? [drawn(card, rows[place], rows.cards.length > 1, rows.figures)] : []));
  if (games.length === 1) return root.append(...cardsOf(games[0]));

  const field = choiceField(state, { key: "game", label: "Game", options: new Map(games.map((game) => [game, game])) });
  const cards = element("div");
  const show = () => cards.replaceChildren(...cardsOf(field.read()));
  root.append(element("div", { className: "fields" }, field.element), cards);
  state.onChange(show);
  show();
});
