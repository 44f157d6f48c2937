import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before } from "node:test";
import { BROWSERS, launch, openPage } from "../../scripts/browser.js";
import { root } from "../../scripts/shell.js";
import { launchWebKit } from "../../scripts/webkit.js";

export * from "../../scripts/browser.js";

export const inLab = (selector) => `postcal-lab >>> ${selector}`;
export const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);

/** Waits by polling, since the driver's own wait does not see changes within a shadow root. */
export const find = (page, selector) =>
  page.waitForFunction(
    (selector) => document.querySelector("postcal-lab")?.shadowRoot.querySelector(selector),
    { polling: 50 },
    selector,
  );

export async function closeCleanly(page) {
  assert.deepEqual(page.errors, []);
  await page.close();
}

/** Gives a function that returns the suite's browser. */
export function useBrowser(name, options) {
  let browser;
  before(async () => (browser = await (name === "webkit" ? launchWebKit() : launch(name, options))));
  after(() => browser.close());
  return () => browser;
}

/** For tests that work the page through `evaluate` alone. WebKitGTK runs only on Linux. */
export const ENGINES = [...BROWSERS, ...(process.platform === "linux" ? ["webkit"] : [])];

/** As `openPage`, in any of the engines. */
export async function visit(browser, url, { width = 1280, height = 800 } = {}) {
  if (browser.pages) return openPage(browser, url, { width, height });
  const page = await browser.newPage();
  await page.setViewport({ width, height });
  await page.goto(url);
  return page;
}

/** Serves these pages and the built script and single file on loopback, for as long as the test lasts. */
export async function serve(context, pages = {}) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const name = url.slice(1);
    response.setHeader("Content-Type", `text/${name.endsWith(".js") ? "javascript" : "html"}; charset=utf-8`);
    response.end(name.startsWith("postcal.") ? readFileSync(join(root, "dist", name)) : (pages[name] ?? ""));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

/** For `prepare`: keeps the latest report in `window.report`. */
export const keepReports = (page) =>
  page.evaluateOnNewDocument(() => addEventListener("postcal-result", ({ detail }) => (window.report = detail)));

/** As JSON text carries it, since the browsers' drivers differ in what they do to objects. */
export const lastReport = async (page) => JSON.parse(await page.evaluate(() => JSON.stringify(window.report)));

/** Clicks the button with this text, in the page or in its lab. */
export async function press(page, label) {
  const button = await page.waitForFunction(
    (label) =>
      [document, document.querySelector("postcal-lab").shadowRoot]
        .flatMap((root) => [...root.querySelectorAll("button")])
        .find((each) => each.textContent === label && each.checkVisibility({ visibilityProperty: true })),
    { polling: 50 },
    label,
  );
  // One further down may move under the pointer, as the figures above it are painted.
  if (await button.isIntersectingViewport({ threshold: 0.9 })) await button.click();
  else await button.press("Enter");
}

/** In the page: opens whatever hides this control. */
export function unfoldTo(input) {
  if (input.checkVisibility()) return;
  input.closest(".led:not(.open)")?.querySelector(".more button").click();
  input.closest("details")?.setAttribute("open", "");
}

/** Replaces the text of a control's box, as a user would. */
export async function typeInto(page, name, text) {
  const box = await page.$(inLab(`#control-${name}`));
  await box.evaluate(unfoldTo);
  await box.evaluate((input) => (input.focus(), input.select()));
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

/** Does something that saves a file, and gives the file's name and bytes. */
export async function saved(page, act) {
  await page.evaluate(() => {
    const [makeUrl, click] = [URL.createObjectURL, HTMLAnchorElement.prototype.click];
    let blob;
    URL.createObjectURL = (content) => makeUrl((blob = content));
    window.saving = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [makeUrl, click];
        resolve([this.download, [...new Uint8Array(await blob.arrayBuffer())].join()]);
      };
    });
  });
  await act();
  const [name, bytes] = await page.evaluate(() => window.saving);
  return { name, bytes: Buffer.from(bytes.split(",")) };
}

/** The names of the figures whose canvas is blank, after the painting that is under way. */
export const blankFigures = (frame, selector = "postcal-lab") =>
  frame.$eval(selector, async (lab) => {
    const isBlank = (canvas) =>
      !canvas
        .getContext("2d", { willReadFrequently: true })
        .getImageData(0, 0, canvas.width, canvas.height)
        .data.some((value, at, pixels) => at % 4 === 0 && Math.abs(value - pixels[at + 2]) > 40);
    let left = [...lab.shadowRoot.querySelectorAll(".plot:not([hidden]) canvas")];
    if (left.length === 0) return ["there are none"];
    for (let tries = 0; tries < 50 && (left = left.filter(isBlank)).length > 0; tries++) {
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
    return left.map((canvas) => canvas.closest("figure").dataset.figure);
  });
