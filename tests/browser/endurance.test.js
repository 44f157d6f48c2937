// Long and rough use.

import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "postcal";
import { SINGLE_FILE, openPage, settled, useBrowser } from "./support.js";
import { closeCleanly, find, inLab, keepReports, lastReport, press, textOf, typeInto } from "./support.js";

const browser = useBrowser("chrome");
const open = (fragment) => openPage(browser(), `${SINGLE_FILE}#${fragment}`, { prepare: keepReports });

/** Runs in the page: seeded slider moves and menu choices, with a cancel or another lab now and then. */
async function fiddle(count, state) {
  const pick = (options) => options[(state = (state * 48271) % 2147483647) % options.length];
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  for (let done = 0; done < count; done++) {
    // A lab that is new has no controls for a moment.
    while (!document.querySelector("postcal-lab").saved) await pause(5);
    const lab = document.querySelector("postcal-lab").shadowRoot;
    const control = pick([
      ...lab.querySelectorAll(
        ".controls > .fields > :not([hidden]) :is([type=range], select), .analysis #control-calibrator",
      ),
    ]);
    if (done % 40 === 39) pick(document.querySelectorAll("nav a[href^='#study']")).click();
    else if (done % 15 === 14) lab.querySelector(".progress button").click();
    else if (control.type === "range") {
      control.value = control.max * pick([0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
      control.dispatchEvent(new Event("input"));
    } else {
      control.value = pick(control.options).value;
      control.dispatchEvent(new Event("change"));
    }
    await pause(pick([0, 0, 0, 0, 2, 5, 10, 40]));
  }
}

/** Megabytes of JavaScript objects, array buffers and wasm memory, in the page and its workers. */
async function memory(page) {
  let bytes = 0;
  for (const client of [await page.createCDPSession(), ...page.workers().map((worker) => worker.client)]) {
    await client.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await client.send("Runtime.getHeapUsage");
    const prototype = (await client.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype" })).result;
    const { objects } = await client.send("Runtime.queryObjects", { prototypeObjectId: prototype.objectId });
    const { result } = await client.send("Runtime.callFunctionOn", {
      objectId: objects.objectId,
      functionDeclaration: "function () { return this.reduce((sum, { buffer }) => sum + buffer.byteLength, 0); }",
    });
    assert.ok(result.value > 0);
    bytes += usedSize + backingStorageSize + result.value;
  }
  return bytes / 1e6;
}

const pixels = (page) => page.$$eval(inLab(".first canvas"), (all) => all.map((canvas) => canvas.toDataURL()).join());

test("2,000 rapid changes leave the right figure and steady memory", async (context) => {
  const page = await open("study=deformation");
  await settled(page);
  const sizes = [];
  for (const seed of [1, 2, 3, 4]) {
    await page.evaluate(fiddle, 500, seed);
    await page.click("nav a[href='#study=deformation']");
    await find(page, "#control-gamma");
    await typeInto(page, "gamma", `1.${seed}`);
    await settled(page);
    sizes.push(Math.round(await memory(page)));
  }
  context.diagnostic(`Megabytes after each 500 changes: ${sizes.join(", ")}`);
  assert.ok(sizes[3] < Math.max(sizes[0], sizes[1]) + 50, sizes.join());

  const report = await lastReport(page);
  assert.equal(report.settings.gamma, 1.4);
  assert.deepEqual(report, await run("deformation", report.settings));
  const painted = await pixels(page);
  await page.waitForFunction(() => location.hash.includes("gamma=1.4"));
  await page.reload();
  await settled(page);
  assert.ok(painted === (await pixels(page)), "the figures differ from a fresh page's");
  await closeCleanly(page);
});

test("cancel keeps the finished replicates, and resume goes on", async () => {
  const page = await open("study=deformation&replicates=10000");
  await page.waitForFunction(() => window.report?.replicates > 0);
  await press(page, "Cancel");
  await settled(page);
  assert.match(await textOf(page, inLab(".progress")), /^Stopped/);
  const { replicates } = await lastReport(page);
  await page.click("nav a[href='#study=cate']");
  await page.waitForSelector("postcal-lab[study=cate]");
  await page.goBack();
  await page.waitForSelector("postcal-lab[study=deformation]");
  await settled(page);
  assert.match(await textOf(page, inLab(".progress")), /^Stopped/);
  await press(page, "Resume");
  await page.waitForFunction(
    (before) => window.report.study === "deformation" && window.report.replicates > before + 20,
    {},
    replicates,
  );
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("Escape");
  assert.match(await textOf(page, inLab(".progress")), /^Stopped/);
  await closeCleanly(page);
});

test("a worker that dies is replaced, and the user is told", async () => {
  const page = await open("study=deformation&n=1000");
  await settled(page);
  for (const worker of page.workers()) {
    await worker.evaluate(() => (self.onmessage = () => reportError(new Error("a staged fault"))));
  }
  await typeInto(page, "gamma", "3");
  await settled(page);
  assert.match(await textOf(page, inLab(".message.hint")), /worker stopped.*replaced/);
  assert.deepEqual(await lastReport(page), await run("deformation", { n: 1000, gamma: 3 }));
  await page.close();
});
