// The lessons as a student meets them, from disk: in the single file, and as pages of their own.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { root } from "../../scripts/shell.js";
import { run } from "../../www/node/index.js";
import { requestOf } from "../node/lesson-settings.js";
import { scratchFolder } from "../node/support.js";
import { ENGINES, SINGLE_FILE, blankFigures, closeCleanly, fileUrl, serve, textOf } from "./support.js";
import { useBrowser, visit } from "./support.js";

const contents = readFileSync(join(root, "www", "lessons", "index.html"), "utf8");
const LESSONS = [...contents.matchAll(/href="(\w+)\.html"/g)].map(([, name]) => name);
const NAME_BOX = "postcal-seed >>> input";
const inApp = (name) => `${SINGLE_FILE}#lesson=${name}`;

// Polled, since waiting for a selector misses changes inside a shadow root.
const until = (page, holds, ...args) => page.waitForFunction(holds, { polling: 50, timeout: 90_000 }, ...args);
const untilStarted = (page) => until(page, () => document.querySelector("postcal-seed")?.shadowRoot);
const untilStill = (page, id) =>
  until(page, (id) => document.getElementById(id).saved && !document.getElementById(id).busy, id);

async function openLesson(browser, url, options) {
  const page = await visit(browser, url, options);
  await untilStarted(page);
  return page;
}

/** Leaves no work for the next test to find. */
async function leave(page) {
  await page.evaluate(() => localStorage.clear());
  await closeCleanly(page);
}

/** Chooses the answer at this place, and waits for the lab that it reveals. */
async function predict(page, id, place = 0) {
  const choose = (lab, place) => {
    const { shadowRoot } = lab.closest("postcal-predict");
    shadowRoot.querySelectorAll("[type=radio]")[place].click();
    shadowRoot.querySelector(".primary").click();
    lab.scrollIntoView();
  };
  await page.$eval(`#${id}`, choose, place);
  await untilStill(page, id);
}

const enterName = (page, name) =>
  page.$eval(
    "postcal-seed",
    ({ shadowRoot }, value) =>
      Object.assign(shadowRoot.querySelector("input"), { value }).dispatchEvent(new Event("change")),
    name,
  );

const isHidden = (page, id) => page.$eval(`#${id}`, (lab) => lab.getClientRects().length === 0);
const quoted = (page, id) =>
  page.$eval(`#${id}`, (lab) =>
    [...lab.parentNode.querySelectorAll("postcal-value")].map((value) => [value.getAttribute("of"), value.textContent]),
  );

const reports = new Map();

