// How many rounds of a session the book can walk. It is known before the walk starts, so a refusal comes at once.

import { NEGLIGIBLE } from "book/walk.js";

// Work is counted in multiplications. The most takes a few seconds on a laptop.
const MOST_WORK = 1.5e9;
const ROUND_WORK = 1000;
const STOP_WORK = 30;
// These bound the memory, and the time that the results take to sort.
const MOST_CELLS = 3e6;
const MOST_STOPS = 3e5;

/** Chernoff's bound: a function of the rounds, which the sum of that many shifts exceeds only with a negligible chance. */
function tailBound(steps) {
  const most = steps.reduce((all, { shift }) => Math.max(all, shift), -Infinity);
  const span = Math.abs(steps.at(-1).shift) || 1;
  const bounds = Array.from({ length: 80 }, (_, power) => {
    const tilt = (1e-4 * 1.4 ** power) / span;
    const moment = steps.reduce((all, { shift, chance }) => all + chance * Math.exp(tilt * (shift - most)), 0);
    return { perRound: most + Math.log(moment) / tilt, margin: -Math.log(NEGLIGIBLE) / tilt };
  });
  return (rounds) => Math.min(rounds * most, ...bounds.map(({ perRound, margin }) => rounds * perRound + margin));
}

/** All of the lattice's rounds, or fewer if that would be too much work. */
export function roundsInReach(lattice) {
  const { steps, possible } = lattice;
  if (lattice.isBinomial) return lattice.rounds;
  const longest = steps.at(-1).shift;
  if (!Number.isSafeInteger(longest)) return 0;
  const highest = tailBound(steps);
  const negatedLowest = tailBound(steps.map(({ shift, chance }) => ({ shift: -shift, chance })));
  // The cells by which each outcome moves the balance, if it moves it towards a barrier.
  const strides = steps
    .map(({ shift }) => lattice.result(shift, 1) / lattice.scaled.spacing)
    .filter((stride) => (stride < 0 ? possible.ruin : possible.goal))
    .map(Math.abs);

  let [done, work] = [0, 0];
  while (done < lattice.rounds) {
    const upTo = Math.min(Math.ceil(1.1 * done + 1), lattice.rounds);
    const [floor, ceiling] = lattice.inPlay(upTo);
    const [from, to] = [Math.max(-negatedLowest(upTo), floor), Math.min(highest(upTo) + 1, ceiling)];
    // Play has all but certainly stopped, so further rounds cost nothing.
    if (highest(upTo) + 1 < floor || -negatedLowest(upTo) > ceiling) break;
    const width = Math.max(to - from, 1);
    const untrimmed = Math.min(width + longest, ceiling - from);
    const stops = strides.reduce((all, stride) => all + Math.min(stride, width), 0);
    work += (upTo - done) * (width * steps.length + untrimmed + STOP_WORK * stops + ROUND_WORK);
    if (work > MOST_WORK || untrimmed > MOST_CELLS || stops > MOST_STOPS) return done;
    done = upTo;
  }
  return lattice.rounds;
}
