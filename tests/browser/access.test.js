// Screen readers, keyboards and small screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { CLEAN, give, openApp } from "./analysis.js";
import { SINGLE_FILE, STUDIES, openPage, settled, useBrowser } from "./support.js";
import { blankFigures, closeCleanly, find, inLab, press, saved, textOf } from "./support.js";

const browser = useBrowser("chrome");
const SMALL = { deformation: "n=1000", learners: "n=500&replicates=2", cate: "replicates=5", ate: "repeats=1" };

async function open(study, theme, width) {
  const page = await openPage(browser(), `${SINGLE_FILE}#study=${study}&${SMALL[study]}&theme=${theme}`, { width });
  await settled(page);
  return page;
}

async function unfold(page) {
  await page.$$eval(inLab("details"), (all) => all.forEach((details) => (details.open = true)));
  await page.$$eval(inLab(":is(.fold, .more button, .unfold)"), (all) => all.forEach((toggle) => toggle.click()));
  await page.$eval(inLab(".actions [aria-expanded]"), (toggle) => toggle.click());
}

async function violations(page) {
  await page.evaluate(axe.source);
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations, passes } = await page.evaluate((runOnly) => window.axe.run({ runOnly }), runOnly);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

for (const study of STUDIES) {
  for (const [theme, width] of Object.entries({ light: 1280, dark: 320 })) {
    test(`${study} meets WCAG 2.2 AA, ${theme} and ${width} px wide`, async () => {
      const page = await open(study, theme, width);
      await unfold(page);
      assert.deepEqual(await blankFigures(page), []);
      assert.deepEqual(await violations(page), []);
      assert.ok((await overflow(page)) <= 0);
      await closeCleanly(page);
    });
  }

  test(`Tab reaches every control and figure of ${study}`, async () => {
    const page = await open(study, "light", 1280);
    await unfold(page);
    const count = await page.$$eval(inLab(":is(button, input, select, summary, canvas, .scroller)"), (all) => {
      window.unreached = new Set(all.filter((each) => each.checkVisibility() && !each.disabled));
      all.forEach((each) => each.addEventListener("focus", () => window.unreached.delete(each)));
      return window.unreached.size;
    });
    for (let step = 0; step < count + 12; step++) await page.keyboard.press("Tab");
    assert.ok(count > 30);
    assert.deepEqual(await page.evaluate(() => [...window.unreached].map((each) => each.outerHTML)), []);
    await closeCleanly(page);
  });
}

test("the embed builder meets WCAG 2.2 AA at 320 px", async () => {
  const page = await open("deformation", "light", 320);
  await press(page, "Embed");
  await settled(page, "dialog postcal-lab");
  assert.deepEqual(await violations(page), []);
  assert.equal(await page.$eval("dialog", (dialog) => dialog.scrollWidth - dialog.clientWidth), 0);
  await closeCleanly(page);
});

test("keys move a slider and read a figure's marks", async () => {
  const page = await open("deformation", "light", 1280);
  await page.focus(inLab("[type=range][name=gamma]"));
  await page.keyboard.press("Home");
  assert.match(await settled(page), /^Underconfident/);
  await page.focus(inLab("[data-figure=estimates] canvas"));
  await page.keyboard.press("End");
  assert.match(await textOf(page, inLab("[data-figure=estimates] .tip")), /Calibrated.*Estimated effect.*\d/);
  await closeCleanly(page);
});

test("an analysis goes from file to report by keyboard at 375 px, and meets WCAG 2.2 AA on the way", async () => {
  const page = await openApp(browser(), "study=ate&learner=logistic", { width: 375, height: 750 });
  const tabTo = async (selector) => {
    for (let step = 0; step < 120; step++) {
      await page.keyboard.press("Tab");
      if (await page.$(inLab(`${selector}:focus`))) return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  };
  const check = async () => assert.deepEqual([await violations(page), (await overflow(page)) > 0], [[], false]);
  await give(
    page,
    "A long name for a file, such as people give them (final, version 2).csv",
    CLEAN.replace(/,0,(?=[^,]*$)/gm, ",2,"),
  );
  for (const [selector, key] of [
    ["#role-treatment", "a"],
    ["#role-outcome", "y"],
    ['[aria-label="Covariates: x1"]', "Space"],
  ]) {
    await tabTo(selector);
    await page.keyboard.press(key);
  }
  await find(page, ".refusal p");
  await check();
  await tabTo("#role-treated");
  await page.keyboard.press("1");
  await settled(page);
  assert.deepEqual(await blankFigures(page), []);
  await check();
  await tabTo("[data-export=report]");
  assert.equal((await saved(page, () => page.keyboard.press("Enter"))).name, "report.html");
  await closeCleanly(page);
});
