// State in links, and the snippets made from them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SINGLE_FILE, openPage, settled, useBrowser } from "./support.js";
import { blankFigures, closeCleanly, inLab, press, serve, textOf, typeInto } from "./support.js";

const browser = useBrowser("chrome");
const open = (fragment) => openPage(browser(), `${SINGLE_FILE}#${fragment}`);
const savedEntries = (page) => page.$eval("postcal-lab", (lab) => lab.saved);

// These were saved by earlier releases. Add to them, and never change one.
for (const { fragment, sentence } of JSON.parse(readFileSync(new URL("saved-links.json", import.meta.url)))) {
  const entries = Object.fromEntries(new URLSearchParams(fragment));
  test(`a saved ${entries.study} link of format ${entries.v} opens whole`, async () => {
    const page = await open(fragment);
    assert.match(await settled(page), new RegExp(sentence));
    const restored = await savedEntries(page);
    assert.deepEqual({ ...restored, ...entries, v: restored.v }, restored);
    await closeCleanly(page);
  });
}

test("the address follows the controls, and restores the view", async () => {
  const page = await open("study=deformation&n=1000");
  await settled(page);
  await typeInto(page, "gamma", "0.5");
  await page.select(inLab("#control-calibrator"), "isotonic");
  await page.waitForFunction(() => location.hash.includes("isotonic"));
  const sentence = await settled(page);
  assert.match(sentence, /^Underconfident .* After isotonic/);
  assert.match(page.url(), /#v=2&study=deformation&gamma=0.5&.*&replicates=10&.*&seed=7$/);
  await page.reload();
  assert.equal(await settled(page), sentence);
  await closeCleanly(page);
});

for (const [fragment, message] of Object.entries({
  "v=3&study=ate": /newer postcal/,
  "study=deformation&gam": /damaged/,
  "study=deformation&seed=%E2%8": /damaged/,
  "study=deformation&gama=2": /"gama".*"gamma".*0\.01 to 10/,
  "study=<b>": /"<b>"/,
})) {
  test(`#${fragment} gets a message`, async () => {
    const page = await open(fragment);
    await settled(page);
    assert.match(await textOf(page, "main > [role=alert]"), message);
    await closeCleanly(page);
  });
}

test("a value out of range gets a message, and the last figure stays", async () => {
  const page = await open("study=deformation&n=1000");
  const sentence = await settled(page);
  await typeInto(page, "gamma", "50");
  assert.match(await textOf(page, inLab("#fault-gamma")), /γ.*0\.01 to 10.*"50"/);
  assert.equal(await settled(page), sentence);
  assert.deepEqual(await blankFigures(page), []);
  await closeCleanly(page);
});

test("both snippets show the chosen controls and figures, with a seed that looks like markup", async (context) => {
  const pages = {};
  const { origin } = await serve(context, pages);
  const seed = '"><b>&é';
  const page = await openPage(browser(), `${origin}/postcal.html#${new URLSearchParams({ n: 1000, gamma: 3, seed })}`);
  const sentence = await settled(page);
  await press(page, "Embed");
  for (const name of ["mechanism", "estimates"]) await page.click(`dialog fieldset [value=${name}]`);
  await settled(page, "dialog postcal-lab");
  [pages.frame, pages.element] = await page.$$eval("dialog textarea", (boxes) => boxes.map((box) => box.value));
  for (const name of ["frame", "element"]) {
    await page.goto(`${origin}/${name}`);
    const frame = page.frames().at(-1);
    assert.equal(await settled(frame), sentence);
    const all = (selector, key) =>
      frame.$$eval(inLab(selector), (found, key) => found.map((each) => each.getAttribute(key)), key);
    assert.deepEqual(await all("figure", "data-figure"), ["reliability"]);
    assert.deepEqual(await all("label", "for"), ["control-gamma"]);
    assert.equal((await savedEntries(frame)).seed, seed);
  }
  await closeCleanly(page);
});
