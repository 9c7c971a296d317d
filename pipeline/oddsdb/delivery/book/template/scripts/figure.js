// Keeps a page's charts, with their selectors and tables, in step with its selections.

import { caption, choose, EVERYTHING, isNamed } from "book/choices.js";
import { addControl } from "book/controls.js";
import { element } from "book/elements.js";
import { calculated, draw } from "book/plot.js";
import { Readout } from "book/readout.js";
import { dataOf, unpack } from "book/rows.js";
import { stateOf } from "book/state.js";
import { table } from "book/table.js";

// What the margins and the frame leave of an A4 or Letter sheet, in pixels.
const PAPER_WIDTH = 656;
const PAPER_HEIGHT = 736;

// A query's column of this name has the rules of each row's bet.
const RULES = { field: "bet_rules", title: "Rules" };

/** Rules that all the rows share are one paragraph. Otherwise each text stands under the names of its bets. */
function rulesOf(allRows) {
  const rows = allRows.filter((row) => row.is_chosen ?? true);
  const byText = Map.groupBy(rows, (row) => row[RULES.field] ?? "");
  const paragraph = (heading, text) => element("p", {}, element("b", {}, heading), " ", text);
  const names = (some) => [...new Set(some.map((row) => row.bet_name))].join("; ");
  return [...byText].flatMap(([text, some]) => (text ? paragraph(byText.size > 1 ? `${names(some)}.` : "Rules:", text) : []));
}

class Figure {
  constructor(root, onChoose) {
    this.data = dataOf(root);
    this.element = root;
    this.find = (selector) => root.querySelector(selector);
    this.rules = element("div", { className: "rules" });
    this.plot = this.find(".plot");
    this.allRows = unpack(this.data.columns);
    this.controls = this.data.selectors.map((selector) =>
      addControl(this.find(".selectors"), selector, (value) => onChoose(selector, value)),
    );
    this.readout = new Readout(this.find(".frame"), this.find(".readout"));
    this.drawing = Promise.resolve();
    this.find(".rows").addEventListener("toggle", () => this.fillTable());
    new ResizeObserver(() => this.fitWidth()).observe(this.plot);
    addEventListener("beforeprint", () => this.fitWidth(true));
    addEventListener("afterprint", () => this.fitWidth(false));
  }

  choose(asked) {
    return choose(this.data.selectors, this.allRows, asked);
  }

  has(key, text) {
    const named = ({ column }) => this.allRows.some((row) => isNamed(row[column], text));
    return this.data.selectors.some((selector) => selector.key === key && named(selector));
  }

  update(asked) {
    const { choices, rows } = this.choose(asked);
    choices.forEach((choice, place) => this.controls[place](choice));
    this.find(".substitutes").textContent = choices
      .filter(({ lacks }) => lacks !== undefined)
      .map(({ selector, lacks, shown }) => `${selector.label}: this chart has no “${lacks}”, and shows ${shown}.`)
      .join(" ");
    if (this.choices?.every(({ value }, place) => value === choices[place].value)) return;
    Object.assign(this, { choices, rows });
    this.find(".settings").textContent = choices.map(({ selector, shown }) => `${selector.label}: ${shown}`).join(" · ");
    this.rules.replaceChildren(...rulesOf(rows));
    this.find(this.rules.children.length > 1 ? ".rows" : ".substitutes").after(this.rules);
    this.redraw();
  }

  wantedWidth() {
    return this.isOnPaper ? PAPER_WIDTH : this.plot.clientWidth;
  }

  fitWidth(isOnPaper = this.isOnPaper) {
    this.isOnPaper = isOnPaper;
    if (this.plot.clientWidth && this.wantedWidth() !== this.width) this.redraw();
  }

  redraw() {
    const { spec, height, rowHeight } = this.data;
    const width = (this.width = this.wantedWidth());
    const room = this.isOnPaper && spec.usermeta?.fits_a_sheet ? PAPER_HEIGHT : Infinity;
    const fullHeight = Math.min((height ?? width + 30) + rowHeight * this.rows.length, room);
    this.element.ariaBusy = "true";
    const drawing = (this.drawing = this.drawing
      .then(async () => {
        // A slider can outrun the drawing. Only the last request matters.
        if (drawing !== this.drawing) return;
        this.readout.show();
        this.drawn?.finalize();
        this.plot.style.minHeight = `${fullHeight}px`;
        this.drawn = await draw(this.plot, spec, this.rows, width, fullHeight);
      })
      .catch(reportError)
      .then(async () => {
        if (drawing !== this.drawing) return;
        await this.fillTable().catch(reportError);
        if (drawing === this.drawing) this.element.ariaBusy = "false";
      }));
  }

  async fillTable() {
    if (!this.find(".rows").open || this.tabled === this.rows) return;
    this.tabled = this.rows;
    const { columns, formulas } = this.data.table;
    const isListed = ({ column }) => columns.some(({ field }) => this.allRows.every((row) => row[field] === row[column]));
    const unlisted = this.choices.filter(({ selector }) => !isListed(selector));
    const asColumn = ({ selector }) => ({ field: selector.column, title: selector.label, format: (value) => caption(selector, value) });
    const varying = unlisted.filter(({ value }) => value === undefined).map(asColumn);
    const settings = unlisted.filter(({ value }) => value !== undefined).map(asColumn);
    if (this.rows.some((row) => row[RULES.field])) settings.push(RULES);
    const name = [this.find("h2").textContent, ...this.choices.map(({ shown }) => shown)].join(", ");
    const rows = await calculated(this.rows, formulas);
    this.find(".rows > div").replaceChildren(table([...varying, ...columns], rows, { name, settings, key: this.find("h2").textContent }));
  }
}

export function startCharts(page) {
  const state = stateOf(page);
  const asked = (key) => state.get(key);
  // A widget may take values that no chart has, and speaks for itself.
  const hasWidget = page.querySelector("figure[data-widget]");
  const figures = [...page.querySelectorAll("figure:not([data-widget])")].map((each) => new Figure(each, onChoose));

  /** A choice such as a bet is dropped along with the game that it belonged to. */
  function onChoose({ key, defaults }, value) {
    const text = value === undefined ? (defaults.length ? EVERYTHING : undefined) : String(value);
    const before = figures.flatMap(({ choices }) => choices);
    const after = figures.flatMap((figure) => figure.choose((each) => (each === key ? text : asked(each))).choices);
    const isMet = (choices, other) => choices.some(({ selector, lacks }) => selector.key === other && lacks === undefined);
    const dropped = after.map(({ selector }) => selector.key).filter((other) => isMet(before, other) && !isMet(after, other));
    state.setAll({ [key]: text, ...Object.fromEntries(dropped.map((other) => [other, undefined])) });
  }

  function update() {
    for (const figure of figures) figure.update(asked);
    for (const { selector, lacks, shown } of hasWidget ? [] : figures.flatMap(({ choices }) => choices)) {
      const isUnknown = lacks !== undefined && !figures.some((figure) => figure.has(selector.key, lacks));
      if (isUnknown) state.refuse(selector.key, shown, selector.label);
    }
  }

  state.onChange(update);
  update();
}
