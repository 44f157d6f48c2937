// What a file holds, as a worker reads it.

import { pool } from "../../browser/platform.js";
import { Execution } from "../../engine/execution.js";
import { Refusal } from "../../engine/request.js";

/** @import { Options } from "../../engine/execution.js" */
/** @import { Description, Preview, Request } from "../../engine/types.js" */
/** @typedef {{ sheets: string[], preview?: Preview, refusal?: Refusal }} Contents */

const EXAMPLE = {};
/** @type {WeakMap<object, Map<string, Contents>>} by file, and then by how it is read */
const known = new WeakMap();

/**
 * The part of a request that decides what is read.
 * @param {{ request: Request, description: Description }} state
 * @returns {Request}
 */
export function readingOf({ request: { study, file }, description }) {
  const options = description.controls.filter(({ topic, text }) => topic === "reading" && text);
  return { study, file, values: Object.fromEntries(options.map(({ name, value }) => [name, value])) };
}

/** Nothing if it has yet to be read. @param {Request} reading */
export const knownContents = ({ file, values }) => known.get(file ?? EXAMPLE)?.get(JSON.stringify(values));

/**
 * @param {Request} reading
 * @param {Options} options
 * @returns {Promise<Contents>}
 */
export async function readContents(reading, options) {
  const execution = new Execution(pool, reading, options);
  const contents =
    knownContents(reading) ??
    (await execution.preview().then(
      (preview) => ({ sheets: preview.sheets, preview }),
      async (refusal) => {
        if (!(refusal instanceof Refusal)) throw refusal;
        return { sheets: await execution.sheets(), refusal };
      },
    ));
  const owner = reading.file ?? EXAMPLE;
  known.set(owner, new Map(known.get(owner)).set(JSON.stringify(reading.values), contents));
  return contents;
}
