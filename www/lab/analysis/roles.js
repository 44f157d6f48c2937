// The controls that choose a column, a sheet, or some of a column's values.

import { create } from "../dom.js";
import { field } from "../fields.js";
import { EVERY_COLUMN, NO_COLUMN } from "./carry.js";

/** @import { Values } from "../../engine/saved.js" */
/** @import { Control } from "../../engine/types.js" */
/** @import { Contents } from "./preview.js" */

/**
 * @typedef {(name: string, change: (controls: Control[]) => Values) => import("../../engine/request.js").Refusal | undefined} Edit gives its refusal
 * @typedef {{ root: HTMLElement, update(control: Control, controls: Control[], contents?: Contents): void }} Field
 * @typedef {[value: string, label: string]} Option
 */

const MOST_OPTIONS = 2000;
/** Each of these controls stands with the figure of the same name, and not in the question. */
export const [SUBGROUPS, DISTRIBUTION] = ["by", "distribution"];

/** @param {Control} control */
export const entriesOf = ({ value }) => /** @type {string[] | null} */ (value) ?? [];

/**
 * Whether its column can be nothing else. One that only splits or shows the results may be a covariate too.
 * @param {Control} control
 */
export const takesColumn = ({ kind, applies, name }) =>
  kind === "column" && applies && name !== SUBGROUPS && name !== DISTRIBUTION;

/**
 * Gives a column to a role, taking it from any other, and forgets the values chosen from the role's last column.
 * @type {(role: Control, column: string, controls: Control[]) => Values}
 */
function assign(role, column, controls) {
  const isMoved = controls.some(({ name, text }) => name === role.name && text !== column);
  const isTaken = takesColumn(role) && column !== "" && column !== NO_COLUMN;
  const losers = controls.filter((other) => isTaken && takesColumn(other) && other.text === column);
  const emptied = [role, ...losers].map(({ name }) => name);
  const changes = controls.flatMap((other) => {
    if (isMoved && (losers.includes(other) || emptied.includes(other.valuesFrom ?? ""))) return [[other.name, ""]];
    const isListed = isTaken && other.kind === "columns" && entriesOf(other).includes(column);
    return isListed ? [[other.name, entriesOf(other).filter((name) => name !== column)]] : [];
  });
  return { ...Object.fromEntries(changes), [role.name]: column };
}

/**
 * @param {HTMLSelectElement} select
 * @param {Option[]} options
 * @param {string} chosen which is offered even if the table lacks it, so that it can be seen and changed
 */
function fill(select, options, chosen) {
  const all = options.some(([value]) => value === chosen) ? options : [...options, [chosen, `${chosen} (not found)`]];
  const isSame = (/** @type {string[]} */ [value, label], /** @type {number} */ at) =>
    select.options[at].value === value && select.options[at].textContent === label;
  if (all.length !== select.length || !all.every(isSame))
    select.replaceChildren(...all.map(([value, label]) => create("option", { value }, label)));
  select.value = chosen;
}

/** @type {(control: Control, ...parts: Node[]) => HTMLElement} */
const labelled = ({ name, label, help, kind }, ...parts) =>
  create(
    "div",
    { className: `field ${kind}` },
    create("label", { className: "name", htmlFor: `role-${name}` }, label),
    ...parts,
    create("p", { className: "help", id: `role-help-${name}` }, help),
  );

/** @param {Control} control */
const identity = ({ name }) => ({ id: `role-${name}`, name, "aria-describedby": `role-help-${name}` });

/** @param {Control} control @returns {Option} */
const blankOption = ({ blank, kind, topic }) => [
  "",
  blank.replace(/^./, (letter) => letter.toUpperCase()) ||
    (kind !== "column" ? "Automatic" : topic === "question" ? "Choose a column" : "None"),
];

/**
 * @param {Control} role
 * @param {Edit} edit
 * @param {(controls: Control[], contents: Contents) => Option[]} optionsOf none where there is nothing to choose
 * @returns {Field}
 */
