// @ts-nocheck: older than the type check.
import { all, create, say } from "../../outputs/html/js/dom.js";
import { inLanguage, JOIN, onLanguageChange } from "../../outputs/html/js/joined.js";
import {
  blameSiteIfMissing,
  LoadError,
  loadPolyfills,
  loadScript,
  needsPolyfills,
} from "../../outputs/html/js/loading.js";
import { drawChart } from "./charts.js";

const PLOTS = ".l5-explorer, .l5-bokeh, .l5-chart, .l5-interactive";
const SETTLED_MS = 3000;
let bokehPlots = 0;

async function loadScriptsOf(element) {
  // With nothing to wait for, the request goes out before the page's other scripts have run.
  if (needsPolyfills()) await loadPolyfills();
  if (element.matches(".l5-explorer")) return loadScript("explorer.js");
  if (element.matches(".l5-interactive")) return loadScript("frames.js");
  const scripts = element.dataset.scripts.split(" ");
  return Promise.all(scripts.map((name) => loadScript(name, { inOrder: true })));
}

/** Keeps the line busy while the page is laid out, so that the first slider is ready sooner. */
export function fetchFirstPlot() {
  const first = document.querySelector(":is(.l5-explorer, .l5-bokeh):not(details *)");
  // A failure is told, with a way to try again, when the plot is to be drawn.
  if (first && !navigator.connection?.saveData) loadScriptsOf(first).catch(() => {});
}

/** Makes an explorer, a Bokeh plot or a chart live, fetching its scripts if this is the first. */
export async function drawPlot(element) {
  await loadScriptsOf(element);
  if (element.matches(".l5-explorer")) return window.lecture5Explorer.mount(element);
  if (element.matches(".l5-interactive")) new window.lecture5Interactive(element, drawOnce);
  else await drawInLanguage(element);
  element.dataset.live = "";
}

/** A label that is a `Text` shows the reader's half, so such a plot is drawn anew at a switch. */
async function drawInLanguage(element) {
  const holder = element.firstElementChild;
  const source = holder.textContent;
  const hasPairs = holder.matches("script") && source.includes(JOIN);
  const halved = (_, value) => (typeof value === "string" ? inLanguage(value) : value);
  let views = [];
  const draw = async () => {
    const own = hasPairs ? JSON.stringify(JSON.parse(source, halved)) : source;
    if (element.matches(".l5-chart")) return drawChart(element, own);
    for (const view of views) view.remove();
    element.id ||= `l5-bokeh-${++bokehPlots}`;
    const isCommon = element.dataset.scripts === "bokeh-common.js";
    const bokeh = isCommon ? window.lecture5Bokeh : window.Bokeh.embed;
    views = await bokeh.embed_item(JSON.parse(own), element.id);
  };
  let drawing = draw();
  await drawing;
  if (!hasPairs) return;
  onLanguageChange(() => {
    drawing = drawing.then(draw);
  });
}

async function drawOrOfferRetry(element) {
  try {
    await drawPlot(element);
  } catch (error) {
    console.error(error);
    const notice = create("p", { className: "l5-load-failed" });
    notice.setAttribute("role", "alert");
    if (error instanceof LoadError) {
      const onclick = () => {
        notice.remove();
        drawOrOfferRetry(element);
      };
      const retry = create("button", { onclick }, ...say("重试", "Try again"));
      notice.append(...say("交互图没能加载。", "The interactive plot did not load. "), retry);
      blameSiteIfMissing(notice, error);
    } else {
      const cause = create("code", {}, String(error));
      notice.append(
        ...say("这个浏览器画不出这张图：", "This browser could not draw the plot: "),
        cause,
      );
    }
    element.after(notice);
  }
}

const begun = new WeakMap();

export function drawOnce(element) {
  if (!begun.has(element)) begun.set(element, drawOrOfferRetry(element));
  return begun.get(element);
}

/** Draws each figure that has no still, wherever it is on the page. */
export async function drawCharts() {
  for (const chart of all(".l5-bokeh, .l5-chart")) if (chart.clientWidth) await drawOnce(chart);
}

export async function setUpPlots() {
  // On a slow line, the formulas' fonts come first. Reading a size starts their download.
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) drawOnce(target);
    },
    { rootMargin: "800px" },
  );
  for (const element of all(PLOTS)) nearing.observe(element);
  // Printing waits for nothing to be drawn.
  if (!navigator.connection?.saveData) setTimeout(drawCharts, SETTLED_MS);
}
