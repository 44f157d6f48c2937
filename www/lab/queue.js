// Labs out of view start one at a time once the others are done, so that a page prints whole without being scrolled.

/** @typedef {HTMLElement & { busy: boolean, start(): Promise<void> }} Startable */

const PATIENCE_MS = 250;

/** @type {Set<Startable>} */
const started = new Set();
/** @type {Set<Startable>} */
const waiting = new Set();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

async function startNext() {
  // A hidden lab, on another slide or behind a question, goes on waiting.
  const next = [...waiting].find((lab) => lab.getClientRects().length > 0);
  if (![...started].some((lab) => lab.busy)) await next?.start();
  timer = next && setTimeout(startNext, PATIENCE_MS);
}

export const queue = {
  /** Also for when a lab that waits has been revealed. @param {Startable} lab */
  wait(lab) {
    if (!started.has(lab)) waiting.add(lab);
    timer ??= setTimeout(startNext, PATIENCE_MS);
  },
  /** @param {Startable} lab */
  begin(lab) {
    waiting.delete(lab);
    started.add(lab);
  },
  /** @param {Startable} lab */
  leave(lab) {
    waiting.delete(lab);
    started.delete(lab);
  },
};
