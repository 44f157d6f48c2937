// The keys, drops and focus of a whole lab.

/** @import { Lab } from "./lab.js" */

/** Counted over all labs, since they may share a history. */
let visits = 0;

/**
 * @param {Lab} lab
 * @param {() => boolean} takesFiles
 */
export function listenForInput(lab, takesFiles) {
  const { root } = lab;

  /** Returns whether it had a use for the key. @param {KeyboardEvent} event */
  function press(event) {
    if (event.key === "Escape") return lab.cancel();
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    // A text box has an undo of its own.
    if (!lab.state?.isOfTable || root.querySelector(":is([type=text], [type=search]):focus")) return false;
    if (key === "z" && !event.shiftKey) lab.desk.shown.undo();
    else if (key === "z" || key === "y") lab.desk.shown.redo();
    else return false;
    event.preventDefault();
    return true;
  }

  /** @param {DragEvent} event */
  function drop(event) {
    if (!takesFiles() || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    lab.open(...event.dataTransfer.files);
  }

  root.onkeydown = (event) => void (press(event) && event.stopPropagation());
  root.addEventListener("focusin", () => (visits += 1));
  root.ondragover = (event) => takesFiles() && event.dataTransfer?.types.includes("Files") && event.preventDefault();
  root.ondrop = drop;
  return {
    press,
    drop,
    /**
     * What the edits of one visit to a menu or a slider have in common.
     * @param {string} name of the parameter
     */
    gesture: (name) => (root.querySelector(":is(select, [type=range]):focus") ? `${visits} ${name}` : undefined),
  };
}
