// The one owner of a table, its roles and its settings, with their history. Labs that share a table share one of these.

/** @import { TableIdentity, Values } from "../../engine/saved.js" */
/** @import { UserFile } from "../../engine/types.js" */

/**
 * @typedef {object} Snapshot
 * @property {UserFile} [file] none for the built-in data
 * @property {Values} roles what speaks of the table, for every study
 * @property {Record<string, Values>} settings the rest, by study
 * @property {TableIdentity} [expected] the table of a saved analysis, until it is opened
 * @property {string} [note] what the user should know about how this table was opened
 */

const MOST_STEPS = 200;
/** Files further back than this many bytes are let go, though never the one before the present one. */
const EARLIER_FILES_BYTES = 256 << 20;

export class Analysis extends EventTarget {
  /** @type {Snapshot} */
  now = { roles: {}, settings: {} };
  /** @type {Snapshot | undefined} the one last saved to a file, or opened from one */
  saved;
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** @type {string | undefined} */
  #gesture;

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Whether closing the page would lose work. */
  get isUnsaved() {
    return !!this.now.file && this.now !== this.saved && Object.keys(this.now.roles).length > 0;
  }

  /**
   * The edits of one gesture, such as arrowing through a menu, each start from where it began. So the choices that it
   * passes leave no trace, and it is undone as one.
   * @param {(before: Snapshot) => Snapshot} change
   * @param {string} [gesture]
   */
  edit(change, gesture) {
    const goesOn = gesture !== undefined && gesture === this.#gesture;
    const next = change(goesOn ? this.#past[this.#past.length - 1] : this.now);
    if (!goesOn) this.#remember(this.now);
    this.#future = [];
    this.#turnTo(next, gesture);
  }

  /** Starts a history. @param {Snapshot} snapshot */
  begin(snapshot) {
    [this.#past, this.#future] = [[], []];
    this.#turnTo(snapshot);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** The latest work on a file of this name, or else the present work. @param {string | undefined} name */
  latestOn(name) {
    return [...this.#past, this.now].findLast(({ file }) => file?.name === name) ?? this.now;
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #step(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.now);
    this.#turnTo(next);
  }

  /** @param {Snapshot} snapshot */
  #remember(snapshot) {
    const past = [...this.#past, snapshot].slice(-MOST_STEPS);
    const files = [...new Set(past.map(({ file }) => file).reverse())];
    let bytes = 0;
    const kept = files.filter((file, age) => (bytes += file?.size ?? 0) <= EARLIER_FILES_BYTES || age < 2);
    this.#past = past.filter(({ file }) => kept.includes(file));
  }

  /**
   * @param {Snapshot} snapshot
   * @param {string} [gesture]
   */
  #turnTo(snapshot, gesture) {
    this.now = snapshot;
    this.#gesture = gesture;
    this.dispatchEvent(new Event("change"));
  }
}
