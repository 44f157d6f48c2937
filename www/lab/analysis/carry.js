// Which roles go on from one table to the next.

import { studyNames } from "#bindings";
import { declarations } from "../../engine/saved.js";

/** @import { Values } from "../../engine/saved.js" */
/** @import { Control } from "../../engine/types.js" */

/** Entries that stand where a column's name could. */
export const [EVERY_COLUMN, NO_COLUMN] = ["*", "none"];

/** The declaration of a role, in whichever study has it. @param {string} role */
export const declarationOf = (role) =>
  /** @type {Control} */ (studyNames().flatMap((study) => declarations(study).get(role) ?? [])[0]);

/**
 * Roles stay where names match. An answer that names no column, such as a filter or a code for gaps, was given about
 * one file, and stays only for a corrected copy of it.
 * @param {Values} roles
 * @param {string[]} columns of the new table
 * @param {boolean} isSameName
 */
export function carry(roles, columns, isSameName) {
  const entries = Object.entries(roles).map(([role, value]) => {
    const control = declarationOf(role);
    const listed = control.kind.startsWith("column") ? [value].flat().map(String) : [];
    return { control, value, names: listed.filter((name) => ![EVERY_COLUMN, NO_COLUMN, ""].includes(name)) };
  });
  const present = new Set(columns);
  const named = [...new Set(entries.flatMap(({ names }) => names))];
  const absent = named.filter((name) => !present.has(name));
  const isCorrected = isSameName && 2 * absent.length <= named.length;
  const isAlike = isCorrected || (named.length > 0 && absent.length === 0);
  const keepsColumn = (/** @type {string} */ role) => present.has(String(roles[role]));
  const kept = entries.flatMap(({ control: { name, kind, valuesFrom }, value }) => {
    if (valuesFrom) return keepsColumn(valuesFrom) ? [[name, value]] : [];
    if (!kind.startsWith("column") || value === NO_COLUMN) return isCorrected ? [[name, value]] : [];
    const left = [value].flat().filter((each) => present.has(String(each)) || (isAlike && each === EVERY_COLUMN));
    return left.length === 0 ? [] : [[name, kind === "column" ? value : left]];
  });
  /** @type {Values} */
  const carried = Object.fromEntries(kept);
  const cleared = entries.filter(({ control, names }) => names.length === 0 && !(control.name in carried));
  return { roles: carried, isCorrected, absent, cleared: cleared.map(({ control }) => control.label) };
}
