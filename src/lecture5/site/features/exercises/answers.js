// @ts-nocheck: older than the type check.
import { readNumber, toAscii } from "../../../plots/js/data.js";

const THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;
const MAX_CHARACTERS = 100;

function plainNumber(text) {
  // 1,234 is a thousand to some readers and a little over one to others.
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return { problem: "comma" };
  const digits = THOUSANDS.test(text) ? text.replaceAll(",", "") : text.replace(",", ".");
  return { value: readNumber(digits) };
}

/** A typed answer as `{value}`, or as `{problem}`: "empty", "comma" or "number". */
export function readAnswer(typed) {
  if (typed.length > MAX_CHARACTERS) return { problem: "number" };
  const text = toAscii(typed)
    .replaceAll("，", ",")
    .replace(/\s*[×x*]\s*10\s*\^\s*/, "e")
    .replace(/\s*([/%])\s*/g, "$1")
    .trim();
  if (!text) return { problem: "empty" };
  const [top, bottom = { value: 1 }, extra] = text.replace(/%$/, "").split("/").map(plainNumber);
  const problem = top.problem ?? bottom.problem;
  const value = top.value / bottom.value / (text.endsWith("%") ? 100 : 1);
  if (problem || extra || !Number.isFinite(value)) return { problem: problem ?? "number" };
  return { value };
}

/** Which of the `[value, tolerance]` pairs an answer matches: 0 is the right one, -1 none. */
export function matchAnswer(answer, candidates) {
  // The slack keeps binary rounding from rejecting an answer at the very edge.
  const near = ([value, margin]) => Math.abs(answer - value) <= margin + 1e-12 * Math.abs(value);
  return candidates.findIndex(near);
}

/** `[value, nearest limit]` for each of an explorer's quantities that is outside its goal's range. */
export function findGoalMisses(goal, quantities) {
  return Object.entries(goal).flatMap(([name, [low, high]]) => {
    const value = quantities[name] ?? Number.NaN;
    return low <= value && value <= high ? [] : [[value, value < low ? low : high]];
  });
}
