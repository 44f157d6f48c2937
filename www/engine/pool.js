// Workers shared by every run. They start when first needed, and one that dies or is stuck on stale work is replaced.

import { EngineWorker, WorkerFault } from "./worker.js";

/** @import { Message, Platform, UserFile } from "./types.js" */

/** Replacing a worker loses what it has kept, so cancelled work gets this long to finish or to be wanted again. */
const GRACE_MS = 300;
const LARGE_WORKER_BYTES = 128 << 20;

/**
 * @typedef {object} Call
 * @property {Message} message
 * @property {UserFile} [file]
 * @property {[number, number]} slots the workers that may take it: the first, and one past the last
 * @property {AbortSignal} signal
 * @property {boolean} [isUrgent]
 * @property {string} [key] calls with the same key have the same result
 * @property {(share: number) => void} [onProgress]
 * @property {() => void} [onRestart] hears that a worker died and that the call is tried again
 */

/**
 * @typedef {object} Task
 * @property {Call} call
 * @property {Set<{ signal: AbortSignal, resolve(value: any): void, reject(error: unknown): void }>} waiters
 */

export class Pool {
  /** @type {EngineWorker[]} */
  #workers = [];
  /** @type {(Task | undefined)[]} */
  #running = [];
  /** @type {Task[]} */
  #queue = [];

  /** @param {Platform} platform */
  constructor(platform) {
    this.platform = platform;
  }

  get firstWorkerBytes() {
    return this.#workers[0]?.memoryBytes ?? 0;
  }

  /**
   * @param {Call} call
   * @returns {Promise<any>}
   */
  submit(call) {
    const { signal, key } = call;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      // The same listener is added only once, however many calls share the signal.
      signal.addEventListener("abort", this.#dropCancelled);
      const twin = key === undefined ? undefined : this.#running.find((task) => task?.call.key === key);
      if (twin) twin.waiters.add({ signal, resolve, reject });
      else this.#queue.push({ call, waiters: new Set([{ signal, resolve, reject }]) });
      this.#dispatch();
    });
  }

  #dropCancelled = () => {
    for (const task of [...this.#queue, ...this.#running]) {
      for (const waiter of task?.waiters ?? []) {
        if (!task || !waiter.signal.aborted) continue;
        task.waiters.delete(waiter);
        waiter.reject(waiter.signal.reason);
        this.#endIfStillUnwanted(task);
      }
    }
    this.#queue = this.#queue.filter(({ waiters }) => waiters.size > 0);
  };

  /** @param {Task} task */
  #endIfStillUnwanted(task) {
    const slot = this.#running.indexOf(task);
    if (slot < 0) return;
    setTimeout(() => {
      if (this.#running[slot] === task && task.waiters.size === 0) this.#workers[slot].end("its work was cancelled");
    }, GRACE_MS);
  }

  #dispatch() {
    const ordered = [true, false].flatMap((isUrgent) => this.#queue.filter(({ call }) => !!call.isUrgent === isUrgent));
    this.#queue = ordered.filter((task) => {
      const [first, end] = task.call.slots;
      let slot = first;
      while (slot < end && this.#running[slot]) slot += 1;
      if (slot < end) this.#start(task, slot);
      return slot >= end;
    });
  }

  /**
   * WebAssembly never gives memory back, so idle workers that grew large on another file are ended.
   * @param {UserFile} file
   */
  #makeRoomFor(file) {
    this.#workers.forEach((worker, slot) => {
      const isBloated = worker.fileId !== file.id && worker.memoryBytes > LARGE_WORKER_BYTES;
      if (worker.isAlive && isBloated && !this.#running[slot]) worker.end("its memory was needed");
    });
  }

  /**
   * @param {Task} task
   * @param {number} slot
   */
  async #start(task, slot) {
    const { message, file, onProgress, onRestart } = task.call;
    const attempt = async () => {
      if (!this.#workers[slot]?.isAlive) this.#workers[slot] = new EngineWorker(this.platform);
      return this.#workers[slot].call(message, file, (share) => task.waiters.size && onProgress?.(share));
    };
    if (file) this.#makeRoomFor(file);
    this.#running[slot] = task;
    try {
      const value = await attempt().catch((error) => {
        if (!(error instanceof WorkerFault) || task.waiters.size === 0) throw error;
        onRestart?.();
        return attempt();
      });
      task.waiters.forEach(({ resolve }) => resolve(value));
    } catch (error) {
      const fault = new Error(
        `The computation stopped twice, perhaps for lack of memory: ${/** @type {Error} */ (error).message}`,
      );
      task.waiters.forEach(({ reject }) => reject(error instanceof WorkerFault ? fault : error));
    }
    this.#running[slot] = undefined;
    this.#dispatch();
  }
}