/** Compares each number in the text with the API's, for the lab's present settings. Gives the text of them all. */
async function assertLive(page, id) {
  const { study, settings } = requestOf(await page.$eval(`#${id}`, (lab) => lab.saved));
  const key = JSON.stringify([study, settings]);
  if (!reports.has(key)) reports.set(key, await run(study, settings));
  const values = await quoted(page, id);
  assert.ok(values.length > 0);
  for (const [path, text] of values) {
    const right = path.split(".").reduce((part, key) => part[key], reports.get(key)) * (text.endsWith("%") ? 100 : 1);
    const rounding = 0.5001 * 10 ** -(/\.(\d+)/.exec(text)?.[1].length ?? 0);
    const shown = parseFloat(text.replaceAll(",", "").replace("−", "-"));
    assert.ok(Math.abs(shown - right) <= rounding, `${path} reads "${text}", not ${right}`);
  }
  return values.join();
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const value of ["dark", "light"]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    const hasScheme = (value) => getComputedStyle(document.querySelector("postcal-seed")).colorScheme === value;
    await page.waitForFunction(hasScheme, { polling: 50 }, value);
    const { violations } = await page.evaluate(() =>
      globalThis.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] }),
    );
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${value} ${id}: ${nodes[0].html}`),
      [],
    );
  }
}

const overflow = (page) => page.$eval("html", (html) => html.scrollWidth - html.clientWidth);
const heading = (page, text) =>
  until(page, (text) => document.querySelector("postcal-lesson h1")?.textContent.includes(text), text);

for (const name of ENGINES) {
  describe(name, () => {
    const browser = useBrowser(name);
    const audit = async (page) => {
      assert.equal(await overflow(page), 0);
      if (name === "chrome") await assertAccessible(page);
    };

    for (const lesson of LESSONS) {
      test(`"${lesson}" fits a phone, and quotes the API's numbers in its own words`, async () => {
        const page = await openLesson(browser(), `${inApp(lesson)}&seed=Ada`, { width: 320 });
        for (const id of await page.evaluate(() =>
          [...document.querySelectorAll("postcal-lab")].map((lab) => lab.id),
        )) {
          assert.ok(await isHidden(page, id));
          await predict(page, id);
          const [seed, wanted, shown, otherWords] = await page.$eval(`#${id}`, (lab) => [
            lab.saved.seed,
            lab.getAttribute("figures"),
            [...lab.shadowRoot.querySelectorAll("figure")].map((figure) => figure.dataset.figure).join(),
            [...lab.shadowRoot.querySelectorAll(".notices, .sentence, .message")]
              .flatMap((part) => (part.getClientRects().length > 0 ? part.textContent : []))
              .join(""),
          ]);
          assert.deepEqual([seed, shown, otherWords], ["Ada", wanted, ""]);
          await assertLive(page, id);
        }
        await audit(page);
        await leave(page);
      });
    }

    test("the name, the answers and the controls stay through the tabs, Back and a reload, until erased", async (context) => {
      const { origin } = await serve(context);
      const page = await openLesson(browser(), `${origin}/postcal.html#lesson=weighting&seed=Grace`);
      await predict(page, "timid", 2);
      await page.$eval("#timid", (lab) => lab.setAttribute("gamma", "0.5"));
      await page.$eval('header a[href="#lesson=index"]', (link) => link.click());
      await heading(page, "Lessons");
      await enterName(page, "Ada");
      const work = async () => {
        await heading(page, "Wrong chances");
        await untilStill(page, "timid");
        assert.deepEqual(await blankFigures(page, "#timid"), []);
        assert.ok(await isHidden(page, "bold"));
        return page.$eval("#timid", ({ saved, parentNode }) => [
          saved.seed,
          saved.gamma,
          [...parentNode.shadowRoot.querySelectorAll("[type=radio]")].findIndex((radio) => radio.checked),
        ]);
      };
      await page.evaluate(() => history.back());
      assert.deepEqual(await work(), ["Ada", "0.5", 2]);
      await page.reload();
      assert.deepEqual(await work(), ["Ada", "0.5", 2]);
      await page.$eval("postcal-seed", ({ shadowRoot }) => shadowRoot.querySelector(".erase button").click());
      await page.reload();
      await untilStarted(page);
      assert.ok(await isHidden(page, "timid"));
      assert.equal(await page.$eval("postcal-lesson", (lesson) => lesson.seed), "");
      await leave(page);
    });

    test("a lesson copied beside postcal.js needs nothing else", async (context) => {
      const folder = scratchFolder(context);
      copyFileSync(join(root, "www", "lessons", "effects.html"), join(folder, "mine.html"));
      copyFileSync(join(root, "dist", "postcal.js"), join(folder, "postcal.js"));
      const page = await openLesson(browser(), pathToFileURL(join(folder, "mine.html")).href);
      await predict(page, "few");
      await assertLive(page, "few");
      await leave(page);
    });
  });
}

