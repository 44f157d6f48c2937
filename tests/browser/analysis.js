// Working an analysis, as a user would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { run } from "postcal";
import { casePath } from "../node/support.js";
import { SINGLE_FILE, find, inLab, keepReports, lastReport, openPage, settled } from "./support.js";

/** Its columns are x1, x2, p, a and y. */
export const CLEAN = readFileSync(casePath("clean.csv"), "utf8");

export const choose = async (page, selector, value) => (await find(page, selector)).select(value);

export async function tick(page, label) {
  const box = await find(page, `[aria-label="${label}"]`);
  await box.evaluate((input) => input.scrollIntoView({ block: "center" }));
  await box.click();
}

export async function chooseRoles(page, treatment, outcome, ...covariates) {
  await choose(page, "#role-treatment", treatment);
  await choose(page, "#role-outcome", outcome);
  for (const name of covariates) await tick(page, `Covariates: ${name}`);
}

/** Waits until the lab is at rest, with or without a result. */
export const atRest = (page) =>
  page.waitForFunction(
    () => {
      const lab = document.querySelector("postcal-lab");
      return lab?.saved && !lab.busy;
    },
    { polling: 20, timeout: 90_000 },
  );

/** Opens a file of this name and these bytes or this text, and waits until it is read. */
export const give = (page, name, content) =>
  page.$eval(
    "postcal-lab",
    (lab, name, content) => lab.open(new File([Array.isArray(content) ? new Uint8Array(content) : content], name)),
    name,
    typeof content === "string" ? content : [...content],
  );

export async function goTo(page, study) {
  await page.$eval(`nav a[href='#study=${study}']`, (link) => link.click());
  await page.waitForSelector(`postcal-lab[study=${study}]`);
}

/** Back or Forward. */
export const travel = (page, by) =>
  page.evaluate(
    (by) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => setTimeout(resolve), { once: true });
        // Two entries may have one address.
        addEventListener("popstate", () => setTimeout(resolve, 100), { once: true });
        history.go(by);
      }),
    by,
  );

export async function openApp(browser, fragment = "study=ate&learner=logistic", size = {}) {
  const page = await openPage(browser, `${SINGLE_FILE}#${fragment}`, { prepare: keepReports, ...size });
  await settled(page);
  return page;
}

/** A page with CLEAN analysed. */
export async function openAnalysis(browser, size) {
  const page = await openApp(browser, undefined, size);
  await give(page, "clean.csv", CLEAN);
  await chooseRoles(page, "a", "y", "x1", "x2");
  await settled(page);
  return page;
}

/** What the controls say, whether folded or not. */
export const shownSettings = (page) =>
  page.$eval(inLab(".analysis"), (root) => {
    const values = {};
    for (const input of root.querySelectorAll(".field :is(select, [type=text])[name]"))
      values[input.name] = input.value;
    for (const box of root.querySelectorAll(".columns :checked")) {
      const [, list, column] = /^(.*?): (.*)$/s.exec(box.ariaLabel);
      (values[{ Categories: "categorical" }[list] ?? list.toLowerCase()] ??= []).push(column);
    }
    return values;
  });

export async function assertAsApi(page, data) {
  await settled(page);
  const report = await lastReport(page);
  assert.deepEqual(report, await run(report.study, { ...report.settings, data }));
  return report;
}

export const isInView = (page, selector) =>
  page.$eval(inLab(selector), (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  });
