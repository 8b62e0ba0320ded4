// Undoes compression.py. Both formats have a checksum, which catches a damaged file.
import { LoadError } from "../../../outputs/html/js/loading.js";
import { failureOf, StartError, workerUrl } from "./workers.js";

const XZ_WORKER = workerUrl("xz-worker.js");
const XZ_FIRST_BYTE = 0xfd;

/** @type {(blob: Blob) => Promise<ArrayBuffer>} */
const gunzip = (blob) =>
  new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

/**
 * A worker for each pack, so that all of the device's cores take part.
 * @type {(blob: Blob) => Promise<ArrayBuffer>}
 */
function unxz(blob) {
  const worker = new Worker(XZ_WORKER);
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => {
      const cause = failureOf(event, XZ_WORKER);
      reject(cause instanceof LoadError ? cause : new StartError(cause.message));
    };
    worker.onmessage = ({ data: { content, failure, isDamaged } }) =>
      content ? resolve(content) : reject(new (isDamaged ? Error : StartError)(failure));
    worker.postMessage(blob);
  }).finally(() => worker.terminate());
}

/**
 * Throws a LoadError or a StartError where the pack itself is not to blame.
 * @param {Blob} blob
 */
export async function decompressed(blob) {
  const [first] = new Uint8Array(await blob.slice(0, 1).arrayBuffer());
  return first === XZ_FIRST_BYTE ? unxz(blob) : gunzip(blob);
}
