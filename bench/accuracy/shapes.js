// Kinds of data on which the default method is judged. Each has a known average effect.

import { expit } from "./samples.js";

/** @import { Process } from "./samples.js" */

/** @typedef {(x: number[]) => number} Confounding */

/** @type {Confounding} */
const linear = (x) => 0.6 * x[0] - 0.4 * x[1] + 0.5 * x[2];
/** No line sees any of its last term. @type {Confounding} */
const stepped = (x) => 0.6 * x[0] - 0.4 * x[1] + 0.5 * Math.sign(Math.abs(x[2]) - 0.6745);
/** @type {Confounding} */
const products = (x) => 0.7 * x[0] * x[1] - 0.5 * x[2] * x[4] + 0.4 * x[5];
/** @type {Confounding} */
const bump = (x) => 4 * Math.exp(-(x[0] ** 2 + x[1] ** 2 + x[2] ** 2) / 3) - 2;
/** @type {Confounding} */
const waves = (x) => Math.sin(2 * x[0]) + Math.cos(x[1] + x[2]) - 0.4;
/** @type {Confounding} */
const kinks = (x) => 0.7 * (Math.abs(x[0] - x[4]) + Math.max(x[1], x[5]) - 1.7);
/** @type {Confounding} */
const diffuse = (x) => x.reduce((sum, value) => sum + value) / Math.sqrt(x.length);

/**
 * An effect of 1. `seen` turns each covariate into what the table shows.
 * @param {Confounding} confounding
 * @returns {Process}
 */
function continuous(confounding, { width = 6, level = 0, strength = 1, seen = (/** @type {number} */ x) => x } = {}) {
  return ({ normals }) => {
    const [noise, ...x] = normals(width + 1);
    const y = confounding(x) + 0.5 * x[3] + noise;
    return { x: x.map(seen), logOdds: level + strength * confounding(x), y: [y, y + 1] };
  };
}

/**
 * Treatment adds 0.1 to each risk.
 * @param {Confounding} confounding
 * @returns {Process}
 */
function binary(confounding) {
  return ({ normals, coin }) => {
    const x = normals(6);
    const risk = 0.8 * expit(confounding(x) + 0.5 * x[3] - 1);
    return { x, logOdds: confounding(x), y: [coin(risk), coin(risk + 0.1)] };
  };
}

/** About two events among the treated, and no effect. @type {Process} */
function rareEvents({ normals, coin }) {
  const x = normals(6);
  const y = coin(expit(0.6 * linear(x) - 4.3));
  return { x, logOdds: linear(x) - 2.3, y: [y, y] };
}

/** An effect of 1, in one of 200 sites that confound it. Each site but the first has a 0/1 column. @type {Process} */
function sites({ normals }) {
  const [noise, place, ...x] = normals(6);
  const site = Math.floor(1e6 * Math.abs(place)) % 200;
  const confounding = linear(x) + Math.sin(site * site);
  const y = 1.5 * confounding + noise;
  const marks = Array.from({ length: 199 }, (_, index) => Number(index + 1 === site));
  return { x: [...x, ...marks], logOdds: confounding, y: [y, y + 1] };
}

/** Log-normal costs with a mean of 1, which treatment doubles. @type {Process} */
function costs({ normals }) {
  const [noise, ...x] = normals(7);
  const y = Math.exp(0.6 * x[0] + 1.2 * noise - 0.9);
  return { x, logOdds: linear(x) - 1, y: [y, 2 * y] };
}

/** @type {Record<string, [Process, rows: number, effect: number]>} */
export const SHAPES = {
  "60 rows, linear": [continuous(linear), 60, 1],
  "300 rows, randomised": [continuous(stepped, { strength: 0 }), 300, 1],
  "300 rows, linear": [continuous(linear), 300, 1],
  "300 rows, stepped": [continuous(stepped), 300, 1],
  "300 rows, stepped, 40 covariates": [continuous(stepped, { width: 40 }), 300, 1],
  "400 rows, 60 weak confounders": [continuous(diffuse, { width: 60 }), 400, 1],
  "500 rows, products": [continuous(products), 500, 1],
  "500 rows, a bump": [continuous(bump), 500, 1],
  "500 rows, waves": [continuous(waves), 500, 1],
  "500 rows, kinks": [continuous(kinks), 500, 1],
  "500 rows, log-normal covariates": [continuous(linear, { seen: Math.exp }), 500, 1],
  "500 rows, poor overlap": [continuous(linear, { strength: 2.5 }), 500, 1],
  "500 rows, skewed costs": [costs, 500, 1],
  "500 rows, 0/1 outcome, stepped": [binary(stepped), 500, 0.1],
  "1,000 rows, 0/1 outcome, products": [binary(products), 1000, 0.1],
  "1,000 rows, 4% treated, stepped": [continuous(stepped, { level: -3.5 }), 1000, 1],
  "1,000 rows, 1.5% events, linear": [rareEvents, 1000, 0],
  "2,000 rows in 200 sites": [sites, 2000, 1],
};
