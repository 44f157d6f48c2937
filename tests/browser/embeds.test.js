// Embeds on a host's page: loading, printing, old browsers, and what the Embed dialog gives.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { scratchFolder } from "../node/support.js";
import { SINGLE_FILE, blankFigures, closeCleanly, fileUrl, inLab, openPage, press, saved } from "./support.js";
import { serve, settled, textOf, useBrowser } from "./support.js";

const browser = useBrowser("chrome");
const SCRIPT = '<!doctype html><script src="postcal.js"></script>';
const GAP = '<div style="height: 4000px"></div>';

async function openDialog(address) {
  const page = await openPage(browser(), `${address}#study=deformation&gamma=3&n=1000&seed=Zoë`);
  const sentence = await settled(page);
  await press(page, "Embed");
  await settled(page, "dialog postcal-lab");
  await settled(page, "dialog [inert] postcal-lab");
  return { page, sentence };
}

test("elements and frames out of view get their figures, ready to print", async (context) => {
  const lab = await serve(context);
  const element = (id) => `${GAP}<postcal-lab id="${id}" n="500" figures="estimates"></postcal-lab>`;
  const { origin } = await serve(context, {
    "": `${SCRIPT}${element("near")}${element("far")}<div hidden>${element("hidden")}</div>
      <iframe src="${lab.origin}/postcal.html#n=500&figures=estimates&embed=1" height="700"></iframe>`,
  });
  const page = await openPage(browser(), origin);
  for (const [frame, selector] of [
    [page, "#near"],
    [page, "#far"],
    [page.frames()[1], "postcal-lab"],
  ]) {
    await settled(frame, selector);
    assert.deepEqual(await blankFigures(frame, selector), []);
  }
  assert.equal(await page.$eval("#hidden", (lab) => lab.saved), undefined);
  await closeCleanly(page);
});

for (const [fault, script, words] of [
  ["lacks a feature", "delete window.DecompressionStream", /needs a newer browser: Safari 16\.4/],
  [
    "cannot compile SIMD",
    "WebAssembly.compile = () => Promise.reject(new Error())",
    /newer browser.*block WebAssembly/,
  ],
  [
    "gets the known answer wrong",
    "const { parse } = JSON; JSON.parse = (text) => parse(text, (key, value) => (key === 'ici' ? value + 1e-9 : value))",
    /test calculation wrong.*iOS 17/,
  ],
]) {
  test(`a browser that ${fault} is told which it needs, in the page and in an element`, async (context) => {
    const { origin } = await serve(context, { "": `${SCRIPT}<postcal-lab></postcal-lab>` });
    for (const url of [SINGLE_FILE, origin]) {
      const page = await openPage(browser(), url, { prepare: (page) => page.evaluateOnNewDocument(script) });
      const shown = () => {
        const { textContent } = document.querySelector("postcal-lab")?.shadowRoot ?? document.querySelector("p");
        return !textContent.includes("Loading") && textContent;
      };
      assert.match(await (await page.waitForFunction(shown, { polling: 50 })).jsonValue(), words);
      await closeCleanly(page);
    }
  });
}

test("until the script comes, the page and a lesson say that they are loading, and give nothing away", async () => {
  for (const url of [SINGLE_FILE, fileUrl("dist/lessons/weighting.html")]) {
    const page = await openPage(browser(), url, { prepare: (page) => page.setJavaScriptEnabled(false) });
    const text = await page.evaluate(() => document.body.innerText);
    assert.match(text, /Loading.*Safari 16\.4/s);
    assert.doesNotMatch(text, /npm|To take away/);
    await page.close();
  }
});

test("the snippets wait with words, and the frame fits a phone", async (context) => {
  const pages = {};
  const { origin } = await serve(context, pages);
  const { page } = await openDialog(`${origin}/postcal.html`);
  const [frame, element] = await page.$$eval("dialog textarea", (boxes) => boxes.map((box) => box.value));
  assert.equal(await page.$eval("dialog [inert]", (unseen) => unseen.offsetHeight), 0);
  assert.match(element, />Loading the figure.*<\/postcal-lab>/);
  pages.host = frame;
  await page.setViewport({ width: 375, height: 750 });
  await page.goto(`${origin}/host`);
  const inner = page.frames()[1];
  await settled(inner);
  assert.deepEqual(await blankFigures(inner), []);
  assert.equal(await inner.evaluate(() => document.documentElement.scrollHeight - innerHeight), 0);
  await closeCleanly(page);
});

test("a downloaded view is one file that shows the same, with the licences", async (context) => {
  const { page, sentence } = await openDialog(fileUrl("dist/index.html"));
  const { name, bytes } = await saved(page, () => press(page, "Download this view"));
  const path = join(scratchFolder(context), name);
  writeFileSync(path, bytes);
  await page.goto(pathToFileURL(path).href);
  assert.equal(await settled(page), sentence);
  assert.equal(await page.$(inLab("#control-seed")), null);
  assert.deepEqual(await blankFigures(page), []);
  assert.ok(bytes.toString().includes("Community Data License Agreement"));
  await closeCleanly(page);
});

test("a link copied from disk comes with a warning", async () => {
  const page = await openPage(browser(), `${SINGLE_FILE}#n=500`);
  await settled(page);
  await press(page, "Copy link");
  assert.match(await textOf(page, "dialog .message"), /a file on your computer/);
  await closeCleanly(page);
});

test("every script and whole page holds the licences of postcal, its crates and its data", () => {
  const read = (path) => readFileSync(new URL(fileUrl(path)), "utf8").replace(/\s+/g, " ");
  const crates = ["plotters", "serde_json", "wide", "wasm-bindgen"].map((name) => new RegExp(` ${name} \\d+\\.\\d+`));
  const texts = ["LICENSE", "data/acic/LICENSE", "data/nhefs/LICENSE", "data/nhefs/README.md"].map(read);
  for (const file of ["app.js", "postcal.html", "postcal.js", "postcal.mjs", "lessons/postcal.js", "LICENSES.txt"]) {
    const content = read(`dist/${file}`);
    assert.ok(crates.every((name) => name.test(content)) && texts.every((text) => content.includes(text.trim())), file);
  }
  assert.ok(read("dist/lessons/limits.html").includes(texts[0].trim()));
});
