// One request on its way through the pool: plan, leading jobs, streaming jobs, summary.

import { describe, encode } from "./request.js";

/** @import { Job, Message, Preview, Request, Summary } from "./types.js" */
/** @import { OutputCache } from "./cache.js" */
/** @import { Pool } from "./pool.js" */
/** @import { ExportedFile, Progress } from "../postcal.js" */

const MOST_DEFAULT_WORKERS = 8;
/** Each worker has a copy of the table, so a large one gets fewer. */
const BYTES_OVER_ALL_WORKERS = 1500 << 20;
/** A worker's memory while it fits, as a multiple of its memory once the table is read. */
const FITTING_GROWTH = 2;

/**
 * @typedef {object} Options
 * @property {AbortSignal} signal
 * @property {Pick<OutputCache, "get" | "set">} [cache]
 * @property {boolean} [isInteractive] keeps the first worker free of streaming jobs, to answer the controls
 * @property {(progress: Progress) => void} [onProgress]
 * @property {() => void} [onRestart]
 */

export class Execution {
  /** @type {Job[]} */
  #jobs = [];
  /** @type {(Uint8Array | undefined)[]} the outputs that the summary takes */
  #outputs = [];
  /** @type {Map<number, Promise<Uint8Array>>} */
  #underWay = new Map();
  /** @type {Map<string, Uint8Array | undefined>} by key */
  #leading = new Map();
  #pool;
  #file;
  #json;
  #options;
  #width = 1;
  #streamOffset = 0;

  /**
   * Throws a refusal at once if a parameter is wrong.
   * @param {Pool} pool
   * @param {Request} request
   * @param {Options} options
   */
  constructor(pool, request, options) {
    this.description = describe(request);
    this.#pool = pool;
    this.#file = request.file;
    this.#json = encode(request);
    this.#options = options;
  }

  /** Runs the jobs that the first result waits for. Returns whether there are others. */
  async lead() {
    this.#jobs = JSON.parse(await this.#askFirstWorker("plan"));
    this.#chooseWorkers();
    const leading = this.#jobs.flatMap((job, index) => (job.leads ? [index] : []));
    await this.#finish(leading, "fitting");
    this.#leading = new Map(leading.map((index) => [this.#jobs[index].key, this.#outputs[index]]));
    return leading.length < this.#jobs.length;
  }

  /** Runs the other jobs. A job that only feeds others runs when they ask for it. */
  async stream() {
    const needed = new Set(this.#jobs.flatMap((job) => job.needs));
    await this.#finish(
      this.#jobs.flatMap((job, index) => (job.leads || needed.has(index) ? [] : [index])),
      "replicating",
    );
  }

  /**
   * With a signal of its own, it serves a cancelled run too.
   * @returns {Promise<Summary>} of the jobs finished so far
   */
  summarize(signal = this.#options.signal) {
    return this.#askFirstWorker("summarize", [this.#finished()], signal);
  }

  /**
   * @param {string[]} kinds
   * @returns {Promise<ExportedFile[]>}
   */
  export(kinds, signal = this.#options.signal) {
    return this.#askFirstWorker("export", [this.#finished(), kinds], signal);
  }

  /** @returns {Promise<Preview>} */
  preview() {
    return this.#askFirstWorker("preview");
  }

  /** @returns {Promise<string[]>} a workbook's, even if none can be read */
  sheets() {
    return this.#askFirstWorker("sheets");
  }

  /** @returns {Promise<string>} the SHA-256 of the file */
  fingerprint() {
    return this.#askFirstWorker("fingerprint");
  }

  /** @param {string} key */
  leadingOutput(key) {
    return this.#leading.get(key);
  }

  /** By the memory that the first worker took, since a packed file's size says little of its table's. */
  #chooseWorkers() {
    const asked = this.description.controls.find(({ name }) => name === "workers")?.value;
    const wanted = Number(asked ?? Math.min(this.#pool.platform.cores, MOST_DEFAULT_WORKERS));
    const each = FITTING_GROWTH * this.#pool.firstWorkerBytes;
    const affordable = this.#file ? Math.floor(BYTES_OVER_ALL_WORKERS / each) : Infinity;
    this.#width = Math.max(1, Math.min(wanted, affordable));
    this.#streamOffset = Number(!!this.#options.isInteractive && affordable > this.#width);
  }

  #finished() {
    return Array.from(this.#jobs, (_, index) => this.#outputs[index]);
  }

  /**
   * @param {Message["method"]} method
   * @param {unknown[]} args
   */
  #askFirstWorker(method, args = [], signal = this.#options.signal) {
    const onProgress = (/** @type {number} */ done) => this.#options.onProgress?.({ stage: "reading", done, total: 1 });
    return this.#submit({ method, args: [this.#json, ...args] }, { slots: [0, 1], isUrgent: true, onProgress, signal });
  }

  /**
   * @param {Message} message
   * @param {Partial<import("./pool.js").Call> & { slots: [number, number] }} call
   */
  #submit(message, call) {
    const { signal, onRestart } = this.#options;
    return this.#pool.submit({ message, file: this.#file, signal, onRestart, ...call });
  }

  /**
   * Takes a few jobs at a time, so that results arrive in order and few outputs wait in memory.
   * @param {number[]} indices
   * @param {Progress["stage"]} stage
   */
  async #finish(indices, stage) {
    let [next, done] = [0, 0];
    const work = async () => {
      while (next < indices.length) {
        const index = indices[next++];
        this.#outputs[index] = await this.#output(index);
        this.#options.onProgress?.({ stage, done: ++done, total: indices.length });
      }
    };
    await Promise.all(Array.from({ length: this.#width + 1 }, work));
  }

  /**
   * @param {number} index
   * @returns {Uint8Array | Promise<Uint8Array>}
   */
  #output(index) {
    const known = this.#outputs[index] ?? this.#options.cache?.get(this.#jobs[index].key) ?? this.#underWay.get(index);
    if (known) return known;
    const started = this.#run(index).finally(() => this.#underWay.delete(index));
    this.#underWay.set(index, started);
    return started;
  }

  /** @param {number} index */
  async #run(index) {
    const { key, needs, leads } = this.#jobs[index];
    const inputs = await Promise.all(needs.map((need) => this.#output(need)));
    const first = leads ? 0 : this.#streamOffset;
    const message = /** @type {Message} */ ({ method: "run", args: [this.#json, index, inputs] });
    const output = await this.#submit(message, { key, slots: [first, first + this.#width], isUrgent: leads });
    this.#options.cache?.set(key, output);
    return output;
  }
}
