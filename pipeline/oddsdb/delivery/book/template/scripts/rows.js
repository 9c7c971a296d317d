// Reads the data that the file holds for a chart or a widget.

export function dataOf(figure) {
  return JSON.parse(figure.querySelector(":scope > script").textContent);
}

/** Row objects, from columns stored as their values, or as distinct values and the places of those. */
export function unpack(columns) {
  const cells = Object.entries(columns).map(([name, { values, places }]) => [
    name,
    places ? places.map((place) => values[place]) : values,
  ]);
  return cells[0][1].map((_, row) => Object.fromEntries(cells.map(([name, values]) => [name, values[row]])));
}
