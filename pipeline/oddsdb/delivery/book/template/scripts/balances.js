// The chart of a session's final balances, with its readout and table.

import { element } from "book/elements.js";
import { amount } from "book/format.js";
import { draw } from "book/plot.js";
import { Readout } from "book/readout.js";
import { neitherEnd, percentile } from "book/walk.js";

const THEME = JSON.parse(document.querySelector("#theme").textContent);
const [BLUE, ORANGE, GREEN] = THEME.range.category;
const ENDINGS = { ruin: "Ruin", behind: "Not ahead", ahead: "Ahead", goal: "Goal" };
const COLOURS = { Ruin: ORANGE, "Not ahead": "#9aa5b1", Ahead: BLUE, Goal: GREEN };
const HEIGHT = 320;
const ABOUT_BARS = 30;
// The rarest results at each end share one bar, or a jackpot would squeeze all others into a corner.
const TAIL = 0.005;

/** Ruin and the goal have a bar each. The bars between are equally wide, and one of them ends at the bankroll. */
function barsOf(lattice, endings) {
  const { spacing, bankroll } = lattice.scaled;
  const money = (result) => (bankroll + result) / lattice.scale;
  const playedOut = [endings.behind, endings.ahead];
  const total = endings.behind.total + endings.ahead.total;
  const [low, high] = [TAIL, 1 - TAIL].map((share) => percentile(playedOut, share * total) ?? 0);
  const width = spacing * Math.max(Math.ceil((high - low) / spacing / ABOUT_BARS), 1);
  const [first, last] = [Math.ceil(low / width) - 1, Math.ceil(high / width) + 1];
  const placeOf = (name, result) =>
    ({ ruin: first - 1, goal: last + 1 })[name] ?? Math.min(Math.max(Math.ceil(result / width), first), last);

  const bars = [];
  for (const [name, { results, chances }] of Object.entries(endings)) {
    let bar;
    let end = -Infinity;
    for (let at = 0; at < results.length; at++) {
      if (!chances[at]) continue;
      if (results[at] > end) {
        const place = placeOf(name, results[at]);
        end = name === "ruin" || place >= last ? Infinity : place * width;
        bars.push((bar = { place, ending: ENDINGS[name], from: money(results[at]), probability: 0 }));
      }
      bar.to = money(results[at]);
      bar.probability += chances[at];
    }
  }
  const isCertain = lattice.steps.length === 1 || lattice.certain.ruin || lattice.certain.goal;
  return bars.map((bar, at) => {
    // The walk drops the far ends, so an outer bar does not know its furthest balance.
    const from = at === 0 && bar.place === first ? null : bar.from;
    const to = at === bars.length - 1 && bar.place >= last ? null : bar.to;
    const balance =
      from === null ? `${amount(to)} or less`
      : to === null ? `${amount(from)} or more`
      : from === to ? amount(from)
      : `${amount(from)} to ${amount(to)}`;
    const label = { [first - 1]: "Ruin", [first]: "Less", [last]: "More", [last + 1]: "Goal" }[bar.place] ?? amount(from);
    return { ...bar, from, to, balance, label, probability: isCertain ? 1 : neitherEnd(bar.probability) };
  });
}

function specOf(bars, title, width) {
  const [first, last] = [bars[0].place, bars.at(-1).place];
  const places = Array.from({ length: last - first + 1 }, (_, step) => first + step);
  const labels = Object.fromEntries(bars.map(({ place, label }) => [place, label]));
  const endings = [...new Set(bars.map(({ ending }) => ending))];
  return {
    data: { name: "rows" },
    config: THEME,
    autosize: { type: "fit", contains: "padding" },
    mark: { type: "bar", width: { band: Math.min((60 * places.length) / width, 1) } },
    encoding: {
      x: {
        field: "place",
        type: "ordinal",
        title,
        scale: { domain: places },
        axis: { labelAngle: 0, labelOverlap: "greedy", labelSeparation: 12, labelExpr: `${JSON.stringify(labels)}[datum.value] || ''` },
      },
      y: { field: "probability", type: "quantitative", title: "Chance", axis: { format: "~%", tickCount: 5 } },
      color: { field: "ending", type: "nominal", scale: { domain: endings, range: endings.map((name) => COLOURS[name]) } },
      tooltip: [
        { field: "balance", type: "nominal", title },
        { field: "ending", type: "nominal", title: "Ending" },
        { field: "probability", type: "quantitative", title: "Chance", format: ".4~p" },
      ],
    },
  };
}

export class BalancesChart {
  #plot = element("div", { className: "plot", ariaHidden: "true" });
  #rows = element("div");
  #drawing = Promise.resolve();

  constructor() {
    const ariaLabel = "Final balances. The arrow keys read its figures.";
    const frame = element("div", { className: "frame", tabIndex: 0, role: "application", ariaRoleDescription: "chart", ariaLabel }, this.#plot);
    const panel = element("div", { className: "readout", role: "status" });
    const details = element("details", { className: "rows" }, element("summary", {}, "Table and CSV"), this.#rows);
    this.element = element("div", { className: "balances" }, frame, panel, details);
    this.readout = new Readout(frame, panel);
    this.#plot.style.minHeight = `${HEIGHT}px`;
    new ResizeObserver(() => this.bars && this.#plot.clientWidth !== this.width && this.#draw()).observe(this.#plot);
  }

  /** `withInputs` makes a table whose CSV also has what the reader put in. */
  show(lattice, endings, withInputs) {
    this.bars = barsOf(lattice, endings);
    this.title = lattice.floor === null ? "Result, with unlimited money" : "Final balance, in money";
    const columns = [
      { field: "balance", title: this.title },
      { field: "ending", title: "Ending" },
      { field: "probability", title: "Chance", format: ".4~p" },
    ];
    const limits = [{ field: "from", title: "From" }, { field: "to", title: "To" }];
    this.#rows.replaceChildren(withInputs(columns, this.bars, "Final balances", limits));
    return this.#draw();
  }

  #draw() {
    const width = (this.width = this.#plot.clientWidth);
    const redraw = async () => {
      this.readout.show();
      this.drawn?.finalize();
      this.drawn = await draw(this.#plot, specOf(this.bars, this.title, width), this.bars, width, HEIGHT);
    };
    if (width) this.#drawing = this.#drawing.then(redraw).catch(reportError);
    return this.#drawing;
  }
}
