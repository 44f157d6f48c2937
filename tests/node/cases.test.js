// Each entry of the lists in tests/cases, through the command line.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertNear, casePath, postcal } from "./support.js";

const entries = (name) => JSON.parse(readFileSync(casePath(name), "utf8"));

for (const entry of ["cases.json", "files.json"].flatMap(entries)) {
  test(`${entry.name}: ${entry.about}`, () => {
    const { status, stdout, stderr } = postcal(...entry.args.split(" "), "--data", casePath(entry.file));
    assert.equal(status, entry.refuse ? 2 : 0, stderr);
    if (entry.refuse) return assert.match(stderr, new RegExp(entry.refuse, "is"));

    const report = JSON.parse(stdout);
    for (const [path, right] of Object.entries(entry.values)) {
      let found = report;
      for (const key of path.split(".")) found = found[key];
      if (right === null) assert.equal(found, null, path);
      else assertNear(found, right, entry.within, path);
    }
    if (entry.notice) assert.ok(report.notices.some(({ code }) => code === entry.notice));
  });
}
