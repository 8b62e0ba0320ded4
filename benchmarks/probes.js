// Runs in each page before its own scripts, and notes what a reader would see, and when.
const probes = { shift: 0, repaints: [] };
window.probes = probes;

new PerformanceObserver((list) => {
  for (const entry of list.getEntries()) probes.shift += entry.hadRecentInput ? 0 : entry.value;
}).observe({ type: "layout-shift", buffered: true });

const isWaiting = () => "waiting" in document.documentElement.dataset;

function watchFormulas() {
  const formulas = [...document.querySelectorAll(".math")];
  const fonts = [...document.fonts].filter((font) => /KaTeX|MJX/.test(font.family));
  const isReadable =
    document.readyState !== "loading" &&
    !isWaiting() &&
    fonts.some((font) => font.status === "loaded") &&
    fonts.every((font) => font.status !== "loading") &&
    formulas.every((formula) => formula.querySelector(".katex, mjx-container"));
  if (isReadable) probes.readable = performance.now();
  else requestAnimationFrame(watchFormulas);
}
requestAnimationFrame(watchFormulas);

let moved;
addEventListener("input", () => (moved = performance.now()), { capture: true });
addEventListener("input", async ({ target }) => {
  const from = moved;
  await target.closest(".l5-explorer")?.explorer.painted;
  probes.repaints.push(performance.now() - from);
});

/** Milliseconds from `act` until a frame in which `isDone` holds has been drawn. */
probes.time = async (act, isDone = () => true) => {
  const started = performance.now();
  act();
  do await new Promise(requestAnimationFrame);
  while (!isDone());
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
};

/** What matches under `root`, inside Bokeh's shadow trees too. */
const deeply = (root, selector) =>
  [...root.querySelectorAll("*")].flatMap((each) => [
    ...(each.matches(selector) ? [each] : []),
    ...(each.shadowRoot ? deeply(each.shadowRoot, selector) : []),
  ]);

/** The plots that are not folded away. The peer's have no box of their own. */
const plots = () =>
  [...document.querySelectorAll(".l5-explorer, .l5-bokeh, [data-root-id]")]
    .map((each) => (each.matches("[data-root-id]") ? each.parentElement : each))
    .filter((each) => each.checkVisibility());

/** The pixels of a plot's first canvas, or nothing while that is blank. */
function pixelsOf(plot) {
  const [canvas] = deeply(plot, "canvas");
  if (!canvas?.width || !canvas.height) return undefined;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const pixels = new Uint32Array(data.buffer);
  return pixels.some((pixel) => pixel !== pixels[0]) ? pixels : undefined;
}

/**
 * Goes to the first plot, as soon as the page shows its text. Once the
 * plot is drawn, gives the place of its first slider's handle.
 */
probes.reachSlider = () => {
  const [plot] = isWaiting() || !performance.getEntriesByType("paint").length ? [] : plots();
  if (!plot) return undefined;
  const handle = deeply(plot, ".noUi-handle, [type=range]:enabled").find((each) =>
    each.checkVisibility(),
  );
  (handle ?? plot).scrollIntoView({ block: "end", behavior: "instant" });
  const before = handle && pixelsOf(plot);
  if (!before) return undefined;
  const value = () => handle.value ?? handle.ariaValueNow;
  const first = value();
  probes.hasAnswered = () =>
    value() !== first && pixelsOf(plot)?.some((pixel, index) => pixel !== before[index]);
  const { x, y, width, height } = handle.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
};

/** When the plot had answered a drag. Nothing if it does not, as when the slider moved away. */
probes.answer = async () => {
  for (let frame = 0; frame < 30; frame++) {
    if (probes.hasAnswered()) return performance.now();
    await new Promise(requestAnimationFrame);
  }
};

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function until(isDone) {
  for (const started = performance.now(); !isDone(); await pause(20))
    if (performance.now() - started > 60_000) throw new Error(`${location} never has ${isDone}`);
}

/** Scrolls through the page once it has loaded, and waits at each plot until it is drawn. */
probes.readToTheEnd = async (millisecondsPerScreen) => {
  await until(() => document.readyState === "complete" && !isWaiting());
  for (let before = -1; scrollY > before; await pause(millisecondsPerScreen)) {
    before = scrollY;
    scrollBy({ top: 600, behavior: "instant" });
  }
  for (const plot of plots()) {
    plot.scrollIntoView({ block: "nearest", behavior: "instant" });
    await until(() => deeply(plot, "canvas").length);
  }
  await pause(700);
};
