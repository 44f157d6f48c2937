// The second module reaches every place that the first does, and only when a file needs it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { run } from "postcal";
import { root } from "../../scripts/shell.js";
import { scratchFolder } from "../node/support.js";
import { BROWSERS, closeCleanly, fileUrl, openPage, serve, useBrowser } from "./support.js";

const read = (path) => readFileSync(join(root, path));
const ROLES = {
  treatment: "a",
  treated: "1",
  outcome: "y",
  covariates: "grade",
  learner: "logistic",
  folds: 1,
  estimator: "hajek",
};
const SPSS = read("tests/formats/trial.zsav");
const expected = (await run("ate", { ...ROLES, data: SPSS })).raw.estimate;
const script = (name) => read(`dist/${name}`).toString();

/** The estimate, or the refusal. */
async function estimate(frame, bytes = SPSS, roles = ROLES) {
  await frame.waitForFunction(() => window.postcal);
  const analyse = (roles, bytes) =>
    window.postcal.run("ate", { ...roles, data: Uint8Array.from(bytes.split(",")) }).then(
      (report) => report.raw.estimate,
      (error) => error.message,
    );
  return frame.evaluate(analyse, roles, bytes.join());
}

for (const name of BROWSERS) {
  describe(name, () => {
    const browser = useBrowser(name);

    test("a sandboxed frame fetches the readers for an SPSS file, and not for a CSV file", async (context) => {
      const { origin, requests } = await serve(context, {
        "": '<iframe sandbox="allow-scripts" src="inner"></iframe>',
        inner: '<script src="postcal.js"></script>',
        "postcal-readers.js": script("postcal-readers.js"),
      });
      const page = await openPage(browser(), origin);
      const frame = await (await page.$("iframe")).contentFrame();
      const fetches = () => requests.filter((url) => url.includes("readers")).length;
      assert.equal(
        typeof (await estimate(frame, read("tests/workbooks/clinic.csv"), { ...ROLES, covariates: "income" })),
        "number",
      );
      assert.equal(fetches(), 0);
      assert.match(await estimate(frame, SPSS.subarray(0, 700)), /SPSS file .* damaged/);
      assert.deepEqual([await estimate(frame), fetches()], [expected, 1]);
      await closeCleanly(page);
    });

    test("they load from disk", async (context) => {
      const path = join(scratchFolder(context), "page.html");
      writeFileSync(path, `<script src="${fileUrl("dist/lessons/postcal.js")}" defer></script>`);
      const page = await openPage(browser(), pathToFileURL(path).href);
      assert.equal(await estimate(page), expected);
      await closeCleanly(page);
    });

    test("the ES module imports them, and a script without them says what to do", async (context) => {
      const { origin } = await serve(context, {
        "": '<script type="module">window.postcal = await import("./module.js")</script>',
        "module.js": script("postcal.mjs"),
        "postcal-readers.js": script("postcal-readers.js"),
      });
      const page = await openPage(browser(), origin);
      assert.equal(await estimate(page), expected);
      await page.goto((await serve(context, { "": '<script src="postcal.js"></script>' })).origin);
      assert.match(await estimate(page), /needs postcal-readers\.js/);
      await page.close();
    });
  });
}
