// Whole studies, through the API on one worker and through the command line.

import { readFileSync } from "node:fs";
import { run, runAndExport } from "../www/node/index.js";
import { command } from "./command.js";
import { NHEFS, acicFile, numbersFile } from "./files.js";
import { mean } from "./learners/tables.js";
import { beside } from "./row.js";
import { runPeer, timed } from "./timing.js";

/** @import { Answer, Row } from "./row.js" */

/** @typedef {() => { path: string, treatment: string, outcome: string, covariates: string, categorical?: string }} Source */

const ROLES = { treatment: "a", outcome: "y", covariates: "*" };
const TEXTBOOK = { learner: "logistic", folds: 1, estimator: "hajek" };
/** Of quitting smoking in NHEFS, from Hernán and Robins, *What If*, chapter 12. */
const TEXTBOOK_EFFECT = 3.44;

/** @type {Source} */
const nhefs = () => ({
  ...ROLES,
  path: NHEFS,
  treatment: "qsmk",
  outcome: "wt82_71",
  categorical: "education,exercise,active",
});
/** @type {Source} */
const acic = () => ({ ...ROLES, path: acicFile() });
/** @type {(rowCount: number) => Source} */
const numbers = (rowCount) => () => ({ ...ROLES, path: numbersFile(rowCount) });

/** @param {any} report @returns {Answer} */
const answerOf = ({ raw, calibrated }) => ({
  estimate: calibrated.estimate,
  se: raw.se,
  ici: calibrated.ici,
  maxSmd: calibrated.maxSmd,
});

/**
 * From a file's bytes to the report.
 * @param {"ate" | "cate"} study
 * @param {Source} source
 * @param {object} values
 * @param {"rows" | "report"} [kind] of export
 * @returns {Promise<{ ms: number, answer: any }>}
 */
function analyse(study, source, values, kind) {
  const { path, ...roles } = source();
  const parameters = { ...roles, ...values, data: readFileSync(path), workers: 1 };
  return timed(async () =>
    kind ? (await runAndExport(study, parameters, { kinds: [kind] })).report : run(study, parameters),
  );
}

/**
 * @param {Source} source
 * @param {object} values
 * @param {"rows" | "report"} [kind]
 */
async function analyseAte(source, values, kind) {
  const { ms, answer } = await analyse("ate", source, values, kind);
  return { ms, answer: answerOf(answer) };
}

/**
 * @param {Source} source
 * @param {object} values
 */
async function analyseByCommand(source, values) {
  const { path, ...roles } = source();
  const { ms, report, peakBytes } = await command(path, { ...roles, ...values });
  return { ms, answer: answerOf(report), note: `peak memory ${Math.round(peakBytes / 1e6)} MB` };
}

/** @type {Row} */
const deformation = {
  task: "`deformation`, a replicate and γ: n = 10,000",
  target: 15,
  async measure() {
    const { ms, answer: report } = await timed(() => run("deformation", { replicates: 30, workers: 1 }));
    /** @type {{ gamma: number, raw: Answer, calibrated: Answer }[]} */
    const groups = report.groups;
    const gammas = groups.map(({ gamma }) => gamma);
    const answer = {
      ici: mean(groups.map(({ raw }) => raw.ici)),
      brier: mean(groups.map(({ calibrated }) => calibrated.brier)),
      maxSmd: mean(groups.map(({ calibrated }) => calibrated.maxSmd)),
    };
    const ours = { ms: ms / report.replicates / gammas.length, answer };
    return beside(ours, "deformation.py", { n: 10_000, replicates: 6, gammas }, 0.015);
  },
};

/** @type {(n: number, replicates: number) => Row} */
const effectSimulation = (n, replicates) => ({
  task: `\`cate\`, a replicate: n = ${n.toLocaleString("en")}`,
  target: 15,
  async measure() {
    const { ms, answer: report } = await timed(() => run("cate", { n, replicates, workers: 1 }));
    return beside(
      { ms: ms / replicates, answer: { ...report.mse } },
      "cate.py",
      { n, replicates: replicates / 4 },
      1 / n,
    );
  },
});

/** @type {(task: string, source: Source, values: object, tolerance: number, kind?: "rows" | "report") => Row} */
const logistic = (task, source, values, tolerance, kind) => ({
  task,
  measure: async () =>
    beside(await analyseAte(source, values, kind), "weighting.py", { ...source(), ...values, kind }, tolerance),
});

/** @type {(task: string, source: Source, values: object, tolerance: number) => Row} */
const commandLine = (task, source, values, tolerance) => ({
  task: `command line, ${task}`,
  measure: async () =>
    beside(await analyseByCommand(source, values), "weighting.py", { ...source(), ...values }, tolerance),
});

/** @type {Row} */
const million = {
  task: "`ate`, in-sample logistic, Hájek: 1,000,000 × 20",
  target: 2,
  async measure() {
    const [small, large] = [await analyseAte(numbers(100_000), TEXTBOOK), await analyseAte(numbers(1e6), TEXTBOOK)];
    const note = `${(large.ms / small.ms).toFixed(1)} times the time of 100,000 rows`;
    return beside({ ...large, note }, "weighting.py", { ...numbers(1e6)(), ...TEXTBOOK }, 1e-3);
  },
};

/**
 * The peer makes as many folds and repeats as `auto` does. The methods differ, so each is set beside a known effect,
 * and ours may be no further from it than the peer's by more than a standard error.
 * @type {(study: "ate" | "cate", name: string, source: Source, rounds: number, effect?: number) => Row}
 */
const auto = (study, name, source, rounds, effect = 1) => ({
  task: `\`${study}\`, defaults: ${name}`,
  async measure() {
    const { ms: ourMs, answer: report } = await analyse(study, source, {});
    const { peer, ms: peerMs, answer } = runPeer("peers/robust.py", { ...source(), study, folds: 5, rounds });
    const { estimate, ci } = report.calibrated ?? report.average;
    const agrees = Math.abs(estimate - effect) <= Math.abs(answer.estimate - effect) + (ci[1] - ci[0]) / 4;
    const note = `estimate ${estimate.toFixed(2)} against ${answer.estimate.toFixed(2)}, for an effect of ${effect}`;
    return { ourMs, peer, peerMs, agrees, note };
  },
});

/** @type {Row[]} */
export const rows = [
  deformation,
  effectSimulation(2000, 1000),
  effectSimulation(20_000, 200),
  million,
  {
    ...logistic(
      "`ate`, cross-fitted logistic, AIPW: 1,000,000 × 20",
      numbers(1e6),
      { learner: "logistic", folds: 2, estimator: "aipw" },
      3e-3,
    ),
    target: 2,
  },
  { ...commandLine("in-sample logistic, Hájek: 1,000,000 × 20", numbers(1e6), TEXTBOOK, 1e-3), target: 2 },
  auto("ate", "NHEFS", nhefs, 2, TEXTBOOK_EFFECT),
  auto("ate", "ACIC 4,802 × 58", acic, 2),
  auto("cate", "ACIC 4,802 × 58", acic, 2),
  logistic("bootstrap, 200 resamples: NHEFS", nhefs, { ...TEXTBOOK, bootstrap: 200 }, 0.1),
  logistic("`ate` with the export of rows: 100,000 × 20", numbers(100_000), TEXTBOOK, 1e-3, "rows"),
  logistic("`ate` with the HTML report: NHEFS", nhefs, TEXTBOOK, 1e-3, "report"),
];
