// Workbooks. tests/workbooks holds one invented table, written by Python's csv, openpyxl 3.1.5, xlwt 1.3.0,
// pyxlsbwriter 0.1.0 and odfpy 1.4.1. sheets.xlsx has it below a title on its second sheet.

import assert from "node:assert/strict";
import { test } from "node:test";
import { run, runAndExport } from "../../www/node/index.js";
import { fixture, preview, unzip, zip } from "./reading.js";

const TEXTBOOK = { treatment: "a", outcome: "y", learner: "logistic", folds: 1, estimator: "hajek" };
const BOOKS = ["clinic.xlsx", "clinic.xls", "clinic.xlsb", "clinic.ods"];

/** The workbook with some of its XML replaced. */
const edited = (name, from, to) =>
  zip(
    unzip(fixture(`workbooks/${name}`)).map(([path, content]) => [
      path,
      Buffer.from(content.toString("latin1").replace(from, to), "latin1"),
    ]),
  );

test("every format gives the values of the CSV", async () => {
  const analyse = async (name) => {
    const values = { ...TEXTBOOK, covariates: "income,site,visit,smoker,share", data: fixture(`workbooks/${name}`) };
    const { report, files } = await runAndExport("ate", values, { kinds: ["rows"] });
    return { estimate: report.raw.estimate, lines: new TextDecoder().decode(files[0].bytes).split("\n") };
  };
  const { estimate } = await analyse("clinic.csv");
  for (const name of [...BOOKS, "sheets.xlsx"]) {
    const found = await analyse(name);
    assert.equal(found.estimate, estimate, name);
    assert.match(found.lines[3], /^P074,0,-0.75,13400.5,"São Paulo, SP",2024-01-12(T00:00:00)?,FALSE,0.35,/, name);
  }
});

test("the sheet with the data is found or chosen", () => {
  const open = (sheet) => preview(fixture("workbooks/sheets.xlsx"), { sheet });
  assert.deepEqual([open().sheets, open().sheet], [["Notes", "Data", "Typed"], "Data"]);
  assert.throws(() => open("Dta"), /"Dta".*"Notes", "Data"/);
  // Number cells beside text with decimal commas, dates before 1900, and an error.
  const { mixed, day, ratio } = open("typed").named;
  assert.deepEqual(mixed.levels, ["1.234", "2.5", "1234"]);
  assert.deepEqual(day.examples, ["1898-12-31", "2024-02-29 12:00:00", "2024-03-01"]);
  assert.match(ratio.problem, /#DIV\/0!.*row 3/);
});

test("merged cells hold for each of their rows, and hidden rows count, with a notice", async () => {
  for (const [name, firstHidden] of [
    ["awkward.xlsx", 5],
    ["awkward.ods", 4],
  ]) {
    const data = fixture(`formats/${name}`);
    const { site } = preview(data).named;
    assert.deepEqual([site.missing, ...site.levels], [0, "North", "South"]);
    const { notices, rows } = await run("ate", { ...TEXTBOOK, covariates: "site", data });
    assert.equal(rows.used, 24);
    assert.match(
      notices.find(({ code }) => code === "hidden-rows").message,
      new RegExp(`2 rows, from row ${firstHidden}`),
    );
  }
});

test("a header on two rows, dates from 1904, durations and formulas without results", async () => {
  const data = fixture("formats/awkward.xlsx");
  const { columns, named } = preview(data);
  assert.equal(
    columns.map(({ name }) => name).join(),
    "site,a,y,Before bp,Before pulse,After bp,After pulse,visit,wait,formula",
  );
  assert.deepEqual([named.visit.examples[0], named.wait.examples[1]], ["2023-12-25", "01:45:00"]);
  await assert.rejects(
    run("ate", { ...TEXTBOOK, outcome: "wait", covariates: "site", data }),
    /"00:05:00" in row 3.*duration/,
  );
  await assert.rejects(run("ate", { ...TEXTBOOK, covariates: "*", data }), /"formula".*row 3.*never calculated/);
});

test("a cell in the far corner takes no memory", () => {
  const corner = '<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>the end</t></is></c></row></sheetData>';
  assert.equal(preview(edited("clinic.xlsx", "</sheetData>", corner)).rows, 24);
  const repeats =
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="90"';
  const withRows = (cell) =>
    edited("clinic.ods", "</table:table>", `${repeats}${cell}/></table:table-row></table:table>`);
  assert.equal(preview(withRows("")).rows, 24);
  assert.throws(() => preview(withRows(' office:value-type="float" office:value="1"')), /Unpacked/);
});

test("the unpacked size counts, and is not taken on trust", () => {
  const stating = (size) => {
    const bytes = fixture("workbooks/clinic.xlsx");
    // The size is 22 bytes into a part's own header, and 24 into its entry in the directory.
    bytes.writeUInt32LE(size, bytes.indexOf("PK\x03\x04") + 22);
    bytes.writeUInt32LE(size, bytes.indexOf("PK\x01\x02") + 24);
    return preview(bytes);
  };
  assert.throws(() => stating(300 << 20), /Unpacked.*256 MB/);
  assert.throws(() => stating(10), /workbook cannot be read/);
  assert.throws(() => preview(zip([["data.csv", Buffer.from("a,y\n1,2\n")]])), /not a table/);
});
