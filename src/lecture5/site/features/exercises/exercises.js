import { all, create, say } from "../../outputs/html/js/dom.js";
import { onStorageChange } from "../../outputs/html/js/storage.js";
import { findGoalMisses, matchAnswer, readAnswer } from "./answers.js";
import { answerIn, isGiven, nameOf, withAnswer } from "./attempts.js";
import { progressOf, saveProgress } from "./progress.js";

const RIGHT = ["答对了。", "That's right."];
const UNSAVED = [
  "浏览器没能保存你的回答，刷新后会丢失。",
  "The browser could not save your answer, so a reload will lose it.",
];
const RECORDED = [
  "答案已保存。解答还没公布，所以这里不判对错。",
  "Your answer is saved. The solution is not out yet, so there is no verdict.",
];
const UNREADABLE = {
  empty: ["请先填一个数。", "Type a number first."],
  comma: [
    "看不出逗号是小数点还是千位分隔符。小数点请用“.”，千位不用分隔。",
    "That comma could mark decimals or thousands. Use a point for decimals, and nothing for thousands.",
  ],
  number: [
    "没能读出这个数。可以写成 0.25、25% 或 1/4，不用带单位。",
    "That can't be read as a number. Write it like 0.25, 25% or 1/4, with no unit.",
  ],
};

class Exercise {
  constructor(box) {
    this.box = box;
    this.key = JSON.parse(box.dataset.key);
    this.form = box.querySelector(".l5-answer");
    this.onSaved(({ solved }) => solved && !this.key.withheld && this.showSolved());
  }

  /** Calls `show` with the saved progress, now and whenever another tab changes it. */
  onSaved(show) {
    const saved = () => JSON.stringify(progressOf(this.box.dataset.name));
    let shown;
    const catchUp = () => {
      if (shown !== saved()) show(progressOf(this.box.dataset.name));
      shown = saved();
    };
    this.box.addEventListener("l5-saved", () => {
      shown = saved();
    });
    onStorageChange(catchUp);
    catchUp();
  }

  save(changes) {
    const isKept = saveProgress(this.box.dataset.name, changes);
    this.box.dispatchEvent(new Event("l5-saved"));
    return isKept;
  }

  showSolved() {
    this.box.dataset.solved = "";
    this.box.querySelector(".l5-solved").hidden = false;
  }

  tell(verdict, words) {
    const line = this.form.querySelector(".l5-feedback > p");
    const nodes = words ? say(...words) : [];
    // Saying the same again would have a screen reader repeat it at each move of a slider.
    if (this.key.kind !== "goal" || `${words}` !== this.said) line.replaceChildren(...nodes);
    this.said = `${words}`;
    line.dataset.verdict = verdict;
    if (verdict === "right") {
      this.showSolved();
      this.save({ solved: true });
    }
  }

  /**
   * An answer is saved as it is given, and a verdict goes as soon as its answer is changed.
   * `kind` can `read` the answer on screen, `fill` one in, `check` it and `takeBack` the verdict.
   */
  keepAnswers(kind) {
    const { name } = this.box.dataset;
    const words = say("换成我的另一个答案", "Show my other answer");
    const swap = create("button", { type: "button", className: "l5-other-answer" }, ...words);
    // The answer that this tab last showed or saved. Any other that is stored is not its to erase.
    let own;
    const show = (answer) => {
      kind.fill(answer);
      own = nameOf(answer);
      (answer.unchecked || !isGiven(answer) ? kind.takeBack : kind.check)();
    };
    const offerOthers = ({ others }) => (others?.length ? this.form.append(swap) : swap.remove());
    const put = (answer, keepsOwn) => {
      const stored = progressOf(name);
      const replaced = keepsOwn || nameOf(stored) !== own ? [answerIn(stored)] : [];
      const progress = withAnswer(stored, answer, ...replaced);
      own = nameOf(answer);
      offerOthers(progress);
      return this.save(progress);
    };
    this.switchTo = (answer) => {
      put(answer, true);
      show(answer);
    };
    swap.addEventListener("click", () =>
      this.switchTo(progressOf(name).others?.[0] ?? kind.read()),
    );
    this.form.addEventListener("input", () => {
      kind.takeBack();
      const hasNoVerdict = this.key.kind === "open" || this.key.withheld;
      if (!put({ ...kind.read(), unchecked: true }) && hasNoVerdict) this.tell("wrong", UNSAVED);
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!put(kind.read()) && this.key.withheld) this.tell("wrong", UNSAVED);
      else kind.check();
    });
    this.onSaved((saved) => {
      // Another tab's new numbers must not replace those that the reader is working on here.
      if (!own || (saved.version ?? 0) === (kind.read().version ?? 0)) show(answerIn(saved));
      offerOthers(saved);
    });
  }
}

