// The inside of a worker.

import { Engine, initSync, setReaders } from "#bindings";
import { runReaders } from "./readers.js";
import { isRefused } from "./request.js";

/** @import { Message, Reply } from "./types.js" */

/** A larger file is let go once it has been read, and is sent again if it is needed again. */
const MOST_KEPT_BYTES = 16 << 20;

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
  let [isLarge, lacksReaders] = [false, false];
  /** @type {Uint8Array[]} the large outputs of the next call */
  const held = [];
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
    isLarge = fileSize > MOST_KEPT_BYTES;
  };
  /** @param {Message} message */
  const answer = ({ method, args }) => {
    if (method === "start") ({ memory } = initSync({ module: args[0] }));
    if (method === "start") setReaders(read);
    if (method === "readers") return void (readers = args[0]);
    if (method === "start" || method === "open") return open(method === "open" ? args[0] : 0);
    if (method === "hold") return (held[args[0]] ??= new Uint8Array(args[1])).set(args[3], args[2]);
    const outputs = held.splice(0);
    const whole = (/** @type {unknown} */ entry) => (typeof entry === "number" ? outputs[entry] : entry);
    return /** @type {any} */ (engine)[method](...args.map((arg) => (Array.isArray(arg) ? arg.map(whole) : arg)));
  };
  return (message) => {
    try {
      const value = answer(message);
      if (engine?.missedFile()) return reply({ lacks: "file" }, []);
      if (isLarge && message.method === "plan") engine?.releaseFile();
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
      if (!isRefused(thrown)) return reply({ fault: String(thrown) }, []);
      reply(lacksReaders ? { lacks: "readers" } : engine?.missedFile() ? { lacks: "file" } : thrown, []);
      lacksReaders = false;
    }
  };
}
