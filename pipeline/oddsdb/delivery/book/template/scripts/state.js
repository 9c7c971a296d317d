// A page's selections. They live in the address, as in #hi-lo?rtp=0.99&card=7.

import { element } from "book/elements.js";

// Changes to one selection that come faster than this, as from a slider or typing, are one step back.
const ONE_STEP_MS = 700;
const states = new Map();

export function address() {
  const [, page, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  // Unlike decodeURIComponent, this takes a stray % as it stands.
  return { page: new URLSearchParams(`page=${page.replace(/[&+]/g, encodeURIComponent)}`).get("page"), query };
}

class PageState {
  #values = new URLSearchParams();
  #listeners = [];
  #last = {};
  #timer;

  constructor(section) {
    this.page = section.dataset.page;
    this.notices = section.querySelector(".notices");
  }

  get hash() {
    const query = String(this.#values).replaceAll("%2F", "/");
    return `#${encodeURIComponent(this.page)}${query && "?"}${query}`;
  }

  get(key, fallback) {
    const text = this.#values.get(key);
    if (text === null) return fallback;
    if (typeof fallback !== "number") return text;
    if (text.trim() && Number.isFinite(+text)) return +text;
    this.refuse(key, fallback);
    return fallback;
  }

  set(key, value) {
    this.setAll({ [key]: value });
  }

  /** Several selections as one step. The first is the one that the reader changed. */
  setAll(changes) {
    const before = this.hash;
    for (const [key, value] of Object.entries(changes)) {
      if (value === undefined || value === null) this.#values.delete(key);
      else this.#values.set(key, value);
    }
    if (this.hash === before) return;
    this.#record(Object.keys(changes)[0]);
    this.#announce();
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  refuse(key, shown, label = key) {
    const instead = shown === undefined ? "" : ` The page shows ${shown} instead.`;
    const text = `This link asks for “${this.#values.get(key)}” as ${label}, which this book does not have.${instead}`;
    if ([...this.notices.children].some((notice) => notice.dataset.key === key)) return;
    this.notices.appendChild(element("p", {}, text)).dataset.key = key;
  }

  /** Takes the selections of an address that the reader has come to. */
  follow(query) {
    clearTimeout(this.#timer);
    this.#last = {};
    this.#values = new URLSearchParams(query);
    this.#announce();
  }

  #record(key) {
    const isDragged = document.activeElement?.matches("input:not([type=checkbox], [type=radio])");
    const isSameStep = isDragged && key === this.#last.key && performance.now() - this.#last.time < ONE_STEP_MS;
    this.#last = { key, time: performance.now() };
    clearTimeout(this.#timer);
    if (!isSameStep) return history.pushState(null, "", this.hash);
    try {
      history.replaceState(null, "", this.hash);
    } catch {
      // Safari refuses more than 100 changes of address in ten seconds.
      this.#timer = setTimeout(() => address().page === this.page && location.replace(this.hash), ONE_STEP_MS);
    }
  }

  #announce() {
    this.notices.replaceChildren();
    for (const listener of this.#listeners) listener();
  }
}

/** The state of the page that holds this element. */
export function stateOf(part) {
  const section = part.closest("section[data-page]");
  if (!states.has(section)) states.set(section, new PageState(section));
  return states.get(section);
}
