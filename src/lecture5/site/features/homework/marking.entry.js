// Run by `lecture5 marks`, so that a file is read, and an answer judged, just as in the page.
import { findGoalMisses, matchAnswer, readAnswer } from "../exercises/answers.js";
import { isGiven } from "../exercises/attempts.js";
import { readWork } from "./work.js";

/** @typedef {import("../exercises/attempts.js").Progress} Progress */
/** @typedef {{ name: string, kind: string, correct: number[], versions: number[][][], goal: Record<string, number[]> }} Key */

/**
 * 1, 0, or null if there is no answer. A drill counts the latest answer to each of its versions.
 * @param {Key} key
 * @param {Progress} progress
 */
function markOf({ kind, correct, versions, goal }, progress) {
  if (kind === "choice") {
    return isGiven(progress) ? Number(`${progress.picked}` === `${correct}`) : null;
  }
  if (kind === "goal" && !progress.solved && progress.quantities) {
    return Number(!findGoalMisses(goal, progress.quantities).length);
  }
  if (kind !== "number") return progress.solved === true ? 1 : null;
  const given = [...(progress.others ?? []), progress].filter(isGiven);
  const latest = new Map(given.map(({ version = 0, typed = "" }) => [version, typed]));
  const isRight = (/** @type {[number, string]} */ [version, typed]) =>
    version in versions && matchAnswer(readAnswer(typed).value, versions[version]) === 0;
  return latest.size ? Number([...latest].some(isRight)) : null;
}

/** @type {(text: string, keys: string) => string} */
function mark(text, keys) {
  const work = readWork(text);
  if (typeof work === "string") return JSON.stringify({ problem: work });
  const marks = JSON.parse(keys).map((/** @type {Key} */ key) =>
    markOf(key, work.exercises[key.name] ?? {}),
  );
  return JSON.stringify({ work, marks });
}

Object.assign(globalThis, { mark });
