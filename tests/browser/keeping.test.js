// Nothing of an analysis is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { run } from "postcal";
import { CLEAN, assertAsApi, atRest, choose, chooseRoles, give, goTo, isInView } from "./analysis.js";
import { openAnalysis, openApp, shownSettings, tick, travel } from "./analysis.js";
import { closeCleanly, find, inLab, lastReport, press, saved, settled } from "./support.js";
import { textOf, typeInto, useBrowser } from "./support.js";

const browser = useBrowser("chrome");
const result = async (page) => (await settled(page), lastReport(page));

test("tabs, Back, Forward and a link to the example keep the analysis", async () => {
  const page = await openAnalysis(browser());
  await press(page, "Textbook weighting");
  const report = await result(page);
  await goTo(page, "cate");
  const { study, settings } = await assertAsApi(page, CLEAN);
  assert.deepEqual([study, settings.treatment, settings.covariates], ["cate", "a", ["x1", "x2"]]);
  await travel(page, -1);
  assert.deepEqual(await result(page), report);
  await travel(page, 1);
  assert.equal((await result(page)).study, "cate");

  await page.evaluate(() => (location.hash = "study=ate&treatment=qsmk&outcome=wt82_71&learner=logistic"));
  await page.waitForSelector("postcal-lab[treatment=qsmk]");
  assert.match(await settled(page), /qsmk/);
  await press(page, "Back to clean.csv");
  assert.deepEqual(await result(page), report);
  await closeCleanly(page);
});

test("the example goes on to the effect predictors", async () => {
  const page = await openApp(browser());
  await press(page, "Find who gains most");
  await page.waitForSelector("postcal-lab[study=cate]");
  const { settings } = await result(page);
  assert.deepEqual([settings.treatment, settings.categorical], ["qsmk", ["education", "exercise", "active"]]);
  await closeCleanly(page);
});

test("a refused file changes nothing, another keeps the roles that match, and each can be undone", async () => {
  const page = await openAnalysis(browser());
  const report = await result(page);
  for (const [name, content] of [
    [
      "paper.pdf",
      Buffer.from("%PDF-1.7\n%\xe2\xe3\n1 0 obj\n<< /Length 9 >>\nstream\n\0\x01\x9c\0\0\nendstream", "latin1"),
    ],
    ["Pasted cells", "stray"],
    ["Pasted cells", "two\nlines"],
  ]) {
    await give(page, name, content);
    assert.match(await textOf(page, inLab(".refusal")), /nothing has changed/);
    assert.match(await textOf(page, inLab(".title")), /^clean\.csv/);
    assert.equal(await page.$(inLab(".stale")), null);
  }

  const corrected = CLEAN.replace(/\n[^,]*/, "\n0.5");
  await give(page, "clean.csv", corrected);
  const next = await assertAsApi(page, corrected);
  assert.deepEqual(next.settings, report.settings);
  assert.notEqual(next.calibrated.estimate, report.calibrated.estimate);

  await give(page, "other.csv", CLEAN.replace("x2", "z"));
  assert.deepEqual((await result(page)).settings.covariates, ["x1"]);
  assert.match(await textOf(page, inLab(".note")), /no x2/);
  await give(page, "clean.csv", corrected);
  assert.deepEqual(await result(page), next);
  for (let step = 0; step < 3; step++) await press(page, "Undo");
  assert.deepEqual(await result(page), report);
  await page.keyboard.down("Control");
  await page.keyboard.press("y");
  await page.keyboard.up("Control");
  assert.deepEqual(await result(page), next);
  await closeCleanly(page);
});

test("arrowing through a menu past other roles leaves no trace", async () => {
  const page = await openAnalysis(browser());
  const report = await result(page);
  await page.focus(inLab("#role-outcome"));
  for (const key of ["ArrowUp", "ArrowDown"]) for (let step = 0; step < 4; step++) await page.keyboard.press(key);
  assert.deepEqual(await result(page), report);
  await closeCleanly(page);
});

test("a setting that is not the default stays in sight, and goes on to the next file", async () => {
  const page = await openAnalysis(browser());
  const isShown = () => page.$eval(inLab("#control-trim"), (box) => box.checkVisibility());
  assert.equal(await isShown(), false);
  await press(page, "Method settings");
  await typeInto(page, "trim", "0.2");
  await press(page, "Method settings");
  await give(page, "other.csv", CLEAN);
  assert.deepEqual([await isShown(), (await result(page)).settings.trim], [true, 0.2]);
  await closeCleanly(page);
});

