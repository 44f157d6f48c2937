// The exported R and Python scripts recompute each contrast and its interval, without postcal.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runAndExport } from "postcal";
import { ensurePython, ensureR } from "../../scripts/tools.js";
import { AWKWARD } from "./awkward.js";
import { assertNear, casePath, scratchFolder } from "./support.js";

const WEIGHTING = ["horvitz-thompson", "hajek", "aipw"];
const METHODS = [
  ...WEIGHTING.flatMap((estimator) =>
    ["ate", "att", "ato"].flatMap((estimand) =>
      [{}, { cap: 2.5, trim: 0.2 }, { calibrator: "isotonic" }, { calibrator: "balance" }].map((more) => ({
        estimator,
        estimand,
        ...more,
      })),
    ),
  ),
  ...["ate", "att"].flatMap((estimand) => [
    { estimand, estimator: "matching", trim: 0.2 },
    { estimand, estimator: "matching", replacement: false },
    { estimand, estimator: "matching", caliper: 0.05 },
    { estimand, estimator: "stratification", trim: 0.2 },
    { estimand, estimator: "stratification", strata: 40, fixedWidth: true },
    { estimand, intervalFor: "sample" },
  ]),
  { estimator: "hajek", bootstrap: 20 },
  { learner: "auto" },
];

const DESIGNS = {
  "clusters.csv": { cluster: "school" },
  "survey.csv": { cluster: "psu", samplingStrata: "stratum", samplingWeights: "sw", where: "age >= 18" },
  "lost_outcomes.csv": { missingOutcomes: "weight" },
  "three_arms.csv": { arms: ["placebo", "low", "high"] },
  "survival.csv": { time: "months", horizon: 36 },
};
const IN_SAMPLE = { learner: "logistic", folds: 1, calibrator: "none" };
const ROUTES = [
  {},
  IN_SAMPLE,
  { estimator: "hajek" },
  { estimator: "hajek", ...IN_SAMPLE },
  { estimand: "ato" },
  { learner: "auto", repeats: 1 },
];

const design = (file, more) => {
  const roles = { treatment: "a", outcome: "y", covariates: ["x1", "x2"], learner: "ridge", ...DESIGNS[file] };
  return [`${file} ${JSON.stringify(more)}`, { data: readFileSync(casePath(file)), ...roles, ...more }];
};
const ANALYSES = [
  ...METHODS.map((method) => [JSON.stringify(method), { ...AWKWARD, ...method }]),
  ...Object.keys(DESIGNS).flatMap((file) => ROUTES.map((route) => design(file, route))),
  design("one_event.csv", { covariates: [], score: "p", learner: undefined, estimator: "hajek" }),
  design("clusters.csv", { estimator: "matching" }),
  design("survey.csv", { estimator: "stratification" }),
  design("survey.csv", { estimator: "hajek", bootstrap: 20 }),
];

// One interpreter runs the script in every folder, since starting it takes longer than they all do.
const LANGUAGES = {
  r: {
    program: () => ensureR([]),
    args: ["-e", 'for (folder in commandArgs(TRUE)) source(file.path(folder, "estimate.R"), new.env(), chdir = TRUE)'],
  },
  python: {
    program: () => ensurePython(["pandas", "scipy"]),
    args: ["-c", "import os, runpy, sys\nfor folder in sys.argv[1:]: os.chdir(folder); runpy.run_path('estimate.py')"],
  },
};

async function save(folder, parameters, kinds) {
  const { report, files } = await runAndExport("ate", parameters, { kinds });
  mkdirSync(folder, { recursive: true });
  files.forEach(({ name, bytes }) => writeFileSync(join(folder, name), bytes));
  return report;
}

test("the scripts recompute every kind of estimate and interval", async (context) => {
  const parent = scratchFolder(context);
  const folders = ANALYSES.map((_, index) => join(parent, String(index)));
  const reported = [];
  for (const [index, [name, parameters]] of ANALYSES.entries()) {
    const { calibrated } = await save(folders[index], parameters, ["rows", "r", "python"]);
    reported.push(...(calibrated.contrasts ?? [calibrated]).map((effect) => ({ name, ...effect })));
  }
  for (const [kind, { program, args }] of Object.entries(LANGUAGES)) {
    const text = execFileSync(program(), [...args, ...folders], { encoding: "utf8" });
    const printed = [...text.matchAll(/^(\S+)\n {2}95% interval (\S+) to (\S+), standard error (\S+)$/gm)];
    assert.equal(printed.length, reported.length, kind);
    reported.forEach(({ name, estimate, ci, se }, at) =>
      [estimate, ...ci, se].forEach((right, field) =>
        assertNear(Number(printed[at][field + 1]), right, 1e-6, `${kind}, number ${field} of ${name}`),
      ),
    );
  }
});

test("a script stops at the rows of another analysis", async (context) => {
  const folder = scratchFolder(context);
  await save(folder, AWKWARD, ["r", "python"]);
  await save(folder, { ...AWKWARD, estimand: "att" }, ["rows"]);
  for (const { program, args } of Object.values(LANGUAGES)) {
    const { status, stderr } = spawnSync(program(), [...args, folder], { encoding: "utf8" });
    assert.notEqual(status, 0);
    assert.match(stderr, /not from this analysis/);
  }
});
