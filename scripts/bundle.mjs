// Fills src/lecture5/assets with everything a browser needs, so that a wheel needs no Node.
// A file named NAME.entry.js or NAME.entry.css under src/ becomes assets/NAME.js or NAME.css.
// `node scripts/bundle.mjs NAME...` rebuilds only those.
import { execSync } from "node:child_process";
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { bokehsClassFields, withoutUnusedBokeh } from "./bokeh.mjs";
import { noticesIn } from "./notices.mjs";

const ASSETS = "src/lecture5/assets";
const COPIED = {
  "katex/dist/katex.min.js": "katex.js",
  "mermaid/dist/mermaid.min.js": "mermaid.js",
  "vega/build/vega.min.js": "vega.js",
  "vega-lite/build/vega-lite.min.js": "vega-lite.js",
  "vega-embed/build/vega-embed.min.js": "vega-embed.js",
  "@fontsource/noto-sans-sc/files/noto-sans-sc-chinese-simplified-400-normal.woff":
    "noto-sans-sc.woff",
};

// Every browser that runs the site reads WOFF2, so the older font formats stay out.
const onlyWoff2 = {
  name: "only-woff2",
  setup: (bundler) => bundler.onResolve({ filter: /\.(woff|ttf)$/ }, () => ({ external: true })),
};

const wanted = process.argv.slice(2);
const entries = readdirSync("src", { recursive: true })
  .filter((path) => /\.entry\.(js|css)$/.test(path))
  .map((path) => ({ in: join("src", path), out: basename(path).split(".")[0] }))
  .filter((entry) => !wanted.length || wanted.includes(entry.out));

if (!wanted.length) rmSync(ASSETS, { recursive: true, force: true });
/** @type {import("esbuild").BuildOptions} */
const options = {
  metafile: true,
  outdir: ASSETS,
  bundle: true,
  minify: true,
  // Classic scripts also load from a site opened as a file.
  format: "iife",
  target: ["es2020", "chrome88", "firefox88", "safari15"],
  loader: { ".woff2": "file" },
  assetNames: "fonts/[name]",
  logLevel: "warning",
};
const notices = noticesIn(ASSETS);
for (const isExplorer of [true, false]) {
  const entryPoints = entries.filter((entry) => (entry.out === "explorer") === isExplorer);
  const plugins = [onlyWoff2, ...(isExplorer ? [withoutUnusedBokeh] : []), bokehsClassFields];
  notices.ofBundles((await build({ ...options, entryPoints, plugins })).metafile);
}
notices.ofTheRest();
for (const [source, name] of Object.entries(COPIED)) {
  cpSync(join("node_modules", source), join(ASSETS, name));
  notices.ofPrebuilt(name, source);
}

// A wheel's user may have no npm to ask where Pyodide is. This machine's mirror must not travel
// in a wheel, so npm is asked with none of its settings.
const unset = Object.entries(process.env).filter(([name]) => !/^npm_config_/i.test(name));
const ask = "npm config get registry --global --userconfig=no-user --globalconfig=no-global";
writeFileSync(join(ASSETS, "npm-registry.txt"), execSync(ask, { env: Object.fromEntries(unset) }));
