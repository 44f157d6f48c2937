// What the accuracy tables share.

import { OutputCache } from "../../www/engine/cache.js";
import { Execution } from "../../www/engine/execution.js";
import { Pool } from "../../www/engine/pool.js";
import { run } from "../../www/node/index.js";
import { platform } from "../../www/node/platform.js";
import { mean } from "../learners/tables.js";

/**
 * @typedef {{ samples?: number, instances?: string, preset?: string, fit?: string, method?: string }} Options
 * @typedef {(options: Options) => AsyncIterable<Record<string, string | number>>} Measure The rows of one table.
 * @typedef {Record<string, any>} Values
 * @typedef {{ estimate: number, ci: [number, number] }} Effect
 */

/** @type {(study: string, values: Values) => Promise<any>} */
export const postcal = (study, values) => run(/** @type {any} */ (study), { workers: 1, ...values });

await platform.load();
const [pool, cache] = [new Pool(platform), new OutputCache()];

/**
 * The same, but keeping recent fits as the page does. Its `data` comes from `userFile`.
 * @type {(study: string, values: Values) => Promise<any>}
 */
export async function reusingFits(study, { data: file, ...values }) {
  const request = { study, values: { workers: 1, ...values }, file, withFigures: false };
  const execution = new Execution(pool, request, { signal: new AbortController().signal, cache });
  await execution.lead();
  await execution.stream();
  return JSON.parse((await execution.summarize()).report);
}

/**
 * @template T, U
 * @param {Iterable<T>} items
 * @param {(item: T) => Promise<U>} work
 */
export async function inTurn(items, work) {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** From 1 to `count`. @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {boolean[]} outcomes */
export const rate = (outcomes) => percent(mean(outcomes.map(Number)));

/** @type {(effect: Effect, truth: number) => boolean} */
export const covers = ({ ci }, truth) => ci[0] <= truth && truth <= ci[1];

/** How estimates did against their true values. @param {[Effect, number][]} pairs */
export function judged(pairs) {
  const errors = pairs.map(([{ estimate }, truth]) => estimate - truth);
  return {
    "mean absolute error": mean(errors.map(Math.abs)).toPrecision(3),
    bias: mean(errors).toFixed(4),
    coverage: rate(pairs.map(([effect, truth]) => covers(effect, truth))),
  };
}
