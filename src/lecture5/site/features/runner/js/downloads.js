// @ts-nocheck: older than the type check.
// Packs are kept in IndexedDB, which plain http has too and which no host's headers can shorten.
import { createStore, get, set } from "idb-keyval";
import { siteUrl } from "../../../outputs/html/js/dom.js";
import { LoadError } from "../../../outputs/html/js/loading.js";
import { lazyUrl } from "./buttons.js";
import { decompressed } from "./decompressing.js";
import { StartError } from "./workers.js";

const STALL_MS = 30_000;

let store;

async function withStore(use) {
  try {
    store ??= createStore("lecture5", "python");
    return await use(store);
  } catch {
    // Storage is blocked or full, which leaves the browser's own cache.
  }
}

// A newer version of a pack takes the place of the older.
const keyOf = (name) => `${siteUrl("").pathname}${name}`;

async function download({ file, size }, cache, signal, onBytes) {
  const watchdog = new AbortController();
  const abort = () => watchdog.abort();
  signal.addEventListener("abort", abort);
  // All packs share one line, so bytes for any of them show that it is alive.
  const timer = setInterval(() => Date.now() - lastBytesAt > STALL_MS && abort(), 1000);
  try {
    const response = await fetch(lazyUrl(file), { cache, signal: watchdog.signal });
    if (!response.ok) throw new Error(`${file}: ${response.status}`);
    const chunks = [];
    const reader = response.body.getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      chunks.push(read.value);
      lastBytesAt = Date.now();
      onBytes(read.value.length);
    }
    const blob = new Blob(chunks);
    // As when it was cut short, or a login page was sent in its place.
    if (blob.size !== size) throw new Error(`${file}: ${blob.size} bytes`);
    return blob;
  } finally {
    clearInterval(timer);
  }
}

let lastBytesAt = 0;
// Packs that this page has had, for a Python that must start again.
const held = new Map();
const failed = new Set();

async function kept(name, { file }) {
  if (!held.has(name)) {
    const saved = await withStore((store) => get(keyOf(name), store));
    if (saved?.file === file && !failed.has(name)) held.set(name, new Blob([saved.bytes]));
  }
  return held.has(name);
}

/** A promise of each pack's bytes, by name. What arrived whole is not fetched again on a retry. */
export async function unpacked(packs, signal, onProgress) {
  const entries = Object.entries(packs);
  const have = await Promise.all(entries.map((entry) => kept(...entry)));
  const total = entries.reduce((sum, [, { size }], index) => sum + (have[index] ? 0 : size), 0);
  let done = 0;
  const count = (bytes) => {
    done += bytes;
    onProgress(Math.min(done, total), total);
  };
  if (total) count(0);
  lastBytesAt = Date.now();
  const one = async (name, pack) => {
    try {
      signal.throwIfAborted();
      const cache = failed.has(name) ? "reload" : "force-cache";
      const blob = held.get(name) ?? (await download(pack, cache, signal, count));
      const content = await decompressed(blob);
      if (!held.has(name)) {
        held.set(name, blob);
        // Safari's private windows refuse to store a Blob.
        const bytes = await blob.arrayBuffer();
        withStore((store) => set(keyOf(name), { file: pack.file, bytes }, store));
      }
      return content;
    } catch (error) {
      if (error instanceof LoadError || error instanceof StartError) throw error;
      if (!signal.aborted) {
        failed.add(name);
        held.delete(name);
      }
      throw new LoadError(lazyUrl(pack.file));
    }
  };
  return Object.fromEntries(entries.map(([name, pack]) => [name, one(name, pack)]));
}