test("during a fit the old result is dimmed, and saving waits for the new", async () => {
  const page = await openAnalysis(browser());
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const gate = new Promise((resolve) => (window.release = resolve));
    Worker.prototype.postMessage = function (...args) {
      gate.then(() => post.apply(this, args));
    };
  });
  await choose(page, "#role-outcome", "p");
  await find(page, ".lab.stale");
  assert.equal(await page.$(inLab(".actions:not([inert])")), null);
  const file = await saved(page, async () => {
    await press(page, "Save rows as CSV");
    await page.evaluate(() => window.release());
  });
  assert.equal((await result(page)).settings.outcome, "p");
  assert.deepEqual(file, await saved(page, () => press(page, "Save rows as CSV")));
  assert.equal(await page.$(inLab(".stale")), null);
  await closeCleanly(page);
});

test("the next step is in view, in the page's words", async () => {
  const page = await openApp(browser());
  await give(
    page,
    "eight.csv",
    CLEAN.replace(/^(.*)$/gm, (line, _, at) => line && `${line},${at ? "1,2,3" : "u,v,w"}`),
  );
  assert.equal(await textOf(page, inLab(".prompt")), "Choose the treatment and the outcome.");
  const menus = await page.$$eval(inLab("select"), (all) => all.filter((each) => each.checkVisibility()).length);
  // The third is the learner, which the link set.
  assert.equal(menus, 3);
  await chooseRoles(page, "a", "y");
  await atRest(page);
  assert.match(await textOf(page, inLab(".prompt")), /^Tick the covariates/);
  assert.ok(await isInView(page, ".prompt"));
  assert.equal(await textOf(page, inLab(".refusal")), "");
  await closeCleanly(page);
});

test("a refusal stands by its control, and its remedy is a button", async () => {
  const page = await openApp(browser());
  const rows = Array.from({ length: 200 }, (_, row) => [row % 2, `${1 + (row % 9)},${100 + row}`, row % 7].join("\t"));
  await give(page, "marks.tsv", ["a\tdose\tz", ...rows].join("\n"));
  await chooseRoles(page, "a", "dose", "z");
  await find(page, ".fields:has([name=decimal][aria-invalid]) + [role=alert]");
  await press(page, "The decimal mark is a comma");
  assert.equal((await result(page)).settings.decimal, "comma");
  assert.equal(await textOf(page, inLab(".refusal")), "");
  await closeCleanly(page);
});

test("a reload is warned of, and a saved analysis brings the work back", async () => {
  const page = await openAnalysis(browser());
  await press(page, "Textbook weighting");
  await tick(page, "Squares: x1");
  const [report, controls] = [await result(page), await shownSettings(page)];
  const { name, bytes } = await saved(page, () => press(page, "Save analysis"));
  assert.deepEqual(await run("ate", { analysis: bytes, data: CLEAN }), report);

  await tick(page, "Squares: x2");
  const dialogs = [];
  page.on("dialog", (dialog) => (dialogs.push(dialog.type()), dialog.accept()));
  await page.reload();
  await settled(page);
  assert.deepEqual(dialogs, ["beforeunload"]);
  assert.match(await textOf(page, "main > [role=alert]"), /not kept/);

  await give(page, name, bytes);
  assert.match(await textOf(page, inLab(".note")), /Choose its table, clean\.csv/);
  await give(page, "renamed.csv", CLEAN);
  assert.deepEqual([await result(page), await shownSettings(page)], [report, controls]);
  assert.equal(await textOf(page, inLab(".note")), "");

  await give(page, "clean.csv", CLEAN.replace(/\n[^,]*/, "\n0.5"));
  await give(page, name, bytes);
  assert.match(await textOf(page, inLab(".note")), /differs from the one that the analysis was saved with/);
  const stored = await page.evaluate(async () => [
    localStorage.length,
    sessionStorage.length,
    await indexedDB.databases(),
  ]);
  assert.deepEqual(stored, [0, 0, []]);
  await closeCleanly(page);
});

