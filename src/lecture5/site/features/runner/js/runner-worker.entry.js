// Pyodide, started from bytes that the page hands over. It asks no server for anything.

let pyodide;
let session;

const addressOf = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));
const importBytes = (bytes) => import(addressOf(bytes, "text/javascript"));

async function start({ loader, module, wasm, lock, stdlib }) {
  const [{ loadPyodide }, emscripten] = await Promise.all([loader, module].map(importBytes));
  // Pyodide fetches these two by address, and has no option to take them as bytes.
  const realFetch = self.fetch;
  self.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(wasm, { headers: { "Content-Type": "application/wasm" } })
      : new Response(stdlib);
  // When WebAssembly cannot be compiled, Pyodide logs it and waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) =>
    instantiate(...given).catch((error) => postMessage({ failure: String(error) }));
  const here = new URL(".", location.href).href;
  pyodide = await loadPyodide({
    indexURL: here,
    packageBaseUrl: here,
    createPyodideModule: emscripten.default,
    lockFileContents: JSON.parse(new TextDecoder().decode(lock)),
    env: { LECTURE5_HOST: "browser", BOKEH_BROWSER: "none", MPMATH_NOGMPY: "1" },
  });
  self.fetch = realFetch;
  // WebKit ends a worker only when it next runs JavaScript, which this has a Python loop do often.
  pyodide.setInterruptBuffer(new Int32Array(1));
}

function install(packages) {
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  for (const archive of Object.values(packages))
    pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.pyimport("importlib").invalidate_caches();
  if (!session) {
    session = pyodide.pyimport("lecture5.site.runtime.browser.session");
    session.start();
  }
}

const run = (request) =>
  JSON.parse(session.run(JSON.stringify(request), (output) => postMessage({ output })));

const answer = ({ study, content }) =>
  JSON.parse(session.answer_study(JSON.stringify(study), content && new Uint8Array(content)));

self.onmessage = async ({ data: { packs, request } }) => {
  try {
    if (packs) await (pyodide ? install : start)(packs);
    postMessage({ outcome: request && (request.study ? answer : run)(request) });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
