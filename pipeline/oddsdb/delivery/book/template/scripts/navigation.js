// Shows the page that the address names.

import { element } from "book/elements.js";
import { address, stateOf } from "book/state.js";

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

function followAddress() {
  const { page, query } = address();
  const named = sections.find((section) => section.dataset.page === page);
  const section = named ?? sections[0];
  if (section !== current) turnTo(section);
  const state = stateOf(section);
  state.follow(named ? query : "");
  if (page && !named) state.notices.append(element("p", {}, `This book has no page “${page}”. This is its first page.`));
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
