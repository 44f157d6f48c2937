// Whole studies against results from Python.

import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "postcal";
import { assertNear } from "./support.js";

// From statsmodels 0.15. The second model is that of Hernán and Robins, What If, chapter 12.
const NHEFS = [
  // squares, Hájek, its SE, Horvitz-Thompson, att, ato, after platt, after isotonic, ICI
  ["", 3.338698, 0.495744, 3.31659, 3.323924, 3.404445, 3.356738, 3.409589, 0.00998],
  ["age,smokeintensity,smokeyrs,wt71", 3.440535, 0.487073, 3.424012, 3.336258, 3.461149, 3.450929, 3.330268, 0.01221],
];

for (const [squares, hajek, se, horvitzThompson, att, ato, platt, isotonic, ici] of NHEFS) {
  test(`NHEFS ${squares ? "with" : "without"} squares`, async () => {
    const model = { squares, learner: "logistic", folds: 1, estimator: "hajek" };
    const { rows, crude, raw } = await run("ate", model);
    assert.deepEqual([rows.read, rows.used, rows.treated], [1629, 1566, 403]);
    assertNear(crude, 2.5406, 1e-4, "the crude difference");
    assertNear(raw.se, se, 1e-6, "the standard error");
    assertNear(raw.ici, ici, 1e-4, "ICI");
    for (const [options, right] of [
      [{ calibrator: "platt-logit" }, hajek],
      [{ estimator: "horvitz-thompson" }, horvitzThompson],
      [{ estimand: "att" }, att],
      [{ estimand: "ato" }, ato],
      [{ calibrator: "platt" }, platt],
      [{ calibrator: "isotonic" }, isotonic],
    ]) {
      const { calibrated } = await run("ate", { ...model, ...options });
      assertNear(calibrated.estimate, right, 1e-6, JSON.stringify(options));
    }
  });
}

// Mean absolute errors over 200 other replicates, from numpy and scikit-learn.
const GAMMAS = [1 / 8, 1 / 4, 1 / 2, 3 / 4, 1, 1.5, 2, 3];
const RAW = [1.499, 1.203, 0.716, 0.349, 0.234, 0.8, 2.2];
const CALIBRATED = { platt: [0.22, 0.22, 0.22, 0.22, 0.22, 0.22, 0.23, 0.26], "platt-logit": GAMMAS.map(() => 0.22) };

for (const [calibrator, errors] of Object.entries(CALIBRATED)) {
  test(`the errors of deformed scores, with ${calibrator}`, async () => {
    const { groups, failed } = await run("deformation", { calibrator, gammas: GAMMAS, replicates: 200 });
    const check = ({ meanAbsError, meanAbsErrorSe }, right, what) =>
      assertNear(meanAbsError, right, 3 * Math.SQRT2 * meanAbsErrorSe, what);
    assert.equal(failed, 0);
    RAW.forEach((right, at) => check(groups[at].raw, right, `the raw error at ${GAMMAS[at]}`));
    errors.forEach((right, at) => check(groups[at].calibrated, right, `the calibrated error at ${GAMMAS[at]}`));
    assert.ok(groups.at(-1).raw.meanAbsError > 10);
  });
}
