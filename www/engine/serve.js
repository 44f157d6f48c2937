// The inside of a worker.

import { Engine, initSync } from "#bindings";
import { isRefused } from "./request.js";

/** @import { Message, Reply } from "./types.js" */

/**
 * @param {(reply: Reply, transfer: ArrayBuffer[]) => void} reply
 * @returns {(message: Message) => void}
 */
export function serve(reply) {
  /** @type {Engine | undefined} */
  let engine;
  /** @param {number} fileSize */
  const open = (fileSize) => {
    engine?.free();
    engine = new Engine(fileSize, (/** @type {number} */ progress) => reply({ progress }, []));
  };
  /** @param {Message} message */
  const answer = ({ method, args }) => {
    if (method === "start") initSync({ module: args[0] });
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
        { value },
        arrays.map((/** @type {Uint8Array} */ bytes) => bytes.buffer),
      );
    } catch (thrown) {
      reply(isRefused(thrown) ? thrown : { fault: String(thrown) }, []);
    }
  };
}
