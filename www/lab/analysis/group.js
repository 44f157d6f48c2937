// Controls that are folded away until wanted. One that is set, or that a refusal speaks of, stays in sight.

import { button, create } from "../dom.js";
import { fieldFor } from "./roles.js";

/** @import { Control } from "../../engine/types.js" */
/** @import { Contents } from "./preview.js" */

/**
 * @param {Control[]} declared
 * @param {import("./roles.js").Edit} edit
 * @param {{ label?: string, isAsked?: (control: Control) => boolean }} options the fold's name, and what it never hides
 */
export function fieldGroup(declared, edit, { label = "", isAsked = () => !label }) {
  const fields = new Map(declared.map((control) => [control.name, fieldFor(control, edit)]));
  const root = create("div", { className: "fields" }, ...[...fields.values()].map((each) => each.root));
  let isOpen = false;
  let redraw = () => {};
  const flip = () => {
    isOpen = !isOpen;
    redraw();
  };
  const toggle = button(label, flip, { className: "fold", hidden: true });
  return {
    root,
    toggle,
    /**
     * @param {Control[]} controls
     * @param {Contents | undefined} contents
     * @param {string[]} atFault
     */
    update(controls, contents, atFault) {
      redraw = () => {
        let [shown, foldable] = [0, 0];
        for (const control of controls) {
          const field = fields.get(control.name);
          if (!field) continue;
          const hasFocus = field.root.matches(":focus-within");
          field.update(control, controls, contents);
          if (field.root.hidden) continue;
          const stays = isAsked(control) || !control.isDefault || atFault.includes(control.name);
          field.root.hidden = !(isOpen || stays || hasFocus);
          shown += Number(!field.root.hidden);
          foldable += Number(!stays);
        }
        root.hidden = shown === 0;
        toggle.hidden = foldable === 0 && !isOpen;
        toggle.setAttribute("aria-expanded", String(isOpen));
      };
      redraw();
    },
  };
}
