// Runs a lab's requests. The latest wins, its first result comes at once, and the rest streams in.

import { pool } from "../browser/platform.js";
import { OutputCache } from "../engine/cache.js";
import { Execution } from "../engine/execution.js";

/** @import { Request, Summary } from "../engine/types.js" */
/** @import { Progress } from "../postcal.js" */

/** A first result this young is let finish, or a dragged slider would cancel every one. */
const PATIENCE_MS = 200;
/** Streaming waits until the controls have been still for this long. */
const SETTLE_MS = 120;
const REFRESH_MS = 200;

const cache = new OutputCache();
/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @typedef {object} Listener
 * @property {(summary: Summary, progress: { isFinal: boolean, isLatest: boolean }) => void} onSummary
 * @property {(progress: Progress | undefined) => void} onProgress nothing while there is no measure of it
 * @property {(end: "done" | "cancelled" | "abandoned" | Error) => void} onEnd cancelled after a first result, abandoned before
 * @property {() => void} onRestart
 */

export class Runner {
  /** @type {Execution | undefined} the one whose result is on show */
  shown;
  #listener;
  #controller = new AbortController();
  /** @type {number | undefined} when the wait for a first result began */
  #leadingSince;
  /** @type {Request | undefined} */
  #next;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #impatience;
  /** @type {(() => void)[]} */
  #waiting = [];
  #isBusy = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get isBusy() {
    return this.#isBusy;
  }

  /** Resolves once no more results are on their way. */
  async rest() {
    while (this.#isBusy) await new Promise((resolve) => this.#waiting.push(() => resolve(undefined)));
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    this.#isBusy = isBusy;
    this.#waiting.splice(0).forEach((wake) => wake());
  }

  /** @param {Request} request */
  request(request) {
    const wait = (this.#leadingSince ?? -Infinity) + PATIENCE_MS - performance.now();
    if (wait <= 0) return void this.#run(request);
    this.#next = request;
    this.#impatience ??= setTimeout(() => this.#next && this.#run(this.#next), wait);
  }

  /** Ends the work, and tells nobody. */
  stop() {
    this.#controller.abort();
    this.#controller = new AbortController();
    clearTimeout(this.#impatience);
    this.#next = this.#impatience = this.#leadingSince = undefined;
    this.#setBusy(false);
  }

  /** Ends the work, and shows what was finished. */
  async cancel() {
    const hasResult = this.#leadingSince === undefined;
    this.stop();
    const { signal } = this.#controller;
    this.#listener.onEnd(hasResult ? "cancelled" : "abandoned");
    try {
      const summary = hasResult && (await this.shown?.summarize(signal));
      if (summary && !signal.aborted) this.#listener.onSummary(summary, { isFinal: true, isLatest: true });
    } catch (error) {
      if (!signal.aborted) this.#listener.onEnd(/** @type {Error} */ (error));
    }
  }

  /** @param {Request} request */
  async #run(request) {
    this.stop();
    const { signal } = this.#controller;
    const { onSummary, onProgress, onRestart, onEnd } = this.#listener;
    let [isNews, isStreaming] = [false, true];
    this.#setBusy(true);
    this.#leadingSince = performance.now();
    onProgress(undefined);
    try {
      const hear = (/** @type {Progress} */ progress) => {
        isNews = progress.stage === "replicating";
        if (!signal.aborted) onProgress(progress);
      };
      const execution = new Execution(pool, request, {
        signal,
        // What is on show is still there, even if it is too large for the cache.
        cache: { get: (key) => cache.get(key) ?? this.shown?.leadingOutput(key), set: cache.set.bind(cache) },
        isInteractive: true,
        onProgress: hear,
        onRestart,
      });
      const show = async (/** @type {boolean} */ isFinal) => {
        const summary = await execution.summarize();
        signal.throwIfAborted();
        this.shown = execution;
        this.#leadingSince = undefined;
        this.#setBusy(!isFinal || !!this.#next);
        onSummary(summary, { isFinal, isLatest: !this.#next });
      };
      const streams = await execution.lead();
      await show(!streams);
      if (this.#next) return void this.#run(this.#next);
      if (streams) {
        await sleep(SETTLE_MS);
        const stream = execution.stream().finally(() => (isStreaming = false));
        while (isStreaming) {
          await Promise.race([stream, sleep(REFRESH_MS)]);
          if (!isStreaming || !isNews) continue;
          isNews = false;
          await show(false);
        }
        await stream;
        await show(true);
      }
      if (!signal.aborted) onEnd("done");
    } catch (error) {
      if (signal.aborted) return;
      if (this.#next) return void this.#run(this.#next);
      this.stop();
      onEnd(/** @type {Error} */ (error));
    }
  }
}
