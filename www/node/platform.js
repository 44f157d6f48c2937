// The wasm and the threads, in Node.

import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { initSync } from "#bindings";

/** @type {Promise<WebAssembly.Module> | undefined} */
let loaded;
/** @type {Promise<WebAssembly.Module> | undefined} */
let readers;

/** @param {string} name */
const compileFile = async (name) =>
  WebAssembly.compile(await readFile(new URL(`../../build/${name}`, import.meta.url)));

async function compile() {
  const module = await compileFile("postcal_bg.wasm");
  initSync({ module });
  return module;
}

/** @type {import("../engine/types.js").Platform} */
export const platform = {
  cores: availableParallelism(),
  load: () => (loaded ??= compile()),
  loadReaders: () => (readers ??= compileFile("readers_bg.wasm")),
  spawn(onReply, onDeath) {
    // The host's flags, such as --input-type, are not meant for this thread.
    const worker = new Worker(new URL("worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", onReply);
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", (status) => onDeath(`its thread ended with status ${status}`));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    };
  },
};
