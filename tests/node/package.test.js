// The package as its users get it: packed, installed, and used from elsewhere.

import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { scratchFolder } from "./support.js";

const PROGRAM = `import { run, runAndExport } from "postcal";
const { files } = await runAndExport("ate", { learner: "logistic" }, { kinds: ["report"], onProgress() {} });
export const size: number = files[0].bytes.length;
// @ts-expect-error
await run("ate", { data: 7 });
`;
const PAGE = `${PROGRAM}
const lab = document.createElement("postcal-lab");
lab.addEventListener("postcal-error", ({ detail, target }) => console.log(detail.message, target));
document.body.append(lab);
await lab.open(new Blob([files[0].bytes]));
await run("ate", { data: new Blob([]) }, { signal: AbortSignal.timeout(1) });
`;

test("the tarball installs, runs and type-checks", (context) => {
  const [source, folder] = [scratchFolder(context), scratchFolder(context)];
  const shell = (command, cwd = folder) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });
  // npm would build again before packing, under the other tests' feet, so it packs a copy that has no scripts.
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const name of ["www", "build", "dist", "data"])
    cpSync(join(root, name), join(source, name), { recursive: true });
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  shell(`npm pack "${source}"`);
  const [tarball] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  shell(`npm install --offline --no-audit ./${tarball}`);

  for (const path of Object.values(manifest.exports).flatMap((entry) => (entry.default ? Object.values(entry) : entry)))
    assert.ok(existsSync(join(folder, "node_modules/postcal", path)), path);
  const workbook = join(root, "tests/workbooks/clinic.xlsx");
  const command = `npx --no postcal ate --data "${workbook}" --treatment a --outcome y --covariates income --learner logistic`;
  assert.ok(JSON.parse(shell(command)).rows.used > 0);
  const node = (...args) => execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const call =
    'import("postcal").then(({ run }) => run("cate", { replicates: 1 })).then(({ study }) => console.log(study))';
  assert.equal(node("--eval", call), "cate\n");

  for (const [libraries, program] of [
    ["es2022", PROGRAM],
    ["es2022,dom", PAGE],
  ]) {
    writeFileSync(join(folder, "use.ts"), program);
    const options = ["--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "--lib", libraries];
    node(join(root, "node_modules/typescript/bin/tsc"), ...options, "use.ts");
  }
});
