// The question: who is compared, on what, adjusting for what, and by which method.

import { button, create, setText } from "../dom.js";
import { columnChooser } from "./columns.js";
import { fieldGroup } from "./group.js";

/** @import { Control, Description } from "../../engine/types.js" */
/** @import { Parts } from "../layout.js" */
/** @import { Contents } from "./preview.js" */

const FOLDS = {
  adjustment: "Interactions",
  sampling: "Clusters and survey weights",
  supplied: "Scores of your own",
};

/** The roles that every analysis needs, and that are not yet given. @param {Control[]} controls */
export const missingRoles = (controls) =>
  controls.filter(({ topic, kind, applies, text }) => topic === "question" && kind === "column" && applies && !text);

/** What to ask for, while an analysis lacks it. @param {Control[]} controls */
function nextStep(controls) {
  const labels = missingRoles(controls).map(({ label }) => label.toLowerCase());
  if (labels.length > 0) return `Choose the ${labels.join(" and the ")}.`;
  const adjusts = controls.some(({ kind, topic, text }) => text && (kind === "columns" || topic === "supplied"));
  return adjusts ? undefined : "Tick the covariates to adjust for.";
}

/**
 * @param {Control[]} declared those that no other step has
 * @param {Description} plain the study with nothing set
 * @param {Parts} parts
 */
export function questionParts(declared, { shortcuts, controls: initial }, { edit, change }) {
  const singles = declared.filter(({ kind }) => kind !== "columns");
  const about = (/** @type {string[]} */ ...topics) => singles.filter(({ topic }) => topics.includes(topic));
  // Which values are meant is plain for most columns, so those controls wait until it is not.
  // One that applies only after another answer, as a horizon does, follows that answer.
  const isAsked = (/** @type {Control} */ { name, topic, valuesFrom }) =>
    (topic === "question" && !valuesFrom) || initial.some((control) => control.name === name && !control.applies);
  const asked = fieldGroup(about("question", "refinement"), edit, {
    label: "More: arms, follow-up time, filters, whom it is for",
    isAsked,
  });
  const folds = Object.entries(FOLDS).map(([topic, label]) => fieldGroup(about(topic), edit, { label }));
  const method = fieldGroup(about("method"), edit, { label: "Method settings" });
  const chooser = columnChooser(declared, edit);
  const prompt = create("p", { className: "prompt", role: "status" });
  const presets = shortcuts.map(({ label, help, values }) => ({
    values,
    element: button(label, () => change(Object.fromEntries(values)), { title: help }),
  }));
  const methodRow = create(
    "div",
    { className: "inline shortcuts" },
    create("span", { className: "name" }, "Method"),
    ...presets.map(({ element }) => element),
    method.toggle,
  );
  return {
    prompt,
    asked: asked.root,
    chooser: chooser.root,
    nodes: [
      asked.root,
      create("div", { className: "inline folds" }, asked.toggle),
      chooser.root,
      create("div", { className: "inline folds" }, ...folds.map(({ toggle }) => toggle)),
      ...folds.map(({ root }) => root),
      methodRow,
      method.root,
    ],
    /**
     * @param {Control[]} controls
     * @param {Contents | undefined} contents
     * @param {string[]} atFault
     */
    update(controls, contents, atFault) {
      [asked, ...folds, method].forEach((group) => group.update(controls, contents, atFault));
      chooser.update(controls, contents?.preview);
      setText(prompt, (contents?.preview && nextStep(controls)) ?? "");
      const holds = (/** @type {[string, string]} */ [name, text]) =>
        controls.some((control) => control.name === name && (text ? control.text === text : control.isDefault));
      presets.forEach(({ values, element }) => element.setAttribute("aria-pressed", String(values.every(holds))));
    },
  };
}
