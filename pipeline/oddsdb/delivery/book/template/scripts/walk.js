// Solves a session by carrying the chance of every balance forward, round by round.

// Each round drops at most this chance from each end of the balances. In all, that is less than 1e-14.
export const NEGLIGIBLE = 1e-22;
// A cumulative chance this close to a percentile's level has reached it.
const TIE = 1e-10;
// The walk offers a pause after about this many multiplications.
const BETWEEN_PAUSES = 200_000;

// Doubles lose digits below this, so it stands for any smaller chance. The book shows it as "<1e-298%".
const LEAST_CHANCE = 1e-301;

/** For a chance that is known to be neither 0 nor 1. */
export const neitherEnd = (chance) => Math.min(Math.max(chance, LEAST_CHANCE), 1 - Number.EPSILON);

const sum = (chances) => chances.reduce((all, chance) => all + chance, 0);

/** `cells` are { first, chances }, where `first` is the cell of the first chance. */
function trimmed({ first, chances }) {
  let [from, to] = [0, chances.length];
  for (let dropped = 0; from < to && (dropped += chances[from]) <= NEGLIGIBLE; ) from++;
  for (let dropped = 0; from < to && (dropped += chances[to - 1]) <= NEGLIGIBLE; ) to--;
  return { first: first + from, chances: chances.subarray(from, to) };
}

/** The chance of each number of wins, from the likeliest outwards until the terms vanish. */
function binomial({ steps: [loss, win], rounds }) {
  const likeliest = Math.min(Math.floor((rounds + 1) * win.chance), rounds);
  const odds = win.chance / loss.chance;
  const [fewer, more] = [[], []];
  for (let wins = likeliest, weight = 1; weight > NEGLIGIBLE ** 2; wins++) {
    more.push(weight);
    weight *= (odds * (rounds - wins)) / (wins + 1);
  }
  for (let wins = likeliest, weight = 1; wins > 0 && weight > NEGLIGIBLE ** 2; wins--) {
    weight *= wins / (odds * (rounds - wins + 1));
    fewer.push(weight);
  }
  const weights = new Float64Array(fewer.reverse().concat(more));
  const all = sum(weights);
  return { first: likeliest - fewer.length, chances: weights.map((weight) => weight / all) };
}

/** Nearly all the time is spent here. Four cells a turn share the loop's checks. */
function addScaled(target, source, chance) {
  let place = 0;
  for (; place + 3 < source.length; place += 4) {
    target[place] += source[place] * chance;
    target[place + 1] += source[place + 1] * chance;
    target[place + 2] += source[place + 2] * chance;
    target[place + 3] += source[place + 3] * chance;
  }
  for (; place < source.length; place++) target[place] += source[place] * chance;
}

/** Yields the share of the rounds that is done. Returns the cells still in play, and the results at which play stopped. */
function* walk(lattice) {
  const [ruined, atGoal] = [new Map(), new Map()];
  const buffers = [new Float64Array(), new Float64Array()];
  let cells = { first: 0, chances: Float64Array.of(1) };
  let [expectedRounds, sincePause] = [0, 0];

  function stop(results, round, { shift, chance }, from, to) {
    for (let place = from; place < to; place++) {
      if (!cells.chances[place]) continue;
      const result = lattice.result(cells.first + place + shift, round);
      results.set(result, (results.get(result) ?? 0) + cells.chances[place] * chance);
    }
    sincePause += 30 * (to - from);
  }

  for (let round = 1; round <= lattice.rounds && cells.chances.length; round++) {
    const { first, chances } = cells;
    const [floor, ceiling] = lattice.inPlay(round);
    const start = Math.max(first, floor);
    const length = Math.max(Math.min(first + chances.length + lattice.steps.at(-1).shift, ceiling) - start, 0);
    if (buffers[round % 2].length < length) buffers[round % 2] = new Float64Array(Math.ceil(1.5 * length));
    const next = buffers[round % 2].subarray(0, length).fill(0);
    for (const step of lattice.steps) {
      const placeOf = (cell) => Math.min(Math.max(cell - step.shift - first, 0), chances.length);
      const [from, to] = [placeOf(floor), placeOf(ceiling)];
      stop(ruined, round, step, 0, from);
      if (from < to) addScaled(next.subarray(first + from + step.shift - start), chances.subarray(from, to), step.chance);
      stop(atGoal, round, step, to, chances.length);
      if ((sincePause += chances.length + 200) < BETWEEN_PAUSES) continue;
      sincePause = 0;
      yield round / lattice.rounds;
    }
    let inPlay = 0;
    for (let place = 0; place < chances.length; place++) inPlay += chances[place];
    expectedRounds += inPlay;
    cells = trimmed({ first: start, chances: next });
  }
  return { cells, ruined, atGoal, expectedRounds };
}

/** The final results of one way to end, in rising order, with their chances and the total of those. */
function ending(results, chances) {
  return { results, chances, total: sum(chances) };
}

function stoppedAt(byResult) {
  const results = Float64Array.from(byResult.keys()).sort();
  return ending(results, results.map((result) => byResult.get(result)));
}

/** The least result with at least this chance at or below it. */
export function percentile(endings, level) {
  let reached = 0;
  for (const { results, chances } of endings) {
    for (let place = 0; place < results.length; place++) {
      if ((reached += chances[place]) >= level - TIE) return results[place];
    }
  }
}

/** A generator, so that its caller can pause or abandon it. The results of `endings` are in money times the lattice's `scale`. */
export function* solve(lattice) {
  const { rounds, steps, possible, certain } = lattice;
  const { cells, ruined, atGoal, expectedRounds } = lattice.isBinomial
    ? { cells: binomial(lattice), ruined: new Map(), atGoal: new Map(), expectedRounds: rounds }
    : yield* walk(lattice);
  yield 1;
  const results = cells.chances.map((_, place) => lattice.result(cells.first + place, rounds));
  const firstAhead = Math.max(lattice.firstCell(1n, rounds) - cells.first, 0);
  const playedOut = (from, to) => ending(results.subarray(from, to), cells.chances.subarray(from, to));
  yield 1;
  const endings = { ruin: stoppedAt(ruined), behind: playedOut(0, firstAhead), ahead: playedOut(firstAhead), goal: stoppedAt(atGoal) };
  yield 1;

  const chanceOf = (name, chance) => (certain[name] ? 1 : possible[name] ? neitherEnd(chance) : 0);
  const shares = steps.map(({ shift, chance }) => chance * lattice.result(shift, 1));
  const isFair = Math.abs(sum(shares)) < 1e-14 * sum(shares.map(Math.abs));
  const played = possible.ruin || possible.goal ? Math.min(expectedRounds, rounds) : rounds;
  return {
    endings,
    ruin: chanceOf("ruin", endings.ruin.total),
    goal: chanceOf("goal", endings.goal.total),
    ahead: chanceOf("ahead", endings.ahead.total + endings.goal.total),
    expectedRounds: played,
    // By Wald's identity, which also counts a prize too rare for the walk to keep.
    expectedResult: isFair ? 0 : (sum(shares) * played) / lattice.scale,
  };
}
