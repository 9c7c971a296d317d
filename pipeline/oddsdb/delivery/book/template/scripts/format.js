// Numbers and ids as a reader sees them, never as 2e-28. A chance is shown as 0% or 100% only if it is.

const MISSING = "–";
const WORDS = { rtp: "RTP", dont: "don’t", ev: "EV" };
const LARGE = ["million", "billion", "trillion", "quadrillion", "quintillion"];
// A chance below this reads "1 in 2.5 million". Below the second, the names of numbers run out.
export const RARE = 1e-6;
const RAREST = 1e-21;
// The bundled Vega hands out its d3 formats only through a view.
const { view } = await vegaEmbed(document.createElement("div"), {}, { mode: "vega", actions: false });
const d3Format = view.locale().format;
const isMissing = (value) => value === null || value === undefined || Number.isNaN(value);

function grouped(value, fewest, most) {
  const options = { minimumFractionDigits: fewest, maximumFractionDigits: most, signDisplay: "negative" };
  return value.toLocaleString("en-US", options).replace("-", "−");
}

/** Four digits of a very large or very small number: "3.535 quintillion", or "4.686 × 10²⁹" where it has no name. */
function abridged(value) {
  const [digits, power] = value.toExponential(3).split("e").map(Number);
  const name = LARGE[Math.floor(power / 3) - 2];
  if (name) return `${grouped(digits * 10 ** (power % 3), 0, 3)} ${name}`;
  const raised = String(power).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
  return `${grouped(digits, 0, 3)} × 10${raised}`;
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
  if (Math.abs(value) >= 1e-10) return d3Format(".2~p")(value);
  return value > 0 ? "<0.00000001%" : ">−0.00000001%";
}

function rare(value, faintest) {
  if (value >= faintest) return `1 in ${abridged(1 / value)}`;
  return `less than 1 in ${faintest > RAREST ? abridged(1 / faintest) : "a billion trillion"}`;
}

export function percent(value, decimals = 2) {
  return isMissing(value) ? MISSING : unrounded(value, `${grouped(100 * value, decimals, decimals)}%`);
}

/** `faintest` is the smallest chance whose digits can be trusted. */
export function chance(value, digits = 4, faintest = RAREST) {
  return value > 0 && value < faintest ? rare(value, faintest) : formatted(value, `.${digits}~p`);
}

/** A chance as it stands in a sentence: "32.17% of the time", or "once in 2.5 million times". */
export function howOften(value, faintest) {
  const text = chance(value, 4, faintest);
  return text.endsWith("%") ? `${text} of the time` : `${text.replace("1 in", "once in")} times`;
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
  const size = Math.abs(value);
  if (size >= 1e15) return abridged(value);
  if (decimals !== undefined) return grouped(value, decimals, decimals);
  if (size > 0 && size < 1e-6) return size < 1e-12 ? abridged(value) : d3Format(".3~r")(value);
  return size >= 1e5 ? grouped(value, 0, 2) : d3Format(",.6~g")(value);
}

/** An id such as higher_or_same in words. Other text, such as a hand of cards, stays as it is. */
export function words(text) {
  if (!/^[a-z0-9]{2,}([_ ][a-z0-9]+(\.\d+)?)*$/.test(text)) return text;
  const spaced = text.split(/[_ ]/).map((word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : word)).join(" ");
  return spaced[0].toUpperCase() + spaced.slice(1);
}

/** Any value as text. `format` is a d3 format, a function of the value, or nothing.
 *  A d3 format may start with ×, and one that ends in p is that of a chance. */
export function formatted(value, format) {
  if (isMissing(value)) return MISSING;
  if (typeof format === "function") return format(value);
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "number") return words(String(value));
  if (format?.startsWith("×")) return `×${formatted(value, format.slice(1))}`;
  if (!format || Math.abs(value) >= 1e15) return number(value);
  if (format.endsWith("p") && value > 0 && value < RARE) return rare(value, RAREST);
  const text = d3Format(format)(value);
  if (/[%p]$/.test(format)) return unrounded(value, text);
  return /\de[+-]/.test(text) && !format.endsWith("e") ? number(value) : text;
}

/** The number by which a cell sorts, also where it is text such as "1/36", "×1.5" or "−5 to 1,000". Otherwise NaN. */
export function figureOf(value) {
  if (typeof value === "number") return value;
  const text = String(value).replaceAll("−", "-").replace(/(\d),(?=\d{3})/g, "$1");
  const [, first, second] = /^(?:1 in |[×<>])?([+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?)(?:\/(\d+)$)?/.exec(text) ?? [];
  // A chance is at most 1, so 9/6 is a paytable.
  return +first <= +second ? first / second : +first;
}
