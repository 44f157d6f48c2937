// Shorthand for the tests of files. They run both modules on this thread, as a worker does.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, inflateRawSync } from "node:zlib";
import { encode } from "../../www/engine/request.js";
import { serve } from "../../www/engine/serve.js";
import { platform } from "../../www/node/platform.js";
import { root } from "../../scripts/shell.js";

export const fixture = (path) => readFileSync(join(root, "tests", path));

let lastReply;
const answer = serve((reply) => (lastReply = reply));
const call = (method, ...args) => (answer({ method, args }), lastReply);
call("start", await platform.load());
call("readers", await platform.loadReaders());

/** The file's preview, with its columns by name. A refusal is thrown as an Error, and a trap as a RangeError. */
export function preview(bytes, values = {}) {
  call("open", bytes.length);
  call("append", bytes);
  const { value, refusal, fault } = call("preview", encode({ study: "ate", values, file: { id: 1 } }));
  if (!value) throw fault ? new RangeError(fault) : new Error(refusal);
  return { ...value, named: Object.fromEntries(value.columns.map((column) => [column.name, column])) };
}

/** A zip file's parts, as [name, content]. */
export function unzip(bytes) {
  const end = bytes.lastIndexOf("PK\x05\x06");
  let entry = bytes.readUInt32LE(end + 16);
  return Array.from({ length: bytes.readUInt16LE(end + 10) }, () => {
    const [short, long] = [(at) => bytes.readUInt16LE(entry + at), (at) => bytes.readUInt32LE(entry + at)];
    const start = long(42) + 30 + bytes.readUInt16LE(long(42) + 26) + bytes.readUInt16LE(long(42) + 28);
    const packed = bytes.subarray(start, start + long(20));
    const part = [
      bytes.toString("utf8", entry + 46, entry + 46 + short(28)),
      short(10) ? inflateRawSync(packed) : packed,
    ];
    entry += 46 + short(28) + short(30) + short(32);
    return part;
  });
}

/** Without compression. */
export function zip(parts) {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const [files, directory] = [[], []];
  for (const [name, content] of parts) {
    const shared = Buffer.concat([
      Buffer.of(20, 0, 0, 0, 0, 0, 0, 0, 33, 0),
      words(crc32(content), content.length, content.length, name.length),
    ]);
    directory.push(
      Buffer.from("PK\x01\x02\x14\0"),
      shared,
      Buffer.alloc(10),
      words(Buffer.concat(files).length),
      Buffer.from(name),
    );
    files.push(Buffer.from("PK\x03\x04"), shared, Buffer.from(name), content);
  }
  const [body, list] = [Buffer.concat(files), Buffer.concat(directory)];
  return Buffer.concat([
    body,
    list,
    Buffer.from("PK\x05\x06"),
    words(0, parts.length * 0x10001, list.length, body.length),
    Buffer.alloc(2),
  ]);
}
