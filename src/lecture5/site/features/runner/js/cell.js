// @ts-nocheck: older than the type check.
// One cell once it is live: its editor, its buttons and its output.
import { create, reveal, say } from "../../../outputs/html/js/dom.js";
import { blameSiteIfMissing, LoadError } from "../../../outputs/html/js/loading.js";
import { root } from "../../../outputs/html/js/preferences.js";
import { showProblem } from "./buttons.js";
import { Editor } from "./editor.js";
import { savedWork, saveWork } from "./edits.js";
import { Outputs, replaceOutput } from "./outputs.js";
import { amount, WORDS } from "./words.js";
import { StartError } from "./workers.js";

const SLOW_MS = { running: 5000, starting: 15_000 };

function button(action, words) {
  const element = create("button", { type: "button", hidden: true }, ...say(...words));
  element.dataset.do = action;
  return element;
}

export class Cell {
  constructor(bar, page) {
    Object.assign(this, { bar, page, box: bar.closest(".cell"), number: Number(bar.dataset.cell) });
    const { cells, translations } = page.program;
    // The author's code, by the language of its comments.
    this.originals = { both: cells[this.number][0], ...translations[this.number] };
    // What this tab last saw in storage.
    this.saved = savedWork(bar);
    this.replaced = this.saved.replaced;
    this.built = this.box.querySelector(".cell_output");
    this.addControls();
    const id = `l5-cell-${this.number}`;
    this.editor = new Editor(this.saved.edit ?? this.original, {
      labelledBy: `${id}-name`,
      describedBy: `${id}-keys`,
      onChange: () => this.isCatchingUp || this.save(),
      onRun: () => this.run(),
    });
    bar.append(
      create("span", { id: `${id}-name`, hidden: true }, ...say(...WORDS.code)),
      create("span", { id: `${id}-keys`, className: "l5-run-keys" }, ...say(...WORDS.keys)),
    );
    bar.parentElement.querySelector("[class*=highlight]").replaceWith(this.editor.view.dom);
    this.box.dataset.state = "";
  }

  addControls() {
    this.runButton = this.bar.querySelector("[data-do=run]");
    this.stopButton = button("stop", WORDS.stop);
    this.resetButton = button("reset", WORDS.reset);
    this.restoreButton = button("restore", WORDS.restore);
    this.status = create("span", { className: "l5-run-status", role: "status" });
    this.delay = create("p", { className: "l5-run-delay", role: "status" });
    const warning = { className: "l5-run-unsaved", role: "alert" };
    this.unsaved = create("p", warning, ...say(...WORDS.unsaved));
    this.bar
      .querySelector("[data-do=edit]")
      .replaceWith(this.stopButton, this.resetButton, this.restoreButton, this.status, this.delay);
  }

  press(action) {
    // Making the cell has opened it.
    if (action === "edit") this.editor.focus();
    else if (action !== "open") this[action]();
  }

  get original() {
    return this.originals[root.dataset.lang] ?? this.originals.both;
  }

  /** The reader's code, unless it is the author's. */
  get edit() {
    const { code } = this.editor;
    return Object.values(this.originals).includes(code) ? undefined : code;
  }

  setAside(code) {
    if (code !== undefined) this.replaced = [...this.replaced.filter((it) => it !== code), code];
  }

  save() {
    const { edit } = this;
    const stored = savedWork(this.bar);
    // Another tab has saved since this one last looked.
    for (const code of stored.replaced)
      if (!this.saved.replaced.includes(code)) this.setAside(code);
    if (stored.edit !== this.saved.edit) this.setAside(stored.edit);
    const isKept = saveWork(this.bar, { edit, replaced: this.replaced });
    this.saved = savedWork(this.bar);
    if (isKept || edit === undefined) this.unsaved.remove();
    else if (!this.unsaved.isConnected) this.bar.append(this.unsaved);
    if (!this.running) this.box.dataset.state = "";
    this.page.review();
  }

  /** Follows another tab's edits, and the language. */
  catchUp() {
    const stored = savedWork(this.bar);
    let { edit } = this;
    if (JSON.stringify(stored) !== JSON.stringify(this.saved)) {
      this.replaced = stored.replaced;
      if (this.unsaved.isConnected) this.setAside(edit);
      this.saved = stored;
      ({ edit } = stored);
    }
    const code = edit ?? this.original;
    if (code === this.editor.code) return;
    this.isCatchingUp = true;
    this.editor.code = code;
    this.isCatchingUp = false;
  }

  /** Shows a result, and a verdict, as the code's own only while the code is what was run. */
  showStanding(isOutdated = this.isOutdated) {
    this.isOutdated = isOutdated;
    const { edit, outputs, running } = this;
    const isEdited = edit !== outputs?.edits[this.number];
    const isStale = isEdited && Boolean(outputs ?? this.built);
    const isOver =
      !running && (isOutdated || isEdited) && /done|failed/.test(this.box.dataset.state);
    const state = this.bar.querySelector(".l5-run-problem") ? "" : this.box.dataset.state;
    const saying = (!isOver && state) || (isStale ? "stale" : "");
    this.box.toggleAttribute("data-stale", isStale);
    if (saying !== this.saying) this.status.replaceChildren(...(saying && say(...WORDS[saying])));
    this.saying = saying;

    const focused = document.activeElement;
    this.runButton.ariaDisabled = running ? "true" : null;
    this.stopButton.hidden = !running;
    this.resetButton.hidden = Boolean(running) || (edit === undefined && !outputs);
    this.restoreButton.hidden = Boolean(running) || this.replaced.every((code) => code === edit);
    if (this.bar.contains(focused) && focused.hidden) this.runButton.focus();

    const passed = isEdited || isOutdated ? undefined : outputs?.passed;
    if (passed !== this.passed) {
      this.box.dispatchEvent(new CustomEvent("l5-checked", { bubbles: true, detail: { passed } }));
    }
    this.passed = passed;
  }

