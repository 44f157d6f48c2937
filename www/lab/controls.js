// A lab's controls, made from the study's parameter declarations.

import { Refusal, describe } from "../engine/request.js";
import { button, create, setText } from "./dom.js";
import { field } from "./fields.js";

/** @import { Control, Description } from "../engine/types.js" */

/** @param {Control} control */
export const isOffered = ({ place }) => place === "lead" || place === "main" || place === "folded";

/** @param {Control} control */
const summaryOf = ({ label, choices, text }) => `${label}: ${choices.find(({ name }) => name === text)?.label ?? text}`;

/**
 * Why the control cannot have this value, if it cannot.
 * @param {string} study
 * @param {Control} control
 * @param {string} text
 */
function faultOf(study, { name, label, expectation }, text) {
  try {
    describe({ study, values: { [name]: text } });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `${label} must be ${expectation}, not "${text}".`;
  }
}

/**
 * @param {Description} description
 * @param {string[] | undefined} chosen the controls to show, in place of the usual ones
 * @param {(values: Record<string, string>) => void} change
 */
export function controlPanel(description, chosen, change) {
  const offered = description.controls.filter((control) => chosen?.includes(control.name) ?? isOffered(control));
  if (chosen) offered.sort((left, right) => chosen.indexOf(left.name) - chosen.indexOf(right.name));
  /** @type {(control: Control) => (text: string) => string | undefined} */
  const offer = (control) => (text) => {
    const message = faultOf(description.name, control, text);
    if (!message) change({ [control.name]: text });
    else root.dispatchEvent(new CustomEvent("postcal-error", { detail: { message }, bubbles: true, composed: true }));
    return message;
  };
  const fields = new Map(offered.map((control) => [control.name, field(control, offer(control))]));
  const [main, folded] = [create("div", { className: "fields" }), create("div", { className: "fields" })];
  /**
   * Only a field whose place has changed is moved, since moving it would take its focus.
   * @param {Description["controls"]} controls
   */
  const arrange = (controls) => {
    const mains = controls
      .filter(({ place }) => chosen || place === "lead" || place === "main")
      .map(({ name }) => name);
    /** @type {Map<HTMLElement, HTMLElement>} */
    const following = new Map();
    for (const [name, { root }] of [...fields].reverse()) {
      const group = mains.includes(name) ? main : folded;
      if (root.parentNode !== group) group.insertBefore(root, following.get(group) ?? null);
      following.set(group, root);
    }
  };
  const shortcuts = (chosen ? [] : description.shortcuts).map(({ label, help, values }) => ({
    values,
    element: button(label, () => change(Object.fromEntries(values)), { title: help }),
  }));
  const behind = create("span", { className: "help" });
  const toggle = button(
    "More controls",
    () => {
      toggle.setAttribute("aria-expanded", String(root.classList.toggle("open")));
    },
    { "aria-expanded": "false" },
  );
  const more = create("div", { className: "more" }, toggle, behind);
  const root = create(
    "div",
    { className: "panel controls", role: "group", "aria-label": "Controls", hidden: offered.length === 0 },
    main,
    more,
    shortcuts.length > 0 &&
      create(
        "div",
        { className: "inline shortcuts" },
        create("span", { className: "name" }, "Presets"),
        ...shortcuts.map(({ element }) => element),
      ),
    !chosen && create("details", {}, create("summary", {}, "More settings"), folded),
  );
  return {
    root,
    /** @param {Description} now */
    update({ controls }) {
      arrange(controls);
      more.hidden = !!chosen || !controls.some(({ place, applies }) => place === "lead" && applies);
      root.classList.toggle("led", !more.hidden);
      const others = controls.filter((control) => isOffered(control) && control.applies && control.place !== "lead");
      // What is not at its default is never out of sight.
      const changed = others.filter(({ isDefault, kind }) => !isDefault && kind !== "choices").map(summaryOf);
      const mains = others.filter(({ place }) => place === "main").map(({ label }) => label);
      setText(behind, (changed.length > 0 ? changed : mains).join(" · "));
      controls.forEach((control) => fields.get(control.name)?.update(control));
      const holds = (/** @type {[string, string]} */ [name, text]) =>
        controls.some((control) => control.name === name && (text ? control.text === text : control.isDefault));
      shortcuts.forEach(({ values, element }) => element.setAttribute("aria-pressed", String(values.every(holds))));
    },
  };
}
