// @ts-nocheck: older than the type check.

// The search for a quantile stops here, where a square is still finite.
const MAX_ROOT = 1e150;

/** Halves a bracket; by orders of magnitude while its ends are far apart, as near a pole at 0. */
function midpoint(low, high) {
  if (low < 0 && high > 0) return 0;
  if (high <= 0) return -midpoint(-high, -low);
  if (high < 4 * low) return (low + high) / 2;
  return Math.sqrt(Math.max(low, Number.MIN_VALUE)) * Math.sqrt(high);
}

/**
 * The root of the increasing function `f` in a bracket: Newton's steps where they help.
 * @typedef {(x: number) => number} Real
 * @type {(f: Real, low: number, high: number, hints?: { start?: number, slope?: Real }) => number}
 */
export function findRoot(f, low, high, { start = midpoint(low, high), slope = () => 0 } = {}) {
  let x = start;
  let previous = Infinity;
  for (let round = 0; round < 300; round++) {
    const error = f(x);
    if (error === 0) return x;
    if (error < 0) low = x;
    else high = x;
    const steepness = slope(x);
    const step = Number.isFinite(steepness) ? error / steepness : Infinity;
    if (Math.abs(step) <= 1e-15 * Math.abs(x) && Math.abs(error) < 1e-6) return x;
    const helps = x - step > low && x - step < high && Math.abs(step) < previous / 2;
    const next = helps ? x - step : midpoint(low, high);
    if (next <= low || next >= high) break;
    previous = Math.abs(next - x);
    x = next;
  }
  return x;
}

/** The first whole number from `low` up that passes a test which, once passed, stays passed. */
function firstPassing(passes, low) {
  let [failed, passed] = [low - 1, low];
  for (let stride = 1; !passes(passed); stride *= 2) [failed, passed] = [passed, passed + stride];
  for (let rounds = 0; passed - failed > 1 && rounds < 64; rounds++) {
    const middle = Math.floor((failed + passed) / 2);
    if (passes(middle)) passed = middle;
    else failed = middle;
  }
  return passed;
}

/** The two points that each cut off a tail of the given probability. */
export function tails(distribution, probability) {
  if (distribution.tails) return distribution.tails(probability);
  const { low, high, mean, centre, cdf, sf, logpdf, discrete } = distribution;
  const excesses = [(x) => cdf(x) - probability, (x) => probability - sf(x)];
  return excesses.map((excess) =>
    discrete
      ? firstPassing((k) => excess(k) >= 0, low)
      : findRoot(excess, Math.max(low, -MAX_ROOT), Math.min(high, MAX_ROOT), {
          start: [mean, centre].find(Number.isFinite),
          slope: (x) => Math.exp(logpdf(x)),
        }),
  );
}

/** The equal-tailed interval. Beyond `MAX_ROOT`, a tail is a power law, which gives the end. */
export function interval(distribution, level) {
  const probability = (1 - level) / 2;
  return tails(distribution, probability).map((x, end) => {
    if (Math.abs(x) < 0.99 * MAX_ROOT) return x;
    const tail = x > 0 ? distribution.sf : distribution.cdf;
    const target = x > 0 === (end === 1) ? probability : 1 - probability;
    const power = Math.log(tail(x / 1e50) / tail(x)) / Math.log(1e50);
    return x * (tail(x) / target) ** (1 / power);
  });
}

/** Where the function `f`, which has one peak between `low` and `high`, is highest. */
export function findPeak(f, low, high) {
  for (let round = 0; round < 70; round++) {
    const third = (high - low) / 3;
    if (f(low + third) < f(high - third)) low += third;
    else high -= third;
  }
  return (low + high) / 2;
}