test("a table is copied as a table, and its names stay text", async () => {
  const page = await openApp(browser());
  await give(page, "names.csv", CLEAN.replace("x1,x2", "<b>x</b>,=1+1"));
  await chooseRoles(page, "a", "y", "<b>x</b>", "=1+1");
  await settled(page);
  await page.$eval(inLab("[data-figure=balance] .actions [aria-expanded]"), (toggle) => toggle.click());
  await page.evaluate(() => {
    const box = document.body.appendChild(Object.assign(document.createElement("textarea"), { id: "word" }));
    box.onpaste = ({ clipboardData }) => {
      const table = new DOMParser().parseFromString(clipboardData.getData("text/html"), "text/html");
      const cells = [...table.querySelectorAll("tr")].map((row) => [...row.cells].map((cell) => cell.textContent));
      window.pasted = { cells, text: clipboardData.getData("text/plain") };
    };
  });
  await (await find(page, "[data-figure=balance] .copy")).evaluate((button) => button.focus());
  await page.keyboard.press("Enter");
  await page.focus("#word");
  await page.keyboard.press("v", { commands: ["Paste"] });
  const { cells, text } = await page.evaluate(() => window.pasted);
  assert.equal(text, cells.map((row) => row.join("\t")).join("\n"));
  assert.ok(
    ["<b>x</b>", "'=1+1"].every((name) => cells.flat().includes(name)),
    text,
  );
  await page.close();
});

test("a sheet that cannot be read keeps the Sheet menu, and a covariate that a sheet lacks can be unticked", async () => {
  const page = await openApp(browser());
  await give(page, "uneven.xlsx", readFileSync(new URL("../workbooks/uneven.xlsx", import.meta.url)));
  const refusal = (words) =>
    page.waitForFunction((box, words) => box.textContent.includes(words), { polling: 50 }, box, words);
  const box = await find(page, ".refusal");
  await refusal("column names");
  await choose(page, "#role-sheet", "Full");
  await find(page, "#role-treatment [value=a]");
  await chooseRoles(page, "a", "y", "x1", "x2");
  await settled(page);
  await choose(page, "#role-sheet", "Empty");
  await refusal("no data");
  assert.ok(await page.$eval(inLab("#role-sheet"), (menu) => menu.checkVisibility()));
  await choose(page, "#role-sheet", "Without x2");
  await refusal("x2");
  await find(page, ".columns .problem");
  await tick(page, "Covariates: x2");
  const { sheet, covariates } = (await result(page)).settings;
  assert.deepEqual([sheet, covariates], ["Without x2", ["x1"]]);
  await closeCleanly(page);
});

test("an arm with a long label can be chosen", async () => {
  const page = await openApp(browser());
  const arm = (value) =>
    `${"Counselling with a nurse, then weekly calls; ".repeat(2).replaceAll(",", "")}${["off", "on"][value]}`;
  await give(
    page,
    "long.csv",
    CLEAN.replace(/,([01]),(?=[^,]*$)/gm, (_, value) => `,${arm(value)},`),
  );
  await chooseRoles(page, "a", "y", "x1");
  await choose(page, "#role-treated", arm(1));
  assert.equal((await result(page)).settings.treated, arm(1));
  await closeCleanly(page);
});

test("follow-up is asked about, a notice leads to its control, and a figure has its own menu", async () => {
  const page = await openApp(browser());
  const rows = Array.from({ length: 400 }, (_, row) =>
    [
      row % 2,
      Number(row % 7 < 3),
      (row % 7 < 3 ? 5 : 60) + ((row * 37) % 101),
      (row * 13) % 29,
      (row * 7) % 31,
      1 + (row % 9),
    ].join(),
  );
  await give(page, "trial.csv", ["a,death,followup_days,age,bmi,survey_weight", ...rows].join("\n"));
  await chooseRoles(page, "a", "death", "age", "bmi");
  await press(page, "followup_days is the follow-up time");
  await typeInto(page, "horizon", "60");
  assert.equal((await result(page)).horizon, 60);
  await page.$eval(inLab(".notices .link"), (link) => link.click());
  assert.ok(await page.$(inLab("#role-sampling-weights:focus")));
  await choose(page, "[data-figure=distribution] select", "bmi");
  assert.equal((await result(page)).settings.distribution, "bmi");
  await tick(page, "Covariates: bmi");
  assert.deepEqual((await result(page)).settings.covariates, ["age"]);
  assert.equal(await page.$(inLab(".stale")), null);
  await closeCleanly(page);
});

test("a file and models too large to be copied at once give the estimate that they must", async () => {
  const page = await openApp(browser(), "study=ate&learner=logistic&folds=1&estimator=hajek");
  // The arms are alike in x, and differ in y by 2.125.
  await page.$eval("postcal-lab", (lab) =>
    lab.open(new File(["a,y,x\n", "1,12.125,0\n0,10.000,0\n1,13.125,1\n0,11.000,1\n".repeat(140_000)], "long.csv")),
  );
  await chooseRoles(page, "a", "y", "x");
  const { rows, calibrated } = await result(page);
  assert.equal(rows.used, 560_000);
  assert.ok(Math.abs(calibrated.estimate - 2.125) < 1e-9);
  await closeCleanly(page);
});
