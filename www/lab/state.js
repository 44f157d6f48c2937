// What a lab is set to, as its study reads it. It is always valid: values that are refused make none.

import { Refusal, describe } from "../engine/request.js";
import { writeSetup } from "./link.js";

/** @import { Request, UserFile } from "../engine/types.js" */
/** @import { Setup } from "./link.js" */

export class LabState {
  /**
   * @param {Omit<Setup, "values"> & { values: Record<string, unknown> }} setup
   * @param {UserFile} [file]
   * @param {boolean} [areChoices] whether the user set these values, as opposed to a link that lists every one
   */
  constructor(setup, file, areChoices = false) {
    const { study, values, figures, compute } = setup;
    const request = { study, values, file, withFigures: true, figures, onlyFigures: compute === "shown" };
    this.description = describe(request);
    const { name, controls } = this.description;
    const unknown = setup.controls?.find((wanted) => !controls.some((control) => control.name === wanted));
    if (unknown)
      throw new Refusal(
        `"controls" names "${unknown}", but this study has ${controls.map((control) => control.name).join(", ")}.`,
      );
    // A default that nobody chose is forgotten, so that it follows the values that it depends on.
    const chosen = controls.filter(({ name, isDefault }) => !isDefault || (areChoices && !!setup.values[name]));
    /** @type {Request} */
    this.request = {
      ...request,
      study: name,
      values: Object.fromEntries(chosen.map((control) => [control.name, control.value ?? ""])),
    };
    this.setup = setup;
  }

  /** @param {Record<string, unknown>} values */
  with(values) {
    return this.#of({ ...this.request.values, ...values }).inEffect();
  }

  /**
   * Without the values whose controls are hidden, which could cause a refusal that nobody can lift.
   * @returns {LabState}
   */
  inEffect() {
    const idle = this.description.controls.filter(({ name, applies }) => !applies && name in this.request.values);
    const kept = Object.entries(this.request.values).filter(([name]) => !idle.some((each) => each.name === name));
    return idle.length === 0 ? this : this.#of(Object.fromEntries(kept));
  }

  /** As the entries of a link or the attributes of an element. */
  entries() {
    return writeSetup(this.description, this.setup, !!this.request.file);
  }

  /** Whether it is the analysis of a table, and not a simulation. */
  get isOfTable() {
    const { data } = this.description;
    return data === "tableOrExample" || (data === "table" && !!this.request.file);
  }

  /** @param {Record<string, unknown>} values */
  #of(values) {
    return new LabState({ ...this.setup, values }, this.request.file, true);
  }
}
