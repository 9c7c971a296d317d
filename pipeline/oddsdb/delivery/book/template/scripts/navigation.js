// Shows the page that the address names, at the place that it names.

import { element } from "book/elements.js";
import { figuresOf, goTo, placeOn, watchPlace } from "book/place.js";
import { address, hashOf, stateOf } from "book/state.js";
import { sortKey } from "book/table.js";

const sections = [...document.querySelectorAll("section[data-page]")];
const links = [...document.querySelectorAll("nav a")];
const menu = document.querySelector("#menu");
const bookTitle = document.title;
const waiting = new Map(sections.map((section) => [section, []]));
let current;

/** Runs `start` once, when the page that holds `part` is first on screen. */
export function whenShown(part, start) {
  const section = part.closest("section[data-page]");
  if (section === current) start();
  else waiting.get(section).push(start);
}

function turnTo(section) {
  const heading = section.querySelector("h1");
  sections.forEach((each, place) => {
    each.hidden = each !== section;
    links[place].ariaCurrent = each === section ? "page" : null;
  });
  document.title = `${heading.textContent} · ${bookTitle}`;
  links[sections.indexOf(section)].scrollIntoView({ block: "nearest" });
  current = section;
}

/** The section of an address, if the book has it. A title with a slash in it may have been typed as it stands. */
function named({ page, part, query }) {
  const find = (name) => sections.find((section) => section.dataset.page === name);
  const whole = find(`${page}/${part}`);
  const section = whole ?? (page ? find(page) : sections[0]);
  return section ? { section, part: whole ? "" : part, query } : { part: "", query: "" };
}

function notePlace() {
  const { section, query } = named(address());
  if (section !== current) return;
  const { part, top } = placeOn(section);
  if (part === address().part && top === history.state?.top) return;
  history.replaceState({ top }, "", hashOf({ page: section.dataset.page, part, query }));
}

function followAddress() {
  const { section = sections[0], part, query } = named(address());
  const before = current;
  if (section !== current) turnTo(section);
  const state = stateOf(section);
  state.follow(query);
  if (!named(address()).section) state.notices.append(element("p", {}, `This book has no page “${address().page}”. This is its first page.`));
  for (const start of waiting.get(section).splice(0)) start();

  const figures = figuresOf(section);
  // The sender of a link who sorted a chart's table had it open.
  for (const [name, figure] of figures) if (state.get(sortKey(name))) figure.querySelector(":scope > .rows")?.setAttribute("open", "");
  // A notice about the link stands at the top of the page.
  const figure = state.notices.children.length ? undefined : figures.get(part);
  if (before ? before !== section : figure) (figure ?? section).querySelector("h1, h2").focus({ preventScroll: true });
  goTo(figure, history.state?.top);
}

/** The box in the menu hands its words to the search of the overview. */
function search(event) {
  event.preventDefault();
  const input = event.target.querySelector("input");
  const section = document.querySelector("[data-widget=bet_list]").closest("section");
  const [part] = figuresOf(section).keys();
  notePlace();
  menu.ariaExpanded = "false";
  location.hash = hashOf({ page: section.dataset.page, part, query: new URLSearchParams({ search: input.value }) });
  input.value = "";
}

export function startNavigation() {
  if (!sections.length) return;
  sections.forEach((section, place) => {
    // A reader who comes back to a page finds its selections as they left them.
    const state = stateOf(section);
    state.onChange(() => (links[place].href = state.hash));
    links[place].addEventListener("click", () => (menu.ariaExpanded = "false"));
  });
  menu.addEventListener("click", () => (menu.ariaExpanded = String(menu.ariaExpanded !== "true")));
  document.querySelector("#skip").addEventListener("click", () => current.querySelector("h1").focus());
  document.querySelector("nav form")?.addEventListener("submit", search);
  watchPlace(notePlace);
  addEventListener("hashchange", followAddress);
  followAddress();
}
