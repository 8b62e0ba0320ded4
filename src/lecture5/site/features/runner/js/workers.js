// What the page needs to start a worker, and to tell why one failed.
import { siteUrl } from "../../../outputs/html/js/dom.js";
import { LoadError } from "../../../outputs/html/js/loading.js";
import { root } from "../../../outputs/html/js/preferences.js";

/** This browser cannot run Python. */
export class StartError extends Error {}

/** @param {string} name */
export const workerUrl = (name) => siteUrl(`_static/lecture5/${name}?v=${root.dataset.version}`);

/**
 * An error with no message is the worker's script not arriving.
 * @param {ErrorEvent} event
 * @param {URL} address
 */
export function failureOf(event, address) {
  event.preventDefault();
  return event.message ? new Error(event.message) : new LoadError(address);
}
