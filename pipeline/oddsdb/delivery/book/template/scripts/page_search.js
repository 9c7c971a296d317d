// Leads a search to pages: to the figure that fits it best, with the selections that it names.

import { caption, choose } from "book/choices.js";
import { figuresOf } from "book/place.js";
import { dataOf, unpack } from "book/rows.js";
import { Words, isNumber, neighbours, wordsOf } from "book/search.js";
import { hashOf } from "book/state.js";

const MOST_PAGES = 6;
// What a term is worth, by where it stands.
const WORTH = { title: 8, names: 7, heading: 4, options: 3, cells: 2, prose: 1 };
// Rules also say what a game does not allow.
const UNSEARCHED = /^(bet_id|bet_rules|method.*)$/;
const NUMBER_BUT_NO_PERCENTAGE = /(?<![\d.,])\d[\d.,]*(?![\d.,]*\s*%)/;

function entryOf(section, [part, figure], synonyms) {
  const data = dataOf(figure);
  const [tables, selectors] = figure.dataset.widget ? [Object.values(data), []] : [[data.columns], data.selectors];
  const [title, heading] = [section.querySelector("h1"), figure.querySelector("h2")].map((each) => each.textContent);
  const options = selectors.flatMap((selector) => data.columns[selector.column].values.map((value) => caption(selector, value)));
  const cells = tables.flatMap((columns) => Object.entries(columns).flatMap(([name, { values }]) => (UNSEARCHED.test(name) ? [] : values)));
  const prose = [section.querySelector(".lead"), figure.querySelector("figcaption p")].map((each) => each.textContent);
  const words = {
    title: new Words(title),
    names: new Words(synonyms.get(title)),
    heading: new Words(heading),
    options: new Words(options, selectors.map(({ label }) => label)),
    cells: new Words(cells),
    prose: new Words(...prose),
  };
  return { section, part, title, heading, data, selectors, words, spansGames: tables.some((columns) => columns.game_label) };
}

/** An entry for each figure but `asking`. `synonyms` has other names for a page, by its title. */
export function pageIndex(asking, synonyms) {
  return [...document.querySelectorAll("section[data-page]")].flatMap((section) =>
    [...figuresOf(section)].filter(([, figure]) => !figure.contains(asking)).map((named) => entryOf(section, named, synonyms)),
  );
}

/** Whether a figure's options count the thing asked for, but never to that number: "6 decks" for "2 decks". */
function lacksCount({ words: { options } }, [count, thing]) {
  const counts = (word) => isNumber(word) && options.hasPair([{ word }, thing]);
  return isNumber(count.word) && !isNumber(thing.word) && !options.has(count) && [...options.single].some(counts);
}

function scored(entry, terms) {
  const places = terms.map((term) => Object.keys(WORTH).find((place) => entry.words[place].has(term)));
  const isNamed = places.includes("title") || places.includes("names");
  const isHeaded = places.includes("heading");
  // A chart of all games has every bet among its cells, and would answer every search.
  const isAsked = !entry.spansGames || isNamed || isHeaded || places.every((place) => place === "prose");
  const hasAll = isAsked && terms.every((term, at) => term.isOptional || places[at]);
  const isTitle = wordsOf(entry.title).every((word) => terms.some((term) => term.word === word));
  const score = places.reduce((sum, place) => sum + (WORTH[place] ?? 0), isTitle);
  const isInFigure = (term) => ["heading", "options", "cells"].some((place) => entry.words[place].has(term));
  const unnamed = terms.filter((term, at) => places[at] === "prose" || (places[at] !== "title" && isInFigure(term)));
  // The 8 of "hard 8" names a row, and must not choose 8 decks.
  const ofRows = neighbours(terms).filter((pair) => entry.words.cells.hasPair(pair) && !entry.words.options.hasPair(pair)).flat();
  const choosing = unnamed.filter((term) => !term.isOptional && !(isNumber(term.word) && ofRows.includes(term)));
  return { ...entry, score, isNamed, isHeaded, hasAll, unnamed, choosing };
}

/** Each selector takes the option that has most of the terms which those before it left. */
function selections({ selectors, data, choosing }) {
  const rows = selectors.length && choosing.length ? unpack(data.columns) : [];
  const chosen = new Map();
  let terms = choosing;
  for (const [place, selector] of rows.length ? selectors.entries() : []) {
    const { options, value } = choose(selectors, rows, (key) => chosen.get(key)?.value).choices[place];
    const hits = (option) => {
      const words = new Words(option === undefined ? "" : caption(selector, option));
      return terms.filter((term) => words.has(term));
    };
    // Of several numbers, the first belongs to the first selector.
    const fit = (option) => hits(option).reduce((sum, term) => sum + 1 + 0.5 ** (terms.indexOf(term) + 1), 0);
    const best = options.reduce((leader, option) => (fit(option) > fit(leader) ? option : leader), value);
    const used = hits(best);
    if (used.length) chosen.set(selector.key, { value: String(best), shown: `${selector.label}: ${caption(selector, best)}` });
    terms = terms.filter((term) => !used.includes(term));
  }
  return chosen;
}

function linkTo(entry, search) {
  const { page, numberKey } = entry.section.dataset;
  const chosen = selections(entry);
  const number = numberKey && entry.isNamed && NUMBER_BUT_NO_PERCENTAGE.exec(search)?.[0];
  if (number) chosen.set(numberKey, { value: number, shown: `Your own ${numberKey}: ${number}` });
  const isFigure = !number && entry.unnamed.length > 0;
  const heading = entry.heading.replace(`${entry.title}: `, "").replace(/^./, (first) => first.toUpperCase());
  const query = new URLSearchParams([...chosen].map(([key, { value }]) => [key, value]));
  return {
    title: entry.title,
    detail: [...(isFigure ? [heading] : []), ...[...chosen.values()].map(({ shown }) => shown)].join(" · "),
    href: hashOf({ page, part: isFigure ? entry.part : "", query }),
  };
}

/** Links to the pages that have every term, and to the closest if a title has some of them. The best comes first. */
export function pagesFor(index, terms, search) {
  const distinct = [...new Map(terms.map((term) => [term.word, term])).values()];
  const possible = index.filter((entry) => !neighbours(terms).some((pair) => lacksCount(entry, pair)));
  const ranked = possible.map((entry) => scored(entry, distinct)).sort((a, b) => b.score - a.score);
  const best = ranked.find((entry) => entry.hasAll || entry.isNamed || entry.isHeaded)?.score;
  const found = ranked.filter((entry) => (entry.hasAll ? entry.score > best / 2 : (entry.isNamed || entry.isHeaded) && entry.score === best));
  const firstOfPage = found.filter((entry) => entry === found.find(({ section }) => section === entry.section));
  return firstOfPage.slice(0, MOST_PAGES).map((entry) => linkTo(entry, search));
}
