// @ts-nocheck: older than the type check.
// Turns distributions into the outlines that a chart draws, and moves the axes after them.
import { tails } from "./maths/solve.js";

const TAIL = 1e-3;
const POINTS = 90;
const MOST_BARS = 120;
// A posterior that takes less than this share of the axis is also shown magnified.
const NARROW = 1 / 12;

// Outlines close below the axis, where their line is out of sight.
const FLOOR = -Infinity;

const width = ([low, high]) => high - low;
export const spaced = ([low, high], count) =>
  Array.from({ length: count + 1 }, (_, index) => low + ((high - low) * index) / count);
const density = (distribution, x) => Math.exp(distribution.logpdf(x));

/** Where a curve is worth drawing. Very long tails would squeeze the rest out of sight. */
function extentOf(distribution) {
  if (distribution.extent) return distribution.extent;
  const ends = distribution.roughTails ?? ((probability) => tails(distribution, probability));
  let [low, high] = ends(TAIL);
  if (distribution.discrete) [low, high] = [low - 0.5, high + 0.5];
  else if (distribution.heavy || !Number.isFinite(distribution.sd)) {
    const body = ends(0.25);
    const reach = 2.2 * width(body);
    [low, high] = [Math.max(low, body[0] - reach), Math.min(high, body[1] + reach)];
  }
  const least = Math.max(1e-9 * Math.abs(high), 1e-12);
  if (high - low < least) [low, high] = [low - least, high + least];
  distribution.extent = [Math.max(low, -1e100), Math.min(high, 1e100)];
  return distribution.extent;
}

function padded([low, high], share, { discrete, low: least, high: most }) {
  const [margin, overhang] = [share * (high - low), discrete ? 0.7 : 0];
  return [Math.max(low - margin, least - overhang), Math.min(high + margin, most + overhang)];
}

/** Keeps the axis still while the curves fit, or a moving curve would seem to stand still. */
function follow(current, wanted) {
  const [low, high] = [Math.min(current[0], wanted[0]), Math.max(current[1], wanted[1])];
  const slack = high - low - width(wanted);
  const kept = Math.min(1, (1.5 * width(wanted)) / slack);
  return [wanted[0] - kept * (wanted[0] - low), wanted[1] + kept * (high - wanted[1])];
}

function bars(distribution, [low, high]) {
  const first = Math.max(Math.ceil(low), distribution.low);
  const last = Math.min(Math.floor(high), distribution.high);
  const stride = Math.max(1, Math.ceil((last - first) / MOST_BARS));
  const half = stride * (last - first > 50 ? 0.5 : 0.36);
  const outline = { x: [], y: [] };
  for (let k = first; k <= last && outline.x.length <= 4 * MOST_BARS; k += stride) {
    const height = density(distribution, k);
    outline.x.push(k - half, k - half, k + half, k + half);
    outline.y.push(FLOOR, height, height, FLOOR);
  }
  return outline;
}

/**
 * The curve over a range, as a closed outline, and with extra points where its mass is.
 * A `part` of the range has the same points as the whole, so a costly density need not be redone.
 */
function outlineOf(distribution, range, part = range) {
  const supported = ([from, to]) => [
    Math.max(from, distribution.low),
    Math.min(to, distribution.high),
  ];
  const [low, high] = supported(part);
  const body = padded(extentOf(distribution), 0.15, distribution);
  if (distribution.discrete) {
    return bars(distribution, [Math.max(low, body[0] - 2), Math.min(high, body[1] + 2)]);
  }
  if (!(low < high)) return { x: [], y: [] };
  const grids = [supported(range), body].sort((a, b) => width(a) - width(b));
  const fine = spaced(grids[0], POINTS);
  const coarse = spaced(grids[1], distribution.costly ? POINTS / 3 : POINTS);
  // Where each point is an integral, the finer grid alone serves as far as it reaches.
  const isNeeded = (point) => !distribution.costly || point < fine[0] || point > fine[POINTS];
  const x = [low, high, ...fine, ...coarse.filter(isNeeded), ...(distribution.landmarks ?? [])]
    .filter((point) => point >= low && point <= high)
    .sort((a, b) => a - b);
  return {
    x: [low, ...x, high],
    y: [FLOOR, ...x.map((point) => density(distribution, point)), FLOOR],
  };
}

