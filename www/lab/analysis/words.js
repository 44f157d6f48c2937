// Messages name parameters as the command line does. In the page they have labels.

/** @import { Control } from "../../engine/types.js" */

/**
 * A message in pieces: text, and the controls that it names. A name that a column has too is left as it is.
 * @param {string} message
 * @param {Control[]} controls
 * @param {{ name: string }[]} columns
 * @returns {(string | Control)[]}
 */
export function inPageWords(message, controls, columns) {
  /** @type {Control | undefined} */
  let last;
  return message.split(/("[a-z\d-]+")/).map((piece) => {
    const choices = last?.choices ?? [];
    const isNamed = (/** @type {{ name: string }} */ { name }) => `"${name}"` === piece;
    last = columns.some(isNamed) ? undefined : controls.find(isNamed);
    const labelled = (/** @type {string} */ text, /** @type {string} */ value) => {
      const label = choices.find(({ name }) => name === value)?.label;
      return label ? ` to “${label}”` : text;
    };
    return last ?? piece.replace(/^ to ([a-z-]+)/, labelled);
  });
}
