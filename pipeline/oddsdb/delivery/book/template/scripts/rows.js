// Reads the data that the file holds for a chart or a widget.

export function dataOf(figure) {
  return JSON.parse(figure.querySelector(":scope > script").textContent);
}

/** Each step moves through a column's distinct values. One that repeats is a pair of the step and its count. */
function walked(values, steps) {
  let place = 0;
  return steps.flatMap((step) => (Array.isArray(step) ? Array(step[1]).fill(step[0]) : step)).map((step) => values[(place += step)]);
}

/** Row objects, from columns stored as their values, or as distinct values and the steps through those. */
export function unpack(columns) {
  const cells = Object.entries(columns).map(([name, { values, steps }]) => [name, steps ? walked(values, steps) : values]);
  return cells[0][1].map((_, row) => Object.fromEntries(cells.map(([name, values]) => [name, values[row]])));
}
