// A lab: its desk, the parts that show it, and the runs that a change starts.

import { encode } from "../engine/request.js";
import { SAVED_NAME } from "../engine/saved.js";
import { Desk } from "./analysis/desk.js";
import { openFiles, savedAnalysis } from "./analysis/files.js";
import { analysisLayout } from "./analysis/steps.js";
import { create, download, setText } from "./dom.js";
import { listenForInput } from "./input.js";
import { RefusalBox, applied } from "./refusal.js";
import { Results } from "./results.js";
import { Runner } from "./runner.js";
import { simpleLayout } from "./simple.js";
import { statusBar } from "./status.js";
import { toolbar } from "./toolbar.js";

/** @import { Refusal } from "../engine/request.js" */
/** @import { Values } from "../engine/saved.js" */
/** @import { Summary, View } from "../engine/types.js" */
/** @import { Layout, Parts } from "./layout.js" */
/** @import { Setup } from "./link.js" */
/** @import { LabState } from "./state.js" */

export class Lab {
  /** @type {LabState | undefined} */
  state;
  /** @type {View | undefined} */
  view;
  desk = new Desk();
  root = create("div", { className: "lab stack" });
  input = listenForInput(this, () => !!this.#layout?.opener);
  #emit;
  #isDark = false;
  #isActive = true;
  /** @type {LabState | undefined} the one that the layout shows */
  #drawn;
  /** @type {string | undefined} the request that the user stopped, which does not start again unasked */
  #paused;
  /** @type {AbortController | undefined} */
  #opening;
  /** @type {Layout | undefined} */
  #layout;
  #refusal = new RefusalBox(this.root, (remedy) =>
    this.#apply(remedy.parameter, (controls) => applied(remedy, controls)),
  );
  #remark = create("p", { className: "message hint", role: "status" });
  #results = new Results(this.root, () => this.#isDark);
  #status = statusBar({ cancel: () => this.cancel(), resume: () => this.#run() });
  #toolbar = toolbar((kind) => this.#save(kind).catch((error) => this.refuse(error, this.#toolbar.root)));
  #runner = new Runner({
    onSummary: (summary, progress) => this.#showSummary(summary, progress),
    onProgress: (progress) => this.#status.working(progress, !!this.state?.isOfTable),
    onEnd: (end) => this.#showEnd(end),
    onRestart: () =>
      setText(this.#remark, "A worker stopped unexpectedly. It was replaced, and its work was done again."),
  });

  /** @param {(event: string, detail: unknown) => void} emit */
  constructor(emit) {
    this.#emit = emit;
    this.root.append(this.#refusal.root);
    this.desk.addEventListener("change", () => this.#refresh());
  }

  get isBusy() {
    return this.#runner.isBusy || !!this.#opening;
  }

  /** @param {() => Setup} read */
  configure(read) {
    try {
      this.desk.configure(read());
    } catch (error) {
      this.refuse(error);
    }
  }

  /** @param {Values} values */
  change(values) {
    this.#apply(Object.keys(values).join(), () => values);
  }

  /** @param {...Blob} files a table, a saved analysis, or one of each */
  async open(...files) {
    this.#opening?.abort();
    const opening = (this.#opening = new AbortController());
    const { signal } = opening;
    const onProgress = (/** @type {import("../postcal.js").Progress} */ progress) => this.#status.working(progress);
    onProgress({ stage: "reading", done: 1, total: 1 });
    try {
      await openFiles(this.desk, files, { signal, onProgress });
    } catch (error) {
      if (!signal.aborted) this.refuse(error, this.#layout?.opener);
    }
    if (this.#opening !== opening) return;
    this.#opening = undefined;
    if (this.#paused) this.#status.paused("Stopped.");
    else if (!this.isBusy) this.#status.hide();
  }

  /** Returns whether there was anything to cancel. */
  cancel() {
    if (!this.isBusy) return false;
    if (this.#opening) this.#opening.abort();
    else if (this.state) {
      this.#paused = encode(this.state.request);
      this.#runner.cancel();
    }
    return true;
  }

  resume() {
    if (this.#isActive) return;
    this.#isActive = true;
    this.#refresh();
  }

  stop() {
    this.#isActive = false;
    this.#runner.stop();
    this.#layout?.stop?.();
  }

  /** @param {boolean} isDark */
  setDark(isDark) {
    this.#isDark = isDark;
    this.root.classList.toggle("dark", isDark);
    this.#results.repaint();
  }

  /**
   * @param {unknown} thrown
   * @param {HTMLElement} [cause] what it stands by, if not the control that it speaks of
   */
  refuse(thrown, cause) {
    const error = /** @type {Refusal} */ (thrown);
    if (cause) this.#refusal.showBy(error, cause);
    else this.#refusal.show(error, this.state?.description.controls ?? [], this.#layout);
    this.#emit("postcal-error", { message: error.message });
  }

  /** @type {Parts["edit"]} */
  #edit = (name, change) => {
    try {
      this.desk.edit(change, this.input.gesture(name));
    } catch (error) {
      this.#emit("postcal-error", { message: /** @type {Error} */ (error).message });
      return /** @type {Refusal} */ (error);
    }
  };

  /** For an edit that has no box of its own to be refused beside. @param {Parameters<Parts["edit"]>} edit */
  #apply(...edit) {
    const refusal = this.#edit(...edit);
    if (refusal) this.#refusal.show(refusal, this.state?.description.controls ?? [], this.#layout);
  }

  /** Brings everything into line with the desk. */
  #refresh() {
    const [before, state] = [this.#drawn, (this.state = this.desk.state)];
    if (!state || !this.#isActive) return;
    this.#drawn = state;
    const frame = (/** @type {LabState | undefined} */ state) =>
      JSON.stringify([state?.request.study, state?.setup.controls, state?.isOfTable]);
    this.#refusal.clearSoon();
    const isReframed = frame(before) !== frame(state);
    if (isReframed) this.#build(state);
    if (isReframed || before?.request.file !== state.request.file) this.#clear();
    setText(this.#remark, "");
    this.#layout?.update(state);
    const isPaused = this.#paused === encode(state.request) && !isReframed;
    if (!isPaused) this.#run();
    const isSame = isPaused && JSON.stringify(before?.entries()) === JSON.stringify(state.entries());
    if (!isSame) this.#emit("postcal-change", state.entries());
  }

  #run() {
    if (!this.state) return;
    this.#paused = undefined;
    this.#results.markStale("pending");
    if (!this.#layout?.isWaiting?.(this.state)) return this.#runner.request(this.state.request);
    this.#runner.stop();
    this.#refusal.settle();
    this.#status.hide();
    this.#results.markStale("left");
    this.#offer([]);
  }

  /** @param {LabState} state */
  #build(state) {
    this.#layout?.stop?.();
    this.#layout = (state.isOfTable && !state.setup.controls ? analysisLayout : simpleLayout)(state, {
      desk: this.desk,
      results: this.#results,
      refusal: this.#refusal.root,
      remark: this.#remark,
      status: this.#status.root,
      toolbar: this.#toolbar.root,
      change: (values) => this.change(values),
      edit: this.#edit,
      open: (files) => this.open(...files),
      refuse: (error) => this.refuse(error),
    });
    this.root.replaceChildren(...this.#layout.nodes);
  }

  #clear() {
    this.#runner.stop();
    this.#results.clear();
    this.#refusal.settle();
    this.view = undefined;
    this.#layout?.onView?.(undefined);
    this.#offer([]);
  }

  /** @param {string[]} kinds of result; the analysis itself can always be saved */
  #offer(kinds) {
    this.#toolbar.offer(this.state?.isOfTable ? [...kinds, "analysis"] : kinds);
  }

  /**
   * @param {Summary} summary
   * @param {{ isFinal: boolean, isLatest: boolean }} progress
   */
  #showSummary({ report: json, view }, { isFinal, isLatest }) {
    if (!view || !this.#layout) return;
    const [report, chosen] = [JSON.parse(json), this.state?.setup.figures];
    this.view = view;
    this.#refusal.settle();
    this.#results.show(view, report.notices, { chosen, isFinal, layout: this.#layout });
    if (!isLatest) this.#results.markStale("pending");
    this.#offer(view.exports);
    this.#emit("postcal-result", report);
  }

  /** @param {"done" | "cancelled" | "abandoned" | Error} end */
  #showEnd(end) {
    if (end !== "done" && end !== "cancelled") {
      this.#results.markStale("left");
      this.#offer([]);
    }
    if (end === "cancelled") return this.#status.paused("Stopped. The figures show what was finished.");
    if (end === "abandoned") return this.#status.paused("Stopped before these settings had a result.");
    this.#status.hide();
    if (end instanceof Error) return this.refuse(end);
    const known = [
      ...new Set([...(this.view?.figures.map(({ id }) => id) ?? []), ...(this.view?.awaited.map(([id]) => id) ?? [])]),
    ];
    const unknown = this.state?.setup.figures?.find((id) => !known.includes(id));
    // A figure that goes with a reader's choice is no fault of the author's.
    if (unknown && !this.desk.shown.canUndo)
      setText(this.#remark, `There is no figure "${unknown}" in this view. It has ${known.join(", ")}.`);
  }

  /** @param {string} kind */
  async #save(kind) {
    const { signal } = new AbortController();
    if (kind === "analysis") return download(SAVED_NAME, await savedAnalysis(this.desk, { signal }));
    await this.#runner.rest();
    if (!this.#results.isCurrent || !this.#isActive) return;
    const files = await this.#runner.shown?.export([kind], signal);
    files?.forEach(({ name, bytes }) => download(name, bytes));
  }
}
