import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, copyFileSync, mkdirSync, openSync, readFileSync, readdirSync } from "node:fs";
import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { casePath, postcal, scratchFolder } from "./support.js";

/** @type {(args: string[], message: RegExp) => void} */
function assertRefused(args, message) {
  const { status, stdout, stderr } = postcal(...args);
  assert.deepEqual([status, stdout], [2, ""], stderr);
  assert.match(stderr, message);
  assert.equal(stderr.trim().split("\n").length, 1);
}

for (const [command, message] of Object.entries({
  "deformation --gamma 0": /"gamma".* 0\.01 to 10/,
  "deformation --gama 2": /"gama".*"gamma".* 0\.01 to 10/,
  "deformation --n 100.5": /"n".*whole number from 50/,
  "deformation --n": /--n needs a value/,
  "deformation --n 100 --n 200": /twice/,
  "deformation 100": /not "100"/,
  "ate --calibrator plat": /"calibrator".*platt-logit.*"plat"/,
  "ate --estimator matching --estimand ato": /matching.*ato/,
  "ate --estimator stratification --cap 5": /stratification.*cap/,
  "ate --learner forest --folds 1": /logistic/,
  "ate --learner forest --depth 1 --calibrator none --trim 0.45": /"trim".*leaves 0 controls/,
  "ate --covariates agee": /agee/,
  "ate --data absent.csv": /--data.*absent\.csv/,
  eta: /"eta".*ate/,
})) {
  test(`refuses ${command}`, () => assertRefused(command.split(" "), message));
}

test("refuses a file past the size limit", (context) => {
  const path = join(scratchFolder(context), "large.csv");
  writeFileSync(path, "");
  truncateSync(path, 257 << 20);
  assertRefused(["ate", "--data", path], /256 MB/);
});

test("a large file is read in parts, with no row lost or repeated", (context) => {
  const path = join(scratchFolder(context), "long.csv");
  const copies = 100_001;
  writeFileSync(path, `a,y,p\n${"1,12.125,0.5\n0,10.000,0.5\n1,13.125,0.5\n0,11.000,0.5\n".repeat(copies)}`);
  const report = JSON.parse(postcal("ate", ..."--treatment a --outcome y --score p".split(" "), "--data", path).stdout);
  assert.deepEqual([report.rows.used, report.crude], [4 * copies, 2.125]);
});

test("an export never overwrites the data", (context) => {
  const folder = scratchFolder(context);
  const path = join(folder, "rows.csv");
  copyFileSync(casePath("clean.csv"), path);
  assertRefused(
    ["ate", ..."--treatment a --outcome y --score p".split(" "), "--data", path, "--out", folder],
    /overwrite/,
  );
  assert.deepEqual(readFileSync(path), readFileSync(casePath("clean.csv")));
});

test("--help lists the studies, and each study's parameters with their ranges", () => {
  const overview = postcal("--help").stdout;
  for (const study of ["deformation", "learners", "cate", "ate"]) {
    const { status, stdout } = postcal(study, "--help");
    assert.equal(status, 0);
    assert.match(overview, new RegExp(`\\b${study}\\b`));
    assert.match(stdout, /--workers.*from\s+1\s+to\s+64/s);
  }
});

test("a failed write to standard output is a fault", () => {
  const readOnly = openSync(casePath("clean.csv"), "r");
  const { status, stderr } = spawnSync(process.execPath, [join(root, "www/cli.js"), "--help"], {
    stdio: ["ignore", readOnly, "pipe"],
  });
  closeSync(readOnly);
  assert.equal(status, 1);
  assert.match(String(stderr), /^Cannot write to standard output/);
});

test("--out is checked before the fit, and a refusal leaves no folder", (context) => {
  assertRefused(["ate", "--covariates", "agee", "--out", join(casePath("clean.csv"), "results")], /--out/);
  const folder = scratchFolder(context);
  assertRefused(["ate", "--covariates", "agee", "--out", join(folder, "new", "results")], /agee/);
  assert.deepEqual(readdirSync(folder), []);
});

test("--out removes another analysis's exports, but no file that was made or edited by hand", (context) => {
  const folder = scratchFolder(context);
  const save = (...args) => postcal(...args, "--out", folder);
  const listing = () => readdirSync(folder).filter((name) => name !== ".postcal");
  for (const kinds of ["r,python", "report"]) save("ate", "--learner", "logistic", "--exports", kinds);
  assert.deepEqual(listing(), ["estimate.R", "estimate.py", "report.html"]);
  for (const name of ["estimate.py", "rows.csv"]) writeFileSync(join(folder, name), "mine");
  save("deformation", "--n", "500", "--replicates", "1", "--exports", "report");
  assert.deepEqual(listing(), ["estimate.py", "report.html", "rows.csv"]);
});

test("an export that cannot be written replaces nothing", (context) => {
  const folder = scratchFolder(context);
  writeFileSync(join(folder, "report.html"), "good");
  mkdirSync(join(folder, "rows.csv"));
  assertRefused(["ate", "--learner", "logistic", "--out", folder], /rows\.csv/);
  assert.equal(readFileSync(join(folder, "report.html"), "utf8"), "good");
});
