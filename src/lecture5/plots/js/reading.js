// The numbers that a read-out gives for a distribution. reading.py and start.py give the first ones.
import { general, measured, related } from "./format.js";
import { interval } from "./maths/solve.js";

/** @typedef {import("./studies/types.js").Curve} Curve */
/** @typedef {import("./studies/types.js").Values} Values */

/** @type {<T>(prefix: string, values: Record<string, T>) => Record<string, T>} */
export const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));

/** @type {(values: Values) => Values} */
export const finiteOnly = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => Number.isFinite(value)));

/** @param {number} level */
export const levelText = (level) => `${Number((100 * level).toPrecision(7))}%`;

/**
 * P(X ≥ threshold).
 * @type {(curve: Curve, threshold: number) => number}
 */
export const above = ({ discrete, sf }, threshold) =>
  sf(discrete ? Math.ceil(threshold) - 1 : threshold);

/**
 * The numbers that every explorer gives for the curve it is about, and how they read.
 * @param {Curve} focus
 * @param {Values} values
 * @param {{ tab?: string }} state
 */
export function describe(focus, { level, threshold }, { tab }) {
  const [low, high] = interval(focus, level);
  const spread = Number.isFinite(focus.sd)
    ? Math.min(focus.sd, high - low || Infinity)
    : (high - low) / 4;
  /** @param {number} value */
  const end = (value) => (focus.discrete ? general(value) : measured(value, spread));
  const cut = focus.discrete ? Math.ceil(threshold) : threshold;
  const sides = [above(focus, threshold), focus.cdf(focus.discrete ? cut - 1 : cut)];
  // One side rounds to 1 long before the other reaches 0.
  const [upper, lower] = sides.map((share) =>
    sides.includes(0) ? share : Math.min(share, 1 - 1e-9),
  );
  /** @type {Record<string, string>} */
  const text = {
    mean: measured(focus.mean, spread),
    sd: measured(focus.sd, spread),
    level: levelText(level),
    interval: `[${end(low)}, ${end(high)}]`,
    threshold: general(cut),
    above: related(upper),
    below: related(lower),
  };
  if (focus.discrete) text.exactly = related(Math.exp(focus.logpdf(cut)));
  return {
    text,
    marks: { focus, band: [low, high], threshold: tab === "interval" ? threshold : undefined },
    quantities: {
      interval_low: low,
      interval_high: high,
      interval_width: high - low,
      above: sides[0],
    },
  };
}
