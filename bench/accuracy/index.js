// Prints the tables of docs/accuracy.md and docs/reproduction.md. Run `npm run build` first.
//
// Usage: node bench/accuracy/index.js [NAME...] [--samples COUNT] [--instances FOLDER] [--preset quick|paper]
//        [--fit in-sample] [--method JSON]

import { parseArgs } from "node:util";
import { acic, seeds, shapes, simple } from "./defaults.js";
import { effects, learned, subgroups } from "./effects.js";
import { calibrators, instances, paper } from "./instances.js";
import { intervals } from "./intervals.js";
import { verdict } from "./verdict.js";

/** @import { Measure } from "./support.js" */

/** @type {Record<string, Measure>} */
const SIMULATED = { simple, acic, shapes, seeds, intervals, verdict, effects, subgroups, learned };
/** @type {Record<string, Measure>} */
const MEASURES = { ...SIMULATED, instances, paper, calibrators };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    samples: { type: "string" },
    instances: { type: "string" },
    preset: { type: "string" },
    fit: { type: "string" },
    method: { type: "string" },
  },
});
const names = positionals.length ? positionals : Object.keys(values.instances ? MEASURES : SIMULATED);
const unknown = names.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) throw new Error(`There is no table "${unknown}". Choose from ${Object.keys(MEASURES).join(", ")}.`);

const printRow = (/** @type {unknown[]} */ cells) => console.log(`| ${cells.join(" | ")} |`);

for (const name of names) {
  console.log(`\n## ${name}\n`);
  let hasHeader = false;
  for await (const row of MEASURES[name]({ ...values, samples: values.samples ? Number(values.samples) : undefined })) {
    if (!hasHeader) [Object.keys(row), Object.keys(row).map(() => "---")].forEach(printRow);
    hasHeader = true;
    printRow(Object.values(row));
  }
}
