// The published examples, from disk.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { run } from "../../www/node/index.js";
import { BROWSERS, closeCleanly, fileUrl, inLab, launch, openPage, settled, textOf } from "./support.js";

const example = (name) => fileUrl(`dist/examples/${name}`);

for (const name of BROWSERS) {
  describe(name, () => {
    let browser;
    before(async () => (browser = await launch(name)));
    after(() => browser.close());

    test("every link of the index leads to a file", async () => {
      const page = await openPage(browser, example("index.html"));
      const links = await page.$$eval("a", (all) => all.map((link) => link.href));
      assert.ok(links.includes(example("quarto.qmd")));
      assert.deepEqual(
        links.filter((link) => !existsSync(new URL(link))),
        [],
      );
      await closeCleanly(page);
    });

    test("plain HTML: a script drives the element, and the frame fits its content", async () => {
      const page = await openPage(browser, example("plain.html"));
      assert.match(await settled(page), /^Overconfident/);
      await page.click("#undo");
      const { raw } = (await run("deformation", { gamma: 1, replicates: 1 })).sample;
      await settled(page);
      assert.equal(await textOf(page, "#heard"), `The raw estimate is ${raw.estimate.toFixed(2)}.`);
      assert.equal(await textOf(page, "postcal-value"), raw.maxWeight.toFixed(1));

      const holder = await page.$("iframe");
      await holder.scrollIntoView();
      const frame = await holder.contentFrame();
      assert.match(await settled(frame), /^Raw predictions/);
      await frame.waitForFunction(() => Math.abs(document.body.offsetHeight - innerHeight) <= 1, { polling: 50 });
      await closeCleanly(page);
    });

    test("reveal.js: figures fit their slides, and a slider keeps the arrow keys but not those that turn a page", async () => {
      const page = await openPage(browser, example("reveal.html"));
      await page.waitForSelector(".reveal.ready");
      const slide = () => page.evaluate(() => globalThis.Reveal.getIndices().h);
      const assertFits = async () => {
        await settled(page, ".present postcal-lab");
        const heights = await page.$eval("section.present", (self) => [
          self.offsetHeight,
          self.parentNode.offsetHeight,
        ]);
        assert.ok(heights[0] > 400 && heights[0] <= heights[1], `the slide and the deck are ${heights} px tall`);
      };
      await page.keyboard.press("ArrowRight");
      await assertFits();
      await page.focus(inLab("input[type=range]"));
      await page.keyboard.press("ArrowRight");
      assert.ok(Number(await page.$eval("postcal-lab", (lab) => lab.saved.gamma)) > 2);
      assert.equal(await slide(), 1);
      for (const key of ["PageDown", " "]) {
        await page.focus(inLab("input[type=range]"));
        const gamma = await page.$eval("postcal-lab", (lab) => lab.saved.gamma);
        await page.keyboard.press(key);
        assert.deepEqual([await slide(), await page.$eval("postcal-lab", (lab) => lab.saved.gamma)], [2, gamma]);
        await assertFits();
        await page.keyboard.press("PageUp");
      }
      await closeCleanly(page);
    });
  });
}
