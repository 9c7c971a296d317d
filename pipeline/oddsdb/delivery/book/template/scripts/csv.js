// Saves rows as a CSV file, with every digit of their numbers.

import { element } from "book/elements.js";
import { formatted } from "book/format.js";
import { slug } from "book/state.js";

// Text that a spreadsheet would turn into a number or a date, such as 9/6. The rule is that of sheets/csv_files.py.
const MONTHS = "j[aä]n|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]";
const DAYS = String.raw`(mon|tues?|wed|wednes|thu|thurs|fri|sat|satur|sun)(day)?|mo|di|mi|do|fr|sa|so|\p{L}+tag|mittwoch`;
const CONVERTIBLE = new RegExp(
  String.raw`^\s*([\s(+.,:%\p{Sc}-]*\d.*|((${MONTHS})\p{L}*|${DAYS}|eur)[\s.,/-]*\d.*|(${DAYS})[\s.,].*\d.*` +
    String.raw`|(true|false|wahr|falsch)\s*|#[A-Z/0]+[!?]?)$`,
  "iu",
);
// Excel's limit on a string inside a formula.
const LONGEST_QUOTED = 255;
const LONGEST_NAME = 120;

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Text that a spreadsheet shows as it is written. An apostrophe keeps it from running a formula. */
function guarded(text) {
  if (text.length <= LONGEST_QUOTED && CONVERTIBLE.test(text)) return `=${quoted(text)}`;
  return /^(\s*[=+@-]|[\t\r]|[\d.,]{256,}$)/.test(text) && text !== "-" ? `'${text}` : text;
}

function field(value) {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return String(value);
  const text = guarded(value);
  return /[",;\t\r\n]/.test(text) ? quoted(text) : text;
}

/** The page and the table's name. One that is too long ends in a checksum of the whole, and so stays its own. */
function fileName(name) {
  const page = slug(document.querySelector("section[data-page]:not([hidden])").dataset.page);
  const stem = slug(name).startsWith(page) ? slug(name) : `${page}-${slug(name)}`;
  if (stem.length <= LONGEST_NAME) return `${stem}.csv`;
  const checksum = [...stem].reduce((sum, letter) => (31 * sum + letter.codePointAt(0)) % 999_983, 0);
  return `${stem.slice(0, LONGEST_NAME)}-${checksum}.csv`;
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
  element("a", { href, download: fileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