function choice(exercise) {
  const { correct } = exercise.key;
  const choices = all(".l5-choice", exercise.form);
  const inputs = choices.map((each) => each.querySelector("input"));
  const ticked = () => inputs.flatMap((input, index) => (input.checked ? [index] : []));
  const takeBack = () => {
    for (const each of choices) {
      each.dataset.verdict = "";
      each.querySelector(".l5-reason").hidden = true;
    }
    exercise.tell("");
  };
  const check = () => {
    const picked = ticked();
    if (!picked.length) return exercise.tell("", ["请先选一项。", "Choose an option first."]);
    if (exercise.key.withheld) return exercise.tell("", RECORDED);
    const isRight = picked.join() === correct.join();
    choices.forEach((each, index) => {
      const verdict = correct.includes(index) ? "right" : "wrong";
      each.dataset.verdict = picked.includes(index) ? verdict : "";
      each.querySelector(".l5-reason").hidden = !isRight && !picked.includes(index);
    });
    if (isRight) return exercise.tell("right", RIGHT);
    if (picked.every((index) => correct.includes(index))) {
      return exercise.tell("wrong", ["选的都对，但还没选全。", "Right so far, but there is more."]);
    }
    exercise.tell("wrong", ["还不对。看看理由，再试一次。", "Not yet. Read why, and try again."]);
  };
  const fill = ({ picked }) => {
    for (const input of inputs) input.checked = [picked].flat().includes(Number(input.value));
  };
  exercise.keepAnswers({ read: () => ({ picked: ticked() }), fill, check, takeBack });
}

function number(exercise) {
  const { box, form, key } = exercise;
  const field = form.elements.number;
  let version = 0;
  const explain = (mistake) => {
    all(".l5-mistake", form).forEach((each, index) => {
      each.hidden = index !== mistake;
    });
  };
  const showVersion = (index) => {
    version = index % key.versions.length;
    for (const piece of all("[data-versions]", box)) {
      piece.innerHTML = JSON.parse(piece.dataset.versions)[version];
    }
  };
  const check = () => {
    const { value, problem } = readAnswer(field.value);
    const match = problem ? -1 : matchAnswer(value, key.versions[version]);
    explain(match - 1);
    if (problem) return exercise.tell("", UNREADABLE[problem]);
    if (key.withheld) return exercise.tell("", RECORDED);
    if (match === 0) return exercise.tell("right", RIGHT);
    if (match > 0) return exercise.tell("wrong", ["这是一个常见的错误：", "That's a common slip:"]);
    const [answer, margin] = key.versions[version][0];
    if (!margin && Number.isInteger(answer) && !Number.isInteger(value))
      return exercise.tell("wrong", ["答案是一个整数。", "The answer is a whole number."]);
    const isClose = Math.abs(value - answer) <= Math.min(10 * margin, 0.05 * Math.abs(answer));
    exercise.tell(
      "wrong",
      isClose
        ? [
            "很接近了。验算一下，并多保留几位数字。",
            "Close. Check your sums, and keep more digits.",
          ]
        : ["还不对，再试一次。", "Not yet. Try again."],
    );
  };
  const takeBack = () => {
    explain(-1);
    exercise.tell("");
  };
  const fill = ({ version: wanted, typed = "" }) => {
    const index = Number.isInteger(wanted) && wanted > 0 ? wanted : 0;
    if (index !== version) showVersion(index);
    field.value = typed;
  };
  exercise.keepAnswers({ read: () => ({ version, typed: field.value }), fill, check, takeBack });
  form.querySelector(".l5-renew")?.addEventListener("click", () => {
    exercise.switchTo({ version: (version + 1) % key.versions.length, typed: "" });
    for (const details of all("details", box)) details.open = false;
    exercise.tell("", ["题目里的数换好了。", "The question has new numbers."]);
  });
}

