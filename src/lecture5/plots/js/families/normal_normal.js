import { Normal } from "../maths/distributions.js";
import { meanOf, weightedMean } from "../maths/summaries.js";

export const parameter = Normal;

export const summarise = (values) => ({ mean: meanOf(values), n: values.length });

export const information = ({ sd }, { n, sigma }) => [1 / sd ** 2, n / sigma ** 2];

export function update(prior, data) {
  if (!data.n) return prior;
  const [before, added] = information(prior, data);
  const mean = weightedMean(prior.mean, before, data.mean, added);
  return { mean, sd: 1 / Math.sqrt(before + added) };
}

export const likelihood = ({ mean, n, sigma }) =>
  n ? Normal({ mean, sd: sigma / Math.sqrt(n) }) : null;

export const model = (mean, { sigma }) => Normal({ mean, sd: sigma });

export const predictive = ({ mean, sd }, { sigma }) => Normal({ mean, sd: Math.hypot(sd, sigma) });

export const withSpread = (mean, sd) => ({ mean, sd });
