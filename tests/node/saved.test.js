// The saved analysis. Files in tests/saved were written by releases: add to them, and never change one.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Refusal, run, runAndExport } from "postcal";
import { root } from "../../scripts/shell.js";
import { assertNear, casePath, postcal, scratchFolder } from "./support.js";

const [STORED, NHEFS] = ["tests/saved/nhefs-version-1.postcal.json", "data/nhefs/nhefs.csv"].map((path) =>
  join(root, path),
);
const [analysis, data] = [STORED, NHEFS].map((path) => readFileSync(path));
const codes = ({ notices }) => notices.map(({ code }) => code);

test("version 1 gives the estimate of Hernán and Robins, program 12.2", async () => {
  const report = await run("ate", { analysis, data });
  assertNear(report.calibrated.estimate, 3.440535, 1e-6, "the estimate");
  assert.ok(!codes(report).includes("different-table"));
});

test("the command line finds the table beside the analysis, and options override it", (context) => {
  const folder = scratchFolder(context);
  const path = join(folder, "analysis.postcal.json");
  copyFileSync(STORED, path);
  assert.match(postcal("ate", "--analysis", path).stderr, /--data.*nhefs\.csv/);
  copyFileSync(NHEFS, join(folder, "nhefs.csv"));
  const { settings } = JSON.parse(postcal("ate", "--analysis", path, "--estimand", "att", "--out", folder).stdout);
  assert.deepEqual([settings.estimand, settings.estimator], ["att", "hajek"]);
  assert.deepEqual(readFileSync(path), analysis);
});

test("a table that differs is said to", async () => {
  const shorter = data.toString().split("\n").slice(0, 900).join("\n");
  assert.ok(codes(await run("ate", { analysis, data: shorter })).includes("different-table"));
});

test("it holds the table's name and hash and none of its cells, and gives the same report in both studies", async () => {
  const data = readFileSync(casePath("clean.csv"));
  const roles = { treatment: "a", outcome: "y", covariates: ["x1", "x2"] };
  for (const study of ["ate", "cate"]) {
    const parameters = { ...roles, data, fileName: "trial.csv", learner: "ridge", seed: "Ada" };
    const { report, files } = await runAndExport(study, parameters, { kinds: ["analysis"] });
    const text = Buffer.from(files[0].bytes).toString();
    assert.deepEqual(JSON.parse(text).table, {
      name: "trial.csv",
      sha256: createHash("sha256").update(data).digest("hex"),
    });
    assert.doesNotMatch(text, /\d\.\d{3}/);
    assert.deepEqual(await run(study, { analysis: text, data }), report);
  }
});

test("a damaged or newer one is refused", async () => {
  const saved = JSON.parse(analysis);
  for (const [text, message] of [
    [analysis.subarray(0, 200), /cut short/],
    ["null", /another kind/],
    [JSON.stringify({ ...saved, version: 2 }), /newer postcal/],
    [JSON.stringify({ ...saved, roles: [] }), /"roles"/],
    [JSON.stringify({ ...saved, roles: { ...saved.roles, covariate: "age" } }), /"covariate"/],
    [JSON.stringify({ ...saved, settings: { ate: { trim: 7 } } }), /"trim"/],
  ]) {
    await assert.rejects(
      run("ate", { analysis: text, data }),
      (error) => error instanceof Refusal && message.test(error.message),
    );
  }
  await assert.rejects(run("ate", { analysis }), /holds no data/);
});
