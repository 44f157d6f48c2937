// The labs and embeds in Safari's engine. The lessons' own tests run in it too.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { run } from "postcal";
import { ENGINES, SINGLE_FILE, STUDIES, blankFigures, closeCleanly } from "./support.js";
import { serve, settled, useBrowser, visit } from "./support.js";

const SMALL = {
  deformation: { n: 2000, replicates: 3 },
  learners: { n: 600, replicates: 2 },
  cate: { replicates: 5 },
  ate: { repeats: 1 },
};

/** The lab's last report, after it has been made to run again. */
const reportFor = (seed) =>
  new Promise((resolve) => {
    const lab = document.querySelector("postcal-lab");
    lab.addEventListener("postcal-result", ({ detail }) => !lab.busy && resolve(detail));
    lab.setAttribute("seed", seed);
  });

describe("webkit", { skip: !ENGINES.includes("webkit") && "WebKitGTK needs Linux" }, () => {
  const browser = useBrowser("webkit");

  for (const study of STUDIES) {
    test(`${study} runs from disk, and gives Node's numbers`, async () => {
      const page = await visit(browser(), `${SINGLE_FILE}#${new URLSearchParams({ study, ...SMALL[study] })}`);
      await settled(page);
      assert.deepEqual(await page.evaluate(reportFor, "Ada"), await run(study, { ...SMALL[study], seed: "Ada" }));
      assert.deepEqual(await blankFigures(page), []);
      await closeCleanly(page);
    });
  }

  test("an element and a sandboxed frame show the same, and a slider moves it", async (context) => {
    const lab = await serve(context);
    const { origin } = await serve(context, {
      "": `<script src="postcal.js"></script><postcal-lab controls="gamma" figures="estimates"></postcal-lab>
        <iframe sandbox="allow-scripts" src="${lab.origin}/postcal.html#controls=gamma&figures=estimates&embed=1"></iframe>`,
    });
    const page = await visit(browser(), origin);
    const sentence = await settled(page);
    await page.$eval("postcal-lab", ({ shadowRoot }) => {
      const slider = Object.assign(shadowRoot.querySelector("[type=range]"), { value: "0" });
      slider.dispatchEvent(new Event("input"));
    });
    assert.match(await settled(page), /^Underconfident/);
    await page.enterFrame();
    assert.equal(await settled(page), sentence);
    assert.deepEqual(await blankFigures(page), []);
    await closeCleanly(page);
  });
});
