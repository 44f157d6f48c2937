// Each entry of the lists in tests/cases, through the command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertNear, casePath, postcal } from "./support.js";

const entries = (name) => JSON.parse(readFileSync(casePath(name), "utf8"));

function assertRight(found, right, within, path) {
  if (Array.isArray(right)) assertNear(found, (right[0] + right[1]) / 2, (right[1] - right[0]) / 2, path);
  else if (typeof right === "number") assertNear(found, right, within, path);
  else if (right?.not) assert.ok(found !== undefined && found !== right.not, `${path} is ${found}`);
  else assert.equal(found, right, path);
}

for (const entry of ["cases.json", "designs.json", "files.json"].flatMap(entries)) {
  test(`${entry.name}: ${entry.about}`, () => {
    const args = Array.isArray(entry.args) ? entry.args : entry.args.split(" ");
    const { status, stdout, stderr } = postcal(...args, "--data", casePath(entry.file));
    // An entry with both a refusal and values allows either.
    const isRefused = entry.refuse && (status !== 0 || !entry.values);
    assert.equal(status, isRefused ? 2 : 0, stderr);
    if (isRefused) return assert.match(stderr, new RegExp(entry.refuse, "is"));

    const report = JSON.parse(stdout);
    for (const [path, right] of Object.entries(entry.values ?? {})) {
      const found = path.split(".").reduce((value, key) => value[key], report);
      assertRight(found, right, entry.within, path);
    }
    const codes = report.notices.map(({ code }) => code);
    if (entry.notice) assert.ok(codes.includes(entry.notice), String(codes));
    if (entry.without) assert.ok(!codes.includes(entry.without), entry.without);
  });
}