  showState(state) {
    this.box.dataset.state = state;
    this.page.review();
    if (state !== "downloading" && state !== "extending") {
      this.meter?.remove();
      this.meter = undefined;
    }
    clearTimeout(this.slow);
    this.delay.replaceChildren();
    if (state in SLOW_MS) {
      const tell = () => this.delay.replaceChildren(...say(...WORDS.slow[state]));
      this.slow = setTimeout(tell, SLOW_MS[state]);
    }
  }

  showWait(other) {
    const [line] = other.editor.code.trim().split("\n", 1);
    const offer = (words, onclick) =>
      create("button", { type: "button", onclick }, ...say(...words));
    this.delay.replaceChildren(
      ...say(...WORDS.waitsFor(line.length > 30 ? `${line.slice(0, 30)}…` : line)),
      offer(WORDS.goThere, () => reveal(other.bar, "center")),
      offer(WORDS.stopThat, () => other.stop()),
    );
  }

  showProgress(stage, done, total) {
    if (!this.meter) {
      this.showState(stage);
      const label = create("span", { className: "l5-unseen" }, ...say(...WORDS[stage]));
      const parts = [label, create("progress"), create("span")];
      this.meter = create("label", { className: "l5-run-meter" }, ...parts);
      this.bar.append(this.meter);
    }
    Object.assign(this.meter.children[1], { max: total, value: done });
    this.meter.lastChild.textContent = amount(done, total);
  }

  /** Puts a run's outputs, or with none the built ones, in the place of what is on show. */
  showOutputs(outputs) {
    if (outputs === this.outputs) return;
    const [old, next] = [this.outputs?.element ?? this.built, outputs?.element ?? this.built];
    if (old) replaceOutput(old, next);
    else if (next) this.box.append(next);
    this.outputs = outputs;
    if (outputs) next.closest(".l5-folded")?.setAttribute("open", "");
  }

  async run() {
    if (this.running) return;
    this.running = new AbortController();
    const { signal } = this.running;
    this.bar.querySelector(".l5-run-problem")?.remove();
    this.editor.markLine(0);
    this.showState("waiting");
    this.page.setQueue([...this.page.queue, this]);
    // The page keeps its height while one output gives way to the next.
    this.box.style.minHeight = `${this.box.offsetHeight}px`;
    let state = "failed";
    try {
      state = await this.runUntil(signal);
    } catch (error) {
      if (signal.aborted) state = "stopped";
      else this.explain(error);
    }
    this.running = undefined;
    this.box.style.minHeight = "";
    this.page.setQueue(this.page.queue.filter((cell) => cell !== this));
    this.showState(state);
  }

  async runUntil(signal) {
    const { program, python, drawPlot } = this.page;
    let code;
    let outputs;
    const request = () => {
      this.page.catchUp();
      code = this.editor.code;
      const edits = this.page.edits();
      const reveal = (...at) => this.revealer(...at);
      outputs = new Outputs(this.number, { edits, drawPlot, reveal });
      return { cell: this.number, cells: program.cells, local: program.local, edits };
    };
    const unlessStopped =
      (action) =>
      (...given) =>
        signal.aborted || action(...given);
    const extras = "draws" in this.bar.dataset ? ["bokeh"] : [];
    const outcome = await python.run(request, extras, signal, {
      progress: unlessStopped((...progress) => this.showProgress(...progress)),
      stage: unlessStopped((stage) => this.showState(stage)),
      output: (output) => {
        const isFirst = outputs !== this.outputs;
        this.showOutputs(outputs);
        outputs.add(output);
        if (isFirst) this.page.review();
        const isOwnLine = output.kind === "error" && output.cell === this.number;
        if (isOwnLine && code === this.editor.code) this.editor.markLine(output.line);
      },
    });
    this.showOutputs(outputs);
    await Promise.all(outputs.drawing);
    Object.assign(outputs, {
      used: outcome.used,
      passed: outcome.checked ? outcome.passed : undefined,
    });
    return outcome.passed ? "done" : "failed";
  }

  explain(error) {
    if (error instanceof LoadError) {
      const retry = button("run", WORDS.retry);
      retry.hidden = false;
      const isKept = document.getElementById("l5-kept");
      return blameSiteIfMissing(
        showProblem(this.bar, isKept ? WORDS.unkept : WORDS.broken, retry),
        error,
      );
    }
    console.error(error);
    if (!(error instanceof StartError)) return showProblem(this.bar, WORDS.crashed);
    showProblem(this.bar, WORDS.unstartable, " ", create("code", {}, error.message.slice(0, 300)));
  }

  revealer(number, line) {
    const bar = document.querySelector(`.l5-run[data-cell="${number}"]`);
    if (!bar) return undefined;
    return () => {
      const { editor } = this.page.cellOf(bar);
      reveal(bar.parentElement, "center");
      editor.markLine(line);
      editor.view.focus();
    };
  }

  stop() {
    this.running?.abort();
  }

  reset() {
    this.setAside(this.edit);
    this.showOutputs(undefined);
    this.replaceCode(this.original);
  }

  /** Goes round the versions that were set aside, so that none is lost. */
  restore() {
    const { edit } = this;
    const others = this.replaced.filter((code) => code !== edit);
    const code = others.pop();
    this.replaced = edit === undefined ? others : [edit, ...others];
    this.replaceCode(code);
  }

  replaceCode(code) {
    this.editor.code = code;
    this.editor.markLine(0);
    this.save();
  }
}
