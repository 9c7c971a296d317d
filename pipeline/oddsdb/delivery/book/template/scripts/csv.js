// Saves rows as a CSV file, with every digit of their numbers.

import { element } from "book/elements.js";
import { formatted } from "book/format.js";

function field(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return String(value);
  // A spreadsheet would run text that starts like a formula. The apostrophe makes it text.
  const isFormula = /^(\s*[=+\-@]|[\t\r])/.test(value) && !/^[+-]\d+(\.\d+)?%?$/.test(value);
  const text = isFormula ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function downloadCsv(columns, rows, name) {
  const cell = (value, format) => (typeof (value ?? 0) === "number" ? value : formatted(value, format));
  const lines = [
    columns.map((column) => column.title),
    ...rows.map((row) => columns.map((column) => cell(row[column.field], column.format))),
  ];
  // Excel reads UTF-8 only after a byte order mark.
  const text = `\ufeff${lines.map((line) => `${line.map(field).join(",")}\r\n`).join("")}`;
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  const stem = name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 120) ?? "table";
  element("a", { href, download: `${stem}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