function menu(role, edit, optionsOf) {
  const select = create("select", identity(role));
  select.onchange = () => edit(role.name, (controls) => assign(role, select.value, controls));
  const root = labelled(role, select);
  return {
    root,
    update(now, controls, contents) {
      const options = contents ? optionsOf(controls, contents) : [];
      root.hidden = !now.applies || (options.length === 0 && !(contents && now.text));
      fill(select, [blankOption(now), ...options], now.text);
    },
  };
}

/** @type {(role: Control, controls: Control[], contents: Contents | undefined) => string[]} */
function levelsOf({ valuesFrom }, controls, contents) {
  const column = controls.find(({ name }) => name === valuesFrom)?.text;
  return contents?.preview?.columns.find(({ name }) => name === column)?.levels ?? [];
}

/**
 * Some of a column's values, of which the first is the reference.
 * @type {(role: Control, edit: Edit) => Field}
 */
function levelList(role, edit) {
  /** @type {string[]} */
  let chosen = [];
  const set = (/** @type {string[]} */ levels) => edit(role.name, () => ({ [role.name]: levels }));
  const boxes = create("div", { ...identity(role), className: "checks", role: "group", "aria-label": role.label });
  const first = create("select");
  first.onchange = () => set([first.value, ...chosen.filter((level) => level !== first.value)]);
  const reference = create("label", { className: "inline" }, "Reference", first);
  const root = labelled(role, boxes, reference);
  /** @param {string} value */
  const box = (value) => {
    const input = create("input", { type: "checkbox", value });
    input.onchange = () => set(input.checked ? [...chosen, value] : chosen.filter((level) => level !== value));
    return create("label", { className: "check" }, input, value);
  };
  return {
    root,
    update(now, controls, contents) {
      chosen = entriesOf(now);
      const levels = [...new Set([...levelsOf(now, controls, contents), ...chosen])];
      const inputs = () => [...boxes.querySelectorAll("input")];
      if (JSON.stringify(inputs().map(({ value }) => value)) !== JSON.stringify(levels))
        boxes.replaceChildren(...levels.map(box));
      inputs().forEach((input) => (input.checked = chosen.includes(input.value)));
      root.hidden = !now.applies || (levels.length < 3 && chosen.length === 0);
      reference.hidden = chosen.length < 2;
      const ticked = levels.filter((level) => chosen.includes(level));
      if (chosen.length > 0) fill(first, ticked.map(asOption), chosen[0]);
    },
  };
}

/** @type {(value: string) => Option} */
const asOption = (value) => [value, value];

/** @type {(role: Control, controls: Control[], contents: Contents) => Option[]} */
function columnOptions({ name: role, blank }, controls, { preview }) {
  if (!preview) return [];
  const chosen = controls.find(({ name }) => name === role)?.text;
  const covariates = new Set(controls.flatMap((control) => (control.kind === "columns" ? entriesOf(control) : [])));
  const fits = (/** @type {string} */ name) =>
    role !== DISTRIBUTION ||
    covariates.has(name) ||
    (covariates.has(EVERY_COLUMN) && !controls.some((control) => takesColumn(control) && control.text === name));
  const columns = preview.columns.filter(({ name }, at) => (at < MOST_OPTIONS && fits(name)) || name === chosen);
  /** @type {Option[]} */
  const options = columns.map(({ name, label }) => [name, label ? `${name} · ${label}` : name]);
  // Where a blank leaves the choice to postcal, having none is another answer.
  return (blank && role !== DISTRIBUTION) || chosen === NO_COLUMN ? [[NO_COLUMN, "None"], ...options] : options;
}

/**
 * The control for any parameter but a list of columns.
 * @type {(control: Control, edit: Edit) => Field}
 */
export function fieldFor(control, edit) {
  const { name, kind, valuesFrom } = control;
  if (kind === "column") return menu(control, edit, (...known) => columnOptions(control, ...known));
  if (valuesFrom && kind === "texts") return levelList(control, edit);
  if (valuesFrom) return menu(control, edit, (...known) => levelsOf(control, ...known).map(asOption));
  if (name === "sheet") return menu(control, edit, (_, { sheets }) => (sheets.length > 1 ? sheets.map(asOption) : []));
  return field(control, (text) => edit(name, () => ({ [name]: text }))?.message.replace(`"${name}"`, control.label));
}
