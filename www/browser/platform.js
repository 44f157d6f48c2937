// The wasm and the threads, in a browser. Both come from inside this script, so it works from disk and in a sandbox.

import init from "#bindings";
import { Pool } from "../engine/pool.js";
import { knownAnswer } from "./known-answer.js";
import { compilePacked, compileReaders } from "./modules.js";
import { BROWSER_NEEDED } from "./requirements.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let loaded;
/** @type {WebAssembly.Module | undefined} */
let readers;
/** @type {string | undefined} */
let workerUrl;

async function compile() {
  const module = await compilePacked(PACKED_WASM);
  await init({ module_or_path: module });
  return module;
}

/** Fails with words for the reader. */
async function load() {
  const module = await compile().catch((cause) => {
    const advice = "If it is up to date, then its settings or this site block WebAssembly.";
    throw new Error(`${BROWSER_NEEDED} ${advice}`, { cause });
  });
  if (knownAnswer() !== KNOWN_ANSWER) throw new Error(`This browser gets a test calculation wrong. ${BROWSER_NEEDED}`);
  return module;
}

/** Every element and every call of `run` in the document shares this. */
export const pool = new Pool({
  cores: globalThis.navigator?.hardwareConcurrency ?? 2,
  load: () => (loaded ??= load()),
  loadReaders: async () => (readers ??= await compileReaders()),
  spawn(onReply, onDeath) {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(workerUrl);
    worker.onmessage = ({ data }) => onReply(data);
    worker.onerror = (event) => {
      event.preventDefault();
      onDeath(event.message ?? "the page does not allow workers");
    };
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      hold() {},
      end: () => worker.terminate(),
    };
  },
});
