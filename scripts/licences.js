// The notice that every distributed file carries: postcal's licence, its crates' and its data's.

import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ask, root, stop } from "./shell.js";
import { TARGET } from "./tools.js";

/** @typedef {{ name: string, version: string, license: string, authors: string[], source: string | null, manifest_path: string }} Crate */

const RULE = `\n\n${"-".repeat(80)}\n\n`;

/** @param {...string} path */
const read = (...path) =>
  readFileSync(join(...path), "utf8")
    .replaceAll("\r", "")
    .trim();

/**
 * @param {string} scope Cargo's flag for the packages
 * @returns {Crate[]} those that are compiled into the wasm, as opposed to macros and the tools of tests
 */
function crates(scope) {
  const tree = ["tree", "--locked", scope, "--target", TARGET, "--edges", "normal,no-proc-macro"];
  const lines = ask("cargo", [...tree, "--prefix", "none"]).split("\n");
  const used = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  const metadata = ask("cargo", ["metadata", "--locked", "--format-version=1", "--filter-platform", TARGET]);
  /** @type {Crate[]} */
  const all = JSON.parse(metadata).packages;
  return all.filter(({ name, version, source }) => source && used.has(`${name} v${version}`));
}

/**
 * A crate's own licence and notice files. Where it offers the MIT licence among others, we take that one.
 * @param {Crate} crate
 */
function texts({ name, license, manifest_path: manifest }) {
  const folder = dirname(manifest);
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries
    .map((entry) => entry.name)
    .filter((file) => /^(licen[cs]e|copying|copyright|notice)/i.test(file));
  const hasMit = files.some((file) => /mit/i.test(file));
  const isDeclined = (/** @type {string} */ file) =>
    hasMit && /apache|zlib|boost/i.test(file) && !/AND \(?(Apache|Zlib|BSL)/.test(license);
  if (/GPL|MPL|EUPL/.test(license) && !/MIT|Apache/.test(license))
    stop(`${name} is under ${license}, which is not ours to pass on.`);
  return files.filter((file) => !isDeclined(file)).map((file) => read(folder, file));
}

/** Each text once, after the crates that it belongs to. @param {string} scope */
function crateNotices(scope) {
  /** @type {Map<string, { text: string, owners: string[] }>} */
  const notices = new Map();
  for (const crate of crates(scope)) {
    const own = texts(crate);
    const stated = `Published by ${crate.authors.join(", ") || "its authors"} under ${crate.license}, with no licence file of its own.`;
    for (const text of own.length > 0 ? own : [stated]) {
      // MIT licences differ only in the lines above their terms.
      const start = Math.max(0, text.indexOf("Permission is hereby granted"));
      const [holders, terms] = [text.slice(0, start), text.slice(start)];
      const key = terms.replace(/\s+/g, " ");
      const owner = `${crate.name} ${crate.version} (${crate.license})\n${holders.replace(/\n+/g, "\n")}`.trim();
      notices.set(key, { text: terms, owners: [...(notices.get(key)?.owners ?? []), owner] });
    }
  }
  return [...notices.values()].map(({ text, owners }) => `${owners.join("\n\n")}\n\n${text}`);
}

/** Each README says where its data come from, and how they were changed. */
const dataNotices = () =>
  readdirSync(join(root, "data")).map((name) =>
    ["README.md", "LICENSE"].map((file) => read(root, "data", name, file)).join("\n\n"),
  );

export const ownLicence = () => `postcal\n\n${read(root, "LICENSE")}`;

/** @param {"postcal" | "postcal-readers"} [module] one of the two, instead of both */
export function licences(module) {
  const standard =
    "The Rust standard library (MIT OR Apache-2.0)\n\nCopyright (c) The Rust Project Contributors. It is used under the MIT licence, whose terms are above.";
  return `${[ownLicence(), standard, ...crateNotices(module ? `--package=${module}` : "--workspace"), ...(module === "postcal-readers" ? [] : dataNotices())].join(RULE)}\n`;
}
