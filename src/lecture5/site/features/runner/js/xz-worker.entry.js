// Decompresses one pack, which would hold up the page for seconds on a phone.
import { XzReadableStream } from "xz-decompress";

self.onmessage = async (/** @type {MessageEvent<Blob>} */ { data }) => {
  try {
    const reader = new XzReadableStream(data.stream()).getReader();
    const chunks = [];
    for (let read = await reader.read(); !read.done; read = await reader.read())
      chunks.push(read.value);
    const content = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    let filled = 0;
    for (const chunk of chunks) {
      content.set(chunk, filled);
      filled += chunk.length;
    }
    postMessage({ content: content.buffer }, { transfer: [content.buffer] });
  } catch (error) {
    // The decoder throws a plain Error for bad bytes. Any other kind is the browser's failing.
    const isDamaged = error instanceof Error && error.name === "Error";
    postMessage({ failure: String(error), isDamaged });
  }
};
