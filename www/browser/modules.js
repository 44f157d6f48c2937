// The two wasm modules, as scripts carry them. The second is in a script of its own, fetched when a file needs it.

import { Refusal } from "../engine/request.js";

const READERS_FILE = "postcal-readers.js";
/** Known only while this script first runs. */
const ownAddress = /** @type {HTMLScriptElement | null | undefined} */ (globalThis.document?.currentScript)?.src;

/** @param {string} base64 gzipped */
export async function compilePacked(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** Only a classic script loads from disk and in a sandbox. */
function addScript() {
  const script = Object.assign(document.createElement("script"), { src: new URL(READERS_FILE, ownAddress).href });
  document.head.append(script);
  return new Promise((onload, onerror) => Object.assign(script, { onload, onerror }));
}

export async function compileReaders() {
  try {
    // @ts-expect-error The build writes this file, and leaves the import for the user's bundler.
    if (!globalThis.postcalReaders) await (IS_MODULE ? import("./postcal-readers.js") : addScript());
  } catch {
    // A server may also answer with something else, so the result is what counts.
  }
  if (globalThis.postcalReaders) return compilePacked(globalThis.postcalReaders);
  throw new Refusal(
    `This file needs ${READERS_FILE}, which could not be loaded from beside postcal's script. ` +
      "Put it there, or save the table as CSV (UTF-8).",
  );
}
