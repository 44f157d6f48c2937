// The learners against native libraries.
//
// A time is averaged over the folds. It covers binning or standardising, and the fit. Our trees also predict the
// held-out rows in that time. A peer starts from a matrix of the training rows, in memory.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../scratch.js";
import { REPEATS, runPeer, timed } from "../timing.js";
import { steps } from "../wasm/index.js";
import { acic, dense, mean } from "./tables.js";

/** @import { Result, Row } from "../row.js" */

/** Fold k holds out the rows whose number leaves the remainder k. */
const STRIDE = 5;
/** The convergence threshold at which coefficients are compared, and how near they must then be. */
const TIGHT = 1e-16;
const COEFFICIENT_GAP = 1e-4;
/** Our held-out loss may exceed the peer's by this share. */
const EXCESS_LOSS = 0.01;

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {"boosting" | "forest" | "lasso" | "ridge" | "logistic"} learner
 * @property {boolean} binary
 * @property {number} [trees]
 * @property {number} [depth]
 * @property {number} [minLeaf]
 */

/**
 * @typedef {object} PeerResult
 * @property {string} peer
 * @property {number} fold
 * @property {number} ms
 * @property {number} loss The mean squared error on the held-out rows.
 * @property {number} [steps] How many penalties glmnet fitted before it stopped.
 * @property {number[]} [tight] Its coefficients at each of them, at the tight threshold.
 */

/** @type {Record<Job["learner"], string[]>} */
const PEERS = {
  boosting: ["peers.py"],
  forest: ["peers.py", "peers.R"],
  lasso: ["peers.R"],
  ridge: ["peers.R"],
  logistic: ["peers.py"],
};

/** @type {Job} */
const LOGISTIC = { name: "logistic regression", learner: "logistic", binary: true };
/** @type {Job} */
const DEEP_BOOSTING = {
  name: "boosting, 100 trees of depth 6",
  learner: "boosting",
  binary: true,
  trees: 100,
  depth: 6,
};
/** @type {Job[]} */
const PATHS = [
  { name: "lasso path", learner: "lasso", binary: true },
  { name: "ridge path", learner: "ridge", binary: true },
];

/** @param {number} trees in a forest @returns {Job[]} */
const tunedJobs = (trees) => [
  { name: "boosting, 250 trees of depth 3", learner: "boosting", binary: true, trees: 250, depth: 3 },
  DEEP_BOOSTING,
  { name: "boosting, 250 trees of depth 3, continuous", learner: "boosting", binary: false, trees: 250, depth: 3 },
  { name: `forest, ${trees} trees`, learner: "forest", binary: true, trees, minLeaf: 1 },
  { name: `forest, ${trees / 2} trees, continuous`, learner: "forest", binary: false, trees: trees / 2, minLeaf: 5 },
  ...PATHS,
];

const SUITES = [
  { name: "ACIC 4,802 × 79", make: acic, folds: STRIDE, jobs: tunedJobs(100), target: 2 },
  { name: "50,000 × 20", make: () => dense(50_000, 20), folds: 1, jobs: tunedJobs(40), target: 2 },
  { name: "1,000,000 × 20", make: () => dense(1_000_000, 20), folds: 1, jobs: [DEEP_BOOSTING, LOGISTIC] },
];

/** @param {any} fold @param {Job} job @param {PeerResult} peer @returns {Float64Array | undefined} */
function fitOurs(fold, job, peer) {
  if (job.learner === "boosting") return fold.boosting(job.trees, job.depth);
  if (job.learner === "forest") return fold.forest(job.trees, job.minLeaf);
  return job.learner === "logistic" ? fold.logistic() : fold.path(job.learner === "lasso", peer.steps);
}

/** @param {any} fold @param {Job} job @param {PeerResult} peer */
function coefficientGap(fold, job, { steps: penalties, tight }) {
  if (!tight) return undefined;
  fold.path(job.learner === "lasso", penalties, TIGHT);
  const ours = fold.coefficients();
  return tight.reduce((most, value, index) => Math.max(most, Math.abs(value - ours[index])), 0);
}

/** @param {{ ms: number }[]} runs */
const meanMs = (runs) => mean(runs.map(({ ms }) => ms));

/**
 * The fastest peer's result on each fold.
 * @param {Job} job
 * @param {object} plan
 */
function fastestPeer(job, plan) {
  /** @type {PeerResult[]} */
  const results = PEERS[job.learner].flatMap((script) => runPeer(`learners/${script}`, { ...plan, job }));
  const byPeer = results.map(({ peer: name }) => results.filter(({ peer }) => peer === name));
  return byPeer.sort((left, right) => meanMs(left) - meanMs(right))[0];
}

/** @param {(typeof SUITES)[number]} suite @param {Job} job @returns {Promise<Result>} */
async function compare({ make, folds }, job) {
  const { columns, treatment, outcome } = make();
  const [rows, target, path] = [treatment.length, job.binary ? treatment : outcome, join(scratch, "table.f64")];
  const table = new Float64Array(rows * (columns.length + 2));
  [treatment, outcome, ...columns].forEach((column, index) => table.set(column, index * rows));
  writeFileSync(path, table);
  const repeats = { ...REPEATS, seconds: REPEATS.seconds / folds };
  const peers = fastestPeer(job, { path, rows, folds, stride: STRIDE, tight: TIGHT, repeats });

  const ours = [];
  for (const peer of peers) {
    const heldOut = Uint8Array.from(target, (_, row) => Number(row % STRIDE === peer.fold));
    const fold = new (steps().Fold)(table.subarray(2 * rows), Float64Array.from(target), job.binary, heldOut);
    const { ms, answer: predictions = fold.predictions() } = await timed(() => fitOurs(fold, job, peer), repeats);
    const lossOf = (/** @type {Float64Array} */ fitted) =>
      mean(target.filter((_, row) => heldOut[row]).map((y, at) => (y - fitted[at]) ** 2));
    const gap = coefficientGap(fold, job, peer);
    // Where glmnet's default stops short of the solution, that can lower its held-out loss by luck.
    const allowed = gap === undefined ? peer.loss : Math.max(peer.loss, lossOf(fold.predictions()));
    ours.push({ ms, loss: lossOf(predictions), allowed, gap });
    fold.free();
  }
  const [[ourLoss, peerLoss], { gap }] = [[ours, peers].map((runs) => mean(runs.map(({ loss }) => loss))), ours[0]];
  const losses = `held-out loss ${ourLoss.toPrecision(4)} against ${peerLoss.toPrecision(4)}`;
  return {
    ourMs: meanMs(ours),
    peer: peers[0].peer,
    peerMs: meanMs(peers),
    agrees: ourLoss <= mean(ours.map(({ allowed }) => allowed)) * (1 + EXCESS_LOSS) && (gap ?? 0) <= COEFFICIENT_GAP,
    note: gap === undefined ? losses : `${losses}; coefficients within ${gap.toExponential(0)}`,
  };
}

/** @type {Row[]} */
export const rows = SUITES.flatMap((suite) =>
  suite.jobs.map((job) => ({
    task: `${job.name}: ${suite.name}`,
    target: job === LOGISTIC ? 1 : suite.target,
    measure: () => compare(suite, job),
  })),
);
