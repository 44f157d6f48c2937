// Uses the tools on PATH, installs those that are missing into .tools, and otherwise says what to install.

import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ask, find, onWindows, root, run, stop } from "./shell.js";

export const toolFolder = process.env.POSTCAL_TOOLS ?? join(root, ".tools");
export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96";
const conda = join(toolFolder, "conda");
const manifest = readFileSync(join(root, "Cargo.toml"), "utf8");

process.env.PATH = [join(toolFolder, "bin"), join(conda, "bin"), process.env.PATH].join(delimiter);

/**
 * Whether micromamba is here to install these.
 * @param {string[]} packages
 */
export function installWithConda(packages, prefix = conda) {
  if (!find("micromamba")) return false;
  run("micromamba", [
    existsSync(prefix) ? "install" : "create",
    "-y",
    "-q",
    "-p",
    prefix,
    "-c",
    "conda-forge",
    ...packages,
  ]);
  return true;
}

/**
 * Whether these could be installed, which takes Debian's package manager and root.
 * @param {string[]} packages
 */
export function installWithApt(packages) {
  if (!find("apt-get") || process.getuid?.() !== 0) return false;
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], {
    DEBIAN_FRONTEND: "noninteractive",
  });
  return true;
}

/** @param {string[]} crate */
function installWithCargo(...crate) {
  // These tools run for a moment, so a quick build matters more than a quick program.
  run("cargo", [
    "install",
    ...crate,
    "--locked",
    "--debug",
    "--config",
    "profile.dev.debug=false",
    "--root",
    toolFolder,
  ]);
}

function ensureNodeModules() {
  const stamp = join(root, "node_modules", ".package-lock.json");
  const isCurrent = existsSync(stamp) && statSync(stamp).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs;
  // As `prepare`, this runs within npm's own install.
  const isInstalling =
    process.env.npm_lifecycle_event === "prepare" && existsSync(join(root, "node_modules", "esbuild"));
  if (isCurrent || isInstalling) return;
  const args = ["ci", "--ignore-scripts", "--include=dev", "--no-dry-run"];
  if (onWindows) run("cmd", ["/c", "npm", ...args]);
  else run("npm", args);
}

function ensureRust() {
  const needed = Number(/rust-version = "1\.(\d+)/.exec(manifest)?.[1]);
  const isRecent = () => Number(/^rustc 1\.(\d+)/.exec(ask("rustc", ["--version"]))?.[1]) >= needed;
  if (isRecent() && existsSync(ask("rustc", ["--print", "target-libdir", "--target", TARGET]))) return;
  if (installWithConda([`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`])) return;
  if (!find("rustup")) stop("postcal is built with Rust. Install it from https://rustup.rs and run this again.");
  if (!isRecent()) stop(`postcal needs Rust 1.${needed} or later. Run "rustup update" and then this again.`);
  run("rustup", ["target", "add", TARGET]);
}

export function ensureBuildTools() {
  ensureNodeModules();
  ensureRust();
  const version = /wasm-bindgen = "=([\d.]+)"/.exec(manifest)?.[1] ?? "";
  if (!ask("wasm-bindgen", ["--version"]).includes(version)) {
    console.error("Installing wasm-bindgen, once. This takes a few minutes.");
    installWithCargo("wasm-bindgen-cli", "--version", version);
  }
}

/** @type {Record<"chrome" | "firefox", { setting: string, names: string[], places: string[], debian: string[] }>} */
const BROWSERS = {
  chrome: {
    setting: "POSTCAL_CHROMIUM",
    names: ["chromium", "chromium-browser", "google-chrome"],
    places: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "C:/Program Files/Google/Chrome/Application/chrome.exe",
    ],
    debian: ["chromium", "chromium-driver"],
  },
  firefox: {
    setting: "POSTCAL_FIREFOX",
    names: ["firefox", "firefox-esr"],
    places: ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:/Program Files/Mozilla Firefox/firefox.exe"],
    debian: ["firefox-esr"],
  },
};

/**
 * The browser's path.
 * @param {keyof BROWSERS} browser
 */
export function ensureBrowser(browser) {
  const { setting, names, places, debian } = BROWSERS[browser];
  const locate = () => process.env[setting] ?? find(...names) ?? places.find(existsSync);
  if (!locate()) installWithApt(debian);
  return (
    locate() ??
    stop(`The tests need ${names[0]} (on Debian: ${debian.join(", ")}). Install it, or set ${setting} to its path.`)
  );
}

/** @param {keyof BROWSERS} browser */
export function browserFlags(browser) {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  // Chromium will not start as root with its sandbox on.
  return browser === "firefox" ? [] : [...quiet, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
}

/** The path of WebKit's driver. It needs Linux. */
export function ensureWebKit() {
  const debian = ["webkit2gtk-driver", "xvfb", "xauth"];
  const locate = () => find("xvfb-run") && find("WebKitWebDriver");
  if (!locate()) installWithApt(debian);
  return locate() ?? stop(`The tests need WebKitWebDriver and xvfb-run (on Debian: ${debian.join(", ")}).`);
}

export function ensureTestTools() {
  ensureBuildTools();
  ensureBrowser("chrome");
  ensureBrowser("firefox");
  if (process.platform === "linux") ensureWebKit();
  if (!find("chromedriver") && !installWithApt(BROWSERS.chrome.debian)) {
    stop("The tests need a chromedriver on PATH that matches the browser (on Debian: chromium-driver).");
  }
  for (const tool of ["wasm-pack", "geckodriver"]) {
    if (!find(tool) && !installWithConda([tool])) installWithCargo(tool);
  }
  if (!ask("cargo", ["clippy", "--version"]) || !ask("cargo", ["fmt", "--version"])) {
    run("rustup", ["component", "add", "clippy", "rustfmt"]);
  }
}

/**
 * A Python that has these packages.
 * @param {string[]} packages
 */
export function ensurePython(packages) {
  const home = join(toolFolder, "python");
  const python = join(home, onWindows ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python))
    run(find("python3", "python") ?? stop("Install Python 3 and run this again."), ["-m", "venv", home]);
  run(python, ["-m", "pip", "install", "--quiet", ...packages]);
  return python;
}

/**
 * An Rscript that has these packages.
 * @param {string[]} packages
 */
export function ensureR(packages) {
  const home = join(toolFolder, "r");
  const check = [...packages.map((name) => `library(${name})`), "cat(1)"].join(";");
  const locate = () => [find("Rscript"), join(home, "bin", "Rscript")].find((path) => path && ask(path, ["-e", check]));
  if (!locate() && !installWithApt(["r-base-core", ...packages.map((name) => `r-cran-${name}`)])) {
    installWithConda(["r-base", ...packages.map((name) => `r-${name}`)], home);
  }
  return locate() ?? stop(`Install R${packages.length ? ` with ${packages.join(", ")}` : ""}, and run this again.`);
}
