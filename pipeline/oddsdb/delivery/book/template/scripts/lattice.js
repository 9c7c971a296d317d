// A session in whole numbers, so that a tie at a barrier is never left to floats.
//
// After n rounds the result is n × worst + cell × spacing, where `worst` is the worst net of one round. Each outcome
// adds a whole `shift` to the cell. For a bet that either wins or loses, the cell is the number of wins.

import { Fraction, floorDivide } from "book/fraction.js";

function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return a;
}

const ceilDivide = (top, bottom) => -floorDivide(-top, bottom);
const lowestBottom = ({ top, bottom }) => bottom / gcd(top < 0n ? -top : top, bottom);

export class Lattice {
  /** `outcomes` are { net, chance }. Nets and the other amounts are fractions of money. `bankroll` and `goal` may be null. */
  constructor({ outcomes, stake, bankroll, goal, rounds }) {
    const amounts = [stake, bankroll, goal, ...outcomes.map(({ net }) => net)].filter(Boolean);
    const coinsInOne = amounts.map(lowestBottom).reduce((all, bottom) => (all / gcd(all, bottom)) * bottom);
    const coins = (amount) => (amount ? (amount.top * coinsInOne) / amount.bottom : 0n);
    const chances = new Map();
    for (const { net, chance } of outcomes) chances.set(coins(net), (chances.get(coins(net)) ?? 0) + chance);
    const nets = [...chances.keys()].sort((a, b) => (a < b ? -1 : 1));

    this.rounds = rounds;
    [this.worst, this.best] = [nets[0], nets.at(-1)];
    this.spacing = nets.reduce((all, net) => gcd(all, net - this.worst), 0n) || 1n;
    this.steps = nets.map((net) => ({ shift: Number((net - this.worst) / this.spacing), chance: chances.get(net) }));
    // Play goes on at results from `floor` to just below `ceiling`.
    this.floor = bankroll && coins(stake) - coins(bankroll);
    this.ceiling = goal && coins(goal) - coins(bankroll);

    // A run of the worst outcome and a run of the best decide what is possible, and what is certain.
    const [least, most] = [this.worst * BigInt(rounds), this.best * BigInt(rounds)];
    const isRuin = (result) => bankroll !== null && result < this.floor;
    const isGoal = (result) => goal !== null && result >= this.ceiling;
    this.possible = { ruin: isRuin(least), goal: isGoal(most), ahead: most > 0n };
    this.certain = { ruin: isRuin(most), goal: isGoal(least), ahead: least > 0n };
    this.mayNotCoverRaise = bankroll !== null && -this.worst > coins(stake) && coins(bankroll) + least < 0n;

    // Results are reported in doubles. As whole coins they add up without noise, unless the coins are too fine for that.
    this.scale = coinsInOne < 1e15 ? Number(coinsInOne) : 1;
    const scaled = (amount) => new Fraction(amount * BigInt(this.scale), coinsInOne).toNumber();
    this.scaled = { worst: scaled(this.worst), spacing: scaled(this.spacing), bankroll: scaled(coins(bankroll)) };
  }

  /** The first cell after these rounds whose result, in coins, is at least this. */
  firstCell(result, rounds) {
    return Number(ceilDivide(result - this.worst * BigInt(rounds), this.spacing));
  }

  /** Play goes on in the cells from the first of these to just before the second. */
  inPlay(rounds) {
    return [
      this.possible.ruin ? this.firstCell(this.floor, rounds) : -Infinity,
      this.possible.goal ? this.firstCell(this.ceiling, rounds) : Infinity,
    ];
  }

  /** In money times `scale`. */
  result(cell, rounds) {
    return rounds * this.scaled.worst + cell * this.scaled.spacing;
  }

  /** Such a session needs no walk, however long it is. */
  get isBinomial() {
    return this.steps.length === 2 && !this.possible.ruin && !this.possible.goal;
  }
}
