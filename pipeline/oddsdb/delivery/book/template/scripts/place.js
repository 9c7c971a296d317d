// The reader's place on a page. The address names the figure in view, and the browser's history keeps the exact spot.

import { slug } from "book/state.js";

// The place is noted once the page has been still for this long.
const STILL_MS = 200;
let held;
let timer;

/** A page's figures, by their names in the address. */
export function figuresOf(section) {
  const figures = new Map();
  for (const figure of section.querySelectorAll("figure")) {
    const name = slug(figure.querySelector("h2").textContent);
    figures.set(figures.has(name) ? `${name}-${figures.size + 1}` : name, figure);
  }
  return figures;
}

function shareInView(figure) {
  const { top, bottom, height } = figure.getBoundingClientRect();
  return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
}

/** The figure in use, or else the one most in view, and how far down the window it starts. The top of a page is no part. */
export function placeOn(section) {
  const figures = [...figuresOf(section)];
  const isInUse = ([, figure]) => figure.contains(document.activeElement) && shareInView(figure) > 0.3;
  const inUse = figures.find(isInUse);
  const [part, figure] = inUse ?? figures.toSorted(([, a], [, b]) => shareInView(b).toFixed(2) - shareInView(a).toFixed(2))[0];
  if (!scrollY && (!inUse || inUse === figures[0])) return { part: "" };
  return { part, top: figure.getBoundingClientRect().top };
}

function hold() {
  if (!held) return;
  scrollBy(0, held.part.getBoundingClientRect().top - held.top);
  Object.assign(held, { scrollY, height: document.body.offsetHeight });
}

/** Holds a part of the page this far down the window, whatever is drawn above it, until the reader moves. */
export function keepStill(part, top = part.getBoundingClientRect().top) {
  held = { part, top };
  hold();
}

/** Without a figure, goes to the page's top. */
export function goTo(figure, top = 12) {
  clearTimeout(timer);
  held = undefined;
  if (figure) keepStill(figure, top);
  else scrollTo(0, 0);
}

/** Calls `note` whenever the reader has moved. */
export function watchPlace(note) {
  function moved() {
    held = undefined;
    clearTimeout(timer);
    timer = setTimeout(note, STILL_MS);
  }
  history.scrollRestoration = "manual";
  new ResizeObserver(hold).observe(document.body);
  for (const event of ["click", "keydown", "input"]) addEventListener(event, moved, true);
  addEventListener("scroll", () => (held && (scrollY === held.scrollY || document.body.offsetHeight !== held.height)) || moved());
  // A link leaves at once.
  addEventListener("click", (event) => event.target.closest?.("a[href]") && note(), true);
}
