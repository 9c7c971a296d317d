// A table that sorts by any column, with a CSV download of all its rows.

import { downloadCsv } from "book/csv.js";
import { element } from "book/elements.js";
import { formatted, number } from "book/format.js";

// Laying out thousands of rows would stall a phone.
const ROWS_AT_ONCE = 200;
const collator = new Intl.Collator("en", { numeric: true });

// Text that stands for a figure, such as "1 in 2,500", "×1.5" or "-0.25", sorts as that figure.
const FIGURE = /^(?:1 in |×)?([+-]?\d[\d,]*(?:\.\d+)?(?:e[+-]?\d+)?)%?$/;

function figureOf(value) {
  return typeof value === "number" ? value : parseFloat(FIGURE.exec(value)?.[1].replaceAll(",", ""));
}

function compare(a, b) {
  const [first, second] = [figureOf(a), figureOf(b)];
  return Number.isNaN(first) - Number.isNaN(second) || first - second || collator.compare(a, b);
}

/** Missing values come last in both directions. */
function sorted(rows, field, direction) {
  const isMissing = (row) => row[field] === null || row[field] === undefined;
  return rows.toSorted((a, b) => isMissing(a) - isMissing(b) || direction * compare(a[field], b[field]));
}

/** `settings` are further columns for the CSV alone, such as the selections that all the rows share.
 *  `order` keeps the reader's sorting, for a caller that makes the table again with other rows. */
export function table(columns, rows, { name = "Table", settings = [], order = {} } = {}) {
  const kinds = columns.map(({ field }) => (rows.some((row) => typeof row[field] === "number") ? "number" : "text"));
  const ordered = () => (order.field ? sorted(rows, order.field, order.direction) : rows);
  let shown = ROWS_AT_ONCE;

  const button = (text, onclick) => element("button", { type: "button", onclick }, text);
  const cell = (row, column, place) =>
    element("td", { className: kinds[place] }, column.cell?.(row) ?? formatted(row[column.field], column.format));
  const headings = columns.map(({ field, title }, place) =>
    element("th", { scope: "col", className: kinds[place] }, button(title, () => sortBy(field))),
  );
  const body = element("tbody");
  const count = element("span", { role: "status" });
  const cut = element("p", { className: "cut" });
  const more = button("Show more", () => {
    shown *= 5;
    fill();
  });

  function sortBy(field) {
    Object.assign(order, { field, direction: order.field === field ? -order.direction : 1 });
    fill();
  }

  function fill() {
    const line = (row) => element("tr", {}, ...columns.map((column, place) => cell(row, column, place)));
    body.replaceChildren(...ordered().slice(0, shown).map(line));
    headings.forEach((heading, place) => {
      const direction = order.direction > 0 ? "ascending" : "descending";
      heading.ariaSort = columns[place].field === order.field ? direction : null;
    });
    more.hidden = shown >= rows.length;
    const all = `${number(rows.length)} ${rows.length === 1 ? "row" : "rows"}`;
    count.textContent = more.hidden ? all : `The first ${number(shown)} of ${all}`;
    cut.textContent = more.hidden ? "" : `${count.textContent}. To print more, press “Show more” first.`;
  }

  fill();
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
  const download = button("Download CSV", () => downloadCsv([...settings, ...columns], ordered(), name));
  return element(
    "div",
    { className: "table" },
    cut,
    element("div", { className: "scroller", tabIndex: 0, role: "group", ariaLabel: name }, grid),
    element("p", { className: "table-actions" }, count, more, download),
  );
}
