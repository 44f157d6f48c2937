// The bar that stays in view over an analysis: its steps, its answer so far, and undo.

import { button, create, setText } from "../dom.js";

/** @import { Desk } from "./desk.js" */

/** @param {HTMLElement} target */
function goTo(target) {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/**
 * @param {{ label: string, root: HTMLElement }[]} steps
 * @param {Desk} desk
 * @param {HTMLElement} status
 */
export function stepBar(steps, desk, status) {
  const links = steps.map(({ label, root }) => button(label, () => goTo(root)));
  const [value, detail] = [create("strong"), create("span")];
  /** @type {HTMLElement} */
  let subject;
  const answer = button("", () => goTo(subject), { className: "answer", hidden: true });
  answer.append(value, " ", detail);
  // Unlike a disabled button, these keep the focus when the history runs out.
  const undo = button("Undo", () => desk.shown.undo(), { "aria-keyshortcuts": "Control+Z" });
  const redo = button("Redo", () => desk.shown.redo(), { "aria-keyshortcuts": "Control+Shift+Z" });
  return {
    root: create(
      "div",
      { className: "bar" },
      create("div", { className: "steps", role: "group", "aria-label": "Steps" }, ...links),
      create("div", { className: "now" }, status, answer),
      undo,
      redo,
    ),
    update() {
      links.forEach((link, at) => (link.disabled = steps[at].root.hidden));
      undo.setAttribute("aria-disabled", String(!desk.shown.canUndo));
      redo.setAttribute("aria-disabled", String(!desk.shown.canRedo));
    },
    /**
     * @param {[string, string] | null | undefined} words
     * @param {HTMLElement} source where they are said in full
     */
    say(words, source) {
      subject = source;
      answer.hidden = !words;
      answer.classList.toggle("alarm", source.matches(".refusal"));
      setText(value, words?.[0] ?? "");
      setText(detail, words?.[1] ?? "");
    },
  };
}
