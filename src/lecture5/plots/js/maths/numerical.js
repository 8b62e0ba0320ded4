// A posterior for any prior: Gauss–Legendre panels, crowded where the density changes fast.
import { findPeak, tails } from "./solve.js";

const RULE = [
  [0.1834346424956498, 0.362683783378362],
  [0.525532409916329, 0.3137066458778873],
  [0.7966664774136267, 0.2223810344533745],
  [0.9602898564975363, 0.1012285362903763],
].flatMap(([x, weight]) => [
  [(1 - x) / 2, weight / 2],
  [(1 + x) / 2, weight / 2],
]);
// A panel this far below the heaviest, in log mass, cannot change the result.
const NEGLIGIBLE = 40;

function sum(items, term) {
  let total = 0;
  for (const item of items) total += term(item);
  return total;
}

const ascending = (points) => [...new Set(points)].sort((a, b) => a - b);

/** The index of the last of the sorted `edges` that is at most x. */
function locate(edges, x) {
  let [low, high] = [0, edges.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (edges[middle] <= x) low = middle;
    else high = middle;
  }
  return low;
}

/** A log density that Python tabulated as Chebyshev series (see tabulate.py). */
export function tabulated({ edges, series }) {
  return (x) => {
    const index = locate(edges, x);
    const terms = series[index];
    if (!terms) return -Infinity;
    const t = (2 * (x - edges[index])) / (edges[index + 1] - edges[index]) - 1;
    let [next, after] = [0, 0];
    for (let k = terms.length - 1; k > 0; k--)
      [next, after] = [terms[k] + 2 * t * next - after, next];
    return terms[0] + t * next - after;
  };
}

/** Points that close in on every peak of `logf`, however narrow, from both sides. */
function aroundPeaks(logf, points) {
  const heights = points.map(logf);
  const last = points.length - 1;
  return points.flatMap((point, index) => {
    const [before, after] = [Math.max(index - 1, 0), Math.min(index + 1, last)];
    const rises = index === 0 || heights[index] > heights[before];
    if (!rises || heights[index] < heights[after] || heights[index] === -Infinity) return [];
    const found = findPeak(logf, points[before], points[after]);
    const peak = logf(found) > heights[index] ? found : point;
    const top = logf(peak);
    const ladder = [peak];
    for (const end of [points[before], points[after]]) {
      for (let gap = end - peak; top - logf(peak + gap) > 1 && ladder.length < 120; gap /= 2) {
        ladder.push(peak + gap / 2);
      }
    }
    return ladder;
  });
}

function nodesOf(f, from, to) {
  return RULE.map(([at, weight]) => {
    const x = from + at * (to - from);
    return { x, weight: weight * (to - from) * f(x) };
  });
}

const massOf = (nodes) => sum(nodes, (node) => node.weight);

/** The panel, halved until halving no longer changes its mass. */
function refine(f, from, to, nodes = nodesOf(f, from, to), depth = 0) {
  const middle = (from + to) / 2;
  const halves = [nodesOf(f, from, middle), nodesOf(f, middle, to)];
  if (depth > 8 || Math.abs(massOf(halves.flat()) - massOf(nodes)) < 1e-9) {
    return [{ from, to, nodes, upTo: (x) => massOf(nodesOf(f, from, x)) }];
  }
  return [
    ...refine(f, from, middle, halves[0], depth + 1),
    ...refine(f, middle, to, halves[1], depth + 1),
  ];
}

/** The sliver between the table's end and the support's, where a pole holds mass as a power law. */
function sliver(f, edge, end) {
  const gap = end - edge;
  const further = end + 4 * gap;
  const power = 1 + Math.log(f(further) / f(end)) / Math.log((further - edge) / gap);
  if (!(power > 0 && power < Infinity)) return [];
  const weight = (f(end) * Math.abs(gap)) / power;
  const nearer = (x) => weight * ((x - edge) / gap) ** power;
  return [
    {
      from: Math.min(edge, end),
      to: Math.max(edge, end),
      nodes: [{ x: edge + gap / 2, weight }],
      upTo: gap > 0 ? nearer : (x) => weight - nearer(x),
    },
  ];
}

