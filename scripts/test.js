// Builds, and runs every check. Name some of the stages to run only those: npm test -- lint native

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, stop } from "./shell.js";
import { TARGET, browserFlags, ensureBrowser, ensureTestTools } from "./tools.js";

/** @type {(program: string, ...args: string[]) => void} */
const runPackage = (program, ...args) => run(process.execPath, [join("node_modules", program), ...args]);

/** @param {string} folder */
function runNodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter((name) => name.endsWith(".test.js"));
  run(process.execPath, ["--test", "--test-reporter=spec", ...files.map((name) => join(folder, name))]);
}

/** @type {Record<string, () => void>} */
const STAGES = {
  build: () => run(process.execPath, ["scripts/build.js"]),
  lint() {
    run("cargo", ["fmt", "--all", "--check"]);
    run("cargo", ["clippy", "--locked", "-p", "postcal-readers", "--target", TARGET, "--", "-D", "warnings"]);
    for (const target of [[], ["--target", TARGET]]) {
      run("cargo", ["clippy", "--locked", "--all-targets", ...target, "--", "-D", "warnings"]);
    }
    runPackage("prettier/bin/prettier.cjs", "--check", "**/*.{js,ts}");
    runPackage("eslint/bin/eslint.js", ".");
    runPackage("typescript/bin/tsc");
  },
  native: () => run("cargo", ["test", "--locked"]),
  wasm() {
    const capabilities = join(root, "build", "webdriver.json");
    const options = {
      "goog:chromeOptions": { binary: ensureBrowser("chrome"), args: browserFlags("chrome") },
      "moz:firefoxOptions": { binary: ensureBrowser("firefox") },
    };
    mkdirSync(join(root, "build"), { recursive: true });
    writeFileSync(capabilities, JSON.stringify(options));
    const args = ["test", "--mode", "no-install", "--headless", "--chrome", "--firefox", "--", "--test", "web"];
    run("wasm-pack", args, { WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities, WASM_BINDGEN_TEST_TIMEOUT: "120" });
  },
  node: () => runNodeTests("tests/node"),
  browser: () => runNodeTests("tests/browser"),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
const unknown = chosen.find((name) => !(name in STAGES));
if (unknown) stop(`There is no stage "${unknown}". Choose from ${Object.keys(STAGES).join(", ")}.`);
ensureTestTools();
for (const name of chosen) {
  const start = performance.now();
  STAGES[name]();
  console.log(`Stage "${name}" passed in ${Math.round((performance.now() - start) / 1000)} s.`);
}
