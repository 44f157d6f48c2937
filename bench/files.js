// The benchmark's input files. Each has the treatment `a` and the outcome `y`, and is written on first use.

import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/shell.js";
import { acic, dense } from "./learners/tables.js";
import { scratch } from "./scratch.js";
import { runPeer } from "./timing.js";

const ROWS_PER_WRITE = 50_000;

export const NHEFS = join(root, "data/nhefs/nhefs.csv");

/** @param {string} name @param {(path: string) => void} write */
export function file(name, write) {
  const [path, draft] = [name, `draft-${name}`].map((each) => join(scratch, each));
  if (!existsSync(path)) {
    rmSync(draft, { force: true });
    write(draft);
    renameSync(draft, path);
  }
  return path;
}

/** Twenty covariates and an outcome, each with six significant digits. The effect is 1. @param {number} rowCount */
export const numbersFile = (rowCount, noise = 1) =>
  file(`numbers-${rowCount}-${noise}.csv`, (path) => {
    const { columns, treatment, outcome } = dense(rowCount, 20, noise);
    const numbers = [outcome.map((y, row) => y + treatment[row]), ...columns];
    const line = (/** @type {number} */ row) =>
      `${treatment[row]},${numbers.map((column) => column[row].toPrecision(6))}\n`;
    writeFileSync(path, `a,y,${columns.map((_, index) => `x${index + 1}`)}\n`);
    for (let first = 0; first < rowCount; first += ROWS_PER_WRITE) {
      const length = Math.min(ROWS_PER_WRITE, rowCount - first);
      appendFileSync(path, Array.from({ length }, (_, index) => line(first + index)).join(""));
    }
  });

/** The same in another format. @param {number} rowCount @param {string} extension */
export function convertedFile(rowCount, extension) {
  const script = ["rds", "sas7bdat"].includes(extension) ? "peers/convert.R" : "peers/convert.py";
  return file(`numbers-${rowCount}.${extension}`, (path) => runPeer(script, { from: numbersFile(rowCount), to: path }));
}

/** ACIC's 58 real covariates, three of them text. The effect is 1. */
export const acicFile = () =>
  file("acic.csv", (path) => {
    const { treatment, outcome } = acic();
    const [names, ...lines] = readFileSync(join(root, "data/acic/x.csv"), "utf8").trim().split("\n");
    const rows = lines.map((line, row) => `${treatment[row]},${outcome[row] + treatment[row]},${line}\n`);
    writeFileSync(path, `a,y,${names}\n${rows.join("")}`);
  });
