// A house's terms turn a bet into money, as in core/terms.py: a payout is rounded, and then capped. Cashback comes on top.

import { Refusal, choiceField, parseDecimal } from "book/fields.js";
import { Fraction, ONE } from "book/fraction.js";

const STAKE = { name: "stake", least: "0.00000001", most: 1e9, decimals: 8, example: "0.25" };
const CAPS = { max_profit: "profit", max_payout: "payout", max_multiplier: "multiplier" };
const cashbackText = (house) => `${Fraction.of(house.cashback).times(new Fraction(100)).toText(0)}%`;
const isSet = (term) => term !== null && term !== undefined;

function termsInWords(house) {
  const way = house.rounding === "nearest" ? "Rounded" : "Rounded down";
  const caps = Object.keys(CAPS).filter((cap) => isSet(house[cap]));
  return [
    isSet(house.decimals) ? `${way} to ${house.decimals} decimals` : "Not rounded",
    ...caps.map((cap) => `maximum ${CAPS[cap]} ${Fraction.of(house[cap]).toText(0)}`),
    ...(house.cashback ? [`cashback ${cashbackText(house)}`] : []),
  ].join(", ");
}

/** The choice between the built terms and none. Where the house states no decimals, the built terms have those of
 *  stake_metrics, and `stated` is a third choice if it has a cap or cashback. `usual` is "house" or "stated".
 *  `house()` gives the chosen terms, and `options()` what a command needs to be told of them. It knows those of
 *  [house] already, unless the built terms are those of one of the house's games, which have its `name`. */
export function termsField(state, built = {}, usual = "house") {
  const stated = built.states_decimals ? built : { ...built, decimals: null };
  const houses = { house: built, stated, exact: {} };
  // Of choices that read alike, the last key stands for all.
  const keyOf = new Map(Object.entries(houses).map(([key, house]) => [termsInWords(house), key]));
  const options = new Map([...keyOf].map(([words, key]) => [key, words]));
  const field = choiceField(state, { key: "payouts", label: "Payouts", options, fallback: keyOf.get(termsInWords(houses[usual])) });
  const house = () => houses[field.read()];
  const changed = () =>
    built.name ? ["decimals", "rounding", ...Object.keys(CAPS)] : ["decimals", ...Object.keys(CAPS)].filter((term) => (house()[term] ?? null) !== (stated[term] ?? null));
  const payoutOptions = () => changed().map((term) => `--${term.replace("_", "-")} ${house()[term] ?? "none"}`);
  const cashbackOptions = () =>
    built.name || (built.cashback && !house().cashback) ? [`--cashback ${house().cashback ? cashbackText(house()) : "none"}`] : [];
  return { ...field, house, options: () => [...payoutOptions(), ...cashbackOptions()] };
}

function rounded(house, amount) {
  if (!isSet(house.decimals)) return amount;
  const halfCoin = Fraction.of(house.rounding === "nearest" ? `0.5e-${house.decimals}` : 0);
  return amount.plus(halfCoin).floorTo(house.decimals);
}

/** The money that a round pays, the stake included. */
export function payout(house, stake, multiplier) {
  const caps = [
    isSet(house.max_profit) && stake.plus(Fraction.of(house.max_profit)),
    isSet(house.max_payout) && Fraction.of(house.max_payout),
    isSet(house.max_multiplier) && stake.times(Fraction.of(house.max_multiplier)),
  ];
  return caps.reduce((least, cap) => (cap && cap.isBelow(least) ? cap : least), rounded(house, stake.times(multiplier)));
}

/** The money that comes back in every round, beside its payout. */
export function cashback(house, stake) {
  return stake.times(Fraction.of(house.cashback ?? 0));
}

/** Why the bet as this house pays it is only approximate, in a sentence for each reason. */
export function approximations(house, stake, bet) {
  const isRounded = ({ multiplier }) => isSet(house.decimals) && !stake.times(multiplier).fits(house.decimals);
  const isCut = ({ multiplier }) => payout(house, stake, multiplier).isBelow(rounded(house, stake.times(multiplier)));
  return [
    bet.is_paid_in_parts && bet.outcomes.some(isRounded) && "A round is rounded as a whole, where a house may round each chip or hand.",
    bet.has_best_play && bet.outcomes.some(isCut) && "The cap cuts a prize, and the play was solved without the cap.",
  ].filter(Boolean);
}

export function parseStake(text, house) {
  const stake = parseDecimal(text, STAKE);
  if (isSet(house.decimals) && !stake.fits(house.decimals)) {
    throw new Refusal(`The currency has ${house.decimals} decimals. Round the stake, or set Payouts to “Not rounded”.`);
  }
  if (payout(house, stake, ONE).isBelow(stake)) throw new Refusal("The stake is above the maximum payout. Lower it.");
  return stake;
}
