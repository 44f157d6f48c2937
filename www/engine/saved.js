// The saved analysis: roles, settings, and the table's name and hash, but none of its data. It is a stored format.

import { Refusal, describe, kebabCase, userFile } from "./request.js";

/** @import { Control, Description } from "./types.js" */
/** @typedef {Record<string, unknown>} Values */
/** @typedef {{ name: string, sha256: string }} TableIdentity */

/**
 * @typedef {object} SavedAnalysis
 * @property {TableIdentity | null} table null for the bundled example
 * @property {Values} roles shared by the studies
 * @property {Record<string, Values>} settings by study
 */

const FORMAT = "postcal-analysis";
const VERSION = 1;
const MOST_BYTES = 16 << 20;
export const SAVED_NAME = "analysis.postcal.json";

/** Whether a parameter speaks of the table, and so holds in every study of it. @param {Control} control */
export const isRole = ({ place }) => place === "table";

/**
 * Every value in effect is written, so that later defaults cannot change the analysis.
 * @param {TableIdentity | null} table
 * @param {Description[]} studies
 */
export function writeAnalysis(table, studies) {
  /** @type {(controls: Control[]) => Values} */
  const valuesOf = (controls) =>
    Object.fromEntries(
      controls
        .filter(({ place, applies, text, isDefault }) => applies && (text || !isDefault) && place !== "machine")
        .map(({ name, value }) => [name, value ?? []]),
    );
  const roles = valuesOf(studies.flatMap(({ controls }) => controls.filter(isRole)));
  const settings = Object.fromEntries(
    studies.map(({ name, controls }) => [name, valuesOf(controls.filter((control) => !isRole(control)))]),
  );
  return new TextEncoder().encode(
    `${JSON.stringify({ format: FORMAT, version: VERSION, table, roles, settings }, null, 2)}\n`,
  );
}

/** Tells a saved analysis from a table, whatever the file is called. @param {string} opening */
export const beginsAnalysis = (opening) => /^\s*\{/.test(opening) && opening.includes(FORMAT);

/**
 * @param {unknown} content bytes, a Blob or text
 * @returns {Promise<SavedAnalysis>}
 */
export async function readAnalysis(content) {
  const isRecord = (/** @type {unknown} */ value) => value?.constructor === Object;
  const refusal = (/** @type {string} */ why) => new Refusal(`The saved analysis cannot be opened: ${why}.`);
  let saved;
  try {
    saved = JSON.parse(new TextDecoder().decode(await userFile(content).part(0, MOST_BYTES)));
  } catch {
    throw refusal("it is cut short, or is another kind of file");
  }
  if (saved?.format !== FORMAT) throw refusal("it is another kind of file");
  const { version, table, roles, settings } = saved;
  if (version > VERSION)
    throw refusal(`a newer postcal saved it (version ${version}; this one reads up to ${VERSION}). Use a newer copy`);
  const parts = {
    version: version === VERSION,
    table: table === null || (typeof table?.name === "string" && typeof table.sha256 === "string"),
    roles: isRecord(roles),
    settings: isRecord(settings) && Object.values(settings).every(isRecord),
  };
  const damaged = Object.entries(parts).find(([, isSound]) => !isSound);
  if (damaged) throw refusal(`its "${damaged[0]}" entry is damaged`);
  const studies = Object.keys(settings);
  const stray = Object.keys(roles).find((name) => !studies.some((study) => declarations(study).has(name)));
  if (stray) throw refusal(`there is no role "${stray}"`);
  return { table, roles, settings };
}

/** @type {Map<string, Map<string, Control>>} */
const declared = new Map();

/** A study's parameters, by name. @param {string} study */
export function declarations(study) {
  const known =
    declared.get(study) ?? new Map(describe({ study, values: {} }).controls.map((each) => [each.name, each]));
  declared.set(study, known);
  return known;
}

/**
 * The values that one study takes from an analysis.
 * @param {Omit<SavedAnalysis, "table">} analysis
 * @param {string} study
 * @param {Values} [overrides]
 */
export function valuesFor({ roles, settings }, study, overrides = {}) {
  const given = Object.entries(overrides).map(([name, value]) => [kebabCase(name), value]);
  const known = Object.entries(roles).filter(([name]) => declarations(study).has(name));
  return { ...Object.fromEntries(known), ...settings[study], ...Object.fromEntries(given) };
}

/**
 * @param {TableIdentity | null} saved
 * @param {string} sha256 of the table in use
 * @returns {import("../postcal.js").Notice[]}
 */
export function tableNotices(saved, sha256) {
  if (saved?.sha256 === sha256) return [];
  const own = saved ? `"${saved.name}" as it then was` : "the bundled example";
  const message = `This table differs from the one that the analysis was saved with, ${own}, so the results may differ too.`;
  return [{ code: "different-table", message }];
}
