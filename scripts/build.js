// Writes the wasm and its bindings to build/, and the site to dist/. With --quick, the wasm is rebuilt in seconds.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { licences, ownLicence } from "./licences.js";
import { ask, root, run } from "./shell.js";
import { TARGET, ensureBuildTools } from "./tools.js";

// In a checkout, npx prepares the package afresh before every command.
if (process.env.npm_command === "exec" && existsSync(join(root, "dist", "postcal.html"))) process.exit();
ensureBuildTools();
const { buildSync } = await import("esbuild");
const zopfli = await import("@gfx/zopfli");
const isQuick = process.argv.includes("--quick");

/** @param {string} path */
const read = (path) => readFileSync(join(root, path), "utf8");
/** @type {(name: string, text: string) => void} */
const publish = (name, text) => writeFileSync(join(root, "dist", name), text);

/** @param {string} html */
const withOwnLicence = (html) => `${html}\n<!--\n${ownLicence()}\n-->\n`;

/** @type {(crate: string, profile: string, name: string) => Buffer<ArrayBuffer>} */
function compileWasm(crate, profile, name) {
  // Panic locations would otherwise carry the builder's home folder.
  const remap = `target.${TARGET}.rustflags=${JSON.stringify([`--remap-path-prefix=${homedir()}=~`])}`;
  run("cargo", [
    "build",
    "--lib",
    "--locked",
    "-p",
    crate,
    "--target",
    TARGET,
    "--profile",
    profile,
    "--config",
    remap,
  ]);
  const targets = JSON.parse(ask("cargo", ["metadata", "--no-deps", "--format-version=1"])).target_directory;
  const names = profile === "quick" ? [] : ["--remove-name-section", "--remove-producers-section"];
  const wasm = join(targets, TARGET, profile, `${crate.replace("-", "_")}.wasm`);
  const output = ["--out-dir", "build", "--out-name", name];
  run("wasm-bindgen", [wasm, "--target", "web", ...output, "--omit-default-module-path", ...names]);
  return readFileSync(join(root, "build", `${name}_bg.wasm`));
}

/**
 * As a string literal. It is compressed before base64, which a server's compression could not make up for.
 * @param {Buffer} wasm
 */
async function pack(wasm) {
  // Zopfli writes ordinary gzip, a twentieth smaller.
  const packed = isQuick ? gzipSync(wasm, { level: 1 }) : await zopfli.gzipAsync(wasm, { numiterations: 1 });
  return JSON.stringify(Buffer.from(packed).toString("base64"));
}

/** It must end neither itself nor a script element. @param {string} text */
const asComment = (text) => `/*!\n${text.replace(/\*\/|<\/script|<!--/gi, (end) => `${end[0]} ${end.slice(1)}`)}*/\n`;

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
function bundle(entry, options) {
  const { outputFiles } = buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: !isQuick,
    format: "iife",
    // Older than postcal runs on, so that such a browser gets as far as saying so.
    target: ["es2022", "safari15"],
    external: ["./postcal-readers.js"],
    loader: { ".css": "text", ".html": "text" },
    ...options,
    write: false,
  });
  return outputFiles[0].text;
}

/**
 * The page with its script and styles inside, under a policy that lets it connect to nothing.
 * @param {string} script
 */
function singleFile(script) {
  const hash = createHash("sha256").update(script).digest("base64");
  return page
    .replace("script-src 'self' file:", `script-src 'sha256-${hash}'`)
    .replace(/<script src=.*?><\/script>/, () => `<script>${script}</script>`);
}

/**
 * Pages go out as they are, with the script beside them, so that their folder can be copied anywhere.
 * @param {string} source
 * @param {string} folder
 */
function publishPages(source, folder) {
  const pages = readdirSync(join(root, source)).filter((name) => /\.(html|qmd)$/.test(name));
  for (const name of ["postcal.js", "postcal-readers.js"])
    cpSync(join(root, "dist", name), join(root, "dist", folder, name));
  for (const name of pages) publish(join(folder, name), withOwnLicence(read(join(source, name))));
}

const wasm = compileWasm("postcal", isQuick ? "quick" : "release", "postcal");
const packedReaders = await pack(compileWasm("postcal-readers", "readers", "readers"));
const readers = `${asComment(licences("postcal-readers"))}globalThis.postcalReaders = ${packedReaders};\n`;
const comment = asComment(licences("postcal"));
const page = read("index.html").replace(/\s*<span id="unbuilt">.*<\/span>/, "");
(await import("#bindings")).initSync({ module: wasm });
const { knownAnswer } = await import("../www/browser/known-answer.js");
const define = {
  KNOWN_ANSWER: JSON.stringify(knownAnswer()),
  IS_MODULE: "false",
  PACKED_WASM: await pack(wasm),
  WORKER_SOURCE: JSON.stringify(bundle("www/browser/worker.js")),
};
rmSync(join(root, "dist"), { recursive: true, force: true });
mkdirSync(join(root, "dist"));
// As a function it can give its own source, for "Download this view".
const app = `(function postcalApp() {\n${comment}${bundle("www/app/app.js", { define })}})();\n`;
publish("LICENSES.txt", licences());
publish("postcal-readers.js", readers);
publish("app.js", app);
publish("index.html", withOwnLicence(page.replace("dist/app.js", "app.js")));
publish("postcal.html", singleFile(readers + app));
publish("postcal.js", comment + bundle("www/browser/index.js", { define, globalName: "postcal" }));
publish(
  "postcal.mjs",
  comment + bundle("www/browser/index.js", { define: { ...define, IS_MODULE: "true" }, format: "esm" }),
);
publishPages("www/lessons", "lessons");
publishPages("examples", "examples");
for (const file of ["reveal.js", "reveal.css", "../LICENSE"]) {
  const copy = join(root, "dist", "examples", "reveal", basename(file));
  cpSync(join(root, "node_modules", "reveal.js", "dist", file), copy);
}
console.error("Built dist/.");
