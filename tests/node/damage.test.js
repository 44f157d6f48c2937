// A damaged file gives a table or a refusal. POSTCAL_MUTATIONS sets how many are tried on each file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { fixture, preview, unzip, zip } from "./reading.js";

const COUNT = Number(process.env.POSTCAL_MUTATIONS ?? 60);
const FILES = {
  Stata: ["formats/trial.dta", "formats/trial-12.dta"],
  SPSS: ["formats/trial.sav", "formats/trial.zsav"],
  SAS: ["formats/trial.sas7bdat", "formats/trial.xpt", "formats/trial-8.xpt"],
  R: ["formats/trial.rds", "formats/trial-table.rds", "formats/trial-haven.rds", "formats/workspace.rda"],
  Parquet: ["formats/trial.parquet", "formats/trial-v2.parquet", "formats/odd.parquet"],
  workbook: ["formats/awkward.xlsx", "formats/awkward.ods", "workbooks/clinic.xls", "workbooks/clinic.xlsb"],
};

/** Whole numbers below a limit, from Lehmer's generator. */
const seeded = (state) => (limit) => (state = (state * 48271) % 0x7fffffff) % limit;

function mutate(original, random) {
  let bytes = Buffer.from(original);
  for (let left = 1 + random(3); left > 0; left--) {
    const start = random(bytes.length + 1);
    const end = Math.min(bytes.length, start + 1 + random(4));
    if (random(10) === 0) bytes = Buffer.concat([bytes.subarray(0, start), bytes.subarray(end)]);
    else bytes.fill([0, 0xff, 0x7f, 0x39, random(256), random(256)][random(6)], start, end);
  }
  return bytes;
}

/** A checksum stops most damage to an archive, so it goes into the contents. */
function damage(original, random) {
  if (original[0] === 0x1f) return mutate(gunzipSync(original), random);
  if (original.toString("latin1", 0, 2) !== "PK") return mutate(original, random);
  const parts = unzip(original);
  const chosen = parts[random(parts.length)];
  chosen[1] = mutate(chosen[1], random);
  return zip(parts);
}

for (const [format, paths] of Object.entries(FILES)) {
  for (const path of paths) {
    test(`${path}, cut short, is refused as a damaged ${format} file`, () => {
      const bytes = fixture(path);
      for (const share of [0.3, 0.5, 0.9]) {
        const cut = bytes.subarray(0, Math.floor(bytes.length * share) | 1);
        assert.throws(() => preview(cut), new RegExp(`The ${format} .*damaged or incomplete`), `at ${share}`);
      }
    });

    test(`${path} survives mutation`, () => {
      const [original, random] = [fixture(path), seeded(20240229)];
      let refused = 0;
      for (let trial = 0; trial < COUNT; trial++) {
        try {
          preview(damage(original, random));
        } catch (error) {
          assert.equal(error.name, "Error", `trial ${trial}: ${error.message}`);
          refused++;
        }
      }
      assert.ok(refused > 0);
    });
  }
}

test("a size that a damaged file states is not granted", () => {
  // In Stata 12, a table of value labels starts with its size, and then its name.
  const bytes = fixture("formats/trial-12.dta");
  bytes.writeUInt32LE(1.5e9, bytes.lastIndexOf("Usual care") - 24 - 36 - 4);
  const before = process.resourceUsage().maxRSS;
  assert.throws(() => preview(bytes), /Stata file .* damaged/);
  assert.ok(process.resourceUsage().maxRSS - before < 200_000);
});
