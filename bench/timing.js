// Both sides are timed alike: in CPU time, of which the least of several runs counts.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../scripts/shell.js";
import { ensurePython, ensureR } from "../scripts/tools.js";

/** After `least` runs, they go on until they have taken this long or there have been `most`. */
export const REPEATS = { least: 2, most: 50, seconds: 1 };

const PYTHON_PACKAGES =
  "lightgbm matplotlib openpyxl pandas pyarrow pyreadr pyreadstat python-calamine scikit-learn statsmodels";

/** @type {{ python?: string, rscript?: string }} */
const installed = {};

/**
 * @template T
 * @param {() => T | Promise<T>} work
 * @returns {Promise<{ ms: number, answer: T }>} The time is that of all this process's threads.
 */
export function timed(work, repeats = REPEATS) {
  return leastOf(async () => {
    const start = process.cpuUsage();
    const answer = await work();
    const { user, system } = process.cpuUsage(start);
    return { ms: (user + system) / 1000, answer };
  }, repeats);
}

/**
 * @template {{ ms: number }} T
 * @param {() => T | Promise<T>} measure
 */
export async function leastOf(measure, { least, most, seconds } = REPEATS) {
  // A first run is slow while V8 compiles, and would use up the time.
  let [best, spent] = [await measure(), 0];
  for (let run = 1; run < least || (run < most && spent < 1000 * seconds); run++) {
    const latest = await measure();
    [best, spent] = [latest.ms < best.ms ? latest : best, spent + latest.ms];
  }
  return best;
}

/**
 * Runs a Python or R script on one thread, and reads the JSON that it prints.
 * @param {string} script from bench/
 * @param {object} options
 */
export function runPeer(script, options) {
  const program = script.endsWith(".R")
    ? (installed.rscript ??= ensureR(["dbarts", "glmnet", "grf", "haven", "jsonlite", "ranger", "riskRegression"]))
    : (installed.python ??= ensurePython(PYTHON_PACKAGES.split(" ")));
  // OpenBLAS is left to pick the best kernels for the processor.
  const { OPENBLAS_CORETYPE: _core, OPENBLAS_L2_SIZE: _cache, ...inherited } = process.env;
  const env = { ...inherited, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", PYTHONPATH: join(root, "bench/peers") };
  const args = [join(root, "bench", script), JSON.stringify({ repeats: REPEATS, ...options })];
  return JSON.parse(
    execFileSync(program, args, { env, encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] }),
  );
}
