// The default method beside BART, the causal forest and boosted AIPW: the time for a sample, and the error over several.

import { readFileSync, writeFileSync } from "node:fs";
import { samples } from "./accuracy/samples.js";
import { SHAPES } from "./accuracy/shapes.js";
import { inTurn, postcal } from "./accuracy/support.js";
import { acicFile, file, numbersFile } from "./files.js";
import { mean } from "./learners/tables.js";
import { runPeer, timed } from "./timing.js";

/** @import { Result, Row } from "./row.js" */

const PEERS = { dbarts: "BART with a BART propensity (dbarts, 1,000 draws)", grf: "causal forest (grf)" };
const ROLES = { treatment: "a", outcome: "y", covariates: "*" };
const CURVED = ["products", "a bump", "waves", "kinks"];
const SAMPLES_OF_EACH = 6;

/** Without the columns that hold the true propensity. */
const curvedFiles = () =>
  CURVED.flatMap((name, shape) => {
    const [process, rowCount] = SHAPES[`500 rows, ${name}`];
    const drawn = [...samples(process, rowCount, SAMPLES_OF_EACH * CURVED.length)];
    return drawn.splice(shape * SAMPLES_OF_EACH, SAMPLES_OF_EACH).map(({ data }, index) => {
      const text = String(data).replace(/^([^,\n]*,[^,\n]*)(,[^,\n]*){3}/gm, "$1");
      return file(`curved-${shape}-${index}.csv`, (path) => writeFileSync(path, text));
    });
  });

/** Every file's effect is 1. @param {number[]} estimates */
const error = (estimates) => Math.sqrt(mean(estimates.map((estimate) => (estimate - 1) ** 2))).toFixed(3);

/**
 * The methods differ, so their answers need not agree.
 * @type {(paths: string[], peer: string, peerMs: number, estimates: number[]) => Promise<Result>}
 */
async function besideOurs(paths, peer, peerMs, estimates) {
  const analyse = (/** @type {string} */ path) => postcal("ate", { ...ROLES, data: readFileSync(path) });
  const { ms, answer: reports } = await timed(() => inTurn(paths, analyse));
  const ours = error(reports.map((report) => report.calibrated.estimate));
  const note = `${paths.length > 1 ? "root mean squared error" : "error"} ${ours} against ${error(estimates)}`;
  return { ourMs: ms / paths.length, peer, peerMs, agrees: true, note };
}

/** @type {(name: string, files: () => string[], target: number) => Row[]} */
const against = (name, files, target) =>
  Object.entries(PEERS).map(([peer, label]) => ({
    task: `\`ate\`, defaults, against ${peer}: ${name}`,
    target,
    async measure() {
      const theirs = runPeer("peers/causal.R", { peer, paths: files() });
      return besideOurs(files(), label, theirs.ms, theirs.estimates);
    },
  }));

/** @type {(rowCount: number, noise: number, target: number) => Row} */
const againstBoosting = (rowCount, noise, target) => ({
  task: `\`ate\`, defaults, against boosted AIPW: ${rowCount.toLocaleString("en")} × 20, noise ${noise}`,
  target,
  async measure() {
    const path = numbersFile(rowCount, noise);
    const { peer, ms, answer } = runPeer("peers/boosted.py", { ...ROLES, path });
    return besideOurs([path], peer, ms, [answer.estimate]);
  },
});

export const rows = [
  ...against("ACIC 4,802 × 58, one sample", () => [acicFile()], 10),
  ...against(`${SAMPLES_OF_EACH * CURVED.length} curved samples of 500 × 6`, curvedFiles, 1),
  againstBoosting(2000, 1, 1),
  againstBoosting(2000, 0.05, 1),
  againstBoosting(100_000, 1, 2),
];
