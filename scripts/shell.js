// Running other programs from the project's root.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const onWindows = process.platform === "win32";

/**
 * The full path of the first of these programs on PATH.
 * @param {...string} names
 */
export function find(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, onWindows ? `${name}.exe` : name)))
    .find(existsSync);
}

/**
 * Runs a program in view, and stops the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(program, args, env = {}) {
  // Standard output stays clean, since `npm pack` prints its result there.
  const { status, error } = spawnSync(program, args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    env: { ...process.env, ...env },
  });
  if (status !== 0) stop(`${program} ${args.join(" ")} failed${error ? `: ${error.message}` : "."}`);
}

/**
 * What a program prints, or nothing if it fails or is missing.
 * @param {string} program
 * @param {string[]} args
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  return status === 0 ? stdout.trim() : "";
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(message);
  process.exit(1);
}
