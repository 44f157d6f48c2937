#!/usr/bin/env node
// postcal STUDY [--name value]...

import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readAnalysis } from "./engine/saved.js";
import { openData } from "./node/file.js";
import { checkFolder, saveExports } from "./node/folder.js";
import { overview, studyHelp } from "./node/help.js";
import { Refusal, run, runAndExport } from "./node/index.js";
import { platform } from "./node/platform.js";

/** @param {string[]} words */
function parseOptions(words) {
  /** @type {Map<string, string>} */
  const options = new Map();
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (!name)
      throw new Refusal(
        `Expected a parameter such as --seed, not "${word}". Lists are comma-separated, and * needs quotes.`,
      );
    if (options.has(name)) throw new Refusal(`--${name} is given twice. Lists are comma-separated.`);
    const value = attached ?? (words[0]?.startsWith("--") ? undefined : words.shift());
    if (value === undefined) throw new Refusal(`--${name} needs a value. See --help.`);
    options.set(name, value);
  }
  return Object.fromEntries(options);
}

/**
 * Turns the system's complaint about a path into a refusal.
 * @template T
 * @param {string} doing
 * @param {() => T} action
 */
function onDisk(doing, action) {
  try {
    return action();
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`Cannot ${doing}: ${/** @type {Error} */ (error).message}.`);
  }
}

/**
 * The inputs as the API takes them. A saved analysis finds its table beside it.
 * @param {string | undefined} dataPath
 * @param {string | undefined} analysisPath
 */
async function openInputs(dataPath, analysisPath) {
  const analysis = analysisPath === undefined ? undefined : onDisk("read --analysis", () => readFileSync(analysisPath));
  const table = analysis && (await readAnalysis(analysis)).table;
  const path = dataPath ?? (table ? join(dirname(analysisPath ?? ""), basename(table.name)) : undefined);
  if (path === undefined) return { inputs: { analysis } };
  const doing = dataPath === undefined ? "find the analysis's table beside it, so give it as --data" : "read --data";
  return { path, inputs: { analysis, data: onDisk(doing, () => openData(path)), fileName: basename(path) } };
}

/** @param {string} text */
function showStatus(text) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

/** @param {string[]} words */
async function main([study, ...words]) {
  await platform.load();
  const asksHelp = (/** @type {string} */ word) => word === "--help" || word === "-h";
  if (study === undefined || asksHelp(study)) return overview();
  if (study === "--version")
    return `${JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version}\n`;
  if (words.some(asksHelp)) return studyHelp(study);

  const { data, analysis, out, exports, ...values } = parseOptions(words);
  if (exports !== undefined && out === undefined) throw new Refusal("--exports needs --out, the folder to write to.");
  const { path, inputs } = await openInputs(data, analysis);
  const parameters = /** @type {Record<string, unknown>} */ ({ ...values, ...inputs });
  /** @param {import("./postcal.js").Progress} progress */
  const onProgress = ({ stage, done, total }) => showStatus(`${stage} ${Math.floor((100 * done) / total)}%`);
  if (out === undefined) return `${JSON.stringify(await run(study, parameters, { onProgress }), null, 2)}\n`;

  onDisk("write to --out", () => checkFolder(out));
  const kinds = /** @type {import("./postcal.js").ExportKind[] | undefined} */ (exports?.split(","));
  const { report, files } = await runAndExport(study, parameters, { onProgress, kinds });
  const identity = [report.study, report.settings, path && [resolve(path), statSync(path).mtimeMs]];
  onDisk("write to --out", () => saveExports(files, out, { identity, data: path, analysis }));
  return `${JSON.stringify(report, null, 2)}\n`;
}

process.stdout.on("error", (/** @type {NodeJS.ErrnoException} */ { code, message }) => {
  // A reader such as `head` may stop early.
  if (code === "EPIPE") process.exit();
  console.error(`Cannot write to standard output: ${message}.`);
  process.exit(1);
});
try {
  process.stdout.write(await main(process.argv.slice(2)).finally(() => showStatus("")));
} catch (error) {
  console.error(/** @type {Error} */ (error).message);
  process.exitCode = error instanceof Refusal ? 2 : 1;
}
