// The files of statistics programs. tests/formats/make.R and make.py wrote them, from the formulas below.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { userFile } from "../../www/engine/request.js";
import { run, runAndExport } from "../../www/node/index.js";
import { fixture, preview } from "./reading.js";

const ROLES = { treatment: "a", outcome: "y", covariates: "grade", learner: "logistic", folds: 1, estimator: "hajek" };
const open = (name, values) => preview(fixture(`formats/${name}`), values);
const day = (start, days) => new Date(Date.parse(start) + days * 864e5).toISOString().slice(0, 10);

function expectedRow(i, isLabelled) {
  const a = isLabelled ? ["Usual care", "Drug"][i % 2] : i % 2;
  const grade = isLabelled ? ["low", "moyén", "high"][i % 3] : (i % 3) + 1;
  const site = ["Zürich", "Łódź", '"São Paulo, SP"', ""][i % 4];
  const y = i === 3 ? "" : 1.25 * i - 3 + (i % 5);
  return [a, y, grade, site, day("2023-12-25", 9 * i), `${day("1959-12-31", i)} 06:30:15`].join(",");
}

for (const name of [
  ...readdirSync(new URL("../formats", import.meta.url)).filter((name) => name.startsWith("trial")),
  "workspace.rda",
]) {
  test(`${name} has every value, label, date and gap`, async () => {
    const isLabelled = !/xpt|sas7bdat|parquet/.test(name);
    const { named } = open(name);
    assert.equal(named.y.label, name.endsWith("parquet") ? null : "Weight change (kg)");
    assert.deepEqual([named.y.kind, named.visit.kind, named.stamp.kind], ["number", "date", "date"]);
    if (isLabelled) assert.deepEqual([named.grade.kind, ...named.grade.levels], ["category", "low", "moyén", "high"]);

    // A factor has no codes.
    const treated = { treated: /(trial|table).rds|rda/.test(name) ? "Drug" : "1" };
    const { report, files } = await runAndExport(
      "ate",
      { ...ROLES, ...treated, data: fixture(`formats/${name}`) },
      { kinds: ["rows"] },
    );
    const lines = new TextDecoder().decode(files[0].bytes).split("\n").slice(1, -1);
    const expected = Array.from({ length: 24 }, (_, i) => `${expectedRow(i, isLabelled)},`);
    assert.deepEqual(
      lines.map((line, i) => line.slice(0, expected[i].length)),
      expected,
    );
    assert.equal(report.rows.treated, 11);
  });
}

const examples = ({ columns }) => Object.fromEntries(columns.map(({ name, examples }) => [name, examples.join(" ")]));

test("R's other ways of storing a vector, and a workspace with several tables", () => {
  const odd = open("workspace.rda", { sheet: "odd" });
  assert.deepEqual(odd.sheets, ["odd", "trial"]);
  assert.deepEqual(examples(odd), {
    run: "1 2 3",
    deferred: "10 20 40",
    sorted: "1 2.5 9.5",
    flag: "TRUE  FALSE",
    latin: "é ü é",
    key: "9007199254740993 9007199254740992 ",
    scaled: "-1 0 1",
  });
  assert.throws(() => open("workspace.rda", { sheet: "fit" }), /no sheet or table "fit".*"odd", "trial"/);
});

test("Parquet's long integers, decimals and structures", () => {
  assert.deepEqual(examples(open("odd.parquet")), {
    key: "9223372036854775809 9223372036854775808 ",
    price: "-12.34 0.1 ",
    flag: "TRUE  FALSE",
    "address.zip": "1  3",
  });
});

test("what is not read is named, with the line that converts it", () => {
  assert.throws(() => open("matrix.rds"), /without a data frame.*saveRDS/);
  assert.throws(() => open("brotli.parquet"), /Brotli.*to_parquet/);
  assert.throws(() => preview(Buffer.from("ARROW1\0\0\xff", "latin1")), /Feather.*read_feather/);
});

test("the limits hold for what a file unpacks to", () => {
  assert.throws(() => open("too-long.parquet"), /2,000,000/);
  const megabyte = gzipSync(Buffer.alloc(1 << 20, "1,2\n"));
  assert.throws(() => preview(Buffer.concat(Array(257).fill(megabyte))), /Unpacked.*256 MB/);
  assert.equal(preview(gzipSync(fixture("workbooks/clinic.csv"))).rows, 24);
});

test("text in other encodings keeps its names", () => {
  // Python: name.encode(encoding).hex()
  const names = [
    ["Größe", "4772f6df65"],
    ["âge", "e26765"],
    ["cost (€)", "636f737420288029"],
    ["miejscowość", "6d69656a73636f776f9ce6"],
    ["yaş doğum ağırlığı", "7961fe20646ff0756d2061f0fd726cfdf0fd"],
    ["věk při přijetí", "76ec6b2070f8692070f8696a6574ed"],
    ["возраст пациента", "e2eee7f0e0f1f220efe0f6e8e5edf2e0"],
    ["患者の年齢", "8ab38ed282cc944e97ee"],
  ];
  for (const [name, hex] of names) {
    const bytes = Buffer.concat([Buffer.from("a,"), Buffer.from(hex, "hex"), Buffer.from(",y\n1,2,3\n0,3,4\n")]);
    assert.equal(preview(bytes).columns[1].name, name);
    const utf16 = Buffer.from(`\ufeffa,${name}\n1,2\n0,3\n`, "utf16le");
    for (const each of [utf16, Buffer.from(utf16).swap16()]) assert.equal(preview(each).columns[1].name, name);
  }
  const pounds = Buffer.from("a,£\n1,£1200\n0,£5\n", "latin1");
  assert.equal(preview(pounds, { encoding: "latin1" }).named["£"].kind, "binary");
  assert.ok(preview(pounds, { encoding: "windows-1250" }).named["Ł"]);
  assert.throws(() => preview(pounds, { encoding: "klingon" }), /no encoding "klingon"/);
});

test("a large file, which a worker lets go once it is read, can be read in another way", async () => {
  const rows = Array.from({ length: 9000 }, (_, i) => `${i % 2},${i % 7},${i % 3},${"x".repeat(2000)}\n`);
  const bytes = Buffer.from(`a,y,grade,note\n${rows.join("")}`);
  const values = { ...ROLES, data: userFile(bytes), "missing-outcomes": "drop", workers: 1 };
  const used = async (codes) => (await run("ate", { ...values, "missing-codes": codes })).rows.used;
  assert.deepEqual([await used("none"), await used("y=6")], [9000, 9000 - Math.floor(9000 / 7)]);
  const { files } = await runAndExport("ate", values, { kinds: ["analysis"] });
  assert.ok(Buffer.from(files[0].bytes).includes(createHash("sha256").update(bytes).digest("hex")));
});
