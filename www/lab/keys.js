// Sharing the keyboard with a slide deck, which turns its pages on keys that also work our controls.

/** A presenter's remote sends these. They are always the host's. */
const PAGING = ["PageUp", "PageDown"];

/** @param {KeyboardEvent} event */
export function shareKey(event) {
  const target = /** @type {Element} */ (event.target);
  const ignoresSpace = target.matches("[type=range], canvas");
  if (PAGING.includes(event.key)) {
    if (target.matches("[type=range], select")) event.preventDefault();
  } else if (event.key !== "Escape" && !(event.key === " " && ignoresSpace)) event.stopPropagation();
}
