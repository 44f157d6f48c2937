// The inside of a worker.

import { Engine, initSync, setReaders } from "#bindings";
import { runReaders } from "./readers.js";
import { isRefused } from "./request.js";

/** @import { Message, Reply } from "./types.js" */

/**
 * @param {(reply: Reply, transfer: ArrayBuffer[]) => void} reply
 * @returns {(message: Message) => void}
 */
export function serve(reply) {
  /** @type {Engine | undefined} */
  let engine;
  /** @type {WebAssembly.Module | undefined} */
  let readers;
  /** @type {WebAssembly.Memory} */
  let memory;
  let lacksReaders = false;
  /** @param {number} progress */
  const report = (progress) => reply({ progress }, []);
  /** @param {...Uint8Array} inputs */
  const read = (...inputs) => {
    if (readers) return runReaders(readers, inputs, report);
    lacksReaders = true;
    throw new Error("The second module has not been sent yet.");
  };
  /** @param {number} fileSize */
  const open = (fileSize) => {
    engine?.free();
    engine = new Engine(fileSize, report);
  };
  /** @param {Message} message */
  const answer = ({ method, args }) => {
    if (method === "start") ({ memory } = initSync({ module: args[0] }));
    if (method === "start") setReaders(read);
    if (method === "readers") return void (readers = args[0]);
    if (method === "start" || method === "open") return open(method === "open" ? args[0] : 0);
    return /** @type {any} */ (engine)[method](...args);
  };
  return (message) => {
    try {
      const value = answer(message);
      const arrays =
        message.method === "export"
          ? value.map((/** @type {any} */ file) => file.bytes)
          : message.method === "run"
            ? [value]
            : [];
      reply(
        { value, memoryBytes: memory.buffer.byteLength },
        arrays.map((/** @type {Uint8Array} */ bytes) => bytes.buffer),
      );
    } catch (thrown) {
      reply(lacksReaders ? { lacksReaders } : isRefused(thrown) ? thrown : { fault: String(thrown) }, []);
      lacksReaders = false;
    }
  };
}