/** The distribution proportional to a tabulated prior times a likelihood; null if floats cannot hold it. */
export function numericalPosterior(table, likelihood) {
  const logPrior = tabulated(table);
  const logf = likelihood ? (x) => logPrior(x) + likelihood.logpdf(x) : logPrior;
  const [low, high] = [table.low ?? -Infinity, table.high ?? Infinity];
  const [first, last] = [table.edges[0], table.edges[table.edges.length - 1]];
  const hints = likelihood?.cdf
    ? [0.3, 1e-2, 1e-5, 1e-10].flatMap((p) => tails(likelihood, p))
    : [];
  const coarse = ascending([...table.edges, ...hints.filter((x) => x > first && x < last)]);
  const points = ascending([...coarse, ...aroundPeaks(logf, coarse)]);

  const heights = points.map(logf);
  const bounds = points.slice(1).map((to, index) => {
    const middle = logf((points[index] + to) / 2);
    return Math.max(heights[index], middle, heights[index + 1]) + Math.log(to - points[index]);
  });
  const heaviest = Math.max(...bounds);
  // Past this, rounding in the log density is larger than the accuracy that is promised.
  if (!(Math.abs(heaviest) < 1e10)) return null;
  const f = (x) => Math.exp(logf(x) - heaviest);
  const panels = [
    ...sliver(f, low, first),
    ...bounds.flatMap((bound, index) =>
      bound > heaviest - NEGLIGIBLE ? refine(f, points[index], points[index + 1]) : [],
    ),
    ...sliver(f, high, last),
  ];

  const below = [0];
  for (const [index, panel] of panels.entries()) below.push(below[index] + massOf(panel.nodes));
  const total = below[panels.length];
  const starts = [...panels.map((panel) => panel.from), Infinity];
  const cdf = (x) => {
    if (x <= starts[0]) return 0;
    const index = locate(starts, x);
    const { to, upTo } = panels[index];
    return Math.min(1, (x >= to ? below[index + 1] : below[index] + upTo(x)) / total);
  };
  /** Nodes and weights for an average, in panels no wider than `widest(x)` where that matters. */
  const rule = (widest = () => Infinity) =>
    panels
      .flatMap(({ from, to, nodes }) => {
        const pieces = Math.min(Math.ceil((to - from) / widest(nodes[0].x)), 12);
        if (pieces < 2 || nodes.length === 1 || massOf(nodes) < 1e-7 * total) return nodes;
        const cut = (index) => from + ((to - from) * index) / pieces;
        return Array.from({ length: pieces }, (_, i) => nodesOf(f, cut(i), cut(i + 1))).flat();
      })
      .map(({ x, weight }) => ({ x, weight: weight / total }));
  const nodes = rule();
  const mean = sum(nodes, ({ x, weight }) => weight * x);
  if (
    !(total > 0 && total < Infinity) ||
    (likelihood && logPrior(mean) < (table.floor ?? -Infinity))
  )
    return null;
  const scale = heaviest + Math.log(total);
  return {
    low,
    high,
    mean,
    sd: Math.sqrt(sum(nodes, ({ x, weight }) => weight * (x - mean) ** 2)),
    logpdf(x) {
      const tabled = Math.min(Math.max(x, first), last);
      const inside = x >= (table.low ?? first) && x <= (table.high ?? last);
      return inside ? logf(tabled) - scale : -Infinity;
    },
    cdf,
    sf: (x) => 1 - cdf(x),
    rule,
    landmarks: starts,
  };
}

/** The next observation's distribution: the data model, averaged over a numerical posterior. */
export function numericalPredictive(posterior, model) {
  // A change in the parameter matters once it moves the data's mean by about their sd.
  const widest = (x) => {
    const nudge = 1e-3 * Math.min(Math.abs(x) || 1, posterior.high - x);
    return (4 * nudge * model(x).sd) / Math.abs(model(x + nudge).mean - model(x).mean) || Infinity;
  };
  const all = posterior
    .rule(widest)
    .filter(({ weight }) => weight > 0)
    .map(({ x, weight }) => ({ weight, given: model(x) }));
  const parts = all.filter(({ weight }) => weight > 1e-10);
  const visible = parts.filter(({ weight }) => weight > 1e-6);
  const average = (term, over = parts) => sum(over, ({ weight, given }) => weight * term(given));
  // A moment that leans on the faintest nodes may well be infinite, so it is not reported.
  const moment = (term) => {
    const whole = average(term, all);
    return Math.abs(whole - average(term)) > 1e-4 * average((given) => Math.abs(term(given)))
      ? Number.NaN
      : whole;
  };
  const mean = moment((given) => given.mean);
  const { low, high, discrete } = parts[0].given;
  return {
    low,
    high,
    discrete,
    mean,
    sd: Math.sqrt(moment((given) => given.sd ** 2 + (given.mean - mean) ** 2)),
    centre: model(posterior.mean).mean,
    logpdf: (y) => Math.log(average((given) => Math.exp(given.logpdf(y)), visible)),
    cdf: (y) => average((given) => given.cdf(y)),
    sf: (y) => average((given) => given.sf(y)),
  };
}
