import { all } from "./dom.js";

const SCROLLERS =
  "article :is(pre, table, .l5-display, .l5-wide, .l5-plate, .text_html, .l5-bokeh, .l5-chart)";

/** Lets a formula too wide for its line scroll, and lets the keyboard reach all that scrolls. */
function review() {
  const edge = document.querySelector("article").getBoundingClientRect().right;
  const tooWide = all(".l5-inline:not(.l5-wide, table *)").filter(
    (formula) => formula.getBoundingClientRect().right > edge + 1,
  );
  for (const formula of tooWide) formula.classList.add("l5-wide");
  const scrolling = all(SCROLLERS).filter(
    (box) =>
      box.scrollWidth > box.clientWidth ||
      (box.matches("pre") && box.scrollHeight > box.clientHeight),
  );
  for (const box of scrolling) box.tabIndex = 0;
}

export function setUpOverflow() {
  // The article changes size with the window, the language, the fonts and each opened solution.
  new ResizeObserver(() => requestAnimationFrame(review)).observe(
    document.querySelector("article"),
  );
  document.fonts.ready.then(review);
}
