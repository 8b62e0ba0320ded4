// @ts-nocheck: older than the type check.
// The page's side of the worker: one run at a time, and a new worker after a stop or a crash.
import { LoadError } from "../../../outputs/html/js/loading.js";
import { unpacked } from "./downloads.js";
import { failureOf, StartError, workerUrl } from "./workers.js";

const WORKER = workerUrl("runner-worker.js");
// The packs that Python starts from. The others are packages.
const INTERPRETER = ["loader", "module", "wasm", "lock", "stdlib"];
const NEEDS = [
  "WebAssembly",
  "Worker",
  "DecompressionStream",
  "AbortSignal.prototype.throwIfAborted",
];

/** Waits for all, so that nothing is left under way, and then throws the first failure. */
async function settled(promises) {
  const results = await Promise.allSettled(promises);
  const failure = results.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
}

export class Python {
  constructor(packs) {
    this.packs = packs;
    // The packs that the worker has.
    this.installed = new Set();
    this.queue = Promise.resolve();
  }

  /**
   * `extras` names the packs that the run is known to need; Python asks for any other.
   * `listener` gets `progress(stage, done, total)`, `stage(name)` and `output(output)`.
   */
  run(makeRequest, extras, signal, listener) {
    const turn = this.queue.then(() => this.runNow(makeRequest, extras, signal, listener));
    this.queue = turn.catch(() => {});
    const stopped = new Promise((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
    });
    return Promise.race([turn, stopped]);
  }

  async runNow(makeRequest, extras, signal, listener) {
    const lacking = NEEDS.filter(
      (path) => !path.split(".").reduce((it, name) => it?.[name], window),
    );
    if (lacking.length) throw new StartError(`${lacking.join(", ")}: not supported`);
    signal.throwIfAborted();
    await this.prepare(extras, signal, listener);
    listener.stage("running");
    const outcome = await this.ask({ request: makeRequest() }, [], signal, listener.output);
    return outcome.needs ? this.runNow(makeRequest, [outcome.needs], signal, listener) : outcome;
  }

  async prepare(extras, signal, listener) {
    const names = Object.keys(this.packs).filter(
      (name) => !this.installed.has(name) && (!this.packs[name].extra || extras.includes(name)),
    );
    if (!names.length) return;
    const wanted = Object.fromEntries(names.map((name) => [name, this.packs[name]]));
    const stage = names.every((name) => wanted[name].extra) ? "extending" : "downloading";
    const coming = await unpacked(wanted, signal, (...bytes) => listener.progress(stage, ...bytes));
    const install = async (part) => {
      const contents = await Promise.all(part.map((name) => coming[name]));
      const packs = Object.fromEntries(part.map((name, index) => [name, contents[index]]));
      signal.throwIfAborted();
      this.worker ??= new Worker(WORKER, { type: "module" });
      await this.ask({ packs }, contents, signal).catch((cause) => {
        throw cause instanceof LoadError ? cause : new StartError(cause.message, { cause });
      });
      for (const name of part) this.installed.add(name);
    };
    const arriving = settled(Object.values(coming)).then(
      () => signal.aborted || listener.stage("starting"),
    );
    // Python starts while the packages are still on their way.
    await settled([arriving, this.worker ?? install(INTERPRETER)]);
    await install(names.filter((name) => !INTERPRETER.includes(name)));
  }

  /** Ending the worker is the one way to stop Python that needs no special headers. */
  async ask(message, transfer, signal, onOutput) {
    let abort;
    try {
      return await new Promise((resolve, reject) => {
        abort = () => reject(signal.reason);
        signal.addEventListener("abort", abort);
        this.worker.onerror = (event) => reject(failureOf(event, WORKER));
        this.worker.onmessage = ({ data }) => {
          if ("output" in data) onOutput(JSON.parse(data.output));
          else if ("failure" in data) reject(new Error(data.failure));
          else resolve(data.outcome);
        };
        this.worker.postMessage(message, transfer);
      });
    } catch (error) {
      this.worker.onmessage = null;
      this.worker.terminate();
      this.worker = undefined;
      this.installed.clear();
      throw error;
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }
}
