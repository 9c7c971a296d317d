// Labelled controls for widgets. Each shows one of the page's selections, and has `element` and `read()`.

import { element } from "book/elements.js";
import { Fraction } from "book/fraction.js";

/** A reader's mistake. Its message says what to write instead. */
export class Refusal extends Error {}

let fieldCount = 0;

function labelled(label, control, ...more) {
  control.id = `field-${++fieldCount}`;
  return element("div", { className: "field" }, element("label", { htmlFor: control.id }, label), control, ...more);
}

/** `read()` gives what `parse` makes of the text. If that is refused, it shows why and gives undefined. */
export function textField(state, { key, label, fallback = "", parse = (text) => text, ...properties }) {
  const input = element("input", { type: "text", autocomplete: "off", spellcheck: false, ...properties });
  const refusal = element("p", { className: "refusal", role: "alert" });
  const field = labelled(label, input, refusal);
  refusal.id = `${input.id}-refusal`;
  input.setAttribute("aria-describedby", refusal.id);
  input.addEventListener("input", () => state.set(key, input.value === fallback ? null : input.value));

  function read() {
    const text = state.get(key, fallback);
    let value;
    let message = "";
    try {
      value = parse(text.trim());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      message = error.message;
    }
    if (input.value !== text) input.value = text;
    field.dataset.printed = text || "–";
    if (refusal.textContent !== message) refusal.textContent = message;
    input.ariaInvalid = String(Boolean(message));
    return value;
  }
  return { element: field, label, read, shown: () => input.value };
}

/** `options` maps each value to its label. The first stands in for a fallback that is not among them. */
export function choiceField(state, { key, label, options, fallback }) {
  const values = [...options.keys()];
  const usual = options.has(fallback) ? fallback : values[0];
  const select = element("select", {}, ...values.map((value) => new Option(options.get(value))));
  select.addEventListener("input", () => state.set(key, values[select.selectedIndex]));

  function read() {
    const asked = state.get(key, usual);
    if (!options.has(asked) && asked !== "") state.refuse(key, options.get(usual), label);
    const value = options.has(asked) ? asked : usual;
    select.selectedIndex = values.indexOf(value);
    return value;
  }
  return { element: labelled(label, select), label, read, shown: () => select.value };
}

/** A number in a range, exactly. A comma is taken only between thousands, so that 1,5 is never read as 15. */
export function parseDecimal(text, { name, least, most, decimals, example }) {
  if (!/^(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d*)?|\.\d+)$/.test(text) || text.length > 40) {
    throw new Refusal(`Write the ${name} as a positive number, such as ${example}.`);
  }
  const [value, low, high] = [text.replaceAll(",", ""), least, most].map(Fraction.of);
  if (value.isBelow(low) || high.isBelow(value)) {
    throw new Refusal(`The ${name} must be from ${low.toText(0)} to ${high.toText(0)}.`);
  }
  if (!value.fits(decimals)) {
    throw new Refusal(`The ${name} must ${decimals ? `have at most ${decimals} decimals` : "be a whole number"}.`);
  }
  return value;
}
