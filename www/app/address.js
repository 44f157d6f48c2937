// The page's address, which follows what is on show.

import { formatFragment } from "../lab/link.js";

/** Browsers limit how often a page may rewrite its address. */
const DELAY_MS = 150;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** @type {(() => void) | undefined} */
let pending;

/** An address holds no roles of the user's file, so only this tells its entry in the history from a link. */
export const isEntryOfTable = () => !!history.state?.isOfTable;

export function dropPendingAddress() {
  clearTimeout(timer);
  pending = undefined;
}

function flush() {
  pending?.();
  dropPendingAddress();
}

/** @param {Record<string, string>} entries */
export function writeAddress(entries, isOfTable = false) {
  dropPendingAddress();
  // A sandboxed frame may not rewrite its address.
  if (document.body.classList.contains("embedded") || (origin === "null" && self !== top)) return;
  const from = location.hash;
  // The user may have moved to another entry, and the page not yet have heard.
  pending = () =>
    location.hash === from && history.replaceState({ ...history.state, isOfTable }, "", formatFragment(entries));
  if (isOfTable === isEntryOfTable()) timer = setTimeout(flush, DELAY_MS);
  else flush();
}

// The entry that a link leaves behind must be up to date.
addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && flush(), true);
