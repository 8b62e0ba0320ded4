// The study tool once a file is picked. Python decides what is asked and what is shown.
import { all, create, say } from "../../outputs/html/js/dom.js";
import { onLanguageChange } from "../../outputs/html/js/joined.js";
import { LoadError } from "../../outputs/html/js/loading.js";
import { amount, WORDS as RUNNER_WORDS } from "../runner/js/words.js";
import { StartError } from "../runner/js/workers.js";
import { showFields, wordsOf } from "./fields.js";

/** @type {Record<string, any>} */
const WORDS = {
  ...RUNNER_WORDS,
  reading: ["正在读文件…", "Reading the file…"],
  analysing: ["正在分析…", "Analysing…"],
  analyse: ["分析", "Analyse"],
  options: ["读文件的设置", "How the file is read"],
  copy: ["复制", "Copy"],
  copied: ["已复制", "Copied"],
  unopened: ["打不开这个文件，请再选一次。", "The file could not be opened. Choose it again."],
  crashed: ["Python 意外退出了，可能是内存不够。", "Python crashed, perhaps for lack of memory."],
};

/** @param {string} name */
const said = (name) => say(WORDS[name][0], WORDS[name][1]);

export class Study {
  /**
   * @param {Element} bar
   * @param {import("../runner/js/python.js").Python} python
   */
  constructor(bar, python) {
    this.python = python;
    /** @type {Record<string, string | boolean>} */
    this.answers = {};
    /** @type {import("./fields.js").Field[]} */
    this.fields = [];
    /** @type {{ name: string, content?: ArrayBuffer } | undefined} */
    this.file = undefined;
    // Counts changes and requests, so that only a reply to the latest is shown.
    this.turn = 0;
    this.waiting = 0;
    this.stopper = new AbortController();
    this.name = create("p", { className: "l5-study-name" });
    this.sections = { reading: create("div"), question: create("div") };
    this.options = create(
      "details",
      {},
      create("summary", {}, ...said("options")),
      this.sections.reading,
    );
    this.submit = create("button", {}, ...said("analyse"));
    this.stop = create("button", { type: "button", hidden: true }, ...said("stop"));
    this.status = create("span", { role: "status" });
    this.meter = create("span");
    this.problems = create("div", { className: "l5-study-problems", role: "alert" });
    this.results = create("div", { className: "l5-study-results" });
    const actions = create(
      "div",
      { className: "l5-study-actions" },
      this.submit,
      this.stop,
      this.status,
      this.meter,
    );
    const parts = [this.name, this.options, this.sections.question, this.problems, actions];
    const form = create("form", { noValidate: true }, ...parts);
    this.form = form;
    bar.after(form, this.results);
    bar.addEventListener("l5-study-refused", () => {
      this.clear();
      form.hidden = true;
    });

    form.oninput = (/** @type {any} */ { target }) => this.note(target);
    // No number changes which questions are asked.
    form.onchange = (/** @type {any} */ { target }) => target.type === "number" || this.ask(false);
    form.onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.ask(true);
    };
    this.stop.onclick = () => {
      this.stopper.abort();
      this.stopper = new AbortController();
    };
    onLanguageChange(() => this.showForm());
  }

  /** Forgets the file, its answers and its results. A reply that is on its way is ignored. */
  clear() {
    this.turn++;
    this.file = undefined;
    this.name.textContent = "";
    this.answers = {};
    this.fields = [];
    this.showForm();
    this.showProblems([]);
    this.showStatus("");
    this.results.replaceChildren();
  }

  /** @param {File} [file] With none, Python takes its example. */
  async open(file) {
    this.clear();
    this.form.hidden = false;
    const { turn } = this;
    let content;
    try {
      content = await file?.arrayBuffer();
    } catch {
      if (turn === this.turn) this.showProblems([WORDS.unopened]);
      return;
    }
    if (turn !== this.turn) return;
    this.file = { name: file?.name ?? "", content };
    this.name.textContent = this.file.name;
    await this.ask(!file);
  }

  /**
   * Results never stay on show beside answers that did not give them.
   * @param {HTMLInputElement} control
   */
  note({ name, type, checked, value }) {
    this.answers[name] = type === "checkbox" ? checked : value;
    this.results.replaceChildren();
  }

  /** @param {boolean} run Whether to analyse, or only to bring the form up to date. */
  async ask(run) {
    if (!this.file) return;
    const turn = ++this.turn;
    const { name, content } = this.file;
    const answers = JSON.stringify(this.answers);
    const request = () => ({ study: { name, answers: JSON.parse(answers), run }, content });
    const { signal } = this.stopper;
    const work = run ? "analysing" : this.fields.length ? "" : "reading";
    this.results.replaceChildren();
    this.showProblems([]);
    this.showStatus(work);
    this.waiting++;
    try {
      const { fields, problems, html } = await this.python.run(request, ["tables"], signal, {
        stage: (/** @type {string} */ stage) => this.showStatus(stage === "running" ? work : stage),
        progress: (
          /** @type {string} */ stage,
          /** @type {number} */ done,
          /** @type {number} */ total,
        ) => signal.aborted || this.showStatus(stage, amount(done, total)),
      });
      if (turn !== this.turn) return;
      this.fields = fields;
      this.showForm();
      this.showProblems(problems);
      // A file that could not be read leaves only these to change.
      this.options.open ||= !this.sections.question.querySelector("[name]");
      const isCurrent = html && answers === JSON.stringify(this.answers);
      if (isCurrent) this.showResults(html);
      this.showStatus(isCurrent ? "done" : "");
    } catch (error) {
      if (turn === this.turn) this.showStatus(signal.aborted ? "stopped" : "");
      if (!signal.aborted) this.explain(error);
    } finally {
      this.stop.hidden = !--this.waiting || this.stop.hidden;
    }
  }

  showForm() {
    for (const [section, holder] of Object.entries(this.sections)) {
      showFields(
        holder,
        this.fields.filter((field) => field[5] === section),
      );
    }
    this.options.hidden = !this.fields.length;
  }

  /** @param {string} stage */
  showStatus(stage, progress = "") {
    if (stage !== this.status.dataset.stage) this.status.replaceChildren(...(stage && said(stage)));
    this.status.dataset.stage = stage;
    this.meter.textContent = progress;
    this.stop.hidden = ["", "done", "stopped"].includes(stage);
  }

  /** @param {import("./fields.js").Words[]} problems */
  showProblems(problems) {
    this.problems.replaceChildren(...problems.map((words) => create("p", {}, ...wordsOf(words))));
  }

  /** @param {string} html In which Python has escaped all that came from the file. */
  showResults(html) {
    this.results.innerHTML = html;
    for (const text of all("[data-copy]", this.results)) {
      const button = create("button", { type: "button" }, ...said("copy"));
      button.onclick = () => {
        getSelection()?.selectAllChildren(text);
        // Unlike `navigator.clipboard`, this works over plain http and in WeChat.
        if (document.execCommand("copy")) button.replaceChildren(...said("copied"));
      };
      text.after(button);
    }
  }

  /** @param {unknown} error */
  explain(error) {
    if (error instanceof LoadError) {
      return this.showProblems([document.getElementById("l5-kept") ? WORDS.unkept : WORDS.broken]);
    }
    console.error(error);
    this.showProblems([error instanceof StartError ? WORDS.unstartable : WORDS.crashed]);
  }
}
