// Fetching the site's own scripts and style sheets when they are first needed.
import { create, say, siteUrl } from "./dom.js";
import { root } from "./preferences.js";

/** A file that did not arrive. */
export class LoadError extends Error {
  /** @param {URL | string} address */
  constructor(address) {
    super(`${address} did not load`);
    this.address = address;
  }
}

/** @type {Map<string, Promise<unknown>>} */
const loads = new Map();

/**
 * Loads a file once. A load that failed can be tried again.
 * @param {string} path
 * @param {(address: URL) => HTMLElement} elementFor
 */
function load(path, elementFor) {
  const address = new URL(path, location.href);
  const loading =
    loads.get(path) ??
    new Promise((resolve, reject) => {
      const element = elementFor(address);
      element.onload = () => resolve(element);
      element.onerror = () => {
        element.remove();
        loads.delete(path);
        reject(new LoadError(address));
      };
      document.head.append(element);
    });
  loads.set(path, loading);
  return loading;
}

/**
 * Scripts that are `inOrder` run in the order asked for, so one that stalls holds up the rest.
 * @param {string} name
 */
export const loadScript = (name, { version = root.dataset.version, inOrder = false } = {}) =>
  load(siteUrl(`_static/lecture5/${name}?v=${version}`).href, (src) =>
    create("script", { src, async: !inOrder }),
  );

/** @param {string} name From `_static`. */
export const loadStyle = (name, { version = root.dataset.version } = {}) =>
  load(siteUrl(`_static/${name}?v=${version}`).href, (href) =>
    create("link", { rel: "stylesheet", href }),
  );

/**
 * Runs a script that the page names, and gives its element.
 * @param {string} address
 */
export const loadFile = (address) => load(address, (src) => create("script", { src }));

export const needsPolyfills = () => !("at" in Array.prototype && "hasOwn" in Object);
export const loadPolyfills = async () => needsPolyfills() && loadScript("polyfills.js");

/**
 * Rewrites `message`, which blames the connection, if it is the site that lacks the file.
 * @param {Element} message
 * @param {unknown} error
 */
export async function blameSiteIfMissing(message, error) {
  if (!(error instanceof LoadError)) return;
  const asked = fetch(error.address, { method: "HEAD", cache: "no-store" });
  const { status = 0 } = (await asked.catch(() => undefined)) ?? {};
  if (status < 400) return;
  const words = say(
    `网站没能提供需要的文件（${status}），不是你的网络问题。网站可能刚更新过，请刷新页面。`,
    `The site did not supply a file (${status}). Your connection is fine. The site may have been updated: reload the page.`,
  );
  message.replaceChildren(...words);
}
