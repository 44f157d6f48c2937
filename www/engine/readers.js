// Runs the second module, which reads every file that is not UTF-8 text. readers/src/host.rs is the other side.

/**
 * Each file gets a new instance, so a trap harms nothing else, and the memory is given back.
 * @param {WebAssembly.Module} module
 * @param {Uint8Array[]} inputs the file and the request
 * @param {(share: number) => void} progress
 * @returns {(Uint8Array | Float64Array)[]} the reply, then each column's values
 */
export function runReaders(module, inputs, progress) {
  /** @type {[number, number][]} */
  const parts = [];
  const host = {
    /** @type {(input: number, at: number) => void} */
    fill: (input, at) => new Uint8Array(memory.buffer).set(inputs[input], at),
    /** @type {(at: number, size: number) => void} */
    give: (at, size) => void parts.push([at, size]),
    progress,
  };
  // A library brings along two imports of wasm-bindgen's, which are never called.
  const unused = new Proxy({}, { get: () => () => {} });
  const { exports } = new WebAssembly.Instance(module, { host, "./readers_bg.js": unused });
  const { memory, read } = /** @type {{ memory: WebAssembly.Memory, read: Function }} */ (exports);
  read(...inputs.map(({ length }) => length));
  return parts.map(([at, size], index) =>
    index === 0 ? new Uint8Array(memory.buffer, at, size) : new Float64Array(memory.buffer, at, size / 8),
  );
}
