// What a chart's selectors offer, and which rows they leave.

import { formatted } from "book/format.js";

// In the address, the option that filters nothing.
export const EVERYTHING = "*";

export function caption(selector, value) {
  if (value === undefined) return selector.everything;
  if (Object.hasOwn(selector.labels, value)) return selector.labels[value];
  if (typeof value !== "number") return formatted(value);
  return formatted(value, selector.is_percent ? ".4~%" : ",");
}

export function isNamed(value, text) {
  if (typeof value === "number") return text.trim() !== "" && value === +text;
  return text === (value === undefined ? EVERYTHING : String(value));
}

/** Each selector offers the values that those before it leave. `asked` gives the page's choice for a key. */
export function choose(selectors, allRows, asked) {
  let rows = allRows;
  const choices = selectors.map((selector) => {
    const values = [...new Set(rows.map((row) => row[selector.column]))];
    const options = selector.everything ? [undefined, ...values] : values;
    const text = asked(selector.key);
    const found = text === undefined ? -1 : options.findIndex((option) => isNamed(option, text));
    const usual = selector.defaults.map((value) => options.indexOf(value));
    const place = [found, ...usual, 0].find((each) => each >= 0);
    const value = options[place];
    const isChosen = (row) => row[selector.column] === value;
    if (selector.only_marks) rows = rows.map((row) => ({ ...row, is_chosen: isChosen(row) }));
    else if (value !== undefined) rows = rows.filter(isChosen);
    const lacks = found < 0 && text !== EVERYTHING && text !== selector.everything ? text : undefined;
    return { selector, options, place, value, shown: caption(selector, value), lacks };
  });
  return { choices, rows };
}
