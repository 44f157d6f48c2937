// The public functions, on any platform.

import { Execution } from "./execution.js";
import { Refusal, describe, snapshot, userFile } from "./request.js";
import { SAVED_NAME, readAnalysis, tableNotices, valuesFor, writeAnalysis } from "./saved.js";

/** @import { Pool } from "./pool.js" */
/** @import { Request } from "./types.js" */
/** @import { ExportOptions, Parameters, Progress, RunOptions } from "../postcal.js" */

/**
 * @param {Request} request
 * @param {unknown} analysis
 */
async function withAnalysis({ study, values, ...request }, analysis) {
  const saved = await readAnalysis(analysis);
  const { name, data } = describe({ study, values: {} });
  if (!data.startsWith("table")) throw new Refusal(`The study "${name}" takes no "analysis".`);
  if (!request.file && (saved.table || data === "table"))
    throw new Refusal(`A saved analysis holds no data. Give "${saved.table?.name ?? "nhefs.csv"}" as "data" too.`);
  return { saved, request: { ...request, study, values: valuesFor(saved, name, values) } };
}

/**
 * @param {Execution} execution
 * @param {Request} request
 * @param {string[]} kinds none for all that the study has
 */
async function exportFiles(execution, { file }, kinds) {
  const { description } = execution;
  const isOfTable = description.data === "tableOrExample" || (description.data === "table" && !!file);
  if (!isOfTable) return execution.export(kinds);
  const others = kinds.filter((kind) => kind !== "analysis");
  const files = others.length > 0 || kinds.length === 0 ? await execution.export(others) : [];
  if (kinds.length > 0 && !kinds.includes("analysis")) return files;
  const table = file ? { name: file.name ?? "table", sha256: await execution.fingerprint() } : null;
  return [...files, { name: SAVED_NAME, bytes: writeAnalysis(table, [description]) }];
}

/** @param {Pool} pool */
export function createApi(pool) {
  /**
   * @param {string} study
   * @param {Parameters | undefined} parameters
   * @param {RunOptions} options
   * @param {string[]} [kinds] the exports, if any are wanted
   */
  async function execute(study, parameters, { signal, onProgress }, kinds) {
    const { data, fileName, analysis, ...given } = parameters ?? {};
    const values = snapshot(given);
    await pool.platform.load();
    const name = fileName ?? (data instanceof File ? data.name : undefined);
    const file = data === undefined || data === null ? undefined : userFile(data, name);
    const withFigures = !!kinds && (kinds.length === 0 || kinds.includes("report") || kinds.includes("figures"));
    const plain = { study, values, file, withFigures };
    const { request, saved } =
      analysis === undefined ? { request: plain, saved: undefined } : await withAnalysis(plain, analysis);
    signal?.throwIfAborted();

    // A signal of its own also stops the remaining jobs when one is refused.
    const own = new AbortController();
    const forward = () => own.abort(signal?.reason);
    signal?.addEventListener("abort", forward);
    // It is called from a worker's message, where nothing else would catch its error.
    const hear = async (/** @type {Progress} */ progress) => {
      try {
        await onProgress?.(progress);
      } catch (error) {
        own.abort(error);
      }
    };
    try {
      const execution = new Execution(pool, request, { signal: own.signal, onProgress: hear });
      const streams = await execution.lead();
      // A sample that is going to be refused is refused before any resampling.
      if (streams && file) await execution.summarize();
      await execution.stream();
      const report = JSON.parse((await execution.summarize()).report);
      if (saved && file) report.notices.unshift(...tableNotices(saved.table, await execution.fingerprint()));
      return { report, files: kinds ? await exportFiles(execution, request, kinds) : [] };
    } finally {
      signal?.removeEventListener("abort", forward);
      own.abort();
    }
  }

  return {
    /**
     * @param {string} study
     * @param {Parameters} [parameters]
     * @param {RunOptions} [options]
     */
    run: async (study, parameters, options = {}) => (await execute(study, parameters, options)).report,

    /**
     * @param {string} study
     * @param {Parameters} [parameters]
     * @param {ExportOptions} [options]
     */
    runAndExport: async (study, parameters, { kinds = [], ...options } = {}) =>
      execute(study, parameters, options, [...kinds]),
  };
}
