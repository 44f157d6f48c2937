// One worker, from the outside: a call at a time, with the user's file sent ahead of the first that needs it.

import { PART_BYTES, Refusal } from "./request.js";

/** @import { Message, Platform, Reply, UserFile } from "./types.js" */

const LARGE_OUTPUT_BYTES = 256 << 10;
const LACKS = { readers: Symbol(), file: Symbol() };

/** A worker stopped in the middle of a call, and cannot be used again. */
export class WorkerFault extends Error {
  name = "WorkerFault";
}

export class EngineWorker {
  isAlive = true;
  memoryBytes = 0;
  /** @type {number | undefined} */
  fileId;
  #thread;
  #started;
  #platform;
  /** @type {{ resolve(value: any): void, reject(error: Error): void, onProgress?(share: number): void } | undefined} */
  #pending;

  /** @param {Platform} platform */
  constructor(platform) {
    this.#platform = platform;
    this.#thread = platform.spawn(
      (reply) => this.#hear(reply),
      (cause) => this.end(cause),
    );
    this.#started = platform.load().then((module) => this.#send({ method: "start", args: [module] }));
  }

  /**
   * @param {Message} message
   * @param {UserFile | undefined} file
   * @param {(share: number) => void} [onProgress]
   */
  async call(message, file, onProgress) {
    this.#thread.hold(true);
    try {
      await this.#started;
      for (;;) {
        if (file && file.id !== this.fileId) await this.#sendFile(file);
        const value = await this.#sendInParts(message, onProgress);
        if (value === LACKS.file) this.fileId = undefined;
        else if (value !== LACKS.readers) return value;
        else await this.#send({ method: "readers", args: [await this.#platform.loadReaders()] });
      }
    } finally {
      this.#thread.hold(false);
    }
  }

  /** @param {string} cause */
  end(cause) {
    this.isAlive = false;
    this.#thread.end();
    this.#pending?.reject(new WorkerFault(cause));
  }

  /** @param {UserFile} file */
  async #sendFile(file) {
    this.fileId = undefined;
    await this.#send({ method: "open", args: [file.size] });
    for (let from = 0; from < file.size; from += PART_BYTES) {
      const part = await file.part(from, from + PART_BYTES);
      await this.#send({ method: "append", args: [part] }, [part.buffer]);
    }
    this.fileId = file.id;
  }

  /**
   * The outputs that a call takes can be hundreds of megabytes. Large ones go ahead of it, and it names them by number.
   * @param {Message} message
   * @param {(share: number) => void} [onProgress]
   */
  async #sendInParts({ method, args }, onProgress) {
    /** @type {Uint8Array[]} */
    const large = [];
    const numbered = (/** @type {unknown} */ entry) =>
      entry instanceof Uint8Array && entry.length > LARGE_OUTPUT_BYTES ? large.push(entry) - 1 : entry;
    const light = args.map((arg) => (Array.isArray(arg) ? arg.map(numbered) : arg));
    for (const [number, output] of large.entries()) {
      for (let from = 0; from < output.length; from += PART_BYTES) {
        const part = output.slice(from, from + PART_BYTES);
        await this.#send({ method: "hold", args: [number, output.length, from, part] }, [part.buffer]);
      }
    }
    return this.#send({ method, args: light }, [], onProgress);
  }

  /**
   * @param {Message} message
   * @param {ArrayBuffer[]} [transfer]
   * @param {(share: number) => void} [onProgress]
   * @returns {Promise<any>}
   */
  #send(message, transfer = [], onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.isAlive) throw new WorkerFault("it had been stopped");
      this.#pending = { resolve, reject, onProgress };
      this.#thread.post(message, transfer);
    });
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if ("progress" in reply) this.#pending?.onProgress?.(reply.progress);
    else if ("refusal" in reply) this.#pending?.reject(new Refusal(reply.refusal, reply));
    else if ("lacks" in reply) this.#pending?.resolve(LACKS[reply.lacks]);
    else if ("fault" in reply) this.end(reply.fault);
    else {
      this.memoryBytes = reply.memoryBytes;
      this.#pending?.resolve(reply.value);
    }
  }
}
