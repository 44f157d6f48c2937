// The default estimate of a difference in risk, beside grf and riskRegression, and at ten times the rows.

import { readFileSync, writeFileSync } from "node:fs";
import { run } from "../www/node/index.js";
import { command } from "./command.js";
import { file } from "./files.js";
import { mean, normal, uniforms } from "./learners/tables.js";
import { runPeer, timed } from "./timing.js";

/** @import { Row } from "./row.js" */

const ROLES = { treatment: "a", outcome: "y", time: "t", horizon: 5, covariates: "*" };
/** A forest takes minutes, so it gets fewer samples. */
const PEERS = [
  { peer: "grf", label: "causal_survival_forest (grf)", samplesOfEach: 3 },
  { peer: "riskRegression", label: "ate with standard errors (riskRegression)", samplesOfEach: 12 },
];

/**
 * What drives treatment, the event and leaving. Cox's model is right for the first, and wrong for the second.
 * @type {Record<string, (x: number[]) => number>}
 */
const SIGNALS = {
  linear: (x) => 0.6 * x[0] - 0.4 * x[1] + 0.3 * x[2] + 0.2 * x[3],
  curved: (x) => 0.5 * x[0] + 0.6 * (Math.abs(x[1]) - 0.8) + 0.3 * x[2] * x[3] + (x[4] > 0.5 ? 0.4 : -0.2),
};
const SHAPES = Object.keys(SIGNALS);

/** @type {(signal: number, arm: number) => number} */
const eventRate = (signal, arm) => 0.1 * Math.exp(signal - 0.5 * arm);
/** @param {() => number} uniform */
const covariates = (uniform) => Array.from({ length: 20 }, () => normal(uniform));

/** @param {string} shape */
function truth(shape) {
  const uniform = uniforms(1);
  const signals = Array.from({ length: 1e6 }, () => SIGNALS[shape](covariates(uniform)));
  const survival = (/** @type {number} */ arm) =>
    mean(signals.map((each) => Math.exp(-ROLES.horizon * eventRate(each, arm))));
  return survival(0) - survival(1);
}

/** @type {(shape: string, rowCount: number, sample: number) => string} */
const cohort = (shape, rowCount, sample) =>
  file(`cohort-${shape}-${rowCount}-${sample}.csv`, (path) => {
    const uniform = uniforms(Math.imul(2 * sample + shape.charCodeAt(0), 0x9e3779b1));
    const lines = Array.from({ length: rowCount }, () => {
      const x = covariates(uniform);
      const signal = SIGNALS[shape](x);
      const arm = Number(uniform() < 1 / (1 + Math.exp(-signal)));
      const [event, leaving] = [eventRate(signal, arm), 0.06 * Math.exp(0.6 * signal)].map(
        (rate) => -Math.log(uniform()) / rate,
      );
      return `${arm},${Number(event < leaving)},${[Math.min(event, leaving), ...x].map((value) => value.toPrecision(5))}\n`;
    });
    writeFileSync(path, `a,y,t,${covariates(uniform).map((_, index) => `x${index + 1}`)}\n${lines.join("")}`);
  });

/** @param {string} path */
const estimate = async (path) =>
  (await run("ate", { ...ROLES, data: readFileSync(path), workers: 1 })).calibrated.estimate;

/** @type {(rival: (typeof PEERS)[number]) => Row} */
const against = ({ peer, label, samplesOfEach }) => ({
  task: `\`ate\`, survival, against ${peer}: 5,000 × 20`,
  target: 2,
  async measure() {
    const paths = Array.from({ length: samplesOfEach }, (_, sample) =>
      SHAPES.map((shape) => cohort(shape, 5000, sample)),
    ).flat();
    const theirs = runPeer("peers/survival.R", { peer, paths, horizon: ROLES.horizon, timedCount: SHAPES.length });
    /** @type {number[][]} */
    const [ours, times] = [[], []];
    for (const path of paths) ours.push(await estimate(path));
    for (const path of paths.slice(0, SHAPES.length)) times.push((await timed(() => estimate(path))).ms);
    const errors = SHAPES.map((shape, place) => {
      const right = truth(shape);
      const error = (/** @type {number[]} */ estimates) =>
        Math.sqrt(
          mean(estimates.filter((_, at) => at % SHAPES.length === place).map((each) => (each - right) ** 2)),
        ).toFixed(4);
      return `${shape} ${error(ours)} against ${error(theirs.estimates)}`;
    });
    const note = `root mean squared error over ${samplesOfEach} samples: ${errors.join(", ")}`;
    return { ourMs: mean(times), peer: label, peerMs: theirs.ms, agrees: true, note };
  },
});

/** @type {Row} */
const growth = {
  task: "`ate`, survival, command line: 50,000 × 20",
  async measure() {
    const [small, large] = [
      await command(cohort("curved", 5000, 0), ROLES),
      await command(cohort("curved", 50_000, 0), ROLES),
    ];
    const note = `${(large.ms / small.ms).toFixed(1)} times the time, and ${(large.peakBytes / small.peakBytes).toFixed(1)} times the memory`;
    return { ourMs: large.ms, peer: "12 times its own on 5,000 rows", peerMs: 12 * small.ms, agrees: true, note };
  },
};

export const rows = [...PEERS.map(against), growth];
