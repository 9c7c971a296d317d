// A page's selections. They live in the address, as in #page/figure?rtp=0.99&card=7.

import { element } from "book/elements.js";

// Changes to one selection that come faster than this, as from a slider or typing, are one step back.
const ONE_STEP_MS = 700;
const states = new Map();

/** A title as a part of the address. */
export const slug = (title) => title.toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "figure";

export function address() {
  const [, page, part, query] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)$/);
  // Unlike decodeURIComponent, this takes a stray % as it stands.
  const decoded = (text) => new URLSearchParams(`text=${text.replace(/[&+]/g, encodeURIComponent)}`).get("text");
  return { page: decoded(page), part: decoded(part), query };
}

export function hashOf({ page, part = "", query }) {
  const selections = String(query).replaceAll("%2F", "/");
  return `#${encodeURIComponent(page)}${part && "/"}${encodeURIComponent(part)}${selections && "?"}${selections}`;
}

class PageState {
  #values = new URLSearchParams();
  #listeners = new Set();
  #last = {};
  #timer;

  constructor(section) {
    this.page = section.dataset.page;
    this.notices = section.querySelector(".notices");
  }

  get hash() {
    return hashOf({ page: this.page, query: this.#values });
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

  /** Returns a function that ends the listening. */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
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
    const hash = hashOf({ page: this.page, part: address().part, query: this.#values });
    if (!isSameStep) return history.pushState(history.state, "", hash);
    try {
      history.replaceState(history.state, "", hash);
    } catch {
      // Safari refuses more than 100 changes of address in ten seconds.
      this.#timer = setTimeout(() => address().page === this.page && location.replace(hash), ONE_STEP_MS);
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
