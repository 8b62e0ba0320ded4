import { general } from "../format.js";
import { Beta, Binomial } from "../maths/distributions.js";
import { sumOf } from "../maths/summaries.js";

// More than this are too many to step through, and too many to lay out at every change.
const MOST_ARRANGED = 100_000;

export const parameter = Beta;

export const summarise = (outcomes) => ({ successes: sumOf(outcomes), trials: outcomes.length });

export const update = ({ alpha, beta }, { successes, trials }) => ({
  alpha: alpha + successes,
  beta: beta + (trials - successes),
});

export const likelihood = (data) =>
  data.trials ? Beta(update({ alpha: 1, beta: 1 }, data)) : null;

export const information = ({ alpha, beta }, { trials }) => [alpha + beta, trials];

export const model = (probability) => Binomial({ trials: 1, probability });

export const predictive = ({ alpha, beta }) => ({
  ...model(alpha / (alpha + beta)),
  sd: Math.sqrt(alpha * beta) / (alpha + beta),
  label: () => `BetaBinomial(1, ${general(alpha)}, ${general(beta)})`,
});

export function withSpread(mean, spread) {
  const size = (mean * (1 - mean)) / spread ** 2;
  return { alpha: mean * size, beta: (1 - mean) * size };
}

/** Outcomes with this summary, the successes spread evenly among them. */
export function arrange({ successes, trials }) {
  const soFar = (count) => Math.round((count * successes) / trials);
  const length = trials <= MOST_ARRANGED ? trials : 0;
  return Array.from({ length }, (_, index) => soFar(index + 1) - soFar(index));
}
