// The difference and the ratio of two independent quantities.
import { Beta, distribution } from "./distributions.js";
import { findRoot, tails } from "./solve.js";

/** @typedef {import("../studies/types.js").Curve} Curve */

// Gauss-Legendre nodes on [−1, 1], with their weights.
const NODES = [0.2386191860831969, 0.6612093864662645, 0.932469514203152].flatMap((x) => [-x, x]);
const WEIGHTS = [0.467913934572691, 0.3607615730481386, 0.1713244923791704].flatMap((w) => [w, w]);
const TAILS = [1e-11, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.04, 0.12, 0.3];

/** @type {(a: number, b: number) => number} */
const ascending = (a, b) => a - b;

/**
 * Points between which a curve is smooth, however narrow or long-tailed it is.
 * @param {Curve} curve
 * @returns {number[]}
 */
const marksOf = (curve) =>
  [curve.low, curve.high, ...TAILS.flatMap((tail) => tails(curve, tail))]
    .filter(Number.isFinite)
    .sort(ascending);

/**
 * X − Y. Each answer is one integral over Y, on panels that follow both curves.
 * @param {Curve} first
 * @param {Curve} second
 * @returns {Curve}
 */
export function difference(first, second) {
  const [ofFirst, ofSecond] = [marksOf(first), marksOf(second)];
  const [least, most] = [ofSecond[0], ofSecond[ofSecond.length - 1]];

  /** @type {(z: number) => Float64Array} The panels' ends, over Y. */
  const cutsAt = (z) => {
    const crossings = ofFirst.map((x) => x - z).filter((y) => y > least && y < most);
    return Float64Array.from(ofSecond.concat(crossings)).sort();
  };

  /**
   * A picture asks for hundreds of these at each move of a slider.
   * @param {number} z
   */
  const density = (z) => {
    const cuts = cutsAt(z);
    let total = 0;
    for (let index = 1; index < cuts.length; index++) {
      const middle = (cuts[index] + cuts[index - 1]) / 2;
      const half = (cuts[index] - cuts[index - 1]) / 2;
      if (z + middle < first.low || z + middle > first.high) continue;
      for (let node = 0; node < NODES.length; node++) {
        const y = middle + half * NODES[node];
        const term = WEIGHTS[node] * half * Math.exp(second.logpdf(y) + first.logpdf(z + y));
        if (Number.isFinite(term)) total += term;
      }
    }
    return total;
  };
  /** @type {Map<number, number>} A curve and the band under it share many of their points. */
  const known = new Map();

  /**
   * The mean of `f(z + Y)`. Each panel gets Y's true probability, as a pole needs.
   * @type {(z: number, f: (x: number) => number) => number}
   */
  const average = (z, f) => {
    const cuts = cutsAt(z);
    let [total, below] = [0, 0];
    for (let index = 1; index < cuts.length; index++) {
      const middle = (cuts[index] + cuts[index - 1]) / 2;
      const half = (cuts[index] - cuts[index - 1]) / 2;
      let [sum, mass] = [0, 0];
      for (let node = 0; node < NODES.length; node++) {
        const y = middle + half * NODES[node];
        const share = WEIGHTS[node] * half * Math.exp(second.logpdf(y));
        const term = share * f(z + y);
        if (!Number.isFinite(term)) continue;
        sum += term;
        mass += share;
      }
      const upTo = index === cuts.length - 1 ? 1 : second.cdf(cuts[index]);
      total += (upTo - below) * (mass ? sum / mass : f(z + middle));
      below = upTo;
    }
    return total;
  };

  const [firstMedian, secondMedian] = [tails(first, 0.5)[0], tails(second, 0.5)[0]];
  const centre = firstMedian - secondMedian;
  const [low, high] = [ofFirst[0] - most, ofFirst[ofFirst.length - 1] - least];
  /** @type {(probability: number) => number[]} Where two Normals would end. It serves an axis. */
  const roughTails = (probability) => {
    const [ours, theirs] = [tails(first, probability), tails(second, probability)];
    return [0, 1].map((end) => {
      const reach = Math.hypot(ours[end] - firstMedian, theirs[1 - end] - secondMedian);
      return Math.min(high, Math.max(low, centre + (end ? reach : -reach)));
    });
  };
  /** @type {Curve} */
  const curve = distribution({
    low: first.low - second.high,
    high: first.high - second.low,
    heavy: first.heavy || second.heavy,
    costly: true,
    mean: first.mean - second.mean,
    sd: Math.sqrt(first.sd ** 2 + second.sd ** 2),
    /** @param {number} z */
    logpdf(z) {
      if (!known.has(z)) known.set(z, Math.log(density(z)));
      return known.get(z);
    },
    /** @type {(z: number, upper: boolean) => number} */
    tail: (z, upper) => Math.min(1, average(z, upper ? first.sf : first.cdf)),
    roughTails,
    /**
     * An integral is dear, so the search starts from a good guess, and stops early.
     * @param {number} probability
     */
    tails(probability) {
      return roughTails(probability).map((start, end) => {
        /** @param {number} z */
        const excess = (z) => {
          const gap = end ? probability - curve.sf(z) : curve.cdf(z) - probability;
          return Math.abs(gap) < 1e-7 * probability ? 0 : gap;
        };
        return findRoot(excess, low, high, { start, slope: (z) => Math.exp(curve.logpdf(z)) });
      });
    },
  });
  return curve;
}

/**
 * X / Y for two Gammas. With equal rates, X / (X + Y) is a Beta.
 * @param {Record<string, number>} first
 * @param {Record<string, number>} second
 * @returns {Curve}
 */
export function gammaRatio({ shape: a, rate: firstRate }, { shape: b, rate: secondRate }) {
  const scale = secondRate / firstRate;
  const [share, rest] = [Beta({ alpha: a, beta: b }), Beta({ alpha: b, beta: a })];
  const mean = b > 1 ? (scale * a) / (b - 1) : Infinity;
  return distribution({
    low: 0,
    heavy: b < 12,
    centre: (scale * a) / b,
    mean,
    sd: b > 2 ? mean * Math.sqrt((a + b - 1) / (a * (b - 2))) : Infinity,
    /** @param {number} z */
    logpdf: (z) => share.logpdf(z / (z + scale)) + Math.log(scale) - 2 * Math.log(z + scale),
    /** @type {(z: number, upper: boolean) => number} */
    tail: (z, upper) =>
      // Whichever share is the further from 1 keeps its digits.
      z < scale
        ? share[upper ? "sf" : "cdf"](z / (z + scale))
        : rest[upper ? "cdf" : "sf"](scale / (z + scale)),
  });
}
