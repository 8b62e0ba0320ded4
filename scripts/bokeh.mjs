// How BokehJS's modules are bundled. "browser" in package.json has what no bundle of ours needs.
import { readFileSync } from "node:fs";
import { transform } from "esbuild";

const AS_BOKEH_DOES = { useDefineForClassFields: false, verbatimModuleSyntax: true };
const SUBCLASS = /^(?:export )?class (\w+) extends .*\{$/gm;

/**
 * Bokeh knows a model by its class's name, which minifying changes. esbuild's `keepNames` would
 * keep every function's too.
 * @param {string} code
 */
const named = (code) => code.replace(SUBCLASS, '$& static get name() { return "$1"; }');

/**
 * Bokeh's own bundles take a bare field for a type's declaration, and drop it. Kept, it would hide
 * the property of that name, as `source_range` in `CategoricalScale` does.
 * @type {import("esbuild").Plugin}
 */
export const bokehsClassFields = {
  name: "bokehs-class-fields",
  setup(bundler) {
    const options = { loader: "ts", tsconfigRaw: { compilerOptions: AS_BOKEH_DOES } };
    bundler.onLoad({ filter: /bokehjs[\\/]build[\\/].*\.js$/ }, async ({ path }) => ({
      contents: (await transform(named(readFileSync(path, "utf8")), options)).code,
    }));
  },
};

/** What stands in for each module, by the path that BokehJS imports it by. */
const STAND_INS = {
  "@bokeh/numbro": "export let format",
  timezone: "export default null",
  fflate: "export let gzipSync, gunzipSync",
  "./svg": "export class SVGRenderingContext2D {}",
};
const TOOLBAR_STYLES = /styles[\\/](icons|buttons|menus|tool_button|toolbar|logo)\.css\.js$/;

/**
 * Leaves out of the explorers what BokehJS always imports and their bare charts never use.
 * @type {import("esbuild").Plugin}
 */
export const withoutUnusedBokeh = {
  name: "unused-bokeh",
  setup(bundler) {
    const namespace = "stand-in";
    bundler.onResolve({ filter: /./ }, ({ path, importer }) =>
      importer.includes("bokehjs") && path in STAND_INS ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({ contents: STAND_INS[path] }));
    // Such a module exports its class names, and last the style sheet itself.
    bundler.onLoad({ filter: TOOLBAR_STYLES }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(/export default `.*/s, 'export default ""'),
    }));
  },
};
