// From a file's bytes to a table, with both modules as a worker runs them.

import { readFileSync } from "node:fs";
import { encode } from "../www/engine/request.js";
import { serve } from "../www/engine/serve.js";
import { platform } from "../www/node/platform.js";
import { acicFile, convertedFile, numbersFile } from "./files.js";
import { beside } from "./row.js";
import { timed } from "./timing.js";

/** @import { Message } from "../www/engine/types.js" */
/** @import { Row } from "./row.js" */

/** @type {any} */
let lastReply;
const answer = serve((reply) => (lastReply = reply));
/** @type {(method: Message["method"], ...args: unknown[]) => any} */
const call = (method, ...args) => (answer({ method, args }), lastReply.value);

/** @type {(task: string, file: () => string) => Row} */
const reading = (task, file) => ({
  task: `reading ${task}`,
  async measure() {
    const bytes = readFileSync(file());
    call("start", await platform.load());
    call("readers", await platform.loadReaders());
    call("open", bytes.length);
    call("append", bytes);
    let id = 0;
    /** @param {Message["method"]} method @param {string} treatment */
    const ask = (method, treatment) =>
      call(method, encode({ study: "ate", values: { treatment, outcome: "y" }, file: /** @type {any} */ ({ id }) }));
    // A plan reads the whole table before it finds that a column is not there. A new id keeps it from being reused.
    const { ms } = await timed(() => (id++, ask("plan", "no such column")));
    if (!lastReply.refusal?.includes("There is no column")) throw new Error(`Not read: ${JSON.stringify(lastReply)}`);
    const { rows, columns } = ask("preview", "a");
    const first = Number(columns.find((/** @type {any} */ { name }) => name === "y").examples[0]);
    return beside({ ms, answer: { rows, columns: columns.length, first } }, "reading.py", { path: file() }, 1e-12);
  },
});

export const rows = [
  reading("CSV: 1,000,000 × 22", () => numbersFile(1_000_000)),
  reading("CSV: ACIC 4,802 × 60", acicFile),
  reading("CSV: 100,000 × 22", () => numbersFile(100_000)),
  ...["xlsx", "dta", "sav", "zsav", "xpt", "sas7bdat", "rds", "parquet"].map((format) =>
    reading(`${format}: 100,000 × 22`, () => convertedFile(100_000, format)),
  ),
];
