// Exact arithmetic for the calculators. A floored double is wrong: floor(1.13 * 100) is 112.

/** Of big integers, with a positive `bottom`. Their own division rounds towards zero. */
export function floorDivide(top, bottom) {
  return top / bottom - (top % bottom < 0n ? 1n : 0n);
}

export class Fraction {
  /** `bottom` must be positive. */
  constructor(top, bottom = 1) {
    this.top = BigInt(top);
    this.bottom = BigInt(bottom);
  }

  /** From a decimal such as "1.13" or 1e-7, or a ratio such as "-5/6". A double is read as the shortest decimal that stands for it. */
  static of(decimal) {
    if (String(decimal).includes("/")) return new Fraction(...decimal.split("/"));
    const [digits, exponent = 0] = String(decimal).split("e");
    const [whole, part = ""] = digits.split(".");
    const power = exponent - part.length;
    const scale = 10n ** BigInt(Math.abs(power));
    return power < 0 ? new Fraction(whole + part, scale) : new Fraction(BigInt(whole + part) * scale);
  }

  plus(other) {
    return new Fraction(this.top * other.bottom + other.top * this.bottom, this.bottom * other.bottom);
  }

  minus(other) {
    return this.plus(new Fraction(-other.top, other.bottom));
  }

  times(other) {
    return new Fraction(this.top * other.top, this.bottom * other.bottom);
  }

  /** `other` must be positive. */
  over(other) {
    return new Fraction(this.top * other.bottom, this.bottom * other.top);
  }

  isBelow(other) {
    return this.minus(other).top < 0n;
  }

  floorTo(decimals) {
    const scale = 10n ** BigInt(decimals);
    return new Fraction(floorDivide(this.top * scale, this.bottom), scale);
  }

  fits(decimals) {
    return !this.floorTo(decimals).isBelow(this);
  }

  /** Top and bottom may each be too large for a double. */
  toNumber() {
    const shift = Math.max(0, 25 + String(this.bottom).length - String(this.top).length);
    return Number(`${(this.top * 10n ** BigInt(shift)) / this.bottom}e-${shift}`);
  }

  /** For one that is not negative, with at least `fewest` decimals. Those past `most` are cut off with an ellipsis. */
  toText(fewest = 2, most = 12) {
    const digits = String(this.floorTo(most).top).padStart(most + 1, "0");
    const whole = BigInt(digits.slice(0, -most)).toLocaleString("en-US");
    const part = this.fits(most) ? digits.slice(-most).replace(/0+$/, "").padEnd(fewest, "0") : `${digits.slice(-most)}…`;
    return part ? `${whole}.${part}` : whole;
  }
}

export const ZERO = new Fraction(0);
export const ONE = new Fraction(1);