describe("in one browser", () => {
  const browser = useBrowser("chrome");

  test("by keyboard, nothing is revealed without a prediction, and the feedback fits the choice", async () => {
    const page = await openLesson(browser(), inApp("calibration"));
    await assertAccessible(page);
    const [first, second] = await page.$$("postcal-predict");
    const choose = async (question, place) => {
      await (await question.$(">>> input[type=radio]")).focus();
      for (const key of [" ", ...Array(place).fill("ArrowDown"), "Tab", "Enter"]) await page.keyboard.press(key);
      return question.evaluate((self) => self.shadowRoot.activeElement.textContent);
    };
    await (await first.$(">>> button.primary")).click();
    assert.match(await textOf(first, ">>> .message"), /Choose an answer first/);
    assert.ok(await isHidden(page, "exaggerated"));
    assert.match(await choose(first, 2), /^Not quite\. The model exaggerates/);
    assert.match(await textOf(first, ">>> .right"), /Most, but/);
    assert.match(await choose(second, 1), /^Well predicted\./);
    await leave(page);
  });

  test("the numbers follow a name, however it is typed, and it goes on to the next lesson", async () => {
    const page = await openLesson(browser(), inApp("weighting"));
    await predict(page, "bold");
    const seen = [await assertLive(page, "bold")];
    for (const name of ["O'Brien", "O’Brien", "Jos\u00e9", "Jose\u0301", "", "Zoë & <b>"]) {
      await enterName(page, name);
      await untilStill(page, "bold");
      seen.push(await assertLive(page, "bold"));
    }
    assert.deepEqual(
      seen.map((text) => seen.indexOf(text)),
      [0, 1, 1, 3, 3, 0, 6],
    );
    await page.waitForFunction(() => location.hash === "#lesson=weighting&seed=Zo%C3%AB+%26+%3Cb%3E");
    await page.click("a[rel=next]");
    await heading(page, "Trees");
    assert.equal(await page.$eval(NAME_BOX, (input) => input.value), "Zoë & <b>");
    await leave(page);
  });

  test("quoted numbers dim until they are new", async () => {
    const page = await openLesson(browser(), inApp("weighting"));
    await predict(page, "timid");
    const opacities = await page.$eval("#timid", async (lab) => {
      const opacity = () => lab.parentNode.querySelector("postcal-value").style.opacity;
      const after = (name) => new Promise((resolve) => addEventListener(name, () => resolve(opacity())));
      lab.closest("postcal-lesson").seed = "Ada";
      return Promise.all([after("postcal-change"), after("postcal-result")]);
    });
    assert.deepEqual(opacities, ["0.35", ""]);
    await leave(page);
  });

  test("on a phone, a tap on a lesson opens it straight after a name is typed", async () => {
    const page = await openLesson(browser(), inApp("index"), { width: 375 });
    const link = await page.$(".contents a");
    const place = await link.boundingBox();
    await page.type(NAME_BOX, "Augusta Ada King, Countess of Lovelace");
    await page.$eval(NAME_BOX, (input) => input.blur());
    assert.deepEqual(await link.boundingBox(), place);
    await link.click();
    await heading(page, "calibrated");
    await leave(page);
  });

  test("the Lessons tab lists every lesson, and an unknown one is named", async () => {
    const page = await visit(browser(), inApp("lost"), { width: 320 });
    await page.waitForSelector("postcal-lab");
    assert.match(await textOf(page, "main > .message"), /no lesson "lost"/);
    await page.click('header a[href="#lesson=index"]');
    await heading(page, "Lessons");
    assert.deepEqual(
      await page.$$eval(".contents a", (all) => all.map((link) => link.hash)),
      LESSONS.map((lesson) => `#lesson=${lesson}`),
    );
    await assertAccessible(page);
    await leave(page);
  });

  test("the published pages lead from one to the next, with the name from the link", async () => {
    const page = await openLesson(browser(), `${fileUrl("dist/lessons/index.html")}#seed=Ada`);
    const visited = [];
    for (let link = await page.$(".contents a"); link; link = await page.$("a[rel=next]")) {
      await Promise.all([page.waitForNavigation(), link.click()]);
      await untilStarted(page);
      visited.push(page.url().split("/").at(-1));
    }
    assert.deepEqual(
      visited,
      LESSONS.map((lesson) => `${lesson}.html#seed=Ada`),
    );
    await leave(page);
  });

  test("in a sandbox that resizes to fit, Next shows the new lesson's top, and Back has the answer", async (context) => {
    const lab = await serve(context);
    const { origin } = await serve(context, {
      "": `<script>onmessage = ({ data }) => data.height && (document.querySelector("iframe").height = data.height)</script>
        <iframe sandbox="allow-scripts" width="100%" src="${lab.origin}/postcal.html#lesson=weighting&embed=1"></iframe>
        <div style="height: 3000px"></div>`,
    });
    const page = await visit(browser(), origin, { width: 375, height: 600 });
    const frame = await (await page.$("iframe")).contentFrame();
    await untilStarted(frame);
    await predict(frame, "timid");
    await page.$eval("iframe", (holder) => holder.scrollIntoView(false));
    await until(page, () => scrollY > 600);
    await frame.$eval("a[rel=next]", (link) => link.click());
    await until(page, () => scrollY < 50);
    await frame.evaluate(() => history.back());
    await heading(frame, "Wrong chances");
    assert.ok(!(await isHidden(frame, "timid")));
    await closeCleanly(page);
  });

  test("an author is told of a mistyped answer or path", async (context) => {
    const folder = scratchFolder(context);
    const values = ["sample.raw", "sample.rwa.estimate"].map((path) => `<postcal-value of="${path}"></postcal-value>`);
    const lesson = `<script src="postcal.js"></script><postcal-lesson><postcal-seed></postcal-seed>
      <postcal-predict question="Where?" answer="hihg"><postcal-choice value="high">High</postcal-choice>
      <postcal-lab id="lab" n="500" figures="estimates"></postcal-lab>${values.join("")}</postcal-predict></postcal-lesson>`;
    writeFileSync(join(folder, "mine.html"), lesson);
    copyFileSync(join(root, "dist", "postcal.js"), join(folder, "postcal.js"));
    const page = await openLesson(browser(), pathToFileURL(join(folder, "mine.html")).href);
    assert.match(await textOf(page, "postcal-predict >>> .message"), /author.*"hihg".*They are high/);
    await predict(page, "lab");
    const [[, whole], [, misspelt]] = await quoted(page, "lab");
    assert.match(whole, /author.*not one value; choose from .*estimate/);
    assert.match(misspelt, /author.*no "rwa"; choose from .*raw/);
    await leave(page);
  });
});
