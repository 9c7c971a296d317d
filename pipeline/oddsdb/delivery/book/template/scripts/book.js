// Starts the book, and gives a widget's script all that it may call:
//
//   book.widget(name, ({ element, rows, state }) => { ... })
//     name      the stem of the script's file
//     element   an empty element to draw in. The function runs once, when its page is first shown
//     rows      for each of the widget's queries, a list of row objects
//     state     the page's selections, which live in the address:
//                 get(key, fallback)   text, or a number if the fallback is one
//                 set(key, value)      null or undefined removes it
//                 onChange(listener)   after any change, also by the back button
//                 refuse(key, shown)   tells the reader that the address has a value which is not on offer
//   book.table(columns, rows, { name })   a sortable table with a CSV download, as an element. The address
//                                         keeps its order, under its name
//     columns   [{ field, title, format, cell }]. `format` is a d3 format or a function of the value,
//               and `cell`, a function of the row, gives an element to show in place of the text
//   book.format.chance, percent, money and number, each (value, digits)
//
// Data reaches the page as text nodes only.

import { startCharts } from "book/figure.js";
import { chance, money, number, percent } from "book/format.js";
import { startNavigation, whenShown } from "book/navigation.js";
import { dataOf, unpack } from "book/rows.js";
import { stateOf } from "book/state.js";
import { table } from "book/table.js";

function widget(name, draw) {
  for (const figure of document.querySelectorAll(`figure[data-widget="${CSS.escape(name)}"]`)) {
    whenShown(figure, () => {
      const queries = Object.entries(dataOf(figure)).map(([query, columns]) => [query, unpack(columns)]);
      draw({ element: figure.querySelector(".widget"), rows: Object.fromEntries(queries), state: stateOf(figure) });
    });
  }
}

window.book = { widget, table, format: { chance, percent, money, number } };
startNavigation();
for (const page of document.querySelectorAll("section[data-page]")) whenShown(page, () => startCharts(page));
