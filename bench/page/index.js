// Times the single file, opened from disk in each browser, and prints a Markdown table.
//
// Usage: node bench/page/index.js [PATTERN] [chrome|firefox], after a build.

import { join } from "node:path";
import { BROWSERS, SINGLE_FILE, STUDIES, launch, openPage, settled } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";
import { numbersFile } from "../files.js";
import { change, drag, throughApi, throughLab, watch } from "./in-page.js";

/** @import { Browser, ElementHandle, Page } from "puppeteer-core" */
/** @typedef {{ task: string, measure: (browser: Browser) => Promise<number[]> }} Row */

const OPENINGS = 5;

/** @type {(page: Page) => Promise<{ firstMs: number, longestMs: number, progressShown: boolean }>} */
const seenIn = (page) => page.evaluate(() => Reflect.get(window, "seen"));

/**
 * @param {Browser} browser
 * @param {string} fragment
 * @param {(page: Page) => Promise<number[]>} measure
 */
async function inLab(browser, fragment, measure, height = 800) {
  const prepare = (/** @type {Page} */ page) => page.evaluateOnNewDocument(watch);
  const page = await openPage(browser, `${SINGLE_FILE}#${fragment}`, { height, prepare });
  await settled(page);
  return measure(page).finally(() => page.close());
}

/** @type {(study: string) => Row} */
const opening = (study) => ({
  task: `Opening \`${study}\`: first result / all replicates / longest pause`,
  async measure(browser) {
    /** @type {number[][]} */
    const runs = [];
    while (runs.length < OPENINGS) {
      const times = await inLab(browser, `study=${study}`, async (page) => {
        const allMs = await page.evaluate(() => performance.now());
        // Figures out of view are painted last.
        await new Promise((resolve) => setTimeout(resolve, 600));
        const { firstMs, longestMs } = await seenIn(page);
        return [firstMs, allMs, longestMs];
      });
      runs.push(times);
    }
    return runs[0].map((_, at) => runs.map((run) => run[at]).sort((left, right) => left - right)[OPENINGS >> 1]);
  },
});

/** @type {(name: string, fragment: string, slider: string, height?: number) => Row} */
const sliding = (name, fragment, slider, height) => ({
  task: `Slider \`${slider}\`, ${name}: median / 95th percentile`,
  measure: (browser) =>
    inLab(browser, fragment, (page) => page.evaluate(drag, slider).then((times) => [times[49], times[94]]), height),
});

/** @type {(rowCount: number) => Row} */
const file = (rowCount) => ({
  task: `A file of ${rowCount.toLocaleString("en")} × 20: preview / textbook estimate / other calibrator / longest pause`,
  measure: (browser) =>
    inLab(browser, "study=ate&learner=logistic&folds=1&estimator=hajek", async (page) => {
      const picker = /** @type {ElementHandle<HTMLInputElement>} */ (await page.$("postcal-lab >>> [type=file]"));
      const path = numbersFile(rowCount);
      await page.evaluate(() => (Reflect.get(window, "seen").longestMs = 0));
      const start = performance.now();
      await picker.uploadFile(path);
      await page.waitForFunction(
        () => document.querySelector("postcal-lab")?.shadowRoot?.querySelector("details[open] .columns"),
        { polling: 10 },
      );
      const previewMs = performance.now() - start;
      const estimateMs = await page.evaluate(change, { treatment: "a", outcome: "y", covariates: "*" });
      const otherMs = await page.evaluate(change, { calibrator: "isotonic" });
      const { longestMs, progressShown } = await seenIn(page);
      if (!progressShown) throw new Error("The page showed no progress.");
      return [previewMs, estimateMs, otherMs, longestMs];
    }),
});

/** @type {(method: string, parameters: Record<string, string>) => Row} */
const headline = (method, parameters) => ({
  task: `A million rows, ${method}: from file to headline / the same through the API / longest pause`,
  async measure(browser) {
    const path = numbersFile(1_000_000);
    const values = { ...parameters, treatment: "a", outcome: "y", covariates: "*" };
    /** @type {(study: (file: File, values: Record<string, string>) => Promise<number>) => Promise<number[]>} */
    const timed = async (study) => {
      const page = await browser.newPage();
      await page.setContent("<input type=file>");
      await page.addScriptTag({ path: join(root, "dist", "postcal.js") });
      await page.evaluate(watch);
      const picker = /** @type {ElementHandle<HTMLInputElement>} */ (await page.$("input"));
      await picker.uploadFile(path);
      const file = await picker.evaluateHandle((input) => /** @type {File} */ (input.files?.[0]));
      const ms = await page.evaluate(study, file, values);
      const { longestMs } = await seenIn(page);
      await page.close();
      return [ms, longestMs];
    };
    const [[pageMs, longestMs], [apiMs]] = [await timed(throughLab), await timed(throughApi)];
    return [pageMs, apiMs, longestMs];
  },
});

const pattern = new RegExp(process.argv[2] ?? "", "i");
const rows = [
  ...STUDIES.map(opening),
  sliding("n = 10,000", "study=deformation", "gamma"),
  sliding("scores, n = 10,000", "study=deformation", "shift"),
  sliding("scores, n = 10,000", "study=deformation", "noise"),
  sliding("n = 10,000", "study=deformation", "separation"),
  sliding("ridge refitted, n = 10,000", "study=learners", "penalty"),
  sliding("n = 2,000", "study=cate", "shift"),
  sliding("n = 2,000", "study=cate", "bend"),
  sliding("n = 2,000, scatter plots in view", "study=cate", "noise", 1400),
  sliding("n = 100,000", "study=cate&n=100000&replicates=10", "noise"),
  file(100_000),
  file(1_000_000),
  headline("textbook", { learner: "logistic", folds: "1", estimator: "hajek" }),
  headline("default", {}),
].filter(({ task }) => pattern.test(task));

const lines = rows.map(({ task }) => [task]);
const versions = [];
for (const name of BROWSERS.filter((each) => (process.argv[3] ?? each) === each)) {
  const browser = await launch(name);
  versions.push(await browser.version());
  for (const [at, { measure }] of rows.entries()) {
    lines[at].push((await measure(browser)).map((ms) => Math.round(ms).toLocaleString("en")).join(" / "));
  }
  await browser.close();
}
for (const cells of [["milliseconds", ...versions], ["---", ...versions.map(() => "--:")], ...lines]) {
  console.log(`| ${cells.join(" | ")} |`);
}
