// Every lab, in each place that it must run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { run } from "postcal";
import { BROWSERS, SINGLE_FILE, STUDIES, fileUrl, openPage, settled, useBrowser } from "./support.js";
import { blankFigures, closeCleanly, keepReports, lastReport, serve } from "./support.js";

const SMALL = {
  deformation: { n: 2000, replicates: 3 },
  learners: { n: 600, replicates: 2 },
  cate: { replicates: 5 },
  ate: { repeats: 1 },
};
const fragment = (study) => `#${new URLSearchParams({ study, ...SMALL[study] })}`;
const attributes = (study) => Object.entries(SMALL[study]).map(([name, value]) => `${name}="${value}"`);

for (const name of BROWSERS) {
  describe(name, () => {
    const browser = useBrowser(name);

    for (const study of STUDIES) {
      test(`${study} runs from disk with no network, and gives Node's numbers`, async () => {
        const requests = [];
        const prepare = async (page) => {
          page.on("request", (request) => requests.push(request.url()));
          // Firefox's driver has no such switch. There, as here, the page is seen to ask for nothing.
          if (name === "chrome") await page.setOfflineMode(true);
          await keepReports(page);
        };
        const page = await openPage(browser(), SINGLE_FILE + fragment(study), { prepare });
        await settled(page);
        assert.deepEqual(await lastReport(page), await run(study, SMALL[study]));
        assert.deepEqual(await blankFigures(page), []);
        const isOwn = (url) => url.startsWith(SINGLE_FILE) || /^(blob|data):/.test(url);
        assert.ok(requests.every(isOwn), requests.join());
        await closeCleanly(page);
      });
    }

    for (const path of ["index.html", "dist/index.html"]) {
      test(`${path} opens from disk`, async () => {
        const page = await openPage(browser(), fileUrl(path));
        assert.match(await settled(page), /^Overconfident scores .* the truth is 5\./);
        await closeCleanly(page);
      });
    }

    test("the API gives Node's numbers with one worker and two", async (context) => {
      const { origin } = await serve(context, { "": '<script src="postcal.js"></script>' });
      const page = await openPage(browser(), origin);
      const expected = JSON.stringify(await run("deformation", { replicates: 200 }));
      for (const workers of [1, 2]) {
        const call = (workers) => window.postcal.run("deformation", { replicates: 200, workers }).then(JSON.stringify);
        assert.equal(await page.evaluate(call, workers), expected);
      }
      await closeCleanly(page);
    });

    test("every lab runs in a sandboxed frame from another origin, and reports its height", async (context) => {
      const lab = await serve(context);
      const resize = `onmessage = ({ data }) => {
        if (data.subject === "lti.frameResize") document.querySelector("iframe").height = data.height;
      }`;
      const frame = (study) => `<script>${resize}</script>
        <iframe sandbox="allow-scripts" width="900" src="${lab.origin}/postcal.html${fragment(study)}&embed=1"></iframe>`;
      const host = await serve(context, Object.fromEntries(STUDIES.map((study) => [study, frame(study)])));
      for (const study of STUDIES) {
        const page = await openPage(browser(), `${host.origin}/${study}`);
        const inner = await (await page.$("iframe")).contentFrame();
        await settled(inner);
        await page.waitForFunction(() => document.querySelector("iframe").height > 1000);
        assert.deepEqual(await blankFigures(inner), []);
        await closeCleanly(page);
      }
    });

    test("six embeds share their workers, and keep apart from their host", async (context) => {
      const studies = [...STUDIES, "deformation", "cate"];
      const embed = (study, at) =>
        `<postcal-lab id="e${at}" study="${study}" ${attributes(study).join(" ")} controls="seed"></postcal-lab>
         <div style="height: 2000px"></div>`;
      const count = `let workers = 0, modules = 0;
        Worker = class extends Worker { constructor(url) { super(url); workers++; } };
        const compile = WebAssembly.compile;
        WebAssembly.compile = (bytes) => (modules++, compile(bytes));
        window.counts = () => ({ workers, modules, cores: navigator.hardwareConcurrency });`;
      const html = `<!doctype html><style>body { font: italic 40px serif; color: red } p, canvas { display: none }</style>
        <script>${count}</script><script src="postcal.js"></script><h2>Host</h2>${studies.map(embed).join("")}`;
      const { origin } = await serve(context, { "": html });
      const page = await openPage(browser(), origin);
      await settled(page, "#e0");
      for (const at of studies.keys()) {
        await page.$eval(`#e${at}`, (lab) => lab.scrollIntoView());
        await settled(page, `#e${at}`);
        assert.deepEqual(await blankFigures(page, `#e${at}`), []);
      }
      const { workers, modules, cores } = await page.evaluate(() => window.counts());
      assert.ok(modules === 1 && workers <= cores + 1, `${modules} modules and ${workers} workers`);
      const look = (selector) =>
        page.$eval(selector, (element) => ["fontStyle", "fontSize"].map((key) => getComputedStyle(element)[key]));
      assert.deepEqual(await look("#e0 >>> .sentence"), ["normal", "19px"]);
      assert.deepEqual(await look("h2"), ["italic", "60px"]);
      assert.equal(page.url(), `${origin}/`);
      await closeCleanly(page);
    });

    test("the page may connect to nothing, not even its own server", async (context) => {
      const { origin, requests } = await serve(context);
      const page = await openPage(browser(), `${origin}/postcal.html${fragment("cate")}`);
      await settled(page);
      await assert.rejects(page.evaluate(() => fetch("/probe")));
      assert.ok(!requests.includes("/probe"));
      await page.close();
    });
  });
}

test("a lesson with its script is at most 1.2 MB gzipped", () => {
  const size = (name) => gzipSync(readFileSync(new URL(fileUrl(`dist/lessons/${name}`)))).length;
  const total = size("limits.html") + size("postcal.js");
  assert.ok(total <= 1_200_000, `${total} bytes`);
});
