// A run of the command line: a new process with default workers, from its start to its end.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../scripts/shell.js";
import { leastOf } from "./timing.js";

/**
 * @param {string} path of the table
 * @param {object} values
 * @returns {Promise<{ ms: number, peakBytes: number, report: any }>}
 */
export function command(path, values) {
  const flags = Object.entries({ data: path, ...values }).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const args = ["--import", new URL("usage.js", import.meta.url).href, join(root, "www/cli.js"), "ate", ...flags];
  return leastOf(() => {
    const { output } = spawnSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit", "pipe"] });
    const [report, usage] = [1, 3].map((stream) => JSON.parse(String(output[stream])));
    return { ...usage, report };
  });
}
