// The panel in which a reader sees their progress, and saves or loads their work.
import { create, say, siteUrl } from "../../outputs/html/js/dom.js";
import { loadFile } from "../../outputs/html/js/loading.js";
import { onStorageChange, recall, remember } from "../../outputs/html/js/storage.js";
import { isGiven } from "../exercises/attempts.js";
import { allProgress, replaceProgress } from "../exercises/progress.js";
import { editsOn, replaceEdits } from "../runner/js/edits.js";
import { FORMAT, MAX_BYTES, mergedWork, readWork } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {{ page: string, url: string, title: [string, string], names: string[], withheld: string[] }} Chapter */

/** @type {Record<string, [string, string]>} */
const WORDS = {
  name: ["姓名和学号", "Your name and ID"],
  save: ["保存到文件", "Save to a file"],
  load: ["从文件载入", "Load from a file"],
  loaded: [
    "已载入。两边答案不同的题，另一个答案也都保留着。",
    "Loaded. Where the two devices had different answers, both are kept.",
  ],
  damaged: [
    "这不是保存进度的文件，或者文件已损坏。",
    "That is no file of saved work, or it is damaged.",
  ],
  newer: [
    "这个文件来自更新的版本。请刷新页面再试。",
    "That file is from a later version. Reload the page and try again.",
  ],
  foreign: ["这个文件属于另一门课。", "That file is from another course."],
  blocked: [
    "浏览器不让本站保存数据，或者空间已满，所以进度没法保存或载入。",
    "The browser lets this site store nothing, or is full, so work cannot be saved or loaded.",
  ],
  unlisted: ["没能加载，请刷新页面。", "That did not load. Reload the page."],
};
const NAME = `name:${siteUrl("").pathname}`;

const panel = /** @type {HTMLElement} */ (document.querySelector("#l5-work > div"));
const list = create("ul");
const field = create("input", { type: "text", autocomplete: "name", maxLength: 100 });
const status = create("p");
status.setAttribute("role", "status");
/** @param {string} key */
const tell = (key) => status.replaceChildren(...say(...WORDS[key]));

/** @type {{ course: string, chapters: Chapter[] }} */
let book;

/** @returns {Work} */
const ownWork = () => ({
  lecture5: "work",
  format: FORMAT,
  course: book.course,
  name: field.value.trim(),
  saved: new Date().toISOString(),
  exercises: allProgress(),
  edits: Object.fromEntries(
    book.chapters.map(({ page }) => [page, editsOn(page)]).filter(([, edits]) => edits),
  ),
});

/**
 * An exercise that gives no verdict is done once it has an answer.
 * @param {Chapter} chapter
 * @param {string} name
 * @param {import("../exercises/attempts.js").Progress} progress
 */
function isDone({ page, withheld }, name, progress = {}) {
  if (progress.text?.trim()) return true;
  if (!withheld.includes(name)) return Boolean(progress.solved);
  const hasCode = Object.keys(editsOn(page)?.cells ?? {}).some((key) => key.startsWith(`${name}.`));
  return (
    hasCode || Boolean(progress.quantities) || [progress, ...(progress.others ?? [])].some(isGiven)
  );
}

function showProgress() {
  const progress = allProgress();
  const rows = book.chapters
    .filter(({ names }) => names.length)
    .map((chapter) => {
      const { url, title, names } = chapter;
      const done = names.filter((name) => isDone(chapter, name, progress[name]));
      const count = create("b", {}, `${done.length} / ${names.length}`);
      const words = title[0] === title[1] ? [title[0]] : say(...title);
      return create(
        "li",
        {},
        create("a", { href: siteUrl(url) }, create("span", {}, ...words), count),
      );
    });
  list.replaceChildren(...rows);
  if (document.activeElement !== field) field.value = recall(NAME) ?? "";
}

function save() {
  const work = ownWork();
  if (!remember(NAME, work.name)) return tell("blocked");
  const file = new Blob([JSON.stringify(work, null, 1)], { type: "application/json" });
  const download = `${work.name || "lecture5"}-${work.saved.slice(0, 10)}.json`;
  create("a", { href: URL.createObjectURL(file), download }).click();
}

/** @param {File} file */
async function load(file) {
  const other = file.size > MAX_BYTES ? "damaged" : readWork(await file.text());
  if (typeof other === "string") return tell(other);
  const isKnown = book.chapters.some(({ names }) => names.some((name) => name in other.exercises));
  if (other.course !== book.course && !isKnown) return tell("foreign");
  const { name, exercises, edits } = mergedWork(ownWork(), other);
  const kept = [remember(NAME, name), replaceProgress(exercises)];
  for (const [page, own] of Object.entries(edits)) kept.push(replaceEdits(page, own));
  field.value = name;
  // The page follows this as it does another tab.
  dispatchEvent(new Event("storage"));
  tell(kept.every(Boolean) ? "loaded" : "blocked");
}

async function start() {
  const address = siteUrl(`_static/lecture5/exercises.js?v=${Date.now()}`).href;
  ({ book } = /** @type {any} */ (await loadFile(address)));
  const picker = create("input", { type: "file", hidden: true });
  picker.onchange = () =>
    load(picker.files[0]).finally(() => {
      picker.value = "";
    });
  field.oninput = () => remember(NAME, field.value);
  panel.replaceChildren(
    list,
    create("label", {}, ...say(...WORDS.name), field),
    create("button", { type: "button", onclick: save }, ...say(...WORDS.save)),
    create("button", { type: "button", onclick: () => picker.click() }, ...say(...WORDS.load)),
    picker,
    status,
  );
  onStorageChange(showProgress);
  addEventListener("l5-saved", showProgress, true);
  // An edit to a cell is saved with no event, and ends when its editor loses the focus.
  addEventListener(
    "focusout",
    ({ target }) => panel.contains(/** @type {Node} */ (target)) || showProgress(),
  );
  showProgress();
}

start().catch(() => panel.replaceChildren(...say(...WORDS.unlisted)));
