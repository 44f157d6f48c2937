// The benchmark's data: real and simulated covariates, each with a nonlinear treatment and outcome.

import { readFileSync } from "node:fs";

/**
 * @typedef {object} Table
 * @property {number[][]} columns
 * @property {number[]} treatment
 * @property {number[]} outcome
 */

/** Xorshift, so that every run has the same data. @param {number} state */
export function uniforms(state) {
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** @param {() => number} uniform */
export const normal = (uniform) => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

/** @param {number[]} values */
export const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

/** @param {number[]} values */
function standardized(values) {
  const centre = mean(values);
  const sd = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  return values.map((value) => (value - centre) / sd);
}

/**
 * @param {number[][]} columns
 * @param {number[]} drivers The six columns that matter.
 * @returns {Table}
 */
function withTargets(columns, drivers, noise = 1) {
  const uniform = uniforms(2016);
  const [a, b, c, d, e, f] = drivers.map((index) => standardized(columns[index % columns.length]));
  const signal = a.map(
    (_, i) => 0.8 * a[i] - 0.5 * b[i] + 0.5 * c[i] * d[i] + Math.sin(2 * e[i]) + (f[i] > 0.5 ? 0.6 : -0.6),
  );
  return {
    columns,
    treatment: signal.map((logOdds) => Number(uniform() < 1 / (1 + Math.exp(-logOdds)))),
    outcome: signal.map((value) => value + noise * normal(uniform)),
  };
}

/** ACIC 2016's 4,802 rows, with dummies for all but the first level of each category: 79 columns. */
export function acic() {
  const lines = readFileSync(new URL("../../data/acic/x.csv", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const [names, ...rows] = lines.map((line) => JSON.parse(`[${line}]`));
  const columns = names.flatMap((/** @type {string} */ _, /** @type {number} */ index) => {
    const values = rows.map((row) => row[index]);
    if (typeof values[0] === "number") return [values];
    const levels = [...new Set(values)].sort().slice(1);
    return levels.map((level) => values.map((value) => Number(value === level)));
  });
  return withTargets(columns, [0, 8, 9, 22, 50, 78]);
}

/**
 * Normal columns that share a factor, so that each pair has a correlation of 0.2.
 * @param {number} rowCount
 * @param {number} width
 */
export function dense(rowCount, width, noise = 1) {
  const uniform = uniforms(42);
  const factor = Array.from({ length: rowCount }, () => normal(uniform));
  const columns = Array.from({ length: width }, () => factor.map((shared) => 0.5 * shared + normal(uniform)));
  return withTargets(columns, [0, 1, 2, 3, 4, 5], noise);
}
