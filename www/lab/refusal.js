// A refusal, beside the control that it speaks of, with its remedies as buttons.

import { button, create } from "./dom.js";

/** @import { Refusal } from "../engine/request.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Control } from "../engine/types.js" */
/** @import { Remedy } from "../postcal.js" */

/** After a change it stays this long, since the page would jump if it went only to come back. */
const LINGER_MS = 400;

/**
 * @param {Remedy} remedy
 * @param {Control[]} controls
 */
export function applied({ parameter, change, value }, controls) {
  const entries = [controls.find(({ name }) => name === parameter)?.value ?? []].flat();
  const others = entries.filter((entry) => entry !== value);
  return { [parameter]: { set: value, add: [...others, value], remove: others }[change] };
}

/**
 * The parameters that a refusal speaks of, its cause first.
 * @param {Error & { parameter?: string }} error
 * @param {Control[]} controls
 */
function parametersOf({ message, parameter }, controls) {
  const quoted = [...message.matchAll(/(?<!olumn )"([a-z\d-]+)"/g)].map(([, name]) => name);
  return [parameter ?? [], quoted].flat().filter((name) => controls.some((control) => control.name === name));
}

export class RefusalBox {
  root = create("div", { className: "message refusal", role: "alert" });
  #lab;
  #onRemedy;
  /** @type {(() => void) | undefined} */
  #unmark;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #lingering;

  /**
   * @param {HTMLElement} lab
   * @param {(remedy: Remedy) => void} onRemedy
   */
  constructor(lab, onRemedy) {
    this.#lab = lab;
    this.#onRemedy = onRemedy;
  }

  /**
   * @param {Refusal} refusal
   * @param {Control[]} controls
   * @param {Layout | undefined} layout
   */
  show(refusal, controls, layout) {
    this.#clear();
    const parameters = parametersOf(refusal, controls);
    const message = layout?.onRefusal ? layout.onRefusal(refusal, parameters, controls) : refusal.message;
    if (!message) return;
    const input = parameters
      .map((name) => this.#lab.querySelector(`#role-${name}, #control-${name}`))
      .find((each) => each && !each.closest("[hidden]"));
    const box = input?.matches("input, select") ? input : undefined;
    box?.setAttribute("aria-invalid", "true");
    this.#unmark = () => {
      box?.removeAttribute("aria-invalid");
      layout?.onLifted?.();
    };
    input?.closest("details")?.setAttribute("open", "");
    (input?.closest(".fields") ?? input ?? layout?.refusalHome())?.after(this.root);
    this.root.append(create("p", {}, message));
    const buttons = (refusal.remedies ?? []).map((remedy) => button(remedy.label, () => this.#onRemedy(remedy)));
    if (buttons.length > 0) this.root.append(create("div", { className: "inline" }, ...buttons));
  }

  /**
   * For what no setting is to blame for, such as a file that is no table.
   * @param {Error} error
   * @param {HTMLElement} cause
   */
  showBy({ message }, cause) {
    this.#clear();
    cause.after(this.root);
    this.root.append(create("p", {}, message));
  }

  clearSoon() {
    if (this.root.hasChildNodes()) this.#lingering ??= setTimeout(() => this.#clear(), LINGER_MS);
  }

  /** Clears one that is only lingering. */
  settle() {
    if (this.#lingering) this.#clear();
  }

  #clear() {
    clearTimeout(this.#lingering);
    this.#unmark?.();
    this.#lingering = this.#unmark = undefined;
    this.root.replaceChildren();
  }
}
