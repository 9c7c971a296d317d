// Shows a mark's tooltip under its chart, for a tap, a click or the arrow keys.

import { element } from "book/elements.js";

// A finger may miss a small mark by this many pixels.
const REACH = 24;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

// Vega keeps on each SVG element the item that it shows.
const tooltipOf = (mark) => mark.__data__?.tooltip;

function distance(mark, { clientX, clientY }) {
  const box = mark.getBoundingClientRect();
  return Math.hypot(Math.max(box.left - clientX, 0, clientX - box.right), Math.max(box.top - clientY, 0, clientY - box.bottom));
}

const isLevel = (a, b) => Math.abs(a - b) < 2;

/** The marks with their centres, row by row, if they are cells of one size in several rows and columns. */
function gridOf(marks) {
  const cells = marks.map((mark) => {
    const { x, y, width, height } = mark.getBoundingClientRect();
    return { mark, x: x + width / 2, y: y + height / 2, width, height };
  });
  const varies = (measure) => cells.some((cell) => !isLevel(cell[measure], cells[0][measure]));
  const isGrid = marks.every((mark) => mark.closest(".mark-rect")) && varies("x") && varies("y") && !varies("width") && !varies("height");
  return isGrid && cells.sort((a, b) => (isLevel(a.y, b.y) ? a.x - b.x : a.y - b.y));
}

/** The marks that a key moves along. In a grid, Up and Down keep to the column. */
function pathOf(marks, from, key) {
  const cells = gridOf(marks);
  if (!cells) return marks;
  const column = /Up|Down/.test(key) && cells.find(({ mark }) => mark === from);
  return cells.filter(({ x }) => !column || isLevel(x, column.x)).map(({ mark }) => mark);
}

export class Readout {
  constructor(frame, panel) {
    Object.assign(this, { frame, panel });
    frame.addEventListener("click", (event) => this.show(this.markAt(event)));
    frame.addEventListener("keydown", (event) => this.step(event));
  }

  /** Lines and areas stand for many rows. A label repeats the tooltip of its bar. */
  marks() {
    const drawn = this.frame.querySelectorAll(".role-mark:not(.mark-line, .mark-area) > *");
    const marks = [...drawn].filter(tooltipOf);
    const byText = new Map(marks.toReversed().map((mark) => [JSON.stringify(tooltipOf(mark)), mark]));
    const distinct = new Set(byText.values());
    return marks.filter((mark) => distinct.has(mark));
  }

  markAt(event) {
    if (tooltipOf(event.target) && !event.target.closest(".mark-line, .mark-area")) return event.target;
    const near = this.marks().map((mark) => [distance(mark, event), mark]).filter(([gap]) => gap <= REACH);
    return near.sort(([a], [b]) => a - b)[0]?.[1];
  }

  step(event) {
    if (event.key === "Escape") this.show();
    if (!(event.key in STEPS) || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    const marks = pathOf(this.marks(), this.mark, event.key);
    const place = Math.min(Math.max(marks.indexOf(this.mark) + STEPS[event.key], 0), marks.length - 1);
    this.show(marks[place]);
    this.mark?.scrollIntoView({ block: "nearest" });
  }

  /** Without a mark, it clears the readout. */
  show(mark) {
    this.mark?.classList.remove("is-read");
    this.mark = mark;
    if (!mark) return this.panel.replaceChildren();
    if (mark.tagName !== "text") mark.classList.add("is-read");
    const tooltip = tooltipOf(mark);
    const lines = typeof tooltip === "object" ? Object.entries(tooltip) : [["Value", tooltip]];
    const line = ([title, text]) => element("div", {}, element("dt", {}, title), element("dd", {}, text));
    this.panel.replaceChildren(element("dl", {}, ...lines.map(line)));
  }
}
