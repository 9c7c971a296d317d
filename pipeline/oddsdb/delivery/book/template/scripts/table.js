// A table that sorts by any column, with a CSV download of all its rows. Its order is kept in the address.

import { downloadCsv } from "book/csv.js";
import { element } from "book/elements.js";
import { figureOf, formatted, number } from "book/format.js";
import { slug, stateOf } from "book/state.js";

// Laying out thousands of rows would stall a phone.
const ROWS_AT_ONCE = 200;
const ARROWS = "The arrow keys go from row to row.";
const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  const [first, second] = [figureOf(a), figureOf(b)];
  return Number.isNaN(first) - Number.isNaN(second) || first - second || collator.compare(a, b);
}

/** Missing values come last in both directions. */
function sorted(rows, field, direction) {
  const isMissing = (row) => row[field] === null || row[field] === undefined;
  return rows.toSorted((a, b) => isMissing(a) - isMissing(b) || direction * compare(a[field], b[field]));
}

export const sortKey = (name) => `sort.${slug(name)}`;

/** Follows the selections of whichever page it is put on, for as long as it is there. */
class TableElement extends HTMLElement {
  connectedCallback() {
    if (!this.closest("section[data-page]")) return;
    this.state = stateOf(this);
    this.stop = this.state.onChange(this.follow);
    this.follow();
  }

  disconnectedCallback() {
    this.stop?.();
  }
}
customElements.define("book-table", TableElement);

/** The buttons and links in a table's rows are one stop for the Tab key. The arrow keys go from one to the next. */
function makeOneStop(body) {
  const controls = [...body.querySelectorAll("button, a[href]")];
  const perRow = Math.ceil(controls.length / body.rows.length);
  const steps = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: perRow, ArrowUp: -perRow, PageDown: 10 * perRow, PageUp: -10 * perRow, End: Infinity, Home: -Infinity };
  const stopAt = (stop) => controls.forEach((control) => (control.tabIndex = control === stop ? 0 : -1));
  stopAt(controls[0]);
  controls.forEach((control, place) => {
    control.ariaDescription = ARROWS;
    control.addEventListener("focus", () => stopAt(control));
    control.addEventListener("keydown", (event) => {
      if (!(event.key in steps) || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      controls[Math.min(Math.max(place + steps[event.key], 0), controls.length - 1)].focus();
    });
  });
}

/** `settings` are further columns for the CSV alone, such as the selections that all the rows share. They come first.
 *  `details` are others that come last.
 *  `key` stands for the table in the address, where its name changes with its rows.
 *  `sortedBy` is its order until the reader sorts it: a field, after a minus sign if the largest comes first. */
export function table(columns, rows, { name = "Table", settings = [], details = [], key = name, sortedBy } = {}) {
  function orderOf(text) {
    const { field } = columns.find((column) => [column.field, `-${column.field}`].includes(text)) ?? {};
    return field && { field, direction: field === text ? 1 : -1 };
  }
  let order = orderOf(sortedBy);
  const kinds = columns.map(({ field }) => (rows.some((row) => typeof row[field] === "number") ? "number" : "text"));
  const ordered = () => (order ? sorted(rows, order.field, order.direction) : rows);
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
    const text = order?.field === field && order.direction > 0 ? `-${field}` : field;
    root.state.set(sortKey(key), text === sortedBy ? null : text);
  }

  function follow() {
    const asked = orderOf(root.state.get(sortKey(key))) ?? orderOf(sortedBy);
    if (asked?.field === order?.field && asked?.direction === order?.direction) return;
    order = asked;
    fill();
  }

  function fill() {
    const line = (row) => element("tr", {}, ...columns.map((column, place) => cell(row, column, place)));
    body.replaceChildren(...ordered().slice(0, shown).map(line));
    makeOneStop(body);
    headings.forEach((heading, place) => {
      const direction = order?.direction > 0 ? "ascending" : "descending";
      heading.ariaSort = columns[place].field === order?.field ? direction : null;
    });
    more.hidden = shown >= rows.length;
    const all = `${number(rows.length)} ${rows.length === 1 ? "row" : "rows"}`;
    count.textContent = more.hidden ? all : `The first ${number(shown)} of ${all}`;
    cut.textContent = more.hidden ? "" : `${count.textContent}. To print more, press “Show more” first.`;
  }

  fill();
  const grid = element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body);
  const download = button("Download CSV", () => downloadCsv([...settings, ...columns, ...details], ordered(), name));
  const root = element(
    "book-table",
    { className: "table", follow },
    cut,
    element("div", { className: "scroller", tabIndex: 0, role: "group", ariaLabel: name }, grid),
    element("p", { className: "table-actions" }, count, element("span", { className: "keys" }, ARROWS), more, download),
  );
  return root;
}