function open(exercise) {
  const field = exercise.form.elements.text;
  const fill = ({ text = field.defaultValue }) => {
    if (field.value !== text) field.value = text;
  };
  const takeBack = () => exercise.tell("");
  exercise.keepAnswers({ read: () => ({ text: field.value }), fill, check: takeBack, takeBack });
}

function goal(exercise) {
  const { box, key } = exercise;
  let isMet = false;
  const notMet = () =>
    "solved" in box.dataset
      ? [
          "你之前达成过这个目标，现在的设置不在目标范围内。",
          "You met this goal earlier. The plot is now set outside it.",
        ]
      : ["还没达到目标。", "The goal is not met yet."];
  box.addEventListener("l5-explore", ({ target, detail: { quantities, setting } }) => {
    if (target.closest(".l5-solution")) return;
    const misses = findGoalMisses(key.goal, quantities);
    isMet = !misses.length;
    if (isMet) {
      exercise.save({ setting: setting(), quantities });
      return exercise.tell("right", ["目标达成！", "Goal reached!"]);
    }
    // The read-out is rounded, and may seem to meet the goal.
    const [[value, end]] = misses;
    const isNear = misses.length === 1 && Math.abs(value - end) < 1e-4 * Math.abs(end);
    const exact = Number(value?.toPrecision(9));
    const near = [
      `只差一点：不四舍五入是 ${exact}，要达到 ${end}。`,
      `Nearly: unrounded it is ${exact}, and it must reach ${end}.`,
    ];
    exercise.tell("open", isNear ? near : notMet());
  });
  // The explorer opens as it stood when the goal was last met.
  const explorer = box.querySelector(".l5-explorer:not(.l5-solution *)");
  exercise.onSaved(({ solved, setting }) => {
    if (setting && explorer) explorer.dataset.saved = JSON.stringify(setting);
    if (!isMet)
      exercise.tell(
        "open",
        solved ? ["你之前达成过这个目标。", "You met this goal earlier."] : notMet(),
      );
  });
}

/** The cell's editor runs the checks. It reports their result, or none once the code is another. */
function code(exercise) {
  exercise.box.addEventListener("l5-checked", ({ detail: { passed } }) => {
    if (passed === undefined) exercise.tell("");
    else if (passed) exercise.tell("right", ["检查全部通过。", "All the checks pass."]);
    else exercise.tell("wrong", ["还没通过检查。", "The checks do not pass yet."]);
  });
}

/** With no goal in the page, the reader chooses which of the explorer's states is the answer. */
function recordSetting(exercise) {
  const { box, form } = exercise;
  const explorer = box.querySelector(".l5-explorer");
  let current;
  const showStatus = ({ quantities: saved }) => {
    const shown = Object.entries(current?.quantities ?? {});
    const isShown = shown.every(([name, value]) => saved?.[name] === value);
    const changed = [
      "图上的设置和你保存的答案不一样。要换答案，请再保存一次。",
      "The plot now differs from your saved answer. Save again to replace that.",
    ];
    const unanswered = ["调好以后，请点“保存答案”。", "When the plot is set, press Save answer."];
    exercise.tell("", !saved ? unanswered : isShown ? RECORDED : changed);
  };
  box.addEventListener("l5-explore", ({ target, detail: { quantities, setting } }) => {
    if (target !== explorer) return;
    current = { setting: setting(), quantities };
    showStatus(progressOf(box.dataset.name));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (current && !exercise.save(current)) exercise.tell("wrong", UNSAVED);
    else showStatus(progressOf(box.dataset.name));
  });
  exercise.onSaved((saved) => {
    if (saved.setting) explorer.dataset.saved = JSON.stringify(saved.setting);
    showStatus(saved);
  });
}

/** The editor saves the code. `unjudged` tells `lecture5 marks` that the page had no checks. */
function recordCode(exercise) {
  exercise.box.addEventListener("focusin", ({ target }) => {
    if (target.closest(".tag_exercise")) exercise.save({ unjudged: true });
  });
  exercise.tell("", [
    "代码会自动保存。解答还没公布，所以这里不判对错。",
    "Your code is saved as you type. The solution is not out yet, so there is no verdict.",
  ]);
}

export function setUpExercises() {
  for (const box of all(".l5-exercise[data-key]")) {
    const exercise = new Exercise(box);
    const withoutVerdict = exercise.key.withheld && { goal: recordSetting, code: recordCode };
    ({ choice, number, open, goal, code, ...withoutVerdict })[exercise.key.kind](exercise);
  }
}
