// Seeded random walks of edits, files, tabs, Back and Forward.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Refusal, run } from "postcal";
import { CLEAN, atRest, give, goTo, openAnalysis, shownSettings, travel } from "./analysis.js";
import { closeCleanly, inLab, lastReport, textOf, useBrowser } from "./support.js";

const browser = useBrowser("chrome");
const STEPS = 30;

const TABLES = {
  "clean.csv": CLEAN,
  "half.csv": CLEAN.split("\n").slice(0, 200).join("\n"),
  "renamed.csv": CLEAN.replace("x2", "z"),
};
const FILES = { ...TABLES, "stray.txt": "stray" };
const MENUS = {
  "#role-outcome": ["y", "y", "x2"],
  "#role-score": ["", "p"],
  "#control-learner": ["logistic", "ridge"],
  "#control-calibrator": ["platt-logit", "isotonic", "none"],
  "#control-estimator": ["hajek", "aipw"],
};

/** Checks that the controls, the result and the API agree. Returns whether there was a result. */
async function check(page) {
  await atRest(page);
  if (!(await page.$(inLab(".analysis")))) return false;
  const data = TABLES[(await textOf(page, inLab(".title"))).split(" ·")[0]];
  const study = await page.$eval("postcal-lab", (lab) => lab.saved.study);
  const shown = await shownSettings(page);
  const isCurrent = !(await page.$(inLab(".lab.stale"))) && (await textOf(page, inLab(".sentence")));
  if (!isCurrent) {
    await assert.rejects(run(study, { ...shown, data }), Refusal);
    assert.equal(await page.$(inLab("[data-export=report]:not([hidden]), .actions:not([inert])")), null);
    return false;
  }
  const report = await lastReport(page);
  // The ticks do not show the order in which they were made.
  for (const list of ["covariates", "squares", "categorical"]) {
    assert.deepEqual(shown[list]?.toSorted() ?? [], report.settings[list]?.toSorted() ?? []);
    shown[list] = report.settings[list];
  }
  assert.deepEqual(report, await run(study, { ...shown, data }));
  return true;
}

for (const seed of [1, 2, 3]) {
  test(`walk ${seed} always shows the API's result for the settings that it shows`, async () => {
    let state = seed * 7919;
    const pick = (options) => options[(state = (state * 48271) % 2147483647) % options.length];
    const page = await openAnalysis(browser());
    const click = (selector) => page.$$eval(inLab(selector), (found) => found[0]?.click());
    let [behind, ahead, results] = [0, 0, 0];
    const moves = {
      async menu() {
        const [selector, options] = pick(Object.entries(MENUS));
        const value = pick(options);
        const menu = await page.$(inLab(`${selector}:has([value="${value}"])`));
        await menu?.select(value);
      },
      tick: () => click(`[aria-label="${pick(["Covariates: x1", "Covariates: x2", "Squares: x1"])}"]`),
      preset: () => click(`.shortcuts [title*="${pick(["logistic", "robust"])}"]`),
      history: () => click(`.bar [aria-keyshortcuts="${pick(["Control+Z", "Control+Z", "Control+Shift+Z"])}"]`),
      file: () => give(page, ...pick(Object.entries(FILES))),
      async tab() {
        await goTo(page, pick(["ate", "ate", "cate", "deformation"]));
        [behind, ahead] = [behind + 1, 0];
      },
      async back() {
        if (behind === 0) return;
        await travel(page, -1);
        [behind, ahead] = [behind - 1, ahead + 1];
      },
      async forward() {
        if (ahead === 0) return;
        await travel(page, 1);
        [behind, ahead] = [behind + 1, ahead - 1];
      },
    };
    const trail = [];
    for (let step = 0; step < STEPS; step++) {
      const isAway = !(await page.$(inLab(".analysis")));
      trail.push(pick(isAway ? ["tab", "back", "forward"] : [...Object.keys(moves), "menu"]));
      await moves[trail.at(-1)]();
      // Unchecked moves land in the middle of a run.
      if (pick([true, false])) continue;
      results += await check(page).catch((error) => assert.fail(`After ${trail}: ${error.message}`));
    }
    await goTo(page, "ate");
    await check(page);
    assert.match(await textOf(page, inLab(".title")), /\.csv/);
    assert.equal((await shownSettings(page)).treatment, "a");
    assert.ok(results > 2, `only ${results} results were checked`);
    await closeCleanly(page);
  });
}
