// Writes assets/notices/FILE.txt: the licence notices of all the third-party work in FILE.
// src/lecture5/site/project/notices.py reads them, and describes their form.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { INSIDE, NO_TEXT, STANDARD_TERMS } from "./unstated-notices.mjs";

/** @typedef {{ name: string, licence: string, source: string, texts: string[] }} Notice */

const LICENCE_FILE = /^(licen[cs]e|copying|notice|third.party)(?!.*\.[cm]?js$)/i;
const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
// Each of these is one library, published as dozens of packages.
const SPLIT_LIBRARY = /^@(stdlib|mermaid-js)(?=\/)/;
// Dependencies that the prebuilt files leave out: types, command lines and MathJax's menu and speech.
const LEFT_OUT = /^(@types\/.*|commander|yargs|esm|nearley|mj-context-menu|speech-rule-engine)$/;
// stdlib credits Boost, Cephes, FreeBSD and others file by file, in comments that minifying drops.
const SOURCE_NOTICE = /^\* ## Notice\n([\s\S]*?)\*\//gm;
const AFTER_APACHE_TERMS = /(?<=END OF TERMS AND CONDITIONS)/;

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8").replace(/\r\n?/g, "\n").replaceAll("\f", "");
/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(read(join(folder, "package.json")));

/**
 * @param {import("./unstated-notices.mjs").Unstated} work
 * @returns {Notice}
 */
function unstated([name, licence, source, copyright = ""]) {
  const [file, start, clause = ""] = STANDARD_TERMS[licence] ?? [];
  const terms = file ? read(file).match(new RegExp(`${start}[^]*`))[0] : "";
  return { name, licence, source, texts: [copyright, terms.replace(clause, "")] };
}

/** @param {{ repository?: string | { url: string }, homepage?: string }} manifest */
function sourceOf({ repository, homepage = "" }) {
  return ((typeof repository === "string" ? repository : repository?.url) ?? homepage)
    .replace(/^(github:)?(?=[\w.-]+\/[\w.-]+$)/, "https://github.com/")
    .replace(/^(git\+)?(\w+:\/\/)?(git@)?([\w.-]+)[:/]/, "https://$4/")
    .replace(/\.git$/, "");
}

/**
 * @param {string} folder of a package
 * @param {string[]} files those of its files that are bundled, where that is known
 * @returns {Notice[]}
 */
function noticesOf(folder, files = []) {
  const manifest = manifestOf(folder);
  const { name } = manifest;
  const licence = manifest.license ?? manifest.licenses?.map(({ type }) => type).join(" OR ");
  const source = sourceOf(manifest);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => read(join(folder, entry.name)));
  if (!licence || !(texts.length || name in NO_TEXT)) {
    throw new Error(`${name} is bundled, but ships no licence. See scripts/unstated-notices.mjs.`);
  }
  const credits = files.flatMap((file) => [...read(file).matchAll(SOURCE_NOTICE)]);
  texts.push(...credits.map(([, comment]) => comment.replace(/^\* ?(```.*\n)?/gm, "")));
  const own = name in NO_TEXT ? unstated([name, licence, source, NO_TEXT[name]]) : { texts };
  return [{ name, licence, source, ...own }, ...(INSIDE[name] ?? []).map(unstated)];
}

/**
 * The folders of a package and of all that it depends on, which a prebuilt file may hold.
 * @param {string} folder
 * @param {Set<string>} found
 */
function withDependencies(folder, found = new Set()) {
  if (found.has(folder)) return found;
  found.add(folder);
  for (const name of Object.keys(manifestOf(folder).dependencies ?? {})) {
    if (LEFT_OUT.test(name)) continue;
    let above = folder;
    while (!existsSync(join(above, "node_modules", name))) {
      if (above === dirname(above)) throw new Error(`${name} is not installed. Run \`npm ci\`.`);
      above = dirname(above);
    }
    withDependencies(join(above, "node_modules", name), found);
  }
  return found;
}

/** @param {Notice[]} notices */
function asText(notices) {
  /** @type {Map<string, Notice[]>} */
  const libraries = new Map();
  for (const notice of notices.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = notice.name.match(SPLIT_LIBRARY)?.[0] ?? notice.name;
    libraries.set(name, [...(libraries.get(name) ?? []), notice]);
  }
  const entries = [...libraries].map(([library, parts]) => {
    const names = [...new Set(parts.map(({ name }) => name))];
    const licences = new Set(parts.flatMap(({ licence }) => licence.split(" AND ")));
    const texts = parts.flatMap((it) => it.texts).flatMap((it) => it.split(AFTER_APACHE_TERMS));
    const distinct = new Set(texts.map((text) => text.trim()).filter(Boolean));
    const body = [...(names.length > 1 ? [names.join(", ")] : []), ...distinct].join("\n\n");
    const source = names.length > 1 ? dirname(parts[0].source) : parts[0].source;
    return `${library}\nLicence: ${[...licences].join(" AND ")}\nSource: ${source}\n\n${body}\n`;
  });
  return entries.join("\f\n");
}

/** @param {string} assets */
export function noticesIn(assets) {
  const folder = join(assets, "notices");
  mkdirSync(folder, { recursive: true });
  /** @type {(file: string, notices: Notice[]) => void} */
  const write = (file, notices) => {
    if (notices.length) writeFileSync(join(folder, `${file}.txt`), asText(notices));
  };
  return {
    /** @param {import("esbuild").Metafile} metafile */
    ofBundles({ outputs }) {
      for (const [path, output] of Object.entries(outputs)) {
        if (!/\.(js|css)$/.test(path)) continue;
        // A style sheet's notices cover the fonts that it loads.
        const files = [output, ...output.imports.map((it) => outputs[it.path])]
          .flatMap((it) => Object.entries(it?.inputs ?? {}))
          .filter(([file, { bytesInOutput }]) => bytesInOutput && !file.startsWith("(disabled)"))
          .map(([file]) => file);
        const packages = new Set(files.map((file) => file.match(PACKAGE_FOLDER)?.[0]));
        const notices = [...packages].filter(Boolean).flatMap((it) => {
          const scripts = files.filter((file) => file.startsWith(`${it}/`) && file.endsWith(".js"));
          return noticesOf(it, scripts);
        });
        write(basename(path), notices);
      }
    },
    /** @type {(file: string, source: string) => void} */
    ofPrebuilt(file, source) {
      const top = realpathSync(`node_modules/${source}`.match(PACKAGE_FOLDER)[0]);
      const notices = [...withDependencies(top)].flatMap((it) => noticesOf(it));
      write(file, notices);
    },
    /** What a site takes from elsewhere than this folder. */
    ofTheRest() {
      this.ofPrebuilt("bokeh.min.js", "@bokeh/bokehjs");
      write("pyodide.asm.wasm", INSIDE.pyodide.map(unstated));
      write("lecture5", [
        { name: "lecture5", licence: "MIT", source: "", texts: [read("LICENSE")] },
      ]);
    },
  };
}
