// The list or slider of one selector.

import { caption } from "book/choices.js";
import { element } from "book/elements.js";

/** Adds a control to `parent`, and returns the function that makes it show a choice. */
export function addControl(parent, selector, onChoose) {
  const input = selector.is_slider ? element("input", { type: "range" }) : element("select");
  const output = element("output", { ariaHidden: "true" });
  input.ariaLabel = selector.label;
  parent.append(element("label", {}, selector.label, input, ...(selector.is_slider ? [output] : [])));
  let offered = [];
  input.addEventListener("input", () => onChoose(offered[input.value]));

  return ({ options, place, shown }) => {
    const isNew = options.length !== offered.length || options.some((option, n) => option !== offered[n]);
    offered = options;
    if (selector.is_slider) {
      // The slider's own value is a place among the options, which would mean nothing to a listener.
      Object.assign(input, { max: options.length - 1, ariaValueText: shown });
      output.textContent = shown;
    } else if (isNew) {
      input.replaceChildren(...options.map((option, n) => new Option(caption(selector, option), n)));
    }
    input.value = place;
  };
}
