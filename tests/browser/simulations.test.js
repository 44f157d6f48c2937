// What the simulations show: their first screens, and their figures at the ends of the sliders.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SINGLE_FILE, closeCleanly, inLab, keepReports, lastReport, openPage, press, saved } from "./support.js";
import { serve, settled, textOf, useBrowser } from "./support.js";

const browser = useBrowser("chrome");
const open = (fragment, options) =>
  openPage(browser(), `${SINGLE_FILE}#${fragment}`, { prepare: keepReports, ...options });
const firstResult = (page) => page.waitForFunction(() => window.report, { polling: 20 });

/** A figure's saved table, as an object for each row. */
async function sheet(page, figure) {
  const { bytes } = await saved(page, () => page.click(inLab(`[data-figure=${figure}] [aria-label="Save as CSV"]`)));
  const split = (line) => line.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/);
  const [header, ...rows] = new TextDecoder().decode(bytes).trim().split("\n").map(split);
  assert.equal(new Set(header).size, header.length);
  return rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]])));
}

for (const [study, figures] of Object.entries({
  deformation: ["mechanism", "estimates"],
  learners: ["reliability"],
  cate: ["effects"],
})) {
  test(`${study} opens on one control, its sentence and its figures, on a phone too`, async () => {
    for (const size of [
      { width: 375, height: 750 },
      { width: 1280, height: 800 },
    ]) {
      const page = await open(`study=${study}`, size);
      await firstResult(page);
      assert.equal(await page.$$eval(inLab(".field"), (all) => all.filter((each) => each.checkVisibility()).length), 1);
      for (const part of [".sentence", ...figures.map((id) => `[data-figure=${id}] canvas`)]) {
        const { bottom } = await page.$eval(inLab(part), (each) => each.getBoundingClientRect().toJSON());
        // The title of the last axis may be cut.
        assert.ok(bottom - 25 <= size.height, `${part} ends at ${bottom}`);
      }
      await closeCleanly(page);
    }
  });
}

test("Learners opens on scores that are plainly wrong, and on their repair", async () => {
  const page = await open("study=learners");
  await firstResult(page);
  const { raw, calibrated, trueEffect } = (await lastReport(page)).sample;
  assert.ok(raw.ici > 0.05 && calibrated.ici < 0.015);
  assert.ok(raw.estimate - trueEffect > 0.8 && Math.abs(calibrated.estimate - trueEffect) < 0.25);
  await closeCleanly(page);
});

test("while replicates run Embed offers every figure, and a cancelled report counts those that were done", async () => {
  const page = await open("study=learners&learner=ridge&learners=logistic,ridge&n=2000&replicates=5000");
  await firstResult(page);
  const offered = await page.$eval("postcal-lab", (lab) => lab.parts.figures.map(({ name }) => name));
  for (const id of ["arrows", "balance", "curves", "distributions", "errors", "slopes", "broken"])
    assert.ok(offered.includes(id), id);
  await page.waitForFunction(() => window.report.replicates > 3, { polling: 20 });
  await press(page, "Cancel");
  await settled(page);
  const { bytes } = await saved(page, () => press(page, "Save report"));
  const [, done] = /Means of (\d+) replicates/.exec(bytes.toString());
  assert.match(bytes.toString(), new RegExp(`<td>replicates</td>\\s*<td>${done}</td>`));
  await closeCleanly(page);
});

test("an embed runs no replicates for figures that it hides, unless its report is wanted", async (context) => {
  const lab = (attributes) => `<script src="postcal.js"></script><postcal-lab n="500" ${attributes}></postcal-lab>`;
  const { origin } = await serve(context, {
    shown: lab('figures="estimates" compute="shown"'),
    errors: lab('figures="errors" compute="shown"'),
    all: lab('figures="estimates"'),
  });
  for (const [path, replicates] of [
    ["shown", 0],
    ["errors", 10],
    ["all", 10],
    ["postcal.html#figures=estimates&embed=1", 0],
  ]) {
    const page = await openPage(browser(), `${origin}/${path}`, { prepare: keepReports });
    await settled(page);
    assert.equal((await lastReport(page)).replicates, replicates, path);
    await closeCleanly(page);
  }
});

test("a figure steps aside for a learner that has none", async () => {
  const page = await open("study=learners&learner=ridge&n=500&controls=learner&figures=estimates,tuning&embed=1");
  await settled(page);
  assert.ok(await page.$(inLab("[data-figure=tuning]")));
  await page.select(inLab("#control-learner"), "logistic");
  await settled(page);
  assert.equal(await page.$(inLab("[data-figure=tuning]")), null);
  assert.equal(await page.$$eval(inLab(".message"), (all) => all.map((each) => each.textContent).join("")), "");
  await closeCleanly(page);
});

test("with shifted predictions, each subgroup is drawn at its effect and within its range", async () => {
  const page = await open("study=cate&shift=-0.25&replicates=1");
  await settled(page);
  const { subgroups } = await lastReport(page);
  const dots = (await sheet(page, "subgroups")).filter(({ Series }) => /^"?Subgroup \(/.test(Series));
  assert.ok(subgroups.length > 1);
  for (const [at, { from, to, estimate }] of subgroups.entries()) {
    const [x, y] = [dots[at]["Raw prediction"], dots[at]["Treatment effect"]].map(Number);
    assert.ok(from < x && x < to && y === estimate);
  }
  await closeCleanly(page);
});

test("false subgroups are called false, and a vast error is explained", async () => {
  const none = await open("study=cate&effect=none&noise=0.18&replicates=1");
  assert.match(await settled(none), /2 subgroups were found.*They are false/);
  await closeCleanly(none);
  const wild = await open("study=deformation&gammas=1,10&n=5000&replicates=2");
  await settled(wild);
  assert.match(await textOf(wild, inLab("[data-figure=errors] > .help")), /huge error is real \(γ = 10\)/);
  assert.deepEqual(
    (await sheet(wild, "errors")).map((row) => Number(row["γ"])),
    [1, 10],
  );
  await closeCleanly(wild);
});
