// Requests, and the refusals that Rust answers them with.

import * as wasm from "#bindings";

/** @import { Description, Refused, Request, UserFile } from "./types.js" */

/** Input that postcal will not analyse. The message says why, and what to do. */
export class Refusal extends Error {
  name = "Refusal";

  /**
   * @param {string} message
   * @param {Partial<Refused>} [details]
   */
  constructor(message, { parameter, remedies = [] } = {}) {
    super(message);
    this.parameter = parameter ?? undefined;
    this.remedies = remedies;
  }
}

/**
 * @param {any} thrown
 * @returns {thrown is Refused}
 */
export const isRefused = (thrown) => typeof thrown?.refusal === "string";

/**
 * Calls Rust, which throws its refusals as plain data.
 * @template T
 * @param {() => T} call
 */
function refusing(call) {
  try {
    return call();
  } catch (thrown) {
    throw isRefused(thrown) ? new Refusal(thrown.refusal, thrown) : thrown;
  }
}

/** A parameter's name as links and the command line spell it. @param {string} name */
export const kebabCase = (name) => name.replace(/(?<=[a-z\d])[A-Z]/g, "-$&").toLowerCase();

/**
 * JSON would write NaN and Infinity as null, which means the default.
 * @type {(key: string, value: unknown) => unknown}
 */
const keepFaults = (_, value) =>
  typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value;

/**
 * The values as they are now, whatever the caller does to them later.
 * @param {Record<string, unknown>} values
 * @returns {Record<string, unknown>}
 */
export const snapshot = (values) => JSON.parse(JSON.stringify(values, keepFaults));

/** @param {Request} request */
export function encode({ study, values, file, withFigures = false, figures, onlyFigures }) {
  return JSON.stringify(
    { study: String(study), values, fileId: file?.id, fileName: file?.name, withFigures, figures, onlyFigures },
    keepFaults,
  );
}

/**
 * Checks a request, and gives the value of every parameter.
 * @param {Request} request
 * @returns {Description}
 */
export const describe = (request) => refusing(() => wasm.describe(encode(request)));

/** @param {number} bytes */
const checkFileSize = (bytes) => refusing(() => wasm.checkFileSize(bytes));

/** Bytes are copied this many at a time, so that no copy keeps the page waiting. */
export const PART_BYTES = 4 << 20;

let lastFileId = 0;

/** @implements {UserFile} */
export class FileInParts {
  id = ++lastFileId;
  /** @type {string | undefined} */
  name;

  /**
   * @param {number} size
   * @param {UserFile["part"]} part
   */
  constructor(size, part) {
    checkFileSize(size);
    this.size = size;
    this.part = part;
  }
}

/**
 * @param {unknown} data bytes, a Blob, or a table as text
 * @param {string} [name] for the report
 * @returns {UserFile}
 */
export const userFile = (data, name) => Object.assign(inParts(data), { name });

/**
 * A copy, since a picked file can no longer be read once it is saved again. A worker can start on its first parts at once.
 * @param {Blob} blob
 * @param {string} name
 * @returns {UserFile}
 */
export function copiedFile(blob, name) {
  const file = new FileInParts(blob.size, async (from) => new Uint8Array((await parts[from / PART_BYTES]).slice(0)));
  const starts = Array.from({ length: Math.ceil(blob.size / PART_BYTES) }, (_, index) => index * PART_BYTES);
  const parts = starts.map((from) => blob.slice(from, from + PART_BYTES).arrayBuffer());
  // Whoever asks for a part hears of its failure.
  Promise.allSettled(parts);
  return Object.assign(file, { name });
}

/** @param {unknown} data */
function inParts(data) {
  if (data instanceof FileInParts) return data;
  const content =
    typeof data === "string" ? new Blob([data]) : data instanceof ArrayBuffer ? new Uint8Array(data) : data;
  if (content instanceof Blob) {
    return new FileInParts(
      content.size,
      async (from, to) => new Uint8Array(await content.slice(from, to).arrayBuffer()),
    );
  }
  if (!ArrayBuffer.isView(content)) throw new Refusal('"data" must be a file\'s bytes, a Blob, or a table as text.');
  const bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  return new FileInParts(bytes.length, async (from, to) => bytes.slice(from, to));
}
