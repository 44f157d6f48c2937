// The buttons that take results away.

import { button, create } from "./dom.js";

/** @type {Record<string, string>} each figure has buttons of its own */
const EXPORTS = {
  report: "Save report",
  analysis: "Save analysis",
  rows: "Save rows as CSV",
  r: "R script",
  python: "Python script",
};

/** @param {(kind: string) => Promise<void>} save which waits for the result that the controls ask for */
export function toolbar(save) {
  const buttons = Object.entries(EXPORTS).map(([kind, label]) => {
    const element = button(label, async () => {
      if (element.textContent !== label) return;
      element.textContent = "Saving when ready…";
      await save(kind);
      element.textContent = label;
    });
    element.dataset.export = kind;
    return { kind, element };
  });
  // The app's page puts its own buttons in the slot.
  const root = create(
    "div",
    { className: "inline toolbar", hidden: true },
    ...buttons.map(({ element }) => element),
    create("slot", { name: "tools" }),
  );
  return {
    root,
    /** @param {string[]} kinds */
    offer(kinds) {
      root.hidden = kinds.length === 0;
      buttons.forEach(({ kind, element }) => (element.hidden = !kinds.includes(kind)));
    },
  };
}
