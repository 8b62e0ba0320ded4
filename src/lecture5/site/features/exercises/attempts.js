// An exercise's saved progress has one answer on show, and keeps any `others` that it replaced.

/** @typedef {{ picked?: number[], typed?: string, version?: number, text?: string, unchecked?: boolean }} Answer */
/** @typedef {Answer & { solved?: boolean, setting?: unknown, quantities?: Record<string, number>, others?: Answer[] }} Progress */

/**
 * @param {Progress} progress
 * @returns {Answer}
 */
export const answerIn = ({ picked, typed, version, text, unchecked }) => ({
  picked,
  typed,
  version,
  text,
  unchecked,
});

/** @param {Answer} answer */
export const isGiven = ({ picked, typed, text }) => Boolean(picked?.length || typed || text);

/** @param {Answer} answer */
export const nameOf = ({ picked = [], typed = "", version = 0, text = "" }) =>
  JSON.stringify([picked, typed, version, text]);

/**
 * The progress with `answer` on show, and with these among its others.
 * @param {Progress} progress
 * @param {Answer} answer
 * @param {Answer[]} replaced
 * @returns {Progress}
 */
export function withAnswer(progress, answer, ...replaced) {
  const known = [progress.others, replaced].flat().filter((it) => it && isGiven(it));
  const byName = new Map(known.map((it) => [nameOf(it ?? {}), answerIn(it ?? {})]));
  byName.delete(nameOf(answer));
  const others = byName.size ? [...byName.values()] : undefined;
  return { ...progress, ...answerIn(answer), others };
}

/**
 * One device's progress with another's, and nothing of either lost.
 * @param {Progress} own
 * @param {Progress} other
 * @returns {Progress}
 */
export function merged(own, other) {
  const goesOn = own.text && other.text?.startsWith(own.text);
  const prefersOther = isGiven(other) && (!isGiven(own) || goesOn || (other.solved && !own.solved));
  const [shown, rest] = prefersOther ? [other, own] : [own, other];
  const isPart = rest.text && shown.text?.startsWith(rest.text);
  const both = { ...other, ...own, others: own.others, solved: own.solved || other.solved };
  return withAnswer(both, shown, ...(other.others ?? []), ...(isPart ? [] : [rest]));
}
