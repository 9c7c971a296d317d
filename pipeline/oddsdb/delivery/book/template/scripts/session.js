// Chances over many rounds of a bet that either wins or loses. A chance comes out as 0 or 1 only if it is.

// Doubles lose digits below this, so it stands for any smaller chance. The book shows it as "<1e-298%".
const LEAST_CHANCE = 1e-301;
const neitherEnd = (chance) => Math.min(Math.max(chance, LEAST_CHANCE), 1 - Number.EPSILON);

export function noWin(p, rounds) {
  return neitherEnd(Math.exp(rounds * Math.log1p(-p)));
}

export function someWin(p, rounds) {
  return neitherEnd(-Math.expm1(rounds * Math.log1p(-p)));
}

/** The fewest rounds that hold a win with this chance. The last factor keeps float noise from adding a round. */
export function roundsFor(p, chance) {
  return Math.ceil((Math.log1p(-chance) / Math.log1p(-p)) * (1 - 1e-13));
}

/** The binomial tail, summed outwards from the likeliest number of wins until the terms vanish. */
export function winsAtLeast(needed, p, rounds) {
  if (needed > rounds) return 0;
  const likeliest = Math.floor((rounds + 1) * p);
  const odds = p / (1 - p);
  let all = 0;
  let tail = 0;
  const add = (wins, weight) => {
    all += weight;
    if (wins >= needed) tail += weight;
  };
  for (let wins = likeliest, weight = 1; weight > 1e-315; wins++) {
    add(wins, weight);
    weight *= (odds * (rounds - wins)) / (wins + 1);
  }
  for (let wins = likeliest, weight = 1; wins > 0 && weight > 1e-315; wins--) {
    weight *= wins / (odds * (rounds - wins + 1));
    add(wins - 1, weight);
  }
  return neitherEnd(tail / all);
}
