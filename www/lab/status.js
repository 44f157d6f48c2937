// Progress, with the buttons to cancel and resume.

import { button, create, setText } from "./dom.js";

/** @import { Progress } from "../postcal.js" */

const STAGES = { reading: "Reading the file", fitting: "Fitting models", replicating: "Running replicates" };

/** @param {{ cancel(): void, resume(): void }} actions */
export function statusBar({ cancel, resume }) {
  const text = create("span");
  const bar = create("progress", { "aria-label": "Progress" });
  const toggle = button("Cancel", () => (bar.hidden ? resume() : cancel()), { "aria-keyshortcuts": "Escape" });
  const root = create("div", { className: "progress", hidden: true }, text, bar, toggle);
  /** @type {(message: string, isWorking: boolean) => void} */
  const show = (message, isWorking) => {
    root.hidden = false;
    bar.hidden = !isWorking;
    setText(text, message);
    setText(toggle, isWorking ? "Cancel" : "Resume");
  };
  return {
    root,
    /** @param {Progress | undefined} progress */
    working(progress, isOfTable = false) {
      const stages = isOfTable ? { ...STAGES, replicating: "Checking the estimate" } : STAGES;
      show(progress ? stages[progress.stage] : "Working", true);
      if (progress && progress.done < progress.total) bar.value = progress.done / progress.total;
      else bar.removeAttribute("value");
    },
    /** @param {string} message */
    paused: (message) => show(message, false),
    hide: () => void (root.hidden = true),
  };
}
