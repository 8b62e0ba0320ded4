import { Exponential, Gamma, Lomax } from "../maths/distributions.js";
import { sumOf } from "../maths/summaries.js";

export { withSpread } from "./gamma_poisson.js";

export const parameter = Gamma;

export const summarise = (times) => ({ total: sumOf(times), n: times.length });

export const update = ({ shape, rate }, { total, n }) => ({ shape: shape + n, rate: rate + total });

export const likelihood = ({ total, n }) => (total ? Gamma({ shape: n + 1, rate: total }) : null);

/** Waits that are all 0 give λⁿ, which has no area to scale by, yet still moves a prior. */
export const unscaled = ({ n }) => (n ? { logpdf: (rate) => n * Math.log(rate) } : null);

export const information = ({ rate }, { total }) => [rate, total];

export const model = (rate) => Exponential({ rate });

export const predictive = ({ shape, rate }) => Lomax({ shape, scale: rate });
