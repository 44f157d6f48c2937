// Times each feature beside its fastest peer, and prints a Markdown table.
//
// Usage: npm run bench -- [PATTERN]

import { cpus, type } from "node:os";
import { run, stop } from "../scripts/shell.js";

const pattern = new RegExp(process.argv[2] ?? "", "i");
run(process.execPath, ["scripts/build.js"]);
// These load the build.
const suites = [
  await import("./studies.js"),
  await import("./survival.js"),
  await import("./rivals.js"),
  await import("./reading.js"),
  await import("./learners/index.js"),
];
const rows = suites.flatMap((suite) => suite.rows).filter(({ task }) => pattern.test(task));
if (rows.length === 0) stop(`No task matches ${pattern}.`);

/** @param {number} value */
const rounded = (value) =>
  Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en", { maximumFractionDigits: 4 });

console.log(`${cpus()[0].model.trim()}, ${type()}, Node ${process.versions.node}. Times are milliseconds of CPU.\n`);
console.log("| task | postcal | peer | its time | ratio | target | check |\n|---|--:|---|--:|--:|--:|---|");
for (const { task, target = 1, measure } of rows) {
  const { ourMs, peer, peerMs, agrees, note } = await measure();
  const goal = peerMs / ourMs < target ? `${target}, **missed**` : target;
  const check = agrees ? note : `**the answers differ**: ${note}`;
  console.log(`| ${[task, rounded(ourMs), peer, rounded(peerMs), rounded(peerMs / ourMs), goal, check].join(" | ")} |`);
  if (!agrees) process.exitCode = 1;
}
