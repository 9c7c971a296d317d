// Draws a Vega-Lite specification, with its labels and figures written as the tables write them.

import { formatted } from "book/format.js";

// Vega-Lite passes text to a formatter only if it has a format. This one stands for none.
const PLAIN = "plain";
const OPTIONS = {
  actions: false,
  renderer: "svg",
  expressionFunctions: { inWords: (value, format) => formatted(value, format === PLAIN ? undefined : format) },
};
const LABEL = "isString(datum.label) ? inWords(datum.label) : datum.label";
const isDiscrete = (channel) => ["nominal", "ordinal"].includes(channel.type);

function reword(view) {
  const { tooltip, text, color } = view.encoding ?? {};
  for (const channel of [tooltip, text?.format && text].flat()) {
    const isPlain = channel?.field && !channel.formatType && !channel.bin && channel.type !== "temporal";
    if (isPlain) Object.assign(channel, { formatType: "inWords", format: channel.format ?? PLAIN });
  }
  if (color?.field && isDiscrete(color) && color.legend !== null) color.legend = { labelExpr: LABEL, ...color.legend };
  [view.layer, view.concat, view.hconcat, view.vconcat, view.spec].flat().filter(Boolean).forEach(reword);
}

/** Vega lets a label run over the edge of a narrow chart. The drawing then shrinks a little to take it in. */
function takeInLabels(svg) {
  const labels = [...svg.querySelectorAll('text:not([opacity="0"])')].map((label) => label.getBoundingClientRect());
  const shown = labels.filter((box) => box.width);
  if (!shown.length) return;
  // On paper the drawing may be scaled down, so measure in its own units.
  const toDrawing = svg.getScreenCTM().inverse();
  const edges = shown.flatMap((box) => [box.left, box.right]).map((x) => new DOMPoint(x).matrixTransform(toDrawing).x);
  const [left, right] = [Math.min(0, ...edges), Math.max(svg.width.baseVal.value, ...edges)];
  svg.setAttribute("viewBox", `${left} 0 ${right - left} ${svg.height.baseVal.value}`);
}

export async function draw(target, spec, rows, width, height) {
  const worded = structuredClone(spec);
  reword(worded);
  const config = { ...worded.config, customFormatTypes: true };
  config.axisDiscrete = { labelExpr: LABEL, ...config.axisDiscrete };
  const datasets = { ...spec.datasets, rows };
  const drawn = await vegaEmbed(target, { ...worded, config, width, height, datasets }, OPTIONS);
  takeInLabels(target.querySelector("svg"));
  return drawn;
}

/** The rows with the fields that the chart calculates. `formulas` has a Vega expression for each. */
export async function calculated(rows, formulas) {
  const transform = Object.entries(formulas).map(([as, expr]) => ({ type: "formula", as, expr }));
  if (!transform.length) return rows;
  const spec = { data: [{ name: "rows", values: structuredClone(rows), transform }] };
  const { view, finalize } = await vegaEmbed(document.createElement("div"), spec, { ...OPTIONS, mode: "vega" });
  const result = view.data("rows");
  finalize();
  return result;
}
