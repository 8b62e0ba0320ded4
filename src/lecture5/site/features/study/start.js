// All that a page carries of the study tool until a reader picks a file.
import { all } from "../../outputs/html/js/dom.js";
import { showProblem, withRunner } from "../runner/js/buttons.js";

/** @param {number} megabytes */
const tooLarge = (megabytes) => [
  `文件太大，上限是 ${megabytes} MB。请只保留要分析的列。`,
  `The file is past the limit of ${megabytes} MB. Keep only the columns that you need.`,
];

/** @param {(plot: Element) => Promise<void>} drawPlot */
export function setUpStudyTools(drawPlot) {
  for (const bar of all(".l5-study-start")) {
    const input = bar.querySelector("input");
    /** @param {File} [file] With none, it opens the example. */
    const open = (file) =>
      withRunner(bar, drawPlot, (/** @type {any} */ page) => page.studyOf(bar).open(file));
    bar.querySelector("[data-do=pick]").onclick = () => input.click();
    bar.querySelector("[data-do=example]").onclick = () => open();
    input.onchange = () => {
      const [file] = input.files;
      // The same file may be picked again once it is mended.
      input.value = "";
      if (file?.size > bar.dataset.limit) {
        bar.dispatchEvent(new Event("l5-study-refused"));
        showProblem(bar, tooLarge(bar.dataset.limit / 1e6));
      } else if (file) open(file);
    };
  }
}
