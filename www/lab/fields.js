// One control for each kind of parameter.

import { randomSeed } from "#bindings";
import { button, create, setText } from "./dom.js";
import { plainName } from "./names.js";
import { stopsOf } from "./stops.js";

/** @import { Control, Slider } from "../engine/types.js" */

/**
 * @typedef {{ parts: Node[], update(control: Control): void }} Widget
 * @typedef {(control: Control, change: (text: string) => void) => Widget} MakeWidget
 */

/**
 * What ties an input to its label and its help.
 * @param {Control} control
 */
const identity = ({ name }) => ({ id: `control-${name}`, name, "aria-describedby": `fault-${name} help-${name}` });

/** @type {MakeWidget} */
function textBox(control, change) {
  const input = create("input", {
    ...identity(control),
    type: "text",
    placeholder: control.blank,
    autocomplete: "off",
    spellcheck: false,
  });
  let written = "";
  input.onchange = () => change((written = input.value));
  return {
    parts: [input],
    update({ text, isDefault, default: initial }) {
      // What is still being typed stays.
      if (input.value === written || !input.matches(":focus")) input.value = written = isDefault ? initial : text;
    },
  };
}

/** @type {MakeWidget} */
function slider(control, change) {
  const { whole, slider: span } = /** @type {{ whole: boolean, slider: Slider }} */ (control.range);
  const box = textBox(control, change);
  const stops = stopsOf(span, whole);
  const input = create("input", {
    type: "range",
    name: control.name,
    max: String(stops.length - 1),
    "aria-label": control.label,
    "aria-describedby": `help-${control.name}`,
    oninput: () => change(String(stops[input.valueAsNumber] ?? "")),
  });
  return {
    parts: [create("div", { className: "slider" }, input, ...box.parts)],
    update(now) {
      box.update(now);
      // Where no value is a value, such as "tuned", it has the first stop.
      input.min = now.default ? "0" : "-1";
      input.classList.toggle("unset", !now.text);
      input.setAttribute("aria-valuetext", now.text || now.blank);
      const distances = stops.map((stop) => Math.abs(stop - Number([now.value].flat()[0])));
      input.value = String(now.text ? distances.indexOf(Math.min(...distances)) : -1);
    },
  };
}

/** @type {MakeWidget} */
function menu(control, change) {
  const select = create("select", { ...identity(control), onchange: () => change(select.value) });
  return {
    parts: [select],
    update({ choices, text, default: initial }) {
      const offered = [
        ...(initial ? [] : [{ name: "", label: "Not set" }]),
        ...choices.filter((choice) => choice.offered || choice.name === text),
      ];
      if (offered.length !== select.length)
        select.replaceChildren(...offered.map(({ name, label }) => create("option", { value: name }, label)));
      select.value = text;
    },
  };
}

/** @type {MakeWidget} */
function checklist(control, change) {
  const boxes = control.choices.map(({ name }) => create("input", { type: "checkbox", value: name }));
  const onchange = (/** @type {Event} */ { target }) => {
    const ticked = boxes.filter((box) => box.checked);
    // An empty list would mean the default one.
    if (ticked.length === 0 && control.default) /** @type {HTMLInputElement} */ (target).checked = true;
    else change(ticked.map((box) => box.value).join(","));
  };
  const labels = control.choices.map(({ label }, index) =>
    create("label", { className: "check" }, boxes[index], label),
  );
  return {
    parts: [create("div", { className: "checks", role: "group", "aria-label": control.label, onchange }, ...labels)],
    update: ({ text }) => boxes.forEach((box) => (box.checked = text.split(",").includes(box.value))),
  };
}

/** @type {MakeWidget} */
function tick(control, change) {
  const input = create("input", {
    ...identity(control),
    type: "checkbox",
    onchange: () => change(String(input.checked)),
  });
  return { parts: [input], update: ({ value }) => void (input.checked = value === true) };
}

/** @type {MakeWidget} */
function seedBox(control, change) {
  const box = textBox(control, (text) => change(plainName(text)));
  const fresh = button("New", () => change(String(randomSeed())), { "aria-label": "New random seed" });
  return { ...box, parts: [create("div", { className: "inline" }, ...box.parts, fresh)] };
}

/** @type {Partial<Record<Control["kind"], MakeWidget>>} */
const WIDGETS = { choice: menu, choices: checklist, flag: tick, seed: seedBox };

/**
 * A widget with its label and its help.
 * @param {Control} control
 * @param {(text: string) => string | void} change gives the reason, if it refuses the text
 */
export function field(control, change) {
  const fault = create("p", { className: "fault", id: `fault-${control.name}`, role: "alert" });
  const showFault = (reason = "") => {
    setText(fault, reason);
    root.querySelector("[type=text]")?.setAttribute("aria-invalid", String(!!reason));
  };
  const offer = (/** @type {string} */ text) => showFault(change(text) ?? "");
  const hasSlider = !!control.range?.slider;
  const widget = (hasSlider ? slider : (WIDGETS[control.kind] ?? textBox))(control, offer);
  const label =
    control.kind === "choices"
      ? create("span", { className: "name" }, control.label)
      : create("label", { className: "name", htmlFor: `control-${control.name}` }, control.label);
  const help = create("p", { className: "help", id: `help-${control.name}` });
  const root = create(
    "div",
    { className: `field ${hasSlider ? "sliding" : control.kind}` },
    label,
    ...widget.parts,
    fault,
    help,
  );
  return {
    root,
    /** @param {Control} now */
    update(now) {
      root.hidden = !now.applies;
      setText(help, (now.kind === "choice" && now.choices.find(({ name }) => name === now.text)?.help) || now.help);
      root.classList.toggle("lead", now.place === "lead");
      showFault();
      widget.update(now);
    },
  };
}
