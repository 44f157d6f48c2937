// What one lab has before it: the built-in data and the user's table, each with its own work, and one of them on show.

import { isRole, valuesFor } from "../../engine/saved.js";
import { LabState } from "../state.js";
import { Analysis } from "./analysis.js";

/** @import { Values } from "../../engine/saved.js" */
/** @import { Control, UserFile } from "../../engine/types.js" */
/** @import { Setup } from "../link.js" */
/** @import { Snapshot } from "./analysis.js" */

/**
 * The snapshot with a study's values in it. Roles that only another study takes stay as they are.
 * @param {Snapshot} snapshot
 * @param {LabState} state
 * @returns {Snapshot}
 */
export function withState(snapshot, { request: { study, values }, description: { controls } }) {
  const own = controls.filter(isRole).map(({ name }) => name);
  const chosen = Object.entries(values);
  const others = Object.entries(snapshot.roles).filter(([name]) => !own.includes(name));
  return {
    ...snapshot,
    roles: Object.fromEntries([...others, ...chosen.filter(([name]) => own.includes(name))]),
    settings: { ...snapshot.settings, [study]: Object.fromEntries(chosen.filter(([name]) => !own.includes(name))) },
  };
}

export class Desk extends EventTarget {
  builtIn = new Analysis();
  table = new Analysis();
  /** @type {Setup | undefined} */
  #setup;
  /** @type {UserFile | undefined} the file that this lab was turned away from */
  #setAside;
  #tell = () => void this.dispatchEvent(new Event("change"));

  constructor() {
    super();
    this.builtIn.addEventListener("change", this.#tell);
    this.share(this.table);
  }

  /** @param {Analysis} table */
  share(table) {
    this.table.removeEventListener("change", this.#tell);
    (this.table = table).addEventListener("change", this.#tell);
  }

  get showsTable() {
    return !!this.table.now.file && this.table.now.file !== this.#setAside;
  }

  /** @param {boolean} isShown */
  showTable(isShown) {
    if (isShown === this.showsTable) return;
    this.#setAside = isShown ? undefined : this.table.now.file;
    this.#tell();
  }

  get shown() {
    return this.showsTable ? this.table : this.builtIn;
  }

  /** Nothing until it is configured. */
  get state() {
    return this.#setup && this.stateOf(this.shown.now);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Setup} setup
   */
  stateOf(snapshot, setup = /** @type {Setup} */ (this.#setup)) {
    const state = new LabState({ ...setup, values: valuesFor(snapshot, setup.study) }, snapshot.file, true);
    return snapshot.file ? state.inEffect() : state;
  }

  /** Takes the values of a link or of attributes. A new study begins with its built-in data. @param {Setup} setup */
  configure(setup) {
    const isNew = setup.study.toLowerCase() !== this.#setup?.study;
    const analysis = isNew ? this.builtIn : this.shown;
    const state = new LabState(setup, analysis.now.file);
    if (isNew && this.#setup) this.share(new Analysis());
    this.#setup = { ...setup, study: state.request.study };
    if (analysis === this.table) analysis.edit((before) => withState(before, state));
    else analysis.begin(withState({ roles: {}, settings: {} }, state));
  }

  /**
   * @param {(controls: Control[]) => Values} change
   * @param {string} [gesture]
   */
  edit(change, gesture) {
    this.shown.edit((before) => {
      const state = this.stateOf(before);
      return withState(before, state.with(change(state.description.controls)));
    }, gesture);
  }
}
