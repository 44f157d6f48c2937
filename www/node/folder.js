// The command line's folder of exports. It holds whole files, of one analysis.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { Refusal } from "../engine/request.js";

/** @import { ExportedFile } from "../postcal.js" */

/** Lists what postcal wrote here, so that it never removes a file that someone else made or edited. */
const LEDGER = ".postcal";

const hash = (/** @type {string | Uint8Array} */ content) => createHash("sha256").update(content).digest("hex");
const stat = (/** @type {string} */ path) => fs.statSync(path, { throwIfNoEntry: false });

/** @type {(path: string, other: string | undefined) => boolean} */
function isSameFile(path, other) {
  const [left, right] = [stat(path), other ? stat(other) : undefined];
  return !!left && !!right && left.dev === right.dev && left.ino === right.ino;
}

/** Throws if the folder cannot be written to, and leaves nothing behind. @param {string} folder */
export function checkFolder(folder) {
  const made = fs.mkdirSync(folder, { recursive: true });
  const trial = fs.mkdtempSync(join(folder, LEDGER));
  fs.rmSync(made ?? trial, { recursive: true });
}

/** @returns {{ run: string, name: string, sha256: string }[]} @param {string} folder */
function readLedger(folder) {
  const text = stat(join(folder, LEDGER)) ? fs.readFileSync(join(folder, LEDGER), "utf8") : "";
  const lines = [...text.matchAll(/^(\w{64}) (\w{64}) (.+)$/gm)];
  return lines.map(([, run, sha256, name]) => ({ run, sha256, name: basename(name) }));
}

/**
 * @param {ExportedFile[]} files
 * @param {string} folder
 * @param {{ identity: unknown, data?: string, analysis?: string }} origin what tells analyses apart, and the inputs' paths
 */
export function saveExports(files, folder, { identity, data, analysis }) {
  const path = (/** @type {string} */ name) => join(folder, name);
  const clash = files.find(({ name }) => isSameFile(path(name), data) || stat(path(name))?.isDirectory());
  if (clash)
    throw new Refusal(`The export ${path(clash.name)} would overwrite the data or a folder. Choose another --out.`);
  // The analysis that was opened stays as it is, whatever was overridden.
  const wanted = files.filter(({ name }) => !isSameFile(path(name), analysis));
  const run = hash(JSON.stringify(identity));
  const earlier = readLedger(folder).filter((entry) => !files.some(({ name }) => name === entry.name));
  const ledger = [
    ...earlier.filter((entry) => entry.run === run),
    ...wanted.map(({ name, bytes }) => ({ run, name, sha256: hash(bytes) })),
  ].map((entry) => `${entry.run} ${entry.sha256} ${entry.name}\n`);
  replaceAll(folder, [...wanted, { name: LEDGER, bytes: Buffer.from(ledger.join("")) }]);
  for (const { name, sha256 } of earlier.filter((entry) => entry.run !== run)) {
    const isUntouched = stat(path(name))?.isFile() && hash(fs.readFileSync(path(name))) === sha256;
    if (isUntouched && ![data, analysis].some((input) => isSameFile(path(name), input))) fs.rmSync(path(name));
  }
}

/**
 * No file takes its place until all are written.
 * @param {string} folder
 * @param {ExportedFile[]} files
 */
function replaceAll(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  const staging = fs.mkdtempSync(join(folder, LEDGER));
  try {
    files.forEach(({ name, bytes }) => fs.writeFileSync(join(staging, name), bytes));
    files.forEach(({ name }) => fs.renameSync(join(staging, name), join(folder, name)));
  } finally {
    fs.rmSync(staging, { recursive: true });
  }
}
