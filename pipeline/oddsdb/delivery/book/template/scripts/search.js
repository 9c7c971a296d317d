// Compares what a player types with the book's words. Case, accents, plurals and the way a number is written do not count.

const NUMBERS = new Map(
  "zero one two three four five six seven eight nine ten eleven twelve".split(" ").map((word, value) => [word, value]),
).set("single", 1);
const FILLERS = new Set("an and at bet by chance edge for game how in is of on payout rtp the to versus vs what with".split(" "));
// Fillers in most searches, but part of the name of some bets.
const OPTIONAL = new Set(["a", "odds"]);
const PLURAL = /(?<=ch)es$|(?<=\p{L}{2}[^s])s$/u;

export const isNumber = (word) => /^[\d.]+$/.test(word);

/** "Don't pass, six decks ×1,000.00" gives dont, pass, 6, deck and 1000. */
export function wordsOf(text) {
  const plain = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}'’]|(?<=\d),(?=\d{3}(?!\d))/gu, "")
    .replace(/\bx(?=\d)|(?<=\d)x\b/g, " ")
    .replace(/twenty[- ]/g, "twenty")
    .replace(/\bdouble[- ](?=deck)/g, "2 ");
  return (plain.match(/\d+\.\d+|[\p{L}\p{N}]+/gu) ?? []).map((word) =>
    isNumber(word) ? String(+word) : OPTIONAL.has(word) ? word : String(NUMBERS.get(word) ?? word.replace(PLURAL, "")),
  );
}

/** The words of some texts. Two neighbours also count as one word, so that "no limit" is found by "nolimit". */
export class Words {
  constructor(...texts) {
    const phrases = [...new Set(texts.flat())].flatMap((text) => (typeof text === "string" ? text.split(";").map(wordsOf) : []));
    this.single = new Set(phrases.flat());
    this.pairs = new Set(phrases.flatMap((words) => words.slice(1).map((word, place) => `${words[place]} ${word}`)));
    this.joined = new Set([...this.pairs].filter((pair) => !/\d/.test(pair)).map((pair) => pair.replace(" ", "")));
  }

  hasPair([first, second]) {
    return this.pairs.has(`${first.word} ${second.word}`);
  }

  has({ word, isWhole }) {
    const isPart = (own) => (/^[a-z]{1,3}$/.test(word) ? own.startsWith(word) : own.includes(word));
    return this.single.has(word) || this.joined.has(word) || (!isWhole && [...this.single].some(isPart));
  }
}

/** The terms of a search. One that is a word of the book must stand whole: "odd" is not "odds", nor is 7 a part of 97. */
export function termsOf(search, known) {
  const words = [];
  for (const word of wordsOf(search.replace(/\bhouse(?=[- ]edge)/gi, ""))) {
    const pair = `${words.at(-1)}${word}`;
    if (!/\d/.test(pair) && known.some(({ single }) => single.has(pair))) words.splice(-1, 1, pair);
    else words.push(word);
  }
  const telling = words.filter((word) => !FILLERS.has(word));
  const kept = telling.length ? telling : words;
  return kept.map((word) => ({
    word,
    isWhole: isNumber(word) || known.some((each) => each.has({ word, isWhole: true })),
    isOptional: OPTIONAL.has(word) && kept.some((other) => !OPTIONAL.has(other)),
  }));
}

/** Each term with the one after it. */
export const neighbours = (terms) => terms.slice(1).map((term, place) => [terms[place], term]);

/** The entries that have every term. Each has a `name`, its `own` words, and all its `words`. Of those, only the closest
 *  stay: with a term among their own words, two terms side by side, as in "8 decks", or the numbers in order. */
export function matching(entries, terms) {
  const numbers = terms.map(({ word }) => word).filter(isNumber);
  const inOrder = new RegExp(numbers.map((word) => ` ${word.replace(".", "\\.")}(?= )`).join(".*"));
  const hasPair = ([first, second]) => (entry) =>
    entry.words.hasPair([first, second]) || (!isNumber(first.word) && entry.own.has(first) && entry.own.has(second));
  const preferences = [
    ...neighbours(terms).map(hasPair),
    ...terms.filter(({ isWhole }) => isWhole).map((term) => (entry) => entry.own.has(term)),
    (entry) => inOrder.test(` ${wordsOf(entry.name).join(" ")} `),
  ];
  const found = entries.filter(({ words }) => terms.every((term) => term.isOptional || words.has(term)));
  return preferences.reduce((left, isPreferred) => (left.some(isPreferred) ? left.filter(isPreferred) : left), found);
}
