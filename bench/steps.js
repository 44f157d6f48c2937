// Reading, from bytes that are in memory already.

import { readFileSync } from "node:fs";
import { acicFile, numbersFile, workbookFile } from "./files.js";
import { beside } from "./row.js";
import { timed } from "./timing.js";
import { steps } from "./wasm/index.js";

/** @import { Row } from "./row.js" */

/** @type {(task: string, file: () => string) => Row} */
const reading = (task, file) => ({
  task: `reading ${task}`,
  async measure() {
    const [bytes, { read }] = [readFileSync(file()), steps()];
    return beside(await timed(() => ({ mean: read(bytes, "y") })), "reading.py", { path: file() }, 1e-10);
  },
});

export const rows = [
  reading("CSV: 1,000,000 × 22", () => numbersFile(1_000_000)),
  reading("CSV: ACIC 4,802 × 60", acicFile),
  reading("xlsx: 10,000 × 22", () => workbookFile(10_000)),
];
