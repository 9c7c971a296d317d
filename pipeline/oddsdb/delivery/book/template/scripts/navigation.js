// Shows the page that the address names.

import { element } from "book/elements.js";
import { address, stateOf } from "book/state.js";

// Addresses that stand for several pages. Each opens the first that the book has, and links to the others.
const GROUPS = new Map([
  ["casino-tables", ["roulette", "craps", "dice", "baccarat", "sic-bo"]],
  ["keno,-lotto-and-bingo", ["keno", "lotto", "bingo"]],
]);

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
  if (current) heading.focus({ preventScroll: true });
  current = section;
  scrollTo(0, 0);
}

const sectionOf = (page) => sections.find((section) => section.dataset.page === page);

/** The pages that an address stands for, of those that this book has. */
function sectionsAt(page) {
  const pages = sectionOf(page) ? [page] : (GROUPS.get(page) ?? []);
  return pages.map(sectionOf).filter(Boolean);
}

function seeAlso(others) {
  const link = (section) => element("a", { href: stateOf(section).hash }, section.querySelector("h1").textContent);
  const listed = others.flatMap((section) => [", ", link(section)]).slice(1);
  return element("p", {}, "Each game has a page of its own. See also ", ...listed, ".");
}

function followAddress() {
  const { page, query } = address();
  const [named, ...others] = sectionsAt(page);
  const section = named ?? sections[0];
  if (section !== current) turnTo(section);
  const state = stateOf(section);
  state.follow(named ? query : "");
  if (page && !named) state.notices.append(element("p", {}, `This book has no page “${page}”. This is its first page.`));
  if (others.length) state.notices.append(seeAlso(others));
  for (const start of waiting.get(section).splice(0)) start();
}

export function startNavigation() {
  if (!sections.length) return;
  sections.forEach((section, place) => {
    // A reader who comes back to a page finds it as they left it.
    const state = stateOf(section);
    state.onChange(() => (links[place].href = state.hash));
    links[place].addEventListener("click", () => (menu.ariaExpanded = "false"));
  });
  menu.addEventListener("click", () => (menu.ariaExpanded = String(menu.ariaExpanded !== "true")));
  document.querySelector("#skip").addEventListener("click", () => current.querySelector("h1").focus());
  addEventListener("hashchange", followAddress);
  followAddress();
}
