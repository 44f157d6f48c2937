// From a file on disk to results that are taken away.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { run } from "postcal";
import { root } from "../../scripts/shell.js";
import { assertNear, casePath } from "../node/support.js";
import { choose, chooseRoles, tick } from "./analysis.js";
import { BROWSERS, SINGLE_FILE, openPage, settled, useBrowser } from "./support.js";
import { closeCleanly, find, inLab, keepReports, lastReport, press, saved, textOf } from "./support.js";

for (const name of BROWSERS) {
  describe(name, () => {
    const browser = useBrowser(name);

    async function openLab(fragment) {
      const page = await openPage(browser(), `${SINGLE_FILE}#${fragment}`, { prepare: keepReports });
      await settled(page);
      return page;
    }

    async function openFile(path, study = "ate") {
      const page = await openLab(`study=${study}&learner=logistic`);
      await (await page.$(inLab("[type=file]"))).uploadFile(path);
      await find(page, "details[open] .columns");
      return page;
    }

    test("NHEFS goes from disk to the textbook estimate and a report", async () => {
      const page = await openFile(join(root, "data/nhefs/nhefs.csv"));
      await chooseRoles(page, "qsmk", "wt82_71");
      await press(page, "Tick all");
      for (const column of ["education", "exercise", "active"]) {
        await tick(page, `Categories: ${column}`);
      }
      for (const column of ["age", "smokeintensity", "smokeyrs", "wt71"]) await tick(page, `Squares: ${column}`);
      await press(page, "Textbook weighting");
      assert.match(await settled(page), /raises wt82_71 by 3\.44 /);
      assertNear((await lastReport(page)).calibrated.estimate, 3.440535, 1e-6, "the estimate");
      const report = await saved(page, () => press(page, "Save report"));
      assert.equal(report.name, "report.html");
      assert.match(report.bytes.toString(), /3\.44.*Methods.*<svg/s);
      await page.waitForFunction(() => location.hash.includes("hajek"));
      assert.doesNotMatch(page.url(), /qsmk|wt71|nhefs/);
      await closeCleanly(page);
    });

    test("a refusal keeps the file and the choices, and a change lifts it", async () => {
      const page = await openFile(casePath("treatment_1_2.csv"));
      await chooseRoles(page, "a", "y");
      await tick(page, "Covariates: x1");
      const alert = await find(page, ".refusal");
      await page.waitForFunction((alert) => alert.textContent.includes("treated"), {}, alert);
      await choose(page, "#role-treated", "2");
      assert.match(await settled(page), /^Having a = 2 rather than 1/);
      assert.equal(await textOf(page, inLab(".refusal")), "");
      await closeCleanly(page);
    });

    test("a method that was chosen before the file stays", async () => {
      const page = await openLab("study=ate");
      await press(page, "Textbook weighting");
      await (await page.$(inLab("[type=file]"))).uploadFile(casePath("clean.csv"));
      await find(page, "details[open] .columns");
      await chooseRoles(page, "a", "y");
      await tick(page, "Covariates: x1");
      await settled(page);
      assert.equal((await lastReport(page)).settings.estimator, "hajek");
      await closeCleanly(page);
    });

    test("a workbook gives the estimate of its CSV", async () => {
      const page = await openFile(join(root, "tests/workbooks/clinic.xlsx"));
      const data = readFileSync(join(root, "tests/workbooks/clinic.csv"));
      await chooseRoles(page, "a", "y");
      await tick(page, "Covariates: income");
      await settled(page);
      const report = await lastReport(page);
      assert.deepEqual(report.calibrated, (await run("ate", { ...report.settings, data })).calibrated);
      await closeCleanly(page);
    });

    test("a dropped table's names stay text", async () => {
      const page = await openLab("study=ate&learner=logistic");
      const text = readFileSync(casePath("clean.csv"), "utf8").replace(/^.*/, "<img src=x>,x2,p,<b>a</b>,<u>y");
      await page.$eval(
        inLab(".lab"),
        (lab, text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "<i>.csv"));
          lab.dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
        },
        text,
      );
      await find(page, "details[open] .columns");
      await chooseRoles(page, "<b>a</b>", "<u>y");
      await tick(page, "Covariates: <img src=x>");
      assert.match(await settled(page), /^Having <b>a<\/b> = 1 .* <u>y by/);
      assert.equal(await page.$(inLab(":is(img, b, u, i)")), null);
      await closeCleanly(page);
    });

    test("a table's effects are calibrated, and its rows are saved", async () => {
      const page = await openFile(casePath("clean.csv"), "cate");
      await chooseRoles(page, "a", "y");
      await tick(page, "Covariates: x1");
      await settled(page);
      const lines = (await saved(page, () => press(page, "Save rows as CSV"))).bytes.toString().trim().split("\n");
      assert.equal(lines.length, 301);
      assert.match(lines[0], /x1,x2,p,a,y,.*calibrated_effect.*subgroup/);
      await closeCleanly(page);
    });

    test("a figure saves as PNG, SVG and CSV", async () => {
      const page = await openLab("study=deformation&n=1000&replicates=1");
      const save = (kind) =>
        saved(page, () => page.click(inLab(`[data-figure=estimates] [aria-label="Save as ${kind}"]`)));
      const { estimate } = (await lastReport(page)).sample.raw;
      assert.equal((await save("PNG")).bytes.toString("latin1", 1, 4), "PNG");
      assert.match(
        (await save("SVG")).bytes.toString(),
        new RegExp(`^<svg.*${estimate.toPrecision(3).replace("-", "−")}`, "s"),
      );
      assert.ok((await save("CSV")).bytes.includes(String(estimate)));
      await closeCleanly(page);
    });
  });
}
