// WebKitGTK, the engine of Safari, which Puppeteer cannot drive. This offers a little of Puppeteer's page over WebDriver.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ensureWebKit } from "./tools.js";

/** @typedef {(method: string, path: string, body?: object) => Promise<any>} Command */

/**
 * Tries until there is a result.
 * @template T
 * @param {() => Promise<T>} attempt
 */
async function poll(attempt, timeout = 30_000) {
  for (const start = Date.now(); Date.now() - start < timeout; await sleep(50)) {
    const result = await attempt();
    if (result) return result;
  }
  throw new Error(`Waited ${timeout} ms in WebKit.`);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** The session's one window, showing a new document. */
class Page {
  /** @type {string[]} those that come after the document has loaded */
  errors = [];
  #command;

  /** @param {Command} command */
  constructor(command) {
    this.#command = command;
  }

  /** @param {string} url */
  async goto(url) {
    await this.#command("POST", "url", { url });
    await this.#listen();
  }

  async reload() {
    await this.#command("POST", "refresh", {});
    await this.#listen();
  }

  #listen() {
    return this.evaluate(`window.errors ??= [];
      onerror = (message) => void errors.push(message);
      onunhandledrejection = ({ reason }) => void errors.push(String(reason))`);
  }

  /** @param {{ width: number, height: number }} size the window has a least width of its own */
  setViewport(size) {
    return this.#command("POST", "window/rect", size);
  }

  /**
   * Values pass as JSON text, since the driver would round numbers and reorder keys.
   * @param {string | Function} code
   * @param {...unknown} args
   */
  async evaluate(code, ...args) {
    const call = typeof code === "string" ? `{ ${code} }` : `(${code})(...JSON.parse(arguments[0]))`;
    const script = `return Promise.resolve((() => ${call})()).then((value) => JSON.stringify([{ value }, window.errors]))`;
    const [{ value }, errors] = JSON.parse(
      await this.#command("POST", "execute/sync", { script, args: [JSON.stringify(args)] }),
    );
    this.errors = errors ?? [];
    return value;
  }

  /** @type {(selector: string, code: Function, ...args: unknown[]) => Promise<any>} */
  $eval(selector, code, ...args) {
    const find = `document.querySelector(${JSON.stringify(selector)})`;
    return this.evaluate(new Function("...args", `return (${code})(${find}, ...args)`), ...args);
  }

  /** @type {(code: Function, options?: { timeout?: number }, ...args: unknown[]) => Promise<{ jsonValue(): any }>} */
  async waitForFunction(code, { timeout } = {}, ...args) {
    const value = await poll(() => this.evaluate(code, ...args), timeout);
    return { jsonValue: () => value };
  }

  /** From now on, commands go to the first frame. */
  enterFrame() {
    return this.#command("POST", "frame", { id: 0 });
  }

  close() {
    return this.#command("POST", "url", { url: "about:blank" });
  }
}

export async function launchWebKit() {
  const port = await freePort();
  // In a group of its own, so that the display and the browser end with the driver.
  const driver = spawn("xvfb-run", ["--auto-servernum", ensureWebKit(), "--host=127.0.0.1", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
  });
  const end = () => driver.pid && driver.exitCode === null && process.kill(-driver.pid);
  process.once("exit", end);
  /** @type {Command} */
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  };
  await poll(() => send("GET", "status").catch(() => {}));
  const { sessionId, capabilities } = await send("POST", "session", { capabilities: {} });
  /** @type {Command} */
  const command = (method, path, body) => send(method, `session/${sessionId}/${path}`, body);
  return {
    version: async () => `WebKitGTK/${capabilities.browserVersion}`,
    async newPage() {
      const page = new Page(command);
      await page.close();
      return page;
    },
    async close() {
      await send("DELETE", `session/${sessionId}`);
      process.off("exit", end);
      end();
    },
  };
}
