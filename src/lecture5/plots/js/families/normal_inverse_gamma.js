import { general } from "../format.js";
import { StudentT } from "../maths/distributions.js";
import { meanOf, sdOf, weightedMean } from "../maths/summaries.js";

/** The mean's own distribution, with the variance averaged out. */
export const parameter = ({ m, kappa, a, b }) =>
  StudentT({ df: 2 * a, location: m, scale: Math.sqrt(b / a / kappa) });

export const otherParameter = ({ a, b }) => `InverseGamma(${general(a)}, ${general(b)})`;

export const summarise = (values) => ({ mean: meanOf(values), sd: sdOf(values), n: values.length });

export function update({ m, kappa, a, b }, { mean, sd, n }) {
  const weight = n / (kappa + n);
  const squares = Math.max(n - 1, 0) * sd ** 2;
  return {
    m: weightedMean(m, kappa, mean, n),
    kappa: kappa + n,
    a: a + n / 2,
    b: b + (squares + kappa * weight * (mean - m) ** 2) / 2,
  };
}

export const likelihood = ({ mean, sd, n }) =>
  n > 1 && sd ? StudentT({ df: n - 1, location: mean, scale: sd / Math.sqrt(n) }) : null;

export const information = ({ kappa }, { n }) => [kappa, n];

export const predictive = ({ m, kappa, a, b }) =>
  StudentT({ df: 2 * a, location: m, scale: Math.sqrt((b / a) * (1 + 1 / kappa)) });

/** A belief about the mean leaves the one about the variance as it is. */
export const withSpread = (m, scale, { a, b }) => ({ m, kappa: b / a / scale ** 2, a, b });
