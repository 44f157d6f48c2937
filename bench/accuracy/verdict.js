// How often each verdict is given, on the paper's simple process.

import { samples, simpleProcess } from "./samples.js";
import { inTurn, postcal } from "./support.js";

/** @import { Measure } from "./support.js" */

const VERDICTS = ["helped", "no-difference", "hurt"];
const SCORES = {
  "γ = 2": { score: "over" },
  "γ = 2, `isotonic`": { score: "over", calibrator: "isotonic" },
  "γ = 1/2": { score: "under" },
  True: { score: "true" },
  "Logistic, in-sample": { folds: 1 },
  "Logistic, in-sample, `platt`": { folds: 1, calibrator: "platt" },
  "Logistic, in-sample, `isotonic`": { folds: 1, calibrator: "isotonic" },
  "Logistic, out of fold": {},
};

/** Each cell holds the percentages of `VERDICTS`. @type {Measure} */
export async function* verdict({ samples: count = 200 }) {
  const sizes = [300, 1000, 10_000];
  const tables = sizes.map((rowCount) => ({ rowCount, drawn: [...samples(simpleProcess, rowCount, count)] }));
  for (const [scores, values] of Object.entries(SCORES)) {
    const cells = await inTurn(tables, async ({ rowCount, drawn }) => {
      const reports = await inTurn(drawn, (table) => postcal("ate", { ...table, learner: "logistic", ...values }));
      const counts = VERDICTS.map((verdict) => reports.filter((report) => report.verdict === verdict).length);
      return [`n = ${rowCount}`, counts.map((times) => (100 * times) / count).join(" / ")];
    });
    yield { scores, ...Object.fromEntries(cells) };
  }
}
