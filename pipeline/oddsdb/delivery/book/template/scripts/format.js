// Numbers and ids as a reader sees them. A chance is shown as 0% or 100% only if it is.

const MISSING = "–";
const WORDS = { rtp: "RTP", dont: "don’t", ev: "EV" };
// The bundled Vega hands out its d3 formats only through a view.
const { view } = await vegaEmbed(document.createElement("div"), {}, { mode: "vega", actions: false });
const d3Format = view.locale().format;
const isMissing = (value) => value === null || value === undefined || Number.isNaN(value);

function grouped(value, fewest, most) {
  const options = { minimumFractionDigits: fewest, maximumFractionDigits: most, signDisplay: "negative" };
  return value.toLocaleString("en-US", options).replace("-", "−");
}

/** `text` is a ratio as a percentage. If rounding made it 0% or 100%, this gives the digits that show it is not. */
function unrounded(value, text) {
  const shown = Math.abs(parseFloat(text.replace("−", "-").replaceAll(",", "")));
  if (shown === 0 && value !== 0) return tiny(value);
  if (shown !== 100 || value === 1 || value < 0) return text;
  const decimals = Math.ceil(-Math.log10(100 * Math.abs(1 - value))) + 1;
  if (decimals <= 10) return `${grouped(100 * value, 0, decimals)}%`;
  return value < 1 ? ">99.9999999%" : text;
}

function tiny(value) {
  if (Math.abs(value) <= 1e-300) return "<1e-298%";
  return Math.abs(value) < 1e-10 ? `${d3Format(".3~e")(100 * value)}%` : d3Format(".2~p")(value);
}

export function percent(value, decimals = 2) {
  return isMissing(value) ? MISSING : unrounded(value, `${grouped(100 * value, decimals, decimals)}%`);
}

export function chance(value, digits = 4) {
  return isMissing(value) ? MISSING : formatted(value, `.${digits}~p`);
}

export function money(value, decimals = 2) {
  return isMissing(value) ? MISSING : grouped(value, decimals, decimals);
}

/** Money with the decimals that it has, up to eight: none, or at least two. */
export function amount(value) {
  if (Math.abs(value) >= 1e15) return number(value);
  return grouped(value, Number.isInteger(value) ? 0 : 2, Math.abs(value) < 1e6 ? 8 : 2);
}

/** With exactly these decimals, or else with up to six significant digits and every whole one. */
export function number(value, decimals) {
  if (isMissing(value)) return MISSING;
  if (Math.abs(value) >= 1e15) return d3Format(".4~e")(value);
  if (decimals !== undefined) return grouped(value, decimals, decimals);
  return Math.abs(value) >= 1e5 ? grouped(value, 0, 2) : d3Format(",.6~g")(value);
}

/** An id such as higher_or_same in words. Other text, such as a hand of cards, stays as it is. */
export function words(text) {
  if (!/^[a-z0-9]{2,}([_ ][a-z0-9]+)*$/.test(text)) return text;
  const spaced = text.split(/[_ ]/).map((word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : word)).join(" ");
  return spaced[0].toUpperCase() + spaced.slice(1);
}

/** Any value as text. `format` is a d3 format, a function of the value, or nothing. */
export function formatted(value, format) {
  if (isMissing(value)) return MISSING;
  if (typeof format === "function") return format(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "number") return words(String(value));
  if (!format) return number(value);
  if (!/[%p]$/.test(format)) return d3Format(format)(value);
  return value !== 0 && Math.abs(value) < 1e-10 ? tiny(value) : unrounded(value, d3Format(format)(value));
}
