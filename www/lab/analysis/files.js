// Opening tables and saved analyses, and saving the latter. A file that is refused changes nothing.

import { exampleTable } from "#bindings";
import { pool } from "../../browser/platform.js";
import { Execution } from "../../engine/execution.js";
import { Refusal, copiedFile, describe, userFile } from "../../engine/request.js";
import { beginsAnalysis, readAnalysis, tableNotices, valuesFor, writeAnalysis } from "../../engine/saved.js";
import { LabState } from "../state.js";
import { carry } from "./carry.js";
import { withState } from "./desk.js";
import { readContents, readingOf } from "./preview.js";

/** @import { Options } from "../../engine/execution.js" */
/** @import { UserFile } from "../../engine/types.js" */
/** @import { Snapshot } from "./analysis.js" */
/** @import { Desk } from "./desk.js" */

const MOST_NAMES = 12;
const OPENING_BYTES = 200;

/** @type {(file: UserFile, options: Options) => Promise<string>} */
const fingerprint = (file, options) => new Execution(pool, { study: "ate", values: {}, file }, options).fingerprint();

/** @param {string[]} names */
export const listed = (names) =>
  names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "");

/**
 * @param {Desk} desk
 * @param {Blob[]} blobs a table, a saved analysis, or one of each
 * @param {Options} options
 */
export async function openFiles(desk, blobs, options) {
  const openings = await Promise.all(blobs.map((blob) => blob.slice(0, OPENING_BYTES).text()));
  const analysis = blobs.find((_, index) => beginsAnalysis(openings[index]));
  const table = blobs.find((_, index) => !beginsAnalysis(openings[index]));
  const { data } = desk.stateOf(desk.builtIn.now).description;
  if (analysis && !data.startsWith("table")) throw new Refusal('Open a saved analysis under "Your data".');
  const file = table && copiedFile(table, table instanceof File ? table.name : "Your table");
  /** @type {Snapshot} */
  let next;
  if (analysis) {
    const { table: expected, ...work } = await readAnalysis(analysis);
    const opened = forgetDefaults({ ...work, file: file ?? (expected ? desk.table.now.file : undefined) }, !!expected);
    if (!expected && !file) return showExample(desk, opened);
    next = await compared({ ...opened, expected: expected ?? undefined }, options);
  } else if (file) {
    next = await withTable(desk, file, options);
  } else return;
  if (next.file && data !== "instance") await checkReadable(desk, next, options);
  options.signal.throwIfAborted();
  if (analysis || (desk.table.now.expected && !next.expected)) desk.table.saved = next;
  show(desk, next);
}

/** Makes the example, with its roles, the table that the labs share. @param {Desk} desk */
export function adoptExample(desk) {
  const { description, setup } = desk.stateOf(desk.builtIn.now);
  const file = userFile(exampleTable(), "nhefs.csv");
  const values = Object.fromEntries(description.controls.map(({ name, value }) => [name, value]));
  show(
    desk,
    (desk.table.saved = withState({ file, roles: {}, settings: {} }, new LabState({ ...setup, values }, file))),
  );
}

/**
 * @param {Desk} desk
 * @param {Options} options
 */
export async function savedAnalysis(desk, options) {
  const { shown } = desk;
  const { now } = shown;
  const studies = new Set([desk.stateOf(now).request.study, ...Object.keys(now.settings)]);
  const described = [...studies].map((study) => describe({ study, values: valuesFor(now, study), file: now.file }));
  const table = now.file ? { name: String(now.file.name), sha256: await fingerprint(now.file, options) } : null;
  shown.saved = now;
  return writeAnalysis(table, described);
}

/** @type {(desk: Desk, snapshot: Snapshot) => void} */
function show(desk, snapshot) {
  if (desk.table.now.file) desk.table.edit(() => snapshot);
  else desk.table.begin(snapshot);
  desk.showTable(true);
}

/** @type {(desk: Desk, snapshot: Snapshot) => void} */
function showExample(desk, snapshot) {
  if (desk.stateOf(desk.builtIn.now).description.data !== "tableOrExample")
    throw new Refusal('This analysis is of the example. Open it under "Your data".');
  desk.builtIn.edit(() => snapshot);
  desk.showTable(false);
}

/**
 * A saved analysis lists every value, and those that are defaults should go on following the others.
 * @param {Snapshot} snapshot
 * @param {boolean} isOfFile
 */
function forgetDefaults(snapshot, isOfFile) {
  const file = snapshot.file ?? (isOfFile ? userFile("") : undefined);
  const view = { controls: undefined, figures: undefined, theme: undefined };
  return Object.keys(snapshot.settings)
    .map((study) => new LabState({ ...view, study, values: valuesFor(snapshot, study) }, file))
    .reduce(withState, snapshot);
}

/**
 * Says so if the table is not the one that was saved with.
 * @param {Snapshot} snapshot
 * @param {Options} options
 * @returns {Promise<Snapshot>}
 */
async function compared(snapshot, options) {
  if (!snapshot.file) return snapshot;
  const [notice] = tableNotices(snapshot.expected ?? null, await fingerprint(snapshot.file, options));
  return { ...snapshot, note: notice?.message, expected: notice && snapshot.expected };
}

/**
 * @param {Desk} desk
 * @param {UserFile} file
 * @param {Options} options
 * @returns {Promise<Snapshot>}
 */
async function withTable(desk, file, options) {
  const { now } = desk.table;
  if (now.expected) {
    const next = await compared({ ...now, file }, options);
    if (!now.file || !next.expected || file.name === now.expected.name) return next;
  }
  const before = now.file ? desk.table.latestOn(file.name) : desk.builtIn.now;
  const { settings } = before;
  const plain = desk.stateOf({ file, roles: {}, settings });
  if (plain.description.data === "instance") return { file, roles: {}, settings };

  const read = async (/** @type {Snapshot["roles"]} */ roles) => {
    const { preview } = await readContents(readingOf(desk.stateOf({ file, roles, settings })), options);
    return preview?.columns.map(({ name }) => name);
  };
  // A corrected copy is read as its original was.
  const again = file.name === before.file?.name ? await read(before.roles) : undefined;
  const isCorrected = !!again && carry(before.roles, again, true).isCorrected;
  const columns = isCorrected ? again : await read({});
  // Until a sheet or an encoding is chosen, there are no names to match.
  const named = columns ?? Object.values(before.roles).flat().map(String);
  const { roles, absent, cleared } = carry(before.roles, named, isCorrected);
  const losses = [
    absent.length > 0 &&
      `This table has no ${listed(absent)}, so the analysis no longer uses ${absent.length > 1 ? "them" : "it"}.`,
    cleared.length > 0 && `Set for the earlier table, and now cleared: ${listed(cleared)}.`,
  ];
  const note = before.file && Object.keys(roles).length > 0 ? losses.filter(Boolean).join(" ") : undefined;
  return { file, roles, settings, note };
}

/**
 * Refuses a file that no choice on the page could turn into a table.
 * @param {Desk} desk
 * @param {Snapshot} snapshot
 * @param {Options} options
 */
async function checkReadable(desk, snapshot, options) {
  const { sheets, preview, refusal } = await readContents(readingOf(desk.stateOf(snapshot)), options);
  if (sheets.length > 1 || refusal?.parameter || (preview && preview.columns.length > 1)) return;
  const why = refusal?.message ?? "It has one column, and an analysis needs a treatment, an outcome and more.";
  throw new Refusal(`${snapshot.file?.name} was not opened, and nothing has changed. ${why}`);
}