/** How tall a curve is, leaving out the last stretch before a pole. */
function heightOf(distribution) {
  if (distribution.height) return distribution.height;
  const extent = extentOf(distribution);
  if (distribution.discrete) return Math.max(...bars(distribution, extent).y);
  const last = distribution.costly ? 20 : 60;
  const heights = spaced(extent, last).map((x) => density(distribution, x));
  for (const [end, inner] of [
    [0, 1],
    [last, last - 1],
  ]) {
    heights[end] = Math.min(heights[end], 1.3 * heights[inner]);
  }
  distribution.height = Math.max(...heights.filter(Number.isFinite), 1e-300);
  return distribution.height;
}

function compose({ curves, focus, band, threshold }, x, top) {
  const shapes = {};
  const beyond = [x[0] - width(x) / 50, x[1] + width(x) / 50];
  for (const [role, curve] of Object.entries(curves)) shapes[role] = outlineOf(curve, beyond);
  const within = (low, high) =>
    outlineOf(focus, beyond, [Math.max(low, x[0]), Math.min(high, x[1])]);
  if (threshold !== undefined) {
    shapes.tail = within(threshold, Infinity);
    const at = focus.discrete ? Math.ceil(threshold) - 0.5 : threshold;
    if (at >= x[0] && at <= x[1]) shapes.threshold = { x: [at, at], y: [0, top] };
  }
  const focused = Object.keys(curves).find((role) => curves[role] === focus);
  if (band) shapes[`${focused}_band`] = within(...band);
  // A pole is infinite, and a canvas draws nothing for that.
  for (const shape of Object.values(shapes))
    shape.y = shape.y.map((y) => Math.max(-top / 10, Math.min(y, 1.5 * top)));
  return { x, top, shapes, discrete: focus.discrete };
}

/** What to draw for `picture`. Axes move on from the `previous` scene, or fit afresh without one. */
export function sceneOf(picture, previous) {
  const { focus } = picture;
  const curves = Object.values(picture.curves);
  const extents = curves.map(extentOf);
  if ("landmark" in picture) extents.push([picture.landmark, picture.landmark]);
  const all = [
    Math.min(...extents.map(([low]) => low)),
    Math.max(...extents.map(([, high]) => high)),
  ];
  const support = {
    discrete: focus.discrete,
    low: Math.min(...curves.map(({ low }) => low)),
    high: Math.max(...curves.map(({ high }) => high)),
  };
  const roomy = curves.length === 1 && !("landmark" in picture);
  const x = previous
    ? follow(previous.x, padded(all, 0.02, support))
    : padded(all, roomy ? 0.3 : 0.06, support);

  const isNarrow = (curve) => width(extentOf(curve)) < NARROW * width(all);
  const magnify = isNarrow(focus) && !focus.discrete;
  const tallest = Math.max(...curves.map(heightOf));
  const wide = curves.filter((curve) => !isNarrow(curve)).map(heightOf);
  // A spike runs off the top rather than flatten the curves that can be seen.
  const cap = magnify ? 3 * Math.max(...wide, wide.length ? 0 : tallest) : 6 * heightOf(focus);
  const needed = 1.06 * Math.min(tallest, cap);
  const top = previous
    ? Math.min(Math.max(previous.top, needed), (magnify ? 1 : 2.2) * needed)
    : needed * (roomy ? 1.25 : 1.05);

  const scene = compose(picture, x, top);
  if (magnify) {
    const narrow = Object.entries(picture.curves).filter(([, curve]) => isNarrow(curve));
    scene.inset = compose(
      { ...picture, curves: Object.fromEntries(narrow) },
      padded(extentOf(focus), 0.1, focus),
      1.1 * heightOf(focus),
    );
    scene.insetSide = extentOf(focus)[0] > (x[0] + x[1]) / 2 ? "left" : "right";
  }
  return scene;
}
