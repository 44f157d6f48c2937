// Official ACIC 2016 instances, from the folder given with --instances.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { userFile } from "../../www/engine/request.js";
import { mean } from "../learners/tables.js";
import { inTurn, judged, postcal, reusingFits } from "./support.js";

/** @import { Effect, Measure, Values } from "./support.js" */

/** @param {Buffer} bytes */
const lines = (bytes) => bytes.toString().trim().split(/\r?\n/);

/** @param {string | undefined} folder */
function readInstances(folder) {
  if (!folder) throw new Error("Give the folder that holds the ACIC instance files, as --instances FOLDER.");
  const files = readdirSync(folder).filter((name) => name.endsWith(".csv") && name !== "x.csv");
  files.sort((left, right) => left.localeCompare(right, "en", { numeric: true }));
  return files.map((name) => {
    const data = readFileSync(join(folder, name));
    const [header, ...rows] = lines(data).map((line) => line.split(","));
    const names = header.map((name) => name.replace(/[".]/g, ""));
    const [z, y0, y1] = ["z", "y0", "y1"].map((name) => rows.map((row) => Number(row[names.indexOf(name)])));
    const observed = ["z,y", ...z.map((arm, row) => `${arm},${(arm ? y1 : y0)[row]}`)];
    return {
      name,
      data,
      file: userFile(data, name),
      observed,
      truth: mean(y1) - mean(y0),
      hasPropensity: names.includes("e"),
    };
  });
}

/** `ate`, given only the covariates, z and y. @type {Measure} */
export async function* instances({ instances: folder, method = "{}" }) {
  const covariates = lines(readFileSync(new URL("../../data/acic/x.csv", import.meta.url)));
  /** @type {[Effect, number][]} */
  const pairs = [];
  for (const { name, observed, truth } of readInstances(folder)) {
    const data = Buffer.from(covariates.map((line, row) => `${line},${observed[row]}`).join("\n"));
    const { calibrated } = await postcal("ate", {
      data,
      treatment: "z",
      outcome: "y",
      covariates: "*",
      ...JSON.parse(method),
    });
    pairs.push([calibrated, truth]);
    yield { instance: name, ...judged(pairs.slice(-1)) };
  }
  yield { instance: "all", ...judged(pairs) };
}

const LEARNERS = ["logistic", "lasso", "ridge", "forest", "boosting"];
const FITS = { "in-sample": { folds: 1 }, "out of fold": {} };

/** @type {(error: number) => string} */
const rounded = (error) => (error < 100 ? error.toPrecision(3) : "over 100");

/** The absolute error with raw scores, and with calibrated ones. @param {Values} values */
async function learnedErrors({ learner, ...values }) {
  const [{ raw, calibrated }] = (await reusingFits("learners", { ...values, learner, learners: learner })).groups;
  return [raw, calibrated].map(({ meanAbsError }) => meanAbsError ?? Infinity);
}

/** @param {string} scores @param {string} fit @param {number[][]} errors Raw and calibrated, in each instance. */
function compared(scores, fit, errors) {
  const [raw, platt] = [0, 1].map((side) => rounded(mean(errors.map((pair) => pair[side]))));
  const helped = errors.filter(([before, after]) => after < before).length;
  return { scores, fit, raw, Platt: platt, helped: `${helped} of ${errors.length}` };
}

/** Platt scaling and Horvitz-Thompson, learner by learner. @type {Measure} */
export async function* paper({ instances: folder, preset = "paper", fit: only }) {
  const all = readInstances(folder);
  if (all.every((instance) => instance.hasPropensity)) {
    const method = { treatment: "z", outcome: "y", score: "e", calibrator: "platt", estimator: "horvitz-thompson" };
    const errors = await inTurn(all, async ({ data, truth }) => {
      const { raw, calibrated } = await postcal("ate", { ...method, data });
      return [raw, calibrated].map(({ estimate }) => Math.abs(estimate - truth));
    });
    yield compared("true", "", errors);
  }
  for (const [fit, values] of Object.entries(FITS).filter(([fit]) => fit === (only ?? fit))) {
    for (const learner of LEARNERS) {
      yield compared(
        learner,
        fit,
        await inTurn(all, ({ file }) => learnedErrors({ data: file, preset, learner, ...values })),
      );
    }
  }
}

/** Each calibrator's median absolute error with Hájek weighting, and how often that error fell. @type {Measure} */
export async function* calibrators({ instances: folder, preset = "quick" }) {
  const [all, names] = [readInstances(folder), ["platt", "platt-logit", "beta", "isotonic", "balance"]];
  const median = (/** @type {number[]} */ errors) => rounded(errors.sort((x, y) => x - y)[errors.length >> 1]);
  for (const [fit, values] of Object.entries(FITS)) {
    for (const learner of LEARNERS) {
      const method = { preset, learner, estimator: "hajek", ...values };
      const results = await inTurn(all, ({ file }) =>
        inTurn(names, (calibrator) => learnedErrors({ ...method, data: file, calibrator })),
      );
      const cell = (/** @type {number} */ at) => {
        const helped = results.filter((pairs) => pairs[at][1] < pairs[at][0]).length;
        return `${median(results.map((pairs) => pairs[at][1]))} (${Math.round((100 * helped) / all.length)}%)`;
      };
      const raw = median(results.map(([[error]]) => error));
      yield { learner, fit, raw, ...Object.fromEntries(names.map((name, at) => [name, cell(at)])) };
    }
  }
}
