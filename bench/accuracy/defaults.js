// The default method of `ate`.

import { Refusal } from "../../www/node/index.js";
import { samples } from "./samples.js";
import { SHAPES } from "./shapes.js";
import { inTurn, judged, postcal, upTo } from "./support.js";

/** @import { Effect, Measure, Values } from "./support.js" */

const DEFAULT_METHOD = { learner: "auto", learners: "auto", calibrator: "platt-logit", estimator: "aipw" };
const TEXTBOOK = { learner: "logistic", folds: 1, estimator: "hajek" };

/** @param {Values} design @param {number} count */
async function onGenerator(design, count) {
  const pairs = await inTurn(upTo(count), async (seed) => {
    const { sample } = await postcal("learners", { ...DEFAULT_METHOD, ...design, replicates: 1, seed });
    return /** @type {[Effect, number]} */ ([sample.calibrated, sample.trueEffect]);
  });
  return { samples: count, ...judged(pairs) };
}

/** @type {Measure} */
export async function* simple({ samples: count = 500 }) {
  yield onGenerator({ process: "simple", n: 2000 }, count);
}

/** @type {Measure} */
export async function* acic({ samples: count = 100 }) {
  yield onGenerator({ process: "acic" }, count);
}

/** @type {Measure} */
export async function* seeds({ samples: count = 10 }) {
  const estimates = await inTurn(upTo(count), async (seed) => (await postcal("ate", { seed })).calibrated.estimate);
  const [least, greatest] = [Math.min(...estimates), Math.max(...estimates)];
  yield { seeds: count, least: least.toFixed(3), greatest: greatest.toFixed(3), range: (greatest - least).toFixed(3) };
}

/** @type {Measure} */
export async function* shapes({ samples: count = 200 }) {
  for (const [sample, [process, rowCount, effect]] of Object.entries(SHAPES)) {
    for (const [method, values] of Object.entries({ default: {}, textbook: TEXTBOOK })) {
      const attempts = await inTurn(samples(process, rowCount, count), (table) =>
        postcal("ate", { ...table, ...values }).catch((error) =>
          error instanceof Refusal ? [] : Promise.reject(error),
        ),
      );
      const reports = attempts.flat();
      const refused = count - reports.length;
      yield { sample, method, ...judged(reports.map((report) => [report.calibrated, effect])), refused };
    }
  }
}
